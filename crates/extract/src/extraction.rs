//! Reads each part of a report, most trusted first, into one account.

use pressbox_core::article::Sentence;
use pressbox_core::headline;
use pressbox_core::model::{Coverage, Fixture, Kind, Listing, Player, Role, Section, Side, Status};
use pressbox_core::names::{Competition, category_of, edition_name, fold, likeness, teams};
use pressbox_core::report::{Line, Report};

use crate::account::{Account, TeamOrder, Trust};
use crate::commentary::Feed;
use crate::headings::add_headings;
use crate::page::Page;
use crate::prose::{self, Story};
use crate::scoresheet::Scoresheet;
use crate::{data, lineup, teamsheet};

/// The most lines or events that one match may have. The fullest real feeds have under a thousand.
const MOST_EVENTS: usize = 5000;

/// Reads every part of a report, or says why it is refused. The first account is of its main match, and a round-up has
/// one more for each other match.
pub fn extract(report: &Report) -> Result<Vec<Account>, String> {
    let mut account = Account::begin(report);
    if report.is_background {
        let paragraphs: Vec<&str> = report.text.lines().collect();
        account.sentences = prose::sentences(report.title.as_deref(), &paragraphs);
        return Ok(vec![account]);
    }
    let page = Page::split(&report.text);
    let lines = if report.commentary.is_empty() {
        &page.live
    } else {
        &report.commentary
    };
    check_size(report, lines)?;
    let feed = Feed::read(lines);
    account.lines = lines.len() as u32;

    let lineups = read_fixture(&mut account, report, &page, &feed);
    account.sentences = prose::sentences(report.title.as_deref(), &page.prose);
    let (from_prose, others) = read_prose(&mut account, report);
    if account.fixture.status == Some(Status::Postponed) {
        account.fixture = Fixture::default();
    }

    let has_sides = report
        .players
        .iter()
        .any(|(_, player)| player.side.is_some());
    if account.is_match() {
        let names = account.fixture.teams.clone().map(Option::unwrap_or_default);
        let names = [names[0].as_str(), names[1].as_str()];
        let listed = data::scoresheet(report, names);
        let squads = listed.players[..report.players.len().min(listed.players.len())].to_vec();
        account.scoresheets.push(listed);
        read_commentary(&mut account, report, feed, names, &squads);

        let sheets = &mut account.scoresheets;
        sheets.extend(lineups.map(|(fixture, sheet)| sheet.turned_to(&fixture, names)));
        sheets.extend(teamsheet::read(
            &page.sheet,
            &report.scorers,
            &mut account.fixture,
        ));
        sheets.extend(page.scorers(&account.fixture).filter(|_| others.is_empty()));
        sheets.extend(from_prose.map(|sheet| without_managers_cards(sheet, &account.fixture)));
        sheets.retain(|sheet| !sheet.is_empty());
        derive_facts(&mut account);
    } else if account.match_id.is_some() && has_sides {
        // Another report with the same id will name the teams.
        account.scoresheets.push(data::scoresheet(report, ["", ""]));
        derive_facts(&mut account);
    } else {
        // A feed or a list of events that does not name both teams makes no match, but its words can still be found.
        let quotes = report
            .events
            .iter()
            .filter_map(|listed| Some(&*listed.event.evidence.first()?.quote));
        account
            .sentences
            .extend(feed.lines().chain(quotes).map(prose::lone_line));
    }
    add_headings(&mut account.sentences, report);
    keep_unread_lines(&mut account);
    Ok([account].into_iter().chain(others).collect())
}

fn check_size(report: &Report, lines: &[Line]) -> Result<(), String> {
    let sizes = [lines.len(), report.events.len(), report.key_events.0.len()];
    if sizes.iter().all(|&size| size <= MOST_EVENTS) {
        return Ok(());
    }
    let record = report.origin.record.as_ref();
    let record = record
        .map(|record| format!("record {record}: "))
        .unwrap_or_default();
    Err(format!(
        "{record}one match may have {MOST_EVENTS} lines or events at most; for a table of many matches, name their column with --map match_id=COLUMN"
    ))
}

