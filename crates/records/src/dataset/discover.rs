//! Finding the files of games under the paths that a user names.

use std::collections::{HashMap, HashSet, hash_map};
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use loa_jobs::Shard;
use loa_wording::listed;

use super::file::GameFile;
use super::manifest::{ListedFile, Manifest, shard_of_file};
use super::shards::ShardSets;
use crate::format::FileFormat;
use crate::partition;
use crate::players::Identities;
use crate::{Error, Result};

/// The file that marks the folder of a `loa run`, and the folder beside it that holds the run's matches.
const RUN_STATE: &str = "run.json";
const RUN_MATCHES: &str = "matches";
/// The most paths that a note names.
const NAMED: usize = 8;

/// How a search came to a path.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reached {
    ByName,
    InFolder,
    /// Beside or below a manifest. A lone file there may as well be an export of the dataset, or a log.
    InDataset,
}

/// The entries of a manifest by name, and the identities of its players.
type Listing = (HashMap<String, ListedFile>, Arc<Identities>);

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
    /// Whether the matches of a run are left out, unless they are named themselves.
    skips_matches: bool,
    /// The matches and the lone files that were not read, each with its real path.
    skipped_matches: Vec<(PathBuf, PathBuf)>,
    lone_files: Vec<(PathBuf, PathBuf)>,
    /// Real paths, so that nothing counts twice through a link or by being named twice.
    seen: HashSet<PathBuf>,
    /// The real paths of folders below a manifest. Naming one of them must still read its lone files.
    seen_in_datasets: HashSet<PathBuf>,
    /// The real paths of the folders whose manifests have been read.
    datasets: HashSet<PathBuf>,
    sources: HashMap<PathBuf, usize>,
    /// For files that are named one by one, the entries of the manifest beside them.
    listings: HashMap<(PathBuf, Shard), Listing>,
}

impl Found {
    /// The files of one manifest, whatever else its folder holds.
    pub fn only(folder: &Path, manifest: Manifest) -> Found {
        let identities = manifest.identities();
        let file = |entry: ListedFile| (GameFile::listed(folder.join(&entry.name), entry, &identities), 0);
        Found { files: manifest.files.into_iter().map(file).collect(), ..Found::default() }
    }

    pub fn under(paths: &[impl AsRef<Path>], skips_matches: bool) -> Found {
        let mut found = Found { skips_matches, ..Found::default() };
        paths.iter().for_each(|path| found.add(path.as_ref()));
        found
    }

    /// As [`under`](Self::under), but as if the file `ignored` were not there.
    pub fn around(paths: &[impl AsRef<Path>], ignored: &Path) -> Found {
        let mut found = Found { seen: fs::canonicalize(ignored).into_iter().collect(), ..Found::default() };
        paths.iter().for_each(|path| found.add(path.as_ref()));
        found
    }

    /// A sentence for each kind of path that holds games, or may, and was not read.
    pub fn notes(&self) -> Vec<String> {
        let kinds = [
            (&self.skipped_matches, "A run's matches are not trained on, as later matches play the same openings"),
            (&self.lone_files, "Files in a dataset's folder that are no part of it are read only if you name them"),
        ];
        let notes = kinds.into_iter().filter_map(|(paths, reason)| {
            let unread = paths.iter().filter(|(_, real)| !self.seen.contains(real));
            let unread = listed(unread.map(|(path, _)| path.display()), NAMED);
            (!unread.is_empty()).then(|| format!("Left out {unread}. {reason}."))
        });
        notes.collect()
    }

    fn add(&mut self, path: &Path) {
        let datasets = self.settings.len();
        let faults = self.faults.len();
        self.visit(path, Reached::ByName);
        // A folder that holds datasets, such as a run's, also holds tables of ratings and losses.
        if self.settings.len() > datasets {
            let mut new = self.faults.split_off(faults);
            new.retain(|fault| !fault.lacks_moves());
            self.faults.extend(new);
        }
    }

    fn visit(&mut self, path: &Path, reached: Reached) {
        match self.try_visit(path, reached) {
            Err(Error::Book(_)) if reached != Reached::ByName => {}
            outcome => self.faults.extend(outcome.err()),
        }
    }

