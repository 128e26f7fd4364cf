//! Composes the parts of a question into one `Query`.

use super::clause::{Clause, Name};
use super::tag::Tag;
use super::thing::{GOALS, Thing, bit};
use super::vocabulary::Cue;
use crate::model::{Kind, Period};
use crate::query::{Condition, Field, Filter, Level, Lexicon, Measure, Pick, Query, Show, Span, Subject, Verdict};

#[derive(Clone, Copy, PartialEq)]
enum Ask {
    List,
    Who,
    When,
    Where,
    Count,
    YesNo,
}

struct Composer {
    clause: Clause,
    ask: Ask,
    /// The field that is asked for.
    target: Option<Field>,
    /// "conceded", "were fouled": the team named is the opponent of the event's own.
    suffered: bool,
    /// The field of the names that are set against each other.
    compared: Option<Field>,
}

pub(super) fn compose(tags: Vec<Tag>, lexicon: &dyn Lexicon, notes: &mut Vec<String>) -> Result<Query, String> {
    let clause = Clause::read(tags, lexicon, notes)?;
    if clause.things.is_empty()
        && clause.filters.is_empty()
        && clause.names.is_empty()
        && clause.nouns.is_empty()
        && clause.group.is_none()
        && !clause.has(Cue::Results)
        && !clause.has(Cue::Concede)
        && !clause.has(Cue::Margin)
        && !clause.has(Cue::Where)
        && !clause.has(Cue::When)
    {
        return Err(
            "The question names nothing to look for; try a player, a team or an event such as \"red cards\".".into()
        );
    }
    let first = clause.tags.iter().find_map(|tag| match tag {
        Tag::Cue(Cue::Who) => Some(Ask::Who),
        Tag::Cue(Cue::When) => Some(Ask::When),
        Tag::Cue(Cue::Where) => Some(Ask::Where),
        Tag::Cue(Cue::HowMany | Cue::HowOften) => Some(Ask::Count),
        Tag::Cue(Cue::Which) | Tag::Field(_) => Some(Ask::List),
        _ => None,
    });
    // "What is the number of", "Brazil total goals"; but not "French players and how many goals they scored".
    let count = clause.tags.iter().position(|tag| *tag == Tag::Cue(Cue::HowMany));
    let counts_anyway = first.is_none_or(|ask| ask == Ask::List)
        && clause.pick.is_none()
        && match count {
            Some(at) => {
                clause.cue_before(at) != Some(Cue::And)
                    && !clause.nouns.iter().any(|&(_, noun)| noun < at && clause.cue_before(noun) == Some(Cue::Which))
            }
            None => {
                clause.has(Cue::Total)
                    && clause.nouns.iter().all(|&(field, _)| field == Field::Match)
                    && clause.things.iter().all(|thing| thing.threshold.is_none())
            }
        };
    let ask = match clause.cue_at(0) {
        Some(Cue::Did | Cue::Was) if !clause.has(Cue::Which) && !clause.has(Cue::HowMany) => Ask::YesNo,
        _ if counts_anyway => Ask::Count,
        _ => first.unwrap_or(Ask::List),
    };
    let mut composer = Composer { clause, ask, target: None, suffered: false, compared: None };
    composer.settle_columns();
    composer.settle_things(lexicon)?;
    composer.settle_filters(lexicon);
    composer.choose_target()?;
    composer.query(notes)
}

/// "Goals conceded at home" are goals that the away side scored.
fn from_the_other_side(filter: &Filter) -> Result<Filter, String> {
    let mirrored = |spans: &[Span], sum: i64| spans.iter().rev().map(|span| Span::only(sum - span.low)).collect();
    Ok(match filter {
        Filter::Among(Field::Side, spans) => Filter::Among(Field::Side, mirrored(spans, 1)),
        Filter::Among(field @ (Field::Result | Field::State), spans) => Filter::Among(*field, mirrored(spans, 2)),
        Filter::Among(Field::Men, spans) => Filter::Among(Field::OpponentMen, spans.clone()),
        Filter::Among(Field::OpponentMen, spans) => Filter::Among(Field::Men, spans.clone()),
        _ if filter.fields().iter().any(|field| (Field::Manager..=Field::ScoredFirst).contains(field)) => {
            return Err("pressbox cannot put that condition on the side that conceded; name the team instead.".into());
        }
        _ => filter.clone(),
    })
}

impl Composer {
    fn event(&self) -> Option<&Thing> {
        self.clause.things.iter().find(|thing| thing.is_event())
    }

    fn names(&self, field: Field) -> Vec<&Name> {
        self.clause.names.iter().filter(|name| name.field == field && !name.excluded).collect()
    }

    fn filters_on(&self, field: Field) -> bool {
        self.clause.filters.iter().any(|filter| filter.fields().contains(&field))
    }

    fn speaks_of(&self, field: Field) -> bool {
        self.clause.tags.contains(&Tag::Field(field))
    }

    fn is_about_events(&self) -> bool {
        let finer = |field: &Field| field.level() == Level::Event;
        self.event().is_some()
            || self.clause.filters.iter().any(|filter| filter.level() == Level::Event)
            || self.clause.group.iter().any(finer)
    }

