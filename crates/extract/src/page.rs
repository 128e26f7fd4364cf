//! Splits a page of text into its parts: prose, line-ups and live text.

use pressbox_core::dateline::{LONGEST_DATE, date_alone, date_in, day_of_play, names_weekday};
use pressbox_core::model::{Date, Fixture, fill};
use pressbox_core::names::tidy;
use pressbox_core::report::{Line, is_page_furniture};

use crate::commentary::{is_commentary, timed_line};
use crate::prose::blog;
use crate::scoresheet::Scoresheet;
use crate::{teamsheet, timed_lists};

/// A pasted page has its menus above the headline.
const HEAD_LINES: usize = 8;

#[derive(Default)]
pub(super) struct Page<'a> {
    /// Paragraphs.
    pub prose: Vec<&'a str>,
    /// Line-ups with shirt numbers.
    pub lineups: Option<&'a str>,
    /// Line-ups as lists of names, with the `Booked:` and `Goals:` that follow them.
    pub sheet: String,
    pub live: Vec<Line>,
    pub facts: Fixture,
    /// A date on a line of its own at the top, which may be the match's or the article's.
    dateline: Option<Date>,
    /// One beside the name of a paper or a writer.
    published: Option<Date>,
}

impl<'a> Page<'a> {
    pub(crate) fn split(text: &'a str) -> Page<'a> {
        let mut page = Page::default();
        let Some((start, body)) = lineups_heading(text) else {
            page.sort_lines(text);
            return page;
        };
        let ends = [
            "Live Text",
            "Live text",
            "Match Stats",
            "Match ends,",
            "Referee:",
            "Ref:",
        ];
        let end = ends
            .iter()
            .filter_map(|mark| text[body..].find(mark))
            .min()
            .map_or(text.len(), |at| body + at);
        page.lineups = Some(&text[body..end]);
        page.sort_lines(&text[..start]);
        let before = page.prose.len();
        page.sort_lines(&text[end..]);
        // Below the line-ups stand labels and statistics. Only sentences are prose there.
        let below = page.prose.split_off(before);
        page.prose
            .extend(below.into_iter().filter(|line| line.len() > 60));
        page
    }

    /// With its date. Under a byline, or above a sentence that names another day, a dateline is the article's.
    pub(crate) fn dated_facts(&self, has_byline: bool) -> Fixture {
        let mut facts = self.facts.clone();
        let lead = self
            .prose
            .iter()
            .find(|line| line.len() > 50 && line.contains('.') && !is_page_furniture(line));
        let played = |date| day_of_play(date, lead?);
        fill(
            &mut facts.date,
            &self.dateline.or(self.published).and_then(played),
        );
        if facts.date.is_none() && self.dateline.is_some() {
            facts.date = self.dateline;
            facts.is_publication_day = has_byline || lead.is_some_and(|lead| names_weekday(lead));
        }
        facts
    }

    /// The goals of a line of scorers that stands outside a team sheet. Of several, any may be another match's.
    pub(crate) fn scorers(&self, fixture: &Fixture) -> Option<Scoresheet> {
        let mut lines = self
            .prose
            .iter()
            .filter(|line| timed_lists::after_scorers_label(line).is_some());
        let only = lines.next().filter(|_| lines.next().is_none())?;
        timed_lists::scorers(only, fixture)
    }

    fn sort_lines(&mut self, text: &'a str) {
        let lines: Vec<&str> = text
            .lines()
            .map(str::trim)
            .filter(|line| !line.is_empty())
            .collect();
        if blog::entries(&lines).is_some() {
            fill(
                &mut self.dateline,
                &lines.iter().copied().take(2).find_map(date_alone),
            );
            self.prose.extend(lines);
            return;
        }
        let timed = |line: &'a str| {
            timed_line(line).map_or((None, line), |(clock, rest)| (Some(clock), rest))
        };
        let is_live = |line: &&'a str| is_commentary(timed(line).1);
        let mut zone = lines
            .iter()
            .position(is_live)
            .zip(lines.iter().rposition(is_live))
            .map(|(first, last)| first..last + 1);
        let clocked: Vec<usize> = (0..lines.len())
            .filter(|&at| timed_line(lines[at]).is_some())
            .collect();
        if let (3.., Some(&first), Some(&last)) = (clocked.len(), clocked.first(), clocked.last()) {
            zone = Some(zone.map_or(first..last + 1, |zone| {
                zone.start.min(first)..zone.end.max(last + 1)
            }));
        }
        let mut pending = None;
        for (at, &line) in lines.iter().enumerate() {
            let in_zone = zone.as_ref().is_some_and(|zone| zone.contains(&at));
            let (clock, rest) = timed(line);
            let is_label = rest.split_whitespace().nth(3).is_none()
                && !rest.ends_with(['.', '!'])
                && !is_commentary(rest);
            if clock.is_some() && is_label {
                pending = clock;
            } else if in_zone
                && !is_label
                && (clock.is_some() || line.len() < 200 || is_commentary(line))
            {
                self.live.push(Line::new(clock.or(pending.take()), rest));
            } else if !in_zone || !is_label {
                self.take_prose(line, lines.get(at + 1).copied());
            }
        }
    }

