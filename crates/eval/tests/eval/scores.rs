use loa_eval::classic_distance;
use loa_eval::linear::{feature_index, features};
use loa_rules::simd::{self, dispatch};
use loa_rules::{Position, Symmetry};

use crate::random_game;

fn features_of(position: &Position) -> [i32; loa_eval::linear::FEATURE_COUNT] {
    dispatch!(simd::level(), simd => features(simd, position))
}

#[test]
fn no_symmetry_changes_a_feature() {
    for position in (0..20).flat_map(random_game) {
        for symmetry in Symmetry::ALL {
            assert_eq!(features_of(&position.transformed(symmetry)), features_of(&position), "{position}");
        }
    }
}

#[test]
fn distance_is_zero_exactly_when_connected() {
    for position in (0..40).flat_map(random_game) {
        assert_eq!(classic_distance(position.them()) == 0, position.them().is_connected());
    }
}

#[test]
fn features_count_what_they_say() {
    // The mover has a solid block on d4-e5, and a wall on b2 and b3 round the enemy's a2.
    let position: Position = "7l/8/8/3LL3/3LL3/1L6/lL6/8 w".parse().unwrap();
    let values = features_of(&position);
    for (name, expected) in [
        ("pieces_us", 6),
        ("groups_us", 2),
        ("stragglers_us", 2),
        ("quads_us", 1),
        ("walls_us", 1),
        ("blockers_us", 2),
        ("connectedness_us", 23),
        ("uniformity_us", 16),
        ("centralisation_us", 23),
        ("distance_them", 6),
        ("edge_them", 2),
        ("uniformity_them", 56),
        ("side_to_move", 1),
    ] {
        assert_eq!(values[feature_index(name).unwrap()], expected, "{name}");
    }
}
