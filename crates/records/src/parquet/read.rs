//! Reading a Parquet file a row group at a time.

use std::cell::Cell;
use std::fmt::Display;
use std::io::{Cursor, Read, Seek, SeekFrom};
use std::ops::Range;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::Once;

use loa_jobs::hash_bytes;
use polars::prelude::PolarsError;
use polars_arrow::compute::concatenate::concatenate;
use polars_arrow::datatypes::Field;
use polars_buffer::Buffer;
use polars_parquet::read::schema::parquet_to_arrow_schema;
use polars_parquet::read::{BasicDecompressor, FileMetadata, Filter, PageReader, column_iter_to_arrays, read_metadata};

use super::Column;
use super::seal::Seal;
use crate::{Error, Result};

/// polars reserves memory for every value that a footer announces, so a damaged count must not reach it.
const MAX_VALUES_IN_A_ROW_GROUP: i64 = 1 << 28;

/// The footer of a Parquet file. The bytes stay with the caller, on disk or in memory.
#[derive(Debug)]
pub(crate) struct ParquetFile {
    path: PathBuf,
    metadata: FileMetadata,
    fields: Vec<Field>,
    seal: Option<Seal>,
}

impl ParquetFile {
    pub fn open(path: &Path, source: &mut (impl Read + Seek)) -> Result<ParquetFile> {
        let mut magic = [0; 4];
        if source.read_exact(&mut magic).is_err() || magic != *b"PAR1" {
            return Err(Error::file(path, "it is not a Parquet file: the extension must match the contents"));
        }
        if source.seek(SeekFrom::End(-4)).and_then(|_| source.read_exact(&mut magic)).is_err() || magic != *b"PAR1" {
            return Err(Error::damaged(path, "it is truncated: its Parquet footer is missing"));
        }
        let (metadata, fields) = guarded(path, || {
            let metadata = read_metadata(source)?;
            // Parquet's own types, not the writer's Arrow types: categories and the like are then plain values.
            let fields = parquet_to_arrow_schema(metadata.schema().fields()).into_iter_values().collect();
            Ok::<_, PolarsError>((metadata, fields))
        })?;
        let seal = Seal::of(&metadata).map_err(|cause| Error::damaged(path, cause))?;
        if let Some(seal) = &seal {
            Error::check_version(path, seal.version)?;
            if !seal.matches(read_range(path, source, seal.end()..u64::MAX)?) {
                return Err(Error::damaged(path, "its footer does not match its hash"));
            }
        }
        let file = ParquetFile { path: path.into(), metadata, fields, seal };
        file.check_counts()?;
        Ok(file)
    }

