//! Small tables of the program's own figures, such as losses and ratings.

use std::path::Path;

use loa_jobs::{FileError, write_whole};
use serde::Serialize;

/// CSV whose columns are the rows' fields. Text from users must first pass through [`crate::guarded`].
///
/// # Panics
///
/// If a row is not a struct of plain values.
pub fn rows_to_csv(rows: &[impl Serialize]) -> Vec<u8> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    rows.iter().try_for_each(|row| writer.serialize(row)).expect("a row is a struct of plain values");
    writer.into_inner().expect("writing to memory succeeds")
}

/// Writes the [rows as CSV](rows_to_csv), whole or not at all.
pub fn write_rows(path: &Path, rows: &[impl Serialize]) -> Result<(), FileError> {
    write_whole(path, rows_to_csv(rows))
}
