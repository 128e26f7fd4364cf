//! The people in a report, and whether they are those of another's match.
//!
//! Clubs meet often and scores repeat, so where a date or a team's name is missing, only the people can tell.

use pressbox_core::model::{Event, Kind, Listing, Role, Score, Section, When};
use pressbox_core::names::{Likeness, fold, likeness};
use pressbox_extract::{Account, Scorer as Claim, Scoresheet};

use super::roles::ELEVEN;
use super::scorers::WITH_SCORE;

/// Bounds the work of comparing two reports. Two full squads have fewer.
const MOST_NAMES: usize = 60;
/// The log-odds at which prose is sure enough of a scorer to rule out a match in which he did not score.
const SURE: f32 = 2.0;
/// How many scorers must agree to outweigh one that prose is less sure of.
const AGREEING_PER_STRAY: usize = 3;
/// How far two reports' minutes for one goal may differ. Prose rounds them.
const MINUTES_APART: u8 = 5;
/// How many people two reports must have in common to be of one match, if no scorer is among them.
const A_CROWD: usize = 7;

struct Scorer {
    name: String,
    /// When he scored, as far as the report says.
    times: Vec<When>,
    is_sure: bool,
}

impl Scorer {
    fn is_named_like(&self, other: &Scorer) -> bool {
        likeness(&self.name, &other.name).is_some()
    }

    /// The same man, and not at plainly another time.
    fn agrees_with(&self, other: &Scorer) -> bool {
        let is_near = |ours: &When| {
            other
                .times
                .iter()
                .any(|theirs| ours.gap(theirs) <= MINUTES_APART)
        };
        let is_untimed = self.times.is_empty() || other.times.is_empty();
        is_one_man(&self.name, &other.name) && (is_untimed || self.times.iter().any(is_near))
    }

    fn shares_minute(&self, other: &Scorer) -> bool {
        let is_same = |ours: &When, theirs: &When| {
            ours.clock.is_some() && theirs.clock.is_some() && ours.gap(theirs) <= 1
        };
        self.times
            .iter()
            .any(|ours| other.times.iter().any(|theirs| is_same(ours, theirs)))
    }
}

/// Folded names.
pub(super) struct People {
    scorers: Vec<Scorer>,
    /// A list has every goal, each with its scorer.
    has_all_scorers: bool,
    sent_off: Vec<String>,
    /// Data or commentary has every card. A line-up may leave out a red one.
    has_all_cards: bool,
    /// Its starters and its substitutes.
    squads: [Vec<String>; 2],
    /// Everyone in its lists and its commentary.
    listed: Vec<String>,
    /// Those are both elevens and more, so anyone who played is among them.
    has_all_players: bool,
}

impl People {
    /// `score` is the one that the report states.
    pub(crate) fn of(account: &Account, score: Option<Score>) -> People {
        let all = || account.scoresheets.iter();
        let lists = || all().filter(|scoresheet| scoresheet.section != Section::Prose);
        let total = score.map(|[home, away]| usize::from(home) + usize::from(away));
        let has_all_scorers = lists().any(|list| {
            let goals = || list.events.iter().filter(|event| event.kind.is_goal());
            (list.complete.has(Listing::Goals) || total == Some(goals().count()))
                && goals().all(|goal| goal.player.is_some())
        });
        let sent_off = all().flat_map(|scoresheet| {
            let cards = scoresheet
                .events
                .iter()
                .filter(|event| event.kind.is_sending_off());
            cards.filter_map(|card| Some(fold(&scoresheet.players[card.player?.place()].name)))
        });
        let squad = |role| {
            let squads = lists().map(|list| names_in_role(list, role));
            squads.max_by_key(Vec::len).unwrap_or_default()
        };
        let fullest =
            lists().max_by_key(|list| (list.complete.has(Listing::Lineups), list.players.len()));
        let listed = fullest.iter().flat_map(|list| &list.players);
        People {
            // Beside a full list of goals, the report's own prose can only add mistakes.
            scorers: scorers(
                all().filter(|own| !has_all_scorers || own.section != Section::Prose),
                total,
            ),
            has_all_scorers,
            sent_off: sent_off.take(MOST_NAMES).collect(),
            has_all_cards: lists()
                .any(|list| list.section < Section::Lineup && list.complete.has(Listing::Cards)),
            squads: [Role::Starter, Role::Substitute].map(squad),
            listed: listed
                .take(MOST_NAMES)
                .map(|player| fold(&player.name))
                .collect(),
            has_all_players: fullest.is_some_and(|list| {
                list.complete.has(Listing::Lineups)
                    && (2 * ELEVEN + 1..=MOST_NAMES).contains(&list.players.len())
            }),
        }
    }

    pub(crate) fn count_scorers(&self) -> usize {
        self.scorers.len()
    }

    pub(crate) fn count_shared_scorers(&self, other: &People) -> usize {
        let is_shared = |ours: &&Scorer| {
            other
                .scorers
                .iter()
                .any(|theirs| ours.is_named_like(theirs))
        };
        self.scorers.iter().filter(is_shared).count()
    }

    /// Whether they show two reports to be of one match: something in common, and nothing against it.
    pub(crate) fn are_those_of(&self, other: &People) -> bool {
        let shares_goal =
            |ours: &Scorer| other.scorers.iter().any(|theirs| ours.agrees_with(theirs));
        let share_crowd = || {
            let shared = self
                .listed
                .iter()
                .filter(|name| is_among(name, &other.listed));
            shared.count() >= A_CROWD
        };
        (self.scorers.iter().any(shares_goal) || share_crowd()) && !self.contradict(other)
    }

