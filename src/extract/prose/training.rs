//! Trains the weights on reports whose results and scorers are known.

use std::collections::HashMap;
use std::error::Error;
use std::path::Path;

use serde_json::Value;

use super::entities::Text;
use super::features::{self, Bag};
use super::model::{Head, Model, SIZE, STEP};
use super::{Sentence, sentences, times};
use crate::model::{Fixture, Side};
use crate::names::{Likeness, clean, fold, likeness, teams};

const EPOCHS: usize = 12;
const RATE: f32 = 0.08;
const DECAY: f32 = 2e-3;
/// One feature in this many is hidden at each step, so that no judgement leans on a single word.
const DROP_ONE_IN: u64 = 4;

struct Example {
    bag: Bag,
    labels: Vec<(Head, bool)>,
}

struct Known {
    fixture: Fixture,
    score: [u8; 2],
    /// The folded scorer, the minute, and whether it was an own goal.
    goals: Vec<(String, u8, bool)>,
    sentences: Vec<Sentence>,
}

impl Known {
    fn goals_of(&self, name: &str) -> Vec<&(String, u8, bool)> {
        let name = fold(name);
        self.goals
            .iter()
            .filter(|(scorer, ..)| {
                likeness(scorer, &name).is_some_and(|fit| fit <= Likeness::Respelt)
            })
            .collect()
    }

    fn text(&self) -> Text<'_> {
        let mut text = Text::read(&self.sentences, &self.fixture);
        text.fix_sides([0, 1], true);
        text
    }
}

/// Trains on the JSON Lines records in the folder `reports`, with the matches in the file `truth`, and returns the
/// table. Files whose names contain `held_out` are left out.
pub fn train(
    reports: &Path,
    truth: &Path,
    held_out: Option<&str>,
) -> Result<Vec<u8>, Box<dyn Error>> {
    let known = load(reports, truth, held_out)?;
    let mut trainer = Trainer {
        weights: vec![0.0; SIZE],
        squares: vec![0.3; SIZE],
        seed: 1,
    };
    trainer.fit(&known.iter().flat_map(examples).collect::<Vec<_>>());
    // Times are judged by how strongly a mention tells of a goal, so they are learned second.
    let table = trainer.table();
    let model = Model(table.as_slice().try_into()?);
    trainer.fit(
        &known
            .iter()
            .flat_map(|known| time_examples(known, &model))
            .collect::<Vec<_>>(),
    );
    Ok(trainer.table())
}

fn load(
    reports: &Path,
    truth: &Path,
    held_out: Option<&str>,
) -> Result<Vec<Known>, Box<dyn Error>> {
    let lines = |path: &Path| -> Result<Vec<Value>, Box<dyn Error>> {
        Ok(std::fs::read_to_string(path)?
            .lines()
            .map(serde_json::from_str)
            .collect::<Result<_, _>>()?)
    };
    let mut files: HashMap<String, Vec<Value>> = HashMap::new();
    let mut known = Vec::new();
    for game in lines(truth)? {
        for report in game["reports"].as_array().into_iter().flatten() {
            let file = report[0].as_str().ok_or("a report needs a file")?;
            if held_out.is_some_and(|part| file.contains(part)) {
                continue;
            }
            if !files.contains_key(file) {
                files.insert(file.into(), lines(&reports.join(file))?);
            }
            let record = files[file]
                .iter()
                .find(|record| record["id"] == report[1])
                .ok_or("a report is missing")?;
            let text = clean(record["text"].as_str().unwrap_or_default());
            let paragraphs: Vec<&str> = text
                .lines()
                .map(str::trim)
                .filter(|line| !line.is_empty())
                .collect();
            let number = |value: &Value| value.as_u64().unwrap_or_default() as u8;
            let goal = |event: &Value| {
                (
                    fold(event["player"].as_str().unwrap_or_default()),
                    number(&event["minute"]),
                    event["kind"] == "own_goal",
                )
            };
            known.push(Known {
                fixture: Fixture {
                    teams: ["home", "away"].map(|side| game[side].as_str().map(Into::into)),
                    ..Fixture::default()
                },
                score: [number(&game["score"][0]), number(&game["score"][1])],
                goals: game["events"]
                    .as_array()
                    .into_iter()
                    .flatten()
                    .map(goal)
                    .collect(),
                sentences: sentences(None, &paragraphs),
            });
        }
    }
    Ok(known)
}

