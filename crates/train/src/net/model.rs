//! Every net of the family as one burn module. This is the definition that the fused step is tested against.

use burn::module::Param;
use burn::tensor::activation::{log_softmax, sigmoid};
use burn::tensor::{Int, Tensor, s};

use super::batch_tensors::{BatchTensors, WiringTensors};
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
        let hidden = self.hidden(wiring, batch.ranks.clone());
        let cross_entropies = batch.moves.map(|moves| {
            let studied = s![..;POLICY_STRIDE as isize];
            let hidden = hidden.clone().slice_dim(2, studied);
            let scores = self.square_scores(wiring, hidden, batch.ranks.slice_dim(0, studied));
            -log_softmax(self.move_logits(wiring, scores, moves), 1).narrow(1, 0, 1)
        });
        Losses { cross_entropies, squared_errors: (sigmoid(self.value(hidden)) - batch.targets).square() }
    }

    /// The clamped accumulators, by side, symmetry, sample and unit.
    fn hidden(&self, wiring: &WiringTensors, ranks: Tensor<2, Int>) -> Tensor<4> {
        let inputs = wiring.inputs.of(ranks);
        let [samples, regions] = inputs.dims();
        let [views, _] = wiring.views.dims();
        let [_, units] = self.bias.dims();
        let table = self.rows.val() + sparse_sum(self.factors.val(), wiring.factors.clone());
        let rows = wiring.views.clone().select(1, inputs.flatten(0, 1)).reshape([views * samples, regions]);
        let sums = sparse_sum(table, rows).reshape([views, samples, units]) + repeated(&self.bias, samples).unsqueeze();
        sums.clamp(0.0, 1.0).reshape([2, views / 2, samples, units])
    }

    /// The mover's log-odds of winning.
    fn value(&self, hidden: Tensor<4>) -> Tensor<2> {
        let [_, _, samples, _] = hidden.dims();
        let pooled: Tensor<2> = hidden.square().sum_dim(1).permute([2, 0, 1, 3]).flatten(1, 3);
        (pooled * repeated(&self.output, samples)).sum_dim(1) + repeated(&self.output_bias, samples)
    }

    /// The policy's score of each square: a weighted sum of the accumulators, and the votes of the square's regions.
    fn square_scores(&self, wiring: &WiringTensors, hidden: Tensor<4>, ranks: Tensor<2, Int>) -> Tensor<2> {
        let [sides, symmetries, samples, units] = hidden.dims();
        let weights = sparse_sum(self.policy_squares.val(), wiring.square_images.clone());
        let weights: Tensor<2> = weights.reshape([64 * 3, symmetries, sides, units]).swap_dims(1, 2).flatten(1, 3);
        // A card sums the weights' gradient over many short groups of samples at once.
        let groups = 1 << samples.trailing_zeros().min(6);
        let hidden = hidden.permute([2, 0, 1, 3]).reshape([groups, samples / groups, sides * symmetries * units]);
        let weighted = hidden.matmul(weights.transpose().unsqueeze()).reshape([samples, 64 * 3]);

        let votes = wiring.votes.of(ranks.clone()).reshape([samples as i32 * 64, -1]);
        let voted = sparse_sum(self.policy_votes.val(), votes).reshape([samples, 64]);
        weighted.gather(1, wiring.square_rows.of(ranks)) + voted
    }

    /// The logit of each of a sample's moves: the scores of its two squares, and its own bias.
    fn move_logits(&self, wiring: &WiringTensors, scores: Tensor<2>, moves: Tensor<2, Int>) -> Tensor<2> {
        const NO_MOVE: f32 = -1e9;
        let [samples, length] = moves.dims();
        let squares = wiring.move_squares.clone().select(0, moves.clone().clamp_min(0).flatten(0, 1));
        let of_squares = scores.gather(1, squares.reshape([samples, 2 * length])).reshape([samples * length, 2]);
        let biases = sparse_sum(self.policy_moves.val(), moves.clone().reshape([-1, 1]));
        (of_squares.sum_dim(1) + biases).reshape([samples, length]).mask_fill(moves.lower_scalar(0), NO_MOVE)
    }
}

/// A parameter of one row, once for each sample. Broadcasting does the same, but a card would then add up its gradient
/// one sample at a time.
fn repeated(row: &Param<Tensor<2>>, samples: usize) -> Tensor<2> {
    let row = row.val();
    let indices = Tensor::zeros([samples, 1], &row.device());
    sparse_sum(row, indices)
}
