//! One condition in English, with its place in a sentence.

use std::sync::LazyLock;

use pressbox_core::model::{Keyword, Kind, keywords};
use pressbox_core::names::table_rows;
use pressbox_core::plan::{
    Field, Filter, Holds, Level, Moment, Plan, Rows, Scoreline, Span, Subject, Verdict,
};

use super::listed::Listed;
use super::plainer::{only, team_involved};
use super::things::{Many, Noun, Thing, is_same};
use super::{describe, linked};
use crate::answer::wording::{
    capitalised, day_name, either, list, month_name, ordinal, plural, with_article,
};

keywords!(
    /// Where a phrase stands, in order. An aside can stand only in a list.
    Slot {
        Manner = "manner",
        Who = "who",
        Moment = "moment",
        Opponent = "opponent",
        Outcome = "outcome",
        Place = "place",
        Stage = "stage",
        Competition = "competition",
        Time = "time",
        Clause = "clause",
        Last = "last",
        Aside = "aside",
    }
);

#[derive(Clone)]
pub struct Phrase {
    pub slot: Slot,
    pub words: String,
}

impl Phrase {
    /// As an item of a list.
    fn alone(self) -> String {
        match self.slot {
            Slot::Outcome | Slot::Clause => format!("matches {}", self.words),
            _ if let Some(remark) = self
                .words
                .strip_prefix('(')
                .filter(|_| self.slot == Slot::Last) =>
            {
                remark.strip_suffix(')').unwrap_or(remark).into()
            }
            _ => self.words,
        }
    }

    /// Whether it has to follow "matches".
    pub fn is_of_match(&self) -> bool {
        matches!(self.slot, Slot::Outcome | Slot::Clause)
    }

    /// Whether it would be read as part of the phrase before it.
    pub fn needs_and_after(&self, before: &Phrase) -> bool {
        let is_alike = self.words.split(' ').next() == before.words.split(' ').next();
        self.slot == before.slot && (self.slot == Slot::Clause || self.is_of_match() && is_alike)
    }

    /// "in extra time of the final of the World Cup": a whole follows its part with "of".
    pub fn after(&self, before: Option<&Phrase>) -> String {
        let is_part = |part: &Phrase| {
            part.words.starts_with("in ")
                && matches!(
                    (part.slot, self.slot),
                    (Slot::Moment, Slot::Stage) | (Slot::Stage, Slot::Competition)
                )
        };
        match self.words.strip_prefix("in the ") {
            Some(whole) if before.is_some_and(is_part) => format!("of the {whole}"),
            _ => self.words.clone(),
        }
    }
}

impl Slot {
    pub fn says(self, words: impl Into<String>) -> Phrase {
        Phrase {
            slot: self,
            words: words.into(),
        }
    }
}

/// The rows that a condition is on, and whose part the sentence takes.
#[derive(Clone, Copy)]
pub struct Context {
    pub level: Level,
    pub doer: Option<Field>,
    /// The first kind of event that can pass.
    pub kind: Option<Kind>,
    /// Only saved shots can pass.
    is_saved: bool,
}

impl Context {
    /// Any rows of this level.
    pub fn at(level: Level) -> Context {
        Context {
            level,
            doer: None,
            kind: None,
            is_saved: false,
        }
    }

    pub fn done_by(self, doer: Option<Field>) -> Context {
        Context { doer, ..self }
    }

    fn is_card(self) -> bool {
        matches!(
            self.kind,
            Some(Kind::YellowCard | Kind::SecondYellow | Kind::RedCard)
        )
    }

    /// What the row's player is called.
    pub fn player(self) -> &'static str {
        if self.doer == Some(Field::Player) {
            "they"
        } else {
            "the player"
        }
    }

    /// What the row's team is called.
    pub fn team(self) -> &'static str {
        match self.doer {
            Some(Field::Team) => "they",
            _ => "the team",
        }
    }

    pub fn of(rows: &Rows) -> Context {
        let kinds = rows.filter.kinds_passing();
        let kind = kinds
            .first()
            .copied()
            .filter(|_| kinds.len() <= 3 && rows.subject != Subject::Goals);
        let is_saved = (rows.filter.parts().iter())
            .filter_map(|part| only(part, Field::Outcome))
            .any(|outcome| Field::Outcome.write(outcome) == "saved");
        Context {
            kind,
            is_saved,
            ..Context::at(rows.subject.level())
        }
    }
}

