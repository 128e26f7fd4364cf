//! The export's tables, and how they take the place of an earlier export's beside the user's own.

use std::cell::RefCell;

use pressbox_core::model::{Keyword, Total};
use rusqlite::types::Value as Cell;
use rusqlite::{Connection, Statement, params_from_iter};
use serde::Serialize;
use serde_json::Value;

use crate::columns::Columns;

/// SQLite keeps a comment with its table. By this one, a table of ours is told from a user's of the same name.
const MARK: &str = "/* made by pressbox */";
/// A table gets this before its name where the user has taken that.
const PREFIX: &str = "pressbox_";

/// Each column is a JSON field's name or `name=/a/json/pointer`. `#` marks a whole number and `?` a flag.
struct Design {
    name: &'static str,
    columns: &'static str,
    /// Each index's name, after the table's and `_by_`, and its columns.
    indexes: &'static [(&'static str, &'static str)],
}

const BY_ID: (&str, &str) = ("id", "id");
const BY_MATCH: (&str, &str) = ("match", "match_id");
const BY_REPORT: (&str, &str) = ("report", "report_id");

const MATCHES: Design = Design {
    name: "matches",
    columns: "id date category competition season stage home away ?home_known #home_score=/score/0 #away_score=/score/1 score_basis \
         #home_half_time=/half_time/0 #away_half_time=/half_time/1 ?extra_time ?golden_goal #home_shootout=/shootout/0 \
         #away_shootout=/shootout/1 shootout_winner #leg status ?neutral kick_off ?date_utc ?date_published venue city country #attendance referee complete notes",
    indexes: &[
        BY_ID,
        ("date", "date"),
        ("competition", "competition, season"),
    ],
};

const SIDES: Design = Design {
    name: "sides",
    columns: "match_id side team opponent #scored #conceded manager formation",
    indexes: &[BY_MATCH, ("team", "team")],
};

const PLAYERS: Design = Design {
    name: "players",
    columns: "match_id name team #number position role #minutes ?staff ?prose_only #person",
    indexes: &[BY_MATCH, ("name", "name")],
};

const EVENTS: Design = Design {
    name: "events",
    columns: "id match_id kind #minute #added #earliest #latest period player team other ?other_guessed assist body outcome ?penalty from placement \
         situation pass reason #home_score=/score/0 #away_score=/score/1 ?opener ?equaliser ?winner ?prose_only unmarked \
         #person #other_person #assist_person",
    indexes: &[BY_ID, BY_MATCH, ("kind", "kind"), ("player", "player")],
};

const EVIDENCE: Design = Design {
    name: "evidence",
    columns: "event_id source record section quote report_id=/report/id",
    indexes: &[("event", "event_id")],
};

const PEOPLE: Design = Design {
    name: "people",
    columns: "#person name",
    indexes: &[("person", "person")],
};

const REPORTS: Design = Design {
    name: "reports",
    columns: "id=/report/id title=/report/title publisher=/report/publisher byline=/report/byline published=/report/published \
         url=/report/url source record",
    indexes: &[BY_ID],
};

const MATCH_REPORTS: Design = Design {
    name: "match_reports",
    columns: "match_id report_id",
    indexes: &[BY_MATCH, BY_REPORT],
};

const PASSAGES: Design = Design {
    name: "passages",
    columns: "report_id match_id #paragraph #sentence speaker quote",
    indexes: &[BY_REPORT, BY_MATCH],
};

/// Exports once had just these tables, with no mark.
const UNMARKED_TABLES: [&str; 5] = ["matches", "sides", "players", "events", "evidence"];
/// In a table with no mark, a column of this name is the user's.
const LATER_COLUMN: (&str, &str) = ("evidence", "report_id");

/// The indexes and triggers of a table, which go when it is dropped.
const ATTACHED: &str = "SELECT sql FROM sqlite_schema WHERE tbl_name = ? COLLATE NOCASE AND type != 'table' AND sql NOT NULL";
const DEFINITION: &str =
    "SELECT sql FROM sqlite_schema WHERE name = ? COLLATE NOCASE AND type != 'trigger'";

/// Why a table was not written.
#[derive(Debug, thiserror::Error)]
pub(super) enum Refusal {
    #[error(
        "the column {0}.{1} would be lost; move it to a table of your own, or choose another name"
    )]
    OwnColumn(String, String),
    #[error("it has a {0} and a {PREFIX}{0} of your own; rename one, or choose another name")]
    OwnTables(&'static str),
    #[error(transparent)]
    Sqlite(#[from] rusqlite::Error),
}

pub(super) struct Table<'s> {
    sql: &'s Connection,
    design: &'static Design,
    name: String,
    insert: RefCell<Statement<'s>>,
    columns: Columns,
    attached: Vec<String>,
}

pub(super) struct Tables<'s> {
    pub matches: Table<'s>,
    pub sides: Table<'s>,
    pub players: Table<'s>,
    pub events: Table<'s>,
    pub evidence: Table<'s>,
    pub people: Table<'s>,
    pub reports: Table<'s>,
    pub match_reports: Table<'s>,
    pub passages: Table<'s>,
}

