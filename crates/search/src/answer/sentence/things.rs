//! What rows are called, and what is said of those who do them.

use std::cmp::Ordering;
use std::sync::OnceLock;

use pressbox_core::model::{Keyword, Kind, keywords};
use pressbox_core::plan::{Field, Filter, Level, Related, Relation, Span, Verdict};

use super::conditions::{mirrored, span_words};
use super::linked;
use super::listed::Listed;
use super::plainer::only;
use crate::answer::Figure;
use crate::answer::wording::{either, plural, with_article};
use crate::engine::Bound;

/// How many there are of something.
#[derive(Clone, PartialEq)]
pub enum Many {
    Any,
    /// More than one, uncounted.
    Plural,
    None,
    /// "1", "at least 1".
    One(String),
    /// "3", "the most".
    Several(String),
}

/// What goes before a figure that can err only one way.
pub fn sign(bound: Option<Bound>) -> &'static str {
    match bound {
        Some(Bound::AtLeast) => "at least ",
        Some(Bound::AtMost) => "at most ",
        None => "",
    }
}

impl Many {
    /// "at least 1", "2 to 4".
    pub fn within(span: Span) -> Many {
        let count = span_words(Field::Goals, span);
        match span.high == 1 && span.low != 0 || span == Span::at_least(1) {
            true => Many::One(count),
            false => Many::Several(count),
        }
    }

    /// As `within`, but "4 or more".
    pub fn reaching(span: Span) -> Many {
        match (span.low, span.high) {
            (low @ 2.., i64::MAX) => Many::Several(format!("{low} or more")),
            _ => Many::within(span),
        }
    }

    pub fn of(figure: Figure, bound: Option<Bound>) -> Many {
        let sign = sign(bound);
        match figure.0 {
            Some(0.0) => Many::None,
            Some(1.0) => Many::One(format!("{sign}1")),
            _ => Many::Several(format!("{sign}{figure}")),
        }
    }
}

/// What stands before the figure in "at least 2", if that is the figure.
fn bare<'c>(count: &'c str, figure: &str) -> Option<&'c str> {
    count
        .strip_suffix(figure)
        .filter(|sign| !sign.contains(|c: char| c.is_ascii_digit()))
}

/// "match" and " without defeat".
#[derive(Clone, PartialEq)]
pub struct Noun {
    pub head: String,
    pub tail: String,
}

impl Noun {
    pub fn new(words: &str) -> Noun {
        let (head, tail) = words.split_once(" /").unwrap_or((words, ""));
        let (head, tail) = (head.into(), tail.into());
        Noun { head, tail }
    }

    pub fn one(&self) -> String {
        format!("{}{}", self.head, self.tail)
    }

    pub fn plural(&self) -> String {
        plural(&self.head) + &self.tail
    }

    pub fn counted(&self, many: &Many) -> String {
        match many {
            Many::Any if self.head == "time" => "at least once".into(),
            Many::Any => with_article(&self.one()),
            Many::Plural => self.plural(),
            Many::None => format!("no {}", self.plural()),
            Many::One(count)
                if self.head == "time"
                    && let Some(sign) = bare(count, "1") =>
            {
                format!("{sign}once")
            }
            Many::Several(count)
                if self.head == "time"
                    && let Some(sign) = bare(count, "2") =>
            {
                format!("{sign}twice")
            }
            Many::One(one) => format!("{one} {}", self.one()),
            Many::Several(count) => format!("{count} {}", self.plural()),
        }
    }
}

#[derive(Clone)]
pub struct Thing {
    pub noun: Noun,
    pub verb: String,
    /// What the verb counts: a win is a match won.
    pub object: Noun,
    any: Option<String>,
    none: Option<String>,
}

keywords!(Section { Side = "side", Player = "player", Event = "event", Amount = "amount" });

struct Entry {
    roles: &'static str,
    conditions: Listed,
    words: &'static str,
}

const TABLE: &str = include_str!("../../../data/things.txt");

impl Section {
    fn entries(self) -> &'static [Entry] {
        static ENTRIES: [OnceLock<Vec<Entry>>; Section::ALL.len()] =
            [const { OnceLock::new() }; Section::ALL.len()];
        ENTRIES[self as usize].get_or_init(|| {
            let lines = TABLE
                .lines()
                .filter_map(|line| line.strip_prefix(self.word()));
            lines.filter_map(Entry::read).collect()
        })
    }
}

impl Entry {
    /// Reads what follows a line's section.
    fn read(cells: &'static str) -> Option<Entry> {
        let mut cells = cells.splitn(4, '|').skip(1).map(str::trim_ascii);
        Some(Entry {
            roles: cells.next()?,
            conditions: Listed::new(cells.next()?),
            words: cells.next()?,
        })
    }

    fn is_for(&self, role: Field) -> bool {
        self.roles
            .split_ascii_whitespace()
            .any(|own| own == role.word())
    }

