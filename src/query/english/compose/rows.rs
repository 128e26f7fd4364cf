//! Builds the subject and the filter: which rows a question is about.

use super::{Ask, Composer};
use crate::model::Kind;
use crate::plan::{Field, Filter, Level, Span, Subject};
use crate::query::english::sketch::{Measure, Show, Sketch, count_of};
use crate::query::english::thing::{GOALS, Thing, bit};
use crate::query::english::vocabulary::Cue;

/// "Goals conceded at home" are goals that the away side scored.
fn from_the_other_side(filter: &Filter) -> Result<Filter, String> {
    let mirrored = |spans: &[Span], sum: i64| {
        spans
            .iter()
            .rev()
            .map(|span| Span::only(sum - span.low))
            .collect()
    };
    Ok(match filter {
        Filter::Among(Field::Side, spans) => Filter::Among(Field::Side, mirrored(spans, 1)),
        Filter::Among(field @ (Field::Result | Field::State), spans) => {
            Filter::Among(*field, mirrored(spans, 2))
        }
        Filter::Among(Field::Men, spans) => Filter::Among(Field::OpponentMen, spans.clone()),
        Filter::Among(Field::OpponentMen, spans) => Filter::Among(Field::Men, spans.clone()),
        _ if filter
            .fields()
            .iter()
            .any(|field| field.level() == Level::Side && !field.is_team()) =>
        {
            return Err("pressbox cannot put that condition on the side that conceded; name the team instead.".into());
        }
        _ => filter.clone(),
    })
}

/// "Who scored against both France and Spain": each of the two must hold for whoever is asked about.
pub(super) fn for_both(query: Sketch) -> Result<Sketch, String> {
    let per = match (query.show, query.measure) {
        (Show::Values(field), _) | (Show::Count, Measure::Distinct(field)) => Some(field),
        (Show::Matches, _) if query.subject != Subject::Matches => Some(Field::Match),
        _ => None,
    };
    let is_pair = |part: &&Filter| matches!(part.choices(), [a, b] if a.field().is_some() && a.field() == b.field());
    let pairs: Vec<&Filter> = query.filter.parts().iter().filter(is_pair).collect();
    let is_plain = !query
        .filter
        .leaves()
        .iter()
        .any(|leaf| matches!(leaf, Filter::Related(_)))
        && query.pick.is_none();
    let (Some(per), [pair], true) = (per, &pairs[..], is_plain) else {
        return Err(
            "pressbox reads \"both\" only in \"who\" and \"which\"; ask about each of the two."
                .into(),
        );
    };
    let each = pair.choices().iter().map(|choice| {
        let filter = query.filter.replacing(pair, choice);
        count_of(query.subject, filter, vec![per], Span::at_least(1))
    });
    Ok(Sketch {
        filter: Filter::and([query.filter.clone()].into_iter().chain(each)),
        ..query
    })
}

impl Composer {
    /// Goals as on the scoreboard, unless the question is about the players who scored them.
    fn is_scoreboard(&self, thing: &Thing, fields: &[Field]) -> bool {
        let is_personal = fields
            .iter()
            .any(|field| field.is_person() || field.level() == Level::Player)
            || self.filters_on_level(Level::Player)
            || !self.names(Field::Player).is_empty();
        let by_state = [Field::Opener, Field::Equaliser, Field::Winner]
            .iter()
            .any(|&field| thing.has(field));
        thing.kinds == GOALS
            && (!is_personal
                || by_state && self.clause.pick.is_none() && self.names(Field::Player).is_empty())
    }

    fn counted_as(&self, thing: &Thing, fields: &[Field]) -> (Subject, Filter) {
        match self.is_scoreboard(thing, fields) {
            true => (Subject::Goals, thing.filter(true)),
            false if thing.kinds == GOALS => (
                Subject::Events,
                Thing {
                    kinds: bit(Kind::Goal),
                    ..thing.clone()
                }
                .filter(false),
            ),
            false => (
                if thing.is_event() {
                    Subject::Events
                } else {
                    Subject::Matches
                },
                thing.filter(false),
            ),
        }
    }

