//! The layout of a run's folder, and the file that lets it resume.

use std::path::{Path, PathBuf};

use loa_jobs::{Lock, check_identity, read_text, write_whole};
use loa_train::ModelKind;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Error;
use crate::ledger::{Candidate, Ledger};

const FORMAT: u64 = 1;
const STATE: &str = "run.json";
const MAX_STATE_BYTES: u64 = 1 << 28;
pub const REPORT: &str = "report.html";
pub const RATINGS: &str = "ratings.csv";
pub const LOSSES: &str = "losses.csv";

#[derive(Serialize, Deserialize)]
struct State {
    format: u64,
    identity: Value,
    #[serde(flatten)]
    ledger: Ledger,
}

/// A run's folder, locked for this process.
pub struct Folder {
    pub path: PathBuf,
    identity: Value,
    _lock: Lock,
}

impl Folder {
    /// Starts a run in `path`, or reads the one that is there if it has the same identity.
    pub fn open(path: &Path, identity: Value) -> Result<(Self, Ledger), Error> {
        let folder = Self { path: path.to_owned(), identity, _lock: Lock::folder(path)? };
        let refuse = |cause: String| Error::Folder { path: path.to_owned(), cause };
        if !folder.file(STATE).exists() {
            let written = [best_name(ModelKind::Net), best_name(ModelKind::Linear), REPORT, RATINGS, LOSSES];
            if let Some(name) = written.into_iter().find(|name| folder.file(name).exists()) {
                return Err(refuse(format!("it holds {name} but no {STATE}, so it is not a run; use another --out")));
            }
            folder.save(&Ledger::default())?;
            return Ok((folder, Ledger::default()));
        }
        let damaged = |error| refuse(format!("{STATE} is damaged ({error}); restore it, or use another --out"));
        let state: Value = serde_json::from_str(&read_text(&folder.file(STATE), MAX_STATE_BYTES)?).map_err(damaged)?;
        if state["format"] != FORMAT {
            return Err(refuse(format!("{STATE} has format version {}, and this loa reads {FORMAT}", state["format"])));
        }
        let state: State = serde_json::from_value(state).map_err(damaged)?;
        check_identity(&state.identity, &folder.identity).map_err(|changed| refuse(changed.to_string()))?;
        Ok((folder, state.ledger))
    }

    pub fn save(&self, ledger: &Ledger) -> Result<(), Error> {
        let state = State { format: FORMAT, identity: self.identity.clone(), ledger: ledger.clone() };
        Ok(write_whole(&self.file(STATE), format!("{:#}\n", serde_json::json!(state)))?)
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.path.join(name)
    }

    pub fn games(&self, generation: u32) -> PathBuf {
        self.path.join("games").join(format!("{generation:03}"))
    }

    pub fn weights(&self, candidate: &Candidate) -> PathBuf {
        weights(&self.path, candidate)
    }

    pub fn best(&self, model: ModelKind) -> PathBuf {
        self.file(best_name(model))
    }

    pub fn match_games(&self, name: &str, opponent: &str) -> PathBuf {
        self.path.join("matches").join(format!("{name}_{opponent}"))
    }
}

/// Where the run in `run` keeps a candidate.
pub fn weights(run: &Path, candidate: &Candidate) -> PathBuf {
    let extension = if candidate.model == ModelKind::Net { "safetensors" } else { "toml" };
    run.join("weights").join(candidate.name()).with_extension(extension)
}

fn best_name(model: ModelKind) -> &'static str {
    if model == ModelKind::Net { "best.safetensors" } else { "linear.toml" }
}
