//! How a cell spells a score, one side's goals, or who won.

use std::borrow::Cow;
use std::cmp::Ordering;

use pressbox_core::model::{Ending, Score, Side, Status, score_with_ending};
use pressbox_core::names::fold;

use super::cells::whole_number;
use super::columns::squeeze;
use super::results::score;
use super::words::{Said, said};

/// Who won, by a column other than the score.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Verdict {
    Won(Side),
    Drawn,
}

impl Verdict {
    pub(crate) fn of([home, away]: Score) -> Verdict {
        match home.cmp(&away) {
            Ordering::Greater => Verdict::Won(Side::Home),
            Ordering::Less => Verdict::Won(Side::Away),
            Ordering::Equal => Verdict::Drawn,
        }
    }

    /// Reads `H`, `Away win` or `draw`, and for a club `W` or `lost`.
    pub(crate) fn named(cell: &str, club: Option<Side>) -> Option<Verdict> {
        match &*fold(cell).replace(' ', "") {
            "h" | "home" | "homewin" | "hometeam" | "hometeamwin" => Some(Verdict::Won(Side::Home)),
            "a" | "away" | "awaywin" | "awayteam" | "awayteamwin" => Some(Verdict::Won(Side::Away)),
            _ => match said(cell)? {
                Said::Drawn => Some(Verdict::Drawn),
                Said::Won => club.map(Verdict::Won),
                Said::Lost => club.map(|club| Verdict::Won(club.other())),
                _ => None,
            },
        }
    }

    pub(crate) fn winner(self) -> Option<Side> {
        match self {
            Verdict::Won(side) => Some(side),
            Verdict::Drawn => None,
        }
    }
}

/// A cell of a score, such as `2-1 (aet)` or `W 2-1`.
#[derive(Default)]
pub(super) struct Written<'a> {
    pub score: Option<Score>,
    pub ending: Ending,
    /// Figures that show only who won a shoot-out.
    pub kicks_won: Option<Score>,
    /// The `W`, `D` or `L` beside it.
    pub verdict: &'a str,
}

impl Written<'_> {
    pub(crate) fn of(score: Score) -> Written<'static> {
        Written {
            score: Some(score),
            ..Written::default()
        }
    }

    pub(crate) fn read(cell: &str) -> Option<Written<'_>> {
        let cell = without_cheers(without_wrapping(cell));
        let is_verdict = |word: &str| {
            Verdict::named(word, Some(Side::Home)).is_some() && !word.eq_ignore_ascii_case("a")
        };
        let before = cell.split_at(cell.find(|c: char| !c.is_alphabetic()).unwrap_or(0));
        let (verdict, text) = match cell.rsplit_once(' ') {
            _ if before.0.is_empty() && score(cell).is_some() => ("", cell),
            _ if is_verdict(before.0) => before,
            Some((text, after)) if is_verdict(after) => (after, text),
            _ => ("", cell),
        };
        let text = text.trim();
        let bracketed = text
            .strip_prefix('(')
            .and_then(|text| text.strip_suffix(')'));
        let text = bracketed
            .filter(|text| !verdict.is_empty() && score(text).is_some())
            .unwrap_or(text);
        if is_no_score(text) {
            return Some(Written::default());
        }
        // In German, the figures before "i.E." are the kicks or take them in, so the score is not given.
        if let Some(figures) = text
            .strip_suffix("i.E.")
            .and_then(|figures| score(figures.trim()))
        {
            return Some(Written {
                kicks_won: Some(figures),
                verdict,
                ..Written::default()
            });
        }
        let text = &in_english(text);
        let text = &without_second_half(text).map_or(Cow::from(&**text), Cow::from);
        let (score, ending) = score(text)
            .map(|score| (Some(score), Ending::default()))
            .or_else(|| score_with_ending(text))?;
        let has_figures = text.contains(|c: char| c.is_ascii_digit());
        if score.is_none()
            && has_figures
            && ending.shootout.is_none()
            && ending.status == Some(Status::Finished)
        {
            return None;
        }
        Some(Written {
            score,
            ending,
            verdict,
            kicks_won: None,
        })
    }
}

/// Drops what stands around bare figures: `FT 2-1`, `(2, 1)`, or the `'2-1` and `="2-1"` that keep a spreadsheet from making a date.
fn without_wrapping(cell: &str) -> &str {
    let bare = ["FT", "Ft", "ft", "Final", "FINAL"]
        .iter()
        .find_map(|label| cell.strip_prefix(label))
        .unwrap_or(cell)
        .trim_matches(['\'', '"', '=', '(', ')', ' ', ':']);
    let is_wrapped = bare.len() < cell.len() && score(bare).is_some();
    // Brackets alone mark a half-time score or a first leg's.
    match is_wrapped && (!cell.starts_with('(') || cell.contains(',')) {
        true => bare,
        false => cell,
    }
}