fn examples(known: &Known) -> Vec<Example> {
    let mut examples = Vec::new();
    let mut add = |bag, labels: &[(Head, bool)]| {
        examples.push(Example {
            bag,
            labels: labels.into(),
        })
    };
    // A report's opening alone stands in for the short reports that the training set lacks.
    for length in [known.sentences.len(), known.sentences.len().min(5)] {
        let bare = Text::read(&known.sentences[..length], &Fixture::default());
        for (place, team) in bare.teams.iter().enumerate() {
            add(
                features::team(&bare, place),
                &[(
                    Head::Played,
                    known
                        .fixture
                        .teams
                        .iter()
                        .flatten()
                        .any(|own| teams::key(own) == teams::key(&team.name)),
                )],
            );
        }
    }
    let (text, [home, away]) = (known.text(), known.score);
    for score in text.scores() {
        add(
            features::score(&text, score),
            &[(Head::FinalScore, score == [home.max(away), home.min(away)])],
        );
    }
    if home != away {
        add(features::winner(&text), &[(Head::HomeWon, home > away)]);
    }
    for (place, person) in text
        .people
        .iter()
        .enumerate()
        .filter(|(_, person)| !person.mentions.is_empty())
    {
        let goals = known.goals_of(&person.name);
        let is_own_goal = goals.iter().any(|goal| goal.2);
        let mut labels = vec![(Head::Scored, !goals.is_empty())];
        if !goals.is_empty() {
            labels.extend([
                (Head::ScoredTwice, goals.len() > 1),
                (Head::ScoredThrice, goals.len() > 2),
                (Head::OwnGoal, is_own_goal),
            ]);
        }
        add(features::person(&text, place), &labels);
        let by_score =
            (!goals.is_empty() && home.min(away) == 0).then_some(if (home > 0) != is_own_goal {
                Side::Home
            } else {
                Side::Away
            });
        if let Some(side) = person.side.or(by_score) {
            add(
                features::side(&text, place),
                &[(Head::HomePlayer, side == Side::Home)],
            );
        }
    }
    examples
}

fn time_examples(known: &Known, model: &Model) -> Vec<Example> {
    let text = known.text();
    let times = times::find(&text);
    let mut examples = Vec::new();
    for (place, person) in text.people.iter().enumerate() {
        let (goals, bag) = (known.goals_of(&person.name), features::person(&text, place));
        for (&at, weight) in person
            .mentions
            .iter()
            .zip(model.weights(Head::Scored, &bag))
            .filter(|_| !goals.is_empty())
        {
            for time in features::times_near(&text, at, &times) {
                let ((earliest, latest), slack) = (
                    time.when.bounds(),
                    if time.when.clock.is_some() { 2 } else { 0 },
                );
                let is_right = goals.iter().any(|goal| {
                    (earliest.saturating_sub(slack)..=latest + slack).contains(&goal.1)
                });
                examples.push(Example {
                    bag: features::time(&text, at, time, weight),
                    labels: vec![(Head::GoalTime, is_right)],
                });
            }
        }
    }
    examples
}

/// Logistic regression by AdaGrad, with a fixed seed so that the table can be made again.
struct Trainer {
    weights: Vec<f32>,
    squares: Vec<f32>,
    seed: u64,
}

impl Trainer {
    fn random(&mut self) -> u64 {
        self.seed = self
            .seed
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        self.seed >> 33
    }

    fn fit(&mut self, examples: &[Example]) {
        // A feature that one example has can only be memorised.
        let mut seen = vec![0u8; SIZE];
        for (example, &(head, _)) in examples
            .iter()
            .flat_map(|example| example.labels.iter().map(move |label| (example, label)))
        {
            for &feature in example
                .bag
                .mentions
                .iter()
                .flat_map(|(_, features)| features)
                .chain(&example.bag.whole)
            {
                seen[head.slot(feature)] = seen[head.slot(feature)].saturating_add(1);
            }
        }
        for _ in 0..EPOCHS * examples.len() {
            let example = &examples[self.random() as usize % examples.len()];
            example
                .labels
                .iter()
                .for_each(|&(head, label)| self.step(&example.bag, head, label, &seen));
        }
    }

    fn step(&mut self, bag: &Bag, head: Head, label: bool, seen: &[u8]) {
        let scale = DROP_ONE_IN as f32 / (DROP_ONE_IN - 1) as f32;
        let mut parts = Vec::new();
        let mut odds = 0.0;
        for (sign, features) in bag
            .mentions
            .iter()
            .map(|(sign, features)| (Some(sign), features))
            .chain([(None, &bag.whole)])
        {
            let (drops, scale) = if sign.is_some() || bag.mentions.is_empty() {
                (true, scale)
            } else {
                (false, 1.0)
            };
            let slots: Vec<usize> = features
                .iter()
                .map(|&feature| head.slot(feature))
                .filter(|&slot| {
                    seen[slot] > 2 && (!drops || !self.random().is_multiple_of(DROP_ONE_IN))
                })
                .collect();
            let sum = slots.iter().map(|&slot| self.weights[slot]).sum::<f32>() * scale;
            let (added, slope) = sign.map_or((sum, 1.0), |sign| {
                (
                    sign * head.contribution(sum).0,
                    sign * head.contribution(sum).1,
                )
            });
            odds += added;
            parts.push((slope, slots));
        }
        let error = 1.0 / (1.0 + (-odds).exp()) - f32::from(label);
        for (slope, slots) in parts {
            // The few features of the whole carry the base rate, and must move further than any word.
            let rate = if slots.len() < 10 && slope == 1.0 && !bag.whole.is_empty() {
                3.0 * RATE
            } else {
                RATE
            };
            for slot in slots {
                let gradient = error * slope + DECAY * slope.abs() * self.weights[slot];
                self.squares[slot] += gradient * gradient;
                self.weights[slot] = (self.weights[slot]
                    - rate * gradient / self.squares[slot].sqrt())
                .clamp(-127.0 * STEP, 127.0 * STEP);
            }
        }
    }

    fn table(&self) -> Vec<u8> {
        self.weights
            .iter()
            .map(|weight| (weight / STEP).round() as i8 as u8)
            .collect()
    }
}
