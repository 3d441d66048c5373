//! An evaluator that a program supplies itself.

use std::sync::Arc;

use loa_rules::simd::Simd;
use loa_rules::{Board, Position, Score};

use crate::{Evaluator, to_estimate};

/// Any function that gives the mover's score. The search calls it once for each position, from each of its threads.
#[derive(Clone)]
pub struct CustomEvaluator(Arc<dyn Fn(&Position) -> Score + Send + Sync>);

impl CustomEvaluator {
    /// Scores beyond [`Score::MAX_ESTIMATE`] are clamped to it, since only the search may claim a win.
    pub fn new(score: impl Fn(&Position) -> Score + Send + Sync + 'static) -> Self {
        Self(Arc::new(score))
    }
}

impl Evaluator for CustomEvaluator {
    #[inline(always)]
    fn evaluate<S: Simd>(&mut self, _: S, board: &Board, _: usize) -> i32 {
        to_estimate((self.0)(board.position()).0.into())
    }
}
