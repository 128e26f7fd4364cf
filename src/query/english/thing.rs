//! What a question is about: a kind of event, or something that a team did in a match.

use crate::model::{Keyword, Kind, Outcome};
use crate::plan::{Field, Filter, Span};
use crate::query::syntax;

pub(super) const fn bit(kind: Kind) -> u32 {
    1 << kind as u32
}

pub(super) const GOALS: u32 = bit(Kind::Goal) | bit(Kind::OwnGoal);

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Thing {
    /// None for a thing about a match, such as a win.
    pub kinds: u32,
    pub filters: Vec<Filter>,
    /// The field of a name before the word, and of one after it: "Jota replaced by Félix".
    pub roles: [Field; 2],
    /// "was fouled" turns the roles round.
    pub has_passive: bool,
    /// The team named is the opponent of the event's own: a team's saves are the other's shots.
    pub is_suffered: bool,
    /// How many of it there must be; 0 for "never".
    pub threshold: Option<Span>,
    /// Its place among the tags.
    pub at: usize,
    pub says_scored: bool,
}

impl Thing {
    /// Reads a row of the vocabulary: filters, then perhaps `| before after`, `passive` and `suffered`.
    pub fn read(spec: &str) -> Option<Thing> {
        let (syntax, remarks) = spec.split_once('|').unwrap_or((spec, ""));
        let filter = syntax::snippet(syntax.trim())?;
        let (kinds, filters): (Vec<Filter>, Vec<Filter>) = filter
            .parts()
            .iter()
            .cloned()
            .partition(|part| part.field() == Some(Field::Kind));
        let kinds = kinds.first().map_or(0, Filter::possible_kinds);
        let usual = if kinds == 0 {
            Field::Team
        } else {
            Field::Player
        };
        let mut roles = remarks.split_whitespace().filter_map(Field::named);
        let before = roles.next().unwrap_or(usual);
        Some(Thing {
            kinds,
            filters,
            roles: [before, roles.next().unwrap_or(before)],
            has_passive: remarks.contains("passive"),
            is_suffered: remarks.contains("suffered"),
            threshold: None,
            at: 0,
            says_scored: kinds & bit(Kind::Goal) != 0 && kinds & bit(Kind::Attempt) == 0,
        })
    }

    pub fn is_event(&self) -> bool {
        self.kinds != 0
    }

    pub fn is_denied(&self) -> bool {
        self.threshold.is_some_and(|span| span.high == 0)
    }

    pub fn has(&self, field: Field) -> bool {
        self.filters
            .iter()
            .any(|filter| filter.fields().contains(&field))
    }

    /// Takes in another word for the same event: "headed" and "goal".
    pub fn merge(&mut self, other: Thing) {
        self.kinds &= other.kinds;
        self.filters.extend(other.filters);
        if other.roles != [Field::Player; 2]
            && (self.roles == [Field::Player; 2] || other.roles[0] != other.roles[1])
        {
            (self.roles, self.at) = (other.roles, other.at);
        }
        self.is_suffered |= other.is_suffered;
        self.says_scored |= other.says_scored;
        self.threshold = self.threshold.or(other.threshold);
    }

    /// Settles what words leave open until they are all merged: goals stood, and penalties are in play, unless said otherwise.
    pub fn settle(&mut self, notes: &mut Vec<String>) {
        let is_kick = self.kinds == bit(Kind::ShootoutKick);
        let missed = Filter::is(Field::Outcome, Outcome::Missed as i64);
        if let Some(at) = self
            .filters
            .iter()
            .position(|filter| *filter == missed)
            .filter(|_| is_kick || self.has(Field::Penalty))
        {
            self.filters[at] = Thing::failed();
            notes.push("A missed penalty includes one that was saved or hit the woodwork.".into());
        }
        if !is_kick {
            if self.kinds & bit(Kind::Goal) != 0 && self.kinds & bit(Kind::Other) == 0
                || self.kinds & bit(Kind::Attempt) != 0 && self.kinds & bit(Kind::Goal) == 0
            {
                self.kinds &= !(bit(Kind::ShootoutKick) | bit(Kind::DisallowedGoal));
            }
            return;
        }
        self.filters
            .retain(|filter| filter.field() != Some(Field::Penalty));
        if self.says_scored {
            let denied = self.threshold.take_if(|span| span.high == 0).is_some();
            self.filters.push(if denied {
                Thing::failed()
            } else {
                Filter::is(Field::Outcome, Outcome::Scored as i64)
            });
        }
    }

    fn failed() -> Filter {
        Filter::Among(
            Field::Outcome,
            [Outcome::Saved, Outcome::Missed, Outcome::Woodwork]
                .map(|outcome| Span::only(outcome as i64))
                .into(),
        )
    }

    /// With `scoreboard`, the subject already says that these are goals.
    pub fn filter(&self, scoreboard: bool) -> Filter {
        let kinds = Kind::ALL
            .iter()
            .copied()
            .filter(|&kind| self.kinds & bit(kind) != 0);
        let restricts = self.is_event() && !scoreboard && kinds.clone().count() < Kind::ALL.len();
        Filter::and(
            restricts
                .then(|| Filter::kinds(kinds))
                .into_iter()
                .chain(self.filters.iter().cloned()),
        )
    }
}
