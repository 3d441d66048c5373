//! Fits the built-in features to the positions of games.

use loa_eval::linear::{FEATURE_COUNT, feature_index, feature_names, features};
use loa_eval::{Linear, Weights};
use loa_jobs::Context;
use loa_rules::Score;
use loa_rules::simd::{self, dispatch};
use rayon::prelude::*;
use serde_json::Value;

use super::pass::residuals;
use super::rows::{BLOCK_ROWS, Block, Rows, reduce};
use super::{Prior, newton};
use crate::identity::provenance;
use crate::samples::{Sample, Samples};
use crate::training::Fitted;
use crate::{Metrics, TrainError, TrainSettings};

/// Their features take 150 MB, and more would change the weights by less than they matter.
const MAX_POSITIONS: u64 = 2_000_000;
/// A loss is reported to this precision.
const LOSS_TOLERANCE: f64 = 1e-6;
/// The integer weight that stands for one natural log of the odds.
const SCALE: f64 = (Score::PER_LOGIT * Linear::DIVISOR) as f64;

/// The features of the samples, computed once.
fn blocks(samples: &[Sample]) -> Vec<Block> {
    let block = |samples: &[Sample]| {
        let mut values = vec![0.0; FEATURE_COUNT * samples.len()];
        dispatch!(simd::level(), simd => for (row, sample) in samples.iter().enumerate() {
            for (feature, value) in features(simd, &sample.position()).into_iter().enumerate() {
                values[feature * samples.len() + row] = value.into();
            }
        });
        Block::new(values, samples.iter().map(|sample| sample.target.into()).collect())
    };
    samples.par_chunks(BLOCK_ROWS).map(block).collect()
}

fn squared_errors(rows: &dyn Rows, weights: &[f64]) -> Result<f64, TrainError> {
    reduce(rows, 0.0, |block| residuals(block, weights).iter().map(|error| error * error).sum(), |a, b| a + b)
}

/// The weights of `--init`, with `--freeze` and `--drop` applied.
pub(crate) fn starting_weights(settings: &TrainSettings, init: Option<&Weights>) -> Result<Prior, TrainError> {
    let given = match init {
        Some(Weights::Linear(linear)) => linear.points().map(|points| Some(points / f64::from(Score::PER_LOGIT))),
        _ => [None; FEATURE_COUNT],
    };
    // The last feature is the constant. It goes first, so that a feature that never changes is the redundant one.
    let free = [FEATURE_COUNT - 1].into_iter().chain(0..FEATURE_COUNT - 1).collect();
    let find = |name: &str| feature_index(name.trim()).map_err(|error| TrainError::Usage(error.to_string()));
    let mut start =
        Prior::new(feature_names().map(String::from).into(), &given, free, (&settings.linear, SCALE), find)?;
    for name in &settings.linear.drop {
        let dropped = find(name)?;
        start.weights[dropped] = 0.0;
        start.free.retain(|&free| free != dropped);
    }
    match start.weights.iter().position(|weight| (weight * SCALE).abs() > f64::from(Linear::MAX_WEIGHT)) {
        Some(large) => {
            Err(TrainError::Usage(format!("the weight of `{}` is beyond ±{}", start.names[large], Linear::MAX_WEIGHT)))
        }
        None => Ok(start),
    }
}

/// It takes seconds at most, so it has no checkpoints and does not stop early.
pub(crate) fn fit_games(
    stream: &mut Samples,
    start: &Prior,
    settings: &TrainSettings,
    identity: &Value,
    context: &Context,
) -> Result<Fitted, TrainError> {
    let count = settings.samples.unwrap_or(u64::MAX).min(stream.positions()).min(MAX_POSITIONS);
    context.progress.begin("fitting", "positions", 0, count);
    let mut samples = Vec::new();
    stream.draw(0..count, &mut samples)?;
    let rows = blocks(&samples);
    let solution = newton::fit(&rows, start, None)?;
    context.progress.advance(count);
    context.progress.end();

    let validation_loss = |weights| stream.validation.loss(|samples| squared_errors(&blocks(samples), weights));
    let best = Metrics {
        samples: count,
        learning_rate: None,
        training_loss: Some(squared_errors(&rows, &solution.weights)? / count as f64),
        validation_loss: validation_loss(&solution.weights)?,
    };
    let mut warnings = solution.warnings;
    warnings.extend(start.warn_if_worse(&solution.weights, LOSS_TOLERANCE, validation_loss)?);
    let integers = std::array::from_fn(|feature| (solution.weights[feature] * SCALE).round() as i32);
    Ok(Fitted {
        weights: Linear::new(integers, provenance(identity, &best)).into(),
        finished: true,
        device: "cpu".into(),
        samples: 0..count,
        best,
        curve: vec![Metrics::at_start(validation_loss(&start.weights)?), best],
        warnings,
    })
}
