//! Writing SGF.

use std::fmt::Write;

use loa_rules::{Ending, GameRecord, GameResult, Side, Start};

use crate::fields::escaped;
use crate::labels::{MEANING_OF_LABELS, has_labels};

/// Writes everything that a record holds. What SGF has no property for goes in those that start with X.
pub(crate) fn write(text: &mut String, game: &GameRecord) {
    let mut property =
        |name: &str, value: &dyn ToString| text.extend([name, "[", &escaped(&value.to_string(), ']'), "]"]);
    let mut position = game.start.position();
    property("(;GM[9]FF[4]CA[UTF-8]SZ", &8);
    if game.start == Start::STANDARD {
        property("SU", &"Standard");
    } else {
        // Sites disagree on the colouring of Scrambled Eggs, so its name would not tell a reader the pieces.
        property("SU", &"Custom");
        for (name, side) in [("AB", Side::First), ("AW", Side::Second)] {
            for (index, square) in position.pieces(side).into_iter().enumerate() {
                property(if index == 0 { name } else { "" }, &square);
            }
        }
        property("PL", &colour(position.side()));
    }
    property("RU", &game.rules);
    property("PB", &game.first);
    property("PW", &game.second);
    property("RE", &result_text(game));
    property("XE", &game.ending);
    property("XG", &game.game);
    if let Some(pair) = game.pair {
        property("XP", &pair);
    }
    if game.opening_plies > 0 {
        property("XO", &game.opening_plies);
    }
    for (name, identity) in [("XIB", &game.first_identity), ("XIW", &game.second_identity)] {
        if !identity.is_empty() {
            property(name, identity);
        }
    }
    if has_labels(game) {
        property("GC", &MEANING_OF_LABELS);
    }
    for (ply, (&mv, score)) in game.moves.iter().zip(&game.scores).enumerate() {
        text.extend([if ply.is_multiple_of(4) { "\n;" } else { ";" }, colour(position.side())]);
        if mv.is_pass() {
            text.push_str("[pass]");
        } else {
            let _ = write!(text, "[{}{}{}]", mv.from(), if position.is_capture(mv) { ':' } else { '-' }, mv.to());
        }
        if let Some(score) = score {
            text.extend(["XS[", itoa::Buffer::new().format(score.0), "]"]);
        }
        if let Some(best) = game.best_moves[ply] {
            let _ = write!(text, "XB[{}]", best.notation(false));
        }
        position = position.play_unchecked(mv);
    }
    text.push_str(")\n");
}

fn colour(side: Side) -> &'static str {
    ["B", "W"][side.index()]
}

fn result_text(game: &GameRecord) -> String {
    let how = match game.ending {
        Ending::Resignation => "R",
        Ending::Time => "T",
        ending if ending.is_fault() => "F",
        _ => "",
    };
    match game.result {
        Some(GameResult::FirstWins) => format!("B+{how}"),
        Some(GameResult::SecondWins) => format!("W+{how}"),
        Some(GameResult::Draw) => "0".into(),
        None => "Void".into(),
    }
}