    pub(super) fn query(&self, notes: &mut Vec<String>) -> Result<Sketch, String> {
        let target = self.target.map(|field| self.in_role(field));
        let group = self.clause.group.map(|field| self.in_role(field));
        let mut scope = [self.clause.filters.clone(), self.name_filters()].concat();
        let shown: Vec<Field> = target.into_iter().chain(group).collect();
        let events: Vec<&Thing> = self
            .clause
            .things
            .iter()
            .filter(|thing| thing.is_event())
            .collect();
        let is_pair = events.len() > 1
            && !self.clause.has(Cue::Or)
            && self.clause.pick.is_none()
            && (self.clause.unit.is_some() || self.ask == Ask::YesNo || target.is_some());
        if events.len() > 1
            && !is_pair
            && events.iter().any(|thing| {
                thing.roles != events[0].roles
                    || self.clause.pick.is_some()
                        && !self.clause.has(Cue::And)
                        && !self.clause.has(Cue::Or)
            })
        {
            return Err(
                "The question counts two different things at once; ask for one at a time.".into(),
            );
        }
        let (counted, plain): (Vec<&Thing>, Vec<&Thing>) = self
            .clause
            .things
            .iter()
            .partition(|thing| thing.threshold.is_some() || is_pair && thing.is_event());
        let (plain_events, outcomes): (Vec<&Thing>, Vec<&Thing>) =
            plain.into_iter().partition(|thing| thing.is_event());
        scope.extend(outcomes.iter().map(|thing| thing.filter(false)));
        if self.suffered {
            scope = scope
                .iter()
                .flat_map(Filter::parts)
                .map(from_the_other_side)
                .collect::<Result<_, _>>()?;
        }
        let mut subject = None;
        let mut parts = Vec::new();
        if let [only] = plain_events[..] {
            let (own, filter) = self.counted_as(only, &shown);
            subject = Some(own);
            parts.push(filter);
        } else if !plain_events.is_empty() {
            subject = Some(Subject::Events);
            parts.push(Filter::or(
                plain_events
                    .iter()
                    .map(|thing| self.counted_as(thing, &[Field::Player]).1),
            ));
        }
        let conditions = self.conditions(&counted, target, &mut scope, &mut subject, &mut parts)?;
        parts.extend(scope.into_iter().chain(conditions));
        let mut filter = Filter::and(parts);
        let finest = shown
            .iter()
            .map(|field| field.level())
            .chain([filter.level()])
            .max()
            .unwrap_or(Level::Match);
        let lists_events = self.ask == Ask::List
            && shown.is_empty()
            && self.clause.things.is_empty()
            && !self.clause.has(Cue::Results)
            && self.clause.pick.is_none();
        let subject = subject.unwrap_or(match finest {
            Level::Player if lists_events => Sketch::usual_subject(&filter),
            Level::Player => Subject::Players,
            Level::Event => Subject::Events,
            _ => Subject::Matches,
        });
        // A squad lists those who did not play as well.
        let says_played = self.clause.things.iter().any(|thing| {
            !thing.is_event() && (!self.clause.has(Cue::For) || self.clause.has(Cue::Against))
        }) || self.speaks_of(Field::Match)
            || self.ask == Ask::Count && target.is_none();
        if subject == Subject::Players && says_played && !filter.fields().contains(&Field::Role) {
            filter = Filter::and([filter, Filter::is(Field::Played, 1)]);
        }
        self.shape(
            Sketch::new(subject, filter, Show::Events),
            target,
            group,
            notes,
        )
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
        let by_match = matches!(target, Some(Field::Match) | None)
            && (self.ask != Ask::YesNo || per.is_empty())
            || clause.has(Cue::Times)
                && counted
                    .iter()
                    .any(|thing| thing.kinds & bit(Kind::Goal) != 0);
        per.extend(
            clause
                .unit
                .or(by_match.then_some(Field::Match))
                .filter(|unit| !per.contains(unit)),
        );
        let denied_names: Vec<Filter> = clause
            .names
            .iter()
            .filter(|name| name.denied)
            .map(|name| name.filter(name.field))
            .collect();
        let inner_scope = scope.clone();
        let mut conditions = Vec::new();
        let mut add = |own: Subject, filter: Filter, per: Vec<Field>, span: Span| {
            let filter = Filter::and(
                [filter].into_iter().chain(
                    inner_scope
                        .iter()
                        .filter(|part| own.level() == Level::Event || part.level() < Level::Event)
                        .cloned(),
                ),
            );
            let own = if own == Subject::Matches
                && (per.contains(&Field::Player) || filter.level() == Level::Player)
            {
                Subject::Players
            } else {
                own
            };
            let filter = if own == Subject::Players {
                Filter::and([filter, Filter::is(Field::Played, 1)])
            } else {
                filter
            };
            let per = if per.is_empty() {
                vec![Field::Match]
            } else {
                per
            };
            conditions.push(count_of(own, filter, per, span));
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
                .map(|&field| {
                    if field == Field::Player && thing.is_event() {
                        thing.roles[0]
                    } else {
                        field
                    }
                })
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
                per.iter()
                    .copied()
                    .filter(|&field| field != Field::Match)
                    .collect(),
                span,
            ),
            Some((field, Some(_))) => {
                return Err(format!(
                    "pressbox cannot yet set a threshold on the number of {field}s; rank them with \"most\" instead."
                ));
            }
            // The rows would be those of the other players, and not the matches that were asked for.
            _ if per == [Field::Player, Field::Match]
                && self.names(Field::Player).iter().any(|name| name.denied) =>
            {
                return Err("For the matches that a player missed, use the field syntax: team:Oxley without:Roke.".into());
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
            *subject = Some(if per.contains(&Field::Player) {
                Subject::Players
            } else {
                Subject::Matches
            });
            let level = subject.map_or(Level::Side, Subject::level);
            // "Teams that never beat Brazil" includes those that never met Brazil.
            let never = counted
                .iter()
                .any(|thing| thing.is_denied() && !thing.is_event() && thing.filters.is_empty())
                && !per.contains(&Field::Match);
            scope.retain(|part| {
                part.level() <= level
                    && !denied_names.contains(part)
                    && !(never
                        && (part.level() == Level::Side || part.field() == Some(Field::Round)))
            });
        }
        Ok(conditions)
    }
}
