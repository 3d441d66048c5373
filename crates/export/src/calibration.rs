//! The calibrations that an export has to run.

use std::path::PathBuf;

use loa_arena::{CalibrationSettings, Target};
use loa_engine::Level;
use loa_referee::PlayerError;

use crate::calibration_context::CalibrationContext;
use crate::request::Strength;
use crate::{Error, LevelRequest, Resolve};

/// A request whose opponent is loaded.
pub struct LevelCalibration {
    request: LevelRequest,
    settings: CalibrationSettings,
    target: Target,
    /// The level that it brings up to date, if the command did not ask for it.
    outdated: Option<Level>,
}

impl LevelCalibration {
    fn new(request: LevelRequest, settings: CalibrationSettings, resolve: Resolve) -> Result<Self, PlayerError> {
        let target = match &request.strength {
            Strength::Elo(elo) => Target::Elo(*elo),
            Strength::Player(spec) => Target::Player(resolve(spec)?.into()),
        };
        Ok(Self { request, settings, target, outdated: None })
    }

    /// Every player is started once, so that a mistake in the last request does not wait for the others' games.
    pub fn requested(
        requests: &[LevelRequest],
        settings: &CalibrationSettings,
        resolve: Resolve,
    ) -> Result<Vec<Self>, Error> {
        let prepare = |(index, request): (usize, &LevelRequest)| {
            if requests[..index].iter().any(|earlier| earlier.name.eq_ignore_ascii_case(&request.name)) {
                return Err(Error::Doubled(request.name.clone()));
            }
            let calibration = Self::new(request.clone(), settings.clone(), resolve)?;
            if let Target::Player(opponent) = &calibration.target {
                opponent.with_timeout(&settings.game).build()?;
            }
            Ok(calibration)
        };
        requests.iter().enumerate().map(prepare).collect()
    }

    /// The calibration that a level records. An export may come from anywhere, so no program that it names is run.
    pub fn repeated(level: &Level, given: &CalibrationSettings, resolve: Resolve) -> Result<Self, Error> {
        let refuse = |cause: String| Error::unrepeatable(level, &cause);
        let (request, settings) = LevelRequest::recorded(level, given).map_err(refuse)?;
        let calibration = Self::new(request, settings, resolve).map_err(|error| refuse(error.to_string()))?;
        if let Target::Player(opponent) = &calibration.target
            && opponent.spec().command().is_some()
        {
            let target = &calibration.request.strength;
            return Err(refuse(format!("its target is `{target}`, and a program is run only if you name it")));
        }
        Ok(Self { outdated: Some(level.clone()), ..calibration })
    }

    pub fn files(&self) -> Vec<PathBuf> {
        if let Target::Player(opponent) = &self.target { opponent.files() } else { Vec::new() }
    }

    pub fn run(&self, shared: &CalibrationContext) -> Result<Level, Error> {
        let LevelRequest { name, strength } = &self.request;
        if self.outdated.is_some() {
            shared
                .context
                .progress
                .note(&format!("The weights or the search changed. Recalibrating {name}={strength}"));
        }
        let mut calibrator = shared.calibrator(&self.settings)?;
        let level =
            calibrator.calibrate(name, &self.target).map_err(|cause| Error::Calibration(name.clone(), cause))?;
        // No calibration sets a move time, so one that is there was added by hand.
        let movetime = self.outdated.as_ref().and_then(|earlier| earlier.movetime);
        Ok(Level { movetime, basis: Some(shared.basis(strength.to_string(), &self.settings)), ..level })
    }
}
