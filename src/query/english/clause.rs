//! Sorts a question's tags into its parts: things, filters, names, and what is asked of them.

use super::calendar::{join_dates, name_editions};
use super::tag::Tag;
use super::thing::{GOALS, Thing, bit};
use super::vocabulary::Cue;
use crate::model::{Kind, Outcome};
use crate::plan::{Field, Filter, Level, Span};
use crate::query::Lexicon;
use crate::query::english::sketch::Pick;

pub(super) struct Name {
    /// A nickname may stand for several teams, set apart by ` / `.
    pub text: String,
    pub field: Field,
    pub at: usize,
    pub excluded: bool,
    pub denied: bool,
}

impl Name {
    pub fn filter(&self, field: Field) -> Filter {
        Filter::or(
            self.text
                .split(" / ")
                .map(|text| Filter::named(field, text)),
        )
    }
}

#[derive(Default)]
pub(super) struct Clause {
    pub tags: Vec<Tag>,
    pub things: Vec<Thing>,
    pub filters: Vec<Filter>,
    pub names: Vec<Name>,
    /// Words for a field ("players", "stadium") that may be what is asked for, with their places.
    pub nouns: Vec<(Field, usize)>,
    /// "by half", "each team".
    pub group: Option<Field>,
    /// "in a match", "in one season".
    pub unit: Option<Field>,
    /// What "the most" or a threshold counts, when that is not a thing: "most world cups".
    pub counted: Option<(Field, Option<Span>)>,
    pub pick: Option<(Pick, usize)>,
    /// "hat-trick": the threshold is for one player in one match.
    pub feat: bool,
}

pub(super) fn thing(spec: &str) -> Tag {
    Thing::read(spec).map_or(Tag::Unknown, Tag::Thing)
}

impl Clause {
    pub fn has(&self, cue: Cue) -> bool {
        self.tags.contains(&Tag::Cue(cue))
    }

    pub fn cue_at(&self, at: usize) -> Option<Cue> {
        if let Some(Tag::Cue(cue)) = self.tags.get(at) {
            Some(*cue)
        } else {
            None
        }
    }

    pub fn cue_before(&self, at: usize) -> Option<Cue> {
        self.cue_at(at.wrapping_sub(1))
    }

    pub fn names_tournament(&self, at: usize) -> bool {
        matches!(self.tags.get(at), Some(Tag::Cue(Cue::Tournament)))
            || matches!(self.tags.get(at), Some(Tag::Name(_, fields)) if fields[0] == Field::Competition)
    }

    pub fn read(
        mut tags: Vec<Tag>,
        lexicon: &dyn Lexicon,
        notes: &mut Vec<String>,
    ) -> Result<Clause, String> {
        // "Portugal use vs Ghana" is no fixture, so a word between a name and "vs" must still count.
        for at in 2..tags.len() {
            if let [Tag::Name(..), Tag::Filler, versus @ Tag::Cue(Cue::Versus)] =
                &mut tags[at - 2..=at]
            {
                *versus = Tag::Cue(Cue::Against);
            }
        }
        tags.retain(|tag| *tag != Tag::Filler);
        name_editions(&mut tags);
        join_dates(&mut tags);
        let mut clause = Clause {
            tags,
            ..Clause::default()
        };
        clause.settle_senses();
        let mut pending = Pending::default();
        for at in 0..clause.tags.len() {
            clause.take(at, &mut pending, lexicon, notes)?;
        }
        clause.attach_leftovers(pending)?;
        clause
            .things
            .iter_mut()
            .for_each(|thing| thing.settle(notes));
        Ok(clause)
    }

