use std::path::PathBuf;

/// Why a training failed.
#[derive(Debug, thiserror::Error)]
pub enum TrainError {
    /// A setting is out of range, or contradicts another.
    #[error("{0}")]
    Usage(String),
    /// The games or the table could not be read.
    #[error(transparent)]
    Records(#[from] loa_records::Error),
    /// A file could not be read or written.
    #[error(transparent)]
    File(#[from] loa_jobs::FileError),
    /// The starting weights could not be loaded.
    #[error(transparent)]
    Init(#[from] loa_eval::LoadError),
    /// An input was read, but is of no use for this training.
    #[error("{place}: {cause}")]
    Input {
        /// The file or files, and the line if there is one.
        place: String,
        /// What is wrong, and the cure.
        cause: String,
    },
    /// Writing the output would destroy or mix with something else.
    #[error("{}: {cause}", path.display())]
    Output {
        /// The file in the way.
        path: PathBuf,
        /// What is wrong, and the cure.
        cause: String,
    },
    /// The device is missing or cannot do the work.
    #[error("{0}")]
    Device(String),
    /// The loss blew up.
    #[error(
        "training diverged after {samples} samples: the loss went from {lowest:.5} to {loss:.5}; \
         lower --learning-rate{}",
        best.as_ref().map_or(String::new(), |best| format!(". The best weights before that are in {}", best.display()))
    )]
    Diverged {
        /// How many samples it had trained on.
        samples: u64,
        /// The lowest validation loss.
        lowest: f64,
        /// The latest one.
        loss: f64,
        /// Where the best weights were saved, if any were better than the starting ones.
        best: Option<PathBuf>,
    },
    /// The worker threads could not be started.
    #[error("cannot start the worker threads: {0}; lower --threads")]
    Threads(#[from] rayon::ThreadPoolBuildError),
}

impl TrainError {
    pub(crate) fn input(paths: &[impl AsRef<std::path::Path>], cause: impl Into<String>) -> Self {
        Self::Input {
            place: loa_wording::listed(paths.iter().map(|path| path.as_ref().display()), 3),
            cause: cause.into(),
        }
    }
}
