//! A headline that gives the result: "Fulham 1-2 Leeds United: Bamford strikes again".

use crate::model::{Ending, Fixture, Status};
use crate::names::tidy;

pub fn read(line: &str) -> Option<Fixture> {
    if line.len() > 200 {
        return None;
    }
    let parts = line
        .split([':', '|', '(', ','])
        .flat_map(|part| part.split(" – "))
        .collect::<Vec<_>>();
    let whole = parts.iter().map(|part| part.replace(" - ", "-"));
    parts
        .iter()
        .flat_map(|part| part.split(" - "))
        .map(String::from)
        .chain(whole)
        .find_map(|part| result(&part))
        .map(|mut fixture| {
            let remarks = line
                .split('(')
                .skip(1)
                .filter_map(|rest| rest.split_once(')'));
            remarks.for_each(|(remark, _)| fixture.end_with(Ending::read(remark)));
            // "(live)" and "(HT)" stay in the titles of pages that were finished long ago.
            fixture
                .status
                .take_if(|status| *status == Status::Unfinished);
            fixture
        })
}

/// "Avon 0 Brent 4 (HT 0-2)". "Round 3 Game 2" has that shape too, so something else must bear the result out.
pub fn read_with_scores_apart(line: &str) -> Option<Fixture> {
    let (head, remarks) = line.split_at(line.find(['(', ':']).unwrap_or(line.len()));
    let (teams, away_goals) = head.trim_end().rsplit_once(' ')?;
    let mut words: Vec<String> = teams.split_whitespace().map(String::from).collect();
    let home_goals = words
        .iter_mut()
        .find(|word| word.trim_end_matches(',').parse::<u8>().is_ok())?;
    *home_goals = format!("{}-{away_goals}", home_goals.trim_end_matches(','));
    read(&format!("{} {remarks}", words.join(" ")))
}

fn result(text: &str) -> Option<Fixture> {
    let words: Vec<&str> = text
        .trim()
        .trim_end_matches('.')
        .split_whitespace()
        .collect();
    let goals = |text: &str| {
        text.parse::<u8>()
            .ok()
            .filter(|goals| *goals < 15 && text.len() < 3)
    };
    let score = |word: &str| {
        word.split_once(['-', '–'])
            .and_then(|(home, away)| Some([goals(home)?, goals(away)?]))
    };
    let at = words.iter().position(|word| score(word).is_some())?;
    let team = |words: &[&str]| {
        let name_like = |word: &&str| {
            !word.starts_with(char::is_lowercase) || matches!(*word, "and" | "of" | "the" | "de")
        };
        let capitalised = words
            .first()
            .is_some_and(|word| !word.starts_with(char::is_lowercase));
        (capitalised && words.len() <= 5 && words.iter().all(name_like))
            .then(|| tidy(&words.join(" ")))?
    };
    Some(Fixture {
        teams: [Some(team(&words[..at])?), Some(team(&words[at + 1..])?)],
        score: score(words[at]),
        ..Fixture::default()
    })
}
