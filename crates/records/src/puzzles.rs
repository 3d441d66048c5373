//! Files of puzzles.

use std::path::Path;

use loa_notation::text::{extension, is_gzipped};
use loa_rules::{Move, Position, Rules};
use serde_json::json;

use crate::encode::{Encoded, whole_file};
use crate::format::FileFormat;
use crate::frame::{Frame, Values, Width};
use crate::{Error, Result};

/// One puzzle, as it is written.
#[derive(Clone, Copy, Debug)]
pub struct PuzzleRow<'a> {
    /// Where it starts.
    pub position: Position,
    /// Both sides' moves.
    pub solution: &'a [Move],
    /// How hard it is.
    pub difficulty: u32,
    /// The rules under which it holds.
    pub rules: Rules,
}

/// The kinds of file that hold puzzles. All have the same columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PuzzleFormat {
    /// The moves of a solution are parted by spaces.
    Csv,
    /// A solution is a list.
    Parquet,
    /// An array with one object on each line.
    Json,
}

impl PuzzleFormat {
    /// The format that a file's extension asks for.
    pub fn of(path: &Path) -> Result<Self> {
        match FileFormat::for_output(path) {
            Ok(FileFormat::Csv) => Ok(Self::Csv),
            Ok(FileFormat::Parquet) => Ok(Self::Parquet),
            _ if extension(path) == "json" && !is_gzipped(path) => Ok(Self::Json),
            _ => Err(Error::file(path, "the extension picks the format: end the name in .csv, .parquet or .json")),
        }
    }

    /// The bytes of a file of these puzzles.
    pub fn encode(self, puzzles: &[PuzzleRow]) -> Vec<u8> {
        let table = |format| whole_file(format, &frame(&[]), Encoded::of_frame(format, frame(puzzles)));
        match self {
            Self::Csv => table(FileFormat::Csv),
            Self::Parquet => table(FileFormat::Parquet),
            Self::Json => format!("[\n{}\n]\n", puzzles.iter().map(object).collect::<Vec<_>>().join(",\n")).into(),
        }
    }
}

fn frame(puzzles: &[PuzzleRow]) -> Frame {
    let lengths = || puzzles.iter().map(|puzzle| puzzle.solution.len());
    let moves = puzzles.iter().flat_map(|puzzle| puzzle.solution).copied().map(Some);
    let columns = vec![
        ("fen", Values::labels(puzzles.iter().map(|puzzle| Some(puzzle.position)))),
        ("solution", Values::lists(lengths(), Values::Moves(moves.collect()))),
        ("plies", Values::Integers(Width::Int8, lengths().map(|plies| plies as i32).collect())),
        ("difficulty", Values::Integers(Width::Int8, puzzles.iter().map(|puzzle| puzzle.difficulty as i32).collect())),
        ("rules", Values::labels(puzzles.iter().map(|puzzle| Some(puzzle.rules)))),
    ];
    Frame { rows: puzzles.len(), columns }
}

fn object(&PuzzleRow { position, solution, difficulty, rules }: &PuzzleRow) -> String {
    let moves: Vec<_> = solution.iter().map(Move::to_string).collect();
    let fen = position.to_string();
    json!({ "fen": fen, "solution": moves, "plies": solution.len(), "difficulty": difficulty, "rules": rules })
        .to_string()
}
