//! The readings of a question, best first.

use std::rc::Rc;

use pressbox_core::model::{Keyword, Kind};
use pressbox_core::names::fold;
use pressbox_core::plan::{Field, Filter, Output, Plan, Shown, Versus};

use super::action::{Action, bits};
use super::chart::{Chart, Edge};
use super::clause::Clause;
use super::follow::{Step, Turn, refers, with_inner_subject};
use super::lattice::{Lattice, STRETCH};
use super::lower::lower;
use super::meaning::{Ask, Category, Join, Mark, Meaning, Thing};
use super::weights::{Feature, weight_of};
use crate::{Lexicon, Source};

/// How strained a reading may be before declining is better.
const MOST_STRAIN: f32 = 4.0;
/// A follow-up can be taken in more ways, so its reading must be that much likelier.
const FOLLOW_UP: f32 = 1.0;
pub(super) const DECLINE: Feature = ["decline", "", ""];

pub(super) struct Question<'q> {
    pub lattice: &'q Lattice,
    pub given: &'q [Filter],
    pub earlier: Option<&'q Turn>,
    pub lexicon: &'q dyn Lexicon,
}

pub(super) struct Reading {
    pub plan: Plan,
    pub clause: Clause,
    pub edge: Rc<Edge>,
    /// Those of its roles, beside its edge's.
    #[cfg_attr(not(test), expect(dead_code, reason = "only training reads them"))]
    pub features: Vec<Feature>,
    pub score: f32,
}

/// A filter of the field syntax, as a part of the clause around it.
fn given(filter: &Filter) -> Clause {
    match filter.field() {
        Some(Field::Kind) => Clause {
            event: Some(Rc::new(Action::new("given", filter))),
            head: Some(Thing::Event),
            ..Clause::default()
        },
        _ => Clause::of_filter(filter.clone()),
    }
}

/// The type of a plan's answer, for the weights.
pub(super) fn shape(plan: &Plan) -> &'static str {
    let names = || match plan.named_field() {
        Some(field) if field.is_person() => "people",
        Some(field) if field.is_team() => "teams",
        field => field.map_or("rows", Field::word),
    };
    match &plan.output {
        _ if matches!(plan.versus, Some(Versus::Is(_))) => "yes_no",
        Output::Table(table) if matches!(table.shown, Shown::YesNo | Shown::Leader(_)) => "yes_no",
        Output::YesNo => "yes_no",
        _ if plan.is_figure() => "figure",
        Output::Table(table) if table.cuts.is_empty() => "breakdown",
        Output::Events => "events",
        Output::Matches => "matches",
        Output::Record | Output::Profile => "summary",
        _ => names(),
    }
}

