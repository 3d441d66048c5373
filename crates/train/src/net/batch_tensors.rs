//! Samples and a net's wiring as the tensors of indices that the model takes.

use burn::tensor::{Device, Int, Tensor, TensorData};
use loa_eval::net::{LANES, States};
use loa_rules::simd::{self, dispatch};
use loa_rules::{BitBoard, Move, MoveList, Square};
use rayon::prelude::*;

use super::model::POLICY_STRIDE;
use super::wiring::Wiring;
use crate::samples::Sample;

/// The index that [`sparse_sum`](super::sparse_sum) skips.
const NONE: i32 = -1;

/// A matrix of `count` rows of `length`, each from its own list and padded with `padding`.
fn matrix<I: IntoIterator<Item = usize>>(
    [count, length]: [usize; 2],
    padding: i32,
    device: &Device,
    row: impl Fn(usize) -> I + Sync,
) -> Tensor<2, Int> {
    let mut values = vec![padding; count * length];
    values.par_chunks_mut(length).enumerate().with_min_len(256).for_each(|(index, values)| {
        values.iter_mut().zip(row(index)).for_each(|(value, entry)| *value = entry as i32);
    });
    Tensor::from_data(TensorData::new(values, [count, length]), device)
}

/// What is the same for every batch.
pub(super) struct WiringTensors {
    /// The factors of each slot.
    pub factors: Tensor<2, Int>,
    /// The row that each slot has in each view. One more slot, which has none, pads a batch.
    pub views: Tensor<2, Int>,
    /// For each square and what stands on it, its row of the policy's weights in each symmetry.
    pub square_images: Tensor<1, Int>,
}

impl WiringTensors {
    pub fn new(wiring: &Wiring, device: &Device) -> Self {
        let slots = wiring.slots();
        let views = wiring.layout.views();
        let symmetries = wiring.architecture.symmetries();
        let most_factors = (0..slots).map(|slot| wiring.factors(slot).len()).fold(1, usize::max);
        let factors = |slot| wiring.factors(slot).iter().map(|&factor| factor as usize);
        let in_views = |slot| {
            (0..views).filter(move |_| slot < slots).map(move |view| wiring.owner(wiring.layout.in_view(slot, view)))
        };
        let images = |row: usize| {
            symmetries.iter().map(move |symmetry| symmetry.of_square(Square::from_index(row / 3)).index() * 3 + row % 3)
        };
        Self {
            factors: matrix([slots, most_factors], NONE, device, factors),
            views: matrix([slots + 1, views], NONE, device, in_views),
            square_images: matrix([64 * 3, symmetries.len()], NONE, device, images).flatten(0, 1),
        }
    }
}

/// A batch, with a row for each sample.
pub(super) struct BatchTensors {
    /// The slots of its regions that hold a piece.
    pub slots: Tensor<2, Int>,
    /// The points that its mover can expect.
    pub targets: Tensor<2>,
    /// Only for a net with a policy.
    pub moves: Option<MoveTensors>,
}

/// What a policy needs of a batch. Each sample's best move comes first.
pub(super) struct MoveTensors {
    /// The samples that it learns from. The other tensors have rows for these alone.
    pub samples: Tensor<1, Int>,
    /// Each square's row of the policy's weights.
    pub square_rows: Tensor<2, Int>,
    /// A row for each square of each sample, with the votes on it.
    pub votes: Tensor<2, Int>,
    /// The moves' numbers, which are negative past the last move.
    pub numbers: Tensor<2, Int>,
    pub origins: Tensor<2, Int>,
    pub targets: Tensor<2, Int>,
}

impl BatchTensors {
    pub fn new(wiring: &Wiring, samples: &[Sample], device: &Device) -> Self {
        let sets = &wiring.inputs.sets;
        let states_of = |sample: &Sample| -> Vec<_> {
            dispatch!(simd::level(), simd => sets.iter().map(|set| set.states(simd, sample.pieces()).0).collect())
        };
        let states: Vec<_> = samples.par_iter().map(states_of).collect();
        let slots = |sample: usize| {
            sets.iter().zip(&states[sample]).flat_map(|(set, states)| {
                (0..LANES).filter(|&lane| states.get(lane) != 0).map(|lane| wiring.layout.slot(set.input(lane, states)))
            })
        };
        let targets = TensorData::new(samples.iter().map(|sample| sample.target).collect(), [samples.len(), 1]);
        Self {
            slots: matrix([samples.len(), wiring.inputs.regions.len()], wiring.slots() as i32, device, slots),
            targets: Tensor::from_data(targets, device),
            moves: wiring.architecture.policy.then(|| MoveTensors::new(wiring, samples, &states, device)),
        }
    }
}

impl MoveTensors {
    fn new(wiring: &Wiring, samples: &[Sample], states: &[Vec<States>], device: &Device) -> Self {
        let sets = &wiring.inputs.sets;
        let states: Vec<_> = states.iter().step_by(POLICY_STRIDE).collect();
        let samples: &Vec<_> = &samples.iter().step_by(POLICY_STRIDE).collect();
        let voters_on = |square| sets.iter().map(|set| set.voters(square).len()).sum();
        let most_voters = BitBoard::FULL.into_iter().map(voters_on).fold(1, usize::max);
        let votes = |row: usize| {
            let voters = sets.iter().map(move |set| set.voters(Square::from_index(row % 64)));
            voters.zip(states[row / 64]).flat_map(|(voters, states)| voters.iter().map(|voter| voter.vote(states)))
        };
        let square_rows =
            |sample: usize| BitBoard::FULL.into_iter().map(move |square| samples[sample].square_row(square));

        let moves: Vec<MoveList> =
            samples.par_iter().map(|sample| dispatch!(simd::level(), simd => sample.choices(simd))).collect();
        // Rounding up leaves a device few shapes to compile kernels and keep buffers for.
        let shape = [samples.len(), moves.iter().map(MoveList::len).fold(1, usize::max).next_multiple_of(16)];
        let of_moves = |padding, part: fn(Move) -> usize| {
            matrix(shape, padding, device, |sample| moves[sample].iter().copied().map(part))
        };
        Self {
            samples: matrix([samples.len(), 1], NONE, device, |sample| [sample * POLICY_STRIDE]).flatten(0, 1),
            square_rows: matrix([samples.len(), 64], NONE, device, square_rows),
            votes: matrix([samples.len() * 64, most_voters], NONE, device, votes),
            numbers: of_moves(NONE, Move::index),
            origins: of_moves(0, |mv| mv.from().index()),
            targets: of_moves(0, |mv| mv.to().index()),
        }
    }
}
