//! CSV, read as people and spreadsheets save it and written so that a spreadsheet runs none of it.

mod number;
mod read;
mod write;

pub(crate) use number::{DecimalMark, has_mark, parse_number};
pub(crate) use read::{Row, Sheet};
pub use write::guarded;
pub(crate) use write::{header_line, lines, unguarded};
