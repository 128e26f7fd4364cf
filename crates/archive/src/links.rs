//! Which pairs of teams are tied by a link, and so may hold one match under other names.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::error::Result;
use crate::store::Store;

/// Looking up one pair's links takes as long as reading those of this many accounts in order.
const LOOK_UP: usize = 20;

/// A row of `links`, whose fields are in the order of its key.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Link {
    pub link: i64,
    pub account: i64,
    pub pair: i64,
}

/// An account's own links, as they are kept beside it.
pub(crate) fn pack(links: &[i64]) -> Vec<u8> {
    links.iter().flat_map(|link| link.to_le_bytes()).collect()
}

pub(crate) fn unpack(packed: &[u8]) -> impl Iterator<Item = i64> {
    packed.as_chunks().0.iter().copied().map(i64::from_le_bytes)
}

/// Follows each link once, however many accounts have it.
enum Walk<'a> {
    /// For a few pairs, with the links that have been followed.
    InStore(&'a Store, FxHashSet<i64>),
    /// For many, with each pair's neighbours on its links.
    InMemory(FxHashMap<i64, Vec<i64>>),
}

impl Walk<'_> {
    fn onward_from(&mut self, pair: i64) -> Result<Vec<i64>> {
        let (store, followed) = match self {
            Walk::InMemory(neighbours) => return Ok(neighbours.remove(&pair).unwrap_or_default()),
            Walk::InStore(store, followed) => (store, followed),
        };
        let own: Vec<Vec<u8>> =
            store.column("SELECT links FROM accounts WHERE pair = ?", [pair])?;
        let mut pairs = Vec::new();
        for link in own.iter().flat_map(|links| unpack(links)) {
            if followed.insert(link) {
                pairs.extend(store.pairs_with(link)?);
            }
        }
        Ok(pairs)
    }
}

impl Store {
    /// In the order of the key, so that each page is visited once.
    pub(crate) fn add_links(&self, mut links: Vec<Link>) -> Result<()> {
        links.sort_unstable();
        let sql = self.writing()?;
        let mut add = sql.prepare_cached("INSERT OR IGNORE INTO links VALUES (?, ?, ?)")?;
        for link in links {
            add.execute([link.link, link.account, link.pair])?;
        }
        Ok(())
    }

    pub(crate) fn drop_links(&self, mut links: Vec<Link>) -> Result<()> {
        links.sort_unstable();
        let sql = self.writing()?;
        let mut drop = sql.prepare_cached("DELETE FROM links WHERE link = ? AND account = ?")?;
        for link in links {
            drop.execute([link.link, link.account])?;
        }
        Ok(())
    }

    pub(crate) fn pairs_with(&self, link: i64) -> Result<Vec<i64>> {
        self.column("SELECT pair FROM links WHERE link = ?", [link])
    }

    /// Chains together the pairs of each link.
    fn neighbours(&self) -> Result<FxHashMap<i64, Vec<i64>>> {
        let (sql, mut last) = (self.sql(), None);
        let mut neighbours: FxHashMap<i64, Vec<i64>> = FxHashMap::default();
        let mut all = sql.prepare("SELECT link, pair FROM links ORDER BY link")?;
        for row in all.query_map([], |row| <(i64, i64)>::try_from(row))? {
            let (link, pair) = row?;
            if let Some((last_link, last_pair)) = last.replace((link, pair))
                && last_link == link
                && last_pair != pair
            {
                neighbours.entry(pair).or_default().push(last_pair);
                neighbours.entry(last_pair).or_default().push(pair);
            }
        }
        Ok(neighbours)
    }

    /// Each pair with the pairs that must be reconciled along with it. The first names the group in the index.
    pub(crate) fn groups(&self, pairs: &[i64]) -> Result<Vec<Vec<i64>>> {
        let accounts: Vec<i64> = self.column("SELECT ifnull(max(id), 0) FROM accounts", [])?;
        let mut walk = match (pairs.len() * LOOK_UP) as i64 > accounts.iter().sum() {
            true => Walk::InMemory(self.neighbours()?),
            false => Walk::InStore(self, FxHashSet::default()),
        };
        let (mut groups, mut seen, mut pending) = (Vec::new(), FxHashSet::default(), Vec::new());
        for &first in pairs {
            let mut group = Vec::with_capacity(1);
            pending.push(first);
            while let Some(pair) = pending.pop() {
                if seen.insert(pair) {
                    group.push(pair);
                    pending.extend(walk.onward_from(pair)?);
                }
            }
            group.sort_unstable();
            groups.extend((!group.is_empty()).then_some(group));
        }
        Ok(groups)
    }
}
