//! The one table of fields. The syntax, its errors and completions, and the manual all read it.

use std::fmt;

use crate::article::Made;
use crate::model::{
    Body, Category, Detail, Keyword, Kind, Listing, Outcome, Period, Position, Role, ScoreBasis,
    Side, Status, Total, keywords,
};
use crate::names::{CompetitionKind, Round};

/// What a field describes, from the coarsest. A row has the fields of its own level and above.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Match,
    Side,
    Player,
    Event,
}

/// The type of a field's values.
#[derive(Clone, Copy)]
pub enum Holds {
    Person,
    Team,
    /// The name of anything else.
    Label,
    /// A report's own description of an event.
    Detail,
    /// Words of a quote.
    Text,
    Flag,
    /// One of these words, held as its place among them.
    Keyword(fn() -> Vec<&'static str>),
    /// A number that can be added up, with the least and the most that it can be.
    Amount(i64, i64),
    /// A number that only names or orders: a year, a shirt.
    Ordinal,
    Date,
    Clock,
    Score,
}

/// The part that a field plays in a question.
#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    /// Says which competition or time is meant.
    Setting,
    /// Says whose matches, or which of them, are meant.
    Scope,
    /// Says what happened, so the matches that fail it are still in scope.
    Outcome,
}

/// Whether every row has the field, even if no report gives it.
#[derive(Clone, Copy, PartialEq)]
enum Presence {
    Always,
    Optional,
}

struct Spec {
    word: &'static str,
    holds: Holds,
    part: Part,
    presence: Presence,
    noun: &'static str,
    about: &'static str,
}

keywords!(Verdict { Won = "won", Drawn = "drawn", Lost = "lost" });
keywords!(Standing { Behind = "behind", Level = "level", Ahead = "ahead" });
keywords!(SpeakerRole { Manager = "manager", Player = "player" });
keywords!(Weekday {
    Monday = "monday",
    Tuesday = "tuesday",
    Wednesday = "wednesday",
    Thursday = "thursday",
    Friday = "friday",
    Saturday = "saturday",
    Sunday = "sunday",
});

keywords!(
    /// The fields that follow from the score, and so can be read at any moment of a match.
    Scoreline {
        Score = "score",
        Goals = "goals",
        Scored = "scored",
        Conceded = "conceded",
        Margin = "margin",
        Result = "result",
        Points = "points",
    }
);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Moment {
    HalfTime,
    /// The end of this minute, with any time added to it.
    Minute(u8),
}

fn words<T: Keyword>() -> Vec<&'static str> {
    T::ALL.iter().map(|value| value.word()).collect()
}

/// A postponed match is never indexed.
fn statuses() -> Vec<&'static str> {
    words::<Status>()[..Status::Postponed as usize].into()
}

fn intervals() -> Vec<&'static str> {
    "1-15 16-30 31-45 46-60 61-75 76-90 91-105 106-120"
        .split(' ')
        .collect()
}

const ANY: i64 = i64::MAX;

macro_rules! fields {
    ($($name:ident $word:literal $level:ident $part:ident $presence:ident $holds:expr, $noun:literal $about:literal;)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(u8)]
        pub enum Field {
            $($name,)+
            /// `margin@60`, `score@ht`.
            At(Scoreline, Moment),
        }

        impl Field {
            pub const ALL: &'static [Field] = &[$(Field::$name),+];

            fn of_word(word: &str) -> Option<Field> {
                match word {
                    $($word => Some(Field::$name),)+
                    _ => None,
                }
            }

            #[inline(always)]
            fn place(self) -> usize {
                match self {
                    $(Field::$name => Place::$name as usize,)+
                    Field::At(line, _) => Field::place_at(line),
                }
            }

            /// Apart, so that `place` is small enough to go into the loops over rows.
            #[cold]
            fn place_at(line: Scoreline) -> usize {
                line.field().place()
            }
        }

        enum Place { $($name),+ }

        /// What the loops over rows ask. As constants, these cost nothing where the field is known to the compiler.
        const LEVELS: &[Level] = &[$(Level::$level),+];
        const ARE_PERSONS: &[bool] = { use Holds::*; &[$(matches!($holds, Person)),+] };
        const ARE_TEAMS: &[bool] = { use Holds::*; &[$(matches!($holds, Team)),+] };

        static SPECS: [Spec; Field::ALL.len()] = {
            use Holds::*;
            [$(Spec {
                word: $word,

                holds: $holds,
                part: Part::$part,
                presence: Presence::$presence,
                noun: $noun,
                about: $about,
            }),+]
        };
    };
}

