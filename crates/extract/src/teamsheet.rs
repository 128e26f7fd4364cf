//! Line-ups as lists of names, in the older BBC and the UEFA manner. `timed_lists` reads each `list` of goals or cards.
//!
//! ```text
//! sheet  = (TEAM SHAPE? ":"?)? eleven part* ...
//! eleven = NAME ("(" NAME CLOCK ")")* (("," | ";") ...)+
//! part   = ("Subs not used" | "Booked" | "Sent off" | "Goals" | "Att" | "Ref" | "Coach") ":"? list
//! ```

use pressbox_core::model::{
    Event, Fixture, Kind, Listing, Name, Player, PlayerId, Role, Section, Side, When,
};
use pressbox_core::names::{fold, likeness, teams, tidy};

use crate::scoresheet::Scoresheet;
use crate::timed_lists::{TimedName, list, timed_names};

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Eleven(Option<Side>),
    Bench,
    Listed(Kind),
    Attendance,
    Referee,
    Manager,
    Unlabelled,
}

const LABELS: [(&str, Part); 16] = [
    ("subs not used", Part::Bench),
    ("substitutes not used", Part::Bench),
    ("unused subs", Part::Bench),
    ("substitutes", Part::Bench),
    ("subs", Part::Bench),
    ("booked", Part::Listed(Kind::YellowCard)),
    ("bookings", Part::Listed(Kind::YellowCard)),
    ("sent off", Part::Listed(Kind::RedCard)),
    ("goals", Part::Listed(Kind::Goal)),
    ("goal", Part::Listed(Kind::Goal)),
    ("attendance", Part::Attendance),
    ("att", Part::Attendance),
    ("referee", Part::Referee),
    ("ref", Part::Referee),
    ("coach", Part::Manager),
    ("manager", Part::Manager),
];

/// Splits at commas and semicolons outside brackets.
fn items(text: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    let splits = move |c: char| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth <= 0 && matches!(c, ',' | ';')
    };
    text.split(splits)
        .map(|item| item.trim().trim_end_matches('.'))
        .filter(|item| !item.is_empty())
}

/// Eleven names in a row, without the marks out of ten that would make them ratings.
fn is_eleven(text: &str) -> bool {
    let is_name = |item: &&str| {
        let (name, remark) = item.split_once('(').unwrap_or((item, ""));
        name.len() < 35
            && name
                .split_whitespace()
                .next_back()
                .is_some_and(|word| word.contains(char::is_uppercase))
            && !remark.starts_with(|c: char| c.is_ascii_digit())
    };
    items(&text[..text.floor_char_boundary(800)])
        .take(10)
        .take_while(is_name)
        .count()
        == 10
}

/// Where a team sheet starts in a line, if one does.
pub(super) fn start(line: &str) -> Option<usize> {
    let labelled = line
        .match_indices(':')
        .take(50)
        .find(|(at, _)| is_eleven(&line[at + 1..]));
    labelled
        .map(|(at, _)| label_start(&line[..at]))
        .or_else(|| is_eleven(&line[after_shape(line).unwrap_or(0)..]).then_some(0))
}

/// Where the names start after "Avon 4-4-2" or "Avon (4-4-2)".
fn after_shape(line: &str) -> Option<usize> {
    let is_shape = |word: &str| {
        word.matches('-').count() > 1
            && word
                .bytes()
                .all(|b| b.is_ascii_digit() || b"()-".contains(&b))
    };
    let shape = line.split(' ').take(6).find(|word| is_shape(word))?;
    Some(line.find(shape)? + shape.len())
}

/// A team's name that heads its eleven with no colon: where the eleven starts, and whose it is.
fn bare_heading(line: &str, names: [&str; 2]) -> Option<(usize, Option<Side>)> {
    let named = |end: usize| {
        names
            .iter()
            .position(|name| teams::key(name) == teams::key(&line[..end]))
    };
    let heading = match after_shape(line) {
        Some(end) => (end, teams::side_of(line[..end].rsplit_once(' ')?.0, names)),
        None => line
            .match_indices(' ')
            .take(4)
            .filter_map(|(end, _)| Some((end, Some(Side::BOTH[named(end)?]))))
            .last()?,
    };
    (is_eleven(&line[heading.0..]) && !line[heading.0..].trim_start().starts_with([':', '(']))
        .then_some(heading)
}

