//! The search stack, and the keys of the positions since the game's last capture, by which repetitions are found.

use loa_eval::MAX_PLY;
use loa_rules::{Bridges, Game, Move};

/// What a node leaves for the nodes below it.
#[derive(Clone, Copy, Default)]
pub struct Frame {
    /// The move that led here.
    pub reached_by: Move,
    pub was_capture: bool,
    /// The evaluator's score, and the same with the correction history applied.
    pub raw_eval: i32,
    pub static_eval: i32,
    /// The opponent's bridges, which the children use again unless the move was a capture.
    pub their_bridges: Bridges,
    /// The killer move: the last one that caused a beta cutoff at this ply.
    pub killer: Move,
    /// The highest logit that the policy gave a move here, if it was asked.
    pub best_logit: Option<i32>,
    /// How many plies back a position could be the same as this one.
    pub reversible_plies: usize,
}

pub struct Stack {
    pub frames: Box<[Frame; MAX_PLY]>,
    /// The keys of the positions before the root, then of one position for each ply.
    keys: Vec<u64>,
    root: usize,
}

impl Default for Stack {
    fn default() -> Self {
        Self { frames: Box::new([Frame::default(); MAX_PLY]), keys: Vec::new(), root: 0 }
    }
}

impl Stack {
    pub fn start_from(&mut self, game: &Game) {
        let pieces = game.position().occupied().len();
        self.root =
            game.positions().iter().rev().take_while(|position| position.occupied().len() == pieces).count() - 1;
        self.keys.clear();
        self.keys.extend(game.positions()[game.moves().len() - self.root..].iter().map(|position| position.key()));
        self.keys.resize(self.root + MAX_PLY, 0);
        self.frames.fill(Frame::default());
        self.frames[0].reversible_plies = self.root;
        self.frames[0].reached_by = game.moves().last().copied().unwrap_or_default();
    }

    /// Notes the key of the position at `ply`, and says whether it has stood before with the same side to move.
    ///
    /// A side that gains by repeating once gains by repeating twice, so the search need not wait for the third time.
    #[inline(always)]
    pub fn repeats(&mut self, ply: usize, key: u64) -> bool {
        let now = self.root + ply;
        self.keys[now] = key;
        (2..=self.frames[ply].reversible_plies / 2).any(|turns| self.keys[now - 2 * turns] == key)
    }
}