impl<'s> Tables<'s> {
    /// Empty tables, in place of an earlier export's.
    pub(super) fn replace(sql: &'s Connection) -> Result<Tables<'s>, Refusal> {
        Ok(Tables {
            matches: Table::replace(sql, &MATCHES)?,
            sides: Table::replace(sql, &SIDES)?,
            players: Table::replace(sql, &PLAYERS)?,
            events: Table::replace(sql, &EVENTS)?,
            evidence: Table::replace(sql, &EVIDENCE)?,
            people: Table::replace(sql, &PEOPLE)?,
            reports: Table::replace(sql, &REPORTS)?,
            match_reports: Table::replace(sql, &MATCH_REPORTS)?,
            passages: Table::replace(sql, &PASSAGES)?,
        })
    }

    fn all(&self) -> [&Table<'s>; 9] {
        [
            &self.matches,
            &self.sides,
            &self.players,
            &self.events,
            &self.evidence,
            &self.people,
            &self.reports,
            &self.match_reports,
            &self.passages,
        ]
    }

    /// The tables that could not have their usual names, each with the one that it has.
    pub(super) fn renamed(&self) -> Vec<(&'static str, String)> {
        let names = self
            .all()
            .map(|table| (table.design.name, table.name.clone()));
        names
            .into_iter()
            .filter(|(usual, own)| usual != own)
            .collect()
    }

    /// Comes after the rows, so that no trigger of the user's fires for them.
    pub(super) fn attach_indexes(&self) -> rusqlite::Result<()> {
        for Table {
            sql,
            design,
            name,
            attached,
            ..
        } in self.all()
        {
            attached
                .iter()
                .try_for_each(|statement| sql.execute_batch(statement))?;
            for (index, columns) in design.indexes {
                sql.execute_batch(&format!(
                    "CREATE INDEX IF NOT EXISTS {name}_by_{index} ON {name} ({columns})"
                ))?;
            }
        }
        Ok(())
    }
}

impl Design {
    /// Each column's declaration, and the pointer to its value.
    fn columns(&self) -> (Vec<String>, Vec<String>) {
        let column = |column: &str| {
            let bare = column.trim_start_matches(['#', '?']);
            let kind = if bare == column { "TEXT" } else { "INTEGER" };
            match bare.split_once('=') {
                Some((name, pointer)) => (format!("\"{name}\" {kind}"), pointer.into()),
                None => (format!("\"{bare}\" {kind}"), format!("/{bare}")),
            }
        };
        let total = |total: &Total| {
            let kind = if total.scale() > 1 { "REAL" } else { "INTEGER" };
            (format!("{total} {kind}"), format!("/totals/{total}"))
        };
        let totals = Total::ALL.iter().filter(|_| self.name == "sides");
        let columns = self.columns.split_whitespace().map(column);
        columns.chain(totals.map(total)).unzip()
    }

    /// A name that no table or view of the user's has. One that an earlier export had to take is kept.
    fn free_name(&self, sql: &Connection) -> Result<String, Refusal> {
        let (usual, other) = (self.name.to_owned(), format!("{PREFIX}{}", self.name));
        match (is_marked(sql, &usual)?, is_marked(sql, &other)?) {
            _ if UNMARKED_TABLES.contains(&self.name) => Ok(usual),
            (_, Some(true)) | (Some(false), None) => Ok(other),
            (None | Some(true), _) => Ok(usual),
            (Some(false), Some(false)) => Err(Refusal::OwnTables(self.name)),
        }
    }
}

impl<'s> Table<'s> {
    fn replace(sql: &'s Connection, design: &'static Design) -> Result<Table<'s>, Refusal> {
        let name = design.free_name(sql)?;
        let columns = || texts(sql, "SELECT name FROM pragma_table_xinfo(?)", &name);
        let (before, was_marked) = (columns()?, is_marked(sql, &name)? == Some(true));
        let attached = texts(sql, ATTACHED, &name)?;
        let (declared, pointers) = design.columns();
        sql.execute_batch(&format!(
            "DROP TABLE IF EXISTS {name}; CREATE TABLE {name} ({MARK} {})",
            declared.join(", ")
        ))?;

        let after = columns()?;
        let is_own = |column: &String| {
            !after.contains(column) || !was_marked && (design.name, column.as_str()) == LATER_COLUMN
        };
        if let Some(own) = before.into_iter().find(is_own) {
            return Err(Refusal::OwnColumn(name, own));
        }
        let values = vec!["?"; pointers.len()].join(", ");
        Ok(Table {
            sql,
            design,
            insert: RefCell::new(sql.prepare(&format!("INSERT INTO {name} VALUES ({values})"))?),
            name,
            columns: Columns::new(&pointers),
            attached,
        })
    }

    pub(super) fn add(&self, row: &impl Serialize) -> rusqlite::Result<()> {
        let cell = |value| match value {
            Value::Null => Cell::Null,
            Value::Bool(flag) => flag.into(),
            Value::Number(number) => number.as_i64().map_or(number.as_f64().into(), Cell::from),
            Value::String(text) => text.into(),
            list => list.to_string().into(),
        };
        let cells = (self.columns.cells(row))
            .map_err(|cause| rusqlite::Error::ToSqlConversionFailure(cause.into()))?;
        self.insert
            .borrow_mut()
            .execute(params_from_iter(cells.into_iter().map(cell)))
            .map(drop)
    }
}

/// `None` if nothing has that name.
fn is_marked(sql: &Connection, name: &str) -> rusqlite::Result<Option<bool>> {
    let definition = texts(sql, DEFINITION, name)?.pop();
    Ok(definition.map(|definition| definition.contains(MARK)))
}

fn texts(sql: &Connection, query: &str, value: &str) -> rusqlite::Result<Vec<String>> {
    sql.prepare(query)?
        .query_map([value], |row| row.get(0))?
        .collect()
}
