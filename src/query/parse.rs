//! The field syntax.
//!
//! ```text
//! query     = any
//! any       = all ("OR" all)*
//! all       = ("AND"? one)*
//! one       = "NOT" one | "(" any ")" | "count(" any "):" spans | "prefer(" any ")"
//!           | FIELD ":" ("="? TEXT | spans) | DIRECTIVE ":" TEXT | WORD | '"' PHRASE '"'
//! spans     = span ("," span)*
//! span      = VALUE | (">" | ">=" | "<" | "<=") VALUE | VALUE ".." VALUE
//! DIRECTIVE = of | show | by | per | distinct | sum | top | bottom | first | last | oldest | newest | leader
//! ```
//!
//! Plain words and phrases are read as English. A colon followed by a space is punctuation.

use super::directives::{Directives, fit};
use super::{
    Condition, Field, Filter, Level, Lexicon, Measure, Pick, Query, Show, Span, Subject,
    Understanding, english,
};
use crate::model::Keyword;
use crate::names::season_name;

const DEEPEST: usize = 32;
const DIRECTIVES: [&str; 7] = ["of", "show", "by", "per", "distinct", "sum", "leader"];

struct Parser<'a> {
    whole: &'a str,
    rest: &'a str,
    /// Absent while reading the vocabulary's own pieces of syntax, which have no plain words.
    lexicon: Option<&'a dyn Lexicon>,
    directives: Directives,
    notes: Vec<String>,
    declined: Option<String>,
    depth: usize,
}

/// Filters, and the plain words that stand among them.
type Mixed = (Vec<Filter>, String);

fn field_prefix(text: &str) -> Option<(&str, &str)> {
    let (name, value) = text.split_at(text.find(|c: char| !c.is_ascii_alphabetic() && c != '_')?);
    let value = value.strip_prefix(':').filter(|value| {
        !value.is_empty() && !value.starts_with(char::is_whitespace) && !value.starts_with("//")
    })?;
    (!name.is_empty()).then_some((name, value))
}

fn uses_syntax(text: &str) -> bool {
    let shouted = !text.contains(char::is_lowercase);
    let unquoted = text
        .split('"')
        .step_by(2)
        .map(|part| format!("{part}\""))
        .collect::<String>();
    unquoted.split([' ', '(', '\t', '\n']).any(|word| {
        field_prefix(word).is_some() || !shouted && matches!(word, "OR" | "NOT" | "AND")
    })
}

/// A filter and its subject, from a piece of syntax with no plain words.
pub(super) fn snippet(text: &str) -> Option<(Filter, Option<Subject>)> {
    let mut parser = Parser::new(text, None);
    let (filters, words) = parser.any().ok()?;
    (words.is_empty() && parser.rest.is_empty())
        .then(|| (Filter::and(filters), parser.directives.subject))
}

pub(super) fn understand(text: &str, lexicon: &dyn Lexicon) -> Result<Understanding, String> {
    if !uses_syntax(text) {
        return Ok(english::understand(text, Vec::new(), lexicon));
    }
    let mut parser = Parser::new(text, Some(lexicon));
    let (filters, words) = parser.any()?;
    if !parser.rest.is_empty() {
        return Err(parser.mistake(parser.rest, "this bracket closes nothing"));
    }
    let mut read = if words.is_empty() {
        let filter = Filter::and(filters);
        let subject = parser.directives.subject_for(&filter);
        let fields = filter.fields();
        let only_text = fields.contains(&Field::Text)
            && fields
                .iter()
                .all(|&field| field == Field::Text || field.level() < Level::Event);
        let show = if only_text && parser.directives.subject.is_none() {
            Show::Passages
        } else {
            Query::usual_show(subject)
        };
        Understanding {
            query: Ok(Query::new(subject, filter, show)),
            fallback: None,
            notes: Vec::new(),
        }
    } else {
        Understanding {
            fallback: None,
            ..english::understand(&words, filters, lexicon)
        }
    };
    read.notes.append(&mut parser.notes);
    match (&mut read.query, parser.declined) {
        (query, Some(reason)) => *query = Err(reason),
        (Ok(query), None) => parser.directives.apply(query)?,
        (Err(_), None) => {}
    }
    Ok(read)
}

