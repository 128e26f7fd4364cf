//! Joins the tags that together name a time.

use super::tag::Tag;
use super::thing::Thing;
use super::vocabulary::Cue;
use crate::plan::{Field, Filter, Span};

/// "Italia 90" and "Euro 96" name an edition by two digits of its year.
pub(super) fn name_editions(tags: &mut [Tag]) {
    for at in 1..tags.len() {
        let counts_something = matches!(
            tags.get(at + 1),
            Some(Tag::Thing(Thing { kinds: 1.., .. }) | Tag::Field(Field::Match))
        );
        if let [.., Tag::Name(_, fields), Tag::Number(year @ 30..100)] = &mut tags[..=at]
            && let Some(&field) = fields
                .iter()
                .find(|field| matches!(field, Field::Country | Field::Competition))
                .filter(|_| !counts_something)
        {
            *fields = vec![field];
            tags[at] = Tag::Filter(Filter::is(Field::Year, 1900 + *year));
        }
    }
}

/// Makes one filter of "since 2000", "before June 2018" and "between 1990 and 2002".
pub(super) fn join_dates(tags: &mut Vec<Tag>) {
    let dated = |tag: Option<&Tag>| match tag {
        Some(Tag::Filter(Filter::Among(
            field @ (Field::Year | Field::Date | Field::Clock),
            spans,
        ))) if spans[0].low != i64::MIN && spans[0].high != i64::MAX => Some((*field, spans[0])),
        _ => None,
    };
    for at in (0..tags.len()).rev() {
        let (Tag::Cue(cue), Some((field, span))) = (&tags[at], dated(tags.get(at + 1))) else {
            continue;
        };
        let end = dated(tags.get(at + 3)).filter(|(other, _)| {
            *other == field && matches!(tags[at + 2], Tag::Cue(Cue::And | Cue::Until))
        });
        let (span, length) = match (cue, end) {
            (Cue::Between | Cue::Since, Some((_, end))) => (
                Span {
                    low: span.low,
                    high: end.high,
                },
                4,
            ),
            (Cue::Since, _) => (Span::at_least(span.low), 2),
            (Cue::After, _) => (Span::at_least(span.high.saturating_add(1)), 2),
            (Cue::Before, _) => (Span::at_most(span.low.saturating_sub(1)), 2),
            (Cue::Until, _) if dated(tags.get(at.wrapping_sub(1))).is_none() => {
                (Span::at_most(span.high), 2)
            }
            _ => continue,
        };
        tags.splice(
            at..at + length,
            [Tag::Filter(Filter::Among(field, vec![span]))],
        );
    }
}
