//! The fields of the syntax, and how their values are written.

use crate::model::{
    Body, Category, Clock, Date, Keyword, Kind, Listing, Outcome, Period, Position, Role,
    ScoreBasis, Side, keywords,
};
use crate::names::Round;

/// What a field describes, from the coarsest. A row has the fields of its own level and those above it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Level {
    Match,
    Side,
    Player,
    Event,
}

keywords!(Verdict { Won = "won", Drawn = "drawn", Lost = "lost" });
keywords!(Standing { Behind = "behind", Level = "level", Ahead = "ahead" });

// In order of level.
keywords!(Field {
    Match = "match", Home = "home", Away = "away", Competition = "competition", Season = "season", Stage = "stage",
    Round = "round", Venue = "venue", City = "city", Country = "country", Referee = "referee", Category = "category",
    Date = "date", Year = "year", Month = "month", Day = "day", Attendance = "attendance", Goals = "goals", Score = "score",
    ExtraTime = "extra_time", Shootout = "shootout", HomeKnown = "home_known", ScoreBasis = "score_basis",
    Complete = "complete",

    Team = "team", Opponent = "opponent", Manager = "manager", Side = "side", Result = "result", Scored = "scored",
    Conceded = "conceded", Margin = "margin", Finish = "finish", Trailed = "trailed", Led = "led",
    ScoredFirst = "scored_first",

    Player = "player", Appearance = "appearance", Role = "role", Number = "number", Position = "position",
    Played = "played", Minutes = "minutes",

    Kind = "kind", Minute = "minute", Added = "added", Clock = "clock", Earliest = "earliest", Latest = "latest",
    Interval = "interval", Period = "period", HalfTime = "half_time", Other = "other", Assist = "assist",
    Involved = "involved", Body = "body", Outcome = "outcome", Penalty = "penalty", From = "from",
    Placement = "placement", Situation = "situation", Pass = "pass", Reason = "reason", Opener = "opener",
    Equaliser = "equaliser", Winner = "winner", State = "state", Men = "men", OpponentMen = "opponent_men",
    ProseOnly = "prose_only", Text = "text",
});

/// Numbers from `low` to `high`, inclusive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Span {
    pub low: i64,
    pub high: i64,
}

impl Span {
    pub fn only(value: i64) -> Span {
        Span {
            low: value,
            high: value,
        }
    }

    pub fn at_least(low: i64) -> Span {
        Span {
            low,
            high: i64::MAX,
        }
    }

    pub fn at_most(high: i64) -> Span {
        Span {
            low: i64::MIN,
            high,
        }
    }

    pub fn holds(self, value: i64) -> bool {
        self.low <= value && value <= self.high
    }
}

const INTERVALS: [&str; 8] = [
    "1-15", "16-30", "31-45", "46-60", "61-75", "76-90", "91-105", "106-120",
];

fn words<T: Keyword>() -> Vec<&'static str> {
    T::ALL.iter().map(|value| value.word()).collect()
}

impl Field {
    pub fn level(self) -> Level {
        [
            (Field::Kind, Level::Event),
            (Field::Player, Level::Player),
            (Field::Team, Level::Side),
        ]
        .into_iter()
        .find_map(|(first, level)| (self >= first).then_some(level))
        .unwrap_or(Level::Match)
    }

    pub fn is_person(self) -> bool {
        matches!(
            self,
            Field::Player | Field::Other | Field::Assist | Field::Involved
        )
    }

    pub fn is_team(self) -> bool {
        matches!(
            self,
            Field::Team | Field::Opponent | Field::Home | Field::Away
        )
    }

    /// Holds a report's own description of an event.
    pub fn is_detail(self) -> bool {
        (Field::From..=Field::Reason).contains(&self)
    }

    /// Holds words, not a number or a keyword.
    #[inline]
    pub fn is_text(self) -> bool {
        use Field::{
            Appearance, City, Competition, Country, Manager, Match, Referee, Season, Stage, Text,
            Venue,
        };
        self.is_person()
            || self.is_team()
            || self.is_detail()
            || matches!(
                self,
                Match
                    | Competition
                    | Season
                    | Stage
                    | Venue
                    | City
                    | Country
                    | Referee
                    | Manager
                    | Appearance
                    | Text
            )
    }