    /// "The goals and the year of every match" asks for columns, which a list of matches or a table has anyway.
    fn settle_columns(&mut self) {
        let clause = &mut self.clause;
        let is_listed = |&(field, at): &(Field, usize)| {
            matches!(field, Field::Year | Field::Season | Field::Date | Field::Minute)
                && clause.cue_before(at) == Some(Cue::And)
                && !matches!(clause.tags.get(at + 1), Some(Tag::Cue(Cue::Most)))
        };
        let Some(&(column, _)) = clause.nouns.iter().find(|noun| is_listed(noun)).filter(|_| clause.pick.is_none())
        else {
            return;
        };
        if clause.tags.contains(&Tag::Field(Field::Match)) {
            clause
                .things
                .retain(|thing| thing.kinds & GOALS != GOALS || !thing.filters.is_empty() || thing.threshold.is_some());
            (clause.nouns, clause.group, self.ask) = (vec![(Field::Match, 0)], None, Ask::List);
        } else if clause.nouns.len() == 1 && clause.things.iter().any(Thing::is_event) {
            clause.group = clause.group.is_none().then_some(column);
            clause.nouns.clear();
        }
    }

    /// Settles what "won", "conceded" and "shoot-out" mean beside the other words.
    fn settle_things(&mut self, lexicon: &dyn Lexicon) -> Result<(), String> {
        let won = Filter::is(Field::Result, Verdict::Won as i64);
        if self.clause.has(Cue::Concede) {
            let has_person = !self.names(Field::Player).is_empty() || self.speaks_of(Field::Player);
            for thing in self.clause.things.iter_mut().filter(|thing| thing.is_event()) {
                if thing.has(Field::Penalty) && thing.kinds & bit(Kind::Attempt) != 0 {
                    (thing.kinds, thing.filters) = (bit(Kind::PenaltyAwarded), Vec::new());
                }
                let commits = thing.kinds & bit(Kind::Foul) != 0;
                if has_person
                    && thing.kinds & bit(Kind::Goal) != 0
                    && self.clause.names.iter().all(|name| name.field != Field::Team)
                {
                    return Err("pressbox counts goals conceded by teams, not by players.".into());
                }
                thing.is_suffered = !commits;
                thing.roles =
                    [if commits || thing.kinds & bit(Kind::Goal) != 0 { Field::Player } else { Field::Other }; 2];
            }
        }
        // Corners, penalties and free kicks are won too.
        let can_be_won = |thing: &Thing| {
            thing.kinds == bit(Kind::Corner)
                || thing.is_suffered && thing.kinds & bit(Kind::Foul) != 0
                || thing.has(Field::Penalty) && thing.kinds & bit(Kind::Attempt) != 0
        };
        let wins =
            self.clause.things.iter().position(|thing| thing.filters == [won.clone()] && thing.roles[1] == Field::Team);
        if let Some(wins) = wins.filter(|_| self.clause.things.iter().any(can_be_won)) {
            let threshold = self.clause.things.remove(wins).threshold;
            for thing in self.clause.things.iter_mut().filter(|thing| can_be_won(thing)) {
                thing.threshold = thing.threshold.or(threshold);
                if thing.has(Field::Penalty) {
                    (thing.kinds, thing.filters) = (bit(Kind::PenaltyAwarded), Vec::new());
                }
            }
        } else if let Some(wins) = wins {
            let at = self.clause.things[wins].at;
            let object = (at + 1..self.clause.tags.len()).find(|&next| {
                !matches!(
                    self.clause.tags[next],
                    Tag::Cue(Cue::Most | Cue::Least | Cue::First | Cue::Last | Cue::Of | Cue::At)
                        | Tag::Filter(Filter::Among(Field::Year, _))
                        | Tag::Number(_)
                        | Tag::Threshold(_)
                )
            });
            let is_edition = self.filters_on(Field::Year) || self.filters_on(Field::Season);
            let names_tournament = (0..self.clause.tags.len()).any(|at| self.clause.names_tournament(at));
            let is_noun = self.clause.cue_at(at) == Some(Cue::Winner);
            let has_finals = || !lexicon.values(Field::Year, &Filter::is(Field::Finish, 1)).is_empty();
            let of_matches = self.speaks_of(Field::Match)
                || self.names(Field::Team).len() > 1
                || self.clause.has(Cue::Against)
                || self.clause.has(Cue::Margin)
                || self.filters_on(Field::Round)
                || !self.names(Field::Stage).is_empty()
                || self.event().is_some();
            let asks_champion = (matches!(self.ask, Ask::Who | Ask::YesNo) && is_edition
                || self.ask == Ask::When && self.clause.filters.is_empty())
                && self.clause.pick.is_none()
                && has_finals();
            let takes_tournament = object.is_some_and(|object| self.clause.names_tournament(object))
                || self
                    .clause
                    .nouns
                    .iter()
                    .any(|&(field, at)| field == Field::Season && self.clause.names_tournament(at));
            if !of_matches
                && (takes_tournament
                    || asks_champion
                    || is_noun
                        && (names_tournament
                            || is_edition
                            || self.clause.filters.is_empty() && self.clause.names.is_empty() && has_finals()))
            {
                let threshold = self
                    .clause
                    .counted
                    .take_if(|(field, _)| *field == Field::Season)
                    .and_then(|(_, threshold)| threshold);
                let thing = &mut self.clause.things[wins];
                (thing.filters, thing.threshold) = (vec![Filter::is(Field::Finish, 1)], thing.threshold.or(threshold));
            }
        }
        let is_of_matches = self.speaks_of(Field::Match)
            || self.clause.things.iter().any(|thing| !thing.is_event())
            || self.clause.has(Cue::Results)
            || self.ask == Ask::Count && self.names(Field::Player).is_empty();
        let bare_shootout = |thing: &&mut Thing| {
            thing.kinds == bit(Kind::ShootoutKick) && thing.filters == [Filter::is(Field::Shootout, 1)]
        };
        self.clause
            .things
            .iter_mut()
            .filter(bare_shootout)
            .filter(|_| is_of_matches)
            .for_each(|thing| (thing.kinds, thing.roles) = (0, [Field::Team; 2]));
        self.suffered = self.event().is_some_and(|thing| thing.is_suffered);
        Ok(())
    }

