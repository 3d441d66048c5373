use std::sync::Mutex;

use loa_engine::api;

use crate::{Game, LoaError, lock};

/// What a move in a puzzle came to.
#[derive(uniffi::Enum)]
pub enum PuzzleVerdict {
    /// It does not win as fast as the solution, and was not played.
    Wrong,
    /// It was played, and so was the defence.
    Right,
    /// It was played, and has won the game.
    Solved,
}

/// The answer to a move in a puzzle.
#[derive(uniffi::Record)]
pub struct PuzzleStep {
    /// What the move came to.
    pub verdict: PuzzleVerdict,
    /// The defence that was played after a right move.
    pub reply: Option<String>,
}

/// A puzzle that is being solved. It needs no weights and does no search.
#[derive(uniffi::Object)]
pub struct PuzzleAttempt(Mutex<api::PuzzleAttempt>);

#[uniffi::export]
impl PuzzleAttempt {
    /// Takes the columns of these names from a puzzle that `loa puzzles` wrote.
    #[uniffi::constructor(default(rules = "standard"))]
    pub fn new(fen: String, solution: Vec<String>, rules: String) -> Result<Self, LoaError> {
        Ok(Self(api::PuzzleAttempt::new(&fen, &solution, &rules)?.into()))
    }

    /// A copy of the game so far.
    pub fn game(&self) -> Game {
        lock(&self.0).game().clone().into()
    }

    /// The right move, until the puzzle is solved.
    pub fn hint(&self) -> Option<String> {
        lock(&self.0).hint()
    }

    /// Whether the winning move has been played.
    pub fn solved(&self) -> bool {
        lock(&self.0).is_solved()
    }

    /// Checks a move, and plays it and the defence if it is right. At the last turn, any move that wins is right.
    pub fn play(&self, text: String) -> Result<PuzzleStep, LoaError> {
        let (verdict, reply) = match lock(&self.0).play(&text)? {
            api::PuzzleStep::Wrong => (PuzzleVerdict::Wrong, None),
            api::PuzzleStep::Right(defence) => (PuzzleVerdict::Right, Some(defence.to_string())),
            api::PuzzleStep::Solved => (PuzzleVerdict::Solved, None),
        };
        Ok(PuzzleStep { verdict, reply })
    }
}
