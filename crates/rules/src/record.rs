use crate::{Ending, Game, GameError, GameResult, Move, Position, Rules, Score, Start};

/// One row of a games file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GameRecord {
    /// The index within its dataset.
    pub game: u64,
    /// In a match, shared by the two games of one opening.
    pub pair: Option<u64>,
    /// Where the game began.
    pub start: Start,
    /// The rule set.
    pub rules: Rules,
    /// The first player's name.
    pub first: String,
    /// The second player's name.
    pub second: String,
    /// What tells the first player from others of its name, as `key=value,...`. It is empty if that is not recorded.
    pub first_identity: String,
    /// The same for the second player.
    pub second_identity: String,
    /// Every move from the start.
    pub moves: Vec<Move>,
    /// How many of the moves the players were given.
    pub opening_plies: u16,
    /// For each move, the score of the position before it, for its mover; `None` where there is none on our scale.
    pub scores: Vec<Option<Score>>,
    /// For each move, the search's best move in the position before it; `None` where there is none.
    pub best_moves: Vec<Option<Move>>,
    /// `None` if the game is unfinished.
    pub result: Option<GameResult>,
    /// Why it ended.
    pub ending: Ending,
}

/// A record that contradicts the rules or itself.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RecordError {
    /// A move is illegal.
    #[error(transparent)]
    Move(#[from] GameError),
    /// The scores and the moves do not line up.
    #[error("it has {moves} moves but {scores} scores")]
    Scores {
        /// How many moves it has.
        moves: usize,
        /// How many scores it has.
        scores: usize,
    },
    /// The best moves and the moves do not line up.
    #[error("it has {moves} moves but {best_moves} best moves")]
    BestMoves {
        /// How many moves it has.
        moves: usize,
        /// How many best moves it has.
        best_moves: usize,
    },
    /// A best move could not have been played.
    #[error("move {number}: its best move {best} is illegal in the position before it")]
    IllegalBestMove {
        /// The number of the move that it belongs to, from 1.
        number: usize,
        /// The best move.
        best: Move,
    },
    /// The opening is longer than the game.
    #[error("opening_plies is {opening_plies}, but it has only {moves} moves")]
    Opening {
        /// How many moves it has.
        moves: usize,
        /// How many it says were given.
        opening_plies: u16,
    },
    /// The moves end the game with another result.
    #[error("its moves end the game by {ending} with the result {}, which is not the result it states", *.result as i8)]
    Result {
        /// The result under the rules.
        result: GameResult,
        /// How the moves end the game.
        ending: Ending,
    },
}

impl GameRecord {
    /// The record of `game` as it stands, numbered 0, with no names, opening, scores or best moves.
    pub fn of(game: &Game) -> Self {
        Self {
            game: 0,
            pair: None,
            start: game.start(),
            rules: game.rules(),
            first: String::new(),
            second: String::new(),
            first_identity: String::new(),
            second_identity: String::new(),
            moves: game.moves().to_vec(),
            opening_plies: 0,
            scores: vec![None; game.moves().len()],
            best_moves: vec![None; game.moves().len()],
            result: game.outcome().map(|outcome| outcome.result),
            ending: game.outcome().map_or(Ending::Unfinished, |outcome| outcome.ending),
        }
    }

    /// The position before each move, if they are all legal.
    #[inline]
    pub fn positions(&self) -> impl Iterator<Item = Position> {
        let advance = |position: &mut Position, &mv| Some(std::mem::replace(position, position.play_unchecked(mv)));
        self.moves.iter().scan(self.start.position(), advance)
    }

    /// Plays the moves under the rules, and checks the rest of the record against them.
    pub fn replay(&self) -> Result<Game, RecordError> {
        let mut game = Game::default();
        self.replay_into(&mut game)?;
        Ok(game)
    }

    /// As [`replay`](Self::replay), reusing the memory of `game`.
    pub fn replay_into(&self, game: &mut Game) -> Result<(), RecordError> {
        game.restart(self.start, self.rules);
        game.play_all(&self.moves)?;
        let moves = self.moves.len();
        if self.scores.len() != moves {
            return Err(RecordError::Scores { moves, scores: self.scores.len() });
        }
        self.check_best_moves(game.positions())?;
        if usize::from(self.opening_plies) > moves {
            return Err(RecordError::Opening { moves, opening_plies: self.opening_plies });
        }
        match game.outcome() {
            Some(outcome) if self.result != Some(outcome.result) => {
                Err(RecordError::Result { result: outcome.result, ending: outcome.ending })
            }
            _ => Ok(()),
        }
    }

    fn check_best_moves(&self, positions: &[Position]) -> Result<(), RecordError> {
        if self.best_moves.len() != self.moves.len() {
            return Err(RecordError::BestMoves { moves: self.moves.len(), best_moves: self.best_moves.len() });
        }
        for (ply, &best) in self.best_moves.iter().enumerate() {
            if let Some(best) = best
                && best != self.moves[ply]
                && positions[ply].try_play(best).is_err()
            {
                return Err(RecordError::IllegalBestMove { number: ply + 1, best });
            }
        }
        Ok(())
    }
}
