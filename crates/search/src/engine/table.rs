//! Tables: groups with their figures, cut by conditions and by place.

use pressbox_core::plan::{
    Columns, Cut, End, Field, Filter, Level, Measure, Output, Part, Places, Rows, Shown, Subject,
    Table,
};
use rustc_hash::FxHashMap;

use super::calculator::{Calculator, best};
use super::docset::DocSet;
use super::editions::Place;
use super::ranking::{Contender, Ranking};
use super::row::surest;
use super::{Bias, Doubts, Engine, Estimate, Gap, Group, Grouping, Provenance, Row, Truth, Value};

/// A line of a table.
#[derive(Clone, Debug)]
pub struct Entry {
    /// `None` stands for all the groups that only keyless rows could make.
    pub(super) group: Option<usize>,
    /// How surely it is still in the table.
    pub truth: Truth,
    /// The figure that ranks it.
    figure: Estimate,
    /// Only a league's lines have these, and other tables can have millions of lines.
    pub(super) tie_breakers: Option<Box<[Estimate; 2]>>,
    /// In a league table, its place by the competition's rules, which then ranks it.
    pub(super) by_rules: Option<Place>,
    /// Teams that never meet are in different sections, and are ranked apart.
    pub section: u16,
    placing: Option<Placing>,
}

/// The ranking in which a line was last placed. There can be many lines, so its contender is not kept.
#[derive(Clone, Copy, Debug)]
struct Placing {
    ranking: u32,
    end: End,
    /// How surely it took part.
    truth: Truth,
}

#[derive(Debug)]
pub struct Tabulation {
    pub grouping: Grouping,

    /// Those that are or may be left after the cuts.
    entries: Vec<Entry>,
    rankings: Vec<Ranking>,
    is_ranked: bool,
    biases: Biases,
    /// Kept, since every line's place asks for it.
    is_certain: bool,
    /// The lines that a comparison names, before any was cut.
    pub compared: Vec<Entry>,
}

/// Of the rows that may not be in the table at all, and of those that may be in any of its lines.
#[derive(Clone, Copy, Debug)]
struct Biases {
    rows: Bias,
    keys: Bias,
}

/// The query names its lines, as in "Kane or Son".
fn is_comparison(rows: &Rows, table: &Table) -> bool {
    rows.filter.compared(table.all_keys()[0]).is_some()
}

fn are_sure(entries: &[Entry]) -> bool {
    entries.iter().all(|entry| entry.truth == Truth::Yes)
}

/// A number whose order is the figure's.
fn ordered(figure: f64) -> u64 {
    let bits = (figure + 0.0).to_bits();
    if figure < 0.0 { !bits } else { bits | 1 << 63 }
}

impl Entry {
    /// Packs the three figures into one key, so that lines sort as integers.
    #[inline]
    fn contender(&self, end: End) -> Contender {
        let figure = self.by_rules.map_or(self.figure, |place| {
            let (shown, low, high) = (
                Some(place.shown.into()),
                place.best.into(),
                place.worst.into(),
            );
            Estimate { shown, low, high }.negated()
        });
        let tie_breakers = self
            .tie_breakers
            .as_deref()
            .filter(|_| self.by_rules.is_none());
        let key = |first: f64, part: fn(&Estimate) -> f64| {
            let small = |estimate| u128::from((part(estimate) as i32).cast_unsigned() ^ 1 << 31);
            let ties = tie_breakers.map_or(1 << 63 | 1 << 31, |[second, third]| {
                small(second) << 32 | small(third)
            });
            let key = u128::from(ordered(first)) << 64 | ties;
            if end == End::Top { !key } else { key }
        };
        let ends = [
            key(figure.low, |tie| tie.low),
            key(figure.high, |tie| tie.high),
        ];
        Contender {
            truth: self.truth,
            is_many: self.group.is_none(),
            key: figure
                .shown
                .map(|first| key(first, |tie| tie.shown.unwrap_or_default())),
            low: ends[0].min(ends[1]),
            high: ends[0].max(ends[1]),
        }
    }

