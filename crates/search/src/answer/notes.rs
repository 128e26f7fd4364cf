//! What a reader must know beside an answer. A note is here only if it could change what the reader concludes.

use std::fmt;

use pressbox_core::model::{Listing, Match, Score};
use pressbox_core::plan::{Field, Level};
use rustc_hash::FxHashSet;
use serde::{Serialize, Serializer};

use super::wording::{counted, list};
use crate::engine::Gap;

#[derive(Clone, Debug, PartialEq)]
pub enum Note {
    // How the question was read.
    /// An assumption, in the English reader's own words.
    Reading(String),
    Respelt {
        typed: String,
        meant: String,
    },
    Aliased {
        typed: String,
        meant: String,
    },
    UnknownWord(String),
    Edition {
        year: i64,
        season: String,
    },
    SeveralNames {
        typed: String,
        names: String,
    },
    /// Germany and West Germany.
    OtherTeams {
        typed: String,
        names: String,
    },
    Namesakes {
        typed: String,
        count: usize,
        names: String,
    },
    OnlyOneWhoPlayed {
        typed: String,
        name: String,
    },
    BestKnown {
        typed: String,
        name: String,
        matches: usize,
        others: String,
    },
    OneCareer {
        name: String,
        teams: String,
    },
    /// Another way to read the question, and its answer.
    OtherReading {
        meaning: String,
        query: String,
        answer: String,
    },

    // What the archive lacks.
    DamagedCopies(String),
    NotAllOfHistory,
    Incomplete(Shortfall),
    Undated(usize),
    Gap {
        gap: Gap,
        matches: usize,
    },
    LeftOut {
        gap: Gap,
        count: usize,
        noun: &'static str,
    },
    /// The rows that are in no line of a breakdown.
    Ungrouped {
        count: usize,
        noun: &'static str,
        keys: Vec<Field>,
    },
    /// How many of the matches come from a table of goals alone.
    NoGoalless(usize),
    KnownFromScore(usize),
    UnknownResults(usize),
    GuessedReplacements,
    /// Some rows are in more than one line of a breakdown.
    InSeveralLines {
        count: usize,
        noun: &'static str,
    },
    /// What reconciling a match found, such as two reports that differ.
    OfMatch(String),

    // How the figure was worked out.
    FromTotals,
    /// A side's field was asked of a player, and his own events were counted.
    OwnFigure(Field),
    TeamFigure(Field),
    /// The rules that were used, in words.
    Rules(String),
    Deducted(String),
    NotYetDeducted(String),
    BeforeDeductions,
    PlayOffsLeftOut(usize),
    PartOfSeason,
    RankedApart,

    Pooled(Field),
    PooledCategories,
    ShootoutsDecide {
        as_draws: f64,
    },
    ShootoutsDrawn {
        matches: usize,
        won: Option<usize>,
    },
    Awarded {
        title: String,
        on_pitch: Option<Score>,
    },
    ManyAwarded(usize),
    AwardedWithoutScore(usize),
    UndecidedLeftOut(String),
    UndecidedIncluded(String),
    NeutralGrounds,
    FinalsLeftOut,
    /// A rate was asked of only the rows that give a field.
    OnlyWhereGiven(Field),
}

/// The lists that some of an answer's matches lack.
#[derive(Clone, Debug, PartialEq)]
pub struct Shortfall {
    pub lists: Vec<Listing>,
    pub covered: usize,
    pub total: usize,
}

fn in_full(listing: Listing) -> &'static str {
    match listing {
        Listing::Goals => "every goal",
        Listing::Cards => "every card",
        Listing::Substitutions => "every substitution",
        Listing::Plays => "every shot, foul and corner",
        Listing::Lineups => "full line-ups",
    }
}

/// To follow "the reports".
impl fmt::Display for Shortfall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lists = list(&self.lists.iter().copied().map(in_full).collect::<Vec<_>>());
        match (self.covered, self.total) {
            (0, 1) => write!(f, "do not give {lists} for this match"),
            (0, total) => write!(f, "do not give {lists} for any of these {total} matches"),
            (covered, total) => write!(
                f,
                "give {lists} for only {covered} of these {total} matches"
            ),
        }
    }
}