    fn thing(&self) -> Option<Thing> {
        let mut cells = self.words.split('|').map(str::trim);
        let (noun, verb) = (cells.next()?, cells.next()?);
        let (verb, object) = verb.split_once(" [").unwrap_or((verb, noun));
        Some(Thing {
            noun: Noun::new(noun),
            verb: verb.into(),
            object: Noun::new(object.trim_end_matches(']')),
            any: cells.next().map(String::from),
            none: cells.next().map(String::from),
        })
    }
}

/// Whether two conditions on rows of this level differ in no more than their spelling.
pub fn is_same(one: &Filter, other: &Filter, level: Level) -> bool {
    match (one, other) {
        (Filter::Not(one), Filter::Not(other)) => is_same(one, other, level),
        (Filter::Among(field, spans), Filter::Among(its_field, its)) => {
            (field, spans.len()) == (its_field, its.len())
                && spans.iter().all(|span| its.contains(span))
        }
        (Filter::Related(one), Filter::Related(other)) => {
            let inner = one.rows.subject.level();
            (one.relation, &one.rows) == (other.relation, &other.rows)
                && one.link.fields(level, inner) == other.link.fields(level, inner)
        }
        _ => one == other,
    }
}

impl Thing {
    /// Something that is only ever had.
    pub fn called(noun: &str) -> Thing {
        let noun = Noun::new(noun);
        Thing {
            object: noun.clone(),
            noun,
            verb: "had".into(),
            any: None,
            none: None,
        }
    }

    /// What rows with these conditions are to the one in `role`, and the conditions that this leaves unsaid.
    pub fn find(level: Level, role: Field, conditions: &[Filter]) -> Option<(Thing, Vec<Filter>)> {
        let section = match level {
            Level::Event => Section::Event,
            Level::Player => Section::Player,
            Level::Side | Level::Match => Section::Side,
        };
        if let Some(thing) = Thing::scoreline(conditions).filter(|_| section == Section::Side) {
            let is_said = |part: &Filter| {
                [Field::Result, Field::Scored, Field::Conceded]
                    .iter()
                    .any(|&field| only(part, field).is_some())
            };
            return Some((
                thing,
                conditions
                    .iter()
                    .filter(|part| !is_said(part))
                    .cloned()
                    .collect(),
            ));
        }
        let numbered = conditions
            .iter()
            .find_map(|part| Some((Thing::numbered(part, level, role, conditions)?, part)));
        if let Some(((thing, implied), said)) = numbered {
            let unsaid = conditions
                .iter()
                .filter(|part| *part != said && **part != implied);
            return Some((thing, unsaid.cloned().collect()));
        }
        let is_in =
            |part: &Filter, parts: &[Filter]| parts.iter().any(|own| is_same(own, part, level));
        let fields: Vec<Field> = conditions.iter().flat_map(Filter::fields).collect();
        let (thing, said) = section.entries().iter().find_map(|entry| {
            let said = entry
                .is_for(role)
                .then(|| entry.conditions.among(&fields))??
                .parts();
            said.iter()
                .all(|part| is_in(part, conditions))
                .then(|| Some((entry.thing()?, said)))?
        })?;
        let unsaid = conditions.iter().filter(|part| !is_in(part, said));
        let mut unsaid: Vec<Filter> = unsaid.cloned().collect();
        if thing.noun == Noun::new("appearance")
            && let Some((place, feat)) = (unsaid.iter().enumerate())
                .find_map(|(place, part)| Some((place, linked::feat(part)?)))
        {
            unsaid.remove(place);
            return Some((feat, unsaid));
        }
        Some((thing, unsaid))
    }

    /// An appearance in which a player `did` something, and so `had` something.
    pub fn feat(did: &str, had: &str) -> Thing {
        Thing {
            noun: Noun::new(&format!("appearance / with {had}")),
            verb: format!("{did} in"),
            object: Noun::new("match"),
            any: Some(format!("{did} in a match")),
            none: Some(format!("never {did} in a match")),
        }
    }

    /// A final place, a margin or a haul of goals, whose number the table cannot hold, and what else it implies.
    fn numbered(
        part: &Filter,
        level: Level,
        role: Field,
        all: &[Filter],
    ) -> Option<(Thing, Filter)> {
        let goals = Filter::kinds([Kind::Goal]);
        match (part, level, role) {
            (Filter::Among(Field::Finish, spans), Level::Side, Field::Team)
                if spans[..] != [Span::only(1)] =>
            {
                Some((Thing::finish(spans), Filter::ALL))
            }
            (Filter::Among(Field::Margin, spans), Level::Side, Field::Team) => match spans[..] {
                [span] if span.low > 0 => Some(Thing::rout(Verdict::Won, span)),
                [span] if span.high < 0 => Some(Thing::rout(Verdict::Lost, mirrored(span))),
                _ => None,
            },
            (Filter::Related(related), Level::Event, Field::Player) if all.contains(&goals) => {
                Some((Thing::haul(related, all)?, goals))
            }
            (_, Level::Player, Field::Player)
                if all
                    .iter()
                    .all(|own| own == part || own.level() < level || own.names().is_some()) =>
            {
                Some((Thing::shirt(only(part, Field::Number)?), Filter::ALL))
            }
            _ => None,
        }
    }

