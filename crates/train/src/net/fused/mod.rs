//! A whole training step on the processor, with vector instructions chosen at run time.
//!
//! It computes what the [model](super::model) and its optimiser do, but it visits only the rows that a batch uses and
//! keeps each sample in registers. Threads share out the samples on the way forward, and the rows on the way back.

mod adamw;
mod block;
mod lookups;
mod part;
mod policy;
mod table;

use fearless_simd::{Level, dispatch};
use loa_eval::net::{CHUNK, Transfer};
use loa_rules::Square;
use rayon::prelude::*;

use self::adamw::{AdamW, Moments};
use self::block::{Block, RowSum, floats};
use self::part::{Part, Pass, SampleWeights};
use self::table::Orbit;
use super::learner::Learner;
use super::model::POLICY_STRIDE;
use super::optimizer::{Update, WithMoments};
use super::parameters::{Floats, Parameters, shapes};
use super::wiring::Wiring;
use crate::TrainError;
use crate::samples::Sample;

/// A thread with fewer samples would spend longer on its share of the gradients than on them.
const MIN_SAMPLES_IN_PART: usize = 512;
/// How many orbits a thread takes at a time.
const ORBITS_IN_TASK: usize = 64;
/// How many blocks of the smaller parameters a thread takes at a time.
const BLOCKS_IN_TASK: usize = 1024;

/// The tables that the kernels work from.
#[derive(Debug)]
struct Kernels<'a> {
    wiring: &'a Wiring,
    /// The blocks in a row.
    chunks: usize,
    forward: RowSum,
    backward: RowSum,
    /// For each slot, the place in its orbit of the slot whose row it uses.
    owners: Vec<u8>,
    /// For each orbit, whether its input set is folded.
    is_folded: Vec<bool>,
    /// By slots.
    transfers: Vec<Transfer>,
    /// Each slot of a folded set that uses another's row, with that other.
    folded_copies: Vec<[usize; 2]>,
    /// For each block of a sample's accumulators, its block of the output weights.
    output_blocks: Vec<u32>,
    /// The same for the policy's weights, for each square and what stands on it.
    square_blocks: Vec<u32>,
}

impl<'a> Kernels<'a> {
    fn new(wiring: &'a Wiring) -> Self {
        let Wiring { architecture, inputs, layout, .. } = wiring;
        let chunks = architecture.units() / CHUNK;
        let symmetries = architecture.symmetries();
        let is_folded = |slot: usize| inputs.locate(layout.inputs()[slot] as usize).0.set.folding.is_some();
        let slots = || 0..wiring.slots();
        let blocks = || 0..layout.views() * chunks;
        let output_block = |block: usize| block / chunks / symmetries.len() * chunks + block % chunks;
        let square_block = |row: usize, block: usize| {
            let square = symmetries[block / chunks % symmetries.len()].of_square(Square::from_index(row / 3));
            ((square.index() * 3 + row % 3) * 2 * chunks + output_block(block)) as u32
        };
        let forward = RowSum::forward(layout, chunks);
        Self {
            wiring,
            chunks,
            backward: forward.transposed(),
            forward,
            owners: slots().map(|slot| layout.split(wiring.owner(slot)).1 as u8).collect(),
            is_folded: slots().step_by(layout.views()).map(is_folded).collect(),
            transfers: inputs
                .transfers
                .iter()
                .map(|step| step.map(|input| layout.slot(input as usize) as u32))
                .collect(),
            folded_copies: slots()
                .map(|slot| [slot, wiring.owner(slot)])
                .filter(|&[slot, owner]| slot != owner && is_folded(slot))
                .collect(),
            output_blocks: blocks().map(|block| output_block(block) as u32).collect(),
            square_blocks: (0..64 * 3).flat_map(|row| blocks().map(move |block| square_block(row, block))).collect(),
        }
    }
}

/// Runs on the current rayon pool.
pub(super) struct FusedLearner<'a> {
    level: Level,
    kernels: Kernels<'a>,
    weights: Parameters<Vec<Block>>,
    moments: Parameters<Vec<Moments>>,
    table: Vec<Block>,
    /// The orbits that this step visits.
    is_needed: Vec<bool>,
    parts: Vec<Part>,
    losses: Vec<f32>,
}

