//! Writing Parquet: row groups are encoded on any thread, then appended in order.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::io::{self, Write};
use std::rc::Rc;

use loa_jobs::hash_bytes;
use loa_rules::Move;
use polars::prelude::{PolarsError, PolarsResult};
use polars_arrow::array::{Array, BooleanArray, DictionaryArray, ListArray, PrimitiveArray, Utf8ViewArray};
use polars_arrow::datatypes::{ArrowDataType, ArrowSchema, Field};
use polars_arrow::offset::OffsetsBuffer;
use polars_parquet::parquet::write::{FileWriter, WriteOptions as FileOptions};
use polars_parquet::write::{
    CompressedPage, CompressionOptions, DynIter, DynStreamingIterator, Encoding, StatisticsOptions, Version,
    WriteOptions, array_to_columns, compress, fallible_streaming_iterator, to_parquet_schema, to_parquet_type,
};

use super::seal::{CREATOR, HashedBytes, Seal};
use crate::frame::{Frame, NULL, Values, Width};

/// Integers within this span get a dictionary, which packs each into just the bits it needs.
const MAX_DICTIONARY_SPAN: i64 = 1 << 16;

/// Encoded and compressed rows.
pub(crate) struct RowGroup {
    rows: usize,
    columns: Vec<Vec<CompressedPage>>,
}

impl RowGroup {
    pub fn encode(frame: Frame) -> RowGroup {
        let columns = frame.columns.into_iter().map(|(name, values)| pages(name, values));
        RowGroup {
            rows: frame.rows,
            columns: columns.collect::<Result<_, _>>().expect("frames hold Parquet's own types"),
        }
    }
}

fn pages(name: &str, values: Values) -> PolarsResult<Vec<CompressedPage>> {
    let options = WriteOptions {
        statistics: StatisticsOptions::empty(),
        version: Version::V1,
        compression: CompressionOptions::Zstd(None),
        data_page_size: None,
    };
    let parquet_type = to_parquet_type(&field(name, &values))?;
    let (array, encoding) = array(values)?;
    let pages = array_to_columns(array, parquet_type, options, &[encoding])?.into_iter().flatten();
    pages.map(|page| Ok(compress(page?, Vec::new(), options.compression)?)).collect()
}

fn field(name: &str, values: &Values) -> Field {
    let dtype = match values {
        Values::Indices(_) | Values::Bitboards(_) => ArrowDataType::UInt64,
        Values::Integers(Width::Int8, _) => ArrowDataType::Int8,
        Values::Integers(Width::Int16, _) => ArrowDataType::Int16,
        Values::Integers(Width::Int32, _) => ArrowDataType::Int32,
        Values::Flags(_) => ArrowDataType::Boolean,
        Values::Fractions(_) => ArrowDataType::Float32,
        Values::Moves(_) | Values::Labels { .. } | Values::Texts(_) => ArrowDataType::Utf8View,
        Values::Lists { items, .. } => ArrowDataType::LargeList(Box::new(field("element", items))),
    };
    Field::new(name.into(), dtype, true)
}

/// polars makes no dictionaries inside lists, so they are built here. Readers see plain strings and integers.
fn array(values: Values) -> PolarsResult<(Box<dyn Array>, Encoding)> {
    Ok(match values {
        Values::Indices(indices) => (PrimitiveArray::from(indices).boxed(), Encoding::Plain),
        Values::Fractions(fractions) => (PrimitiveArray::from(fractions).boxed(), Encoding::Plain),
        Values::Bitboards(boards) => (PrimitiveArray::from_vec(boards).boxed(), Encoding::Plain),
        Values::Flags(flags) => (BooleanArray::from_slice(flags).boxed(), Encoding::Plain),
        Values::Texts(texts) => (texts.boxed(), Encoding::Plain),
        Values::Labels { keys, labels } => dictionary(keys.into(), Utf8ViewArray::from_slice_values(labels).boxed())?,
        Values::Moves(moves) => {
            let (keys, distinct) = distinct(&moves, Move::COUNT, |mv| mv.map(Move::index));
            let texts: Vec<_> = distinct.iter().flatten().map(ToString::to_string).collect();
            dictionary(keys, Utf8ViewArray::from_slice_values(texts).boxed())?
        }
        // Parquet stores every narrower integer in 32 bits; the schema alone says how wide it is.
        Values::Integers(_, integers) => {
            let present = || integers.iter().filter(|&&value| value != NULL).map(|&value| i64::from(value));
            match (present().min(), present().max()) {
                (Some(min), Some(max)) if max - min < MAX_DICTIONARY_SPAN => {
                    let code = |&value: &i32| (value != NULL).then(|| (i64::from(value) - min) as usize);
                    let (keys, distinct) = distinct(&integers, (max - min) as usize + 1, code);
                    dictionary(keys, PrimitiveArray::from_vec(distinct).boxed())?
                }
                _ => {
                    let integers = integers.iter().map(|&value| (value != NULL).then_some(value));
                    (PrimitiveArray::from_trusted_len_iter(integers).boxed(), Encoding::Plain)
                }
            }
        }
        Values::Lists { offsets, items } => {
            let (items, encoding) = array(*items)?;
            let dtype = ArrowDataType::LargeList(Box::new(Field::new("element".into(), items.dtype().clone(), true)));
            (ListArray::try_new(dtype, OffsetsBuffer::try_from(offsets)?, items, None)?.boxed(), encoding)
        }
    })
}

