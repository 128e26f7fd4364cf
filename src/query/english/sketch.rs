//! What a question has been found to ask so far. It becomes one stage of a query.

use crate::plan::{
    self, End, Field, Filter, Keep, Level, Link, Order, Places, Relation, Rows, Setting, Span,
    Subject,
};
use crate::query::stage::{self, Form, Stage};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Show {
    Events,
    Matches,
    Count,
    YesNo,
    Values(Field),
    Table(Field),
    Profile,
    Passages,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Measure {
    Rows,
    Distinct(Field),
    Sum(Field),
}

/// Which few to keep: of a table by its measure, of events by the clock, or of anything by date.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Pick {
    Top,
    Bottom,
    First,
    Last,
    Oldest,
    Newest,
}

#[derive(Clone, Debug)]
pub(super) struct Sketch {
    pub subject: Subject,
    pub filter: Filter,
    pub show: Show,
    pub measure: Measure,
    pub per: Option<Field>,
    pub pick: Option<(Pick, usize)>,
    pub leader: Option<String>,
    pub prefer: Vec<Filter>,
}

/// Passes a row if the number of rows like it, alike in each field of `per`, lies in `span`.
pub(super) fn count_of(subject: Subject, filter: Filter, per: Vec<Field>, span: Span) -> Filter {
    Filter::related(
        Relation::Count(span),
        Rows::new(subject, filter),
        Link::per(per),
    )
}

impl Sketch {
    pub fn new(subject: Subject, filter: Filter, show: Show) -> Sketch {
        Sketch {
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

    pub fn usual_subject(filter: &Filter) -> Subject {
        Subject::usual(filter, Setting::default())
    }

    pub fn usual_show(subject: Subject) -> Show {
        match subject.level() {
            Level::Player => Show::Values(Field::Player),
            _ => Sketch::listing(subject),
        }
    }

    pub fn listing(subject: Subject) -> Show {
        if subject.level() == Level::Event {
            Show::Events
        } else {
            Show::Matches
        }
    }

    /// The fields that the rows are grouped, named or measured by.
    pub fn shaping_fields(&self) -> Vec<Field> {
        let shown = match self.show {
            Show::Values(field) | Show::Table(field) => Some(field),
            _ => None,
        };
        let measured = match self.measure {
            Measure::Distinct(field) | Measure::Sum(field) => Some(field),
            Measure::Rows => None,
        };
        [self.per, shown, measured].into_iter().flatten().collect()
    }
}

impl From<Sketch> for Stage {
    fn from(sketch: Sketch) -> Stage {
        let is_clean_sheet = sketch.subject == Subject::Matches && sketch.filter.is_clean_sheet();
        let mut stage = Stage {
            subject: Some(if is_clean_sheet {
                Subject::Sides
            } else {
                sketch.subject
            }),
            filters: vec![sketch.filter],
            per: sketch.per.into_iter().collect(),
            leader: sketch.leader,
            prefer: sketch.prefer,
            ..Stage::default()
        };

        let form = |form| Some(stage::Show::Form(form));
        match sketch.show {
            usual if usual == Sketch::usual_show(sketch.subject) => {}
            Show::Events => stage.show = form(Form::Events),
            Show::Matches => stage.show = form(Form::Matches),
            Show::Count => stage.show = form(Form::Count),
            Show::YesNo => stage.show = form(Form::YesNo),
            Show::Profile => stage.show = form(Form::Profile),
            Show::Passages => stage.show = form(Form::Passages),
            Show::Values(field) => stage.show = Some(stage::Show::Values(field)),
            Show::Table(field) => stage.by = vec![field],
        }
        stage.measures.extend(match sketch.measure {
            Measure::Rows => None,
            Measure::Distinct(field) => Some(plan::Measure::Distinct(field)),
            Measure::Sum(field) => Some(plan::Measure::sum(field)),
        });

        if let Some((pick, count)) = sketch.pick {
            let places = Places::first(count.try_into().unwrap_or(u32::MAX));
            let keep = |order| Some(Keep::Places(order, places));
            match pick {
                Pick::Top => stage.rank = Some((End::Top, places)),
                Pick::Bottom => stage.rank = Some((End::Bottom, places)),
                Pick::First => stage.keep = keep(Order::First),
                Pick::Last => stage.keep = keep(Order::Last),
                Pick::Oldest => stage.keep = keep(Order::Oldest),
                Pick::Newest => stage.keep = keep(Order::Newest),
            }
        }
        stage
    }
}
