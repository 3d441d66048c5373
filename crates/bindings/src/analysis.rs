use loa_engine::analysis;
use loa_rules::Move;

fn texts(moves: &[Move]) -> Vec<String> {
    moves.iter().map(Move::to_string).collect()
}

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
    /// Whether it gave up at least 0.15 points, or is a forced loss.
    pub mistake: bool,
    /// Whether it gave up at least 0.3 points.
    pub blunder: bool,
    /// The plies in which the best move wins by force, if this one is slower or does not win.
    pub missed_win: Option<i32>,
    /// Whether it was a needless capture that left the opponent in fewer groups.
    pub helped_opponent: bool,
    /// The points that the mover can expect after it, from 0 to 1.
    #[uniffi(default)]
    pub chance: f32,
    /// The best move, and what is expected to follow it.
    #[uniffi(default)]
    pub line: Vec<String>,
    /// The plies in which it loses by force, if the game was still open before it.
    #[uniffi(default)]
    pub forced_loss: Option<i32>,
}

impl From<&analysis::MoveAnalysis> for MoveAnalysis {
    fn from(analysis: &analysis::MoveAnalysis) -> Self {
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
            chance: analysis.score.expected_points(),
            line: texts(&analysis.line),
            forced_loss: analysis.forced_loss.map(i32::from),
        }
    }
}

/// Receives a review's progress, on the thread that runs it.
#[uniffi::export(with_foreign)]
pub trait ReviewProgress: Send + Sync {
    /// A review works from the last move back, so `latest` is the verdict on move `total - done`, counting from 0.
    fn on_move(&self, done: u32, total: u32, latest: MoveAnalysis);
}

/// One of the best moves in a position. Its figures are for the mover.
#[derive(uniffi::Record)]
pub struct Line {
    /// The move.
    pub r#move: String,
    /// What it is worth.
    pub score: i32,
    /// The points that the mover can then expect, from 0 to 1.
    pub chance: f32,
    /// The plies to a proven end: positive for a win, and negative for a loss.
    pub win_in: Option<i32>,
    /// The plies that it was searched to.
    pub depth: u32,
    /// The move, and what is expected to follow it.
    pub pv: Vec<String>,
}

impl Line {
    pub(crate) fn all(lines: Vec<analysis::Line>) -> Vec<Self> {
        let line = |analysis::Line { first, score, chance, win_in, depth, pv }| Self {
            r#move: first.to_string(),
            score: score.0.into(),
            chance,
            win_in: win_in.map(i32::from),
            depth,
            pv: texts(&pv),
        };
        lines.into_iter().map(line).collect()
    }
}

/// Receives the hints as they improve, on the thread that searches for them.
#[uniffi::export(with_foreign)]
pub trait HintsProgress: Send + Sync {
    /// The best lines after one more ply of search.
    fn on_lines(&self, lines: Vec<Line>);
}

/// Whether there is a forced win.
#[derive(uniffi::Enum)]
pub enum Answer {
    /// The mover wins against every defence.
    Win,
    /// Every move was tried, and none wins in time.
    NoWin,
    /// The nodes ran out first.
    Unknown,
}

/// What is proved of the mover's chances to force a win.
#[derive(uniffi::Record)]
pub struct Solution {
    /// Whether there is one.
    pub answer: Answer,
    /// The length of the win, or else the plies within which there is none.
    pub plies: u32,
    /// Whether every faster win has been ruled out.
    pub shortest: bool,
    /// The moves of the win, or none.
    pub line: Vec<String>,
}

impl From<loa_engine::Solution> for Solution {
    fn from(solution: loa_engine::Solution) -> Self {
        let answer = match solution {
            loa_engine::Solution::Win { .. } => Answer::Win,
            loa_engine::Solution::NoWin(_) => Answer::NoWin,
            loa_engine::Solution::Unknown(_) => Answer::Unknown,
        };
        Self { answer, plies: solution.plies(), shortest: solution.is_shortest(), line: texts(solution.line()) }
    }
}
