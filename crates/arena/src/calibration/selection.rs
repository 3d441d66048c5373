//! Choosing a level, and then measuring it.
//!
//! A level gets the least depth that is strong enough, and then the skill just below that which meets its goal, found by
//! bisection. The games that chose it flatter it, so its strength is measured on a fixed number of others.

use loa_engine::Level;
use loa_jobs::Progress;
use rand::RngExt;

use super::CalibrationError;
use super::matches::{LARGEST_BATCH_PAIRS, Matches, Opponent};
use super::skill::Skill;
use super::trial::{Comparison, Lead, Trial, WantedLead};
use crate::Pentanomial;

/// Deeper levels would keep a phone's user waiting.
pub(super) const MAX_DEPTH: u8 = 10;
/// The widest lead that is measured in one step. Beyond it, too few games are lost to tell settings apart.
const LONGEST_STEP: f64 = 600.0;
/// A bisection that a freak result led astray is tried again, on other games.
const ATTEMPTS: u64 = 3;
const FIRST_BATCH_PAIRS: u64 = 24;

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
            let goal = WantedLead { opponent: &opponent, lead, tolerance: tolerance / steps.sqrt() };
            let skill = self.choose(&goal, least_depth)?;
            let measured = self.try_out(skill, &goal, Purpose::Measuring)?;
            reached = reached.followed_by(measured.lead(&opponent)?);
            if step == steps {
                return Ok((skill.level(), reached));
            }
            least_depth = skill.depth();
            opponent = Opponent::Level(skill.level(), reached.elo);
            step += 1.0;
        }
    }

    fn choose(&mut self, goal: &WantedLead, least_depth: u8) -> Result<Skill, CalibrationError> {
        let mut depth = least_depth;
        loop {
            let trial = self.try_candidate(Skill::of_depth(depth), goal, 0)?;
            match trial.compare(goal) {
                Comparison::Near => return Ok(trial.skill),
                Comparison::Stronger if depth == 1 => return self.choose_below(goal, trial),
                Comparison::Stronger => return self.bisect(goal, Skill::of_depth(depth - 1), trial),
                Comparison::Weaker if depth == MAX_DEPTH => {
                    return Err(CalibrationError::TooStrong(trial.describe(goal.opponent)));
                }
                Comparison::Weaker => depth += 1,
            }
        }
    }

    /// Any skill down to the lowest may be the one, if even that is not too strong.
    fn choose_below(&mut self, goal: &WantedLead, too_strong: Trial) -> Result<Skill, CalibrationError> {
        let trial = self.try_candidate(Skill::LOWEST, goal, 0)?;
        match trial.compare(goal) {
            Comparison::Near => Ok(trial.skill),
            Comparison::Stronger => Err(CalibrationError::TooWeak(trial.describe(goal.opponent))),
            Comparison::Weaker => self.bisect(goal, trial.skill, too_strong),
        }
    }

    fn bisect(&mut self, goal: &WantedLead, too_weak: Skill, too_strong: Trial) -> Result<Skill, CalibrationError> {
        /// Two skills that are this close play alike.
        const NARROWEST: f64 = 0.01;
        let ceiling = too_strong.skill;
        let mut trial = too_strong;
        for attempt in 0..ATTEMPTS {
            // The freak result may have been at one of the two ends.
            let slack = attempt as f64;
            let mut weaker = Skill((too_weak.0 - slack).max(Skill::LOWEST.0));
            let mut stronger = Skill((ceiling.0 + slack).min(MAX_DEPTH.into()));
            while stronger.0 - weaker.0 > NARROWEST {
                trial = self.try_candidate(weaker.towards(stronger, 0.5), goal, attempt)?;
                match trial.compare(goal) {
                    Comparison::Near => return Ok(trial.skill),
                    Comparison::Stronger => stronger = trial.skill,
                    Comparison::Weaker => weaker = trial.skill,
                }
            }
        }
        Err(CalibrationError::Unsettled(trial.describe(goal.opponent)))
    }

    fn try_candidate(&mut self, skill: Skill, goal: &WantedLead, attempt: u64) -> Result<Trial, CalibrationError> {
        self.try_out(skill, goal, Purpose::Choosing { attempt })
    }

    fn try_out(&mut self, skill: Skill, goal: &WantedLead, purpose: Purpose) -> Result<Trial, CalibrationError> {
        let level = skill.level();
        let label = level.to_string();
        let (activity, attempt, full_trials_left) = match purpose {
            Purpose::Choosing { attempt } => ("trying", attempt, 2),
            Purpose::Measuring => ("measuring", 0, 1),
        };
        // Other openings for every trial, so that no luck is shared, and none that `loa arena` plays by default.
        let mut seeds =
            loa_jobs::rng(self.seed, &format!("{activity} {label} against {}", goal.opponent.name()), attempt);
        self.progress.expect(self.games.saturating_add(goal.pairs().saturating_mul(2 * full_trials_left)));

        let mut trial = Trial { skill, pairs: Pentanomial::default() };
        let mut played = 0;
        while played < goal.pairs() && (purpose == Purpose::Measuring || !trial.is_clearly_off(goal)) {
            let pairs = (played / 2).clamp(FIRST_BATCH_PAIRS, LARGEST_BATCH_PAIRS).min(goal.pairs() - played);
            trial.pairs += self.matches.play(&level, goal.opponent, pairs, seeds.random())?;
            played += pairs;
            self.games += 2 * pairs;
            self.progress.advance(2 * pairs);
            self.progress.status(&format!("{activity} {label}: {}, wanted {:+.0}", trial.pairs.estimate(), goal.lead));
        }
        Ok(trial)
    }
}
