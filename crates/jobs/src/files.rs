//! Files that appear whole or not at all, text as editors save it, and hashes.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use encoding_rs_io::DecodeReaderBytesBuilder;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

/// A file or folder that could not be used.
#[derive(Debug, thiserror::Error)]
#[error("cannot {action} {}: {cause}", path.display())]
pub struct FileError {
    /// What was tried, such as "read".
    pub action: &'static str,
    /// The file or folder.
    pub path: PathBuf,
    /// What the system said.
    pub cause: io::Error,
}

impl FileError {
    /// For `map_err`: names the action and the path beside an I/O error.
    pub fn on(action: &'static str, path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self { action, path: path.to_owned(), cause }
    }
}

/// A file being written under a hidden name. It takes its real name on [`commit`](Self::commit), and is removed
/// if dropped before. The hidden name is fixed, so the next try replaces what a killed process left.
#[derive(Debug)]
pub struct WholeFile {
    writer: BufWriter<File>,
    draft: tempfile::TempPath,
    path: PathBuf,
}

impl WholeFile {
    /// Starts the file, making its folder if need be.
    pub fn create(path: &Path) -> Result<Self, FileError> {
        let start = || {
            let name = path.file_name().filter(|_| !path.is_dir()).ok_or(io::ErrorKind::IsADirectory)?;
            let draft = std::path::absolute(path)?.with_file_name(format!(".{}.draft", name.display()));
            draft.parent().map_or(Ok(()), fs::create_dir_all)?;
            let file = File::options().write(true).create(true).truncate(false).open(&draft)?;
            crate::lock::hold_if_possible(&file)?;
            file.set_len(0)?;
            let draft = tempfile::TempPath::try_from_path(draft)?;
            Ok(Self { writer: BufWriter::with_capacity(1 << 16, file), draft, path: path.to_owned() })
        };
        start().map_err(FileError::on("write", path))
    }

    /// Writes the last bytes, and [commits](Self::commit).
    pub fn finish(mut self, bytes: impl AsRef<[u8]>) -> Result<(), FileError> {
        self.write_all(bytes.as_ref()).map_err(FileError::on("write", &self.path))?;
        self.commit()
    }

    /// Puts the bytes on the disk and then gives them their name, replacing any file that had it.
    pub fn commit(mut self) -> Result<(), FileError> {
        let failed = FileError::on("write", &self.path);
        self.writer.flush().and_then(|()| self.writer.get_ref().sync_all()).map_err(&failed)?;
        // Windows refuses to replace a file while a reader, such as a virus scanner, has it open.
        let timeout = if cfg!(windows) { Duration::from_secs(10) } else { Duration::ZERO };
        retry_while_in_use(timeout, || fs::rename(&self.draft, &self.path)).map_err(failed)?;
        self.draft.disable_cleanup(true);
        Ok(())
    }
}

fn retry_while_in_use(timeout: Duration, mut attempt: impl FnMut() -> io::Result<()>) -> io::Result<()> {
    const PAUSE: Duration = Duration::from_millis(20);
    const WINDOWS_SHARING_VIOLATION: i32 = 32;
    let is_in_use = |error: &io::Error| {
        error.kind() == io::ErrorKind::PermissionDenied || error.raw_os_error() == Some(WINDOWS_SHARING_VIOLATION)
    };
    let started = Instant::now();
    loop {
        match attempt() {
            Err(error) if is_in_use(&error) && started.elapsed() < timeout => std::thread::sleep(PAUSE),
            done => return done,
        }
    }
}

impl Write for WholeFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

/// Writes a file that appears whole or not at all.
pub fn write_whole(path: &Path, bytes: impl AsRef<[u8]>) -> Result<(), FileError> {
    WholeFile::create(path)?.finish(bytes)
}

/// Removes a file, if it is there.
pub fn remove_file(path: &Path) -> Result<(), FileError> {
    match fs::remove_file(path) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(FileError::on("remove", path)(error)),
        _ => Ok(()),
    }
}

/// Puts the home folder in place of a leading `~`, for a path that no shell has seen. If there is no home folder, or
/// another user's is meant, the `~` stays.
pub fn expand_home(path: &str) -> String {
    let rest = path.strip_prefix('~').filter(|rest| rest.chars().next().is_none_or(std::path::is_separator));
    let home = || std::env::home_dir()?.into_os_string().into_string().ok().filter(|home| !home.is_empty());
    rest.and_then(|rest| Some(home()? + rest)).unwrap_or_else(|| path.into())
}

/// Opens a text file as a stream of UTF-8. A byte-order mark, of UTF-8 or UTF-16, is obeyed and dropped.
pub fn open_text(path: &Path) -> Result<impl Read + Send + use<>, FileError> {
    let file = File::open(path).map_err(FileError::on("read", path))?;
    Ok(DecodeReaderBytesBuilder::new().strip_bom(true).build(file))
}

/// Reads a text file of at most `max_bytes`. Bytes that are not UTF-8 become U+FFFD.
pub fn read_text(path: &Path, max_bytes: u64) -> Result<String, FileError> {
    let failed = FileError::on("read", path);
    let mut bytes = Vec::new();
    open_text(path)?.take(max_bytes + 1).read_to_end(&mut bytes).map_err(&failed)?;
    if bytes.len() as u64 > max_bytes {
        return Err(failed(io::Error::other(format!("it is larger than the limit of {max_bytes} bytes"))));
    }
    Ok(String::from_utf8_lossy_owned(bytes))
}

/// Whether both paths lead to one existing file or folder, through any links.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    fs::canonicalize(a).is_ok_and(|a| fs::canonicalize(b).is_ok_and(|b| a == b))
}

/// The XXH3 hash, as 16 hexadecimal digits.
pub fn hash_bytes(bytes: &[u8]) -> String {
    format!("{:016x}", xxh3_64(bytes))
}

/// What [`hash_bytes`] gives for the file's contents.
pub fn hash_file(path: &Path) -> Result<String, FileError> {
    let failed = FileError::on("read", path);
    let mut file = File::open(path).map_err(&failed)?;
    let mut hasher = Xxh3::new();
    let mut block = vec![0; 1 << 16];
    loop {
        match file.read(&mut block).map_err(&failed)? {
            0 => return Ok(format!("{:016x}", hasher.digest())),
            length => hasher.update(&block[..length]),
        }
    }
}

#[test]
fn only_a_file_that_is_in_use_is_tried_again_and_not_for_ever() {
    let replace = |timeout, kind: io::ErrorKind| {
        let mut failures = [kind; 2].into_iter();
        retry_while_in_use(timeout, || failures.next().map_or(Ok(()), |kind| Err(kind.into())))
    };
    assert!(replace(Duration::from_secs(60), io::ErrorKind::PermissionDenied).is_ok());
    assert!(replace(Duration::from_secs(60), io::ErrorKind::StorageFull).is_err());
    assert!(replace(Duration::ZERO, io::ErrorKind::PermissionDenied).is_err());
}