    /// Its place depends on a rule that is not known.
    pub fn is_unsettled(&self) -> bool {
        self.by_rules.is_some_and(|place| place.best < place.worst)
    }

    /// Smaller for a line that stands higher. One with no figure comes last.
    pub fn standing(&self, end: End) -> u128 {
        self.contender(end).key.unwrap_or(u128::MAX)
    }
}

impl Tabulation {
    pub fn shown(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| entry.truth.is_shown())
    }

    /// The only line, if there is just one.
    pub fn sole(&self) -> Option<&Entry> {
        let mut shown = self.shown();
        shown.next().filter(|_| shown.next().is_none())
    }

    /// The group of a line that is shown.
    pub fn group(&self, entry: &Entry) -> &Group {
        &self.grouping.groups[entry.group.unwrap_or_default()]
    }

    pub fn rows_of(&self, entry: &Entry) -> &[Row] {
        self.grouping.rows_of(self.group(entry))
    }

    /// Whether just these lines are in the table, whatever the reports leave out.
    pub fn is_certain(&self) -> bool {
        self.is_certain
    }

    pub fn any(&self) -> Truth {
        self.entries
            .iter()
            .map(|entry| entry.truth)
            .max()
            .unwrap_or(Truth::No)
    }

    pub fn count(&self) -> Estimate {
        let one = |entry: &Entry| match entry.group {
            Some(_) => Estimate::of_truth(entry.truth),
            None => Estimate::exactly(1.0).repeated(),
        };
        self.entries
            .iter()
            .map(one)
            .fold(Estimate::ZERO, std::ops::Add::add)
    }

    /// The figure of the lines that are left, if they all have the same.
    pub fn common_value(&self) -> Option<Estimate> {
        let mut cells = self
            .shown()
            .map(|entry| self.unless_rivalled(entry, entry.figure));
        let first = cells.next()?;
        cells.try_fold(first, |all, estimate| {
            (estimate.shown == all.shown).then_some(if estimate == all {
                all
            } else {
                Estimate::about(all.shown)
            })
        })
    }

    fn ranking_of(&self, entry: &Entry) -> Option<(&Ranking, Contender)> {
        let Placing {
            ranking,
            end,
            truth,
        } = entry.placing?;
        Some((
            &self.rankings[ranking as usize],
            Contender {
                truth,
                ..entry.contender(end)
            },
        ))
    }

    pub fn place(&self, entry: &Entry) -> Estimate {
        let place = self
            .ranking_of(entry)
            .map(|(ranking, contender)| ranking.place(&contender));
        self.unless_rivalled(entry, place.unwrap_or(Estimate::NONE))
    }

    /// "The leader's figure" is another figure if another line leads.
    fn unless_rivalled(&self, entry: &Entry, estimate: Estimate) -> Estimate {
        if entry.truth == Truth::Yes && (self.is_certain() || !self.is_ranked) {
            estimate
        } else {
            Estimate::about(estimate.shown)
        }
    }

    /// A line's own figure, whether or not it belongs where it stands.
    pub fn figure(&self, entry: &Entry) -> Estimate {
        entry.figure
    }

    /// A row with the keys of each line, and how sure the line is. No row stands for unseen lines.
    pub(super) fn members(&self) -> impl Iterator<Item = (Option<Row>, Truth)> {
        let sample = |entry: &Entry| entry.group.map(|group| self.grouping.groups[group].sample);
        self.entries
            .iter()
            .map(move |entry| (sample(entry), entry.truth))
    }
}

/// Reads one measure for every line of a table.
struct Column<'c, 'e> {
    engine: &'c Engine<'e>,
    calculator: Calculator<'c, 'e>,
    per: Option<Field>,
    /// What the rows with no key could add to any line.
    leeway: Estimate,
}

