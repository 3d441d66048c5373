//! Samples and a net's wiring as the tensors of indices that the model takes.

use burn::tensor::{Device, Int, Tensor, TensorData};
use loa_eval::net::{LANES, RegionSet, States};
use loa_rules::simd::{self, dispatch};
use loa_rules::{BitBoard, Move, MoveList, Square};
use rayon::prelude::*;

use super::model::POLICY_STRIDE;
use super::sparse_sum;
use super::wiring::Wiring;
use crate::samples::{Sample, square_row};

/// The index that [`sparse_sum`] skips.
const NONE: i32 = -1;
/// The mover's eight ranks, and then the other side's.
const RANKS: usize = 16;
const RANK_PATTERNS: usize = 256;

/// A matrix of `count` rows of `length`, each from its own list and padded with [`NONE`].
fn matrix<I: IntoIterator<Item = usize>>(
    [count, length]: [usize; 2],
    device: &Device,
    row: impl Fn(usize) -> I + Sync,
) -> Tensor<2, Int> {
    let mut values = vec![NONE; count * length];
    values.par_chunks_mut(length).enumerate().with_min_len(1024).for_each(|(index, values)| {
        values.iter_mut().zip(row(index)).for_each(|(value, entry)| *value = entry as i32);
    });
    Tensor::from_data(TensorData::new(values, [count, length]), device)
}

/// Indices to which every piece adds its own share, such as the states of regions. A device sums them from the shares
/// of whole ranks, which is much faster than sending it the indices.
pub(super) struct RankShares(Tensor<2>);

impl RankShares {
    fn new(device: &Device, indices: impl Fn([BitBoard; 2]) -> Vec<i32> + Sync) -> Self {
        let when_empty = indices([BitBoard::EMPTY; 2]);
        let shares = |row: usize| {
            let rank = row / RANK_PATTERNS;
            let mut pieces = [BitBoard::EMPTY; 2];
            pieces[rank / 8] = BitBoard(((row % RANK_PATTERNS) as u64) << (8 * (rank % 8)));
            // Only the first rank counts the empty board's indices.
            let share = move |(index, empty): (i32, &i32)| if rank == 0 { index } else { index - empty } as f32;
            indices(pieces).into_iter().zip(&when_empty).map(share)
        };
        let values: Vec<_> = (0..RANKS * RANK_PATTERNS).into_par_iter().flat_map_iter(shares).collect();
        Self(Tensor::from_data(TensorData::new(values, [RANKS * RANK_PATTERNS, when_empty.len()]), device))
    }

    /// The indices of each sample.
    pub fn of(&self, ranks: Tensor<2, Int>) -> Tensor<2, Int> {
        sparse_sum(self.0.clone(), ranks).int()
    }
}

/// What is the same for every batch.
pub(super) struct WiringTensors {
    /// The factors of each slot.
    pub factors: Tensor<2, Int>,
    /// The input of each region.
    pub inputs: RankShares,
    /// For each view, the row of each input. An empty region has none.
    pub views: Tensor<2, Int>,
    /// Each square's row of the policy's weights.
    pub square_rows: RankShares,
    /// What each of those rows becomes in each symmetry.
    pub square_images: Tensor<2, Int>,
    /// The votes on each square in turn.
    pub votes: RankShares,
    /// The two squares of each move.
    pub move_squares: Tensor<2, Int>,
}