enum Wording {
    Whole(Listed),
    Value(Field),
}

/// A line of the table.
struct Line {
    slot: &'static str,
    wording: Wording,
    words: &'static str,
}

impl Line {
    fn phrase(&self, context: Context) -> Option<Phrase> {
        let words = self.words.replace("{team}", context.team());
        Some(Slot::named(self.slot)?.says(words.replace("{player}", context.player())))
    }
}

const TABLE: &str = include_str!("../../../data/phrases.txt");

static PHRASES: LazyLock<Vec<Line>> =
    LazyLock::new(|| table_rows(TABLE).filter_map(read).collect());

fn read(line: &'static str) -> Option<Line> {
    let mut cells = line.splitn(3, '|').map(str::trim_ascii);
    let (slot, of, words) = (cells.next()?, cells.next()?, cells.next()?);
    let wording = match of.contains(':') {
        true => Wording::Whole(Listed::new(of)),
        false => Wording::Value(Field::named(of)?),
    };
    Some(Line {
        slot,
        wording,
        words,
    })
}

/// The table's words for just this condition.
fn whole(filter: &Filter, context: Context) -> Option<Phrase> {
    let is_its = |own: &Filter| {
        let is_in = |part: &Filter| {
            filter
                .parts()
                .iter()
                .any(|its| is_same(part, its, context.level))
        };
        own.parts().len() == filter.parts().len() && own.parts().iter().all(is_in)
    };
    let fields = filter.fields();
    PHRASES.iter().find_map(|line| match &line.wording {
        Wording::Whole(own) if own.among(&fields).is_some_and(is_its) => line.phrase(context),
        _ => None,
    })
}

/// The field's words from the table around a value, or else "noun: value".
fn filled(field: Field, value: &str, context: Context) -> Phrase {
    let is_its = |line: &&Line| matches!(line.wording, Wording::Value(own) if own == field);
    let Some(Phrase { slot, words }) = PHRASES
        .iter()
        .find(is_its)
        .and_then(|line| line.phrase(context))
    else {
        return Slot::Aside.says(format!("{}: {value}", field.noun()));
    };
    let ending = if value.rsplit(' ').next() == Some("1") {
        ""
    } else {
        "s"
    };

    let value = if value == "0" && words.contains('*') {
        "no"
    } else {
        value
    };
    slot.says(words.replace('*', ending).replace("{}", value))
}

/// A value as a reader would have it: "second half", "May", "3 May 2016".
pub fn value_words(field: Field, value: i64) -> String {
    let written = field.write(value);
    match (field, field.holds()) {
        (_, Holds::Date) => day_name(value).unwrap_or(written),
        _ if field.is_month_of_year() => {
            month_name(value % 100).map_or(written, |month| format!("{month} {}", value / 100))
        }
        (Field::Month, _) => month_name(value).unwrap_or(written),
        (Field::Weekday, _) => capitalised(written),
        (Field::Decade, _) => written + "s",
        (Field::Finish, _) => ordinal(value),
        (Field::Minute | Field::Clock, _) => written + "'",
        (_, Holds::Flag) => if value == 0 { "no" } else { "yes" }.into(),
        (Field::Round, _) if written.ends_with("_final") => written.replace('_', "-"),
        _ => written.replace('_', " "),
    }
}

/// "3", "at least 3", "3 to 5".
pub fn span_words(field: Field, span: Span) -> String {
    let write = |value| value_words(field, value);
    match (span.low, span.high) {
        (low, high) if low == high => write(low),
        (low, i64::MAX) if field == Field::Finish => format!("{} or lower", write(low)),
        (i64::MIN, high) if field == Field::Finish => format!("{} or higher", write(high)),
        (low @ 11.., i64::MAX) if low % 10 == 1 => format!("more than {}", write(low - 1)),
        (low, i64::MAX) => format!("at least {}", write(low)),
        (i64::MIN, high) => format!("at most {}", write(high)),
        (low, high) => format!("{} to {}", write(low), write(high)),
    }
}

