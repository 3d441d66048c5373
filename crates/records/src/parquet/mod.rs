//! Parquet files, through polars' own reader and writer and straight to and from its arrays.

mod column;
mod pages;
mod read;
mod rows;
mod seal;
mod write;

pub(crate) use column::Column;
pub(crate) use read::ParquetFile;
pub(crate) use write::{ParquetWriter, RowGroup};

/// polars reserves memory for every value that a footer announces, so a damaged count must not reach it.
const MAX_VALUES_IN_A_ROW_GROUP: i64 = 1 << 28;