impl WiringTensors {
    pub fn new(wiring: &Wiring, device: &Device) -> Self {
        let Wiring { inputs, layout, .. } = wiring;
        let symmetries = wiring.architecture.symmetries();
        let most_factors = (0..wiring.slots()).map(|slot| wiring.factors(slot).len()).fold(1, usize::max);
        let factors = |slot| wiring.factors(slot).iter().map(|&factor| factor as usize);
        let row_in_view = |entry: usize| {
            let input = entry % inputs.count;
            let slot = layout.in_view(layout.slot(input), entry / inputs.count);
            (inputs.locate(input).1 != 0).then(|| wiring.owner(slot))
        };
        let square_rows = |pieces| BitBoard::FULL.into_iter().map(|square| square_row(pieces, square) as i32).collect();
        let images = |row: usize| {
            symmetries.iter().map(move |symmetry| symmetry.of_square(Square::from_index(row / 3)).index() * 3 + row % 3)
        };
        let move_squares = |number| [Move::from_index(number).from().index(), Move::from_index(number).to().index()];
        Self {
            factors: matrix([wiring.slots(), most_factors], device, factors),
            inputs: RankShares::new(device, |pieces| inputs_of(&inputs.sets, pieces)),
            views: matrix([layout.views() * inputs.count, 1], device, row_in_view)
                .reshape([layout.views(), inputs.count]),
            square_rows: RankShares::new(device, square_rows),
            square_images: matrix([64 * 3, symmetries.len()], device, images).reshape([-1, 1]),
            votes: RankShares::new(device, |pieces| votes_of(&inputs.sets, pieces)),
            move_squares: matrix([Move::COUNT, 2], device, move_squares),
        }
    }
}

fn states_of(set: &RegionSet, pieces: [BitBoard; 2]) -> States {
    dispatch!(simd::level(), simd => set.states(simd, pieces).0)
}

fn inputs_of(sets: &[RegionSet], pieces: [BitBoard; 2]) -> Vec<i32> {
    let of_set = |set: &RegionSet| -> Vec<_> {
        let when_full = states_of(set, [BitBoard::FULL, BitBoard::EMPTY]);
        let states = states_of(set, pieces);
        (0..LANES).filter(|&lane| when_full.get(lane) != 0).map(|lane| set.input(lane, &states) as i32).collect()
    };
    sets.iter().flat_map(of_set).collect()
}

fn votes_of(sets: &[RegionSet], pieces: [BitBoard; 2]) -> Vec<i32> {
    let voters_on = |square| sets.iter().map(|set| set.voters(square).len()).sum();
    let most_voters = BitBoard::FULL.into_iter().map(voters_on).fold(1, usize::max);
    let states: Vec<_> = sets.iter().map(|set| states_of(set, pieces)).collect();
    let mut votes = Vec::new();
    for square in BitBoard::FULL {
        for (set, states) in sets.iter().zip(&states) {
            votes.extend(set.voters(square).iter().map(|voter| voter.vote(states) as i32));
        }
        votes.resize((square.index() + 1) * most_voters, NONE);
    }
    votes
}

/// A batch, with a row for each sample.
pub(super) struct BatchTensors {
    /// Its rows of a [`RankShares`].
    pub ranks: Tensor<2, Int>,
    /// The points that its mover can expect.
    pub targets: Tensor<2>,
    /// For a policy to learn from, the numbers of the moves in one sample of every [`POLICY_STRIDE`]. The best move comes
    /// first, and the numbers past the last move are negative.
    pub moves: Option<Tensor<2, Int>>,
}

impl BatchTensors {
    /// Enough for the value alone.
    pub fn without_moves(samples: &[Sample], device: &Device) -> Self {
        let ranks = |sample: usize| {
            let patterns = samples[sample].pieces().into_iter().flat_map(|pieces| pieces.0.to_le_bytes());
            patterns.enumerate().map(|(rank, pattern)| rank * RANK_PATTERNS + usize::from(pattern))
        };
        let targets = TensorData::new(samples.iter().map(|sample| sample.target).collect(), [samples.len(), 1]);
        Self {
            ranks: matrix([samples.len(), RANKS], device, ranks),
            targets: Tensor::from_data(targets, device),
            moves: None,
        }
    }

    pub fn new(wiring: &Wiring, samples: &[Sample], device: &Device) -> Self {
        let moves = wiring.architecture.policy.then(|| {
            let choices = |sample: &Sample| dispatch!(simd::level(), simd => sample.choices(simd));
            let moves: Vec<MoveList> = samples.par_iter().step_by(POLICY_STRIDE).map(choices).collect();
            // Rounding up leaves a device few shapes to compile kernels and keep buffers for.
            let length = moves.iter().map(MoveList::len).fold(1, usize::max).next_multiple_of(16);
            matrix([moves.len(), length], device, |sample| moves[sample].iter().map(|mv| mv.index()))
        });
        Self { moves, ..Self::without_moves(samples, device) }
    }
}
