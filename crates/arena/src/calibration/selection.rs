//! Choosing a level, and then measuring it.
//!
//! A level gets the least depth that is strong enough, and then the noise that brings it down to its goal, found by
//! bisection. The games that chose it flatter it, so its strength is measured on a fixed number of others.

use loa_engine::Level;
use loa_jobs::Progress;
use rand::RngExt;

use super::CalibrationError;
use super::matches::{Matches, Opponent};
use super::trial::{Comparison, Goal, Lead, Trial};
use crate::Pentanomial;

/// Deeper levels would keep a phone's user waiting.
pub(super) const MAX_DEPTH: u8 = 10;
/// The widest lead that is measured in one step. Beyond it, too few games are lost to tell settings apart.
const LONGEST_STEP: f64 = 600.0;
/// A bisection that a freak result led astray is tried again, on other games.
const ATTEMPTS: u64 = 3;
const FIRST_BATCH_PAIRS: u64 = 24;
const LARGEST_BATCH_PAIRS: u64 = 256;

/// What a trial's games are for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    /// To accept a candidate, or to drop it as soon as it is clearly off.
    Choosing { attempt: u64 },
    /// To say how strong the chosen level is. Nothing depends on how they go.
    Measuring,
}

/// The calibration of one level.
pub(super) struct Selection<'a> {
    matches: &'a mut dyn Matches,
    seed: u64,
    progress: &'a dyn Progress,
    games: u64,
}

impl<'a> Selection<'a> {
    pub fn new(matches: &'a mut dyn Matches, seed: u64, progress: &'a dyn Progress) -> Self {
        Self { matches, seed, progress, games: 0 }
    }

    /// A level that is `elo` ahead of `anchor`, and its measured lead. A long lead is reached in equal steps, each
    /// measured against the one below.
    pub fn climb(&mut self, anchor: &Opponent, elo: f64, tolerance: f64) -> Result<(Level, Lead), CalibrationError> {
        let steps = (elo / LONGEST_STEP).ceil().max(1.0);
        let mut opponent = anchor.clone();
        let mut reached = Lead::default();
        let mut least_depth = 1;
        let mut step = 1.0;
        loop {
            let lead = elo * step / steps - reached.elo;
            let goal = Goal { opponent: &opponent, lead, tolerance: tolerance / steps.sqrt() };
            let level = self.choose(&goal, least_depth)?;
            let measured = self.try_out(level, &goal, Purpose::Measuring)?;
            let lead = measured.lead().ok_or_else(|| CalibrationError::Unsettled(measured.describe(&goal)))?;
            reached = reached.followed_by(lead);
            if step == steps {
                return Ok((measured.level, reached));
            }
            least_depth = measured.level.depth.unwrap_or(1);
            opponent = Opponent::Level(measured.level, reached.elo);
            step += 1.0;
        }
    }

    fn choose(&mut self, goal: &Goal, least_depth: u8) -> Result<Level, CalibrationError> {
        let mut depth = least_depth;
        loop {
            let trial = self.try_candidate(depth, Level::SLIGHT_NOISE, goal, 0)?;
            match trial.compare(goal) {
                Comparison::Near => return Ok(trial.level),
                Comparison::Stronger => return self.choose_noise(goal, depth),
                Comparison::Weaker if depth == MAX_DEPTH => {
                    return Err(CalibrationError::TooStrong(trial.describe(goal)));
                }
                Comparison::Weaker => depth += 1,
            }
        }
    }

    /// Strength falls about evenly with the logarithm of the noise, so that is what is bisected.
    fn choose_noise(&mut self, goal: &Goal, depth: u8) -> Result<Level, CalibrationError> {
        /// Two amounts of noise that are this close in ratio play alike.
        const NARROWEST: f64 = 1.04;
        let mut trial = self.try_candidate(depth, Level::MAX_NOISE, goal, 0)?;
        match trial.compare(goal) {
            Comparison::Near => return Ok(trial.level),
            Comparison::Stronger => return Err(CalibrationError::TooWeak(trial.describe(goal))),
            Comparison::Weaker => {}
        }
        for attempt in 0..ATTEMPTS {
            let mut stronger = f64::from(Level::SLIGHT_NOISE);
            let mut weaker = f64::from(Level::MAX_NOISE);
            while weaker / stronger > NARROWEST {
                let noise = (stronger * weaker).sqrt();
                trial = self.try_candidate(depth, noise.round() as u16, goal, attempt)?;
                match trial.compare(goal) {
                    Comparison::Near => return Ok(trial.level),
                    Comparison::Stronger => stronger = noise,
                    Comparison::Weaker => weaker = noise,
                }
            }
        }
        Err(CalibrationError::Unsettled(trial.describe(goal)))
    }

    fn try_candidate(&mut self, depth: u8, noise: u16, goal: &Goal, attempt: u64) -> Result<Trial, CalibrationError> {
        self.try_out(Level::at_depth("level", depth, noise), goal, Purpose::Choosing { attempt })
    }

    fn try_out(&mut self, level: Level, goal: &Goal, purpose: Purpose) -> Result<Trial, CalibrationError> {
        let label = format!("depth {}, noise {}", level.depth.unwrap_or_default(), level.noise);
        let (activity, attempt, full_trials_left) = match purpose {
            Purpose::Choosing { attempt } => ("trying", attempt, 2),
            Purpose::Measuring => ("measuring", 0, 1),
        };
        // Other openings for every trial, so that no luck is shared, and none that `loa arena` plays by default.
        let mut seeds =
            loa_jobs::rng(self.seed, &format!("{activity} {label} against {}", goal.opponent.name()), attempt);
        self.progress.expect(self.games.saturating_add(goal.pairs().saturating_mul(2 * full_trials_left)));

        let mut trial = Trial { level, pairs: Pentanomial::default() };
        let mut played = 0;
        while played < goal.pairs() && (purpose == Purpose::Measuring || !trial.is_clearly_off(goal)) {
            let pairs = (played / 2).clamp(FIRST_BATCH_PAIRS, LARGEST_BATCH_PAIRS).min(goal.pairs() - played);
            trial.pairs += self.matches.play(&trial.level, goal.opponent, pairs, seeds.random())?;
            played += pairs;
            self.games += 2 * pairs;
            self.progress.advance(2 * pairs);
            self.progress.status(&format!("{activity} {label}: {}, wanted {:+.0}", trial.pairs.estimate(), goal.lead));
        }
        Ok(trial)
    }
}