/// The labels that have no colon, and open a sentence or have a capital: "Subs not used Ash, Ince Booked Reed."
fn bare_labels(line: &str) -> impl Iterator<Item = (usize, usize, Part)> {
    let words = line.match_indices(' ').take(500).map(|(at, _)| at + 1);
    let may_open = |&at: &usize| {
        line[..at].ends_with(". ")
            || ["Booked", "Sent off"]
                .iter()
                .any(|card| line[at..].starts_with(card))
    };
    let starts = [0].into_iter().chain(words.filter(may_open));
    starts.filter_map(|start| {
        let (label, part) = LABELS.iter().find(|(label, _)| {
            line[start..]
                .get(..label.len())
                .is_some_and(|word| word.eq_ignore_ascii_case(label))
        })?;
        let list = line[start + label.len()..].strip_prefix(' ')?;
        list.starts_with(|c: char| c.is_uppercase() || c.is_ascii_digit())
            .then_some((start, start + label.len(), *part))
    })
}

fn label_start(text: &str) -> usize {
    text.rfind(['.', '"', '”', '\n', ':'])
        .map_or(0, |at| text.ceil_char_boundary(at + 1))
}

pub(super) fn referee(text: &str) -> Option<Name> {
    tidy(text.split('(').next()?.trim_end_matches(['.', ' ']))
}

pub(super) fn attendance(text: &str) -> Option<u32> {
    text.split_whitespace()
        .next()?
        .replace([',', '.'], "")
        .parse()
        .ok()
}

/// Each part of the sheet: what it is, its text, and its text with the label.
fn parts<'a>(sheet: &'a str, names: [&str; 2]) -> Vec<(Part, &'a str, &'a str)> {
    let mut parts = Vec::new();
    for line in sheet.lines().take(200) {
        let mut labels = vec![(0, 0, Part::Unlabelled)];
        for (colon, _) in line.match_indices(':').take(50) {
            let before = line[..colon].to_ascii_lowercase();
            let ends_with = |label: &str| {
                before
                    .strip_suffix(label)
                    .is_some_and(|rest| !rest.ends_with(char::is_alphabetic))
            };
            if let Some((label, part)) = LABELS.iter().find(|(label, _)| ends_with(label)) {
                labels.push((colon - label.len(), colon + 1, *part));
            } else if is_eleven(&line[colon + 1..]) {
                let start = label_start(&line[..colon]);
                let team = line[start..colon]
                    .split('(')
                    .next()
                    .unwrap_or_default()
                    .trim();
                labels.push((start, colon + 1, Part::Eleven(teams::side_of(team, names))));
            }
        }
        labels.extend(bare_heading(line, names).map(|(body, side)| (0, body, Part::Eleven(side))));
        labels.extend(bare_labels(line));
        labels.sort_by_key(|&(start, body, _)| (start, body));
        for (at, &(start, body, part)) in labels.iter().enumerate() {
            let end = labels
                .get(at + 1)
                .map_or(line.len(), |next| next.0)
                .max(body);
            let text = line[body..end].trim();
            let part = if part == Part::Unlabelled && is_eleven(text) {
                Part::Eleven(None)
            } else {
                part
            };
            parts.push((part, text, line[start..end].trim()));
        }
    }
    parts
}

