//! Finding the files of games under the paths that a user names.

use std::collections::{HashMap, HashSet, hash_map};
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use loa_jobs::Shard;

use super::file::GameFile;
use super::manifest::{Entry, Manifest, shard_of_file};
use super::shards::ShardSets;
use crate::format::FileFormat;
use crate::{Error, Result};

/// What a search of some paths found.
#[derive(Default)]
pub(super) struct Found {
    /// Each file, with the index of its source.
    pub files: Vec<(GameFile, usize)>,
    /// Every file that was looked at, whether or not it opened.
    pub paths: Vec<PathBuf>,
    /// The settings of each dataset.
    pub settings: Vec<(PathBuf, serde_json::Value)>,
    pub faults: Vec<Error>,
    pub shards: ShardSets,
    /// Real paths, so that nothing counts twice through a link or by being named twice.
    seen: HashSet<PathBuf>,
    sources: HashMap<PathBuf, usize>,
    /// For files that are named one by one, the entries of the manifest beside them.
    listings: HashMap<(PathBuf, Shard), HashMap<String, Entry>>,
}

impl Found {
    /// The files of one manifest, whatever else its folder holds.
    pub fn only(folder: &Path, manifest: Manifest) -> Found {
        let files = manifest.files.into_iter().map(|entry| (GameFile::listed(folder.join(&entry.name), entry), 0));
        Found { files: files.collect(), ..Found::default() }
    }

    pub fn add(&mut self, path: &Path) {
        let (datasets, faults) = (self.settings.len(), self.faults.len());
        self.visit(path);
        // A folder that holds datasets, such as a run's, also holds tables of ratings and losses.
        if self.settings.len() > datasets {
            let mut new = self.faults.split_off(faults);
            new.retain(|fault| !fault.lacks_moves());
            self.faults.extend(new);
        }
    }

    fn visit(&mut self, path: &Path) {
        let outcome = self.real_if_new(path).and_then(|real| match real {
            Some(real) if real.is_dir() => self.folder(path, &real),
            Some(real) if real.is_file() => self.file(path, &real),
            Some(_) => Err(Error::file(path, "it is not a regular file: save the games to one first")),
            None => Ok(()),
        });
        self.faults.extend(outcome.err());
    }

    fn real_if_new(&mut self, path: &Path) -> Result<Option<PathBuf>> {
        fs::metadata(path).map_err(Error::io(path))?;
        let real = fs::canonicalize(path).unwrap_or_else(|_| path.into());
        Ok(self.seen.insert(real.clone()).then_some(real))
    }

    fn folder(&mut self, folder: &Path, real: &Path) -> Result<()> {
        // Listed before the manifest is read, so that a file which a writer adds meanwhile is no stray.
        let entries = entries(folder)?;
        let load = |shard| Manifest::load(folder, shard).transpose();
        let mut manifests =
            Manifest::shards_among(&entries).into_iter().filter_map(load).collect::<Result<Vec<_>>>()?;
        if manifests.is_empty() {
            entries.iter().filter(|path| may_hold_games(path)).for_each(|path| self.visit(path));
            return Ok(());
        }
        let stray = |path| Error::file(path, "no manifest beside it lists it: restore that, or move the file away");
        self.faults.extend(unlisted(&entries, &manifests).map(stray));
        self.faults.extend(super::shards::drop_mismatched(folder, &mut manifests));
        manifests.into_iter().for_each(|manifest| self.listed(folder, real, manifest));
        Ok(())
    }

    fn listed(&mut self, folder: &Path, real: &Path, mut manifest: Manifest) {
        let (games, files) = (manifest.games(), std::mem::take(&mut manifest.files));
        self.paths.push(Manifest::path(folder, manifest.shard()));
        let (own, settings) = (Manifest::path(real, manifest.shard()), manifest.settings.clone());
        // The shards of one job are one source, even in several folders.
        let source = match manifest.share {
            Some(share) => self.shards.add(folder, &own, manifest, share, games),
            None => Some(own.clone()),
        };
        let Some(source) = source else { return };
        self.settings.extend((source == own).then(|| (folder.into(), settings)));
        for entry in files {
            let path = folder.join(&entry.name);
            self.paths.push(path.clone());
            if !path.exists() {
                self.faults.push(Error::damaged(folder, format!("its file {} is missing", entry.name)));
            } else if self.seen.insert(real.join(&entry.name)) {
                self.keep(GameFile::listed(path, entry), &source);
            }
        }
    }

    fn file(&mut self, path: &Path, real: &Path) -> Result<()> {
        self.paths.push(path.into());
        let (Some(shard), Some(folder), Some(name)) = (shard_of_file(real), real.parent(), real.file_name()) else {
            self.keep(GameFile::open(path)?, real);
            return Ok(());
        };
        let listing = match self.listings.entry((folder.into(), shard)) {
            hash_map::Entry::Occupied(known) => known.into_mut(),
            hash_map::Entry::Vacant(new) => {
                let files = Manifest::beside(real)?.into_iter().flat_map(|manifest| manifest.files);
                new.insert(files.map(|entry| (entry.name.clone(), entry)).collect())
            }
        };
        let file = match listing.get(&*name.to_string_lossy()) {
            Some(entry) => GameFile::listed(path.into(), entry.clone()),
            None => GameFile::open(path)?,
        };
        self.keep(file, folder);
        Ok(())
    }

    /// The indices of the sources that are sharded jobs.
    pub fn sharded_sources(&self) -> Vec<usize> {
        self.shards.sources().filter_map(|source| self.sources.get(source).copied()).collect()
    }

    fn keep(&mut self, file: GameFile, source: &Path) {
        let next = self.sources.len();
        self.files.push((file, *self.sources.entry(source.into()).or_insert(next)));
    }
}

/// What a folder holds, in the order of the names.
pub(super) fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let list = || fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>();
    let mut paths = list().map_err(Error::io(folder))?;
    paths.sort();
    Ok(paths)
}

/// The files that are named like a dataset's but that none of the manifests lists.
pub(super) fn unlisted<'a>(entries: &'a [PathBuf], manifests: &'a [Manifest]) -> impl Iterator<Item = &'a Path> {
    let files = manifests.iter().flat_map(|manifest| &manifest.files);
    let listed: HashSet<_> = files.map(|entry| OsStr::new(&entry.name)).collect();
    let numbered = entries.iter().map(PathBuf::as_path).filter(|path| shard_of_file(path).is_some());
    numbered.filter(move |path| path.file_name().is_some_and(|name| !listed.contains(name)))
}

fn may_hold_games(path: &Path) -> bool {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_aside = stem.starts_with('.')
        || stem.ends_with(".metrics")
        || ["__macosx", "readme", "license", "licence"].contains(&stem.as_str());
    !is_aside && (FileFormat::of(path).is_some() || path.is_dir())
}
