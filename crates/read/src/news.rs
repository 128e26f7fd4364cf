//! A news database's export of many articles in one file, as Nexis, Factiva and ProQuest write them.

use pressbox_core::dateline::day_of_play;
use pressbox_core::model::{Citation, Date, Name};
use pressbox_core::report::Report;

use super::{credits, wrapping};

/// The article's own lines begin within this many.
const HEADER_LINES: usize = 25;
/// These stand below an article's text.
const FOOTERS: [&str; 12] = [
    "load-date:",
    "classification",
    "graphic",
    "language:",
    "publication-type:",
    "subject:",
    "credit:",
    "title:",
    "publication title:",
    "location:",
    "people:",
    "company / organization:",
];

/// Whether a line stands between two articles.
fn parts_articles(line: &str) -> bool {
    let is_number = |word: &str| word.parse::<u32>().is_ok();
    match line
        .split(' ')
        .filter(|word| !word.is_empty())
        .take(5)
        .collect::<Vec<_>>()[..]
    {
        ["End", "of", "Document"] => true,
        [nth, "of", all, "DOCUMENTS" | "DOCUMENT"] | ["Document", nth, "of", all] => {
            is_number(nth) && is_number(all)
        }
        ["Document", id] => id.len() == 25 && id.bytes().all(|b| b.is_ascii_alphanumeric()),
        _ => false,
    }
}

/// The articles, or nothing if the text is no such export.
pub(super) fn articles(text: &str) -> Option<Vec<Report>> {
    let lines = || text.lines().map(str::trim);
    let is_ruled = lines().any(|line| line.starts_with("Full text:"));
    let parts = |line: &&str| {
        parts_articles(line) || is_ruled && line.len() > 20 && line.bytes().all(|b| b == b'_')
    };
    if !lines().any(|line| parts(&line)) {
        return None;
    }
    let lines: Vec<&str> = lines().collect();
    let mut articles: Vec<Report> = lines.split(parts).filter_map(article).collect();
    for (number, article) in (1..).zip(&mut articles) {
        article.origin.record = Some(format!("article-{number}").into());
    }
    articles
        .iter()
        .any(|article| article.fixture.date.is_some())
        .then_some(articles)
}

fn date_of(line: &str) -> Option<Date> {
    let line = line.strip_prefix("Publication date:").unwrap_or(line);
    Date::parse(line).filter(|_| {
        line.len() < 60
            && line
                .split(|c: char| !c.is_ascii_digit())
                .any(|digits| digits.len() == 4)
    })
}

fn article(lines: &[&str]) -> Option<Report> {
    let header = || {
        lines
            .iter()
            .enumerate()
            .filter(|(_, line)| !line.is_empty())
            .take(HEADER_LINES)
    };
    let opens = |line: &str| line == "Body" || line.starts_with("Full text:");
    let marked = lines.iter().position(|line| opens(line));
    let credited = || {
        header()
            .filter(|(_, line)| is_credit(line))
            .map(|(at, _)| at + 1)
            .last()
    };
    let start = marked.or_else(credited).unwrap_or(0);
    let written = body(&lines[start..]);
    let text = &*wrapping::unwrapped(&written);
    let stated = lines
        .iter()
        .filter(|line| line.starts_with("Publication date:"));
    let published = stated
        .chain(header().map(|(_, line)| line))
        .find_map(|line| date_of(line));
    // A cover page has neither.
    if text.is_empty() || marked.is_none() && published.is_none() {
        return None;
    }
    // The older Nexis puts the headline below the paper and the date, and above the first label.
    let is_capitals = |line: &str| {
        ["BYLINE:", "SECTION:", "LENGTH:"]
            .iter()
            .any(|label| line.starts_with(label))
    };
    let above: Vec<&str> = header()
        .take_while(|(at, _)| *at < start)
        .map(|(_, line)| *line)
        .collect();
    let title = match above.iter().position(|line| is_capitals(line)) {
        Some(at) => above[..at].last(),
        None => above.iter().find(|line| line.contains(' ')),
    };
    let mut report = Report {
        title: title
            .filter(|title| date_of(title).is_none())
            .map(|&title| title.into()),
        text: text.into(),
        ..Report::default()
    };
    // The article's own lines may look like labels.
    let footer = lines[start..].iter().skip_while(|line| !is_footer(line));
    let labels: Vec<&str> = above.iter().chain(footer).copied().collect();
    report.origin.citation = Citation {
        published,
        ..citation(&above, &labels, report.title.as_deref())
    };
    let standfirst =
        |line: &&str| credits::after_label(line, &["highlight:", "abstract:"]).map(String::from);
    let all_above = lines[..start].iter().chain(&labels[above.len()..]);
    report.standfirsts = all_above
        .filter_map(standfirst)
        .filter(|words| words.contains(' '))
        .collect();
    let played = published.and_then(|published| day_of_play(published, text));
    report.fixture.date = played.or(published);
    report.fixture.is_publication_day = published.is_some() && played.is_none();
    Some(report)
}

fn citation(above: &[&str], labels: &[&str], title: Option<&str>) -> Citation {
    let mut citation = credits::labelled(labels);
    // ProQuest's `Publisher:` is the company, and not the paper.
    let paper = |line: &&str| {
        credits::name(
            credits::after_label(line, &["publication title:"])?
                .split(';')
                .next()?,
        )
    };
    citation.publisher = labels
        .iter()
        .find_map(paper)
        .or(paper_beside_date(above, title))
        .or(citation.publisher);
    let writer = |line: &&str| credits::byline(credits::after_label(line, &["by "])?);
    let mut others = above.iter().filter(|&&line| Some(line) != title);
    citation.byline = citation.byline.or_else(|| others.find_map(writer));
    citation
}

fn is_length(line: &str) -> bool {
    line.strip_suffix(" words")
        .is_some_and(|count| !count.contains(char::is_alphabetic))
}

/// Nexis names the paper above the date. Factiva has the length there, and the paper below the date and any time.
fn paper_beside_date(above: &[&str], title: Option<&str>) -> Option<Name> {
    let date = above.iter().position(|line| date_of(line).is_some())?;
    let paper = match above[..date].last().filter(|line| !is_length(line)) {
        Some(paper) => paper,
        None => above[date + 1..].iter().find(|line| !line.contains(':'))?,
    };
    credits::name(paper)
        .filter(|_| Some(*paper) != title && !paper.contains(':') && !is_credit(paper))
}

fn is_credit(line: &str) -> bool {
    let line = line.to_lowercase();
    let marks = [
        "copyright",
        "©",
        "(c)",
        "length:",
        "byline:",
        "section:",
        "dateline:",
    ];
    marks.iter().any(|mark| line.starts_with(mark))
}

fn is_footer(line: &str) -> bool {
    FOOTERS.iter().any(|footer| match footer.ends_with(':') {
        true => line.to_lowercase().starts_with(footer),
        false => line.eq_ignore_ascii_case(footer),
    })
}

/// The text of an article, from its label to the database's footer.
fn body(lines: &[&str]) -> String {
    let body: Vec<&str> = lines
        .iter()
        .copied()
        .take_while(|line| !is_footer(line))
        .collect();
    let text = body.join("\n");
    text.strip_prefix("Body\n")
        .or(text.strip_prefix("Full text:"))
        .unwrap_or(&text)
        .trim()
        .into()
}