    /// The keywords that the field can hold. A keyword's number is its place here.
    pub fn keywords(self) -> Vec<&'static str> {
        use Field::{
            Equaliser, ExtraTime, HalfTime, HomeKnown, Led, Opener, Penalty, Played, ProseOnly,
            ScoredFirst, Shootout, Trailed, Winner,
        };
        match self {
            Field::Kind => words::<Kind>(),
            Field::Period => words::<Period>(),
            Field::Body => words::<Body>(),
            Field::Outcome => words::<Outcome>(),
            Field::Role => words::<Role>(),
            Field::Position => words::<Position>(),
            Field::Side => words::<Side>(),
            Field::Result => words::<Verdict>(),
            Field::State => words::<Standing>(),
            Field::Round => words::<Round>(),
            Field::Category => words::<Category>(),
            Field::ScoreBasis => words::<ScoreBasis>(),
            Field::Complete => words::<Listing>(),
            Field::Interval => INTERVALS.into(),
            ExtraTime | Shootout | HomeKnown | Trailed | Led | ScoredFirst | Played | HalfTime
            | Penalty | Opener | Equaliser | Winner | ProseOnly => {
                vec!["false", "true"]
            }
            _ => Vec::new(),
        }
    }

    /// The numbers that one written value stands for: `2022-11` is all of November.
    pub(super) fn read(self, text: &str) -> Option<Span> {
        let keywords = self.keywords();
        if !keywords.is_empty() {
            let plain = |word: &str| word.to_ascii_lowercase().replace([' ', '-'], "_");
            let text = match plain(text) {
                yes if yes == "yes" => "true".into(),
                no if no == "no" => "false".into(),
                text => text,
            };
            return keywords
                .iter()
                .position(|word| plain(word) == text)
                .map(|place| Span::only(place as i64));
        }
        let number = |text: &str| text.parse::<i32>().ok().map(i64::from);
        match (self, &text.split('-').collect::<Vec<_>>()[..]) {
            (Field::Clock, _) => Clock::parse(text)
                .map(|clock| Span::only(i64::from(clock.minute) * 100 + i64::from(clock.added))),
            (Field::Score, [home, away]) => Some(Span::only(
                number(home).filter(|&n| n < 100)? * 100 + number(away).filter(|&n| n < 100)?,
            )),
            (Field::Score, _) => None,
            (Field::Date, [year]) if year.len() == 4 => {
                let day =
                    |month, day| Some(Date::new(year.parse().ok()?, month, day)?.number().into());
                Some(Span {
                    low: day(1, 1)?,
                    high: day(12, 31)?,
                })
            }
            (Field::Date, [year, month]) => {
                let (year, month) = (year.parse().ok()?, month.parse().ok()?);
                let last = (28..=31)
                    .rev()
                    .find_map(|day| Date::new(year, month, day))?;
                Some(Span {
                    low: Date::new(year, month, 1)?.number().into(),
                    high: last.number().into(),
                })
            }
            (Field::Date, _) => Date::parse(text).map(|date| Span::only(date.number().into())),
            _ => number(text.trim_end_matches(['\'', '’'])).map(Span::only),
        }
    }

    pub fn write(self, value: i64) -> String {
        match self {
            Field::Clock if value % 100 != 0 => format!("{}+{}", value / 100, value % 100),
            Field::Clock => (value / 100).to_string(),
            Field::Score => format!("{}-{}", value / 100, value % 100),
            Field::Date => format!(
                "{:04}-{:02}-{:02}",
                value / 10_000,
                value / 100 % 100,
                value % 100
            ),
            _ => self
                .keywords()
                .get(value as usize)
                .map_or_else(|| value.to_string(), |word| word.to_string()),
        }
    }

    /// Whether a value written by `write` can be read back.
    pub(super) fn can_write(self, value: i64) -> bool {
        self.read(&self.write(value)) == Some(Span::only(value))
    }
}
