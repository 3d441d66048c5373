//! The validation set, and the test that keeps its positions out of training.

use std::convert::Infallible;

use loa_eval::Weights;
use loa_rules::{Score, Symmetry};
use rayon::prelude::*;

use super::Sample;

/// Positions that are never trained on. Each source counts by its share of the mix, not by its size.
pub(crate) struct Validation {
    parts: Vec<(f64, Vec<Sample>)>,
}

impl Validation {
    /// Takes at most `most` samples in all, spread evenly over each source's.
    pub(super) fn new(mut parts: Vec<(f64, Vec<Sample>)>, most: usize) -> Self {
        parts.retain(|(_, samples)| !samples.is_empty());
        let total: f64 = parts.iter().map(|(share, _)| share).sum();
        let spare = most.saturating_sub(parts.len());
        for (share, samples) in &mut parts {
            *share /= total;
            let kept = samples.len().min(1 + (spare as f64 * *share) as usize);
            let spread = |index: usize| (index as u64 * samples.len() as u64 / kept as u64) as usize;
            *samples = (0..kept).map(|index| samples[spread(index)]).collect();
        }
        Self { parts }
    }

    pub fn samples(&self) -> impl Iterator<Item = Sample> {
        self.parts.iter().flat_map(|(_, samples)| samples).copied()
    }

    pub fn positions(&self) -> u64 {
        self.parts.iter().map(|(_, samples)| samples.len() as u64).sum()
    }

    /// The loss, given a way to sum the squared errors of some samples.
    pub fn loss<E>(&self, squared_errors: impl Fn(&[Sample]) -> Result<f64, E>) -> Result<f64, E> {
        self.parts.iter().map(|(share, samples)| Ok(share * squared_errors(samples)? / samples.len() as f64)).sum()
    }

    /// What a model that knows nothing loses.
    pub fn loss_of_guessing_draws(&self) -> f64 {
        self.loss_of_scores(|_| Score(0))
    }

    /// The loss of the scores that the engine gets from these weights.
    pub fn quantised_loss(&self, weights: &Weights) -> f64 {
        self.loss_of_scores(|sample| weights.evaluate(&sample.position()))
    }

    /// The same on any number of threads.
    fn loss_of_scores(&self, score: impl Fn(Sample) -> Score + Sync) -> f64 {
        let error = |&sample: &Sample| f64::from(score(sample).expected_points() - sample.target).powi(2);
        let Ok(loss) = self.loss(|samples| {
            let sums: Vec<f64> = samples.par_chunks(4096).map(|samples| samples.iter().map(error).sum()).collect();
            Ok::<_, Infallible>(sums.iter().sum())
        });
        loss
    }
}

/// Recognises the validation set's positions in any symmetry.
pub(super) struct HeldOut {
    /// A Bloom filter of all eight images of each, which spares nearly every other position its canonical key.
    filter: Vec<u64>,
    /// Sorted.
    canonical_keys: Vec<u64>,
}

impl HeldOut {
    pub fn new(validation: &Validation) -> Self {
        let words = (2 * validation.positions() as usize).next_power_of_two();
        let mut held_out = Self { filter: vec![0; words], canonical_keys: Vec::new() };
        for position in validation.samples().map(Sample::position) {
            held_out.canonical_keys.push(position.canonical_key());
            for symmetry in Symmetry::ALL {
                let (word, bits) = held_out.slot(position.transformed(symmetry).key());
                held_out.filter[word] |= bits;
            }
        }
        held_out.canonical_keys.sort_unstable();
        held_out
    }

    #[inline(always)]
    fn slot(&self, key: u64) -> (usize, u64) {
        let bit = |shift: u32| 1u64 << (key >> shift & 63);
        (key as usize & (self.filter.len() - 1), bit(40) | bit(46) | bit(52) | bit(58))
    }

    pub fn remove_from(&self, samples: &mut Vec<Sample>) {
        loa_rules::simd::dispatch!(loa_rules::simd::level(), _ => samples.retain(
            #[inline(always)]
            |sample| {
                let position = sample.position();
                let (word, bits) = self.slot(position.key());
                self.filter[word] & bits != bits || self.canonical_keys.binary_search(&position.canonical_key()).is_err()
            }
        ));
    }
}
