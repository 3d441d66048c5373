use loa_rules::simd::{self, dispatch};
use loa_rules::{BitBoard, Board, GameResult, Move, Position, Rules, Side, Square, Symmetry};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::naive;

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

/// Pieces scattered over a rectangle, which is often small enough for full lines, blocks and connections.
pub fn positions() -> impl Strategy<Value = Position> {
    let pieces = || prop::collection::vec((0..64u8, 0..64u8), 1..=12);
    (pieces(), pieces(), 2..=8u8, 2..=8u8, 0..8usize, any::<bool>()).prop_filter_map(
        "a side has no pieces",
        |(us, them, files, ranks, symmetry, first)| {
            let place = |pieces: Vec<(u8, u8)>| -> BitBoard {
                pieces.into_iter().filter_map(|(file, rank)| Square::new(file % files, rank % ranks)).collect()
            };
            let (us, side) = (place(us), if first { Side::First } else { Side::Second });
            Some(Position::new(us, place(them) & !us, side)?.transformed(Symmetry::from_index(symmetry)))
        },
    )
}

fn sorted(moves: impl IntoIterator<Item = Move>) -> Vec<Move> {
    let mut moves: Vec<Move> = moves.into_iter().collect();
    moves.sort();
    moves
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn every_vector_level_generates_the_naive_moves(position in positions()) {
        let expected = naive::legal_moves(&position);
        prop_assert_eq!(&sorted(position.legal_moves()), &expected);
        for (name, level) in simd::available().into_iter().filter(|_| !expected.is_empty()) {
            let moves = dispatch!(level, simd => Board::new(simd, position).moves(simd));
            prop_assert_eq!(&sorted(moves), &expected, "{}", name);
        }
    }

    #[test]
    fn exactly_the_generated_moves_can_be_played(position in positions()) {
        let playable = (0..Move::COUNT).map(Move::from_index).filter(|&mv| position.try_play(mv).is_ok());
        prop_assert_eq!(sorted(playable), sorted(position.legal_moves()));
    }

    #[test]
    fn updated_line_counts_equal_fresh_ones(position in positions()) {
        for mv in position.legal_moves() {
            let (updated, fresh) = dispatch!(simd::level(), simd => {
                (Board::new(simd, position).play_unchecked(simd, mv), Board::new(simd, position.play(mv)))
            });
            prop_assert_eq!(updated, fresh);
        }
    }

    #[test]
    fn winning_move_is_found_whenever_there_is_one(position in positions(), olympiad: bool) {
        let rules = if olympiad { Rules::Olympiad } else { Rules::Standard };
        let wins = |mv: Move| position.play(mv).connection(rules) == Some(GameResult::win_for(position.side()));
        match position.winning_move(rules) {
            Some(mv) => prop_assert!(wins(mv)),
            None => prop_assert!(!position.legal_moves().into_iter().any(wins)),
        }
    }

    #[test]
    fn symmetries_change_nothing(position in positions()) {
        for symmetry in Symmetry::ALL {
            let image = position.transformed(symmetry);
            let moves = position.legal_moves().into_iter().map(|mv| symmetry.of_move(mv));
            prop_assert_eq!(sorted(image.legal_moves()), sorted(moves));
            prop_assert_eq!(image.connection(Rules::Standard), position.connection(Rules::Standard));
            prop_assert_eq!(image.canonical_key(), position.canonical_key());
        }
    }

    #[test]
    fn fen_round_trips(position in positions()) {
        prop_assert_eq!(position.to_string().parse::<Position>().unwrap(), position);
    }
}

#[test]
fn the_eight_symmetries_differ() {
    let b1 = Square::new(1, 0).unwrap();
    assert_eq!(Symmetry::ALL.into_iter().map(|symmetry| symmetry.of_square(b1)).collect::<BitBoard>().len(), 8);
}
