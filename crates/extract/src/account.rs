//! One report's account of a match, before it is set beside any other.

use std::borrow::Cow;

use pressbox_core::article::Sentence;
use pressbox_core::correction::{Correction, Join};
use pressbox_core::model::{Date, Fixture, Mark, Name, Origin, Side, Status};
use pressbox_core::names::teams;
use pressbox_core::report::{Authority, Pages, Report};
use serde::{Deserialize, Serialize};

use crate::scoresheet::{Scoresheet, is_reversed};

/// How a score is known, least trusted first.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
pub enum Trust {
    /// A record says that it is a count of the goals listed. Prose never gives one.
    #[default]
    Counted,
    /// Read from prose, with the log-odds of being right.
    Read(f32),
    Stated,
    /// A field of a record or a table.
    Data,
}

/// What the order of a fixture's two teams says.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum TeamOrder {
    HomeFirst,
    Arbitrary,
}

/// What one report says of one match. Accounts are stored, and reconciled without the report being read again.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Account {
    pub origin: Origin,
    /// The part of its file that counts as a file of its own.
    pub part: Option<Name>,
    /// The files that hold its other pages. Its evidence counts them from 1.
    pub other_origins: Vec<Origin>,
    pub authority: Authority,
    /// It is a row of results or events, with no words of its own.
    pub is_bare: bool,
    pub digest: u64,
    /// Equal for the accounts of one file, and of any copy of it. The archive sets it.
    pub file_digest: u64,
    pub match_id: Option<Name>,
    pub exported_id: Option<Name>,
    pub fixture: Fixture,
    pub home_known: bool,
    pub score_trust: Trust,
    pub misdated: Vec<Date>,
    /// What the user has said of its report. Only the account of the main match has it.
    pub correction: Option<Box<Correction>>,
    /// The match that the user has put it in.
    pub join: Option<Box<Join>>,
    /// The user has parted it from every other report.
    pub is_alone: bool,
    /// Set where it is only some pages of a live text, with the facts that flags gave.
    pub pages: Option<Box<(Pages, Fixture)>>,
    pub scoresheets: Vec<Scoresheet>,
    pub sentences: Vec<Sentence>,
    /// Lines of commentary, and how many of them were not understood.
    pub lines: u32,
    pub unread: u32,
}

impl Account {
    pub(super) fn begin(report: &Report) -> Account {
        Account {
            origin: report.origin.clone(),
            part: report.part.clone(),
            authority: report.authority,
            is_bare: report.authority < Authority::Publisher && !report.has_words(),
            digest: report.digest(),
            misdated: report.misdated.clone(),
            pages: report
                .pages
                .clone()
                .map(|pages| Box::new((pages, report.supplied.clone()))),
            match_id: report.match_id.clone(),
            exported_id: report.exported_id.clone(),
            fixture: Fixture {
                // No reporter passes over a shoot-out.
                marks_shootout: report.marks.has(Mark::Shootout)
                    || !report.text.trim().is_empty()
                    || !report.commentary.is_empty(),
                marks_goalless: report.marks_goalless(),
                ..report.fixture.clone()
            },
            home_known: report.fixture.teams.iter().any(Option::is_some) && !report.home_unknown,
            score_trust: if report.score_counted {
                Trust::Counted
            } else {
                Trust::Data
            },
            ..Account::default()
        }
    }

    /// Adds what one more part of the report says, where no earlier part has said it. The part that names the teams
    /// first fixes their order, and later ones are turned to fit.
    pub(super) fn merge(&mut self, part: &Fixture, trust: Trust, order: TeamOrder) {
        self.fill(&self.aligned(part), trust, order);
    }

    /// As `merge`, for a part whose home and away must stay as they are.
    pub(super) fn fill(&mut self, part: &Fixture, trust: Trust, order: TeamOrder) {
        if self.fixture.teams.iter().all(Option::is_none) {
            self.home_known =
                order == TeamOrder::HomeFirst && part.teams.iter().any(Option::is_some);
        }
        if self.fixture.score.is_none() {
            self.score_trust = trust;
        }
        self.fixture.fill_from(part);
    }

    /// The fixture, with its teams in this account's order.
    fn aligned<'p>(&self, part: &'p Fixture) -> Cow<'p, Fixture> {
        let mut part = Cow::Borrowed(part);
        if is_reversed(&part, Side::BOTH.map(|side| self.fixture.team(side))) {
            part.to_mut().swap_sides();
        }
        part
    }

    pub(super) fn team_order(&self) -> TeamOrder {
        if self.home_known {
            TeamOrder::HomeFirst
        } else {
            TeamOrder::Arbitrary
        }
    }

    /// A header that gives a forfeit's score, over a feed that ends with another, gives an awarded result.
    pub(super) fn compare_with_feed(&mut self, feed: &Fixture) {
        let feed = self.aligned(feed);
        let fixture = &mut self.fixture;
        fixture.extra_time = fixture.extra_time.max(feed.extra_time);
        if feed.status == Some(Status::Abandoned) && fixture.score == feed.score {
            fixture.status = feed.status;
        }
        let is_ruled = fixture.status == Some(Status::Awarded)
            || matches!(fixture.score, Some([3, 0] | [0, 3]));
        if is_ruled
            && !fixture.is_cut_short()
            && feed.score.is_some()
            && feed.score != fixture.score
        {
            (fixture.status, fixture.on_pitch) = (Some(Status::Awarded), feed.score);
        }
    }

    /// It gives a match's id and its sides' players, and leaves the teams to other reports.
    pub fn awaits_teams(&self) -> bool {
        self.match_id.is_some() && !self.scoresheets.is_empty() && !self.is_match()
    }

    pub fn is_match(&self) -> bool {
        matches!(&self.fixture.teams, [Some(home), Some(away)] if !teams::are_one(home, away))
    }

    /// `None` for a report of no match.
    pub fn team_keys(&self) -> Option<[String; 2]> {
        let [home, away] = &self.fixture.teams;
        Some([teams::key(home.as_ref()?), teams::key(away.as_ref()?)])
            .filter(|[home, away]| home != away)
    }

    pub fn swap_sides(&mut self) {
        self.fixture.swap_sides();
        self.scoresheets.iter_mut().for_each(Scoresheet::swap_sides);
    }
}
