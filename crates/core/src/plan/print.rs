//! A plan written in the field syntax. Parsing the result gives the same plan.

use std::fmt::{self, Display, Write};

use super::{
    Amount, Columns, Comparison, Cut, Field, Filter, Keep, Level, Link, Measure, Operand, Operator,
    Output, Places, Plan, Related, Relation, Rows, Setting, Shown, Sign, Span, Subject, Table,
    Versus, Window,
};

fn quoted(text: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_');
    match !text.is_empty() && text.chars().all(is_plain) {
        true => text.into(),
        false => format!("\"{}\"", text.replace(['"', '“', '”', '„'], " ")),
    }
}

fn joined<T: Display>(items: impl IntoIterator<Item = T>, between: &str) -> String {
    let mut text = String::with_capacity(128);
    for item in items {
        let before = text.len();
        text += if before > 0 { between } else { "" };
        let start = text.len();
        _ = write!(text, "{item}");
        if text.len() == start {
            text.truncate(before);
        }
    }
    text
}

/// `name:a,b`, or nothing for no fields.
fn listed(name: &str, fields: &[Field]) -> String {
    match fields {
        [] => String::new(),
        _ => format!("{name}:{}", joined(fields, ",")),
    }
}

/// Names joined by commas. Quotes on the first tell a list from one name with a comma in it.
fn names<'n>(names: impl IntoIterator<Item = &'n Filter>) -> String {
    let name = |(place, name): (usize, &Filter)| {
        let Filter::Named { field, text, exact } = name else {
            return name.to_string();
        };
        let (sign, text) = (if *exact { "=" } else { "" }, quoted(text));
        match place > 0 || field.takes_bare_list() || text.starts_with('"') {
            true => format!("{sign}{text}"),
            false => format!("{sign}\"{text}\""),
        }
    };
    joined(names.into_iter().enumerate().map(name), ",")
}

impl Filter {
    fn shorthand(&self) -> Option<String> {
        match self {
            Filter::Or(_) if let Some(teams) = self.between() => {
                Some(format!("between:{}", names(teams)))
            }
            Filter::Or(choices) => self
                .names()
                .filter(|(field, _)| *field != Field::Speaker)
                .map(|(field, _)| format!("{field}:{}", names(choices))),
            Filter::Among(field, spans) => {
                let (word, _) = field
                    .groups()
                    .find(|(_, members)| members.clone().eq(spans.iter().copied()))?;
                Some(format!("{field}:{word}"))
            }
            Filter::Related(_) => (*self == Filter::hat_trick()).then(|| "hat_trick:true".into()),
            _ => None,
        }
    }
}

fn span(field: Field, span: Span) -> String {
    let write = |value| field.write(value);
    // "After 60'" reads better as `>60` than as `>=60+1`, and the day after the 31st cannot be
    // written at all.
    let strictly = |inside: i64, outside: i64| {
        field.can_write(outside)
            && (!field.can_write(inside) || field == Field::Clock && outside % 100 == 0)
    };
    match (span.low, span.high) {
        (low, high) if low == high => write(low),
        (low, i64::MAX) if strictly(low, low - 1) => format!(">{}", write(low - 1)),
        (low, i64::MAX) => format!(">={}", write(low)),
        (i64::MIN, high) if strictly(high, high + 1) => format!("<{}", write(high + 1)),
        (i64::MIN, high) => format!("<={}", write(high)),
        (low, high) => format!("{}..{}", write(low), write(high)),
    }
}

