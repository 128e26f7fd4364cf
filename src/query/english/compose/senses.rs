//! Settles what words such as "won", "conceded" and "extra time" mean beside the rest of the question.

use super::{Ask, Composer};
use crate::model::{Kind, Period};
use crate::plan::{Field, Filter, Level, Span, Subject, Verdict};
use crate::query::Lexicon;
use crate::query::english::sketch::count_of;
use crate::query::english::tag::Tag;
use crate::query::english::thing::{GOALS, Thing, bit};
use crate::query::english::vocabulary::Cue;

impl Composer {
    /// "The goals and the year of every match" asks for columns, which a list of matches or a table has anyway.
    pub(super) fn settle_columns(&mut self) {
        let clause = &mut self.clause;
        let is_listed = |&(field, at): &(Field, usize)| {
            matches!(
                field,
                Field::Year | Field::Season | Field::Date | Field::Minute
            ) && clause.cue_before(at) == Some(Cue::And)
                && !matches!(clause.tags.get(at + 1), Some(Tag::Cue(Cue::Most)))
        };
        let Some(&(column, _)) = clause
            .nouns
            .iter()
            .find(|noun| is_listed(noun))
            .filter(|_| clause.pick.is_none())
        else {
            return;
        };
        if clause.tags.contains(&Tag::Field(Field::Match)) {
            clause.things.retain(|thing| {
                thing.kinds & GOALS != GOALS
                    || !thing.filters.is_empty()
                    || thing.threshold.is_some()
            });
            (clause.nouns, clause.group, self.ask) = (vec![(Field::Match, 0)], None, Ask::List);
        } else if clause.nouns.len() == 1 && clause.things.iter().any(Thing::is_event) {
            clause.group = clause.group.is_none().then_some(column);
            clause.nouns.clear();
        }
    }

