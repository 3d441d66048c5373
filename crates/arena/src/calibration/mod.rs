//! Finding the settings at which a level plays as well as was asked.
//!
//! A level gets the least depth that is strong enough, and then the noise that brings it down to its target, found by
//! bisection. Each candidate plays until its 95% interval lies inside the tolerance, or wholly to one side of the target.

mod journal;
mod trial;

use std::path::Path;

use loa_engine::Level;
use loa_eval::Weights;
use loa_jobs::Context;
use loa_referee::{Entrant, GameSettings, Shipped};
use serde::{Deserialize, Serialize};

use self::journal::Journal;
use self::trial::{Goal, Trial, Verdict};
use crate::Error;

/// The widest lead that is measured in one step. Beyond it, too few games are lost to tell settings apart.
const LONGEST_STEP: f64 = 600.0;
/// Deeper levels would keep a phone's user waiting.
const MAX_DEPTH: u8 = 10;
/// A bisection that a freak result led astray is tried again, on other games.
const ATTEMPTS: u64 = 3;

/// How levels are calibrated.
#[derive(Clone, Debug, Serialize, Deserialize, clap::Args)]
pub struct CalibrationSettings {
    /// How far from its target a level may be; half the tolerance takes four times the games
    #[arg(long, value_name = "ELO", default_value_t = 50, value_parser = clap::value_parser!(u16).range(10..=400))]
    pub tolerance: u16,
    /// Chooses the openings and the noise of the calibration's games
    #[arg(long, default_value_t = 1)]
    pub seed: u64,
    /// The rules of those games.
    #[command(flatten)]
    #[serde(flatten)]
    pub game: GameSettings,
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
    /// The results contradict each other.
    #[error("no noise brings it near enough: {0}\nhint: try a wider --tolerance or another --seed")]
    Unsettled(String),
    /// The opponent's losses say nothing of its strength.
    #[error("`{player}` lost {faults} of {games} games by faults\nhint: `loa arena` with this player shows each one")]
    Faulty {
        /// The opponent.
        player: String,
        /// The games that it lost by a fault.
        faults: u64,
        /// The games that it played.
        games: u64,
    },
    /// It was asked to stop.
    #[error("stopped before the level was calibrated\nhint: the same command resumes")]
    Stopped,
}

/// Calibrates levels of one set of weights.
pub struct Calibrator<'a> {
    player: Entrant,
    settings: &'a CalibrationSettings,
    context: &'a Context,
    journal: Journal,
    /// Those played for the present level.
    games: u64,
}

impl<'a> Calibrator<'a> {
    /// Results are noted in the file `journal`, and no games that it holds are played again.
    pub fn new(weights: Weights, settings: &'a CalibrationSettings, journal: &Path, context: &'a Context) -> Self {
        Self {
            player: Entrant::from_weights("level", weights),
            settings,
            context,
            journal: Journal::open(journal),
            games: 0,
        }
    }

    /// The level that meets `target`, with its measured strength in [`Level::calibration`].
    pub fn calibrate(&mut self, name: &str, target: &Target) -> Result<Level, CalibrationError> {
        self.games = 0;
        self.context.progress.begin(&format!("calibrate {name}"), "games", 0, 0);
        let tolerance = f64::from(self.settings.tolerance);
        let found = match target {
            Target::Elo(elo) => self.climb_to(*elo, tolerance),
            Target::Player(opponent) => self
                .fit(&Goal { opponent, lead: 0.0, tolerance }, 1)
                .map(|trial| Level { calibration: Some(trial.describe(opponent.name())), ..trial.level }),
        };
        self.context.progress.end();
        found.map(|level| Level { name: name.into(), ..level })
    }

    /// A high rating is reached in equal steps, each measured against the one below. Their errors add in quadrature.
    fn climb_to(&mut self, elo: f64, tolerance: f64) -> Result<Level, CalibrationError> {
        let classic = Entrant::resolve(&"classic".parse().map_err(Error::from)?, &Shipped::default());
        let (mut opponent, mut rating, mut depth) = (classic.map_err(Error::from)?, 0.0, 1);
        let steps = (elo / LONGEST_STEP).ceil().max(1.0);
        let (mut step, mut variance, mut games) = (1.0, 0.0, 0);
        loop {
            let lead = elo * step / steps - rating;
            let trial = self.fit(&Goal { opponent: &opponent, lead, tolerance: tolerance / steps.sqrt() }, depth)?;
            let (lead, error) = trial.lead_and_error();
            (rating, variance, games) = (rating + lead, variance + error * error, games + trial.games());
            if step == steps {
                let chain = if steps > 1.0 { format!(", in {steps} steps") } else { String::new() };
                let calibration =
                    format!("{rating:+.0} ± {:.0} Elo against classic{chain}, {games} games", variance.sqrt());
                return Ok(Level { calibration: Some(calibration), ..trial.level });
            }
            (opponent, depth, step) = (self.player.at_level(&trial.level), trial.level.depth.unwrap_or(1), step + 1.0);
            opponent.set("name", &format!("a level rated {rating:+.0}")).map_err(Error::from)?;
        }
    }

    fn fit(&mut self, goal: &Goal, least_depth: u8) -> Result<Trial, CalibrationError> {
        let (mut depth, opponent) = (least_depth, goal.opponent.name());
        loop {
            let trial = self.try_out(Level::at_depth("level", depth, Level::SLIGHT_NOISE), goal, 0)?;
            match trial.verdict(goal) {
                Some(Verdict::Near) => return Ok(trial),
                Some(Verdict::Stronger) => return self.fit_noise(goal, depth),
                _ if depth == MAX_DEPTH => return Err(CalibrationError::TooStrong(trial.describe(opponent))),
                _ => depth += 1,
            }
        }
    }

    /// Strength falls about evenly with the logarithm of the noise, so that is what is bisected.
    fn fit_noise(&mut self, goal: &Goal, depth: u8) -> Result<Trial, CalibrationError> {
        /// Ends this close in ratio play alike.
        const NARROWEST: f64 = 1.04;
        let mut trial = self.try_out(Level::at_depth("level", depth, Level::MAX_NOISE), goal, 0)?;
        match trial.verdict(goal) {
            Some(Verdict::Near) => return Ok(trial),
            Some(Verdict::Stronger) => return Err(CalibrationError::TooWeak(trial.describe(goal.opponent.name()))),
            _ => {}
        }
        for attempt in 0..ATTEMPTS {
            let (mut stronger, mut weaker) = (f64::from(Level::SLIGHT_NOISE), f64::from(Level::MAX_NOISE));
            while weaker / stronger > NARROWEST {
                let noise = (stronger * weaker).sqrt();
                trial = self.try_out(Level::at_depth("level", depth, noise.round() as u16), goal, attempt)?;
                match trial.verdict(goal) {
                    Some(Verdict::Near) => return Ok(trial),
                    Some(Verdict::Stronger) => stronger = noise,
                    _ => weaker = noise,
                }
            }
        }
        Err(CalibrationError::Unsettled(trial.describe(goal.opponent.name())))
    }
}
