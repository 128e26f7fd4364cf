//! Which words of a quote a query matched.

use std::ops::Range;

use crate::index::stems;
use crate::plan::{Field, Filter, Plan};
use crate::query::synonyms;

pub(crate) struct Highlighter(Vec<String>);

impl Highlighter {
    pub fn new(plan: Option<&Plan>) -> Highlighter {
        let mut words = Vec::new();
        for leaf in plan
            .iter()
            .flat_map(|plan| plan.rows.conditions())
            .filter(|part| !matches!(part, Filter::Not(_)))
            .flat_map(Filter::leaves)
        {
            match leaf {
                Filter::Named { field, text, .. } if *field == Field::Text => words.extend(
                    synonyms(text)
                        .into_iter()
                        .filter(|word| !word.contains(' '))
                        .chain([text.as_str()])
                        .map(String::from),
                ),
                Filter::Named { field, text, .. } if field.is_person() || field.is_detail() => {
                    words.push(text.clone())
                }
                Filter::Among(field @ (Field::Kind | Field::Body | Field::Outcome), spans) => {
                    words.extend(spans.iter().map(|span| match &*field.write(span.low) {
                        "head" => "header headed".into(),
                        "yellow_card" => "yellow card booked".into(),
                        "second_yellow" => String::new(),
                        "substitution" => "replaces substituted".into(),
                        word => word.replace('_', " "),
                    }));
                }
                _ => {}
            }
        }
        Highlighter(
            stems(&words.join(" "))
                .into_iter()
                .map(|(_, stem)| stem)
                .filter(|stem| !matches!(&**stem, "the" | "of" | "a"))
                .collect(),
        )
    }

    /// The text in pieces, each with whether it is matched.
    pub fn split<'t>(&self, text: &'t str) -> Vec<(&'t str, bool)> {
        let matched = stems(text)
            .into_iter()
            .filter(|(_, stem)| self.0.contains(stem))
            .map(|(range, _)| range);
        let mut pieces = Vec::new();
        let mut done = 0;
        for Range { start, end } in matched {
            pieces.extend([(&text[done..start], false), (&text[start..end], true)]);
            done = end;
        }
        pieces.push((&text[done..], false));
        pieces
    }
}
