//! The player of Stephen Ness's `lines` (1972), to the move and the node. Ratings are anchored to it: never change it.

use std::cmp::{Ordering, Reverse};
use std::sync::atomic::AtomicBool;

use arrayvec::ArrayVec;
use loa_eval::classic_distance;
use loa_rules::simd::{self, Simd, dispatch};
use loa_rules::{Board, Connected, Game, Move, Position, Rules, Score, Side, Square};

use crate::limits::Budget;
use crate::{Limits, SearchResult};

/// The classic distance-heuristic player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Classic {
    /// How many of a position's moves it follows.
    pub width: usize,
}

/// The figures that the original prints after a search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ClassicCounts {
    /// Moves generated.
    pub generated: u64,
    /// Positions whose moves were generated.
    pub positions: u64,
    /// Moves scored.
    pub evaluated: u64,
    /// The most moves that one position had.
    pub maximum_width: usize,
}

impl Default for Classic {
    fn default() -> Self {
        Self { width: 25 }
    }
}

impl Classic {
    /// How deep it searches when it has no limits.
    pub const DEFAULT_DEPTH: u32 = 3;
    /// The [`SearchResult::raw_value`] of a win, however far off.
    pub const WIN: i32 = Score::WIN;

    /// Picks a move. Under a time or node limit it deepens one ply at a time; a node is a move scored.
    pub fn search(
        &self,
        game: &Game,
        limits: &Limits,
        stop: &AtomicBool,
        report: &mut dyn FnMut(&SearchResult),
    ) -> SearchResult {
        self.search_and_count(game, limits, stop, report).0
    }

    /// As [`search`](Self::search), with the original's figures.
    pub fn search_and_count(
        &self,
        game: &Game,
        limits: &Limits,
        stop: &AtomicBool,
        report: &mut dyn FnMut(&SearchResult),
    ) -> (SearchResult, ClassicCounts) {
        let depths = if (Limits { depth: None, ..*limits }) == Limits::default() {
            let depth = limits.depth.map_or(Self::DEFAULT_DEPTH, |_| limits.last_depth());
            depth..=depth
        } else {
            1..=limits.last_depth()
        };
        let budget = Budget::new(limits, 1, stop);
        let mut search =
            ClassicSearch { width: self.width.max(1), rules: game.rules(), budget, counts: Default::default() };
        let lists = PieceLists::of(game);
        let mut result = SearchResult::default();
        for depth in depths.filter(|_| game.outcome().is_none()) {
            let (best, raw_value) = dispatch!(simd::level(), simd => {
                search.best_move(simd, &Board::new(simd, *game.position()), &lists, depth, Self::WIN)
            });
            if !search.budget.is_spent() || result.pv.is_empty() {
                let depth = if search.budget.is_spent() { 0 } else { depth };
                result = SearchResult { best, raw_value, depth, pv: vec![best], ..SearchResult::default() };
            }
            result.nodes = search.budget.nodes;
            result.elapsed = search.budget.elapsed();
            report(&result);
            if !search.budget.allows_iteration() || raw_value.abs() == Self::WIN {
                break;
            }
        }
        (result, ClassicCounts { evaluated: search.budget.nodes, ..search.counts })
    }
}

/// Each side's pieces, in the order in which it tries them.
#[derive(Clone)]
struct PieceLists {
    by_side: [ArrayVec<Square, { Position::MAX_PIECES as usize }>; 2],
}

impl PieceLists {
    fn of(game: &Game) -> Self {
        let start = game.start().position();
        let mut lists =
            Self { by_side: [Side::First, Side::Second].map(|side| start.pieces(side).into_iter().collect()) };
        let [first, second] = &mut lists.by_side;
        first.sort_by_key(|square| (Reverse(square.rank()), square.file()));
        second.sort_by_key(|square| (square.file(), Reverse(square.rank())));
        game.positions().iter().zip(game.moves()).fold(lists, |lists, (position, &mv)| lists.after(position.side(), mv))
    }

    #[inline(always)]
    fn after(&self, mover: Side, mv: Move) -> Self {
        let mut lists = self.clone();
        let place =
            |side: Side, square| self.by_side[side.index()].iter().position(|&piece| piece == square && !mv.is_pass());
        if let Some(moved) = place(mover, mv.from()) {
            lists.by_side[mover.index()][moved] = mv.to();
        }
        if let Some(captured) = place(!mover, mv.to()) {
            lists.by_side[(!mover).index()].swap_remove(captured);
        }
        lists
    }

