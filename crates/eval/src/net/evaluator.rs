//! The net's arithmetic, updated from one position to the next. One source serves every net and vector level.

use std::sync::Arc;

use arrayvec::ArrayVec;
use bytemuck::Zeroable;
use fearless_simd::{Simd, i32x16, prelude::*};
use loa_rules::{BitBoard, Board, Move, Position, Score, Side};

use super::inputs::ALL;
use super::policy::Seen;
use super::{Block, HIDDEN_SCALE, LANES, Net, RegionSet, States};
use crate::{Evaluator, MAX_PLY, to_estimate};

/// A [`Net`] with the accumulator of the last position that it saw at each ply.
///
/// Each list has a frame for each ply. Frame 0 stays the empty board, and ply *p* uses frame *p* + 1.
#[derive(Clone, Debug)]
pub struct NetEvaluator {
    net: Arc<Net>,
    /// The first and second players' pieces.
    pieces: Vec<[BitBoard; 2]>,
    /// For each input set, as the first player sees them.
    states: Vec<States>,
    accumulators: Vec<Block>,
    /// The policy's scores for the squares.
    square_scores: Vec<[i32; 64]>,
}

impl NetEvaluator {
    /// An evaluator for a search.
    pub fn new(net: Arc<Net>) -> Self {
        Self::for_plies(net, MAX_PLY)
    }

    pub(crate) fn for_plies(net: Arc<Net>, plies: usize) -> Self {
        let frames = plies + 1;
        Self {
            pieces: vec![[BitBoard::EMPTY; 2]; frames],
            states: vec![States::EMPTY; frames * net.inputs.sets.len()],
            accumulators: net.bias.repeat(frames),
            square_scores: vec![[0; 64]; frames],
            net,
        }
    }

    #[inline(always)]
    pub(crate) fn score<S: Simd>(&mut self, simd: S, position: &Position, ply: usize) -> i32 {
        let net = &*self.net;
        let before = self.pieces[ply];
        let after = [position.pieces(Side::First), position.pieces(Side::Second)];
        self.pieces[ply + 1] = after;

        let mut changes = ArrayVec::<_, { ALL.len() * LANES }>::new();
        let sets = &net.inputs.sets;
        let (old_states, new_states) = self.states[ply * sets.len()..].split_at_mut(sets.len());
        for ((set, old), new) in sets.iter().zip(&*old_states).zip(new_states) {
            let changed;
            (*new, changed) = set.update(simd, old, before, after);
            let mut gone = set.live(changed, before[0] | before[1]);
            let mut come = set.live(changed, after[0] | after[1]);
            while gone | come != 0 {
                changes.push(Change { old: net.take_row(set, old, &mut gone), new: net.take_row(set, new, &mut come) });
            }
        }

        let blocks = net.bias.len();
        let (parent, accumulator) = self.accumulators[ply * blocks..(ply + 2) * blocks].split_at_mut(blocks);
        let step = Step { changes: &changes, parent, output: &net.output[position.side().index()] };
        let mut total = i64::from(net.parts.output_bias);
        let mut start = 0;
        // As many blocks are held at once as leave half of the vector registers free.
        while start < blocks {
            start += match blocks - start {
                8.. if S::i16s::LEN >= 32 => step.advance::<S, 8>(simd, start, accumulator, &mut total),
                4.. if S::i16s::LEN >= 16 => step.advance::<S, 4>(simd, start, accumulator, &mut total),
                _ => step.advance::<S, 2>(simd, start, accumulator, &mut total),
            };
        }
        // Dividing in two steps rounds as one would, and spares a slow division by a variable.
        let scaled = total * i64::from(Score::PER_LOGIT) / i64::from(HIDDEN_SCALE * HIDDEN_SCALE);
        to_estimate(scaled.signum() * (scaled.abs() >> net.parts.architecture.output_scale().ilog2()))
    }
}

/// Where the weights of one input are. Only [`Net::take_row`] makes one.
#[derive(Clone, Copy)]
struct InputRow {
    /// The first block of its orbit.
    orbit: *const Block,
    /// Where in the orbit each block of the accumulator finds its weights.
    offsets: *const u32,
}