    /// Settles what "won", "conceded" and "shoot-out" mean beside the other words.
    pub(super) fn settle_things(&mut self, lexicon: &dyn Lexicon) -> Result<(), String> {
        let won = Filter::is(Field::Result, Verdict::Won as i64);
        if self.clause.has(Cue::Concede) {
            let has_person = !self.names(Field::Player).is_empty() || self.speaks_of(Field::Player);
            for thing in self
                .clause
                .things
                .iter_mut()
                .filter(|thing| thing.is_event())
            {
                if thing.has(Field::Penalty) && thing.kinds & bit(Kind::Attempt) != 0 {
                    (thing.kinds, thing.filters) = (bit(Kind::PenaltyAwarded), Vec::new());
                }
                let commits = thing.kinds & bit(Kind::Foul) != 0;
                if has_person
                    && thing.kinds & bit(Kind::Goal) != 0
                    && self
                        .clause
                        .names
                        .iter()
                        .all(|name| name.field != Field::Team)
                {
                    return Err("pressbox counts goals conceded by teams, not by players.".into());
                }
                thing.is_suffered = !commits;
                thing.roles = [if commits || thing.kinds & bit(Kind::Goal) != 0 {
                    Field::Player
                } else {
                    Field::Other
                }; 2];
            }
        }
        // Corners, penalties and free kicks are won too.
        let can_be_won = |thing: &Thing| {
            thing.kinds == bit(Kind::Corner)
                || thing.is_suffered && thing.kinds & bit(Kind::Foul) != 0
                || thing.has(Field::Penalty) && thing.kinds & bit(Kind::Attempt) != 0
        };
        let wins = self
            .clause
            .things
            .iter()
            .position(|thing| thing.filters == [won.clone()] && thing.roles[1] == Field::Team);
        if let Some(wins) = wins.filter(|_| self.clause.things.iter().any(can_be_won)) {
            let threshold = self.clause.things.remove(wins).threshold;
            for thing in self
                .clause
                .things
                .iter_mut()
                .filter(|thing| can_be_won(thing))
            {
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
            let names_tournament =
                (0..self.clause.tags.len()).any(|at| self.clause.names_tournament(at));
            let is_noun = self.clause.cue_at(at) == Some(Cue::Winner);
            let has_finals = || {
                !lexicon
                    .values(Field::Year, &Filter::is(Field::Finish, 1))
                    .is_empty()
            };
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
            let takes_tournament =
                object.is_some_and(|object| self.clause.names_tournament(object))
                    || self.clause.nouns.iter().any(|&(field, at)| {
                        field == Field::Season && self.clause.names_tournament(at)
                    });
            if !of_matches
                && (takes_tournament
                    || asks_champion
                    || is_noun
                        && (names_tournament
                            || is_edition
                            || self.clause.filters.is_empty()
                                && self.clause.names.is_empty()
                                && has_finals()))
            {
                let threshold = self
                    .clause
                    .counted
                    .take_if(|(field, _)| *field == Field::Season)
                    .and_then(|(_, threshold)| threshold);
                let thing = &mut self.clause.things[wins];
                (thing.filters, thing.threshold) = (
                    vec![Filter::is(Field::Finish, 1)],
                    thing.threshold.or(threshold),
                );
            }
        }
        let is_of_matches = self.speaks_of(Field::Match)
            || self.clause.things.iter().any(|thing| !thing.is_event())
            || self.clause.has(Cue::Results)
            || self.ask == Ask::Count && self.names(Field::Player).is_empty();
        let bare_shootout = |thing: &&mut Thing| {
            thing.kinds == bit(Kind::ShootoutKick)
                && thing.filters == [Filter::is(Field::Shootout, 1)]
        };
        self.clause
            .things
            .iter_mut()
            .filter(bare_shootout)
            .filter(|_| is_of_matches)
            .for_each(|thing| (thing.kinds, thing.roles) = (0, [Field::Team; 2]));
        // A side can win a second leg and lose its shoot-out.
        let things = &mut self.clause.things;
        if things
            .iter()
            .any(|thing| thing.kinds == 0 && thing.has(Field::Shootout))
        {
            for filter in things.iter_mut().flat_map(|thing| &mut thing.filters) {
                for (verdict, has_won) in [(Verdict::Won, 1), (Verdict::Lost, 0)] {
                    *filter = filter.replacing(
                        &Filter::is(Field::Result, verdict as i64),
                        &Filter::is(Field::WonShootout, has_won),
                    );
                }
            }
        }
        self.suffered = self.event().is_some_and(|thing| thing.is_suffered);
        Ok(())
    }

    pub(super) fn settle_filters(&mut self, lexicon: &dyn Lexicon) -> Result<(), String> {
        let extra_time = Filter::Among(
            Field::Period,
            [Period::ExtraFirst, Period::ExtraSecond]
                .map(|period| Span::only(period as i64))
                .into(),
        );
        let has_event = self.event().is_some();
        let names_competition = !self.names(Field::Competition).is_empty();
        let has_result = self
            .clause
            .things
            .iter()
            .any(|thing| thing.has(Field::Result));
        for filter in &mut self.clause.filters {
            match &*filter {
                _ if *filter == extra_time && !has_event => {
                    *filter = Filter::and(
                        [Filter::is(Field::ExtraTime, 1)]
                            .into_iter()
                            .chain(has_result.then(|| Filter::is(Field::Shootout, 0))),
                    );
                }
                _ if has_result
                    && !has_event
                    && filter.level() == Level::Event
                    && filter.field() != Some(Field::Men) =>
                {
                    return Err(
                        "pressbox knows who won a match, but not who won a part of one.".into(),
                    );
                }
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
                Filter::Among(Field::Score, spans)
                    if !self.clause.tags.contains(&Tag::Given(filter.clone())) =>
                {
                    let (a, b) = (spans[0].low / 100, spans[0].low % 100);
                    *filter = Filter::Among(
                        Field::Score,
                        if a == b {
                            spans.clone()
                        } else {
                            vec![spans[0], Span::only(b * 100 + a)]
                        },
                    );
                }
                Filter::Among(Field::Men, _) if !has_event && has_result => {
                    let sent_off = Filter::kinds([Kind::SecondYellow, Kind::RedCard]);
                    *filter = count_of(
                        Subject::Events,
                        sent_off,
                        vec![Field::Team, Field::Match],
                        Span::at_least(1),
                    );
                }
                _ => {}
            }
        }
        let is_sub = self
            .event()
            .is_some_and(|thing| thing.kinds == bit(Kind::Substitution));
        if !is_sub && self.filters_on(Field::HalfTime) {
            self.clause
                .filters
                .push(Filter::kinds([Kind::Substitution]));
        }
        Ok(())
    }
}
