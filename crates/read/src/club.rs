//! Who played in a row: two named sides, or a club and its opponent.

use std::collections::BTreeSet;

use pressbox_core::model::{Name, Side};
use pressbox_core::names::{fold, is_english, teams, tidy};
use pressbox_core::report::Report;

use super::cells::Cells;
use super::columns::Column;
use super::headings::{Sense, Whose, side_named};
use super::inference::Reading;
use super::words::answer;

/// Words of a file's name that are no part of a club's.
const ABOUT_THE_FILE: &str = "result results match matches fixture fixtures game games history historic historical record records \
    season seasons all complete full log logs data dataset list sheet book export copy final new old the of and to stats scores \
    archive csv tsv txt json jsonl xlsx xls ods gz html htm docx md df raw clean cleaned tmp temp stdin v \
    ergebnisse spiele resultados partidos jogos partidas \
    resultats matchs risultati partite uitslagen wedstrijden wyniki mecze maclar sonuclar resultat resultater matcher kamper kampe \
    vysledky zapasy hasil pertandingan матчи результаты goles gols tore temporada saison stagione seizoen sezon historial datos dados \
    matchlog matchlogs schedule calendar calendario calendrier spielplan programma terminarz fikstur futbol futebol fussball voetbal calcio \
    estadisticas estatisticas statistiche statistik";
const ENDS_OF_CLUBS: [&str; 12] = [
    "fc",
    "afc",
    "town",
    "city",
    "united",
    "rovers",
    "wanderers",
    "athletic",
    "albion",
    "county",
    "rangers",
    "vale",
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ground {
    Of(Side),
    Neutral,
}

impl Ground {
    /// Reads where a club played: `H`, `Away`, `N`.
    pub(crate) fn named(cell: &str) -> Option<Ground> {
        match &*fold(cell) {
            "h" => Some(Ground::Of(Side::Home)),
            "a" => Some(Ground::Of(Side::Away)),
            "n" | "neutral" | "neutro" => Some(Ground::Neutral),
            word => match side_named(word).or_else(|| side_named(&word.replace(' ', "")))? {
                Whose::Home => Some(Ground::Of(Side::Home)),
                Whose::Away => Some(Ground::Of(Side::Away)),
                _ => None,
            },
        }
    }
}

/// Whether a cell only stands between two teams.
pub(super) fn is_versus(cell: &str) -> bool {
    ["x", "v", "v.", "vs", "vs.", "versus"]
        .iter()
        .any(|word| cell.eq_ignore_ascii_case(word))
}

/// Parts `@ Avon`, `at Avon` or `vs Avon` into the side that the mark gives the club, and the name.
pub(super) fn marked_side(cell: &str) -> (Option<Side>, &str) {
    let (word, name) = cell.split_once(' ').unwrap_or((cell, ""));
    match cell.strip_prefix('@') {
        Some(name) => (Some(Side::Away), name),
        None if word == "at" => (Some(Side::Away), name),
        None if is_versus(word) && !matches!(word, "x" | "X" | "V" | "V.") => {
            (Some(Side::Home), name)
        }
        None => (None, cell),
    }
}

/// Parts `AvonResults`, and not `McAvon`.
pub(super) fn with_words_parted(name: &str) -> String {
    let (mut parted, mut small) = (String::new(), 0);
    for letter in name.chars() {
        if letter.is_uppercase() && small > 2 {
            parted.push(' ');
        }
        small = if letter.is_lowercase() { small + 1 } else { 0 };
        parted.push(letter);
    }
    parted
}

/// The club that a file is named after, as in `avon-rovers-results.csv`.
pub(super) fn named_by(file: &str) -> Option<Name> {
    let is_of_name = |word: &&str| {
        !word.is_empty()
            && !ABOUT_THE_FILE
                .split_whitespace()
                .any(|other| other.eq_ignore_ascii_case(word))
    };
    let parted = with_words_parted(file);
    let words: Vec<&str> = parted
        .split(|c: char| !c.is_alphabetic())
        .filter(is_of_name)
        .collect();
    let capitalised = |word: &&str| match word.len() {
        ..=3 if word.ends_with("fc") => word.to_uppercase(),
        _ => word
            .chars()
            .take(1)
            .flat_map(char::to_uppercase)
            .chain(word.chars().skip(1))
            .collect(),
    };
    let name = words.iter().map(capitalised).collect::<Vec<_>>().join(" ");
    let is_club = teams::known(&name).is_some()
        || words.len() > 1 && ENDS_OF_CLUBS.contains(&&*fold(words[words.len() - 1]))
        || words.len() < 4
            && Sense::of(&name).topic.is_none()
            && words
                .iter()
                .all(|word| word.len() > 3 && !is_english(&fold(word)));
    tidy(&name).filter(|_| is_club && !file.starts_with("stdin:"))
}

/// Whether a name is a known team's, or has a word that clubs' names have.
pub(super) fn is_club_like(name: &str) -> bool {
    const INITIALS: &str = "ac as cd cf ec fk if ik ks nk sc sk sv tsv vfb vfl bk ff club real sporting atletico deportivo dynamo dinamo";
    let is_mark =
        |word: &str| ENDS_OF_CLUBS.contains(&word) || INITIALS.split(' ').any(|mark| mark == word);
    fold(name).split(' ').any(is_mark) || teams::known(name).is_some()
}

/// Parts `Avon (H)` or `(12.) Avon` into the name and what the brackets hold. `Avon (Bath)` is all name.
fn without_tag(cell: &str) -> (&str, &str) {
    let is_tag = |tag: &str| {
        let place = tag.trim_end_matches('.');
        place.len() < 3 && place.parse::<u8>().is_ok()
            || tag.len() == 1 && Ground::named(tag).is_some()
    };
    let before = cell.strip_prefix('(').and_then(|cell| cell.split_once(')'));
    if let Some((tag, name)) = before.filter(|(tag, _)| is_tag(tag)) {
        return (name, tag);
    }
    let tagged = cell
        .strip_suffix(')')
        .and_then(|cell| cell.rsplit_once('('));
    tagged.filter(|(_, tag)| is_tag(tag)).unwrap_or((cell, ""))
}

/// Parts `eng Avon` or `engAvon`, which is what a flag beside a name leaves in a copied table.
fn code_before(cell: &str) -> Option<(&str, &str)> {
    let (code, name) = cell.split_at(cell.find(|c: char| !c.is_ascii_lowercase())?);
    ((2..=3).contains(&code.len()) && !name.trim_start().starts_with(char::is_lowercase))
        .then_some((code, name))
}

/// The codes of countries that follow every home side's name, and stand before every away side's.
pub(super) fn country_codes<'a>(home: &[&'a str], away: &[&'a str]) -> BTreeSet<&'a str> {
    let length = |end: Option<&str>| {
        let mut long = ["eng", "sct", "wls", "nir"].iter();
        2 + usize::from(long.any(|code| end.is_some_and(|end| end.eq_ignore_ascii_case(code))))
    };
    let before = |cell: &&'a str| cell.split_at_checked(length(cell.get(..3)));
    let after = |cell: &&'a str| {
        let end = |length: usize| cell.get(cell.len().checked_sub(length)?..);
        end(length(end(3)))
    };
    // Teams that are `AVONENG` at home and `ENGAVON` away show that all have a code. "FC Avon" is "Avon FC" too, so the codes must differ.
    let is_turned = |&(code, name): &(&str, &str)| {
        name.len() > 2
            && home
                .iter()
                .any(|cell| cell.strip_suffix(code).map(str::trim) == Some(name.trim()))
    };
    let turned = || {
        BTreeSet::from_iter(
            away.iter()
                .filter_map(before)
                .filter(is_turned)
                .map(|(code, _)| code),
        )
    };
    let mut codes: Vec<&str> = away
        .iter()
        .filter_map(|cell| Some(code_before(cell)?.0))
        .collect();
    if turned().len() > 2 {
        codes.clear();
        codes.extend(
            away.iter()
                .filter_map(|cell| Some(code_before(cell).or(before(cell))?.0)),
        );
        codes.extend(home.iter().filter_map(after));
    }
    codes
        .iter()
        .copied()
        .filter(|_| codes.len() * 5 > away.len() * 4)
        .collect()
}

