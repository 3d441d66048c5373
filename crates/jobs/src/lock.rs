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
            lock.files[0].try_lock().map_err(explained)?;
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

/// Keeps a second writer off a draft. One file can be written safely enough without that, so a file system that has no
/// locks is no obstacle.
pub(crate) fn hold_if_possible(draft: &File) -> io::Result<()> {
    match draft.try_lock() {
        Err(error @ TryLockError::WouldBlock) => Err(explained(error)),
        Ok(()) | Err(TryLockError::Error(_)) => Ok(()),
    }
}

fn explained(error: TryLockError) -> io::Error {
    io::Error::other(match error {
        TryLockError::WouldBlock => "another loa is writing there; wait for it, or use another --out".into(),
        TryLockError::Error(error) => format!(
            "its file system does not support flock ({error}), which keeps two commands from writing the same games\n\
             hint: use an --out on another file system, or have this one mounted with locks (on Lustre, -o flock)"
        ),
    })
}
