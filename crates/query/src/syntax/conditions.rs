//! Conditions on a field, and on the rows that are linked to a row.

use pressbox_core::model::Keyword;
use pressbox_core::names::{fold, season_name};
use pressbox_core::plan::{
    Field, Filter, Holds, Link, Relation, Rows, Scoreline, Setting, Sign, Span, Subject, Words,
};

use super::cursor::Parsed;
use super::error::Mistake;
use super::{DIRECTIVES, Parser};
use crate::stage::linked_rows;

const RELATIONS: [(&str, Relation); 6] = [
    ("count(", Relation::Count(Span { low: 0, high: 0 })),
    ("with(", Relation::With),
    ("without(", Relation::With),
    ("before(", Relation::Before),
    ("after(", Relation::After),
    ("every(", Relation::Every),
];

/// Whether the text starts with a comma that has more straight after it, and so is no punctuation.
fn goes_on(text: &str) -> bool {
    let after = text.strip_prefix(',');
    after.is_some_and(|after| {
        after.starts_with(|c: char| matches!(c, '"' | '=') || c.is_alphanumeric())
    })
}

impl Parser<'_> {
    /// The field whose name stands at `start`. `others` are the other words that could.
    pub(super) fn field(&self, name: &str, start: usize, others: &[&str]) -> Parsed<Field> {
        Field::named(name).ok_or_else(|| {
            let valid: Vec<String> = match name.split_once('@') {
                Some(_) => (Scoreline::ALL.iter())
                    .flat_map(|line| [format!("{line}@ht"), format!("{line}@60")])
                    .collect(),
                None => (Field::ALL.iter().map(|field| field.word()))
                    .chain(others.iter().copied())
                    .map(String::from)
                    .collect(),
            };
            let mistake = Mistake::UnknownField(name.into());
            self.cursor
                .mistake_among(start..start + name.len(), mistake, valid)
        })
    }

    /// What follows `name:`. A directive gives no filter.
    pub(super) fn clause(&mut self, name: &str, start: usize) -> Parsed<Option<Filter>> {
        let name = name.to_ascii_lowercase();
        let at = self.cursor.offset();
        let filter = match &*name {
            "has" => {
                let field = self.cursor.text()?;
                Filter::Has(self.key(field, at)?)
            }
            "with" | "without" => {
                let Ok([player]) = <[Filter; 1]>::try_from(self.names(Field::Player, start)?)
                else {
                    return self.fail(start, Mistake::Names("this takes one name; write it twice for both, or with(player:A,B) for either"));
                };
                let rows = Rows::new(Subject::Appearances, player);
                let with = Filter::related(Relation::With, rows, Link::default());
                if name == "with" { with } else { with.negated() }
            }
            "between" => match &self.names(Field::Team, start)?[..] {
                [one, other] => Filter::meeting(one, other),
                _ => {
                    return self.fail(
                        start,
                        Mistake::Names("this takes two teams, as in between:Serbia,Portugal"),
                    );
                }
            },
            "hat_trick" => {
                self.stage.has_hat_trick = true;
                let typed = self.cursor.text()?;
                match Field::Penalty.read(typed) {
                    Some(Span { low: 1, .. }) => Filter::hat_trick(),
                    Some(_) => Filter::hat_trick().negated(),
                    None => {
                        let mistake = Mistake::BadChoice {
                            directive: "hat_trick",
                            typed: typed.into(),
                        };
                        return Err(self.cursor.mistake_among(
                            self.cursor.since(at),
                            mistake,
                            ["true", "false"],
                        ));
                    }
                }
            }
            _ => match DIRECTIVES.iter().find(|word| **word == name) {
                Some(directive) => return self.directive(directive, start).map(|()| None),
                None => self.condition(self.field(&name, start, DIRECTIVES)?, start)?,
            },
        };
        Ok(Some(filter))
    }

    fn condition(&mut self, field: Field, start: usize) -> Parsed<Filter> {
        let at = self.cursor.offset();
        if self.cursor.eat("(") {
            let plan = self.enclosed(at, ")", Self::plan)?;
            let is_alike = plan.named_field().is_some_and(|named| named.is_like(field));
            if !(is_alike && field.is_key() || self.declined.is_some()) {
                return self.fail(at, Mistake::OtherField(field));
            }
            return Ok(Filter::In(field, Box::new(plan)));
        }
        match field {
            Field::Appearance => {
                let advice =
                    "`appearance` is for by:, per: and distinct:; filter with player: and match:";
                self.fail(start, Mistake::Missing(advice))
            }
            Field::Speaker if self.cursor.eat("=") => {
                Ok(Filter::exactly(field, self.cursor.text()?))
            }
            _ if matches!(field.holds(), Holds::Text) => self.words(field, start),
            _ if field.is_text() => self.names(field, start).map(Filter::or),
            _ => Ok(Filter::Among(field, self.spans(field)?)),
        }
    }

    /// One name, or several with commas between them.
    fn names(&mut self, field: Field, start: usize) -> Parsed<Vec<Filter>> {
        let mut names = Vec::new();
        loop {
            let exact = self.cursor.eat("=");
            let is_parted =
                !self.cursor.sees("\"") && (field.takes_bare_list() || !names.is_empty());
            let comma = self.cursor.next_word().find(',');
            let text = match comma.filter(|&at| is_parted && goes_on(&self.cursor.rest[at..])) {
                Some(at) => self.cursor.advance(at),
                None => self.cursor.text()?,
            };
            if fold(text).is_empty() {
                return self.fail(start, Mistake::Missing("this field needs a word after it"));
            }

            let season = season_name(text).filter(|_| field == Field::Season);
            let text = season.as_deref().unwrap_or(text).into();
            names.push(Filter::Named { field, text, exact });
            if !(self.cursor.is_glued() && goes_on(self.cursor.rest)) {
                return Ok(names);
            }
            self.cursor.advance(1);
        }
    }

    fn words(&mut self, field: Field, start: usize) -> Parsed<Filter> {
        let is_exact = self.cursor.eat("=") | self.cursor.sees("\"");
        let text = self.cursor.text()?;
        let slop = if is_exact && self.cursor.is_glued() && self.cursor.sees("~") {
            self.cursor.text()?
        } else {
            ""
        };
        let typed = if is_exact {
            format!("\"{text}\"{slop}")
        } else {
            text.into()
        };
        let advice = match Words::read(&typed) {
            Some(words) => return Ok(Filter::Words(field, words)),
            None if slop.is_empty() => "this field needs a word after it",
            None => {
                "~ needs a phrase before it and a number up to 255 after it, as in \"late winner\"~3"
            }
        };
        self.fail(start, Mistake::Missing(advice))
    }

    fn spans(&mut self, field: Field) -> Parsed<Vec<Span>> {
        let start = self.cursor.offset();
        let text = self.cursor.text()?;
        let mut spans = Vec::new();
        for typed in text.split(',') {
            let plain = typed.replace([' ', '-'], "_");
            let is_typed = |(word, _): &(&str, _)| word.eq_ignore_ascii_case(&plain);
            match field.groups().find(is_typed) {
                Some((_, members)) => spans.extend(members),
                None => spans.push(self.span(field, typed, start)?),
            }
        }

        // Keywords have no order to speak of, so a range of them is kept as a list.
        let count = field.keywords().len() as i64;
        let listed: Vec<Span> = (0..count)
            .filter(|&place| spans.iter().any(|span| span.holds(place)))
            .map(Span::only)
            .collect();
        match count {
            0 => Ok(spans),
            _ if listed.is_empty() => Err(self.bad_value(field, text, start)),
            _ => Ok(listed),
        }
    }

    fn bad_value(&self, field: Field, typed: &str, start: usize) -> Box<super::SyntaxError> {
        let (span, typed) = (self.cursor.locate(start, typed), typed.into());
        let valid = field
            .keywords()
            .into_iter()
            .chain(field.groups().map(|(word, _)| word));
        self.cursor
            .mistake_among(span, Mistake::BadValue { field, typed }, valid)
    }

    fn span(&self, field: Field, text: &str, start: usize) -> Parsed<Span> {
        let value = |text: &str| {
            field
                .read(text)
                .ok_or_else(|| self.bad_value(field, text, start))
        };
        let bare = text.trim_start_matches(['<', '>', '=']);
        let span = match (text.split_once(".."), &text[..text.len() - bare.len()]) {
            (Some((low, high)), _) => Span {
                low: value(low)?.low,
                high: value(high)?.high,
            },
            (None, "") => value(bare)?,
            (None, sign) => match (Sign::named(sign), value(bare)?) {
                (Some(Sign::Above), span) => Span::at_least(span.high + 1),
                (Some(Sign::AtLeast), span) => Span::at_least(span.low),
                (Some(Sign::Below), span) => Span::at_most(span.low - 1),
                (Some(Sign::AtMost), span) => Span::at_most(span.high),
                (Some(Sign::Equal), span) => span,
                (None, _) => return self.fail(start, Mistake::BadSign(sign.into())),
            },
        };
        match span.low <= span.high {
            true => Ok(span),
            false => self.fail(
                start,
                Mistake::Missing("no value fits this; a range runs from low to high"),
            ),
        }
    }

    /// `count(...):N`, `with(...)` and their like, if one stands here.
    pub(super) fn related(&mut self) -> Parsed<Option<Filter>> {
        let start = self.cursor.offset();
        let Some(&(word, mut relation)) = RELATIONS.iter().find(|(word, _)| self.cursor.eat(word))
        else {
            return Ok(None);
        };
        if self.after_table {
            return self.fail(
                start,
                Mistake::Missing("this tests rows, so it goes before the table"),
            );
        }
        let stages = self.enclosed(start, ")", Self::stages)?;
        let of_appearances = !matches!(relation, Relation::Count(_));
        let setting = Setting {
            of_appearances,
            ..Setting::default()
        };
        let (mut rows, mut link) = self.fitted(start, linked_rows(&stages, setting))?;

        if relation != Relation::With && link == Link::default() {
            link = Link::per([Field::Match]);
        }
        if let Relation::Count(span) = &mut relation {
            match self
                .cursor
                .eat(":")
                .then(|| self.spans(Field::Goals))
                .transpose()?
                .as_deref()
            {
                Some(&[only]) => *span = only,
                _ => {
                    let advice = "count(...) needs one comparison after it, as in count(kind:goal per:match):>=5";
                    return self.fail(start, Mistake::Missing(advice));
                }
            }
        }
        if relation == Relation::Every {
            let all = rows
                .within
                .get_or_insert_with(|| Box::new(Rows::new(rows.subject, Filter::ALL)));
            if all.subject != rows.subject || rows.window.is_some() || rows.filter == Filter::ALL {
                let advice = "every(ROWS | FILTER) needs a filter on those rows; for what they hold, use with(...)";
                return self.fail(start, Mistake::Missing(advice));
            }
        }

        let filter = Filter::related(relation, rows, link);
        Ok(Some(if word == "without(" {
            filter.negated()
        } else {
            filter
        }))
    }
}
