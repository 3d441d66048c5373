//! Where the search spends its nodes: move order, pruning, reductions and extensions.

use loa_eval::Evaluator;
use loa_eval::net::POLICY_SCALE;
use loa_rules::simd::Simd;
use loa_rules::{Move, Position, Score};

use super::history::MAX_HISTORY;
use super::node::{Node, Outlook, Search};
use super::path::Frame;

/// Natural logarithms in 32nds. Integers give the same search on every platform.
const LOGS: [i32; 32] = [
    0, 0, 22, 35, 44, 52, 57, 62, 67, 70, 74, 77, 80, 82, 84, 87, 89, 91, 92, 94, 96, 97, 99, 100, 102, 103, 104, 105,
    107, 108, 109, 110,
];

impl<S: Simd, E: Evaluator> Search<'_, S, E> {
    /// Moves are tried by what they have lately gained and how often they have cut off.
    #[inline(always)]
    pub fn priority(&self, position: &Position, frame: &Frame, mv: Move) -> i32 {
        self.history.success(position, frame.reached_by, mv)
            + self.history.gain(position, mv) * self.params.gain_weight
            + i32::from(position.them().has(mv.to())) * self.params.capture_bonus
            + i32::from(mv == frame.killer) * self.params.killer_bonus
    }

    /// A reduction, or a stored score that rests on one, could hide a faster win.
    #[inline(always)]
    pub fn must_be_exact(&self, node: &Node) -> bool {
        self.is_measuring && (node.alpha >= Score::PROVEN || node.beta <= -Score::PROVEN)
    }

    /// Beyond the depth limit, a threat could only lower a score that is too low already.
    #[inline(always)]
    pub fn stands_still(&self, node: &Node, static_score: i32) -> bool {
        node.depth <= -self.params.capture_plies
            && (static_score <= node.alpha || node.depth <= -self.params.threat_plies)
    }

    /// Beyond the depth limit the static score stands, unless the mover must first stop a connection.
    #[inline(always)]
    pub fn is_quiet_leaf(&self, node: &Node, outlook: &Outlook) -> bool {
        node.depth <= 0
            && !outlook.is_threatened
            && (node.depth <= -self.params.capture_plies || outlook.static_score >= node.beta)
    }

    /// A position this far above beta rarely falls back below it within a few plies.
    #[inline(always)]
    pub fn is_safely_ahead(&self, node: &Node, outlook: &Outlook) -> bool {
        let margin = self.params.futility_base + self.params.futility_margin * node.depth
            - self.params.futility_improving * i32::from(outlook.is_improving);
        may_guess(node, outlook)
            && node.depth <= self.params.futility_depth
            && outlook.static_score - margin.max(0) >= node.beta
    }

    /// If the mover stays above beta even after a pass, some move will do so too.
    #[inline(always)]
    pub fn may_try_passing(&self, node: &Node, outlook: &Outlook) -> bool {
        may_guess(node, outlook)
            && node.depth >= self.params.null_depth
            && outlook.static_score - self.params.null_margin >= node.beta
            && !self.path.frames[node.ply].reached_by.is_pass()
    }

    /// A threat leaves few replies, so it is cheap to follow. A node with no hash move was not thought worth a visit
    /// before, and one far below alpha is unlikely to recover. A reduced move that looks good gets a ply back.
    #[inline(always)]
    pub fn adjusted_depth(&self, node: &Node, outlook: &Outlook) -> i32 {
        if node.ply == 0 || node.depth <= 0 || self.must_be_exact(node) && !outlook.is_threatened {
            return node.depth;
        }
        if outlook.is_threatened {
            return node.depth + self.params.threat_extension;
        }
        let is_unhashed = outlook.hash_move.is_none() && node.depth >= self.params.unhashed_depth;
        let is_far_behind = !node.is_principal()
            && node.depth > 1
            && node.alpha < Score::PROVEN
            && outlook.static_score + self.params.razor_margin * node.depth < node.alpha;
        let surprises = node.reduction > 0 && outlook.static_score + self.params.surprise_margin < node.beta;
        node.depth - i32::from(is_unhashed) - i32::from(is_far_behind) + i32::from(surprises)
    }

    /// Near the leaves, a move this late in the order is seldom the best.
    #[inline(always)]
    pub fn has_tried_enough(&self, node: &Node, outlook: &Outlook, tried: usize) -> bool {
        let growth = self.params.late_growth * node.depth.max(0).pow(2) / 16
            + self.params.late_improving * i32::from(outlook.is_improving);
        !outlook.is_threatened && node.alpha < Score::PROVEN && tried as i32 >= self.params.late_base + growth
    }

    /// How far the policy rates `mv` below its favourite, in 256ths of a logit. It is 0 where the policy was not asked.
    #[inline(always)]
    fn policy_gap(&self, mv: Move, node: &Node) -> i32 {
        self.path.frames[node.ply].best_logit.map_or(0, |best| best - self.evaluator.logit(node.ply, mv))
    }

    /// Policy pruning: once the order reaches a move that the policy thinks very unlikely, the rest are no better.
    #[inline(always)]
    pub fn is_unlikely(&self, mv: Move, node: &Node, outlook: &Outlook) -> bool {
        let allowed = self.params.policy_cut_base + self.params.policy_cut_growth * node.depth.max(0);
        !outlook.is_threatened && node.alpha < Score::PROVEN && self.policy_gap(mv, node) > allowed
    }

    /// Even a good deal more than the move's usual gain would leave it below alpha.
    #[inline(always)]
    pub fn is_hopeless(&self, position: &Position, mv: Move, node: &Node, outlook: &Outlook) -> bool {
        let margin = self.params.hopeless_base + self.params.hopeless_margin * (node.depth - 1).max(0)
            - self.params.policy_hopeless * self.policy_gap(mv, node) / POLICY_SCALE;
        !outlook.is_threatened
            && node.alpha < Score::PROVEN
            && outlook.static_score + self.history.gain(position, mv) + margin <= node.alpha
    }

    /// Later moves are searched less deeply, until one of them beats alpha.
    #[inline(always)]
    pub fn reduction(&self, position: &Position, mv: Move, node: &Node, outlook: &Outlook, tried: usize) -> i32 {
        let params = &self.params;
        let log = |value: usize| LOGS[value.min(LOGS.len() - 1)];
        let success = self.history.success(position, self.path.frames[node.ply].reached_by, mv);
        let hundredths = params.reduction_base
            + params.reduction_growth * log(node.depth as usize) * log(tried + 1) / (32 * 32)
            - params.reduction_pv * i32::from(node.is_principal())
            + params.reduction_cut * i32::from(node.expects_cut)
            - params.reduction_capture * i32::from(position.is_capture(mv))
            - params.reduction_improving * i32::from(outlook.is_improving)
            + params.reduction_deficit
                * (node.alpha - outlook.static_score - self.history.gain(position, mv)).clamp(-500, 500)
                / 400
            + params.policy_reduction * self.policy_gap(mv, node) / POLICY_SCALE
            - params.reduction_history * success / MAX_HISTORY;
        if outlook.is_threatened || self.must_be_exact(node) { 0 } else { (hundredths / 100).clamp(0, node.depth - 2) }
    }
}

/// A score is guessed only off the principal variation, in a calm position, and never in place of a proof.
#[inline(always)]
fn may_guess(node: &Node, outlook: &Outlook) -> bool {
    !node.is_principal() && !outlook.is_threatened && node.depth > 0 && node.beta.abs() < Score::PROVEN
}
