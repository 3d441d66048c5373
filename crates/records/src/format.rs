//! The kinds of games file, and their extensions.

use std::path::Path;

use loa_notation::Notation;
use loa_notation::text::{extension, is_gzipped};
use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// How a dataset stores its games.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    /// Under 4 bytes a ply, and the quickest to read
    #[default]
    Parquet,
    /// Plain text, for spreadsheets
    Csv,
}

impl Format {
    /// The extension of its files, which is also its name.
    pub fn extension(self) -> &'static str {
        match self {
            Format::Parquet => "parquet",
            Format::Csv => "csv",
        }
    }
}

/// Every format that games are read from or converted to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FileFormat {
    Parquet,
    Csv,
    Text(Notation),
}

impl FileFormat {
    pub fn of(path: &Path) -> Option<FileFormat> {
        Some(match extension(path).as_str() {
            "parquet" | "pq" => FileFormat::Parquet,
            "csv" | "tsv" => FileFormat::Csv,
            "pgn" => FileFormat::Text(Notation::Pgn),
            "sgf" => FileFormat::Text(Notation::Sgf),
            "txt" => FileFormat::Text(Notation::List),
            _ => return None,
        })
    }

    pub fn for_output(path: &Path) -> Result<FileFormat> {
        let is_only_read = is_gzipped(path) || extension(path) == "tsv";
        let cause = "the extension picks the format: end the name in .parquet, .csv, .pgn, .sgf or .txt";
        FileFormat::of(path).filter(|_| !is_only_read).ok_or_else(|| Error::file(path, cause))
    }
}

impl From<Format> for FileFormat {
    fn from(format: Format) -> FileFormat {
        match format {
            Format::Parquet => FileFormat::Parquet,
            Format::Csv => FileFormat::Csv,
        }
    }
}