/// A stretch of the calendar or of the clock.
fn period(field: Field, Span { low, high }: Span) -> String {
    let is_clock = matches!(field, Field::Minute | Field::Clock);
    let minute = |value| field.write(value).parse::<i64>().ok().filter(|_| is_clock);
    let write = |value| match minute(value) {
        Some(minute) => format!("the {} minute", ordinal(minute)),
        None => value_words(field, value),
    };
    let is_whole = |days: i64| low / days == high / days && !field.can_write(high + 1);
    let is_plain = |value: i64| {
        field.can_write(value)
            && (field != Field::Clock || value % 100 > 1 && value % 100 < 99 || value % 100 == 0)
    };
    match (field, low, high) {
        (Field::Date, ..) if low == high => format!("on {}", write(low)),
        (Field::Date, ..) if is_whole(10_000) && (low % 10_000, high % 10_000) == (101, 1231) => {
            format!("in {}", low / 10_000)
        }
        (Field::Date, ..) if is_whole(100) && low % 100 == 1 => format!(
            "in {} {}",
            value_words(Field::Month, low / 100 % 100),
            low / 10_000
        ),
        (Field::Minute, ..) if low == high => format!("in the {} minute", ordinal(low)),
        // 45+2' is after 45', but its minute is not.
        (Field::Minute, _, i64::MAX) if low % 5 == 1 && ![1, 46, 91, 106, 121].contains(&low) => {
            format!("after {}", write(low - 1))
        }
        (Field::Minute, i64::MIN, _) if high % 5 == 4 => format!("before {}", write(high + 1)),
        (Field::Minute, ..=1, 2..=120) => format!("in the first {high} minutes"),
        (Field::Minute, 0.., ..=150) => format!("in minutes {low} to {high}"),
        (Field::Clock, ..) if low == high => format!("at {}", value_words(field, low)),
        (Field::Decade, ..) if low == high => format!("in the {}", write(low)),
        _ if low == high => format!("in {}", write(low)),
        (_, _, i64::MAX) if !is_plain(low) => format!("after {}", write(low - 1)),
        (_, _, i64::MAX) => format!("from {} onwards", write(low)),
        (_, i64::MIN, _) if !is_plain(high) && is_plain(high + 1) => {
            format!("before {}", write(high + 1))
        }
        (_, i64::MIN, _) if is_clock => format!("by {}", write(high)),
        (_, i64::MIN, _) => format!("up to {}", write(high)),
        _ => format!("from {} to {}", write(low), write(high)),
    }
}

/// A margin seen from the side that lost by it.
pub fn mirrored(span: Span) -> Span {
    let turned = |end: i64| match end {
        i64::MIN => i64::MAX,
        i64::MAX => i64::MIN,
        end => -end,
    };
    Span {
        low: turned(span.high),
        high: turned(span.low),
    }
}

fn valued(field: Field, span: Span, context: Context) -> Phrase {
    let value = span_words(field, span);
    let margin = |sort: &str, span| {
        Slot::Outcome.says(format!(
            "with a {sort} margin of {}",
            span_words(field, span)
        ))
    };
    match field {
        Field::Date | Field::Year | Field::YearMonth | Field::Decade => {
            Slot::Time.says(period(field, span))
        }
        Field::Minute | Field::Clock => Slot::Moment.says(period(field, span)),
        Field::Month if span.low < span.high => Slot::Time.says(period(field, span)),
        Field::Day if span.low == span.high => {
            Slot::Time.says(format!("on the {} of the month", ordinal(span.low)))
        }
        Field::Margin if span.low > 0 => margin("winning", span),
        Field::Margin if span.high < 0 => margin("losing", mirrored(span)),
        Field::BiggestLead | Field::BiggestDeficit if span.high == i64::MAX => {
            let did = if field == Field::BiggestLead {
                "led"
            } else {
                "trailed"
            };
            let goals = Noun::new("goal").counted(&Many::reaching(span));
            Slot::Clause.says(format!("in which {} {did} by {goals}", context.team()))
        }
        Field::Finish => Slot::Aside.says(format!("finished {value}")),
        Field::Role | Field::Position => {
            let is_own = context.level == Level::Player || context.doer == Some(Field::Player);
            let sort = if value == "unused" {
                "unused substitute"
            } else {
                &value
            };
            Slot::Who.says(match (is_own, context.is_card()) {
                (true, _) => format!("as {}", with_article(sort)),
                (_, true) => format!("for {sort}s"),
                _ => format!("by {sort}s"),
            })
        }
        Field::Kind if span == Span::only(Kind::Other as i64) => Slot::Aside.says("other events"),
        Field::Kind => Slot::Aside.says(
            noun_of(&Filter::Among(field, vec![span]), Level::Event)
                .unwrap_or_else(|| plural(&value)),
        ),
        _ => filled(field, &value, context),
    }
}

