//! Checks that a net of floats is read as it was meant, and that quantising leaves it the same net.

use std::fmt;

use loa_eval::Weights;
use loa_eval::net::POLICY_SCALE;
use loa_rules::{Position, Score};
use loa_wording::grouped;
use rand::seq::IndexedRandom;
use serde::Serialize;

use super::file::Probe;
use super::float_net::FloatNet;

/// How far a probe may be from our own arithmetic, in logits. It leaves room for a model that ran in half precision.
const PROBE_TOLERANCE: f32 = 0.05;
const POSITIONS: usize = 2000;
/// The positions come from random games of at most this many plies.
const PLIES: usize = 60;
/// The most that quantising may change the winning chance on average. A usual net's changes ten times less.
const MAX_CHANCE_ERROR: f64 = 0.02;
/// The most of the policy's probability that it may give to other moves on average.
const MAX_POLICY_ERROR: f64 = 0.1;

/// Checks that the floats give the results that the file states.
pub(super) fn probes(net: &FloatNet, probes: &[Probe]) -> Result<(), String> {
    for (index, probe) in probes.iter().enumerate() {
        let compare = |what: &str, ours: f32, theirs: f32| {
            if (ours - theirs).abs() <= PROBE_TOLERANCE {
                return Ok(());
            }
            Err(format!(
                "probe {index} ({}) states {what} as {theirs:.3}, but the tensors give {ours:.3}\n\
                 hint: your model's inputs or arithmetic differ from those in docs/weights.md",
                probe.position
            ))
        };
        let evaluation = net.evaluate(probe.position);
        compare("the value", evaluation.value(), probe.value)?;
        if let Some(logits) = &probe.logits {
            for mv in probe.position.legal_moves() {
                let stated = logits[64 * mv.from().index() + mv.to().index()];
                compare(&format!("the logit of {mv}"), evaluation.logit(mv), stated)?;
            }
        }
    }
    Ok(())
}

/// How the engine's evaluation of a quantised net compares with the floats.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Agreement {
    /// How many positions were compared.
    positions: usize,
    /// In points of score.
    mean_error: f64,
    max_error: f64,
    /// In the winning chance, from 0 to 1.
    mean_chance_error: f64,
    /// The share of the policy's probability that went to other moves.
    mean_policy_error: Option<f64>,
}

impl Agreement {
    pub(super) fn of(floats: &FloatNet, quantised: &Weights) -> Self {
        let limit = f64::from(Score::MAX_ESTIMATE);
        let per_logit = f64::from(Score::PER_LOGIT);
        let chance = |score: f64| 1.0 / (1.0 + (-score / per_logit).exp());
        let mut errors = Vec::new();
        let mut chance_errors = Vec::new();
        let mut policy_errors = Vec::new();
        for position in random_positions() {
            let evaluation = floats.evaluate(position);
            let exact = (f64::from(evaluation.value()) * per_logit).clamp(-limit, limit);
            let rounded = f64::from(quantised.evaluate(&position).0);
            errors.push((exact - rounded).abs());
            chance_errors.push((chance(exact) - chance(rounded)).abs());
            if floats.architecture.policy {
                let moves = position.legal_moves();
                let exact = softmax(moves.iter().map(|&mv| evaluation.logit(mv).into()).collect());
                let logits = quantised.logits(&position, &moves);
                let rounded = softmax(logits.iter().map(|&logit| f64::from(logit) / f64::from(POLICY_SCALE)).collect());
                policy_errors.push(exact.iter().zip(rounded).map(|(a, b)| (a - b).abs()).sum::<f64>() / 2.0);
            }
        }
        let mean = |values: &[f64]| values.iter().sum::<f64>() / POSITIONS as f64;
        Self {
            positions: POSITIONS,
            mean_error: mean(&errors),
            max_error: errors.into_iter().fold(0.0, f64::max),
            mean_chance_error: mean(&chance_errors),
            mean_policy_error: floats.architecture.policy.then(|| mean(&policy_errors)),
        }
    }

    /// Why the quantised net is not the same net, if it is not.
    pub(super) fn fault(&self) -> Option<String> {
        let errors = [
            ("the winning chance", self.mean_chance_error, MAX_CHANCE_ERROR),
            ("the policy", self.mean_policy_error.unwrap_or_default(), MAX_POLICY_ERROR),
        ];
        let (what, error, limit) = errors.into_iter().find(|(_, error, limit)| error.is_nan() || error > limit)?;
        let [error, limit] = [error, limit].map(|share| 100.0 * share);
        Some(format!("quantising would change {what} by {error:.1}% on average, and the limit is {limit:.0}%"))
    }
}

fn softmax(logits: Vec<f64>) -> Vec<f64> {
    let highest = logits.iter().copied().fold(f64::MIN, f64::max);
    let total: f64 = logits.iter().map(|logit| (logit - highest).exp()).sum();
    logits.into_iter().map(|logit| (logit - highest).exp() / total).collect()
}

fn random_positions() -> Vec<Position> {
    let mut rng = loa_jobs::rng(1, "import check", 0);
    let mut positions = Vec::new();
    while positions.len() < POSITIONS {
        let next = |position: &Position| Some(position.play_unchecked(*position.legal_moves().choose(&mut rng)?));
        let game = std::iter::successors(Some(Position::STANDARD), next);
        positions.extend(game.take(PLIES).filter(|position| !position.is_finished()));
    }
    positions.truncate(POSITIONS);
    positions
}

impl fmt::Display for Agreement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { mean_error, max_error, .. } = self;
        writeln!(f, "What quantising changed, in {} positions of random games:", grouped(self.positions as u64))?;
        writeln!(f, "  the score by {mean_error:.1} points on average, and by {max_error:.0} at most")?;
        writeln!(f, "  the winning chance by {:.2}% on average", 100.0 * self.mean_chance_error)?;
        self.mean_policy_error.map_or(Ok(()), |error| writeln!(f, "  the policy by {:.2}% on average", 100.0 * error))
    }
}
