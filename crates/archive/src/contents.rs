//! What a stored file holds, in enough detail to tell a revision of it from another file.

use std::collections::BTreeMap;

use pressbox_core::model::{Date, Name, Score, Section};
use pressbox_core::names::hash;
use pressbox_extract::Account;
use pressbox_index::blob;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::error::Result;
use crate::store::Store;
use crate::summary::Difference;

/// Where a file's dates and teams are from.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Facts {
    Own,
    /// From the flags of the file that it is compared with, so that they prove nothing.
    Inherited,
}

/// One report's match.
struct Entry {
    id: Option<Name>,
    date: Option<Date>,
    /// In the order of the pair that it is kept under.
    score: Option<Score>,
    is_reversed: bool,
    digest: u64,
    title: String,
}

/// Pieces of text by their hashes, each with its length, so that a byline counts for less than a paragraph.
#[derive(Default)]
struct Pieces(FxHashMap<u64, usize>);

impl Pieces {
    fn add(&mut self, text: &str) {
        self.0.insert(hash(text), text.len());
    }

    /// How much of these is in `other`, from 0 to 1. Of nothing, all is.
    fn share_in(&self, other: &Pieces) -> f64 {
        let shared = self
            .0
            .iter()
            .filter(|(piece, _)| other.0.contains_key(piece));
        match self.0.values().sum::<usize>() {
            0 => 1.0,
            all => shared.map(|(_, length)| length).sum::<usize>() as f64 / all as f64,
        }
    }
}

/// The share that two versions have in common. It is under a half, since lines differ in length and one of two may
/// be corrected.
const ABOUT_HALF: f64 = 0.4;
/// The share that proves two texts one, though their matches differ.
const MOST: f64 = 0.7;

#[derive(Default)]
pub(crate) struct Contents {
    /// By the teams' keys, in order.
    matches: BTreeMap<[String; 2], Vec<Entry>>,
    /// The publishers' ids for the matches.
    ids: FxHashSet<Name>,
    digests: FxHashSet<u64>,
    /// Sentences, lines of commentary and entries of line-ups.
    words: Pieces,
    /// Events that are given as data.
    rows: Pieces,
    players: Pieces,
    /// For each report, its facts of the match.
    fixtures: Pieces,
}

impl Contents {
    pub(crate) fn of(store: &Store, file: i64) -> Result<Contents> {
        let mut contents = Contents::default();
        for id in store.account_ids(file)? {
            if let Ok(account) = blob::unpack(&store.account(id)?) {
                contents.add_match(&account);
                contents.add_pieces(&account);
            }
        }
        Ok(contents)
    }

    fn add_match(&mut self, account: &Account) {
        self.digests.insert(account.digest);
        self.ids.extend(account.match_id.clone());
        let Some(mut teams) = account.team_keys() else {
            return;
        };
        let (fixture, is_reversed) = (&account.fixture, !teams.is_sorted());
        teams.sort();
        self.matches.entry(teams).or_default().push(Entry {
            id: account.match_id.clone(),
            date: fixture.date,
            score: fixture.score.map(|[home, away]| {
                if is_reversed {
                    [away, home]
                } else {
                    [home, away]
                }
            }),
            is_reversed,
            digest: account.digest,
            title: fixture
                .date
                .map_or(fixture.to_string(), |date| format!("{fixture} on {date}")),
        });
    }

