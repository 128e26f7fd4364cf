//! Finds the rows that a filter asks for, with a placeholder wherever a list is incomplete.

use std::ops::Range;

use pressbox_core::model::{Keyword, Kind, Listing, Mark, Side, Status};
use pressbox_core::plan::{Field, Filter, Level, Output, Part, Rows, Subject};
use pressbox_index::{Flag, MatchFacts, Partition, Segment};

use super::docset::DocSet;
use super::sifter::Sifter;
use super::{Engine, Gap, Predicate, Provenance, Row, Truth};

/// For each segment, the parents of the only matches that are wanted.
pub(super) type Parents = Vec<Vec<u32>>;

/// What will be done with some rows, as far as that changes which rows are wanted.
#[derive(Clone, Copy, Default)]
pub(super) struct Purpose<'p> {
    /// The fields that they will be grouped or measured by.
    pub fields: &'p [Field],
    /// What a window counts, if not rows: the last five managers.
    pub counted: Option<Field>,
    pub parents: Option<&'p Parents>,
}

impl Purpose<'_> {
    /// Only the sides of the rows matter, and nothing finer.
    fn is_by_side(self) -> bool {
        self.fields.iter().map(|field| field.level()).max() == Some(Level::Side)
    }
}

/// Which matches are rows. One with no result is in no record or table, unless it is asked for.
#[derive(Clone, Copy, PartialEq)]
enum Results {
    Decided,
    /// Also those that were awarded with no score, which were fixtures all the same.
    Fulfilled,
    Any,
}

impl Results {
    fn include(self, facts: MatchFacts) -> bool {
        !facts.has_no_result()
            || self == Results::Any
            || self == Results::Fulfilled && facts.status() == Status::Awarded
    }
}

/// What stands for a goal whose side no report gives. Both are indexed, and only one may be counted.
#[derive(Clone, Copy, PartialEq)]
enum SidelessGoals {
    AsListed,
    FromScore,
}

pub(super) const GOALS: u32 = 1 << Kind::Goal as u32 | 1 << Kind::OwnGoal as u32;

pub(super) fn parents_of(rows: &[Row], segments: usize) -> Parents {
    let (mut parents, mut seen) = (vec![Vec::new(); segments], DocSet::default());
    for row in rows {
        if !seen.contains(row.block()) {
            seen.insert(row.block());
            parents[usize::from(row.segment)].push(row.parent);
        }
    }
    parents
        .iter_mut()
        .for_each(|parents| parents.sort_unstable());
    parents
}