impl Column<'_, '_> {
    fn read(&self, grouping: &Grouping, group: Option<usize>, doubts: &mut Doubts) -> Estimate {
        let Some(rows) = group.map(|group| grouping.rows_of(&grouping.groups[group])) else {
            return Estimate {
                shown: None,
                ..self.leeway
            };
        };
        let own = match self.per {
            Some(per) if !rows.is_empty() => {
                let parts = self.engine.group(rows.to_vec(), &[per]);
                parts
                    .keyless
                    .iter()
                    .for_each(|&row| row.gap.into_iter().for_each(|gap| doubts.add(row, gap)));
                let cells = parts.groups.iter().map(|part| {
                    (
                        part.truth,
                        self.calculator.read(parts.rows_of(part), doubts),
                    )
                });
                match best(cells) {
                    best if parts.keyless.is_empty() => best,
                    best => Estimate::about(best.shown),
                }
            }
            _ => self.calculator.read(rows, doubts),
        };
        match own.is_none() && !self.leeway.is_exact() {
            true => Estimate::UNKNOWN,
            false => own + self.leeway,
        }
    }
}

impl<'e> Engine<'e> {
    fn column(
        &self,
        grouping: &Grouping,
        biases: Biases,
        measure: &Measure,
        per: Option<Field>,
        doubts: &mut Doubts,
    ) -> Column<'_, 'e> {
        let calculator = match &grouping.keyless[..] {
            keyless if keyless.is_empty() || *measure == Measure::COUNT => {
                self.calculator(measure, &grouping.rows, biases.rows)
            }
            keyless => self.calculator(measure, &[&grouping.rows, keyless].concat(), biases.rows),
        };
        let is_listed = |row: &Row| row.provenance != Provenance::Placeholder;
        let is_skewed = biases.keys == Bias::Skewed
            && measure.has_rate()
            && grouping.keyless.iter().any(is_listed);
        let leeway = match calculator.leeway(&grouping.keyless, doubts) {
            // By bare results, the sides that are known to have trailed are those that lost.
            _ if is_skewed => Estimate::UNKNOWN,
            leeway if per.is_some() && !measure.is_count() && !leeway.is_exact() => {
                Estimate::about(Some(0.0))
            }
            leeway => leeway,
        };
        Column {
            engine: self,
            calculator,
            per,
            leeway,
        }
    }

    /// A column of figures, for these lines.
    pub fn cells(
        &self,
        table: &Tabulation,
        entries: &[&Entry],
        measure: &Measure,
        per: Option<Field>,
        doubts: &mut Doubts,
    ) -> Vec<Estimate> {
        let column = self.column(&table.grouping, table.biases, measure, per, doubts);
        entries
            .iter()
            .map(|entry| column.read(&table.grouping, entry.group, doubts))
            .collect()
    }

    /// For each set of rows, those that make a run, if that is what is measured.
    pub fn runs_in(
        &self,
        all: &[Row],
        sets: &[&[Row]],
        measure: &Measure,
    ) -> Option<Vec<Vec<Row>>> {
        let is_run = measure
            .terms()
            .iter()
            .any(|term| matches!(term, Measure::Run(..)));
        let calculator = is_run.then(|| self.calculator(measure, all, Bias::Fair))?;
        sets.iter().map(|rows| calculator.evidence(rows)).collect()
    }

