//! Games as rows: the same columns in Parquet and CSV.

use loa_notation::text::quoted;
use loa_notation::{Options, words};
use loa_rules::{GameRecord, GameResult, Start};

use super::cell::Cell;
use crate::frame::{Frame, NULL, Values, Width};
use crate::sheet::unguarded;

/// The columns in order. The last is never empty, so a row of CSV that lacks it was cut short.
pub(crate) const NAMES: [&str; 14] = [
    "game",
    "pair",
    "start",
    "rules",
    "first",
    "second",
    "first_identity",
    "second_identity",
    "moves",
    "opening_plies",
    "scores",
    "best_moves",
    "result",
    "ending",
];

pub(crate) fn frame(games: &[GameRecord]) -> Frame {
    let scores = games.iter().flat_map(|game| &game.scores).map(|score| score.map_or(NULL, |score| score.0.into()));
    let moves = games.iter().flat_map(|game| &game.moves).map(|&mv| Some(mv));
    let best_moves = games.iter().flat_map(|game| &game.best_moves).copied();
    let columns = [
        Values::Indices(games.iter().map(|game| Some(game.game)).collect()),
        Values::Indices(games.iter().map(|game| game.pair).collect()),
        Values::labels(games.iter().map(|game| Some(game.start.position()))),
        Values::labels(games.iter().map(|game| Some(game.rules))),
        Values::labels(games.iter().map(|game| Some(game.first.as_str()))),
        Values::labels(games.iter().map(|game| Some(game.second.as_str()))),
        Values::labels(games.iter().map(|game| Some(game.first_identity.as_str()))),
        Values::labels(games.iter().map(|game| Some(game.second_identity.as_str()))),
        Values::lists(games.iter().map(|game| game.moves.len()), Values::Moves(moves.collect())),
        Values::Integers(Width::Int16, games.iter().map(|game| game.opening_plies.into()).collect()),
        Values::lists(games.iter().map(|game| game.scores.len()), Values::Integers(Width::Int16, scores.collect())),
        Values::lists(games.iter().map(|game| game.best_moves.len()), Values::Moves(best_moves.collect())),
        Values::Integers(
            Width::Int8,
            games.iter().map(|game| game.result.map_or(NULL, |result| result as i32)).collect(),
        ),
        Values::labels(games.iter().map(|game| Some(game.ending))),
    ];
    Frame { rows: games.len(), columns: NAMES.into_iter().zip(columns).collect() }
}

/// Turns rows into games.
pub(crate) struct RowParser {
    options: Options,
    /// Nearly every game has the same FEN as the one before.
    last_start: (Vec<u8>, Option<Start>),
}

impl RowParser {
    pub fn new(options: Options) -> Self {
        RowParser { options, last_start: (Vec::new(), None) }
    }

    /// The game that a row holds. `number` is its `game` if it has none.
    pub fn parse(&mut self, cells: &[Cell; NAMES.len()], number: u64) -> Result<GameRecord, String> {
        const LARGEST_EXACT: u64 = 1 << 53;
        let [
            game,
            pair,
            start,
            rules,
            first,
            second,
            first_identity,
            second_identity,
            moves,
            opening_plies,
            scores,
            best_moves,
            result,
            ending,
        ] = cells;
        let column = |name: &'static str| move |cause| format!("column `{name}`: {cause}");
        // Moves as text mean that the row is CSV, or was before a tool saved it as Parquet.
        let name = |cell: &Cell| match (cell, moves) {
            (Cell::Text(name), Cell::Text(_)) => Cell::Text(unguarded(name)).text(),
            _ => cell.text(),
        };
        let mut record = self.options.blank(game.count(LARGEST_EXACT).map_err(column("game"))?.unwrap_or(number));
        record.pair = pair.count(LARGEST_EXACT).map_err(column("pair"))?;
        record.start = self.start(start).map_err(column("start"))?.unwrap_or(record.start);
        record.rules = rules.parsed().map_err(column("rules"))?.unwrap_or(record.rules);
        record.first = name(first).map_err(column("first"))?;
        record.second = name(second).map_err(column("second"))?;
        record.first_identity = name(first_identity).map_err(column("first_identity"))?;
        record.second_identity = name(second_identity).map_err(column("second_identity"))?;
        record.opening_plies =
            opening_plies.count(u16::MAX.into()).map_err(column("opening_plies"))?.unwrap_or(0) as u16;
        record.result = game_result(result).map_err(column("result"))?;
        record.ending = ending.parsed().map_err(column("ending"))?.unwrap_or(record.ending);
        record.moves = moves.moves(record.start)?;
        record.scores = scores.scores(record.moves.len()).map_err(column("scores"))?;
        record.best_moves = best_moves.best_moves(record.moves.len()).map_err(column("best_moves"))?;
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
        && let Some(result) = words::result(text)
    {
        return Ok(result);
    }
    match cell.number() {
        Ok(None) => Ok(None),
        Ok(Some(sign)) if [1.0, 0.0, -1.0].contains(&sign) => Ok(GameResult::from_sign(sign as i64)),
        _ => Err(format!("{} is not 1, 0 or -1 for the first player, or empty", quoted(cell.text()?.as_bytes()))),
    }
}
