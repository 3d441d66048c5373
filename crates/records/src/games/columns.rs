//! Games as rows: the same columns in Parquet and CSV.

use loa_notation::table::COLUMNS;
use loa_rules::GameRecord;

use crate::frame::{Frame, NULL, Values, Width};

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
    Frame { rows: games.len(), columns: COLUMNS.into_iter().zip(columns).collect() }
}
