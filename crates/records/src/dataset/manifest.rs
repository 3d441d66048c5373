//! The list of a dataset's files, with their hashes and the settings that made them.

use std::path::{Path, PathBuf};

use loa_jobs::{hash_bytes, hash_file, read_text, write_whole};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Error, Format, Result, VERSION};

const NAME: &str = "manifest.json";
const MAX_BYTES: u64 = 256 << 20;

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Manifest {
    version: u32,
    pub format: Format,
    pub settings: Value,
    pub files: Vec<Entry>,
    /// A file that is about to be added, or to replace the last. Announcing it first makes the two writes one step:
    /// if the folder has a file with this hash then the step was taken, and otherwise it was not.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pending: Option<Entry>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Entry {
    pub name: String,
    pub games: usize,
    pub plies: u64,
    pub hash: String,
}

impl Manifest {
    pub fn new(format: Format, settings: Value) -> Manifest {
        Manifest { version: VERSION, format, settings, files: Vec::new(), pending: None }
    }

    pub fn path(folder: &Path) -> PathBuf {
        folder.join(NAME)
    }

    /// The manifest of `folder`, if it is a dataset.
    pub fn load(folder: &Path) -> Result<Option<Manifest>> {
        let path = Manifest::path(folder);
        if !path.exists() {
            return Ok(None);
        }
        let unreadable = |cause: String| {
            Error::file(
                &path,
                format!(
                    "it is not a dataset's manifest ({cause}): restore it, or remove it to read the files unchecked"
                ),
            )
        };
        let json: Value =
            serde_json::from_str(&read_text(&path, MAX_BYTES)?).map_err(|error| unreadable(error.to_string()))?;
        if let Some(version) = json["version"].as_u64() {
            Error::check_version(&path, version.try_into().unwrap_or(u32::MAX))?;
        }
        let mut manifest: Manifest = serde_json::from_value(json).map_err(|error| unreadable(error.to_string()))?;
        if let Some(pending) = manifest.pending.take()
            && is_games_file(&pending.name)
            && hash_file(&folder.join(&pending.name)).is_ok_and(|hash| hash == pending.hash)
        {
            manifest.list(pending);
        }
        match (0..manifest.files.len()).find(|&index| manifest.files[index].name != manifest.file_name(index)) {
            Some(index) => Err(unreadable(format!("it should list {} next", manifest.file_name(index)))),
            None => Ok(Some(manifest)),
        }
    }

    pub fn save(&self, folder: &Path) -> Result<()> {
        let json = serde_json::to_string_pretty(self).expect("a manifest is plain data");
        Ok(write_whole(&Manifest::path(folder), json + "\n")?)
    }

    pub fn file_name(&self, index: usize) -> String {
        format!("games-{index:06}.{}", self.format.extension())
    }

    /// Writes and lists a file. Stopping at any point leaves the dataset whole, with the file or without it.
    pub fn store(&mut self, folder: &Path, entry: Entry, bytes: &[u8]) -> Result<()> {
        self.pending = Some(entry.clone());
        let announced = self.save(folder);
        self.pending = None;
        announced?;
        write_whole(&folder.join(&entry.name), bytes)?;
        self.list(entry);
        Ok(())
    }

    fn list(&mut self, entry: Entry) {
        self.files.pop_if(|last| last.name == entry.name);
        self.files.push(entry);
    }
}

impl Entry {
    /// The file's bytes, if they are the ones listed.
    ///
    /// The last file of a dataset that is still being written may have grown since, so it may hold more games.
    pub fn read(&self, path: &Path) -> Result<Vec<u8>> {
        const TRIES: usize = 3;
        let mut listed = self.hash.clone();
        for _ in 0..TRIES {
            let bytes = std::fs::read(path).map_err(Error::io(path))?;
            if hash_bytes(&bytes) == listed {
                return Ok(bytes);
            }
            let files =
                Manifest::load(path.parent().unwrap_or(path))?.map(|manifest| manifest.files).unwrap_or_default();
            match files.into_iter().find(|now| now.name == self.name && now.games > self.games) {
                Some(grown) => listed = grown.hash,
                None => break,
            }
        }
        Err(Error::damaged(
            path,
            format!("it does not match its hash in {NAME}; a file edited on purpose belongs in another folder"),
        ))
    }
}

/// Whether a name is one that a dataset gives its files.
pub(super) fn is_games_file(name: &str) -> bool {
    let parts = name.strip_prefix("games-").and_then(|rest| rest.split_once('.'));
    parts.is_some_and(|(number, extension)| {
        number.len() >= 6 && number.bytes().all(|byte| byte.is_ascii_digit()) && ["parquet", "csv"].contains(&extension)
    })
}
