//! Games and frames as the bytes of a file, in parts that any thread can encode.

use loa_rules::GameRecord;

use crate::format::FileFormat;
use crate::frame::Frame;
use crate::games::columns;
use crate::parquet::{ParquetWriter, RowGroup};
use crate::sheet;

/// Some rows or games, encoded.
pub(crate) enum Encoded {
    Text(Vec<u8>),
    Parquet(RowGroup),
}

impl Encoded {
    pub fn of_games(format: FileFormat, games: &[GameRecord]) -> Encoded {
        let FileFormat::Text(notation) = format else { return Encoded::of_frame(format, columns::frame(games)) };
        let mut text = String::new();
        games.iter().for_each(|game| notation.write(&mut text, game));
        Encoded::Text(text.into_bytes())
    }

    pub fn of_frame(format: FileFormat, frame: Frame) -> Encoded {
        if format == FileFormat::Parquet {
            Encoded::Parquet(RowGroup::encode(frame))
        } else {
            Encoded::Text(sheet::lines(&frame))
        }
    }
}

/// Joins parts into a file. Each step gives the bytes that come next.
pub(crate) struct Assembler(Option<ParquetWriter>);

impl Assembler {
    /// Starts a file whose columns, if it has any, are those of `model`.
    pub fn start(format: FileFormat, model: &Frame) -> (Assembler, Vec<u8>) {
        match format {
            FileFormat::Parquet => (Assembler(Some(ParquetWriter::new(model))), Vec::new()),
            FileFormat::Csv => (Assembler(None), sheet::header_line(model)),
            _ => (Assembler(None), Vec::new()),
        }
    }

    pub fn append(&mut self, part: Encoded) -> Vec<u8> {
        match part {
            Encoded::Text(bytes) => bytes,
            Encoded::Parquet(group) => self.0.as_mut().expect("parts have their file's format").append(&group),
        }
    }

    pub fn finish(self) -> Vec<u8> {
        self.0.map(ParquetWriter::finish).unwrap_or_default()
    }
}

/// A whole file of games.
pub(crate) fn games_file(format: FileFormat, games: &[GameRecord]) -> Vec<u8> {
    whole_file(format, &columns::frame(&[]), Encoded::of_games(format, games))
}

/// A file of one part, whose columns are those of `model`.
pub(crate) fn whole_file(format: FileFormat, model: &Frame, part: Encoded) -> Vec<u8> {
    let (mut assembler, mut bytes) = Assembler::start(format, model);
    bytes.extend(assembler.append(part));
    bytes.extend(assembler.finish());
    bytes
}
