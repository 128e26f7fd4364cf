//! Which competition a name means, of what kind, and which edition: from `data/competitions.txt`, and
//! by rules for the names that it lacks.

use std::ops::RangeInclusive;

use pressbox_lookup::{Lookup, built};

use super::memo::Memo;
use super::{edition_name, fold, table_rows, teams};
use crate::model::{Date, Keyword, Name, keywords};
use crate::rules::Rulebook;

keywords!(CompetitionKind {
    Finals = "finals",
    Qualifying = "qualifying",
    League = "league",
    Cup = "cup",
    Friendly = "friendly",
});

/// Words of a name that say nothing of which competition it is.
const TRIMMINGS: [&str; 7] = ["the", "fifa", "barclays", "emirates", "sky", "bet", "cinch"];
const QUALIFYING: [&str; 7] = [
    "qualifying",
    "qualification",
    "qualifier",
    "qualifiers",
    "qual",
    "quals",
    "worldq",
];
const CONFEDERATIONS: [&str; 6] = ["uefa", "conmebol", "concacaf", "caf", "afc", "ofc"];
const OF_LEAGUES: [&str; 9] = [
    "league",
    "liga",
    "ligue",
    "lig",
    "division",
    "serie",
    "premiership",
    "bundesliga",
    "superliga",
];
const OF_CUPS: [&str; 6] = ["cup", "copa", "champions", "nations", "trophy", "shield"];

const ROWS: &str = include_str!("../../data/competitions.txt");

/// Each row of the table, by each of its folded names.
static TABLE: Lookup = built!("competitions");

fn column(row: &str, place: usize) -> &str {
    row.split('|').nth(place).unwrap_or_default().trim()
}

#[derive(Clone, Debug, PartialEq)]
pub struct Competition {
    pub name: Name,
    pub kind: CompetitionKind,
    /// The year or season that the name held.
    pub edition: Option<Name>,
    /// Its row in the table. A qualifying competition has that of its finals.
    row: Option<&'static str>,
}

impl Competition {
    pub fn named(text: &str) -> Competition {
        thread_local!(static NAMED: Memo<Competition> = Memo::new());
        NAMED.with(|memo| memo.get(text, Competition::read))
    }

    fn read(text: &str) -> Competition {
        let (editions, rest): (Vec<&str>, Vec<&str>) = text
            .split_whitespace()
            .partition(|word| edition_name(word).is_some());
        let typed = if rest.is_empty() {
            text.into()
        } else {
            rest.join(" ")
        };
        let folded = fold(&typed);
        let mut words: Vec<&str> = folded
            .split(' ')
            .filter(|word| !TRIMMINGS.contains(word))
            .collect();

        // Whatever follows "qualifying" is a zone or a round of it, unless that word comes first.
        let qualifying = words
            .iter()
            .position(|word| QUALIFYING.contains(word) || *word == "euroq");
        match qualifying.map(|at| (at, words[at])) {
            Some((_, "worldq")) => words = vec!["world", "cup"],
            Some((_, "euroq")) => words = vec!["euro"],
            Some((0, _)) => words.retain(|word| !QUALIFYING.contains(word) && *word != "for"),
            Some((at, _)) => words.truncate(at),
            None => {}
        }
        let zoneless = || {
            let kept: Vec<&str> = words
                .iter()
                .copied()
                .filter(|word| !CONFEDERATIONS.contains(word))
                .collect();
            TABLE
                .get(&[&kept.join(" ")])
                .filter(|_| qualifying.is_some() && kept.contains(&"world"))
        };
        let row = TABLE.get(&[&words.join(" ")]).or_else(zoneless);

        let usual = row
            .and_then(|row| row.split([',', '|']).next())
            .map(str::trim);
        let (name, kind) = match (usual, qualifying) {
            (Some(finals), Some(_)) => {
                (format!("{finals} qualifying"), CompetitionKind::Qualifying)
            }
            (None, Some(_)) => (respelt_qualifying(&typed), CompetitionKind::Qualifying),
            (Some(name), None) => (
                name.into(),
                row.and_then(|row| CompetitionKind::named(column(row, 1)))
                    .unwrap_or(CompetitionKind::Cup),
            ),
            (None, None) => (typed.clone(), kind_by_rule(&words)),
        };
        Competition {
            name: name.into(),
            kind,
            edition: editions.first().and_then(|word| edition_name(word)),
            row,
        }
    }