    /// Gives the words with two senses the one that the rest of the question calls for.
    fn settle_senses(&mut self) {
        let kinds = self.tags.iter().fold(0, |kinds, tag| {
            kinds
                | if let Tag::Thing(thing) = tag {
                    thing.kinds
                } else {
                    0
                }
        });
        let has_person = self
            .tags
            .iter()
            .any(|tag| matches!(tag, Tag::Name(_, fields) if fields[0] == Field::Player));
        let is_timed = self
            .tags
            .iter()
            .any(|tag| matches!(tag, Tag::Filter(filter) if filter.level() == Level::Event));
        let asks_who = [
            Cue::Who,
            Cue::HowMany,
            Cue::HowOften,
            Cue::Did,
            Cue::Not,
            Cue::When,
        ]
        .iter()
        .any(|&cue| self.has(cue));
        let score_is_verb = self.has(Cue::Score) && (kinds != 0 || has_person || asks_who);
        let has_event = kinds != 0 || score_is_verb;
        let other_event = kinds & !bit(Kind::Substitution) != 0
            || score_is_verb
            || self.has(Cue::Winner)
            || self.has(Cue::Brace)
            || self.has(Cue::HatTrick);
        let is_shot = kinds & bit(Kind::Goal) != 0 || score_is_verb;
        let ranks_goals = self.has(Cue::Most)
            && !self.has(Cue::Tournament)
            && self.tags.contains(&Tag::Field(Field::Player));
        for tag in &mut self.tags {
            *tag = match tag {
                Tag::Cue(Cue::Score) if score_is_verb => thing("kind:goal,own_goal,shootout_kick"),
                Tag::Cue(Cue::Score) => Tag::Cue(Cue::Results),
                Tag::Cue(Cue::Winner) if has_event || has_person || is_timed || ranks_goals => {
                    thing("kind:goal,own_goal winner:true")
                }
                Tag::Cue(Cue::Face)
                    if kinds & bit(Kind::Attempt) != 0 || kinds == bit(Kind::Corner) =>
                {
                    Tag::Cue(Cue::Concede)
                }
                Tag::Cue(Cue::Face) => thing("| team opponent"),
                Tag::Cue(Cue::Sub) if other_event => Tag::Filter(Filter::is(
                    Field::Role,
                    crate::model::Role::Substitute as i64,
                )),
                Tag::Cue(Cue::Sub) => thing("kind:substitution"),
                Tag::Cue(Cue::FreeKick) if is_shot => {
                    thing("kind:goal,attempt situation:\"direct free kick\"")
                }
                Tag::Cue(Cue::FreeKick) => thing("kind:foul,handball | other suffered"),
                _ => continue,
            };
        }
        // Unless something else is named, it is goals that are conceded.
        if let Some(at) = self
            .tags
            .iter()
            .position(|tag| *tag == Tag::Cue(Cue::Concede))
            .filter(|_| {
                !has_event
                    && !self
                        .tags
                        .iter()
                        .any(|tag| matches!(tag, Tag::Thing(Thing { kinds: 1.., .. })))
            })
        {
            self.tags.insert(at, thing("kind:goal,own_goal"));
        }
    }

