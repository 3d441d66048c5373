//! The linear evaluator's features. To add one, add an entry to the list at the foot of this file.
//!
//! Each is measured for the mover, as `NAME_us`, and for the other side, as `NAME_them`. No symmetry of the board may
//! change it. Most follow MIA (Winands, *Informed Search in Complex Games*, chapter 3).

use loa_rules::simd::Simd;
use loa_rules::{BitBoard, Board, Position, Targets};

use crate::distance::Groups;

const CORNERS: BitBoard = BitBoard(0x8100_0000_0000_0081);
const INNER_4X4: BitBoard = BitBoard(0x0000_3c3c_3c3c_0000);
const INNER_2X2: BitBoard = BitBoard(0x0000_0018_1800_0000);
/// By number of pieces, the least that their distances to one square can add up to.
const TIGHTEST: [i32; 13] = [0, 0, 1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 14];

/// What several features of one side share.
struct Army<S> {
    simd: S,
    own: BitBoard,
    enemy: BitBoard,
    count: i32,
    groups: Groups,
    targets: Targets,
    /// The sums of the pieces' files and ranks.
    moments: [i32; 2],
    /// The squares within two steps of the centre of mass.
    core: BitBoard,
    /// The pieces' distances to the centre of mass, less the least that so many pieces could have.
    surplus: i32,
    farthest: i32,
}

impl<S: Simd> Army<S> {
    #[inline(always)]
    fn of_mover(simd: S, board: &Board) -> Self {
        let (own, enemy) = (board.position().us(), board.position().them());
        let count = size(own);
        let moment = |[ones, twos, fours]: [u64; 3]| {
            size(own & BitBoard(ones)) + 2 * size(own & BitBoard(twos)) + 4 * size(own & BitBoard(fours))
        };
        let moments = [
            moment([0xaaaa_aaaa_aaaa_aaaa, 0xcccc_cccc_cccc_cccc, 0xf0f0_f0f0_f0f0_f0f0]),
            moment([0xff00_ff00_ff00_ff00, 0xffff_0000_ffff_0000, 0xffff_ffff_0000_0000]),
        ];
        // Halfway between two squares both count as the centre, since rounding either way would break the symmetry.
        let nearest = |moment: i32| [(2 * moment + count - 1) / (2 * count), (2 * moment + count) / (2 * count)];
        let ([left, right], [low, high]) = (nearest(moments[0]), nearest(moments[1]));
        let row = 1u64 << left | 1 << right;
        let mut reached = BitBoard(row << (8 * low) | row << (8 * high));

        let (mut core, mut distances, mut farthest) = (reached, 0, 0);
        for step in 0..6 {
            let beyond = size(own & !reached);
            distances += beyond;
            farthest += i32::from(beyond > 0);
            if step == 2 {
                core = reached;
            }
            reached |= reached.neighbours();
        }
        let surplus = (distances - TIGHTEST[count as usize]).max(0);
        Self {
            simd,
            own,
            enemy,
            count,
            groups: Groups::of(own),
            targets: board.targets(simd),
            moments,
            core,
            surplus,
            farthest,
        }
    }

    #[inline(always)]
    fn moves_onto(&self, squares: BitBoard) -> i32 {
        self.targets.count(self.simd, squares) as i32
    }
}

#[inline(always)]
fn size(squares: BitBoard) -> i32 {
    squares.len() as i32
}

#[inline(always)]
fn two_of(a: BitBoard, b: BitBoard, c: BitBoard) -> BitBoard {
    a & b | c & (a | b)
}

/// The 2×2 windows inside `area` that hold three or four of `pieces`.
#[inline(always)]
fn solid_quads(pieces: BitBoard, area: BitBoard) -> i32 {
    let (a, b, c, d) = (pieces, pieces.west(), pieces.south(), pieces.west().south());
    size((a & b & c | two_of(a, b, c) & d) & area & area.west().south())
}

/// The `prisoners` on an edge that have `walls` on at least two of their three ways in.
#[inline(always)]
fn walled_in(prisoners: BitBoard, walls: BitBoard) -> BitBoard {
    let (along_rank, along_file) =
        (two_of(walls.east(), walls, walls.west()), two_of(walls.north(), walls, walls.south()));
    let top_and_bottom = along_rank.south() & BitBoard(0xff) | along_rank.north() & BitBoard(0xff << 56);
    let sides = along_file.west() & BitBoard::FILE_A | along_file.east() & BitBoard::FILE_H;
    prisoners & (top_and_bottom | sides)
}

