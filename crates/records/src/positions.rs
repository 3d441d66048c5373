//! Games as flat positions, with everything from the mover's side.

use std::fmt::Write;

use loa_eval::linear::{FEATURE_COUNT, feature_names, features};
use loa_rules::simd::{self, dispatch};
use loa_rules::{GameRecord, Position, Score};
use polars_arrow::array::{MutableBinaryViewArray, Utf8ViewArray};

use crate::frame::{Frame, NULL, Values, Width};
use crate::is_validation;

/// A row for each move, holding the position that it was played in.
pub(crate) fn frame(games: &[GameRecord], with_legal_moves: bool) -> Frame {
    let positions: Vec<Position> = games.iter().flat_map(GameRecord::positions).collect();
    let plies = || games.iter().flat_map(|game| (0..game.moves.len()).map(move |ply| (game, ply)));
    let scores = |value: fn(Score) -> Option<i16>| {
        let values = plies().map(|(game, ply)| game.scores[ply].and_then(value).map_or(NULL, i32::from));
        Values::Integers(Width::Int16, values.collect())
    };
    let outcomes = plies().zip(&positions).map(|((game, _), position)| Some(game.result?.points_for(position.side())));
    let split = |game| std::iter::repeat(Some(if is_validation(game) { "validation" } else { "train" }));
    let mut columns = vec![
        ("game", Values::Indices(plies().map(|(game, _)| Some(game.game)).collect())),
        ("ply", Values::Integers(Width::Int16, plies().map(|(_, ply)| ply as i32).collect())),
        ("side", sides(&positions)),
        ("fen", Values::Texts(fens(&positions))),
        ("us", Values::Bitboards(positions.iter().map(|position| position.us().0).collect())),
        ("them", Values::Bitboards(positions.iter().map(|position| position.them().0).collect())),
        ("move", Values::Moves(plies().map(|(game, ply)| Some(game.moves[ply])).collect())),
        ("opening", Values::Flags(plies().map(|(game, ply)| ply < game.opening_plies.into()).collect())),
        ("best_move", Values::Moves(plies().map(|(game, ply)| game.best_moves[ply]).collect())),
        ("score", scores(|score| score.plies_to_win().is_none().then_some(score.0))),
        ("win_in", scores(Score::plies_to_win)),
        ("outcome", Values::Fractions(outcomes.collect())),
        ("split", Values::labels(games.iter().flat_map(|game| split(game).take(game.moves.len())))),
    ];
    columns.extend(with_legal_moves.then(|| ("legal_moves", legal_moves(&positions))));
    columns.extend(feature_names().into_iter().zip(feature_columns(&positions)));
    Frame { rows: positions.len(), columns }
}

fn sides(positions: &[Position]) -> Values {
    let keys = positions.iter().map(|position| Some(position.side().index() as u32)).collect();
    Values::Labels {
        keys,
        labels: [loa_rules::Side::First, loa_rules::Side::Second].map(|side| side.to_string()).into(),
    }
}

fn fens(positions: &[Position]) -> Utf8ViewArray {
    let mut fens = MutableBinaryViewArray::<str>::with_capacity(positions.len());
    let mut fen = String::new();
    for position in positions {
        fen.clear();
        let _ = write!(fen, "{position}");
        fens.push_value_ignore_validity(&fen);
    }
    fens.freeze()
}

fn legal_moves(positions: &[Position]) -> Values {
    let mut moves = Vec::new();
    let mut lengths = Vec::with_capacity(positions.len());
    for position in positions {
        let legal = position.legal_moves();
        lengths.push(legal.len());
        moves.extend(legal.iter().copied().map(Some));
    }
    Values::lists(lengths.into_iter(), Values::Moves(moves))
}

fn feature_columns(positions: &[Position]) -> [Values; FEATURE_COUNT] {
    let mut columns: [Vec<i32>; FEATURE_COUNT] = std::array::from_fn(|_| Vec::with_capacity(positions.len()));
    dispatch!(simd::level(), simd => {
        for position in positions {
            for (column, value) in columns.iter_mut().zip(features(simd, position)) {
                column.push(value);
            }
        }
    });
    columns.map(|column| Values::Integers(Width::Int32, column))
}
