//! What a training must remember to go on exactly as it would have.

use serde::{Deserialize, Serialize};

use super::floats::Floats;
use crate::Metrics;
use crate::job::Checkpoint;
use crate::samples::Place;

/// How far a training is.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Progress {
    /// Steps taken.
    pub step: u64,
    /// The sum of the batches' losses since the last row of the curve.
    pub loss_sum: f32,
    /// Where each source's stream stands.
    pub places: Vec<Place>,
    pub curve: Vec<Metrics>,
    /// The row of the curve with the lowest validation loss.
    pub best: usize,
}

pub(super) struct State {
    pub progress: Progress,
    /// The weights and their two moments.
    pub model: [Floats; 3],
    pub best_weights: Floats,
}

impl State {
    pub fn at_start(weights: Floats) -> Self {
        let zeros = Floats::zeros(weights.width());
        Self { progress: Progress::default(), model: [weights.clone(), zeros.clone(), zeros], best_weights: weights }
    }

    pub fn to_checkpoint(&self) -> Checkpoint {
        let floats = self.model.iter().chain([&self.best_weights]).flat_map(|floats| floats.0.concat()).collect();
        Checkpoint { progress: serde_json::json!(self.progress), floats }
    }

    /// `None` if it is not that of a net of this width.
    pub fn from_checkpoint(checkpoint: Checkpoint, width: usize) -> Option<Self> {
        let mut state = Self::at_start(Floats::zeros(width));
        let mut rest = &checkpoint.floats[..];
        for values in state.model.iter_mut().chain([&mut state.best_weights]).flat_map(|floats| &mut floats.0) {
            let saved = rest.split_off(..values.len())?;
            values.copy_from_slice(saved);
        }
        state.progress = serde_json::from_value(checkpoint.progress).ok()?;
        rest.is_empty().then_some(state)
    }
}