    fn settle_filters(&mut self, lexicon: &dyn Lexicon) {
        let extra_time = Filter::Among(
            Field::Period,
            [Period::ExtraFirst, Period::ExtraSecond].map(|period| Span::only(period as i64)).into(),
        );
        let has_event = self.event().is_some();
        let names_competition = !self.names(Field::Competition).is_empty();
        let has_result = self.clause.things.iter().any(|thing| thing.has(Field::Result));
        for filter in &mut self.clause.filters {
            match &*filter {
                _ if *filter == extra_time && !has_event => *filter = Filter::is(Field::ExtraTime, 1),
                Filter::Among(Field::Year, spans)
                    if names_competition
                        && spans[0].low == spans[0].high
                        && lexicon.knows(Field::Season, &[&spans[0].low.to_string()]) =>
                {
                    let edition = Filter::exactly(Field::Season, spans[0].low.to_string());
                    if !lexicon.values(Field::Season, &edition).is_empty() {
                        *filter = edition;
                    }
                }
                // People give the winner's goals first, whoever was at home.
                Filter::Among(Field::Score, spans) if !self.clause.tags.contains(&Tag::Given(filter.clone())) => {
                    let (a, b) = (spans[0].low / 100, spans[0].low % 100);
                    *filter = Filter::Among(
                        Field::Score,
                        if a == b { spans.clone() } else { vec![spans[0], Span::only(b * 100 + a)] },
                    );
                }
                Filter::Among(Field::Men, _) if !has_event && has_result => {
                    let sent_off = Filter::kinds([Kind::SecondYellow, Kind::RedCard]);
                    *filter = Filter::Count(Box::new(Condition {
                        subject: Subject::Events,
                        filter: sent_off,
                        per: vec![Field::Team, Field::Match],
                        span: Span::at_least(1),
                    }));
                }
                _ => {}
            }
        }
        let is_sub = self.event().is_some_and(|thing| thing.kinds == bit(Kind::Substitution));
        if !is_sub && self.filters_on(Field::HalfTime) {
            self.clause.filters.push(Filter::kinds([Kind::Substitution]));
        }
    }

    /// The field of the person whom a verb leaves unnamed: "who replaced Jota", "who did Jota replace".
    fn open_role(&self, thing: &Thing, of: Field) -> Field {
        let subject_named = self
            .names(of)
            .iter()
            .any(|name| name.at < thing.at && self.clause.cue_before(name.at) != Some(Cue::Against));
        thing.roles[usize::from(subject_named)]
    }

