//! Self-play and matches as Slurm job arrays. Each task plays one shard, and the shards are merged into the dataset
//! that one machine would have made, so the rest of a run knows nothing of the cluster.

mod array;
mod settings;
mod task;

use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use loa_jobs::{Context, FileError, Shard, Share, Sink, check_identity, read_text};
use loa_records::{Dataset, DatasetWriter, Format, games_in_shard};

use self::array::Array;
pub use self::settings::SlurmSettings;
pub use self::task::run_task;
use crate::Error;
use crate::work::{Ready, Work};

/// The controller is asked after a tenth of the time waited so far, within these bounds.
const PAUSES: [Duration; 2] = [Duration::from_millis(250), Duration::from_secs(15)];
/// How long the controller may fail to answer, as when it restarts.
const OUTAGE: Duration = Duration::from_secs(300);
/// How often a pause looks for a stop.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// Has the cluster play the games of `work` that the dataset `out` of the run in `run` lacks, unless a stop comes first.
pub fn fill(
    settings: &SlurmSettings,
    work: &Work,
    ready: &Ready,
    run: &Path,
    out: &Path,
    context: &Context,
) -> Result<(), Error> {
    let identity = ready.identity();
    let whole = ready.share();
    let name = out.strip_prefix(run).unwrap_or(out).to_string_lossy().replace(std::path::is_separator, "-");
    let folder = fs::canonicalize(run).map_err(FileError::on("find", run))?.join("slurm").join(&name);
    let mut games = DatasetWriter::open(out, identity.clone(), Format::Parquet)?;
    if games.stored() < whole.size() {
        let most_tasks = u32::try_from(whole.total >> u32::from(whole.in_pairs)).unwrap_or(u32::MAX);
        let tasks = task::place_order(settings.tasks.min(most_tasks), work, &folder)?;
        let array = Array::of(&folder)?;
        let shares = Shard::all(tasks).map(|shard| Share { shard, ..whole }).collect();
        let watch = Watch { settings, array: &array, shards: &task::shards(&folder), shares, context };
        context.progress.begin(&format!("slurm {name}"), "games", 0, whole.total);
        let ending = watch.until_done();
        context.progress.end();
        if !matches!(ending, Ok(true)) {
            let cancelled = array.cancel();
            return ending.and(cancelled);
        }
        let shards = Dataset::open(&[task::shards(&folder)])?;
        for (path, played) in shards.settings() {
            check_identity(played, &identity)
                .map_err(|changed| loa_records::Error::Changed { path: path.clone(), changed })?;
        }
        shards.merge_into(&mut games).map_err(loa_records::Error::Merge)?;
    }
    if folder.exists() {
        fs::remove_dir_all(&folder).map_err(FileError::on("remove", &folder))?;
    }
    Ok(())
}

struct Watch<'a> {
    settings: &'a SlurmSettings,
    array: &'a Array,
    shards: &'a Path,
    shares: Vec<Share>,
    context: &'a Context,
}

impl Watch<'_> {
    /// Keeps a task in the queue for each unfinished shard, and says whether all finished before a stop.
    fn until_done(&self) -> Result<bool, Error> {
        let (started, mut answered) = (Instant::now(), None::<Instant>);
        let (mut submissions, mut shown) = (vec![0; self.shares.len()], 0);
        while !self.context.stop.is_due() {
            // The queue is read first: a task that has left it has saved all that it ever will.
            match self.array.live_tasks() {
                Ok(live) => {
                    answered = Some(Instant::now());
                    let (games, unfinished) = self.survey()?;
                    self.context.progress.advance(games.saturating_sub(std::mem::replace(&mut shown, games)));
                    if unfinished.is_empty() && live.is_empty() {
                        return Ok(true);
                    }
                    let (tasks, done) = (self.shares.len(), self.shares.len() - unfinished.len());
                    self.context.progress.status(&format!("{done} of {tasks} tasks done"));
                    let idle: Vec<_> = unfinished.into_iter().filter(|task| !live.contains(task)).collect();
                    self.submit(&idle, &mut submissions)?;
                }
                Err(error) if answered.is_none_or(|answered| answered.elapsed() > OUTAGE) => return Err(error),
                Err(_) => self.context.progress.status("squeue does not answer"),
            }
            let until = Instant::now() + (started.elapsed() / 10).clamp(PAUSES[0], PAUSES[1]);
            while Instant::now() < until && !self.context.stop.is_due() {
                std::thread::sleep(POLL_INTERVAL);
            }
        }
        Ok(false)
    }

    /// The games saved so far, and the tasks that have more to play.
    fn survey(&self) -> Result<(u64, Vec<u32>), Error> {
        let (mut total, mut unfinished) = (0, Vec::new());
        for share in &self.shares {
            let games = games_in_shard(self.shards, share.shard)?;
            total += games;
            unfinished.extend((games < share.size()).then_some(share.shard.index()));
        }
        Ok((total, unfinished))
    }

    fn submit(&self, tasks: &[u32], submissions: &mut [u32]) -> Result<(), Error> {
        for &task in tasks {
            match submissions[task as usize] {
                0 => {}
                times if times > self.settings.retries => return Err(self.failure(task, times)),
                _ => self.context.progress.note(&format!("Slurm task {task} ended early, and is submitted again.")),
            }
            submissions[task as usize] += 1;
        }
        if tasks.is_empty() { Ok(()) } else { self.array.submit(tasks, self.settings) }
    }

    fn failure(&self, task: u32, times: u32) -> Error {
        const MAX_LOG_BYTES: u64 = 1 << 24;
        let log = self.array.log(task);
        let said = match read_text(&log, MAX_LOG_BYTES) {
            Ok(text) => format!(
                "{} ends: {}",
                log.display(),
                text.trim().lines().rfind(|line| !line.starts_with("hint")).unwrap_or("")
            ),
            Err(_) => "it left no log: every node must see loa and --out at the same paths".into(),
        };
        let hint = format!("`sacct --name {}` has Slurm's side; the same command goes on", self.array.name);
        Error::Slurm(format!("Slurm task {task} ended early {times} times; {said}\nhint: {hint}"))
    }
}