    /// Whether `named` would read all of these folded words, and pass over none but a zone of qualifying.
    pub fn is_whole_name(words: &[&str]) -> bool {
        let mut rest = words
            .iter()
            .skip(1)
            .skip_while(|word| !QUALIFYING.contains(word))
            .skip(1);
        rest.all(|word| CONFEDERATIONS.contains(word))
            && words.iter().all(|word| edition_name(word).is_none())
    }

    /// Equal for all the names of one competition.
    pub fn key(&self) -> String {
        fold(&self.name)
    }

    pub fn is_listed(&self) -> bool {
        self.row.is_some()
    }

    /// The country of a domestic competition: by the table, or by a code such as `URU.2`.
    pub fn country(&self) -> Option<&'static str> {
        let row = self.row.or_else(|| {
            let (code, _) = self.name.split_once('.')?;
            TABLE.get(&[&format!("{} 1", fold(code))])
        })?;
        Some(column(row, 2)).filter(|country| country.starts_with(char::is_uppercase))
    }

    /// The name of a division, in a table whose own name may give the country.
    pub fn of_tier(table: &str, tier: &str, year: Option<u32>) -> Name {
        let stem = table.split('.').next().unwrap_or_default();
        let words = fold(&stem.replace(|c: char| c.is_ascii_digit(), " "));
        let countries: Vec<&str> = words
            .split(' ')
            .filter_map(|word| {
                teams::known(
                    word.strip_prefix("safrica")
                        .map_or(word, |_| "South Africa"),
                )
            })
            .collect();
        let is_its = |row: &&str| {
            let (own, last) = column(row, 3)
                .split_once(" to ")
                .unwrap_or((column(row, 3), ""));
            own.strip_prefix("tier ") == Some(tier)
                && countries.contains(&column(row, 2))
                && last
                    .parse()
                    .ok()
                    .is_none_or(|last| year.is_some_and(|year| year <= last))
        };
        match table_rows(ROWS).find(is_its) {
            Some(row) => column(row, 0).split(',').next().unwrap_or_default().into(),
            None => format!("{} Tier {tier}", countries.first().unwrap_or(&""))
                .trim()
                .into(),
        }
    }

    /// The edition or season that a match on this day is of, where no report says.
    pub fn edition_on(&self, date: Date) -> Name {
        let month = date.year() * 100 + date.month();
        let displaced = self.displaced().find(|(_, months)| months.contains(&month));
        let edition = match self.kind {
            CompetitionKind::Finals => displaced.map_or(date.year(), |(year, _)| year).to_string(),
            CompetitionKind::Friendly => date.year().to_string(),
            CompetitionKind::Qualifying => self
                .next_finals(date, month)
                .map_or(date.season(), |year| year.to_string()),
            _ => Rulebook::default()
                .season_on(&self.key(), date)
                .map_or(date.season(), String::from),
        };
        self.edition.clone().unwrap_or(edition.into())
    }

    fn particulars(&self) -> impl Iterator<Item = &'static str> {
        column(self.row.unwrap_or_default(), 2).split(", ")
    }

    /// The editions that were played in another year, each with its months as `yyyymm`.
    fn displaced(&self) -> impl Iterator<Item = (u32, RangeInclusive<u32>)> {
        self.particulars().filter_map(|particular| {
            let (year, months) = particular.split_once(" in ")?;
            let (first, last) = months.split_once("..")?;
            let month = |text: &str| text.replace('-', "").parse().ok();
            Some((year.parse().ok()?, month(first)?..=month(last)?))
        })
    }

    fn next_finals(&self, date: Date, month: u32) -> Option<u32> {
        let cycle = self
            .particulars()
            .find_map(|particular| particular.strip_prefix("every "))?;
        let (step, first) = cycle.split_once(" from ")?;
        let is_to_come = |&year: &u32| {
            let displaced = self.displaced().find(|(edition, _)| *edition == year);
            month <= displaced.map_or(year * 100 + 6, |(_, months)| *months.start())
        };
        (first.parse().ok()?..=date.year() + 8)
            .step_by(step.parse().ok()?)
            .find(is_to_come)
    }
}

