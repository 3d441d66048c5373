//! The one rule for every file that a command writes.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use crate::{FileError, WholeFile, is_same_file};

/// Who wrote a file that is in a job's way, as far as the job can tell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    /// The same job, in an earlier run.
    ThisJob,
    /// The same job, but the file has changed since.
    Edited,
    /// Something else, for this reason.
    Other(String),
    /// The file records no job.
    Unknown,
}

impl Origin {
    /// [`ThisJob`](Self::ThisJob) if `is_own`, and otherwise [`Unknown`](Self::Unknown).
    pub fn own_if(is_own: bool) -> Self {
        if is_own { Self::ThisJob } else { Self::Unknown }
    }
}

/// What a job may replace: what the same job wrote, or what `--force` allows, and never an input.
///
/// ```
/// use loa_jobs::{Origin, Overwrite};
///
/// # let folder = tempfile::tempdir()?;
/// # let notes = folder.path().join("notes.txt");
/// std::fs::write(&notes, "mine")?;
/// assert!(Overwrite::new(false).check(&notes, || Origin::Unknown).is_err());
/// assert!(Overwrite::new(true).check(&notes, || Origin::Unknown).is_ok());
/// assert!(Overwrite::new(true).reading([&notes]).check(&notes, || Origin::ThisJob).is_err());
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Overwrite {
    is_forced: bool,
    inputs: Vec<PathBuf>,
}

impl Overwrite {
    /// The rule for a job that has no inputs yet.
    pub fn new(is_forced: bool) -> Self {
        Self { is_forced, inputs: Vec::new() }
    }

    /// The same rule, for a job that also reads these files.
    #[must_use]
    pub fn reading(&self, inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let mut rule = self.clone();
        rule.inputs.extend(inputs.into_iter().map(|input| input.as_ref().to_owned()));
        rule
    }

    /// Whether `--force` was given.
    pub fn is_forced(&self) -> bool {
        self.is_forced
    }

    /// Checks that the job may replace or remove `path`. It asks for the `origin` only of a file that holds something.
    pub fn check(&self, path: &Path, origin: impl FnOnce() -> Origin) -> Result<(), FileError> {
        let refuse = |cause: &str| Err(FileError::on("replace", path)(io::Error::other(cause)));
        let Ok(file) = fs::metadata(path) else { return Ok(()) };
        if self.inputs.iter().any(|input| is_same_file(input, path)) {
            return refuse("it is an input of this command\nhint: write somewhere else");
        }
        if !file.is_file() {
            return refuse("it is a directory or a device, not a file\nhint: write somewhere else");
        }
        if self.is_forced || file.len() == 0 {
            return Ok(());
        }
        let cause = match origin() {
            Origin::ThisJob => return Ok(()),
            Origin::Edited => "it has changed since it was written".into(),
            Origin::Other(cause) => cause,
            Origin::Unknown => "it exists already, and nothing shows that this job wrote it".into(),
        };
        refuse(&format!("{cause}\nhint: --force replaces it"))
    }

    /// Starts a file that the job [may replace](Self::check). Doing so before the work shows that it can be written.
    pub fn create(&self, path: &Path, origin: impl FnOnce() -> Origin) -> Result<WholeFile, FileError> {
        self.check(path, origin)?;
        WholeFile::create(path)
    }

    /// Opens a log to add to, making its folder if need be. Any other file there is kept, or emptied by `--force`.
    pub fn append(&self, path: &Path, is_log: impl Fn(&Path) -> bool) -> Result<File, FileError> {
        // A terminal or a pipe holds nothing that could be lost.
        if path.is_file() {
            self.check(path, || if is_log(path) { Origin::ThisJob } else { Origin::Other("it is not a log".into()) })?;
        }
        let open = || {
            std::path::absolute(path)?.parent().map_or(Ok(()), fs::create_dir_all)?;
            if path.is_file() && !is_log(path) {
                File::create(path)?;
            }
            File::options().create(true).append(true).open(path)
        };
        open().map_err(FileError::on("write", path))
    }
}
