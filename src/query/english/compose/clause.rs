//! One thing done, with who did it, to whom, and in which matches.
//!
//! A clause sees the match from its subject's side. Where the event is the other team's, as a goal conceded is,
//! `rows.rs` turns it round.

use super::super::phrase::{Extreme, Head, Marks, Phrase, Quantity, Who};
use super::super::sense::{Deed, Op, Prep, bit};
use super::super::vocabulary::Form;
use super::split::{Join, Stretch, combined};
use super::turn::{at_moment, mirrored};
use super::{Read, misplaced};
use crate::model::{Kind, Outcome, Score};
use crate::plan::{
    Field, Filter, Level, Link, Order, Places, Relation, Rows, Span, Subject, Verdict,
};

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Clause {
    pub join: Join,
    pub deed: Deed,
    pub amount: Option<Field>,
    /// The marks of its deed.
    pub marks: Marks,
    pub team: Option<Who>,
    /// The person whom it is about, and the field in which events name him.
    pub person: Option<(Who, Field)>,
    /// "Avon v Brent": it is about either team.
    pub fixture: Option<[Who; 2]>,
    /// Which matches, and what sort of player.
    pub scope: Vec<Filter>,
    /// What sort of event, and who else had a part.
    pub detail: Vec<Filter>,
    /// The part that is played by what is asked for.
    pub role: Option<Field>,
    /// What is counted in place of the deed, and how many there must be: "against the most teams", "in five games".
    pub counted: Option<(Field, Option<Quantity>)>,
    /// "In one match", "in a season".
    pub unit: Option<Field>,
    /// "In their last five games".
    pub window: Option<(Order, Places)>,
    /// "In their first season", "on the last day". The flag says that it is the subject's own.
    pub edition: Option<(Field, (Order, Places), bool)>,
    /// What else must be so in the same match.
    pub also: Vec<Filter>,
    /// It is said of "a team" or "a player".
    pub is_of: Option<Field>,
    /// The window is of the subject's own matches: "in their first game".
    pub is_own_window: bool,
    /// One match that fits is enough, though the deed is denied: "played without scoring".
    pub is_once: bool,
    pub is_run: bool,
    /// Its season was picked, not named.
    pub is_of_edition: bool,
    /// What it is divided by: the goals of "minutes per goal".
    pub per: Option<Box<Clause>>,
    pub is_every: bool,
    /// The condition that "only" stood before.
    pub only: Option<Filter>,
    /// It is its subject's own doing, and not something that either side did in the subject's matches.
    pub is_own: bool,
    /// "In Avon's matches": by Avon or against them.
    pub is_either_side: bool,
    /// The pick was said of what is asked for: "the last five managers".
    pub picks_values: bool,
    pub is_plural: bool,
}

struct Binder<'b> {
    clause: Clause,
    phrases: &'b [Phrase],
    /// The place of the word that says what was done.
    verb: Option<usize>,
    is_passive: bool,
    /// A name or pronoun stands as the subject.
    has_subject: bool,
    /// What the question asks for, in whichever stretch it stands.
    asked: Option<&'b Phrase>,
    score: Option<Score>,
}

pub(super) fn appearances_of(who: &Who) -> Rows {
    Rows::new(Subject::Appearances, who.filter(Field::Player))
}

impl Clause {
    /// Reads a stretch. It takes its subject from the clause before, unless it names its own.
    pub fn read(
        stretch: &Stretch,
        asked: Option<&Phrase>,
        earlier: Option<&Clause>,
    ) -> Read<Clause> {
        let clause = Clause {
            join: stretch.join,
            deed: Deed::of(Filter::ALL),
            amount: None,
            marks: Marks::default(),
            team: None,
            person: None,
            fixture: None,
            scope: Vec::new(),
            detail: Vec::new(),
            role: None,
            counted: None,
            unit: None,
            window: None,
            edition: None,
            also: Vec::new(),
            is_of: None,
            is_own_window: false,
            is_once: false,
            is_run: false,
            is_of_edition: false,
            per: None,
            is_every: false,
            only: None,
            is_own: false,
            is_either_side: false,
            picks_values: false,
            is_plural: false,
        };
        let mut binder = Binder {
            clause,
            phrases: &stretch.phrases,
            verb: None,
            is_passive: false,
            has_subject: false,
            asked,
            score: None,
        };
        binder.read_deed()?;
        let is_continued =
            earlier.is_some_and(|earlier| earlier.team.is_some() || earlier.person.is_some());
        for (at, phrase) in stretch.phrases.iter().enumerate() {
            binder
                .bind(at, phrase, is_continued)
                .ok_or_else(|| misplaced(phrase))?;
        }

        if let Some(phrase) = stretch
            .phrases
            .iter()
            .find(|phrase| phrase.is(Op::EachOther))
        {
            binder.each_other().ok_or_else(|| misplaced(phrase))?;
        }

        if let Some(earlier) = earlier {
            let clause = &mut binder.clause;
            let is_continued =
                clause.team.is_none() && clause.person.is_none() && clause.fixture.is_none();
            if is_continued {
                clause.team = earlier.team.clone();
                clause.person = earlier
                    .person
                    .clone()
                    .map(|(who, _)| (who, clause.deed.agent));
                clause.is_own |= matches!(clause.join, Join::And | Join::Or) && earlier.is_own;
                binder.has_subject |= earlier.role.is_some_and(|role| {
                    role == Field::Opponent || Some(role) == earlier.deed.patient
                });
            }
        }
        if let Some(asked) = asked {
            binder.cast_asked(asked).ok_or_else(|| misplaced(asked))?;
        }
        let owns_matches = |pair: &[Phrase]| {
            pair[0].is_owner
                && pair[0].is_team()
                && matches!(
                    pair[1].head,
                    Head::Asked(Some(Field::Match)) | Head::Noun(Field::Match)
                )
        };
        let named: Vec<Phrase> = stretch
            .phrases
            .iter()
            .filter(|phrase| !phrase.is_setting() && phrase.filtered().is_none())
            .cloned()
            .collect();
        binder.clause.is_either_side |= !binder.clause.is_own
            && binder.clause.deed.is_event()
            && named.windows(2).any(owns_matches);
        // "England and Argentina met".
        let is_mutual = binder.clause.deed.takes_team
            && !binder.clause.deed.is_event()
            && binder
                .clause
                .scope
                .iter()
                .all(|filter| filter.field() != Some(Field::Opponent))
            && matches!(
                binder.clause.role,
                None | Some(Field::Match | Field::Venue | Field::Year | Field::Season)
            );
        if is_mutual
            && binder.has_subject
            && binder.clause.person.is_none()
            && matches!(&binder.clause.team, Some(Who::Both(pair)) if pair.len() == 2)
            && stretch.phrases.iter().all(|phrase| {
                !phrase.is(Op::Both) && !phrase.is(Op::Each) && phrase.marks.det != Some(Op::Both)
            })
        {
            binder.each_other();
        }
        binder.settle()?;
        Ok(binder.clause)
    }

