//! Games from any folders and files, as chunks that are read independently.

mod discover;
mod file;
mod manifest;
mod merge;
mod places;
mod reader;
mod shards;
mod takeover;
mod writer;

use std::ops::{ControlFlow, Range};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use loa_jobs::{Context, Finish, hash_bytes, run_in_order_within};
use loa_rules::GameRecord;

use discover::Found;
pub(crate) use discover::{entries, may_hold_games};
pub(crate) use file::GameFile;
use file::Piece;
pub use places::Place;
pub use writer::{DatasetWriter, GAMES_PER_FILE, amend_settings, games_in_shard, stored_settings};

use crate::{Error, Reading, Result};

/// How many batches a thread may read before the earliest is delivered, which bounds the memory of a scan.
const BATCHES_AHEAD: u64 = 2;

/// The games under some paths: datasets, other folders and single files, in any mix of formats.
///
/// Every game that it gives is legal: it either matches the hash that it was written with, or has been replayed.
#[derive(Clone, Debug, Default)]
pub struct Dataset {
    chunks: Vec<Chunk>,
    files: Vec<PathBuf>,
    settings: Vec<(PathBuf, serde_json::Value)>,
    notes: Vec<String>,
    /// The sources whose games come shard by shard, and so not in the order of their numbers.
    sharded: Vec<usize>,
}

/// Some thousands of games, or a small file's worth, that any thread can read at any time.
#[derive(Clone, Debug)]
pub struct Chunk {
    file: Arc<GameFile>,
    piece: Piece,
    source: usize,
    first: u64,
}

/// The games of one or more consecutive chunks.
#[derive(Debug, Default)]
pub struct GameBatch {
    /// The valid games.
    pub games: Vec<GameRecord>,
    /// For each game, its [source](Chunk::source).
    pub sources: Vec<usize>,
    /// For each game, how many games of the dataset come before it, invalid ones included.
    pub indices: Vec<u64>,
    /// With [`Reading::skip_invalid`], what was left out and how many games that took away.
    pub skipped: Vec<(Error, usize)>,
}

/// Refuses a path that would replace, or pass for, a file of the dataset in its folder.
pub fn check_outside_datasets(path: &Path) -> Result<()> {
    let manifest = path.parent().zip(manifest::shard_of_any_file(path));
    if manifest.is_some_and(|(folder, shard)| manifest::Manifest::path(folder, shard).exists()) {
        return Err(Error::file(path, "that name belongs to the dataset in its folder: use another name"));
    }
    Ok(())
}

/// Whether a dataset would give this name to its manifest or to a file of its games.
pub fn is_named_like_a_dataset_file(path: &Path) -> bool {
    manifest::shard_of_any_file(path).is_some()
}

fn without_faults((dataset, faults): (Dataset, Vec<Error>)) -> Result<Dataset> {
    faults.into_iter().next().map_or(Ok(dataset), Err)
}

/// The games of some chunks, with one chunk in memory at a time.
fn games_of(chunks: &[Chunk]) -> impl Iterator<Item = Result<GameRecord>> {
    let read = |chunk: &Chunk| chunk.file.read(&chunk.piece, chunk.first, &Reading::default());
    chunks.iter().flat_map(move |chunk| read(chunk).unwrap_or_else(|error| vec![Err(error)]))
}

impl Chunk {
    /// How many games it holds.
    pub fn games(&self) -> usize {
        self.piece.games
    }

    /// The file that it is part of.
    pub fn path(&self) -> &Path {
        self.file.path()
    }

    /// The index of the dataset or lone file that it is part of. Game and pair numbers are unique only within one.
    pub fn source(&self) -> usize {
        self.source
    }

    /// Its games.
    pub fn read(&self) -> Result<Vec<GameRecord>> {
        games_of(std::slice::from_ref(self)).collect()
    }

    fn read_into(&self, batch: &mut GameBatch, reading: &Reading) -> Result<()> {
        let mut skip = |error, games| {
            if !reading.skip_invalid {
                return Err(error);
            }
            batch.skipped.push((error, games));
            Ok(())
        };
        let games = match self.file.read(&self.piece, self.first, reading) {
            Ok(games) => games,
            Err(error) => return skip(error, self.games()),
        };
        batch.games.reserve(games.len());
        for (index, game) in (self.first..).zip(games) {
            match game {
                Ok(game) => {
                    batch.games.push(game);
                    batch.sources.push(self.source);
                    batch.indices.push(index);
                }
                Err(error) => skip(error, 1)?,
            }
        }
        Ok(())
    }
}

impl Dataset {
    /// Finds the games under `paths`. It is an error if there are none, or if a file cannot hold any.
    pub fn open(paths: &[impl AsRef<Path>]) -> Result<Dataset> {
        Dataset::whole(Found::under(paths, false), paths)
    }

    /// As [`open`](Self::open), but a run's matches are left out unless `paths` names them. A [note](Self::notes) says so.
    pub fn open_for_training(paths: &[impl AsRef<Path>]) -> Result<Dataset> {
        Dataset::whole(Found::under(paths, true), paths)
    }

    /// As [`open`](Self::open), but passing over a table that the same command wrote among the games earlier.
    pub fn open_around(paths: &[impl AsRef<Path>], own_output: &Path) -> Result<Dataset> {
        Dataset::whole(Found::around(paths, own_output), paths)
    }

