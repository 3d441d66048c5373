//! An exhaustive search for forced wins. It has no evaluator, prunes nothing and compares whole positions in its
//! table, so each of its answers is a proof.

use loa_rules::simd::{self, Simd, SimdLevel, dispatch};
use loa_rules::{BitBoard, Board, Bridges, Game, Move, Position, Rules, Side};

use crate::limits::Budget;

/// The longest win that can be asked for.
pub const MAX_PLIES: u32 = 59;
/// A shallower node is quicker to search than to look up.
const LEAST_STORED_PLIES: u32 = 3;
/// Deeper nodes have slots of their own, where the many shallow ones cannot replace them.
const DEEP_PLIES: u32 = 6;
const MAX_TABLE_BITS: u32 = 20;

/// What the side to move is after.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Goal {
    /// To win within the plies that are left.
    #[default]
    Win,
    /// Not to lose within them.
    Hold,
}

impl Goal {
    fn opposite(self) -> Self {
        if self == Self::Win { Self::Hold } else { Self::Win }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Question {
    us: BitBoard,
    them: BitBoard,
    goal: Goal,
    plies: u8,
}

/// Answers questions about the positions that follow one game.
///
/// Once its budget is spent, every attack fails and every defence holds. A win that it reports is then still proved,
/// but nothing else is.
pub struct Prover<'a> {
    pub budget: Budget<'a>,
    simd_level: SimdLevel,
    rules: Rules,
    /// The positions that draw the game if they stand once more. A fastest win passes no position twice, so no other
    /// repetition matters, and an answer does not depend on the path to its position.
    pub drawn: Vec<Position>,
    table: Vec<(Question, Option<Move>)>,
    /// For each number of plies left, the last move that reached its goal.
    killers: [Move; MAX_PLIES as usize + 1],
    /// For each side, how well each move has served it.
    history: Vec<u32>,
}

impl<'a> Prover<'a> {
    /// A prover for positions that are reached with no earlier ones to repeat.
    pub fn new(rules: Rules, budget: Budget<'a>) -> Self {
        Self {
            budget,
            simd_level: simd::level(),
            rules,
            drawn: Vec::new(),
            table: Vec::new(),
            killers: [Move::PASS; MAX_PLIES as usize + 1],
            history: vec![0; 2 * Move::COUNT],
        }
    }

    /// A prover for the last position of `game` and those that follow it.
    pub fn after(game: &Game, budget: Budget<'a>) -> Self {
        Self { drawn: game.drawing_positions(), ..Self::new(game.rules(), budget) }
    }

    /// A move that reaches the goal within `plies`, which must be from 1 to [`MAX_PLIES`].
    pub fn find(&mut self, position: &Position, goal: Goal, plies: u32) -> Option<Move> {
        self.grow_table(plies);
        dispatch!(self.simd_level, simd => self.search(simd, &Board::new(simd, *position), goal, plies))
    }

    /// Whether a legal move reaches the goal within `plies`, of which it is the first.
    pub fn achieves(&mut self, position: &Position, mv: Move, goal: Goal, plies: u32) -> bool {
        let next = position.play_unchecked(mv);
        self.verdict(position, mv, goal, plies)
            .unwrap_or_else(|| self.find(&next, goal.opposite(), plies - 1).is_none())
    }

    /// A table that fits the search stays in the processor's cache.
    fn grow_table(&mut self, plies: u32) {
        let slots = 1 << (2 * plies).saturating_sub(2).clamp(1, MAX_TABLE_BITS);
        if slots > self.table.len() {
            self.table = vec![Default::default(); slots];
        }
    }

    /// Whether the move reaches the goal, if that is clear without looking at the replies.
    #[inline(always)]
    fn verdict(&self, position: &Position, mv: Move, goal: Goal, plies: u32) -> Option<bool> {
        let sign = match position.connected_by(mv) {
            Some(connected) => connected.sign_for_mover(self.rules),
            None if plies == 1 || self.drawn.contains(&position.play_unchecked(mv)) => 0,
            None => return None,
        };
        Some(sign > 0 || sign == 0 && goal == Goal::Hold)
    }

    #[inline(never)]
    fn search<S: Simd>(&mut self, simd: S, board: &Board, goal: Goal, plies: u32) -> Option<Move> {
        simd.vectorize(
            #[inline(always)]
            || self.visit(simd, board, goal, plies),
        )
    }

    #[inline(always)]
    fn visit<S: Simd>(&mut self, simd: S, board: &Board, goal: Goal, plies: u32) -> Option<Move> {
        let position = board.position();
        if !self.budget.take_node() {
            return (goal == Goal::Hold).then_some(Move::PASS);
        }
        let is_stored = plies >= LEAST_STORED_PLIES;
        if is_stored || goal == Goal::Win {
            let winning = self.winning_move(simd, board);
            if winning.is_some() || plies == 1 {
                return winning;
            }
        }
        let question = Question { us: position.us(), them: position.them(), goal, plies: plies as u8 };
        let slot = if is_stored { self.slot(position, plies) } else { 0 };
        if is_stored && self.table[slot].0 == question {
            return self.table[slot].1;
        }
        let answer = self.try_moves(simd, board, goal, plies);
        if is_stored && !self.budget.is_spent() {
            self.table[slot] = (question, answer);
        }
        answer
    }

    #[inline(always)]
    fn slot(&self, position: &Position, plies: u32) -> usize {
        ((position.key() as usize) << 1 | usize::from(plies >= DEEP_PLIES)) & (self.table.len() - 1)
    }

    /// Tries the killer move, which often makes it needless to generate the others, and then those by their history.
    #[inline(always)]
    fn try_moves<S: Simd>(&mut self, simd: S, board: &Board, goal: Goal, plies: u32) -> Option<Move> {
        let side = board.position().side();
        let killer = Some(self.killers[plies as usize]).filter(|&mv| !mv.is_pass() && board.position().allows(mv));
        if let Some(killer) = killer
            && self.try_move(simd, board, killer, goal, plies)
        {
            return Some(killer);
        }
        let mut moves = board.moves(simd);
        while !moves.is_empty() {
            // An attack nearly always fails, and then the order of its moves makes no difference.
            let is_ordered = goal == Goal::Hold || plies > LEAST_STORED_PLIES;
            let places = if is_ordered { 0..moves.len() } else { 0..1 };
            let mv = moves.swap_remove(places.max_by_key(|&place| self.history[history_index(side, moves[place])])?);
            if Some(mv) != killer && self.try_move(simd, board, mv, goal, plies) {
                self.killers[plies as usize] = mv;
                let history = &mut self.history[history_index(side, mv)];
                *history = history.saturating_add(plies * plies);
                return Some(mv);
            }
        }
        None
    }

    #[inline(always)]
    fn try_move<S: Simd>(&mut self, simd: S, board: &Board, mv: Move, goal: Goal, plies: u32) -> bool {
        if let Some(verdict) = self.verdict(board.position(), mv, goal, plies) {
            return verdict;
        }
        let next = board.play_unchecked(simd, mv);
        // The attacker's last turn is too little work to be worth a call.
        if plies == 2 && goal == Goal::Hold {
            return self.winning_move(simd, &next).is_none();
        }
        self.search(simd, &next, goal.opposite(), plies - 1).is_none()
    }

    #[inline(always)]
    fn winning_move<S: Simd>(&self, simd: S, board: &Board) -> Option<Move> {
        board.winning_move(simd, &Bridges::of(board.position().us()), self.rules)
    }
}

#[inline(always)]
fn history_index(side: Side, mv: Move) -> usize {
    side.index() * Move::COUNT + mv.index()
}
