//! The ways that tables and lists write a fixture and its result.

use pressbox_core::model::{Date, Ending, Fixture, Score, Side, score_with_ending};
use pressbox_core::names::{teams, tidy};

use super::cells::whole_number;

/// Reads `2-1`, `2:1`, `2 a 1`, `[2,1]`, or the `02:01:00` that a spreadsheet makes of `2:1`.
pub(super) fn score(text: &str) -> Option<Score> {
    let as_time = text
        .strip_suffix(":00")
        .filter(|rest| (rest.starts_with('0') || rest.len() == 4) && rest.contains(":0"));
    let (home, away) = as_time
        .unwrap_or(text)
        .trim_matches(['[', ']'])
        .split_once(['-', '–', '—', '−', ':', ',', '\n', 'x', 'X', '×'])
        .or_else(|| text.split_once(" a "))?;
    let away = away.strip_prefix("- ").unwrap_or(away);
    let goals = |text: &str| whole_number(text.trim().trim_matches('"'))?.try_into().ok();
    Some([goals(home)?, goals(away)?])
}

/// Sources give either the score after extra time or the goals of extra time alone.
pub(super) fn after_extra_time(at_ninety: Option<Score>, given: Score) -> Score {
    match at_ninety {
        Some([home, away]) if given[0] < home || given[1] < away => {
            [home.saturating_add(given[0]), away.saturating_add(given[1])]
        }
        _ => given,
    }
}

/// Reads `4-3`, or `4-3 Avon` with the winner's kicks first. A level one is a table's way of saying none.
pub(super) fn shootout(text: &str, fixture: &Fixture) -> Option<Score> {
    let (figures, winner) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let [first, second] = score(figures.trim_matches([' ', '(', ')']))?;
    let [more, fewer] = [first.max(second), first.min(second)];
    let sides = Side::BOTH.map(|side| fixture.team(side));
    match Some(winner)
        .filter(|name| !name.is_empty())
        .and_then(|name| teams::side_of(name, sides))
    {
        _ if first == second => None,
        Some(Side::Home) => Some([more, fewer]),
        Some(Side::Away) => Some([fewer, more]),
        None => Some([first, second]),
    }
}

/// Makes one word of the score in `Avon 2 - 1 Brent`. In `Mainz 05 - 1 FC Avon` the figures are the names'.
fn with_score_closed(text: &str) -> String {
    let words: Vec<&str> = text.split_whitespace().collect();
    let is_goals = |word: &str| {
        word.parse::<u8>()
            .is_ok_and(|goals| goals < 30 && goals.to_string() == word)
    };
    let is_spaced =
        |run: &[&str]| is_goals(run[0]) && is_goals(run[2]) && score(&run.concat()).is_some();
    let is_open = !words.iter().any(|word| score(word).is_some());
    match words.windows(3).rposition(is_spaced).filter(|_| is_open) {
        Some(at) => [
            words[..at].join(" "),
            words[at..at + 3].concat(),
            words[at + 3..].join(" "),
        ]
        .join(" "),
        None => text.into(),
    }
}

/// Reads `Avon v Brent`, `Avon vs. Brent 2:1 aet` or `Avon 2-1 Brent`, perhaps with a date or a first leg in brackets.
pub(super) fn fixture(text: &str) -> Option<Fixture> {
    let mut fixture = Fixture::default();
    let (text, remark) = text
        .trim_end()
        .strip_suffix(')')
        .and_then(|text| text.rsplit_once('('))
        .filter(|(_, remark)| remark.starts_with("first leg") || Date::parse(remark).is_some())
        .unwrap_or((text, ""));
    fixture.date = Date::parse(remark);
    fixture.leg = remark.starts_with("first leg").then_some(2);

    let text = with_score_closed(text);
    let words: Vec<&str> = text.split_whitespace().collect();
    let versus = words.iter().position(|word| {
        matches!(
            *word,
            "v" | "v." | "vs" | "vs." | "Vs" | "Vs." | "VS" | "VS." | "x" | "×" | "-" | "–" | "—"
        )
    });
    // A capital alone may be part of a name, so it parts two only where nothing else does.
    let by_capital = || {
        let mut inner = words.iter().take(words.len().saturating_sub(1)).skip(1);
        inner
            .position(|word| matches!(*word, "X" | "V"))
            .map(|at| at + 1)
    };
    let scored = words
        .iter()
        .position(|word| !word.contains(',') && score(word).is_some());
    let parting = versus.into_iter().chain(scored).min().or_else(by_capital)?;
    let end = scored.filter(|&at| at > parting).unwrap_or(words.len());
    fixture.teams = [
        tidy(&words[..parting].join(" ")),
        tidy(&words[parting + 1..end].join(" ")),
    ];
    fixture.score = scored.and_then(|at| score(words[at]));
    match &words[end..] {
        // The figures are then the kicks, and the score is left to be counted.
        [_, "pens"] => fixture.shootout = fixture.score.take(),
        result => fixture.end_with(
            score_with_ending(&result.join(" ")).map_or(Ending::default(), |(_, ending)| ending),
        ),
    }
    fixture.teams.iter().all(Option::is_some).then_some(fixture)
}

/// The same in a column of fixtures, where one hyphen is enough: `Avon-Brent`.
pub(super) fn fixture_in_cell(text: &str) -> Option<Fixture> {
    let is_joined = || text.matches(['-', '–']).count() == 1 && !text.contains(char::is_numeric);
    fixture(text).or_else(|| is_joined().then(|| fixture(&text.replace(['-', '–'], " - ")))?)
}

/// `Stadium, City`.
pub(super) fn read_ground(text: &str, fixture: &mut Fixture) {
    let (venue, city) = text.split_once(',').unwrap_or((text, ""));
    (fixture.venue, fixture.city) = (tidy(venue), tidy(city));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fixture_is_read_with_its_result() {
        let read = |text| fixture(text).map(|fixture| fixture.to_string());
        assert_eq!(read("Avon vs Brent 04").unwrap(), "Avon v Brent 04");
        assert_eq!(read("Avon 2-1 Brent").unwrap(), "Avon 2-1 Brent");
        assert_eq!(
            read("Avon vs. Brent 4:3 pens\n(first leg 0:1)").unwrap(),
            "Avon v Brent (4-3 pens)"
        );
        assert_eq!(
            fixture("Avon v Brent 2:1 aet").unwrap().extra_time,
            Some(true)
        );
        assert_eq!(read("Avon"), None);
    }
}
