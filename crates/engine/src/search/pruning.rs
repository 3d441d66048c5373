//! The conditions under which the search prunes, reduces and extends.

use loa_eval::Evaluator;
use loa_eval::net::POLICY_SCALE;
use loa_rules::simd::Simd;
use loa_rules::{Move, Position, Score};

use super::history::MAX_HISTORY;
use super::node::{Node, NodeInfo, Search};

/// Natural logarithms in 32nds. Integers give the same search on every platform.
const LOGS: [i32; 32] = [
    0, 0, 22, 35, 44, 52, 57, 62, 67, 70, 74, 77, 80, 82, 84, 87, 89, 91, 92, 94, 96, 97, 99, 100, 102, 103, 104, 105,
    107, 108, 109, 110,
];

impl<S: Simd, E: Evaluator> Search<'_, S, E> {
    /// While a mate's distance is verified, a reduction or a stored score that rests on one could hide a faster mate.
    #[inline(always)]
    pub fn must_be_exact(&self, node: &Node) -> bool {
        self.is_verifying_mate && (node.alpha >= Score::PROVEN || node.beta <= -Score::PROVEN)
    }

    /// The quiescence search ends without looking for a threat when it has gone too deep, or when a threat could only
    /// lower a score that fails low already.
    #[inline(always)]
    pub fn is_beyond_quiescence(&self, node: &Node, static_eval: i32) -> bool {
        node.depth <= -self.params.capture_plies
            && (static_eval <= node.alpha || node.depth <= -self.params.threat_plies)
    }

    /// Standing pat: the quiescence search returns the static evaluation, unless the mover must first answer a threat.
    #[inline(always)]
    pub fn stands_pat(&self, node: &Node, info: &NodeInfo) -> bool {
        node.depth <= 0
            && !info.is_threatened
            && (node.depth <= -self.params.capture_plies || info.static_eval >= node.beta)
    }

    /// Reverse futility pruning: a position this far above beta rarely falls back below it within a few plies.
    #[inline(always)]
    pub fn is_reverse_futile(&self, node: &Node, info: &NodeInfo) -> bool {
        let margin = self.params.futility_base + self.params.futility_margin * node.depth
            - self.params.futility_improving * i32::from(info.is_improving);
        allows_pruning(node, info)
            && node.depth <= self.params.futility_depth
            && info.static_eval - margin.max(0) >= node.beta
    }

    /// Null move pruning: if the mover stays above beta even after passing, some real move will do so too.
    #[inline(always)]
    pub fn allows_null_move(&self, node: &Node, info: &NodeInfo) -> bool {
        allows_pruning(node, info)
            && node.depth >= self.params.null_depth
            && info.static_eval - self.params.null_margin >= node.beta
            && !self.stack.frames[node.ply].reached_by.is_pass()
    }

    /// The node's depth after its own extension and reductions.
    #[inline(always)]
    pub fn adjusted_depth(&self, node: &Node, info: &NodeInfo) -> i32 {
        if node.ply == 0 || node.depth <= 0 || self.must_be_exact(node) && !info.is_threatened {
            return node.depth;
        }
        // Threat extension: a threat leaves few replies, so it is cheap to follow.
        if info.is_threatened {
            return node.depth + self.params.threat_extension;
        }
        // Internal iterative reduction: no earlier search thought this node worth storing.
        let lacks_tt_move = info.tt_move.is_none() && node.depth >= self.params.unhashed_depth;
        // Razoring: a node this far below alpha is unlikely to recover.
        let is_razored = !node.is_pv()
            && node.depth > 1
            && node.alpha < Score::PROVEN
            && info.static_eval + self.params.razor_margin * node.depth < node.alpha;
        // A reduced move that turns out to look good gets a ply back.
        let is_underrated = node.reduction > 0 && info.static_eval + self.params.surprise_margin < node.beta;
        node.depth - i32::from(lacks_tt_move) - i32::from(is_razored) + i32::from(is_underrated)
    }

    /// Late move pruning: near the leaves, a move this late in the order is seldom the best.
    #[inline(always)]
    pub fn is_late_move_pruned(&self, node: &Node, info: &NodeInfo, tried: usize) -> bool {
        let growth = self.params.late_growth * node.depth.max(0).pow(2) / 16
            + self.params.late_improving * i32::from(info.is_improving);
        !info.is_threatened && node.alpha < Score::PROVEN && tried as i32 >= self.params.late_base + growth
    }

    /// How far the policy rates `mv` below its favourite, in 256ths of a logit. It is 0 where the policy was not asked.
    #[inline(always)]
    fn policy_gap(&self, mv: Move, node: &Node) -> i32 {
        let Some(best_logit) = self.stack.frames[node.ply].best_logit else { return 0 };
        best_logit - self.evaluator.logit(node.ply, mv)
    }

    /// Policy pruning: once the order reaches a move that the policy thinks very unlikely, the rest are no better.
    #[inline(always)]
    pub fn is_policy_pruned(&self, mv: Move, node: &Node, info: &NodeInfo) -> bool {
        let deficit = (node.alpha - info.static_eval).clamp(-200, 600);
        let allowed = self.params.policy_cut_base
            + self.params.policy_cut_growth * node.depth.max(0)
            + self.params.policy_cut_pv * i32::from(node.is_pv())
            - self.params.policy_cut_deficit * deficit / 400;
        !info.is_threatened && node.alpha < Score::PROVEN && self.policy_gap(mv, node) > allowed
    }

    /// Futility pruning: even a good deal more than the move's usual gain would leave the score below alpha. A
    /// policy judges moves better than their usual gains do, so it takes this rule's place.
    #[inline(always)]
    pub fn is_futile(&self, position: &Position, mv: Move, node: &Node, info: &NodeInfo) -> bool {
        let margin = self.params.hopeless_base + self.params.hopeless_margin * (node.depth - 1).max(0);
        !self.evaluator.has_policy()
            && !info.is_threatened
            && node.alpha < Score::PROVEN
            && info.static_eval + self.history.gain(position, mv) + margin <= node.alpha
    }

    /// Late move reduction (LMR): the later a move comes in the order, the less deeply it is searched at first.
    #[inline(always)]
    pub fn late_move_reduction(
        &self,
        position: &Position,
        mv: Move,
        node: &Node,
        info: &NodeInfo,
        tried: usize,
    ) -> i32 {
        let params = &self.params;
        let log = |value: usize| LOGS[value.min(LOGS.len() - 1)];
        let history = self.history.score(position, self.stack.frames[node.ply].reached_by, mv);
        let hundredths = params.reduction_base
            + params.reduction_growth * log(node.depth as usize) * log(tried + 1) / (32 * 32)
            - params.reduction_pv * i32::from(node.is_pv())
            + params.reduction_cut * i32::from(node.is_cut_node)
            - params.reduction_capture * i32::from(position.is_capture(mv))
            - params.reduction_improving * i32::from(info.is_improving)
            + params.reduction_deficit
                * (node.alpha - info.static_eval - self.history.gain(position, mv)).clamp(-500, 500)
                / 400
            + params.policy_reduction * self.policy_gap(mv, node) / POLICY_SCALE
            - params.reduction_history * history / MAX_HISTORY;
        if info.is_threatened || self.must_be_exact(node) { 0 } else { (hundredths / 100).clamp(0, node.depth - 2) }
    }
}

/// A whole node is pruned only off the principal variation, when there is no threat and no mate is at stake.
#[inline(always)]
fn allows_pruning(node: &Node, info: &NodeInfo) -> bool {
    !node.is_pv() && !info.is_threatened && node.depth > 0 && node.beta.abs() < Score::PROVEN
}