impl Question<'_> {
    /// What the plainest way through the words would cost.
    pub(super) fn least_cost(&self) -> f32 {
        self.lattice.stretches().len() as f32 * STRETCH + MOST_STRAIN
    }

    /// The score of declining.
    pub(super) fn doubt(&self) -> f32 {
        weight_of(&[DECLINE]) - self.least_cost()
    }

    /// One for each different plan.
    pub(super) fn readings(&self) -> Vec<Reading> {
        let mut readings = self.derivations();
        let mut plans = Vec::new();
        readings.retain(|reading| {
            let is_new = !plans.contains(&reading.plan);
            plans.extend(is_new.then(|| reading.plan.clone()));
            is_new
        });
        readings
    }

    pub(super) fn derivations(&self) -> Vec<Reading> {
        if !self.lattice.unknown().is_empty() || self.lattice.tokens.is_empty() {
            return Vec::new();
        }
        let mut chart = Chart::new(&self.lattice.edges);
        let edges = chart.starting(0, Category::Question);
        let is_whole = |edge: &&Rc<Edge>| {
            edge.category == Category::Question
                && edge.end == self.lattice.tokens.len()
                && !chart.is_exhausted()
        };
        let mut readings: Vec<Reading> = edges
            .iter()
            .filter(is_whole)
            .filter_map(|edge| self.reading(edge))
            .collect();
        readings.sort_by(|a, b| b.score.total_cmp(&a.score));
        readings
    }

    fn reading(&self, edge: &Rc<Edge>) -> Option<Reading> {
        let Meaning::Clause(said) = &edge.meaning else {
            return None;
        };
        let clause = self
            .given
            .iter()
            .try_fold(with_inner_subject((**said).clone()), |clause, filter| {
                clause.merged(&given(filter))
            })?;
        let (clause, step) = match self.earlier {
            Some(earlier) => earlier.followed_by(&clause, self.lexicon)?,
            // A fragment with nothing before it is not about the whole archive.
            None if clause.has(Mark::Again)
                && !(clause.has_predicate() && clause.has_subject()) =>
            {
                return None;
            }
            None => (clause, Step::New),
        };
        // Words in quotes, with nothing to count them by, are a search of the text.
        let is_counted = !clause.quantities.is_empty()
            || clause.head.is_some() && (clause.has(Mark::Plural) || clause.terms.len() > 1);
        if refers(&clause)
            || clause.ask == Some(Ask::Why)
            || clause.has_field(Field::Text) && !is_counted
        {
            return None;
        }
        let (plan, mut features) = lower(&clause, self.lexicon)?;
        features.extend(self.form(edge, &plan)?);
        if let Some(earlier) = self.earlier {
            features.extend(earlier.change(step, &plan)?);
            if !earlier.allows(said, &plan, self.lexicon) {
                return None;
            }
        }
        Some(Reading {
            score: edge.score + weight_of(&features)
                - if step == Step::New { 0.0 } else { FOLLOW_UP },
            plan,
            clause,
            edge: edge.clone(),
            features,
        })
    }

    /// How the answer's type fits the way that the question opens and ends. `None` if it cannot be what was asked for.
    fn form(&self, edge: &Edge, plan: &Plan) -> Option<[Feature; 4]> {
        let (opening, shape) = (edge.opening(), shape(plan));
        let is_polar = matches!(
            opening.category,
            Category::Do | Category::Be | Category::Have
        ) && !opening.word().starts_with('g');
        let is_choice = plan.table().is_some()
            && plan
                .rows
                .filter
                .parts()
                .iter()
                .any(|part| matches!(part, Filter::Or(_)));
        if is_polar && shape != "yes_no" && !is_choice {
            return None;
        }
        let opens = match opening.category {
            Category::Request | Category::Pronoun | Category::Quantifier | Category::A => {
                opening.word()
            }
            category => category.word(),
        };
        let stop = self.lattice.tokens.last()?.stop;
        let mood = if shape == "yes_no" {
            "claim"
        } else {
            "request"
        };
        let capital = if self.lattice.tokens.iter().any(|token| token.is_proper) {
            "capitals"
        } else {
            "no capitals"
        };
        Some([
            ["opens", opens, shape],
            [mood, opens, stop],
            [mood, capital, stop],
            ["rows", plan.rows.subject.word(), shape],
        ])
    }

    /// "Against Spain and Italy" is taken as against both, and may mean either.
    pub(super) fn other_way(&self, best: &Reading) -> Option<Plan> {
        let mut either = best.clause.clone();
        either.change_terms(
            |_, term| term.is_list() && term.join == Join::And,
            |_, term| term.join = Join::Or,
        );
        let is_open = either != best.clause
            && !best.clause.has(Mark::Emphasis)
            && best.clause.target().is_some();
        let (plan, _) = is_open.then(|| lower(&either, self.lexicon))??;
        Some(plan)
    }

    /// A player whose name was taken from a misspelt word.
    pub(super) fn guess(&self, best: &Reading) -> Option<String> {
        let mut names = best
            .clause
            .terms
            .iter()
            .filter(|(_, term)| term.field == Field::Player)
            .flat_map(|(_, term)| &term.values);
        names.find_map(|name| match name {
            Filter::Named { text, .. } if !text.contains(' ') => self
                .lattice
                .corrected
                .iter()
                .any(|word| *word == fold(text))
                .then(|| text.clone()),
            _ => None,
        })
    }

    /// The largest stretches that each say one thing.
    pub(super) fn sources(&self, edge: &Edge) -> Vec<Source> {
        let Meaning::Clause(clause) = &edge.meaning else {
            return Vec::new();
        };
        let actions = [&clause.event, &clause.state]
            .into_iter()
            .flatten()
            .map(|action| action.whole());
        let said: Vec<Filter> = clause
            .terms
            .iter()
            .map(|(_, term)| term.filter())
            .chain(actions)
            .filter(|filter| *filter != Filter::ALL)
            .collect();
        // A player's goals are without own goals.
        let personal = clause.event.iter().map(|event| {
            Action {
                kinds: event.kinds & !bits(&[Kind::OwnGoal]),
                ..Action::clone(event)
            }
            .whole()
        });
        let variants: Vec<Filter> = personal
            .filter(|filter| !said.contains(filter) && *filter != Filter::ALL)
            .collect();
        let is_one = said.len() == 1
            && edge.category <= Category::Part
            && clause.quantities.is_empty()
            && clause.links.is_empty();
        match is_one || edge.parts.is_empty() {
            true => said
                .into_iter()
                .chain(variants)
                .map(|filter| Source {
                    words: self.lattice.typed(edge.start..edge.end),
                    filter,
                })
                .collect(),
            false => edge
                .parts
                .iter()
                .flat_map(|part| self.sources(part))
                .collect(),
        }
    }
}
