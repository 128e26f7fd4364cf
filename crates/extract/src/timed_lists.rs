//! Lists of names with minutes, as the goals or cards that they stand for.
//!
//! ```text
//! list = NAME (CLOCK ("og" | "pen")?)* ("," ...)*
//! ```

use pressbox_core::model::{Clock, Event, Fixture, Kind, Name, PlayerId, Section, Side, When};
use pressbox_core::names::{Likeness, fold, likeness, teams, tidy};

use crate::lineup;
use crate::scoresheet::Scoresheet;

const LONGEST_LIST: usize = 2000;
const SECOND_YELLOW: [&str; 6] = [
    "second yellow card",
    "second yellow",
    "second booking",
    "two yellow cards",
    "two yellows",
    "two bookings",
];

#[derive(Clone, Default)]
pub(super) struct TimedName {
    pub name: Name,
    pub clock: Option<Clock>,
    pub own_goal: bool,
    penalty: bool,
    second_yellow: bool,
}

/// Reads "Rooney 68, Dunne 75 og", "Neymar 15′, 29′" or "Lingard (21'minutes pen)": an entry for each minute.
pub(super) fn timed_names(mut text: &str) -> Vec<TimedName> {
    let mut entries: Vec<TimedName> = Vec::new();
    let (mut words, mut next) = (Vec::new(), TimedName::default());
    while entries.len() < 200 {
        text = text.trim_start_matches([' ', '(', ')', '.', '\n']);
        let clock = Clock::leading(text).or_else(|| {
            text.strip_prefix("ht")
                .or(text.strip_prefix("h-t"))
                .map(|rest| (Clock::at(46), rest))
        });
        if clock.is_some() || text.is_empty() || text.starts_with([',', ';']) {
            // A comma straight after a name may still be followed by that name's minute.
            let minute_follows = clock.is_none()
                && Clock::leading(text.get(1..).unwrap_or_default().trim_start()).is_some();
            let name = tidy(&words.join(" "))
                .or_else(|| clock.and(entries.last()).map(|last| last.name.clone()));
            if let Some(name) = name.filter(|_| !minute_follows) {
                entries.push(TimedName {
                    name,
                    clock: clock.map(|(clock, _)| clock),
                    ..std::mem::take(&mut next)
                });
                words.clear();
            }
            match clock {
                Some((_, rest)) => text = rest,
                None if text.is_empty() => break,
                None => text = &text[1..],
            }
            continue;
        }
        if let Some(rest) = SECOND_YELLOW
            .iter()
            .find_map(|words| text.strip_prefix(words))
        {
            let marked = entries.last_mut().filter(|_| words.is_empty());
            marked.unwrap_or(&mut next).second_yellow = true;
            text = rest;
            continue;
        }
        let end = text
            .char_indices()
            .skip(1)
            .find(|&(_, c)| matches!(c, ' ' | '(' | ')' | ',' | ';') || c.is_ascii_digit());
        let (word, rest) = text.split_at(end.map_or(text.len(), |(at, _)| at));
        let marked = if words.is_empty() {
            entries.last_mut().unwrap_or(&mut next)
        } else {
            &mut next
        };
        match word
            .to_lowercase()
            .replace('.', "")
            .trim_start_matches("minutes")
        {
            "og" => marked.own_goal = true,
            "pen" | "p" if word != "P" => marked.penalty = true,
            "" | "min" | "mins" | "none" | "and" | "sub" => {}
            _ if words.len() < 8 => words.push(word.trim_end_matches('.')),
            _ => {}
        }
        text = rest;
    }
    entries
}

/// A list of goals or cards that stands under the team `under`.
pub(super) fn list(
    scoresheet: &mut Scoresheet,
    kind: Kind,
    under: Option<Side>,
    text: &str,
    quote: &str,
) {
    // Each entry quotes the whole list, so an endless one is cut.
    let [text, quote] =
        [text, quote].map(|words| &words[..words.floor_char_boundary(LONGEST_LIST)]);
    for entry in timed_names(text)
        .into_iter()
        .filter(|entry| !entry.name.contains("Dismissed"))
    {
        let kind = match kind {
            _ if entry.own_goal => Kind::OwnGoal,
            Kind::RedCard if entry.second_yellow => Kind::SecondYellow,
            kind => kind,
        };
        let likely = if entry.own_goal {
            under.map(Side::other)
        } else {
            under
        };
        let name = fold(&entry.name);
        let fits = scoresheet
            .players
            .iter()
            .enumerate()
            .filter_map(|(place, player)| {
                let fit = likeness(&name, &fold(&player.name))
                    .filter(|&fit| fit <= Likeness::ShortForm)?;
                Some((fit, player.side != likely, place))
            });
        let player = fits
            .min()
            .and_then(|(.., place)| PlayerId::new(place))
            .or_else(|| scoresheet.enlist(&entry.name, likely));
        let side = player.and_then(|player| scoresheet.players[player.place()].side);
        let mut event = Event {
            side,
            player,
            penalty: entry.penalty,
            when: entry.clock.map(When::at).unwrap_or_default(),
            ..Event::new(kind)
        };
        event.cite(Section::Lineup, quote);
        lineup::add_event(scoresheet, event);
    }
}

pub(super) fn after_scorers_label(line: &str) -> Option<&str> {
    let (label, lists) = line.split_once(':').filter(|_| line.len() < LONGEST_LIST)?;
    let is_label = |word: &&str| label.eq_ignore_ascii_case(word);
    ["scorers", "scorer", "goalscorers", "goals"]
        .iter()
        .any(is_label)
        .then_some(lists)
}

/// The goals of a line such as "Scorers: Avon: Low 9, 44; Brent: Day 63", if each has its minute and they add up to the score.
pub(super) fn scorers(line: &str, fixture: &Fixture) -> Option<Scoresheet> {
    let lists = after_scorers_label(line)?;
    let score = fixture.goals()?;
    let names = Side::BOTH.map(|side| fixture.team(side));
    let sole_gainer = Side::BOTH.into_iter().find(|side| score[side.other()] == 0);
    let mut scoresheet = Scoresheet::new(Section::Lineup);
    let mut under = sole_gainer;
    for part in lists.split(';') {
        let headed = part.split_once(':').or(part.split_once(" - "));
        if let Some((team, _)) = headed {
            under = Some(teams::side_of(team.trim(), names)?);
        }
        list(
            &mut scoresheet,
            Kind::Goal,
            under,
            headed.map_or(part, |(_, goals)| goals),
            line,
        );
    }
    let goals = &scoresheet.events;
    let has_room = |side: Side| {
        goals
            .iter()
            .filter(|goal| goal.gainer() == Some(side))
            .count()
            <= score[side].into()
    };
    let is_team = |word: &str| teams::side_of(word, names).is_some();
    let adds_up = goals.len() == score.iter().copied().map(usize::from).sum::<usize>()
        && Side::BOTH.into_iter().all(has_room)
        && goals.iter().all(|goal| goal.when.clock.is_some())
        && !(scoresheet.players.iter()).any(|player| player.name.split(' ').any(is_team));
    adds_up.then_some(scoresheet)
}
