//! A query written in the field syntax. Parsing the result gives the same query.

use std::fmt::{self, Display};

use super::{Field, Filter, Measure, Query, Show, Span};

fn quoted(text: &str) -> String {
    let is_plain = !text.is_empty()
        && text
            .chars()
            .all(|c| c.is_alphanumeric() || matches!(c, '-' | '_'));
    if is_plain {
        text.into()
    } else {
        format!("\"{}\"", text.replace(['"', '“', '”', '„'], " "))
    }
}

fn span(field: Field, span: Span) -> String {
    let write = |value| field.write(value);
    // "After 60'" reads better as `>60` than as `>=60+1`, and the day after the 31st cannot be written at all.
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
        let bracketed = |part: &Filter| {
            if let Filter::And(_) = part {
                format!("({part})")
            } else {
                part.to_string()
            }
        };
        match self {
            Filter::And(parts) => {
                f.write_str(&parts.iter().map(bracketed).collect::<Vec<_>>().join(" "))
            }
            Filter::Or(parts) => write!(
                f,
                "({})",
                parts.iter().map(bracketed).collect::<Vec<_>>().join(" OR ")
            ),
            Filter::Not(inner) => write!(f, "NOT {}", bracketed(inner)),
            Filter::Among(field, spans)
                if spans.len() > 4
                    && !field.keywords().is_empty()
                    && spans.windows(2).all(|pair| pair[0].low + 1 == pair[1].low) =>
            {
                write!(
                    f,
                    "{field}:{}..{}",
                    field.write(spans[0].low),
                    field.write(spans[spans.len() - 1].low)
                )
            }
            Filter::Among(field, spans) => {
                write!(
                    f,
                    "{field}:{}",
                    spans
                        .iter()
                        .map(|&each| span(*field, each))
                        .collect::<Vec<_>>()
                        .join(",")
                )
            }
            Filter::Named { field, text, exact } => {
                write!(
                    f,
                    "{field}:{}{}",
                    if *exact { "=" } else { "" },
                    quoted(text)
                )
            }
            Filter::Count(condition) => {
                let of = (condition.subject != Query::usual_subject(&condition.filter))
                    .then(|| format!("of:{}", condition.subject));
                let per = condition.per.iter().map(|field| format!("per:{field}"));
                let inside: Vec<String> = of
                    .into_iter()
                    .chain([condition.filter.to_string()])
                    .chain(per)
                    .filter(|part| !part.is_empty())
                    .collect();
                write!(
                    f,
                    "count({}):{}",
                    inside.join(" "),
                    span(Field::Goals, condition.span)
                )
            }
        }
    }
}

impl Display for Query {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut parts = Vec::new();
        let searches_text = self.show == Show::Passages;
        let only_text = self.filter.level() == super::Level::Event
            && self
                .filter
                .fields()
                .iter()
                .all(|&field| field == Field::Text || field.level() < super::Level::Event);
        if !searches_text
            && (self.subject != Query::usual_subject(&self.filter)
                || self.filter == Filter::ALL
                || only_text)
        {
            parts.push(format!("of:{}", self.subject));
        }
        parts.push(self.filter.to_string());
        parts.extend(self.prefer.iter().map(|filter| format!("prefer({filter})")));
        parts.push(match self.show {
            show if show == Query::usual_show(self.subject) => String::new(),
            Show::Events => "show:events".into(),
            Show::Matches => "show:matches".into(),
            Show::Count => "show:count".into(),
            Show::YesNo => "show:yes_no".into(),
            Show::Profile => "show:profile".into(),
            Show::Passages => "show:passages".into(),
            Show::Values(field) => format!("show:{field}"),
            Show::Table(field) => format!("by:{field}"),
        });
        match self.measure {
            Measure::Rows => {}
            Measure::Distinct(field) => parts.push(format!("distinct:{field}")),
            Measure::Sum(field) => parts.push(format!("sum:{field}")),
        }
        parts.extend(self.per.map(|field| format!("per:{field}")));
        parts.extend(self.pick.map(|(pick, count)| format!("{pick}:{count}")));
        parts.extend(
            self.leader
                .as_deref()
                .map(|name| format!("leader:{}", quoted(name))),
        );
        parts.retain(|part| !part.is_empty());
        f.write_str(&parts.join(" "))
    }
}
