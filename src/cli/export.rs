//! The `export` command.

use std::io::{self, Write};
use std::path::Path;

use pressbox_archive::{self as archive, Versions};
use pressbox_core::model::Match;
use pressbox_core::plan::{Filter, Plan, Ranking};
use pressbox_index::Snapshot;
use pressbox_search::answer::{List, Page, wording};
use pressbox_search::engine::Engine;
use pressbox_show::sheet::{self, Sheet, SheetWriter};
use pressbox_show::{json_line, sqlite};
use serde::Serialize;
use serde_json::json;

use super::args::{Common, Documents, Export, Format};
use super::error::{Error, Result};
use super::progress::Bar;
use super::{Status, warn};

fn reports(common: &Common, to: &Path, versions: Versions, out: &mut dyn Write) -> Result<Status> {
    let files = archive::export_originals(&common.index, to, versions)?;
    let written: Vec<_> = files.iter().flatten().collect();
    files
        .iter()
        .filter_map(|file| file.as_ref().err())
        .for_each(|fault| warn(&fault.to_string()));
    match common.format {
        Some(Format::Json) => written.iter().try_for_each(|path| {
            writeln!(out, "{}", json!({"path": path.display().to_string()}))
        })?,
        _ => writeln!(
            out,
            "Wrote {} to {}.",
            wording::counted(written.len() as i64, "file"),
            to.display()
        )?,
    }
    Ok(if written.len() == files.len() {
        Status::Answered
    } else {
        Status::Failed
    })
}

fn tables(common: &Common, to: &Path, out: &mut dyn Write) -> Result<Status> {
    let (limit, path) = (
        Page::first(common.limit.unwrap_or(0)).limit,
        std::path::absolute(to)?,
    );
    let sqlite::Exported { matches, renamed } =
        archive::reading(&common.index, &Bar::default(), |snapshot| {
            Result::Ok(sqlite::export(&Engine::new(snapshot), &path, limit)?)
        })?;
    for (usual, name) in renamed {
        warn(&format!(
            "`{usual}` is your own and stays as it is; the export's table is `{name}`"
        ));
    }
    match common.format {
        Some(Format::Json) => writeln!(
            out,
            "{}",
            json!({"path": to.display().to_string(), "matches": matches})
        )?,
        _ => writeln!(
            out,
            "Wrote {} to {}.",
            wording::counted(matches as i64, "match"),
            to.display()
        )?,
    }
    Ok(Status::Answered)
}

/// Every sentence once, with its citation.
fn passages(common: &Common, out: &mut dyn Write) -> Result<Status> {
    let snapshot = archive::open(&common.index, &Bar::default())?;
    warn_of_damage(&snapshot);
    archive::checked(&snapshot, |snapshot| {
        let (engine, page) = (
            Engine::new(snapshot),
            Page::first(common.limit.unwrap_or(0)),
        );
        let answer = engine.answer(Plan::search(Filter::ALL, Ranking::default()), page)?;
        if common.format == Some(Format::Csv) {
            sheet::write(&engine, &answer, out)?;
            return Ok(Status::Answered);
        }
        for batch in [Ok(answer.clone())]
            .into_iter()
            .chain(engine.batches(&answer, List::Passages))
        {
            for passage in &batch?.passages {
                writeln!(out, "{}", json_line(passage))?;
            }
        }
        Ok(Status::Answered)
    })
}

fn warn_of_damage(snapshot: &Snapshot) {
    snapshot.stamp.damaged.iter().for_each(|file| {
        warn(&format!(
            "the stored copy of {file} is damaged, so this may leave something out"
        ))
    });
}

pub(super) fn export(common: &Common, export: &Export, out: &mut dyn Write) -> Result<Status> {
    let columns = match (export.what, &export.to) {
        (Documents::Reports, Some(to)) => {
            let versions = if export.earlier {
                Versions::All
            } else {
                Versions::Current
            };
            return reports(common, to, versions, out);
        }
        (Documents::Sqlite, Some(to)) => return tables(common, to, out),
        _ if common.format == Some(Format::Markdown) => {
            return Err(Error::Usage("export writes json or csv".into()));
        }
        (Documents::Matches, None) => sheet::MATCH_COLUMNS,
        (Documents::Events, None) => sheet::EVENT_COLUMNS,
        (Documents::Passages, None) => return passages(common, out),
        (Documents::Players, None) => sheet::PLAYER_COLUMNS,
        _ => {
            return Err(Error::Usage(
                "--to is for `export reports` and `export sqlite`; the other exports go to standard output".into(),
            ));
        }
    };
    let snapshot = archive::open(&common.index, &Bar::default())?;
    warn_of_damage(&snapshot);
    archive::checked(&snapshot, |snapshot| {
        let mut writer = match common.format {
            Some(Format::Csv) => Writer::Csv(Sheet(columns).begin(out)?.into()),
            _ => Writer::JsonLines(out),
        };
        let mut left = Page::first(common.limit.unwrap_or(0)).limit;
        // A match that cannot be read ends the export, and `checked` says why.
        for game in Engine::new(snapshot)
            .all_matches()
            .map_while(|game| game.ok())
        {
            left -= writer.add_match(&game, export.what, left)?;
            if left == 0 {
                break;
            }
        }
        if let Writer::Csv(sheet) = writer {
            sheet.finish()?;
        }
        Ok(Status::Answered)
    })
}

enum Writer<'o> {
    Csv(Box<SheetWriter<'o>>),
    JsonLines(&'o mut dyn Write),
}

impl Writer<'_> {
    /// Writes at most `limit` of a match's documents, and returns how many.
    fn add_match(&mut self, game: &Match, what: Documents, limit: usize) -> io::Result<usize> {
        match (what, &self) {
            (Documents::Events, _) => {
                let events = game.events.iter().enumerate().take(limit);
                self.add(events.map(|(place, event)| game.lone_event_json(place, event)))
            }
            (Documents::Players, _) => {
                let places = 0..game.players.len().min(limit);
                self.add(places.map(|place| game.lone_player_json(place)))
            }
            (_, Writer::Csv(_)) => self.add([game.summary_json()]),
            (_, Writer::JsonLines(_)) => self.add([game.whole_json()]),
        }
    }

    fn add(&mut self, documents: impl IntoIterator<Item = impl Serialize>) -> io::Result<usize> {
        documents.into_iter().try_fold(0, |count, document| {
            match self {
                Writer::Csv(sheet) => sheet.add(&document)?,
                Writer::JsonLines(out) => writeln!(out, "{}", json_line(&document))?,
            }
            Ok(count + 1)
        })
    }
}
