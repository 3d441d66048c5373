//! The cells of a game's row.

use std::ops::Range;
use std::str::FromStr;

use loa_rules::{Move, Score, Start};

use super::number::{DecimalMark, parse_number};
use crate::MoveReader;
use crate::labels::{self, best_move, is_missing, plain_number};
use crate::text::quoted;

/// A value in whatever type the last tool to save the table gave it. CSV has only text.
pub enum Cell<'a> {
    /// A number that is not NaN.
    Number(f64),
    /// Text, which is empty for a null.
    Text(&'a [u8]),
    /// A list of numbers, in which NaN stands for a null.
    NumberList(&'a [f64]),
    /// A list of texts: these items of a column.
    TextList(&'a dyn TextColumn, Range<usize>),
}

/// The items of a column's lists of text. The loops over them are provided here, so that a whole list takes only one
/// dynamic call.
pub trait TextColumn {
    /// An item, which is empty for a null.
    fn text(&self, item: usize) -> &[u8];

    /// Some items as the moves of a game.
    fn moves(&self, items: Range<usize>, start: Start) -> Result<Vec<Move>, String> {
        read_moves(start, items.len(), items.map(|item| self.text(item)))
    }

    /// Some items as best moves.
    fn best_moves(&self, items: Range<usize>) -> Result<Vec<Option<Move>>, String> {
        read_best_moves(items.len(), items.map(|item| self.text(item)))
    }
}

impl Cell<'_> {
    /// A null.
    pub const EMPTY: Cell<'static> = Cell::Text(b"");

    #[inline(always)]
    pub(super) fn number(&self) -> Result<Option<f64>, String> {
        match *self {
            Cell::Number(number) => Ok(Some(number)),
            Cell::Text(b"" | b"_") => Ok(None),
            Cell::Text(text) => plain_number(text).map_or_else(|| spelled_number(text), |number| Ok(Some(number))),
            Cell::NumberList(_) | Cell::TextList(..) => Err("a list stands where a number should".into()),
        }
    }

    pub(super) fn count(&self, most: u64) -> Result<Option<u64>, String> {
        match self.number()? {
            Some(number) if (number as u64) as f64 != number || number as u64 > most => {
                Err(format!("{number} is not a whole number from 0 to {most}"))
            }
            number => Ok(number.map(|number| number as u64)),
        }
    }

    pub(super) fn text(&self) -> Result<String, String> {
        match *self {
            Cell::Number(number) => Ok(number.to_string()),
            Cell::Text(text) => utf8(text).map(Into::into),
            Cell::NumberList(_) | Cell::TextList(..) => Err("a list stands where text should".into()),
        }
    }

    /// `None` for an empty cell.
    pub(super) fn parsed<T: FromStr<Err: ToString>>(&self) -> Result<Option<T>, String> {
        let parse = |text: &str| text.parse().map(Some).map_err(|error: T::Err| error.to_string());
        match *self {
            Cell::Text(text) if is_missing(text) => Ok(None),
            Cell::Text(text) => parse(utf8(text)?),
            _ => parse(&self.text()?),
        }
    }

    pub(super) fn moves(&self, start: Start) -> Result<Vec<Move>, String> {
        match self {
            Cell::TextList(column, items) => column.moves(items.clone(), start),
            Cell::Text(text) => {
                let is_number = |word: &[u8]| word.strip_suffix(b".").and_then(plain_number).is_some();
                read_moves(start, text.len().div_ceil("b1b3 ".len()), words(text).filter(|word| !is_number(word)))
            }
            Cell::NumberList([]) => Ok(Vec::new()),
            _ => Err("column `moves` holds numbers, not moves such as b1b3".into()),
        }
    }

    /// A cell without any score stands for as many nulls as there are `moves`.
    pub(super) fn scores(&self, moves: usize) -> Result<Vec<Option<Score>>, String> {
        let mut scores = Vec::with_capacity(moves);
        let mut push = |number: Option<f64>| {
            scores.push(number.map(labels::score).transpose()?);
            Ok::<_, String>(())
        };
        match self {
            Cell::NumberList(numbers) => {
                numbers.iter().try_for_each(|&number| push((!number.is_nan()).then_some(number)))?;
            }
            Cell::TextList(column, items) => {
                items.clone().try_for_each(|item| push(Cell::Text(column.text(item)).number()?))?;
            }
            Cell::Text(text) => words(text).try_for_each(|word| push(Cell::Text(word).number()?))?,
            Cell::Number(number) => push(Some(*number))?,
        }
        Ok(filled(scores, moves))
    }

    /// A cell without any best move stands for as many nulls as there are `moves`.
    pub(super) fn best_moves(&self, moves: usize) -> Result<Vec<Option<Move>>, String> {
        let best_moves = match self {
            Cell::TextList(column, items) => column.best_moves(items.clone())?,
            Cell::Text(text) => read_best_moves(moves, words(text))?,
            // Tools give a list of nothing but nulls a type of numbers.
            Cell::NumberList(numbers) if numbers.iter().all(|number| number.is_nan()) => Vec::new(),
            _ => return Err("it holds numbers, not moves such as b1b3".into()),
        };
        Ok(filled(best_moves, moves))
    }
}

fn read_moves<'a>(
    start: Start,
    capacity: usize,
    mut words: impl Iterator<Item = &'a [u8]>,
) -> Result<Vec<Move>, String> {
    let mut moves = MoveReader::new(start, capacity);
    words.try_for_each(|word| moves.push(word))?;
    Ok(moves.finish())
}

fn read_best_moves<'a>(capacity: usize, words: impl Iterator<Item = &'a [u8]>) -> Result<Vec<Option<Move>>, String> {
    let mut best_moves = Vec::with_capacity(capacity);
    for word in words {
        best_moves.push(best_move(word)?);
    }
    Ok(best_moves)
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
