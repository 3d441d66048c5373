//! Simultaneous perturbation stochastic approximation (SPSA), apart from any game.
//!
//! Each pair moves every value up or down by its step, at random, for one player, and the opposite way for the
//! other. The values then move a little towards whoever won.

use rand::RngExt;

use super::Parameter;

/// The rate falls as `(1 + pairs / SETTLING_PAIRS) ^ -DECAY`, with Spall's exponent. It does not depend on the length
/// of the run, so that a run can be extended.
const SETTLING_PAIRS: f64 = 1000.0;
const DECAY: f64 = 0.602;
/// The result is the mean over this last share of the run, which cancels much of the noise.
const AVERAGED_SHARE: f64 = 0.25;

/// The search for good values. They change only between batches, so the pairs of a batch can be played at once.
#[derive(Clone)]
pub(super) struct Spsa {
    pub parameters: Vec<Parameter>,
    seed: u64,
    rate: f64,
    batch: u64,
    pairs: u64,
    /// Where the results of the open batch have pushed the values.
    pending: Vec<f64>,
    /// The values at the start and after each batch.
    pub path: Vec<Vec<f64>>,
}

impl Spsa {
    pub fn new(parameters: Vec<Parameter>, seed: u64, rate: f64, batch: u64) -> Self {
        let start: Vec<f64> = parameters.iter().map(|parameter| parameter.start as f64).collect();
        Self { parameters, seed, rate, batch, pairs: 0, pending: start.clone(), path: vec![start] }
    }

    /// For each parameter: +1 or -1, the way that the pair's first player is moved, and a dither for rounding.
    fn perturbation(&self, pair: u64) -> impl Iterator<Item = (&Parameter, f64, f64)> {
        let mut rng = loa_jobs::rng(self.seed, "spsa", pair);
        self.parameters.iter().map(move |parameter| (parameter, if rng.random() { 1.0 } else { -1.0 }, rng.random()))
    }

    /// The values of a pair's two players. Rounding is dithered, so that fractions count on average.
    pub fn trial(&self, pair: u64) -> [Vec<i64>; 2] {
        let centre = &self.path[(pair / self.batch) as usize];
        [1.0, -1.0].map(|player| {
            let moved = self.perturbation(pair).zip(centre).map(|((parameter, way, dither), value)| {
                parameter.clamp(value + player * way * parameter.step + dither).floor() as i64
            });
            moved.collect()
        })
    }

    /// Takes the first player's wins less its losses in the next pair.
    pub fn learn(&mut self, lead: i8) {
        let gain = self.rate * libm::pow(1.0 + self.pairs as f64 / SETTLING_PAIRS, -DECAY) * f64::from(lead);
        let pushed = self.perturbation(self.pairs).zip(&self.pending);
        self.pending =
            pushed.map(|((parameter, way, _), value)| parameter.clamp(value + gain * way * parameter.step)).collect();
        self.pairs += 1;
        if self.pairs.is_multiple_of(self.batch) {
            self.path.push(self.pending.clone());
        }
    }

    /// Each parameter's course, as pairs played and value.
    pub fn course(&self, parameter: usize) -> impl Iterator<Item = (f64, f64)> {
        (0..)
            .step_by(self.batch as usize)
            .zip(&self.path)
            .map(move |(pairs, values): (u64, _)| (pairs as f64, values[parameter]))
    }

    /// The best values so far.
    pub fn result(&self) -> Vec<i64> {
        let late = &self.path[(self.path.len() as f64 * (1.0 - AVERAGED_SHARE)) as usize..];
        let mean = |parameter: usize| late.iter().map(|values| values[parameter]).sum::<f64>() / late.len() as f64;
        (0..self.parameters.len()).map(|parameter| mean(parameter).round() as i64).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::super::parameters::Destination;
    use super::*;
    use crate::expected_score;

    fn parameter(start: i64, min: i64, max: i64, step: f64) -> Parameter {
        Parameter { name: String::new(), start, min, max, step, target: Destination::Key }
    }

    /// Tunes against simulated games, in which values are worth `elo`.
    fn tuned(parameters: Vec<Parameter>, elo: impl Fn(&[i64]) -> f64) -> Vec<i64> {
        let mut spsa = Spsa::new(parameters, 1, 0.02, 16);
        let mut rng = loa_jobs::rng(1, "games", 0);
        for pair in 0..5000 {
            let [plus, minus] = spsa.trial(pair);
            let score = expected_score(elo(&plus) - elo(&minus));
            spsa.learn((0..2).map(|_| if rng.random_bool(score) { 1 } else { -1 }).sum());
        }
        spsa.result()
    }

    #[test]
    fn finds_the_peak_from_a_bad_start() {
        let elo = |values: &[i64]| -0.1 * ((values[0] - 70).pow(2) as f64) - 20.0 * ((values[1] - 3).pow(2) as f64);
        let values = tuned(vec![parameter(10, 0, 100, 10.0), parameter(8, 0, 8, 1.0)], elo);
        assert!((values[0] - 70).abs() <= 5 && values[1] == 3, "{values:?}");
    }

    #[test]
    fn never_tries_a_value_out_of_range() {
        let elo = |values: &[i64]| {
            assert!((-5..=5).contains(&values[0]), "{values:?}");
            50.0 * values[0] as f64
        };
        assert_eq!(tuned(vec![parameter(-5, -5, 5, 2.0)], elo), [5]);
    }
}
