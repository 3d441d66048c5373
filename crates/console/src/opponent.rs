//! The player behind the console.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use loa_engine::{Classic, ClassicCounts};
use loa_referee::{Entrant, Player, PlayerError, Turn, TurnError};
use loa_rules::{Game, Move};

/// The person at the console can stop a search, so an outside engine is waited for almost without end.
const MOVE_TIMEOUT: Duration = Duration::from_secs(24 * 60 * 60);

/// The player that answers the person at the console.
pub struct Opponent {
    player: Box<dyn Player>,
    seed: u64,
    /// It is set between searches too, so that a caller can tell whether there was a search to stop.
    stop: Arc<AtomicBool>,
}

/// A move, and what `v` says of the search for it.
pub(crate) struct Answer {
    pub best: Move,
    pub report: String,
}

impl Opponent {
    /// Builds the player. The `seed` fixes the choices of a level or of `random`.
    pub fn new(entrant: &Entrant, seed: u64) -> Result<Self, PlayerError> {
        Ok(Self { player: entrant.build()?, seed, stop: Arc::new(true.into()) })
    }

    /// A function that stops the search under way from any thread, and says whether there was one.
    pub fn stopper(&self) -> impl Fn() -> bool + Send + use<> {
        let stop = Arc::clone(&self.stop);
        move || !stop.swap(true, Relaxed)
    }

    pub(crate) fn name(&self) -> &str {
        self.player.entrant().name()
    }

    /// Makes a level play the next game differently.
    pub(crate) fn next_game(&mut self) {
        self.seed = self.seed.wrapping_add(1);
    }

    pub(crate) fn depth(&self) -> Option<u32> {
        let limits = self.player.entrant().limits();
        let usual = (self.width().is_some() && limits.is_empty()).then_some(Classic::DEFAULT_DEPTH);
        limits.depth.map(u32::from).or(usual)
    }

    /// Only the classic player has one.
    pub(crate) fn width(&self) -> Option<usize> {
        let spec = self.player.entrant().spec();
        let given = spec.get("width").and_then(|width| width.parse().ok());
        (spec.who() == "classic").then(|| given.unwrap_or(Classic::default().width))
    }

    pub(crate) fn set(&mut self, key: &str, value: &str) -> Result<(), String> {
        self.player.set(key, value).map_err(|error| format!("Nothing changed: {}.", error.cause))
    }

    /// The error is a message for the person who is waiting.
    pub(crate) fn answer(&mut self, game: &Game) -> Result<Answer, String> {
        self.stop.store(false, Relaxed);
        let answer = match self.width() {
            Some(width) => self.classic_answer(game, Classic { width }),
            None => self.other_answer(game),
        };
        self.stop.store(true, Relaxed);
        answer.map_err(|failure| match failure {
            TurnError::Interrupted => "The search was stopped. Type m to search again.".into(),
            TurnError::Fault(fault) => format!("The computer has no move: {fault}. Type m to ask again."),
            TurnError::Unusable(error) => format!("The computer has no move: {}.", error.cause),
        })
    }

    /// The classic search is called directly, for its counts.
    fn classic_answer(&self, game: &Game, classic: Classic) -> Result<Answer, TurnError> {
        let limits = self.player.entrant().limits().for_search(None);
        let (result, counts) = classic.search_and_count(game, &limits, &self.stop, &mut |_| {});
        let ClassicCounts { generated, positions, evaluated, maximum_width } = counts;
        let report = format!(
            "Generated {generated} moves from {positions} positions.\n\
             Evaluated {evaluated} positions.\n\
             Maximum width {maximum_width}."
        );
        if self.stop.load(Relaxed) { Err(TurnError::Interrupted) } else { Ok(Answer { best: result.best, report }) }
    }

    /// Each move is a new game to the player, since moves may have been taken back or an engine may have died.
    fn other_answer(&mut self, game: &Game) -> Result<Answer, TurnError> {
        self.player.new_game(game, self.seed, &self.stop)?;
        let clocks = [self.player.entrant().limits().for_search(None).clock; 2];
        let reply = self.player.choose(&Turn { game, clocks, allowed: MOVE_TIMEOUT, interrupt: &self.stop })?;
        let score = reply.score.map_or(String::new(), |score| format!("\nScore {score}."));
        Ok(Answer { best: reply.best, report: format!("Searched {} positions.{score}", reply.nodes) })
    }
}
