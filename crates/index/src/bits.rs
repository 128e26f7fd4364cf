//! How each document's facts are packed into the words of its row: `facts`, `link` and, for a parent or a
//! side, `more`. A layout that does not fit its word does not compile.

use pressbox_core::model::Keyword;

#[derive(Clone, Copy)]
pub(crate) struct Bits {
    shift: u32,
    width: u32,
}

impl Bits {
    const NONE: Bits = Bits { shift: 0, width: 0 };

    const fn then(self, width: u32) -> Bits {
        assert!(self.shift + self.width + width <= 64);
        Bits {
            shift: self.shift + self.width,
            width,
        }
    }

    #[inline]
    pub(crate) fn get(self, word: u64) -> u64 {
        word >> self.shift & ((1 << self.width) - 1)
    }

    #[inline]
    pub(crate) fn is_set(self, word: u64) -> bool {
        self.get(word) != 0
    }

    #[inline]
    pub(crate) const fn mask(self) -> u64 {
        ((1 << self.width) - 1) << self.shift
    }

    /// A value written by `put_option`.
    #[inline]
    pub(crate) fn option(self, word: u64) -> Option<u64> {
        self.get(word).checked_sub(1)
    }

    #[inline]
    pub(crate) fn keyword<T: Keyword>(self, word: u64) -> Option<T> {
        T::ALL.get(self.option(word)? as usize).copied()
    }

    #[inline]
    pub(crate) fn flag(self, word: u64) -> Option<bool> {
        self.option(word).map(|flag| flag == 1)
    }

    /// Fails to compile, in a constant, if `put_option` could not write every keyword.
    const fn fits<T: Keyword>(self) {
        assert!(T::ALL.len() < 1 << self.width);
    }

    /// A value too large for its bits is held at the largest.
    #[inline]
    pub(crate) fn put(self, value: impl Into<u64>) -> u64 {
        value.into().min((1 << self.width) - 1) << self.shift
    }

    pub(crate) fn put_option(self, value: Option<impl Into<u64>>) -> u64 {
        self.put(value.map_or(0, |value| value.into() + 1))
    }
}

macro_rules! layout {
    ($after:expr;) => {};
    ($after:expr; $(#[$doc:meta])* $name:ident $width:literal, $($rest:tt)*) => {
        $(#[$doc])* pub const $name: Bits = $after.then($width);
        layout!($name; $($rest)*);
    };
}

// The start of every `link` but a parent's: the document that is the match's parent.
layout!(Bits::NONE; PARENT 24,);

/// The home side's document follows the parent at this distance.
pub(crate) const FIRST_SIDE: u32 = 1;

pub(crate) mod parent {
    use super::Bits;

    // facts
    layout!(Bits::NONE;
        IS_MATCH 1, DATE 25, HOME_GOALS 7, AWAY_GOALS 7,
        COMPLETE 5, SCORE_BASIS 2, HOME_KNOWN 1, EXTRA_TIME 2, SHOOTOUT 1, SHOOTOUT_WINNER 2,
        CATEGORY 2, ROUND 4, LACKS_KICKS 1, SIDELESS_GOALS 1, STATUS 2, NEUTRAL 1,
    );
    // link
    layout!(Bits::NONE; PLAYERS 11,
        /// Counted from the start of the players' partition.
        FIRST_PLAYER 27, ATTENDANCE 24, MAYBE_LATE 1, IS_SUSPECT 1,
    );
    // more
    layout!(Bits::NONE;
        /// The goals that were scored in play, which a ruling may make other than the result.
        HOME_PLAYED 7,
        AWAY_PLAYED 7, HOME_AGGREGATE 7, AWAY_AGGREGATE 7, LEG 2, KIND 3, KICK_OFF 13, GOLDEN_GOAL 2,
        CONFLICTS 8, SPELLINGS 3, SHOOTOUT_KNOWN 1, ONLY_FOR_GOALS 1,
    );
}

/// `facts` is a hash of the team.
pub(crate) mod side {
    use super::{Bits, PARENT};

    // link: the two sides hold the halves of a hash of the match's id
    layout!(PARENT; HALF_KEY 32,);
    // more
    layout!(Bits::NONE; LEAD_AT_LEAST 7, LEAD_AT_MOST 8, SCORED_FIRST 2, LISTED_GOALS 7, HALF_TIME 7,);
}

/// `facts` is a hash of the person.
pub(crate) mod player {
    use super::{Bits, PARENT};

    layout!(PARENT; SIDE 2, ROLE 2, NUMBER 9, POSITION 3, MINUTES 8, PLAYED 2, FROM_PROSE 1, FROM_LINEUP 1, ONLY_NAMED 1,);
}

pub(crate) mod event {
    use super::{Bits, PARENT};

    // facts
    layout!(Bits::NONE;
        KIND 6, SIDE 2, EARLIEST 8, LATEST 8, TIMED 1, ADDED 7, PERIOD 3, BODY 3, OUTCOME 3, PENALTY 1,
        /// Whether the home side was behind, level or ahead before the event.
        LEAD 2,
        OPENER 2, EQUALISER 2, WINNER 2, HOME_SENT_OFF 3, AWAY_SENT_OFF 3, PROSE_ONLY 1, HALF_TIME 1,
        /// A goal that the score proves and no report describes. It is counted, but never listed.
        UNLISTED 1,
        /// Which details the reports give, one way or the other.
        MARKS 4,
    );
    // link: places among the match's players
    layout!(PARENT; PLAYER 10, OTHER 10, ASSIST 10, DESCRIBED 1,
        /// Which sorts of description it has.
        DETAILS 5,
    );
}

/// `facts` is the report's id.
pub(crate) mod report {
    use super::{Bits, PARENT};

    layout!(PARENT; PUBLISHED 25, HAS_LINES 1,);
}

pub(crate) mod passage {
    use super::Bits;

    // facts
    layout!(Bits::NONE; SENTENCE 24,
        /// Its report's place among those of its match.
        REPORT 24, KIND 3, WORDS 8,
    );
    // link
    layout!(super::PARENT; WORDING 32,);
}

pub(crate) mod line {
    use super::Bits;

    // facts: the partition of the line's event, if it has one, and the event's number there
    layout!(Bits::NONE; KIND 5, EVENT 32,);
}

const _: () = {
    use pressbox_core::model::{Body, Category, Kind, Outcome, Period, Position, Role, ScoreBasis};

    parent::SCORE_BASIS.fits::<ScoreBasis>();
    parent::CATEGORY.fits::<Category>();
    parent::ROUND.fits::<pressbox_core::names::Round>();
    parent::KIND.fits::<pressbox_core::names::CompetitionKind>();
    player::ROLE.fits::<Role>();
    player::POSITION.fits::<Position>();
    event::KIND.fits::<Kind>();
    event::PERIOD.fits::<Period>();
    event::BODY.fits::<Body>();
    event::OUTCOME.fits::<Outcome>();
    passage::KIND.fits::<pressbox_core::article::SentenceKind>();
    assert!(pressbox_core::model::PlayerId::LIMIT < 1 << event::PLAYER.width);
    assert!(pressbox_core::model::Detail::ALL.len() <= event::DETAILS.width as usize);
    assert!(pressbox_core::model::Listing::ALL.len() <= parent::COMPLETE.width as usize);
    assert!(pressbox_core::model::Mark::OF_EVENTS.len() <= event::MARKS.width as usize);
};