    fn take_prose(&mut self, line: &'a str, next: Option<&str>) {
        let sheet = if self.sheet.is_empty() || line.len() > 200 {
            teamsheet::start(line)
        } else {
            Some(0)
        };
        let prose = line[..sheet.unwrap_or(line.len())].trim();
        if let Some(at) = sheet {
            self.sheet.extend([&line[at..], "\n"]);
        }
        let labelled = |labels: &[&str]| {
            let value = labels
                .iter()
                .find_map(|label| prose.strip_prefix(label))?
                .trim();
            if value.is_empty() { next } else { Some(value) }.filter(|value| value.len() < 60)
        };
        if let Some(referee) = labelled(&["Referee:", "Ref:"]) {
            self.facts.referee = teamsheet::referee(referee);
        } else if let Some(crowd) = labelled(&["Attendance:", "Att:"]) {
            self.facts.attendance = teamsheet::attendance(crowd);
        } else if let Some(venue) = labelled(&["Venue:"]) {
            self.facts.venue = tidy(venue);
        } else if let Some(date) = Date::parse(labelled(&["Date:"]).unwrap_or(prose))
            .filter(|_| prose.len() < LONGEST_DATE && self.prose.len() < 4)
        {
            let is_labelled = prose.starts_with("Date:");
            if is_labelled {
                &mut self.facts.date
            } else {
                &mut self.dateline
            }
            .get_or_insert(date);
        } else if !prose.is_empty() {
            self.note_facts_in(prose);
            self.prose.push(prose);
        }
    }

    /// "Fen League, 3 March 2018" under the headline, and "Referee: Al Low." at the end of a paragraph.
    fn note_facts_in(&mut self, prose: &str) {
        let is_heading = |above: &&str| !above.ends_with('.') || is_page_furniture(above);
        if self.prose.len() < HEAD_LINES
            && self.prose.iter().all(is_heading)
            && let Some((_, date)) = date_in(prose)
        {
            let parts = || prose.split([',', '|']).map(str::trim);
            let is_of_match =
                parts().any(|part| ["League", "Cup"].iter().any(|end| part.ends_with(end)));
            if is_of_match {
                &mut self.facts.date
            } else {
                &mut self.published
            }
            .get_or_insert(date);
            let mut parts = prose.split('|').map(str::trim);
            let crowd = parts.find_map(|part| {
                part.strip_prefix("Att:")
                    .or(part.strip_prefix("Attendance:"))
            });
            fill(
                &mut self.facts.attendance,
                &crowd.and_then(|crowd| teamsheet::attendance(crowd.trim())),
            );
        }
        let closing = |label: &str| {
            let (_, rest) = prose.split_once(label)?;
            Some(rest.split(". ").next()?.trim_end_matches('.'))
                .filter(|value| (3..60).contains(&value.len()))
        };
        fill(
            &mut self.facts.referee,
            &closing(". Referee: ").and_then(teamsheet::referee),
        );
        fill(
            &mut self.facts.attendance,
            &closing(". Attendance: ").and_then(teamsheet::attendance),
        );
    }
}

/// Where the heading of the line-ups starts and ends. It may be glued to the line before.
fn lineups_heading(text: &str) -> Option<(usize, usize)> {
    ["Line-ups", "Lineups", "Line-Ups", "Lineup, Bookings"]
        .iter()
        .find_map(|heading| {
            memchr::memmem::find_iter(text.as_bytes(), heading)
                .take(20)
                .find_map(|start| {
                    let (rest_of_line, below) = text[start + heading.len()..].split_once('\n')?;
                    let opening = below
                        .lines()
                        .filter(|line| !line.trim().is_empty())
                        .skip(1)
                        .take(2);
                    let numbered = opening.map(str::trim).any(|line| {
                        line.starts_with("Formation")
                            || line.starts_with(|c: char| c.is_ascii_digit())
                    });
                    (numbered && (heading.contains(',') || rest_of_line.trim().is_empty()))
                        .then_some((start, text.len() - below.len()))
                })
        })
}
