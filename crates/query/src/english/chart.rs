//! Finds every way in which the rules join a lattice's edges, keeping the best few of each stretch.

use std::rc::Rc;

use pressbox_core::model::Keyword;

use super::meaning::{Category, Meaning};
use super::rules::{self, Parts, Rule};
use super::weights::{Feature, weight_of};

/// How many meanings of one category a stretch keeps.
const BEAM: usize = 48;
/// More for a phrase that has a comma inside it.
const COMMA: f32 = 1.5;
/// How many times rules may be tried. It bounds the time that any question takes.
const MOST_TRIES: usize = 60_000;

#[derive(Clone, Debug)]
pub(super) struct Edge {
    pub category: Category,
    pub start: usize,
    pub end: usize,
    pub meaning: Meaning,
    /// What it costs before any learning, with its parts.
    pub cost: f32,
    /// The weights of its features and its parts', less the cost.
    pub score: f32,
    pub features: Vec<Feature>,
    pub parts: Vec<Rc<Edge>>,
    /// The rule that joined them.
    #[cfg_attr(
        not(test),
        expect(dead_code, reason = "only the test of examples reads it")
    )]
    pub rule: &'static str,
    pub note: Option<String>,
    /// It starts with "the".
    pub is_definite: bool,
    /// It follows a comma or a stop.
    pub opens_clause: bool,
}

impl Edge {
    /// "Arsenal's" or "their".
    pub(super) fn is_owner(&self) -> bool {
        self.parts
            .last()
            .is_none_or(|last| last.category == Category::Possessive)
    }

    /// Its phrase in the vocabulary, if it is one.
    pub(super) fn word(&self) -> &'static str {
        self.features
            .first()
            .filter(|_| self.parts.is_empty())
            .map_or("", |feature| feature[1])
    }

    /// The sort of thing that it is about.
    fn topic(&self) -> &'static str {
        let Meaning::Clause(clause) = &self.meaning else {
            return "";
        };
        let action = clause
            .main_action()
            .map(|action| if action.is_event() { "event" } else { "state" });
        action
            .or(clause.terms.last().map(|(_, term)| term.field.word()))
            .unwrap_or_default()
    }

    /// Its first word that is more than a courtesy.
    pub(super) fn opening(&self) -> &Edge {
        let is_said =
            |part: &&Rc<Edge>| !matches!(part.category, Category::Courtesy | Category::Again);
        self.parts
            .iter()
            .find(is_said)
            .map_or(self, |part| part.opening())
    }

    pub(super) fn opens_with_verb(&self) -> bool {
        use Category::{Be, Do, Have, Verb, With};
        matches!(self.category, Be | Do | Have | Verb | With)
            || self
                .parts
                .first()
                .is_some_and(|first| first.opens_with_verb())
    }

    #[cfg(test)]
    pub(super) fn uses(&self, rule: &str) -> bool {
        self.rule == rule || self.parts.iter().any(|part| part.uses(rule))
    }

    pub(super) fn each(&self, visit: &mut dyn FnMut(&Edge)) {
        visit(self);
        self.parts.iter().for_each(|part| part.each(visit));
    }
}

type Edges = Rc<[Rc<Edge>]>;

pub(super) struct Chart {
    /// By where they start: all that is smaller than a clause.
    phrases: Vec<Edges>,
    /// Found only where a rule asks for one.
    clauses: Vec<Option<Edges>>,
    tries: usize,
}

impl Chart {
    /// `lattice` has the edges that start at each token.
    pub(super) fn new(lattice: &[Vec<Rc<Edge>>]) -> Chart {
        let length = lattice.len() + 1;
        let mut chart = Chart {
            phrases: vec![Rc::from([]); length],
            clauses: vec![None; length],
            tries: 0,
        };
        for (start, words) in lattice.iter().enumerate().rev() {
            chart.phrases[start] = chart.grow(words.clone(), &|made| made < Category::Clause);
        }
        chart
    }

    /// Some readings were never tried, so the best that was found may not be the best.
    pub(super) fn is_exhausted(&self) -> bool {
        self.tries > MOST_TRIES
    }

    pub(super) fn starting(&mut self, start: usize, category: Category) -> Edges {
        if category < Category::Clause {
            return self.phrases[start].clone();
        }
        if self.clauses[start].is_none() {
            let seeds = self.phrases[start].to_vec();
            self.clauses[start] = Some(self.grow(seeds, &|made| made >= Category::Clause));
        }
        self.clauses[start].clone().unwrap_or_default()
    }

    /// All that rules make from edges of one start. Shorter edges and earlier categories come first, so each is whole when used.
    fn grow(&mut self, mut waiting: Vec<Rc<Edge>>, is_wanted: &dyn Fn(Category) -> bool) -> Edges {
        let mut done = Vec::new();
        while let Some(next) = waiting.iter().map(|edge| (edge.end, edge.category)).min() {
            let mut cell: Vec<Rc<Edge>> = waiting
                .extract_if(.., |edge| (edge.end, edge.category) == next)
                .collect();
            cell.sort_by(|a, b| b.score.total_cmp(&a.score));
            let first = done.len();
            for edge in cell {
                let kept: &[Rc<Edge>] = &done[first..];
                if kept.len() < BEAM && kept.iter().all(|known| known.meaning != edge.meaning) {
                    done.push(edge);
                }
            }
            for rule in rules::starting_with(next.1).filter(|rule| is_wanted(rule.makes)) {
                for edge in &done[first..] {
                    self.extend(rule, &mut vec![edge.clone()], &mut waiting);
                }
            }
        }
        done.into()
    }

    fn extend(&mut self, rule: &'static Rule, parts: &mut Vec<Rc<Edge>>, made: &mut Vec<Rc<Edge>>) {
        let end = parts[parts.len() - 1].end;
        let Some(&category) = rule.pattern.get(parts.len()) else {
            self.tries += 1;
            made.extend(
                (rule.meaning)(Parts(parts)).map(|meaning| self.edge(rule, parts, meaning)),
            );
            return;
        };
        for edge in self
            .starting(end, category)
            .iter()
            .filter(|edge| edge.category == category)
        {
            if self.is_exhausted() {
                return;
            }
            parts.push(edge.clone());
            self.extend(rule, parts, made);
            parts.pop();
        }
    }

    fn edge(&self, rule: &'static Rule, parts: &[Rc<Edge>], meaning: Meaning) -> Rc<Edge> {
        // The rules that only pass a meaning on are in every reading, and tell none from another.
        let mut features = match rule.cost > 0.0 {
            true => vec![["rule", rule.name, rule.makes.word()]],
            false => Vec::new(),
        };
        if let [small, other, ..] = parts
            && small.parts.is_empty()
            && small.category <= Category::Preposition
        {
            features.extend([
                ["joins", rule.name, small.word()],
                ["governs", small.word(), other.topic()],
            ]);
        }
        let is_broken =
            rule.makes < Category::Clause && parts[1..].iter().any(|part| part.opens_clause);
        features.extend(is_broken.then_some(["comma", rule.name, ""]));
        let cost = rule.cost + if is_broken { COMMA } else { 0.0 };
        Rc::new(Edge {
            category: rule.makes,
            start: parts[0].start,
            end: parts[parts.len() - 1].end,
            meaning,
            cost: cost + parts.iter().map(|part| part.cost).sum::<f32>(),
            score: weight_of(&features) - cost + parts.iter().map(|part| part.score).sum::<f32>(),
            features,
            parts: parts.to_vec(),
            rule: rule.name,
            note: None,
            is_definite: parts[0].is_definite,
            opens_clause: parts[0].opens_clause,
        })
    }
}
