use loa_engine::analysis;

/// One move of an analysed game. Its scores are for the side that played it.
#[derive(uniffi::Record)]
pub struct MoveAnalysis {
    /// The move that was played.
    pub played: String,
    /// What that move is worth.
    pub score: i32,
    /// The best move found, which may be the one that was played.
    pub best: String,
    /// What the best move is worth.
    pub best_score: i32,
    /// The expected points that the move gave up, from 0 to 1.
    pub loss: f32,
    /// Whether it gave up at least 0.15 points.
    pub mistake: bool,
    /// Whether it gave up twice as much.
    pub blunder: bool,
    /// The plies in which the best move wins by force, if this one is slower or does not win.
    pub missed_win: Option<i32>,
    /// Whether it was a needless capture that left the opponent in fewer groups.
    pub helped_opponent: bool,
}

impl From<analysis::MoveAnalysis> for MoveAnalysis {
    fn from(analysis: analysis::MoveAnalysis) -> Self {
        Self {
            played: analysis.played.to_string(),
            score: analysis.score.0.into(),
            best: analysis.best.to_string(),
            best_score: analysis.best_score.0.into(),
            loss: analysis.loss,
            mistake: analysis.mistake,
            blunder: analysis.blunder,
            missed_win: analysis.missed_win.map(i32::from),
            helped_opponent: analysis.helpful_capture.is_some(),
        }
    }
}
