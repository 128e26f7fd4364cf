//! A linear model that ranks the readings of a question. `training.rs` fits it.

use pressbox_lookup::{Lookup, built};

/// Something true of a reading: a rule that it uses, a word's sense, a word and the slot that it fills.
pub(super) type Feature = [&'static str; 3];

/// `data/weights.txt`, by feature.
static TRAINED: Lookup = built!("weights");

pub(super) fn weight_of(features: &[Feature]) -> f32 {
    let weight = |feature: &Feature| TRAINED.get(feature)?.parse::<f32>().ok();
    features.iter().filter_map(weight).sum()
}
