//! What a query asks, as a value. The field syntax is this value written down.
//!
//! ```text
//! Rows ─▶ Rows ─▶ ... ─▶ a list, names, a yes or no
//!  │                 ├─▶ Figures
//!  │                 └─▶ Table ─▶ Cut ─▶ Cut ...
//!  └ a subject, a Filter, then a Window
//! ```

mod field;
mod filter;
pub mod manual;
mod measure;
mod print;
mod rows;
mod shorthand;
mod value;
mod walk;
mod words;

pub(crate) use field::Weekday;
pub use field::{Field, Holds, Level, Moment, Part, Scoreline, SpeakerRole, Verdict};
pub use filter::{Filter, Link, Related, Relation};
pub use measure::{Amount, Comparison, Measure, Operand, Operator, Sign, Stretch};
pub use rows::{Keep, Order, Places, Rows, Setting, Subject, Window};
pub use value::Span;
pub use words::Words;

use crate::model::keywords;

#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    pub rows: Rows,
    pub output: Output,
    /// What is done with the answer, where it is one figure.
    pub versus: Option<Versus>,
    /// The next part of a claim. Both this plan and that one give a yes or no.
    pub also: Option<Box<Plan>>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Output {
    Events,
    Matches,
    /// Whether there are any rows.
    YesNo,
    /// The different values of a field: who, which, where.
    Values(Field),
    /// Won, drawn and lost.
    Record,
    /// Measures of all the rows together.
    Figures(Vec<Measure>),
    Table(Table),
    Profile,
    Passages(Ranking),
    Reports(Sort),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Versus {
    Minus(Box<Plan>),
    Is(Comparison),
    /// Whether the difference compares so with a number.
    Margin(Box<Plan>, Sign, f64),
}

impl Versus {
    fn is_test(&self) -> bool {
        !matches!(self, Versus::Minus(_))
    }

    /// A subtraction and a comparison with a number, in either order. Nothing else goes together.
    pub fn and(self, next: Versus) -> Option<Versus> {
        match (self, next) {
            (Versus::Minus(other), Versus::Is(test)) | (Versus::Is(test), Versus::Minus(other)) => {
                match test.against {
                    Operand::Number(number) => Some(Versus::Margin(other, test.sign, number)),
                    Operand::Query(_) => None,
                }
            }
            _ => None,
        }
    }
}

keywords!(Sort { Best = "best", Newest = "newest", Oldest = "oldest" });

/// How passages are set out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Layout {
    Quotes,
    /// A line for each, with the word that was found in the middle.
    Concordance,
}

/// The order of passages.
#[derive(Clone, Debug, PartialEq)]
pub struct Ranking {
    /// Clues to the match. Passages of a match that fits fewer are looser matches.
    pub prefer: Vec<Filter>,
    pub sort: Sort,
    pub layout: Layout,
}

impl Default for Ranking {
    fn default() -> Ranking {
        Ranking {
            prefer: Vec::new(),
            sort: Sort::Best,
            layout: Layout::Quotes,
        }
    }
}

/// Rows grouped by keys, and each group measured.
#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    pub keys: Vec<Field>,
    /// Further keys, within each of which the groups are ranked apart.
    pub each: Vec<Field>,
    pub columns: Columns,
    /// A group's figure is its best within one of these: most goals in a match.
    pub per: Option<Field>,
    pub cuts: Vec<Cut>,
    pub shown: Shown,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Columns {
    /// Groups are ranked by the first.
    Measures(Vec<Measure>),
    /// Played, won, drawn, lost, for, against, difference and points.
    League,
}

keywords!(End { Top = "top", Bottom = "bottom" });

/// Keeps the groups that pass a filter, and then those at some places. Ties are kept.
#[derive(Clone, Debug, PartialEq)]
pub struct Cut {
    pub filter: Filter,
    pub rank: Option<(End, Places)>,
}

/// What is asked of the groups that are left.
#[derive(Clone, Debug, PartialEq)]
pub enum Shown {
    Rows,
    Count,
    YesNo,
    Values(Field),
    /// A group's place.
    Rank,
    /// A group's figure.
    Value,
    /// Whether this name is alone at the head.
    Leader(String),
}

impl Plan {
    pub fn new(rows: Rows, output: Output) -> Plan {
        Plan {
            rows,
            output,
            versus: None,
            also: None,
        }
    }

    /// A plain list of the rows.
    pub fn listing(rows: Rows) -> Plan {
        match rows.subject.level() {
            _ if rows.subject == Subject::Passages => Plan::search(rows.filter, Ranking::default()),
            _ if rows.subject == Subject::Reports => Plan::new(rows, Output::Reports(Sort::Newest)),
            Level::Event => Plan::new(rows, Output::Events),
            _ => Plan::new(rows, Output::Matches),
        }
    }

