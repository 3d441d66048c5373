//! The players that run inside this process.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use loa_engine::{Classic, Clock, Handicap, Limits, SearchResult, Searcher};
use loa_eval::CustomEvaluator;
use loa_rules::{Game, Move, Score};
use rand::seq::IndexedRandom;

use crate::entrant::PlayerKind;
use crate::memory::{Claim, does_not_fit};
use crate::{Entrant, Player, PlayerError, Reply, Turn, TurnError};

/// What the modern search spends on a move when nothing limits it.
const UNLIMITED_MOVETIME: Duration = Duration::from_secs(1);

pub(crate) struct Builtin {
    entrant: Entrant,
    /// Takes the place of the entrant's weights.
    evaluator: Option<CustomEvaluator>,
    /// The modern search, with its transposition table's claim on the memory.
    searcher: Option<(Searcher, Claim)>,
    seed: u64,
}

impl Builtin {
    /// Fails if its transposition table does not fit.
    pub fn new(entrant: Entrant, evaluator: Option<CustomEvaluator>) -> Result<Self, PlayerError> {
        let mut player = Self { entrant, evaluator, searcher: None, seed: 0 };
        player.make_searcher()?;
        Ok(player)
    }

    fn make_searcher(&mut self) -> Result<(), PlayerError> {
        let PlayerKind::Modern { weights, settings, .. } = self.entrant.kind() else { return Ok(()) };
        self.searcher = None;
        let refuse = |cause| PlayerError::new(self.entrant.name(), cause);
        let claim = Claim::new(settings).map_err(refuse)?;
        let mut searcher = match &self.evaluator {
            Some(evaluator) => Searcher::custom(evaluator.clone(), *settings),
            None => Searcher::new(weights.clone(), *settings),
        };
        searcher.reserve_table().map_err(|_| refuse(does_not_fit(settings, "the system refused the memory")))?;
        self.searcher = Some((searcher, claim));
        Ok(())
    }

    /// The limits of a search that is given none from outside.
    pub fn own_limits(&self, clock: Option<Clock>) -> Limits {
        let limits = self.entrant.limits().for_search(clock);
        if self.entrant.needs_limits() { Limits { movetime: Some(UNLIMITED_MOVETIME), ..limits } } else { limits }
    }

    /// The modern search, if this player uses it.
    pub fn searcher(&mut self) -> Option<&mut Searcher> {
        self.searcher.as_mut().map(|(searcher, _)| searcher)
    }

    /// Forgets earlier games.
    pub fn reset(&mut self, seed: u64) {
        self.seed = seed;
        self.searcher.iter_mut().for_each(|(searcher, _)| searcher.new_game());
    }

    /// Searches an unfinished game, passing each iteration's result to `report`.
    pub fn think(
        &mut self,
        game: &Game,
        limits: &Limits,
        stop: &AtomicBool,
        report: &mut dyn FnMut(&SearchResult),
    ) -> Reply {
        match self.entrant.kind() {
            PlayerKind::Modern { weights, handicap, .. } => {
                let (searcher, _) = self.searcher.as_mut().expect("the modern search is built with a searcher");
                let result = match handicap.map(|handicap| Handicap { seed: self.seed, ..handicap }) {
                    Some(handicap) => searcher.search_as_level(game, weights, handicap, limits, stop, report),
                    None => searcher.search(game, limits, stop, report),
                };
                Reply { best: result.best, score: result.score, nodes: result.nodes }
            }
            &PlayerKind::Classic { width } => {
                let result = Classic { width }.search(game, limits, stop, report);
                Reply { best: result.best, score: Some(classic_score(result.raw_value)), nodes: result.nodes }
            }
            PlayerKind::Random => {
                let mut rng =
                    loa_jobs::rng(self.seed ^ game.position().key(), "random player", game.moves().len() as u64);
                Reply { best: *game.legal_moves().choose(&mut rng).unwrap_or(&Move::PASS), score: None, nodes: 0 }
            }
            PlayerKind::Outside(_) => unreachable!("an outside engine is never built as a built-in player"),
        }
    }
}

/// The classic player's difference of distances as a rough score. It does not know how far off its wins are.
fn classic_score(value: i32) -> Score {
    Score((value * loa_eval::Linear::POINTS_A_STEP).clamp(-Score::MAX_ESTIMATE, Score::MAX_ESTIMATE) as i16)
}

impl Player for Builtin {
    fn entrant(&self) -> &Entrant {
        &self.entrant
    }

    fn new_game(&mut self, _: &Game, seed: u64, _: &AtomicBool) -> Result<(), TurnError> {
        self.reset(seed);
        Ok(())
    }

    fn choose(&mut self, turn: &Turn) -> Result<Reply, TurnError> {
        let limits = self.own_limits(turn.clocks[turn.game.position().side().index()]);
        let reply = self.think(turn.game, &limits, turn.interrupt, &mut |_| {});
        // A search that was cut short would not repeat, so its move must not be played.
        if turn.interrupt.load(Ordering::Relaxed) { Err(TurnError::Interrupted) } else { Ok(reply) }
    }

    fn line_after(&self, game: &Game, best: Move, plies: usize) -> Vec<Move> {
        self.searcher.as_ref().map_or_else(|| vec![best], |(searcher, _)| searcher.line_after(game, best, plies))
    }

    fn set(&mut self, key: &str, value: &str) -> Result<(), PlayerError> {
        let before = self.entrant.clone();
        self.entrant.set(key, value)?;
        self.make_searcher().or_else(|error| {
            self.entrant = before;
            self.make_searcher().and(Err(error))
        })
    }
}
