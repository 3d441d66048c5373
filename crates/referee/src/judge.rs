//! A player that is asked for scores, outside a game.

use std::sync::atomic::AtomicBool;

use loa_engine::analysis::Opinion;
use loa_rules::{Game, Move, Score};

use crate::entrant::PlayerKind;
use crate::{Entrant, Player, PlayerError, Turn, TurnError};

/// Scores positions with any player that gives scores. There is no game to lose here, so a fault is an error.
pub struct Judge(Box<dyn Player>);

impl Judge {
    /// Builds the player.
    pub fn new(entrant: &Entrant) -> Result<Self, PlayerError> {
        if let PlayerKind::Random = entrant.kind() {
            return Err(PlayerError::new(
                entrant.name(),
                "it gives no scores; use a player that searches, such as net",
            ));
        }
        entrant.build().map(Self)
    }

    /// Forgets earlier games, before the positions of `game` are scored. It gives `None` if interrupted.
    pub fn new_game(&mut self, game: &Game, interrupt: &AtomicBool) -> Result<Option<()>, PlayerError> {
        let ready = self.0.new_game(game, 0, interrupt);
        self.settle(ready, game)
    }

    /// Searches the last position of an unfinished game. It gives `None` if interrupted.
    pub fn score(&mut self, game: &Game, interrupt: &AtomicBool) -> Result<Option<Opinion>, PlayerError> {
        let limits = self.0.entrant().limits().for_search(None);
        let own_time = limits.movetime.or(limits.clock.map(|clock| clock.remaining)).unwrap_or_default();
        let turn = Turn { game, clocks: [limits.clock; 2], allowed: own_time + self.0.entrant().timeout(), interrupt };
        let reply = self.0.choose(&turn);
        let Some(reply) = self.settle(reply, game)? else { return Ok(None) };
        if reply.score.is_none() && reply.best.is_pass() {
            return self.score_pass(game, interrupt);
        }
        let score = reply.score.ok_or_else(|| self.error("it gave no score", game))?;
        // Players that count no distance to a win still see this one.
        let wins = game.position().is_winning_move(reply.best, game.rules());
        let score = if wins { Score::win_in(1) } else { score };
        let line = self.0.line_after(game, reply.best, Opinion::line_length(score));
        Ok(Some(Opinion { best: reply.best, score, nodes: reply.nodes, line }))
    }

    /// An engine may answer a forced pass without a search. The pass is then worth what the position after it is.
    fn score_pass(&mut self, game: &Game, interrupt: &AtomicBool) -> Result<Option<Opinion>, PlayerError> {
        let mut passed = game.clone();
        passed.play(Move::PASS);
        if passed.outcome().is_some() {
            // A pass connects nobody, so the game is drawn.
            return Ok(Some(Opinion { best: Move::PASS, score: Score(0), nodes: 0, line: vec![Move::PASS] }));
        }
        Ok(self.score(&passed, interrupt)?.map(|reply| reply.before(Move::PASS)))
    }

    fn settle<T>(&self, answer: Result<T, TurnError>, game: &Game) -> Result<Option<T>, PlayerError> {
        match answer {
            Ok(answer) => Ok(Some(answer)),
            Err(TurnError::Interrupted) => Ok(None),
            Err(TurnError::Fault(fault)) => Err(self.error(&fault.detail, game)),
            Err(TurnError::Unusable(error)) => Err(error),
        }
    }

    fn error(&self, cause: &str, game: &Game) -> PlayerError {
        PlayerError::new(self.0.entrant().name(), format!("{cause}, in {}", game.position()))
    }
}