    fn choose_target(&mut self) -> Result<(), String> {
        let clause = &self.clause;
        let has_comparative = matches!(clause.pick, Some((Pick::Top | Pick::Bottom, _)));
        self.compared = [Field::Player, Field::Team].into_iter().find(|&field| {
            let names = self.names(field);
            let joined_by = |cue| names.len() > 1 && clause.cue_before(names[1].at) == Some(cue);
            let is_opposed = joined_by(Cue::Versus) && field == Field::Player && self.event().is_some();
            is_opposed
                || names.len() > 1
                    && (clause.has(Cue::Compare) || has_comparative && (joined_by(Cue::Or) || clause.has(Cue::Than)))
        });
        if clause.has(Cue::Than) && self.compared.is_none() {
            return Err("pressbox compares two players or two teams, or a count with a number.".into());
        }
        let first_thing = clause
            .things
            .iter()
            .filter(|thing| thing.is_event() || !thing.filters.is_empty())
            .map(|thing| thing.at)
            .min();
        let counts_thing = self.ask == Ask::Count
            && (clause.has(Cue::HowOften)
                || first_thing.is_some_and(|thing| {
                    clause.nouns.iter().all(|&(_, noun)| {
                        thing < noun || clause.tags[..noun].iter().all(|tag| *tag != Tag::Cue(Cue::HowMany))
                    })
                }));
        // After an event, "match" only says where it happened: "the latest goal in a group match".
        let is_setting = |&(field, at): &(Field, usize)| {
            let follows = |thing: &Thing| {
                thing.at < at
                    && clause.cue_before(at) != Some(Cue::Which)
                    && !(has_comparative && thing.at + 1 == at && self.ask != Ask::Who)
            };
            field == Field::Match
                && (clause.things.iter().any(follows) && (self.event().is_some() || self.ask == Ask::Who)
                    || matches!(self.ask, Ask::When | Ask::Where | Ask::YesNo))
        };
        let nouns: Vec<Field> = clause.nouns.iter().filter(|noun| !is_setting(noun)).map(|&(field, _)| field).collect();
        let is_plain = |field: &Field| {
            matches!(field, Field::Player | Field::Team | Field::Match | Field::Season | Field::Year | Field::Minute)
        };
        let asked = clause
            .nouns
            .iter()
            .find(|&&(_, at)| matches!(clause.cue_before(at), Some(Cue::Which | Cue::HowMany)))
            .map(|&(field, _)| field);
        let wants_results = clause.has(Cue::Results) && !self.speaks_of(Field::Finish) && self.ask != Ask::Count;
        let mut target = asked
            .or(nouns.iter().copied().find(|field| !is_plain(field)))
            .or(nouns.first().copied())
            .filter(|_| !counts_thing);
        if let Some(unused) = nouns.iter().find(|&&field| {
            !is_plain(&field)
                && Some(field) != target
                && !wants_results
                && !(field == Field::Opponent && self.ask == Ask::Count)
        }) {
            return Err(format!("pressbox cannot tell what \"{unused}\" asks for here; ask for one thing at a time."));
        }
        if clause.has(Cue::Host) && self.names(Field::Country).is_empty() && matches!(target, None | Some(Field::Team))
        {
            target = Some(Field::Country);
        }
        let only_edition =
            clause.filters.iter().all(|filter| matches!(filter.field(), Some(Field::Year | Field::Season)))
                && clause.names.iter().all(|name| name.field == Field::Competition);
        let names_tournament = (0..clause.tags.len()).any(|at| clause.names_tournament(at));
        let about_teams = !self.is_about_events() && !self.filters_on_level(Level::Player) && !self.is_asking_squad()
            || self.suffered
                && self
                    .event()
                    .is_some_and(|thing| thing.roles[0] == Field::Player && thing.kinds & bit(Kind::Foul) == 0)
            || self.event().is_some_and(|thing| thing.kinds == bit(Kind::Corner) && thing.roles[0] == Field::Player);
        let by_default = if about_teams { Field::Team } else { Field::Player };
        self.target = match (self.compared.or(target), self.ask) {
            (Some(Field::Team | Field::Year | Field::Opponent), _) if wants_results => Some(Field::Match),
            (Some(Field::Match), Ask::Who) => Some(by_default),
            (Some(target), _) => Some(target),
            (None, Ask::Who) => Some(by_default),
            (None, Ask::Where) => Some(if names_tournament && only_edition && !self.speaks_of(Field::Match) {
                Field::Country
            } else {
                Field::Venue
            }),
            (None, Ask::When)
                if self.event().is_none()
                    && !self.speaks_of(Field::Match)
                    && self.names(Field::Team).len() < 2
                    && (names_tournament
                        || clause.things.iter().any(|thing| thing.has(Field::Finish))
                        || clause.names.len() == 1
                            && clause.filters.is_empty()
                            && clause.pick.is_none()
                            && !self.names(Field::Player).is_empty()) =>
            {
                Some(Field::Year)
            }
            _ if clause.has(Cue::Margin) => Some(Field::Match),
            (None, Ask::List) if clause.feat && clause.group.is_none() && self.names(Field::Player).is_empty() => {
                Some(Field::Player)
            }
            _ if has_comparative && clause.group.is_some() && clause.unit.is_none() => clause.group,
            _ if has_comparative && clause.group.is_none() => {
                Some(if clause.unit == Some(Field::Match) && self.names(Field::Player).is_empty() {
                    Field::Match
                } else {
                    by_default
                })
            }
            _ if clause
                .things
                .iter()
                .any(|thing| thing.has(Field::Finish) || clause.cue_at(thing.at) == Some(Cue::Winner))
                && self.ask == Ask::List
                && self.names(Field::Team).is_empty() =>
            {
                Some(Field::Team)
            }
            _ => None,
        };
        Ok(())
    }

    fn filters_on_level(&self, level: Level) -> bool {
        self.clause.filters.iter().any(|filter| filter.level() == level)
    }

    /// "who played for Brazil", not "who played Brazil".
    fn is_asking_squad(&self) -> bool {
        let plays = self.clause.things.iter().any(|thing| !thing.is_event() && thing.filters.is_empty());
        plays && self.clause.has(Cue::For) && self.names(Field::Player).is_empty()
            || self.clause.things.iter().any(|thing| thing.has(Field::Played))
    }

