//! Holds a processor's kernels against plain tensor operations.

use burn::tensor::{Device, Int, Tensor, TensorData};
use loa_eval::net::{INPUTS, STATES, WINDOWS, active_inputs};
use loa_eval::{Provenance, Weights};
use loa_rules::{Position, Score};
use rand::RngExt;

use super::cpu::Cpu;
use super::floats::Floats;
use super::model::{GROUP, HIDDEN_ROWS, read, shapes};
use super::optimizer::{Parameter, Update, schedule};
use super::processor::Processor;
use crate::samples::Sample;

/// The positions of random games, with random targets.
pub(super) fn random_samples(count: usize) -> Vec<Sample> {
    let (mut rng, mut position) = (loa_jobs::rng(1, "samples", 0), Position::STANDARD);
    let mut next = || {
        let moves = position.legal_moves();
        position =
            if moves.is_empty() { Position::STANDARD } else { position.play(moves[rng.random_range(0..moves.len())]) };
        Sample::new(&position, rng.random())
    };
    (0..count).map(|_| next()).collect()
}

/// Weights that put units below, inside and above the clipped range. They are multiples of 1/1024 with a bias halfway
/// between two, so sums are exact in any order and none falls on a kink.
pub(super) fn random_weights(width: usize) -> Floats {
    let mut floats = Floats::random(width, 2);
    for (index, value) in floats.0[0].iter_mut().enumerate() {
        let is_bias = index / GROUP % HIDDEN_ROWS == INPUTS;
        *value = if is_bias { 400.5 + (index % 97) as f32 } else { (*value * 15_000.0).round() } / 1024.0;
    }
    floats.0[2][0] = 0.25;
    floats
}

fn tensors(floats: &Floats, device: &Device) -> [Tensor<3>; 3] {
    let data = |index: usize| TensorData::new(floats.0[index].clone(), shapes(floats.width())[index]);
    [0, 1, 2].map(|index| Tensor::from_data(data(index), device))
}

fn plain_layers([hidden, output, offset]: [Tensor<3>; 3], samples: &[Sample]) -> Tensor<1> {
    let (count, groups) = (samples.len(), hidden.dims()[0]);
    let mut inputs = Vec::new();
    for active in samples.iter().map(|sample| active_inputs(&sample.position())) {
        for view in 0..2 {
            let rows = active.iter().map(|rows| i32::from(rows[view])).chain([INPUTS as i32]);
            inputs.extend(rows.chain(std::iter::repeat(HIDDEN_ROWS as i32)).take(WINDOWS + 1));
        }
    }
    let device = hidden.device();
    let inputs = Tensor::<1, Int>::from_data(TensorData::new(inputs, [count * 2 * (WINDOWS + 1)]), &device);
    let padded = Tensor::cat(vec![hidden, Tensor::zeros([groups, 1, GROUP], &device)], 1);
    let sums = padded.select(1, inputs).reshape([groups, count * 2, WINDOWS + 1, GROUP]).sum_dim(2);
    let units = sums.reshape([groups, count, 2 * GROUP]).clamp(0.0, 1.0).square();
    ((units * output.reshape([groups, 1, 2 * GROUP])).sum_dim(2).sum_dim(0) + offset).reshape([count])
}

/// The logits, then the three gradients of a weighted sum of them.
fn outputs(
    floats: &Floats,
    samples: &[Sample],
    device: Device,
    layers: impl Fn([Tensor<3>; 3]) -> Tensor<1>,
) -> Vec<Vec<f32>> {
    let device = device.autodiff();
    let weights = tensors(floats, &device).map(Tensor::require_grad);
    let slopes = TensorData::new(samples.iter().map(|sample| sample.target - 0.3).collect(), [samples.len()]);
    let logits = layers(weights.clone());
    let gradients = (logits.clone() * Tensor::from_data(slopes, &device)).sum().backward();
    let gradients = weights.map(|tensor| read(tensor.grad(&gradients).unwrap()).unwrap());
    [read(logits).unwrap()].into_iter().chain(gradients).collect()
}

