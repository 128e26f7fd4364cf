//! The parts of the field syntax that shape an answer rather than filter it, and which of them go together.

use super::{Field, Filter, Level, Measure, Pick, Query, Show, Subject};

#[derive(Default)]
pub(super) struct Directives {
    pub subject: Option<Subject>,
    pub show: Option<Show>,
    pub measure: Option<Measure>,
    pub per: Vec<Field>,
    pub pick: Option<(Pick, usize)>,
    pub leader: Option<String>,
    pub prefer: Vec<Filter>,
}

impl Directives {
    pub fn subject_for(&self, filter: &Filter) -> Subject {
        let shown = match self.show {
            Some(Show::Values(field) | Show::Table(field)) => field.level(),
            Some(Show::Events) => Level::Event,
            _ => Level::Match,
        };
        self.subject.unwrap_or(match Query::usual_subject(filter) {
            _ if shown == Level::Event => Subject::Events,
            Subject::Matches if shown == Level::Player => Subject::Players,
            usual => usual,
        })
    }

    pub fn apply(self, query: &mut Query) -> Result<(), String> {
        if let Some(subject) = self.subject.filter(|&subject| subject != query.subject) {
            (query.subject, query.show) = (subject, Query::usual_show(subject));
        }
        query.show = self.show.unwrap_or(
            if self.measure.is_some() && query.show == Query::usual_show(query.subject) {
                Show::Count
            } else {
                query.show
            },
        );
        query.measure = self.measure.unwrap_or(query.measure);
        query.per = self.per.first().copied().or(query.per);
        query.pick = self.pick.or(query.pick);
        query.leader = self.leader.or(query.leader.take());
        query.prefer.extend(self.prefer);
        if query.show == Show::Passages {
            query.subject = Subject::Matches;
            return Ok(());
        }
        fit(
            query.subject,
            &[query.filter.fields(), query.shaping_fields()].concat(),
        )?;
        let is_table = matches!(query.show, Show::Table(_));
        match query.pick {
            Some((pick @ (Pick::Top | Pick::Bottom), _)) if !is_table => Err(format!(
                "{pick}: ranks a table; add by:player, by:team or the like"
            )),
            Some((pick @ (Pick::First | Pick::Last), _))
                if query.subject.level() != Level::Event =>
            {
                Err(format!(
                    "{pick}: orders events by the clock; for matches use oldest: or newest:"
                ))
            }
            _ if !is_table && (query.per.is_some() || query.leader.is_some()) => {
                Err("per: and leader: need a table; add by:player, by:team or the like".into())
            }
            _ if query.show == Show::Events && query.subject.level() != Level::Event => {
                Err(format!("of:{} has no events to show", query.subject))
            }
            _ if matches!(query.measure, Measure::Sum(field) if field.is_text()) => {
                Err("sum: needs a field that holds a number".into())
            }
            _ => Ok(()),
        }
    }
}

pub(super) fn fit(subject: Subject, fields: &[Field]) -> Result<(), String> {
    match fields.iter().find(|field| field.level() > subject.level()) {
        Some(field) => Err(format!(
            "`{field}` is not a field of {subject}; leave out of:{subject}, or put it inside count(...)"
        )),
        None => Ok(()),
    }
}
