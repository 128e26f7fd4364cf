//! The weight of the evidence that two reports are of one match.

use std::cell::OnceCell;

use pressbox_core::model::{Name, Score, Section};
use pressbox_core::names::{Competition, teams};
use pressbox_core::report::Authority;
use pressbox_extract::{Account, Trust};

use super::clash;
use super::people::People;
use super::result::count_goals;

/// What it takes to join reports that do not share a date: an equal score, or two equal scorers. With no date at
/// all, the people must agree as well.
pub(super) const ENOUGH: i32 = 3;
/// Two teams meet once in a day, unless a table says otherwise, so nothing outweighs this.
const SAME_DAY: i32 = 100;
const OTHER_HOSTS: i32 = -2;
pub(super) const A_SCORER: i32 = 2;
const OTHER_SCORERS: i32 = -4;
const OTHER_SQUADS: i32 = -8;

/// What a report says that can tell its match from another.
pub(super) struct Clues<'a> {
    pub account: &'a Account,
    pub teams: [String; 2],
    /// As stated, else as counted from its goals.
    score: Option<Score>,
    is_stated: bool,
    /// Worked out only if it is compared, which an id or a date mostly spares.
    people: OnceCell<People>,
    /// Equal for the copies of one report.
    pub original: Original<'a>,
}

/// What tells a report from all but its copies.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Original<'a> {
    /// Its content, and the id of its record.
    Content(u64, &'a Option<Name>),
    /// Two teams and a score with no date may be any of their meetings, so such a row is known by where it stands: its
    /// file's content, its own, and how many like it come before it.
    Row(u64, u64, usize),
}

/// How two reports that name one team alike stand to each other.
pub(super) struct Comparison {
    pub same_teams: bool,
    pub same_day: bool,
    /// For all but their teams' names and their dates. Below 0 speaks for two matches.
    pub weight: i32,
    pub same_score: Option<bool>,
    other_hosts: bool,
    /// Their names for the team that they do not call alike have a word in common.
    pub look_alike: bool,
    /// One of those names is the other cut short.
    is_short_form: bool,
}

impl Comparison {
    fn adds_up(&self) -> bool {
        self.same_score != Some(false) && self.weight >= ENOUGH
    }
}