fn nearest<'a>(typed: &str, known: impl Iterator<Item = &'a str>) -> String {
    let best = known.min_by_key(|word| strsim::osa_distance(&typed.to_lowercase(), word));
    best.map(|word| format!("; did you mean `{word}`?"))
        .unwrap_or_default()
}

impl<'a> Parser<'a> {
    fn new(text: &'a str, lexicon: Option<&'a dyn Lexicon>) -> Parser<'a> {
        Parser {
            whole: text,
            rest: text.trim_start(),
            lexicon,
            directives: Directives::default(),
            notes: Vec::new(),
            declined: None,
            depth: 0,
        }
    }

    /// A message that points at where `at` starts.
    fn mistake(&self, at: &str, what: &str) -> String {
        let column =
            unicode_width::UnicodeWidthStr::width(&self.whole[..self.whole.len() - at.len()]);
        format!(
            "{what}\n  {}\n  {}^",
            self.whole.replace(['\n', '\t'], " "),
            " ".repeat(column)
        )
    }

    fn eat(&mut self, mark: &str) -> bool {
        let whole_word = |rest: &&str| {
            !mark.ends_with(char::is_alphabetic)
                || rest.is_empty()
                || rest.starts_with([' ', '(', '"', '\t', '\n'])
        };
        self.rest
            .strip_prefix(mark)
            .filter(whole_word)
            .map(|rest| self.rest = rest.trim_start())
            .is_some()
    }

    fn any(&mut self) -> Result<Mixed, String> {
        let mut choices = Vec::new();
        loop {
            let start = self.rest;
            let choice = self.all()?;
            let more = self.eat("OR");
            if choices.is_empty() && !more {
                return Ok(choice);
            }
            choices.push(self.settle(choice, start, "OR needs something on each side")?);
            if !more {
                return Ok((vec![Filter::or(choices)], String::new()));
            }
        }
    }

    /// Reads the plain words of a part as filters, since it is to be joined with others.
    fn settle(
        &mut self,
        (filters, words): Mixed,
        at: &str,
        if_empty: &str,
    ) -> Result<Filter, String> {
        let Some(lexicon) = self.lexicon.filter(|_| !words.is_empty()) else {
            return if filters.is_empty() {
                Err(self.mistake(at, if_empty))
            } else {
                Ok(Filter::and(filters))
            };
        };
        let read = english::filter(&words, lexicon, &mut self.notes).unwrap_or_else(|reason| {
            self.declined = Some(reason);
            Filter::ALL
        });
        Ok(Filter::and(filters.into_iter().chain([read])))
    }

    fn all(&mut self) -> Result<Mixed, String> {
        let mut mixed = Mixed::default();
        while !self.rest.is_empty() && !self.rest.starts_with(')') {
            let before = self.rest;
            if self.eat("OR") {
                self.rest = before;
                break;
            }
            if !self.eat("AND") {
                self.one(&mut mixed)?;
            }
        }
        Ok(mixed)
    }

    fn nested<T>(
        &mut self,
        at: &str,
        read: impl FnOnce(&mut Self) -> Result<T, String>,
    ) -> Result<T, String> {
        if self.depth == DEEPEST {
            return Err(self.mistake(at, &format!("the query is nested more than {DEEPEST} deep")));
        }
        self.depth += 1;
        let inside = read(self)?;
        self.depth -= 1;
        Ok(inside)
    }

    fn bracketed(&mut self, at: &str) -> Result<Mixed, String> {
        let inside = self.nested(at, Self::any)?;
        if self.eat(")") {
            Ok(inside)
        } else {
            Err(self.mistake(at, "this bracket is never closed"))
        }
    }

    fn one(&mut self, mixed: &mut Mixed) -> Result<(), String> {
        let at = self.rest;
        if self.eat("NOT") {
            let mut inside = Mixed::default();
            if !self.rest.is_empty() && !self.rest.starts_with(')') {
                self.nested(at, |parser| parser.one(&mut inside))?;
            }
            // "NOT yellow cards" is about both words.
            while !inside.1.is_empty()
                && self.rest.starts_with(char::is_alphanumeric)
                && !uses_syntax(&format!("{} x", self.next_word()))
            {
                self.one(&mut inside)?;
            }
            mixed.0.push(
                self.settle(inside, at, "NOT needs something after it")?
                    .not(),
            );
        } else if self.eat("(") {
            let (filters, words) = self.bracketed(at)?;
            mixed.0.extend(filters);
            mixed.1.push_str(&words);
        } else if self.eat("prefer(") {
            let inside = self.bracketed(at)?;
            let filter = self.settle(inside, at, "prefer() needs a filter")?;
            self.directives.prefer.push(filter);
        } else if self.eat("count(") {
            mixed.0.push(self.condition(at)?);
        } else if let Some((name, value)) = field_prefix(at) {
            self.rest = value;
            mixed.0.extend(self.clause(&name.to_ascii_lowercase(), at)?);
        } else {
            let word = self.text()?;
            mixed.1 += &if at.starts_with('"') {
                format!("\"{word}\" ")
            } else {
                format!("{word} ")
            };
        }
        Ok(())
    }

    fn condition(&mut self, at: &str) -> Result<Filter, String> {
        let outer = std::mem::take(&mut self.directives);
        let inside = self.bracketed(at)?;
        let filter = if inside == Mixed::default() {
            Filter::ALL
        } else {
            self.settle(inside, at, "")?
        };
        let inner = std::mem::replace(&mut self.directives, outer);
        let subject = inner.subject_for(&filter);
        let per = if inner.per.is_empty() {
            vec![Field::Match]
        } else {
            inner.per
        };
        fit(subject, &[filter.fields(), per.clone()].concat())?;
        match self
            .eat(":")
            .then(|| self.spans(Field::Goals))
            .transpose()?
            .as_deref()
        {
            Some(&[span]) => Ok(Filter::Count(Box::new(Condition {
                subject,
                filter,
                per,
                span,
            }))),
            _ => Err(self.mistake(
                at,
                "count(...) needs one comparison after it, as in count(kind:goal per:match):>=5",
            )),
        }
    }

    fn next_word(&self) -> &'a str {
        let end = self
            .rest
            .char_indices()
            .find(|&(at, c)| c.is_whitespace() || c == ')' || at > 0 && matches!(c, '(' | '"'));
        &self.rest[..end.map_or(self.rest.len(), |(at, _)| at)]
    }

    /// A word, or the inside of a quoted phrase.
    fn text(&mut self) -> Result<&'a str, String> {
        let (text, rest) = match self.rest.strip_prefix('"') {
            Some(quoted) => quoted
                .split_once('"')
                .ok_or_else(|| self.mistake(self.rest, "this quote is never closed"))?,
            None => self.rest.split_at(self.next_word().len()),
        };
        self.rest = rest.trim_start();
        Ok(text)
    }

    fn field(&self, name: &str, at: &str) -> Result<Field, String> {
        let fields = || {
            Field::ALL
                .iter()
                .map(|field| field.word())
                .chain(DIRECTIVES)
                .chain(Pick::ALL.iter().map(|pick| pick.word()))
        };
        let other_name = [
            ("id", Field::Match),
            ("equalizer", Field::Equaliser),
            ("managers", Field::Manager),
        ]
        .into_iter()
        .find(|(other, _)| *other == name);
        Field::named(name)
            .or(other_name.map(|(_, field)| field))
            .ok_or_else(|| {
                self.mistake(
                    at,
                    &format!("there is no field `{name}`{}", nearest(name, fields())),
                )
            })
    }

    /// What follows `name:`. A directive gives no filter.
    fn clause(&mut self, name: &str, at: &str) -> Result<Option<Filter>, String> {
        if DIRECTIVES.contains(&name) || Pick::named(name).is_some() {
            return self.directive(name).map(|()| None);
        }
        let field = self.field(name, at)?;
        if field == Field::Appearance {
            return Err(self.mistake(
                at,
                "`appearance` is for by:, per: and distinct:; filter with player: and match:",
            ));
        }
        if !field.is_text() {
            return Ok(Some(Filter::Among(field, self.spans(field)?)));
        }
        let exact = self.eat("=");
        let text = self.text()?;
        if crate::names::fold(text).is_empty() {
            return Err(self.mistake(at, &format!("`{name}:` needs a word after it")));
        }
        let season = season_name(text).filter(|_| field == Field::Season);
        Ok(Some(Filter::Named {
            field,
            text: season.as_deref().unwrap_or(text).into(),
            exact,
        }))
    }

    fn directive(&mut self, name: &str) -> Result<(), String> {
        let at = self.rest;
        let value = self.text()?;
        let lower = value.to_ascii_lowercase();
        let groupable = || {
            self.field(&lower, at).and_then(|field| match field {
                Field::Text | Field::Complete => {
                    Err(self.mistake(at, &format!("rows cannot be grouped by `{field}`")))
                }
                field => Ok(field),
            })
        };
        match (name, &*lower) {
            ("of", _) => {
                self.directives.subject = Some(Subject::named(value).ok_or_else(|| {
                    self.mistake(at, &format!("of: takes {}", Subject::choices()))
                })?)
            }
            ("show", "events") => self.directives.show = Some(Show::Events),
            ("show", "matches" | "match") => self.directives.show = Some(Show::Matches),
            ("show", "count") => self.directives.show = Some(Show::Count),
            ("show", "yes_no") => self.directives.show = Some(Show::YesNo),
            ("show", "profile") => self.directives.show = Some(Show::Profile),
            ("show", "passages") => self.directives.show = Some(Show::Passages),
            ("show", _) => self.directives.show = Some(Show::Values(groupable()?)),
            ("by", _) => self.directives.show = Some(Show::Table(groupable()?)),
            ("distinct", _) => self.directives.measure = Some(Measure::Distinct(groupable()?)),
            ("sum", _) => self.directives.measure = Some(Measure::Sum(groupable()?)),
            ("per", _) => {
                let field = groupable()?;
                self.directives.per.push(field);
            }
            ("leader", _) => self.directives.leader = Some(value.into()),
            _ => {
                let count = value
                    .parse()
                    .ok()
                    .filter(|&count| count > 0)
                    .ok_or_else(|| self.mistake(at, &format!("{name}: takes a number from 1")))?;
                self.directives.pick = Pick::named(name).map(|pick| (pick, count));
            }
        }
        Ok(())
    }

    fn spans(&mut self, field: Field) -> Result<Vec<Span>, String> {
        let at = self.rest;
        let text = self.text()?;
        let value = |text: &str| {
            field.read(text).ok_or_else(|| {
                let advice = match field {
                    Field::Date => "; write it as 2021-11-14".into(),
                    Field::Score => "; write it as 2-1".into(),
                    _ if field.keywords().is_empty() => "; it takes a number".into(),
                    _ => nearest(text, field.keywords().into_iter()),
                };
                self.mistake(at, &format!("`{text}` is not a value of `{field}`{advice}"))
            })
        };
        let span = |text: &str| match (
            text.split_once(".."),
            text.trim_start_matches(['<', '>', '=']),
        ) {
            (Some((low, high)), _) => Ok(Span {
                low: value(low)?.low,
                high: value(high)?.high,
            }),
            (None, bare) => Ok(match (&text[..text.len() - bare.len()], value(bare)?) {
                (">", span) => Span::at_least(span.high + 1),
                (">=", span) => Span::at_least(span.low),
                ("<", span) => Span::at_most(span.low - 1),
                ("<=", span) => Span::at_most(span.high),
                ("" | "=", span) => span,
                (sign, _) => {
                    return Err(self.mistake(
                        at,
                        &format!("`{sign}` is no comparison; use >, >=, <, <= or a..b"),
                    ));
                }
            }),
        };
        let spans: Vec<Span> = text.split(',').map(span).collect::<Result<_, _>>()?;
        // Keywords have no order to speak of, so a range of them is kept as a list.
        let count = field.keywords().len() as i64;
        let listed: Vec<Span> = (0..count)
            .filter(|&place| spans.iter().any(|span| span.holds(place)))
            .map(Span::only)
            .collect();
        match count {
            0 => Ok(spans),
            _ if listed.is_empty() => Err(self.mistake(at, &format!("no value of `{field}` fits"))),
            _ => Ok(listed),
        }
    }
}
