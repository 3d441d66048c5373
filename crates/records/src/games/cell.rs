//! The cells of a game's row.

use std::ops::Range;
use std::str::FromStr;

use loa_notation::MoveReader;
use loa_notation::labels::{self, best_move, is_missing, plain_number};
use loa_notation::text::quoted;
use loa_rules::{Move, Score, Start};

use crate::parquet::Column;
use crate::sheet::{DecimalMark, parse_number};

/// A value in whatever type the last tool to save the file gave it.
pub(crate) enum Cell<'a> {
    Number(f64),
    /// Empty for a null.
    Text(&'a [u8]),
    List(&'a Column, Range<usize>),
}

impl<'a> Cell<'a> {
    pub const EMPTY: Cell<'static> = Cell::Text(b"");

    #[inline]
    pub fn of(column: &'a Column, row: usize) -> Cell<'a> {
        match column {
            Column::Numbers(numbers) if numbers[row].is_nan() => Cell::EMPTY,
            Column::Numbers(numbers) => Cell::Number(numbers[row]),
            Column::Texts(texts) => Cell::Text(texts.get(row).unwrap_or_default()),
            Column::Lists(offsets, items) => {
                let (start, end) = offsets.start_end(row);
                Cell::List(items, start..end)
            }
        }
    }

    #[inline(always)]
    pub fn number(&self) -> Result<Option<f64>, String> {
        match *self {
            Cell::Number(number) => Ok(Some(number)),
            Cell::Text(b"" | b"_") => Ok(None),
            Cell::Text(text) => plain_number(text).map_or_else(|| spelled_number(text), |number| Ok(Some(number))),
            Cell::List(..) => Err("a list stands where a number should".into()),
        }
    }

    pub fn count(&self, most: u64) -> Result<Option<u64>, String> {
        match self.number()? {
            Some(number) if (number as u64) as f64 != number || number as u64 > most => {
                Err(format!("{number} is not a whole number from 0 to {most}"))
            }
            number => Ok(number.map(|number| number as u64)),
        }
    }

    pub fn text(&self) -> Result<String, String> {
        match *self {
            Cell::Number(number) => Ok(number.to_string()),
            Cell::Text(text) => utf8(text).map(Into::into),
            Cell::List(..) => Err("a list stands where text should".into()),
        }
    }

    /// `None` for an empty cell.
    pub fn parsed<T: FromStr<Err: ToString>>(&self) -> Result<Option<T>, String> {
        let parse = |text: &str| text.parse().map(Some).map_err(|error: T::Err| error.to_string());
        match *self {
            Cell::Text(text) if is_missing(text) => Ok(None),
            Cell::Text(text) => parse(utf8(text)?),
            _ => parse(&self.text()?),
        }
    }

    pub fn moves(&self, start: Start) -> Result<Vec<Move>, String> {
        match self {
            Cell::List(Column::Texts(texts), items) => {
                let mut moves = MoveReader::new(start, items.len());
                items.clone().try_for_each(|item| moves.push(texts.get(item).unwrap_or_default()))?;
                Ok(moves.finish())
            }
            Cell::Text(text) => {
                let mut moves = MoveReader::new(start, text.len().div_ceil("b1b3 ".len()));
                let is_number = |word: &[u8]| word.strip_suffix(b".").and_then(plain_number).is_some();
                words(text).filter(|word| !is_number(word)).try_for_each(|word| moves.push(word))?;
                Ok(moves.finish())
            }
            Cell::List(_, items) if items.is_empty() => Ok(Vec::new()),
            _ => Err("column `moves` holds numbers, not moves such as b1b3".into()),
        }
    }

    /// A cell without any score stands for as many nulls as there are `moves`.
    pub fn scores(&self, moves: usize) -> Result<Vec<Option<Score>>, String> {
        let mut scores = Vec::with_capacity(moves);
        let mut push = |number: Option<f64>| {
            scores.push(number.map(labels::score).transpose()?);
            Ok::<_, String>(())
        };
        match self {
            Cell::List(Column::Numbers(numbers), items) => {
                numbers[items.clone()].iter().try_for_each(|&number| push((!number.is_nan()).then_some(number)))?;
            }
            Cell::List(column, items) => items.clone().try_for_each(|item| push(Cell::of(column, item).number()?))?,
            Cell::Text(text) => words(text).try_for_each(|word| push(Cell::Text(word).number()?))?,
            Cell::Number(number) => push(Some(*number))?,
        }
        Ok(filled(scores, moves))
    }

    /// A cell without any best move stands for as many nulls as there are `moves`.
    pub fn best_moves(&self, moves: usize) -> Result<Vec<Option<Move>>, String> {
        let mut best_moves = Vec::with_capacity(moves);
        match self {
            Cell::List(Column::Texts(texts), items) => {
                for item in items.clone() {
                    best_moves.push(texts.get(item).map_or(Ok(None), best_move)?);
                }
            }
            // Tools give a list of nothing but nulls a type of numbers.
            Cell::List(Column::Numbers(numbers), items) if numbers[items.clone()].iter().all(|n| n.is_nan()) => {}
            Cell::Text(text) => {
                for word in words(text) {
                    best_moves.push(best_move(word)?);
                }
            }
            _ => return Err("it holds numbers, not moves such as b1b3".into()),
        }
        Ok(filled(best_moves, moves))
    }
}

/// The list, or a null for each of the `moves` if it says nothing at all.
fn filled<T: Copy>(mut list: Vec<Option<T>>, moves: usize) -> Vec<Option<T>> {
    if list.len() <= 1 && list.iter().all(Option::is_none) {
        list.resize(moves, None);
    }
    list
}

/// The items of a list in text: ours, or one as Python or DuckDB prints it.
fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let is_gap = |byte: &u8| matches!(byte, 0..=b' ' | b',' | b';' | b'[' | b']' | b'\'' | b'"');
    text.split(is_gap).filter(|word| !word.is_empty())
}

/// Every number of a game is whole, so `1,250` has thousands. Only the likes of `1,000` read two ways.
#[cold]
fn spelled_number(text: &[u8]) -> Result<Option<f64>, String> {
    if is_missing(text) {
        return Ok(None);
    }
    let readings = [DecimalMark::Point, DecimalMark::Comma].into_iter().filter_map(|mark| parse_number(text, mark));
    match readings.collect::<Vec<_>>()[..] {
        [] => Err(format!("{} is not a number", quoted(text))),
        [a, b] if a != b && a.fract() == 0.0 && b.fract() == 0.0 => {
            Err(format!("{} could have decimals or thousands: save the numbers ungrouped", quoted(text)))
        }
        [a, b] if a.fract() != 0.0 => Ok(Some(b)),
        [number, ..] => Ok(Some(number)),
    }
}

fn utf8(text: &[u8]) -> Result<&str, String> {
    str::from_utf8(text).map_err(|_| format!("{} is not UTF-8: save the file as CSV UTF-8", quoted(text)))
}
