//! Games and their positions as polars data frames. Both pass through Parquet in memory, so their columns are exactly
//! those of the files that `loa convert` writes.

use std::io::Cursor;

use loa_rules::GameRecord;
use polars::prelude::{DataFrame, ParquetReader, PolarsResult, SerReader};

use crate::encode::{Encoded, games_file, whole_file};
use crate::format::FileFormat;
use crate::positions;

/// A row for each game.
pub fn games_data_frame(games: &[GameRecord]) -> PolarsResult<DataFrame> {
    ParquetReader::new(Cursor::new(games_file(FileFormat::Parquet, games))).finish()
}

/// A row for each move, with the position that it was played in and that position's linear features.
///
/// ```no_run
/// let games = loa_records::Dataset::open(&["games"])?.read_all()?;
/// let positions = loa_records::positions_data_frame(&games)?;
/// println!("{:?}", positions.column("outcome")?.as_materialized_series().mean());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn positions_data_frame(games: &[GameRecord]) -> PolarsResult<DataFrame> {
    let part = Encoded::of_frame(FileFormat::Parquet, positions::frame(games, false));
    ParquetReader::new(Cursor::new(whole_file(FileFormat::Parquet, &positions::frame(&[], false), part))).finish()
}
