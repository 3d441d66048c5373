//! A game as an app sees it.

pub use loa_eval::linear::feature_names;
use loa_rules::simd::{self, dispatch};
use loa_rules::{Connected, Ending, GameResult, Move, Position, Side, Square};

use super::Error;

/// Why a game ended, as finely as a player wants to be told.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// The winner's move connected the winner's pieces.
    Connected,
    /// The loser's capture left the winner's pieces connected.
    OpponentConnected,
    /// One move connected both sides: a win for the mover, or a draw under the olympiad rules.
    BothConnected,
    /// A position stood for the third time with the same side to move.
    Repetition,
    /// The game reached [`MAX_PLIES`](loa_rules::Game::MAX_PLIES).
    PlyLimit,
}

impl Reason {
    /// The name in snake case.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Connected => "connected",
            Self::OpponentConnected => "opponent_connected",
            Self::BothConnected => "both_connected",
            Self::Repetition => "repetition",
            Self::PlyLimit => "ply_limit",
        }
    }
}

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Verdict {
    /// `None` for a draw.
    pub winner: Option<Side>,
    /// Why.
    pub reason: Reason,
}

impl Verdict {
    /// How `game` ended, if it has.
    pub fn of(game: &loa_rules::Game) -> Option<Self> {
        let outcome = game.outcome()?;
        let winner = [Side::First, Side::Second].into_iter().find(|&side| outcome.result == GameResult::win_for(side));
        let reason = match game.position().connected() {
            Some(Connected::Both) => Reason::BothConnected,
            Some(Connected::Mover) => Reason::Connected,
            Some(Connected::Opponent) => Reason::OpponentConnected,
            None if outcome.ending == Ending::Repetition => Reason::Repetition,
            None => Reason::PlyLimit,
        };
        Some(Self { winner, reason })
    }
}

/// A game whose positions and moves are text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Game(loa_rules::Game);

impl Game {
    /// `start` is `standard`, `scrambled` or a FEN, and `rules` is `standard` or `olympiad`.
    pub fn new(start: &str, rules: &str) -> Result<Self, Error> {
        Ok(Self(loa_rules::Game::new(start.parse()?, rules.parse()?)))
    }

    /// The FEN of the position where the game began.
    pub fn start(&self) -> String {
        self.0.start().position().to_string()
    }

    /// The name of the rule set.
    pub fn rules(&self) -> &'static str {
        self.0.rules().name()
    }

    /// The present position.
    pub fn fen(&self) -> String {
        self.0.position().to_string()
    }

    /// The side to move.
    pub fn side(&self) -> Side {
        self.0.position().side()
    }

    /// 64 characters for a1, b1 and so on to h8: `X` for the first player, `O` for the second and `.` for neither.
    pub fn board(&self) -> String {
        let owners = (0..64).map(|index| self.0.position().owner(Square::from_index(index)));
        owners.map(|owner| owner.map_or('.', Side::letter)).collect()
    }

    /// The legal moves in alphabetical order: `0000` alone for a side that must pass, and none after the end.
    pub fn legal_moves(&self) -> Vec<String> {
        sorted_texts(&self.0.legal_moves())
    }

    /// The linear features for the mover, in the order of [`feature_names`].
    pub fn features(&self) -> Vec<i32> {
        features_of(self.0.position())
    }

    /// Plays a move, in any spelling.
    pub fn play(&mut self, mv: &str) -> Result<(), Error> {
        Ok(self.0.try_play(mv.parse()?)?)
    }

    /// Takes back the last move and gives it, if there is one.
    pub fn undo(&mut self) -> Option<String> {
        self.0.undo().map(|mv| mv.to_string())
    }

    /// The moves so far.
    pub fn moves(&self) -> Vec<String> {
        self.0.moves().iter().map(Move::to_string).collect()
    }

    /// How the game ended, if it has.
    pub fn result(&self) -> Option<Verdict> {
        Verdict::of(&self.0)
    }

    pub(super) fn unfinished(&self) -> Result<&loa_rules::Game, Error> {
        if self.0.outcome().is_some() { Err(Error::GameOver) } else { Ok(&self.0) }
    }
}

impl From<loa_rules::Game> for Game {
    fn from(game: loa_rules::Game) -> Self {
        Self(game)
    }
}

impl AsRef<loa_rules::Game> for Game {
    fn as_ref(&self) -> &loa_rules::Game {
        &self.0
    }
}

/// The lists are short, and an insertion sort keeps a general one out of the browser's download.
pub(super) fn sorted_texts(moves: &[Move]) -> Vec<String> {
    let mut sorted = Vec::with_capacity(moves.len());
    for &mv in moves {
        sorted.insert(sorted.partition_point(|earlier: &Move| earlier.text() < mv.text()), mv);
    }
    sorted.iter().map(Move::to_string).collect()
}

pub(super) fn features_of(position: &Position) -> Vec<i32> {
    dispatch!(simd::level(), simd => loa_eval::linear::features(simd, position)).into()
}
