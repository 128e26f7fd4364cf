//! A text of several reports, cut where each begins.

use pressbox_core::headline;
use pressbox_core::model::{Date, Fixture, Side};
use pressbox_core::names::{fold, teams};
use rustc_hash::FxHashSet;

/// Readers also put one at the start of a main heading.
pub(super) const PAGE_BREAK: &str = "\u{c}";
/// A report's first sentence comes within this many lines of its headline, below a date, a byline and the like.
const LEAD_WITHIN: usize = 6;
/// This many lines of a report show whom it is about.
const OPENING: usize = 12;
/// The names in this many lines show what they are about, if there are enough of them.
const SUBJECT_WITHIN: usize = 12;
const FEWEST_NAMES: usize = 12;
/// A story's opening is looked at again and again, so no more than this is kept of a line.
const LONGEST_LINE: usize = 1000;
/// These tell no team from another.
const COMMON: &str = "the a an in on at it fc afc united city town rovers athletic wanderers county albion real league cup \
    premier monday tuesday wednesday thursday friday saturday sunday";

#[derive(Clone, Copy)]
struct Line<'a> {
    start: usize,
    text: &'a str,
    /// A rule, a page break or an unusually wide gap stands above it.
    is_ruled_off: bool,
}

impl Line<'_> {
    fn is_sentence(&self) -> bool {
        let text = self.text.trim_end_matches(['"', '”', '\'', '’', ')']);
        text.ends_with(['.', '!']) && text.split(' ').nth(4).is_some() || text.len() > 200
    }

    fn is_title(&self) -> bool {
        self.text.len() < 120
            && !self.text.ends_with(['.', ',', ';', ':'])
            && self.text.starts_with(char::is_uppercase)
            && self.date().is_none()
    }

    fn date(&self) -> Option<Date> {
        let text = self.text.strip_prefix("Date:").unwrap_or(self.text);
        (text.len() < 36).then(|| Date::parse(text.trim()))?
    }

    /// As in "Full time: Avon 2-1 Brent".
    fn has_label(&self) -> bool {
        let label = self.text.split_once(": ");
        label.is_some_and(|(label, _)| !has_score(label))
    }

    fn result(&self) -> Option<Fixture> {
        let is_timed = self.text.split(' ').next().is_some_and(|word| {
            word.starts_with(char::is_numeric) && word.ends_with(['\'', '’', ':'])
        });
        (!self.is_sentence()
            && !is_timed
            && !self.text.contains('!')
            && self.text.contains(char::is_numeric))
        .then(|| headline::read(self.text))?
    }
}

fn lines(text: &str) -> Vec<Line<'_>> {
    let (mut lines, mut gaps, mut gap) = (Vec::new(), Vec::new(), 0_usize);
    let (mut start, mut is_ruled_off) = (0, false);
    for written in text.split_inclusive('\n') {
        let text = written.trim();
        is_ruled_off |= written.starts_with(PAGE_BREAK);
        if text.contains(char::is_alphanumeric) {
            gaps.push(std::mem::take(&mut gap));
            lines.push(Line {
                start,
                text: &text[..text.floor_char_boundary(LONGEST_LINE)],
                is_ruled_off: std::mem::take(&mut is_ruled_off),
            });
        } else {
            is_ruled_off |= text.len() > 2 && text.chars().all(|c| "-_=*~#—─ ".contains(c));
            gap += 1;
        }
        start += written.len();
    }
    let wide = gaps.iter().filter(|&&gap| gap > 1).count();
    if wide * 2 < gaps.len() {
        for (line, gap) in lines.iter_mut().zip(gaps) {
            line.is_ruled_off |= gap > 1;
        }
    }
    lines
}

fn score_in(text: &str) -> Option<(&str, &str)> {
    let is_goals = |part: &str| part.len() == 1 && part.starts_with(char::is_numeric);
    text.split([' ', ',', '.', ':', '(', ')'])
        .filter_map(|word| word.split_once(['-', '–']))
        .find(|(home, away)| is_goals(home) && is_goals(away))
}

fn has_score(text: &str) -> bool {
    score_in(text).is_some()
}

/// That of a head's sentence, with the greater figure first.
fn first_score<'a>(head: &[Line<'a>]) -> Option<[&'a str; 2]> {
    let (one, other) = score_in(head.last()?.text)?;
    Some([one.max(other), one.min(other)])
}

/// The words with capitals that could tell one team or person from another, folded.
fn names(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_alphabetic())
        .filter(|word| word.len() > 2 && word.starts_with(char::is_uppercase))
        .map(fold)
        .filter(|word| !COMMON.split_whitespace().any(|common| common == word))
}

fn names_in(lines: &[Line]) -> FxHashSet<String> {
    let opening = lines.iter().take(OPENING);
    opening.flat_map(|line| names(line.text)).collect()
}

fn teams_named(result: &Fixture, named: &FxHashSet<String>) -> usize {
    let is_named = |team: &str| {
        let mut spellings = names(team).chain(teams::known(team).into_iter().flat_map(names));
        spellings.any(|word| named.contains(&word))
    };
    let teams = result.teams.iter().flatten();
    teams.filter(|team| is_named(team)).count()
}

