//! Plain text: one report, several, or a list of results.

use pressbox_core::names::clean;
use pressbox_core::report::Report;

use super::lists::{self, List};
use super::stories::PAGE_BREAK;
use super::table::Table;
use super::{
    Format, Reading, Scrutiny, Sink, Unread, delimited, football_txt, news, stories, wrapping,
};

pub(super) fn read(text: &str, reading: &Reading, sink: Sink) -> Result<Format, Unread> {
    let text = clean(text);
    if let Some(articles) = news::articles(&text) {
        articles.into_iter().for_each(|article| sink(Ok(article)));
        return Ok(Format::named("a news database's export"));
    }
    if football_txt::starts(&text) {
        return Ok(football_txt::read(&text, sink));
    }
    if let Some(csv) = lists::notation::as_table(&text) {
        let (file, options) = (reading.file(), reading.options);
        match Table::read_made(&csv, file, options, reading.scrutiny, sink) {
            Ok(Some(format)) => return Ok(format),
            Err(why) if reading.scrutiny == Scrutiny::New && List::find(&text).is_none() => {
                return Err(why);
            }
            _ => {}
        }
    }
    if let Some(list) = List::find(&text) {
        match list.read(reading, sink) {
            Err(_) if reading.scrutiny == Scrutiny::Stored => {}
            read => return read,
        }
    }
    if let Some(csv) = lists::labelled::as_table(&text).or_else(|| delimited::unquoted(&text))
        && let Ok(Some(format)) = Table::read_made(
            &csv,
            reading.file(),
            reading.options,
            reading.scrutiny,
            sink,
        )
    {
        return Ok(format);
    }
    if reading.scrutiny == Scrutiny::New
        && (football_txt::is_list_of_results(&text) || lists::is_mostly_results(&text))
    {
        return Err(Unread::Broken(
            "it is a list of results, such as RSSSF's, in a layout that is not read; save it as a table or as football.txt".into(),
        ));
    }
    let whole = Report {
        text: text.into(),
        ..Report::default()
    };
    each_story(whole, sink);
    Ok(Format::named("text"))
}

/// Whether the text is in a layout of its own, whose marks are not Markdown's.
pub(super) fn has_layout(text: &str) -> bool {
    football_txt::starts(text) || news::articles(text).is_some()
}

/// Gives a report for each story in the text. What is known of the whole, such as a page's date, is the first one's.
pub(super) fn each_story(mut whole: Report, sink: Sink) {
    let written = std::mem::take(&mut whole.text);
    let text = wrapping::unwrapped(&written);
    let stories = stories::split(&text);
    let is_titled_for_another = |title| !stories::may_head(title, stories[0]);
    if stories.len() == 1 || whole.title.as_deref().is_some_and(is_titled_for_another) {
        whole.text = text.replace(PAGE_BREAK, "");
        return sink(Ok(whole));
    }
    for (number, story) in (1..).zip(stories) {
        let mut report = std::mem::take(&mut whole);
        report.text = story.replace(PAGE_BREAK, "");
        report.origin.record = Some(format!("report-{number}").into());
        report.part.clone_from(&report.origin.record);
        sink(Ok(report));
    }
}
