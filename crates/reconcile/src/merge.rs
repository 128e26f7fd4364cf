//! Makes one match of its reports.

use std::cmp::Reverse;

use pressbox_core::article::Article;
use pressbox_core::model::{Event, Evidence, Listing, Match, Note, Section};
use pressbox_core::report::Authority;
use pressbox_extract::{Account, Scoresheet};
use rustc_hash::FxHashSet;

use super::squads::Squads;
use super::timeline::Timeline;
use super::{conflicts, fixture, keepers, result, roles, scorers, state};

/// Bounds the work on one match. Further reports are listed and searched, and give no events.
pub(super) const MOST_REPORTS: usize = 100;
/// Bounds the notes on one match, each of which may list all its goals or cards.
const MOST_CONFLICTS: usize = 1000;

pub(super) fn merge(mut accounts: Vec<Account>) -> (Match, Vec<Article>) {
    accounts.sort_by_key(order_of_trust);
    let mut game = Match::default();
    fixture::merge(&mut game, &mut accounts);

    let corrections =
        accounts.partition_point(|account| account.authority == Authority::Correction);
    let (mut scoresheets, articles) = list_reports(&mut game, accounts);
    scoresheets.sort_by_key(|scoresheet| scoresheet.section);

    let lines = ContestedLines::of(&scoresheets);
    merge_scoresheets(&mut game, scoresheets, corrections as u32);
    lines.keep_overruled(&mut game);
    (game, articles)
}

/// Least for the most trusted report: by who made it, by the best section that has events, and by how many it has.
fn order_of_trust(account: &Account) -> (Authority, Section, Reverse<usize>) {
    let with_events = || {
        let all = account.scoresheets.iter();
        all.filter(|scoresheet| !scoresheet.events.is_empty())
    };
    let best = with_events().map(|scoresheet| scoresheet.section).min();
    let best = best.unwrap_or(Section::Prose);
    let events = with_events().map(|scoresheet| scoresheet.events.len());
    // A row of a table that holds an article or commentary is no better than what it holds.
    let authority = if account.is_bare || best == Section::Data {
        account.authority
    } else {
        Authority::Publisher
    };
    (authority, best, Reverse(events.sum()))
}

/// Lists the reports on the match, and takes them apart into scoresheets and articles.
fn list_reports(game: &mut Match, accounts: Vec<Account>) -> (Vec<Scoresheet>, Vec<Article>) {
    let (mut scoresheets, mut articles) = (Vec::new(), Vec::new());
    let (mut digests, mut remarked) = (FxHashSet::default(), Remarked::default());
    for account in accounts {
        let report = game.reports.len() as u32;
        game.reports.push(account.origin.clone());
        game.reports.extend(account.other_origins);
        // A copy under another name is listed, and adds nothing.
        if !digests.insert(account.digest) {
            continue;
        }
        if digests.len() <= MOST_REPORTS {
            for mut scoresheet in account.scoresheets {
                credit_quotes(&mut scoresheet, report);
                remarked.take(game, &mut scoresheet, report);
                scoresheets.push(scoresheet);
            }
        } else if digests.len() == MOST_REPORTS + 1 {
            game.notes.push(Note::new(format!(
                "Events are taken from the {MOST_REPORTS} most trusted reports alone."
            )));
        }
        if !account.sentences.is_empty() {
            articles.push(Article {
                origin: account.origin,
                sentences: account.sentences,
            });
        }
    }
    (scoresheets, articles)
}

/// Notes on each quote which report it is from and which details it gives, before other reports add theirs.
fn credit_quotes(scoresheet: &mut Scoresheet, report: u32) {
    let scorers = scoresheet.scorers.iter_mut();
    let mentions = scorers.flat_map(|scorer| &mut scorer.mentions);
    let goals = mentions.map(|mention| &mut mention.goal);
    for event in scoresheet.events.iter_mut().chain(goals) {
        event.credit_quotes(event.bears_out(event));
        for evidence in &mut event.evidence {
            evidence.report += report;
        }
    }
}

