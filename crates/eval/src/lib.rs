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

mod distance;
pub mod linear;
pub mod net;
mod weights;

use loa_rules::simd::Simd;
use loa_rules::{Board, Score};

pub use distance::classic_distance;
pub use linear::Linear;
pub use net::{Net, NetEvaluator, NetParts};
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
}

#[inline(always)]
fn to_estimate(score: i64) -> i32 {
    score.clamp((-Score::MAX_ESTIMATE).into(), Score::MAX_ESTIMATE.into()) as i32
}
