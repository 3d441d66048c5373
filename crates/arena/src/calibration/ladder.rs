//! Spacing levels evenly, from a beginner's up to `hard`.
//!
//! In each round every rung plays the one below it, and the lowest plays `classic`. That gives a curve of rating by
//! skill, on which each rung moves towards the place where the steps would be equal. The rounds grow longer and the moves
//! smaller (stochastic approximation), so that the games of every round count. Fresh games then measure the result.

use loa_engine::Level;
use loa_jobs::{Progress, Rng};
use rand::RngExt;

use super::matches::{LARGEST_BATCH_PAIRS, Matches, Opponent};
use super::skill::Skill;
use super::trial::{Lead, Trial, pairs_to_measure};
use super::{CalibrationError, CalibrationSettings};
use crate::{Pentanomial, Tally, elo_of_score};

/// The rating of the lowest rung, where `classic` is 0.
pub(super) const BEGINNER_ELO: f64 = -300.0;
/// Where the lowest rung starts out, and the step that is expected before any has been measured.
const FIRST_GUESS: Skill = Skill(-3.0);
const USUAL_STEP: f64 = 220.0;
/// A long step is one-sided and so hard to measure. A short ladder gets unnamed rungs until it has this many steps.
const FEWEST_STEPS: usize = 9;
/// A step that measures less, by bad luck, is taken to be this. The curve then always rises.
const LEAST_STEP: f64 = 5.0;
/// The least lead of `hard` over a beginner that is worth a ladder.
const LEAST_HEIGHT: f64 = 200.0;
/// The rounds, as shares of a full trial. The rough ones only bring the rungs near their places, and are then forgotten.
const ROUGH_ROUNDS: [f64; 2] = [0.03, 0.04];
const FINE_ROUNDS: [f64; 4] = [0.08, 0.15, 0.27, 0.45];
const MEASURING_ROUND: f64 = 0.5;
const FEWEST_PAIRS: u64 = 8;

/// One level of a finished ladder.
pub(super) struct Rung {
    pub skill: Skill,
    /// Its lead over the rung below, or over `classic` if it is the lowest.
    pub step: Lead,
    /// The sum of the steps up to it.
    pub rating: Lead,
}

/// The calibration of one ladder.
pub(super) struct LadderCalibration<'a> {
    matches: &'a mut dyn Matches,
    classic: &'a Opponent,
    tolerance: f64,
    seeds: Rng,
    progress: &'a dyn Progress,
    /// The mean step, as the last round measured it.
    spacing: f64,
    games: u64,
    /// The sum of the rounds that are still to be played.
    trials_left: f64,
}

impl<'a> LadderCalibration<'a> {
    pub fn new(
        matches: &'a mut dyn Matches,
        classic: &'a Opponent,
        settings: &CalibrationSettings,
        progress: &'a dyn Progress,
    ) -> Self {
        let tolerance = settings.tolerance.into();
        let seeds = loa_jobs::rng(settings.seed, "ladder", 0);
        let trials_left = ROUGH_ROUNDS.iter().chain(&FINE_ROUNDS).sum::<f64>() + MEASURING_ROUND;
        Self { matches, classic, tolerance, seeds, progress, spacing: USUAL_STEP, games: 0, trials_left }
    }

    /// This many rungs, weakest first.
    pub fn build(mut self, count: usize) -> Result<Vec<Rung>, CalibrationError> {
        let stride = FEWEST_STEPS.div_ceil(count - 1);
        let steps = stride * (count - 1);
        let hard = Skill::of_depth(Level::HARD_DEPTH);
        let below_hard = (0..steps).map(|step| FIRST_GUESS.towards(hard, step as f64 / steps as f64));
        let mut skills: Vec<_> = below_hard.chain([hard]).collect();
        for share in ROUGH_ROUNDS {
            self.adjust(&mut skills, share, 1.0)?;
        }
        let mut played = 0.0;
        for share in FINE_ROUNDS {
            played += share;
            self.adjust(&mut skills, share, share / played)?;
            let height = self.spacing * steps as f64;
            if height < LEAST_HEIGHT {
                return Err(CalibrationError::NoRoom(BEGINNER_ELO + height));
            }
        }
        self.measure(&skills, stride)
    }

