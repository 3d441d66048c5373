//! The list of a dataset's files, or of one shard's, with their hashes and the settings that made them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use loa_jobs::{Changed, Shard, Share, check_identity, hash_bytes, hash_file, read_text, write_whole};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::players::Identities;
use crate::{Error, Format, Result, VERSION};

const MAX_BYTES: u64 = 256 << 20;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Manifest {
    pub version: u32,
    pub format: Format,
    pub settings: Value,
    /// Absent from a dataset that is not sharded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub share: Option<Share>,
    pub files: Vec<ListedFile>,
    /// A file that is about to be added, or to replace another. Announcing it first makes the two writes one step:
    /// if the folder has a file with this hash then the step was taken, and otherwise it was not.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pending: Option<ListedFile>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct ListedFile {
    pub name: String,
    pub games: usize,
    pub plies: u64,
    pub hash: String,
}

impl Manifest {
    pub fn new(format: Format, settings: Value, share: Option<Share>) -> Manifest {
        let share = share.filter(|share| share.shard != Shard::WHOLE);
        Manifest { version: VERSION, format, settings, share, files: Vec::new(), pending: None }
    }

    pub fn path(folder: &Path, shard: Shard) -> PathBuf {
        folder.join(format!("manifest{}.json", shard.suffix()))
    }

    /// The shards that have a manifest among a folder's entries, in order.
    pub fn shards_among(entries: &[PathBuf]) -> Vec<Shard> {
        let mut shards: Vec<_> = entries.iter().filter_map(|path| shard_of_manifest(path)).collect();
        shards.sort();
        shards
    }

    /// The manifest that would list the file at `path`, if there is one.
    pub fn beside(path: &Path) -> Result<Option<Manifest>> {
        let (Some(folder), Some(shard)) = (path.parent(), shard_of_file(path)) else { return Ok(None) };
        Manifest::load(folder, shard)
    }

    /// The manifest of a shard of `folder`, if it has one.
    pub fn load(folder: &Path, shard: Shard) -> Result<Option<Manifest>> {
        let path = Manifest::path(folder, shard);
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
        if manifest.shard() != shard {
            return Err(unreadable(format!("it is that of shard {}", manifest.shard())));
        }
        if let Some(pending) = manifest.pending.take()
            && shard_of_name(&pending.name).is_some()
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
        Ok(write_whole(&Manifest::path(folder, self.shard()), json + "\n")?)
    }

    pub fn identities(&self) -> Arc<Identities> {
        Arc::new(Identities::of(&self.settings))
    }

    pub fn file_name(&self, index: usize) -> String {
        format!("games-{index:06}{}.{}", self.shard().suffix(), self.format.extension())
    }

    pub fn shard(&self) -> Shard {
        self.share.map_or(Shard::WHOLE, |share| share.shard)
    }

    pub fn games(&self) -> u64 {
        self.files.iter().fold(0, |games, file| games.saturating_add(file.games as u64))
    }

    /// Checks that `other` lists games of the same job, split the same way.
    pub fn check_same_job(&self, other: &Manifest) -> Result<(), Changed> {
        let layout = |manifest: &Manifest| json!({ "format": manifest.format, "shards": manifest.shard().count() });
        check_identity(&self.settings, &other.settings).and_then(|()| check_identity(&layout(self), &layout(other)))
    }

    /// Writes and lists a file. Stopping at any point leaves the dataset whole, with the file or without it.
    pub fn store(&mut self, folder: &Path, entry: ListedFile, bytes: &[u8]) -> Result<()> {
        self.pending = Some(entry.clone());
        let announced = self.save(folder);
        self.pending = None;
        announced?;
        write_whole(&folder.join(&entry.name), bytes)?;
        self.list(entry);
        Ok(())
    }

    fn list(&mut self, entry: ListedFile) {
        match self.files.iter_mut().rfind(|listed| listed.name == entry.name) {
            Some(listed) => *listed = entry,
            None => self.files.push(entry),
        }
    }
}

impl ListedFile {
    /// The file's bytes, if they are the ones listed.
    ///
    /// The last file of a dataset that is still being written may have grown since, so it may hold more games.
    /// Any file may have been upgraded to the present version.
    pub fn read(&self, path: &Path) -> Result<Vec<u8>> {
        const TRIES: usize = 3;
        let mut listed = self.hash.clone();
        for _ in 0..TRIES {
            let bytes = std::fs::read(path).map_err(Error::io(path))?;
            if hash_bytes(&bytes) == listed {
                return Ok(bytes);
            }
            let files = Manifest::beside(path)?.map(|manifest| manifest.files).unwrap_or_default();
            match files.into_iter().find(|now| now.name == self.name && now.games >= self.games && now.hash != listed) {
                Some(rewritten) => listed = rewritten.hash,
                None => break,
            }
        }
        Err(Error::damaged(
            path,
            "it does not match its hash in the manifest; a file edited on purpose belongs in another folder",
        ))
    }
}

/// The shard that would give a file this name, if any would.
pub(super) fn shard_of_file(path: &Path) -> Option<Shard> {
    shard_of_name(path.file_name()?.to_str()?)
}

/// The same for a manifest as well.
pub(super) fn shard_of_any_file(path: &Path) -> Option<Shard> {
    shard_of_file(path).or_else(|| shard_of_manifest(path))
}

fn shard_of_manifest(path: &Path) -> Option<Shard> {
    Shard::from_suffix(path.file_name()?.to_str()?.strip_circumfix("manifest", ".json")?)
}

fn shard_of_name(name: &str) -> Option<Shard> {
    let (stem, extension) = name.strip_prefix("games-")?.split_once('.')?;
    let suffix = stem.trim_start_matches(|letter: char| letter.is_ascii_digit());
    Shard::from_suffix(suffix).filter(|_| stem.len() - suffix.len() >= 6 && ["parquet", "csv"].contains(&extension))
}
