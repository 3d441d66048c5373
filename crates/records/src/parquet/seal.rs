//! What our Parquet files say about themselves in their footers.

use std::ops::Range;

use loa_jobs::hash_bytes;
use polars_parquet::write::{FileMetadata, KeyValue};
use serde::{Deserialize, Serialize};

/// The `created_by` of our files. Tools that rewrite a file may keep its other metadata, but never this.
pub(super) const CREATOR: &str = "loa";
const KEY: &str = "loa";
/// Stands where the footer's hash will, while that is computed.
const UNSIGNED: &str = "????????????????";

/// The format version and hashes of every byte, because Parquet itself does not notice a flipped bit.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Seal {
    pub version: u32,
    #[serde(default)]
    pub row_groups: Vec<HashedBytes>,
    /// The hash of all that follows the row groups, this seal included.
    #[serde(default)]
    footer: String,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct HashedBytes {
    #[serde(flatten)]
    pub range: Range<u64>,
    pub hash: String,
}

impl Seal {
    pub fn new() -> Seal {
        Seal { version: crate::VERSION, row_groups: Vec::new(), footer: UNSIGNED.into() }
    }

    /// The offset at which the row groups end.
    pub fn end(&self) -> u64 {
        self.row_groups.last().map_or(0, |last| last.range.end)
    }

    /// Puts the hash of a footer into the seal that it holds.
    pub fn sign(footer: &mut [u8]) {
        let hash = hash_bytes(footer);
        replace_last(footer, UNSIGNED, &hash);
    }

    pub fn matches(&self, mut footer: Vec<u8>) -> bool {
        replace_last(&mut footer, &self.footer, UNSIGNED);
        hash_bytes(&footer) == self.footer
    }

    /// The seal of a file, or `None` if another program wrote it.
    pub fn of(metadata: &FileMetadata) -> Result<Option<Seal>, String> {
        if metadata.created_by.as_deref() != Some(CREATOR) {
            return Ok(None);
        }
        let entry = metadata.key_value_metadata.iter().flatten().find(|entry| entry.key == KEY);
        let text = entry.and_then(|entry| entry.value.as_deref()).unwrap_or_default();
        serde_json::from_str(text).map(Some).map_err(|_| "its footer is damaged".into())
    }

    pub fn to_metadata(&self) -> KeyValue {
        KeyValue { key: KEY.into(), value: Some(serde_json::to_string(self).expect("a seal is plain data")) }
    }
}

fn replace_last(bytes: &mut [u8], old: &str, new: &str) {
    if let Some(at) = memchr::memmem::rfind(bytes, old.as_bytes()).filter(|_| old.len() == new.len()) {
        bytes[at..at + new.len()].copy_from_slice(new.as_bytes());
    }
}
