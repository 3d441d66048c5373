//! Frames as CSV text, written so that a spreadsheet runs none of it.

use std::io::Write;

use loa_notation::table::needs_guard;
use loa_rules::Move;

use crate::frame::{Frame, NULL, Values};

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
