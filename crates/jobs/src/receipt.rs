//! Hashes of the files that a command left in a folder, by which it later tells them from edited ones and from others.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};

use crate::{FileError, Origin, WholeFile, hash_bytes, hash_file, read_text, write_whole};

const MAX_BYTES: u64 = 1 << 20;

/// By name, a file's hash. While the file is being replaced, the old one is there too.
type Hashes = BTreeMap<String, Vec<String>>;

/// The sole right to write a command's files in a folder, with the record of those that it wrote before.
#[derive(Debug)]
pub struct Receipt {
    folder: PathBuf,
    path: PathBuf,
    draft: WholeFile,
    hashes: Option<Hashes>,
}

impl Receipt {
    /// Opens the hidden receipt of `command` in `folder`, or fails if nothing can be written there.
    pub fn open(folder: &Path, command: &str) -> Result<Self, FileError> {
        let path = folder.join(format!(".{command}.receipt"));
        let draft = WholeFile::create(&path).map_err(|error| FileError::on("write to", folder)(error.cause))?;
        let hashes = read_text(&path, MAX_BYTES).ok().and_then(|text| serde_json::from_str(&text).ok());
        Ok(Self { folder: folder.into(), path, draft, hashes })
    }

    /// Who wrote the folder's file of this name. It is `None` if the folder has no receipt, as those of version 0.1 do not.
    pub fn origin(&self, name: &str) -> Option<Origin> {
        Some(match self.hashes.as_ref()?.get(name) {
            None => Origin::Unknown,
            Some(known) if hash_file(&self.folder.join(name)).is_ok_and(|hash| known.contains(&hash)) => {
                Origin::ThisJob
            }
            Some(_) => Origin::Edited,
        })
    }

    /// Writes the files and records them. All are on the disk before any takes its name, so a full disk leaves the
    /// earlier ones whole.
    pub fn write(self, files: &[(&str, impl AsRef<[u8]>)]) -> Result<(), FileError> {
        let mut after = self.hashes.unwrap_or_default();
        let mut during = after.clone();
        let mut drafts = Vec::new();
        for (name, bytes) in files {
            let path = self.folder.join(name);
            let mut draft = WholeFile::create(&path)?;
            draft.write_all(bytes.as_ref()).and_then(|()| draft.flush()).map_err(FileError::on("write", &path))?;
            drafts.push(draft);
            let hash = hash_bytes(bytes.as_ref());
            during.insert((*name).into(), hash_file(&path).into_iter().chain([hash.clone()]).collect());
            after.insert((*name).into(), vec![hash]);
        }
        self.draft.finish(serde_json::json!(during).to_string())?;
        drafts.into_iter().try_for_each(WholeFile::commit)?;
        write_whole(&self.path, serde_json::json!(after).to_string())
    }
}
