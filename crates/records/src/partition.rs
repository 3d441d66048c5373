//! Hive partitioning, in which pandas, Spark and DuckDB store a column in the names of folders: `rules=olympiad/`.

use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;

use crate::Result;
use crate::dataset::{entries, may_hold_games};
use crate::format::FileFormat;
use crate::header::Header;

/// How a folder's name writes a null.
const NULL: &str = "__HIVE_DEFAULT_PARTITION__";

/// The columns of one file together with those that its folders give.
pub(crate) struct Partition {
    /// The file's own columns, and then the others.
    pub header: Header,
    values: Vec<String>,
}

impl Partition {
    /// A column that the file has itself is not taken from a folder.
    pub fn of(path: &Path, own: &Header) -> Partition {
        let mut partition = Partition { header: own.clone(), values: Vec::new() };
        for (name, value) in path.ancestors().skip(1).map_while(name_and_value) {
            if !partition.header.has(&name) {
                partition.header.push(name);
                partition.values.push(if value == NULL { String::new() } else { value });
            }
        }
        partition
    }

    /// The value of a column that a folder gives.
    pub fn value(&self, column: usize) -> Option<&str> {
        let own_columns = self.header.names().len() - self.values.len();
        Some(&self.values[column.checked_sub(own_columns)?])
    }
}

fn name_and_value(folder: &Path) -> Option<(String, String)> {
    let decoded = |text| String::from_utf8_lossy(&percent_decode_str(text).collect::<Vec<u8>>()).into_owned();
    let (name, value) = folder.file_name()?.to_str()?.split_once('=')?;
    Some((decoded(name), decoded(value)))
}

/// The folder of the whole table that a file is a partition of.
pub(crate) fn root(file: &Path) -> &Path {
    file.ancestors().skip(1).find(|folder| name_and_value(folder).is_none()).unwrap_or(file)
}

/// The file at `path`, or the Parquet files in that folder and its partitions.
pub(crate) fn files_of_table(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let mut files = Vec::new();
    for entry in entries(path)?.into_iter().filter(|entry| may_hold_games(entry)) {
        let is_partition = entry.is_dir() && name_and_value(&entry).is_some();
        if is_partition || (entry.is_file() && FileFormat::of(&entry) == Some(FileFormat::Parquet)) {
            files.extend(files_of_table(&entry)?);
        }
    }
    Ok(files)
}
