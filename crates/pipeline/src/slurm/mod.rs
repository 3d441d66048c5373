//! Self-play and matches as Slurm job arrays. Each task plays one shard, and the shards are merged into the dataset
//! that one machine would have made, so the rest of a run knows nothing of the cluster.

mod array;
mod settings;
mod task;
mod watch;

use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use loa_jobs::{Context, FileError, Shard, Share, Sink, Stop, check_identity};
use loa_records::{Dataset, DatasetWriter, Format, games_in_shard};

use self::array::Array;
pub use self::settings::SlurmSettings;
pub use self::task::run_task;
use self::watch::{FILE_LAG, Watch};
use crate::Error;
use crate::work::{Ready, Work};

/// Has the cluster play the games of `work` that the dataset `out` lacks, unless a stop comes first. `ready` is that
/// work as a whole, and `run` is the run's folder.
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
        context.progress.begin(&format!("slurm {name}"), "games", 0, whole.total);
        let played = play_shards(settings, &folder, Shard::all(tasks).map(|shard| Share { shard, ..whole }), context);
        context.progress.end();
        let Some(shards) = played? else { return Ok(()) };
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

/// Runs the array in `folder`, and opens its shards. If it is stopped or fails, it cancels the jobs.
fn play_shards(
    settings: &SlurmSettings,
    folder: &Path,
    shares: impl Iterator<Item = Share>,
    context: &Context,
) -> Result<Option<Dataset>, Error> {
    let array = Array::of(folder, settings)?;
    let shards = task::shards(folder);
    let saved = |shard| Ok(games_in_shard(&shards, shard)?);
    let mut watch = Watch::new(&array, &saved, &*context.progress, settings.retries, shares);
    let watched = poll(&context.stop, |waited| Ok(watch.poll(waited)?.then_some(())));
    if !matches!(watched, Ok(Some(()))) {
        let cancelled = array.cancel();
        watched?;
        cancelled?;
        return Ok(None);
    }
    // The folder's listing, or a shard's games, may show later than its manifest.
    poll(&context.stop, |waited| match Dataset::open(&[&shards]) {
        Err(_) if waited < FILE_LAG => Ok(None),
        opened => Ok(Some(opened?)),
    })
}

/// Calls `look` with the time waited so far, ever less often, until it finds something or a stop is due.
fn poll<T>(stop: &Stop, mut look: impl FnMut(Duration) -> Result<Option<T>, Error>) -> Result<Option<T>, Error> {
    const SHORTEST_PAUSE: Duration = Duration::from_millis(250);
    const LONGEST_PAUSE: Duration = Duration::from_secs(15);
    const STOP_CHECK_INTERVAL: Duration = Duration::from_millis(50);
    let started = Instant::now();
    while !stop.is_due() {
        if let Some(found) = look(started.elapsed())? {
            return Ok(Some(found));
        }
        let until = Instant::now() + (started.elapsed() / 10).clamp(SHORTEST_PAUSE, LONGEST_PAUSE);
        while Instant::now() < until && !stop.is_due() {
            std::thread::sleep(STOP_CHECK_INTERVAL);
        }
    }
    Ok(None)
}
