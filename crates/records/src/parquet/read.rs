//! Reading a Parquet file a row group at a time.

use std::cell::Cell;
use std::collections::hash_map::{Entry, HashMap};
use std::fmt::Display;
use std::io::{Cursor, Read, Seek, SeekFrom};
use std::ops::Range;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, Once};

use loa_jobs::hash_bytes;
use polars::prelude::PolarsError;
use polars_arrow::compute::concatenate::concatenate;
use polars_arrow::datatypes::{ArrowDataType, Field};
use polars_parquet::parquet::read::PageMetaData;
use polars_parquet::parquet::schema::types::PrimitiveLogicalType;
use polars_parquet::read::schema::parquet_to_arrow_schema;
use polars_parquet::read::{
    BasicDecompressor, ColumnChunkMetadata, FileMetadata, Filter, PageReader, column_iter_to_arrays, read_metadata,
};

use super::pages::{PageIndex, Pages};
use super::seal::Seal;
use super::{Column, MAX_VALUES_IN_A_ROW_GROUP};
use crate::{Error, Result};

/// The footer of a Parquet file. The bytes stay with the caller, on disk or in memory.
#[derive(Debug)]
pub(crate) struct ParquetFile {
    path: PathBuf,
    metadata: FileMetadata,
    fields: Vec<Field>,
    seal: Option<Seal>,
    /// By a column's bytes, for the row groups that have been read in slices.
    page_indexes: Mutex<HashMap<Range<u64>, PageIndex>>,
}

impl ParquetFile {
    pub fn open(path: &Path, source: &mut (impl Read + Seek)) -> Result<ParquetFile> {
        let mut magic = [0; 4];
        if source.read_exact(&mut magic).is_err() || magic != *b"PAR1" {
            return Err(Error::file(path, "it is not a Parquet file: the extension must match the contents"));
        }
        let size = source.seek(SeekFrom::End(0)).map_err(Error::io(path))?;
        let [a, b, c, d, b'P', b'A', b'R', b'1'] = read_ranges(path, source, Some(size.saturating_sub(8)..size))?[..]
        else {
            return Err(Error::damaged(path, "it is truncated: its Parquet footer is missing"));
        };
        // polars keeps all that it reads of a file's end, so it gets only the footer and the 12 bytes round it.
        let footer_start = size.saturating_sub(u64::from(u32::from_le_bytes([a, b, c, d])) + 12);
        let footer = read_ranges(path, source, Some(footer_start..size))?;
        let (metadata, fields) = guarded(path, || {
            let metadata = read_metadata(&mut Cursor::new(footer))?;
            // Parquet's own types, not the writer's Arrow types: categories and the like are then plain values.
            let fields = parquet_to_arrow_schema(metadata.schema().fields()).into_iter_values();
            let fields = fields.map(|field| with_float16(field, &metadata)).collect();
            Ok::<_, PolarsError>((metadata, fields))
        })?;
        let seal = Seal::of(&metadata).map_err(|cause| Error::damaged(path, cause))?;
        if let Some(seal) = &seal {
            Error::check_version(path, seal.version)?;
            if !seal.matches(read_ranges(path, source, Some(seal.end()..u64::MAX))?) {
                return Err(Error::damaged(path, "its footer does not match its hash"));
            }
        }
        let file = ParquetFile { path: path.into(), metadata, fields, seal, page_indexes: Mutex::default() };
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
        if let Some(sealed) = self.seal.as_ref().map(|seal| &seal.row_groups[group])
            && sealed.hash != hash_bytes(&read_ranges(&self.path, source, [sealed.range.clone()])?)
        {
            return Err(Error::damaged(&self.path, format!("row group {group} does not match its hash")));
        }
        columns.iter().map(|&column| self.decode(source, group, &rows, column)).collect()
    }

    fn pages(
        &self,
        source: &mut (impl Read + Seek),
        group: usize,
        rows: &Range<usize>,
        leaf: &ColumnChunkMetadata,
    ) -> Result<Pages> {
        if rows.len() == self.metadata.row_groups[group].num_rows() {
            return Ok(Pages::all(leaf));
        }
        let mut indexes = self.page_indexes.lock().expect("panics are caught while the lock is held");
        let index = match indexes.entry(leaf.byte_range()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(unknown) => {
                let bytes = read_ranges(&self.path, source, [leaf.byte_range()])?;
                unknown.insert(guarded(&self.path, || PageIndex::new(leaf, bytes.into()))?)
            }
        };
        Ok(index.pages(rows))
    }

    fn decode(
        &self,
        source: &mut (impl Read + Seek),
        group: usize,
        rows: &Range<usize>,
        column: usize,
    ) -> Result<Column> {
        let field = &self.fields[column];
        let row_group = &self.metadata.row_groups[group];
        let unreadable = || {
            let cause = format!("column `{}` holds {:?}, which is neither numbers nor text", field.name, field.dtype);
            Error::file(&self.path, cause)
        };
        let leaf = row_group.columns_under_root_iter(&field.name).and_then(|mut leaves| leaves.next());
        let leaf = leaf.filter(|_| Column::can_hold(&field.dtype)).ok_or_else(unreadable)?;
        let Pages { bytes, values, first_row } = self.pages(source, group, rows, leaf)?;
        let bytes = Cursor::new(read_ranges(&self.path, source, bytes)?.into());
        let filter =
            (rows.len() < row_group.num_rows()).then(|| Filter::Range(rows.start - first_row..rows.end - first_row));
        let array = guarded(&self.path, || {
            let metadata = PageMetaData { num_values: leaf.num_values().min(values as i64), ..leaf.into() };
            let pages = PageReader::new_with_page_meta(bytes, metadata, Vec::new(), usize::MAX);
            let pages = BasicDecompressor::new(pages, Vec::new());
            let types = &leaf.descriptor().descriptor.primitive_type;
            let (arrays, _) = column_iter_to_arrays(vec![pages], vec![types], field.clone(), filter)?;
            concatenate(&arrays.iter().map(AsRef::as_ref).collect::<Vec<_>>())
        })?;
        if array.len() != rows.len() {
            return Err(Error::damaged(&self.path, format!("column `{}` has the wrong number of rows", field.name)));
        }
        Column::new(array.as_ref()).ok_or_else(unreadable)
    }
}

/// polars takes a float16 column for plain bytes unless it is told the type.
fn with_float16(mut field: Field, metadata: &FileMetadata) -> Field {
    let value_type = match &mut field.dtype {
        ArrowDataType::LargeList(item) => &mut item.dtype,
        flat => flat,
    };
    let mut leaves = metadata.schema().columns().iter().filter(|leaf| leaf.path_in_schema.first() == Some(&field.name));
    if *value_type == ArrowDataType::FixedSizeBinary(2)
        && leaves.any(|leaf| leaf.descriptor.primitive_type.logical_type == Some(PrimitiveLogicalType::Float16))
    {
        *value_type = ArrowDataType::Float16;
    }
    field
}

/// The bytes in each range, or as many as there are, joined.
fn read_ranges(
    path: &Path,
    source: &mut (impl Read + Seek),
    ranges: impl IntoIterator<Item = Range<u64>>,
) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    for Range { start, end } in ranges {
        source.seek(SeekFrom::Start(start)).map_err(Error::io(path))?;
        source.take(end.saturating_sub(start)).read_to_end(&mut bytes).map_err(Error::io(path))?;
    }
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