fn dictionary(keys: PrimitiveArray<u32>, values: Box<dyn Array>) -> PolarsResult<(Box<dyn Array>, Encoding)> {
    if values.is_empty() {
        return Ok((Utf8ViewArray::new_null(ArrowDataType::Utf8View, keys.len()).boxed(), Encoding::Plain));
    }
    Ok((DictionaryArray::try_from_keys(keys, values, false)?.boxed(), Encoding::RleDictionary))
}

/// The distinct values, and each value's index among them.
///
/// Parquet packs the indices across the bytes that zstd then codes. The commonest values get the indices with the fewest
/// bits set, which skews those bytes however they are cut, and brings moves within a few percent of their entropy.
fn distinct<T: Copy>(values: &[T], codes: usize, code: impl Fn(&T) -> Option<usize>) -> (PrimitiveArray<u32>, Vec<T>) {
    let mut by_code = vec![(0usize, None); codes];
    for value in values {
        if let Some(code) = code(value) {
            let (count, example) = &mut by_code[code];
            *count += 1;
            *example = Some(*value);
        }
    }
    let present = by_code.into_iter().enumerate().filter_map(|(code, (count, value))| Some((code, count, value?)));
    let mut commonest_first: Vec<_> = present.collect();
    commonest_first.sort_by_key(|&(_, count, _)| Reverse(count));
    let mut sparsest_first: Vec<u32> = (0..commonest_first.len() as u32).collect();
    sparsest_first.sort_by_key(|key| key.count_ones());

    let mut distinct: Vec<T> = commonest_first.iter().map(|&(.., value)| value).collect();
    let mut key_of_code = vec![0; codes];
    for (key, (code, _, value)) in sparsest_first.into_iter().zip(commonest_first) {
        distinct[key as usize] = value;
        key_of_code[code] = key;
    }
    let keys = values.iter().map(|value| code(value).map(|code| key_of_code[code]));
    (PrimitiveArray::from_trusted_len_iter(keys), distinct)
}

/// Turns row groups into the successive bytes of one sealed file.
pub(crate) struct ParquetWriter {
    file: FileWriter<Spool>,
    spool: Spool,
    seal: Seal,
}

impl ParquetWriter {
    /// A writer of frames with the same columns as `model`.
    pub fn new(model: &Frame) -> ParquetWriter {
        let schema: ArrowSchema = model.columns.iter().map(|(name, values)| field(name, values)).collect();
        let schema = to_parquet_schema(&schema).expect("frames hold Parquet's own types");
        let options = FileOptions { write_statistics: false, version: Version::V1 };
        let spool = Spool::default();
        let file = FileWriter::new(spool.clone(), schema, options, Some(CREATOR.into()));
        ParquetWriter { file, spool, seal: Seal::new() }
    }

    pub fn append(&mut self, group: &RowGroup) -> Vec<u8> {
        let columns = group.columns.iter().map(|pages| {
            Ok::<_, PolarsError>(DynStreamingIterator::new(fallible_streaming_iterator::convert(pages.iter().map(Ok))))
        });
        self.file.write(group.rows as u64, DynIter::new(columns)).expect("writing to memory succeeds");
        let bytes = self.spool.0.take();
        let start = self.seal.end();
        self.seal.row_groups.push(HashedBytes { range: start..start + bytes.len() as u64, hash: hash_bytes(&bytes) });
        bytes
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.file.end(Some(vec![self.seal.to_metadata()])).expect("writing to memory succeeds");
        let mut footer = self.spool.0.take();
        Seal::sign(&mut footer);
        footer
    }
}

/// Holds what polars writes until it has been hashed.
#[derive(Clone, Default)]
struct Spool(Rc<RefCell<Vec<u8>>>);

impl Write for Spool {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.borrow_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
