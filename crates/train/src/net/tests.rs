//! Holds the fused step, the engine's integers and any card against the model's definition.

use burn::tensor::Device;
use loa_eval::net::{InputSets, POLICY_SCALE};
use loa_eval::{Architecture, Provenance, Weights};
use loa_rules::{Position, Score};
use rand::RngExt;

use super::batch_tensors::{BatchTensors, WiringTensors};
use super::fused::FusedLearner;
use super::learner::{BurnLearner, Learner};
use super::model::POLICY_STRIDE;
use super::optimizer::{Update, WithMoments};
use super::parameters::{Floats, Parameters, limits};
use super::plan::schedule;
use super::state::State;
use super::wiring::Wiring;
use crate::samples::Sample;

const NAMES: [&str; 8] =
    ["rows", "factors", "bias", "output", "output_bias", "policy_squares", "policy_votes", "policy_moves"];

/// Members of the family that take every path: folded or not, tied or not, and with rows of one chunk or several.
fn architectures() -> [Architecture; 4] {
    let both = "windows,lines".parse().unwrap();
    [
        Architecture::windows(32),
        Architecture { policy: true, ..Architecture::windows(96) },
        Architecture { inputs: InputSets::WINDOWS, width: 256, tied: true, policy: true },
        Architecture { inputs: both, width: 128, tied: true, policy: true },
    ]
}

/// The positions of random games, with random targets and best moves.
fn random_samples(count: usize) -> Vec<Sample> {
    let mut rng = loa_jobs::rng(1, "samples", 0);
    let mut position = Position::STANDARD;
    let mut next = || {
        if position.is_finished() {
            position = Position::STANDARD;
        }
        let moves = position.legal_moves();
        let mv = moves[rng.random_range(0..moves.len())];
        let sample = Sample::new(&position, rng.random(), mv);
        position = position.play(mv);
        sample
    };
    (0..count).map(|_| next()).collect()
}

/// Weights that put units below, inside and above the clamped range. They are multiples of 1/1024 with a bias halfway
/// between two, so sums are exact in any order and none falls on a kink.
fn random_weights(wiring: &Wiring) -> Floats {
    let mut floats = Floats::random(wiring, 2);
    floats.rows.iter_mut().for_each(|value| *value = (*value * 12_000.0).round() / 1024.0);
    floats.factors.iter_mut().for_each(|value| *value = (*value * 4000.0).round() / 1024.0);
    floats.bias.iter_mut().enumerate().for_each(|(unit, value)| *value = (400.5 + unit as f32) / 1024.0);
    floats.output_bias[0] = 0.25;
    let mut rng = loa_jobs::rng(3, "policy", 0);
    for values in [&mut floats.policy_squares, &mut floats.policy_votes, &mut floats.policy_moves] {
        values.fill_with(|| rng.random_range(-0.2..0.2));
    }
    floats
}

fn start(wiring: &Wiring) -> WithMoments<Floats> {
    State::at_start(wiring, random_weights(wiring)).model
}

fn updates(wiring: &Wiring, step: u64, learning_rate: f32, kept: f32) -> Parameters<Update> {
    limits(wiring).map_each(|limit| Update { step, learning_rate, kept, limit: limit.min(0.4) })
}

/// After one step, the running mean of each gradient is a tenth of that gradient.
fn gradients(mut learner: impl Learner, wiring: &Wiring, samples: &[Sample]) -> Floats {
    learner.step(samples, updates(wiring, 1, 0.01, 1.0));
    learner.state().unwrap().mean
}

fn assert_close(actual: &Floats, expected: &Floats, tolerance: f32, what: &str) {
    for ((actual, expected), name) in actual.each_ref().zip(expected.each_ref()).into_array().into_iter().zip(NAMES) {
        let size = expected.iter().fold(0.0, |size, value| value.abs().max(size));
        assert_eq!(actual.len(), expected.len());
        for (index, (actual, expected)) in actual.iter().zip(expected).enumerate() {
            assert!(
                (actual - expected).abs() <= tolerance * size,
                "{what}: {name}[{index}] is {actual}, not {expected}"
            );
        }
    }
}

