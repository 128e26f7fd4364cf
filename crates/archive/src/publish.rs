//! Reconciles the pairs of teams that have changed, and commits them to the index.

use std::sync::atomic::{AtomicUsize, Ordering};

use crate::settings::Settings;
use pressbox_core::article::Dossier;
use pressbox_core::model::Match;
use pressbox_index::{Location, Snapshot, Stamp, Writer, blob};
use pressbox_reconcile::reconcile;

use super::store::Store;
use super::{Progress, derivation, on_all_cores};
use crate::error::{Error, Result};
use crate::folder::last_written;

/// A thread takes up to this many groups at a time, so that neighbours share a segment and a small addition makes only one.
const GROUPS_A_BATCH: usize = 250;

/// What the index holds before a writer publishes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Published {
    Generation(i64),
    /// Every match must be derived again, but searches can go on using it until then.
    Stale,
    /// Nothing that this release can open.
    Nothing,
}

pub(super) fn publish(
    store: &Store,
    index: &Location,
    settings: &Settings,
    published: Published,
    progress: &dyn Progress,
) -> Result<()> {
    let state = store.state()?;
    let (writer, published) = match published {
        Published::Generation(held) if held == state.generation => return Ok(()),
        Published::Generation(held) => (Writer::open(index).map_err(Error::damaged)?, Some(held)),
        Published::Stale => (Writer::open(index).map_err(Error::damaged)?, None),
        Published::Nothing => (Writer::create(index)?, None),
    };
    store.read_transaction(|| {
        let groups = groups_to_write(store, index, published)?;
        match published {
            Some(_) => writer.delete(groups.iter().flatten().copied())?,
            None => writer.delete_all()?,
        }
        progress.begin("indexing", groups.len() as u64);
        let next = AtomicUsize::new(0);
        let count = groups.len().div_ceil(GROUPS_A_BATCH).max(1);
        let batches: Vec<_> = groups.chunks(groups.len().div_ceil(count).max(1)).collect();
        on_all_cores(batches.len(), || {
            let mut segments = writer.for_thread();
            for pairs in std::iter::from_fn(|| batches.get(next.fetch_add(1, Ordering::Relaxed)))
                .copied()
                .flatten()
            {
                dossiers(store, settings, pairs)?
                    .iter()
                    .try_for_each(|dossier| segments.add(dossier, pairs[0]))?;
                progress.step();
            }
            Ok(segments.flush()?)
        })
    })?;
    writer.commit(&Stamp {
        derivation: derivation(settings),
        aliases: settings.aliases.text.clone(),
        rules: settings.rules.text.clone(),
        archive: state.archive,
        generation: state.generation,
        files: store.count_files()?,
        mark: store.mark(state.generation)?,
        damaged: store.damaged_sources()?,
        written: store.path().and_then(|path| last_written(&path)),
    })?;
    Ok(())
}

fn dossiers(store: &Store, settings: &Settings, group: &[i64]) -> Result<Vec<Dossier>> {
    let mut packed = Vec::new();
    for &pair in group {
        packed.append(&mut store.accounts_of(pair)?);
    }
    // An account is large, and a group may have very many.
    let mut accounts = Vec::with_capacity(packed.len());
    for packed in packed {
        accounts.push(blob::unpack(&packed).map_err(Error::damaged)?);
    }
    Ok(reconcile(accounts, &settings.aliases))
}

/// The matches of the groups that these accounts are in, as they would be published.
pub(super) fn matches_around(
    store: &Store,
    settings: &Settings,
    accounts: &[i64],
) -> Result<Vec<Match>> {
    let mut matches = Vec::new();
    for group in store.groups(&store.pairs_of(accounts)?)? {
        let dossiers = dossiers(store, settings, &group)?.into_iter();
        matches.extend(dossiers.filter_map(|dossier| dossier.game));
    }
    Ok(matches)
}

/// The groups that have changed since a generation, with those whose segments are to be emptied.
fn groups_to_write(store: &Store, index: &Location, since: Option<i64>) -> Result<Vec<Vec<i64>>> {
    let mut pairs = store.pairs_since(since)?;
    if let Some(generation) = since {
        let snapshot = Snapshot::open(index)?;
        if store.has_erased_since(generation)? {
            let changed = store.groups(&pairs)?.into_iter().flatten().collect();
            pairs.extend(snapshot.groups_to_purge(&changed));
        } else {
            pairs.extend(snapshot.groups_to_compact(pairs.len()));
        }
        snapshot.intact()?;
    }
    store.groups(&pairs)
}
