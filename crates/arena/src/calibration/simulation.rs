//! Seeded proof that a calibration's stated interval covers, and that a ladder's steps are even. `--nocapture` prints the rates.

use loa_engine::Level;
use loa_jobs::Silent;
use rand::RngExt;

use super::ladder::{BEGINNER_ELO, LadderCalibration};
use super::matches::{Matches, Opponent};
use super::selection::Selection;
use super::{CalibrationError, CalibrationSettings, classic};
use crate::{Pentanomial, expected_score};

const CALIBRATIONS: u64 = 400;
const DRAWS: f64 = 0.03;

/// Levels whose true ratings are known. Any other opponent is rated 0.
struct KnownLevels {
    /// The rating of depth 1.
    foot: f64,
    /// What each ply adds, from the first on. The last one repeats.
    plies: [f64; 5],
}

impl KnownLevels {
    /// Plies of unequal worth, much as the shipped net has.
    fn with_foot(foot: f64) -> Self {
        Self { foot, plies: [640.0, 340.0, 160.0, 300.0, 200.0] }
    }

    fn rating(&self, level: &Level) -> f64 {
        let worth = |ply: u8| self.plies[usize::from(ply - 1).min(self.plies.len() - 1)];
        let depth = level.depth.unwrap();
        // The first few hasty moves cost the most.
        let haste = f64::from(level.haste) / 1000.0;
        let hasty_loss = worth(depth) * haste * (1.3 - 0.3 * haste);
        let broad_loss = 90.0 * (f64::from(level.breadth.max(80) - 80) / 20.0).powf(0.75);
        self.foot + (2..=depth).map(worth).sum::<f64>() - hasty_loss - broad_loss
    }
}

impl Matches for KnownLevels {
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
        let mut levels = KnownLevels::with_foot(seed as f64);
        let (level, lead) = Selection::new(&mut levels, seed, &Silent).climb(&anchor, target, tolerance).unwrap();
        let truth = levels.rating(&level);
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

#[test]
fn the_steps_of_a_ladder_are_truly_even_and_their_intervals_cover() {
    const LADDERS: u64 = 200;
    let anchor = Opponent::Player(Box::new(classic().unwrap()));
    for count in [5, 10, 20] {
        let mut misses = Vec::new();
        let mut covered = 0;
        for seed in 0..LADDERS {
            let mut levels = KnownLevels::with_foot(300.0 + 4.0 * seed as f64);
            let settings = CalibrationSettings { seed, ..CalibrationSettings::default() };
            let rungs = LadderCalibration::new(&mut levels, &anchor, &settings, &Silent).build(count).unwrap();
            let truths: Vec<f64> = rungs.iter().map(|rung| levels.rating(&rung.skill.level())).collect();
            assert_eq!(
                rungs[count - 1].skill.level(),
                Level::at_depth("level", Level::HARD_DEPTH, Level::SLIGHT_NOISE)
            );
            assert!((truths[0] - BEGINNER_ELO).abs() < 100.0, "{truths:?}");
            let spacing = (truths[count - 1] - truths[0]) / (count - 1) as f64;
            for ([lower, upper], rung) in truths.array_windows().zip(&rungs[1..]) {
                misses.push((upper - lower - spacing).abs());
                covered += u32::from((rung.step.elo - (upper - lower)).abs() <= rung.step.error);
            }
        }
        let steps = misses.len() as f64;
        let within = misses.iter().filter(|&&miss| miss <= 50.0).count() as f64 / steps;
        let usual = (misses.iter().map(|miss| miss * miss).sum::<f64>() / steps).sqrt();
        let covered = f64::from(covered) / steps;
        println!(
            "{count} rungs: {within:.4} of steps are within 50 Elo, {usual:.1} is usual, {covered:.3} are covered"
        );
        assert!(within >= 0.98 && (0.93..0.97).contains(&covered));
    }
}

#[test]
fn weights_that_leave_no_room_above_a_beginner_get_no_ladder() {
    let anchor = Opponent::Player(Box::new(classic().unwrap()));
    let mut levels = KnownLevels { foot: -400.0, plies: [10.0; 5] };
    let refusal =
        LadderCalibration::new(&mut levels, &anchor, &CalibrationSettings::default(), &Silent).build(10).err();
    assert!(matches!(refusal, Some(CalibrationError::NoRoom(_))));
}
