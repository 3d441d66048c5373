//! What a writer does about the files that are in its folder already.

use std::path::{Path, PathBuf};

use loa_jobs::{Origin, Overwrite, Shard, remove_file};

use super::discover;
use super::manifest::{Manifest, shard_of_any_file, shard_of_file};
use crate::{Error, Result};

/// The manifest of the games that the `wanted` job has saved in `folder`, which the caller has locked.
///
/// Another job's dataset, and a file that would pass for one of this job's, are refused or else removed by `--force`.
/// A shard removes nothing, since the other shards may be running.
pub(super) fn earlier_work(folder: &Path, wanted: &Manifest, overwrite: &Overwrite) -> Result<Option<Manifest>> {
    let shard = wanted.shard();
    let unforced = Overwrite::default();
    let overwrite = if shard == Shard::WHOLE { overwrite } else { &unforced };
    let mut entries = discover::entries(folder)?;
    let earlier = match saved_manifest(folder, &entries, wanted) {
        Err(Error::Changed { .. }) if overwrite.is_forced() => {
            // A manifest goes last, so that an interrupted removal is still known for another job's.
            entries.retain(|path| shard_of_any_file(path).is_some());
            entries.sort_by_key(|path| shard_of_file(path).is_none());
            return remove(&entries, overwrite).map(|()| None);
        }
        earlier => earlier?,
    };
    entries.retain(|path| shard_of_file(path) == Some(shard));
    let strays: Vec<_> = discover::unlisted(&entries, earlier.as_slice()).collect();
    if let Some(stray) = strays.first().filter(|_| !overwrite.is_forced()) {
        return Err(Error::file(stray, "no manifest lists it, and it would be overwritten: use another --out"));
    }
    remove(&strays, overwrite)?;
    Ok(earlier)
}

fn saved_manifest(folder: &Path, entries: &[PathBuf], wanted: &Manifest) -> Result<Option<Manifest>> {
    let with_games = |shard| Manifest::load(folder, shard).map(|found| found.filter(|found| found.games() > 0));
    let earlier = with_games(wanted.shard())?;
    // One other shard shows what the folder is for. Shards that start together are compared when they are read.
    let others = Manifest::shards_among(entries).into_iter().filter(|&other| other != wanted.shard());
    let other = others.filter_map(|other| with_games(other).transpose()).next().transpose()?;
    for saved in earlier.iter().chain(&other) {
        saved.check_same_job(wanted).map_err(|changed| Error::Changed { path: folder.into(), changed })?;
    }
    Ok(earlier)
}

/// Removes all of the files, or none if one of them must stay.
fn remove(files: &[impl AsRef<Path>], overwrite: &Overwrite) -> Result<()> {
    files.iter().try_for_each(|file| overwrite.check(file.as_ref(), || Origin::Unknown))?;
    Ok(files.iter().try_for_each(|file| remove_file(file.as_ref()))?)
}