    /// A word such as "player" or "team" as the field that it means beside this question's verb.
    fn in_role(&self, field: Field) -> Field {
        let clause = &self.clause;
        let dangling_against = (0..clause.tags.len()).any(|at| {
            clause.cue_at(at) == Some(Cue::Against) && !matches!(clause.tags.get(at + 1), Some(Tag::Name(..)))
        });
        let verb = clause.things.iter().find(|thing| !thing.is_event() && thing.roles[0] != thing.roles[1]);
        match field {
            Field::Player => self.event().map_or(field, |thing| {
                if self.compared.is_some() { thing.roles[0] } else { self.open_role(thing, field) }
            }),
            Field::Team if dangling_against != self.suffered => Field::Opponent,
            Field::Team if self.compared.is_none() && self.event().is_none() => {
                verb.map_or(field, |thing| self.open_role(thing, field))
            }
            _ => field,
        }
    }

    fn name_filters(&self) -> Vec<Filter> {
        let clause = &self.clause;
        let role_in =
            |name: &Name, thing: &Thing| thing.roles[usize::from(name.at > thing.at && self.compared.is_none())];
        let verb = clause.things.iter().find(|thing| !thing.is_event() && thing.roles[0] != thing.roles[1]);
        let teams = self.names(Field::Team);
        let between =
            |a: &Name, b: &Name| (b.at - a.at <= 2).then(|| clause.cue_before(b.at).filter(|_| b.at - a.at == 2));
        let is_fixture = self.compared.is_none()
            && matches!(teams[..], [a, b] if match between(a, b) {
                Some(None | Some(Cue::Versus)) => clause.cue_before(a.at) != Some(Cue::For),
                Some(Some(Cue::And)) => clause.cue_before(a.at) == Some(Cue::Between) || verb.is_some_and(|thing| thing.filters.is_empty()) || clause.has(Cue::Results) || clause.has(Cue::Versus),
                Some(Some(Cue::Against)) => clause.cue_before(a.at) == Some(Cue::In) || self.ask == Ask::Who && self.event().is_none() && clause.cue_before(a.at) != Some(Cue::For),
                _ => false,
            });
        let mut filters: Vec<(Field, Filter)> = Vec::new();
        for name in &clause.names {
            let cue = clause.cue_before(name.at);
            let mut field = match name.field {
                Field::Player => self.event().map_or(Field::Player, |thing| role_in(name, thing)),
                Field::Team if is_fixture && !name.excluded => continue,
                Field::Team if self.compared == Some(Field::Team) && cue != Some(Cue::Against) => Field::Team,
                Field::Team
                    if matches!(cue, Some(Cue::And | Cue::Or))
                        && filters.last().is_some_and(|(field, _)| field.is_team()) =>
                {
                    filters.last().map_or(Field::Team, |(field, _)| self.turned(*field))
                }
                Field::Team if matches!(cue, Some(Cue::Against | Cue::Versus)) => Field::Opponent,
                Field::Team if cue == Some(Cue::At) => Field::Home,
                Field::Team
                    if matches!(cue, Some(Cue::For | Cue::By))
                        && !self
                            .clause
                            .things
                            .iter()
                            .any(|thing| thing.is_event() && thing.has_passive && thing.is_suffered) =>
                {
                    Field::Team
                }
                Field::Team if cue == Some(Cue::By) && self.suffered => Field::Opponent,
                Field::Team
                    if !name.excluded && filters.iter().any(|(field, _)| *field == self.turned(Field::Team)) =>
                {
                    Field::Opponent
                }
                Field::Team => verb
                    .filter(|thing| name.at == thing.at + 1 || name.at < thing.at || cue == Some(Cue::By))
                    .map_or(Field::Team, |thing| role_in(name, thing)),
                field => field,
            };
            field = self.turned(field);
            let filter = if name.excluded { name.filter(field).not() } else { name.filter(field) };
            match filters
                .iter_mut()
                .find(|(known, part)| *known == field && !name.excluded && !matches!(part, Filter::Not(_)))
            {
                Some((_, known)) => *known = Filter::or([known.clone(), filter]),
                None => filters.push((field, filter)),
            }
        }
        let mut filters: Vec<Filter> = filters.into_iter().map(|(_, filter)| filter).collect();
        if let (true, [a, b]) = (is_fixture, &teams[..]) {
            let one_way = |a: &Name, b: &Name| Filter::and([a.filter(Field::Team), b.filter(Field::Opponent)]);
            let is_symmetric = self.is_about_events()
                || self.target.is_some_and(|field| field.level() > Level::Match)
                || clause.group.is_some();
            filters.push(if is_symmetric { Filter::or([one_way(a, b), one_way(b, a)]) } else { one_way(a, b) });
        }
        filters
    }

    fn turned(&self, field: Field) -> Field {
        match field {
            Field::Team if self.suffered => Field::Opponent,
            Field::Opponent if self.suffered => Field::Team,
            field => field,
        }
    }

