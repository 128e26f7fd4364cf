//! Live-text feeds: the BBC's and the Premier League's.

use std::collections::BTreeMap;

use pressbox_core::model::{Clock, Date, fill};
use pressbox_core::names::clean;
use pressbox_core::report::{Line, Pages, Report};
use serde_json::Value;

use super::espn::{items, name, number};

/// The Premier League's textstream.
pub(super) fn textstream(stream: &Value) -> Option<Report> {
    let (details, lines) = (
        stream.get("fixture")?,
        stream["events"]["content"].as_array()?,
    );
    let sides = [&details["teams"][0], &details["teams"][1]];
    let mut report = Report::default();
    report.origin.record = number::<u64>(&details["id"]).map(|id| id.to_string().into());
    report.match_id = report
        .origin
        .record
        .as_ref()
        .map(|id| format!("pl-{id}").into());
    let fixture = &mut report.fixture;
    fixture.teams = sides.map(|side| name(&side["team"]["name"]));
    fixture.date = details["kickoff"]["label"].as_str().and_then(Date::parse);
    if details["status"] == "C" {
        fixture.score = number(&sides[0]["score"])
            .zip(number(&sides[1]["score"]))
            .map(Into::into);
    }
    fixture.venue = name(&details["ground"]["name"]);
    fixture.city = name(&details["ground"]["city"]);
    fixture.attendance = number(&details["attendance"]);
    let line = |line: &Value| {
        let clock = line["time"]["label"].as_str().and_then(Clock::parse);
        Some(Line::new(clock, clean(line["text"].as_str()?)))
    };
    report.commentary = lines.iter().filter_map(line).collect();
    Some(report)
}

/// The BBC's live text, which comes in pages of posts. Each post names its match.
#[derive(Default)]
pub(super) struct BbcLive(BTreeMap<String, Report>);

impl BbcLive {
    /// Takes the value if it is such a page.
    pub(crate) fn take_page(&mut self, page: &Value) -> bool {
        let posts = items(&page["results"]);
        let is_page = (!posts.is_empty()
            || page["results"].is_array() && page.get("page").is_some())
            && posts
                .iter()
                .all(|post| post["content"].get("model").is_some());
        let numbered =
            |key: &str| number::<u32>(&page["page"][key]).filter(|&number| number < 1000);
        let mut taken: BTreeMap<&str, Vec<Line>> = BTreeMap::new();
        for post in posts.iter().filter(|_| is_page) {
            // A post's own id may follow that of its match.
            let urn = post["urn"].as_str().unwrap_or_default();
            let event = urn
                .split_once(":event:")
                .and_then(|(_, id)| id.split('?').next());
            let event = event.unwrap_or_default();
            let report = self.0.entry(event.into()).or_default();
            fill(
                &mut report.origin.record,
                &(!event.is_empty()).then(|| event.into()),
            );

            // The first post is from the day of the match; the last can be from after midnight.
            let posted = post["dates"]["firstPublished"]
                .as_str()
                .and_then(Date::parse);
            report.fixture.date = report.fixture.date.into_iter().chain(posted).min();
            let clock = post["dates"]["time"].as_str().and_then(Clock::parse);
            let lines = taken.entry(event).or_default();
            paragraphs(&post["content"], &mut |text| {
                lines.push(Line::new(clock, clean(text)))
            });
        }
        for (event, lines) in taken {
            let pages = self
                .0
                .entry(event.into())
                .or_default()
                .pages
                .get_or_insert(Pages {
                    feed: event.into(),
                    total: 0,
                    held: Vec::new(),
                });
            pages.total = pages.total.max(numbered("total").unwrap_or_default());
            pages
                .held
                .push((numbered("index").unwrap_or_default(), lines));
        }
        is_page
    }

    pub(crate) fn reports(self) -> impl Iterator<Item = Report> {
        self.0.into_values().map(|mut report| {
            report.commentary = report.pages.iter_mut().flat_map(Pages::lines).collect();
            report.pages.take_if(|pages| pages.is_whole());
            report
        })
    }
}

fn paragraphs(block: &Value, take: &mut dyn FnMut(&str)) {
    match block["model"]["text"].as_str() {
        Some(text) => take(text),
        None => items(&block["model"]["blocks"])
            .iter()
            .for_each(|block| paragraphs(block, take)),
    }
}