/// The lines down to the first sentence, if that comes soon and before another result.
fn head<'a>(lines: &'a [Line<'a>]) -> Option<&'a [Line<'a>]> {
    let lead = lines.iter().take(LEAD_WITHIN).position(Line::is_sentence)?;
    Some(&lines[..=lead])
}

fn date_of(lines: &[Line]) -> Option<Date> {
    lines.iter().take(LEAD_WITHIN).find_map(Line::date)
}

/// Whether a headline with a result heads a report of another match than the story so far.
fn is_new_result(result: &Fixture, story: &[Line], rest: &[Line]) -> bool {
    let below = &rest[1..rest.len().min(OPENING)];
    let own = below.iter().take_while(|line| line.result().is_none());
    let below = &below[..own.count()];
    // A list of the day's other results has no words below each.
    if head(below).is_none() || teams_named(result, &names_in(below)) == 0 {
        return false;
    }
    let heading = story
        .iter()
        .take(LEAD_WITHIN)
        .find(|line| line.result().is_some());
    // A label marks a stage of the match or an earlier one, unless this text's headlines have labels.
    if rest[0].has_label() && !rest[0].is_ruled_off && !heading.is_some_and(Line::has_label) {
        return false;
    }
    let Some(earlier) = heading.and_then(Line::result) else {
        let is_titled = story[0].is_title() || rest[0].is_ruled_off;
        return teams_named(result, &names_in(story)) <= usize::from(is_titled);
    };
    let sides = Side::BOTH.map(|side| earlier.team(side));
    let place = |side: Side| teams::side_of(result.teams[side].as_deref()?, sides);
    match Side::BOTH.map(place) {
        // A live text repeats its teams with each new score.
        [Some(Side::Home), Some(Side::Away)] => {
            let dates = date_of(story).zip(date_of(below));
            dates.is_some_and(|(first, second)| first != second)
        }
        [Some(_), Some(_)] => result.score != earlier.score.map(|[home, away]| [away, home]),
        _ => true,
    }
}

/// Whether a title in free words, or a rule, stands above a result between others than the story so far is about.
fn is_new_lead(story: &[Line], rest: &[Line]) -> bool {
    let opens_with_score = |lines: &&[Line]| {
        let lead = lines.last().and_then(|lead| lead.text.split(". ").next());
        lead.is_some_and(has_score)
    };
    let heads = [story, rest].map(|lines| head(lines).filter(opens_with_score));
    let [Some(earlier), Some(later)] = heads else {
        return false;
    };
    let (known, first) = (names_in(story), names_in(&earlier[earlier.len() - 1..]));
    let (named, lead) = (names_in(later), names_in(&later[later.len() - 1..]));
    let new = lead.difference(&known).count();
    match rest[0].is_ruled_off {
        true => new > 0,
        // A round-up has titles too, but its opening names those who are to come.
        false => {
            let is_of_others = new > 1 && new * 4 >= lead.len() * 3 && named.is_disjoint(&first);
            // One club's next report has its name again, a title of some length, a new opponent and another score.
            let is_clubs_next = new > 0
                && !lead.is_disjoint(&first)
                && !first.is_subset(&names_in(rest))
                && [story, rest]
                    .iter()
                    .all(|lines| lines[0].text.split(' ').count() > 2)
                && (first_score(earlier) != first_score(later)
                    || date_of(earlier) != date_of(later));
            (is_of_others || is_clubs_next) && story[0].is_title()
        }
    }
}

/// Whether what follows a rule tells of a result, and hardly of anyone who is `known` from the story so far.
fn is_new_subject(known: &FxHashSet<String>, rest: &[Line]) -> bool {
    let below = rest[1..]
        .iter()
        .take(SUBJECT_WITHIN)
        .take_while(|line| !line.is_ruled_off);
    let section = &rest[..=below.count()];
    // A sentence's first word has a capital whatever it is.
    let sentences = section
        .iter()
        .filter(|line| line.is_sentence())
        .flat_map(|line| line.text.split(". "));
    let inner = sentences.filter_map(|sentence| Some(sentence.split_once(' ')?.1));
    let named: Vec<String> = inner.flat_map(names).collect();
    let old = named.iter().filter(|name| known.contains(*name)).count();
    named.len().min(known.len()) >= FEWEST_NAMES
        && old * 5 < named.len() * 2
        && section.iter().any(|line| has_score(line.text))
}

/// The reports in a text that has a paragraph on each line. Most texts are one.
pub(super) fn split(text: &str) -> Vec<&str> {
    let lines = lines(text);
    let is_dated_above = lines.first().is_some_and(|line| line.date().is_some());
    let (mut starts, mut first, mut has_sentence) = (vec![0], 0, false);
    // The names of the story so far, down to the line `noted`.
    let (mut known, mut noted) = (FxHashSet::default(), 0);
    for (at, line) in lines.iter().enumerate() {
        let (story, rest) = (&lines[first..at], &lines[at..]);
        let begins = has_sentence
            && match line.result() {
                Some(result) => is_new_result(&result, story, rest),
                None if line.is_ruled_off || line.is_title() && lines[at - 1].is_sentence() => {
                    known.extend(lines[noted..at].iter().flat_map(|line| names(line.text)));
                    noted = at;
                    is_new_lead(story, rest) || line.is_ruled_off && is_new_subject(&known, rest)
                }
                None => false,
            };
        if begins {
            first = at - usize::from(is_dated_above && lines[at - 1].date().is_some());
            starts.push(lines[first].start);
            (known, noted, has_sentence) = (FxHashSet::default(), at, false);
        }
        has_sentence |= line.is_sentence();
    }
    starts.push(text.len());
    starts.windows(2).map(|at| &text[at[0]..at[1]]).collect()
}

/// Whether a title could head this story. One that gives a result must be of its teams.
pub(super) fn may_head(title: &str, story: &str) -> bool {
    let lines = lines(story);
    let own = lines.iter().take(3).find_map(Line::result);
    headline::read(title).is_none_or(|result| match own {
        Some(own) => own.score == result.score && teams_named(&result, &names_in(&lines)) > 0,
        None => lines.is_empty() || teams_named(&result, &names_in(&lines)) > 0,
    })
}