/// "give the minute", to follow "the reports do not".
pub(super) fn failing(gap: Gap) -> String {
    let words = match gap {
        Gap::Field(Field::Penalty) => "say which goals were penalties",
        Gap::Field(Field::Kind) => "say which goals were own goals",
        Gap::Field(Field::Shootout) => "say whether there was a shoot-out",
        Gap::Field(Field::GoldenGoal) => "say whether a golden goal ended the match",
        Gap::Field(Field::SpeakerRole) => "say whether the speaker is a manager or a player",
        Gap::Field(Field::Assist) => "give assists",
        Gap::Field(Field::Added) => "give added time",
        Gap::Field(Field::Played) => "say who played",
        Gap::Field(Field::Player) => "name the player",
        Gap::Field(Field::Other) => "name the other player involved",
        Gap::Field(Field::Team) => "say which team it was",
        Gap::Field(Field::Body) => "say whether it was with the head or a foot",
        Gap::Field(Field::Situation) => "say how the chance came about",
        Gap::Field(Field::From) => "say where the shot was from",
        Gap::Field(Field::Placement) => "say where the shot went",
        Gap::Field(Field::Side) => "say who was at home",
        Gap::Field(Field::State) => "give the order of the goals",
        Gap::Field(Field::Finish) => {
            "include that edition's final, or the whole of that league season"
        }
        Gap::Field(field) => return format!("give the {}", field.noun()),
        Gap::List(listing) => return format!("give {}", in_full(listing)),
        Gap::CountedScore => "state the score",
        Gap::Order => "say which came first",
        Gap::KickOff => "say which match of a day came first",
        Gap::LocalDate => "give the date at the ground, only by UTC or as the day of publication",
        Gap::Duplicate => "show whether it is another match",
        Gap::TeamName => "show which team a name means",
        Gap::Rule(_) => "settle it under the competition's rules",
    };
    words.into()
}

/// The field that another is worked out from: the minute, for a quarter of an hour.
fn source_of(field: Field) -> Field {
    match Gap::of(field) {
        Gap::Field(source) => source,
        _ => field,
    }
}

fn matches(count: usize) -> String {
    counted(count as i64, "match")
}

fn write_gap(gap: Gap, matches: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    match gap {
        Gap::Rule(rule) => f.write_str(super::rules::depends_on(rule)),
        Gap::Order => write!(f, "What the reports leave out could change the order."),
        Gap::KickOff => write!(
            f,
            "Some matches kicked off together, or on one day at times that are not given; ties are kept."
        ),
        Gap::LocalDate => write!(
            f,
            "The date of {matches} is by UTC or is the day of publication; at the ground it may have been the day before."
        ),
        Gap::Duplicate => write!(
            f,
            "{matches} here may be the same match as another; `pressbox doubts` says why."
        ),
        Gap::TeamName => write!(
            f,
            "In {matches}, a team has a name that another shares or may go by. An alias or a competition would settle it."
        ),
        Gap::CountedScore => write!(
            f,
            "In {matches}, the score is only a count of the goals that the reports mention."
        ),
        Gap::Field(field) if field.level() <= Level::Side => {
            write!(f, "For {matches}, the reports do not {}.", failing(gap))
        }
        _ => write!(
            f,
            "In {matches}, the reports do not always {}.",
            failing(gap)
        ),
    }
}

