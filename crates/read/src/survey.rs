//! Whether a table makes sense as it would be read, by its first rows.

use std::collections::BTreeSet;

use pressbox_core::model::{DateOrder, Keyword, Kind, Status};
use pressbox_core::names::{fold, teams};

use super::cells::{Cells, is_nothing, truth, whole_number};
use super::columns::{Column, Columns, RowKind};
use super::headings::{Sense, Span};
use super::inference::{audit, is_score, is_tally, looks_like_results};
use super::kinds::kind_named;
use super::omissions::Omission;
use super::written::Written;
use super::{Unread, lists, results};

const ROWS_SAMPLED: usize = 400;
const HEADINGS_NAMED: usize = 40;

#[derive(Default)]
pub(super) struct Sample {
    pub headings: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

impl Sample {
    pub(crate) fn wants_more(&self) -> bool {
        self.rows.len() < ROWS_SAMPLED
    }

    pub(crate) fn take(&mut self, row: Option<Vec<String>>) {
        self.rows
            .extend(row.filter(|_| self.rows.len() < ROWS_SAMPLED));
    }

    /// The cells of a column that hold anything.
    pub(crate) fn column(&self, place: usize) -> Vec<&str> {
        let cells = self.rows.iter().filter_map(|row| row.get(place));
        cells
            .map(|cell| cell.trim())
            .filter(|cell| !is_nothing(cell))
            .collect()
    }

    /// Whether a column has cells, and nearly all of them fit.
    pub(crate) fn holds(&self, place: usize, fits: impl Fn(&str) -> bool) -> bool {
        let cells = self.column(place);
        cells.iter().filter(|cell| fits(cell)).count() * 5 > cells.len() * 4
    }

    pub(crate) fn is_empty(&self, place: usize) -> bool {
        self.column(place).is_empty()
    }

    /// The same, or it has no cells so far.
    pub(crate) fn may_hold(&self, place: usize, fits: impl Fn(&str) -> bool) -> bool {
        self.is_empty(place) || self.holds(place, fits)
    }

    /// The flags that give fields these columns, ready to paste into a shell.
    pub(crate) fn flags(&self, fields: impl IntoIterator<Item = (Column, usize)>) -> String {
        // Only a heading's letters and digits are compared, so the rest need not be quoted.
        let flag = |(column, place): (Column, usize)| {
            format!(
                "--map {column}={}",
                self.headings[place].replace(|c: char| !c.is_alphanumeric(), "_")
            )
        };
        fields.into_iter().map(flag).collect::<Vec<_>>().join(" ")
    }

    pub(crate) fn each<T>(&self, columns: &Columns, read: impl Fn(&Cells) -> Option<T>) -> Vec<T> {
        let read = |row: &Vec<String>| {
            Cells::of(columns, &|place| row.get(place).map(String::as_str), &read)
        };
        self.rows.iter().filter_map(read).collect()
    }

    fn texts(&self, columns: &Columns, column: Column) -> Vec<String> {
        self.each(columns, |cells| cells.get(column).map(String::from))
    }