    /// Goals as on the scoreboard, unless the question is about the players who scored them.
    fn is_scoreboard(&self, thing: &Thing, fields: &[Field]) -> bool {
        let is_personal = fields.iter().any(|field| field.is_person() || field.level() == Level::Player)
            || self.filters_on_level(Level::Player)
            || !self.names(Field::Player).is_empty();
        let by_state = [Field::Opener, Field::Equaliser, Field::Winner].iter().any(|&field| thing.has(field));
        thing.kinds == GOALS
            && (!is_personal || by_state && self.clause.pick.is_none() && self.names(Field::Player).is_empty())
    }

    fn counted_as(&self, thing: &Thing, fields: &[Field]) -> (Subject, Filter) {
        match self.is_scoreboard(thing, fields) {
            true => (Subject::Goals, thing.filter(true)),
            false if thing.kinds == GOALS => {
                (Subject::Events, Thing { kinds: bit(Kind::Goal), ..thing.clone() }.filter(false))
            }
            false => (if thing.is_event() { Subject::Events } else { Subject::Matches }, thing.filter(false)),
        }
    }

    fn query(&self, notes: &mut Vec<String>) -> Result<Query, String> {
        let target = self.target.map(|field| self.in_role(field));
        let group = self.clause.group.map(|field| self.in_role(field));
        let mut scope = [self.clause.filters.clone(), self.name_filters()].concat();
        let shown: Vec<Field> = target.into_iter().chain(group).collect();
        let events: Vec<&Thing> = self.clause.things.iter().filter(|thing| thing.is_event()).collect();
        let is_pair = events.len() > 1
            && !self.clause.has(Cue::Or)
            && self.clause.pick.is_none()
            && (self.clause.unit.is_some() || self.ask == Ask::YesNo || target.is_some());
        if events.len() > 1
            && !is_pair
            && events.iter().any(|thing| {
                thing.roles != events[0].roles
                    || self.clause.pick.is_some() && !self.clause.has(Cue::And) && !self.clause.has(Cue::Or)
            })
        {
            return Err("The question counts two different things at once; ask for one at a time.".into());
        }
        let (counted, plain): (Vec<&Thing>, Vec<&Thing>) =
            self.clause.things.iter().partition(|thing| thing.threshold.is_some() || is_pair && thing.is_event());
        let (plain_events, outcomes): (Vec<&Thing>, Vec<&Thing>) =
            plain.into_iter().partition(|thing| thing.is_event());
        scope.extend(outcomes.iter().map(|thing| thing.filter(false)));
        if self.suffered {
            scope = scope.iter().flat_map(Filter::parts).map(from_the_other_side).collect::<Result<_, _>>()?;
        }
        let mut subject = None;
        let mut parts = Vec::new();
        if let [only] = plain_events[..] {
            let (own, filter) = self.counted_as(only, &shown);
            subject = Some(own);
            parts.push(filter);
        } else if !plain_events.is_empty() {
            subject = Some(Subject::Events);
            parts.push(Filter::or(plain_events.iter().map(|thing| self.counted_as(thing, &[Field::Player]).1)));
        }
        let conditions = self.conditions(&counted, target, &mut scope, &mut subject, &mut parts)?;
        parts.extend(scope.into_iter().chain(conditions));
        let mut filter = Filter::and(parts);
        let finest = shown.iter().map(|field| field.level()).chain([filter.level()]).max().unwrap_or(Level::Match);
        let lists_events = self.ask == Ask::List
            && shown.is_empty()
            && self.clause.things.is_empty()
            && !self.clause.has(Cue::Results)
            && self.clause.pick.is_none();
        let subject = subject.unwrap_or(match finest {
            Level::Player if lists_events => Query::usual_subject(&filter),
            Level::Player => Subject::Players,
            Level::Event => Subject::Events,
            _ => Subject::Matches,
        });
        // A squad lists those who did not play as well.
        let says_played = self
            .clause
            .things
            .iter()
            .any(|thing| !thing.is_event() && (!self.clause.has(Cue::For) || self.clause.has(Cue::Against)))
            || self.speaks_of(Field::Match)
            || self.ask == Ask::Count && target.is_none();
        if subject == Subject::Players && says_played && !filter.fields().contains(&Field::Role) {
            filter = Filter::and([filter, Filter::is(Field::Played, 1)]);
        }
        self.shape(Query::new(subject, filter, Show::Events), target, group, notes)
    }