    /// The board's moves by piece, then east, west, south, north, south-west, north-east, south-east, north-west.
    #[inline(always)]
    fn ordered_moves<S: Simd>(&self, simd: S, board: &Board) -> ArrayVec<(Move, i32), 96> {
        /// By whether the move goes down, level or up, and then left, straight or right.
        const DIRECTION_ORDER: [[usize; 3]; 3] = [[4, 2, 6], [1, 0, 0], [7, 3, 5]];
        let mut places = [0; 64];
        for (place, piece) in (0u8..).zip(&self.by_side[board.position().side().index()]) {
            places[piece.index()] = place;
        }
        let mut slots = [Move::PASS; 128];
        let mut filled = 0u128;
        for &mv in &board.moves(simd) {
            let sense = |order: Ordering| (order as isize + 1) as usize;
            let (ranks, files) = (mv.to().rank().cmp(&mv.from().rank()), mv.to().file().cmp(&mv.from().file()));
            let slot = usize::from(places[mv.from().index()]) * 8 + DIRECTION_ORDER[sense(ranks)][sense(files)];
            slots[slot] = mv;
            filled |= 1 << slot;
        }
        let mut moves = ArrayVec::new();
        while filled != 0 {
            moves.push((slots[filled.trailing_zeros() as usize], 0));
            filled &= filled - 1;
        }
        moves
    }
}

struct ClassicSearch<'a> {
    width: usize,
    rules: Rules,
    budget: Budget<'a>,
    counts: ClassicCounts,
}

impl ClassicSearch<'_> {
    /// The best move and its value. It looks no further once a value is `enough`.
    fn best_move<S: Simd>(
        &mut self,
        simd: S,
        board: &Board,
        lists: &PieceLists,
        depth: u32,
        enough: i32,
    ) -> (Move, i32) {
        simd.vectorize(
            #[inline(always)]
            || {
                let mut moves = lists.ordered_moves(simd, board);
                self.counts.positions += 1;
                self.counts.generated += moves.len() as u64;
                self.counts.maximum_width = self.counts.maximum_width.max(moves.len());

                let best =
                    self.score_statically(board.position(), &mut moves, if depth == 1 { enough } else { Classic::WIN });
                if depth == 1 || best.1 == Classic::WIN || self.budget.is_spent() {
                    return best;
                }
                if moves.len() > self.width {
                    moves.sort_by_key(|&(_, value)| Reverse(value));
                    moves.truncate(self.width);
                }
                self.search_replies(simd, board, lists, &moves, depth, enough)
            },
        )
    }

    #[inline(always)]
    fn score_statically(&mut self, position: &Position, moves: &mut [(Move, i32)], enough: i32) -> (Move, i32) {
        let theirs_untouched = classic_distance(position.them());
        let mut best = (moves[0].0, -Classic::WIN);
        for (mv, value) in moves {
            if !self.budget.take_node() {
                break;
            }
            let after = position.play_unchecked(*mv);
            let theirs = if position.is_capture(*mv) { classic_distance(after.us()) } else { theirs_untouched };
            let ours = classic_distance(after.them());
            *value = match Connected::of(ours == 0, theirs == 0) {
                Some(connected) => connected.sign_for_mover(self.rules) * Classic::WIN,
                None => theirs - ours,
            };
            if *value > best.1 {
                best = (*mv, *value);
                if *value >= enough {
                    break;
                }
            }
        }
        best
    }

    #[inline(always)]
    fn search_replies<S: Simd>(
        &mut self,
        simd: S,
        board: &Board,
        lists: &PieceLists,
        moves: &[(Move, i32)],
        depth: u32,
        enough: i32,
    ) -> (Move, i32) {
        let mut best = (moves[0].0, -Classic::WIN);
        for &(mv, value) in moves.iter().filter(|&&(_, value)| value != -Classic::WIN) {
            let child = board.play_unchecked(simd, mv);
            let value = if value == 0 && child.position().is_finished() {
                0
            } else {
                -self.best_move(simd, &child, &lists.after(board.position().side(), mv), depth - 1, -best.1).1
            };
            if self.budget.is_spent() {
                break;
            }
            if value > best.1 {
                best = (mv, value);
                if value >= enough {
                    break;
                }
            }
        }
        best
    }
}
