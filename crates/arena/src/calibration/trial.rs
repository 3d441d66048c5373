//! One candidate's match, played for as long as it takes to judge it.

use loa_engine::Level;
use loa_jobs::{Context, Silent};
use loa_referee::Entrant;
use rand::RngExt;

use super::{CalibrationError, Calibrator};
use crate::statistics::{ELO_PER_LOGIT, Z_95};
use crate::{Arena, ArenaSettings, MatchEnd, Pentanomial, expected_score};

const FIRST_BATCH_PAIRS: u64 = 24;
const LARGEST_BATCH_PAIRS: u64 = 256;
/// An opponent may lose one game in this many by a fault.
const GAMES_A_FAULT: u64 = 20;

/// The lead that a level should have over an opponent.
pub(super) struct Goal<'a> {
    pub opponent: &'a Entrant,
    pub lead: f64,
    pub tolerance: f64,
}

impl Goal<'_> {
    /// How far from the goal a level's interval may reach.
    fn reach(&self) -> f64 {
        /// The rest of the tolerance allows for stopping at the first interval that fits.
        const SHARE_OF_TOLERANCE: f64 = 0.7;
        self.tolerance * SHARE_OF_TOLERANCE
    }

    /// About how many games it takes to show that a level is near, for the time left.
    fn games_to_settle(&self) -> u64 {
        /// A level is seldom right on the goal, so its interval must be narrower than the reach.
        const SHARE_OF_REACH: f64 = 0.75;
        let score = expected_score(self.lead);
        ((Z_95 * ELO_PER_LOGIT / (SHARE_OF_REACH * self.reach())).powi(2) / (score * (1.0 - score))) as u64
    }
}

pub(super) enum Verdict {
    Weaker,
    Near,
    Stronger,
}

pub(super) struct Trial {
    pub level: Level,
    pairs: Pentanomial,
}

impl Trial {
    /// `None` while more games are needed.
    pub fn verdict(&self, goal: &Goal) -> Option<Verdict> {
        let (estimate, reach) = (self.pairs.estimate(), goal.reach());
        let low = estimate.elo_low.unwrap_or(f64::NEG_INFINITY) - goal.lead;
        let high = estimate.elo_high.unwrap_or(f64::INFINITY) - goal.lead;
        if -reach <= low && high <= reach {
            Some(Verdict::Near)
        } else if low > 0.0 {
            Some(Verdict::Stronger)
        } else {
            (high < 0.0).then_some(Verdict::Weaker)
        }
    }

    /// The lead and half its 95% interval, of a level that is near its goal.
    pub fn lead_and_error(&self) -> (f64, f64) {
        let estimate = self.pairs.estimate();
        let [lead, low, high] = [estimate.elo, estimate.elo_low, estimate.elo_high].map(Option::unwrap_or_default);
        (lead, (high - low) / 2.0)
    }

    pub fn games(&self) -> u64 {
        2 * self.pairs.total()
    }

    pub fn describe(&self, opponent: &str) -> String {
        format!("{} Elo against {opponent}, {} games", self.pairs.estimate(), self.games())
    }
}

impl Calibrator<'_> {
    /// Plays `level` until there is a verdict. Each `attempt` has games of its own.
    pub(super) fn try_out(&mut self, level: Level, goal: &Goal, attempt: u64) -> Result<Trial, CalibrationError> {
        let (player, depth) = (self.player.at_level(&level), level.depth.unwrap_or_default());
        let label = format!("depth {depth}, noise {}", level.noise);
        // Other openings for every candidate, so that no luck is shared, and none that `loa arena` plays by default.
        let mut seeds = loa_jobs::rng(self.settings.seed, &format!("calibration at {label}"), attempt);
        let mut trial = Trial { level, pairs: Pentanomial::default() };
        while trial.verdict(goal).is_none() {
            let pairs = (trial.pairs.total() / 2).clamp(FIRST_BATCH_PAIRS, LARGEST_BATCH_PAIRS);
            let left = goal.games_to_settle().saturating_sub(trial.games()).max(2 * pairs);
            self.context.progress.expect(self.games.saturating_add(left));
            trial.pairs += self.play_batch([player.clone(), goal.opponent.clone()], pairs, seeds.random())?;
            self.games += 2 * pairs;
            self.context.progress.advance(2 * pairs);
            self.context.progress.status(&format!("{label}: {}, wanted {:+.0}", trial.pairs.estimate(), goal.lead));
        }
        Ok(trial)
    }

    fn play_batch(&mut self, players: [Entrant; 2], pairs: u64, seed: u64) -> Result<Pentanomial, CalibrationError> {
        let mut settings = ArenaSettings { pairs: Some(pairs), ..loa_jobs::defaults() };
        (settings.conditions.seed, settings.conditions.game) = (seed, self.settings.game.clone());
        let arena = Arena::new(&players, None, &settings)?;
        let key = loa_jobs::hash_bytes(format!("{pairs} {}", arena.identity()).as_bytes());
        if let Some(counts) = self.journal.get(&key) {
            return Ok(counts);
        }
        let quiet = Context { progress: std::sync::Arc::new(Silent), ..self.context.clone() };
        let summary = arena.play(&mut Vec::new(), &quiet)?;
        if summary.finish == Some(MatchEnd::Stopped) {
            return Err(CalibrationError::Stopped);
        }
        let faults = summary.players.iter().flat_map(|player| player.faults.values()).sum();
        if faults * GAMES_A_FAULT > 2 * pairs {
            return Err(CalibrationError::Faulty { player: players[1].name().into(), faults, games: 2 * pairs });
        }
        let counts = summary.duel.map(|duel| duel.tally.pairs).unwrap_or_default();
        self.journal.note(key, counts)?;
        Ok(counts)
    }
}
