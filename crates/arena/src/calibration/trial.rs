//! What a candidate's games say of it.

use super::CalibrationError;
use super::matches::Opponent;
use super::skill::Skill;
use crate::statistics::{ELO_PER_LOGIT, Z_95};
use crate::{Pentanomial, expected_score};

/// Half the 95% interval of a full trial, as a share of the tolerance.
const PRECISION: f64 = 0.45;
/// How far from its goal a candidate may score, as a share of the tolerance. The rest allows for the trial's error.
const NEAR: f64 = 0.35;
/// However wide the tolerance, half an interval is at most this. The weaker player then scores some 25 points, which
/// are enough for the interval to be about symmetric.
const WIDEST_ERROR: f64 = 70.0;

/// The lead that a level should have over an opponent.
pub(super) struct WantedLead<'a> {
    pub opponent: &'a Opponent,
    pub lead: f64,
    pub tolerance: f64,
}

impl WantedLead<'_> {
    /// The pairs of a full trial. They are fixed before any is played, so that no run of luck can end one.
    pub fn pairs(&self) -> u64 {
        pairs_to_measure(self.lead, self.tolerance)
    }
}

/// The pairs that measure a lead of about this size well enough for the tolerance.
pub(super) fn pairs_to_measure(lead: f64, tolerance: f64) -> u64 {
    let score = expected_score(lead);
    let error = (PRECISION * tolerance).min(WIDEST_ERROR);
    let games = (Z_95 * ELO_PER_LOGIT / error).powi(2) / (score * (1.0 - score));
    (games / 2.0).ceil() as u64
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Comparison {
    Weaker,
    Near,
    Stronger,
}

/// A level, and how its pairs have ended so far.
pub(super) struct Trial {
    pub skill: Skill,
    pub pairs: Pentanomial,
}

impl Trial {
    /// Where its score lies from the goal. Only that of a full trial shows that a level is near.
    pub fn compare(&self, goal: &WantedLead) -> Comparison {
        let score = self.pairs.estimate().score.unwrap_or_default();
        let reach = NEAR * goal.tolerance;
        if score > expected_score(goal.lead + reach) {
            Comparison::Stronger
        } else if score < expected_score(goal.lead - reach) {
            Comparison::Weaker
        } else {
            Comparison::Near
        }
    }

    /// Whether it is so far from the goal that its trial need not be finished.
    pub fn is_clearly_off(&self, goal: &WantedLead) -> bool {
        let estimate = self.pairs.estimate();
        let is_above = estimate.elo_low.is_some_and(|low| low > goal.lead);
        let is_below = estimate.elo_high.is_some_and(|high| high < goal.lead);
        (is_above || is_below) && self.compare(goal) != Comparison::Near
    }

    /// Its lead, unless one side won every game.
    pub fn lead(&self, opponent: &Opponent) -> Result<Lead, CalibrationError> {
        let estimate = self.pairs.estimate();
        let (Some(elo), Some(low), Some(high)) = (estimate.elo, estimate.elo_low, estimate.elo_high) else {
            return Err(CalibrationError::Unsettled(self.describe(opponent)));
        };
        Ok(Lead { elo, error: (high - low) / 2.0, games: 2 * self.pairs.total(), steps: 1 })
    }

    pub fn describe(&self, opponent: &Opponent) -> String {
        format!("{} Elo against {}, {} games", self.pairs.estimate(), opponent.name(), 2 * self.pairs.total())
    }
}

/// A measured lead, over one opponent or along a chain of them.
#[derive(Clone, Copy, Default)]
pub(super) struct Lead {
    pub elo: f64,
    /// Half the 95% interval.
    pub error: f64,
    games: u64,
    steps: u32,
}

impl Lead {
    /// This lead and a further one. Their errors add in quadrature.
    pub fn followed_by(self, next: Self) -> Self {
        Self {
            elo: self.elo + next.elo,
            error: libm::hypot(self.error, next.error),
            games: self.games + next.games,
            steps: self.steps + next.steps,
        }
    }

    pub fn describe(&self, opponent: &str) -> String {
        let Self { elo, error, games, steps } = self;
        let chain = if *steps > 1 { format!(", in {steps} steps") } else { String::new() };
        format!("{elo:+.0} ± {error:.0} Elo against {opponent}{chain}, {games} games")
    }
}