    /// A `time` column of round times of day is the kick-off, and no minute of play.
    pub(crate) fn forget_kick_off(&self, columns: &mut Columns) {
        let is_kick_off = |cell: &String| match cell.split([':', ' ']).collect::<Vec<_>>()[..] {
            [hour, minute, ..] => {
                hour.parse::<u8>().is_ok_and(|hour| hour < 24)
                    && minute.len() == 2
                    && minute.ends_with(['0', '5'])
            }
            _ => false,
        };
        let times = self.texts(columns, Column::Minute);
        if columns.has_vague_time && !times.is_empty() && times.iter().all(is_kick_off) {
            columns.forget(Column::Minute);
        }
    }
}

pub(super) fn is_name(cell: &str) -> bool {
    cell.contains(char::is_alphabetic)
        && truth(cell).is_none()
        && cell.len() < 80
        && !cell.starts_with(['{', '['])
}

/// Refuses a table that would be misread, or that can be read in two ways, and names its columns.
pub(super) fn check(
    sample: &Sample,
    columns: &Columns,
    options: &super::ReadOptions,
) -> Result<(), Unread> {
    if let Some(why) = columns
        .layout
        .and_then(|layout| layout.refusal)
        .filter(|_| options.map.is_empty())
    {
        return Err(Unread::Broken(why.into()));
    }
    if let Some(question) = &columns.reading.question {
        return Err(Unread::Broken(question.clone()));
    }
    let Some(fault) = fault(sample, columns).or_else(|| audit(sample, columns, options)) else {
        return Ok(());
    };
    let advice =
        "--map FIELD=COLUMN names a column, as in --map text=COLUMN, and --map FIELD= ignores one";
    let mut seen = sample.headings[..sample.headings.len().min(HEADINGS_NAMED)].join(", ");
    if sample.headings.len() > HEADINGS_NAMED {
        seen += &format!(" and {} more", sample.headings.len() - HEADINGS_NAMED);
    }
    Err(Unread::Broken(format!(
        "{fault} (the columns are {seen}). {advice}"
    )))
}

/// Names the columns that may tell of a match's events or players, and were not read.
pub(super) fn unread_lists(sample: &Sample, columns: &Columns) -> Option<String> {
    let is_list = |&place: &usize| {
        let sense = Sense::of(&sample.headings[place]);
        let names_scorers = matches!(sense.topic, Some(Column::Scorer | Column::Scorers))
            && !sense.is_other
            && columns.row_kind() == RowKind::Report;
        (sample.column(place).iter()).any(|cell| cell.starts_with("[{"))
            || names_scorers
                && sample.holds(place, |cell| {
                    cell.len() > 4 && is_name(cell) && !is_score(cell)
                })
    };
    let places = columns
        .unused()
        .into_iter()
        .filter(is_list)
        .take(HEADINGS_NAMED);
    let named: Vec<String> = places
        .map(|place| format!("`{}`", sample.headings[place]))
        .collect();
    (!named.is_empty()).then(|| format!("what is listed under {} was not read", named.join(", ")))
}

fn fault(sample: &Sample, columns: &Columns) -> Option<String> {
    if !columns.is_usable() {
        return Some(numbered_teams(sample).unwrap_or_else(|| {
            match sample
                .headings
                .iter()
                .all(|heading| Sense::of(heading).topic.is_none())
                && looks_like_results(sample)
            {
                true => {
                    "it seems to hold results, and nothing shows which two columns are the teams"
                        .into()
                }
                false => "no column holds text, scorers or teams".into(),
            }
        }));
    }
    if sample.rows.is_empty() {
        return None;
    }
    let by_kind = || match columns.row_kind() {
        RowKind::Event => {
            unknown_kinds(sample, columns).or_else(|| pooled_matches(sample, columns))
        }
        RowKind::Player => pooled_matches(sample, columns),
        // Its rows repeat their matches, and its headings speak of goals.
        RowKind::Report if columns.reading.is_goal_log && !columns.has_scores() => None,
        RowKind::Report if !columns.has(Column::Text) => lost_results(sample, columns)
            .or_else(|| {
                columns
                    .reading
                    .lacks_results
                    .then(|| "no column holds a score".into())
            })
            .or_else(|| goals_in_names(sample, columns))
            .or_else(|| clashes(sample, columns))
            .or_else(|| repeated_matches(sample, columns))
            .or_else(|| teams_under_two_names(sample, columns)),
        RowKind::Report | RowKind::Line => None,
    };
    false_names(sample, columns).or_else(by_kind)
}

fn numbered_teams(sample: &Sample) -> Option<String> {
    let is_numbered = |(place, heading): &(usize, &String)| {
        let sense = Sense::of(heading);
        sense.is_whole
            && sense.whose.is_some()
            && sense.topic == Some(Column::Team)
            && sample.holds(*place, |cell| whole_number(cell).is_some())
    };
    let (_, heading) = sample.headings.iter().enumerate().find(is_numbered)?;
    Some(format!(
        "`{heading}` gives teams by number; index it together with a teams.csv in its folder that has their `id` and `name`"
    ))
}

fn goals_in_names(sample: &Sample, columns: &Columns) -> Option<String> {
    let ends_in_goals = |cell: &str| {
        cell.rsplit_once(' ')
            .is_some_and(|(_, last)| is_tally(last))
    };
    let sides = [columns.place(Column::Home)?, columns.place(Column::Away)?];
    let has_goals = sample.rows.len() > 2
        && sides
            .iter()
            .all(|&place| sample.holds(place, ends_in_goals));
    (has_goals && !columns.has_scores())
        .then(|| "each team's goals seem to follow its name; give them columns of their own".into())
}

/// Rows that give the same match again and again are of something in it, and would each pass for a match.
fn repeated_matches(sample: &Sample, columns: &Columns) -> Option<String> {
    let rows = sample.each(columns, |cells| {
        let fixture = cells.report(Some(DateOrder::DayFirst)).ok()?.fixture;
        let says_little = fixture.score.is_none() || fixture.date.is_none();
        let is_played =
            fixture.status != Some(Status::Postponed) && fixture.teams.iter().all(Option::is_some);
        let occasion = (fixture.season, fixture.stage, fixture.competition);
        (says_little && is_played).then_some((fixture.teams, fixture.date, fixture.score, occasion))
    });
    let repeats = rows.windows(2).filter(|two| two[0] == two[1]).count();
    (repeats > 1 && repeats * 3 > sample.rows.len()).then(|| {
        "many rows repeat the match above, so they may be its events, and no column says of what kind".into()
    })
}

/// A slip in a row costs that row's result. Many mean that a column is not what it seems.
fn clashes(sample: &Sample, columns: &Columns) -> Option<String> {
    let clashes = sample.each(columns, |cells| {
        cells.report(Some(DateOrder::DayFirst)).ok()?;
        cells
            .omissions()
            .into_iter()
            .find(|(omission, _)| *omission == Omission::Clash)
    });
    let (_, first) = clashes
        .first()
        .filter(|_| clashes.len() > 2 && clashes.len() * 8 > sample.rows.len())?;
    Some(format!("its columns disagree on many results: {first}"))
}

/// A log of several teams has each match twice, and the two join only if the names do.
fn teams_under_two_names(sample: &Sample, columns: &Columns) -> Option<String> {
    let opponents: BTreeSet<String> = sample
        .texts(columns, Column::Opponent)
        .iter()
        .map(|name| teams::key(name))
        .collect();
    let clubs: BTreeSet<String> = sample.texts(columns, Column::Team).into_iter().collect();
    let is_met = |club: &&String| opponents.contains(&teams::key(club));
    let is_log = clubs.len() > 2 && !columns.has(Column::Home);
    let has_both_sides = clubs.iter().filter(is_met).count() * 2 > clubs.len();
    let is_renamed = |club: &String| {
        has_both_sides
            || opponents
                .iter()
                .any(|other| teams::is_short_form(other, &teams::key(club)))
    };
    let club = clubs
        .iter()
        .find(|club| is_log && !is_met(club) && is_renamed(club))?;
    Some(format!(
        "it is a match log of several teams, and {club} is nobody's opponent by that name, so a match might count twice"
    ))
}

fn may_hold_goals(sample: &Sample, place: usize) -> bool {
    let is_nested =
        |cell: &str| cell.starts_with(['{', '[']) && cell.contains(|c: char| c.is_ascii_digit());
    let hides_score = |cell: &str| {
        Written::read(cell).is_none_or(|written| written.score.is_some()) && lists::has_score(cell)
    };
    let heading = fold(&sample.headings[place]);
    let is_said = Sense::of(&heading).is_score_of(Span::Full)
        || ["goal", "score", "result"]
            .iter()
            .any(|word| heading.contains(word));
    sample.holds(place, is_score)
        || is_said
            && sample.holds(place, |cell| {
                is_tally(cell) || is_nested(cell) || hides_score(cell)
            })
}

fn heading<'a>(sample: &'a Sample, columns: &Columns, column: Column) -> &'a str {
    columns
        .sources(column)
        .first()
        .map_or(column.word(), |&place| &sample.headings[place])
}

