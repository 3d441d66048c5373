use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use loa_engine::api;

use crate::{Game, HintsProgress, Line, LoaError, MoveAnalysis, ReviewProgress, Solution, lock};

/// An export's weights and levels.
#[derive(uniffi::Object)]
pub struct Engine {
    export: api::Engine,
    /// Clones that no search is using, so that no call waits for another.
    idle: Mutex<Vec<api::Engine>>,
    /// Watched by every search that has begun since the last `cancel`.
    cancelled: Mutex<Arc<AtomicBool>>,
}

impl From<api::Engine> for Engine {
    fn from(export: api::Engine) -> Self {
        Self { export, idle: Mutex::default(), cancelled: Mutex::default() }
    }
}

impl Engine {
    fn cancel_flag(&self) -> Arc<AtomicBool> {
        Arc::clone(&lock(&self.cancelled))
    }
}

#[uniffi::export]
impl Engine {
    /// Loads the contents of an export's `weights.safetensors` or `weights.json`, and of its `levels.json`.
    /// Without that, the levels are easy, medium, hard and expert.
    #[uniffi::constructor(default(levels_json = None))]
    pub fn new(weights: Vec<u8>, levels_json: Option<String>) -> Result<Self, LoaError> {
        Ok(api::Engine::load(&weights, levels_json.as_deref())?.into())
    }

    /// Loads the folder that `loa export` wrote.
    #[uniffi::constructor]
    pub fn from_folder(path: String) -> Result<Self, LoaError> {
        Ok(api::Engine::open(path.as_ref())?.into())
    }

    /// The names of the levels, in the order for a menu.
    pub fn levels(&self) -> Vec<String> {
        self.export.levels().iter().map(|level| level.name.clone()).collect()
    }

    /// The mover's score in a position, with no search: 400 times the natural log-odds of winning.
    pub fn evaluate(&self, fen: String) -> Result<i32, LoaError> {
        Ok(self.export.evaluate(&fen)?)
    }

    /// Finds a level's move, and does not play it. It blocks while it searches. Pick a new seed for each game:
    /// unless the level has a move time, the same game and seed get the same move on every platform.
    pub fn best_move(&self, game: &Game, level: String, seed: i64) -> Result<String, LoaError> {
        let cancelled = self.cancel_flag();
        let mut engine = lock(&self.idle).pop().unwrap_or_else(|| self.export.clone());
        let result = engine.best_move(&game.snapshot(), &level, seed.cast_unsigned(), &cancelled);
        lock(&self.idle).push(engine);
        Ok(result?.best.to_string())
    }

    /// The best `count` moves, best first, from a search of `nodes`. It blocks while it searches.
    #[uniffi::method(default(count = 3, nodes = 300000, progress = None))]
    pub fn hints(
        &self,
        game: &Game,
        count: u32,
        nodes: u32,
        progress: Option<Arc<dyn HintsProgress>>,
    ) -> Result<Vec<Line>, LoaError> {
        let mut tell = |lines| {
            if let Some(progress) = &progress {
                progress.on_lines(Line::all(lines));
            }
        };
        Ok(Line::all(self.export.hints(&game.snapshot(), count, nodes, &self.cancel_flag(), &mut tell)?))
    }

    /// Reviews a game, finished or not, with searches of `nodes` for each move. It blocks while it searches.
    #[uniffi::method(default(nodes = 100000, progress = None))]
    pub fn analyze(
        &self,
        game: &Game,
        nodes: u32,
        progress: Option<Arc<dyn ReviewProgress>>,
    ) -> Result<Vec<MoveAnalysis>, LoaError> {
        let game = game.snapshot();
        let total = game.as_ref().moves().len() as u32;
        let moves = self.export.analyze(&game, nodes, &self.cancel_flag(), &mut |latest| {
            if let Some(progress) = &progress {
                progress.on_move(total - latest.ply as u32, total, latest.into());
            }
        })?;
        Ok(moves.iter().map(MoveAnalysis::from).collect())
    }

    /// Whether the mover can force a win within `plies`, at most 59, as far as `nodes` can prove. It blocks meanwhile.
    #[uniffi::method(default(plies = 9, nodes = 20000000))]
    pub fn solve(&self, game: &Game, plies: u32, nodes: u32) -> Result<Solution, LoaError> {
        Ok(self.export.solve(&game.snapshot(), plies, nodes, &self.cancel_flag())?.into())
    }

    /// Ends the searches that are under way, each with the error `Cancelled`. Later searches are not affected.
    pub fn cancel(&self) {
        std::mem::take(&mut *lock(&self.cancelled)).store(true, Ordering::Relaxed);
    }
}
