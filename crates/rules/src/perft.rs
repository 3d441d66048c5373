use crate::simd::{self, Simd, dispatch};
use crate::{BitBoard, Board, Position};

/// Counts the lines of play `depth` plies long. A finished game has no moves, and a pass is one.
///
/// ```
/// assert_eq!(loa_rules::perft(&loa_rules::Position::STANDARD, 3), 44_952);
/// ```
pub fn perft(position: &Position, depth: u32) -> u64 {
    match depth {
        0 => 1,
        _ if position.is_finished() => 0,
        1 => position.legal_moves().len() as u64,
        _ => dispatch!(simd::level(), simd => count_lines(simd, &Board::new(simd, *position), depth)),
    }
}

fn count_lines<S: Simd>(simd: S, board: &Board, depth: u32) -> u64 {
    simd.vectorize(
        #[inline(always)]
        || {
            let mut lines = 0;
            for &mv in &board.moves(simd) {
                let child = board.play_unchecked(simd, mv);
                lines += match depth {
                    _ if board.position().connected_by(mv).is_some() => 0,
                    2 => u64::from(child.targets(simd).count(simd, BitBoard::FULL).max(1)),
                    _ => count_lines(simd, &child, depth - 1),
                };
            }
            lines
        },
    )
}
