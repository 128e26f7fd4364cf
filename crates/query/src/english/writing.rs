//! Questions about the reports themselves: what a paper or the managers said, and how often a word comes up.
//!
//! Each is a whole pattern of `data/writing.txt`, and is tried before the grammar, which knows only of matches.

use pressbox_core::model::month_named;
use pressbox_core::names::{fold, season_name, table_rows};
use pressbox_core::plan::{
    Field, Filter, Measure, Output, Plan, Ranking, Rows, SpeakerRole, Subject, Table, Words,
};

use super::lattice::Lattice;
use super::lookup::{self, UNHELPFUL};
use super::{only_if, token};
use crate::{Lexicon, Understanding};

const PATTERNS: &str = include_str!("../../data/writing.txt");
const REPORTS: &str = "reports|articles|stories|pieces|cuttings";
const PAPERS: &str = "paper|newspaper|publisher|publication|outlet|site";
/// A name that ends so is a publisher's, even if the archive has no such publisher.
const MASTHEADS: &str = "guardian|times|telegraph|mail|mirror|sun|independent|observer|express|standard|echo|\
    post|courier|news|herald|gazette|chronicle|journal|tribune|athletic|bbc|espn|sky|reuters";
const ARTICLES: &str = "the|a|an";
/// These narrow or deny, so a topic with one is more than words to count.
const CONNECTIVES: &str = "or|no|never|most|since|until|between|without|per|over|under|last|first";

fn is_one_of(word: &str, choices: &str) -> bool {
    choices.split('|').any(|one| one.eq_ignore_ascii_case(word))
}

/// The words of a question, with a quoted phrase as one.
fn words_of(text: &str) -> Vec<&str> {
    let mut is_quoted = false;
    let words = text.split(|letter: char| {
        is_quoted ^= letter == '"';
        letter.is_whitespace() && !is_quoted
    });
    let bare = words.map(|word| word.trim_end_matches(['?', '.', ',', '!']));
    bare.filter(|word| !word.is_empty()).collect()
}

/// Each word as one to look for. A minus rules one out.
pub(crate) fn each_word(text: &str) -> Vec<Filter> {
    let wanted = |word: &str| Some(Filter::Words(Field::Text, Words::read(word)?));
    let filter = |word: &str| match word.strip_prefix('-') {
        Some(unwanted) => wanted(unwanted).map(Filter::negated),
        None => wanted(word),
    };
    words_of(text).into_iter().filter_map(filter).collect()
}

/// The words as a search of the text, whatever else they could be read as.
pub(crate) fn search(text: &str, given: &[Filter], lexicon: &dyn Lexicon) -> Understanding {
    let tokens = token::tokens(text);
    let lattice = (tokens.len() <= super::MOST_WORDS).then(|| Lattice::of(tokens, lexicon));
    // A team's name alone is then a word to look for, and not a clue to the match.
    let plainly = || {
        let filter = Filter::and(each_word(text).into_iter().chain(given.iter().cloned()));
        Understanding::of(Ok(Plan::search(filter, Ranking::default())))
    };
    let read = |lattice: Lattice| {
        let plan = lookup::plan(&lattice, given, lexicon)?;
        Some(Understanding {
            notes: lattice.notes,
            ..Understanding::of(Ok(plan))
        })
    };
    lattice.and_then(read).unwrap_or_else(plainly)
}

/// What a question's words gave for the capitalised words of a pattern.
#[derive(Clone, Default)]
struct Filled {
    filters: Vec<Filter>,
    search: Option<String>,
    key: Option<Field>,
}

fn topic(words: &[&str]) -> Option<Filter> {
    let is_small = |word: &&&str| {
        let mut small = UNHELPFUL.split_whitespace();
        is_one_of(word, CONNECTIVES) || small.any(|small| small.eq_ignore_ascii_case(word))
    };
    let words: Vec<&str> = (words.iter().copied())
        .filter(|word| !is_one_of(word, ARTICLES))
        .collect();
    only_if(!words.iter().any(|word| is_small(&word)))?;
    let filters = each_word(&words.join(" "));
    (!filters.is_empty()).then(|| Filter::and(filters))
}

