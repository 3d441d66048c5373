//! Whether the shards that were found make whole jobs.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use loa_jobs::{Changed, Shard, Share};

use super::manifest::Manifest;
use crate::Error;

/// The most shards that a message names.
const NAMED: usize = 8;

/// The shards found so far, by job.
#[derive(Default)]
pub(super) struct ShardSets {
    sets: Vec<Set>,
    doubled: Vec<Error>,
}

struct Set {
    /// The real path of the first shard's manifest, which stands for the job.
    source: PathBuf,
    job: Manifest,
    /// The share of the shard that was asked for the most games.
    largest: Share,
    /// Where each shard is, and how many games it has.
    found: BTreeMap<Shard, (PathBuf, u64)>,
}

impl ShardSets {
    /// Notes a shard and gives the source of its job, or `None` if the shard was found before.
    pub fn add(&mut self, folder: &Path, real: &Path, job: Manifest, share: Share, games: u64) -> Option<PathBuf> {
        let index = self.sets.iter().position(|set| set.job.check_same_job(&job).is_ok()).unwrap_or_else(|| {
            self.sets.push(Set { source: real.into(), job, largest: share, found: BTreeMap::new() });
            self.sets.len() - 1
        });
        let set = &mut self.sets[index];
        if let Some((earlier, _)) = set.found.get(&share.shard) {
            let cause = format!("shard {} is doubled: {} holds it too", share.shard, earlier.display());
            self.doubled.push(fault(folder, cause, "leave one of them out"));
            return None;
        }
        set.largest.total = set.largest.total.max(share.total);
        set.found.insert(share.shard, (folder.into(), games));
        Some(set.source.clone())
    }

    /// The sources that are sharded jobs.
    pub fn sources(&self) -> impl Iterator<Item = &Path> {
        self.sets.iter().map(|set| set.source.as_path())
    }

    /// What keeps the shards from being whole jobs.
    pub fn faults(self) -> Vec<Error> {
        let mut faults = self.doubled;
        let broken: Vec<_> = self.sets.iter().filter(|set| set.missing().next().is_some()).collect();
        // Two jobs that lack each other's shards were most likely meant to be one.
        if let [one, other, ..] = broken[..]
            && let Err(changed) = one.job.check_same_job(&other.job)
        {
            faults.push(mismatch(other.folder(), &other.job, &one.job, &changed));
        }
        for set in &self.sets {
            let missing = set.missing().map(|shard| shard.to_string()).collect();
            let short = set.short().collect();
            for (problem, shards) in [("missing", missing), ("unfinished", short)] {
                let cure = "run those, or keep what is there with `loa convert --skip-invalid`";
                faults.extend(list(shards).map(|list| fault(set.folder(), format!("{problem} {list}"), cure)));
            }
        }
        faults
    }
}

impl Set {
    fn folder(&self) -> &Path {
        &self.found[&self.job.shard()].0
    }

    fn missing(&self) -> impl Iterator<Item = Shard> {
        Shard::all(self.job.shard().count()).filter(|shard| !self.found.contains_key(shard))
    }

    fn short(&self) -> impl Iterator<Item = String> {
        self.found.iter().filter_map(|(&shard, &(_, games))| {
            let size = Share { shard, ..self.largest }.size();
            (games < size).then(|| format!("{shard} ({games} of {size} games)"))
        })
    }
}

/// Keeps the manifests of a folder that belong to the same job as its first with any games, and names the others.
/// An empty one of another job is only the trace of a false start.
pub(super) fn drop_mismatched(folder: &Path, manifests: &mut Vec<Manifest>) -> Vec<Error> {
    let Some(first) = manifests.iter().find(|manifest| manifest.games() > 0).cloned() else { return Vec::new() };
    let mut faults = Vec::new();
    manifests.retain(|manifest| {
        let Err(changed) = first.check_same_job(manifest) else { return true };
        faults.extend((manifest.games() > 0).then(|| mismatch(folder, manifest, &first, &changed)));
        false
    });
    faults
}

fn mismatch(folder: &Path, odd: &Manifest, usual: &Manifest, Changed { setting, saved, wanted }: &Changed) -> Error {
    let odd = odd.shard();
    let usual = usual.shard();
    let cause = format!("mismatched shards: {odd} has {setting} = {wanted}, but {usual} has {saved}");
    fault(folder, cause, "remove the files of the wrong one, and run it again")
}

fn list(shards: Vec<String>) -> Option<String> {
    let noun = if shards.len() == 1 { "shard" } else { "shards" };
    (!shards.is_empty()).then(|| format!("{noun} {}", loa_wording::listed(&shards, NAMED)))
}

fn fault(folder: &Path, cause: String, cure: &str) -> Error {
    Error::file(folder, format!("{cause}\nhint: {cure}"))
}
