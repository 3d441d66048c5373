//! Finding the settings at which a level plays as well as was asked.
//!
//! [`selection`] chooses a level by its [`trial`]s and then measures it, on whatever [`matches`] it is given. A
//! [`ladder`] of levels is spaced out all at once. Both adjust a single number, the [`skill`].

mod journal;
mod ladder;
mod matches;
mod selection;
#[cfg(test)]
mod simulation;
mod skill;
mod trial;

use std::path::Path;

use loa_engine::Level;
use loa_eval::Weights;
use loa_jobs::{Context, FileError};
use loa_referee::{Entrant, GameSettings, Shipped};
use serde::{Deserialize, Serialize};

use self::journal::Journal;
use self::ladder::LadderCalibration;
use self::matches::{ArenaMatches, Opponent};
use self::selection::{MAX_DEPTH, Selection};
use self::trial::Lead;
use crate::{Error, Forfeits};

const SEED_HINT: &str = "hint: another --seed chooses it afresh";

/// How levels are calibrated.
#[derive(Clone, Debug, Serialize, Deserialize, clap::Args)]
pub struct CalibrationSettings {
    /// How far a level may be from its target, or a step of the ladder from the mean step. Halving this takes four times as many games
    #[arg(long, value_name = "ELO", default_value_t = Self::default().tolerance, value_parser = clap::value_parser!(u16).range(10..=400))]
    pub tolerance: u16,
    /// The seed of the openings and the random choices in the calibration's games
    #[arg(long, default_value_t = Self::default().seed)]
    pub seed: u64,
    /// The rules of those games.
    #[command(flatten)]
    #[serde(flatten)]
    pub game: GameSettings,
}

impl Default for CalibrationSettings {
    fn default() -> Self {
        Self { tolerance: 50, seed: 1, game: GameSettings::default() }
    }
}

/// How strong a level should be.
#[derive(Clone, Debug)]
pub enum Target {
    /// This far above `classic`, which is rated 0.
    Elo(f64),
    /// Even with this player.
    Player(Box<Entrant>),
}

/// A target that cannot be met.
#[derive(Debug, thiserror::Error)]
pub enum CalibrationError {
    /// The games cannot be played or noted.
    #[error(transparent)]
    Arena(#[from] Error),
    /// Every level is stronger.
    #[error("even the weakest level is stronger, as it still takes and stops wins in one: {0}\nhint: ask for more")]
    TooWeak(String),
    /// Every level is weaker.
    #[error("even depth {MAX_DEPTH} is weaker with these weights: {0}\nhint: ask for less, or train stronger weights")]
    TooStrong(String),
    /// The weights are too weak for a ladder.
    #[error(
        "with these weights `hard` is rated only about {0:+.0}, which leaves no room above a beginner\n\
         hint: train stronger weights, or write --ladder 0 to go without one"
    )]
    NoRoom(f64),
    /// The results contradict each other.
    #[error("no setting brings it near enough: {0}\nhint: try a wider --tolerance or another --seed")]
    Unsettled(String),
    /// The opponent's losses say nothing of its strength.
    #[error("{0}")]
    Faulty(Box<Forfeits>),
    /// It was asked to stop.
    #[error("stopped before the calibration was done\nhint: the same command resumes")]
    Stopped,
}

/// Calibrates levels of one set of weights.
pub struct Calibrator<'a> {
    matches: ArenaMatches<'a>,
    settings: &'a CalibrationSettings,
    context: &'a Context,
}

impl<'a> Calibrator<'a> {
    /// Results are noted in the file `journal`, and no games that it holds are played again. The `judge` picks
    /// balanced openings.
    pub fn new(
        weights: Weights,
        judge: &'a Entrant,
        settings: &'a CalibrationSettings,
        journal: &Path,
        context: &'a Context,
    ) -> Result<Self, FileError> {
        context.overwrite.check(journal, || Journal::origin(journal))?;
        Ok(Self { matches: ArenaMatches::new(weights, judge, &settings.game, journal, context), settings, context })
    }

    /// The level that meets `target`, with its measured strength in [`Level::calibration`].
    pub fn calibrate(&mut self, name: &str, target: &Target) -> Result<Level, CalibrationError> {
        let (opponent, wanted) = match target {
            Target::Elo(elo) => (classic()?, *elo),
            Target::Player(opponent) => (Entrant::clone(opponent), 0.0),
        };
        let opponent = Opponent::Player(Box::new(opponent));
        let progress = &*self.context.progress;
        let tolerance = f64::from(self.settings.tolerance);
        let played_before = self.matches.batches_played;

        progress.begin(&format!("calibrate {name}"), "games", 0, 0);
        let found = Selection::new(&mut self.matches, self.settings.seed, progress).climb(&opponent, wanted, tolerance);
        progress.end();
        let (level, lead) = found?;

        self.tell_if_recalled(played_before, &format!("`{name}`"));
        if (lead.elo - wanted).abs() > tolerance {
            progress.note(&format!("warning: `{name}` measures {:+.0}, outside the tolerance\n{SEED_HINT}", lead.elo));
        }
        Ok(Level { name: name.into(), calibration: Some(lead.describe(&opponent.name())), ..level })
    }

    /// Levels named `1` to `rungs`, of which there are at least two, evenly spaced from a beginner's up to the standard
    /// `hard`. Each has its measured strength in [`Level::calibration`].
    pub fn ladder(&mut self, rungs: u8) -> Result<Vec<Level>, CalibrationError> {
        let classic = Opponent::Player(Box::new(classic()?));
        let progress = &*self.context.progress;
        let played_before = self.matches.batches_played;

        progress.begin("calibrate the ladder", "games", 0, 0);
        let found = LadderCalibration::new(&mut self.matches, &classic, self.settings, progress).build(rungs.into());
        progress.end();
        let found = found?;

        self.tell_if_recalled(played_before, "the ladder");
        let spacing = found[1..].iter().map(|rung| rung.step.elo).sum::<f64>() / f64::from(rungs - 1);
        let mut levels = Vec::new();
        for (rung, number) in found.into_iter().zip(1..) {
            let mut calibration = rung.rating.describe(&classic.name());
            if number > 1 {
                let Lead { elo, error, .. } = rung.step;
                calibration += &format!("; {elo:+.0} ± {error:.0} against level {}", number - 1);
                if (elo - spacing).abs() - error > f64::from(self.settings.tolerance) {
                    progress.note(&format!(
                        "warning: the step up to `{number}` measures {elo:+.0}, and the mean is {spacing:+.0}\n{SEED_HINT}"
                    ));
                }
            }
            levels.push(Level { name: number.to_string(), calibration: Some(calibration), ..rung.skill.level() });
        }
        Ok(levels)
    }

    fn tell_if_recalled(&self, played_before: u64, what: &str) {
        if self.matches.batches_played == played_before {
            let note = format!("Nothing was played for {what}: an earlier calibration had saved all its games.");
            self.context.progress.note(&note);
        }
    }
}

fn classic() -> Result<Entrant, Error> {
    Ok(Entrant::resolve(&"classic".parse()?, &Shipped::default())?)
}
