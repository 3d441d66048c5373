//! What a training gives back.

use std::fmt;

use loa_eval::Weights;
use serde::{Deserialize, Serialize};

use crate::ModelKind;

/// The weights with the lowest validation loss, and how they came about.
#[derive(Clone, Debug)]
pub struct Trained {
    /// Quantised, as in the weights file.
    pub weights: Weights,
    /// The figures.
    pub report: Report,
}

/// The figures of a training. Every loss is the mean squared error of the expected points, for both models.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// What was fitted.
    pub model: ModelKind,
    /// False if it was stopped early. The same call then resumes it.
    pub finished: bool,
    /// What it ran on.
    pub device: String,
    /// Positions to train on: an estimate if there are too many to hold at once.
    pub positions: u64,
    /// Positions held out.
    pub validation_positions: u64,
    /// Samples trained on so far.
    pub samples: u64,
    /// The samples after which the validation loss was lowest.
    pub best_samples: u64,
    /// Of the best weights, as floats.
    pub validation_loss: f64,
    /// Of the best weights, as the engine evaluates them.
    pub quantised_validation_loss: f64,
    /// The share of validation positions in which the policy's first choice is the best move.
    pub policy_accuracy: Option<f64>,
    /// Samples a second in the call that did the last of the work, from opening the games to quantising.
    pub positions_per_second: f64,
    /// The losses at each validation, starting with the untrained weights.
    pub curve: Vec<Metrics>,
    /// What deserves a look.
    pub warnings: Vec<String>,
}

/// One row of the metrics file.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Metrics {
    /// Samples trained on.
    pub samples: u64,
    /// At the latest step; `None` before the first, and for a linear fit.
    pub learning_rate: Option<f64>,
    /// The mean since the row before; `None` in the first row.
    pub training_loss: Option<f64>,
    /// Of the float weights.
    pub validation_loss: f64,
}

impl Metrics {
    pub(crate) fn at_start(validation_loss: f64) -> Self {
        Self { samples: 0, learning_rate: None, training_loss: None, validation_loss }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { model, device, samples, positions, validation_positions, positions_per_second, .. } = self;
        writeln!(f, "model            {model}, on {device}")?;
        writeln!(f, "positions        {positions} to train on, {validation_positions} held out")?;
        writeln!(f, "samples          {samples}, at {positions_per_second:.0} a second")?;
        write!(f, "validation loss  {:.6}, quantised {:.6}", self.validation_loss, self.quantised_validation_loss)?;
        if let Some(first) = self.curve.first() {
            write!(f, ", from {:.6} at the start", first.validation_loss)?;
        }
        if let Some(accuracy) = self.policy_accuracy {
            write!(f, "\npolicy           its first choice is the best move in {:.1}% of positions", 100.0 * accuracy)?;
        }
        if self.best_samples != *samples {
            write!(f, "\nweights kept     those after {} samples, which did best", self.best_samples)?;
        }
        Ok(())
    }
}
