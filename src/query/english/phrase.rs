//! The grammar of phrases. It joins each head with the small words that belong to it.
//!
//! ```text
//! phrase   = PREP? NOT? wh? det? (pick | extreme | quantity)* modifier* head ("or more" | "or fewer")?
//! modifier = party "'s"? | FILTER | SCORE          before a noun, a deed or an amount
//! head     = DEED | AMOUNT | NOUN | party | filters | SCORE | OP
//! party    = NAME (("," | "and" | "or" | "nor" | "but not") NAME)* | TEAM ("v" | SCORE)? TEAM
//! filters  = FILTER (("and" | "or") FILTER)* | ("since" | "before" | "after" | "until") FILTER
//!          | ("between" | "from") FILTER ("and" | "to") FILTER
//! wh       = "who" | "which" | "how many"
//! det      = "a" | "every" | "each" | "all" | "both" | "only" | "other" | "this"
//! pick     = ("first" | "last" | "earliest" | "latest") N? | NTH "last"?
//! extreme  = NTH? ("most" | "fewest" | "highest" | "best" | "top" | ...) N? | "more" | "fewer" | "as many"
//! quantity = SIGN? N | "between" N "and" N
//! ```
//!
//! A pick, an extreme or a quantity with no head after it belongs to the deed before: "who scored the most".

use super::sense::{Deed, Op, Prep, Sense, Word};
use super::vocabulary::Form;
use crate::model::Score;
use crate::plan::{Comparison, End, Field, Filter, Operand, Order, Places, Plan, Sign, Span};

/// Some teams or people.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Who {
    Named(String),
    Either(Vec<Who>),
    /// Joined by "and".
    Both(Vec<Who>),
    Not(Box<Who>),
    /// Those whom a query names.
    Members(Box<Plan>),
}

impl Who {
    pub fn filter(&self, field: Field) -> Filter {
        match self {
            Who::Named(name) => Filter::named(field, name),
            Who::Not(who) => who.filter(field).not(),
            Who::Members(plan) => Filter::In(field, plan.clone()),
            Who::Either(all) | Who::Both(all) => {
                let (denied, named): (Vec<&Who>, Vec<&Who>) =
                    all.iter().partition(|who| matches!(who, Who::Not(_)));
                let any = (!named.is_empty())
                    .then(|| Filter::or(named.iter().map(|who| who.filter(field))));
                Filter::and(
                    any.into_iter()
                        .chain(denied.iter().map(|who| who.filter(field))),
                )
            }
        }
    }