    fn check_counts(&self) -> Result<()> {
        let groups = &self.metadata.row_groups;
        let rows = groups.iter().fold(0usize, |rows, group| rows.saturating_add(group.num_rows()));
        if rows != self.metadata.num_rows
            || self.seal.as_ref().is_some_and(|seal| seal.row_groups.len() != groups.len())
        {
            return Err(Error::damaged(&self.path, "the counts in its footer disagree"));
        }
        let fits = |rows: usize, values: i64| {
            rows as u64 <= values as u64 && (0..=MAX_VALUES_IN_A_ROW_GROUP).contains(&values)
        };
        if groups
            .iter()
            .all(|group| group.parquet_columns().iter().all(|column| fits(group.num_rows(), column.num_values())))
        {
            return Ok(());
        }
        let cause =
            format!("it is damaged, or a row group holds over {MAX_VALUES_IN_A_ROW_GROUP} values in one column");
        Err(Error::file(&self.path, cause))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn names(&self) -> Vec<String> {
        self.fields.iter().map(|field| field.name.to_string()).collect()
    }

    /// Every row, as row groups and ranges of at most `most` rows within them.
    pub fn slices(&self, most: usize) -> impl Iterator<Item = (usize, Range<usize>)> {
        self.metadata.row_groups.iter().enumerate().flat_map(move |(index, group)| {
            let rows = group.num_rows();
            (0..rows).step_by(most).map(move |start| (index, start..rows.min(start + most)))
        })
    }

    /// Whether we wrote the file, in which case reading checks every byte against a hash.
    pub fn is_sealed(&self) -> bool {
        self.seal.is_some()
    }

    /// Whether a column holds a number or a text in each row.
    pub fn is_flat(&self, column: usize) -> bool {
        let dtype = &self.fields[column].dtype;
        !dtype.is_nested() && Column::can_hold(dtype)
    }

    /// Decodes some rows of some columns of one row group.
    pub fn read(
        &self,
        source: &mut (impl Read + Seek),
        group: usize,
        rows: Range<usize>,
        columns: &[usize],
    ) -> Result<Vec<Column>> {
        let (offset, bytes) = self.load(source, group)?;
        columns.iter().map(|&column| self.decode(&bytes, offset, group, rows.clone(), column)).collect()
    }

    /// The compressed bytes of a row group, and where in the file they start.
    fn load(&self, source: &mut (impl Read + Seek), group: usize) -> Result<(u64, Buffer<u8>)> {
        let sealed = self.seal.as_ref().map(|seal| &seal.row_groups[group]);
        let range = sealed.map_or(self.metadata.row_groups[group].full_byte_range(), |sealed| sealed.range.clone());
        let bytes = read_range(&self.path, source, range.clone())?;
        if sealed.is_some_and(|sealed| sealed.hash != hash_bytes(&bytes)) {
            return Err(Error::damaged(&self.path, format!("row group {group} does not match its hash")));
        }
        Ok((range.start, bytes.into()))
    }

    fn decode(
        &self,
        bytes: &Buffer<u8>,
        offset: u64,
        group: usize,
        rows: Range<usize>,
        column: usize,
    ) -> Result<Column> {
        let field = &self.fields[column];
        let unreadable = || {
            let cause = format!("column `{}` holds {:?}, which is neither numbers nor text", field.name, field.dtype);
            Error::file(&self.path, cause)
        };
        if !Column::can_hold(&field.dtype) {
            return Err(unreadable());
        }
        let group = &self.metadata.row_groups[group];
        let filter = (rows.len() < group.num_rows()).then(|| Filter::Range(rows.clone()));
        let array = guarded(&self.path, || {
            let (pages, types) = (group.columns_under_root_iter(&field.name).into_iter().flatten())
                .map(|leaf| {
                    let Range { start, end } = leaf.byte_range();
                    let bytes = bytes.clone().sliced((start - offset) as usize..(end - offset) as usize);
                    let pages = PageReader::new(Cursor::new(bytes), leaf, Vec::new(), usize::MAX);
                    (BasicDecompressor::new(pages, Vec::new()), &leaf.descriptor().descriptor.primitive_type)
                })
                .unzip();
            let (arrays, _) = column_iter_to_arrays(pages, types, field.clone(), filter)?;
            concatenate(&arrays.iter().map(AsRef::as_ref).collect::<Vec<_>>())
        })?;
        if array.len() != rows.len() {
            return Err(Error::damaged(&self.path, format!("column `{}` has the wrong number of rows", field.name)));
        }
        Column::new(array.as_ref()).ok_or_else(unreadable)
    }
}

/// The bytes in `range`, or as many as there are.
fn read_range(path: &Path, source: &mut (impl Read + Seek), range: Range<u64>) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.seek(SeekFrom::Start(range.start)).map_err(Error::io(path))?;
    source.take(range.end.saturating_sub(range.start)).read_to_end(&mut bytes).map_err(Error::io(path))?;
    Ok(bytes)
}

/// Runs a polars call, which on damaged input may fail or panic. Either becomes an error that names the file.
fn guarded<T, E: Display>(path: &Path, call: impl FnOnce() -> Result<T, E>) -> Result<T> {
    thread_local!(static EXPECTING_PANICS: Cell<bool> = const { Cell::new(false) });
    static SILENCER: Once = Once::new();
    SILENCER.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !EXPECTING_PANICS.get() {
                report(panic);
            }
        }));
    });
    EXPECTING_PANICS.set(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(call));
    EXPECTING_PANICS.set(false);
    match outcome {
        Ok(result) => result.map_err(|error| Error::damaged(path, error.to_string())),
        Err(_) => Err(Error::damaged(path, "its Parquet data cannot be decoded")),
    }
}
