//! A competition's seasons by their rules: what a match is worth, which table it is in, and how that table ended.

mod fields;
mod finals;
mod league;
mod standings;

use std::cell::OnceCell;
use std::rc::Rc;

use pressbox_core::model::{Category, Name, Side};
use pressbox_core::names::{Competition, teams};
use pressbox_core::plan::Field;
use pressbox_core::rules::{Possible, Rulebook, Rules, first_year};
use pressbox_index::{Class, Partition};
use rustc_hash::FxHashMap;

use super::{Engine, Row, Value};
use league::League;
pub(super) use standings::Place;

/// A match, by its segment and its parent document.
type Block = (u16, u32);

/// One season of one competition.
pub struct Edition {
    pub competition: Option<Competition>,
    pub season: Option<Name>,
    pub rules: Rules,
    pub possible: Possible,
    /// Those that have a result, as their home sides.
    matches: Vec<Row>,
    layout: OnceCell<Layout>,
    places: OnceCell<finals::Places>,
}

/// An edition's matches, sorted into its tables.
#[derive(Default)]
struct Layout {
    leagues: Vec<League>,
    /// Which of them a match is in. One of a knockout round or a play-off is in none.
    league_of: FxHashMap<Block, usize>,
    /// It is a league, so a match in none of its tables is a play-off.
    is_league: bool,
}

pub(super) struct Editions {
    all: Vec<Rc<Edition>>,
    /// By segment and parent.
    of_match: Vec<Vec<Option<u32>>>,
}

impl Engine<'_> {
    pub fn edition(&self, row: Row) -> Option<&Rc<Edition>> {
        let editions = self.editions.get_or_init(|| self.find_editions());
        let place = editions.of_match[usize::from(row.segment)].get(row.parent as usize)?;
        Some(&editions.all[(*place)? as usize])
    }

    /// The editions of the rows that are shown, each once.
    pub fn editions_of(&self, rows: &[Row]) -> Vec<&Edition> {
        let mut seen = rustc_hash::FxHashSet::default();
        let editions = rows.iter().filter_map(|&row| self.edition(row));
        editions
            .filter(|edition| seen.insert(Rc::as_ptr(edition)))
            .map(|edition| &**edition)
            .collect()
    }

    fn find_editions(&self) -> Editions {
        let book = Rulebook::parse(&self.snapshot.stamp.rules).unwrap_or_default();
        let mut places: FxHashMap<(u64, u64, Category), u32> = FxHashMap::default();
        let (mut all, mut of_match) = (Vec::new(), Vec::new());
        for (number, segment) in self.segments() {
            let mut of_parent = vec![None; segment.partition(Partition::Matches).len()];
            for parent in segment.matches() {
                let (facts, row) = (
                    segment.match_facts(parent),
                    Row::of_side((number, parent), Side::Home),
                );
                if facts.has_no_result() {
                    continue;
                }
                let key = |field| self.key(row, field).unwrap_or_default();
                let key = (
                    key(Field::Competition),
                    key(Field::Season),
                    facts.category().unwrap_or(Category::Men),
                );
                let place = *places.entry(key).or_insert_with(|| {
                    let name = |class| segment.name(class, parent);
                    all.push(Edition::new(
                        name(Class::Competition),
                        name(Class::Season),
                        &book,
                    ));
                    all.len() as u32 - 1
                });
                all[place as usize].matches.push(row);
                of_parent[parent as usize] = Some(place);
            }
            of_match.push(of_parent);
        }
        Editions {
            all: all.into_iter().map(Rc::new).collect(),
            of_match,
        }
    }

    fn layout<'e>(&self, edition: &'e Edition) -> &'e Layout {
        edition.layout.get_or_init(|| self.lay_out(edition))
    }

    /// The table that a row's match is in.
    fn league_of(&self, row: Row) -> Option<(&Edition, &League)> {
        let edition = self.edition(row)?;
        let layout = self.layout(edition);
        Some((
            edition,
            &layout.leagues[*layout.league_of.get(&row.block())?],
        ))
    }

    pub fn is_play_off(&self, row: Row) -> bool {
        self.edition(row).is_some_and(|edition| {
            let layout = self.layout(edition);
            layout.is_league && !layout.league_of.contains_key(&row.block())
        })
    }

    fn both_sides(&self, row: Row) -> [Row; 2] {
        Side::BOTH.map(|side| Row::of_side(row.block(), side))
    }

    fn team_of(&self, row: Row) -> u64 {
        self.key(row, Field::Team).unwrap_or_default()
    }

    /// The goals of both sides, home first, if they are certain.
    fn firm_score(&self, row: Row) -> Option<[i64; 2]> {
        match self
            .both_sides(row)
            .map(|side| self.value(side, Field::Scored))
        {
            [Value::Is(home), Value::Is(away)] => Some([home, away]),
            _ => None,
        }
    }

    /// The one among some teams, each given by a row, that a rule names.
    fn team_named(&self, names: &[Name], among: &[Row]) -> Option<u64> {
        let keys: Vec<(String, Row)> = among
            .iter()
            .map(|&row| (teams::key(&self.label(row, Field::Team)), row))
            .collect();
        let is_part = |short: &str, long: &str| {
            short
                .split(' ')
                .all(|word| long.split(' ').any(|own| own == word))
        };
        let only = |fits: &dyn Fn(&str, &str) -> bool| {
            let is_named =
                |(key, _): &&(String, Row)| names.iter().any(|name| fits(&teams::key(name), key));
            match keys.iter().filter(is_named).collect::<Vec<_>>()[..] {
                [(_, row)] => Some(self.team_of(*row)),
                _ => None,
            }
        };
        only(&|a, b| a == b).or_else(|| only(&|a, b| is_part(a, b) || is_part(b, a)))
    }
}

impl Edition {
    fn new(competition: Option<&str>, season: Option<&str>, book: &Rulebook) -> Edition {
        let (competition, year) = (
            competition.map(Competition::named),
            season.and_then(first_year),
        );
        let rules = competition
            .as_ref()
            .map(|competition| book.rules(&competition.key(), year))
            .unwrap_or_default();
        Edition {
            possible: rules.possible(year),
            competition,
            season: season.map(Name::from),
            rules,
            matches: Vec::new(),
            layout: OnceCell::new(),
            places: OnceCell::new(),
        }
    }
}