fn source(words: &[&str], lexicon: &dyn Lexicon) -> Option<Filter> {
    let words = &words[usize::from(words.len() > 1 && is_one_of(words[0], "the"))..];
    let (name, last) = (words.join(" "), words.last()?);
    let folded = fold(&name);
    let parts: Vec<&str> = folded.split(' ').collect();
    let knows = |field| lexicon.knows(field, &parts);
    // "What did Reed say" is of a speaker, and "what did Oxley say" of a club, though a paper has that word too.
    let is_other = || {
        lexicon.is_team(&name)
            || [Field::Speaker, Field::Player, Field::Manager, Field::Team]
                .into_iter()
                .any(knows)
    };
    let field = if is_one_of(last, MASTHEADS) && (knows(Field::Publisher) || !is_other()) {
        Field::Publisher
    } else {
        let mut fields = [Field::Publisher, Field::Byline].into_iter();
        fields.find(|&field| knows(field) && !is_other())?
    };
    (parts.len() <= 4).then(|| Filter::named(field, name))
}

fn role(word: &str) -> Option<Filter> {
    let role = match word.to_lowercase().as_str() {
        "manager" | "managers" | "coach" | "coaches" | "bosses" => SpeakerRole::Manager,
        "player" | "players" => SpeakerRole::Player,
        _ => return None,
    };
    Some(Filter::is(Field::SpeakerRole, role as i64))
}

fn key(word: &str) -> Option<Field> {
    Some(match word.to_lowercase().as_str() {
        "month" => Field::Month,
        "year" => Field::Year,
        "season" => Field::Season,
        "team" | "club" => Field::Team,
        "competition" => Field::Competition,
        "speaker" => Field::Speaker,
        "byline" | "author" | "writer" | "reporter" | "journalist" => Field::Byline,
        word => is_one_of(word, PAPERS).then_some(Field::Publisher)?,
    })
}

impl Filled {
    /// With these words standing for one word of a pattern.
    fn with(&self, slot: &str, words: &[&str], lexicon: &dyn Lexicon) -> Option<Filled> {
        let mut filled = self.clone();
        match (slot, words) {
            ("TOPIC", _) => filled.filters.push(topic(words)?),
            ("PHRASE", [phrase]) if phrase.starts_with('"') => filled.filters.push(topic(words)?),
            ("SEARCH", _) => filled.search = Some(words.join(" ")),
            ("SOURCE", _) => filled.filters.push(source(words, lexicon)?),
            ("ROLE", [word]) => filled.filters.push(role(word)?),
            ("ROLES", [word]) if word.ends_with('s') => filled.filters.push(role(word)?),
            ("KEY", [word]) => filled.key = Some(key(word)?),
            ("REPORTS", [word]) => only_if(is_one_of(word, REPORTS))?,
            ("PAPERS", [word]) => only_if(is_one_of(word, PAPERS))?,
            (choices, [word]) => only_if(is_one_of(word, choices))?,
            _ => return None,
        }
        Some(filled)
    }
}

/// Fills a pattern from its end, so that the archive is asked of a name only once all after it fits.
fn fit(pattern: &[&str], words: &[&str], lexicon: &dyn Lexicon) -> Option<Filled> {
    let Some((slot, rest)) = pattern.split_first() else {
        return words.is_empty().then(Filled::default);
    };
    let (slot, least) = slot.strip_suffix('?').map_or((*slot, 1), |slot| (slot, 0));
    let most = match slot {
        "SEARCH" => words.len(),
        "TOPIC" | "SOURCE" => 5,
        _ => 1,
    };
    (least..=most.min(words.len())).find_map(|length| {
        let (own, later) = words.split_at(length);
        let is_plain = slot.starts_with(char::is_lowercase);
        only_if(!is_plain || own.iter().all(|word| is_one_of(word, slot)))?;
        let filled = fit(rest, later, lexicon)?;
        match own {
            [] => Some(filled),
            _ => filled.with(slot, own, lexicon),
        }
    })
}