    fn take(
        &mut self,
        at: usize,
        pending: &mut Pending,
        lexicon: &dyn Lexicon,
        notes: &mut Vec<String>,
    ) -> Result<(), String> {
        match self.tags[at].clone() {
            Tag::Thing(thing) => self.take_thing(Thing { at, ..thing }, pending),
            Tag::Given(filter) => self.filters.push(filter),
            Tag::Filter(filter) => {
                // "Which finals" asks for matches, and "which defenders" for players.
                if filter.field() == Some(Field::Round)
                    && self.cue_before(at) == Some(Cue::Which)
                    && !matches!(
                        self.tags.get(at + 1),
                        Some(Tag::Field(_) | Tag::Thing(Thing { kinds: 1.., .. }))
                    )
                {
                    self.nouns.push((Field::Match, at));
                }
                if filter.level() == Level::Player
                    && self.cue_before(at) == Some(Cue::Which)
                    && !matches!(self.tags.get(at + 1), Some(Tag::Field(_)))
                {
                    self.nouns.push((Field::Player, at));
                }
                let is_excluded = std::mem::take(&mut pending.except)
                    || self.cue_before(at) != Some(Cue::And)
                        && !self.thing_follows(at)
                        && std::mem::take(&mut pending.not);
                let filter = if is_excluded { filter.not() } else { filter };
                // "in 2014 and 2018", "left foot or header": two values of one field are alternatives.
                let joined = matches!(self.cue_before(at), Some(Cue::And | Cue::Or))
                    || self.cue_before(at) == Some(Cue::In)
                        && matches!(self.cue_before(at - 1), Some(Cue::And | Cue::Or));
                match self
                    .filters
                    .last_mut()
                    .filter(|last| joined && last.fields().first() == filter.fields().first())
                {
                    Some(last) => *last = Filter::or([last.clone(), filter]),
                    None => self.filters.push(filter),
                }
            }
            Tag::Name(text, fields) => {
                let field = self.field_of_name(at, &fields);
                if self.cue_before(at) == Some(Cue::For)
                    && matches!(field, Field::City | Field::Venue)
                {
                    return Err(format!("The archive has no team called \"{text}\"."));
                }
                if field == Field::Competition {
                    self.take_tournament(at, pending, Filter::named(field, &text), lexicon);
                }
                let denied = field != Field::Competition
                    && !self.thing_follows(at)
                    && std::mem::take(&mut pending.not);
                self.names.push(Name {
                    text,
                    field,
                    at,
                    excluded: std::mem::take(&mut pending.except),
                    denied,
                });
            }
            Tag::Field(field) => self.take_noun(field, at, pending),
            Tag::Threshold(span) => pending.threshold = Some(span),
            Tag::Number(count) => match (&mut self.pick, self.tags.get(at + 1)) {
                (Some((Pick::Newest, _)), Some(Tag::Field(Field::Year))) => {
                    let last = lexicon
                        .values(Field::Year, &Filter::ALL)
                        .pop()
                        .and_then(|year| year.parse::<i64>().ok())
                        .ok_or("No match in the archive has a date.")?;
                    notes.push(format!(
                        "The years are counted back from {last}, the archive's latest."
                    ));
                    self.filters.push(Filter::Among(
                        Field::Year,
                        vec![Span::at_least(last - count + 1)],
                    ));
                    (self.pick, self.tags[at + 1]) = (None, Tag::Filler);
                }
                (Some((_, few)), _)
                    if count > 0
                        && matches!(
                            self.tags[at - 1],
                            Tag::Cue(
                                Cue::Most
                                    | Cue::Least
                                    | Cue::First
                                    | Cue::Last
                                    | Cue::Earliest
                                    | Cue::Latest
                            )
                        ) =>
                {
                    *few = count as usize
                }
                (
                    _,
                    Some(Tag::Cue(
                        Cue::Most | Cue::Least | Cue::Earliest | Cue::Latest | Cue::Margin,
                    )),
                ) if count > 0 => pending.few = Some(count as usize),
                _ => pending.threshold = Some(Span::only(count)),
            },
            Tag::Cue(Cue::Not) => pending.not = true,
            Tag::Cue(Cue::Except) => pending.except = true,
            Tag::Cue(Cue::Tournament) => self.take_tournament(at, pending, Filter::ALL, lexicon),
            Tag::Cue(Cue::Winner) => self.take_thing(
                Thing {
                    at,
                    ..Thing::read("result:won").ok_or("")?
                },
                pending,
            ),
            Tag::Cue(cue @ (Cue::Brace | Cue::HatTrick)) => {
                let threshold = Some(if cue == Cue::Brace {
                    Span::only(2)
                } else {
                    Span::at_least(3)
                });
                self.feat = true;
                let mut goals = Thing::read("kind:goal").ok_or("")?;
                (goals.at, goals.threshold) = (at, threshold);
                self.take_thing(goals, &mut Pending::default());
            }
            Tag::Cue(cue) => {
                let picks = [
                    (Cue::Most, Pick::Top),
                    (Cue::Least, Pick::Bottom),
                    (Cue::Earliest, Pick::First),
                    (Cue::Latest, Pick::Last),
                    (Cue::First, Pick::Oldest),
                    (Cue::Last, Pick::Newest),
                ];
                let pick = picks
                    .into_iter()
                    .find(|(word, _)| *word == cue)
                    .map(|(_, pick)| pick);
                let of_edition = matches!(cue, Cue::First | Cue::Last | Cue::Latest)
                    && self.names_tournament(at + 1);
                match (pick.filter(|_| !of_edition), self.pick) {
                    (Some(pick), Some((earlier, _))) if pick != earlier => {
                        return Err(
                            "The question ranks in two ways at once; ask for one at a time.".into(),
                        );
                    }
                    (Some(pick), None) => self.pick = Some((pick, pending.few.take().unwrap_or(1))),
                    _ if matches!(cue, Cue::Since | Cue::After | Cue::Before | Cue::Until) => {
                        return Err(format!(
                            "pressbox reads \"{cue}\" only before a minute, a date or a year."
                        ));
                    }
                    _ => {}
                }
            }
            Tag::Beyond(topic) => {
                return Err(format!(
                    "pressbox cannot read {topic} in English; see the field syntax, in docs/syntax.md."
                ));
            }
            Tag::Filler | Tag::Lacking(_) | Tag::Phrase | Tag::Unknown => {}
        }
        Ok(())
    }

    fn thing_follows(&self, at: usize) -> bool {
        self.tags[at..]
            .iter()
            .any(|tag| matches!(tag, Tag::Thing(_)))
    }