    fn try_visit(&mut self, path: &Path, reached: Reached) -> Result<()> {
        let real = fs::canonicalize(path).unwrap_or_else(|_| path.into());
        if reached == Reached::InDataset && !real.is_dir() {
            self.lone_files.extend(may_be_games(path).then(|| (path.into(), real)));
            return Ok(());
        }
        if reached != Reached::ByName && self.skips_matches && is_matches_of_a_run(path) {
            self.skipped_matches.push((path.into(), real));
            return Ok(());
        }
        let kind = fs::metadata(path).map_err(Error::io(path))?;
        let visited = if reached == Reached::InDataset { &mut self.seen_in_datasets } else { &mut self.seen };
        if !visited.insert(real.clone()) {
            Ok(())
        } else if kind.is_dir() {
            self.folder(path, &real, reached)
        } else if kind.is_file() {
            self.file(path, &real)
        } else {
            Err(Error::file(path, "it is not a regular file: save the games to one first"))
        }
    }

    fn folder(&mut self, folder: &Path, real: &Path, reached: Reached) -> Result<()> {
        // The folder is listed before the manifest is read, so that a file which a writer adds meanwhile is no stray.
        let entries = entries(folder)?;
        let load = |shard| Manifest::load(folder, shard).transpose();
        let mut manifests =
            Manifest::shards_among(&entries).into_iter().filter_map(load).collect::<Result<Vec<_>>>()?;
        let candidates = entries.iter().filter(|path| may_hold_games(path));
        if manifests.is_empty() {
            let within = if reached == Reached::ByName { Reached::InFolder } else { reached };
            candidates.for_each(|path| self.visit(path, within));
            return Ok(());
        }
        if !self.datasets.insert(real.into()) {
            return Ok(());
        }
        let stray = |path| Error::file(path, "no manifest beside it lists it: restore that, or move the file away");
        self.faults.extend(unlisted(&entries, &manifests).map(stray));
        self.faults.extend(super::shards::drop_mismatched(folder, &mut manifests));
        manifests.into_iter().for_each(|manifest| self.listed(folder, real, manifest));
        candidates.filter(|path| shard_of_file(path).is_none()).for_each(|path| self.visit(path, Reached::InDataset));
        Ok(())
    }

    fn listed(&mut self, folder: &Path, real: &Path, mut manifest: Manifest) {
        let games = manifest.games();
        let files = std::mem::take(&mut manifest.files);
        let identities = manifest.identities();
        self.paths.push(Manifest::path(folder, manifest.shard()));
        let own = Manifest::path(real, manifest.shard());
        let settings = manifest.settings.clone();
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
                self.keep(GameFile::listed(path, entry, &identities), &source);
            }
        }
    }

    fn file(&mut self, path: &Path, real: &Path) -> Result<()> {
        self.paths.push(path.into());
        let (Some(shard), Some(folder), Some(name)) = (shard_of_file(real), real.parent(), real.file_name()) else {
            let file = GameFile::open(path)?;
            // The partitions of one table share their game and pair numbers.
            let source = if file.is_partitioned() { partition::root(real) } else { real };
            self.keep(file, source);
            return Ok(());
        };
        let (entries, identities) = match self.listings.entry((folder.into(), shard)) {
            hash_map::Entry::Occupied(known) => known.into_mut(),
            hash_map::Entry::Vacant(new) => {
                let manifest = Manifest::beside(real)?;
                let identities = manifest.as_ref().map(Manifest::identities).unwrap_or_default();
                let files = manifest.into_iter().flat_map(|manifest| manifest.files);
                new.insert((files.map(|entry| (entry.name.clone(), entry)).collect(), identities))
            }
        };
        let file = match entries.get(&*name.to_string_lossy()) {
            Some(entry) => GameFile::listed(path.into(), entry.clone(), identities),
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
pub(crate) fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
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

fn is_matches_of_a_run(path: &Path) -> bool {
    path.ends_with(RUN_MATCHES) && path.with_file_name(RUN_STATE).is_file()
}

/// Whether a file is anything but a table or a book.
fn may_be_games(path: &Path) -> bool {
    path.is_file() && !GameFile::open(path).is_err_and(|error| error.lacks_moves() || matches!(error, Error::Book(_)))
}

pub(crate) fn may_hold_games(path: &Path) -> bool {
    // Spark leaves unfinished output in `_temporary`, and keeps its logs in the other two.
    const ASIDE: [&str; 7] =
        ["__macosx", "_temporary", "_delta_log", "_spark_metadata", "readme", "license", "licence"];
    let stem = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_aside = stem.starts_with('.') || stem.ends_with(".metrics") || ASIDE.contains(&stem.as_str());
    !is_aside && (FileFormat::of(path).is_some() || path.is_dir())
}