    fn add_pieces(&mut self, account: &Account) {
        let facts = (&account.fixture, &account.misdated, account.authority);
        self.fixtures.add(&format!("{facts:?}"));
        account
            .sentences
            .iter()
            .for_each(|sentence| self.words.add(&sentence.text));
        let pages = account
            .pages
            .as_deref()
            .into_iter()
            .flat_map(|(pages, _)| &pages.held);
        pages
            .flat_map(|(_, lines)| lines)
            .for_each(|line| self.words.add(&line.text));
        for scoresheet in &account.scoresheets {
            scoresheet
                .players
                .iter()
                .for_each(|player| self.players.add(&player.name));
            for evidence in scoresheet.events.iter().flat_map(|event| &event.evidence) {
                match evidence.section {
                    Section::Data => self.rows.add(&evidence.quote),
                    Section::Commentary | Section::Lineup => self.words.add(&evidence.quote),
                    Section::Prose => {}
                }
            }
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.digests.is_empty()
    }

    fn entries(&self) -> impl Iterator<Item = (&[String; 2], &Entry)> {
        self.matches
            .iter()
            .flat_map(|(teams, entries)| entries.iter().map(move |entry| (teams, entry)))
    }

    fn between(&self, teams: &[String; 2]) -> &[Entry] {
        self.matches.get(teams).map_or(&[], Vec::as_slice)
    }

    /// Whether this file has that match, and its date if it has one.
    fn has(&self, teams: &[String; 2], entry: &Entry) -> bool {
        let is_it = |own: &Entry| match entry.date {
            Some(date) => own.date == Some(date),
            None => own.score == entry.score,
        };
        entry.id.as_ref().is_some_and(|id| self.ids.contains(id))
            || self.between(teams).iter().any(is_it)
    }

    pub(crate) fn has_every_match_of(&self, other: &Contents) -> bool {
        other.ids.is_subset(&self.ids)
            && other.entries().all(|(teams, entry)| self.has(teams, entry))
    }

    /// Whether the two have about half or more in common, of each sort of thing that either holds.
    pub(crate) fn is_nearly(&self, other: &Contents) -> bool {
        [
            (&self.words, &other.words),
            (&self.rows, &other.rows),
            (&self.players, &other.players),
            (&self.fixtures, &other.fixtures),
        ]
        .into_iter()
        .all(|(ours, theirs)| ours.share_in(theirs).min(theirs.share_in(ours)) >= ABOUT_HALF)
    }

    /// Whether this is a later version of the file that had its path. In doubt it is not, since then both are kept.
    pub(crate) fn revises(&self, old: &Contents, facts: Facts) -> bool {
        let shares_a_match = !self.ids.is_disjoint(&old.ids)
            || facts == Facts::Own
                && old
                    .entries()
                    .any(|(teams, entry)| entry.date.is_some() && self.has(teams, entry));
        // Nothing can be read from a damaged copy, so whatever comes under its name mends it.
        if shares_a_match || old.is_empty() {
            return true;
        }

        // Clubs meet often and scores repeat, so without a date the reports themselves must agree.
        let may_be_one = |(teams, entry): (_, &Entry)| {
            self.between(teams).iter().any(|own| {
                own.is_reversed == entry.is_reversed
                    && own.date.zip(entry.date).is_none_or(|(a, b)| a == b)
            })
        };
        if old.entries().any(may_be_one) {
            let sorts = [
                (&old.words, &self.words),
                (&old.rows, &self.rows),
                (&old.fixtures, &self.fixtures),
            ];
            let fullest = sorts
                .into_iter()
                .find(|(old, new)| !old.0.is_empty() && !new.0.is_empty());
            return self.is_one_line() && old.is_one_line()
                || fullest.is_some_and(|(old, new)| {
                    old.share_in(new).max(new.share_in(old)) >= ABOUT_HALF
                });
        }

        // A team or a date was put right in the same text, or an article was edited.
        !old.words.0.is_empty()
            && old.words.share_in(&self.words) >= MOST
            && (old.matches.is_empty() || !self.matches.is_empty())
    }

    /// A bare result, of which a correction leaves nothing to compare.
    fn is_one_line(&self) -> bool {
        self.digests.len() == 1 && self.words.0.len() + self.rows.0.len() <= 1
    }

    pub(crate) fn difference_from(&self, old: &Contents) -> Difference {
        let lacked_by = |ours: &'_ Contents, theirs: &Contents| -> (Vec<String>, FxHashSet<u64>) {
            let mut lacked: Vec<&Entry> = ours
                .entries()
                .filter(|(teams, entry)| !theirs.has(teams, entry))
                .map(|(_, entry)| entry)
                .collect();
            let digests = lacked.iter().map(|entry| entry.digest).collect();
            lacked.sort_by_key(|entry| (entry.date, &entry.title));
            lacked.dedup_by_key(|entry| entry.title.clone());
            (
                lacked
                    .into_iter()
                    .map(|entry| entry.title.clone())
                    .collect(),
                digests,
            )
        };
        let ((added, _), (dropped, gone)) = (lacked_by(self, old), lacked_by(old, self));
        let replaced = old
            .digests
            .difference(&self.digests)
            .filter(|digest| !gone.contains(digest))
            .count();
        Difference {
            added,
            dropped,
            replaced,
        }
    }
}