impl Engine<'_> {
    /// Every row that is or may be one of `rows`. Those of a match are together.
    pub fn select(&self, rows: &Rows, output: &Output) -> Vec<Row> {
        let counted = match output {
            Output::Values(field) => Some(*field),
            Output::Matches => Some(Field::Match),
            _ => None,
        };
        self.select_for(
            rows,
            Purpose {
                fields: &output.fields(),
                counted,
                parents: None,
            },
        )
    }

    /// A match for each value that a keyword of matches has.
    pub fn one_match_each(&self, field: Field) -> Vec<Row> {
        let (mut rows, mut seen) = (Vec::new(), Vec::new());
        for (number, segment) in self.segments() {
            for &parent in segment.parents() {
                let row = Row::of_side((number, parent), Side::Home);
                let value = self.value(row, field);
                if !seen.contains(&value) && Results::Fulfilled.include(segment.match_facts(parent))
                {
                    seen.push(value);
                    rows.push(row);
                }
            }
        }
        rows
    }

    pub(super) fn select_for(&self, rows: &Rows, purpose: Purpose) -> Vec<Row> {
        // A window needs all its rows, whichever of them are wanted afterwards.
        let parents = purpose.parents.filter(|_| rows.window.is_none());
        let each = rows.window.iter().flat_map(|window| &window.each);
        let fields: Vec<Field> = purpose
            .fields
            .iter()
            .chain(each)
            .copied()
            .chain(rows.filter.fields())
            .collect();
        let inner = Purpose {
            fields: &fields,
            counted: None,
            parents,
        };

        let found = match &rows.within {
            None => self.scan(rows.subject, &rows.filter, inner),
            Some(within) if within.subject == rows.subject => {
                let predicate = self.compile(&rows.filter);
                let earlier = self.select_for(within, inner).into_iter();
                earlier
                    .filter_map(|row| self.filtered(&predicate, row))
                    .collect()
            }
            Some(within) => {
                let earlier = self.select_for(
                    within,
                    Purpose {
                        fields: &[Field::Team],
                        ..inner
                    },
                );
                let parents = parents_of(&earlier, self.snapshot.segments.len());
                let fields = [&fields[..], &[Field::Team]].concat();
                let inner = Purpose {
                    fields: &fields,
                    counted: None,
                    parents: Some(&parents),
                };
                self.belonging(self.scan(rows.subject, &rows.filter, inner), earlier)
            }
        };
        match &rows.window {
            Some(window) => self.window(found, window, purpose.counted),
            None => found,
        }
    }

    fn scan(&self, subject: Subject, filter: &Filter, purpose: Purpose) -> Vec<Row> {
        // Only the partitions of the wanted kinds are read, so the predicate need not check the kind.
        let is_by_partition = |part: &Filter| {
            subject == Subject::Events && matches!(part, Filter::Among(Field::Kind, _))
        };
        let predicate = self.compile(&filter.keeping(|part| !is_by_partition(part)));
        let sideless = match purpose.is_by_side() {
            true => SidelessGoals::FromScore,
            false => SidelessGoals::AsListed,
        };
        let results = match purpose.fields.contains(&Field::Status)
            || filter.fields().contains(&Field::Match)
        {
            true => Results::Any,
            false
                if purpose.fields.is_empty()
                    && !filter
                        .fields()
                        .into_iter()
                        .any(|field| field.part() == Part::Outcome) =>
            {
                Results::Fulfilled
            }
            false => Results::Decided,
        };
        let (mut found, mut sifter) = (Vec::new(), Sifter::new(subject, &predicate));
        for (number, segment) in self.segments() {
            let place = usize::from(number);
            let parents = match (
                purpose.parents.map(|parents| &parents[place]),
                predicate.parents(place, segment),
            ) {
                (Some(given), Some(mut named)) => {
                    named.retain(|parent| given.binary_search(parent).is_ok());
                    Some(named)
                }
                (given, named) => named.or(given.cloned()),
            };
            if parents.as_ref().is_some_and(Vec::is_empty) {
                continue;
            }

            let parents = parents.as_deref().unwrap_or_else(|| segment.parents());
            let mut scanner = Scanner {
                engine: self,
                number,
                segment,
                subject,
                predicate: &predicate,
                sifter: &mut sifter,
                found: &mut found,
                are_placeholders_alike: predicate.is_of_events_alone(),
                last_placeholder: None,
            };
            match subject {
                Subject::Matches | Subject::Sides => scanner.sides(parents, results),
                Subject::Players | Subject::Appearances => scanner.players(parents),
                // These are found by `answer::writing`.
                Subject::Reports | Subject::Passages => {}
                Subject::Goals => scanner.events(GOALS, parents, sideless),
                Subject::Events => scanner.events(filter.possible_kinds(), parents, sideless),
            }
        }
        if found.len() < found.capacity() / 4 {
            found.shrink_to_fit();
        }
        self.hold(found.len());
        // A match that may repeat another is counted, but never for certain.
        if self.has_flag(Flag::Suspect) {
            for row in found
                .iter_mut()
                .filter(|row| self.segment(**row).match_facts(row.parent).is_suspect())
            {
                *row = row.doubted(Truth::Likely, Some(Gap::Duplicate));
                // A row keeps one gap, and that it may be counted twice matters most.
                row.gap = row.is_shown().then_some(Gap::Duplicate).or(row.gap);
            }
        }
        found
    }
}

/// How far one kind of event has been read.
struct Cursor {
    /// The partition, where so few matches are wanted that each is sought in it.
    sought: Option<Partition>,
    docs: Range<u32>,
    /// No event that is left is of an earlier match.
    next_parent: u32,
}

struct Scanner<'s, 'p, 'e> {
    engine: &'s Engine<'e>,
    number: u16,
    segment: &'s Segment,
    subject: Subject,
    predicate: &'s Predicate,
    sifter: &'s mut Sifter<'p>,
    found: &'s mut Vec<Row>,
    /// Placeholders of the same kinds fare the same in the predicate, whatever their match.
    are_placeholders_alike: bool,
    /// The kinds of the last placeholder that was tried, and how it fared.
    last_placeholder: Option<(u32, Truth)>,
}

