//! Fits `data/weights.txt` to the example questions: `cargo test -p pressbox-query train -- --ignored --nocapture`.

use rustc_hash::{FxHashMap, FxHashSet};

use super::corpus::{Corpus, Example};
use super::lattice::Lattice;
use super::reading::{DECLINE, Question};
use super::token::tokens;
use super::weights::Feature;
use super::{CLOSE, Turn};

const EPOCHS: u64 = 8;
const STEP: f32 = 0.3;
/// How strongly each weight is drawn to zero, in all.
const SHRINKAGE: f32 = 0.32;
/// How much a question with no right reading counts beside one that has one.
const UNREADABLE: f32 = 0.5;
const FOLDS: usize = 4;
const SMALLEST: f32 = 0.02;

type Weights = FxHashMap<Feature, f32>;

/// One thing that the reader could do with a question.
struct Choice {
    /// `None` for declining.
    reading: Option<String>,
    cost: f32,
    features: Vec<Feature>,
    is_right: bool,
}

impl Choice {
    fn score(&self, weights: &Weights) -> f32 {
        let each = self
            .features
            .iter()
            .filter_map(|feature| weights.get(feature));
        each.sum::<f32>() - self.cost
    }
}

/// Every derivation, and last of all declining, which is right if none of them is.
fn choices(corpus: &Corpus, example: &Example) -> Vec<Choice> {
    let earlier: Option<Turn> = corpus.turn_after(&example.earlier);
    let lattice = Lattice::of(tokens(example.question), corpus);
    let question = Question {
        lattice: &lattice,
        given: &[],
        earlier: earlier.as_ref(),
        lexicon: corpus,
    };
    let mut choices = Vec::new();
    for reading in question.derivations() {
        let (plan, mut features) = (reading.plan.to_string(), reading.features);
        reading
            .edge
            .each(&mut |edge| features.extend(&edge.features));
        let is_right = example.readings.contains(&&*plan);
        choices.push(Choice {
            reading: Some(plan),
            cost: reading.edge.cost,
            features,
            is_right,
        });
    }
    let is_right = choices.iter().all(|choice| !choice.is_right);
    choices.push(Choice {
        reading: None,
        cost: question.least_cost(),
        features: vec![DECLINE],
        is_right,
    });
    choices
}

/// Of the log of the chance that some right choice is made.
fn gradient(choices: &[Choice], weights: &Weights) -> FxHashMap<Feature, f32> {
    let scores: Vec<f32> = choices.iter().map(|choice| choice.score(weights)).collect();
    let best = scores.iter().copied().fold(f32::MIN, f32::max);
    let odds = || {
        choices
            .iter()
            .zip(scores.iter().map(|score| (score - best).exp()))
    };
    let all: f32 = odds().map(|(_, odds)| odds).sum();
    let right: f32 = odds()
        .filter(|(choice, _)| choice.is_right)
        .map(|(_, odds)| odds)
        .sum();
    let importance = if choices.last().is_some_and(|declining| declining.is_right) {
        UNREADABLE
    } else {
        1.0
    };
    let mut gradient = FxHashMap::default();
    for (choice, odds) in odds() {
        let wanted = if choice.is_right {
            odds / right.max(f32::MIN_POSITIVE)
        } else {
            0.0
        };
        for &feature in &choice.features {
            *gradient.entry(feature).or_default() += importance * (wanted - odds / all);
        }
    }
    gradient
}

/// A log-linear model, by AdaGrad.
fn fitted(mut questions: Vec<&[Choice]>) -> Weights {
    let mut uses: FxHashMap<Feature, f32> = FxHashMap::default();
    for choices in &questions {
        let features: FxHashSet<_> = choices.iter().flat_map(|choice| &choice.features).collect();
        features
            .into_iter()
            .for_each(|&feature| *uses.entry(feature).or_default() += 1.0);
    }
    let (mut weights, mut squares) = (Weights::default(), FxHashMap::<Feature, f32>::default());
    for epoch in 0..EPOCHS {
        fastrand::Rng::with_seed(epoch).shuffle(&mut questions);
        for choices in &questions {
            for (feature, slope) in gradient(choices, &weights) {
                let (weight, square) = (
                    weights.entry(feature).or_default(),
                    squares.entry(feature).or_insert(0.05),
                );
                let slope = slope - SHRINKAGE * *weight / uses[&feature];
                *square += slope * slope;
                *weight += STEP * slope / square.sqrt();
            }
        }
    }
    weights
}

/// Whether the answer is right, if one is given. A close choice between a right and a wrong reading is asked about.
fn outcome(choices: &[Choice], weights: &Weights, close: f32) -> Option<bool> {
    let best = choices
        .iter()
        .max_by(|a, b| a.score(weights).total_cmp(&b.score(weights)))?;
    let is_rival = |other: &Choice| {
        other.reading.is_some()
            && other.is_right != best.is_right
            && other.score(weights) > best.score(weights) - close
    };
    (best.reading.is_some() && !choices.iter().any(is_rival)).then_some(best.is_right)
}

#[test]
#[ignore = "it rewrites the weights"]
fn train() {
    let corpora = Corpus::all();
    let examples = corpora.iter().flat_map(|corpus| {
        corpus
            .examples()
            .into_iter()
            .map(move |example| choices(corpus, &example))
    });
    let questions: Vec<Vec<Choice>> = examples.filter(|choices| choices.len() > 1).collect();
    let without = |fold: usize| {
        questions
            .iter()
            .enumerate()
            .filter(|(at, _)| at % FOLDS != fold)
            .map(|(_, choices)| &choices[..])
            .collect()
    };

    let folds: Vec<Weights> = (0..FOLDS).map(|fold| fitted(without(fold))).collect();
    for close in [0.0, CLOSE / 2.0, CLOSE, CLOSE * 2.0] {
        let outcomes = || {
            questions
                .iter()
                .enumerate()
                .filter_map(|(at, choices)| outcome(choices, &folds[at % FOLDS], close))
        };
        let [right, wrong] =
            [true, false].map(|wanted| outcomes().filter(|&is_right| is_right == wanted).count());
        println!(
            "held out, with {close} as close: {right} right and {wrong} wrong of {}",
            questions.len()
        );
    }

    let mut weights: Vec<_> = fitted(without(FOLDS))
        .into_iter()
        .filter(|(_, weight)| weight.abs() >= SMALLEST)
        .collect();
    weights.sort_by_key(|(feature, _)| *feature);
    let rows = weights
        .iter()
        .map(|(feature, weight)| format!("{weight:.2}\t{}\n", feature.join("\t").trim_end()));
    let text = "# A weight and its feature. src/english/training.rs writes this file.\n".to_owned()
        + &rows.collect::<String>();
    std::fs::write(
        concat!(env!("CARGO_MANIFEST_DIR"), "/data/weights.txt"),
        text,
    )
    .unwrap();
}
