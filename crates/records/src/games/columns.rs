//! Games as rows: the same columns in Parquet and CSV.

use std::ops::Range;
use std::path::Path;
use std::str::FromStr;

use loa_rules::{GameRecord, GameResult, Score, Start};

use super::{Reading, pgn, push_move, score_of};
use crate::Result;
use crate::frame::{Frame, NULL, Values, Width};
use crate::header::Header;
use crate::parquet::Column;
use crate::sheet::{DecimalMark, is_missing, parse_number, plain_number};
use crate::text::quoted;

const NAMES: [&str; 11] =
    ["game", "pair", "start", "rules", "first", "second", "moves", "opening_plies", "scores", "result", "ending"];
const REQUIRED: [&str; 2] = ["moves", "result"];

pub(crate) fn frame(games: &[GameRecord]) -> Frame {
    let lengths = || games.iter().map(|game| game.moves.len());
    let scores = games.iter().flat_map(|game| &game.scores).map(|score| score.map_or(NULL, |score| score.0.into()));
    let columns = [
        Values::Indices(games.iter().map(|game| Some(game.game)).collect()),
        Values::Indices(games.iter().map(|game| game.pair).collect()),
        Values::labels(games.iter().map(|game| Some(game.start.position()))),
        Values::labels(games.iter().map(|game| Some(game.rules))),
        Values::labels(games.iter().map(|game| Some(game.first.as_str()))),
        Values::labels(games.iter().map(|game| Some(game.second.as_str()))),
        Values::lists(lengths(), Values::Moves(games.iter().flat_map(|game| game.moves.iter().copied()).collect())),
        Values::Integers(Width::Int16, games.iter().map(|game| game.opening_plies.into()).collect()),
        Values::lists(games.iter().map(|game| game.scores.len()), Values::Integers(Width::Int16, scores.collect())),
        Values::Integers(
            Width::Int8,
            games.iter().map(|game| game.result.map_or(NULL, |result| result as i32)).collect(),
        ),
        Values::labels(games.iter().map(|game| Some(game.ending))),
    ];
    Frame { rows: games.len(), columns: NAMES.into_iter().zip(columns).collect() }
}

/// Where each column of games stands in a file.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Layout([Option<usize>; NAMES.len()]);

impl Layout {
    pub fn find(path: &Path, header: &Header) -> Result<Layout> {
        for name in REQUIRED {
            header.require(path, name)?;
        }
        let mut columns = [None; NAMES.len()];
        for (column, name) in columns.iter_mut().zip(NAMES) {
            *column = header.find(path, name)?;
        }
        Ok(Layout(columns))
    }

    /// The columns of the file that `reading` needs, in the order of the format.
    pub fn wanted(&self, reading: &Reading) -> [Option<usize>; NAMES.len()] {
        std::array::from_fn(|index| self.0[index].filter(|_| reading.scores || NAMES[index] != "scores"))
    }
}

/// A value in whatever type the last tool to save the file gave it.
#[derive(Clone)]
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

    #[inline]
    fn number(&self) -> Result<Option<f64>, String> {
        match *self {
            Cell::Number(number) => Ok(Some(number)),
            Cell::Text(b"" | b"_") => Ok(None),
            Cell::Text(text) => plain_number(text).map_or_else(|| spelled_number(text), |number| Ok(Some(number))),
            Cell::List(..) => Err("a list stands where a number should".into()),
        }
    }

    fn count(&self, most: u64) -> Result<Option<u64>, String> {
        match self.number()? {
            Some(number) if (number as u64) as f64 != number || number as u64 > most => {
                Err(format!("{number} is not a whole number from 0 to {most}"))
            }
            number => Ok(number.map(|number| number as u64)),
        }
    }

    fn text(&self) -> Result<String, String> {
        match *self {
            Cell::Number(number) => Ok(number.to_string()),
            Cell::Text(text) => utf8(text).map(Into::into),
            Cell::List(..) => Err("a list stands where text should".into()),
        }
    }

    /// `None` for an empty cell.
    fn parsed<T: FromStr<Err: ToString>>(&self) -> Result<Option<T>, String> {
        let parse = |text: &str| text.parse().map(Some).map_err(|error: T::Err| error.to_string());
        match *self {
            Cell::Text(text) if is_missing(text) => Ok(None),
            Cell::Text(text) => parse(utf8(text)?),
            _ => parse(&self.text()?),
        }
    }

    /// Visits the items of a list, or the words of a text: ours, or a list as Python or DuckDB prints it.
    #[inline]
    fn for_each_item(&self, mut visit: impl FnMut(Cell) -> Result<(), String>) -> Result<(), String> {
        let is_gap = |byte: &u8| matches!(byte, 0..=b' ' | b',' | b';' | b'[' | b']' | b'\'' | b'"');
        match self {
            Cell::List(items, range) => range.clone().try_for_each(|item| visit(Cell::of(items, item))),
            Cell::Text(text) => {
                text.split(is_gap).filter(|word| !word.is_empty()).try_for_each(|word| visit(Cell::Text(word)))
            }
            Cell::Number(_) => visit(self.clone()),
        }
    }

    /// Room enough for the items, where they are written as we write moves.
    fn items_hint(&self) -> usize {
        match self {
            Cell::List(_, range) => range.len(),
            Cell::Text(text) => text.len() / 5 + 1,
            Cell::Number(_) => 1,
        }
    }
}

