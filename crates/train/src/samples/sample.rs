//! From a game to its samples.

use bytemuck::Zeroable;
use loa_rules::simd::Simd;
use loa_rules::{BitBoard, Board, GameRecord, GameResult, Move, MoveList, Position, Score, Side, Square, Symmetry};

use crate::{Filter, TrainSettings};

/// A position and what to learn about it.
#[derive(Clone, Copy, Debug, PartialEq, Zeroable)]
pub struct Sample {
    /// The mover's pieces.
    pub us: u64,
    /// The other side's.
    pub them: u64,
    /// The points that the mover can expect, from 0 to 1.
    pub target: f32,
    /// The number of the best move.
    best_move: u16,
}

impl Sample {
    /// A sample of `position`, in which `best_move` is legal or else a pass.
    #[inline(always)]
    pub fn new(position: &Position, target: f32, best_move: Move) -> Self {
        Self { us: position.us().0, them: position.them().0, target, best_move: best_move.index() as u16 }
    }

    /// No evaluator looks at colour, so the mover is always the first player.
    #[inline(always)]
    pub fn position(self) -> Position {
        Position::new(BitBoard(self.us), BitBoard(self.them), Side::First).expect("a sample is made from a position")
    }

    /// The mover's pieces and the other side's.
    #[inline(always)]
    pub fn pieces(&self) -> [BitBoard; 2] {
        [BitBoard(self.us), BitBoard(self.them)]
    }

    /// The search's best move, or else the move that was played.
    #[inline(always)]
    pub fn best_move(&self) -> Move {
        Move::from_index(self.best_move.into())
    }

    /// The moves that a policy chooses among, with the best one first. A sample that has no best move has one choice.
    #[inline(always)]
    pub(crate) fn choices<S: Simd>(&self, simd: S) -> MoveList {
        let mut moves = Board::new(simd, self.position()).moves(simd);
        match moves.iter().position(|&mv| mv == self.best_move()) {
            Some(best) => moves.swap(0, best),
            None => moves.truncate(1),
        }
        moves
    }

    #[inline(always)]
    pub(crate) fn transformed(self, symmetry: Symmetry) -> Self {
        let [us, them] = self.pieces().map(|pieces| symmetry.of_squares(pieces).0);
        let best_move = symmetry.of_move(self.best_move()).index() as u16;
        Self { us, them, target: self.target, best_move }
    }
}

/// The row of a policy's weights for `square` and what stands on it, given the mover's pieces and the other side's.
#[inline(always)]
pub(crate) fn square_row(pieces: [BitBoard; 2], square: Square) -> usize {
    let [us, them] = pieces.map(|pieces| usize::from(pieces.has(square)));
    3 * square.index() + us + 2 * them
}

/// Chooses a game's positions and gives each its target.
#[derive(Clone, Copy, Debug)]
pub(super) struct Labeller {
    filter: Filter,
    result_share: f32,
    td_lambda: f32,
}

impl Labeller {
    pub fn new(settings: &TrainSettings) -> Self {
        Self {
            filter: settings.filter,
            result_share: settings.result_share() as f32,
            td_lambda: settings.td_lambda() as f32,
        }
    }

    /// Appends the samples of a legal game.
    pub fn label(&self, game: &GameRecord, samples: &mut Vec<Sample>) {
        // A loss on time or by a crash says nothing about the positions before it.
        let result = game.result.filter(|_| !game.ending.is_fault());
        let first_ply = usize::from(game.opening_plies.max(self.filter.skip_plies));
        for (ply, (position, expected)) in game.positions().zip(self.expected_points(game)).enumerate().skip(first_ply)
        {
            let mv = game.moves[ply];
            let is_wanted = !(self.filter.skip_captures && position.is_capture(mv))
                && game.scores[ply].is_none_or(|score| self.allows(score));
            if let Some(target) = self.target(result, position.side(), expected).filter(|_| is_wanted) {
                samples.push(Sample::new(&position, target, game.best_moves[ply].unwrap_or(mv)));
            }
        }
    }

    /// The points that each mover can expect by the scores, as TD(λ) has them. A later search looked further down the
    /// same line, so it is blended in as long as the best moves were played. A proven score needs no help.
    fn expected_points(&self, game: &GameRecord) -> Vec<Option<f32>> {
        let mut all = vec![None; game.moves.len() + 1];
        for (ply, &score) in game.scores.iter().enumerate().rev() {
            let Some(score) = score else { continue };
            let is_best = game.best_moves[ply].is_none_or(|best| best == game.moves[ply]);
            let later = all[ply + 1].filter(|_| is_best && score.plies_to_win().is_none());
            let own = score.expected_points();
            all[ply] = Some(later.map_or(own, |opponents: f32| own + self.td_lambda * (1.0 - opponents - own)));
        }
        all
    }

    fn allows(&self, score: Score) -> bool {
        !(self.filter.skip_decided && score.plies_to_win().is_some())
            && self.filter.max_score.is_none_or(|most| score.0.unsigned_abs() <= most)
    }

    fn target(&self, result: Option<GameResult>, mover: Side, expected: Option<f32>) -> Option<f32> {
        match (result.map(|result| result.points_for(mover)), expected) {
            (Some(points), Some(expected)) => Some(expected + self.result_share * (points - expected)),
            (points, expected) => points.or(expected),
        }
    }
}