impl fmt::Display for Note {
    #[rustfmt::skip]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use self::Note::*;
        match self {
            Reading(text) | OfMatch(text) | Rules(text) => f.write_str(text),
            Respelt { typed, meant } => write!(f, "Read \"{typed}\" as \"{meant}\"."),
            Aliased { typed, meant } => write!(f, "Read \"{typed}\" as \"{meant}\", by an alias."),
            UnknownWord(word) => write!(f, "No report has the word \"{word}\"."),
            Edition { year, season } => write!(f, "Took {year} as the {season} edition, which ended in that year."),
            SeveralNames { typed, names } => write!(f, "\"{typed}\" takes in {names}."),
            OtherTeams { typed, names } => write!(f, "{typed} does not include {names}."),
            Namesakes { typed, count, names } => write!(f, "\"{typed}\" fits {count} players: {names}."),
            OnlyOneWhoPlayed { typed, name } => write!(f, "Took \"{typed}\" as {name}, the only one of that name who played."),
            BestKnown { typed, name, matches, others } => write!(f, "Took \"{typed}\" as {name}, who is in {matches} matches. It also fits {others}."),
            OneCareer { name, teams } => write!(f, "{name} is taken as one person at {teams}."),
            OtherReading { meaning, query, answer } => write!(f, "If you meant {meaning}: {answer} Ask `{query}`."),

            DamagedCopies(files) => write!(f, "The stored copy of {files} is damaged, so this may leave something out; index it again or restore a backup."),
            NotAllOfHistory => write!(f, "The archive may not hold every match that there has been."),
            Incomplete(shortfall) => write!(f, "The reports {shortfall}."),
            Undated(count) => write!(f, "Left out {}, which may or may not be of that time.", counted(*count as i64, "undated match")),
            Gap { gap, matches: count } => write_gap(*gap, &matches(*count), f),
            LeftOut { gap, count, noun } => write!(f, "Left out {} that might or might not fit: the reports do not {}.", counted(*count as i64, noun), failing(*gap)),
            Ungrouped { count, noun, keys } => {
                let keys: Vec<String> = keys.iter().map(|&key| source_of(key).noun()).collect();
                write!(f, "The breakdown leaves out {} for which the reports give no {}.", counted(*count as i64, noun), keys.join(" or no "))
            }
            InSeveralLines { count, noun } => write!(f, "The breakdown has {} in more than one line.", counted(*count as i64, noun)),
            NoGoalless(count) => write!(f, "A table of goals, which has no 0-0 draws, is the only source of {}. Index the results too.", matches(*count)),
            KnownFromScore(1) => write!(f, "1 of these is known only from the score."),
            KnownFromScore(count) => write!(f, "{count} of these are known only from the score."),
            UnknownResults(count) => write!(f, "The result of {} is unknown, and is none of won, drawn and lost.", matches(*count)),
            GuessedReplacements => write!(f, "In a change of several players, the source guessed who replaced whom."),

            FromTotals => write!(f, "This is from each side's totals, since the reports do not list every event."),
            OwnFigure(field) => write!(f, "Took `{field}` as the player's own. For the team's, ask it of `of:sides with:NAME`."),
            TeamFigure(field) => write!(f, "`{field}` is a figure of the whole {}, and not of one player.", if field.level() == Level::Side { "team" } else { "match" }),
            FinalsLeftOut => write!(f, "A home or away record leaves out a tournament's finals."),
            OnlyWhereGiven(field) => write!(f, "Reports may give the {} only when it is worth a mention, so this may not hold of the rest.", field.noun()),

            Deducted(which) => write!(f, "Points were deducted: {which}."),
            NotYetDeducted(which) => write!(f, "This is before the points deducted that season: {which}."),
            BeforeDeductions => write!(f, "This is before any deductions of points, which are not known."),
            PlayOffsLeftOut(count) => write!(f, "Play-offs earn no points and are in no table, so this leaves out {}.", matches(*count)),
            PartOfSeason => write!(f, "The archive holds only part of the season or group."),
            RankedApart => write!(f, "Some of these teams never meet, so each league or group is ranked by itself."),
            Pooled(field) => write!(f, "This takes several {field}s together; each:{field} keeps them apart."),
            PooledCategories => write!(f, "This takes men's, women's or youth teams of one name together; category: keeps them apart."),
            ShootoutsDecide { as_draws } => write!(f, "This goes by who won any shoot-out. With those matches as draws, it is {as_draws}."),
            ShootoutsDrawn { matches, won } => {
                let split = won.map(|won| format!(": {won} won and {} lost", matches - won));
                write!(f, "A match that went to a shoot-out counts as drawn ({}{}).", counted(*matches as i64, "shoot-out"), split.unwrap_or_default())
            }
            Awarded { title, on_pitch } => {
                let played = on_pitch.map(|[home, away]| format!(", after {home}-{away} on the pitch"));
                write!(f, "The result of {title} stands{}; the goals that were scored stay on record.", played.unwrap_or_default())
            }
            ManyAwarded(count) => write!(f, "In {count} matches an awarded result stands, and the goals that were scored stay on record; status:awarded lists them."),
            AwardedWithoutScore(count) => write!(f, "The reports give no score for {} that a ruling awarded, so that is in counts of matches and in no result or table; status:awarded lists them.", matches(*count)),
            UndecidedLeftOut(which) => write!(f, "Left out, for want of a result: {which}."),
            UndecidedIncluded(which) => write!(f, "This includes what happened in {which}, though there was no result."),
            NeutralGrounds => write!(f, "Matches on neutral grounds are neither home nor away."),
        }
    }
}

impl Note {
    /// What reconciling a match found about the event at this place in it.
    pub(super) fn of_event<E>(game: &Match<E>, place: usize) -> impl Iterator<Item = Note> {
        let own = game
            .notes
            .iter()
            .filter(move |note| note.event == Some(place as u32));
        own.map(|note| Note::OfMatch(note.text.clone()))
    }
}

impl Serialize for Note {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// An answer's notes in the order that they are shown, each once.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(transparent)]
pub struct Notes {
    all: Vec<Note>,
    /// Their words. A long list can bring a note for each of its events.
    #[serde(skip)]
    said: FxHashSet<String>,
}

impl Notes {
    pub fn push(&mut self, note: Note) {
        if self.said.insert(note.to_string()) {
            self.all.push(note);
        }
    }

    /// Puts these before the rest: how a question was read matters more than any gap in its answer.
    pub fn lead_with(&mut self, notes: impl IntoIterator<Item = Note>) {
        *self = notes.into_iter().chain(std::mem::take(self)).collect();
    }

    pub fn retain(&mut self, stays: impl FnMut(&Note) -> bool) {
        *self = std::mem::take(self).into_iter().filter(stays).collect();
    }
}

impl std::ops::Deref for Notes {
    type Target = [Note];

    fn deref(&self) -> &[Note] {
        &self.all
    }
}

impl Extend<Note> for Notes {
    fn extend<I: IntoIterator<Item = Note>>(&mut self, notes: I) {
        notes.into_iter().for_each(|note| self.push(note));
    }
}

impl FromIterator<Note> for Notes {
    fn from_iter<I: IntoIterator<Item = Note>>(notes: I) -> Notes {
        let mut all = Notes::default();
        all.extend(notes);
        all
    }
}

impl IntoIterator for Notes {
    type Item = Note;
    type IntoIter = std::vec::IntoIter<Note>;

    fn into_iter(self) -> Self::IntoIter {
        self.all.into_iter()
    }
}