fn fused(wiring: &Wiring) -> FusedLearner<'_> {
    FusedLearner::new(wiring, &start(wiring), loa_rules::simd::level())
}

/// Compares the fused step with the definition on `device`.
fn assert_fused_step_is_the_definition(device: &Device) {
    for (architecture, (threads, batch)) in architectures().into_iter().zip([(1, 1), (3, 1601), (1, 203), (2, 1030)]) {
        let wiring = Wiring::of(architecture);
        let samples = random_samples(batch);
        let mut definition = BurnLearner::new(wiring, &start(wiring), device);
        let errors = definition.squared_errors(&samples).unwrap();
        let expected = gradients(definition, wiring, &samples);
        assert!(expected.rows.iter().any(|&slope| slope != 0.0));
        assert_eq!(expected.policy_votes.iter().any(|&slope| slope != 0.0), architecture.policy);

        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            for (name, level) in loa_rules::simd::available() {
                let mut learner = FusedLearner::new(wiring, &start(wiring), level);
                assert!((learner.squared_errors(&samples).unwrap() / errors - 1.0).abs() < 1e-4, "{architecture}");
                assert_close(
                    &gradients(learner, wiring, &samples),
                    &expected,
                    2e-4,
                    &format!("{architecture}, {name}"),
                );
            }
        });
    }
}

#[test]
fn fused_losses_and_gradients_are_those_of_the_definition() {
    assert_fused_step_is_the_definition(&Device::flex());
}

/// It needs an adapter. scripts/gpu-check.sh runs it on a card or on software Vulkan.
#[cfg(feature = "gpu")]
#[test]
fn gpu_losses_and_gradients_are_those_of_the_fused_step() {
    assert_fused_step_is_the_definition(&super::adapter::get().unwrap().device);
}

#[test]
fn fused_optimiser_is_burns_and_leaves_unused_weights_to_decay() {
    assert_fused_optimiser_is_that_of(&Device::flex());
}

#[cfg(feature = "gpu")]
#[test]
fn gpu_optimiser_is_the_fused_one() {
    assert_fused_optimiser_is_that_of(&super::adapter::get().unwrap().device);
}

fn assert_fused_optimiser_is_that_of(device: &Device) {
    let wiring = Wiring::of(Architecture { inputs: InputSets::LINES, width: 128, tied: true, policy: true });
    let mut actual = fused(wiring);
    let mut expected = BurnLearner::new(wiring, &start(wiring), device);
    for (step, batch) in (1..).zip(random_samples(90).chunks(30)) {
        let kept = if step == 2 { 0.9 } else { 1.0 };
        actual.step(batch, updates(wiring, step, 0.001, kept));
        expected.step(batch, updates(wiring, step, 0.001, kept));
    }
    assert!((actual.take_loss(1.0).unwrap() - expected.take_loss(1.0).unwrap()).abs() < 1e-5);
    let [actual, expected] = [actual.state().unwrap(), expected.state().unwrap()];
    assert_close(&actual.value, &expected.value, 0.02, "weights");
    assert_close(&actual.mean, &expected.mean, 0.002, "means");
    assert_close(&actual.square, &expected.square, 0.002, "squares");
    let unused = expected.square.factors.iter().position(|&square| square == 0.0).unwrap();
    assert_eq!(actual.value.factors[unused], 0.9 * start(wiring).value.factors[unused]);
}