impl InputRow {
    /// # Safety
    /// The net must be alive, and its accumulator must have a block with this number.
    #[inline(always)]
    unsafe fn block(&self, index: usize) -> &Block {
        // SAFETY: a row has an offset for each block of the accumulator, and each offset lies within the orbit.
        unsafe { &*self.orbit.add(*self.offsets.add(index) as usize) }
    }
}

impl Net {
    /// The row of the first of `lanes`, which is taken out. With none left it gives a row of zeros, so that one loop
    /// without a branch serves the rows to subtract and the rows to add.
    #[inline(always)]
    fn take_row(&self, set: &RegionSet, states: &States, lanes: &mut u64) -> InputRow {
        let lane = (*lanes | 1 << (LANES - 1)).trailing_zeros() as usize;
        *lanes &= lanes.wrapping_sub(1);
        let slot = self.layout.slot(set.input(lane, states));
        let (orbit, place) = self.layout.split(slot);
        let blocks = self.bias.len();
        InputRow {
            orbit: self.table.as_ptr().wrapping_add(orbit * blocks),
            offsets: self.offsets.as_ptr().wrapping_add(place * blocks),
        }
    }
}

/// A row to subtract from the accumulator, and one to add.
struct Change {
    old: InputRow,
    new: InputRow,
}

/// The change from one frame to the next.
struct Step<'a> {
    changes: &'a [Change],
    parent: &'a [Block],
    output: &'a [Block],
}

impl Step<'_> {
    /// Writes `N` blocks of `accumulator`, from `start` on, and adds their share of the output to `total`. It gives `N`.
    #[inline(always)]
    fn advance<S: Simd, const N: usize>(
        &self,
        simd: S,
        start: usize,
        accumulator: &mut [Block],
        total: &mut i64,
    ) -> usize {
        let mut held = [Block::zeroed().load(simd); N];
        for (held, parent) in held.iter_mut().zip(&self.parent[start..start + N]) {
            *held = parent.load(simd);
        }
        // A partial sum may wrap round, but the whole one is in range.
        for Change { old, new } in self.changes {
            for (block, held) in held.iter_mut().enumerate() {
                // SAFETY: the rows are those of the net, whose accumulator is as long as `parent`.
                let (old, new) = unsafe { (old.block(start + block), new.block(start + block)) };
                *held += new.load(simd) - old.load(simd);
            }
        }

        // At most 256 terms of 255 × 255 × 128, which fits in 32 bits.
        let mut sum = i32x16::splat(simd, 0);
        let weights = &self.output[start..start + N];
        let accumulator = &mut accumulator[start..start + N];
        for block in 0..N {
            accumulator[block].0 = held[block].to_array();
            let clamped = held[block].max(0).min(HIDDEN_SCALE as i16);
            sum += (clamped * weights[block].load(simd)).pairwise_dot_product(clamped);
        }
        *total += i64::from(sum.reduce_sum());
        N
    }
}

impl Evaluator for NetEvaluator {
    #[inline(always)]
    fn evaluate<S: Simd>(&mut self, simd: S, board: &Board, ply: usize) -> i32 {
        self.score(simd, board.position(), ply)
    }

    #[inline(always)]
    fn has_policy(&self) -> bool {
        self.net.policy.is_some()
    }

    #[inline(always)]
    fn rate_moves<S: Simd>(&mut self, simd: S, position: &Position, ply: usize, moves: &[Move]) {
        let Some(policy) = &self.net.policy else { return };
        let sets = self.net.inputs.sets.len();
        let blocks = self.net.bias.len();
        let seen = Seen {
            position,
            states: &self.states[(ply + 1) * sets..][..sets],
            accumulator: &self.accumulators[(ply + 1) * blocks..][..blocks],
        };
        let squares = moves.iter().fold(BitBoard::EMPTY, |squares, mv| squares | mv.from().bit() | mv.to().bit());
        policy.score_squares(simd, seen, squares, &mut self.square_scores[ply + 1]);
    }

    #[inline(always)]
    fn logit(&self, ply: usize, mv: Move) -> i32 {
        self.net.policy.as_ref().map_or(0, |policy| policy.logit(&self.square_scores[ply + 1], mv))
    }
}
