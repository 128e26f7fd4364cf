//! The query behind a figure. It gives that figure again, with the rows that make it.

use std::collections::hash_map::Entry;

use pressbox_core::model::Category;
use pressbox_core::plan::{
    Field, Filter, Level, Measure, Output, Plan, Rows, Shown, Subject, Table,
};
use rustc_hash::FxHashMap;

use super::people::Namesakes;
use super::wording;
use crate::engine::{Club, Engine, Matching, Row};
use crate::error::Result;

/// A list where the figure is the length of one, and otherwise the figure with its rows.
pub(super) fn plan_of(rows: Rows, measure: &Measure, per: Option<Field>) -> Plan {
    let names_one = |field| {
        rows.conditions()
            .any(|part| matches!(part, Filter::Named { .. }) && part.field() == Some(field))
    };
    let is_listed = match rows.subject {
        Subject::Events | Subject::Goals | Subject::Matches => true,
        Subject::Reports | Subject::Passages => true,
        Subject::Sides => names_one(Field::Team) || names_one(Field::Opponent),
        Subject::Players | Subject::Appearances => names_one(Field::Player),
    };
    match per {
        Some(per) => {
            let best = Table {
                shown: Shown::Value,
                ..Table::new(per, measure.clone()).top(1)
            };
            Plan::new(rows, Output::Table(best))
        }
        None if is_listed && *measure == Measure::COUNT => Plan::listing(rows),
        None => Plan::figure(rows, measure.clone()),
    }
}

struct MatchNames {
    id: String,
    title: String,
}

/// Names a row's values, for a reader and in a query. A table has each in many lines, so what is dear to find is kept.
pub(super) struct Namer<'n, 'e> {
    engine: &'n Engine<'e>,
    matches: FxHashMap<(u16, u32), MatchNames>,
    namesakes: Namesakes,
    /// Whether a women's or youth team has the name too.
    shared_names: FxHashMap<String, bool>,
}

impl<'n, 'e> Namer<'n, 'e> {
    pub(super) fn new(engine: &'n Engine<'e>) -> Namer<'n, 'e> {
        Namer {
            engine,
            matches: FxHashMap::default(),
            namesakes: Namesakes::default(),
            shared_names: FxHashMap::default(),
        }
    }

    fn match_names(&mut self, row: Row) -> Result<&MatchNames> {
        Ok(match self.matches.entry(row.block()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(unknown) => {
                let (game, _) = self.engine.segment(row).excerpt(row.parent, &[])?;
                unknown.insert(MatchNames {
                    title: wording::match_title(&game),
                    id: game.id.into(),
                })
            }
        })
    }

    /// A row's value of a field, as a reader would call it.
    pub(super) fn title(&mut self, row: Row, field: Field) -> Result<String> {
        if field == Field::Match {
            return Ok(self.match_names(row)?.title.clone());
        }
        let label = self.engine.label(row, field);
        Ok(match self.engine.club(row, field) {
            Some(club) => format!("{label} ({})", club.country),
            None => label,
        })
    }

    /// The same, with a team's category where it is not the men's.
    pub(super) fn full_title(&mut self, row: Row, field: Field) -> Result<String> {
        let title = self.title(row, field)?;
        Ok(
            match field.is_team().then(|| self.category(row)).flatten() {
                Some(category) => format!("{title} ({category})"),
                None => title,
            },
        )
    }

    /// The filter that picks out the rows with this row's value of a field.
    pub(super) fn filter(&mut self, row: Row, field: Field) -> Result<Filter> {
        let engine = self.engine;
        Ok(match field {
            Field::Match => Filter::named(field, &self.match_names(row)?.id),
            Field::Appearance => Filter::and([
                self.filter(row, Field::Player)?,
                self.filter(row, Field::Match)?,
            ]),
            _ if field.is_person() => self.namesakes.filter(engine, row, field),
            _ if field.is_team() => {
                let team = engine.label(row, field);
                let category = self.category_filter(row, &team);
                let club = engine.club(row, field).map(Club::filter);
                Filter::and(
                    [Filter::exactly(field, team), category]
                        .into_iter()
                        .chain(club),
                )
            }
            _ if field.is_text() => Filter::exactly(field, engine.label(row, field)),
            _ => Filter::is(field, engine.number_of(row, field).unwrap_or_default()),
        })
    }

    /// The category of a row's teams, where it is not the men's.
    fn category(&self, row: Row) -> Option<Category> {
        let category = self.engine.segment(row).match_facts(row.parent).category();
        category.filter(|&category| category != Category::Men)
    }

    /// Keeps a team apart from the women's or youth team of its name.
    fn category_filter(&mut self, row: Row, team: &str) -> Filter {
        if let Some(category) = self.category(row) {
            return Filter::is(Field::Category, category as i64);
        }
        let is_shared = *(self.shared_names.entry(team.into()))
            .or_insert_with(|| self.engine.is_name_of_other_category(team));
        let unstated = Filter::Has(Field::Category).negated();
        match is_shared && row.level() >= Level::Side {
            true => Filter::or([Filter::is(Field::Category, Category::Men as i64), unstated]),
            false => Filter::ALL,
        }
    }
}

impl Engine<'_> {
    fn is_name_of_other_category(&self, team: &str) -> bool {
        let sides = self.docs(Field::Team, team, Matching::Whole);
        let mut sides = self.snapshot.segments.iter().zip(sides.iter());
        sides.any(|(segment, sides)| {
            let category = |&side: &u32| segment.match_facts(segment.parent_of(side)).category();
            sides
                .iter()
                .filter_map(category)
                .any(|category| category != Category::Men)
        })
    }
}
