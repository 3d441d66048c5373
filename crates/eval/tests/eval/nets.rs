//! Every kind of net against the arithmetic of docs/weights.md, written out plainly.

use std::sync::Arc;

use loa_eval::net::{MAX_OUTPUT, MAX_POLICY, MAX_WIDTH, Region};
use loa_eval::{Architecture, Evaluator, Net, NetEvaluator, NetParts, Weights};
use loa_rules::simd::{self, dispatch};
use loa_rules::{Board, Move, Position, Side, Square, Symmetry};
use rand::RngExt;

use crate::{net_parts, random_game, rng, tied};

fn digit(position: &Position, square: Square, viewer: Side) -> usize {
    position.owner(square).map_or(0, |side| 1 + usize::from(side != viewer))
}

fn state(region: &Region, position: &Position, viewer: Side) -> usize {
    region.squares.iter().rev().fold(0, |state, &square| 3 * state + digit(position, square, viewer))
}

/// The mover's clamped units, and then the other side's.
fn hidden(net: &NetParts, position: &Position) -> Vec<i64> {
    let units = net.bias.len();
    let view = |viewer| {
        let mut sums: Vec<i64> = net.bias.iter().map(|&value| value.into()).collect();
        for region in &net.architecture.inputs().regions {
            let row = &net.rows[(region.first_input + state(region, position, viewer)) * units..];
            sums.iter_mut().zip(row).for_each(|(sum, &value)| *sum += i64::from(value));
        }
        sums.into_iter().map(|sum| sum.clamp(0, 255))
    };
    view(position.side()).chain(view(!position.side())).collect()
}

/// The score, and the logit of each of `moves`.
fn plain(net: &NetParts, position: &Position, moves: &[Move]) -> (i32, Vec<i32>) {
    let symmetries = net.architecture.symmetries();
    let images: Vec<_> = symmetries.iter().map(|&symmetry| hidden(net, &position.transformed(symmetry))).collect();
    let terms = images.iter().flat_map(|image| image.iter().zip(&net.output));
    let total = terms.map(|(unit, &weight)| unit * unit * i64::from(weight)).sum::<i64>() + i64::from(net.output_bias);
    let score = (total * 400 / i64::from(net.architecture.output_bias_scale())).clamp(-10_000, 10_000) as i32;

    let score_of = |square: Square| {
        let mut weighted = 0;
        for (symmetry, image) in symmetries.iter().zip(&images) {
            let row = 3 * symmetry.of_square(square).index() + digit(position, square, position.side());
            let weights = &net.policy.squares[row * image.len()..];
            weighted += image.iter().zip(weights).map(|(unit, &weight)| unit * i64::from(weight)).sum::<i64>();
        }
        let votes = net.architecture.inputs().regions.iter().filter_map(|region| {
            let place = region.squares.iter().position(|&other| other == square)?;
            Some(i32::from(
                net.policy.votes[(region.first_vote_row + state(region, position, position.side())) * 8 + place],
            ))
        });
        weighted.div_euclid(256) as i32 + votes.sum::<i32>()
    };
    let logit = |mv: &Move| score_of(mv.from()) + score_of(mv.to()) + i32::from(net.policy.moves[mv.index()]);
    (score, moves.iter().map(|mv| if net.architecture.policy { logit(mv) } else { 0 }).collect())
}

fn check_net(parts: NetParts) {
    let net = Arc::new(Net::new(parts).unwrap());
    let weights = Weights::Net(Arc::clone(&net));
    let mut evaluators: Vec<_> =
        simd::available().into_iter().map(|level| (level, NetEvaluator::new(Arc::clone(&net)))).collect();
    let mut rng = rng(2);
    for position in random_game(1) {
        let moves = position.legal_moves();
        let expected = plain(net.parts(), &position, &moves);
        assert_eq!((weights.evaluate(&position).0.into(), weights.logits(&position, &moves)), expected);
        let ply = rng.random_range(0..4);
        for &mut ((name, level), ref mut evaluator) in &mut evaluators {
            let score = dispatch!(level, simd => evaluator.evaluate(simd, &Board::new(simd, position), ply));
            dispatch!(level, simd => evaluator.rate_moves(simd, &position, ply, &moves));
            let logits = moves.iter().map(|&mv| evaluator.logit(ply, mv)).collect();
            assert_eq!((score, logits), expected, "{name}, {}, {position}", net.architecture());
        }
    }
}

fn random_net(architecture: Architecture) -> NetParts {
    let mut hidden = rng(3);
    let mut output = rng(4);
    net_parts(architecture, || hidden.random_range(-50..=50), || output.random_range(-128..=128))
}

#[test]
fn incremental_net_equals_plain_arithmetic_at_every_vector_level() {
    for architecture in [
        Architecture::windows(32),
        Architecture { policy: true, ..Architecture::windows(224) },
        Architecture { tied: false, ..tied("lines", 32) },
        tied("lines", 128),
        tied("windows,lines", 256),
    ] {
        check_net(random_net(architecture));
    }
}

#[test]
fn largest_nets_with_the_largest_values_do_not_overflow() {
    for architecture in [Architecture::windows(MAX_WIDTH), tied("windows", MAX_WIDTH), tied("windows,lines", 128)] {
        let mut parts = net_parts(architecture, || architecture.max_hidden(), || -MAX_OUTPUT);
        parts.policy.squares.fill(MAX_POLICY);
        check_net(parts);
    }
}

#[test]
fn tied_net_scores_every_symmetry_alike() {
    let weights = Weights::from(Net::new(random_net(tied("lines", 128))).unwrap());
    for position in random_game(2) {
        for symmetry in Symmetry::ALL {
            assert_eq!(weights.evaluate(&position.transformed(symmetry)), weights.evaluate(&position), "{position}");
        }
    }
}

#[test]
fn regions_are_numbered_as_the_manual_says() {
    let inputs = tied("windows,lines", 128).inputs();
    let squares = |region: usize| format!("{:?}", inputs.regions[region].squares);
    assert_eq!((inputs.regions.len(), inputs.count, inputs.vote_rows), (49 + 42, 3969 + 131_202, 81 + 9837));
    assert_eq!(squares(8), "[b2, c2, b3, c3]");
    assert_eq!(squares(49 + 9), "[b1, b2, b3, b4, b5, b6, b7, b8]");
    assert_eq!([squares(49 + 16), squares(49 + 28)], ["[a7, b8]", "[g1, h2]"]);
    assert_eq!([squares(49 + 29), squares(49 + 41)], ["[b1, a2]", "[h7, g8]"]);
}
