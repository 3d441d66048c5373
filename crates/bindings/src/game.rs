use std::sync::Mutex;

use loa_engine::api::{self, Reason};
use loa_rules::Side;

use crate::{LoaError, lock};

/// One of the two players.
#[uniffi::remote(Enum)]
pub enum Side {
    /// Black or X, who starts on ranks 1 and 8.
    First,
    /// White or O, who starts on files a and h.
    Second,
}

/// Why a game ended.
#[uniffi::remote(Enum)]
pub enum Reason {
    /// The winner's move connected the winner's pieces.
    Connected,
    /// The loser's capture left the winner's pieces connected.
    OpponentConnected,
    /// One move connected both sides: a win for the mover, or a draw under the olympiad rules.
    BothConnected,
    /// A position stood for the third time with the same side to move.
    Repetition,
    /// The game reached 10,000 plies.
    PlyLimit,
}

/// How a game ended.
#[derive(uniffi::Record)]
pub struct GameResult {
    /// Absent for a draw.
    pub winner: Option<Side>,
    /// Why it ended.
    pub reason: Reason,
}

/// A start, a rule set and the moves so far.
#[derive(uniffi::Object)]
pub struct Game(Mutex<api::Game>);

impl From<api::Game> for Game {
    fn from(game: api::Game) -> Self {
        Self(game.into())
    }
}

impl Game {
    pub(crate) fn snapshot(&self) -> api::Game {
        lock(&self.0).clone()
    }
}

#[uniffi::export]
impl Game {
    /// `start` is standard, scrambled or a FEN, and `rules` is standard or olympiad.
    #[uniffi::constructor(default(start = "standard", rules = "standard"))]
    pub fn new(start: String, rules: String) -> Result<Self, LoaError> {
        Ok(api::Game::new(&start, &rules)?.into())
    }

    /// A game with the same moves, which can be played on without changing this one.
    pub fn fork(&self) -> Self {
        self.snapshot().into()
    }

    /// The FEN of the position where the game began.
    pub fn start(&self) -> String {
        lock(&self.0).start()
    }

    /// The name of the rule set.
    pub fn rules(&self) -> String {
        lock(&self.0).rules().into()
    }

    /// The present position.
    pub fn fen(&self) -> String {
        lock(&self.0).fen()
    }

    /// The side to move.
    pub fn side(&self) -> Side {
        lock(&self.0).side()
    }

    /// 64 characters for a1, b1 and so on to h8: X for the first player, O for the second and a dot for neither.
    pub fn board(&self) -> String {
        lock(&self.0).board()
    }

    /// The linear features for the mover, as `loa convert --positions` writes them.
    pub fn features(&self) -> Vec<i32> {
        lock(&self.0).features()
    }

    /// The legal moves in alphabetical order: 0000 alone for a side that must pass, and none after the end.
    pub fn legal_moves(&self) -> Vec<String> {
        lock(&self.0).legal_moves()
    }

    /// Plays a move, such as b1b3.
    pub fn play(&self, text: String) -> Result<(), LoaError> {
        Ok(lock(&self.0).play(&text)?)
    }

    /// Takes back the last move and gives it, if there is one.
    pub fn undo(&self) -> Option<String> {
        lock(&self.0).undo()
    }

    /// The moves so far.
    pub fn moves(&self) -> Vec<String> {
        lock(&self.0).moves()
    }

    /// How the game ended, if it has.
    pub fn result(&self) -> Option<GameResult> {
        lock(&self.0).result().map(|api::Verdict { winner, reason }| GameResult { winner, reason })
    }
}
