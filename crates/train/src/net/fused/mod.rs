//! A whole training step on the processor, with vector instructions chosen at run time.
//!
//! It computes what the [model](super::model) and its optimiser do, but it visits only the rows that a batch uses and
//! keeps each sample in registers. Threads share out the samples to find the gradient, and the rows to train them.
//!
//! The rows and the factors are kept in *stripes*. A stripe holds the same chunk of hidden units of every row.

mod adamw;
mod block;
mod lookups;
mod part;
mod policy;
mod row_sum;
mod table;

use fearless_simd::{Level, dispatch};
use loa_eval::net::{CHUNK, Transfer};
use loa_rules::Square;
use rayon::prelude::*;

use self::adamw::{AdamW, Moments};
use self::block::{Block, floats, transposed};
use self::part::{Part, Pass, SampleWeights};
use self::row_sum::RowSum;
use self::table::Lesson;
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

/// The largest stripe that stays in a core's cache while samples stream past it.
const MAX_CACHED_STRIPE_BYTES: usize = 1 << 19;
/// Where the stripes do not stay in the cache, the accumulators should, and so the tiles are small.
const SAMPLES_IN_SMALL_TILE: usize = 8;
const SAMPLES_IN_LARGE_TILE: usize = 4096;

/// The tables that the kernels work from.
#[derive(Debug)]
struct Kernels<'a> {
    wiring: &'a Wiring,
    rows: RowSum,
    samples_in_tile: usize,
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
        let views = layout.views();
        let blocks = || 0..views * chunks;
        let output_block = |block: usize| block % views / symmetries.len() * chunks + block / views;
        let square_block = |row: usize, block: usize| {
            let square = symmetries[block % symmetries.len()].of_square(Square::from_index(row / 3));
            ((square.index() * 3 + row % 3) * 2 * chunks + output_block(block)) as u32
        };
        let is_cached = wiring.slots() * size_of::<Block>() <= MAX_CACHED_STRIPE_BYTES;
        Self {
            wiring,
            rows: RowSum::new(layout),
            samples_in_tile: if is_cached { SAMPLES_IN_LARGE_TILE } else { SAMPLES_IN_SMALL_TILE },
            owners: slots().map(|slot| layout.split(wiring.owner(slot)).1 as u8).collect(),
            is_folded: slots().step_by(views).map(is_folded).collect(),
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
        let weights = striped(wiring, &state.value);
        let moments = striped(wiring, &state.mean).zip(striped(wiring, &state.square)).map_each(|(means, squares)| {
            means.into_iter().zip(squares).map(|(mean, square)| Moments { mean, square }).collect()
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
        self.parts.resize_with(batch.len().div_ceil(part_length), || Part::new(&self.weights));
        let level = self.level;
        self.parts.par_iter_mut().zip(batch.par_chunks(part_length)).for_each(|(part, samples)| {
            dispatch!(level, simd => part.lookups.find(simd, self.kernels.wiring, &self.kernels.is_folded, samples));
        });
        self.fill_table();
        let pass = Pass { kernels: &self.kernels, weights: &self.weights, table: &self.table, sample_weights };
        let parts = self.parts.par_iter_mut().zip(batch.par_chunks(part_length));
        let sums: Vec<_> =
            parts.map(|(part, samples)| dispatch!(level, simd => part.run(simd, pass, samples))).collect();
        sums.iter().sum()
    }

    fn fill_table(&mut self) {
        let Self { level, ref kernels, ref weights, ref parts, .. } = *self;
        let is_needed = |orbit| parts.iter().any(|part| part.lookups.is_needed[orbit]);
        self.is_needed = (0..kernels.is_folded.len()).map(is_needed).collect();
        let views = kernels.wiring.layout.views();
        self.table.par_chunks_mut(ORBITS_IN_TASK * views).enumerate().for_each(|(task, table)| {
            dispatch!(level, simd => for (index, rows) in (task * ORBITS_IN_TASK..).zip(table.chunks_exact_mut(views)) {
                let orbit = kernels.orbit(index);
                if self.is_needed[orbit.number] {
                    kernels.fill(simd, weights, orbit, rows);
                }
            });
        });
        let stripes = self.table.par_chunks_mut(kernels.wiring.slots());
        stripes.for_each(|stripe| dispatch!(level, simd => kernels.fold(simd, stripe)));
    }

    /// Replaces the table by its gradient, which it takes from the parts.
    fn collect_gradient(&mut self) {
        let Self { level, ref kernels, ref is_needed, .. } = *self;
        let views = kernels.wiring.layout.views();
        let length = ORBITS_IN_TASK * views;
        let mut tasks: Vec<_> = self.table.chunks_mut(length).map(|totals| (totals, Vec::new())).collect();
        for part in &mut self.parts {
            for ((_, shares), share) in tasks.iter_mut().zip(part.gradients.rows.chunks_mut(length)) {
                shares.push((share, &part.lookups.is_needed));
            }
        }
        tasks.into_par_iter().enumerate().for_each(|(task, (totals, mut shares))| {
            dispatch!(level, simd => for (index, total) in totals.chunks_exact_mut(views).enumerate() {
                let orbit = kernels.orbit(task * ORBITS_IN_TASK + index);
                if is_needed[orbit.number] {
                    total.fill(Block::ZERO);
                }
                for (share, _) in shares.iter_mut().filter(|(_, is_used)| is_used[orbit.number]) {
                    kernels.collect(simd, orbit, &mut share[index * views..][..views], total);
                }
            });
        });
        let stripes = self.table.par_chunks_mut(kernels.wiring.slots());
        stripes.for_each(|stripe| dispatch!(level, simd => kernels.unfold(simd, stripe)));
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
        let views = kernels.wiring.layout.views();
        let parts = self.parts.len();
        let mut shares: Vec<_> = self.parts.iter_mut().map(|part| (&mut part.gradients.factors, Vec::new())).collect();
        let length = ORBITS_IN_TASK * views;
        let rows = self.weights.rows.chunks_mut(length).zip(self.moments.rows.chunks_mut(length));
        for (task, ((rows, moments), gradient)) in rows.zip(self.table.chunks(length)).enumerate() {
            let (_, tasks) = &mut shares[task % parts];
            tasks.push((task, rows, moments, gradient));
        }
        shares.into_par_iter().for_each(|(factor_gradient, tasks)| {
            dispatch!(level, simd => for (task, rows, moments, gradient) in tasks {
                let orbits = rows.chunks_exact_mut(views).zip(moments.chunks_exact_mut(views)).zip(gradient.chunks_exact(views));
                for (index, ((rows, moments), gradient)) in (task * ORBITS_IN_TASK..).zip(orbits) {
                    let orbit = kernels.orbit(index);
                    if is_needed[orbit.number] {
                        kernels.learn(simd, adamw, Lesson { orbit, rows, moments, gradient }, factor_gradient);
                    }
                }
            });
        });
    }

    /// Adds up the parts' gradients of all the other parameters, steps those, and clears the gradients.
    fn train_others(&mut self, updates: Parameters<Update>) {
        let mut shares: Vec<_> = self.parts.iter_mut().map(|part| all_but_rows(part.gradients.each_mut())).collect();
        let mut tasks = Vec::new();
        for ((weights, moments), update) in
            all_but_rows(self.weights.each_mut().zip(self.moments.each_mut()).zip(updates))
        {
            let mut gradients: Vec<_> =
                shares.iter_mut().flat_map(Iterator::next).map(|share| share.chunks_mut(BLOCKS_IN_TASK)).collect();
            for (weights, moments) in weights.chunks_mut(BLOCKS_IN_TASK).zip(moments.chunks_mut(BLOCKS_IN_TASK)) {
                let gradients: Vec<_> = gradients.iter_mut().flat_map(Iterator::next).collect();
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

    /// The reverse of [`striped`].
    fn read(&self, mut blocks: Parameters<Vec<Block>>) -> Floats {
        let stripes = blocks.bias.len();
        blocks.rows = transposed(&blocks.rows, stripes);
        blocks.factors = transposed(&blocks.factors, stripes);
        let shapes = shapes(self.kernels.wiring);
        blocks.zip(shapes).map_each(|(blocks, [rows, columns])| floats(&blocks)[..rows * columns].to_vec())
    }
}

/// The parameters in blocks, with the rows and the factors in stripes.
fn striped(wiring: &Wiring, floats: &Floats) -> Parameters<Vec<Block>> {
    let mut blocks = floats.each_ref().map_each(|values| Block::all_of(values));
    let Parameters { rows: [rows, _], factors: [factors, _], .. } = shapes(wiring);
    blocks.rows = transposed(&blocks.rows, rows);
    blocks.factors = transposed(&blocks.factors, factors);
    blocks
}

fn all_but_rows<T>(parameters: Parameters<T>) -> impl Iterator<Item = T> {
    let [_rows, others @ ..] = parameters.into_array();
    others.into_iter()
}

impl Learner for FusedLearner<'_> {
    fn step(&mut self, batch: &[Sample], updates: Parameters<Update>) {
        let squared_errors = self.run_parts(batch, Some(SampleWeights::in_batch_of(batch.len())));
        self.losses.push((squared_errors / batch.len() as f64) as f32);
        self.collect_gradient();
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