/// Drops the emoji and words after a score that cannot change it. An unknown word might.
fn without_cheers(cell: &str) -> &str {
    let is_emoji =
        |c: char| matches!(c, '\u{2600}'..='\u{27bf}' | '\u{fe0f}' | '\u{1f300}'..='\u{1faff}');
    let is_cheer = |word: &str| word.chars().all(is_emoji) || said(word) == Some(Said::Cheer);
    let figures = cell.trim_end_matches(|c: char| !c.is_ascii_digit());
    let after = &cell[figures.len()..];
    match !after.is_empty() && score(figures).is_some() && after.split_whitespace().all(is_cheer) {
        true => figures,
        false => cell,
    }
}

/// Makes `2:1 (1:0)` of `2:1 (1:0, 1:1)`, where the halves add up.
fn without_second_half(text: &str) -> Option<String> {
    let (full, halves) = text.strip_suffix(')')?.split_once('(')?;
    let (first, second) = halves.split_once([',', ';'])?;
    let [total, one, other] = [
        score(full.trim())?,
        score(first.trim())?,
        score(second.trim())?,
    ];
    let adds_up = (0..2).all(|side| one[side].checked_add(other[side]) == Some(total[side]));
    adds_up.then(|| format!("{full}({first})"))
}

/// A score with the marks of its ending as English has them: `1-1(PK4-3)`, `3:2 n.V.`, `1-1 (4-3 t.a.b.)`.
fn in_english(text: &str) -> Cow<'_, str> {
    if !text.contains(char::is_alphabetic) {
        return text.into();
    }
    let is_of_word = |c: char| c.is_alphabetic() || c == '.';
    let letters: Vec<char> = text.replace('（', "(").replace('）', ")").chars().collect();
    let translated = |run: &[char]| {
        let run = String::from_iter(run);
        match &*squeeze(&run) {
            "pk" | "tab" | "dcr" | "rig" | "k" | "karne" | "str" | "пен" | "点球" => {
                " pens ".into()
            }
            "nv" | "ap" | "dts" | "pd" | "dogr" | "prol" | "pror" | "дв" | "延長" | "加时" => {
                " aet ".into()
            }
            _ => run,
        }
    };
    let runs = letters.chunk_by(|&a, &b| is_of_word(a) == is_of_word(b));
    runs.map(translated).collect::<String>().into()
}

/// What a list of fixtures has in place of a score: `v`, `-:-`, `TBC` or the kick-off.
pub(super) fn is_no_score(cell: &str) -> bool {
    let is_kick_off = cell.split_once(':').is_some_and(|(hour, minute)| {
        minute.len() == 2
            && hour
                .parse::<u8>()
                .is_ok_and(|hour| hour > 9 || minute >= "15")
            && minute.ends_with(['0', '5'])
    });
    is_kick_off
        || cell == "-1"
        || said(cell) == Some(Said::Unplayed) && Ending::read(cell).status.is_none()
        || matches!(
            &*fold(cell),
            "" | "null null"
                | "none none"
                | "nan nan"
                | "v"
                | "vs"
                | "x"
                | "p"
                | "tbc"
                | "tbd"
                | "tba"
        )
}

/// `2:01` or `02:01:00`, which is what a spreadsheet makes of `2:1`.
pub(super) fn is_timed_score(cell: &str) -> bool {
    let cell = cell
        .strip_suffix(":00")
        .filter(|rest| rest.contains(':'))
        .unwrap_or(cell);
    cell.split_once(":0").is_some_and(|(home, away)| {
        home.parse::<u8>().is_ok_and(|goals| goals < 10)
            && away.len() == 1
            && away.parse::<u8>().is_ok()
    })
}

/// One side's goals, with its kicks in a shoot-out if they follow: `1 (4)`.
pub(super) fn goals(cell: &str) -> Option<(u8, Option<u8>)> {
    let number = |text: &str| whole_number(text.trim())?.try_into().ok();
    match cell.strip_suffix(')').and_then(|cell| cell.split_once('(')) {
        Some((goals, kicks)) => Some((number(goals)?, Some(number(kicks)?))),
        None => Some((number(cell)?, None)),
    }
}