fn false_names(sample: &Sample, columns: &Columns) -> Option<String> {
    let named = [
        Column::Home,
        Column::Away,
        Column::Team,
        Column::Player,
        Column::Scorer,
    ];
    let is_needed =
        |column: &Column| columns.reads(*column) && columns.reading.team_names.is_empty();
    let fault = named.into_iter().filter(is_needed).find_map(|column| {
        let cells = sample.texts(columns, column);
        let others: Vec<&String> = cells.iter().filter(|cell| !is_name(cell)).collect();
        (others.len() * 2 > cells.len()).then(|| {
            format!(
                "`{}` holds `{:.40}`, which is no name",
                heading(sample, columns, column),
                others[0]
            )
        })
    });
    fault.or_else(|| {
        let is_needed = !columns.has(Column::Home) && !columns.has(Column::Text);
        let cells = sample.texts(columns, Column::Fixture);
        let other = cells
            .iter()
            .find(|cell| is_needed && results::fixture_in_cell(cell).is_none())?;
        Some(format!("`{other:.60}` does not name two teams"))
    })
}

fn unknown_kinds(sample: &Sample, columns: &Columns) -> Option<String> {
    let unknown = sample.each(columns, |cells| {
        let word = cells
            .get(Column::Kind)
            .filter(|word| kind_named(word).is_none())?;
        (cells.event().ok()?.event.kind == Kind::Other).then(|| word.to_string())
    });
    // One of these left out would make a count false.
    let matters = |word: &String| {
        word.len() < 3
            || ["goal", "gol", "card", "cart", "tarjeta", "pen", "sub"]
                .iter()
                .any(|part| fold(word).contains(part))
    };
    let is_faulty = unknown.len() * 2 > sample.rows.len() || unknown.iter().any(matters);
    let words: BTreeSet<String> = unknown.into_iter().collect();
    let words: Vec<String> = words.into_iter().take(8).collect();
    is_faulty.then(|| {
        format!("`{}` holds kinds of event that are not known: {}; write them as goal, own_goal, yellow_card, red_card, substitution or other", heading(sample, columns, Column::Kind), words.join(", "))
    })
}

