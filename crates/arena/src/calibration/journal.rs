//! The results of finished batches, by a hash of all that decides them, so that a calibration can resume.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use loa_jobs::Origin;
use serde::{Deserialize, Serialize};

use crate::{Error, Pentanomial};

const FORMAT: u32 = 1;
const MAX_BYTES: u64 = 16 << 20;

#[derive(Serialize, Deserialize)]
pub(super) struct Journal {
    format: u32,
    batches: BTreeMap<String, Pentanomial>,
    #[serde(skip)]
    path: PathBuf,
}

impl Journal {
    /// A file that is missing or unreadable only means that its games are played again.
    pub fn open(path: &Path) -> Self {
        let batches = Self::read(path).filter(|saved| saved.format == FORMAT).map(|saved| saved.batches);
        Self { format: FORMAT, batches: batches.unwrap_or_default(), path: path.into() }
    }

    pub fn origin(path: &Path) -> Origin {
        Origin::own_if(Self::read(path).is_some())
    }

    fn read(path: &Path) -> Option<Self> {
        serde_json::from_str(&loa_jobs::read_text(path, MAX_BYTES).ok()?).ok()
    }

    pub fn get(&self, key: &str) -> Option<Pentanomial> {
        self.batches.get(key).copied()
    }

    pub fn note(&mut self, key: String, counts: Pentanomial) -> Result<(), Error> {
        self.batches.insert(key, counts);
        Ok(loa_jobs::write_whole(&self.path, serde_json::to_string(self).expect("counts are valid JSON"))?)
    }
}
