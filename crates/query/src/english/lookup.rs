//! A question as a search of the text: its clues point at matches, and its other words rank sentences.

use pressbox_core::model::Date;
use pressbox_core::names::{fold, is_single_name, words};
use pressbox_core::plan::{
    Field, Filter, Order, Output, Plan, Ranking, Sort, Span, Verdict, Words,
};

use super::action::Action;
use super::chart::Edge;
use super::clause::Clause;
use super::lattice::Lattice;
use super::meaning::{Ask, Case, Category, Meaning, Term};
use super::synonyms;
use crate::Lexicon;

/// A question, kept so that it can be made a search of the text. That asks much of the archive, and is seldom needed.
pub struct Fallback {
    lattice: Lattice,
    given: Vec<Filter>,
}

impl Fallback {
    pub(super) fn of(lattice: &Lattice, given: &[Filter]) -> Fallback {
        Fallback {
            lattice: lattice.clone(),
            given: given.into(),
        }
    }

    pub fn plan(&self, lexicon: &dyn Lexicon) -> Option<Plan> {
        plan(&self.lattice, &self.given, lexicon)
    }
}

/// A stretch of the question, with all its senses.
struct Word<'w> {
    typed: String,
    senses: Vec<&'w Edge>,
}

impl Word<'_> {
    fn is(&self, category: Category) -> bool {
        self.senses.iter().any(|edge| edge.category == category)
    }

    fn clauses(&self, category: Category) -> impl Iterator<Item = &Clause> {
        self.senses
            .iter()
            .filter(move |edge| edge.category == category)
            .filter_map(|edge| match &edge.meaning {
                Meaning::Clause(clause) => Some(&**clause),
                _ => None,
            })
    }

    /// Its likeliest sense of this category.
    fn term(&self, category: Category) -> Option<&Term> {
        self.clauses(category).next()?.sole_term()
    }

    fn has_case(&self, cases: &[Case]) -> bool {
        self.senses
            .iter()
            .any(|edge| matches!(edge.meaning, Meaning::Case(case) if cases.contains(&case)))
    }

    fn picks(&self, order: Order) -> bool {
        self.senses
            .iter()
            .any(|edge| matches!(edge.meaning, Meaning::Pick(own, _) if own == order))
    }

    fn may_be_name(&self) -> bool {
        self.senses.is_empty() || self.is(Category::Name)
    }

    fn is_small(&self) -> bool {
        let is_small = |edge: &&Edge| {
            edge.category < Category::Particle
                || matches!(
                    edge.category,
                    Category::Preposition | Category::Pronoun | Category::Circumstance
                )
        };
        self.senses.iter().any(is_small) && !self.is(Category::Name)
    }
}

pub(super) const UNHELPFUL: &str = "a an and are as at be been being but by did do does for from had has have he her him his how i in is it \
    its me many much name of off on or out s she show so than that the their them there they this to up v vs was wasnt didnt were \
    what when where which who whom whose why with about after before against get got go like really long time not would \
    could during into came come coming went gone having each two again might once despite just some someone happen happened kind sort according while";
const SAYING: [&str; 8] = [
    "say", "says", "said", "saying", "comment", "comments", "quote", "quotes",
];
/// A season's first and last rounds are spread over this many days.
const ROUND_DAYS: i64 = 3;

/// How many words and clues a search of the text has.
pub(super) fn size(plan: &Plan) -> usize {
    let clues = if let Output::Passages(ranking) = &plan.output {
        ranking.prefer.len()
    } else {
        0
    };
    plan.rows.filter.parts().len() + clues
}

fn team(word: &Word, field: Field) -> Option<Filter> {
    let term = word
        .term(Category::Name)
        .filter(|term| term.field == Field::Team)?;
    super::turning::of_team(&term.filter(), field)
}

/// The club whose ground the first few words name, and how many words they are.
fn ground(said: &[Word], is_at: bool, lexicon: &dyn Lexicon) -> Option<(Filter, usize)> {
    let is_part = |word: &&Word| {
        is_at
            || word.typed.starts_with(char::is_uppercase)
            || word.is(Category::Possessive)
            || word.has_case(&[Case::Of])
            || !said[0].typed.starts_with(char::is_uppercase)
                && word.may_be_name()
                && team(&said[0], Field::Team).is_none()
    };
    let most = said
        .iter()
        .take(4)
        .take_while(is_part)
        .take_while(|word| !word.is(Category::Quoted))
        .count();
    let can_end = |word: &Word| !word.is_small();
    (1..=most)
        .rev()
        .filter(|&length| can_end(&said[0]) && can_end(&said[length - 1]))
        .find_map(|length| {
            let name = said[..length]
                .iter()
                .filter(|word| !word.is(Category::Possessive))
                .map(|word| word.typed.as_str())
                .collect::<Vec<_>>()
                .join(" ");
            let club = lexicon
                .host_of(&Words::phrase(&name))
                .filter(|_| length > 1 || !lexicon.is_team(&name))?;
            Some((Filter::named(Field::Home, club), length))
        })
}