fn assert_close(actual: &[f32], expected: &[f32], tolerance: f32, what: &str) {
    let size = expected.iter().fold(0.0, |size, value| value.abs().max(size));
    assert!(size > 0.0 && actual.len() == expected.len(), "{what} is empty or misshapen");
    for (index, (actual, expected)) in actual.iter().zip(expected).enumerate() {
        assert!((actual - expected).abs() <= tolerance * size, "{what}[{index}] is {actual}, not {expected}");
    }
}

pub(super) fn assert_layers_match_plain_operations(processor: &dyn Processor, width: usize, batch: usize) {
    assert_layers_match(processor, plain_layers, width, batch);
}

/// `reference` takes tensors of the CPU.
pub(super) fn assert_layers_match(
    processor: &dyn Processor,
    reference: impl Fn([Tensor<3>; 3], &[Sample]) -> Tensor<1>,
    width: usize,
    batch: usize,
) {
    let (floats, samples) = (random_weights(width), random_samples(batch));
    let expected = outputs(&floats, &samples, Device::flex(), |weights| reference(weights, &samples));
    let actual = outputs(&floats, &samples, processor.device(), |weights| processor.layers(weights, &samples));
    for (index, what) in ["logits", "hidden gradient", "output gradient", "offset gradient"].into_iter().enumerate() {
        assert_close(&actual[index], &expected[index], 2e-5, &format!("width {width}, batch {batch}: {what}"));
    }
}

pub(super) fn assert_updates_match_burns_adamw(processor: &dyn Processor) {
    let start = |device: &Device| {
        let [value, ..] = tensors(&random_weights(32), device);
        Parameter { mean: value.zeros_like(), square: value.zeros_like(), value }
    };
    let (mut actual, mut expected) = (start(&processor.device()), start(&Device::flex()));
    for step in 1..=4 {
        let update = Update { step, learning_rate: 0.01, weight_decay: 0.3, limit: 0.14 };
        let gradient = |device: &Device| tensors(&Floats::random(32, step), device)[0].clone();
        actual = processor.update(actual, gradient(&processor.device()), &update);
        expected = update.apply(expected, gradient(&Device::flex()));
    }
    for (actual, expected) in actual.into_tensors().into_iter().zip(expected.into_tensors()) {
        assert_close(&read(actual).unwrap(), &read(expected).unwrap(), 1e-5, "AdamW's state");
    }
}

pub(super) fn cpu() -> Cpu {
    Cpu::new(loa_rules::simd::level())
}

#[test]
fn logits_and_gradients_match_plain_tensor_operations() {
    let cpu = cpu();
    for (threads, width, batch) in [(1, 32, 1), (1, 96, 300), (2, 64, 513), (4, 32, 2100)] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| assert_layers_match_plain_operations(&cpu, width, batch));
    }
}

#[test]
fn every_vector_level_gives_the_same_logits_and_gradients() {
    let (floats, samples) = (random_weights(64), random_samples(300));
    let with = |cpu: Cpu| outputs(&floats, &samples, cpu.device(), |weights| cpu.layers(weights, &samples));
    for (name, level) in loa_rules::simd::available() {
        assert!(with(Cpu::new(level)) == with(cpu()), "{name} differs");
    }
}

#[test]
fn fused_update_matches_burns_adamw() {
    assert_updates_match_burns_adamw(&cpu());
}

#[test]
fn engine_scores_a_quantised_net_as_the_trainer_does() {
    let net = random_weights(96).quantise(Provenance::new());
    let (floats, samples, cpu) = (Floats::from_net(&net), random_samples(200), cpu());
    assert_eq!(floats.quantise(Provenance::new()), net);
    assert!(floats.0[0][..STATES * GROUP].iter().any(|&value| value != 0.0));

    let logits = read(cpu.layers(tensors(&floats, &cpu.device().autodiff()), &samples)).unwrap();
    let weights = Weights::from(net);
    for (sample, logit) in samples.iter().zip(logits) {
        let score = f32::from(weights.evaluate(&sample.position()).0);
        assert!((score - logit * Score::PER_LOGIT as f32).abs() < 1.01, "{score} for a logit of {logit}");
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
