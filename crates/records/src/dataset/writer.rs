//! Adding games to a dataset, safely and off the caller's thread.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use loa_jobs::{Lock, Overwrite, Shard, Share, Sink, SinkError, hash_bytes};
use loa_rules::GameRecord;
use serde_json::Value;

use super::discover::{self, Found};
use super::manifest::{ListedFile, Manifest};
use super::takeover::earlier_work;
use super::{Dataset, without_faults};
use crate::encode::games_file;
use crate::players::Identities;
use crate::{Error, Format, Result, VERSION};

/// Every file but the last has this many games, so a dataset's bytes do not depend on when it was interrupted.
pub const GAMES_PER_FILE: usize = 4096;
/// How often the last file is written again with the games that have arrived, and so the most that a kill loses.
const SAVE_INTERVAL: Duration = Duration::from_secs(2);

/// A dataset, or one shard of it, that games are being added to. It holds the lock.
///
/// ```
/// use loa_jobs::Sink;
/// use loa_records::{Dataset, DatasetWriter, Format};
/// use loa_rules::{Game, GameRecord};
///
/// # let folder = tempfile::tempdir()?;
/// let mut writer = DatasetWriter::open(&folder, serde_json::json!({ "seed": 1 }), Format::Parquet)?;
/// writer.push(GameRecord::of(&Game::default()))?;
/// writer.flush()?;
/// assert_eq!(Dataset::open(&[&folder])?.games(), 1);
/// # Ok::<(), loa_jobs::SinkError>(())
/// ```
#[derive(Debug)]
pub struct DatasetWriter {
    folder: PathBuf,
    shard: Shard,
    stored: u64,
    identities: Arc<Identities>,
    inbox: Arc<Mutex<Vec<GameRecord>>>,
    /// `None` once it has failed.
    saver: Option<(SyncSender<Request>, JoinHandle<Result<()>>)>,
    _lock: Lock,
}

/// A call to save now, with someone to tell when everything is on the disk.
type Request = Option<Sender<()>>;

impl DatasetWriter {
    /// Starts a dataset in `folder`, or resumes the one there if it was made with the same `identity` and `format`.
    pub fn open(folder: impl AsRef<Path>, identity: Value, format: Format) -> Result<DatasetWriter> {
        DatasetWriter::resume(folder.as_ref(), Manifest::new(format, identity, None), &Overwrite::default())
    }

    /// As [`open`](Self::open), for one shard's games. The other shards may be written at the same time.
    pub fn open_share(folder: &Path, identity: Value, format: Format, share: Share) -> Result<DatasetWriter> {
        DatasetWriter::open_over(folder, identity, format, Some(share), &Overwrite::default())
    }

    /// As either of those, but what is in the way is removed if `overwrite` allows it. A shard removes nothing.
    pub fn open_over(
        folder: &Path,
        identity: Value,
        format: Format,
        share: Option<Share>,
        overwrite: &Overwrite,
    ) -> Result<DatasetWriter> {
        DatasetWriter::resume(folder, Manifest::new(format, identity, share), overwrite)
    }

    fn resume(folder: &Path, wanted: Manifest, overwrite: &Overwrite) -> Result<DatasetWriter> {
        let shard = wanted.shard();
        let lock = Lock::shard(folder, shard)?;
        let saver = Saver::resume(folder, wanted, overwrite)?;
        let stored = saver.manifest.games();
        let identities = saver.manifest.identities();
        let inbox = Arc::<Mutex<_>>::default();
        // Room for one waiting request holds the games in memory to a few files' worth when the disk is slow.
        let (requests, receiver) = mpsc::sync_channel(1);
        let shared = Arc::clone(&inbox);
        let thread = thread::spawn(move || saver.serve(&shared, &receiver));
        Ok(DatasetWriter {
            folder: folder.into(),
            shard,
            stored,
            identities,
            inbox,
            saver: Some((requests, thread)),
            _lock: lock,
        })
    }

    /// Its games on the disk, which may be none: those of earlier runs, and those flushed since.
    pub fn dataset(&self) -> Result<Dataset> {
        let found = Manifest::load(&self.folder, self.shard)?.map(|manifest| Found::only(&self.folder, manifest));
        without_faults(Dataset::of(found.unwrap_or_default()))
    }

    fn request(&mut self, request: Request) -> Result<()> {
        match &self.saver {
            Some((requests, _)) if requests.send(request).is_ok() => Ok(()),
            _ => Err(self.failure()),
        }
    }

    /// Why the saver's thread has ended.
    fn failure(&mut self) -> Error {
        self.close().err().unwrap_or_else(|| Error::file(&self.folder, "an earlier write failed"))
    }

    fn close(&mut self) -> Result<()> {
        let Some((requests, thread)) = self.saver.take() else { return Ok(()) };
        drop(requests);
        thread.join().unwrap_or_else(|_| Err(Error::file(&self.folder, "the thread that saves games crashed")))
    }
}

impl Sink<GameRecord> for DatasetWriter {
    fn stored(&self) -> u64 {
        self.stored
    }

    fn push(&mut self, mut game: GameRecord) -> Result<(), SinkError> {
        if self.saver.as_ref().is_none_or(|(_, thread)| thread.is_finished()) {
            return Err(self.failure().into());
        }
        self.identities.fill_in(&mut game);
        self.inbox.lock().expect("the inbox is only pushed to and taken").push(game);
        self.stored += 1;
        if self.stored.is_multiple_of(GAMES_PER_FILE as u64) {
            self.request(None)?;
        }
        Ok(())
    }