/// Fills the fixture from every part but the prose. Returns the line-ups, with the teams in the order that they gave.
fn read_fixture(
    account: &mut Account,
    report: &Report,
    page: &Page,
    feed: &Feed,
) -> Option<(Fixture, Scoresheet)> {
    let flags = Fixture {
        teams: report.supplied.teams.clone(),
        ..Fixture::default()
    };
    account.fill(&flags, Trust::Stated, TeamOrder::HomeFirst);
    account.merge(&feed.fixture, Trust::Stated, feed.order);
    account.compare_with_feed(&feed.fixture);

    // A short label, such as the section's name, may stand above the headline.
    let opening = |lines| page.prose.iter().copied().take(lines);
    let short = opening(3).filter(|line| line.len() < 50);
    let mut headlines = report
        .title
        .as_deref()
        .into_iter()
        .chain(opening(1))
        .chain(short);
    let is_borne_out = |fixture: &Fixture| page.scorers(fixture).is_some();
    let headline = headlines.clone().find_map(headline::read).or_else(|| {
        headlines.find_map(|line| headline::read_with_scores_apart(line).filter(is_borne_out))
    });
    if let Some(headline) = headline {
        account.merge(&headline, Trust::Stated, TeamOrder::HomeFirst);
    }
    let lineups = page
        .lineups
        .and_then(|text| lineup::read(text, &account.fixture));
    if let Some((fixture, _)) = &lineups {
        account.merge(fixture, Trust::Stated, TeamOrder::HomeFirst);
    }
    account.merge(
        &data::teams_named(report),
        Trust::Stated,
        TeamOrder::Arbitrary,
    );
    account.fixture.fill_from(&Fixture {
        teams: [None, None],
        season: report
            .supplied
            .season
            .clone()
            .or(report.season_in_file.clone()),
        ..report.supplied.clone()
    });
    account
        .fixture
        .fill_from(&page.dated_facts(report.origin.citation.byline.is_some()));
    lineups
}

/// Returns the prose's scoresheet for the main match, and an account of each other match of a round-up.
fn read_prose(account: &mut Account, report: &Report) -> (Option<Scoresheet>, Vec<Account>) {
    let names_no_team = |facts: &Fixture| facts.teams.iter().all(Option::is_none);
    let setting = prose::Setting {
        known: &account.fixture,
        order: account.team_order(),
        may_be_round_up: account.lines == 0
            && names_no_team(&report.fixture)
            && names_no_team(&report.supplied),
    };
    let Some(stories) = prose::read(&account.sentences, setting) else {
        return (None, Vec::new());
    };
    let others = split_off_other_matches(account, stories.others);
    let Some(story) = stories.main else {
        return (None, others);
    };
    // A headline gives the score on the day, and the ruling comes below it.
    if story.fixture.status == Some(Status::Awarded) && account.score_trust == Trust::Stated {
        let on_the_day = account.fixture.score.take();
        account.fixture.on_pitch = on_the_day.filter(|&score| Some(score) != story.fixture.score);
    }
    account.merge(&story.fixture, story.trust, story.order);
    account.fixture.marks_shootout &= !story.has_unread_shootout || account.lines > 0;
    (Some(story.scoresheet), others)
}

/// Makes an account of each other match of a round-up, which takes its own sentences with it. The article's date may
/// not be that match's, so it has none.
fn split_off_other_matches(main: &mut Account, others: Vec<(Story, Vec<usize>)>) -> Vec<Account> {
    let mut sentences: Vec<Option<Sentence>> = std::mem::take(&mut main.sentences)
        .into_iter()
        .map(Some)
        .collect();
    let account = |(nth, (story, own)): (u64, (Story, Vec<usize>))| Account {
        origin: main.origin.clone(),
        part: main.part.clone(),
        digest: main.digest.wrapping_add(nth),
        fixture: Fixture {
            category: main.fixture.category,
            ..story.fixture
        },
        score_trust: story.trust,
        scoresheets: vec![story.scoresheet],
        sentences: own
            .into_iter()
            .filter_map(|at| sentences[at].take())
            .collect(),
        ..Account::default()
    };
    let accounts = (1..).zip(others).map(account).collect();
    // A sentence no longer runs on from one that has gone to another match.
    let mut follows = true;
    for sentence in sentences {
        let runs_on = std::mem::replace(&mut follows, sentence.is_some());
        main.sentences.extend(sentence.map(|sentence| Sentence {
            runs_on: runs_on && sentence.runs_on,
            ..sentence
        }));
    }
    accounts
}