/// Reads a team sheet and a score header's lists of scorers. Adds the crowd, referee and managers to `fixture`.
pub(super) fn read(
    sheet: &str,
    scorers: &[(Side, String)],
    fixture: &mut Fixture,
) -> Vec<Scoresheet> {
    let mut scoresheet = Scoresheet::new(Section::Lineup);
    let mut side = None;
    let mut lists = Vec::new();
    for (part, text, quote) in parts(sheet, Side::BOTH.map(|side| fixture.team(side))) {
        match (part, side) {
            (Part::Eleven(named), _) => {
                let now = named.unwrap_or(side.map_or(Side::Home, Side::other));
                items(text)
                    .take(30)
                    .for_each(|item| starter(&mut scoresheet, item, now));
                side = Some(now);
            }
            (Part::Bench, Some(side)) => {
                for name in items(text).filter_map(|item| tidy(item.split('(').next()?)) {
                    let id = scoresheet.enlist(&name, Some(side));
                    id.into_iter().for_each(|id| {
                        _ = scoresheet.players[id.place()]
                            .role
                            .get_or_insert(Role::Unused)
                    });
                }
            }
            (Part::Listed(kind), _) => lists.push((kind, side, text, quote)),
            // Where a page has lost its labels, players with minutes can only be goals if they add up to the score.
            (Part::Unlabelled, _)
                if text.starts_with(char::is_alphabetic)
                    && text.contains(|c: char| c.is_ascii_digit()) =>
            {
                let goals = fixture
                    .score
                    .zip(side)
                    .map(|(score, side)| usize::from(score[side]));
                if lists_goals(text, goals, &scoresheet) {
                    lists.push((Kind::Goal, side, text, quote));
                }
            }
            (Part::Attendance, _) => fixture.attendance = fixture.attendance.or(attendance(text)),
            (Part::Referee, _) => fixture.referee = fixture.referee.take().or(referee(text)),
            (Part::Manager, Some(side)) => fixture.managers[side] = referee(text),
            _ => {}
        }
    }
    let both = Side::BOTH.iter().all(|&side| {
        scoresheet
            .players
            .iter()
            .any(|player| player.side == Some(side))
    });
    scoresheet.complete.set(Listing::Substitutions, both);
    scoresheet.complete.set(
        Listing::Cards,
        both && lists.iter().any(|list| list.0 == Kind::YellowCard),
    );
    lists
        .into_iter()
        .for_each(|(kind, side, text, quote)| list(&mut scoresheet, kind, side, text, quote));
    let mut header = Scoresheet::new(Section::Lineup);
    scorers
        .iter()
        .for_each(|(side, text)| list(&mut header, Kind::Goal, Some(*side), text, text));
    vec![scoresheet, header]
}

/// Whether a list has as many timed names as the side has goals, and one at least is of this match.
fn lists_goals(text: &str, goals: Option<usize>, scoresheet: &Scoresheet) -> bool {
    let mut entries = timed_names(text);
    entries.retain(|entry| entry.clock.is_some());
    let is_listed = |entry: &TimedName| {
        let name = fold(&entry.name);
        let is_it = |player: &Player| likeness(&name, &fold(&player.name)).is_some();
        entry.own_goal || scoresheet.players.iter().any(is_it)
    };
    goals == Some(entries.len()) && entries.iter().any(is_listed)
}

/// "Robben (Cole 11)": a starter, and whoever came on in that place.
fn starter(scoresheet: &mut Scoresheet, item: &str, side: Side) {
    let (name, changes) = item.split_once('(').unwrap_or((item, ""));
    let Some(name) = tidy(name) else { return };
    // "Cole (Jarosik 79)" after "Robben (Cole 11)" is the substitute going off again.
    let listed = scoresheet.players.iter().position(|player| {
        player.name == name && player.side == Some(side) && player.role == Some(Role::Substitute)
    });
    let mut current = listed.and_then(PlayerId::new).or_else(|| {
        scoresheet.add(Player {
            role: Some(Role::Starter),
            ..Player::new(name, Some(side))
        })
    });
    for change in timed_names(changes)
        .into_iter()
        .filter(|change| change.clock.is_some())
    {
        let on = scoresheet.add(Player {
            role: Some(Role::Substitute),
            ..Player::new(change.name, Some(side))
        });
        let when = change.clock.map(When::at).unwrap_or_default();
        let mut event = Event {
            when,
            side: Some(side),
            player: on,
            other: current,
            ..Event::new(Kind::Substitution)
        };
        event.cite(Section::Lineup, item);
        scoresheet.events.push(event);
        current = on;
    }
}