fields! {
    Match       "match"       Match Scope   Always   Label,  "match" "the match's id";
    Home        "home"        Match Scope   Always   Team,   "home team" "the team at home";
    Away        "away"        Match Scope   Always   Team,   "away team" "the visitors";
    Competition "competition" Match Setting Always   Label,  "competition" "the competition, by any of its names";
    CompetitionKind "competition_kind" Match Setting Always Keyword(words::<CompetitionKind>), "kind of competition" "what sort of competition it is";
    Season      "season"      Match Setting Always   Label,  "season" "`2015-16`, or a tournament's edition; by the date where no report says";
    Stage       "stage"       Match Scope   Always   Label,  "stage" "the stage, in the report's own words";
    Round       "round"       Match Scope   Optional Keyword(words::<Round>), "round" "the stage, however it is spelt";
    Venue       "venue"       Match Scope   Always   Label,  "venue" "the ground";
    City        "city"        Match Scope   Always   Label,  "city" "where it was played";
    Country     "country"     Match Scope   Always   Label,  "country" "where it was played";
    Referee     "referee"     Match Scope   Always   Label,  "referee" "the referee";
    Category    "category"    Match Scope   Always   Keyword(words::<Category>), "category" "whose football";
    Date        "date"        Match Setting Always   Date,   "date" "`2022`, `2022-11` or `2022-11-20`";
    Year        "year"        Match Setting Always   Ordinal, "year" "the calendar year";
    Decade      "decade"      Match Setting Always   Ordinal, "decade" "the decade's first year";
    Month       "month"       Match Scope   Always   Ordinal, "month" "1 to 12, or its name";
    YearMonth   "year_month"  Match Setting Always   Ordinal, "month" "one month of one year, as `2022-11`";
    Day         "day"         Match Scope   Always   Ordinal, "day" "the day of the month";
    Weekday     "weekday"     Match Scope   Always   Keyword(words::<Weekday>), "weekday" "the day of the week";
    Attendance  "attendance"  Match Scope   Always   Amount(0, ANY), "attendance" "the crowd";
    Goals       "goals"       Match Outcome Always   Amount(0, ANY), "goals" "both teams' goals; `goals:>2.5` is three or more";
    Score       "score"       Match Outcome Always   Score,  "score" "`2-1`, home first";
    BothScored  "both_scored" Match Outcome Always   Flag,   "both teams scoring" "each team scored";
    ExtraTime   "extra_time"  Match Scope   Always   Flag,   "extra time" "it went to extra time";
    Shootout    "shootout"    Match Scope   Always   Flag,   "shoot-out" "it went to a shoot-out";
    GoldenGoal  "golden_goal" Match Scope   Always   Flag,   "golden goal" "a goal in extra time ended it";
    Leg         "leg"         Match Scope   Optional Ordinal, "leg" "1 or 2, in a tie of two legs";
    Aggregate   "aggregate"   Match Outcome Optional Score,  "aggregate" "after a second leg, with its home team first";
    Status      "status"      Match Scope   Always   Keyword(statuses), "status" "how it ended. One with no result is a row of `matches` or `sides` only where this or `match` is asked for";
    Neutral     "neutral"     Match Scope   Always   Flag,   "neutral ground" "a report marks the ground as neutral";
    HomeKnown   "home_known"  Match Scope   Always   Flag,   "known home team" "a report says who was at home";
    ScoreBasis  "score_basis" Match Scope   Optional Keyword(words::<ScoreBasis>), "score basis" "how the score is known";
    Complete    "complete"    Match Scope   Optional Keyword(words::<Listing>), "complete lists" "what the reports list in full";
    Mentions    "mentions"    Match Outcome Always   Text,   "mention" "words anywhere in its reports";

    Team           "team"            Side Scope   Always   Team,  "team" "the team";
    Opponent       "opponent"        Side Scope   Always   Team,  "opponent" "the other team";
    Manager        "manager"         Side Scope   Always   Label, "manager" "the team's manager";
    Side           "side"            Side Scope   Always   Keyword(words::<Side>), "side" "where the team played, which on a neutral ground is neither";
    Result         "result"          Side Outcome Always   Keyword(words::<Verdict>), "result" "by the score, then by any shoot-out";
    WonShootout    "won_shootout"    Side Outcome Optional Flag,  "shoot-out won" "it won the shoot-out, whatever the score of that leg";
    Points         "points"          Side Outcome Always   Amount(0, 3), "points" "by the score alone and [the competition's rules](rules.md). A play-off has none";
    Dropped        "dropped"         Side Outcome Always   Amount(0, 3), "points dropped" "a win's points less those taken";
    Scored         "scored"          Side Outcome Always   Amount(0, ANY), "goals scored" "goals for";
    Conceded       "conceded"        Side Outcome Always   Amount(0, ANY), "goals conceded" "goals against";
    Margin         "margin"          Side Outcome Always   Amount(-ANY, ANY), "margin" "goals for less goals against";
    Finish         "finish"          Side Outcome Optional Amount(1, ANY), "final place" "the team's place, on the match that settled it: a final, a third-place match, or its last of a whole league season";
    Whole          "whole"           Side Scope   Optional Flag,  "whole season" "the archive has every match of its league season or its group";
    Relegated      "relegated"       Side Outcome Optional Flag,  "relegation" "the team went down at the end of that league season";
    Trailed        "trailed"         Side Outcome Always   Flag,  "deficit" "it was behind at some time";
    Led            "led"             Side Outcome Always   Flag,  "lead" "it was ahead at some time";
    BiggestLead    "biggest_lead"    Side Outcome Always   Amount(0, ANY), "biggest lead" "the most goals that it was ahead by";
    BiggestDeficit "biggest_deficit" Side Outcome Always   Amount(0, ANY), "biggest deficit" "the most goals that it was behind by";
    ScoredFirst    "scored_first"    Side Outcome Always   Flag,  "first goal" "it scored the first goal";

    Possession     "possession"       Side Outcome Always Amount(0, 1000), "possession" "its percentage of possession, by the box score";
    Shots          "shots"            Side Outcome Always Amount(0, ANY), "shots" "by the box score";
    ShotsOnTarget  "shots_on_target"  Side Outcome Always Amount(0, ANY), "shots on target" "by the box score";
    Corners        "corners"          Side Outcome Always Amount(0, ANY), "corners" "by the box score";
    Fouls          "fouls"            Side Outcome Always Amount(0, ANY), "fouls" "by the box score";
    Offsides       "offsides"         Side Outcome Always Amount(0, ANY), "offsides" "by the box score";
    Saves          "saves"            Side Outcome Always Amount(0, ANY), "saves" "by the box score";
    Passes         "passes"           Side Outcome Always Amount(0, ANY), "passes" "by the box score";
    PassesCompleted "passes_completed" Side Outcome Always Amount(0, ANY), "completed passes" "by the box score";
    Crosses        "crosses"          Side Outcome Always Amount(0, ANY), "crosses" "by the box score";
    Tackles        "tackles"          Side Outcome Always Amount(0, ANY), "tackles" "by the box score";
    Interceptions  "interceptions"    Side Outcome Always Amount(0, ANY), "interceptions" "by the box score";
    Clearances     "clearances"       Side Outcome Always Amount(0, ANY), "clearances" "by the box score";
    YellowCards    "yellow_cards"     Side Outcome Always Amount(0, ANY), "yellow cards" "by the box score";
    RedCards       "red_cards"        Side Outcome Always Amount(0, ANY), "red cards" "by the box score";
    Cards          "cards"            Side Outcome Always Amount(0, ANY), "cards" "yellow and red, by the box score";

    Player     "player"     Player Scope Always Person, "player" "the player; of an event, who did it";
    Appearance "appearance" Player Scope Always Label,  "appearance" "one player in one match; for `by:`, `per:` and `distinct:`";
    Role       "role"       Player Scope Always Keyword(words::<Role>), "role" "a substitute is one who came on";
    Number     "number"     Player Scope Always Ordinal, "shirt number" "the shirt number";
    Position   "position"   Player Scope Always Keyword(words::<Position>), "position" "as the line-up gives it";
    Played     "played"     Player Scope Always Flag,   "appearance" "took any part";
    Minutes    "minutes"    Player Scope Always Amount(0, 120), "minutes" "on the pitch, without added time";

    Kind        "kind"         Event Outcome Always   Keyword(words::<Kind>), "kind" "what happened, where an attempt is a shot that was no goal";
    Minute      "minute"       Event Outcome Always   Amount(0, 150), "minute" "45 for 45+2'";
    Added       "added"        Event Outcome Always   Amount(0, 99), "added time" "2 for 45+2'";
    Clock       "clock"        Event Outcome Always   Clock,  "time" "match time: `clock:>45` includes 45+2'";
    Earliest    "earliest"     Event Outcome Always   Ordinal, "earliest minute" "the first minute that it can have been";
    Latest      "latest"       Event Outcome Always   Ordinal, "latest minute" "the last minute that it can have been";
    Interval    "interval"     Event Outcome Always   Keyword(intervals), "15 minutes" "the quarter of an hour";
    Period      "period"       Event Outcome Always   Keyword(words::<Period>), "period" "the part of the match";
    HalfTime    "half_time"    Event Outcome Always   Flag,   "half-time change" "a substitution at the interval";
    Other       "other"        Event Outcome Optional Person, "second player" "who went off, was fouled, conceded the corner or saved";
    Assist      "assist"       Event Outcome Optional Person, "assist" "who set it up";
    Involved    "involved"     Event Outcome Always   Person, "player" "`player` or `assist`";
    Body        "body"         Event Outcome Always   Keyword(words::<Body>), "body part" "what a shot was hit with";
    Outcome     "outcome"      Event Outcome Always   Keyword(words::<Outcome>), "outcome" "what came of a shot";
    Penalty     "penalty"      Event Outcome Always   Flag,   "penalty" "a shot from the spot, in play";
    From        "from"         Event Outcome Always   Detail, "zone" "where a shot was from, by any words of: very close range, centre of the box, left or right side of the box, left or right side of the six yard box, outside the box, long range, difficult angle, more than 35 yards";
    Placement   "placement"    Event Outcome Always   Detail, "placement" "where a shot went, by any words of: top or bottom left or right corner, centre of the goal, top or high centre of the goal, bar, left or right post, too high, wide left, wide right, high and wide";
    Situation   "situation"    Event Outcome Optional Detail, "situation" "what a shot followed: corner, set piece, direct free kick, fast break";
    Pass        "pass"         Event Outcome Optional Detail, "pass" "how a shot was set up: cross, through ball, headed pass";
    Reason      "reason"       Event Outcome Optional Detail, "reason" "for a card, a change or a delay";
    Opener      "opener"       Event Outcome Always   Flag,   "opening goal" "the match's first goal";
    Equaliser   "equaliser"    Event Outcome Always   Flag,   "equaliser" "a goal that levelled the score";
    Winner      "winner"       Event Outcome Always   Flag,   "winning goal" "the goal that gave a lead never lost";
    State       "state"        Event Outcome Always   Keyword(words::<Standing>), "state of the game" "how the team stood before it";
    Men         "men"          Event Outcome Always   Amount(0, 11), "men" "how many the team had on the pitch";
    OpponentMen "opponent_men" Event Outcome Always   Amount(0, 11), "opponent's men" "how many the opponent had";
    ProseOnly   "prose_only"   Event Outcome Always   Flag,   "prose as the only source" "no data, commentary or line-up has it";
    Text        "text"         Event Outcome Always   Text,   "text" "words of a sentence, a line of commentary or an event's quote";

    Report         "report"          Event Scope Always Label,   "report" "the report's id";
    Title          "title"           Event Scope Always Label,   "headline" "the headline, by words that stand together in it";
    Publisher      "publisher"       Event Scope Always Label,   "publisher" "the paper, site or agency";
    Byline         "byline"          Event Scope Always Label,   "byline" "who wrote it";
    Url            "url"             Event Scope Always Label,   "URL" "its address, or a part of that";
    Published      "published"       Event Scope Always Date,    "date of publication" "the day of publication, written as for `date`";
    PublishedYear  "published_year"  Event Scope Always Ordinal, "year of publication" "the year of publication";
    PublishedMonth "published_month" Event Scope Always Ordinal, "month of publication" "the month of publication, as `2022-11`";
    Made           "made"            Event Scope Always Keyword(words::<Made>), "outcome of reading" "the match that was made of it";
    Speaker        "speaker"         Event Scope Always Text,    "speaker" "who says a sentence, by surname";
    SpeakerRole    "speaker_role"    Event Scope Always Keyword(words::<SpeakerRole>), "speaker's role" "what the speaker is";
}