impl Display for Filter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(short) = self.shorthand() {
            return f.write_str(&short);
        }
        let bracketed = |part: &Filter| match part {
            Filter::And(_) => format!("({part})"),
            _ => part.to_string(),
        };
        let is_stretch = |spans: &[Span]| {
            spans.len() > 4 && spans.windows(2).all(|pair| pair[0].low + 1 == pair[1].low)
        };
        match self {
            Filter::And(parts) => f.write_str(&joined(parts.iter().map(bracketed), " ")),
            Filter::Or(parts) => write!(f, "({})", joined(parts.iter().map(bracketed), " OR ")),
            Filter::Not(inner) => match &**inner {
                Filter::Related(related) if related.relation == Relation::With => {
                    write!(f, "without({})", related.inside())
                }
                inner => write!(f, "NOT {}", bracketed(inner)),
            },
            Filter::Among(field, spans) if is_stretch(spans) && !field.keywords().is_empty() => {
                let [first, last] = [0, spans.len() - 1].map(|at| field.write(spans[at].low));
                write!(f, "{field}:{first}..{last}")
            }
            Filter::Among(field, spans) => {
                let spans = spans.iter().map(|&each| span(*field, each));
                write!(f, "{field}:{}", joined(spans, ","))
            }
            Filter::Named { field, text, exact } => {
                write!(
                    f,
                    "{field}:{}{}",
                    if *exact { "=" } else { "" },
                    quoted(text)
                )
            }
            Filter::Words(field, words) => write!(f, "{field}:{words}"),
            Filter::Has(field) => write!(f, "has:{field}"),
            Filter::In(field, plan) => write!(f, "{field}:({plan})"),
            Filter::Related(related) => related.fmt(f),
            Filter::Figure(None, comparison) => write!(f, "value:{comparison}"),
            Filter::Figure(Some(measure), comparison) => match **measure {
                Measure::Combined(..) | Measure::Where(..) | Measure::Number(_) => {
                    write!(f, "figure({measure}):{comparison}")
                }
                _ => write!(f, "{measure}:{comparison}"),
            },
        }
    }
}

impl Related {
    fn inside(&self) -> String {
        let of_appearances = !matches!(self.relation, Relation::Count(_));
        let setting = Setting {
            of_appearances,
            ..Setting::default()
        };
        joined(
            [
                self.rows.written(setting, Of::IfUnusual),
                self.link.to_string(),
            ],
            " ",
        )
    }
}

impl Display for Related {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let inside = self.inside();
        match self.relation {
            Relation::Count(count) => write!(f, "count({inside}):{}", span(Field::Goals, count)),
            Relation::With => write!(f, "with({inside})"),
            Relation::Before => write!(f, "before({inside})"),
            Relation::After => write!(f, "after({inside})"),
            Relation::Every => write!(f, "every({inside})"),
        }
    }
}

impl Display for Link {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let per = self.per.iter().map(|field| format!("per:{field}"));
        let role = self.role.map(|role| format!("as:{role}"));
        f.write_str(&joined(per.chain(role), " "))
    }
}

impl Display for Places {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.from, self.to) {
            (1, to) => write!(f, "{to}"),
            (from, to) if from == to => write!(f, "={to}"),
            (from, to) => write!(f, "{from}..{to}"),
        }
    }
}

impl Display for Window {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let keep = match &self.keep {
            Keep::Places(order, places) => format!("{order}:{places}"),
            Keep::Until(amount, total) => format!("until({amount}):{total}"),
        };
        f.write_str(&joined([keep, listed("each", &self.each)], " "))
    }
}

/// When `of:` is written.
#[derive(Clone, Copy, PartialEq)]
enum Of {
    Always,
    /// Only where the parser would supply another subject.
    IfUnusual,
}

impl Rows {
    fn written(&self, setting: Setting, of: Of) -> String {
        let setting = Setting {
            previous: self.within.as_ref().map(|within| within.subject),
            of_appearances: setting.of_appearances
                || self.within.is_some()
                || self.filter.leaves().contains(&&Filter::hat_trick()),
            ..setting
        };
        let is_usual = [setting.shown, None]
            .map(|shown| Subject::usual(&self.filter, Setting { shown, ..setting }))
            == [self.subject; 2];
        let is_blank =
            self.filter == Filter::ALL && (self.within.is_none() || self.window.is_none());
        let subject =
            (of == Of::Always || is_blank || !is_usual).then(|| format!("of:{}", self.subject));
        let window = self.window.as_ref().map(Window::to_string);

        let own = subject
            .into_iter()
            .chain([self.filter.to_string()])
            .chain(window);
        let earlier = self
            .within
            .as_ref()
            .map(|within| within.written(Setting::APPEARANCES, Of::IfUnusual));
        joined(earlier.into_iter().chain([joined(own, " ")]), " | ")
    }
}

