//! The generalised sequential probability ratio test.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{NELO_PER_DEVIATION, Tally, expected_score};

/// A lead beyond this needs no sequential test.
const MAX_BOUND: f64 = 500.0;
const DEFAULT_ERROR_RATE: f64 = 0.05;

/// The scale that a test's bounds are on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum SprtModel {
    /// Normalised Elo: a test's length does not depend on the draw rate or the openings
    #[default]
    #[value(alias = "normalised")]
    Normalized,
    /// Ordinary Elo
    Logistic,
}

impl fmt::Display for SprtModel {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Normalized => "normalized",
            Self::Logistic => "logistic",
        })
    }
}

/// The two leads that a test tells apart.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct EloBounds {
    /// The lead under H0.
    pub elo0: f64,
    /// The greater lead, under H1.
    pub elo1: f64,
}

impl FromStr for EloBounds {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let bounds = text.trim_matches(['[', ']', ' ']).split(',').map(|bound| bound.trim().parse::<f64>().ok());
        match bounds.collect::<Option<Vec<_>>>().as_deref() {
            Some(&[elo0, elo1]) if !(elo0.abs() <= MAX_BOUND && elo1.abs() <= MAX_BOUND) => {
                Err(format!("the bounds must lie between -{MAX_BOUND} and {MAX_BOUND}"))
            }
            Some(&[elo0, elo1]) if elo0 < elo1 => Ok(Self { elo0, elo1 }),
            Some(&[_, _]) => Err("the first bound must be below the second, as in 0,10".into()),
            _ => Err("expected two numbers, as in 0,10".into()),
        }
    }
}

/// The flags that ask for a test.
#[derive(Clone, Debug, Serialize, Deserialize, clap::Args)]
pub struct SprtSettings {
    /// Test whether the first player leads by ELO0 (H0) or by ELO1 (H1)
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    pub sprt: Option<EloBounds>,
    /// The scale of the test's bounds
    #[arg(long, value_name = "MODEL", default_value_t, ignore_case = true)]
    pub sprt_model: SprtModel,
    /// The test's chance of accepting H1 when H0 is true
    #[arg(long, value_name = "RATE", default_value_t = DEFAULT_ERROR_RATE, value_parser = error_rate)]
    pub sprt_alpha: f64,
    /// The test's chance of accepting H0 when H1 is true
    #[arg(long, value_name = "RATE", default_value_t = DEFAULT_ERROR_RATE, value_parser = error_rate)]
    pub sprt_beta: f64,
}

impl Default for SprtSettings {
    fn default() -> Self {
        Self {
            sprt: None,
            sprt_model: SprtModel::default(),
            sprt_alpha: DEFAULT_ERROR_RATE,
            sprt_beta: DEFAULT_ERROR_RATE,
        }
    }
}

impl SprtSettings {
    /// The test, if one was asked for.
    pub fn test(&self) -> Option<Sprt> {
        self.sprt.map(|bounds| Sprt { bounds, model: self.sprt_model, alpha: self.sprt_alpha, beta: self.sprt_beta })
    }
}

fn error_rate(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|rate| (1e-9..0.5).contains(rate)).ok_or("expected a rate above 0 and below 0.5")
}

/// A test of whether a player leads by `elo0` or by `elo1`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sprt {
    /// The two leads.
    #[serde(flatten)]
    pub bounds: EloBounds,
    /// Their scale.
    pub model: SprtModel,
    /// The chance of accepting H1 when H0 is true.
    pub alpha: f64,
    /// The chance of accepting H0 when H1 is true.
    pub beta: f64,
}

/// The hypothesis that a test accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SprtVerdict {
    /// The lead is below `elo1`.
    H0,
    /// The lead is above `elo0`.
    H1,
}

/// Where a test stands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SprtState {
    /// The log-likelihood ratio of H1 to H0.
    pub llr: f64,
    /// `None` until the ratio reaches one of the test's limits.
    pub verdict: Option<SprtVerdict>,
}

impl Sprt {
    /// A test with both error rates at 5%.
    pub fn new(elo0: f64, elo1: f64, model: SprtModel) -> Self {
        Self { bounds: EloBounds { elo0, elo1 }, model, alpha: DEFAULT_ERROR_RATE, beta: DEFAULT_ERROR_RATE }
    }

    /// Wald's limits: the ratios at which H0 and H1 are accepted.
    pub fn llr_limits(&self) -> [f64; 2] {
        [libm::log(self.beta / (1.0 - self.alpha)), libm::log((1.0 - self.beta) / self.alpha)]
    }

    /// Compares the likeliest distribution under H1 with the likeliest under H0: the exact generalised ratio.
    pub fn judge(&self, tally: &Tally) -> SprtState {
        let sample = tally.sample().regularised();
        let misfit = |elo| match self.model {
            SprtModel::Logistic => sample.misfit_of_mean(expected_score(elo)),
            SprtModel::Normalized => sample.misfit_of_lead(elo / NELO_PER_DEVIATION * sample.games_each.sqrt()),
        };
        let llr = if tally.games() == 0 { 0.0 } else { misfit(self.bounds.elo0) - misfit(self.bounds.elo1) };
        let [lower, upper] = self.llr_limits();
        SprtState {
            llr,
            verdict: (llr <= lower).then_some(SprtVerdict::H0).or((llr >= upper).then_some(SprtVerdict::H1)),
        }
    }

    /// How many more pairs the test should take if the players go on as they have.
    ///
    /// The ratio is taken for a Brownian motion, and this is its mean time to either limit.
    pub fn expected_pairs_left(&self, tally: &Tally) -> u64 {
        let SprtState { llr, verdict: None } = self.judge(tally) else { return 0 };
        let pairs = tally.pairs.total() as f64;
        let EloBounds { elo0, elo1 } = self.bounds;
        // A lost pair and a won one keep the spread above 0 while there are few.
        let mut sample = tally.sample();
        sample.counts[0] += 1.0;
        sample.counts[4] += 1.0;
        let spread = match self.model {
            SprtModel::Normalized => (elo1 - elo0) / NELO_PER_DEVIATION * sample.games_each.sqrt(),
            SprtModel::Logistic => (expected_score(elo1) - expected_score(elo0)) / sample.moments().1,
        };
        let variance = spread * spread;
        let drift = llr / (pairs + 1.0);
        let [lower, upper] = self.llr_limits();
        // Mirrored so that the drift is upwards, which keeps the exponentials small.
        let (ahead, behind) = if drift > 0.0 { (upper - llr, llr - lower) } else { (llr - lower, upper - llr) };
        let pull = 2.0 * drift.abs() / variance;
        if pull < 1e-6 {
            return (ahead * behind / variance) as u64;
        }
        let arrives = libm::expm1(-pull * behind) / libm::expm1(-pull * (ahead + behind));
        ((arrives * ahead - (1.0 - arrives) * behind) / drift.abs()) as u64
    }
}
