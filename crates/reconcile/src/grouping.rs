//! Which reports are about one match, and which matches may yet be one.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use pressbox_core::model::Date;
use pressbox_extract::Account;
use rustc_hash::FxHashSet;

use super::evidence::{A_SCORER, Clues, ENOUGH};
use super::fixture::is_article;

/// Bounds the work on a pair of teams. Among more meetings than this, a bare score cannot single one out anyway.
const MOST_COMPARED: usize = 200;
/// The same, for finding what an undated report may repeat. No two teams have met so often.
pub(super) const MOST_SUSPECTED: usize = 1000;
/// More reports than these, of one day or of none, share out the comparisons that these would have.
const CROWD: usize = 500;
/// However large its crowd, a report is compared with this many.
const FEWEST_COMPARED: usize = 16;
/// How far the best of several fits must lead before an undated report joins it.
const CLEAR_LEAD: i32 = 2;
/// Reports this many days apart that agree in all else are suspected of being one match.
const SUSPECT_DAYS: u32 = 3;

/// With how many others each report of a crowd is compared, where it would alone be compared with `most`.
fn reach(most: usize, crowd: usize) -> usize {
    (most * CROWD / crowd.max(1)).clamp(FEWEST_COMPARED, most)
}

/// For each entry of a list by date, how many have its date.
fn crowds(dated: &[(Date, usize)]) -> impl Iterator<Item = usize> {
    let days = dated.chunk_by(|a, b| a.0 == b.0);
    days.flat_map(|day| std::iter::repeat_n(day.len(), day.len()))
}

/// Why a match may be the same as another.
#[derive(Clone, Copy)]
pub(super) enum Suspicion {
    Undated,
    Misdated,
    Respelt,
}

pub(super) struct Group {
    pub accounts: Vec<Account>,
    /// The place of the group that it may repeat.
    pub twin: Option<(usize, Suspicion)>,
}

/// The reports' clues, and the places of those that have been found to be one match.
struct Clusters<'a> {
    clues: Vec<Clues<'a>>,
    clusters: Vec<Vec<usize>>,
    cluster_of: Vec<usize>,
}