    /// `found` are the rows of `rows`.
    pub fn tabulate(
        &self,
        rows: &Rows,
        mut found: Vec<Row>,
        table: &Table,
        doubts: &mut Doubts,
    ) -> Tabulation {
        if table.columns == Columns::League {
            found.retain(|&row| !self.is_play_off(row));
        }
        let (grouping, unseen) = self.groups_of_table(rows, found, table, doubts);
        let biases = Biases {
            rows: Bias::of_rows(rows),
            keys: Bias::of_keys(&table.all_keys()),
        };
        let mut entries = self.measured_entries(&grouping, unseen, biases, table, doubts);
        if table.columns == Columns::League
            && table.keys == [Field::Team]
            && rows.subject.level() <= Level::Side
        {
            self.rank_by_rules(&mut entries, &grouping, &table.each);
        }
        let mut lines = Tabulation {
            is_certain: are_sure(&entries),
            grouping,
            entries,
            rankings: Vec::new(),
            is_ranked: table.cuts.last().is_some_and(|cut| cut.rank.is_some()),
            biases,
            compared: Vec::new(),
        };
        if is_comparison(rows, table) {
            lines.compared = lines.shown().cloned().collect();
        }
        if table.columns == Columns::League || table.shown == Shown::Rank {
            self.place(&mut lines, &table.each, End::Top);
        }
        for cut in &table.cuts {
            if cut.filter != Filter::ALL {
                let truths = self.filter_entries(&lines, &cut.filter, table, doubts);
                lines.keep(truths);
            }
            if let Some((end, places)) = cut.rank {
                self.keep_places(&mut lines, table, end, places);
            }
        }
        for entry in lines.entries.iter().filter(|entry| entry.is_unsettled()) {
            entry
                .by_rules
                .iter()
                .for_each(|place| doubts.add(lines.group(entry).sample, place.gap));
        }
        lines
    }

    /// The groups, and how surely there are others that the reports do not name.
    fn groups_of_table(
        &self,
        rows: &Rows,
        found: Vec<Row>,
        table: &Table,
        doubts: &mut Doubts,
    ) -> (Grouping, Truth) {
        let keys = table.all_keys();
        // Whoever has none is no line of an ordinary table, but may have the fewest, or be compared.
        let wants_zeros =
            |cut: &Cut| cut.filter != Filter::ALL || matches!(cut.rank, Some((End::Bottom, _)));
        let has_zeros = (is_comparison(rows, table) || table.cuts.iter().any(wants_zeros))
            && table.ranked_by()[0].is_count();
        let zeros = if has_zeros {
            self.rows_with_none(rows, &keys, &found)
        } else {
            Vec::new()
        };
        let mut grouping = self.group(found, &keys);
        self.hold(grouping.groups.len() * table.measures().len());
        for &row in &grouping.keyless {
            row.gap.into_iter().for_each(|gap| doubts.add(row, gap));
        }
        let unseen_zeros = self.add_zeros(&mut grouping, &keys, zeros, doubts);
        let unseen = surest(&grouping.keyless).max(surest(&unseen_zeros));
        (grouping, unseen)
    }

    /// A line for each group, and one for all the groups that are `unseen`.
    fn measured_entries(
        &self,
        grouping: &Grouping,
        unseen: Truth,
        biases: Biases,
        table: &Table,
        doubts: &mut Doubts,
    ) -> Vec<Entry> {
        let entry = |group, truth| Entry {
            group,
            truth,
            figure: Estimate::ZERO,
            tie_breakers: None,
            by_rules: None,
            section: 0,
            placing: None,
        };
        let groups = grouping.groups.iter().enumerate();
        let mut entries: Vec<Entry> = groups
            .map(|(place, group)| entry(Some(place), group.truth))
            .chain((unseen != Truth::No).then(|| entry(None, unseen)))
            .collect();
        for (place, measure) in table.ranked_by().iter().enumerate() {
            let column = self.column(grouping, biases, measure, table.per, doubts);
            for entry in &mut entries {
                let figure = column.read(grouping, entry.group, doubts);
                match place.checked_sub(1) {
                    None => entry.figure = figure,
                    Some(place) => {
                        entry
                            .tie_breakers
                            .get_or_insert_with(|| [Estimate::ZERO; 2].into())[place] = figure
                    }
                }
            }
        }
        entries
    }