    pub fn is_play(&self) -> bool {
        self.deed.is_play() && self.amount.is_none()
    }
}

impl Binder<'_> {
    fn is_passive_at(&self, at: usize, deed: &Deed) -> bool {
        let (phrase, before) = (&self.phrases[at], &self.phrases[..at]);
        let has_object =
            deed.patient.is_some() && !deed.is_active || deed.takes_team && !deed.is_play();
        let is_had = matches!(before, [.., have, noun] if have.is(Op::Have) && noun.is_matter())
            || matches!(before, [.., noun] if noun.is_matter() && noun.marks.prep == Some(Prep::With));
        let last_auxiliary = before
            .iter()
            .rev()
            .find(|phrase| matches!(phrase.head, Head::Op(Op::Be | Op::Do | Op::Have)));
        let has_subject = before
            .last()
            .is_some_and(|last| matches!(last.head, Head::Party(..) | Head::Asked(_)))
            && !before.iter().any(Phrase::is_matter);
        let has_agent = self
            .phrases
            .get(at + 1)
            .is_some_and(|next| next.marks.prep == Some(Prep::By));
        let is_adjective = self
            .phrases
            .get(at + 1)
            .is_some_and(|next| matches!(next.head, Head::Asked(_)))
            && phrase.marks.extreme.is_some();
        // "Teams knocked out in the semi-finals" names nobody that they beat.
        let is_other = |other: &Phrase| {
            other.sort().is_some_and(Field::is_team)
                || matches!(
                    other.head,
                    Head::Op(Op::They | Op::Do | Op::Have) | Head::Fixture(..) | Head::Stranded
                )
                || other.is_person()
        };
        let is_alone = deed.is_verb
            && deed.has(Field::Result)
            && phrase.marks == Marks::default()
            && self
                .phrases
                .iter()
                .filter(|other| other.is_matter())
                .count()
                == 1
            && matches!(
                before.last().map(|last| &last.head),
                Some(Head::Asked(Some(Field::Team)))
            )
            && !self.phrases.iter().any(is_other);
        has_object
            && phrase.form == Form::Past
            && (last_auxiliary.is_some_and(|last| last.is(Op::Be))
                || is_had && deed.is_suffered
                || has_subject && has_agent
                || is_adjective
                || is_alone)
    }

    fn read_deed(&mut self) -> Read<()> {
        let mut sum: Option<Deed> = None;
        for (at, phrase) in self
            .phrases
            .iter()
            .enumerate()
            .filter(|(_, phrase)| phrase.is_matter())
        {
            self.take_marks(&phrase.marks)
                .ok_or_else(|| misplaced(phrase))?;
            self.clause.marks.is_denied |=
                matches!(phrase.marks.prep, Some(Prep::Without | Prep::Except));
            self.clause.marks.prep = self.clause.marks.prep.or(phrase.marks.prep);
            self.clause.is_plural |= phrase.form == Form::Plural;
            self.clause.is_own |= phrase.is_verb() || phrase.marks.is_owned;
            let Some(mut deed) = phrase.deed().cloned() else {
                self.clause.amount = if let Head::Amount(field) = phrase.head {
                    Some(field)
                } else {
                    None
                };
                continue;
            };
            if phrase.marks.det == Some(Op::Only) && deed.filter != Filter::ALL {
                self.clause.only = Some(deed.filter.clone());
            }
            if self.is_passive_at(at, &deed) {
                self.is_passive = true;
                (deed.agent, deed.patient) = (
                    deed.patient.unwrap_or(deed.agent),
                    deed.patient.map(|_| deed.agent),
                );
                match deed.is_event() {
                    true => deed.is_suffered ^= deed.takes_team,
                    false => deed.filter = mirrored(&deed.filter),
                }
            }
            let mut all = sum
                .as_ref()
                .map_or(Some(deed.clone()), |sum| combined(sum, &deed))
                .ok_or_else(|| misplaced(phrase))?;
            // Of "scored a header" the verb says who did it, and of "got an assist" the noun.
            let says_who = deed.agent != Field::Player || deed.patient.is_some() || deed.takes_team;
            let is_said = sum.as_ref().is_some_and(|sum| sum.agent != Field::Player);
            if says_who && !is_said || self.is_passive && phrase.is_verb() {
                (all.agent, all.patient, all.takes_team) =
                    (deed.agent, deed.patient, deed.takes_team);
            }
            if phrase.is_verb() || self.verb.is_none() {
                self.verb = Some(at);
            }
            sum = Some(all);
        }
        self.clause.deed = sum.unwrap_or(self.clause.deed.clone());
        if self.clause.amount.is_some() && self.clause.deed.is_suffered {
            // "Points conceded" are the other side's, which no field holds.
            return Err(misplaced(&self.phrases[self.verb.unwrap_or_default()]));
        }
        Ok(())
    }

    /// Two words may share a mark between them, but not both have it.
    fn take_marks(&mut self, marks: &Marks) -> Option<()> {
        fn either<T: Copy + PartialEq>(own: &mut Option<T>, other: Option<T>) -> Option<()> {
            (own.is_none() || other.is_none() || *own == other).then(|| *own = own.or(other))
        }
        let own = &mut self.clause.marks;
        either(&mut own.quantity, marks.quantity)?;
        either(&mut own.pick, marks.pick)?;
        own.extreme = match (own.extreme, marks.extreme) {
            // "The top five teams with the fewest goals".
            (Some(one), Some(other)) => Some(Extreme {
                op: if one.op == Op::Top { other.op } else { one.op },
                places: one.places.or(other.places),
            }),
            (one, other) => one.or(other),
        };
        own.wh = own.wh.or(marks.wh);
        own.is_owned |= marks.is_owned;
        (own.is_denied, own.is_ever) = (
            own.is_denied ^ marks.is_denied,
            own.is_ever || marks.is_ever,
        );
        marks.own.iter().for_each(|filter| self.add(filter.clone()));
        Some(())
    }

    fn add(&mut self, filter: Filter) {
        match filter.level() {
            Level::Event => self.clause.detail.push(filter),
            _ => self.clause.scope.push(filter),
        }
    }

    fn add_marked(&mut self, filter: Filter, marks: &Marks) {
        let is_denied = marks.is_denied ^ matches!(marks.prep, Some(Prep::Without | Prep::Except));
        let filter = if is_denied { filter.not() } else { filter };
        if marks.det == Some(Op::Only) {
            self.clause.only = Some(filter.clone());
        }
        self.add(filter);
    }

    fn bind(&mut self, at: usize, phrase: &Phrase, is_continued: bool) -> Option<()> {
        let marks = &phrase.marks;
        match &phrase.head {
            Head::Deed(_) | Head::Amount(_) | Head::Stranded => {}
            Head::Asked(field) => {
                let current =
                    (marks.det == Some(Op::This)).then_some((Order::Newest, Places::first(1)));
                let marks = &Marks {
                    pick: marks.pick.or(current),
                    ..marks.clone()
                };
                self.clause.picks_values = marks.pick.is_some();
                self.clause.is_plural = phrase.form == Form::Plural
                    && (marks.extreme.is_some() || self.clause.is_plural)
                    || field.is_none() && self.clause.is_plural;
                let is_window = *field == Some(Field::Match) && marks.wh == Some(Op::HowMany);
                self.clause.window = marks.pick.filter(|_| is_window);
                self.take_marks(&Marks {
                    pick: marks.pick.filter(|_| !is_window),
                    wh: None,
                    ..marks.clone()
                })?;
            }
            Head::Noun(field) => self.noun(at, *field, phrase)?,
            // "Since 2000, including 2000" only says so again.
            Head::Filters(..) if marks.prep == Some(Prep::Including) => (phrase.is_time()
                && self.phrases.iter().filter(|other| other.is_time()).count() > 1
                || phrase.filtered()?.level() == Level::Event
                || !self
                    .phrases
                    .iter()
                    .any(|other| other != phrase && other.is_setting() && !other.is_time()))
            .then_some(())?,
            Head::Filters(filters, _) => {
                let is_about_time = matches!(
                    marks.prep,
                    Some(Prep::Before | Prep::After | Prep::Since | Prep::Until)
                );
                let is_moment = filters[0].field() == Some(Field::HalfTime);
                (!is_about_time || is_moment || filters[0].level() == Level::Event).then_some(())?;
                self.add_marked(Filter::or(filters.iter().cloned()), marks);
            }
            &Head::Score(score) => self.score = self.score.is_none().then_some(Some(score))?,
            Head::Fixture(one, other, score) => {
                self.clause.fixture.is_none().then_some(())?;
                self.clause.fixture = Some([one.clone(), other.clone()]);
                self.score = score.or(self.score);
            }
            Head::Party(who, fields) => self.party(at, who, fields, is_continued)?,
            Head::Op(Op::Times | Op::Bare) => {
                let is_window = marks
                    .pick
                    .is_some_and(|(_, places)| places.to > places.from);
                self.clause.window = self.clause.window.or(marks.pick.filter(|_| is_window));
                self.take_marks(&Marks {
                    pick: marks.pick.filter(|_| !is_window),
                    ..marks.clone()
                })?;
            }
            Head::Op(Op::They | Op::He) if marks.prep.is_none() => {
                self.clause.is_own = true;
                self.has_subject |= !phrase.is_owner;
            }
            Head::Op(Op::Have | Op::Light) => {
                self.clause.is_own |= self.has_subject
                    || self
                        .phrases
                        .get(at + 1)
                        .is_some_and(|next| matches!(next.head, Head::Party(..)) && !next.is_owner)
            }
            Head::Op(Op::Teammates | Op::Later | Op::Difference) => {}
            Head::Op(Op::EachOther) => {}
            Head::Op(Op::Only) => {
                self.clause.only = self
                    .clause
                    .detail
                    .last()
                    .or(self.clause.scope.last())
                    .cloned()
            }
            Head::Op(
                Op::Do
                | Op::Be
                | Op::And
                | Op::Or
                | Op::But
                | Op::Nor
                | Op::That
                | Op::If
                | Op::When
                | Op::Where
                | Op::Who
                | Op::Which
                | Op::HowMany
                | Op::Both
                | Op::Again
                | Op::Each,
            ) => {}
            Head::Op(Op::It | Op::Those | Op::They | Op::He)
                if marks.prep.is_none_or(|prep| {
                    matches!(prep, Prep::Of | Prep::In | Prep::For | Prep::Against)
                }) => {}
            Head::Op(_) => return None,
        }
        Some(())
    }

    fn each_other(&mut self) -> Option<()> {
        let pair = |who: &Who| match who {
            Who::Both(pair) => <[Who; 2]>::try_from(pair.clone()).ok(),
            _ => None,
        };
        if let Some((who, agent)) = self.clause.person.take() {
            let (patient, [one, other]) = (self.clause.deed.patient?, pair(&who)?);
            let way = |a: &Who, b: &Who| Filter::and([a.filter(agent), b.filter(patient)]);
            self.clause
                .detail
                .push(Filter::or([way(&one, &other), way(&other, &one)]));
        } else if let Some(teams @ Who::Either(_)) = &self.clause.team {
            self.add(teams.filter(Field::Opponent));
        } else if self.clause.fixture.is_none() {
            self.clause.fixture = Some(pair(&self.clause.team.take()?)?);
        }
        Some(())
    }

    /// A noun that is not what is asked for.
    fn noun(&mut self, at: usize, field: Field, phrase: &Phrase) -> Option<()> {
        let marks = &phrase.marks;
        (marks.det != Some(Op::Next)).then_some(())?;
        marks.own.iter().for_each(|filter| self.add(filter.clone()));
        let is_unit = matches!(
            field,
            Field::Match | Field::Season | Field::Year | Field::Month | Field::Period | Field::Date
        );
        let is_one = marks.det == Some(Op::One)
            || marks.prep == Some(Prep::In)
                && marks
                    .quantity
                    .is_some_and(|quantity| quantity.sign.is_none() && quantity.number == 1.0);
        self.clause.marks.is_denied ^= marks.is_denied;
        self.clause.marks.is_ever |= marks.is_ever;
        match (marks.pick, marks.quantity, marks.extreme) {
            // "The first 0-0" is not the first match.
            (Some(pick), None, None)
                if field == Field::Match && self.score.is_some() && self.verb.is_none() =>
            {
                self.clause.marks.pick = Some(pick)
            }
            (Some(pick), None, None) if field == Field::Match => {
                (self.clause.window, self.clause.is_own_window) = (Some(pick), marks.is_owned)
            }
            (Some(pick), None, None) if is_unit => {
                self.clause.edition = Some((field, pick, marks.is_owned))
            }
            (Some(pick), None, None) => {
                (self.clause.marks.pick, self.clause.picks_values) = (Some(pick), true)
            }
            (None, Some(count), None)
                if field == Field::Match && marks.prep == Some(Prep::After) =>
            {
                self.clause.window = Some((Order::Oldest, Places::first(count.number as u32)))
            }
            (None, _, None) if is_unit && is_one => self.clause.unit = Some(field),
            (None, None, None)
                if is_unit && marks.det == Some(Op::This) && field == Field::Match =>
            {
                self.clause.unit = Some(field)
            }
            (None, None, None)
                if field == Field::Match
                    && marks.prep == Some(Prep::By)
                    && phrase.form == Form::Plural =>
            {
                self.clause.counted = Some((field, None))
            }
            // A team with "the most players sent off" may have lost one of them twice.
            (None, None, Some(extreme))
                if field == Field::Player
                    && !extreme.ranks_noun()
                    && self.clause.deed.kinds & !(bit(Kind::SecondYellow) | bit(Kind::RedCard))
                        == 0
                    && self.clause.deed.is_event() =>
            {
                self.take_marks(&Marks {
                    extreme: Some(extreme),
                    ..Marks::default()
                })?
            }
            (None, None, None)
                if field == Field::Referee
                    && self.clause.deed.kinds & (bit(Kind::YellowCard) | bit(Kind::RedCard))
                        != 0
                    && !matches!(marks.det, Some(Op::One | Op::Every | Op::Both)) => {}
            // "Goals across all matches" only adds them up.
            (None, None, None)
                if marks.det == Some(Op::All)
                    && self.verb.is_none_or(|verb| {
                        !self.phrases[verb].is_verb()
                            || self.clause.marks.wh.is_some()
                            || self.clause.marks.extreme.is_some()
                    }) => {}
            (None, None, None)
                if field == Field::Team
                    && marks.det == Some(Op::Both)
                    && self.clause.deed.is_event()
                    && self.verb.is_some_and(|verb| !self.phrases[verb].is_verb()) =>
            {
                self.clause.is_either_side = true
            }
            // "The most goals against one team".
            (None, None, None)
                if is_one
                    && self.clause.marks.extreme.is_some()
                    && (field == Field::Opponent
                        || field == Field::Team && marks.prep == Some(Prep::Against)) =>
            {
                self.clause.unit = Some(Field::Opponent)
            }
            (None, None, None)
                if matches!(marks.det, Some(Op::Every | Op::All | Op::Both))
                    && field == Field::Match =>
            {
                self.clause.is_every = true
            }
            (None, None, None) if matches!(marks.det, Some(Op::Every | Op::Both)) => return None,
            (None, None, None) => {
                let is_named = self.phrases.iter().any(|other| matches!(&other.head, Head::Party(_, fields) if fields.contains(&field)));
                let is_plain = matches!(
                    field,
                    Field::Match
                        | Field::Player
                        | Field::Team
                        | Field::Opponent
                        | Field::Season
                        | Field::Competition
                        | Field::Year
                        | Field::Stage
                        | Field::Date
                        | Field::Month
                );
                (is_plain || is_named).then_some(())?;
                if matches!(field, Field::Player | Field::Team) && !is_named {
                    self.clause.is_of = Some(field);
                }
                // Players' goals leave out own goals.
                if field == Field::Player
                    && !is_named
                    && self.clause.deed.is_plain_goal()
                    && !self.clause.deed.is_suffered
                {
                    self.clause.deed.kinds = bit(Kind::Goal);
                }
            }
            (None, quantity, extreme) => {
                let is_ranked = extreme.is_some_and(|extreme| extreme.ranks_noun());
                let part =
                    self.part_of(field, marks.prep, self.verb.is_some_and(|verb| verb < at))?;
                match is_ranked {
                    true => self.clause.role = self.clause.role.or(Some(part)),
                    false => self.clause.counted = Some((part, quantity)),
                }
                self.take_marks(&Marks {
                    extreme,
                    ..Marks::default()
                })?;
            }
            _ => return None,
        }
        Some(())
    }

    /// The field in which a team or a person stands, by the preposition before it.
    fn part_of(&self, sort: Field, prep: Option<Prep>, is_object: bool) -> Option<Field> {
        let deed = &self.clause.deed;
        let is_result = deed.has(Field::Result) || deed.has(Field::Conceded);
        Some(match (sort, prep) {
            (Field::Team, Some(Prep::Against | Prep::Versus | Prep::Over | Prep::On)) => {
                Field::Opponent
            }
            (Field::Team, Some(Prep::To)) if is_result || deed.is_suffered || deed.is_play() => {
                Field::Opponent
            }
            (Field::Team, Some(Prep::With))
                if deed.filter == Filter::is(Field::Result, Verdict::Drawn as i64)
                    || self.clause.team.is_some() =>
            {
                Field::Opponent
            }
            (Field::Team, Some(Prep::From)) if self.clause.team.is_some() => Field::Opponent,
            (Field::Team, Some(Prep::Of))
                if self.clause.team.is_some() && deed.has(Field::Result) =>
            {
                Field::Opponent
            }
            (Field::Team, Some(Prep::By)) if self.is_passive && deed.takes_team => Field::Opponent,
            // "The top scorer at Avon" plays for them.
            (Field::Team, Some(Prep::At))
                if self.asks_person()
                    && self.clause.marks.extreme.is_some()
                    && self.clause.team.is_none() =>
            {
                Field::Team
            }
            (Field::Team, Some(Prep::At)) => Field::Home,
            (Field::Team, None) if is_object && deed.takes_team => Field::Opponent,
            (Field::Player, Some(Prep::By)) if self.is_passive => deed.patient?,
            (Field::Player, Some(Prep::On | Prep::Against | Prep::To)) if deed.takes_team => {
                deed.patient?
            }
            (Field::Player, Some(Prep::For | Prep::To))
                if deed.patient.is_some()
                    && (self.clause.person.is_some() || self.asks_person() || self.has_subject) =>
            {
                deed.patient?
            }
            (Field::Player, Some(Prep::From))
                if self.clause.person.is_some() && deed.kinds & bit(Kind::Goal) != 0 =>
            {
                Field::Assist
            }
            (Field::Player, None) if is_object && deed.patient.is_some() => deed.patient?,
            (
                Field::Player,
                Some(
                    Prep::Against
                    | Prep::Versus
                    | Prep::Under
                    | Prep::Before
                    | Prep::After
                    | Prep::Since,
                ),
            )
            | (Field::Team, Some(Prep::Under | Prep::Before | Prep::After | Prep::Since)) => {
                return None;
            }
            (Field::Player, _) => deed.agent,
            _ => sort,
        })
    }

    fn asks_person(&self) -> bool {
        self.asked
            .is_some_and(|asked| matches!(asked.head, Head::Asked(None | Some(Field::Player))))
    }

    /// Which of a name's fields is meant: "in Qatar" is a country, and "under Southgate" a manager.
    fn sort_of(&self, at: usize, fields: &[Field]) -> Field {
        let prep = self.phrases[at].marks.prep;
        let is_noun = |phrase: &Phrase, field| {
            phrase.head == Head::Noun(field) && phrase.marks.extreme.is_none()
        };
        let said = fields.iter().find(|&&field| {
            !matches!(field, Field::Player | Field::Team)
                && self.phrases.iter().any(|phrase| is_noun(phrase, field))
        });
        let liked: &[Field] = match prep {
            Some(Prep::Under) => &[Field::Manager],
            Some(Prep::In) if self.phrases[at].is_owner => &[],
            Some(Prep::In) if fields[0] == Field::Team => &[Field::Country, Field::City],
            Some(Prep::In) => &[
                Field::City,
                Field::Country,
                Field::Venue,
                Field::Competition,
            ],
            Some(Prep::At) if fields[0] != Field::Team => {
                &[Field::Venue, Field::Competition, Field::City]
            }
            _ => &[],
        };
        let asks_place = self.asked.is_some_and(|asked| {
            matches!(asked.head, Head::Asked(Some(Field::Venue | Field::City)))
        }) && self.verb.is_none();
        let place = Some(&Field::Country).filter(|country| asks_place && fields.contains(country));
        *said
            .or(liked.iter().find(|field| fields.contains(field)))
            .or(place)
            .unwrap_or(&fields[0])
    }

    fn party(&mut self, at: usize, who: &Who, fields: &[Field], is_continued: bool) -> Option<()> {
        let (phrase, sort) = (&self.phrases[at], self.sort_of(at, fields));
        let marks = &phrase.marks;
        if !matches!(sort, Field::Player | Field::Team) {
            (!matches!(
                marks.prep,
                Some(Prep::Before | Prep::After | Prep::Since | Prep::Until)
            ) && !(marks.prep == Some(Prep::For) && sort == Field::City))
                .then_some(())?;
            let filter = match (sort, marks.prep) {
                (Field::Manager, Some(Prep::Against)) => mirrored(&who.filter(sort)),
                _ => who.filter(sort),
            };
            self.add_marked(filter, marks);
            return Some(());
        }

        let owned = self.phrases[at..]
            .iter()
            .find(|next| !next.is_owner && !matches!(next.head, Head::Filters(..) | Head::Score(_)))
            .filter(|_| phrase.is_owner);
        let playing = |role| {
            Filter::related(
                Relation::With,
                appearances_of(who),
                Link {
                    per: Vec::new(),
                    role,
                },
            )
        };
        match (
            sort,
            owned.map(|owned| (&owned.head, owned.marks.prep)),
            marks.prep,
        ) {
            (Field::Team, Some((Head::Noun(Field::Opponent), _)), _) => {
                self.add(who.filter(Field::Opponent))
            }
            (Field::Player, Some((Head::Noun(Field::Team), _)), _) => self.add(playing(None)),
            (Field::Player, Some((Head::Op(Op::Teammates), _)), _) => {
                self.add(playing(None));
                self.clause.deed.kinds &= !bit(Kind::OwnGoal);
                self.add(who.filter(Field::Player).not());
            }
            (Field::Team, Some((Head::Noun(Field::Match), Some(Prep::In))), _)
                if self.clause.deed.is_event()
                    && !self.clause.deed.is_suffered
                    && self.clause.team.is_none() =>
            {
                (self.clause.team, self.clause.is_either_side) = (Some(who.clone()), true);
            }
            (Field::Player, None, Some(Prep::With | Prep::Without))
                if !self.asks_person() || self.verb.is_some() =>
            {
                self.add_marked(playing(None), marks)
            }
            (Field::Player, None, Some(Prep::Against | Prep::Versus))
                if self.clause.deed.patient.is_none() =>
            {
                self.add(playing(Some(Field::Opponent)))
            }
            _ => self.cast(at, who, sort, owned, is_continued)?,
        }
        Some(())
    }

    fn cast(
        &mut self,
        at: usize,
        who: &Who,
        sort: Field,
        owned: Option<&Phrase>,
        is_continued: bool,
    ) -> Option<()> {
        let marks = &self.phrases[at].marks;
        let is_asked_first = self.asked.is_some_and(|asked| {
            asked.marks.prep.is_none()
                && matches!(
                    asked.head,
                    Head::Asked(None | Some(Field::Player | Field::Team | Field::Manager))
                )
        });
        let is_taken = self.clause.team.is_some() && sort == Field::Team
            || self.clause.person.is_some()
                && (sort == Field::Player || self.clause.deed.takes_team);
        let is_after_verb = self.verb.is_some_and(|verb| verb < at);
        let has_opponent = self
            .clause
            .scope
            .iter()
            .any(|filter| filter.field() == Some(Field::Opponent));
        let is_choice = matches!(who, Who::Either(_))
            && (self
                .clause
                .marks
                .extreme
                .is_some_and(Extreme::is_comparative)
                || has_opponent && is_asked_first && marks.prep.is_none());
        let is_object = owned.is_none()
            && !is_choice
            && is_after_verb
            && (is_taken
                || is_asked_first
                || self.has_subject
                || is_continued
                || !self.clause.deed.is_play() && self.phrases[self.verb?].form == Form::Past);
        let prep = marks.prep.or(owned
            .and_then(|owned| owned.marks.prep)
            .filter(|prep| matches!(prep, Prep::Against | Prep::By)));
        let mut part = self.part_of(sort, prep, is_object)?;
        // In "Ramos goals assisted by Felix", Ramos has the goals.
        let has_other_agent = self.asks_person()
            || self
                .phrases
                .iter()
                .filter(|other| other.is_person())
                .count()
                > 1;
        if let Some(own) = owned
            .and_then(Phrase::deed)
            .filter(|_| sort == Field::Player && has_other_agent)
        {
            part = own.agent;
        }

        let is_denied = marks.is_denied || marks.prep == Some(Prep::Except);
        let is_subject = part == Field::Team || part == self.clause.deed.agent;
        self.has_subject |= is_subject && prep.is_none() && owned.is_none() && !is_choice;
        match part {
            _ if is_denied
                && marks.prep == Some(Prep::Except)
                && self.clause.team.is_some()
                && sort == Field::Team =>
            {
                self.add(who.filter(Field::Opponent).not())
            }
            _ if is_denied && part.is_person() => self.clause.detail.push(who.filter(part).not()),
            Field::Team if is_denied => self.add_marked(who.filter(part), marks),
            Field::Team if self.clause.team.is_none() => self.clause.team = Some(who.clone()),
            Field::Team if self.clause.team.as_ref() == Some(who) => {}
            // "Arsenal goals Chelsea".
            Field::Team if prep.is_none() && !self.has_subject => {
                self.add(who.filter(Field::Opponent))
            }
            Field::Team => return None,
            Field::Opponent | Field::Home => self.add_marked(who.filter(part), marks),
            _ if is_subject && self.clause.person.is_none() => {
                self.clause.person = Some((who.clone(), part))
            }
            _ if is_subject => return None,
            _ => self.clause.detail.push(who.filter(part)),
        }
        Some(())
    }

    fn cast_asked(&mut self, asked: &Phrase) -> Option<()> {
        let Head::Asked(noun) = asked.head else {
            return None;
        };
        let stranded = self
            .phrases
            .iter()
            .find(|phrase| phrase.head == Head::Stranded)
            .and_then(|phrase| phrase.marks.prep);
        let prep = stranded.or(asked.marks.prep).map(|prep| {
            if prep == Prep::In && noun == Some(Field::Team) {
                Prep::For
            } else {
                prep
            }
        });
        let prep = prep.filter(|prep| !matches!(prep, Prep::In | Prep::Of));
        let (clause, deed) = (&self.clause, &self.clause.deed);
        let is_team_choice = clause.team.as_ref().is_some_and(Who::is_several)
            && !self.has_subject
            && clause.marks.extreme.is_some()
            && (clause.marks.extreme.is_some_and(Extreme::is_comparative)
                || self.phrases.last().is_some_and(|last| {
                    last.marks.prep.is_none() && last.sort() == Some(Field::Team)
                }));
        let is_for_team = self.phrases.iter().any(|phrase| {
            phrase.sort() == Some(Field::Team)
                && matches!(phrase.marks.prep, Some(Prep::For | Prep::In | Prep::From))
        });
        let is_personal = clause
            .scope
            .iter()
            .any(|filter| filter.level() == Level::Player)
            || deed.level() == Level::Player
            || clause.amount == Some(Field::Minutes);
        let sort = noun.unwrap_or(match prep {
            _ if is_team_choice
                || clause.fixture.is_some()
                    && clause.person.is_none()
                    && clause.marks.extreme.is_some_and(Extreme::is_comparative) =>
            {
                Field::Team
            }
            Some(Prep::Against | Prep::Versus) if !deed.takes_team || !deed.is_event() => {
                Field::Team
            }
            Some(Prep::For | Prep::To) if clause.person.is_some() && deed.patient.is_none() => {
                Field::Team
            }
            _ if is_personal
                || clause
                    .person
                    .as_ref()
                    .is_some_and(|(who, _)| who.is_several()) =>
            {
                Field::Player
            }
            _ if deed.is_event()
                && (deed.kinds == bit(Kind::Corner)
                    || deed.is_suffered && deed.agent == Field::Player) =>
            {
                Field::Team
            }
            _ if deed.is_event() || is_for_team && prep.is_none() && !deed.has(Field::Finish) => {
                Field::Player
            }
            _ => Field::Team,
        });
        let is_object = match sort {
            Field::Team => self.has_subject && !is_team_choice,
            _ => {
                clause
                    .person
                    .as_ref()
                    .is_some_and(|(who, _)| !who.is_several())
                    || self.has_subject && deed.takes_team && clause.person.is_none()
            }
        };
        let part = match self.part_of(sort, prep, is_object)? {
            Field::Team
                if is_object && clause.team.as_ref().is_some_and(|team| !team.is_several()) =>
            {
                Field::Opponent
            }
            part if clause
                .person
                .as_ref()
                .is_some_and(|(who, own)| *own == part && !who.is_several())
                && deed.is_event() =>
            {
                deed.patient?
            }
            part => part,
        };
        self.clause.role = Some(part);
        Some(())
    }

    /// Reads the words whose meaning hangs on what was done.
    fn settle(&mut self) -> Read<()> {
        let clause = &mut self.clause;
        if let Some([a, b]) = self.score.map(|score| score.map(i64::from)) {
            let result = |verdict: Verdict| {
                clause
                    .deed
                    .filter
                    .parts()
                    .contains(&Filter::is(Field::Result, verdict as i64))
            };
            let ours =
                |a, b| Filter::and([Filter::is(Field::Scored, a), Filter::is(Field::Conceded, b)]);
            let filter = match () {
                _ if result(Verdict::Won) => ours(a.max(b), a.min(b)),
                _ if result(Verdict::Lost) => ours(a.min(b), a.max(b)),
                _ => Filter::Among(
                    Field::Score,
                    [a * 100 + b, b * 100 + a][..1 + usize::from(a != b)]
                        .iter()
                        .copied()
                        .map(Span::only)
                        .collect(),
                ),
            };
            match clause.deed.is_event() {
                true => clause.scope.push(filter),
                false => clause.deed.filter = Filter::and([clause.deed.filter.clone(), filter]),
            }
        }

        // A level score is a draw here, whoever won a shoot-out.
        let is_level = self.score.is_some_and(|[a, b]| a == b)
            || clause.deed.filter.parts().iter().any(|part| {
                [Filter::is(Field::Goals, 0), Filter::is(Field::Shootout, 1)].contains(part)
            });
        clause.deed.filter = clause
            .deed
            .filter
            .keeping(|part| !is_level || *part != Filter::is(Field::Result, Verdict::Drawn as i64));
        // A team's appearances are its matches.
        let is_ranked = clause.marks.extreme.is_some()
            && clause.role.is_none()
            && !clause.team.as_ref().is_some_and(Who::is_several);
        let is_of_team = clause.person.is_none()
            && !is_ranked
            && clause.is_of != Some(Field::Player)
            && (clause.role == Some(Field::Team)
                || clause.role.is_none_or(|role| role.level() == Level::Match)
                    && clause.team.is_some());
        if clause.deed.filter == Filter::is(Field::Played, 1) && is_of_team {
            clause.deed.filter = Filter::ALL;
            clause.is_own = true;
        }
        let is_of_person = clause.person.is_some() || clause.role == Some(Field::Player);
        if let Some(field) = clause
            .amount
            .filter(|field| field.total().is_some() && is_of_person)
        {
            return Err(format!(
                "The reports give {} for teams, and not for players.",
                field.noun()
            ));
        }
        // Only a change is made in the interval. Anything else "at half-time" is by then.
        if clause.deed.is_event() && clause.deed.kinds & bit(Kind::Substitution) == 0 {
            for detail in &mut clause.detail {
                *detail = detail.replacing(
                    &Filter::is(Field::HalfTime, 1),
                    &Filter::is(Field::Period, crate::model::Period::FirstHalf as i64),
                );
            }
        }
        if clause.is_bystander()
            && !clause.deed.is_plain_goal()
            && clause.deed.kinds & bit(Kind::Goal) != 0
            && clause.deed.has(Field::Penalty)
        {
            return Err("The reports do not say which foul gave a penalty away.".into());
        }
        // A penalty is missed however it fails, and only those who take a kick can fail to score it.
        let is_kick = clause.deed.kinds == bit(Kind::ShootoutKick);
        let [scored, missed] = [Outcome::Scored, Outcome::Missed]
            .map(|outcome| Filter::is(Field::Outcome, outcome as i64));
        let failed = Filter::Among(
            Field::Outcome,
            [Outcome::Saved, Outcome::Missed, Outcome::Woodwork]
                .map(|outcome| Span::only(outcome as i64))
                .into(),
        );
        if is_kick && clause.marks.is_denied && clause.deed.filter == scored {
            (clause.deed.filter, clause.marks.is_denied) = (failed, false);
        } else if is_kick || clause.deed.has(Field::Penalty) {
            clause.deed.filter = clause.deed.filter.replacing(&missed, &failed);
        }
        if clause.deed.has(Field::Shootout) && clause.deed.has(Field::Result) {
            let [won, lost] = [Verdict::Won, Verdict::Lost]
                .map(|verdict| Filter::is(Field::Result, verdict as i64));
            let by_kicks = clause
                .deed
                .filter
                .replacing(&won, &Filter::is(Field::WonShootout, 1))
                .replacing(&lost, &Filter::is(Field::WonShootout, 0));
            clause.deed.filter = by_kicks.keeping(|part| {
                part.field() != Some(Field::Shootout) || by_kicks.fields().contains(&Field::Result)
            });
        }
        if clause.deed.is_event() || clause.detail.is_empty() {
            return Ok(());
        }

        let is_of_matches = !clause.deed.is_play()
            || clause.amount.is_some()
            || self.verb.is_some()
            || self.phrases.iter().any(|phrase| {
                matches!(
                    phrase.head,
                    Head::Asked(Some(Field::Match | Field::Team))
                        | Head::Noun(Field::Match)
                        | Head::Op(Op::Times | Op::Bare)
                )
            });
        if !is_of_matches {
            clause.deed = Deed::of(Filter::ALL);
            clause.deed.kinds = u32::MAX;
            return Ok(());
        }
        for detail in std::mem::take(&mut clause.detail) {
            let misfit = || {
                self.phrases
                    .iter()
                    .rfind(|phrase| matches!(phrase.head, Head::Filters(..)))
                    .map_or(super::MISFIT.into(), misplaced)
            };
            clause.deed.filter = at_moment(&clause.deed.filter, &detail).ok_or_else(misfit)?;
        }
        Ok(())
    }
}
