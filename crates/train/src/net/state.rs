//! What a training must remember to go on exactly as it would have.

use loa_eval::Architecture;
use serde::{Deserialize, Serialize};

use super::optimizer::WithMoments;
use super::parameters::Floats;
use super::wiring::Wiring;
use crate::Metrics;
use crate::job::Checkpoint;
use crate::samples::RoundStart;

/// How far a training is.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct TrainingProgress {
    /// The samples in a step. A checkpoint of version 1 lacks it, and has another order of floats.
    pub batch: Option<u64>,
    /// Steps taken.
    pub step: u64,
    /// The sum of the batches' losses since the last row of the curve.
    pub loss_sum: f32,
    /// Where each source's stream stands.
    pub places: Vec<RoundStart>,
    pub curve: Vec<Metrics>,
    /// The row of the curve with the lowest validation loss.
    pub best: usize,
}

pub(super) struct State {
    pub progress: TrainingProgress,
    pub model: WithMoments<Floats>,
    pub best_weights: Floats,
}

impl State {
    pub fn at_start(wiring: &Wiring, weights: Floats) -> Self {
        let model = WithMoments { value: weights.copied(), mean: Floats::zeros(wiring), square: Floats::zeros(wiring) };
        Self { progress: TrainingProgress::default(), model, best_weights: weights }
    }

    pub fn to_checkpoint(&self) -> Checkpoint {
        let all = [&self.model.value, &self.model.mean, &self.model.square, &self.best_weights];
        let floats = all.map(|floats| floats.each_ref().into_array().map(Vec::as_slice)).as_flattened().concat();
        Checkpoint { progress: serde_json::json!(self.progress), floats }
    }

    /// `None` if it is not that of a net of this shape.
    pub fn from_checkpoint(checkpoint: Checkpoint, wiring: &Wiring) -> Option<Self> {
        let mut state = Self::at_start(wiring, Floats::zeros(wiring));
        state.progress = serde_json::from_value(checkpoint.progress).ok()?;
        let read = if state.progress.batch.is_some() { read_floats } else { read_version_1 };
        let mut rest = &checkpoint.floats[..];
        for floats in [&mut state.model.value, &mut state.model.mean, &mut state.model.square, &mut state.best_weights]
        {
            read(&mut rest, wiring, floats)?;
        }
        rest.is_empty().then_some(state)
    }
}

fn read_floats(rest: &mut &[f32], _: &Wiring, floats: &mut Floats) -> Option<()> {
    for values in floats.each_mut().into_array() {
        let saved = rest.split_off(..values.len())?;
        values.copy_from_slice(saved);
    }
    Some(())
}

/// Version 1 held nets of windows alone, in groups of 32 units. First came each group's rows, by input, with its bias
/// as a last row. Then came each group's output weights for both views, and then the output bias.
fn read_version_1(rest: &mut &[f32], wiring: &Wiring, floats: &mut Floats) -> Option<()> {
    const GROUP: usize = 32;
    let width = wiring.architecture.width;
    if wiring.architecture != Architecture::windows(width) {
        return None;
    }
    for first_unit in (0..width).step_by(GROUP) {
        for input in 0..wiring.inputs.count {
            let start = wiring.layout.slot(input) * width + first_unit;
            floats.rows[start..start + GROUP].copy_from_slice(rest.split_off(..GROUP)?);
        }
        floats.bias[first_unit..first_unit + GROUP].copy_from_slice(rest.split_off(..GROUP)?);
    }
    for start in (0..width).step_by(GROUP).flat_map(|first_unit| [first_unit, width + first_unit]) {
        floats.output[start..start + GROUP].copy_from_slice(rest.split_off(..GROUP)?);
    }
    floats.output_bias[0] = *rest.split_off_first()?;
    Some(())
}
