//! The facts of a match, merged field by field from its reports.

use pressbox_core::correction::Correction;
use pressbox_core::model::{
    DoubtKind, Listing, Match, Name, Note, Score, ScoreBasis, Section, Side, Status,
};
use pressbox_core::names::{Competition, CompetitionKind, hash, season_name, teams};
use pressbox_core::report::Authority;
use pressbox_extract::{Account, Scoresheet, Trust};
use rustc_hash::FxHashSet;
use serde_json::{Value, json};

use super::merge::MOST_REPORTS;
use super::remedies;
use super::result::count_goals;

/// Turns every report to one order of teams, and takes each fact from the most trusted that has it,
/// unless another has it more precisely. `accounts` are in order of trust.
pub(super) fn merge(game: &mut Match, accounts: &mut [Account]) {
    let has_other_hosts = align(game, accounts);
    accounts
        .iter()
        .for_each(|account| game.fixture.fill_from(&account.fixture));
    name_teams(game, accounts);
    refine(game, accounts);
    heed_corrections(game, accounts);
    choose_result(game, accounts);
    game.id = id(game, accounts);
    if has_other_hosts && game.fixture.neutral != Some(true) {
        let text = "Reports differ on which team was at home.".into();
        game.notes
            .push(conflict(game, text, json!({}), correction(accounts)));
    }
    game.notes
        .extend(other_ending(game, accounts).or_else(|| other_score(game, accounts)));
    game.notes.extend(other_date(game, accounts));
    if game.fixture.is_utc {
        game.notes.push(Note::new(
            "The date is by UTC; at the ground it may have been the evening before.",
        ));
    } else if game.fixture.is_publication_day {
        game.notes.push(Note::new(
            "The date is the day of publication; the match may have been played earlier.",
        ));
    }
}

/// A date or a competition that the user gave to any of its reports is the match's.
fn heed_corrections(game: &mut Match, accounts: &[Account]) {
    let fixture = &mut game.fixture;
    for account in accounts.iter().rev() {
        let Some(correction) = &account.correction else {
            continue;
        };
        if correction.date.is_some() && account.join.is_none() {
            fixture.date = correction.date;
            (fixture.is_utc, fixture.is_publication_day) = (false, false);
        }
        fixture.competition = correction
            .competition
            .clone()
            .or(fixture.competition.take());
    }
}

/// Whether it is an article, with no data or commentary beside its words and its team sheet.
pub(super) fn is_article(account: &Account) -> bool {
    let is_weak = |scoresheet: &Scoresheet| scoresheet.section > Section::Commentary;
    !account.sentences.is_empty() && account.scoresheets.iter().all(is_weak)
}

/// Whether its result was read from an article's words, and is in no field of its own.
fn has_result_in_words(account: &Account) -> bool {
    is_article(account) && account.score_trust < Trust::Data
}

/// The reports that are more than articles or, if there are none, the articles.
fn strongest(accounts: &[Account]) -> impl Iterator<Item = &Account> + Clone {
    let has_better = !accounts.iter().all(is_article);
    accounts
        .iter()
        .filter(move |account| !has_better || !is_article(account))
}

/// The score by a list of goals that rules out the one in an article's words: it has more goals, or is complete with fewer.
fn count_against(article: &Account, accounts: &[Account]) -> Option<Score> {
    let said = article.fixture.on_pitch.or(article.fixture.score);
    let said = said.filter(|_| has_result_in_words(article))?;
    let heeded = accounts.iter().take(MOST_REPORTS);
    let lists = heeded.flat_map(|account| &account.scoresheets);
    lists
        .filter(|list| list.section <= Section::Commentary)
        .find_map(|list| {
            let counted = count_goals(list.events.iter());
            let has_sides = list
                .events
                .iter()
                .all(|event| !event.kind.is_goal() || event.side.is_some());
            let is_whole = list.complete.has(Listing::Goals) && has_sides;
            // A feed may keep a goal that was ruled out, so only data is believed for having more.
            let has_more = list.section == Section::Data
                && Side::BOTH.iter().any(|&side| counted[side] > said[side]);
            (has_more || is_whole && counted != said).then_some(counted)
        })
}

/// The user's own word on the match, if there is one.
fn correction(accounts: &[Account]) -> Option<&Account> {
    let first = accounts.first();
    first.filter(|account| account.authority == Authority::Correction)
}

/// Notes that reports differ. Until a correction speaks to it, it is a doubt, whose remedy confirms what is `held`.
fn conflict(game: &Match, text: String, held: Value, correction: Option<&Account>) -> Note {
    match correction {
        Some(_) => Note::new(text),
        None => {
            Note::new(text).doubting(DoubtKind::Conflict, remedies::record(&game.fixture, held))
        }
    }
}

