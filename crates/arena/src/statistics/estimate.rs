//! An Elo difference and how sure it is.

use std::f64::consts::SQRT_2;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::likelihood::ScoreCounts;
use super::{EloInterval, NELO_PER_DEVIATION, Z_95, elo_of_score};

/// The normal interval is used while its ends are within this share of its half-width from the likelihood's.
const NORMAL_TOLERANCE: f64 = 0.12;
const BISECTIONS: usize = 60;

/// A player's lead over one opponent. A figure that the games do not determine is `None`, never infinite.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    /// The share of the points, from 0 to 1.
    pub score: Option<f64>,
    /// Logistic Elo. A clean sweep has none.
    pub elo: Option<f64>,
    /// The lower end of the 95% interval.
    pub elo_low: Option<f64>,
    /// The upper end of the 95% interval.
    pub elo_high: Option<f64>,
    /// Half the interval's width, unless the counts are too lopsided for one number to describe it.
    pub elo_error95: Option<f64>,
    /// The likelihood of superiority.
    pub los: Option<f64>,
    /// Normalised Elo: the lead measured in standard deviations of the score.
    pub nelo: Option<f64>,
}

impl Estimate {
    pub(super) fn of(sample: &ScoreCounts) -> Self {
        if sample.size() == 0.0 {
            return Self::default();
        }
        let score = sample.moments().0;
        let by_likelihood = [0.0, 1.0].map(|extreme| likelihood_bound(sample, extreme));
        let (mean, deviation) = sample.regularised().moments();
        let standard_error = deviation / sample.regularised().size().sqrt();
        let half_width = Z_95 * standard_error;
        let normal = [mean - half_width, mean + half_width];
        let agrees = |end: usize| (normal[end] - by_likelihood[end]).abs() <= NORMAL_TOLERANCE * half_width;
        match normal.map(elo_of_score) {
            [Some(low), Some(high)] if agrees(0) && agrees(1) => Self {
                score: Some(score),
                elo: elo_of_score(mean),
                elo_low: Some(low),
                elo_high: Some(high),
                elo_error95: Some((high - low) / 2.0),
                los: Some(normal_cdf((mean - 0.5) / standard_error)),
                nelo: normalised_elo(&sample.regularised()),
            },
            _ => Self {
                score: Some(score),
                elo: elo_of_score(score),
                elo_low: elo_of_score(by_likelihood[0]),
                elo_high: elo_of_score(by_likelihood[1]),
                elo_error95: None,
                los: Some(normal_cdf((2.0 * sample.misfit_of_mean(0.5)).max(0.0).sqrt().copysign(score - 0.5))),
                nelo: normalised_elo(sample),
            },
        }
    }
}

/// The Elo and its interval, as in `+55.6 ± 27.7`, `+676.1 [+520.3, +921.0]` or `above +1086.5`.
impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.elo.zip(self.elo_error95) {
            Some((elo, error)) => write!(f, "{elo:+.1} ± {error:.1}"),
            None => write!(f, "{:.1}", EloInterval { elo: self.elo, low: self.elo_low, high: self.elo_high }),
        }
    }
}

/// The score furthest towards `extreme` that a likelihood-ratio test accepts at the 5% level (Wilks' interval).
fn likelihood_bound(sample: &ScoreCounts, extreme: f64) -> f64 {
    let mut accepted = sample.moments().0;
    let mut rejected = extreme;
    if accepted == extreme {
        return extreme;
    }
    for _ in 0..BISECTIONS {
        let score = accepted.midpoint(rejected);
        let fits = 2.0 * sample.misfit_of_mean(score) <= Z_95 * Z_95;
        *(if fits { &mut accepted } else { &mut rejected }) = score;
    }
    accepted
}

fn normalised_elo(sample: &ScoreCounts) -> Option<f64> {
    let (mean, deviation) = sample.moments();
    (deviation > 0.0).then(|| NELO_PER_DEVIATION * (mean - 0.5) / (deviation * sample.games_each.sqrt()))
}

fn normal_cdf(z: f64) -> f64 {
    libm::erfc(-z / SQRT_2) / 2.0
}