    /// Plays a round, and moves every rung but the top by `gain` times what that round alone suggests.
    fn adjust(&mut self, skills: &mut [Skill], share: f64, gain: f64) -> Result<(), CalibrationError> {
        let leads: Vec<f64> =
            self.play_round(skills, share)?.into_iter().map(|trial| finite_lead(trial.pairs)).collect();
        let steps = (skills.len() - 1) as f64;
        self.spacing = (leads.iter().sum::<f64>() - BEGINNER_ELO) / steps;
        let curve = Curve::new(skills, &leads);
        let spacing = (curve.top() - BEGINNER_ELO).max(0.0) / steps;
        let below_top = skills.len() - 1;
        for (index, skill) in skills[..below_top].iter_mut().enumerate() {
            *skill = skill.towards(curve.skill_at(BEGINNER_ELO + spacing * index as f64), gain);
        }
        Ok(())
    }

    /// Every `stride`th rung, with what fresh games say of it.
    fn measure(&mut self, skills: &[Skill], stride: usize) -> Result<Vec<Rung>, CalibrationError> {
        let mut rungs = Vec::new();
        let mut step = Lead::default();
        let mut rating = Lead::default();
        for (index, trial) in self.play_round(skills, MEASURING_ROUND)?.into_iter().enumerate() {
            let lead = trial.lead(&self.opponent(skills, index))?;
            step = step.followed_by(lead);
            rating = rating.followed_by(lead);
            if index.is_multiple_of(stride) {
                rungs.push(Rung { skill: trial.skill, step: std::mem::take(&mut step), rating });
            }
        }
        Ok(rungs)
    }

    fn opponent(&self, skills: &[Skill], index: usize) -> Opponent {
        let level = |below: usize| Opponent::Level(skills[below].level(), BEGINNER_ELO + self.spacing * below as f64);
        index.checked_sub(1).map_or_else(|| self.classic.clone(), level)
    }

    /// How each rung does against the one below it.
    fn play_round(&mut self, skills: &[Skill], share: f64) -> Result<Vec<Trial>, CalibrationError> {
        let full_trial = pairs_to_measure(self.spacing, self.tolerance) as f64;
        let pairs = ((share * full_trial).ceil() as u64).max(FEWEST_PAIRS);
        self.progress.expect(self.games + (2.0 * self.trials_left * full_trial) as u64 * skills.len() as u64);
        self.progress.status(&format!("steps of about {:.0} Elo", self.spacing));
        self.trials_left -= share;
        let play =
            |(index, &skill)| Ok(Trial { skill, pairs: self.play(skill, &self.opponent(skills, index), pairs)? });
        skills.iter().enumerate().map(play).collect()
    }

    fn play(&mut self, skill: Skill, opponent: &Opponent, pairs: u64) -> Result<Pentanomial, CalibrationError> {
        let mut counts = Pentanomial::default();
        for played in (0..pairs).step_by(LARGEST_BATCH_PAIRS as usize) {
            let batch = LARGEST_BATCH_PAIRS.min(pairs - played);
            counts += self.matches.play(&skill.level(), opponent, batch, self.seeds.random())?;
            self.games += 2 * batch;
            self.progress.advance(2 * batch);
        }
        Ok(counts)
    }
}

/// The lead that some games show. One more game is counted as drawn, so that it is finite even if all were won.
fn finite_lead(pairs: Pentanomial) -> f64 {
    let tally = Tally::from(pairs);
    elo_of_score((tally.points() + 0.5) / (tally.games() + 1) as f64).expect("the score is between 0 and 1")
}

/// Rating by skill: straight lines between the rungs.
struct Curve {
    skills: Vec<Skill>,
    ratings: Vec<f64>,
}

impl Curve {
    /// `leads` has the lowest rung's lead over `classic`, and then each step.
    fn new(skills: &[Skill], leads: &[f64]) -> Self {
        let mut ratings = vec![leads[0]];
        for (below, lead) in leads[1..].iter().enumerate() {
            ratings.push(ratings[below] + lead.max(LEAST_STEP));
        }
        Self { skills: skills.into(), ratings }
    }

    fn top(&self) -> f64 {
        self.ratings[self.ratings.len() - 1]
    }

    /// Below the lowest rung, the curve is taken to go on at its mean slope.
    fn skill_at(&self, rating: f64) -> Skill {
        let last = self.ratings.len() - 1;
        let (low, high) = match self.ratings.partition_point(|&known| known <= rating) {
            0 => (0, last),
            above => (above.min(last) - 1, above.min(last)),
        };
        let share = (rating - self.ratings[low]) / (self.ratings[high] - self.ratings[low]);
        self.skills[low].towards(self.skills[high], share.min(1.0))
    }
}
