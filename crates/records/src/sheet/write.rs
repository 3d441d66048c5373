//! Frames as CSV text.

use std::io::Write;

use loa_rules::Move;

use crate::frame::{Frame, NULL, Values};

/// A spreadsheet runs a cell that starts with one of these as a formula.
const FORMULA_STARTS: &[u8] = b"=+-@\t\r";

pub(crate) fn header_line(frame: &Frame) -> Vec<u8> {
    let names: Vec<_> = frame.columns.iter().map(|(name, _)| *name).collect();
    format!("{}\n", names.join(",")).into_bytes()
}

pub(crate) fn lines(frame: &Frame) -> Vec<u8> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    let mut cell = Vec::new();
    let mut record = csv::ByteRecord::new();
    for row in 0..frame.rows {
        record.clear();
        for (_, values) in &frame.columns {
            cell.clear();
            write_value(&mut cell, values, row);
            record.push_field(&cell);
        }
        writer.write_byte_record(&record).expect("writing equal rows to memory succeeds");
    }
    writer.into_inner().expect("writing to memory succeeds")
}

/// Writes nothing for a null.
fn write_value(cell: &mut Vec<u8>, values: &Values, row: usize) {
    let mut digits = itoa::Buffer::new();
    match values {
        Values::Indices(indices) => cell.extend(indices[row].map_or("", |index| digits.format(index)).as_bytes()),
        Values::Integers(_, integers) if integers[row] == NULL => {}
        Values::Integers(_, integers) => cell.extend(digits.format(integers[row]).as_bytes()),
        Values::Fractions(fractions) => {
            cell.extend(fractions[row].map(|value| value.to_string()).unwrap_or_default().bytes())
        }
        Values::Bitboards(boards) => write!(cell, "{:#018x}", boards[row]).expect("writing to memory succeeds"),
        Values::Flags(flags) => cell.extend(if flags[row] { "true" } else { "false" }.as_bytes()),
        Values::Moves(moves) => cell.extend(moves[row].map(Move::text).iter().flatten()),
        Values::Texts(texts) => cell.extend(texts.value(row).as_bytes()),
        Values::Labels { keys, labels } => {
            let label = keys[row].map_or(&[][..], |key| labels[key as usize].as_bytes());
            if needs_guard(label) {
                cell.push(b'\'');
            }
            cell.extend(label);
        }
        Values::Lists { offsets, items } => {
            for item in offsets[row]..offsets[row + 1] {
                if !cell.is_empty() {
                    cell.push(b' ');
                }
                let before = cell.len();
                write_value(cell, items, item as usize);
                if cell.len() == before {
                    cell.push(b'_');
                }
            }
        }
    }
}

/// Text that already has apostrophes before a formula gets one more, so that reading can always drop exactly one.
fn needs_guard(text: &[u8]) -> bool {
    text.iter().find(|&&byte| byte != b'\'').is_some_and(|first| FORMULA_STARTS.contains(first))
}

/// The text, with an apostrophe in front if a spreadsheet would run it as a formula.
pub fn guarded(text: &str) -> String {
    if needs_guard(text.as_bytes()) { format!("'{text}") } else { text.into() }
}

/// Text without the apostrophe that kept a spreadsheet from running it.
pub(crate) fn unguarded(cell: &[u8]) -> &[u8] {
    cell.strip_prefix(b"'").filter(|text| needs_guard(text)).unwrap_or(cell)
}
