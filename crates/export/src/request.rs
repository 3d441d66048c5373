//! A level that is to be calibrated: as `--level` asks for it, and as an export records it.

use std::fmt;
use std::str::FromStr;

use clap::{Args, FromArgMatches};
use loa_arena::CalibrationSettings;
use loa_engine::{Basis, Level};
use loa_referee::PlayerSpec;
use serde_json::{Value, json};

/// Far beyond what any level reaches, at either end.
const MAX_ELO: f64 = 4000.0;

/// A level to calibrate, written `NAME=ELO` or `NAME=PLAYER`.
#[derive(Clone, Debug)]
pub struct LevelRequest {
    pub(crate) name: String,
    pub(crate) strength: Strength,
}

#[derive(Clone, Debug)]
pub(crate) enum Strength {
    Elo(f64),
    Player(PlayerSpec),
}

impl FromStr for LevelRequest {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, wanted) = text.split_once('=').ok_or("write NAME=ELO or NAME=PLAYER, as in club=300")?;
        Level::check_name(name.trim()).map_err(|error| error.to_string())?;
        Ok(Self { name: name.trim().into(), strength: wanted.parse()? })
    }
}

impl FromStr for Strength {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.trim().replace('\u{2212}', "-").parse::<f64>() {
            Ok(elo) if elo.abs() <= MAX_ELO => Ok(Self::Elo(elo)),
            Ok(_) => Err(format!("a rating is within {MAX_ELO} of classic, which is 0")),
            Err(_) => text.parse().map(Self::Player).map_err(|error| error.to_string()),
        }
    }
}

impl fmt::Display for Strength {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Elo(elo) => elo.fmt(f),
            Self::Player(spec) => spec.fmt(f),
        }
    }
}

/// The record from which a calibration is repeated.
pub(crate) fn basis(target: String, settings: &CalibrationSettings, search: String) -> Basis {
    let usual = json!(CalibrationSettings::default());
    let given = json!(settings);
    let changed = given.as_object().into_iter().flatten().filter(|(key, value)| usual[key] != **value);
    let flag = |(key, value): (&String, &Value)| {
        format!("--{}={}", key.replace('_', "-"), value.as_str().map_or_else(|| value.to_string(), String::from))
    };
    Basis { target, flags: changed.map(flag).collect(), search }
}

impl LevelRequest {
    /// What a level was calibrated for, and under which settings. A level of version 0.1 gets those `given`.
    pub(crate) fn recorded(level: &Level, given: &CalibrationSettings) -> Result<(Self, CalibrationSettings), String> {
        let (strength, settings) = match &level.basis {
            Some(basis) => (basis.target.parse()?, settings_of(&basis.flags)?),
            None => (measured_strength(level).ok_or("it does not record its target")?, given.clone()),
        };
        Ok((Self { name: level.name.clone(), strength }, settings))
    }
}

/// The flags' own parser checks them, since the file may have been edited.
pub(crate) fn settings_of(flags: &[String]) -> Result<CalibrationSettings, String> {
    let command = CalibrationSettings::augment_args(clap::Command::new("flags")).no_binary_name(true);
    let settings = command.try_get_matches_from(flags).and_then(|flags| CalibrationSettings::from_arg_matches(&flags));
    settings.map_err(|error| format!("its `flags` are not those of a calibration: {}", error.kind()))
}

/// Version 0.1 recorded only a result, as in "+36 ± 55 Elo against classic, 144 games".
fn measured_strength(level: &Level) -> Option<Strength> {
    let (lead, rest) = level.calibration.as_ref()?.split_once(" Elo against ")?;
    let opponent: PlayerSpec = rest.split(", ").next()?.parse().ok()?;
    if opponent.to_string() == "classic" {
        return lead.split(' ').next()?.parse().ok();
    }
    Some(Strength::Player(opponent))
}
