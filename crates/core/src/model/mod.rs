//! Plain data: matches, players, events, clocks and evidence.

mod citation;
mod clock;
mod coverage;
mod date;
mod ending;
mod event;
mod evidence;
mod fixture;
mod game;
mod json;
mod marks;
mod note;
mod player;
mod totals;

pub use citation::{Citation, ReportId};
pub use clock::{Clock, Period, When};
pub use coverage::{Coverage, Listing};
pub use date::{Date, DateOrder, KickOff, WrittenDate, full_year, month_named};
pub use ending::{Ending, Status, score_with_ending};
pub use event::{Body, Detail, Event, Kind, Outcome, State};
pub use evidence::{Aspect, Aspects, Evidence, Section};
pub use fixture::{Category, Fixture, Score, ScoreBasis, Side};
pub use game::{Match, Origin, Outline, file_name};
pub use json::CitationJson;
pub use marks::{Mark, Marks};
pub use note::{Doubt, DoubtKind, Note};
pub use player::{Player, PlayerId, Position, Role};
pub use totals::{Total, Totals};

/// A name or another short label. Most fit inline, so copies are cheap.
pub type Name = smol_str::SmolStr;

/// Declares an enum whose values are written as fixed words in JSON and in the field syntax.
#[macro_export]
macro_rules! keywords {
    ($(#[$meta:meta])* $name:ident { $($(#[$doc:meta])* $variant:ident = $word:literal),+ $(,)? }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        pub enum $name { $($(#[$doc])* #[serde(rename = $word)] $variant),+ }

        impl $crate::model::Keyword for $name {
            const ALL: &'static [Self] = &[$(Self::$variant),+];

            fn word(self) -> &'static str {
                match self { $(Self::$variant => $word),+ }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad($crate::model::Keyword::word(*self))
            }
        }
    };
}
pub use crate::keywords;

pub trait Keyword: Copy + 'static {
    const ALL: &'static [Self];

    fn word(self) -> &'static str;

    /// Case does not matter, and a space or hyphen stands for an underscore.
    fn named(word: &str) -> Option<Self> {
        let plain = |b: u8| {
            if matches!(b, b' ' | b'-') {
                b'_'
            } else {
                b.to_ascii_lowercase()
            }
        };
        Self::ALL
            .iter()
            .copied()
            .find(|value| value.word().bytes().eq(word.trim().bytes().map(plain)))
    }

    fn in_words(self) -> String {
        self.word().replace('_', " ")
    }

    fn choices() -> String {
        Self::ALL
            .iter()
            .map(|value| value.word())
            .collect::<Vec<_>>()
            .join(", ")
    }
}

/// Fills a gap, and keeps what is already known.
pub fn fill<T: Clone>(known: &mut Option<T>, offered: &Option<T>) {
    if known.is_none() {
        known.clone_from(offered);
    }
}
