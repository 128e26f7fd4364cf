//! A grid of results, with the same teams down its side and along its top.

use csv::StringRecord;
use pressbox_core::model::Score;
use pressbox_core::names::fold;

use super::cells::is_nothing;
use super::delimited;
use super::headings::{Whose, side_named};
use super::inference::is_score;
use super::survey::is_name;
use super::written::Written;

const FEWEST_TEAMS: usize = 3;
const MOST_TEAMS: usize = 64;

pub(super) struct Crosstable {
    /// The team at the side, the one on top and their score, with the line.
    pub matches: Vec<(StringRecord, u64)>,
    /// Each two teams met once, so the grid does not say where.
    pub is_single_round: bool,
}

struct Grid {
    rows: Vec<StringRecord>,
    /// Of each row's team, along the top.
    places: Vec<usize>,
}

impl Crosstable {
    pub(crate) fn find(head: &str) -> Option<Crosstable> {
        b",;\t|"
            .iter()
            .find_map(|&delimiter| Grid::find(head, delimiter)?.results())
    }

    pub(crate) fn note(&self) -> &'static str {
        match self.is_single_round {
            true => "read as a grid of single meetings, with the goals of each row's team first",
            false => "read as a grid of results, with the home teams down the side",
        }
    }
}

/// The top may have a team's number or its initials.
fn may_stand_for(heading: &str, number: usize, team: &str) -> bool {
    let initial = fold(heading).chars().next();
    heading.parse() == Ok(number)
        || is_name(heading) && initial.is_some_and(|initial| fold(team).contains(initial))
}

impl Grid {
    fn find(head: &str, delimiter: u8) -> Option<Grid> {
        let mut rows = delimited::reader(head.as_bytes(), delimiter)
            .into_records()
            .map_while(Result::ok)
            .take(2 * MOST_TEAMS)
            .filter(|row| !row.as_slice().trim().is_empty());
        let is_wide = |row: &StringRecord| row.iter().filter(|cell| !cell.is_empty()).count() > 1;
        let mut top = rows.by_ref().take(3).find(is_wide)?;
        top.trim();
        let corner = fold(&top[0]);
        let is_turned = corner.split(' ').find_map(side_named) == Some(Whose::Away);
        if is_turned || !(FEWEST_TEAMS..=MOST_TEAMS).contains(&(top.len() - 1)) {
            return None;
        }
        let rows: Vec<StringRecord> = rows.collect();
        let is_of_team = |row: &StringRecord| row.len() <= top.len() && is_name(&row[0]);
        if rows.len() != top.len() - 1 || !rows.iter().all(is_of_team) {
            return None;
        }
        let named =
            |row: &StringRecord| (1..top.len()).find(|&place| fold(&top[place]) == fold(&row[0]));
        let in_turn = |(row, place): (&StringRecord, usize)| {
            let is_own = named(row).is_none_or(|own| own == place);
            (is_own && may_stand_for(&top[place], place, &row[0])).then_some(place)
        };
        let by_name: Option<Vec<usize>> = rows.iter().map(named).collect();
        let places = by_name.or_else(|| rows.iter().zip(1..).map(in_turn).collect())?;
        let is_each_once = (1..top.len()).all(|place| places.contains(&place));
        is_each_once.then_some(Grid { rows, places })
    }

    fn cell(&self, [side, top]: [usize; 2]) -> &str {
        self.rows[side].get(self.places[top]).map_or("", str::trim)
    }

    fn score(&self, pair: [usize; 2]) -> Option<Score> {
        Written::read(Some(self.cell(pair)).filter(|cell| is_score(cell))?)?.score
    }

    fn results(&self) -> Option<Crosstable> {
        let teams = || 0..self.rows.len();
        let mut pairs: Vec<[usize; 2]> = teams()
            .flat_map(|side| teams().map(move |top| [side, top]))
            .filter(|&pair| pair[0] != pair[1] && !is_nothing(self.cell(pair)))
            .collect();
        let scores: Vec<(Score, Option<Score>)> = pairs
            .iter()
            .filter_map(|&[side, top]| Some((self.score([side, top])?, self.score([top, side]))))
            .collect();
        let mirrored = scores
            .iter()
            .filter(|&&([a, b], other)| other == Some([b, a]));
        let repeated = scores
            .iter()
            .filter(|&&(score, other)| other == Some(score));
        let (mirrored, repeated) = (mirrored.count(), repeated.count());
        let is_mirrored = mirrored == scores.len();
        // Halves that mostly agree are one round with slips, or with no telling whose goals come first.
        let is_doubtful = !is_mirrored && mirrored.max(repeated) * 2 > scores.len();
        if is_doubtful
            || scores.len() < FEWEST_TEAMS
            || scores.len() * 2 < pairs.len()
            || teams().any(|team| self.score([team, team]).is_some())
        {
            return None;
        }
        if is_mirrored {
            pairs.retain(|[side, top]| side < top);
        }
        let is_above = |[side, top]: &[usize; 2]| side < top;
        let row = |&[side, top]: &[usize; 2]| {
            let cells = vec![
                &self.rows[side][0],
                &self.rows[top][0],
                self.cell([side, top]),
            ];
            let line = self.rows[side].position().map_or(0, csv::Position::line);
            (StringRecord::from(cells), line)
        };
        Some(Crosstable {
            is_single_round: pairs.iter().all(is_above) || !pairs.iter().any(is_above),
            matches: pairs.iter().map(row).collect(),
        })
    }
}