/// The name with "the" if English would give it one: "the World Cup", but "Serie A" and "Group H".
pub fn titled(name: &str) -> String {
    const TAKE_THE: &str = "box bundesliga championship copa cup division final finals games league of round semi shield stage tournament trophy";
    let folded = pressbox_core::names::fold(name);
    let has = |words: &str| {
        folded
            .split(' ')
            .any(|word| words.split(' ').any(|own| own == word))
    };
    match has(TAKE_THE) && !has("the qualifying qualification") || has("box") && !has("outside") {
        true => format!("the {name}"),
        false => name.into(),
    }
}

/// "the quarter-final", but "Group H".
pub fn stage_words(name: &str) -> String {
    match titled(name) {
        titled if titled == name || name.contains("Group") => titled,
        titled => titled.to_lowercase(),
    }
}

/// A name in its part: "against Serbia".
pub fn named(field: Field, name: &str, context: Context) -> Phrase {
    let is_card = context.is_card();
    let is_foul = context.kind == Some(Kind::Foul);
    let is_change = context.kind == Some(Kind::Substitution);
    let is_given_away = matches!(context.kind, Some(Kind::Corner | Kind::PenaltyAwarded));
    // The second player of anything but a substitution is on the other side.
    let is_opposed = context.doer == Some(Field::Other) && !is_change;
    let link = match field {
        _ if context.doer == Some(field) => {
            return Slot::Last.says(format!("(counting only {name})"));
        }
        Field::Player if is_card || context.doer == Some(Field::Assist) => "for",
        Field::Player if is_change && context.doer == Some(Field::Other) => "for",
        Field::Player if is_change => "bringing on",
        Field::Player | Field::Team if is_opposed && is_given_away => "to",
        Field::Player if is_opposed && !is_foul => "from",
        Field::Player => "by",
        Field::Team if is_opposed && is_foul => "by",
        Field::Team if is_opposed || context.doer == Some(Field::Opponent) => "against",
        Field::Team if context.kind == Some(Kind::OwnGoal) && context.doer.is_some() => {
            "while playing for"
        }
        Field::Team if is_card || context.level < Level::Event || context.doer.is_some() => "for",
        Field::Team => "by",
        Field::Opponent if is_opposed => "for",
        Field::Involved => "scored or set up by",
        Field::Assist if context.doer.is_some() => "with an assist from",
        Field::Assist => "set up by",
        Field::Other if is_change => "in place of",
        Field::Other if is_foul => "on",
        Field::Other if context.is_saved && context.doer.is_some() => "by",
        Field::Other if context.is_saved => "saved by",
        Field::Other => "involving",
        Field::Competition => return Slot::Competition.says(format!("in {}", titled(name))),
        Field::Stage => return Slot::Stage.says(format!("in {}", stage_words(name))),
        Field::Round => return Slot::Stage.says(format!("in {name}")),
        Field::From => return Slot::Manner.says(format!("from {}", titled(name))),
        Field::Match => return Slot::Last.says(format!("in {name}")),
        _ => return filled(field, name, context),
    };
    Slot::Who.says(format!("{link} {name}"))
}

