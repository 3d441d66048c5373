use std::time::Duration;

use loa_rules::{Move, Score};

/// What a search has found so far.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SearchResult {
    /// The move to play: a pass if the game is over.
    pub best: Move,
    /// Its score. The classic player gives none, and neither does a search that was stopped at once.
    pub score: Option<Score>,
    /// Its value in the player's own units: the score, or the classic player's difference of distances.
    pub raw_value: i32,
    /// The deepest search that finished, in plies.
    pub depth: u32,
    /// How many positions were visited.
    pub nodes: u64,
    /// How long it took.
    pub elapsed: Duration,
    /// The principal variation: the moves that both sides are expected to play, starting with `best`.
    pub pv: Vec<Move>,
}

impl SearchResult {
    /// The plies to a proven end: positive for a win, and negative for a loss.
    pub fn plies_to_win(&self) -> Option<i16> {
        self.score?.plies_to_win()
    }
}
