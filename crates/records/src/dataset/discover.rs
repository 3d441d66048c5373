//! Finding the files of games under the paths that a user names.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::file::GameFile;
use super::manifest::{Entry, Manifest, is_games_file};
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
    /// Real paths, so that nothing counts twice through a link or by being named twice.
    seen: HashSet<PathBuf>,
    sources: HashMap<PathBuf, usize>,
    /// For files that are named one by one, the entries of the manifest beside them.
    listings: HashMap<PathBuf, HashMap<String, Entry>>,
}

impl Found {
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
        let Some(manifest) = Manifest::load(folder)? else {
            entries.iter().filter(|path| may_hold_games(path)).for_each(|path| self.visit(path));
            return Ok(());
        };
        let stray = |path| Error::file(path, "the manifest beside it does not list it: move it to another folder");
        self.faults.extend(unlisted(&entries, &manifest).map(stray));
        self.settings.push((folder.into(), manifest.settings));
        self.paths.push(Manifest::path(folder));
        for entry in manifest.files {
            let path = folder.join(&entry.name);
            self.paths.push(path.clone());
            if !path.exists() {
                self.faults.push(Error::damaged(folder, format!("its file {} is missing", entry.name)));
            } else if self.seen.insert(real.join(&entry.name)) {
                self.keep(GameFile::listed(path, entry), real);
            }
        }
        Ok(())
    }

    fn file(&mut self, path: &Path, real: &Path) -> Result<()> {
        self.paths.push(path.into());
        let (Some(name), Some(folder)) = (numbered_name(real), real.parent()) else {
            self.keep(GameFile::open(path)?, real);
            return Ok(());
        };
        if !self.listings.contains_key(folder) {
            let files = Manifest::load(folder)?.into_iter().flat_map(|manifest| manifest.files);
            self.listings.insert(folder.into(), files.map(|entry| (entry.name.clone(), entry)).collect());
        }
        let file = match self.listings[folder].get(name) {
            Some(entry) => GameFile::listed(path.into(), entry.clone()),
            None => GameFile::open(path)?,
        };
        self.keep(file, folder);
        Ok(())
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

/// The files that are named like a dataset's but that its manifest lacks.
pub(super) fn unlisted<'a>(entries: &'a [PathBuf], manifest: &'a Manifest) -> impl Iterator<Item = &'a Path> {
    let listed: HashSet<_> = manifest.files.iter().map(|entry| entry.name.as_str()).collect();
    entries
        .iter()
        .map(PathBuf::as_path)
        .filter(move |path| numbered_name(path).is_some_and(|name| !listed.contains(name)))
}

pub(super) fn numbered_name(path: &Path) -> Option<&str> {
    path.file_name()?.to_str().filter(|name| is_games_file(name))
}

fn may_hold_games(path: &Path) -> bool {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_aside = stem.starts_with('.')
        || stem.ends_with(".metrics")
        || ["__macosx", "readme", "license", "licence"].contains(&stem.as_str());
    !is_aside && (FileFormat::of(path).is_some() || path.is_dir())
}