/// Every number of a game is whole, so of `1.000` and `1,000` only the reading as a thousand can be meant.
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

/// Turns rows into games.
pub(crate) struct RowParser<'a> {
    reading: &'a Reading,
    /// Nearly every game has the same FEN as the one before.
    last_start: (Vec<u8>, Option<Start>),
}

impl<'a> RowParser<'a> {
    pub fn new(reading: &'a Reading) -> Self {
        RowParser { reading, last_start: (Vec::new(), None) }
    }

    /// The game that a row holds. `number` is its `game` if it has none.
    pub fn parse(&mut self, cells: &[Cell; NAMES.len()], number: u64) -> Result<GameRecord, String> {
        const LARGEST_EXACT: u64 = 1 << 53;
        let [game, pair, start, rules, first, second, moves, opening_plies, scores, result, ending] = cells;
        let column = |name: &'static str| move |cause| format!("column `{name}`: {cause}");
        let mut record = self.reading.blank(game.count(LARGEST_EXACT).map_err(column("game"))?.unwrap_or(number));
        record.pair = pair.count(LARGEST_EXACT).map_err(column("pair"))?;
        record.start = self.start(start).map_err(column("start"))?.unwrap_or(record.start);
        record.rules = rules.parsed().map_err(column("rules"))?.unwrap_or(record.rules);
        record.first = first.text().map_err(column("first"))?;
        record.second = second.text().map_err(column("second"))?;
        record.opening_plies =
            opening_plies.count(u16::MAX.into()).map_err(column("opening_plies"))?.unwrap_or(0) as u16;
        record.result = game_result(result).map_err(column("result"))?;
        record.ending = ending.parsed().map_err(column("ending"))?.unwrap_or(record.ending);
        record.moves.reserve_exact(moves.items_hint());
        moves.for_each_item(|item| match item {
            Cell::Text(word) if word.ends_with(b".") && plain_number(&word[..word.len() - 1]).is_some() => Ok(()),
            Cell::Text(word) => push_move(&mut record.moves, word),
            other => push_move(&mut record.moves, other.text()?.as_bytes()),
        })?;
        record.scores = game_scores(scores, record.moves.len()).map_err(column("scores"))?;
        Ok(record)
    }

    fn start(&mut self, cell: &Cell) -> Result<Option<Start>, String> {
        let Cell::Text(text) = *cell else { return cell.parsed() };
        if text != self.last_start.0 {
            self.last_start = (text.into(), cell.parsed()?);
        }
        Ok(self.last_start.1)
    }
}

/// The `game` cell of a row, if it is readable, to name the game in an error.
pub(crate) fn game_number(cells: &[Cell]) -> Option<u64> {
    cells[0].count(u64::MAX).ok().flatten()
}

fn game_result(cell: &Cell) -> Result<Option<GameResult>, String> {
    if let Cell::Text(text) = cell
        && let Some(result) = pgn::result(text)
    {
        return Ok(result);
    }
    match cell.number() {
        Ok(None) => Ok(None),
        Ok(Some(sign)) if [1.0, 0.0, -1.0].contains(&sign) => Ok(GameResult::from_sign(sign as i64)),
        _ => Err(format!("{} is not 1, 0 or -1 for the first player, or empty", quoted(cell.text()?.as_bytes()))),
    }
}

fn game_scores(cell: &Cell, moves: usize) -> Result<Vec<Option<Score>>, String> {
    let mut scores = Vec::with_capacity(moves);
    cell.for_each_item(|item| {
        scores.push(item.number()?.map(score_of).transpose()?);
        Ok(())
    })?;
    if scores.len() <= 1 && scores.iter().all(Option::is_none) {
        scores.resize(moves, None);
    }
    Ok(scores)
}
