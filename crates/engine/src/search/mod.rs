//! The modern search: principal variation search (PVS) with iterative deepening. Several threads share one
//! transposition table and nothing else (Lazy SMP).

mod deepening;
mod history;
mod lines;
mod moves;
mod node;
mod params;
mod picker;
mod pruning;
mod stack;
mod transposition;

use std::collections::TryReserveError;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use loa_eval::{Linear, NetEvaluator, Weights};
use loa_rules::simd::{self, SimdLevel, dispatch};
use loa_rules::{Game, Move};

pub use params::{Param, ParamError, Params};

use self::history::History;
use self::node::Search;
use self::params::ParamValues;
use self::stack::Stack;
use self::transposition::TranspositionTable;
use crate::limits::Budget;
use crate::{Limits, SearchResult};

const MIN_SLOTS: u64 = 1 << 10;

/// How a [`Searcher`] searches, whatever its limits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SearchSettings {
    /// The search's constants.
    pub params: Params,
    /// The most memory for the transposition table. A small search uses only as much as it can fill.
    pub hash_mib: usize,
    /// With more than one, results vary from run to run.
    pub threads: usize,
}

impl Default for SearchSettings {
    fn default() -> Self {
        Self { params: Params::default(), hash_mib: 16, threads: 1 }
    }
}

#[derive(Clone)]
enum AnyEvaluator {
    Linear(Arc<Linear>),
    Net(NetEvaluator),
    /// Left out of the browser's build, where each evaluator's copy of the search costs download time.
    #[cfg(not(target_family = "wasm"))]
    Custom(loa_eval::CustomEvaluator),
}

/// What one thread keeps from move to move.
struct Worker {
    evaluator: AnyEvaluator,
    history: Box<History>,
    stack: Stack,
}

/// What all threads of one search read.
#[derive(Clone, Copy)]
struct Task<'a> {
    game: &'a Game,
    root_moves: &'a [Move],
    /// The result of an earlier search, whose next iteration this one starts with.
    resumed: Option<&'a SearchResult>,
    last_depth: u32,
    params: &'a ParamValues,
    table: &'a TranspositionTable,
    simd_level: SimdLevel,
}

/// Weights, and the memory that searching with them needs.
pub struct Searcher {
    settings: SearchSettings,
    params: ParamValues,
    simd_level: SimdLevel,
    table: TranspositionTable,
    workers: Vec<Worker>,
}

impl Searcher {
    /// A searcher that is ready for a new game.
    pub fn new(weights: Weights, settings: SearchSettings) -> Self {
        let evaluator = match &weights {
            Weights::Linear(linear) => AnyEvaluator::Linear(Arc::clone(linear)),
            Weights::Net(net) => AnyEvaluator::Net(NetEvaluator::new(Arc::clone(net))),
        };
        Self::with_evaluator(evaluator, settings.params.values(weights.has_policy()), settings)
    }

    /// A searcher that scores positions by a function of your own.
    #[cfg(not(target_family = "wasm"))]
    pub fn custom(evaluator: loa_eval::CustomEvaluator, settings: SearchSettings) -> Self {
        Self::with_evaluator(AnyEvaluator::Custom(evaluator), settings.params.values(false), settings)
    }

    fn with_evaluator(evaluator: AnyEvaluator, params: ParamValues, settings: SearchSettings) -> Self {
        let workers = std::iter::repeat_n(evaluator, settings.threads.max(1)).map(Worker::new).collect();
        Self { settings, params, simd_level: simd::level(), table: TranspositionTable::default(), workers }
    }

    /// Reserves the memory of the largest transposition table that the settings allow, so that no search runs out.
    pub fn reserve_table(&mut self) -> Result<(), TryReserveError> {
        self.table.reserve(self.max_slots() as usize)
    }

    /// Uses these vector instructions, which changes nothing but the speed.
    #[must_use]
    pub fn with_simd(self, simd_level: SimdLevel) -> Self {
        Self { simd_level, ..self }
    }

    /// Forgets everything, so that the next game does not depend on the last.
    pub fn new_game(&mut self) {
        self.table.reset(0);
        for worker in &mut self.workers {
            bytemuck::write_zeroes(&mut *worker.history);
        }
    }

