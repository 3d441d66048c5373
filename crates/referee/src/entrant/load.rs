//! Loading what a spec names.

use std::path::{Path, PathBuf};

use loa_engine::api::{EXPORT_FILES, Engine, LEVELS_FILE};
use loa_engine::{Classic, Levels};
use loa_eval::Weights;
use loa_wording::{excerpt, listed};

use super::{PlayerKind, Shipped};
use crate::spec::BUILT_IN;
use crate::ugi::OutsideEngine;
use crate::{PlayerSpec, outdated_levels};

/// The file that marks the folder of a `loa run`.
pub const RUN_STATE: &str = "run.json";
/// The file in that folder that holds the run's best net.
pub const RUN_BEST_NET: &str = "best.safetensors";

/// Loads a player, and gives the levels that it could play at.
pub(super) fn load(spec: &PlayerSpec, shipped: &Shipped) -> Result<(PlayerKind, Levels), String> {
    if let Some(path) = spec.path() {
        return load_file(path);
    }
    let embedded = |bytes| Weights::from_bytes(bytes).map_err(|error| format!("the shipped weights: {error}"));
    let kind = match (spec.command(), spec.who()) {
        (Some((dialect, command)), _) => PlayerKind::Outside(OutsideEngine::find(dialect, command)?),
        (None, "random") => PlayerKind::Random,
        (None, "classic") => PlayerKind::Classic { width: Classic::default().width },
        (None, "linear") => PlayerKind::modern(embedded(shipped.linear)?),
        (None, "net") => return Ok((PlayerKind::modern(embedded(shipped.net)?), shipped_levels(shipped)?)),
        (None, _) => PlayerKind::modern(embedded(shipped.net)?),
    };
    Ok((kind, Levels::default()))
}

fn shipped_levels(shipped: &Shipped) -> Result<Levels, String> {
    let levels = shipped.net_levels.map(Levels::from_json).transpose();
    Ok(levels.map_err(|error| format!("the shipped levels: {error}"))?.unwrap_or_default())
}

fn load_file(path: &Path) -> Result<(PlayerKind, Levels), String> {
    if holds_a_spec(path) {
        return Err("one .player file cannot name another".into());
    }
    if !path.exists() {
        return Err(format!(
            "there is no file `{}`\nhint: a player is {}, a weights file, an export, a run's folder, ugi:COMMAND or uci:COMMAND",
            excerpt(&path.to_string_lossy()),
            BUILT_IN.join(", ")
        ));
    }
    if let Some(best) = best_net_of_run(path) {
        if !best.exists() {
            return Err("that run has no net yet\nhint: `loa run` with the same --out finishes its generation".into());
        }
        return load_file(&best);
    }
    if path.is_dir() {
        let export = Engine::open(path).map_err(|error| error.to_string())?;
        return Ok((PlayerKind::modern(export.weights().clone()), export.levels().clone()));
    }
    Ok((PlayerKind::modern(Weights::load(path).map_err(|error| error.to_string())?), Levels::default()))
}

/// Where the best net is, if `path` is a run's folder. One that has been exported into stands for that export.
fn best_net_of_run(path: &Path) -> Option<PathBuf> {
    (path.join(RUN_STATE).is_file() && !path.join(LEVELS_FILE).exists()).then(|| path.join(RUN_BEST_NET))
}

pub(super) fn holds_a_spec(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("player"))
}

pub(super) fn files_of(path: &Path) -> Vec<PathBuf> {
    match best_net_of_run(path) {
        Some(best) => vec![best],
        None if path.is_dir() => EXPORT_FILES.map(|name| path.join(name)).into(),
        None => vec![path.into()],
    }
}

pub(super) fn describe_outdated(export: &str, levels: &Levels, weights: &Weights) -> Option<String> {
    const MOST_LISTED: usize = 8;
    let outdated = outdated_levels(levels, weights);
    let names = listed(outdated.iter().map(|level| format!("`{}`", level.name)), MOST_LISTED);
    (!outdated.is_empty()).then(|| {
        format!(
            "{export} was calibrated under another search or other weights, so the stated strength of {names} may be wrong\n\
             hint: `loa export` into that folder recalibrates it"
        )
    })
}