    fn take_thing(&mut self, mut thing: Thing, pending: &mut Pending) {
        let at = thing.at;
        // "Who saved Messi's penalty" is about the goalkeeper; "Messi penalty saved" is not.
        let has_subject = matches!(
            self.tags.get(at.wrapping_sub(1)),
            Some(
                Tag::Cue(Cue::Who)
                    | Tag::Field(Field::Player)
                    | Tag::Name(..)
                    | Tag::Filter(Filter::Among(Field::Position, _))
            )
        );
        let is_save = thing.filters == [Filter::is(Field::Outcome, Outcome::Saved as i64)];
        if is_save
            && has_subject
            && self.things.is_empty()
            && matches!(
                self.tags.get(at + 1),
                Some(Tag::Name(..) | Tag::Cue(Cue::Most) | Tag::Thing(_))
            )
            && !matches!(self.tags[at - 1], Tag::Name(..))
        {
            (thing.roles, thing.is_suffered) = ([Field::Other, Field::Player], true);
        }
        if is_save && thing.is_suffered {
            self.filters
                .retain(|filter| filter.field() != Some(Field::Position));
        }
        let since = self.things.last().map_or(0, |last| last.at);
        let is_joined = (since..at).any(|between| {
            let joins_things = !matches!(
                self.tags.get(between + 1),
                Some(Tag::Name(..) | Tag::Filter(_))
            );
            matches!(self.cue_at(between), Some(Cue::And | Cue::Or | Cue::Than)) && joins_things
        });
        let overlaps = self
            .things
            .iter()
            .rposition(|known| known.kinds & thing.kinds != 0)
            .filter(|_| !is_joined);
        let is_plain = thing.filters.is_empty() && thing.kinds & GOALS == GOALS;
        if std::mem::take(&mut pending.except)
            || overlaps.is_some() && !is_plain && std::mem::take(&mut pending.not)
        {
            if thing.kinds != bit(Kind::ShootoutKick) {
                self.filters.push(
                    if thing.filters.is_empty() {
                        thing.filter(false)
                    } else {
                        Filter::and(thing.filters)
                    }
                    .not(),
                );
            }
            return;
        }
        let is_verb_only = !thing.is_event() && thing.filters.is_empty();
        if !is_verb_only
            || !self.tags[at + 1..]
                .iter()
                .any(|tag| matches!(tag, Tag::Thing(_)))
        {
            thing.threshold = std::mem::take(&mut pending.not)
                .then_some(Span::only(0))
                .or(thing.threshold);
        }
        if thing.threshold.is_none() && !is_verb_only {
            thing.threshold = pending.threshold.take();
        }
        let opening = self.tags[..at].iter().rev().find(|tag| {
            !matches!(
                tag,
                Tag::Name(..) | Tag::Field(_) | Tag::Cue(Cue::Most | Cue::Not)
            )
        });
        let is_passive =
            self.cue_at(at + 1) == Some(Cue::By) || opening == Some(&Tag::Cue(Cue::Was));
        if thing.has_passive && is_passive {
            thing.roles.reverse();
            thing.is_suffered ^= thing.kinds == bit(Kind::Foul);
        }
        match overlaps {
            Some(known) => self.things[known].merge(thing),
            None => self.things.push(thing),
        }
    }

    /// The words around a name choose among the fields that know it.
    fn field_of_name(&self, at: usize, fields: &[Field]) -> Field {
        let beside = |field: Field| {
            [at.wrapping_sub(1), at + 1]
                .iter()
                .any(|&near| self.tags.get(near) == Some(&Tag::Field(field)))
        };
        let behind_by = |field: Field| {
            self.cue_before(at) == Some(Cue::By)
                && self.tags.get(at.wrapping_sub(2)) == Some(&Tag::Field(field))
        };
        let called = |&field: &Field| match field {
            Field::Manager => {
                self.cue_before(at) == Some(Cue::Under)
                    || behind_by(field)
                    || beside(field) && fields[0] != Field::Team
            }
            Field::Referee => beside(field) || behind_by(field),
            Field::Country
                if matches!(
                    self.tags.get(at + 1),
                    Some(Tag::Field(Field::Venue | Field::City))
                ) =>
            {
                true
            }
            Field::Country => {
                self.cue_before(at) == Some(Cue::In)
                    && !matches!(
                        self.tags.get(at + 1),
                        Some(
                            Tag::Cue(Cue::Versus | Cue::Against)
                                | Tag::Name(..)
                                | Tag::Field(Field::Match | Field::Player)
                        )
                    )
                    || self.has(Cue::Host)
            }
            Field::City | Field::Venue => {
                fields[0] != Field::Team
                    && self.cue_before(at)
                        == Some(if field == Field::City {
                            Cue::In
                        } else {
                            Cue::At
                        })
            }
            _ => false,
        };
        fields.iter().copied().find(called).unwrap_or(fields[0])
    }