fn pooled_matches(sample: &Sample, columns: &Columns) -> Option<String> {
    let is_keyed =
        columns.names_teams() || columns.has(Column::EspnId) || columns.has(Column::MatchId);
    let mut days: Vec<(String, String)> = sample.each(columns, |cells| {
        Some((
            cells.get(Column::Date).unwrap_or_default().into(),
            teams::key(cells.get(Column::Team)?),
        ))
    });
    days.sort();
    days.dedup();
    let is_crowded = days
        .chunk_by(|a, b| a.0 == b.0)
        .any(|teams| teams.len() > 2);
    let openers = sample.each(columns, |cells| {
        let score = results::score(cells.get(Column::Score)?)?;
        matches!(score, [1, 0] | [0, 1]).then_some(())
    });
    let starts_again =
        columns.has(Column::Scorer) && !columns.has(Column::Date) && openers.len() > 1;
    (!is_keyed && (is_crowded || starts_again))
        .then(|| "its rows are of several matches, and no column says which".into())
}

fn lost_results(sample: &Sample, columns: &Columns) -> Option<String> {
    if columns.has(Column::Player) && columns.layout.is_none() {
        return Some("it has a row for each player, with no kind of event or role".into());
    }
    let is_unread = |cell: &&String| {
        cell.contains(|c: char| c.is_ascii_digit())
            && truth(cell).is_none()
            && !cell.contains(['-', '–', ':', ','])
    };
    if let Some(cell) = sample
        .texts(columns, Column::Shootout)
        .iter()
        .find(is_unread)
    {
        return Some(format!(
            "`{}` holds `{cell:.40}`, which is no shoot-out's score",
            heading(sample, columns, Column::Shootout)
        ));
    }
    let order = Some(DateOrder::DayFirst);
    let results = sample.each(columns, |cells| {
        // A row that fails is named by its line, so it is not lost in silence.
        let fixture = cells.report(order).map(|report| report.fixture);
        cells
            .get(Column::Score)
            .is_none_or(|cell| !cell.starts_with('{'))
            .then_some(())?;
        fixture
            .map_or(true, |fixture| {
                fixture.score.is_some()
                    || fixture.shootout_winner.is_some()
                    || cells.has_omissions()
            })
            .then_some(())
    });
    let mut places = columns.unused();
    places.extend(
        [Column::Score, Column::HomeScore, Column::AwayScore]
            .into_iter()
            .flat_map(|column| columns.sources(column)),
    );
    let place = places
        .into_iter()
        .find(|&place| may_hold_goals(sample, place))
        .filter(|_| results.is_empty())?;
    Some(format!(
        "no score was read, though `{}` looks like one",
        sample.headings[place]
    ))
}