impl Scanner<'_, '_, '_> {
    #[inline]
    fn offer(&mut self, row: Row) {
        match self.predicate.passes_all() {
            true => self.found.push(row),
            false => self.found.extend(self.engine.filtered(self.predicate, row)),
        }
    }

    #[inline(always)]
    fn offer_placeholder(&mut self, parent: u32, side: Side, gap: Gap, kinds: u32) {
        let row = Row::new(self.subject, (self.number, parent), Some(side), kinds);
        let (provenance, truth, gap) = (Provenance::Placeholder, Truth::Maybe, Some(gap));
        let placeholder = Row {
            provenance,
            truth,
            gap,
            ..row
        };
        let truth = match self.last_placeholder {
            Some((same, truth)) if same == kinds && self.are_placeholders_alike => truth,
            _ => self.engine.evaluate(self.predicate, placeholder, &mut None),
        };
        self.last_placeholder = Some((kinds, truth));
        if truth != Truth::No {
            self.found.push(placeholder.doubted(truth, None));
        }
    }

    fn sides(&mut self, parents: &[u32], results: Results) {
        for &parent in parents {
            if !results.include(self.segment.match_facts(parent)) {
                continue;
            }
            for side in Side::BOTH {
                self.offer(Row {
                    subject: self.subject,
                    ..Row::of_side((self.number, parent), side)
                });
            }
        }
    }

    fn players(&mut self, parents: &[u32]) {
        for &parent in parents {
            let mut idle = [None; 2];
            for doc in self.segment.players_of(parent) {
                let facts = self.segment.player_facts(doc);
                let row = Row::new(self.subject, (self.number, parent), facts.side(), doc);
                let row = match facts
                    .played()
                    .filter(|_| self.subject == Subject::Appearances)
                {
                    Some(false) => continue,
                    None if self.subject == Subject::Appearances => {
                        row.doubted(Truth::Maybe, Some(Gap::Field(Field::Played)))
                    }
                    _ => row,
                };
                // Most players have no linked row, and all those of one side fare alike.
                let Some(side) = row.side.filter(|_| self.predicate.finds_idle(row)) else {
                    self.offer(row);
                    continue;
                };
                let (truth, gap) = *idle[side].get_or_insert_with(|| {
                    let mut gap = None;
                    (self.engine.evaluate(self.predicate, row, &mut gap), gap)
                });
                if truth != Truth::No {
                    self.found.push(row.doubted(truth, gap));
                }
            }
            self.engine.step(self.segment.players_of(parent).len());
            if !self
                .segment
                .match_facts(parent)
                .complete()
                .has(Listing::Lineups)
            {
                Side::BOTH.into_iter().for_each(|side| {
                    self.offer_placeholder(parent, side, Gap::List(Listing::Lineups), 0)
                });
            }
        }
    }

    /// `kinds` has a bit for each kind that is wanted.
    fn events(&mut self, kinds: u32, parents: &[u32], sideless: SidelessGoals) {
        // Three documents to a match, and one match in four.
        const MATCHES_A_SEEK: usize = 3 * 4;
        const EVENTS_A_SEEK: usize = 16;
        let segment = self.segment;
        let asked = || {
            Kind::ALL
                .iter()
                .copied()
                .filter(|&kind| kinds >> kind as u32 & 1 == 1)
        };
        let of_listing = |&listing: &Listing| {
            let listed = asked().filter(|kind| kind.listing() == listing);
            Some((
                listing,
                listed.fold(0, |bits, kind| bits | 1 << kind as u32),
            ))
            .filter(|(_, kinds)| *kinds != 0)
        };
        let listings: Vec<(Listing, u32)> = Listing::ALL.iter().filter_map(of_listing).collect();

        // Every partition has the matches in one order, so they are read side by side.
        let are_few = parents.len() * MATCHES_A_SEEK < segment.partition(Partition::Matches).len();
        let cursor = |partition| {
            let docs = segment.partition(partition);
            let sought =
                (are_few && parents.len() * EVENTS_A_SEEK < docs.len()).then_some(partition);
            (!docs.is_empty()).then_some(Cursor {
                sought,
                docs,
                next_parent: 0,
            })
        };
        let mut cursors: Vec<Cursor> = asked().map(Partition::Events).filter_map(cursor).collect();
        if !are_few && self.found.capacity() == 0 {
            // Room that is not used costs nothing, and growing would copy the rows to fresh pages again and again.
            let partitions = || asked().map(Partition::Events).chain([Partition::Matches]);
            let sizes = self.engine.segments().flat_map(|(_, segment)| {
                partitions().map(|partition| segment.partition(partition).len())
            });
            self.found.reserve(sizes.sum());
        }
        let needs_confirming = self.subject == Subject::Goals || !self.sifter.is_whole();
        // It matters only where goals are told from own goals.
        let may_hide_own_goals =
            (kinds & GOALS).count_ones() == 1 && segment.has_flag(Flag::MaybeOwnGoal);
        for &parent in parents {
            let start = self.found.len();
            for cursor in &mut cursors {
                if let Some(partition) = cursor.sought {
                    (cursor.docs, cursor.next_parent) =
                        (segment.of_match(parent, partition), parent);
                }
                if cursor.next_parent <= parent {
                    cursor.next_parent = self.sifter.sift(
                        self.engine,
                        (self.number, parent),
                        &mut cursor.docs,
                        self.found,
                    );
                }
            }
            if needs_confirming {
                self.confirm(parent, start, sideless);
            }
            self.placeholders(parent, &listings);
            if may_hide_own_goals {
                self.hidden_own_goals(parent, kinds, start);
            }
            self.engine.step(1 + cursors.len());
        }
    }

    /// A bare list of scorers has own goals in it as goals. So its goals are not sure, and the other
    /// side may have own goals that are not listed as such. The match's rows begin at `start`.
    fn hidden_own_goals(&mut self, parent: u32, kinds: u32, start: usize) {
        let (segment, gap) = (self.segment, Some(Gap::Field(Field::Kind)));
        let is_unsure = |doc: u32| {
            let facts = segment.event_facts(doc);
            !facts.is_unlisted() && !facts.knows(Mark::OwnGoal)
        };
        for row in &mut self.found[start..] {
            if row.provenance == Provenance::Listed && is_unsure(row.doc) {
                *row = row.doubted(Truth::Likely, gap);
            }
        }
        let own_goals = kinds & 1 << Kind::OwnGoal as u32;
        let goals = segment.of_match(parent, Partition::Events(Kind::Goal));
        for side in Side::BOTH.into_iter().filter(|_| own_goals != 0) {
            let is_against =
                |doc: u32| is_unsure(doc) && segment.event_facts(doc).side() != Some(side);
            if goals.clone().any(is_against) {
                self.offer_placeholder(parent, side, Gap::Field(Field::Kind), own_goals);
            }
        }
    }

    /// Of a match's events, which begin at `start`, leaves those that pass the whole predicate, and one row for each goal.
    fn confirm(&mut self, parent: u32, start: usize, sideless: SidelessGoals) {
        let game = self.segment.match_facts(parent);
        let is_doubled =
            self.subject == Subject::Goals && game.has_sideless_goals() && game.score().is_some();
        if !is_doubled && self.sifter.is_whole() {
            return;
        }
        let is_spare = |row: Row| match sideless {
            SidelessGoals::FromScore => row.side.is_none(),
            SidelessGoals::AsListed => row.provenance == Provenance::Unlisted && row.side.is_some(),
        };
        let mut end = start;
        for at in start..self.found.len() {
            let kept = match self.found[at] {
                row if is_doubled && is_spare(row) => None,
                row if self.sifter.is_whole() => Some(row),
                row => self.engine.filtered(self.predicate, row),
            };
            if let Some(row) = kept {
                self.found[end] = row;
                end += 1;
            }
        }
        self.found.truncate(end);
    }

    /// `listings` are the lists that are asked about, each with the kinds that are wanted from it.
    #[inline]
    fn placeholders(&mut self, parent: u32, listings: &[(Listing, u32)]) {
        let complete = self.segment.match_facts(parent).complete();
        for &(listing, kinds) in listings {
            if complete.has(listing) && (listing != Listing::Goals || kinds & !GOALS == 0) {
                continue;
            }
            for side in Side::BOTH {
                let left_out = if listing == Listing::Goals {
                    self.goals_left_out(parent, side)
                } else {
                    u32::MAX
                };
                if kinds & left_out != 0 {
                    self.offer_placeholder(parent, side, Gap::List(listing), kinds & left_out);
                }
            }
        }
    }

    /// The kinds of goal that a side's players may have put in, and that no report lists.
    fn goals_left_out(&self, parent: u32, side: Side) -> u32 {
        let facts = self.segment.match_facts(parent);
        let firm = match facts.status() {
            Status::Finished => facts.score().filter(|_| facts.is_score_firm()),
            _ => self.segment.particulars(parent).goals(),
        };
        if self.subject == Subject::Goals {
            return if firm.is_some() { 0 } else { GOALS };
        }
        let lacks = |side: Side| {
            let listed = self.segment.side_facts(parent, side).listed_goals();
            !facts.complete().has(Listing::Goals) && firm.is_none_or(|score| listed < score[side])
        };
        u32::from(lacks(side)) << Kind::Goal as u32
            | u32::from(lacks(side.other())) << Kind::OwnGoal as u32
            | u32::from(facts.lacks_shootout_kicks()) << Kind::ShootoutKick as u32
    }
}
