//! Random moves after the opening.

use std::fmt;
use std::str::FromStr;

use loa_jobs::Rng;
use loa_rules::{Game, Move, Score};
use rand::RngExt;
use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};

/// A mover with a higher score than this is well ahead.
const WELL_AHEAD: Score = Score(300);

/// The chance that a side which is well ahead plays a random move.
///
/// It gives a dataset more balanced positions and fewer one-sided ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Exploration(f64);

impl Exploration {
    pub(crate) fn is_off(&self) -> bool {
        self.0 == 0.0
    }

    /// The random move to play, if any. A proven win is always played out, so that endings are learnt too.
    pub(crate) fn deviation(self, game: &Game, score: Score, rng: &mut Rng) -> Option<Move> {
        let may_explore = !self.is_off() && score.0 > WELL_AHEAD.0 && score.plies_to_win().is_none();
        if may_explore && rng.random::<f64>() < self.0 { game.legal_moves().choose(rng).copied() } else { None }
    }
}

impl FromStr for Exploration {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let chance = text.parse().ok().filter(|chance| (0.0..=1.0).contains(chance));
        chance.map(Self).ok_or("use a chance from 0 to 1, such as 0.25")
    }
}

impl fmt::Display for Exploration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
