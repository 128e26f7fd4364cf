//! Formats that are known and not read, so that a refusal can name them.

use super::Unread;

/// Each with words that the start of its files all hold.
const JSON: [(&str, &[&str]); 9] = [
    (
        "Sofascore",
        &["\"homeScore\"", "\"slug\"", "\"tournament\""],
    ),
    ("Sofascore", &["\"incidentType\""]),
    ("WhoScored", &["\"averageAge\"", "\"formations\""]),
    ("WhoScored", &["\"matchCentreData\""]),
    ("Opta", &["\"matchInfo\"", "\"contestant\""]),
    ("Opta", &["\"SoccerFeed\""]),
    ("Transfermarkt", &["\"home_club\"", "\"href\""]),
    ("Wyscout", &["\"matchPeriod\"", "\"eventSec\""]),
    ("FotMob", &["\"matchFacts\""]),
];

const XML: [(&str, &str); 4] = [
    ("Opta", "<SoccerFeed"),
    ("Opta", "<Games "),
    ("Sportec", "<PutDataRequest"),
    ("SportsML", "<sports-content"),
];

fn refusal(what: &str) -> Unread {
    Unread::Broken(format!(
        "it is {what}, which is not read; save its matches as a table or as pressbox records"
    ))
}

pub(super) fn of_json(head: &str) -> Option<Unread> {
    let (vendor, _) = JSON
        .iter()
        .find(|(_, words)| words.iter().all(|word| head.contains(word)))?;
    Some(refusal(&format!("{vendor}'s JSON")))
}

/// XML is text, and its tags would be taken for prose.
pub(super) fn of_markup(start: &str) -> Option<Unread> {
    let vendor = XML
        .iter()
        .find(|(_, tag)| start.starts_with('<') && start.contains(tag));
    let is_xml = start.starts_with("<?xml") && !start.to_ascii_lowercase().contains("<html");
    match vendor {
        Some((vendor, _)) => Some(refusal(&format!("{vendor}'s XML"))),
        None => is_xml.then_some(Unread::NotAReport("it is XML of a kind that is not read")),
    }
}
