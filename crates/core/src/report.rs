//! One report, whatever format it came in.

use serde::{Deserialize, Serialize};

use crate::model::{
    Clock, Coverage, Date, Event, Fixture, Listing, Mark, Marks, Name, Origin, Player, ReportId,
    Side, Status,
};
use crate::names::teams;

/// Fewer letters than this, such as "Report to follow", may be the words of many reports.
const DISTINCT_LETTERS: usize = 200;

/// A line of commentary.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Line {
    pub clock: Option<Clock>,
    pub text: String,
    /// Those whom the feed says took part, as places in the report's players.
    pub people: Vec<usize>,
}

impl Line {
    pub fn new(clock: Option<Clock>, text: impl Into<String>) -> Line {
        Line {
            clock,
            text: text.into(),
            people: Vec::new(),
        }
    }
}

/// An event that a record or a table lists as data, with its people still as names.
#[derive(Clone, Debug)]
pub struct Listed {
    pub event: Event,
    pub team: Option<Name>,
    /// The player, the second player and the assister.
    pub people: [Option<Name>; 3],
    /// It says what is unmarked itself, so the rest of its file has no say.
    pub marks_stated: bool,
}

impl Listed {
    /// The event as the digest takes it.
    fn content(&self) -> impl Serialize {
        let e = &self.event;
        let what = (e.kind, e.when, e.side, e.player, e.other, e.assist);
        let how = (e.body, e.outcome, e.penalty, &e.details, e.score, e.state);
        let quotes = e.evidence.iter().map(|q| (q.report, q.section, &q.quote));
        let quotes: Vec<_> = quotes.collect();
        (what, how, e.other_guessed, quotes, &self.team, &self.people)
    }
}

/// Whose word a report is. Of two that give the same sort of evidence, the earlier here is believed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Authority {
    /// A record that says that it is a correction.
    Correction,
    /// A record with no line-up and no text, which is what a user writes by hand.
    Memo,
    Record,
    Table,
    #[default]
    Publisher,
}

/// Some of the pages of a live text.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Pages {
    /// The publisher's id for the text.
    pub feed: Name,
    pub total: u32,
    /// Each page's number and lines.
    pub held: Vec<(u32, Vec<Line>)>,
}

impl Pages {
    pub fn is_whole(&self) -> bool {
        (1..=self.total).all(|number| self.held.iter().any(|(held, _)| *held == number))
    }

    /// The lines, with each page once and in its place.
    pub fn lines(&mut self) -> Vec<Line> {
        self.held.sort_by_key(|(number, _)| *number);
        self.held.dedup();
        self.held
            .iter()
            .flat_map(|(_, lines)| lines.iter().cloned())
            .collect()
    }
}

#[derive(Clone, Debug, Default)]
pub struct Report {
    pub origin: Origin,
    /// Which member of a zip, part of an e-mail or story of a text it is from. Each counts as a file of its own.
    pub part: Option<Name>,
    pub authority: Authority,
    /// The publisher's id for the match, such as `espn-633850`.
    pub match_id: Option<Name>,
    /// The id of the exported match that this record is.
    pub exported_id: Option<Name>,
    pub fixture: Fixture,
    /// Wrong dates that other reports give to this match.
    pub misdated: Vec<Date>,
    /// The teams are named in no particular order.
    pub home_unknown: bool,
    /// It is made of a table's rows.
    pub is_from_rows: bool,
    /// The score is a count of the goals listed.
    pub score_counted: bool,
    pub title: Option<String>,
    /// Summaries that stand apart from the text. They are searched, and count in neither the id nor the digest.
    pub standfirsts: Vec<String>,
    /// Prose, or a whole page as text.
    pub text: String,
    /// A score header's lists of scorers, under the side that gained.
    pub scorers: Vec<(Side, String)>,
    pub commentary: Vec<Line>,
    /// The commentary is not full for any other list, even if it runs from whistle to whistle.
    pub feed_lists: Option<Coverage>,
    /// Its words are about many matches, whose facts are given apart.
    pub is_background: bool,
    /// Set where the commentary lacks some of its pages.
    pub pages: Option<Pages>,
    /// A publisher's second, shorter feed, and what that lists in full.
    pub key_events: (Vec<Line>, Coverage),
    /// Each with the name of the team.
    pub players: Vec<(Option<Name>, Player)>,
    pub events: Vec<Listed>,
    pub complete: Coverage,
    /// Facts from flags and the file's path, which give way to whatever the report says.
    pub supplied: Fixture,
    /// The details that any event of the report's file has.
    pub marks: Marks,
    /// The season by the rest of its file, where that is not the usual one for its date.
    pub season_in_file: Option<Name>,
}

