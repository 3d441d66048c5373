//! What the referee asks of a player.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use loa_engine::Clock;
use loa_rules::{Game, Move, Score};

use crate::{Entrant, PlayerError, TurnError};

/// A request for a move.
#[derive(Clone, Copy)]
pub struct Turn<'a> {
    /// The game so far, which is not over.
    pub game: &'a Game,
    /// The first and the second player's clocks, where they have one.
    pub clocks: [Option<Clock>; 2],
    /// How long an outside engine is waited for.
    pub allowed: Duration,
    /// Set when the answer is no longer wanted.
    pub interrupt: &'a AtomicBool,
}

/// A player's answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reply {
    /// A legal move.
    pub best: Move,
    /// The player's score, on its own scale: see [`Entrant::scores_on_our_scale`].
    pub score: Option<Score>,
    /// The nodes that it says it searched.
    pub nodes: u64,
}

/// An [`Entrant`] at the board. Each worker thread builds its own.
pub trait Player: Send {
    /// What it was built from.
    fn entrant(&self) -> &Entrant;

    /// Forgets earlier games, so that its play in `game` depends on `seed` and its settings alone.
    /// An outside engine that broke down is restarted here.
    fn new_game(&mut self, game: &Game, seed: u64, interrupt: &AtomicBool) -> Result<(), TurnError>;

    /// Chooses a move within its own limits.
    fn choose(&mut self, turn: &Turn) -> Result<Reply, TurnError>;

    /// The move that it has just chosen, and as much as it can tell of what follows, up to `plies` in all.
    fn line_after(&self, _game: &Game, best: Move, _plies: usize) -> Vec<Move> {
        vec![best]
    }

    /// Changes a key between games, as [`Entrant::set`] does, without restarting an outside engine.
    fn set(&mut self, key: &str, value: &str) -> Result<(), PlayerError>;
}
