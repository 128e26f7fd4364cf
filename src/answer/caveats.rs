//! What an answer does not know, in words, and whether it knows enough to be given at all.

use super::wording::{counted, list};
use super::{Answer, Finding, Shape, phrases};
use crate::engine::{Doubts, Engine, Gap, Row, Scope};
use crate::model::{Keyword, Kind, Listing};
use crate::plan::{Columns, Field, Keep, Level, Measure, Output, Plan, Rows, Table};

/// "complete goals and line-ups", for the lists that some match in scope lacks.
fn lists_lacking(gaps: &[(Gap, usize)]) -> Option<String> {
    let name = |(gap, _): &(Gap, usize)| match gap {
        Gap::List(Listing::Plays) => Some("play-by-play commentary"),
        Gap::List(Listing::Lineups) => Some("line-ups"),
        Gap::List(listing) => Some(listing.word()),
        _ => None,
    };
    let names: Vec<&str> = gaps.iter().filter_map(name).collect();
    (!names.is_empty()).then(|| format!("complete {}", list(&names)))
}

/// "settle their minute", to follow "the reports do not".
fn failing(gap: Gap) -> String {
    match gap {
        Gap::Field(Field::Penalty) => "say which goals were penalties".into(),
        Gap::Field(Field::Assist) => "give assists".into(),
        Gap::Field(Field::Added) => "give added time".into(),
        Gap::Field(Field::Played) => "say who played".into(),
        Gap::Field(Field::Side) => "say who was at home".into(),
        Gap::Field(Field::State) => "settle the order of the goals".into(),
        Gap::Field(Field::Finish) => {
            "include that edition's final, or the whole of that league season".into()
        }
        Gap::Field(field) => format!("settle their {}", field.noun()),
        Gap::List(_) => format!("give {}", lists_lacking(&[(gap, 0)]).unwrap_or_default()),
        Gap::CountedScore => "state the score".into(),
        Gap::Order => "settle their order".into(),
        Gap::KickOff => "say which match of a day came first".into(),
        Gap::LocalDate => "give the date at the ground, only by UTC".into(),
        Gap::Duplicate => "settle whether it is another match".into(),
    }
}

fn row_name(rows: &Rows) -> &'static str {
    match rows.subject.level() {
        Level::Event => "event",
        Level::Player => "entry",
        _ => "match",
    }
}

pub(super) fn notes(rows: &Rows, doubts: &Doubts, scope: Scope) -> Vec<String> {
    let (gaps, mut notes) = (doubts.gaps(), Vec::new());
    if let Some(lists) = lists_lacking(&gaps).filter(|_| scope.covered < scope.total) {
        let matches = counted(scope.total as i64, "match");
        notes.push(format!(
            "The reports give {lists} for {} of {matches} in scope.",
            scope.covered
        ));
    }
    if scope.undated > 0 {
        let matches = counted(scope.undated as i64, "undated match");
        notes.push(format!(
            "Left out {matches}, which the date filter cannot place."
        ));
    }

    for &(gap, matches) in &gaps {
        let matches = counted(matches as i64, "match");
        notes.push(match (gap, doubts.left_out.get(&gap)) {
            (Gap::List(_), _) if scope.covered < scope.total => continue,
            (Gap::Field(Field::Date), _) if scope.undated > 0 => continue,
            (Gap::Order, None) => "What the reports leave out could change the order.".into(),
            (Gap::KickOff, _) => {
                "Some matches kicked off together, or on one day at times that are not given; ties are kept.".into()
            }
            (Gap::LocalDate, _) => format!("The date of {matches} is by UTC; at the ground it may have been the evening before."),
            (Gap::Duplicate, _) => format!("{matches} here may repeat another; `pressbox doubts` says why."),
            (Gap::CountedScore, _) => format!(
                "In {matches}, the score is only a count of the goals that the reports mention."
            ),
            (Gap::Field(Field::Finish), _) => format!(
                "For {matches} in scope, the reports do not {}.",
                failing(gap)
            ),
            (_, Some(&count)) => {
                let left_out = counted(count as i64, row_name(rows));
                format!(
                    "Left out {left_out} that might or might not fit: the reports do not {}.",
                    failing(gap)
                )
            }
            (_, None) => format!(
                "In {matches}, the reports do not {}.",
                failing(gap).replace("their", "every")
            ),
        });
    }
    if scope.mixes_categories {
        notes.push("This takes men's, women's or youth teams of one name together; category: keeps them apart.".into());
    }
    notes
}

