//! `MultiPV` and `searchmoves`.

use std::ops::RangeInclusive;
use std::sync::atomic::AtomicBool;

use loa_engine::ugi::InfoLine;
use loa_engine::{Limits, SearchResult};
use loa_rules::{Game, Move, Position};

use crate::Reply;
use crate::builtin::Builtin;

/// Which moves a runner wants to hear about.
pub(super) struct WantedLines {
    /// How many of the best.
    pub lines: usize,
    /// The legal moves to choose from, or none for all.
    pub moves: Vec<Move>,
}

impl WantedLines {
    /// No position has more moves.
    pub const LINES: RangeInclusive<usize> = 1..=8 * Position::MAX_PIECES as usize;

    /// If just the best of all moves is wanted, the player chooses as usual. Otherwise its plain search gives the lines.
    pub fn think(
        &self,
        player: &mut Builtin,
        game: &Game,
        limits: &Limits,
        stop: &AtomicBool,
        report: &mut dyn FnMut(InfoLine),
    ) -> Reply {
        let Some(searcher) = player.searcher().filter(|_| self.lines > 1 || !self.moves.is_empty()) else {
            return player.think(game, limits, stop, &mut |result| report(InfoLine { result, rank: None }));
        };
        let mut moves = game.legal_moves();
        moves.retain(|mv| self.moves.is_empty() || self.moves.contains(mv));
        let lines = searcher.search_lines(game, &moves, self.lines, limits, stop, &mut |lines| {
            for (result, rank) in lines.iter().zip(1..) {
                report(InfoLine { result, rank: Some(rank) });
            }
        });
        let SearchResult { best, score, nodes, .. } = lines[0];
        Reply { best, score, nodes }
    }
}
