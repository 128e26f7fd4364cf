//! The store's derived tables: what was read from each report, filed by its pair of teams.

use std::collections::{BTreeMap, BTreeSet};

use pressbox_core::model::ReportId;
use pressbox_extract::Account;
use pressbox_index::blob;
use rusqlite::params_from_iter;

use crate::error::{Error, Result};
use crate::filing::{Filing, Packed};
use crate::links::{self, Link};
use crate::store::{Store, StoredFile};

/// What is read from the files. These tables are made anew whenever the files are read again, so
/// their shape may change with any release.
pub(crate) const DERIVED: &str = "
    DROP TABLE IF EXISTS accounts; DROP TABLE IF EXISTS links; DROP TABLE IF EXISTS names; DROP TABLE IF EXISTS aliases;
    DROP TABLE IF EXISTS arrivals;
    CREATE TABLE accounts (
        id INTEGER PRIMARY KEY, file INTEGER NOT NULL, pair INTEGER NOT NULL, links BLOB NOT NULL, account BLOB NOT NULL);
    CREATE INDEX accounts_by_file ON accounts (file);
    CREATE INDEX accounts_by_pair ON accounts (pair);
    CREATE TABLE links (
        link INTEGER NOT NULL, account INTEGER NOT NULL, pair INTEGER NOT NULL, PRIMARY KEY (link, account)) WITHOUT ROWID;
    CREATE TABLE names (account INTEGER PRIMARY KEY, report INTEGER NOT NULL, marks BLOB NOT NULL);
    CREATE TABLE arrivals (generation INTEGER NOT NULL, file INTEGER NOT NULL, PRIMARY KEY (generation, file)) WITHOUT ROWID;
    CREATE TABLE aliases (text TEXT NOT NULL);
    INSERT INTO aliases VALUES ('');";

impl Filing {
    fn rows(&self, account: i64) -> impl Iterator<Item = Link> {
        self.links.iter().map(move |&link| Link {
            link,
            account,
            pair: self.pair,
        })
    }
}