/// Why an answer that shows nothing cannot be given as "none", if it cannot.
fn cannot_say(plan: &Plan, finding: &Finding, doubts: &Doubts, scope: Scope) -> Option<String> {
    let gaps = doubts.gaps();
    let things = phrases::things(&plan.rows);
    // A row that might be the one asked for. One with no name on it is more like a hole in a list.
    let is_candidate =
        |gap: &&Gap| !matches!(gap, Gap::List(_) | Gap::Field(Field::Player | Field::Other));
    let is_uncovered = scope.covered == 0 && scope.total > 0;
    let is_unknown =
        finding.cell.shown.is_none() || finding.answer.rows.iter().any(|row| row.value.0.is_none());

    if let Some(lists) = lists_lacking(&gaps).filter(|_| is_uncovered) {
        let matches = counted(scope.total as i64, "match");
        return Some(format!(
            "The reports cannot say: they give {lists} for 0 of {matches} in scope."
        ));
    }
    let candidate = doubts.left_out.keys().find(is_candidate);
    let is_hopeless = is_uncovered || is_unknown || plan.table().is_some();
    let gap = candidate.or(gaps.first().map(|(gap, _)| gap).filter(|_| is_hopeless));
    match gap.map(|&gap| failing(gap)) {
        Some(failing) => Some(format!(
            "The reports cannot answer for {things}: they do not {failing}."
        )),
        None => is_unknown.then(|| format!("There is no one figure for {things}.")),
    }
}