    /// Searches until a limit is reached or `stop` is set, calling `report` after each iteration.
    pub fn search(
        &mut self,
        game: &Game,
        limits: &Limits,
        stop: &AtomicBool,
        report: &mut dyn FnMut(&SearchResult),
    ) -> SearchResult {
        self.search_among(game, &game.legal_moves(), limits, stop, report)
    }

    /// As [`search`](Self::search), choosing among `moves` alone, which must be legal.
    pub fn search_among(
        &mut self,
        game: &Game,
        moves: &[Move],
        limits: &Limits,
        stop: &AtomicBool,
        report: &mut dyn FnMut(&SearchResult),
    ) -> SearchResult {
        self.resume(game, moves, limits, stop, None, report)
    }

    fn resume(
        &mut self,
        game: &Game,
        moves: &[Move],
        limits: &Limits,
        stop: &AtomicBool,
        resumed: Option<&SearchResult>,
        report: &mut dyn FnMut(&SearchResult),
    ) -> SearchResult {
        if moves.is_empty() {
            return SearchResult::default();
        }
        let threads = self.workers.len();
        let budget = Budget::new(limits, threads, stop);
        self.grow_table(limits);
        let task = Task {
            game,
            root_moves: moves,
            resumed,
            last_depth: limits.last_depth(),
            params: &self.params,
            table: &self.table,
            simd_level: self.simd_level,
        };
        let [main, helpers @ ..] = &mut self.workers[..] else { unreachable!("there is always one worker") };
        if helpers.is_empty() || cfg!(target_family = "wasm") {
            return main.run(task, budget, report);
        }

        let done = AtomicBool::new(false);
        std::thread::scope(|scope| {
            let budget_of_helper = || Budget::new(limits, threads, &done);
            let helpers: Vec<_> = helpers
                .iter_mut()
                .map(|helper| scope.spawn(move || helper.run(task, budget_of_helper(), &mut |_| {})))
                .collect();
            let result = main.run(task, budget, report);
            done.store(true, Ordering::Relaxed);
            helpers
                .into_iter()
                .map(|helper| helper.join().expect("a search does not panic"))
                .fold(result, better_founded)
        })
    }

    fn max_slots(&self) -> u64 {
        (self.settings.hash_mib as u64)
            .saturating_mul(TranspositionTable::SLOTS_PER_MIB as u64)
            .clamp(MIN_SLOTS, 1 << 32)
    }

    /// A table that fits the search stays in the processor's cache, and is quick to clear for each game.
    fn grow_table(&mut self, limits: &Limits) {
        let wanted = limits.node_ceiling().clamp(MIN_SLOTS, self.max_slots()) as usize;
        if wanted / 2 >= self.table.len() {
            self.table.reset(wanted);
        }
    }
}

/// The better founded of two threads' results, with the nodes of both.
fn better_founded(main: SearchResult, helper: SearchResult) -> SearchResult {
    let nodes = main.nodes + helper.nodes;
    let elapsed = main.elapsed;
    let is_won = |result: &SearchResult| result.raw_value >= loa_rules::Score::PROVEN;
    let prefers_helper =
        if is_won(&main) || is_won(&helper) { helper.raw_value > main.raw_value } else { helper.depth > main.depth };
    SearchResult { nodes, elapsed, ..if prefers_helper && helper.depth > 0 { helper } else { main } }
}

impl Worker {
    fn new(evaluator: AnyEvaluator) -> Self {
        Self { evaluator, history: Box::new(bytemuck::Zeroable::zeroed()), stack: Stack::default() }
    }

    /// Chooses the evaluator and the SIMD level, once for the whole search.
    fn run(&mut self, task: Task, budget: Budget, report: &mut dyn FnMut(&SearchResult)) -> SearchResult {
        let Self { evaluator, history, stack } = self;
        stack.start_from(task.game);
        dispatch!(task.simd_level, simd => match evaluator {
            AnyEvaluator::Linear(linear) => Search::new(simd, task, budget, linear, history, stack).deepen(report),
            AnyEvaluator::Net(net) => Search::new(simd, task, budget, net, history, stack).deepen(report),
            #[cfg(not(target_family = "wasm"))]
            AnyEvaluator::Custom(custom) => Search::new(simd, task, budget, custom, history, stack).deepen(report),
        })
    }
}
