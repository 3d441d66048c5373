//! Small tables of the program's own figures, such as losses and ratings.

use std::path::Path;

use loa_jobs::{FileError, WholeFile};
use serde::Serialize;

/// Writes a CSV file, whole or not at all, whose columns are the rows' fields.
pub fn write_rows(path: &Path, rows: &[impl Serialize]) -> Result<(), FileError> {
    let mut writer = csv::Writer::from_writer(WholeFile::create(path)?);
    let failed = FileError::on("write", path);
    rows.iter().try_for_each(|row| writer.serialize(row)).map_err(|error| failed(error.into()))?;
    writer.into_inner().map_err(|error| failed(error.into_error()))?.commit()
}