/// "against A, B or C" where the choices start alike, and otherwise an aside.
fn any_of(mut choices: Vec<Phrase>) -> Phrase {
    if choices.len() == 1 {
        return choices.remove(0);
    }
    let split: Vec<(&str, &str)> = choices
        .iter()
        .filter_map(|choice| choice.words.split_once(' '))
        .collect();
    match (&choices[..], &split[..]) {
        ([first, ..], [(link, _), ..])
            if split.len() == choices.len()
                && first.slot < Slot::Clause
                && choices.iter().all(|choice| choice.slot == first.slot)
                && split.iter().all(|(own, _)| own == link) =>
        {
            let objects: Vec<&str> = split.iter().map(|(_, object)| *object).collect();
            first.slot.says(format!("{link} {}", either(&objects)))
        }
        _ => Slot::Aside.says(either(
            &choices.into_iter().map(Phrase::alone).collect::<Vec<_>>(),
        )),
    }
}

/// A choice of scores as one condition.
fn scores(choices: &[Filter]) -> Option<Filter> {
    let spans = choices.iter().map(|choice| match choice {
        Filter::Among(Field::Score, spans) => Some(&spans[..]),
        _ => None,
    });
    Some(Filter::Among(
        Field::Score,
        spans.collect::<Option<Vec<_>>>()?.concat(),
    ))
}

fn choice(filter: &Filter, context: Context) -> Phrase {
    if let Some(
        [
            Filter::Named { text: one, .. },
            Filter::Named { text: other, .. },
        ],
    ) = filter.between()
    {
        return Slot::Outcome.says(format!("between {one} and {other}"));
    }
    if let Some((field, names)) = filter
        .names()
        .filter(|(field, _)| field.is_person() || field.is_team())
    {
        return named(field, &either(&names), context);
    }
    match filter.choices() {
        [
            Filter::Among(Field::Margin, won),
            Filter::Among(Field::Margin, lost),
        ] => among(Field::Margin, &[&won[..], lost].concat(), context),
        choices if let Some(scores) = scores(choices) => phrase(&scores, context),
        choices => any_of(
            choices
                .iter()
                .map(|choice| phrase(choice, context))
                .collect(),
        ),
    }
}

fn among(field: Field, spans: &[Span], context: Context) -> Phrase {
    match spans {
        [span] => valued(field, *span, context),
        [one, other]
            if field == Field::Margin && *one == mirrored(*other) && one.low.max(other.low) > 0 =>
        {
            let won = if one.low > 0 { one } else { other };
            Slot::Outcome.says(format!("with a margin of {}", span_words(field, *won)))
        }
        [first, _, _, .., last]
            if field == Field::Round && spans.is_sorted_by(|a, b| a.high + 1 == b.low) =>
        {
            let [first, last] = [first, last]
                .map(|&round| phrase(&Filter::Among(field, vec![round]), context).words);
            let [first, last] = [&first, &last].map(|round| round.trim_start_matches("in "));
            Slot::Stage.says(format!("from {first} to {last}"))
        }
        _ if field == Field::Score => {
            let scores: Vec<String> = spans.iter().map(|&span| span_words(field, span)).collect();
            filled(field, &either(&scores), context)
        }
        _ => any_of(
            spans
                .iter()
                .map(|&span| phrase(&Filter::Among(field, vec![span]), context))
                .collect(),
        ),
    }
}

/// Conditions that may hold apart, but not all at once.
fn not_together(filter: &Filter, context: Context) -> Phrase {
    let each: Vec<String> = (filter.parts().iter())
        .map(|part| means(part, context))
        .collect();
    let all = if each.len() == 2 { "both" } else { "at once" };
    Slot::Aside.says(format!("not {all} {}", list(&each)))
}

/// "outside the final", "(leaving out matches at Anfield)".
fn other_matches(filter: &Filter) -> Option<Phrase> {
    let phrases = phrases_of(filter.parts(), Context::at(Level::Side));
    if let [
        Phrase {
            slot: slot @ (Slot::Stage | Slot::Competition | Slot::Time),
            words,
        },
    ] = &phrases[..]
        && let Some(period) = words.strip_prefix("in ")
    {
        return Some(slot.says(format!("outside {period}")));
    }
    let is_of_match = filter.level() == Level::Match || team_involved(filter).is_some();
    (is_of_match && !phrases.is_empty() && phrases.iter().all(|phrase| phrase.slot < Slot::Last))
        .then(|| {
            let words: Vec<String> = phrases.into_iter().map(|phrase| phrase.words).collect();
            Slot::Last.says(format!("(leaving out matches {})", words.join(" ")))
        })
}