impl Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Amount::Field(field) => field.fmt(f),
            Amount::Passing(filter) => filter.fmt(f),
            Amount::Own(rows, role) => {
                let of = match (role, &rows.within, &rows.window) {
                    (None, None, None) => Of::Always,
                    _ => Of::IfUnusual,
                };
                let link = Link {
                    per: Vec::new(),
                    role: *role,
                };
                let rows = rows.written(Setting::APPEARANCES, of);
                f.write_str(&joined([rows, link.to_string()], " "))
            }
        }
    }
}

impl Measure {
    /// How tightly it holds together beside an operator.
    fn binding(&self) -> u8 {
        match self {
            Measure::Combined(_, Operator::Plus | Operator::Minus, _) => 0,
            Measure::Combined(..) => 1,
            _ => 2,
        }
    }

    fn bound_at(&self, binding: u8) -> String {
        if self.binding() < binding {
            format!("({self})")
        } else {
            self.to_string()
        }
    }
}

impl Display for Measure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Measure::Sum(Amount::Field(field)) => write!(f, "sum({field})"),
            Measure::Sum(amount) => write!(f, "count({amount})"),
            Measure::Distinct(field) => write!(f, "distinct({field})"),
            Measure::Least(amount) => write!(f, "min({amount})"),
            Measure::Most(amount) => write!(f, "max({amount})"),
            Measure::Average(amount) => write!(f, "avg({amount})"),
            Measure::Per90(amount) => write!(f, "per90({amount})"),
            Measure::Rate(above, below) => write!(f, "rate({above} / {below})"),
            Measure::Share(filter) => write!(f, "share({filter})"),
            Measure::Run(stretch, filter) => write!(f, "{stretch}({filter})"),
            Measure::Where(measure, filter) => write!(f, "{}[{filter}]", measure.bound_at(2)),
            Measure::Number(number) => number.fmt(f),
            Measure::Combined(left, operator, right) => {
                let binding = self.binding();
                write!(
                    f,
                    "{}{operator}{}",
                    left.bound_at(binding),
                    right.bound_at(binding + 1)
                )
            }
        }
    }
}

impl Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.sign != Sign::Equal {
            self.sign.fmt(f)?;
        }
        match &self.against {
            Operand::Number(number) => number.fmt(f),
            Operand::Query(plan) => write!(f, "({plan})"),
        }
    }
}

/// `sum:` or `distinct:` where one of them says it, or nothing for a plain count.
fn short_form(measures: &[Measure]) -> Option<String> {
    match measures {
        [count] if *count == Measure::COUNT => Some(String::new()),
        [Measure::Sum(Amount::Field(field))] => Some(format!("sum:{field}")),
        [Measure::Distinct(field)] => Some(format!("distinct:{field}")),
        _ => None,
    }
}

fn measured(measures: &[Measure]) -> String {
    short_form(measures).unwrap_or_else(|| format!("measure:{}", joined(measures, ",")))
}

impl Display for Cut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rank = self.rank.map(|(end, places)| format!("{end}:{places}"));
        f.write_str(&joined(
            [self.filter.to_string()].into_iter().chain(rank),
            " ",
        ))
    }
}

impl Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let grouping = match &self.columns {
            Columns::League if self.keys == [Field::Team] => "show:table".into(),
            Columns::League => format!("{} show:table", listed("by", &self.keys)),
            Columns::Measures(measures) => {
                joined([listed("by", &self.keys), measured(measures)], " ")
            }
        };
        let per = listed("per", self.per.as_slice());
        f.write_str(&joined([grouping, per, listed("each", &self.each)], " "))?;

        for (place, cut) in self.cuts.iter().enumerate() {
            let joins_grouping = place == 0 && cut.filter == Filter::ALL;
            write!(f, "{}{cut}", if joins_grouping { " " } else { " | " })?;
        }

        let has_own_stage =
            self.cuts.len() > 1 || self.cuts.iter().any(|cut| cut.filter != Filter::ALL);
        let joint = if has_own_stage { " " } else { " | " };
        match &self.shown {
            Shown::Rows => Ok(()),
            Shown::Leader(name) => write!(f, " leader:{}", quoted(name)),
            Shown::Count => write!(f, "{joint}show:count"),
            Shown::YesNo => write!(f, "{joint}show:yes_no"),
            Shown::Rank => write!(f, "{joint}show:rank"),
            Shown::Value => write!(f, "{joint}show:value"),
            Shown::Values(field) => write!(f, "{joint}show:{field}"),
        }
    }
}

