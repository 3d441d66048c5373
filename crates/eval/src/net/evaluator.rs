//! The net's arithmetic, updated from one position to the next. One source serves every vector level.

use std::sync::Arc;

use arrayvec::ArrayVec;
use bytemuck::Zeroable;
use fearless_simd::{Simd, i16x32, i32x16, prelude::*};
use loa_rules::{BitBoard, Board, Position, Score, Side, Square};

use super::inputs::{WINDOWS, inputs_of, windows_over};
use super::{Block, HIDDEN_SCALE, Net, OUTPUT_BIAS_SCALE, live_windows};
use crate::{Evaluator, MAX_PLY, to_estimate};

/// A [`Net`] with the sums of the last position that it saw at each ply.
#[derive(Clone, Debug)]
pub struct NetEvaluator {
    net: Arc<Net>,
    /// The first and second players' pieces in each frame. Frame 0 stays the empty board; ply *p* uses frame *p* + 1.
    pieces: Vec<[BitBoard; 2]>,
    /// For each frame, and each block of the width, the first and the second players' views.
    sums: Vec<[Block; 2]>,
}

impl NetEvaluator {
    /// An evaluator for a search.
    pub fn new(net: Arc<Net>) -> Self {
        Self::for_plies(net, MAX_PLY)
    }

    pub(crate) fn for_plies(net: Arc<Net>, plies: usize) -> Self {
        let sums = net.bias.iter().map(|&bias| [bias; 2]).collect::<Vec<_>>().repeat(plies + 1);
        Self { net, pieces: vec![[BitBoard::EMPTY; 2]; plies + 1], sums }
    }

    #[inline(always)]
    pub(crate) fn score<S: Simd>(&mut self, simd: S, position: &Position, ply: usize) -> i32 {
        let (before, now) = (self.pieces[ply], [position.pieces(Side::First), position.pieces(Side::Second)]);
        self.pieces[ply + 1] = now;
        let blocks = self.net.bias.len();
        let (parent, sums) = self.sums[ply * blocks..(ply + 2) * blocks].split_at_mut(blocks);
        let mut changes = ArrayVec::<_, WINDOWS>::new();
        let changed = windows_over(before[0] ^ now[0] | before[1] ^ now[1]);
        let [mut gone, mut come] = [before, now].map(|pieces| changed & live_windows((pieces[0] | pieces[1]).0));
        while !(gone | come).is_empty() {
            let ([old, old_other], [new, new_other]) = (take_inputs(&mut gone, before), take_inputs(&mut come, now));
            let row = |input: u16| u32::from(input) * blocks as u32;
            changes.push([[row(old), row(new)], [row(old_other), row(new_other)]]);
        }
        let step = Step { net: &self.net, changes: &changes, mover: position.side() };

        let mut total = i64::from(self.net.output_bias);
        // Half of the registers hold sums: two blocks of both views with AVX2, and one with narrower vectors.
        let paired = if S::i16s::LEN >= 16 { blocks - blocks % 2 } else { 0 };
        for pair in 0..paired / 2 {
            total += step.advance::<S, 2>(simd, 2 * pair, parent, sums);
        }
        for block in paired..blocks {
            total += step.advance::<S, 1>(simd, block, parent, sums);
        }
        to_estimate(total * i64::from(Score::PER_LOGIT) / i64::from(OUTPUT_BIAS_SCALE))
    }
}

/// The inputs of the first of `windows`, which is taken out. With none left it gives an empty window's, whose row is
/// zero, so that one loop without a branch serves the rows to subtract and the rows to add.
#[inline(always)]
fn take_inputs(windows: &mut BitBoard, pieces: [BitBoard; 2]) -> [u16; 2] {
    let (corner, any) = (windows.0.trailing_zeros() as usize % 64, u16::from(!windows.is_empty()).wrapping_neg());
    windows.0 &= windows.0.wrapping_sub(1);
    let [one, other] = inputs_of(Square::from_index(corner), pieces);
    [one & any, other & any]
}

/// The change from one frame to the next.
struct Step<'a> {
    net: &'a Net,
    /// For each view, where a row to subtract and a row to add start.
    changes: &'a [[[u32; 2]; 2]],
    mover: Side,
}

impl Step<'_> {
    /// Writes `N` blocks of `sums`, from `start` on, and gives their share of the output.
    #[inline(always)]
    fn advance<S: Simd, const N: usize>(
        &self,
        simd: S,
        start: usize,
        parent: &[[Block; 2]],
        sums: &mut [[Block; 2]],
    ) -> i64 {
        let blocks = parent.len();
        let rows = &self.net.folded[start..];
        let mut held = [[load(simd, &Block::zeroed()); 2]; N];
        for (held, parent) in held.iter_mut().zip(&parent[start..start + N]) {
            *held = [load(simd, &parent[0]), load(simd, &parent[1])];
        }
        // A partial sum may wrap round, but the whole one is in range.
        for change in self.changes {
            for (view, &[old, new]) in change.iter().enumerate() {
                let (old, new) = (&rows[old as usize..old as usize + N], &rows[new as usize..new as usize + N]);
                for block in 0..N {
                    held[block][view] += load(simd, &new[block]) - load(simd, &old[block]);
                }
            }
        }

        // At most 128 terms of 255 × 255 × 128, which fits in 32 bits.
        let mut output = i32x16::splat(simd, 0);
        for view in 0..2 {
            let weights = &self.net.output[(view ^ self.mover.index()) * blocks + start..][..N];
            for block in 0..N {
                sums[start + block][view].0 = held[block][view].to_array();
                let clamped = held[block][view].max(0).min(HIDDEN_SCALE as i16);
                output += (clamped * load(simd, &weights[block])).pairwise_dot_product(clamped);
            }
        }
        output.reduce_sum().into()
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, block: &Block) -> i16x32<S> {
    i16x32::load_array_ref(simd, &block.0)
}

impl Evaluator for NetEvaluator {
    #[inline(always)]
    fn evaluate<S: Simd>(&mut self, simd: S, board: &Board, ply: usize) -> i32 {
        self.score(simd, board.position(), ply)
    }
}