impl<'a> Clues<'a> {
    /// `equal_rows` is how many reports with the same content come before it in its file.
    pub(crate) fn of(account: &'a Account, equal_rows: usize) -> Clues<'a> {
        let scoresheets = account.scoresheets.iter();
        let counted = scoresheets
            .filter(|scoresheet| scoresheet.section != Section::Prose)
            .map(|list| count_goals(list.events.iter()))
            .max_by_key(|[home, away]| home + away)
            .filter(|&score| score != [0, 0]);
        let fixture = &account.fixture;
        let stated = fixture
            .score
            .filter(|_| account.score_trust > Trust::Counted);
        let stated = stated.or(fixture.on_pitch);
        let is_mere_result = account.is_bare
            && account.authority != Authority::Correction
            && (fixture.date, &account.exported_id) == (None, &None)
            && account
                .scoresheets
                .iter()
                .all(|list| list.players.is_empty());
        Clues {
            account,
            teams: account.team_keys().unwrap_or_default(),
            score: stated.or(counted),
            is_stated: stated.is_some(),
            people: OnceCell::new(),
            original: match is_mere_result {
                true => Original::Row(account.file_digest, account.digest, equal_rows),
                false => Original::Content(account.digest, &account.origin.record),
            },
        }
    }

    fn people(&self) -> &People {
        let stated = self.score.filter(|_| self.is_stated);
        self.people.get_or_init(|| People::of(self.account, stated))
    }

    /// Equal for reports that are likely to be of one match, if they are of one day.
    pub(crate) fn outline(&self) -> impl Ord {
        let side = |at: usize| (&self.teams[at], self.score.map(|score| score[at]));
        let [(a, for_a), (b, for_b)] = [side(0).min(side(1)), side(0).max(side(1))];
        (a, b, self.account.fixture.category, for_a, for_b)
    }

    /// Whether something rules out their being one match, whatever their dates.
    pub(crate) fn must_differ_from(&self, other: &Clues) -> bool {
        let (a, b) = (self.account, other.account);
        fn publisher(account: &Account) -> Option<&str> {
            account.match_id.as_ref()?.split('-').next()
        }
        if self.original == other.original || a.match_id.is_some() && a.match_id == b.match_id {
            return false;
        }
        let (ours, theirs) = (&a.fixture, &b.fixture);
        let repeats = || {
            ours.date == theirs.date
                && self.teams == other.teams
                && !clash(&ours.score, &theirs.score)
                && !clash(&ours.status, &theirs.status)
                && !clash(&ours.competition, &theirs.competition)
                && !clash(&a.exported_id, &b.exported_id)
        };
        let is_undated = ours.date.is_none() || theirs.date.is_none();
        a.match_id.is_some() && publisher(a) == publisher(b)
            || clash(&ours.category, &theirs.category)
            || (&a.origin.source, &a.part) == (&b.origin.source, &b.part)
                && (is_undated || a.is_bare && b.is_bare && !repeats())
    }

    /// Whether its date can be the other's: by a correction's word, or for being a day late.
    pub(crate) fn explains_date_of(&self, other: &Clues) -> bool {
        let (fixture, date) = (&self.account.fixture, other.account.fixture.date);
        date.is_some_and(|date| self.account.misdated.contains(&date))
            || fixture.may_be_dated_late()
                && date.is_some()
                && fixture.date.and_then(|day| day.plus_days(-1)) == date
    }

    /// `None` if they have no team in common, or are of clubs in two countries.
    pub(crate) fn compare(&self, other: &Clues) -> Option<Comparison> {
        let shared = |swap: usize| {
            (0..2)
                .filter(|&at| self.teams[at] == other.teams[at ^ swap])
                .count()
        };
        // 1 if the other report names the teams the other way round.
        let swap = usize::from(shared(1) > shared(0));
        let (ours, theirs) = (&self.account.fixture, &other.account.fixture);
        let country = |name: &Option<Name>| Competition::named(name.as_ref()?).country();
        if shared(swap) == 0
            || shared(swap) == 1
                && clash(&country(&ours.competition), &country(&theirs.competition))
        {
            return None;
        }

        let has_hosts =
            |clues: &Clues| clues.account.home_known && clues.account.fixture.neutral != Some(true);
        let other_hosts = swap == 1 && has_hosts(self) && has_hosts(other);
        let their_score = other.score.map(|score| [score[swap], score[swap ^ 1]]);
        let same_score = self.score.zip(their_score).and_then(|(a, b)| {
            // A count of the goals that a report mentions may fall short.
            let falls_short = |count: Score, all: Score| count[0] <= all[0] && count[1] <= all[1];
            let is_open =
                !self.is_stated && falls_short(a, b) || !other.is_stated && falls_short(b, a);
            (a == b || !is_open).then_some(a == b)
        });
        let weight = same_score.map_or(0, |same| if same { ENOUGH } else { -ENOUGH })
            + self.weigh_scorers(other)
            + if other_hosts { OTHER_HOSTS } else { 0 }
            + if self.people().have_other_squad(other.people()) {
                OTHER_SQUADS
            } else {
                0
            };
        let both_teams = |fit: fn(&str, &str) -> bool| {
            let mut names = (0..2).map(|at| (&self.teams[at], &other.teams[at ^ swap]));
            names.all(|(a, b)| a == b || fit(a, b))
        };
        Some(Comparison {
            same_teams: shared(swap) == 2,
            same_day: ours.date.is_some() && ours.date == theirs.date
                || self.explains_date_of(other)
                || other.explains_date_of(self),
            weight,
            same_score,
            other_hosts,
            look_alike: both_teams(teams::look_alike),
            is_short_form: both_teams(teams::is_short_form),
        })
    }

    fn weigh_scorers(&self, other: &Clues) -> i32 {
        let named = [self, other].map(|clues| clues.people().count_scorers());
        match self.people().count_shared_scorers(other.people()) {
            0 if named.contains(&0) => 0,
            // Each may name only some of the scorers, unless there are no others to name.
            0 => {
                let goals = [self.score, other.score]
                    .into_iter()
                    .flatten()
                    .map(|[home, away]| usize::from(home) + usize::from(away));
                let is_crowded = goals.max().is_some_and(|goals| named[0] + named[1] > goals);
                if is_crowded { OTHER_SCORERS } else { 0 }
            }
            shared => A_SCORER * shared.min(3) as i32,
        }
    }

    /// How strongly the evidence joins the two, if it does. Dated reports must be within a day, or
    /// one must explain the other's date.
    pub(crate) fn fit(&self, other: &Clues) -> Option<i32> {
        let compared = self.compare(other)?;
        let is_dated = self.account.fixture.date.is_some() && other.account.fixture.date.is_some();
        let same_people = || self.people().are_those_of(other.people());
        let joins = match (compared.same_teams, compared.same_day) {
            (true, true) => return Some(SAME_DAY + compared.weight),
            // A club may field two sides in a day, so an equal score does not make two opponents one.
            (false, true) => {
                let is_open = compared.same_score != Some(false) && compared.weight >= 0;
                let is_alike = compared.look_alike || compared.same_score == Some(true);
                is_open && (compared.is_short_form || is_alike && same_people())
            }
            (true, false) if is_dated => compared.adds_up(),
            (true, false) => {
                self.could_be_undated(other, &compared)
                    && (self.is_vouched_for(other) || same_people())
            }
            (false, false) => false,
        };
        joins.then_some(compared.weight)
    }

    /// Whether the two speak so strongly against each other that neither may join a match that has the other.
    pub(crate) fn contradicts(&self, other: &Clues) -> bool {
        self.compare(other)
            .is_some_and(|compared| compared.weight < -ENOUGH)
            || self.people().contradict(other.people()) && !self.is_vouched_for(other)
    }

    /// How well two reports, of which one has no date, agree in all but their people. It is enough for a doubt.
    pub(crate) fn resemblance(&self, other: &Clues) -> Option<i32> {
        let compared = self.compare(other)?;
        self.could_be_undated(other, &compared)
            .then_some(compared.weight)
    }

    fn could_be_undated(&self, other: &Clues, compared: &Comparison) -> bool {
        compared.same_teams
            && compared.adds_up()
            && !compared.other_hosts
            && !clash(&self.account.fixture.season, &other.account.fixture.season)
    }

    /// A correction with no date says by its score which match it is for, and two exports of a match have its id.
    fn is_vouched_for(&self, other: &Clues) -> bool {
        let (a, b) = (self.account, other.account);
        let is_undated_correction = |account: &Account| {
            account.authority == Authority::Correction && account.fixture.date.is_none()
        };
        is_undated_correction(a)
            || is_undated_correction(b)
            || a.exported_id.is_some() && a.exported_id == b.exported_id
    }
}
