//! Seeded proof that a calibration's stated interval covers. `--nocapture` prints the rates.

use loa_engine::Level;
use loa_jobs::Silent;
use rand::RngExt;

use super::matches::{Matches, Opponent};
use super::selection::Selection;
use super::{CalibrationError, classic};
use crate::{Pentanomial, expected_score};

const CALIBRATIONS: u64 = 400;
const DRAWS: f64 = 0.03;

/// Levels whose true ratings are known. Any other opponent is rated 0.
struct Ladder {
    /// The rating of depth 1 with slight noise.
    foot: f64,
}

impl Ladder {
    fn rating(&self, level: &Level) -> f64 {
        let doublings = libm::log2(f64::from(level.noise) / f64::from(Level::SLIGHT_NOISE));
        self.foot + 350.0 * f64::from(level.depth.unwrap() - 1) - 100.0 * doublings
    }
}

impl Matches for Ladder {
    fn play(
        &mut self,
        level: &Level,
        opponent: &Opponent,
        pairs: u64,
        seed: u64,
    ) -> Result<Pentanomial, CalibrationError> {
        let opposition = if let Opponent::Level(level, _) = opponent { self.rating(level) } else { 0.0 };
        let score = expected_score(self.rating(level) - opposition);
        let draw = DRAWS * 4.0 * score * (1.0 - score);
        let mut rng = loa_jobs::rng(seed, "simulated games", 0);
        let mut half_points = || {
            let luck: f64 = rng.random();
            usize::from(luck < score + draw / 2.0) + usize::from(luck < score - draw / 2.0)
        };
        let mut counts = Pentanomial::default();
        (0..pairs).for_each(|_| counts.0[half_points() + half_points()] += 1);
        Ok(counts)
    }
}

/// The shares of calibrations whose interval covers the level's true rating, and whose level is within the tolerance.
fn rates(target: f64, tolerance: f64) -> [f64; 2] {
    let anchor = Opponent::Player(Box::new(classic().unwrap()));
    let mut covered = 0;
    let mut within = 0;
    for seed in 0..CALIBRATIONS {
        // The candidates fall at another distance from the target each time.
        let mut ladder = Ladder { foot: -(seed as f64) };
        let (level, lead) = Selection::new(&mut ladder, seed, &Silent).climb(&anchor, target, tolerance).unwrap();
        let truth = ladder.rating(&level);
        covered += u32::from((lead.elo - truth).abs() <= lead.error);
        within += u32::from((truth - target).abs() <= tolerance);
    }
    [covered, within].map(|count| f64::from(count) / CALIBRATIONS as f64)
}

#[test]
fn the_stated_interval_covers_the_true_rating_and_the_level_is_within_the_tolerance() {
    let cases = [(0.0, 50.0), (0.0, 100.0), (-300.0, 100.0), (550.0, 100.0), (300.0, 400.0), (900.0, 150.0)];
    let mut coverage = 0.0;
    for (target, tolerance) in cases {
        let [covered, within] = rates(target, tolerance);
        println!("{target:+} within {tolerance}: {covered:.3} are covered, and {within:.3} are within the tolerance");
        assert!(covered >= 0.92 && within >= 0.98);
        coverage += covered / cases.len() as f64;
    }
    println!("mean coverage {coverage:.4}");
    assert!((0.94..0.965).contains(&coverage));
}
