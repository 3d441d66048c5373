//! Hints, reviews and the solver. Each searches for a number of nodes, so its answer is the same on every platform, and
//! each can be cancelled as [`Engine::best_move`] can.

use std::sync::atomic::AtomicBool;

use super::{Engine, Error, Game, unless_cancelled};
use crate::analysis::{Analyst, Line, MoveAnalysis, Opinion, USUAL_MISTAKE};
use crate::{Limits, SearchResult, SearchSettings, Searcher, Solution};

impl Engine {
    /// The best `count` moves, best first, or all if there are fewer. `progress` hears them after each depth.
    pub fn hints(
        &self,
        game: &Game,
        count: u32,
        nodes: u32,
        cancel: &AtomicBool,
        progress: &mut dyn FnMut(Vec<Line>),
    ) -> Result<Vec<Line>, Error> {
        let game = game.unfinished()?;
        let lines = |results: &[SearchResult]| results.iter().map(Line::of).collect();
        let report = &mut |results: &[SearchResult]| progress(lines(results));
        let results =
            self.new_searcher().search_lines(game, &game.legal_moves(), count as usize, &limits(nodes), cancel, report);
        unless_cancelled(lines(&results), cancel)
    }

    /// Judges every move of a game, finished or not, with searches of `nodes` each. It works from the last move back,
    /// and `progress` hears each verdict.
    pub fn analyze(
        &self,
        game: &Game,
        nodes: u32,
        cancel: &AtomicBool,
        progress: &mut dyn FnMut(&MoveAnalysis),
    ) -> Result<Vec<MoveAnalysis>, Error> {
        let mut searcher = self.new_searcher();
        let mut judge = |game: &loa_rules::Game| {
            let SearchResult { best, score, nodes, .. } = searcher.search(game, &limits(nodes), cancel, &mut |_| {});
            let score = score.unwrap_or_default();
            let line = searcher.line_after(game, best, Opinion::line_length(score));
            unless_cancelled(Opinion { best, score, nodes, line }, cancel)
        };
        Analyst { judge: &mut judge, mistake: USUAL_MISTAKE }.analyze(game.as_ref().clone(), 0, progress)
    }

    /// Whether the mover can force a win within `plies`, as far as `nodes` can prove.
    pub fn solve(&self, game: &Game, plies: u32, nodes: u32, cancel: &AtomicBool) -> Result<Solution, Error> {
        let solution = self.new_searcher().solve(game.unfinished()?, plies, None, &limits(nodes), cancel, &mut |_| {});
        unless_cancelled(solution, cancel)
    }

    fn new_searcher(&self) -> Searcher {
        Searcher::new(self.weights.clone(), SearchSettings::default())
    }
}

fn limits(nodes: u32) -> Limits {
    Limits { nodes: Some(nodes.into()), ..Limits::default() }
}