/// Prose words a manager's sending-off as it does a player's, but the rest of the report may name the managers.
fn without_managers_cards(mut sheet: Scoresheet, fixture: &Fixture) -> Scoresheet {
    let managers: Vec<String> = fixture
        .managers
        .iter()
        .flatten()
        .map(|name| fold(name))
        .collect();
    let is_manager = |player: &Player| {
        let name = fold(&player.name);
        // One who has a side is in the ratings, and so played.
        player.side.is_none()
            && managers
                .iter()
                .any(|manager| likeness(manager, &name).is_some())
    };
    let players = &sheet.players;
    sheet.events.retain(|event| {
        !(event.kind.is_card()
            && event
                .player
                .is_some_and(|id| is_manager(&players[id.place()])))
    });
    sheet
}

/// Adds the commentary's scoresheet and, where the commentary has gaps, that of the publisher's key events.
fn read_commentary(
    account: &mut Account,
    report: &Report,
    feed: Feed,
    names: [&str; 2],
    squads: &[Player],
) {
    let is_whole = feed.is_whole() && report.pages.is_none();
    account.unread += feed.count_unread();
    let mut sheet = feed.scoresheet(names, squads);
    // The first and last pages can hold both whistles while those between are missing.
    if report.pages.is_some() {
        sheet.complete = Coverage::default();
    }
    sheet.complete = sheet
        .complete
        .within(report.feed_lists.unwrap_or(sheet.complete));
    account.scoresheets.push(sheet);
    if !is_whole {
        let (lines, complete) = &report.key_events;
        let mut sheet = Feed::read(lines).scoresheet(names, squads);
        if !account.fixture.is_cut_short() {
            sheet.complete = sheet.complete.union(*complete);
        }
        account.scoresheets.push(sheet);
    }
}

/// A line of commentary that was not understood is kept as a sentence, so that its words can still be found.
fn keep_unread_lines(account: &mut Account) {
    let events = account.scoresheets.iter().flat_map(|sheet| &sheet.events);
    let lines = events
        .filter(|event| event.kind == Kind::Other)
        .flat_map(|event| &event.evidence)
        .filter(|evidence| evidence.section == Section::Commentary);
    account
        .sentences
        .extend(lines.map(|evidence| prose::lone_line(&evidence.quote)));
}

/// Derives the facts that follow from others.
fn derive_facts(account: &mut Account) {
    let fixture = &mut account.fixture;
    fixture.season = fixture
        .season
        .take()
        .map(|season| edition_name(&season).unwrap_or(season))
        .or_else(|| {
            Competition::named(
                fixture
                    .competition
                    .as_deref()
                    .filter(|name| name.contains(|c: char| c.is_ascii_digit()))?,
            )
            .edition
        });
    // A forfeit is often entered as 0-0, which is not its result.
    let is_level = fixture.score.is_some_and(|[home, away]| home == away);
    if fixture.is_cut_short() {
        fixture.on_pitch = fixture.on_pitch.or(fixture.score.take());
    } else if fixture.status == Some(Status::Awarded) && is_level {
        fixture.score = None;
    }
    if fixture.category.is_none() {
        fixture.category = fixture
            .competition
            .iter()
            .chain(fixture.teams.iter().flatten())
            .find_map(|name| category_of(name));
    }
    // A headline's "Man Utd" is written out. A name that is no abbreviation stays as the report has it.
    for team in fixture.teams.iter_mut().flatten() {
        if let Some(full) = teams::known(team)
            .filter(|full| full.len() > team.len() && full.get(..1) == team.get(..1))
        {
            *team = full.into();
        }
    }
    for scoresheet in &mut account.scoresheets {
        let starters = |side| {
            scoresheet
                .players
                .iter()
                .filter(|p| p.side == Some(side) && p.role == Some(Role::Starter))
                .count()
        };
        if Side::BOTH.map(starters) == [11, 11] {
            scoresheet.complete.set(Listing::Lineups, true);
        }
    }
}
