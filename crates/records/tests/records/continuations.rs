use loa_jobs::Context;
use loa_records::{InspectSettings, Result, inspect};
use serde_json::{Value, json};

use crate::samples::{Folder, SHORT, assert_fails};

fn played_after(games: &str, moves: &str) -> Result<Value> {
    let folder = Folder::new();
    let paths = vec![folder.write("games.csv", format!("moves,result\n{games}"))];
    let settings = InspectSettings { paths, game: None, moves: Some(moves.into()), fen: None };
    Ok(json!(inspect(&settings, &Context::silent(2))?))
}

fn rows(report: &Value) -> Vec<Value> {
    let row = |next: &Value| json!(["move", "games", "wins", "draws", "losses"].map(|key| &next[key]));
    report["moves"].as_array().unwrap().iter().map(row).collect()
}

#[test]
fn transpositions_and_symmetries_are_joined_and_results_are_the_movers() {
    let games = "\
        b1b3 a7c7 g8g6 h2f2,-1
        g8g6 a7c7 b1b3 h2f2,0
        g1g3 h7f7 b8b6 a2c2,-1
        b1b3 a7c7 g8g6 h7f7,1
        b1b3 a7c7 g8g6,
        b1b3 a7c7 b8b6 h2f2,1";
    let report = played_after(games, "1. b1-b3 a7-c7 2. g8-g6").unwrap();
    assert_eq!(rows(&report), [json!(["h2f2", 3, 2, 1, 0]), json!(["h7f7", 1, 0, 0, 1])]);
    assert_eq!(["searched_games", "games", "ended", "unfinished"].map(|key| &report[key]), [6, 5, 1, 1]);
    assert_eq!(report["score"], 0.625);
}

#[test]
fn moves_that_are_the_same_in_a_symmetric_position_share_a_row() {
    let report = played_after("g8g6,1\nb1b3,-1\nc1c3,1", "").unwrap();
    assert_eq!(rows(&report), [json!(["b1b3", 2, 1, 0, 1]), json!(["c1c3", 1, 1, 0, 0])]);
    assert_eq!(report["moves"][0]["symmetric"], json!(["b8b6", "g1g3", "g8g6"]));
}

#[test]
fn a_position_after_a_capture_is_found_and_a_repeated_one_counts_once() {
    assert_eq!(rows(&played_after(&format!("{SHORT},1"), "d1b3 h5g4 b1b4 g4g1").unwrap())[0][0], "b4e7");
    assert_eq!(played_after("b1b3 h2f2 b3b1 f2h2 c1c3,1", "").unwrap()["games"], 1);
}

#[test]
fn moves_that_are_illegal_or_end_the_game_are_refused() {
    assert_fails(played_after("b1b3,1", "b1b3 a2a3"), &["--moves: move 2: a2a3 is illegal"]);
    assert_fails(played_after("b1b3,1", SHORT), &["end the game"]);
}