    /// Thresholds, denials and pairs, each as a count for whoever is asked about.
    fn conditions(
        &self,
        counted: &[&Thing],
        target: Option<Field>,
        scope: &mut Vec<Filter>,
        subject: &mut Option<Subject>,
        parts: &mut Vec<Filter>,
    ) -> Result<Vec<Filter>, String> {
        let clause = &self.clause;
        let of_person = !self.names(Field::Player).is_empty();
        let of_team = self.names(Field::Team).len() == 1;
        let mut per = match target {
            _ if clause.feat => vec![Field::Player, Field::Match],
            Some(Field::Match) | None if of_person => vec![Field::Player],
            Some(Field::Match) | None => {
                if of_team {
                    vec![self.turned(Field::Team)]
                } else {
                    Vec::new()
                }
            }
            Some(field) if field.is_person() => vec![Field::Player],
            Some(field) => vec![field],
        };
        // "Scored twice" and "scored 5 against" are about one match, unless something longer is named.
        let by_match = matches!(target, Some(Field::Match) | None) && (self.ask != Ask::YesNo || per.is_empty())
            || clause.has(Cue::Times) && counted.iter().any(|thing| thing.kinds & bit(Kind::Goal) != 0);
        per.extend(clause.unit.or(by_match.then_some(Field::Match)).filter(|unit| !per.contains(unit)));
        let denied_names: Vec<Filter> =
            clause.names.iter().filter(|name| name.denied).map(|name| name.filter(name.field)).collect();
        let inner_scope = scope.clone();
        let mut conditions = Vec::new();
        let mut add = |own: Subject, filter: Filter, per: Vec<Field>, span: Span| {
            let filter = Filter::and([filter].into_iter().chain(
                inner_scope.iter().filter(|part| own.level() == Level::Event || part.level() < Level::Event).cloned(),
            ));
            let own = if own == Subject::Matches && (per.contains(&Field::Player) || filter.level() == Level::Player) {
                Subject::Players
            } else {
                own
            };
            let filter =
                if own == Subject::Players { Filter::and([filter, Filter::is(Field::Played, 1)]) } else { filter };
            let per = if per.is_empty() { vec![Field::Match] } else { per };
            conditions.push(Filter::Count(Box::new(Condition { subject: own, filter, per, span })));
        };
        for thing in counted {
            let (own, filter) = self.counted_as(thing, &per);
            let span = thing.threshold.unwrap_or(Span::at_least(1));
            let span = if clause.has(Cue::Times) && span.low > 0 && span.low == span.high {
                Span::at_least(span.low)
            } else {
                span
            };
            if !thing.is_event() && thing.is_denied() && per.contains(&Field::Match) {
                parts.push(filter.not());
                continue;
            }
            let per = per
                .iter()
                .map(|&field| if field == Field::Player && thing.is_event() { thing.roles[0] } else { field })
                .collect();
            add(own, filter.clone(), per, span);
            // Where the things themselves are the best evidence, they are the rows.
            if counted.len() == 1
                && subject.is_none()
                && thing.is_event()
                && span.low > 0
                && (clause.feat || !matches!(target, Some(Field::Match) | None))
            {
                *subject = Some(own);
                parts.push(filter);
            }
        }
        match clause.counted {
            Some((Field::Match, Some(span))) => add(
                Subject::Matches,
                Filter::ALL,
                per.iter().copied().filter(|&field| field != Field::Match).collect(),
                span,
            ),
            Some((field, Some(_))) => {
                return Err(format!(
                    "pressbox cannot yet set a threshold on the number of {field}s; rank them with \"most\" instead."
                ));
            }
            _ if !denied_names.is_empty() && counted.is_empty() && per != [Field::Match] => {
                add(Subject::Matches, Filter::ALL, per.clone(), Span::only(0))
            }
            _ if !denied_names.is_empty() && counted.is_empty() => {
                return Err("To leave a team or a player out, say \"excluding\".".into());
            }
            _ => {}
        }
        if subject.is_none() && !conditions.is_empty() {
            *subject = Some(if per.contains(&Field::Player) { Subject::Players } else { Subject::Matches });
            let level = subject.map_or(Level::Side, Subject::level);
            // "Teams that never beat Brazil" includes those that never met Brazil.
            let never = counted.iter().any(|thing| thing.is_denied() && !thing.is_event() && thing.filters.is_empty())
                && !per.contains(&Field::Match);
            scope.retain(|part| {
                part.level() <= level
                    && !denied_names.contains(part)
                    && !(never && (part.level() == Level::Side || part.field() == Some(Field::Round)))
            });
        }
        Ok(conditions)
    }

