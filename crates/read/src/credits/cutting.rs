//! The credits that stand above a text's first sentence.

use pressbox_core::dateline::{date_alone, date_in};
use pressbox_core::model::{Citation, Date, Name, fill};
use pressbox_core::report::{Report, is_page_furniture};

use super::{after_label, byline, labelled, line, name, url};

/// A headline and its credits take this many lines at most.
const HEAD_LINES: usize = 8;
const LONGEST_HEADLINE: usize = 160;
/// What stands under one of these is no headline.
const LABELS: &str = "date venue referee ref attendance att source publisher publication published author authors \
    byline by url link kick-off competition";

fn is_sentence(line: &str) -> bool {
    let words = line.trim_end_matches(['"', '”', '\'', '’', ')']);
    line.len() > LONGEST_HEADLINE || words.ends_with('.') && line.split(' ').nth(3).is_some()
}

/// "By Ann Vale at Mill Lane" is by Ann Vale. "By half-time it was over" is by nobody.
fn writer(line: &str) -> Option<Name> {
    let credit = after_label(line, &["by "]).filter(|_| !is_sentence(line))?;
    let ends = [",", " at ", " in ", " for ", " |", " - "];
    let end = ends.iter().filter_map(|end| credit.find(end)).min();
    let names = &credit[..end.unwrap_or(credit.len())];
    let is_of_name = |word: &str| {
        word.starts_with(char::is_uppercase) || matches!(word, "and" | "de" | "van" | "von" | "der")
    };
    byline(names).filter(|_| names.contains(' ') && names.split(' ').all(is_of_name))
}

/// `The Fen Echo, Monday 9 September 2024`.
fn masthead(line: &str) -> Option<(Name, Date)> {
    let (paper, date) = date_in(line).filter(|(paper, _)| is_masthead(paper))?;
    Some((name(paper)?, date))
}

fn is_masthead(line: &str) -> bool {
    let is_named = line
        .split(' ')
        .all(|word| word.starts_with(char::is_uppercase));
    line.starts_with("The ") && is_named && !line.ends_with("League") && !line.ends_with("Cup")
}

fn is_credit(line: &str) -> bool {
    let label = line.split_once(':').map(|(label, _)| label.to_lowercase());
    label.is_some_and(|label| LABELS.split_whitespace().any(|known| known == label))
        || labelled(&[line]) != Citation::default()
        || writer(line).is_some()
        || url(line).is_some()
        || date_alone(line).is_some()
        || masthead(line).is_some()
}

fn is_headline(line: &str) -> bool {
    let is_timed = line.split(' ').next().is_some_and(|word| {
        word.starts_with(char::is_numeric) && word.contains(['\'', '’', ':', '+'])
    });
    line.split(' ').nth(2).is_some()
        && !line.starts_with(char::is_lowercase)
        && !line.ends_with(['.', ',', ';', ':'])
        && !is_timed
        && !line.contains(" > ")
}

/// The first line that could be one, unless it looks like a paper's name above another.
fn headline<'a>(head: &[&'a str]) -> Option<&'a str> {
    let own = head.iter().copied().filter(|line| !is_credit(line));
    let fitting = own.take(3).filter(|line| is_headline(line));
    fitting.min_by_key(|line| is_masthead(line))
}

/// Fills the gaps in a report's citation from its title and its first lines.
pub(crate) fn complete(report: &mut Report) {
    let citation = &mut report.origin.citation;
    // A table's summary stands in for its title, and is no headline to cite.
    let title = report
        .title
        .as_ref()
        .filter(|title| !report.standfirsts.contains(title));
    fill(&mut citation.title, &title.and_then(|title| line(title)));
    let lines = report
        .text
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty() && !is_page_furniture(line));
    let lines: Vec<&str> = lines.take(HEAD_LINES + 1).collect();
    // Lines with no sentence below them are a list, and head nothing.
    let Some(lead) = lines.iter().position(|line| is_sentence(line)) else {
        return;
    };
    let head = &lines[..lead];
    citation.fill_from(&labelled(head));
    let (publisher, published) = head.iter().find_map(|line| masthead(line)).unzip();
    citation.fill_from(&Citation {
        publisher,
        published,
        title: headline(head).and_then(line),
        byline: head.iter().find_map(|line| writer(line)),
        url: head.iter().find_map(|line| url(line)),
        ..Citation::default()
    });
}
