//! Hive partitioning, in which pandas, Spark and DuckDB store a column in the names of folders: `rules=olympiad/`.

use std::path::{Path, PathBuf};

use loa_notation::table::Constant;
use percent_encoding::percent_decode_str;

use crate::Result;
use crate::dataset::{entries, may_hold_games};
use crate::format::FileFormat;

/// How a folder's name writes a null.
const NULL: &str = "__HIVE_DEFAULT_PARTITION__";

/// The columns that the folders in a file's path give, from the innermost outwards.
pub(crate) fn constants(file: &Path) -> Vec<Constant> {
    let constant = |(name, value)| Constant { name, value: if value == NULL { String::new() } else { value } };
    file.ancestors().skip(1).map_while(name_and_value).map(constant).collect()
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