    fn flush(&mut self) -> Result<(), SinkError> {
        let (done, wait) = mpsc::channel();
        self.request(Some(done))?;
        Ok(wait.recv().map_err(|_| self.failure())?)
    }
}

impl Drop for DatasetWriter {
    /// Saves what it can. Only [`flush`](Sink::flush) reports a failure.
    fn drop(&mut self) {
        let _ = self.close();
    }
}

/// How many games a shard of `folder` has saved so far.
pub fn games_in_shard(folder: &Path, shard: Shard) -> Result<u64> {
    Ok(Manifest::load(folder, shard)?.map_or(0, |manifest| manifest.games()))
}

/// The settings of the dataset in `folder`, if it or one of its shards has been started.
pub fn stored_settings(folder: &Path) -> Result<Option<Value>> {
    let entries = if folder.is_dir() { discover::entries(folder)? } else { Vec::new() };
    let Some(&shard) = Manifest::shards_among(&entries).first() else { return Ok(None) };
    Ok(Manifest::load(folder, shard)?.map(|manifest| manifest.settings))
}

/// Replaces the settings of the unsharded dataset in `folder`, for a job that has grown but keeps all its games.
/// It fails unless the dataset has this `format`, and still the settings that the caller has `seen`.
pub fn amend_settings(folder: &Path, format: Format, seen: &Value, amended: Value) -> Result<()> {
    let _lock = Lock::shard(folder, Shard::WHOLE)?;
    let mut manifest = Manifest::load(folder, Shard::WHOLE)?.ok_or_else(|| Error::no_games(folder))?;
    let expected = Manifest::new(format, seen.clone(), None);
    manifest.check_same_job(&expected).map_err(|changed| Error::Changed { path: folder.into(), changed })?;
    manifest.settings = amended;
    manifest.save(folder)
}

/// The writer's thread.
struct Saver {
    folder: PathBuf,
    manifest: Manifest,
    /// The games after the last full file.
    tail: Vec<GameRecord>,
    /// How many of those are on the disk.
    saved: usize,
}

impl Saver {
    fn resume(folder: &Path, mut manifest: Manifest, overwrite: &Overwrite) -> Result<Saver> {
        let mut tail = Vec::new();
        if let Some(earlier) = earlier_work(folder, &manifest, overwrite)? {
            // Readers measure every shard against the largest total, so a total never falls below the games held.
            let asked = manifest.share.filter(|share| share.size() >= earlier.games()).or(earlier.share);
            manifest = earlier;
            manifest.share = asked;
            for file in &manifest.files {
                file.read(&folder.join(&file.name))?;
            }
            if let Some(last) = manifest.files.last().filter(|last| last.games < GAMES_PER_FILE) {
                tail = Dataset::open(&[folder.join(&last.name)])?.read_all()?;
            }
        }
        manifest.save(folder)?;
        Ok(Saver { folder: folder.into(), manifest, saved: tail.len(), tail })
    }

    fn serve(mut self, inbox: &Mutex<Vec<GameRecord>>, requests: &Receiver<Request>) -> Result<()> {
        loop {
            let request = requests.recv_timeout(SAVE_INTERVAL);
            self.tail.append(&mut inbox.lock().expect("the inbox is only pushed to and taken"));
            while self.tail.len() >= GAMES_PER_FILE {
                self.store(GAMES_PER_FILE)?;
                self.tail.drain(..GAMES_PER_FILE);
                self.saved = 0;
            }
            if self.tail.len() > self.saved && !matches!(request, Ok(None)) {
                self.store(self.tail.len())?;
                self.saved = self.tail.len();
            }
            match request {
                Ok(Some(done)) => {
                    self.manifest.save(&self.folder)?;
                    let _ = done.send(());
                }
                Err(RecvTimeoutError::Disconnected) => return self.manifest.save(&self.folder),
                Ok(None) | Err(RecvTimeoutError::Timeout) => {}
            }
        }
    }

    /// Writes the first `count` games of the tail as the last file.
    fn store(&mut self, count: usize) -> Result<()> {
        if self.manifest.version < VERSION {
            self.upgrade()?;
        }
        let index = self.manifest.files.len() - usize::from(self.saved > 0);
        write_file(&self.folder, &mut self.manifest, index, &self.tail[..count])
    }

    /// Writes the files of an earlier version again, because tools read a folder only if its files share their columns.
    fn upgrade(&mut self) -> Result<()> {
        let earlier = without_faults(Dataset::of(Found::only(&self.folder, self.manifest.clone())))?;
        for (index, file) in earlier.chunks().iter().enumerate() {
            write_file(&self.folder, &mut self.manifest, index, &file.read()?)?;
        }
        self.manifest.version = VERSION;
        Ok(())
    }
}

fn write_file(folder: &Path, manifest: &mut Manifest, index: usize, games: &[GameRecord]) -> Result<()> {
    let bytes = games_file(manifest.format.into(), games);
    let entry = ListedFile {
        name: manifest.file_name(index),
        games: games.len(),
        plies: games.iter().map(|game| game.moves.len() as u64).sum(),
        hash: hash_bytes(&bytes),
    };
    manifest.store(folder, entry, &bytes)
}
