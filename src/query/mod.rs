//! Words to a `Query`, and a `Query` to the field syntax that says the same.

mod directives;
mod english;
mod field;
mod parse;
mod print;

pub(crate) use english::synonyms;
pub(crate) use field::{Field, Level, Span, Verdict};

use crate::model::{Kind, keywords};

/// The longest query, in bytes.
pub(crate) const LONGEST: usize = 4096;

keywords!(
    /// What the rows of a query are.
    Subject {
        Events = "events",
        /// Goals as on the scoreboard: an own goal belongs to the side that gained.
        Goals = "goals",
        /// A match as one of its two teams sees it.
        Matches = "matches",
        /// A player in a match.
        Players = "players",
    }
);

impl Subject {
    pub fn level(self) -> Level {
        match self {
            Subject::Events | Subject::Goals => Level::Event,
            Subject::Players => Level::Player,
            Subject::Matches => Level::Side,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Filter {
    And(Vec<Filter>),
    Or(Vec<Filter>),
    Not(Box<Filter>),
    /// A number, or a keyword by its place, lies in one of the spans.
    Among(Field, Vec<Span>),
    /// A name or description has all of these words or, when `exact`, is these words.
    Named {
        field: Field,
        text: String,
        exact: bool,
    },
    Count(Box<Condition>),
}

/// Passes a row if the number of rows like it, alike in each field of `per`, lies in `span`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Condition {
    pub subject: Subject,
    pub filter: Filter,
    pub per: Vec<Field>,
    pub span: Span,
}

impl Filter {
    pub const ALL: Filter = Filter::And(Vec::new());

    pub fn and(parts: impl IntoIterator<Item = Filter>) -> Filter {
        let mut flat: Vec<Filter> = Vec::new();
        for part in parts.into_iter().flat_map(|part| {
            if let Filter::And(inner) = part {
                inner
            } else {
                vec![part]
            }
        }) {
            if !flat.contains(&part) {
                flat.push(part);
            }
        }
        if flat.len() == 1 {
            flat.remove(0)
        } else {
            Filter::And(flat)
        }
    }

    pub fn or(parts: impl IntoIterator<Item = Filter>) -> Filter {
        let mut flat: Vec<Filter> = parts
            .into_iter()
            .flat_map(|part| {
                if let Filter::Or(inner) = part {
                    inner
                } else {
                    vec![part]
                }
            })
            .collect();
        flat.dedup();
        if flat.len() == 1 {
            flat.remove(0)
        } else {
            Filter::Or(flat)
        }
    }

    pub fn not(self) -> Filter {
        if let Filter::Not(inner) = self {
            *inner
        } else {
            Filter::Not(Box::new(self))
        }
    }

    pub fn is(field: Field, value: i64) -> Filter {
        Filter::Among(field, vec![Span::only(value)])
    }

    pub fn kinds(kinds: impl IntoIterator<Item = Kind>) -> Filter {
        Filter::Among(
            Field::Kind,
            kinds
                .into_iter()
                .map(|kind| Span::only(kind as i64))
                .collect(),
        )
    }

    pub fn named(field: Field, text: impl Into<String>) -> Filter {
        Filter::Named {
            field,
            text: text.into(),
            exact: false,
        }
    }

    pub fn exactly(field: Field, text: impl Into<String>) -> Filter {
        Filter::Named {
            field,
            text: text.into(),
            exact: true,
        }
    }

    /// The parts that must all hold.
    pub fn parts(&self) -> &[Filter] {
        if let Filter::And(parts) = self {
            parts
        } else {
            std::slice::from_ref(self)
        }
    }

    /// The parts of which one must hold.
    pub fn choices(&self) -> &[Filter] {
        if let Filter::Or(choices) = self {
            choices
        } else {
            std::slice::from_ref(self)
        }
    }

    /// Every comparison and condition, without looking inside the conditions.
    pub fn leaves(&self) -> Vec<&Filter> {
        match self {
            Filter::And(parts) | Filter::Or(parts) => {
                parts.iter().flat_map(Filter::leaves).collect()
            }
            Filter::Not(inner) => inner.leaves(),
            leaf => vec![leaf],
        }
    }

    pub fn field(&self) -> Option<Field> {
        if let Filter::Among(field, _) | Filter::Named { field, .. } = self {
            Some(*field)
        } else {
            None
        }
    }

    pub fn fields(&self) -> Vec<Field> {
        self.leaves()
            .into_iter()
            .filter_map(Filter::field)
            .collect()
    }

    /// The finest thing that the filter asks about.
    pub fn level(&self) -> Level {
        self.fields()
            .into_iter()
            .map(Field::level)
            .max()
            .unwrap_or(Level::Match)
    }

    /// The kinds that can pass, as bits.
    pub fn possible_kinds(&self) -> u32 {
        match self {
            Filter::And(parts) => parts
                .iter()
                .fold(u32::MAX, |kinds, part| kinds & part.possible_kinds()),
            Filter::Or(parts) => parts
                .iter()
                .fold(0, |kinds, part| kinds | part.possible_kinds()),
            Filter::Among(Field::Kind, spans) => (0..32)
                .filter(|&kind| spans.iter().any(|span| span.holds(kind)))
                .fold(0, |kinds, kind| kinds | 1 << kind),
            _ => u32::MAX,
        }
    }

    /// The filter with `old` changed to `new`, wherever it stands.
    pub fn replacing(&self, old: &Filter, new: &Filter) -> Filter {
        match self {
            _ if self == old => new.clone(),
            Filter::And(parts) => Filter::and(parts.iter().map(|part| part.replacing(old, new))),
            Filter::Or(parts) => Filter::or(parts.iter().map(|part| part.replacing(old, new))),
            Filter::Not(inner) => inner.replacing(old, new).not(),
            Filter::Count(condition) => Filter::Count(Box::new(Condition {
                filter: condition.filter.replacing(old, new),
                ..(**condition).clone()
            })),
            leaf => leaf.clone(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Show {
    Events,
    Matches,
    Count,
    YesNo,
    /// The different values of a field: who, which, where.
    Values(Field),
    /// A measure for each value of a field.
    Table(Field),
    Profile,
    Passages,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Measure {
    Rows,
    Distinct(Field),
    Sum(Field),
}

keywords!(
    /// Which few to keep: of a table by its measure, of events by the clock, or of anything by date.
    Pick { Top = "top", Bottom = "bottom", First = "first", Last = "last", Oldest = "oldest", Newest = "newest" }
);

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Query {
    pub subject: Subject,
    pub filter: Filter,
    pub show: Show,
    pub measure: Measure,
    /// A table's measure is its best within one of these: most goals in a match.
    pub per: Option<Field>,
    /// Ties at the cut are kept.
    pub pick: Option<(Pick, usize)>,
    /// Turns a table into a yes or no: is this name alone at its head?
    pub leader: Option<String>,
    /// Passages of matches that fit these rank higher.
    pub prefer: Vec<Filter>,
}

impl Query {
    pub fn new(subject: Subject, filter: Filter, show: Show) -> Query {
        Query {
            subject,
            filter,
            show,
            measure: Measure::Rows,
            per: None,
            pick: None,
            leader: None,
            prefer: Vec::new(),
        }
    }

    /// The fields that the rows are grouped, named or measured by.
    pub fn shaping_fields(&self) -> Vec<Field> {
        let shown = if let Show::Values(field) | Show::Table(field) = self.show {
            Some(field)
        } else {
            None
        };
        let measured = if let Measure::Distinct(field) | Measure::Sum(field) = self.measure {
            Some(field)
        } else {
            None
        };
        [self.per, shown, measured].into_iter().flatten().collect()
    }

    /// The subject that a filter has when none is named.
    pub fn usual_subject(filter: &Filter) -> Subject {
        match filter.level() {
            Level::Event => Subject::Events,
            Level::Player
                if filter
                    .fields()
                    .iter()
                    .all(|&field| field == Field::Player || field.level() < Level::Player) =>
            {
                Subject::Events
            }
            Level::Player => Subject::Players,
            Level::Side | Level::Match => Subject::Matches,
        }
    }

    pub fn usual_show(subject: Subject) -> Show {
        match subject {
            Subject::Events | Subject::Goals => Show::Events,
            Subject::Matches => Show::Matches,
            Subject::Players => Show::Values(Field::Player),
        }
    }

    /// A plain list of the rows that pass.
    pub fn listing(subject: Subject, filter: Filter) -> Query {
        Query::new(
            subject,
            filter,
            if subject.level() == Level::Event {
                Show::Events
            } else {
                Show::Matches
            },
        )
    }
}

/// What the archive knows by name. The query layer sees the index through this alone.
pub(crate) trait Lexicon {
    /// Whether some value of the field has all of these folded words.
    fn knows(&self, field: Field, words: &[&str]) -> bool;
    /// Whether a team goes by exactly this name, or another of its names.
    fn is_team(&self, name: &str) -> bool;
    /// The words of names that a folded word may be a slip for, each with its number of slips. Best first.
    fn respell(&self, word: &str) -> Vec<(usize, String)>;
    /// Whether any report's text uses the word.
    fn in_text(&self, word: &str) -> bool;
    /// The different values that a field has in the matches that pass a filter, in order.
    fn values(&self, field: Field, filter: &Filter) -> Vec<String>;
}

/// What a question was taken to mean.
pub(crate) struct Understanding {
    /// The query, or why there is none.
    pub query: Result<Query, String>,
    /// A search of the prose, to use if the query finds nothing and the reports cover too little to say "none".
    pub fallback: Option<Query>,
    pub notes: Vec<String>,
}

/// Reads English, the field syntax, or a mix. The error is a mistake in the syntax.
pub(crate) fn understand(text: &str, lexicon: &dyn Lexicon) -> Result<Understanding, String> {
    if text.trim().is_empty() {
        return Err("the query is empty; try \"yellow cards after 60'\" or a player's name".into());
    }
    if text.len() > LONGEST {
        return Err(format!(
            "the query has {} bytes, and the limit is {LONGEST}",
            text.len()
        ));
    }
    parse::understand(
        &crate::names::clean(text).replace(['“', '”', '„'], "\""),
        lexicon,
    )
}
