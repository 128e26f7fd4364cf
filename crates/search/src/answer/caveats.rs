//! What an answer does not know, in words, and whether it knows enough to be given at all.

use pressbox_core::model::Kind;
use pressbox_core::plan::{
    Columns, Field, Filter, Keep, Level, Measure, Output, Part, Plan, Rows, Subject,
};

use super::notes::{Shortfall, failing};
use super::{Answer, Draft, Note, Notes, Shape, sentence};
use crate::engine::{Bias, Bound, Doubts, Engine, Gap, Row, Scope};

fn shortfall(gaps: &[(Gap, usize)], scope: Scope) -> Option<Shortfall> {
    let listing = |(gap, _): &(Gap, usize)| match gap {
        Gap::List(listing) => Some(*listing),
        _ => None,
    };
    let (lists, covered, total): (Vec<_>, _, _) = (
        gaps.iter().filter_map(listing).collect(),
        scope.covered,
        scope.total,
    );
    (!lists.is_empty() && covered < total).then_some(Shortfall {
        lists,
        covered,
        total,
    })
}

pub(super) fn row_name(rows: &Rows) -> &'static str {
    match rows.subject.level() {
        Level::Event => "event",
        Level::Player if rows.subject == Subject::Players => "squad place",
        Level::Player => "appearance",
        _ => "match",
    }
}

pub(super) fn notes(rows: &Rows, doubts: &Doubts, scope: Scope) -> Notes {
    let (gaps, mut notes) = (doubts.gaps(), Notes::default());
    notes.extend(shortfall(&gaps, scope).map(Note::Incomplete));
    notes.extend((scope.undated > 0).then_some(Note::Undated(scope.undated)));
    for &(gap, matches) in &gaps {
        let is_of_whole_matches = matches!(
            gap,
            Gap::KickOff
                | Gap::LocalDate
                | Gap::Duplicate
                | Gap::TeamName
                | Gap::CountedScore
                | Gap::Field(Field::Finish)
                | Gap::Rule(_)
        );
        notes.push(match (gap, doubts.left_out().get(&gap)) {
            (Gap::List(_), _) if scope.covered < scope.total => continue,
            (Gap::Field(Field::Date), _) if scope.undated > 0 => continue,
            (_, Some(&count)) if !is_of_whole_matches => Note::LeftOut {
                gap,
                count,
                noun: row_name(rows),
            },
            _ => Note::Gap { gap, matches },
        });
    }
    notes.extend(scope.mixes_categories.then_some(Note::PooledCategories));
    notes
}

/// "Of the goals whose body part is given, 100% were headers" is true, and says nothing of goals.
pub(super) fn selection_note(plan: &Plan) -> Option<Note> {
    let measures = match &plan.output {
        Output::Figures(measures) => measures.clone(),
        Output::Table(table) => table.measures(),
        _ => return None,
    };
    let skewed = |part: &Filter| match *part {
        Filter::Has(field) if !field.is_optional() && Bias::of_field(field) == Bias::Skewed => {
            Some(Note::OnlyWhereGiven(field))
        }
        _ => None,
    };
    plan.rows
        .conditions()
        .find_map(skewed)
        .filter(|_| measures.iter().any(Measure::has_rate))
}

/// Why an answer that shows nothing cannot be given as "none", if it cannot.
fn cannot_say(plan: &Plan, draft: &Draft, doubts: &Doubts, scope: Scope) -> Option<String> {
    let gaps = doubts.gaps();
    let things = sentence::things(&plan.rows);
    // A row that might be the one asked for. One with no name on it is more like a hole in a list.
    let is_candidate =
        |gap: &Gap| !matches!(gap, Gap::List(_) | Gap::Field(Field::Player | Field::Other));
    let is_uncovered = scope.covered == 0 && scope.total > 0;
    let is_unknown = draft.estimate.shown.is_none() || draft.answer.has_line_with_no_figure();

    if let Some(shortfall) = shortfall(&gaps, scope).filter(|_| is_uncovered) {
        return Some(format!("The reports cannot say: they {shortfall}."));
    }
    let candidate = doubts.left_out().into_keys().find(is_candidate);
    let is_hopeless = is_uncovered || is_unknown || plan.table().is_some();
    let gap = (candidate.as_ref()).or(gaps.first().map(|(gap, _)| gap).filter(|_| is_hopeless));
    let rule = gaps.iter().find_map(|(gap, _)| {
        if let Gap::Rule(rule) = gap {
            Some(rule)
        } else {
            None
        }
    });
    if let Some(&rule) =
        rule.filter(|_| gap.is_some() || plan.rows.filter.fields().contains(&Field::Finish))
    {
        return Some(super::rules::depends_on(rule).into());
    }
    match gap.map(|&gap| failing(gap)) {
        Some(failing) => Some(format!(
            "The reports cannot answer for {things}: they do not {failing}."
        )),
        None => is_unknown.then(|| format!("There is no one figure for {things}.")),
    }
}