/// A score that was only read from prose or counted is too often wrong to dispute a stated one.
fn other_score(game: &Match, accounts: &[Account]) -> Option<Note> {
    let held = [None, game.fixture.score, game.fixture.on_pitch];
    let other = accounts.iter().find(|account| {
        account.score_trust >= Trust::Stated && !held.contains(&account.fixture.score)
    })?;
    let mut held = game.fixture.clone();
    held.score = held.score.or_else(|| count_against(other, accounts));
    let text = format!("Reports differ on the score: {held}, or {}.", other.fixture);
    let correction = correction(accounts).filter(|account| account.fixture.score.is_some());
    Some(conflict(
        game,
        text,
        json!({"score": held.score}),
        correction,
    ))
}

/// An article that tells of a ruling or an abandonment does not change a result that data gives. It may be right, though.
fn other_ending(game: &Match, accounts: &[Account]) -> Option<Note> {
    let (other, ending) = accounts.iter().find_map(|account| {
        let ending = account
            .fixture
            .status
            .filter(|_| game.fixture.status.is_none())?;
        let is_overruled =
            has_result_in_words(account) && matches!(ending, Status::Awarded | Status::Abandoned);
        is_overruled.then_some((&account.fixture, ending))
    })?;
    let text =
        format!("An article says that the match was {ending}, and the other reports do not.");
    let mut said = json!({"status": ending});
    if let Some(score) = other.score {
        said["score"] = json!(score);
    }
    Some(conflict(game, text, said, correction(accounts)))
}

/// A date by UTC, or a paper's, may rightly be a day after the one at the ground.
fn other_date(game: &Match, accounts: &[Account]) -> Option<Note> {
    let local = accounts
        .iter()
        .filter(|account| !account.fixture.may_be_dated_late());
    let held = game.fixture.date?;
    let others = local.filter(|account| account.fixture.date.is_some_and(|date| date != held));
    let other = others.clone().find_map(|account| account.fixture.date)?;
    let note = Note::new(format!("Reports differ on the date: one gives {other}."));
    let remedy = remedies::command(
        others.map(|account| &account.origin),
        &format!("--date {held}"),
    );
    Some(match correction(accounts) {
        Some(_) => note,
        None => note.doubting(DoubtKind::Conflict, remedy),
    })
}

/// Puts every report's teams in one order. Returns whether any two reports differ on who was at home.
fn align(game: &mut Match, accounts: &mut [Account]) -> bool {
    let has_hosts = |account: &Account| account.home_known && account.fixture.neutral != Some(true);
    let is_correction = |account: &Account| {
        let said = account.correction.as_deref();
        account.authority == Authority::Correction || said.is_some_and(Correction::names_teams)
    };
    let ordered = (0..accounts.len()).filter(|&at| accounts[at].home_known);
    let leader = ordered.min_by_key(|&at| {
        let account = &accounts[at];
        (
            !is_correction(account),
            is_article(account),
            !has_hosts(account),
        )
    });
    let leader = leader.unwrap_or(0);
    let names = accounts[leader]
        .fixture
        .teams
        .clone()
        .map(Option::unwrap_or_default);
    game.home_known = accounts[leader].home_known;
    if accounts.len() == 1 {
        return false;
    }

    let keys = accounts[leader].team_keys().unwrap_or_default();
    let mut has_other_hosts = false;
    for account in accounts {
        let own = account.team_keys().unwrap_or_default();
        let side = |side| teams::side_of(account.fixture.team(side), [&names[0], &names[1]]);
        let is_turned = match (
            own[0] == keys[0] || own[1] == keys[1],
            own[0] == keys[1] || own[1] == keys[0],
        ) {
            (false, false) => {
                side(Side::Home).or(side(Side::Away).map(Side::other)) == Some(Side::Away)
            }
            (is_straight, _) => !is_straight,
        };
        if is_turned {
            has_other_hosts |= has_hosts(account);
            account.swap_sides();
        }
    }
    has_other_hosts
}

/// A table of results is likely to have the most matches under its name for a team, so that one is kept.
/// An article names a team only where nothing else does.
fn name_teams(game: &mut Match, accounts: &[Account]) {
    for side in Side::BOTH.into_iter().filter(|_| accounts.len() > 1) {
        let mut names: Vec<(&Account, &str)> = accounts
            .iter()
            .map(|account| (account, account.fixture.team(side)))
            .collect();
        let has_one_key = names
            .iter()
            .all(|(_, name)| teams::key(name) == teams::key(names[0].1));
        names.sort_by_cached_key(|&(account, name)| {
            let is_usual = teams::known(name) == Some(name);
            std::cmp::Reverse((
                !is_article(account),
                !has_one_key && account.authority == Authority::Table,
                is_usual,
                name.len(),
            ))
        });

        let chosen = names[0].1;
        game.fixture.teams[side] = Some(chosen.into());
        let (is_settled, own_key) = (!is_article(names[0].0), teams::key(chosen));
        let mut keys = FxHashSet::from_iter([own_key.clone()]);
        for (account, name) in names {
            let key = teams::key(name);
            if keys.insert(key.clone()) {
                // An article may be misread, and must not give data's match to another club.
                if !is_settled || !is_article(account) || teams::is_short_form(&key, &own_key) {
                    game.other_names[side].push(name.into());
                }
                let note = Note::new(format!(
                    "A report calls {chosen} \"{name}\", which is another team in other matches."
                ));
                game.notes
                    .push(note.doubting(DoubtKind::Spelling, format!("{name} = {chosen}")));
            }
        }
    }
}

