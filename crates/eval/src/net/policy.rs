//! The policy head, which rates moves from the accumulator that the value has already paid for.

use bytemuck::Zeroable;
use fearless_simd::{Simd, i32x16, prelude::*};
use loa_rules::{BitBoard, Move, Position, Square};

use super::layout::{Image, View};
use super::{Block, CHUNK, HIDDEN_SCALE, Inputs, MAX_REGION, NetParts, POLICY_SCALE, States, Voter};

/// A policy's weights. Pairs hold them for when the first player moves and for when the second does.
pub(super) struct Policy {
    /// By square, by what stands on it and by chunk.
    squares: [Vec<Block>; 2],
    /// For each square and each block of the accumulator, its weights in `squares` if the square is empty.
    starts: Vec<u32>,
    chunks: usize,
    /// By the state that the first player sees, and then a zero for those who abstain.
    votes: [Vec<i16>; 2],
    ballots: Vec<Ballot>,
    moves: Box<[i16; Move::COUNT]>,
}

/// Four voters of one input set for each square. A fixed number spares the loop over them its branches.
struct Ballot {
    set: usize,
    voters: [[Voter; 4]; 64],
}

impl Ballot {
    fn all(inputs: &Inputs) -> Vec<Self> {
        let abstainer = Voter::with_fixed_vote(inputs.vote_rows * MAX_REGION);
        let mut ballots = Vec::new();
        for (set, regions) in inputs.sets.iter().enumerate() {
            let most = BitBoard::FULL.into_iter().map(|square| regions.voters(square).len()).fold(0, usize::max);
            for first in (0..most).step_by(4) {
                let voter =
                    |square, index| *regions.voters(Square::from_index(square)).get(index).unwrap_or(&abstainer);
                let voters = std::array::from_fn(|square| std::array::from_fn(|index| voter(square, first + index)));
                ballots.push(Self { set, voters });
            }
        }
        ballots
    }
}

impl Policy {
    pub fn new(parts: &NetParts) -> Self {
        let architecture = parts.architecture;
        let inputs = architecture.inputs();
        let chunks = architecture.units() / CHUNK;
        let rows = || parts.policy.squares.chunks(2 * architecture.units());
        let mut starts = Vec::new();
        for square in BitBoard::FULL {
            for symmetry in architecture.symmetries() {
                let first = symmetry.of_square(square).index() * 3 * chunks;
                starts.extend((first..first + chunks).map(|start| start as u32));
            }
        }
        Self {
            squares: [0, 1].map(|mover| rows().flat_map(|row| Block::of_mover(row, mover)).collect()),
            starts,
            chunks,
            votes: [&parts.policy.votes, &swapped_votes(inputs, &parts.policy.votes)]
                .map(|votes| [votes, &[0][..]].concat()),
            ballots: Ballot::all(inputs),
            moves: parts.policy.moves.clone().try_into().expect("a net's shapes are checked when it is made"),
        }
    }

    /// The logit of `mv`, given the scores of its two squares.
    #[inline(always)]
    pub fn logit(&self, scores: &[i32; 64], mv: Move) -> i32 {
        let score = |square: Square| scores[square.index()] >> POLICY_SCALE.ilog2();
        score(mv.from()) + score(mv.to()) + i32::from(self.moves[mv.index()])
    }

    /// Writes the score of each of `squares`, times [`POLICY_SCALE`].
    #[inline(always)]
    pub fn score_squares<S: Simd>(&self, simd: S, seen: Seen, squares: BitBoard, scores: &mut [i32; 64]) {
        *scores = [0; 64];
        let votes = &self.votes[seen.position.side().index()][..];
        for Ballot { set, voters } in &self.ballots {
            let states = &seen.states[*set];
            for square in squares {
                let mut sum = 0;
                for voter in voters[square.index()] {
                    // SAFETY: there is a vote for every state of every region, and one for those who abstain.
                    sum += i32::from(unsafe { *votes.get_unchecked(voter.vote(states)) });
                }
                scores[square.index()] += sum * POLICY_SCALE;
            }
        }
        let mut start = 0;
        while start < seen.accumulator.len() {
            start += match seen.accumulator.len() - start {
                8.. if S::i16s::LEN >= 32 => self.weigh::<S, 8>(simd, seen, start, squares, scores),
                4.. if S::i16s::LEN >= 16 => self.weigh::<S, 4>(simd, seen, start, squares, scores),
                _ => self.weigh::<S, 2>(simd, seen, start, squares, scores),
            };
        }
    }

    /// Adds the weighted sum of `N` blocks of the accumulator, from `start` on, to each square's score. It gives `N`.
    #[inline(always)]
    fn weigh<S: Simd, const N: usize>(
        &self,
        simd: S,
        seen: Seen,
        start: usize,
        squares: BitBoard,
        scores: &mut [i32; 64],
    ) -> usize {
        let mut hidden = [Block::zeroed().load(simd); N];
        for (hidden, block) in hidden.iter_mut().zip(&seen.accumulator[start..start + N]) {
            *hidden = block.load(simd).max(0).min(HIDDEN_SCALE as i16);
        }
        let weights = &self.squares[seen.position.side().index()];
        for square in squares {
            let starts = &self.starts[square.index() * seen.accumulator.len() + start..][..N];
            let shift = digit(seen.position, square) * self.chunks;
            let mut sum = i32x16::splat(simd, 0);
            for block in 0..N {
                // SAFETY: each start is that of a square's first row of three, and the digit is below three.
                let weights = unsafe { weights.get_unchecked(starts[block] as usize + shift) };
                sum += hidden[block].pairwise_dot_product(weights.load(simd));
            }
            scores[square.index()] += sum.reduce_sum();
        }
        N
    }
}

/// A position, with what the evaluator has worked out about it.
#[derive(Clone, Copy)]
pub(super) struct Seen<'a> {
    pub position: &'a Position,
    pub states: &'a [States],
    pub accumulator: &'a [Block],
}

#[inline(always)]
fn digit(position: &Position, square: Square) -> usize {
    usize::from(position.us().has(square)) + 2 * usize::from(position.them().has(square))
}

/// The same votes, listed by the state that the other side sees.
fn swapped_votes(inputs: &Inputs, votes: &[i16]) -> Vec<i16> {
    let rows = votes.as_chunks::<MAX_REGION>().0;
    let mut swapped = Vec::with_capacity(rows.len());
    while let Some(region) = inputs.regions.iter().find(|region| region.first_vote_row == swapped.len()) {
        let image = Image::new(inputs, region, View::OTHER_SIDE);
        swapped.extend((0..region.states()).map(|state| rows[region.first_vote_row + image.state(region, state)]));
    }
    swapped.into_flattened()
}
