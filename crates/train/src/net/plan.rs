//! How long a training is, and how large each of its steps.

use super::optimizer::Update;
use super::parameters::{Parameters, limits};
use super::wiring::Wiring;
use crate::{DeviceChoice, TrainSettings};

const MIN_DEFAULT_SAMPLES: u64 = 400_000;
const MAX_VALIDATIONS: u64 = 100;
/// Samples trained on between validations, for each position validated. It keeps validation near 2% of the time.
const SAMPLES_PER_VALIDATION_POSITION: u64 = 16;
const MIN_STEPS_PER_VALIDATION: u64 = 20;
/// The share of a training over which the learning rate rises to its peak.
const WARM_UP: f64 = 0.02;
/// Decay touches every weight, and a step touches few, so several steps' decay is applied at once.
const STEPS_PER_DECAY: u64 = 8;

/// Each parameter's learning rate, as a multiple of the rows'. A hidden unit adds up dozens of rows, so each of those
/// must move less than a weight that works alone.
const RATES: Parameters<f32> = Parameters {
    rows: 1.0,
    factors: 0.75,
    bias: 5.0,
    output: 8.0,
    output_bias: 5.0,
    policy_squares: 20.0,
    policy_votes: 20.0,
    policy_moves: 20.0,
};

/// Where there are factors, a pattern's own row decays this many times as fast as they do. It then keeps only what
/// many samples agree on.
const OWN_ROW_DECAY: f64 = 8.0;

/// An untied net gains by seeing each position twice in each symmetry. A tied one sees all eight at once.
fn usual_samples(wiring: &Wiring, positions: u64) -> u64 {
    (positions * if wiring.architecture.tied { 6 } else { 16 }).max(MIN_DEFAULT_SAMPLES)
}

/// The largest batch that suits the device and still leaves some hundreds of steps.
fn usual_batch(wiring: &Wiring, samples: u64, device: DeviceChoice) -> u64 {
    let largest = match device {
        DeviceChoice::Gpu => 32_768,
        DeviceChoice::Cpu if wiring.factor_count > 0 => 8192,
        DeviceChoice::Cpu => 4096,
    };
    (samples / 400).next_power_of_two().clamp(512, largest)
}

/// A short training must move quickly, and one that starts from a trained net must not undo it. Factors move along
/// with the rows, so a net that has them takes smaller steps.
fn usual_learning_rate(wiring: &Wiring, steps: u64, is_fine_tuning: bool) -> f64 {
    let for_1000_steps = if wiring.factor_count > 0 { 0.001 } else { 0.003 };
    let for_length = (1000.0 / steps as f64).powf(0.25).clamp(0.5, 1.25);
    for_1000_steps * for_length * if is_fine_tuning { 0.5 } else { 1.0 }
}

/// A net with factors has room to learn its games by heart, so it is made to forget over a few passes through them.
fn usual_weight_decay(wiring: &Wiring, learning_rate: f64, steps_per_pass: f64) -> f64 {
    const PASSES_REMEMBERED: f64 = 4.0;
    if wiring.factor_count > 0 { (learning_rate * steps_per_pass * PASSES_REMEMBERED).recip().min(3.0) } else { 0.3 }
}

pub(super) struct Plan {
    pub samples: u64,
    pub batch: u64,
    pub steps: u64,
    pub steps_per_validation: u64,
    peak_rate: f64,
    weight_decay: f64,
}

impl Plan {
    /// A resumed training keeps the `batch` that it began with, on whichever device.
    pub fn new(
        settings: &TrainSettings,
        wiring: &Wiring,
        batch: Option<u64>,
        positions: u64,
        validation_positions: u64,
    ) -> Self {
        let net = &settings.net;
        let samples = settings.samples.unwrap_or(usual_samples(wiring, positions));
        let batch = batch.or(net.batch.map(|batch| batch as u64)).unwrap_or(usual_batch(wiring, samples, net.device));
        let steps = samples.div_ceil(batch);
        let full_rate = net.learning_rate.unwrap_or(usual_learning_rate(wiring, steps, settings.init.is_some()));
        let steps_per_pass = positions as f64 / batch as f64;
        let affordable = SAMPLES_PER_VALIDATION_POSITION * validation_positions / batch;
        Self {
            samples,
            batch,
            steps,
            steps_per_validation: steps.div_ceil(MAX_VALIDATIONS).max(affordable).max(MIN_STEPS_PER_VALIDATION),
            peak_rate: full_rate * settings.settling.unwrap_or(1.0),
            weight_decay: net.weight_decay.unwrap_or(usual_weight_decay(wiring, full_rate, steps_per_pass)),
        }
    }

    /// What was chosen, for the weights file.
    pub fn facts(&self) -> [(String, String); 3] {
        [
            ("batch".into(), self.batch.to_string()),
            ("learning-rate".into(), (self.peak_rate as f32).to_string()),
            ("weight-decay".into(), (self.weight_decay as f32).to_string()),
        ]
    }

    pub fn samples_after(&self, step: u64) -> u64 {
        self.samples.min(step * self.batch)
    }

    /// That of the rows, at a step counted from 1.
    pub fn learning_rate(&self, step: u64) -> f64 {
        self.peak_rate * schedule(step, self.steps)
    }

    pub fn updates(&self, wiring: &Wiring, step: u64) -> Parameters<Update> {
        let learning_rate = self.learning_rate(step);
        let steps_of_decay = if step.is_multiple_of(STEPS_PER_DECAY) { STEPS_PER_DECAY } else { 0 };
        let decay = learning_rate * self.weight_decay * steps_of_decay as f64;
        let kept = |times: f64| (-decay * times).exp() as f32;
        let mut updates = RATES.zip(limits(wiring)).map_each(|(rate, limit)| Update {
            step,
            learning_rate: learning_rate as f32 * rate,
            kept: kept(1.0),
            limit,
        });
        if wiring.factor_count > 0 {
            updates.rows.kept = kept(OWN_ROW_DECAY);
        }
        updates
    }
}

/// The share of the peak learning rate at a step counted from 1: a short rise, then a straight fall towards zero.
pub(super) fn schedule(step: u64, steps: u64) -> f64 {
    let (step, steps) = (step as f64, steps as f64);
    let rise = (WARM_UP * steps).ceil();
    (step / rise).min((steps + 1.0 - step) / (steps + 1.0 - rise))
}
