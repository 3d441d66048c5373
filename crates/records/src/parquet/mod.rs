//! Parquet files, through polars' own reader and writer and straight to and from its arrays.

mod column;
mod read;
mod seal;
mod write;

pub(crate) use column::Column;
pub(crate) use read::ParquetFile;
pub(crate) use write::{ParquetWriter, RowGroup};
