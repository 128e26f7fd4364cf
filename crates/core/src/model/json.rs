//! The JSON of matches, events and players. Programs depend on these names: add, but never rename or remove.
//!
//! What an archive has millions of is written straight from the model, with no tree of values in between.

use std::fmt::{self, Display};

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::{
    Body, Citation, Date, Detail, Event, Keyword, Kind, Mark, Match, Name, Origin, Outcome, Period,
    PlayerId, Position, ReportId, Role, Score, Section, Side, Status,
};

/// A value that JSON gives as it is printed.
#[derive(Clone, Copy)]
struct Printed<T>(T);

impl<T: Display> Serialize for Printed<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

/// A match's id, and an event's place in it.
#[derive(Clone, Copy)]
struct EventId<'a>(&'a str, usize);

impl Display for EventId<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.0, self.1 + 1)
    }
}

#[derive(Serialize)]
pub struct CitationJson<'a> {
    id: Printed<ReportId>,
    title: &'a Option<Name>,
    publisher: &'a Option<Name>,
    byline: &'a Option<Name>,
    published: Option<Printed<Date>>,
    url: &'a Option<Name>,
}

/// The `match` of an event, a player or a passage.
#[derive(Serialize)]
pub struct BriefJson<'a> {
    id: &'a str,
    date: Option<Printed<Date>>,
    home: &'a Option<Name>,
    away: &'a Option<Name>,
    score: Option<Score>,
    competition: &'a Option<Name>,
}

#[derive(Serialize)]
pub struct EvidenceJson<'a> {
    source: Option<&'a Name>,
    record: Option<&'a Name>,
    report: Option<CitationJson<'a>>,
    section: Section,
    quote: &'a str,
}

#[derive(Serialize)]
pub struct EventJson<'a> {
    id: Printed<EventId<'a>>,
    kind: Kind,
    minute: Option<u8>,
    added: Option<u8>,
    earliest: Option<u8>,
    latest: Option<u8>,
    period: Option<Period>,
    player: Option<&'a str>,
    team: Option<&'a str>,
    other: Option<&'a str>,
    other_guessed: bool,
    assist: Option<&'a str>,
    body: Option<Body>,
    outcome: Option<Outcome>,
    penalty: Option<bool>,
    from: Option<&'a Name>,
    placement: Option<&'a Name>,
    situation: Option<&'a Name>,
    pass: Option<&'a Name>,
    reason: Option<&'a Name>,
    score: Option<Score>,
    opener: Option<bool>,
    equaliser: Option<bool>,
    winner: Option<bool>,
    prose_only: bool,
    unmarked: Vec<Mark>,
    pub evidence: Vec<EvidenceJson<'a>>,
    #[serde(rename = "match", skip_serializing_if = "Option::is_none")]
    game: Option<BriefJson<'a>>,
}

#[derive(Serialize)]
pub struct PlayerJson<'a> {
    name: &'a str,
    team: Option<&'a str>,
    number: Option<u8>,
    position: Option<Position>,
    role: Option<Role>,
    minutes: Option<u8>,
    staff: bool,
    prose_only: bool,
    #[serde(rename = "match", skip_serializing_if = "Option::is_none")]
    game: Option<BriefJson<'a>>,
}

#[derive(Serialize)]
pub struct MatchJson<'a> {
    #[serde(flatten)]
    summary: Value,
    players: Vec<PlayerJson<'a>>,
    events: Vec<EventJson<'a>>,
}

impl<'a> From<&'a Citation> for CitationJson<'a> {
    fn from(citation: &'a Citation) -> CitationJson<'a> {
        CitationJson {
            id: Printed(citation.id),
            title: &citation.title,
            publisher: &citation.publisher,
            byline: &citation.byline,
            published: citation.published.map(Printed),
            url: &citation.url,
        }
    }
}

impl Citation {
    pub fn json(&self) -> Value {
        json!(CitationJson::from(self))
    }
}

impl EventJson<'_> {
    pub fn id(&self) -> impl Serialize {
        self.id
    }
}

impl Origin {
    pub fn json(&self) -> Value {
        json!({"source": self.source, "record": self.record, "report": self.citation.json()})
    }
}

