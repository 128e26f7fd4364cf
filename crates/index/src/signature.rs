//! Some of an event's facts as one number, so that what a filter makes of them can be remembered.

use super::bits::event;
use super::facts::EventFacts;

/// Which facts a signature holds. Every one has the kind, and how the event was reported.
#[derive(Clone, Copy, Default)]
pub struct Facets {
    facts: u64,
    link: u64,
}

impl Facets {
    const ALWAYS: u64 = event::KIND.mask()
        | event::PROSE_ONLY.mask()
        | event::UNLISTED.mask()
        | event::MARKS.mask();

    pub const TIME: Facets = Facets {
        facts: event::EARLIEST.mask()
            | event::LATEST.mask()
            | event::TIMED.mask()
            | event::ADDED.mask()
            | event::PERIOD.mask()
            | event::HALF_TIME.mask(),
        link: 0,
    };

    /// How a shot was taken and how it ended.
    pub const MANNER: Facets = Facets {
        facts: event::BODY.mask() | event::OUTCOME.mask() | event::PENALTY.mask(),
        link: event::DESCRIBED.mask(),
    };

    /// Which descriptions an event has, or should have.
    pub const DESCRIPTIONS: Facets = Facets {
        facts: event::PENALTY.mask(),
        link: event::DESCRIBED.mask() | event::DETAILS.mask(),
    };

    /// What a goal did to the score.
    pub const EFFECT: Facets = Facets {
        facts: event::OPENER.mask() | event::EQUALISER.mask() | event::WINNER.mask(),
        link: 0,
    };

    /// How many bits of its own a caller may add to a signature.
    pub const SPARE: usize = 4;

    pub fn with(self, other: Facets) -> Facets {
        Facets {
            facts: self.facts | other.facts,
            link: self.link | other.link,
        }
    }
}

impl EventFacts {
    /// Equal for events that agree in these facets and in `spare`, and never zero.
    #[inline(always)]
    pub fn signature(self, facets: Facets, spare: u8) -> u64 {
        // What is not in `facts` goes where the facts of no facet were.
        let link = (self.0.link & facets.link) >> event::DESCRIBED.mask().trailing_zeros();
        self.0.facts & (facets.facts | Facets::ALWAYS)
            | link << event::HOME_SENT_OFF.mask().trailing_zeros()
            | event::SIDE.put(spare & 3)
            | event::LEAD.put(spare >> 2 & 3)
    }
}

// The six bits of `link` are together, and so are the six that they replace.
const _: () = {
    let from = event::DESCRIBED.mask() | event::DETAILS.mask();
    let to = event::HOME_SENT_OFF.mask() | event::AWAY_SENT_OFF.mask();
    assert!(
        from >> event::DESCRIBED.mask().trailing_zeros()
            == to >> event::HOME_SENT_OFF.mask().trailing_zeros()
    );
};
