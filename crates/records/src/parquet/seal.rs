//! What our Parquet files say about themselves in their footers.

use std::ops::Range;

use polars_parquet::write::{FileMetadata, KeyValue};
use serde::{Deserialize, Serialize};

/// The `created_by` of our files. Tools that rewrite a file may keep its other metadata, but never this.
pub(super) const CREATOR: &str = "loa";
const KEY: &str = "loa";

/// The format version and a hash of each row group, because Parquet itself does not notice a flipped bit.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Seal {
    pub version: u32,
    #[serde(default)]
    pub row_groups: Vec<HashedBytes>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct HashedBytes {
    #[serde(flatten)]
    pub range: Range<u64>,
    pub hash: String,
}

impl Seal {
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
