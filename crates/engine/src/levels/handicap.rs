//! Making a level weak in the way that people are: it looks less far ahead, or plays a natural move without a search.

use std::sync::atomic::AtomicBool;

use loa_eval::Weights;
use loa_rules::{Game, Move};

use super::choice::{Noise, draw, sensible_moves};
use crate::{Limits, SearchResult, Searcher};

/// A topic keeps one turn's random draws independent. The topics below [`Move::COUNT`] are those of the moves' noise.
const HASTE_TOPIC: usize = Move::COUNT;
const RANK_TOPIC: usize = Move::COUNT + 1;

/// How a level differs from the plain search, other than in its limits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Handicap {
    /// The largest random bonus that a move's score gets.
    pub noise: u16,
    /// The share of its turns on which it searches one ply less. If that leaves no ply, it plays by instinct: it picks
    /// a natural move without a search.
    pub haste: u16,
    /// The share of the moves, from the most natural one down, among which its instinct picks.
    pub breadth: u16,
    /// Fixes every random choice. One seed serves a whole game, as the position is mixed in.
    pub seed: u64,
}

impl Handicap {
    /// Shares are counted in thousandths.
    pub const WHOLE: u16 = 1000;

    fn noise(self) -> Noise {
        Noise { size: self.noise, seed: self.seed }
    }

    fn is_hasty(self, game: &Game) -> bool {
        draw(game, HASTE_TOPIC, self.seed) % u64::from(Self::WHOLE) < u64::from(self.haste)
    }

    /// One of the most natural of `moves`, each as likely as the next. The bonuses decide between equals.
    fn instinct(self, game: &Game, weights: &Weights, moves: &[Move]) -> Option<Move> {
        let reach = moves.len() as u64 * u64::from(self.breadth.min(Self::WHOLE));
        let rank = draw(game, RANK_TOPIC, self.seed) % reach.max(1) / u64::from(Self::WHOLE);
        let key = |(appeal, &mv)| (appeal, self.noise().bonus(game, mv), mv);
        let keys: Vec<_> = appeals(game, weights, moves).into_iter().zip(moves).map(key).collect();
        // Counting is quick for so few moves, and keeps a sort out of the browser's download.
        let rank_of = |key| keys.iter().filter(|&other| other > key).count() as u64;
        keys.iter().find(|&key| rank_of(key) == rank).map(|&(_, _, mv)| mv)
    }
}

/// How natural each move looks: the policy's logit, or else the static score of the position that it leads to.
fn appeals(game: &Game, weights: &Weights, moves: &[Move]) -> Vec<i32> {
    let position = game.position();
    if weights.has_policy() {
        return weights.logits(position, moves);
    }
    moves.iter().map(|&mv| -i32::from(weights.evaluate(&position.play_unchecked(mv)).0)).collect()
}

impl Searcher {
    /// Searches an unfinished game as a level does. `weights` are those that the searcher was made with.
    pub fn search_as_level(
        &mut self,
        game: &Game,
        weights: &Weights,
        handicap: Handicap,
        limits: &Limits,
        stop: &AtomicBool,
        report: &mut dyn FnMut(&SearchResult),
    ) -> SearchResult {
        let mut candidates = sensible_moves(game);
        let mut limits = *limits;
        if handicap.is_hasty(game) {
            let plies_left = limits.depth.unwrap_or(1).saturating_sub(1);
            if plies_left == 0 {
                candidates = handicap.instinct(game, weights, &candidates).into_iter().collect();
            }
            // A move that instinct chose is still searched, so that it has a score.
            limits.depth = Some(plies_left.max(1));
        }
        self.search_with_noise(game, candidates, handicap.noise(), &limits, stop, report)
    }
}