fn denied(filter: &Filter, context: Context) -> Phrase {
    match (filter, filter.names()) {
        (Filter::Related(related), _) => linked::denied(related, context),
        (Filter::Has(field), _) => Slot::Aside.says(format!("no {} given", field.noun())),
        (_, Some((Field::Player | Field::Team, names))) => {
            Slot::Last.says(format!("(leaving out {})", list(&names)))
        }
        (_, Some((Field::Opponent, names))) if context.doer != Some(Field::Other) => {
            Slot::Last.says(format!("against teams other than {}", list(&names)))
        }
        _ if let Some(phrase) = other_matches(filter) => phrase,
        (Filter::In(Field::Player | Field::Team, plan), _) => {
            Slot::Aside.says(format!("leaving out {}", describe::members(plan)))
        }
        (Filter::And(parts), _) if !parts.is_empty() => not_together(filter, context),
        (Filter::Or(_), _) => Slot::Aside.says(format!("not ({})", means(filter, context))),
        _ if filter.level() == Level::Side => {
            Slot::Aside.says(format!("leaving out {}", means(filter, context)))
        }
        _ => Slot::Aside.says(format!("not {}", means(filter, context))),
    }
}

/// A match's result, as one of its players had it.
fn result_for_player(filter: &Filter, context: Context) -> Option<Phrase> {
    let result =
        only(filter, Field::Result).filter(|_| context.doer.is_some_and(Field::is_person))?;
    Some(match result {
        _ if result == Verdict::Won as i64 => Slot::Place.says("on the winning side"),
        _ if result == Verdict::Lost as i64 => Slot::Place.says("on the losing side"),
        _ => Slot::Clause.says("that ended in a draw"),
    })
}

/// A field whose value is one that a query names.
fn among_those(field: Field, plan: &Plan, context: Context) -> Phrase {
    let whom = describe::members(plan);
    match field {
        Field::Match | Field::Season | Field::Year | Field::Stage => {
            Slot::Last.says(format!("in {whom}"))
        }
        Field::Date => Slot::Last.says(format!("on {whom}")),
        Field::Opponent if context.doer != Some(Field::Other) => {
            Slot::Last.says(format!("against {whom}"))
        }
        Field::Team if context.doer == Some(Field::Player) => {
            Slot::Last.says(format!("for {whom}"))
        }
        Field::Player | Field::Team => Slot::Aside.says(format!("only {whom}")),
        _ => Slot::Aside.says(named(field, &whom, context).words),
    }
}

pub fn phrase(filter: &Filter, context: Context) -> Phrase {
    if let Some(phrase) = result_for_player(filter, context).or_else(|| whole(filter, context)) {
        return phrase;
    }
    if let Some(team) = team_involved(filter) {
        return Slot::Outcome.says(format!("involving {team}"));
    }
    match filter {
        Filter::Named { field, text, .. } => named(*field, text, context),
        Filter::Among(field, spans) => among(*field, spans, context),
        Filter::Or(_) => choice(filter, context),
        Filter::Related(related) => linked::phrase(related, context),
        Filter::Not(inner) => denied(inner, context),
        Filter::And(parts) if parts.is_empty() => Slot::Aside.says("anything"),
        Filter::And(parts) => {
            let each: Vec<String> = parts.iter().map(|part| means(part, context)).collect();
            Slot::Aside.says(format!("({})", each.join(", ")))
        }
        Filter::Words(field, words) => Slot::Aside.says(match field {
            Field::Speaker => format!("said by {}", words.text()),
            Field::Mentions => format!("the reports mention \"{}\"", words.text()),
            _ => format!("with \"{}\" in the text", words.text()),
        }),
        Filter::Has(field) => Slot::Aside.says(format!("{} given", field.noun())),
        Filter::In(field, plan) => among_those(*field, plan, context),
        Filter::Figure(measure, comparison) => {
            Slot::Aside.says(describe::threshold(measure.as_deref(), comparison, None))
        }
    }
}