    /// "won 3-1", where the conditions give a result and the score that made it.
    pub fn scoreline(conditions: &[Filter]) -> Option<Thing> {
        let given = |field| conditions.iter().find_map(|part| only(part, field));
        let (scored, conceded) = (given(Field::Scored)?, given(Field::Conceded)?);
        let (result, [noun, did, verb]) = match scored.cmp(&conceded) {
            Ordering::Greater => (Verdict::Won, ["win", "won", "win"]),
            Ordering::Equal => (Verdict::Drawn, ["draw", "drew", "draw"]),
            Ordering::Less => (Verdict::Lost, ["defeat", "lost", "lose"]),
        };
        let score = format!("{}-{}", scored.max(conceded), scored.min(conceded));
        (given(Field::Result)? == result as i64).then(|| Thing {
            any: Some(format!("{did} {score}")),
            none: Some(format!("did not {verb} {score}")),
            noun: Noun::new(&format!("{noun} / with a score of {score}")),
            verb: did.into(),
            object: Noun::new(&format!("match / {score}")),
        })
    }

    fn shirt(number: i64) -> Thing {
        let shirt = format!("the number {number} shirt");
        Thing {
            noun: Noun::new(&format!("squad place / with {shirt}")),
            verb: format!("had {shirt} in"),
            object: Noun::new("match"),
            any: Some(format!("had {shirt}")),
            none: Some(format!("did not have {shirt}")),
        }
    }

    fn finish(spans: &[Span]) -> Thing {
        let places: Vec<String> = spans
            .iter()
            .map(|&span| span_words(Field::Finish, span))
            .collect();
        let place = either(&places);
        let noun = match spans {
            [span] if span.low == span.high => format!("{place}-place finish"),
            _ => format!("finish / of {place}"),
        };
        Thing {
            verb: format!("finished {place}"),
            object: Noun::new("time"),
            any: Some(format!("finished {place}")),
            none: Some(format!("did not finish {place}")),
            noun: Noun::new(&noun),
        }
    }

    fn rout(result: Verdict, margin: Span) -> (Thing, Filter) {
        let [noun, did, verb] = if result == Verdict::Won {
            ["win", "won", "win"]
        } else {
            ["defeat", "lost", "lose"]
        };
        let by = format!("by {}", Noun::new("goal").counted(&Many::reaching(margin)));
        let thing = Thing {
            noun: Noun::new(&format!("{noun} / {by}")),
            verb: did.into(),
            object: Noun::new(&format!("match / {by}")),
            any: Some(format!("{did} {by}")),
            none: Some(format!("did not {verb} {by}")),
        };
        (thing, Filter::is(Field::Result, result as i64))
    }

    /// Several goals by one player in one match, other than a plain hat-trick.
    fn haul(related: &Related, all: &[Filter]) -> Option<Thing> {
        let Relation::Count(span @ Span { low: 2.., .. }) = related.relation else {
            return None;
        };
        let three = Filter::related(
            Relation::Count(Span::at_least(3)),
            related.rows.clone(),
            related.link.clone(),
        );
        let goals = span_words(Field::Goals, span);
        let is_named = |part: &Filter| {
            matches!(
                part,
                Filter::Named {
                    field: Field::Match,
                    ..
                }
            )
        };
        let place = if all.iter().any(is_named) {
            ""
        } else {
            " in a match"
        };
        (span != Span::at_least(3) && is_same(&three, &Filter::hat_trick(), Level::Event)).then(
            || Thing {
                verb: "scored".into(),
                any: Some(format!("scored {goals} goals{place}")),
                none: Some(format!("did not score {goals} goals{place}")),
                ..Thing::called(&format!("goal / as part of a haul of {goals}"))
            },
        )
    }

    /// What a field counts, if it counts things.
    pub fn of_amount(field: Field) -> Option<Thing> {
        let is_its = |entry: &&Entry| entry.conditions.filter() == Some(&Filter::Has(field));
        Section::Amount.entries().iter().find(is_its)?.thing()
    }

    /// "scored 3 goals", "did not score".
    pub fn did(&self, many: &Many) -> String {
        match (many, &self.any, &self.none) {
            (Many::Any | Many::Plural, Some(words), _) | (Many::None, _, Some(words)) => {
                words.clone()
            }
            _ => self.did_so_many(many),
        }
    }

    /// As `did`, but always with the noun, so that more can be said of it.
    pub fn did_so_many(&self, many: &Many) -> String {
        format!("{} {}", self.verb, self.object.counted(many))
    }
}

#[test]
fn every_line_of_the_table_is_read() {
    let entries = || Section::ALL.iter().flat_map(|section| section.entries());
    assert_eq!(
        entries().count(),
        pressbox_core::names::table_rows(TABLE).count()
    );
    for entry in entries() {
        let has_roles = entry
            .roles
            .split(' ')
            .all(|role| Field::named(role).is_some_and(|role| entry.is_for(role)));
        assert!(
            has_roles && entry.conditions.is_sound() && entry.thing().is_some(),
            "{}",
            entry.words
        );
    }
}