    /// Chooses what to show, and how to measure it.
    fn shape(
        &self,
        mut query: Query,
        target: Option<Field>,
        group: Option<Field>,
        notes: &mut Vec<String>,
    ) -> Result<Query, String> {
        let clause = &self.clause;
        let is_event = query.subject.level() == Level::Event;
        let feats = clause.feat.then_some(Measure::Distinct(Field::Appearance));
        let of_counted = |field: Field| match field {
            Field::Attendance | Field::Minutes => Measure::Sum(field),
            Field::Match if !is_event => Measure::Rows,
            field => Measure::Distinct(self.in_role(field)),
        };
        let measure = feats
            .or(clause.counted.filter(|(_, threshold)| threshold.is_none()).map(|(field, _)| of_counted(field)))
            .unwrap_or(Measure::Rows);
        let ranked = clause.pick.filter(|(pick, _)| matches!(pick, Pick::Top | Pick::Bottom));
        query.pick = match clause.pick {
            Some((Pick::First, count)) if !is_event => Some((Pick::Oldest, count)),
            Some((Pick::Last, count)) if !is_event => Some((Pick::Newest, count)),
            pick => pick,
        };
        let is_alone = clause.things.is_empty()
            && clause.pick.is_none()
            && self.ask != Ask::Count
            && self.ask != Ask::YesNo
            && !clause.has(Cue::Results)
            && clause.nouns.is_empty()
            && group.is_none();
        let is_one_name = matches!(&clause.names[..], [name] if matches!(name.field, Field::Player | Field::Team) && !name.text.contains(" / "));
        if is_alone
            && (is_one_name
                && clause.filters.is_empty()
                && matches!(self.ask, Ask::List | Ask::Who)
                && !clause.has(Cue::Against)
                && !clause.has(Cue::Versus)
                && !clause.has(Cue::At)
                || clause.has(Cue::Profile))
        {
            let subject = Query::usual_subject(&query.filter);
            return Ok(Query::new(subject, query.filter, Show::Profile));
        }
        if clause.has(Cue::Margin) {
            let has_result = query.filter.fields().contains(&Field::Result);
            query.filter = Filter::and(
                [query.filter].into_iter().chain((!has_result).then(|| Filter::is(Field::Result, Verdict::Won as i64))),
            );
            let lost = query.filter.parts().contains(&Filter::is(Field::Result, Verdict::Lost as i64));
            let by = target.unwrap_or(Field::Match);
            let pick = Some((if lost { Pick::Bottom } else { Pick::Top }, clause.pick.map_or(1, |(_, count)| count)));
            return Ok(Query {
                show: Show::Table(by),
                measure: Measure::Sum(Field::Margin),
                per: (by != Field::Match && !lost).then_some(Field::Match),
                pick,
                ..query
            });
        }
        query.show = match (ranked, target, group, self.ask) {
            (Some(_), Some(field @ (Field::Attendance | Field::Minutes)), ..) => {
                query.measure = Measure::Sum(field);
                Show::Table(if field == Field::Minutes { Field::Player } else { Field::Match })
            }
            (Some(_), _, Some(by), _) if clause.unit.is_some() => {
                (query.measure, query.per, query.pick) = (measure, clause.unit, None);
                Show::Table(by)
            }
            (Some(_), Some(by), Some(other), _) if by != other => {
                return Err("pressbox ranks within one group at a time; name the year or the team.".into());
            }
            (Some(_), Some(by), ..) => {
                query.measure = measure;
                query.per = clause.unit.filter(|&unit| unit != by && !clause.feat && is_event);
                query.leader =
                    self.compared.filter(|_| self.ask == Ask::YesNo).map(|field| self.names(field)[0].text.clone());
                if self.ask == Ask::YesNo && query.leader.is_none() {
                    return Err("Ask \"who has the most\" to see who leads.".into());
                }
                Show::Table(by)
            }
            (None, Some(by), None, _) if self.compared.is_some() => {
                query.pick = Some((Pick::Top, 1));
                Show::Table(by)
            }
            (_, _, Some(by), _) => {
                query.measure =
                    target.filter(|&field| self.ask == Ask::Count && field != by).map_or(measure, of_counted);
                Show::Table(by)
            }
            // "French players and how many goals they scored".
            (_, Some(by), _, Ask::List) if clause.has(Cue::HowMany) => Show::Table(by),
            (_, target, _, Ask::Count) => {
                query.measure = target.map_or(measure, of_counted);
                Show::Count
            }
            (.., Ask::YesNo) => Show::YesNo,
            (_, Some(Field::Match), ..) => Show::Matches,
            (_, Some(_), _, Ask::List | Ask::Who) if clause.has(Cue::When) && clause.has(Cue::And) => {
                Query::listing(query.subject, Filter::ALL).show
            }
            (_, Some(field), ..) => Show::Values(field),
            _ if clause.has(Cue::Results) || self.ask == Ask::When && !is_event => Show::Matches,
            _ if query.subject == Subject::Players && !self.names(Field::Player).is_empty() => Show::Matches,
            _ => Query::usual_show(query.subject),
        };
        if ranked.is_some() && !matches!(query.show, Show::Table(_)) {
            return Err("pressbox cannot tell what to rank; try \"which player\" or \"which team\".".into());
        }
        if query.filter.fields().contains(&Field::Finish)
            && !self.filters_on(Field::Season)
            && !self.filters_on(Field::Year)
        {
            notes.push("Places come from finals and third-place matches; an edition without them is left out.".into());
        }
        // The reading must be one that the field syntax accepts, and means the same.
        let finest =
            query.filter.level().max(target.into_iter().chain(group).map(Field::level).max().unwrap_or(Level::Match));
        let measured = if let Measure::Distinct(field) | Measure::Sum(field) = query.measure {
            field.level()
        } else {
            Level::Match
        };
        match finest.max(measured) {
            Level::Player if query.subject == Subject::Matches => Ok(Query { subject: Subject::Players, ..query }),
            level if level > query.subject.level() => {
                Err("pressbox cannot put those conditions together; try the field syntax.".into())
            }
            _ => Ok(query),
        }
    }
}