    fn whole(found: Found, paths: &[impl AsRef<Path>]) -> Result<Dataset> {
        let dataset = without_faults(Dataset::of(found))?;
        dataset.check_not_empty(paths)?;
        Ok(dataset)
    }

    /// Finds what games it can under `paths`, and says which files it left out and why.
    pub fn open_leniently(paths: &[impl AsRef<Path>]) -> (Dataset, Vec<Error>) {
        Dataset::of(Found::under(paths, false))
    }

    fn of(mut found: Found) -> (Dataset, Vec<Error>) {
        let sharded = found.sharded_sources();
        let notes = found.notes();
        found.faults.extend(found.shards.faults());
        let mut dataset = Dataset { chunks: Vec::new(), files: found.paths, settings: found.settings, notes, sharded };
        for (mut file, source) in found.files {
            match file.pieces() {
                Ok(pieces) if pieces.is_empty() && !file.is_part_of_a_table() => {
                    found.faults.push(Error::file(file.path(), "it holds no games"));
                }
                Ok(pieces) => {
                    let file = Arc::new(file);
                    for piece in pieces {
                        dataset.chunks.push(Chunk { file: Arc::clone(&file), piece, source, first: dataset.games() });
                    }
                }
                Err(error) => found.faults.push(error),
            }
        }
        (dataset, found.faults)
    }

    pub(crate) fn check_not_empty(&self, paths: &[impl AsRef<Path>]) -> Result<()> {
        let path = paths.first().map_or(Path::new(""), AsRef::as_ref);
        if self.chunks.is_empty() { Err(Error::no_games(path)) } else { Ok(()) }
    }

    /// How many games it holds, counting any that turn out to be invalid.
    pub fn games(&self) -> u64 {
        self.chunks.last().map_or(0, |last| last.first.saturating_add(last.games() as u64))
    }

    /// Its chunks, in the order of the games.
    pub fn chunks(&self) -> &[Chunk] {
        &self.chunks
    }

    /// Drops the games of these [sources](Chunk::source) unread.
    pub fn drop_sources(&mut self, is_dropped: impl Fn(usize) -> bool) {
        self.chunks.retain(|chunk| !is_dropped(chunk.source));
        let mut games = 0;
        for chunk in &mut self.chunks {
            chunk.first = games;
            games += chunk.games() as u64;
        }
    }

    /// The files that it reads, manifests included.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// The folder of each dataset in it, and the settings that its games were made with.
    pub fn settings(&self) -> &[(PathBuf, serde_json::Value)] {
        &self.settings
    }

    /// What lies under its paths and was left out on purpose, in sentences for the user.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// Shows its [notes](Self::notes).
    pub fn tell_notes(&self, context: &Context) {
        self.notes.iter().for_each(|note| context.progress.note(note));
    }

    /// A hash of its files' contents, in order, wherever they are stored.
    pub fn identity(&self) -> Result<String> {
        let files = self.chunks.chunk_by(|a, b| Arc::ptr_eq(&a.file, &b.file));
        Ok(hash_bytes(files.map(|chunks| chunks[0].file.hash()).collect::<Result<String>>()?.as_bytes()))
    }

    /// The games in order from the one at `index`, read on this thread in bounded memory.
    pub fn games_from(&self, index: u64) -> impl Iterator<Item = Result<GameRecord>> {
        let earlier = self.chunks.partition_point(|chunk| chunk.first + chunk.games() as u64 <= index);
        let chunks = &self.chunks[earlier..];
        let to_skip = chunks.first().map_or(0, |chunk| index - chunk.first);
        // An error is never skipped, as it may stand for a whole chunk.
        let games = games_of(chunks).zip(0..);
        games.filter(move |(game, place)| *place >= to_skip || game.is_err()).map(|(game, _)| game)
    }

    /// Every game at once.
    pub fn read_all(&self) -> Result<Vec<GameRecord>> {
        self.games_from(0).collect()
    }

    /// Reads every game in bounded memory. Batches are read and given to `work` on the context's threads, and what
    /// comes of them is given to `deliver` on this thread, in order. A stop is [`Error::Stopped`].
    pub fn scan<T: Send, E: From<Error> + Send>(
        &self,
        reading: Reading,
        context: &Context,
        work: impl Fn(GameBatch) -> T + Sync,
        mut deliver: impl FnMut(T) -> Result<(), E>,
    ) -> Result<(), E> {
        let batches = self.batches();
        let read = |(): &mut (), index: u64| {
            let mut batch = GameBatch::default();
            self.chunks[batches[index as usize].clone()]
                .iter()
                .try_for_each(|chunk| chunk.read_into(&mut batch, &reading))?;
            Ok(Some(work(batch)))
        };
        let deliver = |_, item| deliver(item).map(ControlFlow::Continue);
        match run_in_order_within(BATCHES_AHEAD, 0..batches.len() as u64, context, || Ok(()), read, deliver)? {
            Finish::Stopped => Err(Error::Stopped.into()),
            _ => Ok(()),
        }
    }

    /// Runs of chunks, so that many small files make few batches.
    fn batches(&self) -> Vec<Range<usize>> {
        let mut batches: Vec<Range<usize>> = Vec::new();
        for (index, chunk) in self.chunks.iter().enumerate() {
            let end = chunk.first.saturating_add(chunk.games() as u64);
            match batches.last_mut() {
                Some(batch) if end - self.chunks[batch.start].first <= GAMES_PER_FILE as u64 => batch.end += 1,
                _ => batches.push(index..index + 1),
            }
        }
        batches
    }
}