impl<'a> FusedLearner<'a> {
    pub fn new(wiring: &'a Wiring, state: &WithMoments<Floats>, level: Level) -> Self {
        let weights = state.value.each_ref().map_each(|values| Block::all_of(values));
        let moments = state.mean.each_ref().zip(state.square.each_ref()).map_each(|(means, squares)| {
            let pairs = Block::all_of(means).into_iter().zip(Block::all_of(squares));
            pairs.map(|(mean, square)| Moments { mean, square }).collect()
        });
        Self {
            level,
            kernels: Kernels::new(wiring),
            table: weights.rows.clone(),
            weights,
            moments,
            is_needed: Vec::new(),
            parts: Vec::new(),
            losses: Vec::new(),
        }
    }

    /// The forward pass, and with `sample_weights` the backward pass as far as the accumulators. It gives the sum of the
    /// squared errors.
    fn run_parts(&mut self, batch: &[Sample], sample_weights: Option<SampleWeights>) -> f64 {
        let wanted = rayon::current_num_threads().min(batch.len() / MIN_SAMPLES_IN_PART).max(1);
        let part_length = batch.len().div_ceil(wanted).next_multiple_of(POLICY_STRIDE);
        self.parts.resize_with(batch.len().div_ceil(part_length), || {
            let gradients = self.weights.each_ref().map_each(|weights| vec![Block::ZERO; weights.len()]);
            Part {
                lookups: Default::default(),
                slopes: Vec::new(),
                gradients: Parameters { rows: Vec::new(), ..gradients },
            }
        });
        let level = self.level;
        self.parts.par_iter_mut().zip(batch.par_chunks(part_length)).for_each(|(part, samples)| {
            dispatch!(level, simd => part.lookups.find(simd, self.kernels.wiring, samples));
        });
        self.fill_table();
        let pass = Pass { kernels: &self.kernels, weights: &self.weights, table: &self.table, sample_weights };
        let parts = self.parts.par_iter_mut().zip(batch.par_chunks(part_length));
        let sums: Vec<_> =
            parts.map(|(part, samples)| dispatch!(level, simd => part.run(simd, pass, samples))).collect();
        sums.iter().sum()
    }

    fn orbit_length(&self) -> usize {
        self.kernels.output_blocks.len()
    }

    fn fill_table(&mut self) {
        let Self { level, ref kernels, ref weights, ref parts, .. } = *self;
        let length = self.orbit_length();
        self.is_needed.resize(self.table.len() / length, false);
        let tasks =
            self.table.par_chunks_mut(ORBITS_IN_TASK * length).zip(self.is_needed.par_chunks_mut(ORBITS_IN_TASK));
        tasks.enumerate().for_each(|(task, (table, are_needed))| {
            let orbits = (task * ORBITS_IN_TASK..).zip(table.chunks_exact_mut(length)).zip(are_needed);
            dispatch!(level, simd => for ((orbit, rows), is_needed) in orbits {
                *is_needed = kernels.is_needed(orbit, parts.iter().map(|part| &part.lookups));
                if *is_needed {
                    kernels.fill(simd, weights, orbit, rows);
                }
            });
        });
        dispatch!(level, simd => kernels.fold(simd, &mut self.table));
    }

    /// Replaces the table by its gradient.
    fn gather_gradient(&mut self) {
        let Self { level, ref kernels, ref parts, ref is_needed, .. } = *self;
        let length = self.orbit_length();
        // A few orbits are used by nearly every sample, so the tasks are small.
        let orbits = self.table.par_chunks_mut(length).enumerate().with_max_len(ORBITS_IN_TASK);
        orbits.filter(|&(orbit, _)| is_needed[orbit]).for_each(|(orbit, gradient)| {
            dispatch!(level, simd => kernels.gather(simd, parts, orbit, gradient));
        });
        dispatch!(level, simd => kernels.unfold(simd, &mut self.table));
    }

    fn decay(&mut self, kept: Parameters<f32>) {
        for (weights, kept) in
            self.weights.each_mut().zip(kept).into_array().into_iter().filter(|&(_, kept)| kept != 1.0)
        {
            weights.par_chunks_mut(BLOCKS_IN_TASK).for_each(|blocks| {
                dispatch!(self.level, simd => for block in blocks {
                    block.store(block.load(simd) * kept);
                });
            });
        }
    }

