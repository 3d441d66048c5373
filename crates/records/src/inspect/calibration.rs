//! How well scores predict results.

use std::fmt;

use loa_rules::Score;
use loa_wording::grouped;
use serde::Serialize;

/// The scores at which one band ends and the next begins, for a mover who is ahead. Those behind mirror them.
const EDGES: [i32; 6] = [50, 150, 300, 600, 1200, Score::PROVEN];
const BANDS: usize = 2 * EDGES.len() + 1;
/// A wrong proof would otherwise cost without limit.
const LEAST_CHANCE: f32 = 1e-4;

/// Sums over scored positions of finished games.
#[derive(Clone, Default)]
pub(super) struct Sums {
    /// Positions, expected points and actual points.
    bands: [(u64, f64, f64); BANDS],
    loss: f64,
    /// Positions of decisive games whose score is not 0, and those of them where it favours the winner.
    calls: (u64, u64),
}

impl Sums {
    pub fn add(&mut self, score: Score, points: f32) {
        let expected = score.expected_points().clamp(LEAST_CHANCE, 1.0 - LEAST_CHANCE);
        let steps = EDGES.iter().filter(|&&edge| i32::from(score.0).abs() >= edge).count();
        let band = &mut self.bands[if score.0 < 0 { EDGES.len() - steps } else { EDGES.len() + steps }];
        *band = (band.0 + 1, band.1 + f64::from(expected), band.2 + f64::from(points));
        self.loss -= f64::from(points * expected.ln() + (1.0 - points) * (1.0 - expected).ln());
        if score.0 != 0 && points != 0.5 {
            self.calls = (self.calls.0 + 1, self.calls.1 + u64::from((score.0 > 0) == (points > 0.5)));
        }
    }

    pub fn merge(&mut self, other: &Sums) {
        for (own, other) in self.bands.iter_mut().zip(other.bands) {
            *own = (own.0 + other.0, own.1 + other.1, own.2 + other.2);
        }
        self.loss += other.loss;
        self.calls = (self.calls.0 + other.calls.0, self.calls.1 + other.calls.1);
    }

    pub fn calibration(&self) -> Option<ScoreAccuracy> {
        let positions: u64 = self.bands.iter().map(|band| band.0).sum();
        let bands =
            self.bands.iter().enumerate().filter(|(_, band)| band.0 > 0).map(|(index, &(count, expected, actual))| {
                Band {
                    scores: band_name(index),
                    positions: count,
                    expected: expected / count as f64,
                    actual: actual / count as f64,
                }
            });
        (positions > 0).then(|| ScoreAccuracy {
            log_loss: self.loss / positions as f64,
            favours_winner: (self.calls.0 > 0).then(|| self.calls.1 as f64 / self.calls.0 as f64),
            bands: bands.rev().collect(),
        })
    }
}

fn band_name(index: usize) -> String {
    let steps = index.abs_diff(EDGES.len());
    let sign = if index < EDGES.len() { -1 } else { 1 };
    match EDGES.len() - steps {
        _ if steps == 0 => format!("{:+} to {:+}", 1 - EDGES[0], EDGES[0] - 1),
        0 => format!("proven {}", if sign > 0 { "win" } else { "loss" }),
        1 => format!("{:+} and {}", sign * EDGES[steps - 1], if sign > 0 { "over" } else { "under" }),
        _ => format!("{:+} to {:+}", sign * EDGES[steps - 1], sign * (EDGES[steps] - 1)),
    }
}

#[derive(Debug, Serialize)]
pub(super) struct ScoreAccuracy {
    log_loss: f64,
    favours_winner: Option<f64>,
    bands: Vec<Band>,
}

#[derive(Debug, Serialize)]
struct Band {
    scores: String,
    positions: u64,
    expected: f64,
    actual: f64,
}

impl fmt::Display for ScoreAccuracy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{:<22}{:>13}{:>10}{:>8}", "Mover's score", "positions", "expected", "scored")?;
        for Band { scores, positions, expected, actual } in &self.bands {
            writeln!(f, "  {scores:<20}{:>13}{:>9.1}%{:>7.1}%", grouped(*positions), 100.0 * expected, 100.0 * actual)?;
        }
        write!(f, "Log loss {:.3}, where a coin has 0.693.", self.log_loss)?;
        match self.favours_winner {
            Some(share) => writeln!(f, " {:.1}% of scores favour the winner.", 100.0 * share),
            None => writeln!(f),
        }
    }
}