#[test]
fn engine_scores_positions_and_moves_as_the_definition_does() {
    let device = Device::flex().autodiff();
    for architecture in architectures() {
        let wiring = Wiring::of(architecture);
        let net = random_weights(wiring).quantise(wiring, Provenance::new());
        let floats = Floats::from_net(&net, wiring, 1);
        assert_eq!(floats.quantise(wiring, Provenance::new()), net);

        let samples = random_samples(100);
        let model = super::learner::model(wiring, &floats, &device);
        let losses = model.losses(&WiringTensors::new(wiring, &device), BatchTensors::new(wiring, &samples, &device));
        let weights = Weights::from(net);
        for (sample, expected) in samples.iter().zip(losses.squared_errors.into_data().iter::<f32>()) {
            let error = (weights.evaluate(&sample.position()).expected_points() - sample.target).abs();
            assert!((error - expected.sqrt()).abs() < 0.3 / Score::PER_LOGIT as f32, "{architecture}");
        }
        let Some(cross_entropies) = losses.cross_entropies else { continue };
        for (sample, expected) in samples.iter().step_by(POLICY_STRIDE).zip(cross_entropies.into_data().iter::<f32>()) {
            let odds = |moves: &[_]| -> f32 {
                let logits = weights.logits(&sample.position(), moves);
                logits.into_iter().map(|logit| (logit as f32 / POLICY_SCALE as f32).exp()).sum()
            };
            let cross_entropy = (odds(&sample.position().legal_moves()) / odds(&[sample.best_move()])).ln();
            assert!((cross_entropy - expected).abs() < 0.01, "{architecture}: {cross_entropy}, not {expected}");
        }
    }
}

#[test]
fn net_that_is_widened_and_given_a_policy_scores_as_before() {
    let narrow = Architecture { inputs: InputSets::LINES, width: 128, tied: true, policy: false };
    let wide = Wiring::of(Architecture { width: 256, policy: true, ..narrow });
    let before = random_weights(Wiring::of(narrow)).quantise(Wiring::of(narrow), Provenance::new());
    let floats = Floats::from_net(&before, wide, 1);
    let size = |values: &[f32]| values.iter().map(|value| value * value).sum::<f32>();
    assert!(size(&floats.rows) < 0.02 * size(&wide.sum_factors(&floats.factors)), "the factors must be found again");

    let [before, after] = [before, floats.quantise(wide, Provenance::new())].map(Weights::from);
    for position in random_samples(100).into_iter().map(Sample::position) {
        assert_eq!(after.evaluate(&position), before.evaluate(&position));
    }
}

#[test]
fn learning_rate_rises_to_its_peak_then_falls_without_reaching_zero() {
    let rates: Vec<_> = (1..=1000).map(|step| schedule(step, 1000)).collect();
    let (rise, fall) = rates.split_at(rates.iter().position(|&rate| rate == 1.0).unwrap());
    assert!(!rise.is_empty() && rise.is_sorted() && fall.iter().rev().is_sorted());
    assert!(rates[0] > 0.0 && (1e-9..0.01).contains(&rates[999]));
    assert_eq!(schedule(1, 1), 1.0);
}

/// `cargo test --release --workspace --lib fused_step_pays -- --ignored --nocapture`
#[test]
#[ignore = "a benchmark"]
fn fused_step_pays() {
    let usual = Architecture { inputs: InputSets::LINES, width: 128, tied: true, policy: true };
    let samples = random_samples(8192);
    for wiring in [usual, Architecture::windows(64)].map(Wiring::of) {
        let rate = |mut learner: Box<dyn Learner>, steps: u64| {
            let started = std::time::Instant::now();
            (1..=steps).for_each(|step| learner.step(&samples, updates(wiring, step, 0.001, 1.0)));
            (steps * samples.len() as u64) as f64 / started.elapsed().as_secs_f64()
        };
        rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(|| {
            let definition = rate(Box::new(BurnLearner::new(wiring, &start(wiring), &Device::flex())), 10);
            let fused = rate(Box::new(fused(wiring)), 100);
            println!("{}: {fused:.0} samples/s fused, {definition:.0} by the definition", wiring.architecture);
        });
    }
}
