//! From a game to its samples.

use bytemuck::{Pod, Zeroable};
use loa_rules::{BitBoard, GameRecord, GameResult, Position, Score, Side, Symmetry};

use crate::Filter;

/// A position and what to learn about it. It is five 32-bit words, so a batch can go to a device as it is.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, packed(4))]
pub(crate) struct Sample {
    /// The mover's pieces.
    pub us: u64,
    pub them: u64,
    /// The points that the mover can expect, from 0 to 1.
    pub target: f32,
}

impl Sample {
    #[inline(always)]
    pub fn new(position: &Position, target: f32) -> Self {
        Self { us: position.us().0, them: position.them().0, target }
    }

    /// No evaluator looks at colour, so the mover is always the first player.
    #[inline(always)]
    pub fn position(self) -> Position {
        Position::new(BitBoard(self.us), BitBoard(self.them), Side::First).expect("a sample is made from a position")
    }

    #[inline(always)]
    pub fn transformed(self, symmetry: Symmetry) -> Self {
        let [us, them] = [self.us, self.them].map(|pieces| symmetry.of_squares(BitBoard(pieces)).0);
        Self { us, them, target: self.target }
    }
}

/// Chooses a game's positions and gives each its target.
#[derive(Clone, Copy, Debug)]
pub(super) struct Labeller {
    pub filter: Filter,
    pub result_share: f32,
}

impl Labeller {
    /// Appends the samples of a legal game.
    pub fn label(&self, game: &GameRecord, samples: &mut Vec<Sample>) {
        // A loss on time or by a crash says nothing about the positions before it.
        let result = game.result.filter(|_| !game.ending.is_fault());
        let first_ply = usize::from(game.opening_plies.max(self.filter.skip_plies));
        let mut position = game.start.position();
        for (ply, (&mv, &score)) in game.moves.iter().zip(&game.scores).enumerate() {
            let is_wanted = ply >= first_ply
                && !(self.filter.skip_captures && position.is_capture(mv))
                && score.is_none_or(|score| self.allows(score));
            if let Some(target) = self.target(result, position.side(), score).filter(|_| is_wanted) {
                samples.push(Sample::new(&position, target));
            }
            position = position.play_unchecked(mv);
        }
    }

    fn allows(&self, score: Score) -> bool {
        !(self.filter.skip_decided && score.plies_to_win().is_some())
            && self.filter.max_score.is_none_or(|most| score.0.unsigned_abs() <= most)
    }

    fn target(&self, result: Option<GameResult>, mover: Side, score: Option<Score>) -> Option<f32> {
        match (result.map(|result| result.points_for(mover)), score.map(Score::expected_points)) {
            (Some(points), Some(expected)) => Some(expected + self.result_share * (points - expected)),
            (points, expected) => points.or(expected),
        }
    }
}
