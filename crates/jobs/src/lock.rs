use std::fs::{self, File, TryLockError};
use std::io;
use std::path::Path;

use crate::{FileError, Shard};

/// The sole right to write somewhere. The system frees it when its process ends, however that happens.
#[derive(Debug)]
pub struct Lock {
    files: Vec<File>,
}

impl Lock {
    /// Locks `folder`, making it if need be, or fails at once if another process has it or any shard of it.
    pub fn folder(folder: &Path) -> Result<Self, FileError> {
        Self::shard(folder, Shard::WHOLE)
    }

    /// Locks one shard of `folder`, and leaves the others free.
    pub fn shard(folder: &Path, shard: Shard) -> Result<Self, FileError> {
        let open = |shard: Shard| {
            let path = folder.join(format!(".lock{}", shard.suffix()));
            File::options().read(true).write(true).create(true).truncate(false).open(path)
        };
        let take = || {
            fs::create_dir_all(folder)?;
            let mut lock = Self { files: vec![open(shard)?] };
            hold(&lock.files[0])?;
            if shard != Shard::WHOLE {
                lock.files.push(open(Shard::WHOLE)?);
                lock.files[1].try_lock_shared().map_err(explained)?;
            }
            Ok(lock)
        };
        take().map_err(FileError::on("write to", folder))
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // Closing alone would leave it held while a child that is being started still shares the file.
        for file in &self.files {
            let _ = file.unlock();
        }
    }
}

pub(crate) fn hold(file: &File) -> io::Result<()> {
    file.try_lock().map_err(explained)
}

fn explained(error: TryLockError) -> io::Error {
    match error {
        TryLockError::WouldBlock => io::Error::other("another loa is writing there; wait for it, or use another --out"),
        TryLockError::Error(error) => error,
    }
}
