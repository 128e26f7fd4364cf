//! One report, whatever format it came in.

use serde::Serialize;

use crate::model::{Clock, Coverage, Event, Fixture, Marks, Name, Origin, Player, Side};
use crate::names::teams;

/// A line of commentary.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Line {
    pub clock: Option<Clock>,
    pub text: String,
}

/// An event that a record or a table lists as data, with its people still as names.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Listed {
    #[serde(serialize_with = "as_digested")]
    pub event: Event,
    pub team: Option<Name>,
    /// The player, the second player and the assister.
    pub people: [Option<Name>; 3],
    /// It says what is unmarked itself, so the rest of its file has no say.
    #[serde(skip)]
    pub marks_stated: bool,
}

/// A report is serialised only for its digest, and an undated match's id is made from that. So these
/// fields and their order must never change.
fn as_digested<S: serde::Serializer>(event: &Event, serializer: S) -> Result<S::Ok, S::Error> {
    let what = (event.kind, event.when, event.side);
    let who = (event.player, event.other, event.assist);
    let how = (event.body, event.outcome, event.penalty, &event.details);
    let rest = (
        event.score,
        event.state,
        event.other_guessed,
        &event.evidence,
    );
    (what, who, how, rest).serialize(serializer)
}

#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Report {
    #[serde(skip)]
    pub origin: Origin,
    /// The publisher's id for the match, such as `espn-633850`.
    pub match_id: Option<Name>,
    /// The id of the exported match that this record is.
    pub exported_id: Option<Name>,
    pub fixture: Fixture,
    /// The teams are named in no particular order.
    pub home_unknown: bool,
    /// The score is a count of the goals listed.
    pub score_counted: bool,
    pub extra_time: Option<bool>,
    pub postponed: bool,
    pub title: Option<String>,
    /// Prose, or a whole page as text.
    pub text: String,
    /// A score header's lists of scorers, under the side that gained.
    pub scorers: Vec<(Side, String)>,
    pub commentary: Vec<Line>,
    /// Each with the name of the team.
    pub players: Vec<(Option<Name>, Player)>,
    pub events: Vec<Listed>,
    pub complete: Coverage,
    /// Facts from flags and the file's path, which give way to whatever the report says.
    pub supplied: Fixture,
    /// The details that any event of the report's file has.
    #[serde(skip)]
    pub marks: Marks,
}

impl Report {
    pub(super) fn supply(&mut self, supplied: &Fixture) {
        self.supplied = supplied.clone();
        // With one side stated, the other side's flag must not name that same team.
        for side in Side::BOTH {
            let stated = self.fixture.teams[side.other()].as_deref().map(teams::key);
            self.supplied.teams[side].take_if(|team| Some(teams::key(team)) == stated);
        }
    }

    /// The details that its own events have.
    pub fn own_marks(&self) -> Marks {
        let inferred = self.events.iter().filter(|listed| !listed.marks_stated);
        inferred.fold(Marks::default(), |marks, listed| {
            marks.union(listed.event.marks)
        })
    }

    pub(super) fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
            && self.title.is_none()
            && self.commentary.is_empty()
            && self.events.is_empty()
            && self.fixture.teams.iter().any(Option::is_none)
    }
}
