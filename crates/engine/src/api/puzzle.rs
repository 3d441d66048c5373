//! A person's attempt at a puzzle.

use loa_rules::Move;

use super::{Error, Game};

/// What a move in a puzzle came to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PuzzleStep {
    /// It does not win as fast as the solution, and was not played.
    Wrong,
    /// It was played, and so was this defence.
    Right(Move),
    /// It was played, and has won the game.
    Solved,
}

/// A puzzle that is being solved. It needs no weights and does no search.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PuzzleAttempt {
    game: Game,
    solution: Vec<Move>,
}

impl PuzzleAttempt {
    /// Takes the `fen`, `solution` and `rules` of a row that `loa puzzles` wrote.
    pub fn new(fen: &str, solution: &[String], rules: &str) -> Result<Self, Error> {
        let game = Game::new(fen, rules)?;
        let mut solved = game.clone();
        solution.iter().try_for_each(|mv| solved.play(mv))?;
        let winner = solved.result().and_then(|verdict| verdict.winner);
        if winner != Some(game.side()) || solved.side() == game.side() {
            return Err(Error::Solution);
        }
        Ok(Self { game, solution: solved.as_ref().moves().to_vec() })
    }

    /// The game so far.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The right move, until the puzzle is solved.
    pub fn hint(&self) -> Option<String> {
        self.rest().first().filter(|_| !self.is_solved()).map(Move::to_string)
    }

    /// Whether the winning move has been played.
    pub fn is_solved(&self) -> bool {
        self.game.result().is_some()
    }

    /// Checks a move, in any spelling. At the last turn, any move that wins is right. An illegal move is an error.
    pub fn play(&mut self, text: &str) -> Result<PuzzleStep, Error> {
        let mut game = self.game.clone();
        game.play(text)?;
        let step = match *self.rest() {
            _ if game.result().is_some_and(|verdict| verdict.winner == Some(self.game.side())) => PuzzleStep::Solved,
            [right, defence, ..] if game.as_ref().moves().ends_with(&[right]) => {
                game.play(&defence.to_string())?;
                PuzzleStep::Right(defence)
            }
            _ => return Ok(PuzzleStep::Wrong),
        };
        self.game = game;
        Ok(step)
    }

    fn rest(&self) -> &[Move] {
        &self.solution[self.game.as_ref().moves().len()..]
    }
}