    /// Each part takes a fixed share of the orbits, so that the factors' gradients are always added in the same order.
    fn train_rows(&mut self, adamw: &AdamW) {
        let Self { level, ref kernels, ref is_needed, .. } = *self;
        let length = self.orbit_length();
        let mut shares: Vec<Vec<Orbit>> = self.parts.iter().map(|_| Vec::new()).collect();
        let rows = self.weights.rows.chunks_mut(length).zip(self.moments.rows.chunks_mut(length));
        for (number, ((rows, moments), gradient)) in rows.zip(self.table.chunks(length)).enumerate() {
            if is_needed[number] {
                shares[number / ORBITS_IN_TASK % self.parts.len()].push(Orbit { number, rows, moments, gradient });
            }
        }
        self.parts.par_iter_mut().zip(shares).for_each(|(part, orbits)| {
            dispatch!(level, simd => for orbit in orbits {
                kernels.learn(simd, adamw, orbit, &mut part.gradients.factors);
            });
        });
    }

    /// Adds up the parts' gradients of all the other parameters, steps those, and clears the gradients.
    fn train_others(&mut self, updates: Parameters<Update>) {
        let mut shares: Vec<_> =
            self.parts.iter_mut().map(|part| part.gradients.each_mut().into_array().into_iter()).collect();
        let mut tasks = Vec::new();
        for ((weights, moments), update) in
            self.weights.each_mut().zip(self.moments.each_mut()).zip(updates).into_array()
        {
            let mut gradients: Vec<_> =
                shares.iter_mut().flat_map(Iterator::next).map(|share| share.chunks_mut(BLOCKS_IN_TASK)).collect();
            for (weights, moments) in weights.chunks_mut(BLOCKS_IN_TASK).zip(moments.chunks_mut(BLOCKS_IN_TASK)) {
                // The parts hold no gradient of the rows, so those get no task.
                let Some(gradients) = gradients.iter_mut().map(Iterator::next).collect::<Option<Vec<_>>>() else {
                    break;
                };
                tasks.push((AdamW::new(&update), weights, moments, gradients));
            }
        }
        tasks.into_par_iter().for_each(|(adamw, weights, moments, mut gradients)| {
            dispatch!(self.level, simd => for (block, (weights, moments)) in weights.iter_mut().zip(moments).enumerate() {
                let mut total = Block::ZERO.load(simd);
                for share in &mut gradients {
                    total += std::mem::replace(&mut share[block], Block::ZERO).load(simd);
                }
                adamw.step(weights, moments, total);
            });
        });
    }

    fn read(&self, blocks: Parameters<Vec<Block>>) -> Floats {
        let shapes = shapes(self.kernels.wiring);
        blocks.zip(shapes).map_each(|(blocks, [rows, columns])| floats(&blocks)[..rows * columns].to_vec())
    }
}

impl Learner for FusedLearner<'_> {
    fn step(&mut self, batch: &[Sample], updates: Parameters<Update>) {
        let squared_errors = self.run_parts(batch, Some(SampleWeights::in_batch_of(batch.len())));
        self.losses.push((squared_errors / batch.len() as f64) as f32);
        self.gather_gradient();
        self.decay(updates.each_ref().map_each(|update| update.kept));
        self.train_rows(&AdamW::new(&updates.rows));
        self.train_others(updates);
    }

    fn take_loss(&mut self, earlier: f32) -> Result<f32, TrainError> {
        Ok(self.losses.drain(..).fold(earlier, |sum, loss| sum + loss))
    }

    fn squared_errors(&mut self, samples: &[Sample]) -> Result<f64, TrainError> {
        const AT_ONCE: usize = 16_384;
        Ok(samples.chunks(AT_ONCE).map(|samples| self.run_parts(samples, None)).sum())
    }

    fn weights(&self) -> Result<Floats, TrainError> {
        Ok(self.read(self.weights.each_ref().map_each(Vec::clone)))
    }

    fn state(&self) -> Result<WithMoments<Floats>, TrainError> {
        let read = |moment: fn(&Moments) -> Block| {
            self.read(self.moments.each_ref().map_each(|moments| moments.iter().map(moment).collect()))
        };
        Ok(WithMoments { value: self.weights()?, mean: read(|both| both.mean), square: read(|both| both.square) })
    }
}