impl Clusters<'_> {
    fn date(&self, report: usize) -> Option<Date> {
        self.clues[report].account.fixture.date
    }

    fn date_of_cluster(&self, cluster: usize) -> Option<Date> {
        self.clusters[cluster]
            .iter()
            .find_map(|&report| self.date(report))
    }

    fn pairs(&self, a: usize, b: usize) -> impl Iterator<Item = (&Clues<'_>, &Clues<'_>)> {
        let most = reach(MOST_COMPARED, self.clues.len());
        let some = move |cluster: usize| {
            self.clusters[cluster]
                .iter()
                .take(most)
                .map(|&report| &self.clues[report])
        };
        some(a).flat_map(move |ours| some(b).map(move |theirs| (ours, theirs)))
    }

    fn must_differ(&self, a: usize, b: usize) -> bool {
        self.pairs(a, b)
            .any(|(ours, theirs)| ours.must_differ_from(theirs))
    }

    fn is_articles(&self, cluster: usize) -> bool {
        let mut reports = self.clusters[cluster].iter();
        reports.all(|&report| is_article(self.clues[report].account))
    }

    fn join(&mut self, a: usize, b: usize) {
        let (into, from) = (
            self.cluster_of[a].min(self.cluster_of[b]),
            self.cluster_of[a].max(self.cluster_of[b]),
        );
        if into != from {
            let moved = std::mem::take(&mut self.clusters[from]);
            moved
                .iter()
                .for_each(|&report| self.cluster_of[report] = into);
            self.clusters[into].extend(moved);
        }
    }

    /// Those that share a publisher's id, and copies of one report.
    fn join_by_id(&mut self) {
        let mut first = BTreeMap::new();
        for report in 0..self.clues.len() {
            let account = self.clues[report].account;
            let copy_of = account
                .match_id
                .is_none()
                .then_some(self.clues[report].original);
            let earlier = *first.entry((&account.match_id, copy_of)).or_insert(report);
            self.join(earlier, report);
        }
    }

    /// The pairs that fit best are joined first, so that each of two matches in a day or two gets its own reports.
    fn join_dated(&mut self) {
        let mut days: Vec<(Date, usize)> = Vec::new();
        for (report, clues) in self.clues.iter().enumerate() {
            days.extend(
                self.date(report)
                    .iter()
                    .chain(&clues.account.misdated)
                    .map(|&day| (day, report)),
            );
        }
        days.sort();
        // Where not all can be compared, those that are alike must be neighbours.
        let crowded = days.chunk_by_mut(|a, b| a.0 == b.0);
        for day in crowded.filter(|day| day.len() > MOST_COMPARED) {
            day.sort_by_cached_key(|&(_, report)| self.clues[report].outline());
        }
        let mut fits = Vec::new();
        for (at, (&(day, report), crowd)) in days.iter().zip(crowds(&days)).enumerate() {
            let next_day = day.plus_days(1);
            let near = days[at + 1..]
                .iter()
                .take(reach(MOST_COMPARED, crowd))
                .take_while(|(later, _)| Some(*later) <= next_day);
            fits.extend(near.filter_map(|&(_, other)| {
                Some((
                    Reverse(self.clues[report].fit(&self.clues[other])?),
                    report,
                    other,
                ))
            }));
        }
        fits.sort_unstable();

        let mut refused = FxHashSet::default();
        for (_, a, b) in fits {
            let clusters = (self.cluster_of[a], self.cluster_of[b]);
            if clusters.0 == clusters.1 || refused.contains(&clusters) {
                continue;
            }
            // A chain of reports, each a day after the last, is not one match.
            let is_corrected = [a, b]
                .iter()
                .any(|&report| !self.clues[report].account.misdated.is_empty());
            let are_days_apart = |(ours, theirs): (&Clues, &Clues)| {
                let dates = ours.account.fixture.date.zip(theirs.account.fixture.date);
                dates.is_some_and(|(ours, theirs)| ours != theirs && ours.days_from(theirs) > 1)
            };
            if self.must_differ(clusters.0, clusters.1)
                || !is_corrected && self.pairs(clusters.0, clusters.1).any(are_days_apart)
            {
                refused.insert(clusters);
            } else {
                self.join(a, b);
            }
        }
    }

    /// The clusters that have not been emptied into another.
    fn remaining(&self) -> Vec<usize> {
        (0..self.clusters.len())
            .filter(|&cluster| !self.clusters[cluster].is_empty())
            .collect()
    }

    /// The clusters that an undated one can be, best first.
    fn choices(&self, undated: usize, among: &[usize]) -> Vec<(i32, usize)> {
        let fit = |&cluster: &usize| {
            if cluster == undated || self.must_differ(undated, cluster) {
                return None;
            }
            // One full list outweighs any number of articles that look alike.
            let is_contradicted = |(a, b): (&Clues, &Clues)| a.contradicts(b);
            let best = self
                .pairs(undated, cluster)
                .filter_map(|(a, b)| a.fit(b))
                .max()?;
            (!self.pairs(undated, cluster).any(is_contradicted)).then_some((best, cluster))
        };
        let mut choices: Vec<_> = among.iter().filter_map(fit).collect();
        choices.sort_by_key(|&(weight, cluster)| (Reverse(weight), cluster));
        choices
    }

    /// An undated report joins only where it has one clear choice.
    fn join_undated(&mut self) {
        let remaining = self.remaining();
        let (dated, undated): (Vec<usize>, Vec<usize>) = remaining
            .iter()
            .partition(|&&cluster| self.date_of_cluster(cluster).is_some());
        if remaining.len() > MOST_COMPARED {
            return;
        }
        let among_dated: BTreeMap<usize, _> = undated
            .iter()
            .map(|&cluster| (cluster, self.choices(cluster, &dated)))
            .collect();
        let among_undated: BTreeMap<usize, _> = undated
            .iter()
            .map(|&cluster| (cluster, self.choices(cluster, &undated)))
            .collect();
        let fitting = |cluster: usize| {
            let mut fitting: Vec<usize> = among_undated[&cluster]
                .iter()
                .map(|&(_, other)| other)
                .chain([cluster])
                .collect();
            fitting.sort_unstable();
            fitting
        };

        for &cluster in &undated {
            let own = fitting(cluster);
            let (best, is_clear) = match among_dated[&cluster][..] {
                [(_, only)] => (only, true),
                [(lead, best), (next, _), ..] => (best, lead - next >= CLEAR_LEAD),
                // Undated reports are one only if each fits all the rest, and nothing else.
                [] => (
                    own[0],
                    own.iter()
                        .all(|other| fitting(*other) == own && among_dated[other].is_empty()),
                ),
            };
            if is_clear && !self.must_differ(self.cluster_of[cluster], self.cluster_of[best]) {
                self.join(cluster, best);
            }
        }
    }

    /// Gives each cluster that is left with no date the one that it most resembles. Of two undated ones, the later is
    /// the suspect, so that one of them is always counted.
    fn suspect_undated(&self, twins: &mut [Option<(usize, Suspicion)>]) {
        let (mut others, undated): (Vec<usize>, Vec<usize>) = self
            .remaining()
            .into_iter()
            .partition(|&cluster| self.date_of_cluster(cluster).is_some());
        let most = reach(MOST_SUSPECTED, undated.len());
        for cluster in undated {
            let resemblance = |&other: &usize| {
                if self.must_differ(cluster, other) {
                    return None;
                }
                let weights = self
                    .pairs(cluster, other)
                    .filter_map(|(a, b)| a.resemblance(b));
                Some((weights.max()?, Reverse(other)))
            };
            let best = others.iter().take(most).filter_map(resemblance).max();
            twins[cluster] = best.map(|(_, Reverse(twin))| (twin, Suspicion::Undated));
            others.extend(best.is_none().then_some(cluster));
        }
    }

    /// Why the later of two dated clusters may repeat the other.
    fn suspicion(&self, earlier: (Date, usize), later: (Date, usize)) -> Option<Suspicion> {
        let (a, b) = (earlier.0, later.0);
        let is_swapped = (a.year(), a.month(), a.day()) == (b.year(), b.day(), b.month());
        // Counting days is slow, so the digits rule out most pairs first.
        let is_near = b.number() - a.number() < 9000 && a.days_from(b) <= SUSPECT_DAYS;
        if !is_swapped && !is_near {
            return None;
        }
        // One source may enter a match twice, under two ids. Only the same score by the same scorers suggests that.
        let are_entered_apart = self.must_differ(earlier.1, later.1);
        self.pairs(earlier.1, later.1).find_map(|(ours, theirs)| {
            let compared = ours.compare(theirs)?;
            let is_open = compared.same_score != Some(false) && compared.weight >= 0;
            let is_repeated = compared.same_score == Some(true)
                && compared.weight >= ENOUGH + 2 * A_SCORER
                && ours.account.fixture.category == theirs.account.fixture.category;
            match (compared.same_teams, compared.same_day) {
                (true, false) if are_entered_apart && is_repeated => Some(Suspicion::Misdated),
                _ if are_entered_apart => None,
                (false, true) if is_open || compared.look_alike => Some(Suspicion::Respelt),
                (true, false) if is_open && (compared.weight >= ENOUGH || a.days_from(b) == 1) => {
                    Some(Suspicion::Misdated)
                }
                _ => None,
            }
        })
    }

    /// Gives each dated cluster the latest earlier one that it may repeat.
    fn suspect_dated(&self, twins: &mut [Option<(usize, Suspicion)>]) {
        let dated = self
            .remaining()
            .into_iter()
            .filter_map(|cluster| Some((self.date_of_cluster(cluster)?, cluster)));
        let mut dated: Vec<(Date, usize)> = dated.collect();
        dated.sort();
        for (at, (&later, crowd)) in dated.iter().zip(crowds(&dated)).enumerate() {
            let earlier = dated[..at].iter().rev().take(reach(MOST_COMPARED, crowd));
            let mut earlier = earlier.take_while(|(date, _)| date.year() + 1 >= later.0.year());
            let found =
                earlier.find_map(|&earlier| Some((earlier.1, self.suspicion(earlier, later)?)));
            match found {
                // An article's date is likelier to be wrong than data's, whose counts should stay exact.
                Some((earlier, why)) if self.is_articles(earlier) && !self.is_articles(later.1) => {
                    twins[earlier].get_or_insert((later.1, why));
                }
                found => twins[later.1] = found,
            }
        }
    }
}

