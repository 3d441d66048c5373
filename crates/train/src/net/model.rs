//! Every net of the family as one burn module. This is the definition that the fused step is tested against.

use burn::module::Param;
use burn::tensor::activation::{log_softmax, sigmoid};
use burn::tensor::{Int, Tensor};

use super::batch_tensors::{BatchTensors, MoveTensors, WiringTensors};
use super::parameters::Parameters;
use super::sparse_sum;

/// What the policy's cross-entropy counts for in the loss, beside the value's squared error.
pub(super) const POLICY_SHARE: f32 = 0.003;

/// The policy learns from one sample in this many. It has few weights, and costs more for each sample than the value.
pub(super) const POLICY_STRIDE: usize = 4;

pub(super) type Model = Parameters<Param<Tensor<2>>>;

/// The losses of each sample of a batch.
pub(super) struct Losses {
    /// Of the expected points.
    pub squared_errors: Tensor<2>,
    /// Of the best move, in the samples that the policy learns from.
    pub cross_entropies: Option<Tensor<2>>,
}

impl Losses {
    /// What training minimises.
    pub fn total(self) -> Tensor<1> {
        let policy = self.cross_entropies.map(|losses| losses.mean() * POLICY_SHARE);
        policy.into_iter().fold(self.squared_errors.mean(), Tensor::add)
    }
}

impl Model {
    pub fn losses(&self, wiring: &WiringTensors, batch: BatchTensors) -> Losses {
        let hidden = self.hidden(wiring, batch.slots);
        let cross_entropies = batch.moves.map(|moves| {
            let hidden = hidden.clone().select(0, moves.samples.clone());
            -log_softmax(self.move_logits(wiring, hidden, moves), 1).narrow(1, 0, 1)
        });
        Losses { cross_entropies, squared_errors: (sigmoid(self.value(hidden)) - batch.targets).square() }
    }

    /// The clamped accumulators, by sample, side, symmetry and unit.
    fn hidden(&self, wiring: &WiringTensors, slots: Tensor<2, Int>) -> Tensor<4> {
        let [samples, regions] = slots.dims();
        let [_, views] = wiring.views.dims();
        let [_, units] = self.bias.dims();
        let table = self.rows.val() + sparse_sum(self.factors.val(), wiring.factors.clone());
        let rows = wiring.views.clone().select(0, slots.flatten(0, 1)).reshape([samples, regions, views]);
        let sums = sparse_sum(table, rows.swap_dims(1, 2).reshape([samples * views, regions])) + self.bias.val();
        sums.clamp(0.0, 1.0).reshape([samples, 2, views / 2, units])
    }

    /// The mover's log-odds of winning.
    fn value(&self, hidden: Tensor<4>) -> Tensor<2> {
        let pooled: Tensor<2> = hidden.square().sum_dim(2).flatten(1, 3);
        (pooled * self.output.val()).sum_dim(1) + self.output_bias.val()
    }

    /// The logit of each of a sample's moves: the scores of its two squares, and its own bias.
    fn move_logits(&self, wiring: &WiringTensors, hidden: Tensor<4>, moves: MoveTensors) -> Tensor<2> {
        const NO_MOVE: f32 = -1e9;
        let [samples, sides, symmetries, units] = hidden.dims();
        let weights = self.policy_squares.val().select(0, wiring.square_images.clone());
        let weights: Tensor<2> = weights.reshape([64 * 3, symmetries, sides, units]).swap_dims(1, 2).flatten(1, 3);
        let weighted = hidden.flatten::<2>(1, 3).matmul(weights.transpose()).gather(1, moves.square_rows);
        let scores = weighted + sparse_sum(self.policy_votes.val(), moves.votes).reshape([samples, 64]);

        let shape = moves.numbers.dims();
        let biases = sparse_sum(self.policy_moves.val(), moves.numbers.clone().reshape([-1, 1])).reshape(shape);
        let logits = scores.clone().gather(1, moves.origins) + scores.gather(1, moves.targets) + biases;
        logits.mask_fill(moves.numbers.lower_scalar(0), NO_MOVE)
    }
}