/// The facts of which a less trusted report may have the finer value. An article only fills gaps.
fn refine(game: &mut Match, accounts: &[Account]) {
    if accounts.len() == 1 || accounts[0].authority == Authority::Correction {
        return;
    }
    let (fixture, all) = (&mut game.fixture, || {
        strongest(accounts).map(|account| &account.fixture)
    });
    let split = all().find_map(|other| season_name(other.season.as_ref()?));
    fixture.season = split.or(fixture.season.take());

    let is_friendly = |name: &&Name| Competition::named(name).kind == CompetitionKind::Friendly;
    let named = all()
        .filter_map(|other| other.competition.as_ref())
        .find(|name| !is_friendly(name));
    fixture.competition = named.cloned().or(fixture.competition.take());
    let extra_time = all().filter_map(|other| other.extra_time).max();
    fixture.extra_time = extra_time.or(accounts
        .iter()
        .filter_map(|account| account.fixture.extra_time)
        .max());
}

/// Takes the score from the report that is surest of it, and the status from them all. An article's words
/// count only where no data or commentary gives the result or rules theirs out.
fn choose_result(game: &mut Match, accounts: &[Account]) {
    let has_score = |account: &&Account| {
        account.fixture.score.is_some() && account.score_trust > Trust::Counted
    };
    let is_given = accounts
        .iter()
        .any(|account| !is_article(account) && has_score(&account));
    let heeded = accounts.iter().filter(|account| {
        !(is_given && has_result_in_words(account)) && count_against(account, accounts).is_none()
    });
    let scored = heeded.clone().filter(has_score);
    // A ruling comes after the reports of the play, and overrides them.
    let standing = |account: &Account| {
        let is_ruling = account.fixture.status == Some(Status::Awarded);
        (
            account.authority == Authority::Correction,
            is_ruling,
            account.score_trust,
        )
    };
    let best = scored.clone().reduce(|best, next| {
        if standing(next) > standing(best) {
            next
        } else {
            best
        }
    });
    let says = |status| {
        heeded
            .clone()
            .any(|account| account.fixture.status == Some(status))
    };

    let fixture = &mut game.fixture;
    fixture.score = best.and_then(|account| account.fixture.score);
    fixture.status = match best {
        Some(best) if best.authority == Authority::Correction && best.fixture.status.is_some() => {
            best.fixture.status
        }
        _ if says(Status::Awarded) => Some(Status::Awarded),
        // A table with no column for it gives the score at the abandonment as if it were the result.
        _ if says(Status::Abandoned) && !says(Status::Finished) => match fixture.score {
            Some(score) if fixture.on_pitch.is_some_and(|played| played != score) => {
                Some(Status::Awarded)
            }
            _ => Some(Status::Abandoned),
        },
        None if says(Status::Unfinished) => Some(Status::Unfinished),
        _ => None,
    };
    match fixture.status {
        Some(Status::Awarded) => {
            let played = scored
                .filter_map(|account| account.fixture.score)
                .find(|&score| Some(score) != fixture.score);
            fixture.on_pitch = fixture.on_pitch.or(played);
        }
        Some(Status::Abandoned | Status::Unfinished) => {
            fixture.on_pitch = fixture.on_pitch.or(fixture.score.take())
        }
        _ => fixture.on_pitch = None,
    }
    if fixture.is_cut_short() {
        fixture.score = None;
    }
    game.score_basis = fixture.score.map(|_| ScoreBasis::Stated);
}

/// A publisher's id, else one made of the teams and the day, so that it lasts as more reports are added.
fn id(game: &Match, accounts: &[Account]) -> Name {
    let least = |id: fn(&Account) -> &Option<Name>| {
        accounts
            .iter()
            .filter_map(|account| id(account).clone())
            .min()
    };
    least(|account| &account.match_id)
        .or_else(|| least(|account| &account.exported_id))
        .unwrap_or_else(|| {
            let mut keys = Side::BOTH.map(|side| teams::key(game.fixture.team(side)));
            keys.sort();
            let content = accounts
                .iter()
                .filter(|account| account.join.is_none())
                .map(|account| account.digest)
                .min()
                .unwrap_or_default();
            let day = game
                .fixture
                .date
                .map_or(content.to_string(), |date| date.to_string());
            format!(
                "m-{:012x}",
                hash(&format!("{} {} {day}", keys[0], keys[1])) >> 16
            )
            .into()
        })
}
