//! The files of one training: the output, and beside it the checkpoint and the metrics.
//!
//! A checkpoint is one line of JSON, then one line with the hash of everything else, then little-endian floats.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use loa_jobs::{
    Context, FileError, Origin, WholeFile, check_identity, hash_bytes, hash_file, remove_file, write_whole,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Metrics, TrainError};

/// Version 2 has the floats of any net, in another order.
const CHECKPOINT_VERSION: u64 = 2;
const CHECKPOINT: &str = ".checkpoint";
const METRICS: &str = ".metrics.csv";

#[derive(Serialize, Deserialize)]
struct JobHeader {
    loa_checkpoint: u64,
    identity: Value,
    stage: JobState,
    /// The hash of the output that is about to be written, so that a run killed just after that knows it for its own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pending_output: Option<String>,
}

impl JobHeader {
    fn new(identity: &Value, stage: JobState) -> Self {
        Self { loa_checkpoint: CHECKPOINT_VERSION, identity: identity.clone(), stage, pending_output: None }
    }

    /// Who wrote the file `out`, if this is the checkpoint of the training in hand.
    fn origin_of(&self, out: &Path) -> Origin {
        let is_unchanged = |written: &String| hash_file(out).is_ok_and(|hash| hash == *written);
        match &self.stage {
            JobState::Finished { output_hash, .. } if is_unchanged(output_hash) => Origin::ThisJob,
            JobState::Finished { .. } => Origin::Edited,
            _ => Origin::own_if(self.pending_output.as_ref().is_some_and(is_unchanged)),
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum JobState {
    /// There is nothing to resume from, but the files beside it are this training's.
    Started,
    Running(Value),
    Finished {
        report: Value,
        output_hash: String,
    },
}

/// The state of an unfinished training.
pub(crate) struct Checkpoint {
    pub progress: Value,
    pub floats: Vec<f32>,
}

pub(crate) enum Opened<R> {
    /// The same training has already written this output.
    Finished(R),
    ToDo(Box<Job>, Option<Checkpoint>),
}

/// The sole right to write one output.
pub(crate) struct Job {
    out: PathBuf,
    /// Opened at the start: it is the lock, and it shows early that the output can be written.
    draft: WholeFile,
    identity: Value,
    /// Whether the checkpoint on the disk is this training's.
    has_checkpoint: AtomicBool,
}

impl Job {
    /// Takes `out` for the training with this identity, if the context's rule lets it replace all of its files.
    pub fn open<R: DeserializeOwned>(
        out: &Path,
        identity: Value,
        inputs: &[PathBuf],
        context: &Context,
    ) -> Result<Opened<R>, TrainError> {
        let overwrite = context.overwrite.reading(inputs);
        let draft = WholeFile::create(out)?;
        let saved = match read_checkpoint(out) {
            Err(_) if overwrite.is_forced() => None,
            saved => saved?,
        };
        let header = saved.as_ref().map(|(header, _)| header);
        for (path, origin) in origins(out, header, &identity) {
            overwrite.check(&path, || origin)?;
        }
        let own = saved.filter(|(header, _)| check_identity(&header.identity, &identity).is_ok());
        let job = Box::new(Self { out: out.to_owned(), draft, identity, has_checkpoint: AtomicBool::new(false) });
        let Some((header, floats)) = own else { return Ok(Opened::ToDo(job, None)) };
        let is_written = header.origin_of(out) == Origin::ThisJob;
        if is_written && header.pending_output.is_some() {
            // It will be written again, and the next checkpoint would no longer vouch for it.
            remove_file(out)?;
        }
        match header.stage {
            JobState::Finished { report, .. } if is_written => {
                serde_json::from_value(report).map(Opened::Finished).map_err(|_| job.damaged())
            }
            JobState::Running(progress) => {
                job.has_checkpoint.store(true, Ordering::Relaxed);
                Ok(Opened::ToDo(job, Some(Checkpoint { progress, floats })))
            }
            _ => Ok(Opened::ToDo(job, None)),
        }
    }

    pub fn identity(&self) -> &Value {
        &self.identity
    }

    pub fn save_checkpoint(&self, checkpoint: Checkpoint) -> Result<(), TrainError> {
        self.record(JobState::Running(checkpoint.progress), &checkpoint.floats)
    }

    /// For a run that is not worth resuming.
    pub fn discard_checkpoint(&self) -> Result<(), TrainError> {
        self.record(JobState::Started, &[])
    }

    pub fn save_metrics(&self, curve: &[Metrics]) -> Result<(), TrainError> {
        self.claim_side_files()?;
        Ok(loa_records::write_rows(&beside(&self.out, METRICS), curve)?)
    }

    /// Keeps the best weights of a run that ends early apart from the output, which only ever holds finished ones.
    pub fn save_unfinished(&self, weights: &[u8]) -> Result<PathBuf, TrainError> {
        self.claim_side_files()?;
        let path = unfinished_path(&self.out);
        write_whole(&path, weights)?;
        Ok(path)
    }

    /// Writes the output, and shrinks the checkpoint to a record of what made it.
    pub fn finish(self, output: &[u8], report: &impl Serialize) -> Result<(), TrainError> {
        self.claim_side_files()?;
        let Self { out, draft, identity, .. } = self;
        let output_hash = hash_bytes(output);
        let (header, floats) =
            read_checkpoint(&out)?.unwrap_or((JobHeader::new(&identity, JobState::Started), Vec::new()));
        write_checkpoint(&out, &JobHeader { pending_output: Some(output_hash.clone()), ..header }, &floats)?;
        draft.finish(output)?;
        remove_file(&unfinished_path(&out))?;
        let finished = JobState::Finished { report: serde_json::json!(report), output_hash };
        write_checkpoint(&out, &JobHeader::new(&identity, finished), &[])
    }

    pub fn damaged(&self) -> TrainError {
        damaged(&self.out)
    }

    /// The other files record no job, so the checkpoint is written before any of them.
    fn claim_side_files(&self) -> Result<(), TrainError> {
        if self.has_checkpoint.load(Ordering::Relaxed) { Ok(()) } else { self.record(JobState::Started, &[]) }
    }

    fn record(&self, stage: JobState, floats: &[f32]) -> Result<(), TrainError> {
        write_checkpoint(&self.out, &JobHeader::new(&self.identity, stage), floats)?;
        self.has_checkpoint.store(true, Ordering::Relaxed);
        Ok(())
    }
}

/// The identity in the checkpoint beside `out`, if there is one that can be read.
pub(crate) fn saved_identity(out: &Path) -> Option<Value> {
    read_checkpoint(out).ok()?.map(|(header, _)| header.identity)
}

/// Each file of the training with this identity, and who wrote it as far as the `saved` checkpoint shows.
fn origins(out: &Path, saved: Option<&JobHeader>, identity: &Value) -> [(PathBuf, Origin); 4] {
    let recorded = match saved.map(|saved| check_identity(&saved.identity, identity)) {
        None => Origin::Unknown,
        Some(Ok(())) => Origin::ThisJob,
        Some(Err(changed)) => Origin::Other(changed.to_string()),
    };
    let stage = saved.map(|saved| &saved.stage);
    let output = saved.filter(|_| recorded == Origin::ThisJob).map_or(recorded.clone(), |saved| saved.origin_of(out));
    // A training that cannot be resumed leaves its records to whichever may write the weights.
    let is_over = matches!(stage, Some(JobState::Started | JobState::Finished { .. }));
    let records = if is_over { Origin::ThisJob } else { recorded.clone() };
    // A finished training has removed its unfinished weights.
    let unfinished = if let Some(JobState::Finished { .. }) = stage { Origin::Unknown } else { recorded };
    [
        (out.to_owned(), output),
        (beside(out, CHECKPOINT), records.clone()),
        (beside(out, METRICS), records),
        (unfinished_path(out), unfinished),
    ]
}

fn damaged(out: &Path) -> TrainError {
    let cause = "it is damaged, or not a checkpoint\nhint: --force trains from the start".into();
    TrainError::Output { path: beside(out, CHECKPOINT), cause }
}

fn read_checkpoint(out: &Path) -> Result<Option<(JobHeader, Vec<f32>)>, TrainError> {
    let path = beside(out, CHECKPOINT);
    let bytes = match fs::read(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        read => read.map_err(FileError::on("read", &path))?,
    };
    let mut lines = bytes.splitn(3, |&byte| byte == b'\n');
    let [header, hash, floats] = std::array::from_fn(|_| lines.next().unwrap_or_default());
    if hash != checksum(header, floats).as_bytes() {
        return Err(damaged(out));
    }
    let header: Value = serde_json::from_slice(header).map_err(|_| damaged(out))?;
    if !header["loa_checkpoint"].as_u64().is_some_and(|version| (1..=CHECKPOINT_VERSION).contains(&version)) {
        let cause = "another version of loa wrote it\nhint: use that version, or --force to train from the start";
        return Err(TrainError::Output { path, cause: cause.into() });
    }
    let header = serde_json::from_value(header).map_err(|_| damaged(out))?;
    Ok(Some((header, floats.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect())))
}

/// Where a training that was stopped, or diverged, leaves its best weights so far.
pub fn unfinished_path(out: &Path) -> PathBuf {
    beside(out, ".unfinished.safetensors")
}

fn write_checkpoint(out: &Path, header: &JobHeader, floats: &[f32]) -> Result<(), TrainError> {
    let header = serde_json::json!(header).to_string();
    let floats: Vec<u8> = floats.iter().flat_map(|float| float.to_le_bytes()).collect();
    let lines = format!("{header}\n{}\n", checksum(header.as_bytes(), &floats));
    Ok(write_whole(&beside(out, CHECKPOINT), [lines.as_bytes(), &floats].concat())?)
}

fn checksum(header: &[u8], floats: &[u8]) -> String {
    hash_bytes(header) + &hash_bytes(floats)
}

fn beside(out: &Path, suffix: &str) -> PathBuf {
    let mut path = out.as_os_str().to_owned();
    path.push(suffix);
    path.into()
}