impl Output {
    /// What the output says of the subject of the last stage.
    pub fn setting(&self) -> Setting {
        // A player's minutes or points are those of his appearances, not of each of his events.
        let is_of_appearances = |measures: &[Measure]| {
            short_form(measures).is_none() || matches!(measures, [Measure::Sum(Amount::Field(_))])
        };
        let (shown, of_appearances) = match self {
            Output::Events => (Some(Level::Event), false),
            Output::Values(field) => (Some(field.level()), false),
            Output::Record => (None, true),
            Output::Figures(measures) => (None, is_of_appearances(measures)),
            Output::Table(table) => (
                table.all_keys().into_iter().map(Field::level).max(),
                is_of_appearances(&table.measures()),
            ),
            _ => (None, false),
        };
        let measured = self.fields().into_iter().map(Field::level).max();
        Setting {
            previous: None,
            of_appearances,
            shown: shown.max(measured),
        }
    }
}

impl Filter {
    /// Words are all that it asks of an event, so by itself it is a search for passages.
    pub fn is_only_text(&self) -> bool {
        let fields = self.fields();
        fields.iter().any(|field| field.is_of_passages())
            && fields
                .iter()
                .all(|field| field.is_of_passages() || field.level() < Level::Event)
    }
}

impl Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows = &self.rows;
        // Words with no subject would be read back as a search for passages.
        let of = if rows.filter.is_only_text() {
            Of::Always
        } else {
            Of::IfUnusual
        };
        let mut written = rows.written(self.output.setting(), of);
        let output = match &self.output {
            Output::Passages(ranking) => {
                written = rows.filter.to_string();
                let sort =
                    (ranking.sort != super::Sort::Best).then(|| format!("sort:{}", ranking.sort));
                let preferred = ranking
                    .prefer
                    .iter()
                    .map(|filter| format!("prefer({filter})"));
                let show = match ranking.layout {
                    super::Layout::Quotes => "show:passages",
                    super::Layout::Concordance => "show:concordance",
                };
                joined(preferred.chain(sort).chain([show.into()]), " ")
            }
            usual if *usual == Output::usual(rows.subject) => String::new(),
            Output::Reports(sort) => format!("sort:{sort}"),
            Output::Events => "show:events".into(),
            Output::Matches => "show:matches".into(),
            Output::YesNo => "show:yes_no".into(),
            Output::Record => "show:record".into(),
            Output::Profile => "show:profile".into(),
            Output::Values(field) => format!("show:{field}"),
            Output::Figures(measures) => match short_form(measures) {
                Some(short) => joined(["show:count", &short], " "),
                None => measured(measures),
            },
            // Beside a window, `each:` would be the window's.
            Output::Table(table) if rows.window.is_some() && !table.each.is_empty() => {
                written = rows.written(Setting::APPEARANCES, Of::IfUnusual);
                format!("| {table}")
            }
            Output::Table(table) => table.to_string(),
        };
        let versus = self.versus.as_ref().map(|versus| match versus {
            Versus::Minus(other) => format!("minus:({other})"),
            Versus::Is(comparison) => format!("is:{comparison}"),
            Versus::Margin(other, sign, number) => {
                format!(
                    "minus:({other}) is:{}",
                    super::Comparison::with(*sign, *number)
                )
            }
        });
        let also = self.also.as_ref().map(|next| format!("also:({next})"));
        let pieces = [written, output].into_iter().chain(versus).chain(also);
        f.write_str(&joined(pieces, " "))
    }
}
