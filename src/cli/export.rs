//! The `export` command.

use std::io::Write;

use serde_json::{Value, json};

use super::args::{Common, Documents, Export, Format};
use super::progress::Bar;
use super::sheet::{self, Sheet};
use super::{Status, text};
use crate::answer::{Page, wording};
use crate::archive;
use crate::engine::Engine;
use crate::error::{Fault, Result};
use crate::model::Match;

pub(super) fn export(common: &Common, export: &Export, out: &mut dyn Write) -> Result<Status> {
    let columns = match (export.what, &export.to) {
        (Documents::Reports, Some(to)) => {
            let written = archive::export_originals(&common.index, to, export.earlier)?;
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
            return Ok(Status::Answered);
        }
        (Documents::Matches, None) => sheet::MATCH_COLUMNS,
        (Documents::Events, None) => sheet::EVENT_COLUMNS,
        (Documents::Players, None) => sheet::PLAYER_COLUMNS,
        _ => {
            return Err(Fault::Usage(
                "--to is for `export reports`; the other exports go to standard output".into(),
            ));
        }
    };
    let as_csv = common.format == Some(Format::Csv);
    let documents = |game: Match| -> Vec<Value> {
        let player = |place| {
            let mut player = game.player_json(place);
            player["match"] = game.brief_json();
            player
        };
        match export.what {
            Documents::Events => game
                .events
                .iter()
                .enumerate()
                .map(|(place, event)| game.lone_event_json(place, event))
                .collect(),
            Documents::Players => (0..game.players.len()).map(player).collect(),
            _ => vec![if as_csv {
                game.summary_json()
            } else {
                game.whole_json()
            }],
        }
    };
    let snapshot = archive::open(&common.index, &Bar::default())?;
    archive::guarded(|| {
        let engine = Engine::new(&snapshot);
        // A match that cannot be read ends the export, and `intact` says why.
        let mut documents = engine
            .all_matches()
            .map_while(Result::ok)
            .flat_map(documents)
            .take(Page::first(common.limit.unwrap_or(0)).limit);
        if as_csv {
            Sheet(columns).write(documents, out)?;
        } else {
            documents.try_for_each(|document| writeln!(out, "{}", text::json_line(&document)))?;
        }
        snapshot.intact().map(|()| Status::Answered)
    })
}
