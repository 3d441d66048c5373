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
    /// Every move from the start.
    pub moves: Vec<Move>,
    /// How many of the moves the players were given.
    pub opening_plies: u16,
    /// One for each move, for its mover; `None` where there is no score on our scale.
    pub scores: Vec<Option<Score>>,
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
    /// The record of `game` as it stands, numbered 0, with no names, opening or scores.
    pub fn of(game: &Game) -> Self {
        Self {
            game: 0,
            pair: None,
            start: game.start(),
            rules: game.rules(),
            first: String::new(),
            second: String::new(),
            moves: game.moves().to_vec(),
            opening_plies: 0,
            scores: vec![None; game.moves().len()],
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
}
