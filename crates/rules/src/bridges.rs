use crate::BitBoard;

/// The squares where one move might connect a side. A winning move lands on one of them, and most positions have none.
///
/// They depend on that side's pieces alone, so a search can keep them across the opponent's quiet moves.
#[derive(Clone, Copy, Debug, Default)]
pub struct Bridges {
    /// The squares that touch every group.
    pub(crate) for_any: BitBoard,
    /// The squares that touch every group bar at most one lone piece, which would have to be the one to move.
    pub(crate) for_lone: BitBoard,
    pub(crate) lone: BitBoard,
}

impl Bridges {
    /// The bridges of one side's pieces.
    #[inline(always)]
    pub fn of(pieces: BitBoard) -> Self {
        /// A square touches at most four groups, and the mover may have been a fifth.
        const MOST_GROUPS: i32 = 5;
        if pieces.euler_number() > MOST_GROUPS {
            return Self::default();
        }
        let lone = pieces & !pieces.neighbours();
        let mut for_any = !pieces;
        let mut for_lone = !pieces;
        for piece in lone {
            let near = piece.bit().neighbours();
            for_lone &= for_any | near;
            for_any &= near;
        }
        let mut rest = pieces ^ lone;
        while !rest.is_empty() && !for_lone.is_empty() {
            let group = rest.first_group();
            for_lone &= group.neighbours();
            rest ^= group;
        }
        Self { for_any: for_any & for_lone, for_lone, lone }
    }
}
