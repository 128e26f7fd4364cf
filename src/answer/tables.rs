//! Rankings, breakdowns and comparisons.

use rustc_hash::FxHashSet;

use super::coverage::Need;
use super::lists::not_given;
use super::row::{Row, match_order};
use super::sieve::Selection;
use super::tally::{Group, sources};
use super::{Answer, Engine, Page, Shape, TableRow};
use crate::names::fold;
use crate::query::{Field, Filter, Level, Measure, Pick, Query, Show, Subject};

/// The part of the filter that names what is compared: `(team:Spain OR team:Germany)`.
fn compared(query: &Query, by: Field) -> Option<&Filter> {
    query.filter.parts().iter().find(|part| {
        part.choices().len() > 1
            && part
                .choices()
                .iter()
                .all(|choice| choice.field() == Some(by))
    })
}

impl Engine<'_> {
    /// Adds the groups that have no rows: those in scope, in matches that would show it if they had any.
    fn add_zeros(&self, query: &Query, by: Field, need: Need, groups: &mut Vec<Group>) {
        let (subject, as_seen) = if by.is_person() {
            (Subject::Players, Field::Player)
        } else {
            (Subject::Matches, by)
        };
        if as_seen.level() > subject.level() || matches!(query.measure, Measure::Sum(_)) {
            return;
        }
        let is_scope = |part: &&Filter| {
            part.fields()
                .iter()
                .all(|&field| field < Field::Result && field != Field::Goals)
                && !matches!(part, Filter::Count(_))
        };
        let people = compared(query, by).filter(|_| by.is_person()).map(|names| {
            Filter::or(names.choices().iter().filter_map(|name| {
                if let Filter::Named { text, exact, .. } = name {
                    Some(Filter::Named {
                        field: as_seen,
                        text: text.clone(),
                        exact: *exact,
                    })
                } else {
                    None
                }
            }))
        });
        let people = people.or((subject == Subject::Players).then(|| Filter::is(Field::Played, 1)));
        let mut rows = self
            .select(
                subject,
                &Filter::and(
                    query
                        .filter
                        .parts()
                        .iter()
                        .filter(is_scope)
                        .cloned()
                        .chain(people),
                ),
                false,
            )
            .rows;
        rows.retain(|&row| need.is_met(self.segment(row), row.head));
        let counted: FxHashSet<u64> = groups.iter().map(|group| group.key).collect();
        let all = self.groups(&rows, as_seen);
        groups.extend(
            all.into_iter()
                .filter(|group| !counted.contains(&group.key))
                .map(|group| Group { value: 0, ..group }),
        );
    }

    /// The table, and the groups at its head if it is a ranking.
    pub(super) fn table(
        &self,
        query: &Query,
        by: Field,
        found: &mut Selection,
        need: Need,
        page: Page,
    ) -> (Answer, Vec<Group>) {
        let rank = query
            .pick
            .filter(|(pick, _)| matches!(pick, Pick::Top | Pick::Bottom));
        let fewest = matches!(rank, Some((Pick::Bottom, _)));
        if fewest {
            found
                .rows
                .retain(|&row| need.is_met(self.segment(row), row.head));
        }
        if let Measure::Sum(field) = query.measure {
            let before = found.rows.len();
            found.rows.retain(|&row| self.key(row, field).is_ok());
            match before - found.rows.len() {
                0 => {}
                lacking if lacking == before => return (not_given(field), Vec::new()),
                lacking => _ = found.doubts.insert(field, lacking),
            }
        }
        let tally = self.tally(&found.rows, by, query.measure, query.per);
        if tally.unplaced > 0 {
            // With most of the rows unplaced, a leader would be a guess.
            if tally.groups.is_empty()
                || rank.is_some() && by == Field::Other && tally.unplaced * 2 > found.rows.len()
            {
                return (not_given(by), Vec::new());
            }
            found.doubts.insert(by, tally.unplaced);
        }
        let is_comparison = compared(query, by).is_some();

        // Minutes, periods and years keep their own order, unless they are ranked.
        let in_own_order = rank.is_none() && (!by.is_text() || by == Field::Season);
        let standing = |group: &Group| {
            if in_own_order {
                0
            } else if fewest {
                group.value
            } else {
                -group.value
            }
        };
        // Only the head of a long table is spelt and put in order.
        let mut standings: Vec<i64> = tally.groups.iter().map(standing).collect();
        let (wanted, has_zeros) = (
            rank.map_or(page.end(), |(_, count)| count).max(1),
            fewest || is_comparison,
        );
        let cut = if wanted < standings.len() && !has_zeros {
            *standings.select_nth_unstable(wanted - 1).1
        } else {
            i64::MAX
        };
        let mut groups = tally.groups;
        groups.retain(|group| standing(group) <= cut);
        if has_zeros {
            self.add_zeros(query, by, need, &mut groups);
        }
        let everyone = groups.len().max(standings.len());
        groups.sort_unstable_by_key(standing);
        let through_ties = |count: usize| {
            groups.get(count - 1).map_or(groups.len(), |last| {
                groups.partition_point(|group| standing(group) <= standing(last))
            })
        };
        let leaders = rank.map_or(0, |(_, count)| through_ties(count));
        let total = if rank.is_some() && !is_comparison {
            leaders
        } else {
            everyone
        };
        groups.truncate(through_ties(page.end().min(total).max(leaders).max(1)));
        let mut labelled: Vec<(Group, String)> = match by {
            Field::Match => {
                groups.sort_by_cached_key(|group| {
                    (
                        standing(group),
                        match_order(self.segment(group.row), group.row.head),
                    )
                });
                groups.truncate(page.end().max(leaders.min(100)));
                groups
                    .iter()
                    .copied()
                    .zip(self.labels(by, &groups))
                    .collect()
            }
            _ => groups
                .iter()
                .copied()
                .zip(self.labels(by, &groups))
                .collect(),
        };
        if by != Field::Match {
            labelled.sort_by_cached_key(|(group, label)| {
                (
                    standing(group),
                    if by.is_text() {
                        fold(label)
                    } else {
                        String::new()
                    },
                    group.key as i64,
                )
            });
        }
        (
            self.ranking(query, by, &labelled, [leaders, total], page),
            labelled
                .iter()
                .take(leaders)
                .map(|(group, _)| *group)
                .collect(),
        )
    }

    fn ranking(
        &self,
        query: &Query,
        by: Field,
        labelled: &[(Group, String)],
        [leaders, total]: [usize; 2],
        page: Page,
    ) -> Answer {
        let shown = || labelled.iter().take(total).skip(page.skip).take(page.limit);
        let row = |(group, label): &(Group, String)| {
            let others = query
                .filter
                .parts()
                .iter()
                .filter(|&part| Some(part) != compared(query, by))
                .cloned();
            let filter = Filter::and(others.chain([self.filter_of(by, group, label)]));
            let label = self
                .category(by, group)
                .map_or_else(|| label.clone(), |category| format!("{label} ({category})"));
            let listing = Query::listing(query.subject, filter);
            let listing = if by == Field::Match && query.subject == Subject::Players {
                Query {
                    show: Show::Values(Field::Player),
                    ..listing
                }
            } else {
                listing
            };
            TableRow {
                label,
                value: group.value,
                query: listing.to_string(),
                section: None,
            }
        };
        let mut answer = Answer {
            total,
            rows: shown().map(row).collect(),
            ..Answer::new(Shape::Table, "")
        };
        if leaders == 0 {
            return answer;
        }
        let heads = &labelled[..leaders.min(labelled.len())];
        answer.value = heads.iter().map(|(_, label)| label.as_str()).collect();
        if let Some(name) = &query.leader {
            let named = self.compile(&Filter::named(heads[0].0.through, name), false);
            let leads = leaders == 1
                && self.test(&named, heads[0].0.row, &Default::default())
                    == super::sieve::Truth::Yes;
            (answer.shape, answer.value) = (Shape::YesNo, leads.into());
        }
        answer
    }

    /// Attaches the matches of a ranking, or the rows that its leaders' figures count.
    pub(super) fn cite_leaders(
        &self,
        answer: &mut Answer,
        by: Field,
        leaders: &[Group],
        found: &Selection,
        page: Page,
    ) {
        if by == Field::Match {
            answer.matches = leaders
                .iter()
                .skip(page.skip)
                .take(page.limit)
                .map(|group| self.game(group.row))
                .collect();
            answer.behind = leaders.len();
        } else if let Some(first) = found.rows.first().filter(|_| !leaders.is_empty()) {
            let keys: FxHashSet<u64> = leaders.iter().map(|group| group.key).collect();
            let namesakes = self.namesakes(&found.rows, by);
            let leads = |row: &Row| {
                sources(&by).iter().any(|&through| {
                    self.key(*row, through)
                        .is_ok_and(|key| keys.contains(&self.in_era(key, *row, &namesakes)))
                })
            };
            // A few leaders are found sooner by name than by going through every row again.
            let by_name = (leaders.len() <= 20 && (by.is_person() || by.is_team())).then(|| {
                let names = Filter::or(
                    self.labels(by, leaders)
                        .into_iter()
                        .map(|name| Filter::exactly(by, name)),
                );
                let test = self.compile(&names, false);
                (0..self.snapshot.segments.len())
                    .map(|place| self.narrowed_heads(&test, place).unwrap_or_default())
                    .collect::<Vec<_>>()
            });
            let is_near = |row: &&Row| {
                by_name.as_ref().is_none_or(|heads| {
                    heads[usize::from(row.segment)]
                        .binary_search(&row.head)
                        .is_ok()
                })
            };
            let theirs: Vec<Row> = found
                .rows
                .iter()
                .filter(is_near)
                .copied()
                .filter(leads)
                .collect();
            // A long list would bury the table, so few are shown unless more than usual are asked for.
            let page = Page {
                skip: 0,
                limit: if page.limit <= 20 {
                    page.limit.min(5)
                } else {
                    page.limit
                },
            };
            self.cite(answer, &theirs, first.level == Level::Event, page);
        }
    }
}
