use loa_rules::BitBoard;

/// For each two squares, the king-move distance minus one; 0 for a square and itself.
static GAPS: [[u8; 64]; 64] = {
    let mut gaps = [[0; 64]; 64];
    let mut pair = 0usize;
    while pair < 64 * 64 {
        let (a, b) = (pair / 64, pair % 64);
        let (files, ranks) = ((a % 8).abs_diff(b % 8) as u8, (a / 8).abs_diff(b / 8) as u8);
        gaps[a][b] = if files > ranks { files } else { ranks }.saturating_sub(1);
        pair += 1;
    }
    gaps
};

/// How one side's pieces fall into groups.
pub(crate) struct Groups {
    pub count: i32,
    /// The size of the largest.
    pub largest: i32,
    pub distance: i32,
}

impl Groups {
    #[inline(always)]
    pub fn of(pieces: BitBoard) -> Self {
        let mut groups = Self { count: 0, largest: 0, distance: 0 };
        // For every square, its gaps to all the pieces seen so far: one vector addition a piece, not a loop over pairs.
        let mut gaps = [0u8; 64];
        for group in pieces.groups() {
            let gaps_to_earlier_groups = gaps;
            for piece in group {
                groups.distance += i32::from(gaps_to_earlier_groups[piece.index()]);
                for (sum, gap) in gaps.iter_mut().zip(&GAPS[piece.index()]) {
                    *sum = sum.wrapping_add(*gap);
                }
            }
            groups.count += 1;
            groups.largest = groups.largest.max(group.len() as i32);
        }
        groups
    }
}

/// The classic player's measure of one side: over every two pieces in different groups, the sum of the king-move
/// distance minus one. Zero means connected.
///
/// ```
/// assert_eq!(loa_eval::classic_distance(loa_rules::Position::STANDARD.us()), 216);
/// ```
#[inline(always)]
pub fn classic_distance(pieces: BitBoard) -> i32 {
    Groups::of(pieces).distance
}
