//! Gathers a table's rows into reports: a row for each line of commentary, event or article.

use pressbox_core::model::{DateOrder, Kind, Score, Section, Side, fill};
use pressbox_core::names::{clean, teams, tidy};
use pressbox_core::report::{Line, Listed, Report};
use rustc_hash::{FxHashMap, FxHashSet};

use super::cells::Cells;
use super::columns::{Column, RowKind};
use super::kinds::kind_named;
use super::omissions::Omission;
use super::remarks::Remark;
use super::{REPORT_LIMIT, Sink, dates, halves, too_large};

/// Rows of a match need not be adjacent, as long as they lie within this much text of each other.
const WINDOW: usize = 2 * REPORT_LIMIT;

const MATCH_KEY: [Column; 6] = [
    Column::Fixture,
    Column::EspnId,
    Column::MatchId,
    Column::Date,
    Column::Home,
    Column::Away,
];

struct Gathered {
    report: Report,
    /// The `order` of each line of commentary.
    order: Vec<Option<u32>>,
    size: usize,
    /// The score after the last goal so far.
    score: Score,
}

/// The side that has one goal more.
pub(super) fn scoring_side(before: Score, after: Score) -> Option<Side> {
    Side::BOTH.into_iter().find(|&side| {
        before[side].checked_add(1) == Some(after[side])
            && before[side.other()] == after[side.other()]
    })
}

impl Gathered {
    /// Gives an event its team by the score, or the match a team by the event's side.
    fn place(&mut self, listed: &mut Listed, cells: &Cells) {
        let teams = &mut self.report.fixture.teams;
        if cells.columns.reading.is_team_by_score
            && let Some(score) =
                cells.figures(Column::Score, [Column::HomeScore, Column::AwayScore])
        {
            let side = scoring_side(std::mem::replace(&mut self.score, score), score);
            listed.team = side.and_then(|side| teams[side].clone());
        } else if let Some(side) = cells.side_of_team()
            && cells.columns.reading.is_checked
            && teams[side.other()] != listed.team
        {
            fill(&mut teams[side], &listed.team);
        }
    }
}

pub(super) struct Rows<'a> {
    sink: Sink<'a>,
    order: Option<DateOrder>,
    open: Vec<Gathered>,
    places: FxHashMap<String, usize>,
    /// The undated matches that a log of goals has given so far.
    logged: FxHashSet<String>,
    key: String,
    held: usize,
}

