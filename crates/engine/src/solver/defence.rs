//! Whether a move really avoids a loss that a search may only have failed to see.

use std::sync::atomic::AtomicBool;

use loa_rules::{Game, Move};

use super::prover::{Goal, Prover};
use crate::Limits;
use crate::limits::Budget;

/// A longer loss takes seconds to rule out, where this one takes a tenth of a second.
const MOST_PLIES: u32 = 10;

/// Whether the mover can play `mv` and not lose within `plies`. It holds out unless `nodes` prove that it does not.
pub(crate) fn holds_out(game: &Game, mv: Move, plies: u32, nodes: u64) -> bool {
    let never = AtomicBool::new(false);
    let limits = Limits { nodes: Some(nodes), ..Limits::default() };
    let mut prover = Prover::after(game, Budget::new(&limits, 1, &never));
    let plies = plies.min(MOST_PLIES).min((game.ply_limit() - game.moves().len()) as u32);
    // Most losses are short, and those are far cheaper to find first.
    (1..=plies).all(|plies| prover.achieves(game.position(), mv, Goal::Hold, plies))
}