impl Report {
    pub fn supply(&mut self, supplied: &Fixture) {
        self.supplied = supplied.clone();
        // With one side stated, the other side's flag must not name that same team.
        for side in Side::BOTH {
            let stated = self.fixture.teams[side.other()].as_deref();
            self.supplied.teams[side]
                .take_if(|team| stated.is_some_and(|stated| teams::are_one(team, stated)));
        }
    }

    /// The details that it gives itself.
    pub fn own_marks(&self) -> Marks {
        let inferred = self.events.iter().filter(|listed| !listed.marks_stated);
        let shootout = self.fixture.has_shootout().then_some(Mark::Shootout);
        let goalless = (!self.is_rows_of_goals()).then_some(Mark::Goalless);
        inferred.fold(
            Marks::of(shootout.into_iter().chain(goalless)),
            |marks, listed| marks.union(listed.event.marks),
        )
    }

    fn is_rows_of_goals(&self) -> bool {
        let is_goal = |listed: &Listed| listed.event.kind.listing() == Listing::Goals;
        self.is_from_rows && !self.events.is_empty() && self.events.iter().all(is_goal)
    }

    /// Whether its file would have had the match, had nobody scored.
    pub fn marks_goalless(&self) -> bool {
        self.marks.has(Mark::Goalless) || !self.is_rows_of_goals()
    }

    pub fn has_words(&self) -> bool {
        !self.text.trim().is_empty() || self.title.is_some() || !self.commentary.is_empty()
    }

    pub fn is_blank(&self) -> bool {
        !self.has_words()
            && self.events.is_empty()
            && (self.players.is_empty() || self.match_id.is_none())
            && self.fixture.teams.iter().any(Option::is_none)
    }

    /// From its own letters and digits, so that its path, its flags, its neighbours in the file and the way that its
    /// lines are broken count for nothing. Users keep these ids, so the recipe must never change.
    pub fn id(&self) -> ReportId {
        let mut letters = Vec::with_capacity(self.text.len() + 64);
        let lines = self.commentary.iter().map(|line| &line.text);
        for words in self.title.iter().chain([&self.text]).chain(lines) {
            add_letters(words, &mut letters);
        }
        if letters.len() < DISTINCT_LETTERS {
            for label in self.labels() {
                letters.push(b'|');
                add_letters(&label, &mut letters);
            }
        }
        ReportId::from_number(xxhash_rust::xxh3::xxh3_64(&letters))
    }

    /// What tells a report with few words from others: its own record id, teams and date.
    fn labels(&self) -> impl Iterator<Item = String> {
        fn written(label: Option<impl ToString>) -> String {
            label.map(|label| label.to_string()).unwrap_or_default()
        }
        let fixture = &self.fixture;
        // A story's record is only its place in the file, and a part's name is a path.
        let is_story = self.authority == Authority::Publisher && !self.text.is_empty();
        let record = self.origin.record.as_deref().filter(|_| !is_story);
        let part = self.part.as_deref().unwrap_or_default();
        let record = record.map(|record| record.strip_prefix(part).unwrap_or(record));
        let [home, away] = fixture.teams.each_ref().map(Option::as_ref);
        let occasion = match fixture.date {
            Some(date) => vec![date.to_string()],
            None => vec![
                written(fixture.competition.as_ref()),
                written(fixture.season.as_ref()),
                written(fixture.stage.as_ref()),
                written(fixture.score.map(|[home, away]| format!("{home}v{away}"))),
                written(
                    self.events
                        .first()
                        .and_then(|first| first.people[0].as_ref()),
                ),
                written(self.players.first().map(|(_, first)| &first.name)),
            ],
        };
        [written(record), written(home), written(away)]
            .into_iter()
            .chain(occasion)
    }