impl Scoreline {
    #[inline]
    pub fn field(self) -> Field {
        match self {
            Scoreline::Score => Field::Score,
            Scoreline::Goals => Field::Goals,
            Scoreline::Scored => Field::Scored,
            Scoreline::Conceded => Field::Conceded,
            Scoreline::Margin => Field::Margin,
            Scoreline::Result => Field::Result,
            Scoreline::Points => Field::Points,
        }
    }
}

impl Field {
    /// Case does not matter.
    pub fn named(name: &str) -> Option<Field> {
        let name = name.to_ascii_lowercase();
        if let Some((line, moment)) = name.split_once('@') {
            let moment = match moment {
                "ht" | "half_time" => Moment::HalfTime,
                minute => Moment::Minute(minute.parse().ok().filter(|&minute| minute <= 120)?),
            };
            return Some(Field::At(Scoreline::named(line)?, moment));
        }

        match &*name {
            "id" => Some(Field::Match),
            "equalizer" => Some(Field::Equaliser),
            "managers" => Some(Field::Manager),
            word => Field::of_word(word),
        }
    }

    /// The field without its moment.
    #[inline]
    pub fn plain(self) -> Field {
        match self {
            Field::At(line, _) => line.field(),
            field => field,
        }
    }

    #[inline(always)]
    fn spec(self) -> &'static Spec {
        &SPECS[self.place()]
    }

    #[inline]
    pub fn word(self) -> &'static str {
        self.spec().word
    }

    #[inline(always)]
    pub fn level(self) -> Level {
        LEVELS[self.place()]
    }

    #[inline(always)]
    pub fn holds(self) -> Holds {
        self.spec().holds
    }

    pub fn part(self) -> Part {
        self.spec().part
    }

    /// What a sentence calls it.
    pub fn about(self) -> &'static str {
        self.spec().about
    }

    pub fn noun(self) -> String {
        match self {
            Field::At(_, Moment::HalfTime) => format!("{} at half-time", self.spec().noun),
            Field::At(_, Moment::Minute(minute)) => format!("{} at {minute}'", self.spec().noun),
            _ => self.spec().noun.into(),
        }
    }

    /// A row may truly lack it, as a goal may lack an assist.
    pub fn is_optional(self) -> bool {
        self.spec().presence == Presence::Optional
    }

    #[inline(always)]
    pub fn is_person(self) -> bool {
        ARE_PERSONS[self.place()]
    }

    #[inline(always)]
    pub fn is_team(self) -> bool {
        ARE_TEAMS[self.place()]
    }

    #[inline(always)]
    pub fn is_detail(self) -> bool {
        matches!(self.holds(), Holds::Detail)
    }

    /// The sort of description that it holds.
    #[inline]
    pub fn detail(self) -> Option<Detail> {
        match self {
            Field::From => Some(Detail::From),
            Field::Placement => Some(Detail::Placement),
            Field::Situation => Some(Detail::Situation),
            Field::Pass => Some(Detail::Pass),
            Field::Reason => Some(Detail::Reason),
            _ => None,
        }
    }

    /// Holds words, not a number or a keyword.
    #[inline(always)]
    pub fn is_text(self) -> bool {
        use Holds::{Detail, Label, Person, Team, Text};
        matches!(self.holds(), Person | Team | Label | Detail | Text)
    }

    /// The figure of the box score that it holds.
    #[inline]
    pub fn total(self) -> Option<Total> {
        (Field::Possession..=Field::RedCards)
            .contains(&self)
            .then(|| Total::named(self.word()))?
    }

    /// How many of the numbers that it is held as make one.
    #[inline]
    pub fn scale(self) -> f64 {
        if self == Field::Possession {
            Total::Possession.scale().into()
        } else {
            1.0
        }
    }

    /// Known wherever the date is.
    #[inline]
    pub fn is_calendar(self) -> bool {
        use Field::{Date, Day, Decade, Month, Weekday, Year, YearMonth};
        matches!(
            self,
            Date | Year | Decade | Month | YearMonth | Day | Weekday
        )
    }

    /// Held as `yyyymm`.
    pub fn is_month_of_year(self) -> bool {
        matches!(self, Field::YearMonth | Field::PublishedMonth)
    }

    /// Only reports and their passages have it.
    pub fn is_of_writing(self) -> bool {
        (Field::Report..=Field::SpeakerRole).contains(&self)
    }

    /// Each sentence of a report has its own.
    pub fn is_of_speech(self) -> bool {
        matches!(self, Field::Speaker | Field::SpeakerRole)
    }

    /// A row has one value of it, so rows can be grouped by it.
    pub fn is_key(self) -> bool {
        !matches!(self, Field::Text | Field::Mentions | Field::Complete)
    }

    /// It picks sentences.
    pub fn is_of_passages(self) -> bool {
        matches!(self, Field::Text | Field::Speaker)
    }

    /// The least and the most that it can be, if it can be added up. A flag counts 1 where true.
    #[inline]
    pub fn range(self) -> Option<(i64, i64)> {
        match self.holds() {
            Holds::Amount(least, most) => Some((least, most)),
            Holds::Flag => Some((0, 1)),
            _ => None,
        }
    }

    /// Whether the two name the same sort of thing, as `team` and `opponent` do.
    pub fn is_like(self, other: Field) -> bool {
        self.plain() == other.plain()
            || self.is_person() && other.is_person()
            || self.is_team() && other.is_team()
    }

    /// In its unquoted value, a comma starts another name. A ground or a competition may have one in its own.
    pub fn takes_bare_list(self) -> bool {
        self.is_person() || self.is_team() || self == Field::Season
    }

    /// The keywords that the field can hold. A keyword's number is its place here.
    pub fn keywords(self) -> Vec<&'static str> {
        match self.holds() {
            Holds::Keyword(words) => words(),
            Holds::Flag => vec!["false", "true"],
            _ => Vec::new(),
        }
    }
}

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.word())?;
        match self {
            Field::At(_, Moment::HalfTime) => f.write_str("@ht"),
            Field::At(_, Moment::Minute(minute)) => write!(f, "@{minute}"),
            _ => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    /// `INSTA_UPDATE=always` rewrites the list, as it does the snapshots.
    #[test]
    fn the_manual_lists_every_field() {
        let list = crate::plan::manual::fields();
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/syntax.md");
        let manual = std::fs::read_to_string(path).unwrap().replace('\r', "");
        let (written, listed) = manual.split_once("-->\n").unwrap();
        if std::env::var("INSTA_UPDATE").is_ok_and(|when| when == "always") {
            std::fs::write(path, format!("{written}-->\n{list}")).unwrap();
        } else {
            assert_eq!(listed, list);
        }
    }
}
