//! The files of one training: the output, and beside it the checkpoint and the metrics.
//!
//! A checkpoint is one line of JSON, then one line with the hash of everything else, then little-endian floats.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use loa_jobs::{FileError, WholeFile, check_identity, hash_bytes, hash_file, is_same_file, write_whole};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Metrics, TrainError};

const CHECKPOINT_VERSION: u64 = 1;
const CHECKPOINT: &str = ".checkpoint";
const METRICS: &str = ".metrics.csv";

#[derive(Serialize, Deserialize)]
struct Header {
    loa_checkpoint: u64,
    identity: Value,
    stage: Stage,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Stage {
    /// Claims the output, so that a run killed just after writing it knows it for its own.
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
}

impl Job {
    /// Takes `out` for the training with this identity, unless that would lose an input or earlier work.
    pub fn open<R: DeserializeOwned>(out: &Path, identity: Value, inputs: &[PathBuf]) -> Result<Opened<R>, TrainError> {
        for path in [out.to_owned(), beside(out, CHECKPOINT), beside(out, METRICS), unfinished_path(out)] {
            if path.exists() && inputs.iter().any(|input| is_same_file(input, &path)) {
                return Err(TrainError::Output {
                    path,
                    cause: "it is an input of this training; use another --out".into(),
                });
            }
        }
        let job = Box::new(Self { out: out.to_owned(), draft: WholeFile::create(out)?, identity });
        let refused = |cause: String| TrainError::Output { path: out.to_owned(), cause };
        let is_written = fs::metadata(out).is_ok_and(|file| file.len() > 0);
        let Some((header, floats)) = job.read_checkpoint()? else {
            return match is_written {
                true => Err(refused("it exists already; remove it, or use another --out".into())),
                false => Ok(Opened::ToDo(job, None)),
            };
        };
        if !is_written && !matches!(header.stage, Stage::Running(_)) {
            return Ok(Opened::ToDo(job, None));
        }
        check_identity(&header.identity, &job.identity).map_err(|changed| {
            let earlier = if is_written { out.to_owned() } else { beside(out, CHECKPOINT) };
            refused(format!("{changed}, or remove {} to start again", earlier.display()))
        })?;
        match header.stage {
            Stage::Started => Ok(Opened::ToDo(job, None)),
            Stage::Running(progress) => Ok(Opened::ToDo(job, Some(Checkpoint { progress, floats }))),
            Stage::Finished { report, output_hash } if hash_file(out)? == output_hash => {
                serde_json::from_value(report).map(Opened::Finished).map_err(|_| job.damaged())
            }
            Stage::Finished { .. } => {
                Err(refused("it has changed since it was trained; remove it, or use another --out".into()))
            }
        }
    }

    pub fn identity(&self) -> &Value {
        &self.identity
    }

    pub fn save_checkpoint(&self, checkpoint: Checkpoint) -> Result<(), TrainError> {
        write_checkpoint(&self.out, &self.identity, Stage::Running(checkpoint.progress), &checkpoint.floats)
    }

    /// For a run that is not worth resuming.
    pub fn discard_checkpoint(&self) -> Result<(), TrainError> {
        remove(&beside(&self.out, CHECKPOINT))
    }

    pub fn save_metrics(&self, curve: &[Metrics]) -> Result<(), TrainError> {
        Ok(loa_records::write_rows(&beside(&self.out, METRICS), curve)?)
    }

    /// Keeps the best weights of a run that ends early apart from the output, which only ever holds finished ones.
    pub fn save_unfinished(&self, weights: &[u8]) -> Result<PathBuf, TrainError> {
        let path = unfinished_path(&self.out);
        write_whole(&path, weights)?;
        Ok(path)
    }

    /// Writes the output, and shrinks the checkpoint to a record of what made it.
    pub fn finish(self, output: &[u8], report: &impl Serialize) -> Result<(), TrainError> {
        let is_resumable = matches!(self.read_checkpoint()?, Some((Header { stage: Stage::Running(_), .. }, _)));
        let Self { out, mut draft, identity } = self;
        if !is_resumable {
            write_checkpoint(&out, &identity, Stage::Started, &[])?;
        }
        draft.write_all(output).map_err(FileError::on("write", &out))?;
        draft.commit()?;
        remove(&unfinished_path(&out))?;
        let finished = Stage::Finished { report: serde_json::json!(report), output_hash: hash_bytes(output) };
        write_checkpoint(&out, &identity, finished, &[])
    }

    pub fn damaged(&self) -> TrainError {
        let cause = "it is damaged, or not a checkpoint; remove it to train from the start".into();
        TrainError::Output { path: beside(&self.out, CHECKPOINT), cause }
    }

    fn read_checkpoint(&self) -> Result<Option<(Header, Vec<f32>)>, TrainError> {
        let path = beside(&self.out, CHECKPOINT);
        let bytes = match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            read => read.map_err(FileError::on("read", &path))?,
        };
        let mut lines = bytes.splitn(3, |&byte| byte == b'\n');
        let [header, hash, floats] = std::array::from_fn(|_| lines.next().unwrap_or_default());
        if hash != checksum(header, floats).as_bytes() {
            return Err(self.damaged());
        }
        let header: Value = serde_json::from_slice(header).map_err(|_| self.damaged())?;
        if header["loa_checkpoint"] != CHECKPOINT_VERSION {
            let cause = "another version of loa wrote it; use that version, or remove it to train from the start";
            return Err(TrainError::Output { path, cause: cause.into() });
        }
        let header = serde_json::from_value(header).map_err(|_| self.damaged())?;
        Ok(Some((header, floats.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect())))
    }
}

/// Where a training that was stopped, or diverged, leaves its best weights so far.
pub fn unfinished_path(out: &Path) -> PathBuf {
    beside(out, ".unfinished.safetensors")
}

fn write_checkpoint(out: &Path, identity: &Value, stage: Stage, floats: &[f32]) -> Result<(), TrainError> {
    let header = Header { loa_checkpoint: CHECKPOINT_VERSION, identity: identity.clone(), stage };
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

fn remove(path: &Path) -> Result<(), TrainError> {
    match fs::remove_file(path) {
        Err(error) if error.kind() != ErrorKind::NotFound => Err(FileError::on("remove", path)(error).into()),
        _ => Ok(()),
    }
}
