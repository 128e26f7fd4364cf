//! The matches that a query is about, and how many of them the reports cover.

use pressbox_core::model::{Side, Status};
use pressbox_core::plan::{Field, Filter, Level, Output, Part, Rows};
use pressbox_index::Segment;

use super::scan::parents_of;
use super::{Doubts, Engine, Gap, Predicate, Row, Truth};

#[derive(Clone, Copy, Debug, Default)]
pub struct Scope {
    pub covered: usize,
    pub total: usize,
    /// Left out by a filter on the date.
    pub undated: usize,
    /// A team's name is taken for its men's, women's or youth teams together.
    pub mixes_categories: bool,
    /// Known only from a table of goals.
    pub only_for_goals: usize,
    pub awarded: SomeMatches,
    /// Those that were awarded, with no score given.
    pub unscored: SomeMatches,
    /// Those with no result.
    pub undecided: SomeMatches,
}

/// How many matches there are of some sort, and the segment and parent of one of them.
#[derive(Clone, Copy, Debug, Default)]
pub struct SomeMatches {
    pub count: usize,
    pub first: Option<(u16, u32)>,
}

impl Scope {
    #[inline]
    fn add(&mut self, segment: &Segment, block: (u16, u32)) {
        let facts = segment.match_facts(block.1);
        self.total += 1;
        self.only_for_goals += usize::from(segment.particulars(block.1).is_only_for_goals());
        if facts.status() != Status::Finished {
            let few = match (facts.has_no_result(), facts.status()) {
                (true, Status::Awarded) => &mut self.unscored,
                (true, _) => &mut self.undecided,
                _ => &mut self.awarded,
            };
            *few = SomeMatches {
                count: few.count + 1,
                first: Some(block),
            };
        }
    }
}

impl Engine<'_> {
    pub fn scope(&self, rows: &Rows, doubts: &Doubts) -> Scope {
        // Which matches were won is part of the question, not of its scope.
        let is_coarse = |part: &Filter| {
            let fields = part.fields();
            let of_match = |field: &Field| field.level() < Level::Player;
            fields
                .iter()
                .any(|field| of_match(field) || field.is_person())
                && !fields
                    .iter()
                    .any(|field| of_match(field) && field.part() == Part::Outcome)
        };
        let filter = rows.filter.keeping(is_coarse);
        let predicate = self.compile_scope(&filter);
        let earlier = rows
            .within
            .as_ref()
            .map(|within| self.select(within, &Output::YesNo));

        let (mut scope, mut categories, uncovered) = (Scope::default(), 0u8, doubts.uncovered());
        let near = match earlier {
            Some(mut earlier) => {
                earlier.retain(|row| row.truth >= Truth::Maybe);
                parents_of(&earlier, self.snapshot.segments.len())
                    .into_iter()
                    .map(Some)
                    .collect()
            }
            None => self.parents_near(&predicate),
        };
        for ((number, segment), near) in self.segments().zip(&near) {
            for &parent in near.as_deref().unwrap_or_else(|| segment.parents()) {
                let block = (number, parent);
                if predicate.passes_all() || self.is_in_scope(&predicate, block, &mut scope) {
                    scope.add(segment, block);
                    scope.covered += usize::from(!uncovered.contains(block));
                    categories |= 1
                        << segment
                            .match_facts(parent)
                            .category()
                            .map_or(0, |category| category as u8);
                }
            }
        }

        let names_team = rows
            .conditions()
            .flat_map(Filter::fields)
            .any(Field::is_team);
        Scope {
            mixes_categories: categories.count_ones() > 1 && names_team,
            ..scope
        }
    }

    /// Counts the match as undated, if that is why it is not.
    fn is_in_scope(&self, predicate: &Predicate, block: (u16, u32), scope: &mut Scope) -> bool {
        let mut gap = None;
        let fits =
            |side| self.evaluate(predicate, Row::of_side(block, side), &mut gap) != Truth::No;
        let fits = Side::BOTH.into_iter().any(fits);
        let is_undated = fits && gap == Some(Gap::Field(Field::Date));
        scope.undated += usize::from(is_undated);
        fits && !is_undated
    }

    /// For each segment, the matches that names do not rule out, if they rule out any.
    fn parents_near(&self, predicate: &Predicate) -> Vec<Option<Vec<u32>>> {
        let near = |(number, segment): (u16, &Segment)| predicate.parents(number.into(), segment);
        self.segments().map(near).collect()
    }

    /// Whether the archive holds any match of the competition and the time that are asked about.
    pub fn knows_setting(&self, rows: &Rows) -> bool {
        let predicate = self.compile(&rows.setting());
        self.segments()
            .zip(self.parents_near(&predicate))
            .any(|((number, segment), near)| {
                let fits = |&parent: &u32| {
                    self.evaluate(
                        &predicate,
                        Row::of_side((number, parent), Side::Home),
                        &mut None,
                    ) != Truth::No
                };
                near.as_deref()
                    .unwrap_or_else(|| segment.parents())
                    .iter()
                    .any(fits)
            })
    }
}