    /// Of the report's content, so it is equal for a copy under another name. An undated match's id is
    /// made from it, so these fields and their order must never change. A new field joins `later_content`,
    /// which counts only where it is set.
    pub fn digest(&self) -> u64 {
        let lines: Vec<_> = self
            .commentary
            .iter()
            .map(|line| (line.clock, &line.text))
            .collect();
        let players = self
            .players
            .iter()
            .map(|(team, p)| (team, &p.name, p.side, p.number, p.position, p.role));
        let events = self.events.iter().map(Listed::content);
        let fixture = &self.fixture;
        let is_postponed = fixture.status == Some(Status::Postponed);
        let flags = (
            self.home_unknown,
            self.score_counted,
            fixture.extra_time,
            is_postponed,
        );
        let words = (&self.title, &self.text, &self.scorers, lines);
        let lists = (
            players.collect::<Vec<_>>(),
            events.collect::<Vec<_>>(),
            self.complete,
        );
        let first = (
            &self.match_id,
            &self.exported_id,
            facts(fixture),
            flags,
            words,
            lists,
            facts(&self.supplied),
        );
        let room = Vec::with_capacity(256 + self.text.len() + 128 * self.commentary.len());
        let mut bytes = postcard::to_extend(&first, room).unwrap_or_default();
        let later = postcard::to_stdvec(&self.later_content()).unwrap_or_default();
        if later.iter().any(|&byte| byte != 0) {
            bytes.extend(later);
        }
        xxhash_rust::xxh3::xxh3_64(&bytes)
    }

    /// The fields that count in the digest only where one of them is set.
    fn later_content(&self) -> impl Serialize {
        let fixture = &self.fixture;
        (
            fixture.status.filter(|&status| status != Status::Finished),
            fixture.neutral.filter(|&neutral| neutral),
            (
                fixture.on_pitch,
                fixture.shootout_winner,
                fixture.leg,
                fixture.aggregate,
                fixture.half_time,
            ),
            (&fixture.totals, fixture.golden_goal, &self.key_events.0),
            (&self.misdated, self.authority == Authority::Correction),
        )
    }
}

fn add_letters(text: &str, letters: &mut Vec<u8>) {
    /// Each ASCII letter and digit in lower case, and 0 for the rest.
    const KEPT: [u8; 256] = {
        let (mut kept, mut byte) = ([0; 256], 0u8);
        while byte.is_ascii() {
            if byte.is_ascii_alphanumeric() {
                kept[byte as usize] = byte.to_ascii_lowercase();
            }
            byte += 1;
        }
        kept
    };
    let (mut end, mut rest) = (letters.len(), text);
    letters.resize(end + text.len(), 0);
    loop {
        let mut plain = 0;
        // Every byte is written and only some are kept, since a branch at each space is slow.
        for byte in rest.bytes().take_while(u8::is_ascii) {
            letters[end] = KEPT[usize::from(byte)];
            end += usize::from(KEPT[usize::from(byte)] != 0);
            plain += 1;
        }
        let mut others = rest[plain..].chars();
        match others.next() {
            Some(letter) if letter.is_alphanumeric() => {
                end += letter.encode_utf8(&mut letters[end..]).len();
            }
            Some(_) => {}
            None => return letters.truncate(end),
        }
        rest = others.as_str();
    }
}

/// A fixture as the digest takes it.
fn facts(f: &Fixture) -> impl Serialize {
    let setting = (f.date, f.category, &f.competition, &f.season, &f.stage);
    let place = (&f.venue, &f.city, &f.country, f.attendance, &f.referee);
    (
        setting,
        place,
        &f.teams,
        f.score,
        f.shootout,
        &f.managers,
        &f.formations,
    )
}

/// Whether a line of text pasted from a web page is the site's, and no part of the story: a menu, a notice or a link.
pub fn is_page_furniture(line: &str) -> bool {
    const OPENINGS: [&str; 7] = [
        "skip to ",
        "read more",
        "share on ",
        "share this ",
        "we use cookies",
        "this site uses cookies",
        "advertisement",
    ];
    let opens = |opening: &&str| {
        line.get(..opening.len())
            .is_some_and(|own| own.eq_ignore_ascii_case(opening))
    };
    let is_menu = || line.matches(" | ").count() > 2 && !line.contains(char::is_numeric);
    line.len() < 160 && (OPENINGS.iter().any(opens) || is_menu())
}