    fn take_noun(&mut self, field: Field, at: usize, pending: &mut Pending) {
        let is_named = |near: usize| match self.tags.get(near) {
            Some(Tag::Name(_, fields)) => self.field_of_name(near, fields) == field,
            Some(Tag::Filter(filter)) => {
                near > at && filter.field() == Some(field)
                    || field == Field::Season && filter.field() == Some(field)
            }
            _ => false,
        };
        let is_asked = matches!(
            self.cue_before(at),
            Some(Cue::Which | Cue::HowMany | Cue::Each)
        );
        if !is_asked
            && (is_named(at.wrapping_sub(1))
                || is_named(at + 1)
                || self.cue_at(at + 1) == Some(Cue::By) && is_named(at + 2))
        {
            return;
        }
        let can_be_unit = matches!(field, Field::Match | Field::Season | Field::Year);
        let is_one = matches!(self.tags.get(at.wrapping_sub(1)), Some(Tag::Number(1)))
            && self.cue_before(at - 1) == Some(Cue::In);
        match self.cue_before(at) {
            Some(Cue::By)
                if matches!(
                    self.tags.get(at.wrapping_sub(2)),
                    Some(Tag::Thing(Thing { kinds: 0, .. }))
                ) && self.tags.len() > at + 1 => {}
            Some(Cue::Each | Cue::By) if self.group.is_none() => self.group = Some(field),
            Some(Cue::Same | Cue::In) if can_be_unit => self.unit = Some(field),
            _ if is_one && can_be_unit => (self.unit, pending.threshold) = (Some(field), None),
            Some(Cue::Most | Cue::Least)
                if !self.nouns.is_empty() || self.has(Cue::Who) || field == Field::Match =>
            {
                self.counted = Some((field, None))
            }
            _ if pending.threshold.is_some() => {
                self.counted = Some((field, pending.threshold.take()))
            }
            _ if self.pick.is_some()
                && matches!(self.tags.get(at.wrapping_sub(1)), Some(Tag::Filter(_)))
                && !self.nouns.is_empty() =>
            {
                self.counted = Some((field, None))
            }
            _ => self.nouns.push((field, at)),
        }
    }

    /// "World Cup" is a filter, and also a word for its editions: "which World Cup", "the first World Cup".
    fn take_tournament(
        &mut self,
        at: usize,
        pending: &mut Pending,
        competition: Filter,
        lexicon: &dyn Lexicon,
    ) {
        match self.cue_before(at) {
            Some(cue @ (Cue::First | Cue::Last | Cue::Latest)) => {
                let seasons = lexicon.values(Field::Season, &competition);
                let season = if cue == Cue::First {
                    seasons.first()
                } else {
                    seasons.last()
                };
                self.filters
                    .extend(season.map(|season| Filter::named(Field::Season, season)));
            }
            Some(
                Cue::Which
                | Cue::HowMany
                | Cue::Each
                | Cue::By
                | Cue::Same
                | Cue::Most
                | Cue::Least,
            ) if !matches!(
                self.tags.get(at + 1),
                Some(Tag::Field(_) | Tag::Thing(Thing { kinds: 1.., .. }))
            ) =>
            {
                self.take_noun(Field::Season, at, pending);
            }
            _ if at == 0
                && self
                    .tags
                    .get(1)
                    .is_some_and(|tag| matches!(tag, Tag::Cue(Cue::Most | Cue::Least))) =>
            {
                self.nouns.push((Field::Season, at))
            }
            _ if pending.threshold.is_some() => self.take_noun(Field::Season, at, pending),
            _ => {}
        }
    }

    /// "scored twice", "booked 3 times": a count after its thing.
    fn attach_leftovers(&mut self, pending: Pending) -> Result<(), String> {
        let threshold = pending.threshold.or(pending.not.then_some(Span::only(0)));
        match (threshold, self.things.last_mut()) {
            _ if pending.except => Err("pressbox cannot tell what is to be left out.".into()),
            (None, _) => Ok(()),
            (Some(span), Some(thing)) if thing.threshold.is_none() => {
                thing.threshold = Some(span);
                Ok(())
            }
            _ if pending.not => Err("pressbox cannot tell what the \"not\" is about.".into()),
            _ => Err(
                "pressbox cannot tell what the number counts; for a minute, write it as 60'."
                    .into(),
            ),
        }
    }
}

/// Words that wait for the thing that they are about.
#[derive(Default)]
struct Pending {
    not: bool,
    except: bool,
    threshold: Option<Span>,
    few: Option<usize>,
}
