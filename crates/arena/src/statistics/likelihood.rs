//! How well a hypothesis about the score can explain the counts: the constrained multinomial likelihood.
//!
//! Among the distributions under which some `g(score)` has mean 0, the likeliest gives an outcome the probability
//! `frequency / (1 + tilt × g)`, where `tilt` is a Lagrange multiplier. Every function here reduces to finding it.

use std::array::from_fn;

/// The mean score of a game in each kind of pair.
const SCORES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];
/// What fishtest puts in place of an empty count.
const EMPTY_COUNT: f64 = 0.001;
const MAX_STEPS: usize = 200;

/// Independent observations, counted by score.
#[derive(Clone, Copy, Debug)]
pub(super) struct ScoreCounts {
    pub counts: [f64; 5],
    /// 2 for pairs and 1 for single games.
    pub games_each: f64,
}

impl ScoreCounts {
    pub fn size(&self) -> f64 {
        self.counts.iter().sum()
    }

    /// The mean and standard deviation of an observation's score.
    pub fn moments(&self) -> (f64, f64) {
        let average = |values: [f64; 5]| self.sum(values) / self.size();
        let mean = average(SCORES);
        (mean, average(SCORES.map(|score| (score - mean) * (score - mean))).sqrt())
    }

    /// The sample with no outcome left impossible.
    pub fn regularised(self) -> Self {
        Self { counts: self.counts.map(|count| count.max(EMPTY_COUNT)), ..self }
    }

    /// The log-likelihood that is lost by supposing the true score to be `mean`, strictly between 0 and 1.
    pub fn misfit_of_mean(&self, mean: f64) -> f64 {
        self.misfit(self.shrinkage(SCORES.map(|score| score - mean)))
    }

    /// The log-likelihood that is lost by supposing the true score to be `lead` standard deviations above ½.
    ///
    /// That constraint is not linear, so it is replaced by its tangent at the last fit until the fit stands still.
    /// The first fit, of wins and losses alone, meets the constraint, which makes every tangent solvable.
    pub fn misfit_of_lead(&self, lead: f64) -> f64 {
        let mut deviation = 0.5 / (1.0 + lead * lead).sqrt();
        let mut mean = 0.5 + lead * deviation;
        let mut shrinkage = [1.0; 5];
        for _ in 0..MAX_STEPS {
            let spread = |score: f64| (deviation + (score - mean) * (score - mean) / deviation) / 2.0;
            shrinkage = self.shrinkage(SCORES.map(|score| score - 0.5 - lead * spread(score)));
            let fit = Self { counts: from_fn(|kind| self.counts[kind] / shrinkage[kind]), ..*self }.moments();
            let change = (fit.0 - mean).abs() + (fit.1 - deviation).abs();
            (mean, deviation) = fit;
            if change < 1e-10 {
                break;
            }
        }
        self.misfit(shrinkage)
    }

    fn misfit(&self, shrinkage: [f64; 5]) -> f64 {
        self.sum(shrinkage.map(libm::log))
    }

    /// The sum of `values` over the observations. Outcomes that never happened add nothing, even if infinite.
    fn sum(&self, values: [f64; 5]) -> f64 {
        self.counts.iter().zip(values).filter(|(count, _)| **count > 0.0).map(|(count, value)| count * value).sum()
    }

    /// `1 + tilt × g` for each outcome, by Newton's method kept within a bracket. `g` must take both signs.
    ///
    /// The tilt ends at the bracket's edge when the best fit gives weight to an outcome that never happened.
    fn shrinkage(&self, g: [f64; 5]) -> [f64; 5] {
        let mut low = -1.0 / g.into_iter().fold(f64::MIN, f64::max);
        let mut high = -1.0 / g.into_iter().fold(f64::MAX, f64::min);
        let mut tilt = 0.0;
        for _ in 0..MAX_STEPS {
            let ratios = g.map(|g| g / (1.0 + tilt * g));
            let slope = self.sum(ratios);
            let newton = tilt + slope / self.sum(ratios.map(|ratio| ratio * ratio));
            *(if slope > 0.0 { &mut low } else { &mut high }) = tilt;
            let next = if (low..=high).contains(&newton) { newton } else { low.midpoint(high) };
            if slope == 0.0 || (next - tilt).abs() <= 1e-15 * (1.0 + tilt.abs()) {
                break;
            }
            // A step onto the bracket's first edges would make an outcome's probability infinite.
            tilt = if g.iter().all(|g| 1.0 + next * g > 0.0) { next } else { low.midpoint(high) };
        }
        g.map(|g| 1.0 + tilt * g)
    }
}
