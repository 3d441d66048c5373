//! The two evaluators, linear and net, and their weights files.
//!
//! Evaluation is integer arithmetic that cannot overflow, so every platform gives the same score.
//!
//! ```
//! use loa_eval::{Linear, Weights};
//! use loa_rules::Position;
//!
//! let weights = Weights::from(Linear::classic_distance());
//! let after = Position::STANDARD.play("b8d6".parse()?);
//! assert!(weights.evaluate(&after).0 < 0, "the first player has drawn closer, and the second is to move");
//! # Ok::<(), loa_rules::MoveTextError>(())
//! ```

mod custom;
mod description;
mod distance;
pub mod linear;
pub mod net;
mod weights;

use loa_rules::simd::Simd;
use loa_rules::{Board, Move, Position, Score};

pub use custom::CustomEvaluator;
pub use description::WeightsSummary;
pub use distance::classic_distance;
pub use linear::Linear;
pub use net::{Architecture, Net, NetEvaluator, NetParts};
pub use weights::{LoadError, Provenance, Weights, WeightsError};

/// How many plies below its root a search may evaluate.
pub const MAX_PLY: usize = 128;

/// Scores positions for a search.
pub trait Evaluator {
    /// The score for the mover, within [`Score::MAX_ESTIMATE`].
    ///
    /// `ply`, below [`MAX_PLY`], changes only the speed: it is highest when the last position evaluated one ply
    /// shallower is the parent of this one.
    fn evaluate<S: Simd>(&mut self, simd: S, board: &Board, ply: usize) -> i32;

    /// Whether it also rates moves.
    #[inline(always)]
    fn has_policy(&self) -> bool {
        false
    }

    /// Prepares the [logits](Self::logit) of `moves`, in the position that was last evaluated at `ply`.
    #[inline(always)]
    fn rate_moves<S: Simd>(&mut self, _simd: S, _position: &Position, _ply: usize, _moves: &[Move]) {}

    /// How likely a move that was rated at `ply` is to be the best: a logit, in units of 1 / [`net::POLICY_SCALE`].
    #[inline(always)]
    fn logit(&self, _ply: usize, _mv: Move) -> i32 {
        0
    }
}

#[inline(always)]
fn to_estimate(score: i64) -> i32 {
    score.clamp((-Score::MAX_ESTIMATE).into(), Score::MAX_ESTIMATE.into()) as i32
}