    pub(crate) fn contradict(&self, other: &People) -> bool {
        self.rule_out(other) || other.rule_out(self) || self.have_other_squad(other)
    }

    /// Whether a full list of ours has no place for those whom the other report names.
    fn rule_out(&self, other: &People) -> bool {
        let is_stranger = |name: &String| self.has_all_players && !is_among(name, &self.listed);
        let is_in = |scorer: &Scorer, all: &[Scorer]| all.iter().any(|own| own.agrees_with(scorer));
        let is_unlisted = |theirs: &&Scorer| {
            // A goal at the same minute is the same goal, given as an own goal or under a legal name.
            let is_renamed =
                |ours: &Scorer| ours.shares_minute(theirs) && !is_in(ours, &other.scorers);
            (self.has_all_scorers || is_stranger(&theirs.name))
                && !is_in(theirs, &self.scorers)
                && !self.scorers.iter().any(is_renamed)
        };
        let unlisted: Vec<&Scorer> = other.scorers.iter().filter(is_unlisted).collect();
        let agreeing = other.scorers.len() - unlisted.len();
        // Lists may differ on a coach's card, so only prose is held to this.
        let stayed_on = |name: &String| {
            is_stranger(name) || self.has_all_cards && !is_among(name, &self.sent_off)
        };
        unlisted.iter().any(|scorer| scorer.is_sure)
            || agreeing < AGREEING_PER_STRAY * unlisted.len()
            || other.listed.is_empty() && other.sent_off.iter().any(stayed_on)
    }

    pub(crate) fn have_other_squad(&self, other: &People) -> bool {
        self.squads.iter().zip(&other.squads).any(|(a, b)| {
            let (short, long) = if a.len() <= b.len() { (a, b) } else { (b, a) };
            // One or two can be a legal name against a known-as name.
            let strangers = short.iter().filter(|name| !is_among(name, long));
            let strangers = strangers.take(3).count();
            strangers > 2 || strangers > 0 && strangers * 2 > short.len()
        })
    }
}

/// A surname in common is not enough, since brothers and namesakes play for one club. With an initial, it is.
fn is_one_man(a: &str, b: &str) -> bool {
    likeness(a, b)
        .is_some_and(|fit| fit <= Likeness::Respelt || a.chars().next() == b.chars().next())
}

fn is_among(name: &str, names: &[String]) -> bool {
    // Most are there as they stand, which is far quicker to see.
    names.iter().any(|other| other == name)
        || names.iter().any(|other| likeness(name, other).is_some())
}

/// Those who scored, by a list or by prose. Each is there once, with the times of all his goals.
fn scorers<'a>(
    scoresheets: impl Iterator<Item = &'a Scoresheet>,
    total: Option<usize>,
) -> Vec<Scorer> {
    let mut scorers: Vec<Scorer> = Vec::new();
    for scoresheet in scoresheets {
        let goals = scoresheet
            .events
            .iter()
            .filter(|event| event.kind.is_goal());
        let listed = goals.map(|goal| (goal.player, times_of([goal]), true));
        let claimed = believed(&scoresheet.scorers, total).map(|claim| {
            let goals = claim.mentions.iter().map(|mention| &mention.goal);
            (claim.player, times_of(goals), claim.goals[0] > SURE)
        });
        for (player, times, is_sure) in listed.chain(claimed).take(MOST_NAMES) {
            let Some(id) = player else { continue };
            let name = fold(&scoresheet.players[id.place()].name);
            match scorers.iter_mut().find(|known| known.name == name) {
                Some(known) => {
                    known.times.extend(times);
                    known.is_sure |= is_sure;
                }
                None => scorers.push(Scorer {
                    name,
                    times,
                    is_sure,
                }),
            }
        }
    }
    scorers
}

/// The claims that would be believed of a report read alone: the likeliest that fill its `total` of goals or, with no
/// score, those that are more likely than not.
fn believed(claims: &[Claim], total: Option<usize>) -> impl Iterator<Item = &Claim> {
    let mut odds: Vec<f32> = claims.iter().flat_map(|claim| claim.goals).collect();
    odds.sort_by(|a, b| b.total_cmp(a));
    let first_left_out = |total: usize| {
        odds.get(total)
            .map_or(WITH_SCORE, |odds| odds.clamp(WITH_SCORE, 0.0))
    };
    let needed = total.map_or(0.0, first_left_out);
    claims.iter().filter(move |claim| claim.goals[0] > needed)
}

/// The minutes of some goals or, if none has one, their looser times. "Before the break" would agree with too much.
fn times_of<'a>(goals: impl IntoIterator<Item = &'a Event>) -> Vec<When> {
    let times = goals.into_iter().map(|goal| goal.when);
    let mut times: Vec<When> = times.filter(|&when| when != When::default()).collect();
    if times.iter().any(|when| when.clock.is_some()) {
        times.retain(|when| when.clock.is_some());
    }
    times
}

/// The folded names of a scoresheet's starters, or of those who came on.
fn names_in_role(scoresheet: &Scoresheet, role: Role) -> Vec<String> {
    let came_on = |place| {
        let mut changes = scoresheet
            .events
            .iter()
            .filter(|event| event.kind == Kind::Substitution);
        role == Role::Substitute
            && changes.any(|event| event.player.is_some_and(|id| id.place() == place))
    };
    let players = scoresheet.players.iter().enumerate();
    let players = players.filter(|&(place, player)| player.role == Some(role) || came_on(place));
    players
        .take(MOST_NAMES)
        .map(|(_, player)| fold(&player.name))
        .collect()
}
