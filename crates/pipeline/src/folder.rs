//! The layout of a run's folder, and the file that lets it resume.

use std::path::{Path, PathBuf};

use loa_jobs::{Lock, Origin, Overwrite, check_identity, fill_unset, read_text, write_whole};
use loa_referee::{RUN_BEST_NET, RUN_STATE as STATE};
use loa_train::ModelKind;
use loa_wording::FormatVersion;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::ledger::{Candidate, Ledger};
use crate::{Error, Recipe};

/// Version 1 stored its defaults in its identity. Version 2 leaves unset the settings that grow.
const FORMAT: u32 = 2;
const WEIGHTS: &str = "weights";
const GAMES: &str = "games";
const MATCHES: &str = "matches";
const MAX_STATE_BYTES: u64 = 1 << 28;
pub const REPORT: &str = "report.html";
pub const RATINGS: &str = "ratings.csv";
pub const LOSSES: &str = "losses.csv";

#[derive(Serialize, Deserialize)]
struct State {
    format: u32,
    identity: Value,
    #[serde(flatten)]
    ledger: Ledger,
}

/// A run's folder, locked for this process.
pub struct RunFolder {
    pub path: PathBuf,
    format: u32,
    identity: Value,
    _lock: Lock,
}

impl RunFolder {
    /// Starts a run in `path`, or reads the one that is there if it has the same identity. It also gives the recipe to
    /// go on with, in which a run of version 1 keeps the defaults that it was started under.
    pub fn open(
        path: &Path,
        recipe: &Recipe,
        init_hash: Option<String>,
        overwrite: &Overwrite,
    ) -> Result<(Self, Recipe, Ledger), Error> {
        let lock = Lock::folder(path)?;
        let refuse = |cause: String| Error::Folder { path: path.to_owned(), cause };
        let rewritten = [best_name(ModelKind::Net), best_name(ModelKind::Linear), REPORT, RATINGS, LOSSES];
        let state = if path.join(STATE).exists() {
            parse_state(&read_text(&path.join(STATE), MAX_STATE_BYTES)?).map_err(refuse)?
        } else if let Some(name) = rewritten.into_iter().chain([WEIGHTS]).find(|name| path.join(name).exists()) {
            return Err(refuse(format!("it holds {name} but no {STATE}, so it is not a run; use another --out")));
        } else {
            State { format: FORMAT, identity: recipe.identity(init_hash.clone()), ledger: Ledger::default() }
        };
        for name in rewritten {
            overwrite.check(&path.join(name), || Origin::ThisJob)?;
        }
        let recipe = match state.format {
            1 => fill_unset(recipe, &state.identity).map_err(|error| refuse(damaged(&error)))?,
            _ => recipe.clone(),
        };
        check_identity(&state.identity, &recipe.identity(init_hash)).map_err(|changed| refuse(changed.to_string()))?;
        let folder = Self { path: path.to_owned(), format: state.format, identity: state.identity, _lock: lock };
        if !folder.file(STATE).exists() {
            folder.save(&state.ledger)?;
        }
        Ok((folder, recipe, state.ledger))
    }

    pub fn save(&self, ledger: &Ledger) -> Result<(), Error> {
        let state = State { format: self.format, identity: self.identity.clone(), ledger: ledger.clone() };
        Ok(write_whole(&self.file(STATE), format!("{:#}\n", serde_json::json!(state)))?)
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.path.join(name)
    }

    pub fn games(&self, generation: u32) -> PathBuf {
        games(&self.path, generation)
    }

    pub fn weights(&self, candidate: &Candidate) -> PathBuf {
        weights(&self.path, candidate.model, candidate.generation)
    }

    pub fn best(&self, model: ModelKind) -> PathBuf {
        self.file(best_name(model))
    }

    pub fn match_games(&self, name: &str, opponent: &str) -> PathBuf {
        self.path.join(MATCHES).join(format!("{name}_{opponent}"))
    }
}

/// What a run's folder holds, read without taking the folder from a run that is under way.
pub struct SavedRun {
    pub path: PathBuf,
    pub ledger: Ledger,
    /// The nodes a move that its players are rated at.
    pub match_nodes: Option<u64>,
    /// Whether it has begun a generation that it has not finished.
    pub is_unfinished: bool,
}

impl SavedRun {
    /// The run that a folder of matches belongs to, if it is a run's.
    pub fn folder_of(matches: &Path) -> Option<&Path> {
        matches.parent().filter(|run| matches.ends_with(MATCHES) && run.join(STATE).is_file())
    }

    pub fn read(path: &Path) -> Result<Self, Error> {
        let text = read_text(&path.join(STATE), MAX_STATE_BYTES)?;
        let State { identity, ledger, .. } =
            parse_state(&text).map_err(|cause| loa_records::Error::File { path: path.into(), cause })?;
        let is_unfinished = games(path, ledger.generations.len() as u32 + 1).exists();
        Ok(Self { path: path.into(), ledger, match_nodes: identity["match-nodes"].as_u64(), is_unfinished })
    }
}

fn games(run: &Path, generation: u32) -> PathBuf {
    run.join(GAMES).join(format!("{generation:03}"))
}

fn parse_state(text: &str) -> Result<State, String> {
    let version: FormatVersion = serde_json::from_str(text).map_err(|error| damaged(&error))?;
    version.check(FORMAT).map_err(|unknown| format!("{STATE} has {unknown}"))?;
    serde_json::from_str(text).map_err(|error| damaged(&error))
}

fn damaged(error: &serde_json::Error) -> String {
    format!("{STATE} is damaged ({error}); restore it, or use another --out")
}

/// Where the run in `run` keeps the candidate of this name, if it is a candidate's name.
pub fn weights_named(run: &Path, name: &str) -> Option<PathBuf> {
    let (model, generation) = name.split_once('-')?;
    let model = [ModelKind::Net, ModelKind::Linear].into_iter().find(|known| known.to_string() == model)?;
    Some(weights(run, model, generation.parse().ok()?))
}

fn weights(run: &Path, model: ModelKind, generation: u32) -> PathBuf {
    let extension = if model == ModelKind::Net { "safetensors" } else { "toml" };
    run.join(WEIGHTS).join(format!("{model}-{generation}.{extension}"))
}

fn best_name(model: ModelKind) -> &'static str {
    if model == ModelKind::Net { RUN_BEST_NET } else { "linear.toml" }
}
