//! Test vectors: what the rules, the evaluator and each level must give, for ports and bindings to check.

use loa_eval::Weights;
use loa_rules::{Game, Move, Position, Rules, Start};
use serde_json::{Value, json};

use super::game::{features_of, sorted_texts};
use super::{Engine, Game as AppGame};
use crate::levels::{Noise, sensible_moves};

const FORMAT: u32 = 1;
const GAMES: u64 = 12;
/// Positions that play seldom reaches.
const RARE: [&str; 5] = [
    // The first player must pass.
    "6lL/6ll/8/8/8/8/ll6/Ll6 w",
    // c1c3 captures, and so connects the opponent.
    "7L/8/8/8/8/2l5/6ll/L1L5 w",
    // a3c3 connects both sides.
    "8/8/8/8/2L5/L1l5/6ll/8 w",
    // Every line through a corner, full or nearly.
    "L6l/L5L1/l4l2/L3L3/l2l4/L1L5/ll6/LlLlLlLl b",
    "L6l/8/8/8/8/8/8/l6L b",
];

/// Whole games that owe nothing to the weights, so that every export has the same positions. Each move is the
/// best by the classic distance plus noise, which is louder from game to game.
fn games() -> Vec<Game> {
    const NOISE_PER_GAME: u16 = 12;
    const MOST_PLIES: usize = 120;
    let play = |index: u64| {
        let start = if index % 3 == 2 { Start::SCRAMBLED } else { Start::STANDARD };
        let rules = if index % 4 == 3 { Rules::Olympiad } else { Rules::Standard };
        let noise = Noise { size: NOISE_PER_GAME * (index as u16 + 1), seed: index };
        let mut game = Game::new(start, rules);
        while game.moves().len() < MOST_PLIES {
            let worth =
                |&mv: &Move| (noise.bonus(&game, mv) - loa_eval::classic_distance(game.position().play(mv).them()), mv);
            let Some(mv) = sensible_moves(&game).into_iter().max_by_key(worth) else { break };
            game.play(mv);
        }
        game
    };
    (0..GAMES).map(play).collect()
}

fn rare_starts() -> impl Iterator<Item = Start> {
    RARE.into_iter().map(|fen| fen.parse().expect("each is an unfinished position"))
}

/// `vectors.json`. Finished positions are left out: no search evaluates them, and no game can start from them.
pub(super) fn of_positions(weights: &Weights) -> String {
    let games = games();
    let played = games.iter().flat_map(|game| game.positions()).copied().filter(|position| !position.is_finished());
    let vector = |position: Position| {
        let moves = sorted_texts(&position.legal_moves());
        let evaluation = weights.evaluate(&position).0;
        let mut vector = json!({ "fen": position.to_string(), "legal_moves": moves, "evaluation": evaluation });
        if let Weights::Linear(_) = weights {
            vector["features"] = features_of(&position).into();
        }
        if weights.has_policy() {
            let mut moves = position.legal_moves();
            moves.sort_by_key(|mv| mv.text());
            vector["logits"] = weights.logits(&position, &moves).into();
        }
        vector
    };
    one_per_line("positions", rare_starts().map(Start::position).chain(played).map(vector))
}

/// `level-vectors.json`: the opening, the middle and the last moves of each game, for each level without a clock.
pub(super) fn of_levels(engine: &mut Engine) -> String {
    let mut cases: Vec<AppGame> = rare_starts().map(|start| Game::new(start, Rules::Standard).into()).collect();
    for (index, mut game) in games().into_iter().enumerate() {
        let length = game.moves().len();
        for plies in [length - 1 - index % 4, length / 2, index] {
            while game.moves().len() > plies {
                game.undo();
            }
            cases.push(game.clone().into());
        }
    }
    let untimed = engine.levels().iter().filter(|level| level.movetime.is_none());
    let names: Vec<_> = untimed.map(|level| level.name.clone()).collect();
    let every = names.iter().flat_map(|name| cases.iter().map(move |game| (name, game)));
    let vectors = every.zip(1..).map(|((level, game), seed)| {
        let result = engine.best_move(game, level, seed, &false.into()).expect("the game goes on, at a known level");
        json!({ "start": game.start(), "rules": game.rules(), "moves": game.moves(), "level": level, "seed": seed, "best_move": result.best.to_string() })
    });
    one_per_line("cases", vectors)
}

fn one_per_line(key: &str, items: impl Iterator<Item = Value>) -> String {
    let lines: Vec<_> = items.map(|item| item.to_string()).collect();
    format!("{{\"format\":{FORMAT},\"{key}\":[\n{}\n]}}\n", lines.join(",\n"))
}
