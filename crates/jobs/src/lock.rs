use std::fs::{self, File, TryLockError};
use std::io;
use std::path::Path;

use crate::FileError;

/// The sole right to write somewhere. The system frees it when its process ends, however that happens.
#[derive(Debug)]
pub struct Lock {
    file: File,
}

impl Lock {
    /// Locks `folder`, making it if need be, or fails at once if another process has it.
    pub fn folder(folder: &Path) -> Result<Self, FileError> {
        let take = || {
            fs::create_dir_all(folder)?;
            let file = File::options().write(true).create(true).truncate(false).open(folder.join(".lock"))?;
            hold(&file)?;
            Ok(Self { file })
        };
        take().map_err(FileError::on("write to", folder))
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // Closing alone would leave it held while a child that is being started still shares the file.
        let _ = self.file.unlock();
    }
}

pub(crate) fn hold(file: &File) -> io::Result<()> {
    file.try_lock().map_err(|error| match error {
        TryLockError::WouldBlock => io::Error::other("another loa is writing there; wait for it, or use another --out"),
        TryLockError::Error(error) => error,
    })
}
