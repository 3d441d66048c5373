//! One of the best moves in a position.

use loa_rules::{Move, Score};
use serde::Serialize;

use super::findings::{as_number, as_text, as_texts};
use crate::SearchResult;

/// A move, with what the search makes of it for the mover.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Line {
    /// The move.
    #[serde(rename = "move", serialize_with = "as_text")]
    pub first: Move,
    /// What it is worth.
    #[serde(serialize_with = "as_number")]
    pub score: Score,
    /// The points that the mover can then expect, from 0 to 1.
    pub chance: f32,
    /// The plies to a proven end: positive for a win, and negative for a loss.
    pub win_in: Option<i16>,
    /// The plies that it was searched to.
    pub depth: u32,
    /// The move, and what is expected to follow it.
    #[serde(serialize_with = "as_texts")]
    pub pv: Vec<Move>,
}

impl Line {
    /// The line of a search's best move.
    pub fn of(result: &SearchResult) -> Self {
        let score = result.score.unwrap_or_default();
        Self {
            first: result.best,
            score,
            chance: score.expected_points(),
            win_in: score.plies_to_win(),
            depth: result.depth,
            pv: result.pv.clone(),
        }
    }
}