    pub fn is_several(&self) -> bool {
        matches!(self, Who::Either(_) | Who::Both(_))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Head {
    /// With each field that knows the names, likeliest first.
    Party(Who, Vec<Field>),
    /// "Avon v Brent", with any score between them.
    Fixture(Who, Who, Option<Score>),
    Deed(Deed),
    Amount(Field),
    Noun(Field),
    /// What the question asks for. `None` is "who".
    Asked(Option<Field>),
    /// One filter, or several that "and" or "or" joins.
    Filters(Vec<Filter>, Op),
    Score(Score),
    Op(Op),
    /// A preposition whose object is the question word: "who did he score against".
    Stranded,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Quantity {
    /// `None` for a bare number.
    pub sign: Option<Sign>,
    pub number: f64,
    /// The top of a range.
    pub most: Option<f64>,
}

impl Quantity {
    pub fn span(self, scale: f64) -> Span {
        let (low, high) = (
            (self.number * scale).ceil() as i64,
            (self.most.unwrap_or(self.number) * scale).floor() as i64,
        );
        match self.sign.unwrap_or(Sign::Equal) {
            Sign::AtLeast => Span::at_least(low),
            Sign::Above => Span::at_least(high + 1),
            Sign::AtMost => Span::at_most(high),
            Sign::Below => Span::at_most(low - 1),
            Sign::Equal => Span { low, high },
        }
    }

    pub fn comparisons(self) -> Vec<Comparison> {
        let with = |sign, number| Comparison {
            sign,
            against: Operand::Number(number),
        };
        match self.most {
            Some(most) => vec![with(Sign::AtLeast, self.number), with(Sign::AtMost, most)],
            None => vec![with(self.sign.unwrap_or(Sign::Equal), self.number)],
        }
    }

    /// "Did he score 20" is not denied by 21.
    pub fn or_more(self) -> Quantity {
        Quantity {
            sign: self
                .sign
                .or((self.most.is_none() && self.number > 0.0).then_some(Sign::AtLeast)),
            ..self
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Extreme {
    /// The word that said it.
    pub op: Op,
    pub places: Option<Places>,
}

impl Extreme {
    /// `is_bad` says that less of the thing is better.
    pub fn end(self, is_bad: bool) -> End {
        match self.op {
            Op::Fewest | Op::Lowest | Op::Bottom | Op::Fewer => End::Bottom,
            Op::Best | Op::Better if is_bad => End::Bottom,
            Op::Worst | Op::Worse if !is_bad => End::Bottom,
            _ => End::Top,
        }
    }

    pub fn is_comparative(self) -> bool {
        matches!(
            self.op,
            Op::More | Op::Fewer | Op::Better | Op::Worse | Op::AsMany
        )
    }

    /// It ranks the noun after it, and does not count it: "the best teams", against "the most teams".
    pub fn ranks_noun(self) -> bool {
        matches!(
            self.op,
            Op::Top
                | Op::Bottom
                | Op::Best
                | Op::Worst
                | Op::Highest
                | Op::Lowest
                | Op::Better
                | Op::Worse
        )
    }
}

/// What the small words before a head say of it.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Marks {
    pub prep: Option<Prep>,
    pub is_denied: bool,
    /// The denial is of every match: "never".
    pub is_ever: bool,
    pub wh: Option<Op>,
    pub det: Option<Op>,
    pub quantity: Option<Quantity>,
    pub pick: Option<(Order, Places)>,
    pub extreme: Option<Extreme>,
    /// The filters that stand before the head: "away" in "their last five away games".
    pub own: Vec<Filter>,
    /// "their", "his", or an owner's name.
    pub is_owned: bool,
}

impl Marks {
    fn has_operator(&self) -> bool {
        self.quantity.is_some() || self.pick.is_some() || self.extreme.is_some()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Phrase {
    pub head: Head,
    pub marks: Marks,
    pub form: Form,
    /// A party that owns or describes the next phrase: "Spain's matches", "England players".
    pub is_owner: bool,
    pub typed: String,
}

impl Phrase {
    pub fn new(head: Head) -> Phrase {
        Phrase {
            head,
            marks: Marks::default(),
            form: Form::Plain,
            is_owner: false,
            typed: String::new(),
        }
    }

    pub fn filter(filter: Filter) -> Phrase {
        Phrase::new(Head::Filters(vec![filter], Op::Or))
    }

    pub fn is(&self, op: Op) -> bool {
        self.head == Head::Op(op)
    }

    pub fn deed(&self) -> Option<&Deed> {
        if let Head::Deed(deed) = &self.head {
            Some(deed)
        } else {
            None
        }
    }

    /// It says what is done or had.
    pub fn is_matter(&self) -> bool {
        matches!(self.head, Head::Deed(_) | Head::Amount(_))
    }

    pub fn is_verb(&self) -> bool {
        self.deed()
            .is_some_and(|deed| deed.is_verb || self.form == Form::Past)
    }

    pub fn is_person(&self) -> bool {
        matches!(&self.head, Head::Party(_, fields) if fields[0] == Field::Player)
    }

    pub fn is_team(&self) -> bool {
        matches!(&self.head, Head::Party(_, fields) if fields[0] == Field::Team)
    }

    /// The field of a phrase that is only filters.
    pub fn filtered(&self) -> Option<Field> {
        let Head::Filters(filters, _) = &self.head else {
            return None;
        };
        filters[0].fields().first().copied()
    }

    /// It says when.
    pub fn is_time(&self) -> bool {
        self.filtered()
            .is_some_and(|field| field == Field::Season || field.is_calendar())
    }

    /// It says when, or in which competition.
    pub fn is_setting(&self) -> bool {
        self.is_time()
            || self.filtered() == Some(Field::CompetitionKind)
            || matches!(&self.head, Head::Party(_, fields) if fields[0] == Field::Competition)
    }

    /// The field that a party's names, or a noun, are of.
    pub fn sort(&self) -> Option<Field> {
        match &self.head {
            Head::Party(_, fields) => fields.first().copied(),
            Head::Noun(field) => Some(*field),
            _ => None,
        }
    }
}

struct Parser<'w> {
    words: Vec<&'w Word>,
    at: usize,
    marks: Marks,
    phrases: Vec<Phrase>,
    is_total: bool,
}

/// Fails with the words that have no place.
pub(super) fn parse(words: &[Word]) -> Result<Vec<Phrase>, String> {
    let words = words
        .iter()
        .filter(|word| word.sense != Sense::Padding)
        .collect();
    let mut parser = Parser {
        words,
        at: 0,
        marks: Marks::default(),
        phrases: Vec::new(),
        is_total: false,
    };
    let mut start = 0;
    while let Some(&word) = parser.words.get(parser.at) {
        let made = parser.phrases.len();
        parser.at += 1;
        parser
            .take(word)
            .ok_or_else(|| parser.typed(parser.at.saturating_sub(3)))?;
        if parser.at == parser.words.len() {
            parser.close().ok_or_else(|| parser.typed(start))?;
        }
        if parser.phrases.len() > made {
            let typed = parser.typed(std::mem::replace(&mut start, parser.at));
            parser.phrases[made..]
                .iter_mut()
                .for_each(|phrase| phrase.typed.clone_from(&typed));
        }
    }
    parser
        .phrases
        .extend(parser.is_total.then(|| Phrase::new(Head::Op(Op::Total))));
    Ok(parser.phrases)
}

fn whole(number: f64) -> Option<u32> {
    (number >= 1.0 && number < 1e6 && number.fract() == 0.0).then_some(number as u32)
}

impl<'w> Parser<'w> {
    fn typed(&self, start: usize) -> String {
        let words = self.words[start..self.at]
            .iter()
            .map(|word| word.typed.as_str());
        words
            .filter(|typed| !typed.is_empty())
            .collect::<Vec<_>>()
            .join(" ")
    }

    fn peek(&self, ahead: usize) -> Option<&'w Sense> {
        self.words.get(self.at + ahead).map(|word| &word.sense)
    }

    fn eat(&mut self, sense: &Sense) -> bool {
        let is_there = self.peek(0) == Some(sense);
        self.at += usize::from(is_there);
        is_there
    }

    fn eat_count(&mut self) -> Option<u32> {
        let Some(&Sense::Number(number)) = self.peek(0) else {
            return None;
        };
        whole(number).inspect(|_| self.at += 1)
    }

    fn push(&mut self, head: Head, form: Form) {
        let marks = std::mem::take(&mut self.marks);
        self.phrases.push(Phrase {
            marks,
            form,
            ..Phrase::new(head)
        });
    }

    /// The head that the modifiers from here on lead to, if they do.
    fn head_ahead(&self) -> Option<&'w Word> {
        let is_modifier = |word: &&&Word| match word.sense {
            Sense::Filter(_)
            | Sense::Name(..)
            | Sense::Score(_)
            | Sense::Op(Op::Possessive | Op::Total | Op::Ever | Op::AllTime | Op::Average) => {
                !word.opens_clause
            }
            _ => false,
        };
        let head = *self.words[self.at..]
            .iter()
            .find(|word| !is_modifier(word))
            .filter(|word| !word.opens_clause)?;
        match &head.sense {
            Sense::Deed(deed) => !deed.is_verb && head.form != Form::Past,
            Sense::Noun(_) => head.form != Form::Past,
            Sense::Amount(_)
            | Sense::Op(
                Op::Record
                | Op::Form
                | Op::Table
                | Op::Results
                | Op::Run
                | Op::Teammates
                | Op::Tournament
                | Op::Percent
                | Op::Profile,
            ) => true,
            _ => false,
        }
        .then_some(head)
    }

    /// Ends a phrase that has no head. What is pending goes to the deed before, or is a stranded preposition.
    fn close(&mut self) -> Option<()> {
        let mut marks = std::mem::take(&mut self.marks);
        for own in std::mem::take(&mut marks.own) {
            self.phrases.push(Phrase::filter(own));
        }
        // "Avon's last ten", "the most recent derby": of matches, where nothing else has been named.
        let is_of_game = matches!(
            self.phrases.last().map(|last| &last.head),
            Some(Head::Fixture(..) | Head::Score(_))
        );
        if marks.pick.is_some()
            && (marks.is_owned || is_of_game)
            && !self.phrases.iter().any(|phrase| {
                phrase.is_matter() && !phrase.is_verb()
                    || phrase
                        .deed()
                        .is_some_and(|deed| deed.is_event() || deed.standing.is_some())
            })
        {
            self.phrases.push(Phrase {
                marks,
                ..Phrase::new(Head::Noun(Field::Match))
            });
            return Some(());
        }
        if let Some(wh) = marks.wh {
            self.phrases.push(Phrase {
                marks,
                ..Phrase::new(Head::Op(wh))
            });
            return Some(());
        }
        if marks.has_operator() || marks.is_denied {
            let is_bare = |phrase: &&mut Phrase| {
                phrase.is_matter() && (marks.quantity.is_none() || phrase.marks.quantity.is_none())
            };
            let is_party = marks.prep.is_some()
                && marks
                    .extreme
                    .is_some_and(|extreme| matches!(extreme.op, Op::Top | Op::Bottom));
            let is_joined = |phrase: &&mut Phrase| {
                !matches!(
                    phrase.head,
                    Head::Op(Op::And | Op::But | Op::Or | Op::Than | Op::That)
                )
            };
            let Some(last) = self
                .phrases
                .iter_mut()
                .rev()
                .take_while(is_joined)
                .find(is_bare)
                .filter(|_| !is_party)
            else {
                self.phrases.push(Phrase {
                    marks,
                    ..Phrase::new(Head::Op(Op::Bare))
                });
                return Some(());
            };
            let own = &mut last.marks;
            (own.quantity, own.pick, own.extreme) = (
                marks.quantity.or(own.quantity),
                marks.pick.or(own.pick),
                marks.extreme.or(own.extreme),
            );
            own.is_denied |= marks.is_denied;
        } else if let Some(det @ (Op::Each | Op::Only | Op::Both | Op::Every)) = marks.det {
            self.phrases.push(Phrase::new(Head::Op(det)));
        } else if marks.prep.is_some() {
            self.phrases.push(Phrase {
                marks,
                ..Phrase::new(Head::Stranded)
            });
        }
        Some(())
    }

    fn take(&mut self, word: &'w Word) -> Option<()> {
        match &word.sense {
            Sense::Prep(prep) => self.prep(*prep)?,
            Sense::Op(op) => self.op(*op, word)?,
            &Sense::Sign(sign) => match self.peek(0) {
                Some(&Sense::Number(number)) => {
                    self.at += 1;
                    self.marks.quantity = Some(Quantity {
                        sign: Some(sign),
                        number,
                        most: None,
                    });
                }
                // "three or more", "three goals or more".
                _ => {
                    let earlier = self
                        .phrases
                        .iter_mut()
                        .rev()
                        .take(2)
                        .find_map(|phrase| phrase.marks.quantity.as_mut());
                    self.marks.quantity.as_mut().or(earlier)?.sign = Some(sign);
                }
            },
            &Sense::Number(number) => self.number(number)?,
            &Sense::Ordinal(place) => self.ordinal(place)?,
            Sense::Name(names, fields) => self.party(names, fields, word)?,
            Sense::Filter(filter) => self.filters(filter)?,
            &Sense::Score(score) => self.modifier(Head::Score(score)),
            Sense::Deed(deed) => {
                let is_verb = deed.is_verb || word.form == Form::Past;
                // "Who did he score against scoring twice": a verb is no preposition's object.
                if is_verb
                    && word.form != Form::Ing
                    && self.marks.prep.is_some_and(|prep| prep != Prep::To)
                    && self.head_ahead().is_none()
                    && !self.marks.has_operator()
                    && deed.standing.is_none()
                {
                    self.close()?;
                }
                self.push(Head::Deed(deed.clone()), word.form);
            }
            &Sense::Amount(field) => self.push(Head::Amount(field), word.form),
            &Sense::Noun(field) => self.push(Head::Noun(field), word.form),
            Sense::Padding => {}
            Sense::Lacking(_) | Sense::Quoted | Sense::Unknown => return None,
        }
        Some(())
    }

    fn prep(&mut self, prep: Prep) -> Option<()> {
        match (prep, self.peek(0), self.peek(2)) {
            (Prep::Over | Prep::Under, Some(&Sense::Number(number)), _) => {
                self.at += 1;
                self.marks.quantity = Some(Quantity {
                    sign: Some(if prep == Prep::Over {
                        Sign::Above
                    } else {
                        Sign::Below
                    }),
                    number,
                    most: None,
                });
                return Some(());
            }
            (
                Prep::Between | Prep::From,
                Some(&Sense::Number(number)),
                Some(&Sense::Number(most)),
            ) => {
                self.at += 3;
                self.marks.quantity = Some(Quantity {
                    sign: None,
                    number,
                    most: Some(most),
                });
                return Some(());
            }
            // "how many of their games", "all of", "which of".
            (Prep::Of, ..)
                if self.marks.wh.is_some()
                    || self.marks.det.is_some()
                    || self.marks.extreme.is_some()
                        && self.phrases.iter().all(|phrase| !phrase.is_matter()) =>
            {
                self.marks.is_owned |= self.marks.wh.is_some();
                return Some(());
            }
            _ => {}
        }
        // "not in the final", "only at home" and "to" before a verb keep what is pending.
        let kept = Marks {
            is_denied: std::mem::take(&mut self.marks.is_denied),
            det: self
                .marks
                .det
                .take_if(|det| matches!(det, Op::Only | Op::Both)),
            ..Marks::default()
        };
        let outer = self.marks.prep.filter(|outer| {
            matches!(outer, Prep::Except | Prep::Including) && !self.marks.has_operator()
        });
        if outer.is_some() {
            self.marks.prep = None;
        }
        self.close()?;
        self.marks = Marks {
            prep: Some(prep),
            is_denied: kept.is_denied || outer == Some(Prep::Except),
            ..kept
        };
        Some(())
    }

    fn number(&mut self, number: f64) -> Option<()> {
        // "Euro 96", "in 66".
        let is_after_name = matches!(&self.words[self.at.saturating_sub(2)].sense, Sense::Name(_, fields) if fields.contains(&Field::Competition) || fields.contains(&Field::Country) && number >= 30.0)
            && self.marks == Marks::default();
        let is_year = (is_after_name || self.marks.prep == Some(Prep::In) && number >= 30.0)
            && number < 100.0
            && self.words[self.at - 1].typed.len() == 2;
        if is_year
            && self.head_ahead().is_none()
            && !matches!(self.peek(0), Some(Sense::Sign(_) | Sense::Op(Op::Times)))
        {
            let year = crate::model::full_year(number as u32);
            return self.filters(&Filter::is(
                Field::Year,
                i64::from(if year > 2029 { year - 100 } else { year }),
            ));
        }
        // "Never won one".
        let is_denied = self.marks.is_denied
            || self
                .phrases
                .last()
                .is_some_and(|last| last.is_matter() && last.marks.is_denied);
        if number == 1.0
            && is_denied
            && !matches!(self.peek(0), Some(Sense::Sign(_) | Sense::Score(_)))
            && self.marks.prep.is_none()
        {
            return Some(());
        }
        // "The most by one player".
        let is_ranked = self
            .phrases
            .iter()
            .any(|phrase| phrase.marks.extreme.is_some());
        if number == 1.0 && is_ranked && matches!(self.peek(0), Some(Sense::Noun(_))) {
            self.marks.det = Some(Op::One);
            return Some(());
        }
        if self.marks.quantity.is_some() {
            self.close()?;
        }
        let sign = self
            .marks
            .det
            .take_if(|det| *det == Op::Only)
            .map(|_| Sign::Equal);
        let mut quantity = Quantity {
            sign,
            number,
            most: None,
        };
        if let (Some(Sense::Op(Op::Or) | Sense::Prep(Prep::To)), Some(&Sense::Number(most))) =
            (self.peek(0), self.peek(1))
            && most > number
        {
            (self.at, quantity.most) = (self.at + 2, Some(most));
        }
        self.marks.quantity = Some(quantity);
        Some(())
    }

    fn ordinal(&mut self, place: u32) -> Option<()> {
        let places = Places {
            from: whole(place.into())?,
            to: place,
        };
        match self.peek(0) {
            Some(&Sense::Op(
                op @ (Op::Most
                | Op::Fewest
                | Op::Highest
                | Op::Lowest
                | Op::Best
                | Op::Worst
                | Op::Top
                | Op::Bottom),
            )) => {
                self.at += 1;
                self.marks.extreme = Some(Extreme {
                    op,
                    places: Some(places),
                });
            }
            Some(&Sense::Op(op @ (Op::Last | Op::Earliest | Op::Latest))) => {
                self.at += 1;
                self.marks.pick = Some((order_of(op), places));
            }
            // "his fifth straight win" and "a second time" count.
            _ => self.marks.pick = Some((Order::Oldest, places)),
        }
        Some(())
    }

    fn op(&mut self, op: Op, word: &'w Word) -> Option<()> {
        match op {
            Op::Not | Op::Never => {
                (self.marks.is_denied, self.marks.is_ever) = (true, op == Op::Never)
            }
            Op::Who | Op::Which | Op::HowMany if self.marks.wh.is_none() => {
                if self.marks.has_operator() && op != Op::HowMany {
                    self.close()?;
                }
                // "the most number of" asks nothing.
                self.marks.wh = Some(op).filter(|_| self.marks.extreme.is_none());
                if op == Op::Who {
                    self.close()?;
                }
            }
            Op::Only if self.marks.is_denied => self.marks.det = Some(op),
            Op::One
            | Op::Every
            | Op::Each
            | Op::All
            | Op::Both
            | Op::Only
            | Op::Other
            | Op::This
            | Op::Next
            | Op::Previous => {
                if self.marks.has_operator() && op == Op::One && self.marks.prep != Some(Prep::In) {
                    // "two goals a game".
                    self.close()?;
                }
                self.marks.det = self
                    .marks
                    .det
                    .filter(|_| op == Op::One || op == Op::Other)
                    .or(Some(op));
            }
            Op::Neither => self.marks.is_denied = true,
            Op::Possessive => self.marks.is_owned = true,
            Op::They | Op::He | Op::It | Op::Those
                if self.head_ahead().is_some()
                    || matches!(self.peek(0), Some(Sense::Op(Op::Possessive))) =>
            {
                self.marks.is_owned = true;
                self.phrases.push(Phrase {
                    is_owner: true,
                    ..Phrase::new(Head::Op(op))
                });
            }
            Op::First | Op::Last | Op::Earliest | Op::Latest => {
                let earlier = self
                    .marks
                    .quantity
                    .take()
                    .and_then(|quantity| whole(quantity.number));
                let count = self.eat_count().or(earlier).unwrap_or(1);
                self.marks.pick = Some((order_of(op), Places::first(count)));
            }
            Op::Most
            | Op::Fewest
            | Op::Highest
            | Op::Lowest
            | Op::Best
            | Op::Worst
            | Op::Top
            | Op::Bottom => {
                let earlier = self
                    .marks
                    .quantity
                    .take_if(|quantity| quantity.sign.is_none())
                    .and_then(|quantity| whole(quantity.number));
                let is_line = matches!(self.peek(0), Some(Sense::Number(_)))
                    && matches!(op, Op::Most | Op::Fewest);
                let places = if is_line { None } else { self.eat_count() }
                    .or(earlier)
                    .map(Places::first);
                let places = places.or(self.marks.extreme.and_then(|extreme| extreme.places));
                self.marks.extreme = Some(Extreme { op, places });
            }
            Op::More | Op::Fewer | Op::Better | Op::Worse | Op::AsMany => {
                self.marks.extreme = Some(Extreme { op, places: None })
            }
            Op::Ever => {
                self.marks.is_ever |= self.marks.is_denied || self.marks.prep == Some(Prep::Without)
            }
            Op::AllTime => {}
            Op::Their | Op::His => {
                self.marks.is_owned = true;
                self.phrases.push(Phrase {
                    is_owner: true,
                    ..Phrase::new(Head::Op(if op == Op::His { Op::He } else { Op::They }))
                });
            }
            Op::Total => self.is_total = true,
            // These stand among the modifiers of a head, and leave what is pending for it.
            Op::Average | Op::Run | Op::Current | Op::Percent | Op::Later
                if self.head_ahead().is_some() || op == Op::Later =>
            {
                self.phrases.push(Phrase::new(Head::Op(op)));
            }
            Op::Do | Op::Be | Op::Have | Op::Light | Op::They | Op::He | Op::It => {
                // "did not score", "without having a shot".
                let is_carried = self.marks.wh.is_none()
                    && !self.marks.has_operator()
                    && (word.form == Form::Ing || self.marks.prep.is_none());
                let carried = is_carried.then(|| std::mem::take(&mut self.marks));
                let is_denied = std::mem::take(&mut self.marks.is_denied);
                if matches!(op, Op::They | Op::He | Op::It) && self.marks.prep.is_some() {
                    self.push(Head::Op(op), word.form);
                    return Some(());
                }
                self.close()?;
                self.push(Head::Op(op), word.form);
                self.marks = carried.unwrap_or(Marks {
                    is_denied,
                    ..Marks::default()
                });
            }
            Op::And
            | Op::Or
            | Op::But
            | Op::Nor
            | Op::That
            | Op::If
            | Op::Than
            | Op::When
            | Op::Where
            | Op::Who
            | Op::Which
            | Op::HowMany => {
                if op == Op::And && self.coordinates_picks() {
                    return Some(());
                }
                self.close()?;
                self.push(Head::Op(op), word.form);
            }
            _ => self.push(Head::Op(op), word.form),
        }
        Some(())
    }

    /// "their first and last match" is two phrases with one head.
    fn coordinates_picks(&mut self) -> bool {
        let (
            Some(_),
            Some(Sense::Op(Op::First | Op::Last) | Sense::Ordinal(_)),
            Some(&Sense::Noun(field)),
        ) = (self.marks.pick, self.peek(0), self.peek(1))
        else {
            return false;
        };
        let (prep, is_owned) = (self.marks.prep, self.marks.is_owned);
        self.marks.det = None;
        self.push(Head::Noun(field), Form::Plain);
        self.push(Head::Op(Op::And), Form::Plain);
        self.marks = Marks {
            prep,
            is_owned,
            ..Marks::default()
        };
        true
    }

    /// A score, which takes a preposition and leaves the rest for any head after it.
    fn modifier(&mut self, head: Head) {
        match self.head_ahead() {
            Some(_) => self.phrases.push(Phrase::new(head)),
            None => {
                let held = Marks {
                    prep: self.marks.prep.take(),
                    is_denied: std::mem::take(&mut self.marks.is_denied),
                    ..Marks::default()
                };
                self.phrases.push(Phrase {
                    marks: held,
                    ..Phrase::new(head)
                });
                if self.marks.pick.is_some() && !matches!(self.peek(0), Some(Sense::Deed(_))) {
                    self.push(Head::Noun(Field::Match), Form::Plain);
                }
            }
        }
    }

    fn filters(&mut self, first: &Filter) -> Option<()> {
        let mut filters = vec![self.range(first).unwrap_or_else(|| first.clone())];
        let mut join = Op::Or;
        loop {
            let joined = self.peek(0).and_then(|sense| {
                if let Sense::Op(op @ (Op::And | Op::Or | Op::Nor)) = sense {
                    Some(*op)
                } else {
                    None
                }
            });
            let is_versus = self.peek(0) == Some(&Sense::Prep(Prep::Versus));
            let mut ahead = usize::from(joined.is_some() || is_versus);
            ahead += usize::from(
                ahead == 1
                    && matches!(
                        self.peek(1),
                        Some(Sense::Prep(Prep::In | Prep::At | Prep::On))
                    ),
            );
            let is_listed = ahead > 0
                || self
                    .words
                    .get(self.at)
                    .is_some_and(|word| word.opens_clause);
            match self.peek(ahead) {
                Some(Sense::Filter(next))
                    if is_listed && next.fields().first() == first.fields().first() =>
                {
                    filters.push(next.clone())
                }
                _ => break,
            }
            join = if is_versus {
                Op::Compare
            } else {
                joined.filter(|&op| op != Op::Nor).unwrap_or(join)
            };
            self.at += ahead + 1;
        }

        let is_marked = self.marks.has_operator()
            || self.marks.wh.is_some()
            || self
                .marks
                .det
                .is_some_and(|det| det != Op::Only && det != Op::Both);
        let is_round = first.field() == Some(Field::Round);
        if self.head_ahead().is_some()
            && (is_marked
                || self
                    .marks
                    .prep
                    .is_some_and(|prep| !matches!(prep, Prep::In | Prep::At | Prep::On))
                || self.marks.is_denied && self.marks.prep.is_none())
        {
            self.marks.own.push(Filter::or(filters));
        } else if is_round
            && (is_marked || self.words[self.at - 1].form == Form::Plural && self.marks.is_owned)
            && self.marks.det != Some(Op::One)
        {
            // "how many finals", "their last semi-final".
            self.marks.own.push(Filter::or(filters));
            self.push(Head::Noun(Field::Match), self.words[self.at - 1].form);
        } else {
            let (det, prep, is_denied) = (
                self.marks.det.take(),
                self.marks.prep.take(),
                std::mem::take(&mut self.marks.is_denied),
            );
            let is_adverb = matches!(self.peek(0), Some(Sense::Deed(_)));
            if !is_adverb && self.marks.wh.is_none() {
                self.close()?;
            }
            let marks = Marks {
                prep,
                is_denied,
                det,
                ..Marks::default()
            };
            self.phrases.push(Phrase {
                marks,
                ..Phrase::new(Head::Filters(filters, join))
            });
        }
        Some(())
    }

    /// "since 2000", "before the final", "between June and August", "from 2014-15 to 2016-17".
    fn range(&mut self, first: &Filter) -> Option<Filter> {
        let (field, span) = span_of(first)?;
        let end = match (self.peek(0), self.peek(1)) {
            (Some(Sense::Prep(Prep::To | Prep::Until)), Some(Sense::Filter(end))) => span_of(end),
            (Some(Sense::Op(Op::And)), Some(Sense::Filter(end)))
                if self.marks.prep == Some(Prep::Between) =>
            {
                span_of(end)
            }
            _ => None,
        };
        let span = match (self.marks.prep, end) {
            (_, Some((other, end)))
                if other == field
                    || [field, other]
                        .iter()
                        .all(|field| matches!(field, Field::Year | Field::Date)) =>
            {
                self.at += 2;
                let days = |field, year: i64, day| {
                    if field == Field::Year {
                        year * 10_000 + day
                    } else {
                        year
                    }
                };
                if other != field {
                    self.marks.prep = None;
                    return Some(Filter::Among(
                        Field::Date,
                        vec![Span {
                            low: days(field, span.low, 101),
                            high: days(other, end.high, 1231),
                        }],
                    ));
                }
                Span {
                    low: span.low,
                    high: end.high,
                }
            }
            (Some(Prep::Since), _) => Span::at_least(span.low),
            (Some(Prep::From), _) if self.eat(&Sense::Op(Op::Later)) => Span::at_least(span.low),
            (Some(Prep::After), _) => Span::at_least(span.high + 1),
            (Some(Prep::Before), _) => Span::at_most(span.low - 1),
            (Some(Prep::Until), _) => Span::at_most(span.high),
            (Some(Prep::By), _) if field == Field::Date => Span::at_most(span.high),
            _ => return None,
        };
        self.marks.prep = None;
        let places = (0..field.keywords().len() as i64)
            .filter(|&place| span.holds(place))
            .map(Span::only);
        let spans: Vec<Span> = if field.keywords().is_empty() {
            vec![span]
        } else {
            places.collect()
        };
        Some(Filter::Among(field, spans))
    }

    fn party(&mut self, names: &[String], fields: &[Field], word: &'w Word) -> Option<()> {
        let who = |names: &[String]| match names {
            [only] => Who::Named(only.clone()),
            _ => Who::Either(names.iter().cloned().map(Who::Named).collect()),
        };
        let is_team = |fields: &[Field]| fields[0] == Field::Team;
        let mut fields = fields.to_vec();
        let (mut all, mut join) = (vec![who(names)], Op::Or);
        let mut head = None;
        loop {
            let (score, ahead) = match (self.peek(0), self.peek(1)) {
                (Some(Sense::Op(Op::But | Op::And)), Some(Sense::Op(Op::Not))) => (None, 2),
                (Some(Sense::Op(Op::And | Op::Or | Op::Nor) | Sense::Prep(Prep::Versus)), _) => {
                    (None, 1)
                }
                (Some(&Sense::Score(score)), _) => (Some(score), 1),
                _ => (None, 0),
            };
            // "against Spain or against Italy".
            let repeats = ahead > 0
                && self.marks.prep.is_some()
                && self.peek(ahead) == self.marks.prep.map(Sense::Prep).as_ref();
            let Some(Sense::Name(names, more)) = self.peek(ahead + usize::from(repeats)) else {
                break;
            };
            let shared: Vec<Field> = fields
                .iter()
                .copied()
                .filter(|field| more.contains(field))
                .collect();
            let is_listed = ahead == 0 && self.words[self.at].opens_clause;
            let is_next_subject = ahead == 1
                && matches!(self.peek(2), Some(Sense::Deed(_)))
                && self.phrases.last().is_some_and(Phrase::is_matter)
                && self.words[self.at + 2].form == Form::Past;
            if shared.is_empty() || is_team(&fields) != is_team(more) || is_next_subject {
                break;
            }
            let is_versus = self.peek(0) == Some(&Sense::Prep(Prep::Versus));
            let is_between =
                self.marks.prep == Some(Prep::Between) && self.peek(0) == Some(&Sense::Op(Op::And));
            let has_own_part = matches!(
                self.marks.prep,
                Some(Prep::For | Prep::By | Prep::Against | Prep::Versus | Prep::To | Prep::At)
            ) || self.phrases.last().is_some_and(|last| {
                last.is_verb() && last.deed().is_some_and(|deed| deed.takes_team)
            }) && self.marks.prep.is_none();
            if is_team(&fields)
                && all.len() == 1
                && !is_listed
                && (is_between || score.is_some() || is_versus || ahead == 0)
            {
                if has_own_part
                    && !(matches!(self.marks.prep, None | Some(Prep::At)) && is_versus)
                    && score.is_none()
                {
                    break;
                }
                self.at += ahead + 1;
                self.marks.prep = None;
                head = Some(Head::Fixture(all.remove(0), who(names), score));
                break;
            }
            if ahead == 0 && !is_listed || score.is_some() {
                break;
            }
            join = match self.peek(0) {
                Some(Sense::Op(Op::And | Op::But)) => Op::And,
                _ if is_versus => Op::Compare,
                _ => join,
            };
            all.push(if ahead == 2 {
                Who::Not(Box::new(who(names)))
            } else {
                who(names)
            });
            (fields, self.at) = (shared, self.at + ahead + usize::from(repeats) + 1);
        }

        let head = head.unwrap_or_else(|| {
            let who = match join {
                _ if all.len() == 1 => all.remove(0),
                Op::And => Who::Both(all),
                _ => Who::Either(all),
            };
            Head::Party(who, fields.clone())
        });
        self.phrases
            .extend((join == Op::Compare).then(|| Phrase::new(Head::Op(Op::Compare))));
        self.place_party(head, fields[0], word)
    }

    /// A name may describe a head that is still to come, and then leaves it what is pending.
    fn place_party(&mut self, head: Head, sort: Field, word: &'w Word) -> Option<()> {
        let is_possessive = self.eat(&Sense::Op(Op::Possessive));
        let ahead = self.head_ahead().map(|word| &word.sense);
        let is_marked = self.marks.has_operator()
            || self.marks.wh.is_some()
            || matches!(
                self.marks.det,
                Some(Op::Every | Op::Each | Op::One | Op::This)
            );
        if sort == Field::Competition && ahead.is_none() && is_marked {
            // "how many World Cups", "the first Euros".
            self.phrases.push(Phrase {
                is_owner: true,
                ..Phrase::new(head)
            });
            self.push(
                if word.typed.to_lowercase().ends_with("qualifiers") {
                    Head::Noun(Field::Match)
                } else {
                    Head::Op(Op::Tournament)
                },
                word.form,
            );
            return Some(());
        }

        if matches!(head, Head::Fixture(..)) && ahead.is_none() && self.marks.pick.is_some() {
            self.phrases.push(Phrase::new(head));
            self.push(Head::Noun(Field::Match), Form::Plain);
            return Some(());
        }

        let is_whole = matches!(
            ahead,
            Some(
                Sense::Noun(
                    Field::Player | Field::Match | Field::Opponent | Field::Team | Field::Manager
                ) | Sense::Op(Op::Teammates)
            )
        );
        let passes_prep = is_possessive
            || is_whole && self.marks.prep != Some(Prep::Against)
            || matches!(self.marks.prep, Some(Prep::Of | Prep::In) | None);
        if is_possessive
            || ahead.is_some()
                && (passes_prep && !self.phrases.last().is_some_and(Phrase::is_verb)
                    || is_marked
                    || passes_prep && self.marks.prep.is_some())
        {
            let (det, is_denied) = (
                self.marks.det.take_if(|det| *det == Op::Both),
                self.marks.prep.is_none()
                    && !is_marked
                    && std::mem::take(&mut self.marks.is_denied),
            );
            let marks = Marks {
                det,
                is_denied,
                ..Marks::default()
            };
            self.phrases.push(Phrase {
                marks,
                is_owner: true,
                ..Phrase::new(head)
            });
            self.marks.is_owned |= sort != Field::Competition;
            return Some(());
        }
        let own = Marks {
            prep: self.marks.prep.take(),
            is_denied: std::mem::take(&mut self.marks.is_denied),
            det: self.marks.det.take(),
            ..Marks::default()
        };
        self.close()?;
        self.phrases.push(Phrase {
            marks: own,
            ..Phrase::new(head)
        });
        Some(())
    }
}

fn order_of(op: Op) -> Order {
    match op {
        Op::Last => Order::Newest,
        Op::Earliest => Order::First,
        Op::Latest => Order::Last,
        _ => Order::Oldest,
    }
}

/// The stretch of time or of a tournament that a filter stands for. A season runs from July to June.
fn span_of(filter: &Filter) -> Option<(Field, Span)> {
    match filter {
        Filter::Among(
            field @ (Field::Year
            | Field::Date
            | Field::Month
            | Field::Round
            | Field::Clock
            | Field::Period),
            spans,
        ) => {
            let span = Span {
                low: spans.first()?.low,
                high: spans.last()?.high,
            };
            (span.low != i64::MIN && span.high != i64::MAX).then_some((*field, span))
        }
        Filter::Named {
            field: Field::Season,
            text,
            ..
        } => {
            let start: i64 = text.get(..4)?.parse().ok()?;
            Some((
                Field::Date,
                Span {
                    low: start * 10_000 + 701,
                    high: (start + 1) * 10_000 + 630,
                },
            ))
        }
        _ => None,
    }
}
