//! The validation set, and the test that keeps its positions out of training.

use std::collections::HashSet;
use std::convert::Infallible;

use loa_eval::Weights;
use loa_rules::simd::{self, dispatch};
use loa_rules::{Position, Score, Symmetry};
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
    pub fn loss<E>(&self, mut squared_errors: impl FnMut(&[Sample]) -> Result<f64, E>) -> Result<f64, E> {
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

    /// How often the policy's first choice is the best move, if there is a policy.
    pub fn policy_accuracy(&self, weights: &Weights) -> Option<f64> {
        const ENOUGH: usize = 20_000;
        let stride = (self.positions() as usize).div_ceil(ENOUGH);
        let samples: Vec<_> = self.samples().step_by(stride.max(1)).filter(|_| weights.has_policy()).collect();
        let is_right = |sample: &Sample| {
            let moves = dispatch!(simd::level(), simd => sample.choices(simd));
            let logits = weights.logits(&sample.position(), &moves);
            let (best, others) = logits.split_first().filter(|(_, others)| !others.is_empty())?;
            Some(others.iter().all(|other| other < best))
        };
        let verdicts: Vec<_> = samples.par_iter().filter_map(is_right).collect();
        let right = verdicts.iter().filter(|&&is_right| is_right).count();
        (!verdicts.is_empty()).then(|| right as f64 / verdicts.len() as f64)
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
    canonical_keys: HashSet<u64>,
}

impl HeldOut {
    pub fn new(validation: &Validation) -> Self {
        let positions: Vec<_> = validation.samples().map(Sample::position).collect();
        let mut filter = vec![0; (2 * positions.len()).next_power_of_two()];
        for symmetry in Symmetry::ALL {
            let keys: Vec<_> = positions.iter().map(|position| position.transformed(symmetry).key()).collect();
            for key in keys {
                let (word, bits) = slot(key, filter.len());
                filter[word] |= bits;
            }
        }
        Self { filter, canonical_keys: positions.iter().map(Position::canonical_key).collect() }
    }

    pub fn remove_from(&self, samples: &mut Vec<Sample>) {
        let kept = dispatch!(simd::level(), _ => self.move_others_to_front(samples));
        samples.truncate(kept);
    }

    /// Works in short loops over a few samples, so that the filter's cache misses overlap.
    #[inline(always)]
    fn move_others_to_front(&self, samples: &mut [Sample]) -> usize {
        const AT_ONCE: usize = 256;
        let (mut slots, mut kept) = ([(0, 0); AT_ONCE], 0);
        for start in (0..samples.len()).step_by(AT_ONCE) {
            for (place, sample) in slots.iter_mut().zip(&samples[start..]) {
                *place = slot(sample.position().key(), self.filter.len());
            }
            for (word, missing_bits) in &mut slots {
                *missing_bits &= !self.filter[*word];
            }
            for (index, &(_, missing_bits)) in (start..samples.len()).zip(&slots) {
                let sample = samples[index];
                if missing_bits != 0 || !self.canonical_keys.contains(&sample.position().canonical_key()) {
                    samples[kept] = sample;
                    kept += 1;
                }
            }
        }
        kept
    }
}

/// The word of the filter, and the bits in it, that stand for a key.
#[inline(always)]
fn slot(key: u64, words: usize) -> (usize, u64) {
    let bit = |shift: u32| 1u64 << (key >> shift & 63);
    (key as usize & (words - 1), bit(40) | bit(46) | bit(52) | bit(58))
}
