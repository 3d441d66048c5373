use std::sync::Arc;

use loa_eval::linear::{feature_index, features};
use loa_eval::net::{MAX_HIDDEN, MAX_OUTPUT, MAX_WIDTH};
use loa_eval::{Evaluator, Net, NetEvaluator, NetParts, Weights, classic_distance};
use loa_rules::simd::{self, dispatch};
use loa_rules::{Board, Position, Square, Symmetry};
use rand::RngExt;

use crate::{net_parts, random_game, rng};

fn plain_score(net: &NetParts, position: &Position) -> i32 {
    let mut total = i64::from(net.output_bias);
    for (view, viewer) in [position.side(), !position.side()].into_iter().enumerate() {
        let mut sums: Vec<i64> = net.bias.iter().map(|&value| value.into()).collect();
        for window in 0..49 {
            let owner =
                |corner: u8| position.owner(Square::new(window % 7 + corner % 2, window / 7 + corner / 2).unwrap());
            let state = (0..4)
                .rev()
                .fold(0, |state, corner| 3 * state + owner(corner).map_or(0, |side| 1 + usize::from(side != viewer)));
            let row = &net.rows[(usize::from(window) * 81 + state) * net.width..];
            sums.iter_mut().zip(row).for_each(|(sum, &value)| *sum += i64::from(value));
        }
        let weights = &net.output[view * net.width..];
        total +=
            sums.iter().zip(weights).map(|(sum, &weight)| sum.clamp(&0, &255).pow(2) * i64::from(weight)).sum::<i64>();
    }
    (total * 400 / (255 * 255 * 64)).clamp(-10_000, 10_000) as i32
}

fn check_net(parts: NetParts) {
    let net = Arc::new(Net::new(parts.clone()).unwrap());
    for (name, level) in simd::available() {
        let (mut evaluator, mut rng) = (NetEvaluator::new(Arc::clone(&net)), rng(2));
        for position in random_game(1) {
            let ply = rng.random_range(0..4);
            let score = dispatch!(level, simd => evaluator.evaluate(simd, &Board::new(simd, position), ply));
            assert_eq!(score, plain_score(&parts, &position), "{name}, width {}, {position}", parts.width);
            assert_eq!(i32::from(Weights::Net(Arc::clone(&net)).evaluate(&position).0), score);
        }
    }
}

#[test]
fn incremental_net_equals_plain_arithmetic_at_every_vector_level() {
    for width in [32, 64, 160] {
        let (mut hidden, mut output) = (rng(3), rng(4));
        check_net(net_parts(width, || hidden.random_range(-50..=50), || output.random_range(-128..=128)));
    }
}

#[test]
fn largest_net_with_the_largest_values_does_not_overflow() {
    check_net(net_parts(MAX_WIDTH, || MAX_HIDDEN, || -MAX_OUTPUT));
}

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
