//! How each document's facts are packed into the two words of its row, `facts` and `link`.

use crate::model::Keyword;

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

    pub fn get(self, word: u64) -> u64 {
        word >> self.shift & ((1 << self.width) - 1)
    }

    pub fn is_set(self, word: u64) -> bool {
        self.get(word) != 0
    }

    /// A value written by `put_option`.
    pub fn option(self, word: u64) -> Option<u64> {
        self.get(word).checked_sub(1)
    }

    pub fn keyword<T: Keyword>(self, word: u64) -> Option<T> {
        T::ALL.get(self.option(word)? as usize).copied()
    }

    /// A value too large for its bits is held at the largest.
    pub fn put(self, value: impl Into<u64>) -> u64 {
        value.into().min((1 << self.width) - 1) << self.shift
    }

    pub fn put_option(self, value: Option<impl Into<u64>>) -> u64 {
        self.put(value.map_or(0, |value| value.into() + 1))
    }
}

macro_rules! layout {
    ($after:expr;) => {};
    ($after:expr; $(#[$doc:meta])* $name:ident $width:literal, $($rest:tt)*) => {
        $(#[$doc])* pub(crate) const $name: Bits = $after.then($width);
        layout!($name; $($rest)*);
    };
}

// The start of every `link` but a head's: the document that is the match's head.
layout!(Bits::NONE; HEAD 24,);

/// The home side's document follows the head at this distance.
pub(crate) const FIRST_SIDE: u32 = 1;

pub(crate) mod head {
    use super::Bits;

    // facts
    layout!(Bits::NONE;
        IS_MATCH 1, DATE 25, HOME_GOALS 7, AWAY_GOALS 7,
        /// A `Coverage`, and above it `STATED_SCORE`.
        COMPLETE 6,
        HOME_KNOWN 1, EXTRA_TIME 2, SHOOTOUT 1, SHOOTOUT_WINNER 2, CATEGORY 2, ROUND 4,
    );
    // link
    layout!(Bits::NONE; PLAYERS 11,
        /// Counted from the start of the players' zone.
        FIRST_PLAYER 29, ATTENDANCE 24,
    );

    pub(crate) const STATED_SCORE: u8 = 1 << 5;
}

/// `facts` is a hash of the team.
pub(crate) mod side {
    use super::{Bits, HEAD};

    layout!(HEAD; TRAILED 2, LED 2, SCORED_FIRST 2,
        /// The two sides hold the halves of a hash of the match's id.
        HALF_KEY 32,
    );
}

/// `facts` is a hash of the person.
pub(crate) mod player {
    use super::{Bits, HEAD};

    layout!(HEAD; SIDE 2, ROLE 2, NUMBER 9, POSITION 3, MINUTES 8, PLAYED 2,);
}

pub(crate) mod event {
    use super::{Bits, HEAD};

    // facts
    layout!(Bits::NONE;
        KIND 6, SIDE 2, EARLIEST 8, LATEST 8, TIMED 1, ADDED 7, PERIOD 3, BODY 3, OUTCOME 3, PENALTY 1,
        /// Whether the home side was behind, level or ahead before the event.
        LEAD 2,
        OPENER 2, EQUALISER 2, WINNER 2, HOME_SENT_OFF 3, AWAY_SENT_OFF 3, PROSE_ONLY 1, HALF_TIME 1,
        /// A goal that the score proves and no report describes. It is counted, but never listed.
        UNLISTED 1,
    );
    // link: places among the match's players
    layout!(HEAD; PLAYER 11, OTHER 11, ASSIST 11,);
}

pub(crate) mod passage {
    use super::Bits;

    // facts
    layout!(Bits::NONE; SENTENCE 24, ARTICLE 24, KIND 2, WORDS 8,);
}