/// A name without its flag, or the quotes that a space before them or a program's own notation has left on it.
fn bare_name(cell: &str) -> &str {
    let cell = cell.trim_matches(
        |c| matches!(c, ' ' | '\u{1f1e6}'..='\u{1f1ff}' | '\u{1f3f4}' | '\u{e0020}'..='\u{e007f}'),
    );
    let within = |quote| cell.strip_prefix(quote)?.strip_suffix(quote);
    within('\'').or(within('"')).unwrap_or(cell)
}

/// The home side's code follows its name.
fn without_code<'a>(cell: &'a str, column: Column, codes: &[String]) -> &'a str {
    let spaced = cell
        .rsplit_once(' ')
        .filter(|(_, code)| code.len() < 4 && code.bytes().all(|byte| byte.is_ascii_lowercase()));
    let joined = |strip: fn(&'a str, &str) -> Option<&'a str>| {
        let names = codes.iter().filter_map(|code| strip(cell, code));
        names.min_by_key(|name| name.len())
    };
    match column {
        Column::Home => spaced
            .map(|(name, _)| name)
            .or_else(|| joined(|cell, code| cell.strip_suffix(code))),
        _ => code_before(cell).map(|(_, name)| name).or_else(|| {
            joined(|cell, code| {
                cell.strip_prefix(code)
                    .filter(|_| !code.contains(char::is_lowercase))
            })
        }),
    }
    .unwrap_or(cell)
}