/// The words that rank sentences. Those that reports say in other ways too stay together: "spot kick".
fn wording(said: &[String]) -> Vec<Filter> {
    let (mut found, mut rest) = (Vec::new(), said);
    while let [word, ..] = rest {
        let length = (2..=rest.len().min(3))
            .rfind(|&length| !synonyms(&rest[..length].join(" ")).is_empty())
            .unwrap_or(1);
        if length > 1
            || !UNHELPFUL
                .split_whitespace()
                .any(|unhelpful| unhelpful == word)
        {
            found.push(Filter::Words(
                Field::Text,
                Words::Stem(rest[..length].join("-")),
            ));
        }
        rest = &rest[length..];
    }
    found
}

/// "After losing at Hull", "the win over Hull", "the draw".
fn result(said: &[Word], at: usize) -> Option<Filter> {
    let is_result = |action: &&Action| {
        !action.frame.is_passive
            && (action.filter.field() == Some(Field::Result)
                || action.filter == Filter::is(Field::Goals, 0))
    };
    let states = |category| {
        said[at]
            .clauses(category)
            .filter_map(|clause| clause.state.as_deref())
            .find(is_result)
    };
    let action = states(Category::Verb)
        .or(states(Category::Noun))
        .or(states(Category::Adjective))?;
    let is_drawn = action.filter == Filter::is(Field::Result, Verdict::Drawn as i64);
    let is_link =
        |word: &&Word| word.has_case(&[Case::At, Case::Against, Case::To, Case::With, Case::By]);
    let skipped = said[at + 1..].iter().take(1).filter(is_link).count();
    match said
        .get(at + 1 + skipped)
        .and_then(|word| team(word, Field::Opponent))
    {
        _ if action.has(Field::Goals) || is_drawn && said[at].typed.starts_with("dr") => {
            Some(action.filter.clone())
        }
        Some(_) if said[at + 1].has_case(&[Case::By]) => None,
        opponent => Some(Filter::and([
            opponent.filter(|_| skipped > 0 || action.frame.has_rival)?,
            action.filter.clone(),
        ])),
    }
}

/// "On the last day", "the opening day": of any season.
fn end_of_season(pair: &[Word], lexicon: &dyn Lexicon) -> Option<Filter> {
    let [end, day, ..] = pair else { return None };
    let is_first = end.picks(Order::Oldest);
    ((is_first || end.picks(Order::Newest)) && matches!(&*day.typed, "day" | "weekend"))
        .then_some(())?;
    let round = |season: String| {
        let days = lexicon.values(Field::Date, &Filter::named(Field::Season, season));
        let (day, step) = if is_first {
            (days.first()?, ROUND_DAYS)
        } else {
            (days.last()?, -ROUND_DAYS)
        };
        let day = Date::parse(day)?;
        let [one, other] = [day, day.plus_days(step as _)?].map(|day| i64::from(day.number()));
        Some(Span {
            low: one.min(other),
            high: one.max(other),
        })
    };
    let spans: Vec<Span> = lexicon
        .values(Field::Season, &Filter::ALL)
        .into_iter()
        .rev()
        .take(30)
        .filter_map(round)
        .collect();
    (!spans.is_empty()).then_some(Filter::Among(Field::Date, spans))
}

/// Whether these words start as in "Kestrel say", with someone whom the reports quote.
fn is_speaker(pair: &[Word], lexicon: &dyn Lexicon) -> bool {
    let [name, rest @ ..] = pair else {
        return false;
    };
    let Some(verb) = rest.iter().find(|word| !word.is(Category::Possessive)) else {
        return false;
    };
    let folded = fold(&name.typed);
    let is_quoted = || {
        team(name, Field::Team).is_none()
            && lexicon.knows(
                Field::Speaker,
                &[folded.rsplit(' ').next().unwrap_or_default()],
            )
    };
    let is_name = name.may_be_name();
    is_name && SAYING.contains(&&*fold(&verb.typed)) && is_quoted()
}

/// The name that ends these words, with its given names, which are taken back from the plain words.
fn whole_name(said: &[Word], plain: &mut Vec<String>, lexicon: &dyn Lexicon) -> String {
    let mut backwards = said.iter().rev();
    let mut name = backwards
        .next()
        .map(|last| last.typed.to_string())
        .unwrap_or_default();
    for word in backwards {
        let longer = format!("{} {name}", word.typed);
        let is_known = lexicon.knows(
            Field::Speaker,
            &fold(&longer).split(' ').collect::<Vec<_>>(),
        );
        // A namesake who is never quoted must not be given another's words.
        let is_given = is_single_name(&name)
            && word.may_be_name()
            && word.typed.starts_with(char::is_uppercase)
            && team(word, Field::Team).is_none();
        if !(is_known || is_given)
            || plain
                .pop_if(|last| fold(&word.typed).ends_with(last.as_str()))
                .is_none()
        {
            break;
        }
        name = longer;
    }
    name
}