    /// Applies `top:` or `bottom:`.
    fn keep_places(&self, lines: &mut Tabulation, table: &Table, end: End, places: Places) {
        // A line with no such figure, as an average of nothing, holds no place.
        let ranked_by = table.ranked_by();
        let exists = |entry: &Entry| entry.figure.exists(&ranked_by[0]);
        lines.keep(lines.entries.iter().map(exists).collect());
        self.place(lines, &table.each, end);
        let holds = |entry: &Entry| {
            let placed = lines.ranking_of(entry);
            placed.map_or(Truth::Maybe, |(ranking, contender)| {
                ranking.holds(&contender, places)
            })
        };
        let truths = lines.entries.iter().map(holds).collect();
        // A league's places run from the top, whichever end was asked for.
        if table.columns == Columns::League && end == End::Bottom {
            self.place(lines, &table.each, End::Top);
        }
        lines.keep(truths);
    }

    /// Places the lines, in a ranking of their own for each value of `each`.
    fn place(&self, table: &mut Tabulation, each: &[Field], end: End) {
        let is_one = each.is_empty() && table.entries.iter().all(|entry| entry.section == 0);
        let mut numbers: FxHashMap<(u64, u16), u32> = FxHashMap::default();
        let (mut rankings, mut unseen) = (vec![Ranking::default()], None);
        for entry in &mut table.entries {
            let (contender, truth) = (entry.contender(end), entry.truth);
            let ranking = match entry.group {
                _ if is_one => 0,
                None => {
                    (unseen, entry.placing) = (Some(contender), None);
                    continue;
                }
                Some(group) => {
                    let key = self.likely_key(table.grouping.groups[group].sample, each);
                    let next = numbers.len() as u32;
                    *numbers
                        .entry((key.map_or(0, |(key, _)| key), entry.section))
                        .or_insert(next)
                }
            };
            rankings.resize_with(numbers.len().max(1), Ranking::default);
            rankings[ranking as usize].enter(&contender);
            entry.placing = Some(Placing {
                ranking,
                end,
                truth,
            });
        }
        for ranking in &mut rankings {
            unseen.iter().for_each(|unseen| ranking.enter(unseen));
            ranking.close();
        }
        table.rankings = rankings;
    }

    fn filter_entries(
        &self,
        table: &Tabulation,
        filter: &Filter,
        of: &Table,
        doubts: &mut Doubts,
    ) -> Vec<Truth> {
        let entries = &table.entries;
        let mut joined = |parts: &[Filter], start: Truth, join: fn(Truth, Truth) -> Truth| {
            parts
                .iter()
                .fold(vec![start; entries.len()], |so_far, part| {
                    let own = self.filter_entries(table, part, of, doubts);
                    so_far
                        .into_iter()
                        .zip(own)
                        .map(|(a, b)| join(a, b))
                        .collect()
                })
        };
        match filter {
            Filter::And(parts) => joined(parts, Truth::Yes, Truth::min),
            Filter::Or(parts) => joined(parts, Truth::No, Truth::max),
            Filter::Not(inner) => self
                .filter_entries(table, inner, of, doubts)
                .into_iter()
                .map(Truth::negated)
                .collect(),
            Filter::Figure(measure, comparison) => {
                let against = self.operand(comparison, doubts);
                let cells = match measure {
                    Some(measure) => self.cells(
                        table,
                        &entries.iter().collect::<Vec<_>>(),
                        measure,
                        None,
                        doubts,
                    ),
                    None => entries.iter().map(|entry| entry.figure).collect(),
                };
                let ranked_by = of.ranked_by();
                let measure = measure.as_deref().unwrap_or(&ranked_by[0]);
                let passes = |estimate: Estimate| {
                    estimate
                        .compare(comparison.sign, against)
                        .min(estimate.exists(measure))
                };
                cells.into_iter().map(passes).collect()
            }
            of_keys => {
                let (predicate, is_of_seasons) = (
                    self.compile(of_keys),
                    of_keys.fields().contains(&Field::Relegated),
                );
                let mut passes = |group: usize| {
                    let group = &table.grouping.groups[group];
                    let (sample, mut gap) = ([group.sample], None);
                    // A line of several seasons was relegated if any of them was.
                    let rows = Some(table.grouping.rows_of(group))
                        .filter(|rows| is_of_seasons && !rows.is_empty());
                    let truths = rows
                        .unwrap_or(&sample)
                        .iter()
                        .map(|&row| self.evaluate(&predicate, row, &mut gap));
                    let truth = truths.max().unwrap_or(Truth::No);
                    if let (Some(gap @ Gap::Rule(_)), false) = (gap, truth.is_certain()) {
                        doubts.add(group.sample, gap);
                    }
                    truth
                };
                entries
                    .iter()
                    .map(|entry| entry.group.map_or(Truth::Maybe, &mut passes))
                    .collect()
            }
        }
    }

