//! Notes on the matches in an answer's scope that did not end as usual, or were not played at anyone's home.

use super::wording::{counted, match_title};
use crate::engine::{Engine, Scope};
use crate::index::Flag;
use crate::plan::{Field, Level, Plan};

impl Engine<'_> {
    pub(super) fn ruling_notes(&self, plan: &Plan, scope: Scope) -> Vec<String> {
        let outline = |(number, head): (u16, u32)| {
            self.snapshot.segments[usize::from(number)]
                .excerpt(head, &[])
                .ok()
        };
        let is_of_results = plan.rows.subject.level() == Level::Side;
        let fields = [plan.rows.filter.fields(), plan.output.fields()].concat();
        let mut notes = Vec::new();

        if let Some((game, _)) = scope.awarded.first.and_then(outline) {
            let played = game
                .fixture
                .on_pitch
                .map(|[home, away]| format!(", after {home}-{away} on the pitch"));
            notes.push(match scope.awarded.count {
                1 => format!("The result of {} stands{}; the goals that were scored stay on record.", match_title(&game), played.unwrap_or_default()),
                count => format!("In {count} matches an awarded result stands, and the goals that were scored stay on record; status:awarded lists them."),
            });
        }
        if let Some((game, _)) = scope
            .undecided
            .first
            .and_then(outline)
            .filter(|_| !fields.contains(&Field::Status))
        {
            let which = match scope.undecided.count {
                1 => match_title(&game),
                count => format!(
                    "{} (NOT status:finished lists them)",
                    counted(count as i64, "match")
                ),
            };
            notes.push(match is_of_results {
                true => format!("Left out, for want of a result: {which}."),
                false => {
                    format!("This includes what happened in {which}, though there was no result.")
                }
            });
        }
        if fields.contains(&Field::Side) && self.has_flag(Flag::Neutral) {
            notes.push("Matches on neutral grounds are neither home nor away.".into());
        }
        notes
    }
}