impl Store {
    /// Returns the first one's id, from which the others count on. Their links are left in `links` for `add_links`,
    /// which is quicker with many.
    pub(crate) fn add_accounts<'a>(
        &self,
        file: i64,
        accounts: impl IntoIterator<Item = &'a Packed>,
        links: &mut Vec<Link>,
    ) -> Result<i64> {
        let sql = self.writing()?;
        let mut next = sql.prepare_cached("SELECT ifnull(max(id), 0) + 1 FROM accounts")?;
        let first = next.query_row([], |row| row.get(0))?;
        let mut add = sql.prepare_cached("INSERT INTO accounts VALUES (?, ?, ?, ?, ?)")?;
        let mut add_names = sql.prepare_cached("INSERT INTO names VALUES (?, ?, ?)")?;
        for (id, packed) in (first..).zip(accounts) {
            let (filing, report) = (&packed.filing, packed.report.number() as i64);
            add.execute((
                id,
                file,
                filing.pair,
                links::pack(&filing.links),
                &packed.account,
            ))?;
            add_names.execute((id, report, &packed.names))?;
            links.extend(filing.rows(id));
        }
        Ok(first)
    }

    /// The aliases that the accounts are filed by.
    pub(crate) fn aliases(&self) -> Result<String> {
        Ok(self
            .column::<String>("SELECT text FROM aliases", [])?
            .concat())
    }

    pub(crate) fn set_aliases(&self, text: &str, derivation: &str) -> Result<()> {
        self.write("UPDATE aliases SET text = ?", [text])?;
        self.write("UPDATE state SET derivation = ?", [derivation])
            .map(drop)
    }

    /// The ids of the accounts whose marks of names pass.
    pub(crate) fn accounts_naming(&self, passes: impl Fn(&[u8]) -> bool) -> Result<Vec<i64>> {
        let sql = self.sql();
        let mut all = sql.prepare("SELECT account, marks FROM names")?;
        let found = all.query_map([], |row| {
            passes(row.get_ref(1)?.as_blob()?)
                .then(|| row.get(0))
                .transpose()
        })?;
        Ok(found
            .filter_map(rusqlite::Result::transpose)
            .collect::<rusqlite::Result<_>>()?)
    }

    pub(crate) fn account(&self, id: i64) -> Result<Vec<u8>> {
        Ok(self
            .sql()
            .query_row("SELECT account FROM accounts WHERE id = ?", [id], |row| {
                row.get(0)
            })?)
    }

    pub(crate) fn unpacked_account(&self, id: i64) -> Result<Account> {
        blob::unpack(&self.account(id)?).map_err(Error::damaged)
    }

    /// The ids of these reports' accounts. It is seldom asked, so it scans, and indexing pays for no index.
    pub(crate) fn accounts_by_report(
        &self,
        reports: &BTreeSet<ReportId>,
    ) -> Result<BTreeMap<ReportId, Vec<i64>>> {
        let mut found: BTreeMap<_, Vec<i64>> = BTreeMap::new();
        if reports.is_empty() {
            return Ok(found);
        }
        let sql = self.sql();
        let mut all = sql.prepare_cached("SELECT account, report FROM names")?;
        for row in all.query_map([], |row| <(i64, i64)>::try_from(row))? {
            let (account, number) = row?;
            if let Some(&report) = reports.get(&ReportId::from_number(number as u64)) {
                found.entry(report).or_default().push(account);
            }
        }
        Ok(found)
    }

    pub(crate) fn files_of(&self, accounts: &[i64]) -> Result<Vec<StoredFile>> {
        let holds_one =
            "id IN (SELECT file FROM accounts WHERE id IN (SELECT value FROM json_each(?)))";
        self.files_where(holds_one, [format!("{accounts:?}")])
    }

    pub(crate) fn pairs_of(&self, accounts: &[i64]) -> Result<Vec<i64>> {
        let query =
            "SELECT DISTINCT pair FROM accounts WHERE id IN (SELECT value FROM json_each(?))";
        self.column(query, [format!("{accounts:?}")])
    }

    /// Drops what was read from these reports of a file.
    pub(crate) fn drop_reports(&self, file: i64, reports: &BTreeSet<ReportId>) -> Result<()> {
        let query = "SELECT id FROM accounts CROSS JOIN names ON names.account = id WHERE file = ? AND report = ?";
        for report in reports {
            self.drop_by_id(&self.column(query, [file, report.number() as i64])?)?;
        }
        Ok(())
    }

    pub(crate) fn drop_by_id(&self, accounts: &[i64]) -> Result<()> {
        let mut links = Vec::new();
        for &id in accounts {
            links.extend(self.links_where("id", id)?);
            self.write("DELETE FROM names WHERE account = ?", [id])?;
            self.write("DELETE FROM accounts WHERE id = ?", [id])?;
        }
        self.drop_links(links)
    }

    /// The links of the accounts with this value in a column.
    fn links_where(&self, column: &str, value: i64) -> Result<Vec<Link>> {
        let (sql, mut found) = (self.sql(), Vec::new());
        let query = format!("SELECT id, pair, links FROM accounts WHERE {column} = ?");
        let mut query = sql.prepare_cached(&query)?;
        for row in query.query_map([value], |row| <(i64, i64, Vec<u8>)>::try_from(row))? {
            let (account, pair, links) = row?;
            let links = links::unpack(&links).collect();
            found.extend(Filing { pair, links }.rows(account));
        }
        Ok(found)
    }

    /// Files an account anew, and marks for reconciling what it was with and what it is with now.
    pub(crate) fn refile(&self, id: i64, filing: &Filing) -> Result<()> {
        self.touch("id", id)?;
        self.drop_links(self.links_where("id", id)?)?;
        self.write(
            "UPDATE accounts SET pair = ?, links = ? WHERE id = ?",
            (filing.pair, links::pack(&filing.links), id),
        )?;
        self.add_links(filing.rows(id).collect())?;
        self.touch_pairs("accounts", "id", id)
    }

    /// Marks for reconciling the pairs of the accounts with this value in a column, and those that are linked to them
    /// and may be so no longer.
    pub(crate) fn touch(&self, column: &str, value: i64) -> Result<()> {
        self.touch_pairs("accounts", column, value)?;
        let links = self.links_where(column, value)?.into_iter();
        for link in BTreeSet::from_iter(links.map(|own| own.link)) {
            self.touch_pairs("links", "link", link)?;
        }
        Ok(())
    }

    /// Marks for reconciling all of a new file's pairs at once. Its links stay, and lead from those to any others.
    pub(crate) fn touch_arrival(&self, file: i64) -> Result<()> {
        let statement = "INSERT OR IGNORE INTO arrivals SELECT generation + 1, ? FROM state";
        self.write(statement, [file]).map(drop)
    }

    fn touch_pairs(&self, table: &str, column: &str, value: i64) -> Result<()> {
        let query = format!("SELECT pair FROM {table} WHERE {column} = ?");
        let pairs: BTreeSet<i64> = self.column(&query, [value])?.into_iter().collect();
        let sql = self.writing()?;
        let mut touch = sql.prepare_cached(
            "INSERT OR REPLACE INTO touched VALUES (?, (SELECT generation + 1 FROM state))",
        )?;
        for pair in pairs {
            touch.execute([pair])?;
        }
        Ok(())
    }

    pub(crate) fn forget_accounts(&self, file: i64) -> Result<()> {
        self.touch("file", file)?;
        self.drop_accounts(file)
    }

    pub(crate) fn drop_accounts(&self, file: i64) -> Result<()> {
        self.drop_links(self.links_where("file", file)?)?;
        self.write(
            "DELETE FROM names WHERE account IN (SELECT id FROM accounts WHERE file = ?)",
            [file],
        )?;
        self.write("DELETE FROM accounts WHERE file = ?", [file])
            .map(drop)
    }

    pub(crate) fn forget_all_accounts(&self) -> Result<()> {
        self.writing()?.execute_batch(DERIVED)?;
        // An index from before this generation must not be brought up to date pair by pair.
        self.write("UPDATE state SET archive = random()", [])
            .map(drop)
    }

    /// The pairs touched after a generation, or all that have reports, in the order that they were read. A file tends
    /// to be one competition, so this puts the matches of a team or a player on few pages of the index.
    pub(crate) fn pairs_since(&self, generation: Option<i64>) -> Result<Vec<i64>> {
        let touched = "SELECT (SELECT ifnull(min(id), 0) FROM accounts WHERE pair = changed.pair), pair FROM (
            SELECT pair FROM touched WHERE generation > ?1 UNION
            SELECT pair FROM arrivals CROSS JOIN accounts USING (file) WHERE generation > ?1) changed";
        let all = "SELECT min(id), pair FROM accounts GROUP BY pair";
        let sql = self.sql();
        let mut query = sql.prepare(generation.map_or(all, |_| touched))?;
        let rows = query.query_map(params_from_iter(generation), |row| row.try_into())?;
        let mut pairs: Vec<(i64, i64)> = rows.collect::<rusqlite::Result<_>>()?;
        pairs.sort_unstable();
        Ok(pairs.into_iter().map(|(_, pair)| pair).collect())
    }

    pub(crate) fn account_ids(&self, file: i64) -> Result<Vec<i64>> {
        self.column("SELECT id FROM accounts WHERE file = ?", [file])
    }

    /// Has a file's accounts cite it by another name. It is not read again, since its stored copy may be damaged.
    pub(crate) fn rename_accounts(&self, file: i64, source: &str) -> Result<()> {
        for id in self.account_ids(file)? {
            let mut account = self.unpacked_account(id)?;
            account.origin.source = source.into();
            self.write(
                "UPDATE accounts SET account = ? WHERE id = ?",
                (blob::pack(&account)?, id),
            )?;
        }
        self.touch("file", file)
    }

    pub(crate) fn accounts_of_file(&self, file: i64) -> Result<Vec<Vec<u8>>> {
        self.column(
            "SELECT account FROM accounts WHERE file = ? ORDER BY id",
            [file],
        )
    }

    pub(crate) fn accounts_of(&self, pair: i64) -> Result<Vec<Vec<u8>>> {
        self.column("SELECT account FROM accounts WHERE pair = ?", [pair])
    }
}