/// Two conditions that are one in English: "in the 2022 World Cup".
fn joint(one: &Filter, other: &Filter, context: Context) -> Option<Phrase> {
    let only = |filter: &Filter| only(filter, filter.field()?);
    match (one.field()?, other.field()?) {
        (Field::Competition, Field::Season) => {
            let (name, season) = (either(&one.names()?.1), either(&other.names()?.1));
            let name = &*name;
            (titled(name) != name && !season.contains(" and "))
                .then(|| Slot::Competition.says(format!("in the {season} {name}")))
        }
        (Field::Round | Field::Whole, Field::Season | Field::Year) => {
            let Phrase { slot, words } = phrase(one, context);
            let edition = match other.names() {
                Some((_, seasons)) => either(&seasons),
                None => only(other)?.to_string(),
            };
            let part = words.strip_prefix("in the ")?;
            Some(slot.says(format!("in the {edition} {part}")))
        }
        (Field::Home, Field::Away) => {
            let (home, away) = (either(&one.names()?.1), either(&other.names()?.1));
            Some(Slot::Outcome.says(format!("hosted by {home} against {away}")))
        }
        (Field::Month, Field::Day) => {
            let month = month_name(only(one)?)?;
            Some(Slot::Time.says(format!("on {} {month}", only(other)?)))
        }
        (Field::Venue, Field::Side) => {
            let is_away = only(other)? == Field::Side.read("away")?.low;
            let ground = either(&one.names()?.1);
            let link = if context.doer.is_none() && context.level == Level::Event {
                "for the"
            } else {
                "as"
            };
            is_away.then(|| Slot::Place.says(format!("{link} visitors at {ground}")))
        }
        (
            Field::At(Scoreline::Scored, Moment::HalfTime),
            Field::At(Scoreline::Conceded, Moment::HalfTime),
        ) => Some(Slot::Outcome.says(format!(
            "with a half-time score of {}-{}",
            only(one)?,
            only(other)?
        ))),
        (Field::Period, Field::Added) => whole(&Filter::and([one.clone(), other.clone()]), context),
        (Field::Scored, Field::Conceded) => {
            Some(Slot::Outcome.says(format!("with a score of {}-{}", only(one)?, only(other)?)))
        }
        _ => None,
    }
}

/// The phrases for some conditions, in the order of a sentence.
pub fn phrases_of(conditions: &[Filter], context: Context) -> Vec<Phrase> {
    let mut phrases = Vec::new();
    let mut said: Vec<&Filter> = Vec::new();
    for one in conditions {
        if said.contains(&one) {
            continue;
        }
        let mut others = conditions.iter().filter(|other| !said.contains(other));
        if let Some((other, both)) =
            others.find_map(|other| Some((other, joint(one, other, context)?)))
        {
            said.extend([one, other]);
            phrases.push(both);
        }
    }
    let unsaid = conditions.iter().filter(|one| !said.contains(one));
    phrases.extend(unsaid.map(|one| phrase(one, context)));
    phrases.sort_by_key(|phrase| phrase.slot);
    phrases
}

/// What the rows that pass are called, if that says all of the condition.
fn noun_of(filter: &Filter, level: Level) -> Option<String> {
    let own = filter.level().clamp(Level::Side, level.max(Level::Side));
    let role = if own == Level::Side {
        Field::Team
    } else {
        Field::Player
    };
    let (thing, unsaid) = Thing::find(own, role, filter.parts())?;
    unsaid.is_empty().then(|| thing.noun.plural())
}

/// The condition by itself, as an item of a list.
pub fn means(filter: &Filter, context: Context) -> String {
    let (name, denied) = match filter {
        Filter::Not(inner) => (&**inner, "not "),
        _ => (filter, ""),
    };
    if let Some((Field::Player | Field::Team, names)) = name.names() {
        return format!("{denied}{}", either(&names));
    }
    let noun = noun_of(filter, context.level).filter(|_| filter.field() != Some(Field::Round));
    noun.unwrap_or_else(|| phrase(filter, context).alone())
}

#[test]
fn every_line_of_the_table_is_read() {
    for line in table_rows(TABLE) {
        let Line { slot, wording, .. } = read(line).expect(line);
        let is_sound = !matches!(wording, Wording::Whole(own) if !own.is_sound());
        assert!(Slot::named(slot).is_some() && is_sound, "{line}");
    }
}
