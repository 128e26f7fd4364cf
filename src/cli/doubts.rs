//! The `doubts` command: likely duplicates and conflicts, each with what would settle it.

use std::io::Write;

use pressbox_archive as archive;
use pressbox_core::model::{DoubtKind, Keyword, Match, Note, Origin};
use pressbox_index::{Flag, Snapshot};
use pressbox_search::answer::Page;
use pressbox_search::answer::wording::{counted, file, list, match_title};
use pressbox_show::{json_line, sheet::Sheet};
use serde_json::{Value, json};

use super::args::{Common, Format};
use super::error::Result;
use super::progress::Bar;
use super::{Status, write_lines};

const COLUMNS: &str =
    "kind match_id=/match/id date=/match/date home=/match/home away=/match/away text remedy alias";

/// How many doubts there are of each kind.
pub(super) fn count(snapshot: &Snapshot) -> [usize; 3] {
    let mut counts = [0; 3];
    for segment in &snapshot.segments {
        for parent in segment.flagged(Flag::Doubt) {
            DoubtKind::ALL
                .iter()
                .for_each(|&kind| counts[kind as usize] += segment.count_doubts(parent, kind));
        }
    }
    counts
}

/// "2 likely duplicates and 1 conflict".
pub(super) fn summary(counts: [usize; 3]) -> String {
    let [duplicates, conflicts, spellings] = counts.map(|count| count as i64);
    let mut parts = vec![
        counted(duplicates, "likely duplicate"),
        counted(conflicts, "conflict"),
    ];
    parts.extend(
        (spellings > 0).then(|| counted(spellings, "match") + " joined under two team names"),
    );
    list(&parts)
}

fn as_json(game: &Match, note: &Note) -> Value {
    let place = note.event.map(|place| place as usize);
    let event = place.and_then(|place| Some(game.event_json(place, game.events.get(place)?)));
    let rivals = note.doubt.iter().flat_map(|doubt| &doubt.rivals);
    json!({
        "kind": note.doubt.as_ref().map(|doubt| doubt.kind),
        "text": note.text,
        "remedy": note.doubt.as_ref().map(|doubt| &doubt.remedy),
        "alias": note.doubt.as_ref().and_then(|doubt| doubt.alias.as_ref()),
        "rivals": rivals.map(|(date, id)| json!({"id": id, "date": date.to_string()})).collect::<Value>(),
        "match": game.brief_json(),
        "reports": game.reports.iter().map(Origin::json).collect::<Value>(),
        "evidence": event.map(|event| event.evidence).unwrap_or_default(),
    })
}

fn as_lines(game: &Match, note: &Note) -> Vec<String> {
    let Some(doubt) = &note.doubt else {
        return Vec::new();
    };
    let mut lines = vec![
        format!("{}: {} ({})", doubt.kind, match_title(game), game.id),
        format!("  {}", note.text),
    ];
    match note.event.and_then(|place| game.events.get(place as usize)) {
        Some(event) => lines.extend(event.evidence.iter().take(4).map(|evidence| {
            let from = game
                .reports
                .get(evidence.report as usize)
                .map(file)
                .unwrap_or_default();
            format!("  “{}”  {from}", pressbox_show::legible(evidence))
        })),
        None => lines.push(format!(
            "  From {}.",
            list(&game.reports.iter().take(6).map(file).collect::<Vec<_>>())
        )),
    }
    if !doubt.rivals.is_empty() {
        let rivals = doubt
            .rivals
            .iter()
            .map(|(date, id)| format!("{date} ({id})"));
        let rivals = list(&rivals.collect::<Vec<_>>());
        lines.push(format!(
            "  They also met with that score on {rivals}, so check which it is."
        ));
    }
    let how = match &doubt.remedy {
        remedy if remedy.starts_with('{') => "index this record, with whatever is right",
        _ if doubt.kind == DoubtKind::Duplicate => "run this if they are one match",
        remedy if remedy.starts_with("pressbox ") => "run this, if that date is right",
        _ => "add this to aliases.txt",
    };
    lines.extend([
        format!("  To settle it, {how}:"),
        format!("    {}", doubt.remedy),
    ]);
    if let Some(alias) = &doubt.alias {
        lines.push(
            "  If the two names always mean one team, add this to aliases.txt instead:".into(),
        );
        lines.push(format!("    {alias}"));
    }
    lines.push(String::new());
    lines
}

pub(super) fn doubts(common: &Common, out: &mut dyn Write) -> Result<Status> {
    let (games, counts) = archive::reading(&common.index, &Bar::default(), |snapshot| {
        let segments = snapshot.segments.iter();
        let mut parents: Vec<_> = segments
            .flat_map(|segment| {
                segment
                    .flagged(Flag::Doubt)
                    .map(move |parent| (segment, parent))
            })
            .collect();
        parents.sort_by_key(|(segment, parent)| segment.match_order(*parent));
        let games: Result<Vec<Match>> = parents
            .into_iter()
            .map(|(segment, parent)| Ok(segment.game(parent)?))
            .collect();
        Result::Ok((games?, count(snapshot)))
    })?;
    let of_kind = |&kind| {
        games.iter().flat_map(move |game| {
            game.notes
                .iter()
                .filter(move |note| note.is(kind))
                .map(move |note| (game, note))
        })
    };
    // One alias settles every match that was joined under those two names.
    let mut seen = rustc_hash::FxHashSet::default();
    let is_new = |(_, note): &(&Match, &Note)| {
        !note.is(DoubtKind::Spelling) || seen.insert(note.text.clone())
    };
    let mut all = DoubtKind::ALL
        .iter()
        .flat_map(of_kind)
        .filter(is_new)
        .take(Page::first(common.limit.unwrap_or(0)).limit);

    match common.format.unwrap_or_default() {
        Format::Json => {
            all.try_for_each(|(game, note)| writeln!(out, "{}", json_line(&as_json(game, note))))?
        }
        Format::Csv => Sheet(COLUMNS).write(all.map(|(game, note)| as_json(game, note)), out)?,
        format => {
            let mut lines: Vec<String> =
                all.flat_map(|(game, note)| as_lines(game, note)).collect();
            lines.push(format!("The archive has {}.", summary(counts)));
            write_lines(&lines, format, out)?;
        }
    }
    Ok(Status::Answered)
}
