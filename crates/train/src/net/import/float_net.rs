//! A net in floats, evaluated just as docs/weights.md says. It shares no arithmetic with the engine, which it checks.

use loa_eval::Architecture;
use loa_eval::net::{MAX_REGION, Region};
use loa_rules::{BitBoard, Move, Position, Square};

use crate::net::factors::add;

/// The tensors of the file. Those of a policy are empty if there is none.
pub(super) struct FloatNet {
    pub architecture: Architecture,
    pub rows: Vec<f32>,
    pub bias: Vec<f32>,
    pub output: Vec<f32>,
    pub output_bias: f32,
    pub policy_squares: Vec<f32>,
    pub policy_votes: Vec<f32>,
    pub policy_moves: Vec<f32>,
}

/// What a net makes of one position.
pub(super) struct Evaluation<'a> {
    net: &'a FloatNet,
    position: Position,
    /// For each symmetry, the mover's hidden units and then the other side's.
    hidden: Vec<Vec<f32>>,
}

fn digit([own, opposing]: [BitBoard; 2], square: Square) -> usize {
    usize::from(own.has(square)) + 2 * usize::from(opposing.has(square))
}

fn state(region: &Region, view: [BitBoard; 2]) -> usize {
    region.squares.iter().rev().fold(0, |state, &square| 3 * state + digit(view, square))
}

impl FloatNet {
    pub fn evaluate(&self, position: Position) -> Evaluation<'_> {
        let both_views = |turned: Position| {
            [self.hidden([turned.us(), turned.them()]), self.hidden([turned.them(), turned.us()])].concat()
        };
        let hidden = self.architecture.symmetries().iter().map(|&symmetry| both_views(position.transformed(symmetry)));
        Evaluation { net: self, position, hidden: hidden.collect() }
    }

    fn hidden(&self, view: [BitBoard; 2]) -> Vec<f32> {
        let mut sums = self.bias.clone();
        for region in &self.architecture.inputs().regions {
            add(&mut sums, 1.0, &self.rows[(region.first_input + state(region, view)) * self.bias.len()..]);
        }
        sums.into_iter().map(|sum| sum.clamp(0.0, 1.0)).collect()
    }
}

impl Evaluation<'_> {
    /// The mover's log-odds of winning.
    pub fn value(&self) -> f32 {
        let units = self.hidden.iter().flat_map(|hidden| hidden.iter().zip(&self.net.output));
        self.net.output_bias + units.map(|(hidden, weight)| weight * hidden * hidden).sum::<f32>()
    }

    /// The policy's logit, for a net that has one.
    pub fn logit(&self, mv: Move) -> f32 {
        self.rating(mv.from()) + self.rating(mv.to()) + self.net.policy_moves[64 * mv.from().index() + mv.to().index()]
    }

    fn rating(&self, square: Square) -> f32 {
        let FloatNet { architecture, policy_squares, policy_votes, .. } = self.net;
        let view = [self.position.us(), self.position.them()];
        let mut rating = 0.0;
        for (symmetry, hidden) in architecture.symmetries().iter().zip(&self.hidden) {
            let row = 3 * symmetry.of_square(square).index() + digit(view, square);
            rating += hidden.iter().zip(&policy_squares[row * hidden.len()..]).map(|(a, b)| a * b).sum::<f32>();
        }
        for region in &architecture.inputs().regions {
            if let Some(place) = region.squares.iter().position(|&own| own == square) {
                rating += policy_votes[(region.first_vote_row + state(region, view)) * MAX_REGION + place];
            }
        }
        rating
    }
}