fn sort(word: &Word) -> Option<Sort> {
    let has = |parts: [&str; 3]| {
        (word.is(Category::Sort) || word.is(Category::Closing))
            && parts
                .iter()
                .any(|part| word.typed.to_lowercase().contains(part))
    };
    match () {
        _ if has(["oldest", "earliest first", "chronolog"]) => Some(Sort::Oldest),
        _ => has(["newest", "latest first", "recent"])
            .then_some(Sort::Newest)
            .or(has(["date", "year", "date"]).then_some(Sort::Oldest)),
    }
}

pub(super) fn plan(lattice: &Lattice, given: &[Filter], lexicon: &dyn Lexicon) -> Option<Plan> {
    let word = |(range, senses)| Word {
        typed: lattice.typed(range),
        senses,
    };
    let said: &[Word] = &lattice
        .stretches()
        .into_iter()
        .map(word)
        .collect::<Vec<_>>();
    let (mut text, mut plain, mut ranking) = (Vec::new(), Vec::new(), Ranking::default());
    let is_calendar = |filter: &Filter| {
        filter
            .fields()
            .iter()
            .all(|&field| field.is_calendar() || field == Field::Season)
    };
    let mut has_speaker = false;
    let mut places = 0..said.len();
    while let Some(at) = places.next() {
        let (word, last) = (&said[at], at.checked_sub(1).map(|last| &said[last]));
        let is_at = last.is_some_and(|last| last.has_case(&[Case::At]));
        match word.senses.first().map(|edge| &edge.meaning) {
            _ if let Some(quoted) = word.term(Category::Quoted) => text.push(quoted.filter()),
            _ if word.is(Category::Possessive) => {}
            _ if let Some((home, length)) =
                ground(&said[at..], is_at, lexicon).filter(|_| said.len() > 2) =>
            {
                ranking.prefer.push(home);
                places.by_ref().take(length - 1).for_each(drop);
            }
            _ if let Some(team) = team(word, if is_at { Field::Home } else { Field::Team })
                && !super::spelling::is_english(&word.typed) =>
            {
                ranking.prefer.push(team)
            }
            _ if let Some(result) = result(said, at) => ranking.prefer.push(result),
            _ if let Some(sort) = sort(word) => ranking.sort = sort,
            _ if let Some(days) = end_of_season(&said[at..], lexicon) => {
                ranking.prefer.push(days);
                places.next();
            }
            _ if is_speaker(&said[at..], lexicon) => {
                let name = whole_name(&said[..=at], &mut plain, lexicon);
                text.push(Filter::Words(Field::Speaker, Words::of(&name)));
                has_speaker = true;
            }
            Some(&Meaning::Score([a, b])) => ranking.prefer.push(Filter::and([
                Filter::is(Field::Scored, a),
                Filter::is(Field::Conceded, b),
            ])),
            // A report gives a whole name once, and then the surname.
            _ if word
                .term(Category::Name)
                .is_some_and(|term| term.field == Field::Player)
                && word.typed.contains(' ')
                && said.len() > 2 =>
            {
                plain.extend(words(&word.typed).map(|(_, word)| word).last())
            }
            _ if let Some(filter) = word
                .term(Category::Circumstance)
                .map(Term::filter)
                .filter(is_calendar) =>
            {
                ranking.prefer.push(filter)
            }
            // "Which player" says what sort of answer is wanted, in a word that a report would not use.
            _ if matches!(
                &*word.typed,
                "player" | "players" | "team" | "side" | "game" | "match"
            ) && said.len() > 4
                && !last.is_some_and(|last| last.picks(Order::Oldest)) => {}
            _ => {
                plain.extend(
                    words(&word.typed)
                        .map(|(_, word)| word)
                        .filter(|word| !(has_speaker && SAYING.contains(&&**word))),
                );
            }
        }
    }
    text.splice(0..0, wording(&plain));
    // A time is given in figures and "since", whatever words ask for it.
    let asks_wait = said.first().is_some_and(|first| {
        first.typed.eq_ignore_ascii_case("how long")
            || first
                .clauses(Category::Request)
                .any(|request| request.ask == Some(Ask::When))
                && said
                    .iter()
                    .any(|word| word.picks(Order::Newest) || word.typed.starts_with("last "))
    });
    text.extend(asks_wait.then(|| Filter::word("since")));
    let clues = Filter::and(
        ranking
            .prefer
            .iter()
            .filter(|clue| clue.field().is_some())
            .cloned(),
    );
    ranking.prefer.retain(|clue| clue.field().is_none());
    ranking.prefer.splice(0..0, clues.parts().iter().cloned());
    let has_words = !text.is_empty()
        || given
            .iter()
            .any(|filter| filter.fields().iter().any(|field| field.is_of_passages()));
    let filter = Filter::and(text.into_iter().chain(given.iter().cloned()));
    has_words.then(|| Plan::search(filter, ranking))
}