impl<Events> Match<Events> {
    pub fn brief_json(&self) -> BriefJson<'_> {
        let fixture = &self.fixture;
        BriefJson {
            id: &self.id,
            date: fixture.date.map(Printed),
            home: &fixture.teams[0],
            away: &fixture.teams[1],
            score: fixture.score,
            competition: &fixture.competition,
        }
    }

    /// The match without its players and events.
    pub fn summary_json(&self) -> Value {
        let fixture = &self.fixture;
        let totals = |side: Side| {
            let number = |figure: f64| {
                if figure.fract() == 0.0 {
                    json!(figure as u16)
                } else {
                    json!(figure)
                }
            };
            let figures = fixture.totals[side].figures();
            Value::from_iter(figures.map(|(total, figure)| (total.word(), number(figure))))
        };
        json!({
            "id": self.id,
            "category": fixture.category,
            "date": fixture.date.map(|date| date.to_string()),
            "competition": fixture.competition,
            "season": fixture.season,
            "stage": fixture.stage,
            "venue": fixture.venue,
            "city": fixture.city,
            "country": fixture.country,
            "attendance": fixture.attendance,
            "referee": fixture.referee,
            "home": fixture.teams[0],
            "away": fixture.teams[1],
            "home_known": self.home_known,
            "score": fixture.score,
            "score_basis": self.score_basis,
            "shootout": fixture.shootout,
            "extra_time": fixture.extra_time,
            "managers": {"home": fixture.managers[Side::Home], "away": fixture.managers[Side::Away]},
            "formations": {"home": fixture.formations[Side::Home], "away": fixture.formations[Side::Away]},
            "complete": self.complete.listings(),
            "reports": self.reports.iter().map(Origin::json).collect::<Value>(),
            "notes": self.notes.iter().map(|note| &note.text).collect::<Vec<_>>(),
            "status": fixture.status.unwrap_or(Status::Finished),
            "on_pitch": fixture.on_pitch,
            "kick_off": fixture.kick_off.map(|time| time.to_string()),
            "date_utc": fixture.is_utc,
            "date_published": fixture.is_publication_day,
            "neutral": fixture.neutral,
            "golden_goal": self.had_golden_goal(),
            "shootout_winner": self.team_of(fixture.shootout_winner),
            "leg": fixture.leg,
            "aggregate": fixture.aggregate,
            "totals": {"home": totals(Side::Home), "away": totals(Side::Away)},
            "half_time": fixture.half_time,
        })
    }

    pub fn event_json<'a>(&'a self, place: usize, event: &'a Event) -> EventJson<'a> {
        let evidence = event.evidence.iter().map(|evidence| {
            let origin = self.reports.get(evidence.report as usize);
            EvidenceJson {
                source: origin.map(|origin| &origin.source),
                record: origin.and_then(|origin| origin.record.as_ref()),
                report: origin.map(|origin| (&origin.citation).into()),
                section: evidence.section,
                quote: &evidence.quote,
            }
        });
        let clock = event.when.clock;
        EventJson {
            id: Printed(EventId(&self.id, place)),
            kind: event.kind,
            minute: clock.map(|clock| clock.minute),
            added: clock.map(|clock| clock.added).filter(|&added| added > 0),
            earliest: event.when.earliest,
            latest: event.when.latest,
            period: event.when.period,
            player: self.name_of(event.player),
            team: self.team_of(event.side),
            other: self.name_of(event.other),
            other_guessed: event.other_guessed,
            assist: self.name_of(event.assist),
            body: event.body,
            outcome: event.outcome,
            penalty: event.knows(Mark::Penalty).then_some(event.penalty),
            from: event.detail(Detail::From),
            placement: event.detail(Detail::Placement),
            situation: event.detail(Detail::Situation),
            pass: event.detail(Detail::Pass),
            reason: event.detail(Detail::Reason),
            score: event.score,
            opener: event.state.opener,
            equaliser: event.state.equaliser,
            winner: event.state.winner,
            prose_only: event.rests_on_prose(),
            unmarked: event.unmarked(),
            evidence: evidence.collect(),
            game: None,
        }
    }

    /// An event that stands outside its match.
    pub fn lone_event_json<'a>(&'a self, place: usize, event: &'a Event) -> EventJson<'a> {
        EventJson {
            game: Some(self.brief_json()),
            ..self.event_json(place, event)
        }
    }
}

impl Match {
    pub fn whole_json(&self) -> MatchJson<'_> {
        let (players, events) = (0..self.players.len(), self.events.iter().enumerate());
        MatchJson {
            summary: self.summary_json(),
            players: players.map(|place| self.player_json(place)).collect(),
            events: events
                .map(|(place, event)| self.event_json(place, event))
                .collect(),
        }
    }

    pub fn player_json(&self, place: usize) -> PlayerJson<'_> {
        let player = &self.players[place];
        PlayerJson {
            name: &player.name,
            team: self.team_of(player.side),
            number: player.number,
            position: player.position,
            role: player.role,
            minutes: PlayerId::new(place).and_then(|id| self.minutes_played(id)),
            staff: player.is_staff,
            prose_only: player.is_from_prose,
            game: None,
        }
    }

    /// A player who stands outside his match.
    pub fn lone_player_json(&self, place: usize) -> PlayerJson<'_> {
        PlayerJson {
            game: Some(self.brief_json()),
            ..self.player_json(place)
        }
    }
}
