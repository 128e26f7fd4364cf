//! An answer in English.
//!
//! A plan's rows become a `Scene` and its measure a `Quantity`, and a few shapes of sentence are made of those. A
//! plan that fits none gets its figure and a list of its conditions, which is always true. Words are only ever put
//! together, never searched or mended. The nouns, verbs and phrases are in `data/`.

mod cast;
mod conditions;
mod describe;
mod figures;
mod heading;
mod instances;
mod linked;
mod listed;
mod picks;
mod plainer;
mod quantity;
mod rows;
mod scene;
mod tables;
mod things;
mod values;

pub(super) use conditions::{Context, means};
pub use describe::describe;
pub(super) use describe::{
    figure_label, in_matches, measure_name, none_of, ranked, things, threshold,
};
pub(super) use instances::{FEW, Instance, game_words, is_in_title, spells_out_match};
pub(super) use picks::picked;
pub(super) use plainer::with_fixtures;
use pressbox_core::plan::{Output, Plan};
pub(super) use tables::placing;

use super::wording::{HEDGE, capitalised};
use super::{Answer, Figure, TableRow};
use crate::engine::Estimate;
use scene::Scene;
use things::Many;

/// Something that is true.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Fact {
    words: String,
    /// The conditions that the words leave out.
    listed: Vec<String>,
    /// It is exact, or its words say which way it can err.
    is_sure: bool,
}

impl Fact {
    /// As sure as the answer is.
    pub(super) fn of(words: String, answer: &Answer) -> Fact {
        Fact {
            words,
            listed: Vec::new(),
            is_sure: answer.exact,
        }
    }

    /// Puts the rows' noun in the list, for words that do not have it.
    fn naming(mut self, scene: &Scene) -> Fact {
        if !scene.listed.is_empty() && !scene.is_plain() {
            self.listed.insert(0, scene.thing.noun.plural());
        }
        self
    }

    pub(super) fn plain(words: &str) -> Fact {
        Fact {
            words: words.trim_end_matches('.').into(),
            listed: Vec::new(),
            is_sure: true,
        }
    }
}

/// What the sentence needs of the rows, which the answer holds only a page of.
pub(super) struct Found {
    /// How many there are, where the answer's own figure is something else.
    pub count: Option<Estimate>,
    pub is_empty: bool,
    pub has_own_goal: bool,
    /// A shoot-out gave one of them the result that is asked for.
    pub has_shootout: bool,
    pub instances: Vec<Instance>,
}

struct Speaker<'s> {
    plan: &'s Plan,
    answer: &'s Answer,
    found: &'s Found,
    /// The head of a table. A later page has none.
    lines: &'s [TableRow],
}

/// What an answer that is no yes or no says.
pub(super) fn fact(plan: &Plan, answer: &Answer, found: &Found, lines: &[TableRow]) -> Fact {
    let speaker = Speaker {
        plan,
        answer,
        found,
        lines,
    };
    match &plan.output {
        Output::Table(table) => speaker.table(table),
        Output::Figures(measures) => speaker.figures(measures),
        Output::Values(field) => speaker.values(*field),
        _ => speaker.rows(),
    }
}

/// An answer's facts, after its yes or no.
pub(super) fn text(answer: &Answer) -> String {
    // "No. 4 players" would read as a number.
    let is_figure_next = answer
        .facts
        .iter()
        .take(1)
        .any(|fact| fact.words.starts_with(|c: char| c.is_ascii_digit()));
    let verdict = answer.value.as_bool().map(|holds| {
        let word = if holds { "Yes" } else { "No" };
        let hedge = if answer.exact { "" } else { HEDGE };
        format!("{word}{hedge}{}", if is_figure_next { ":" } else { "." })
    });
    let is_hedged = verdict.is_some() && !answer.exact;
    let sentences = answer.facts.iter().flat_map(|fact| {
        let hedge = if fact.is_sure || is_hedged { "" } else { HEDGE };
        let listed =
            (!fact.listed.is_empty()).then(|| format!("conditions: {}", fact.listed.join(" · ")));
        [format!("{}{hedge}", fact.words)]
            .into_iter()
            .chain(listed)
            .map(|words| {
                let stop = if words.ends_with('.') { "" } else { "." };
                capitalised(words) + stop
            })
    });
    verdict
        .into_iter()
        .chain(sentences)
        .collect::<Vec<_>>()
        .join(" ")
}

impl Speaker<'_> {
    fn figure(&self) -> Figure {
        Figure(self.answer.value.as_f64())
    }

    /// The scene, knowing what the answer shows of its matches.
    fn placed(&self, mut scene: Scene) -> Scene {
        let is_one = self.answer.scope.total == 1 || instances::is_one_match(&self.found.instances);
        scene.is_of_one_match = is_one && !self.found.is_empty;
        scene
    }

    fn many(&self, figure: Figure) -> Many {
        Many::of(figure, self.answer.bound)
    }

    /// Words that do not say how far they can be trusted.
    fn says(&self, scene: &Scene, words: String) -> Fact {
        Fact {
            words,
            listed: scene.listed.clone(),
            is_sure: self.answer.exact,
        }
    }

    /// Words that hold `many`, and so any "at least".
    fn says_so_many(&self, scene: &Scene, many: &Many, words: String) -> Fact {
        let is_bounded = self.answer.bound.is_some() && !matches!(many, Many::Any | Many::None);
        Fact {
            is_sure: self.answer.exact || is_bounded,
            ..self.says(scene, words)
        }
    }

    /// `words`, and then the rows if they are few.
    fn itemised(&self, words: String, named: &[&str]) -> String {
        match instances::told(&self.found.instances, named) {
            told if told.is_empty() => words,
            told if instances::are_only_occasions(&self.found.instances, named) => {
                format!("{words}, {told}")
            }
            told => format!("{words}: {told}"),
        }
    }

    /// "at 84' in Harwick 3-1 Ludlow", if when and where is all that is left to tell of the scene's rows.
    fn occasions(&self, scene: &Scene) -> Option<String> {
        let (few, name) = (&self.found.instances, scene.name());
        let told = instances::told(few, name.as_slice());
        let words = match instances::are_only_occasions(few, name.as_slice()) {
            true => told,
            false if instances::is_only_their_match(few, name.as_slice()) && !told.is_empty() => {
                format!("in {told}")
            }
            false => return None,
        };
        (!words.is_empty() && scene.listed.is_empty()).then_some(words)
    }
}