    /// The sides or players in scope, in matches that would show it if they had any of the rows.
    fn rows_with_none(&self, rows: &Rows, keys: &[Field], found: &[Row]) -> Vec<Row> {
        let is_personal = keys
            .iter()
            .any(|key| key.is_person() || key.level() == Level::Player);
        let (subject, level) = if is_personal {
            (Subject::Appearances, Level::Player)
        } else {
            (Subject::Sides, Level::Side)
        };
        if rows.window.is_some()
            || keys
                .iter()
                .any(|key| key.level() > level && !key.is_person())
        {
            return Vec::new();
        }

        let in_scope = |field: &Field| {
            field.part() != Part::Outcome && field.level() <= level || keys.contains(field)
        };
        let filter = rows
            .filter
            .keeping(|part| part.fields().iter().all(in_scope) && !part.has_subquery());
        let idle = Rows {
            within: rows.within.clone(),
            ..Rows::new(subject, filter)
        };
        let mut open = DocSet::default();
        found
            .iter()
            .filter(|row| row.truth == Truth::Maybe)
            .for_each(|row| open.insert(row.block()));

        let mut idle = self.select(&idle, &Output::YesNo);
        for row in idle.iter_mut().filter(|row| open.contains(row.block())) {
            *row = row.doubted(Truth::Maybe, None);
        }
        idle
    }

    /// Adds the groups that have no rows. Returns the idle rows whose keys are unknown, such as
    /// whoever a line-up leaves out.
    fn add_zeros(
        &self,
        grouping: &mut Grouping,
        keys: &[Field],
        idle: Vec<Row>,
        doubts: &mut Doubts,
    ) -> Vec<Row> {
        if idle.is_empty() {
            return idle;
        }
        let mut places: FxHashMap<u64, usize> = grouping
            .groups
            .iter()
            .map(|group| group.key)
            .zip(0..)
            .collect();
        let mut unknown = Vec::new();
        for row in idle {
            let key = match self.likely_key(row, keys) {
                Ok((key, true)) => key,
                Err(Value::Absent) => continue,
                _ => {
                    let gap = self.key_gap(row, keys).map(|gap| row.own_gap(gap));
                    gap.into_iter().for_each(|gap| doubts.add(row, gap));
                    unknown.push(row.doubted(Truth::Maybe, gap));
                    continue;
                }
            };
            let place = *places.entry(key).or_insert(grouping.groups.len());
            match grouping.groups.get_mut(place) {
                Some(group) => group.truth = group.truth.max(row.truth),
                None => grouping.groups.push(Group {
                    key,
                    truth: row.truth,
                    sample: row,
                    rows: 0..0,
                }),
            }
        }
        unknown
    }
}

impl Tabulation {
    fn keep(&mut self, truths: Vec<Truth>) {
        let mut truths = truths.into_iter();
        self.entries.retain_mut(|entry| {
            entry.truth = entry.truth.min(truths.next().unwrap_or(Truth::No));
            entry.truth != Truth::No
        });
        self.is_certain = are_sure(&self.entries);
    }
}
