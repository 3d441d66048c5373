//! Columns on their way to a file: built once, then written as Parquet or as CSV.

use std::collections::HashMap;
use std::fmt::Display;
use std::hash::Hash;

use loa_rules::Move;
use polars_arrow::array::Utf8ViewArray;

/// The null of [`Values::Integers`].
pub(crate) const NULL: i32 = i32::MIN;

/// Named columns of equal length.
pub(crate) struct Frame {
    pub rows: usize,
    pub columns: Vec<(&'static str, Values)>,
}

/// How many bits an integer column has in Parquet.
#[derive(Clone, Copy)]
pub(crate) enum Width {
    Int8,
    Int16,
    Int32,
}

/// The contents of one column.
pub(crate) enum Values {
    /// Game and pair numbers, which mostly rise.
    Indices(Vec<Option<u64>>),
    Integers(Width, Vec<i32>),
    Fractions(Vec<Option<f32>>),
    Bitboards(Vec<u64>),
    Flags(Vec<bool>),
    Moves(Vec<Option<Move>>),
    /// Text that repeats, as an index into `labels` for each row.
    Labels {
        keys: Vec<Option<u32>>,
        labels: Vec<String>,
    },
    /// Text that seldom repeats.
    Texts(Utf8ViewArray),
    /// Row `i` holds the items between offsets `i` and `i + 1`.
    Lists {
        offsets: Vec<i64>,
        items: Box<Values>,
    },
}

impl Values {
    pub fn labels<T: Hash + Eq + Copy + Display>(values: impl Iterator<Item = Option<T>>) -> Values {
        let mut labels = Vec::new();
        let mut known = HashMap::new();
        let mut last = None;
        let mut key_of = |value: T| match last {
            Some((last, key)) if last == value => key,
            _ => {
                let key = *known.entry(value).or_insert_with(|| {
                    labels.push(value.to_string());
                    labels.len() as u32 - 1
                });
                last = Some((value, key));
                key
            }
        };
        let keys = values.map(|value| value.map(&mut key_of)).collect();
        Values::Labels { keys, labels }
    }

    pub fn lists(lengths: impl Iterator<Item = usize>, items: Values) -> Values {
        let ends = lengths.scan(0, |end, length| {
            *end += length as i64;
            Some(*end)
        });
        Values::Lists { offsets: std::iter::once(0).chain(ends).collect(), items: Box::new(items) }
    }
}