/// The pairs of `pieces` that touch.
#[inline(always)]
fn links(pieces: BitBoard) -> i32 {
    let above = pieces.south();
    size(pieces & pieces.west()) + size(pieces & above) + size(pieces & above.west()) + size(pieces & above.east())
}

#[inline(always)]
fn bounding_area(pieces: BitBoard) -> i32 {
    let files = [32, 16, 8].into_iter().fold(pieces.0, |bits, shift| bits | bits >> shift) as u8;
    let width = 8 - files.leading_zeros() - files.trailing_zeros();
    let height = 8 - pieces.0.leading_zeros() / 8 - pieces.0.trailing_zeros() / 8;
    (width * height) as i32
}

/// A feature's name and meaning.
#[derive(Clone, Copy, Debug)]
pub struct Feature {
    /// Its key in a weights file and its column in a table of positions.
    pub name: &'static str,
    /// What it counts.
    pub about: &'static str,
}

macro_rules! features {
    ($army:ident; $($name:ident: $about:literal = $value:expr;)*) => {
        /// Every feature, in the order of [`features`].
        pub const FEATURES: &[Feature] = &[
            $(
                Feature { name: concat!(stringify!($name), "_us"), about: concat!("the mover's ", $about) },
                Feature { name: concat!(stringify!($name), "_them"), about: concat!("the opponent's ", $about) },
            )*
            Feature { name: "side_to_move", about: "always 1: the worth of having the move" },
        ];

        #[inline(always)]
        pub(super) fn of_board<S: Simd>(simd: S, board: &Board) -> [i32; FEATURE_COUNT] {
            let (us, them) = (Army::of_mover(simd, board), Army::of_mover(simd, &board.passed()));
            [$({ let $army = &us; $value }, { let $army = &them; $value },)* 1]
        }
    };
}

/// How many features there are.
pub const FEATURE_COUNT: usize = FEATURES.len();

/// The names of the features, in order.
pub fn feature_names() -> [&'static str; FEATURE_COUNT] {
    std::array::from_fn(|index| FEATURES[index].name)
}

/// The value of every feature. Call it from inside [`dispatch!`](loa_rules::simd::dispatch).
#[inline(always)]
pub fn features<S: Simd>(simd: S, position: &Position) -> [i32; FEATURE_COUNT] {
    of_board(simd, &Board::new(simd, *position))
}

features! { army;
    distance: "classic distance: the gaps between all pieces in different groups" = army.groups.distance;
    pieces: "pieces" = army.count;
    groups: "groups" = army.groups.count;
    stragglers: "pieces outside the largest group" = army.count - army.groups.largest;
    concentration: "closeness to the centre of mass: 120 / (2 + spread)" = 120 / (2 + army.surplus);
    spread: "steps to the centre of mass, beyond the fewest possible" = army.surplus;
    outlier: "steps from the farthest piece to the centre of mass" = army.farthest;
    centralisation: "mean ring in tenths, from -10 in a corner and 0 on an edge to 30 in the middle" = {
        let rings = size(army.own & !BitBoard::EDGE) + size(army.own & INNER_4X4) + size(army.own & INNER_2X2);
        10 * (rings - size(army.own & CORNERS)) / army.count
    };
    edge: "pieces on an edge" = size(army.own & BitBoard::EDGE);
    centre_of_mass: "centre of mass: tenths of a square from the middle of the board" = {
        let offset = |moment: i32| (2 * moment - 7 * army.count).abs();
        5 * offset(army.moments[0]).max(offset(army.moments[1])) / army.count
    };
    quads: "2x2 windows near the centre of mass that hold three or four pieces" = solid_quads(army.own, army.core);
    mobility: "weighted moves: 2 each, or 1 onto an edge, and double for a capture" = {
        let inner = !BitBoard::EDGE;
        army.moves_onto(BitBoard::FULL) + army.moves_onto(inner) + army.moves_onto(army.enemy) + army.moves_onto(army.enemy & inner)
    };
    captures: "captures" = army.moves_onto(army.enemy);
    homing: "moves that land off the edge, within two steps of the centre of mass" = army.moves_onto(army.core & !BitBoard::EDGE);
    walls: "walls: enemy edge pieces with two or three ways in blocked" = size(walled_in(army.enemy, army.own));
    blockers: "pieces that touch a lone enemy piece" = size(army.own & (army.enemy & !army.enemy.neighbours()).neighbours());
    connectedness: "mean number of neighbours a piece, in tenths" = 20 * links(army.own) / army.count;
    uniformity: "area of the smallest rectangle round all pieces" = bounding_area(army.own);
}
