//! A row of cells as a game. The columns are the same in CSV and Parquet.

use loa_rules::{Game, GameRecord, GameResult, Start};

use super::cell::Cell;
use super::formula::unguarded;
use crate::text::quoted;
use crate::{GameFault, Options, settle, words};

/// The columns in order. The last is never empty, so a row of CSV that lacks it was cut short.
pub const COLUMNS: [&str; 14] = [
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

/// Turns consecutive rows into games.
pub struct RowReader {
    pub(super) options: Options,
    /// The number of the next game, if it states none.
    number: u64,
    /// Where games are replayed, unless they are trusted.
    board: Option<Game>,
    /// Nearly every game has the same FEN as the one before.
    last_start: (Vec<u8>, Option<Start>),
}

impl RowReader {
    /// A reader that replays each game. Games that state no number are numbered from `first`.
    pub fn new(first: u64, options: Options) -> Self {
        RowReader { board: Some(Game::default()), ..RowReader::trusting(first, options) }
    }

    /// A reader that skips the replay, for games that are known to be unchanged since they were written.
    pub fn trusting(first: u64, options: Options) -> Self {
        RowReader { options, number: first, board: None, last_start: (Vec::new(), None) }
    }

    /// The game that the next row holds. `place` names the row in an error.
    pub fn read(
        &mut self,
        cells: &[Cell; COLUMNS.len()],
        place: impl FnOnce() -> String,
    ) -> Result<GameRecord, GameFault> {
        self.read_checked(cells, Ok(()), place)
    }

    /// The same, for a row that `check` may have refused already.
    pub(super) fn read_checked(
        &mut self,
        cells: &[Cell; COLUMNS.len()],
        check: Result<(), String>,
        place: impl FnOnce() -> String,
    ) -> Result<GameRecord, GameFault> {
        let game = check.and_then(|()| self.parse(cells));
        self.number += 1;
        game.map_err(|cause| match cells[0].count(u64::MAX) {
            Ok(Some(number)) => GameFault { place: format!("{}, game {number}", place()), cause },
            _ => GameFault { place: place(), cause },
        })
    }

    fn parse(&mut self, cells: &[Cell; COLUMNS.len()]) -> Result<GameRecord, String> {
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
        let mut record = self.options.blank(game.count(LARGEST_EXACT).map_err(column("game"))?.unwrap_or(self.number));
        record.pair = pair.count(LARGEST_EXACT).map_err(column("pair"))?;
        let start = self.start(start).map_err(column("start"))?;
        record.start = start.unwrap_or(record.start);
        record.rules = rules.parsed().map_err(column("rules"))?.unwrap_or(record.rules);
        record.first = name(first).map_err(column("first"))?;
        record.second = name(second).map_err(column("second"))?;
        record.first_identity = name(first_identity).map_err(column("first_identity"))?;
        record.second_identity = name(second_identity).map_err(column("second_identity"))?;
        record.opening_plies =
            opening_plies.count(u16::MAX.into()).map_err(column("opening_plies"))?.unwrap_or(0) as u16;
        record.result = game_result(result).map_err(column("result"))?;
        let ending = ending.parsed().map_err(column("ending"))?;
        record.ending = ending.unwrap_or(record.ending);
        record.moves = moves.moves(record.start)?;
        let has_players = !record.first.is_empty() && !record.second.is_empty();
        if record.moves.is_empty() && start.is_none() && ending.is_none() && !has_players {
            return Err(
                "it is not a game, since it has neither moves nor two players; delete it if it is a total or a note"
                    .into(),
            );
        }
        record.scores = scores.scores(record.moves.len()).map_err(column("scores"))?;
        record.best_moves = best_moves.best_moves(record.moves.len()).map_err(column("best_moves"))?;
        if let Some(board) = &mut self.board {
            settle(&mut record, board)?;
        }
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
