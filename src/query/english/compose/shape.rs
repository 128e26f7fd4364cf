//! Chooses what to show of the rows, and how to measure them.

use super::{Ask, Composer};
use crate::plan::{Field, Filter, Level, Subject, Verdict};
use crate::query::english::sketch::{Measure, Pick, Show, Sketch};
use crate::query::english::vocabulary::Cue;

impl Composer {
    /// Chooses what to show, and how to measure it.
    pub(super) fn shape(
        &self,
        mut query: Sketch,
        target: Option<Field>,
        group: Option<Field>,
        notes: &mut Vec<String>,
    ) -> Result<Sketch, String> {
        let clause = &self.clause;
        let is_event = query.subject.level() == Level::Event;
        let feats = clause.feat.then_some(Measure::Distinct(Field::Appearance));
        let of_counted = |field: Field| match field {
            Field::Attendance | Field::Minutes => Measure::Sum(field),
            Field::Match if !is_event => Measure::Rows,
            field => Measure::Distinct(self.in_role(field)),
        };
        let measure = feats
            .or(clause
                .counted
                .filter(|(_, threshold)| threshold.is_none())
                .map(|(field, _)| of_counted(field)))
            .unwrap_or(Measure::Rows);
        let ranked = clause
            .pick
            .filter(|(pick, _)| matches!(pick, Pick::Top | Pick::Bottom));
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
            let subject = Sketch::usual_subject(&query.filter);
            return Ok(Sketch::new(subject, query.filter, Show::Profile));
        }
        if clause.has(Cue::Margin) {
            let has_result = query.filter.fields().contains(&Field::Result);
            query.filter = Filter::and(
                [query.filter]
                    .into_iter()
                    .chain((!has_result).then(|| Filter::is(Field::Result, Verdict::Won as i64))),
            );
            let lost = query
                .filter
                .parts()
                .contains(&Filter::is(Field::Result, Verdict::Lost as i64));
            let by = target.unwrap_or(Field::Match);
            let pick = Some((
                if lost { Pick::Bottom } else { Pick::Top },
                clause.pick.map_or(1, |(_, count)| count),
            ));
            return Ok(Sketch {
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
                Show::Table(if field == Field::Minutes {
                    Field::Player
                } else {
                    Field::Match
                })
            }
            (Some(_), _, Some(by), _) if clause.unit.is_some() => {
                (query.measure, query.per, query.pick) = (measure, clause.unit, None);
                Show::Table(by)
            }
            (Some(_), Some(by), Some(other), _) if by != other => {
                return Err(
                    "pressbox ranks within one group at a time; name the year or the team.".into(),
                );
            }
            (Some(_), Some(by), ..) => {
                query.measure = measure;
                query.per = clause
                    .unit
                    .filter(|&unit| unit != by && !clause.feat && is_event);
                query.leader = self
                    .compared
                    .filter(|_| self.ask == Ask::YesNo)
                    .map(|field| self.names(field)[0].text.clone());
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
                query.measure = target
                    .filter(|&field| self.ask == Ask::Count && field != by)
                    .map_or(measure, of_counted);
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
            (_, Some(_), _, Ask::List | Ask::Who)
                if clause.has(Cue::When) && clause.has(Cue::And) =>
            {
                Sketch::listing(query.subject)
            }
            (_, Some(field), ..) => Show::Values(field),
            _ if clause.has(Cue::Results) || self.ask == Ask::When && !is_event => Show::Matches,
            _ if query.subject == Subject::Players && !self.names(Field::Player).is_empty() => {
                Show::Matches
            }
            _ => Sketch::usual_show(query.subject),
        };
        if ranked.is_some() && !matches!(query.show, Show::Table(_)) {
            return Err(
                "pressbox cannot tell what to rank; try \"which player\" or \"which team\".".into(),
            );
        }
        if query.filter.fields().contains(&Field::Finish)
            && !self.filters_on(Field::Season)
            && !self.filters_on(Field::Year)
        {
            notes.push("Places come from finals, third-place matches and whole league seasons; an edition without them is left out.".into());
        }
        // "How many assists" names nobody who gave them, and still is not every goal.
        let says_assist = clause
            .things
            .iter()
            .any(|thing| thing.roles[0] == Field::Assist);
        let uses_assist = [query.filter.fields(), query.shaping_fields()]
            .concat()
            .contains(&Field::Assist);
        if says_assist && !uses_assist && is_event && !query.filter.has_subquery() {
            query.filter = Filter::and([query.filter, Filter::Has(Field::Assist)]);
        }
        // The reading must be one that the field syntax accepts, and means the same.
        let fields = query
            .shaping_fields()
            .into_iter()
            .chain(target)
            .chain(group);
        match fields
            .map(Field::level)
            .fold(query.filter.level(), Level::max)
        {
            Level::Player if query.subject == Subject::Matches => Ok(Sketch {
                subject: Subject::Players,
                ..query
            }),
            level if level > query.subject.level() => {
                Err("pressbox cannot put those conditions together; try the field syntax.".into())
            }
            _ => Ok(query),
        }
    }
}