impl<'a> Rows<'a> {
    pub(crate) fn new(sink: Sink<'a>, order: Option<DateOrder>) -> Rows<'a> {
        Rows {
            sink,
            order,
            open: Vec::new(),
            places: FxHashMap::default(),
            logged: FxHashSet::default(),
            key: String::new(),
            held: 0,
        }
    }

    pub(crate) fn emit(&mut self, report: Result<Report, String>) {
        if !report.as_ref().is_ok_and(Report::is_blank) {
            (self.sink)(report);
        }
    }

    /// Takes one row. `quote` gives the row as it was written.
    pub(crate) fn push(&mut self, cells: &Cells, quote: &dyn Fn() -> String) -> Result<(), String> {
        let one_line = |text: &str| text.len() < 500 && !text.contains('\n');
        let lines_of_a_match =
            cells.columns.has(Column::EspnId) && cells.get(Column::Text).is_some_and(one_line);
        let row_kind = cells.columns.row_kind();
        let is_padding =
            cells.columns.piece(Column::Scorer).is_some() && cells.get(Column::Scorer).is_none();
        if is_padding {
            cells.omit(Omission::Heading, format!("`{:.40}`", quote()));
        } else if row_kind == RowKind::Event {
            let mut listed = cells.event()?;
            let quote = quote();
            let gathered = self.gathered(cells, quote.len())?;
            listed.event.cite(Section::Data, clean(&quote));
            gathered.place(&mut listed, cells);
            // A goalscorers table files an own goal under the team that gained, and so does a row of kind goal.
            let is_under_gainer = cells.columns.has(Column::Scorer)
                || (cells.remarks().any(|remark| remark == Remark::OwnGoal)
                    || !cells.columns.has(Column::OwnGoal))
                    && cells.get(Column::Kind).and_then(kind_named) == Some(Kind::Goal);
            if listed.event.kind == Kind::OwnGoal && is_under_gainer {
                let fixture = &gathered.report.fixture;
                let is_by_hand = cells.remarks().any(|remark| remark == Remark::OwnGoal);
                if let Some(team) = listed
                    .team
                    .as_ref()
                    .filter(|_| is_by_hand && fixture.score.is_none())
                {
                    cells.omit(Omission::OwnGoal, format!("for {team}"));
                }
                let sides = Side::BOTH.map(|side| fixture.team(side));
                let gainer = listed
                    .team
                    .as_deref()
                    .and_then(|team| teams::side_of(team, sides));
                listed.team = gainer.and_then(|side| fixture.teams[side.other()].clone());
            }
            // A goal of no known side is never counted towards a score.
            if cells.columns.reading.lists_some_goals && listed.event.kind.is_goal() {
                listed.team = None;
            }
            halves::add(&mut gathered.report.events, listed);
        } else if row_kind == RowKind::Player {
            let player = cells.player()?;
            let report = &mut self.gathered(cells, size_of_val(&player))?.report;
            if let Some(side) = player.side {
                report.fixture.formations[side] = cells.get(Column::Formation).and_then(tidy);
            }
            report
                .players
                .push((cells.get(Column::Team).and_then(tidy), player));
        } else if row_kind == RowKind::Line || lines_of_a_match {
            let Some(text) = cells.get(Column::Text) else {
                return Ok(());
            };
            // A cell such as "HT" holds no minute, and the line is still worth having.
            let clock = if cells
                .get(Column::Minute)
                .is_some_and(|cell| cell.contains(|c: char| c.is_ascii_digit()))
            {
                cells.clock()?
            } else {
                None
            };
            let order = cells.number(Column::Order).ok().flatten();
            let gathered = self.gathered(cells, text.len())?;
            gathered
                .report
                .commentary
                .push(Line::new(clock, clean(text)));
            gathered.order.push(order);
        } else if cells.is_aside() {
            cells.omit(Omission::Heading, format!("`{:.40}`", quote()));
        } else {
            let report = cells.article(self.order)?;
            if report.is_blank() && report.fixture.score.is_some() {
                return Err("it has a score, and does not name both teams".into());
            }
            if cells.columns.reading.is_goal_log && self.repeats(&report) {
                return Ok(());
            }
            let written = cells.get(Column::Date).unwrap_or_default();
            let is_to_come = |date| dates::is_to_come(date, written);
            let is_fixture = report.fixture.score.is_none() && !report.has_words();
            if !(is_fixture && report.fixture.date.is_some_and(is_to_come)) {
                self.emit(Ok(report));
            }
        }
        Ok(())
    }

    /// With no date, nothing would join the rows of one match later.
    fn repeats(&mut self, report: &Report) -> bool {
        let fixture = &report.fixture;
        let occasion = [
            &report.origin.record,
            &fixture.season,
            &fixture.competition,
            &fixture.stage,
        ];
        fixture.date.is_none() && !self.logged.insert(format!("{fixture} {occasion:?}"))
    }

    fn gathered(&mut self, cells: &Cells, size: usize) -> Result<&mut Gathered, String> {
        self.key.clear();
        for column in MATCH_KEY {
            for word in cells.id(column).into_iter().flat_map(str::split_whitespace) {
                self.key.push_str(word);
                self.key.push(' ');
            }
            self.key.push('\0');
        }
        if cells.columns.has(Column::Opponent) && !cells.columns.has(Column::Home) {
            self.key += &cells.meeting().join("\0");
        }
        let place = match self.places.get(&self.key) {
            Some(&place) => place,
            None => {
                let report = cells.report(self.order)?;
                if self.held > WINDOW {
                    self.flush();
                }
                self.held += size_of::<Gathered>();
                self.open.push(Gathered {
                    report,
                    order: Vec::new(),
                    size: 0,
                    score: [0, 0],
                });
                *self
                    .places
                    .entry(self.key.clone())
                    .or_insert(self.open.len() - 1)
            }
        };
        let gathered = &mut self.open[place];
        self.held += size + size_of::<Line>();
        gathered.size += size;
        if gathered.size > REPORT_LIMIT {
            gathered.report.commentary.clear();
            gathered.report.events.clear();
            gathered.report.players.clear();
        }
        Ok(gathered)
    }

    pub(crate) fn flush(&mut self) {
        self.places.clear();
        self.held = 0;
        for Gathered {
            mut report,
            order,
            size,
            ..
        } in std::mem::take(&mut self.open)
        {
            if size > REPORT_LIMIT {
                self.emit(Err(format!(
                    "match {}: {}",
                    report.origin.record.unwrap_or_default(),
                    too_large()
                )));
                continue;
            }
            halves::join_dismissals(&mut report.events);
            if !order.is_sorted_by(|a, b| a < b) && order.iter().all(Option::is_some) {
                let mut lines: Vec<_> = order.into_iter().zip(report.commentary).collect();
                lines.sort_by_key(|(order, _)| *order);
                // Some tables repeat a line for each player in it.
                lines.dedup();
                report.commentary = lines.into_iter().map(|(_, line)| line).collect();
            }
            self.emit(Ok(report));
        }
    }
}