fn is_run_of_results(measure: &Measure) -> bool {
    let is_result = |field: &Field| matches!(field, Field::Result | Field::Points);
    matches!(measure, Measure::Run(..)) && measure.fields().iter().any(is_result)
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

    /// Says so, if the archive has no match of a competition or a time that a plan asks about.
    pub(super) fn lacking(&self, plan: &Plan, scope: Scope) -> Option<String> {
        let own = (scope.total == 0).then_some(&plan.rows);
        let mut asked = own
            .into_iter()
            .chain(plan.opposed().map(|other| &other.rows));
        let rows = asked.find(|rows| !self.knows_setting(rows))?;
        let setting = self.with_full_names(
            &Plan::listing(Rows::new(Subject::Matches, rows.setting())),
            &[],
        );
        Some(format!(
            "The archive has no {}.",
            sentence::things(&setting.rows)
        ))
    }

    /// Why there is no match to look in.
    fn no_such_match(&self, rows: &Rows) -> String {
        let is_of_scope = |part: &Filter| {
            part.level() <= Level::Side
                && !part.has_subquery()
                && part
                    .fields()
                    .iter()
                    .all(|&field| field.part() != Part::Outcome && field != Field::Whole)
        };
        let matches = Rows::new(Subject::Matches, rows.filter.keeping(is_of_scope));
        let spelt = |rows: &Rows| self.with_full_names(&Plan::listing(rows.clone()), &[]).rows;
        match self.scope(&matches, &Doubts::default()).total {
            0 => format!("The archive has {}.", sentence::none_of(&spelt(&matches))),
            _ => format!(
                "The archive has no match in which to look for {}.",
                sentence::things(&spelt(rows))
            ),
        }
    }

    /// Gives a draft its scope, its doubt and its notes, or declines it.
    pub(super) fn with_caveats(&self, plan: &Plan, draft: Draft, doubts: &Doubts) -> Answer {
        let scope = self.scope(&plan.rows, doubts);
        let is_exact = draft.estimate.is_exact();
        let lack = self.lacking(plan, scope);
        let is_elsewhere = lack.is_some();
        let is_of_rows = match &plan.output {
            Output::Figures(measures) => {
                measures.iter().all(Measure::is_count) && plan.versus.is_none()
            }
            Output::Table(_) => !plan.is_figure(),
            Output::Record => false,
            _ => true,
        };
        let never_reached = match plan.rows.window.as_ref().map(|window| &window.keep) {
            Some(Keep::Until(..)) => draft.is_blank,
            _ => false,
        };

        // That a first or a last is somewhere else is a "no".
        let is_of_a_pick = || {
            let picked = plan
                .rows
                .within
                .as_deref()
                .filter(|earlier| earlier.window.is_some());
            plan.output == Output::YesNo
                && picked.is_some_and(|earlier| !self.select(earlier, &Output::YesNo).is_empty())
        };
        let refusal = if is_elsewhere
            && (plan.is_yes_or_no()
                || plan.rows.subject.level() == Level::Event
                || !is_of_rows
                || matches!(plan.output, Output::Values(_)))
        {
            lack
        } else if !draft.is_blank {
            None
        } else if scope.total == 0
            && !is_of_a_pick()
            && (plan.rows.subject.level() == Level::Event
                || !is_of_rows
                || plan.rows.filter.fields().contains(&Field::Whole))
        {
            Some(self.no_such_match(&plan.rows))
        } else if never_reached {
            Some("That total is never reached, as far as the archive shows.".into())
        } else if draft.estimate.is_none() {
            let figure = sentence::describe(&self.with_full_names(plan, &[]));
            Some(format!("There is nothing from which to work out {figure}."))
        } else if is_exact {
            None
        } else {
            cannot_say(plan, &draft, doubts, scope)
        };
        let mut notes = if is_exact && scope.undated == 0 {
            notes(&plan.rows, &Doubts::default(), scope)
        } else {
            notes(&plan.rows, doubts, scope)
        };
        if let Some(text) = refusal {
            notes.retain(|note| {
                !matches!(
                    note,
                    Note::Incomplete(_)
                        | Note::Gap {
                            gap: Gap::Rule(_),
                            ..
                        }
                )
            });
            return Answer {
                scope,
                notes,
                ..Answer::new(Shape::Declined, text)
            };
        }

        let mut answer = draft.answer;
        // Of one match, "at least" has already said that there may be more.
        if scope.total == 1
            && answer.shape == Shape::Events
            && answer.total > 0
            && plan.rows.window.is_none()
            && draft.estimate.bound() == Some(Bound::AtLeast)
        {
            notes.retain(|note| !matches!(note, Note::Incomplete(_)));
        }
        answer.notes.extend(notes);
        let is_picked =
            plan.rows.window.is_some() && !plan.is_figure() || answer.shape == Shape::YesNo;
        Answer {
            scope,
            exact: is_exact && !is_elsewhere,
            bound: draft.estimate.bound().filter(|_| !is_picked),
            ..answer
        }
    }

    /// Where a shoot-out makes "won" and "lost" differ from a record, both figures.
    pub(super) fn shootout_note(&self, plan: &Plan, rows: &[Row]) -> Option<Note> {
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
            Output::Figures(measures) => measures.iter().any(is_run_of_results),
            Output::Table(table) => {
                table.columns == Columns::League || is_run_of_results(&table.ranked_by()[0])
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
                self.measure(&plan.rows, rows, &Measure::COUNT, &mut Doubts::default())
                    .shown
            };
            let other = (is_counted && plan.rows.window.is_none())
                .then(|| count(&self.select(&by_score, &plan.output)))??;
            return (Some(other) != count(rows))
                .then_some(Note::ShootoutsDecide { as_draws: other });
        }
        if !is_by_score {
            return None;
        }
        let won = decided()
            .filter(|row| self.number_of(**row, Field::Result) == Some(0))
            .count();
        let matches = decided()
            .map(|row| row.block())
            .collect::<rustc_hash::FxHashSet<_>>()
            .len();
        let is_one_side = decided().count() == matches;
        (matches > 0 && rows.len() > 1 && (is_one_side || plan.output != Output::Matches))
            .then_some(Note::ShootoutsDrawn {
                matches,
                won: is_one_side.then_some(won),
            })
    }
}