impl Engine<'_> {
    /// Shots are asked for, and the reports list none but the goals. Those say nothing of how many there were.
    pub(super) fn has_only_goals_of_shots(&self, plan: &Plan, rows: &[Row]) -> bool {
        let filter = &plan.rows.filter;
        let is_plain = |field: &Field| {
            field.level() < Level::Event || matches!(field, Field::Kind | Field::Outcome)
        };
        filter.kinds_passing() == [Kind::Goal, Kind::Attempt]
            && filter.fields().iter().all(is_plain)
            && rows
                .iter()
                .all(|&row| self.number_of(row, Field::Kind) == Some(Kind::Goal as i64))
    }

    /// Gives a finding its scope, its doubt and its notes, or declines it.
    pub(super) fn with_caveats(&self, plan: &Plan, finding: Finding, doubts: &Doubts) -> Answer {
        let scope = self.scope(&plan.rows, doubts);
        let is_exact = finding.cell.is_exact();
        let is_elsewhere = finding.is_blank && scope.total == 0 && !self.knows_setting(&plan.rows);
        let is_of_rows = match &plan.output {
            Output::Figures(measures) => {
                measures.iter().all(Measure::is_count) && plan.versus.is_none()
            }
            Output::Table(_) => !plan.is_figure(),
            Output::Record => false,
            Output::YesNo => !is_elsewhere,
            _ => true,
        };
        let never_reached = match plan.rows.window.as_ref().map(|window| &window.keep) {
            Some(Keep::Until(..)) => finding.is_blank,
            _ => false,
        };

        let things = phrases::things(&plan.rows);
        let refusal = if !finding.is_blank {
            None
        } else if scope.total == 0 && (plan.rows.subject.level() == Level::Event || !is_of_rows) {
            Some(format!(
                "No match in the archive fits that, so there are no {things} to find."
            ))
        } else if never_reached {
            Some("That total is never reached, as far as the archive shows.".into())
        } else if finding.cell.is_none() {
            Some(format!(
                "There is no such figure for {things}: there is nothing to divide by, or to choose from."
            ))
        } else if is_exact {
            None
        } else {
            cannot_say(plan, &finding, doubts, scope)
        };
        let mut notes = if is_exact && scope.undated == 0 {
            notes(&plan.rows, &Doubts::default(), scope)
        } else {
            notes(&plan.rows, doubts, scope)
        };
        if let Some(text) = refusal {
            notes.retain(|note| !note.starts_with("The reports give"));
            return Answer {
                scope,
                notes,
                ..Answer::new(Shape::Declined, text)
            };
        }

        let mut answer = finding.answer;
        answer.notes.append(&mut notes);
        if is_elsewhere {
            answer
                .notes
                .push("The archive holds no match of that competition or time.".into());
        }
        let is_picked =
            plan.rows.window.is_some() && !plan.is_figure() || answer.shape == Shape::YesNo;
        Answer {
            scope,
            exact: is_exact && !is_elsewhere,
            bound: finding.cell.bound().filter(|_| !is_picked),
            ..answer
        }
    }

    /// Where a shoot-out makes "won" and "lost" differ from a record, both figures.
    pub(super) fn shootout_note(&self, plan: &Plan, rows: &[Row]) -> Option<String> {
        if plan.rows.subject.level() == Level::Event {
            return None;
        }
        let decided = || {
            rows.iter()
                .filter(|row| row.is_shown() && self.number_of(**row, Field::Shootout) == Some(1))
        };
        let is_by_score = match &plan.output {
            Output::Record => true,
            Output::Matches => plan
                .rows
                .conditions()
                .any(|part| part.field() == Some(Field::Team)),
            Output::Figures(measures) => measures.iter().any(|one| matches!(one, Measure::Run(..))),
            Output::Table(table) => {
                table.columns == Columns::League || matches!(table.ranked_by()[0], Measure::Run(..))
            }
            _ => false,
        };
        let fields = plan.rows.filter.fields();

        if fields.contains(&Field::Result) && !fields.contains(&Field::Shootout) {
            let is_counted = plan.output == Output::Matches
                || plan.output == Output::Figures(vec![Measure::COUNT]);
            let by_score = Rows {
                filter: plan.rows.filter.by_score(),
                ..plan.rows.clone()
            };
            let count = |rows: &[Row]| {
                self.measure(rows, &Measure::COUNT, &mut Doubts::default())
                    .shown
            };
            let other = (is_counted && plan.rows.window.is_none())
                .then(|| count(&self.select(&by_score, &plan.output)))??;
            return (Some(other) != count(rows))
                .then(|| format!("This goes by who won any shoot-out. With those matches as draws, it is {other}."));
        }
        let won = decided()
            .filter(|row| self.number_of(**row, Field::Result) == Some(0))
            .count();
        let matches = decided()
            .map(|row| row.block())
            .collect::<rustc_hash::FxHashSet<_>>()
            .len();
        let is_one_side = decided().count() == matches;
        let split = if is_one_side {
            format!(": {won} won and {} lost", matches - won)
        } else {
            String::new()
        };
        (is_by_score
            && matches > 0
            && rows.len() > 1
            && (is_one_side || plan.output != Output::Matches))
            .then(|| {
                format!(
                    "A match that went to a shoot-out counts as drawn ({}{split}).",
                    counted(matches as i64, "shoot-out")
                )
            })
    }

    /// What a league table assumes, and whether it takes several competitions together.
    pub(super) fn league_notes(&self, table: &Table, rows: &[Row]) -> Vec<String> {
        if table.columns != Columns::League {
            return Vec::new();
        }
        let mut notes = vec!["Three points for a win; then goal difference, then goals scored. Deductions are not known.".to_string()];
        let keys = table.all_keys();
        let is_mixed = |&field: &Field| {
            let mut values = rows.iter().filter_map(|&row| self.key(row, field).ok());
            !keys.contains(&field)
                && values
                    .next()
                    .is_some_and(|first| values.any(|value| value != first))
        };
        let mixed = [Field::Competition, Field::Season]
            .into_iter()
            .find(is_mixed);
        notes.extend(mixed.map(|field| {
            format!("This takes several {field}s together; each:{field} keeps them apart.")
        }));
        notes
    }
}