/// The words before "in 2016", "in March 2016" or "in 2015-16", and that time.
fn without_time<'w>(words: &'w [&'w str]) -> Option<(&'w [&'w str], Field, String)> {
    let place = words
        .iter()
        .rposition(|word| is_one_of(word, "in|during"))?;
    let (field, time) = match words[place + 1..] {
        [year] if Field::YearMonth.read(year).is_some() && year.len() == 4 => {
            (Field::Year, year.into())
        }
        [season] => (Field::Season, season_name(season)?.into()),
        [month, year] => (Field::Month, format!("{year}-{}", month_named(month)?)),
        _ => return None,
    };
    Some((&words[..place], field, time))
}

/// The field for a month or a year: that of publication, unless more reports have a dated match.
fn calendar(unit: Field, lexicon: &dyn Lexicon) -> Field {
    let having = |field| {
        let reports = Rows::new(Subject::Reports, Filter::Has(field));
        lexicon.total(&Plan::figure(reports, Measure::COUNT))
    };
    let is_published = || having(Field::Published) >= having(Field::Date).max(1);
    match unit {
        Field::Month if is_published() => Field::PublishedMonth,
        Field::Month => Field::YearMonth,
        Field::Year if is_published() => Field::PublishedYear,
        field => field,
    }
}

fn time_filter(unit: Field, time: String, lexicon: &dyn Lexicon) -> Option<Filter> {
    Some(match calendar(unit, lexicon) {
        Field::Season => Filter::named(Field::Season, time),
        field => Filter::Among(field, vec![field.read(&time)?]),
    })
}

fn read(
    line: &str,
    words: &[&str],
    given: &[Filter],
    lexicon: &dyn Lexicon,
) -> Option<Understanding> {
    let opening = line
        .split(' ')
        .next()
        .filter(|slot| slot.starts_with(char::is_lowercase) && !slot.ends_with('?'));
    only_if(opening.is_none_or(|slot| words.first().is_some_and(|word| is_one_of(word, slot))))?;
    let (pattern, reading) = line.split_once(" => ")?;
    let pattern: Vec<&str> = pattern.split(' ').collect();
    let timed = without_time(words).filter(|_| !pattern.contains(&"SEARCH"));
    let mut filled = fit(
        &pattern,
        timed.as_ref().map_or(words, |timed| timed.0),
        lexicon,
    )?;
    filled.filters.reverse();
    if let Some((_, unit, time)) = timed {
        filled.filters.push(time_filter(unit, time, lexicon)?);
    }
    filled.filters.extend_from_slice(given);
    if let Some(text) = filled.search {
        return Some(search(&text, &filled.filters, lexicon));
    }

    let mut plan = crate::parse(reading).ok()?;
    if let Some(key) = filled.key {
        let subject = match plan.rows.subject {
            Subject::Reports => Subject::Reports,
            _ => Subject::Passages,
        };
        (plan.rows.subject, plan.output) =
            (subject, Output::Table(Table::new(key, Measure::COUNT)));
    }
    if let Output::Table(table) = &mut plan.output {
        table.keys[0] = calendar(table.keys[0], lexicon);
    }
    plan.rows.filter = Filter::and(filled.filters);
    Some(Understanding::of(Ok(plan)))
}

fn patterns() -> impl Iterator<Item = &'static str> {
    table_rows(PATTERNS).step_by(2)
}

/// `None` for a question that is not about reports. Words beside a report's own fields are words to look for.
pub(super) fn understand(
    text: &str,
    given: &[Filter],
    lexicon: &dyn Lexicon,
) -> Option<Understanding> {
    let words = words_of(text);
    let mut fields = given.iter().flat_map(Filter::fields);
    (patterns().find_map(|line| read(line, &words, given, lexicon))).or_else(|| {
        fields
            .any(Field::is_of_writing)
            .then(|| search(text, given, lexicon))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Cuttings;

    impl Lexicon for Cuttings {
        fn knows(&self, field: Field, words: &[&str]) -> bool {
            let name = match field {
                Field::Publisher => "the fen courier",
                Field::Byline => "ann reed",
                _ => "",
            };
            words
                .iter()
                .all(|word| name.split(' ').any(|own| own == *word))
        }

        fn is_team(&self, _: &str) -> bool {
            false
        }

        fn in_text(&self, _: &str) -> bool {
            true
        }
    }

    fn reading(question: &str) -> Option<String> {
        Some(understand(question, &[], &Cuttings)?.plan.ok()?.to_string())
    }

    #[test]
    fn each_pattern_reads_its_example() {
        for example in table_rows(PATTERNS).skip(1).step_by(2) {
            let (question, meant) = example.trim().split_once(" => ").unwrap();
            let meant = crate::parse(meant).unwrap().to_string();
            assert_eq!(reading(question), Some(meant), "{question}");
        }
    }

    #[test]
    fn a_question_with_more_in_it_is_left_to_the_grammar() {
        for question in [
            "Roke mentions before 2024 by month",
            "who talked most about snow or rain",
            "how many reports mention Roke at home",
            "what did the Oxley manager say about Roke",
            "what did the manager say about Roke",
        ] {
            assert_eq!(reading(question), None, "{question}");
        }
    }
}