    /// A search of the text.
    pub fn search(filter: Filter, ranking: Ranking) -> Plan {
        Plan::new(
            Rows::new(Subject::Matches, filter),
            Output::Passages(ranking),
        )
    }

    pub fn figure(rows: Rows, measure: Measure) -> Plan {
        Plan::new(rows, Output::Figures(vec![measure]))
    }

    pub fn table(&self) -> Option<&Table> {
        match &self.output {
            Output::Table(table) => Some(table),
            _ => None,
        }
    }

    /// Whether the answer is one number, which can be set against another.
    pub fn is_figure(&self) -> bool {
        match &self.output {
            _ if self.versus.as_ref().is_some_and(Versus::is_test) => false,
            Output::Figures(measures) => measures.len() == 1,
            Output::Table(table) => {
                matches!(table.shown, Shown::Count | Shown::Rank | Shown::Value)
            }
            _ => false,
        }
    }

    pub fn is_yes_or_no(&self) -> bool {
        match &self.output {
            _ if self.versus.as_ref().is_some_and(Versus::is_test) => true,
            Output::Table(table) => matches!(table.shown, Shown::YesNo | Shown::Leader(_)),
            output => *output == Output::YesNo,
        }
    }

    /// The query whose figure this one's is set against.
    pub fn opposed(&self) -> Option<&Plan> {
        match self.versus.as_ref()? {
            Versus::Minus(other)
            | Versus::Margin(other, ..)
            | Versus::Is(Comparison {
                against: Operand::Query(other),
                ..
            }) => Some(other),
            Versus::Is(_) => None,
        }
    }

    /// Each part of a claim by itself. Any other plan is its own one part.
    pub fn parts(&self) -> Vec<Plan> {
        let chain = std::iter::successors(Some(self), |plan| plan.also.as_deref());
        let alone = |plan: &Plan| Plan {
            versus: plan.versus.clone(),
            ..Plan::new(plan.rows.clone(), plan.output.clone())
        };
        chain.map(alone).collect()
    }

    /// The field whose values the answer names.
    pub fn named_field(&self) -> Option<Field> {
        match &self.output {
            Output::Values(field) => Some(*field),
            Output::Matches => Some(Field::Match),
            Output::Table(table) => match table.shown {
                Shown::Rows => table.keys.first().copied(),
                Shown::Values(field) => Some(field),
                _ => None,
            },
            _ => None,
        }
    }
}

impl Output {
    /// What a query of these rows shows when it does not say.
    pub fn usual(subject: Subject) -> Output {
        match subject.level() {
            _ if subject == Subject::Reports => Output::Reports(Sort::Newest),
            Level::Event => Output::Events,
            Level::Player => Output::Values(Field::Player),
            _ => Output::Matches,
        }
    }

    /// The fields that the rows are grouped, named or measured by.
    pub fn fields(&self) -> Vec<Field> {
        match self {
            Output::Values(field) => vec![*field],
            Output::Figures(measures) => measures.iter().flat_map(Measure::fields).collect(),
            Output::Table(table) => {
                let measured = table
                    .measures()
                    .into_iter()
                    .flat_map(|measure| measure.fields());
                let keys = table.all_keys().into_iter().chain(table.per);
                keys.chain(measured).collect()
            }
            _ => Vec::new(),
        }
    }
}

impl Table {
    pub fn new(key: Field, measure: Measure) -> Table {
        Table {
            keys: vec![key],
            each: Vec::new(),
            columns: Columns::Measures(vec![measure]),
            per: None,
            cuts: Vec::new(),
            shown: Shown::Rows,
        }
    }

    /// The table cut to its first few groups.
    pub fn top(mut self, count: u32) -> Table {
        self.cuts.push(Cut {
            filter: Filter::ALL,
            rank: Some((End::Top, Places::first(count))),
        });
        self
    }

    pub fn all_keys(&self) -> Vec<Field> {
        [&self.keys[..], &self.each].concat()
    }

    /// The measures, in the order in which they are shown.
    pub fn measures(&self) -> Vec<Measure> {
        match &self.columns {
            Columns::Measures(measures) => measures.clone(),
            Columns::League => Measure::league().map(|(_, measure)| measure).into(),
        }
    }

    /// The measures that rank the groups: the second and third break ties.
    pub fn ranked_by(&self) -> Vec<Measure> {
        match &self.columns {
            Columns::Measures(measures) => measures[..1].into(),
            Columns::League => [Field::Points, Field::Margin, Field::Scored]
                .map(Measure::sum)
                .into(),
        }
    }

    /// The last cut by place.
    pub fn rank(&self) -> Option<(End, Places)> {
        self.cuts.iter().rev().find_map(|cut| cut.rank)
    }
}
