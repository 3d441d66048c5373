//! A decoded column, reduced to the three kinds of value that games and tables need.

use loa_notation::table::{Cell, TextColumn};
use polars_arrow::array::{
    Array, BinaryViewArray, BooleanArray, Float16Array, ListArray, PrimitiveArray, Utf8ViewArray,
};
use polars_arrow::datatypes::ArrowDataType;
use polars_arrow::offset::OffsetsBuffer;
use polars_arrow::types::NativeType;

/// Whatever width or type the last tool to save a file chose, a column is one of these.
pub(crate) enum Column {
    /// NaN stands for null.
    Numbers(Vec<f64>),
    Texts(Texts),
    /// Row `i` holds the items between offsets `i` and `i + 1`. A null list is an empty one.
    Lists(OffsetsBuffer<i64>, Box<Column>),
}

pub(crate) struct Texts(BinaryViewArray);

impl TextColumn for Texts {
    #[inline(always)]
    fn text(&self, item: usize) -> &[u8] {
        self.0.get(item).unwrap_or_default()
    }
}

impl Column {
    #[inline]
    pub fn cell(&self, row: usize) -> Cell<'_> {
        match self {
            Column::Numbers(numbers) if numbers[row].is_nan() => Cell::EMPTY,
            Column::Numbers(numbers) => Cell::Number(numbers[row]),
            Column::Texts(texts) => Cell::Text(texts.text(row)),
            Column::Lists(offsets, items) => {
                let (start, end) = offsets.start_end(row);
                match &**items {
                    Column::Numbers(numbers) => Cell::NumberList(&numbers[start..end]),
                    Column::Texts(texts) => Cell::TextList(texts, start..end),
                    Column::Lists(..) => unreachable!("`can_hold` refuses lists of lists"),
                }
            }
        }
    }

    /// Whether [`Column::new`] takes arrays of this type.
    pub fn can_hold(dtype: &ArrowDataType) -> bool {
        use ArrowDataType::*;
        match dtype {
            LargeList(item) => !item.dtype.is_nested() && Column::can_hold(&item.dtype),
            Int8 | Int16 | Int32 | Int64 | UInt8 | UInt16 | UInt32 | UInt64 => true,
            Float16 | Float32 | Float64 | Null | Boolean | Decimal(..) | Utf8View | BinaryView => true,
            _ => false,
        }
    }

    /// A column that has the same value in every row.
    pub fn repeating(value: &str, rows: usize) -> Column {
        match value.parse() {
            Ok(number) => Column::Numbers(vec![number; rows]),
            Err(_) => Column::Texts(Texts(BinaryViewArray::from_slice_values(vec![value; rows]))),
        }
    }

    pub fn new(array: &dyn Array) -> Option<Column> {
        use ArrowDataType::*;
        let any = array.as_any();
        Some(match array.dtype() {
            Null => Column::Numbers(vec![f64::NAN; array.len()]),
            Boolean => {
                let flags = any.downcast_ref::<BooleanArray>()?;
                Column::Numbers(flags.iter().map(|flag| flag.map_or(f64::NAN, f64::from)).collect())
            }
            Int8 => numbers::<i8>(array, f64::from)?,
            Int16 => numbers::<i16>(array, f64::from)?,
            Int32 => numbers::<i32>(array, f64::from)?,
            Int64 => numbers(array, |value: i64| value as f64)?,
            UInt8 => numbers::<u8>(array, f64::from)?,
            UInt16 => numbers::<u16>(array, f64::from)?,
            UInt32 => numbers::<u32>(array, f64::from)?,
            UInt64 => numbers(array, |value: u64| value as f64)?,
            Float16 => {
                let halves = any.downcast_ref::<Float16Array>()?;
                Column::Numbers(halves.iter().map(|half| half.map_or(f64::NAN, |&half| half.into())).collect())
            }
            Float32 => numbers::<f32>(array, f64::from)?,
            Float64 => numbers(array, |value: f64| value)?,
            Decimal(_, scale) => numbers(array, |value: i128| value as f64 / 10f64.powi(*scale as i32))?,
            Utf8View => Column::Texts(Texts(any.downcast_ref::<Utf8ViewArray>()?.to_binview())),
            BinaryView => Column::Texts(Texts(any.downcast_ref::<BinaryViewArray>()?.clone())),
            LargeList(_) => {
                let lists = any.downcast_ref::<ListArray<i64>>()?;
                Column::Lists(lists.offsets().clone(), Box::new(Column::new(lists.values().as_ref())?))
            }
            _ => return None,
        })
    }
}

fn numbers<T: NativeType>(array: &dyn Array, widen: impl Fn(T) -> f64) -> Option<Column> {
    let array = array.as_any().downcast_ref::<PrimitiveArray<T>>()?;
    let mut numbers: Vec<f64> = array.values().iter().map(|&value| widen(value)).collect();
    if let Some(validity) = array.validity() {
        for null in (!validity).true_idx_iter() {
            numbers[null] = f64::NAN;
        }
    }
    Some(Column::Numbers(numbers))
}