/// The words of a match's first so many remarks.
#[derive(Default)]
struct Remarked(FxHashSet<String>, usize);

impl Remarked {
    /// Two feeds blow the same whistle, which is kept once. One feed may repeat itself.
    fn take(&mut self, game: &mut Match, scoresheet: &mut Scoresheet, report: u32) {
        if scoresheet.remarks.is_empty() {
            return;
        }
        let Remarked(quotes, count) = self;
        let earlier = &game.remarks[std::mem::replace(count, game.remarks.len())..];
        quotes.extend(earlier.iter().map(|remark| remark.quote.clone()));
        for mut remark in scoresheet.remarks.drain(..) {
            if !quotes.contains(&remark.quote) {
                remark.report += report;
                game.remarks.push(remark);
            }
        }
    }
}

/// Merges the scoresheets, most trusted first, and derives what follows from them all. The first
/// `corrections` of the match's reports are the user's.
fn merge_scoresheets(game: &mut Match, mut scoresheets: Vec<Scoresheet>, corrections: u32) {
    if let Some(score) = game.fixture.goals() {
        scoresheets
            .iter_mut()
            .filter(|scoresheet| scoresheet.section == Section::Data)
            .for_each(|scoresheet| result::turn_own_goals(scoresheet, score));
    }
    result::detect_award(&mut game.fixture, &scoresheets);
    let score = game.fixture.goals();
    let mut squads = Squads::starting_from(&scoresheets);
    let mut timeline = Timeline::default();
    let (mut claims, mut prose_reports) = (Vec::new(), 0);
    for mut scoresheet in scoresheets {
        squads.add(&mut scoresheet, &timeline.events);
        if scoresheet.section == Section::Prose {
            timeline.bound_by_neighbours();
            prose_reports += 1;
        }
        claims.append(&mut scoresheet.scorers);
        timeline.merge(scoresheet, &squads, score);
    }
    timeline.bound_by_neighbours();
    scorers::add_goals(claims, prose_reports, &mut timeline, &mut squads, score);

    game.complete = timeline.complete;
    game.players = squads.finish(&timeline.events);
    game.events = timeline.events;
    roles::derive(game);
    result::derive(game);
    state::derive(game);
    keepers::derive(game);
    let unlisted = timeline.conflicts.len().saturating_sub(MOST_CONFLICTS);
    for conflict in timeline.conflicts.into_iter().take(MOST_CONFLICTS) {
        game.notes
            .push(conflicts::note(game, conflict, corrections));
    }
    if unlisted > 0 {
        let text = format!("Reports differ on {unlisted} more points, which are not listed.");
        game.notes.push(Note::new(text));
    }
    game.notes.dedup();
}

/// The lines of commentary whose events may be overruled, by the score or by a fuller list.
struct ContestedLines {
    lines: Vec<Evidence>,
    /// With one list of events, only a goal can be overruled, which spares looking at the rest.
    has_other_list: bool,
}

impl ContestedLines {
    fn of(scoresheets: &[Scoresheet]) -> ContestedLines {
        let lists = scoresheets.iter().filter(|list| !list.events.is_empty());
        let mut contested = ContestedLines {
            lines: Vec::new(),
            has_other_list: lists.clone().count() > 1,
        };
        contested.lines = lists
            .filter(|list| list.section == Section::Commentary)
            .flat_map(|list| &list.events)
            .filter(|event| contested.covers(event))
            .flat_map(|event| event.evidence.clone())
            .collect();
        contested
    }

    fn covers(&self, event: &Event) -> bool {
        self.has_other_list || event.kind.listing() == Listing::Goals
    }

    /// Keeps as remarks the lines that no event quotes, so that a search still finds them.
    fn keep_overruled(&self, game: &mut Match) {
        let events = game.events.iter().filter(|event| self.covers(event));
        let quotes = events.flat_map(|event| &event.evidence);
        let mut quoted: FxHashSet<&str> = quotes.map(|evidence| evidence.quote.as_str()).collect();
        let overruled = self.lines.iter().filter(|line| quoted.insert(&line.quote));
        game.remarks.extend(overruled.cloned());
    }
}
