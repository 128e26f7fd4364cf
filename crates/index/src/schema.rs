//! The index's fields, its terms and its partitions.

use std::time::Duration;

use pressbox_core::model::{Keyword, Kind, keywords};
use serde::{Deserialize, Serialize};
use tantivy::schema::{
    Field, IndexRecordOption, NumericOptions, Schema, TextFieldIndexing, TextOptions,
};

pub(super) const TAG: Field = Field::from_field_id(0);
/// Words of names and descriptions, each behind the letter of its `Class`.
pub(super) const TERM: Field = Field::from_field_id(1);

keywords!(
    /// What a term is a word of. Those before `TeamKey` are also kept in full, as labels.
    Class {
        Player = "player",
        Team = "team",
        Manager = "manager",
        Competition = "competition",
        Season = "season",
        Stage = "stage",
        Venue = "venue",
        City = "city",
        Country = "country",
        Referee = "referee",
        /// The country of a domestic competition.
        Nation = "nation",
        /// A longer name that prose gives to a player whom a list calls by one.
        ProseName = "prose_name",
        TeamKey = "team_key",
        CompetitionKey = "competition_key",
        /// The words of a player's name with D for Dj, where that differs.
        Surname = "surname",
        Flag = "flag",
        MatchId = "match_id",
        From = "from",
        Placement = "placement",
        Situation = "situation",
        Pass = "pass",
        Reason = "reason",
        Speaker = "speaker",
        Publisher = "publisher",
        Byline = "byline",
        Title = "title",
        Url = "url",
    }
);

keywords!(
    /// Marks a document that is out of the ordinary, so that the few of them are quickly found.
    Flag {
        /// A match with a doubt of any kind.
        Doubt = "doubt",
        /// A match that may repeat another.
        Suspect = "suspect",
        MaybeLate = "maybe_late",
        Neutral = "neutral",
        /// A player whose name may not tell who he is.
        UnsureName = "unsure_name",
        /// A goal from a source that does not tell own goals apart.
        MaybeOwnGoal = "maybe_own_goal",
/// A match with a side's totals, or a stated score at half-time.
BoxScore = "box_score",
    }
);

impl Class {
    pub fn letter(self) -> char {
        char::from(b'A' + self as u8)
    }
}

/// A field of running text.
#[derive(Clone, Copy)]
pub enum Text {
    Sentence,
    /// A line of commentary, on its event or in `Partition::Lines`.
    Line,
    /// An event's quotes that are found as sentences too.
    Cited,
    /// What a sentence stands for without saying it: who "he" is, and who speaks.
    Implied,
}

impl Text {
    pub(super) fn field(self) -> Field {
        Field::from_field_id(2 + self as u32)
    }
}

/// The classes, flags and texts that a segment has at all. A search for any other need not open its dictionaries.
#[derive(Clone, Copy, Default)]
pub(super) struct Contents(pub u64);

impl Contents {
    pub(super) fn of_class(class: Class) -> Contents {
        Contents(1 << class as u32)
    }

    pub(super) fn of_flag(flag: Flag) -> Contents {
        Contents(1 << (Class::ALL.len() + flag as usize))
    }

    pub(super) fn of_text(text: Text) -> Contents {
        Contents(1 << (Class::ALL.len() + Flag::ALL.len() + text as usize))
    }

    pub(super) fn add(&mut self, more: Contents) {
        self.0 |= more.0;
    }

    pub(super) fn has(self, part: Contents) -> bool {
        self.0 & part.0 != 0
    }
}

/// A stretch of a segment that holds documents of one sort, match by match.
#[derive(Clone, Copy)]
pub enum Partition {
    /// Each match's parent, followed by its two sides.
    Matches,
    Players,
    /// Each report of a match, copies included, in the order that the match lists them.
    Reports,
    Passages,
    Events(Kind),
    /// The lines of commentary that no event's document holds.
    Lines,
}

impl Partition {
    pub(super) const COUNT: usize = 5 + Kind::ALL.len();

    #[inline]
    pub(super) fn number(self) -> usize {
        match self {
            Partition::Matches => 0,
            Partition::Players => 1,
            Partition::Reports => 2,
            Partition::Passages => 3,
            Partition::Events(kind) => 4 + kind as usize,
            Partition::Lines => Partition::COUNT - 1,
        }
    }
}

/// That a document is a match's parent, or which reports it was derived from.
#[derive(Clone, Copy)]
pub(crate) enum Tag {
    Match,
    Group(i64),
}

impl Tag {
    const GROUP: u64 = 1 << 63;

    pub(super) fn number(self) -> u64 {
        match self {
            Tag::Match => 0,
            Tag::Group(group) => group as u64 | Self::GROUP,
        }
    }

    pub(super) fn group(number: u64) -> Option<i64> {
        number.checked_sub(Self::GROUP).map(|group| group as i64)
    }
}

/// Published with each commit: what the index was derived from, and by which rules.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stamp {
    /// Names the rules of reading and the aliases in force.
    pub derivation: String,
    /// The aliases themselves, for queries to follow.
    #[serde(default)]
    pub aliases: String,
    /// The user's own rules for competitions.
    #[serde(default)]
    pub rules: String,
    /// Tells this archive's index from another's.
    pub archive: i64,
    pub generation: i64,
    pub files: u64,
    /// Tells this generation from the same one in a copy of the archive. Format 1's first release wrote none.
    #[serde(default)]
    pub mark: Option<i64>,
    /// The stored files that cannot be read back.
    #[serde(default)]
    pub damaged: Vec<String>,
    /// The store's size and the time of its last change. While those stand, it need not be opened.
    #[serde(default)]
    pub written: Option<(u64, Duration)>,
}

pub(super) fn schema() -> Schema {
    let indexed = |record| {
        TextOptions::default().set_indexing_options(
            TextFieldIndexing::default()
                .set_index_option(record)
                .set_fieldnorms(false),
        )
    };
    let mut schema = Schema::builder();
    schema.add_u64_field("tag", NumericOptions::default().set_indexed());
    schema.add_text_field("term", indexed(IndexRecordOption::Basic));
    for text in ["sentence", "line", "cited", "implied"] {
        schema.add_text_field(text, indexed(IndexRecordOption::WithFreqsAndPositions));
    }
    schema.build()
}
