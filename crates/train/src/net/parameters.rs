//! A net's parameters by name: their shapes, their ranges and where they start.

use burn::module::Module;
use loa_eval::net::{HIDDEN_SCALE, MAX_OUTPUT, MAX_POLICY, MAX_REGION, POLICY_SCALE};
use loa_rules::Move;
use rand::RngExt;

use super::wiring::Wiring;

const INITIAL_ROW: f32 = 0.01;
/// Puts every unit inside the range where it has a gradient.
pub(super) const INITIAL_BIAS: f32 = 0.2;
const INITIAL_OUTPUT: f32 = 0.1;

/// Something for each of a net's parameters: a tensor, its values, its shape or its limit.
///
/// Each parameter is a matrix. One that a net has no use for keeps a single row, which is never trained.
#[derive(Module, Debug)]
pub(super) struct Parameters<T> {
    /// A row of hidden units for each slot.
    pub rows: T,
    /// A row for each factor, which is added to the rows of all the patterns that have it.
    pub factors: T,
    /// Where the hidden units start in every view.
    pub bias: T,
    /// The weights of the mover's hidden units, then of the other side's.
    pub output: T,
    pub output_bias: T,
    /// For each square and what stands on it, weights like `output`.
    pub policy_squares: T,
    /// For each pattern of a region, a vote on each of its squares.
    pub policy_votes: T,
    /// A bias for each move.
    pub policy_moves: T,
}

/// Plain values, row by row.
pub(super) type Floats = Parameters<Vec<f32>>;

impl<T> Parameters<T> {
    pub fn into_array(self) -> [T; 8] {
        let Self { rows, factors, bias, output, output_bias, policy_squares, policy_votes, policy_moves } = self;
        [rows, factors, bias, output, output_bias, policy_squares, policy_votes, policy_moves]
    }

    pub fn from_array(all: [T; 8]) -> Self {
        let [rows, factors, bias, output, output_bias, policy_squares, policy_votes, policy_moves] = all;
        Self { rows, factors, bias, output, output_bias, policy_squares, policy_votes, policy_moves }
    }

    pub fn each_ref(&self) -> Parameters<&T> {
        let Self { rows, factors, bias, output, output_bias, policy_squares, policy_votes, policy_moves } = self;
        Parameters { rows, factors, bias, output, output_bias, policy_squares, policy_votes, policy_moves }
    }

    pub fn each_mut(&mut self) -> Parameters<&mut T> {
        let Self { rows, factors, bias, output, output_bias, policy_squares, policy_votes, policy_moves } = self;
        Parameters { rows, factors, bias, output, output_bias, policy_squares, policy_votes, policy_moves }
    }

    pub fn map_each<U>(self, change: impl FnMut(T) -> U) -> Parameters<U> {
        Parameters::from_array(self.into_array().map(change))
    }

    pub fn zip<U>(self, other: Parameters<U>) -> Parameters<(T, U)> {
        let mut others = other.into_array().into_iter();
        self.map_each(|one| (one, others.next().expect("both have the same parameters")))
    }
}

pub(super) fn shapes(wiring: &Wiring) -> Parameters<[usize; 2]> {
    let units = wiring.architecture.units();
    let if_policy = |rows| if wiring.architecture.policy { rows } else { 1 };
    Parameters {
        rows: [wiring.slots(), units],
        factors: [wiring.factor_count.max(1), units],
        bias: [1, units],
        output: [1, 2 * units],
        output_bias: [1, 1],
        policy_squares: [if_policy(64 * 3), 2 * units],
        policy_votes: [if_policy(wiring.inputs.vote_rows * MAX_REGION), 1],
        policy_moves: [if_policy(Move::COUNT), 1],
    }
}

/// The integer that stands for 1.0 in the engine.
pub(super) fn scales(wiring: &Wiring) -> Parameters<f64> {
    let hidden = f64::from(HIDDEN_SCALE);
    let policy = f64::from(POLICY_SCALE);
    Parameters {
        rows: hidden,
        factors: hidden,
        bias: hidden,
        output: wiring.architecture.output_scale().into(),
        output_bias: wiring.architecture.output_bias_scale().into(),
        // The engine multiplies these by hidden units, and divides by the policy's scale.
        policy_squares: policy * policy / hidden,
        policy_votes: policy,
        policy_moves: policy,
    }
}

/// The largest weights that can be quantised.
pub(super) fn limits(wiring: &Wiring) -> Parameters<f32> {
    let hidden = f64::from(wiring.architecture.max_hidden());
    let integers = Parameters {
        rows: hidden,
        factors: hidden,
        bias: hidden,
        output: MAX_OUTPUT.into(),
        output_bias: (i32::MAX / 2).into(),
        policy_squares: MAX_POLICY.into(),
        policy_votes: MAX_POLICY.into(),
        policy_moves: MAX_POLICY.into(),
    };
    integers.zip(scales(wiring)).map_each(|(integer, scale)| (integer / scale) as f32)
}

impl Floats {
    pub fn zeros(wiring: &Wiring) -> Self {
        shapes(wiring).map_each(|[rows, columns]| vec![0.0; rows * columns])
    }

    pub fn copied(&self) -> Self {
        self.each_ref().map_each(Vec::clone)
    }

    /// Where a training starts. A pattern that has factors starts from theirs alone, so that one which is never seen
    /// adds no noise.
    pub fn random(wiring: &Wiring, seed: u64) -> Self {
        let mut rng = loa_jobs::rng(seed, "initial weights", 0);
        let mut floats = Self::zeros(wiring);
        for (slot, row) in floats.rows.chunks_mut(wiring.architecture.units()).enumerate() {
            if wiring.factors(slot).is_empty() && wiring.inputs.locate(wiring.layout.inputs()[slot] as usize).1 != 0 {
                row.fill_with(|| rng.random_range(-INITIAL_ROW..INITIAL_ROW));
            }
        }
        floats.factors.fill_with(|| rng.random_range(-INITIAL_ROW..INITIAL_ROW));
        floats.bias.fill(INITIAL_BIAS);
        floats.output.fill_with(|| rng.random_range(-INITIAL_OUTPUT..INITIAL_OUTPUT));
        floats
    }
}