fn clues(accounts: &[Account]) -> Vec<Clues<'_>> {
    let equal =
        accounts.chunk_by(|a, b| a.digest == b.digest && a.origin.source == b.origin.source);
    let numbered = equal.flat_map(|rows| rows.iter().enumerate());
    numbered
        .map(|(earlier, account)| Clues::of(account, earlier))
        .collect()
}

/// Sorts reports into matches, oldest first. Takes the accounts in an order that depends on their content alone.
pub(super) fn group(accounts: Vec<Account>) -> Vec<Group> {
    if accounts.len() == 1 {
        return vec![Group {
            accounts,
            twin: None,
        }];
    }
    let count = accounts.len();
    let mut clusters = Clusters {
        clues: clues(&accounts),
        clusters: (0..count).map(|report| vec![report]).collect(),
        cluster_of: (0..count).collect(),
    };
    clusters.join_by_id();
    clusters.join_dated();
    clusters.join_undated();

    let mut twins = vec![None; count];
    clusters.suspect_dated(&mut twins);
    clusters.suspect_undated(&mut twins);

    let mut remaining = clusters.remaining();
    remaining.sort_by_key(|&cluster| {
        (
            clusters.date_of_cluster(cluster).is_none(),
            clusters.date_of_cluster(cluster),
        )
    });
    let mut place_of = vec![0; count];
    remaining
        .iter()
        .enumerate()
        .for_each(|(place, &cluster)| place_of[cluster] = place);
    let empty = |&cluster: &usize| Group {
        accounts: Vec::with_capacity(clusters.clusters[cluster].len()),
        twin: twins[cluster].map(|(twin, why)| (place_of[twin], why)),
    };
    let mut groups: Vec<Group> = remaining.iter().map(empty).collect();
    let cluster_of = clusters.cluster_of;
    for (account, cluster) in accounts.into_iter().zip(cluster_of) {
        groups[place_of[cluster]].accounts.push(account);
    }
    groups
}