/// "Gulf Cup qualification" and "Gulf Cup Qualifiers" get one name.
fn respelt_qualifying(name: &str) -> String {
    let is_qualifying = |word: &&str| QUALIFYING.contains(&&*fold(word));
    let before: Vec<&str> = name
        .split(' ')
        .take_while(|word| !is_qualifying(word))
        .collect();
    match before.join(" ") {
        finals if finals.is_empty() || finals == name => name.into(),
        finals => format!("{finals} qualifying"),
    }
}

fn kind_by_rule(words: &[&str]) -> CompetitionKind {
    let is_tier = matches!(words, [.., "tier", _]);
    let says = |list: &[&str]| words.iter().any(|word| list.contains(word));
    let is_division = matches!(words, [country, .., tier] if country.len() == 3 && tier.len() == 1 && tier.parse::<u8>().is_ok());
    if says(&["friendly", "friendlies"]) {
        CompetitionKind::Friendly
    } else if is_division || is_tier || says(&OF_LEAGUES) && !says(&OF_CUPS) {
        CompetitionKind::League
    } else {
        CompetitionKind::Cup
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_day_falls_in_the_season_that_its_competition_keeps() {
        for (name, day, season) in [
            ("MLS", "2023-04-01", "2023"),
            ("MLS", "2023-09-01", "2023"),
            ("Copa Libertadores", "2023-11-04", "2023"),
            ("Premier League", "2020-07-26", "2019-20"),
            ("Premier League", "2020-09-12", "2020-21"),
            ("Champions League", "2020-08-23", "2019-20"),
            ("Fen League", "2023-04-01", "2022-23"),
        ] {
            let day = Date::parse(day).unwrap();
            assert_eq!(Competition::named(name).edition_on(day), season, "{name}");
        }
    }

    #[test]
    fn a_name_gives_its_competition_kind_and_edition() {
        let read = |text| {
            let Competition {
                name,
                kind,
                edition,
                ..
            } = Competition::named(text);
            format!("{name}, {kind}, {}", edition.unwrap_or_default())
        };
        for (text, wanted) in [
            (
                "2026 FIFA World Cup Qualifying - CONMEBOL",
                "World Cup qualifying, qualifying, 2026",
            ),
            ("FIFA.WORLDQ.UEFA", "World Cup qualifying, qualifying, "),
            (
                "CONIFA World Football Cup",
                "CONIFA World Football Cup, cup, ",
            ),
            (
                "CONIFA World Cup qualification",
                "CONIFA World Cup qualifying, qualifying, ",
            ),
            ("AFCON", "Africa Cup of Nations, finals, "),
            (
                "CAF.NATIONS_QUAL",
                "Africa Cup of Nations qualifying, qualifying, ",
            ),
            (
                "Barclays Premier League 2015/16",
                "Premier League, league, 2015-16",
            ),
            ("E0", "Premier League, league, "),
            ("PER.1", "PER.1, league, "),
            ("Fen League Cup", "Fen League Cup, cup, "),
        ] {
            assert_eq!(read(text), wanted);
        }
    }

    #[test]
    fn an_edition_is_the_one_in_its_name() {
        let on = |name, date| Competition::named(name).edition_on(Date::parse(date).unwrap());
        assert_eq!(on("UEFA Euro", "2021-07-11"), "2020");
        assert_eq!(on("Euro qualification", "2020-11-12"), "2020");
        assert_eq!(on("World Cup qualification", "2023-09-12"), "2026");
        assert_eq!(on("World Cup", "2022-12-18"), "2022");
        assert_eq!(on("ENG.1", "2016-05-02"), "2015-16");
    }

    /// A second row with the same name would hide the first.
    #[test]
    fn every_name_in_the_table_finds_its_row() {
        for row in table_rows(ROWS) {
            assert!(CompetitionKind::named(column(row, 1)).is_some(), "{row}");
            for name in column(row, 0).split(',') {
                assert_eq!(Competition::named(name).row, Some(row), "{name}");
            }
        }
    }
}