impl Cells<'_> {
    fn team(&self, column: Column) -> Result<Option<Name>, String> {
        let Reading {
            team_names: names,
            country_codes: codes,
            ..
        } = &self.columns.reading;
        match self.id(column).map(bare_name) {
            Some(id) if !names.is_empty() => names
                .get(id)
                .map(|name| tidy(name))
                .ok_or_else(|| format!("the list of teams has no `{id}`")),
            Some(cell) if !codes.is_empty() => Ok(tidy(without_code(cell, column, codes))),
            // "Belgrano (A)" may be all name, where it is not the opponent's.
            Some(cell)
                if column != Column::Opponent && Ground::named(without_tag(cell).1).is_some() =>
            {
                Ok(tidy(cell))
            }
            Some(cell) if column == Column::Opponent => {
                Ok(tidy(without_tag(marked_side(cell).1).0))
            }
            cell => Ok(cell.and_then(|cell| tidy(without_tag(cell).0))),
        }
    }

    fn ground(&self) -> Option<Ground> {
        let by_flag = |cell| {
            Some(Ground::Of(if answer(cell)? {
                Side::Home
            } else {
                Side::Away
            }))
        };
        let letters = self.columns.reading.grounds;
        let by_word = |cell| Ground::named(letters.map_or(cell, |own| own.in_english(cell)));
        (self.get(Column::AtHome).and_then(by_flag))
            .or_else(|| self.get(Column::Side).and_then(by_word))
            .or_else(|| Ground::named(without_tag(self.get(Column::Opponent)?).1))
            .or_else(|| self.marked_ground())
    }

    /// Where `@` marks the away matches, the rest were at home.
    fn marked_ground(&self) -> Option<Ground> {
        let column = self.columns.reading.marks_away?;
        let side = self.get(column).and_then(|cell| marked_side(cell).0);
        Some(Ground::Of(side.unwrap_or(Side::Home)))
    }

    /// Names the teams. Returns the side of the club whose row it is, if it is a club's.
    pub(crate) fn read_teams(&self, report: &mut Report) -> Result<Option<Side>, String> {
        let (reading, fixture) = (&self.columns.reading, &mut report.fixture);
        fixture.teams = [self.team(Column::Home)?, self.team(Column::Away)?];
        report.home_unknown = reading.is_home_unknown;
        let opponent = self.team(Column::Opponent)?;
        if fixture.teams.iter().any(Option::is_some) || opponent.is_none() {
            let side_of =
                |name: &Name| teams::side_of(name, Side::BOTH.map(|side| fixture.team(side)));
            let by_opponent = opponent.as_ref().and_then(side_of).map(Side::other);
            return Ok(by_opponent.or_else(|| side_of(reading.club.as_ref()?)));
        }
        let side = match self.ground() {
            Some(Ground::Of(side)) => side,
            other => {
                fixture.neutral = other.map(|_| true).or(fixture.neutral);
                report.home_unknown = true;
                Side::Home
            }
        };
        fixture.teams[side] = self.team(Column::Team)?.or(reading.club.clone());
        fixture.teams[side.other()] = opponent;
        Ok(Some(side))
    }

    /// The row's team and its opponent, in an order that is the same for the rows of both.
    pub(crate) fn meeting(&self) -> [String; 2] {
        let mut pair = [Column::Team, Column::Opponent]
            .map(|column| teams::key(without_tag(self.get(column).unwrap_or_default()).0));
        pair.sort();
        pair
    }

    pub(crate) fn club_of_log(&self) -> Option<Name> {
        let reading = &self.columns.reading;
        reading.club.clone().filter(|_| reading.is_goal_log)
    }

    /// The side of an event's team, where only that says who was at home.
    pub(crate) fn side_of_team(&self) -> Option<Side> {
        match Ground::named(
            self.get(Column::Side)
                .filter(|_| !self.columns.names_teams())?,
        )? {
            Ground::Of(side) => Some(side),
            Ground::Neutral => None,
        }
    }

    /// The team of an event that is given as `h` or `a`.
    pub(crate) fn team_by_side(&self) -> Option<Name> {
        match Ground::named(self.get(Column::Side)?)? {
            Ground::Of(side) => self.team([Column::Home, Column::Away][side]).ok()?,
            Ground::Neutral => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_names_a_club_only_if_it_reads_like_one() {
        assert_eq!(
            named_by("oxley-rovers_results_2021-22.csv").unwrap(),
            "Oxley Rovers"
        );
        assert_eq!(named_by("arsenal.xlsx").unwrap(), "Arsenal");
        for file in ["results.csv", "Book1.xlsx", "my first team.csv", "file"] {
            assert_eq!(named_by(file), None, "{file}");
        }
    }
}
