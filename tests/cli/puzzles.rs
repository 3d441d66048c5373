use loa_records::polars::prelude::{ParquetReader, SerReader};
use loa_rules::{Game, GameRecord, Symmetry};

use crate::sandbox::Sandbox;
use crate::selfplay::games;

#[test]
fn puzzles_are_the_same_in_every_format_and_a_mirrored_game_adds_none() {
    let sandbox = Sandbox::new();
    sandbox.run("selfplay --player random --games 5 --seed 1 --out games");
    let mut mirrored = String::new();
    for record in games(&sandbox, "games") {
        let turn = Symmetry::ALL[5];
        let mut game = Game::new(record.start.position().transformed(turn).try_into().unwrap(), record.rules);
        record.moves.iter().for_each(|&mv| game.play(turn.of_move(mv)));
        loa_notation::Notation::Pgn.write(&mut mirrored, &GameRecord::of(&game));
    }
    sandbox.write("mirrored.pgn", mirrored);

    let count = sandbox.json("puzzles games --max-plies 3 --threads 1 --out a.json")["puzzles"].as_u64().unwrap();
    sandbox.run("puzzles games mirrored.pgn --max-plies 3 --threads 3 --out a.csv");
    let json: Vec<serde_json::Value> = serde_json::from_slice(&sandbox.read("a.json")).unwrap();
    let row = |puzzle: &serde_json::Value| {
        let moves: Vec<_> = puzzle["solution"].as_array().unwrap().iter().map(|mv| mv.as_str().unwrap()).collect();
        format!("{},{},3,{},standard\n", puzzle["fen"].as_str().unwrap(), moves.join(" "), puzzle["difficulty"])
    };
    let csv = String::from_utf8(sandbox.read("a.csv")).unwrap();
    assert_eq!(csv, format!("fen,solution,plies,difficulty,rules\n{}", String::from_iter(json.iter().map(row))));
    assert!(count > 5 && json.len() as u64 == count, "{count}");

    let summary = sandbox.json("puzzles games --min-plies 5 --max-plies 5 --count 2 --out a.parquet");
    assert_eq!(summary["plies"], serde_json::json!({ "5": 2 }));
    let table = ParquetReader::new(std::io::Cursor::new(sandbox.read("a.parquet"))).finish().unwrap();
    assert_eq!(table.shape(), (2, 5));
}

#[test]
fn no_file_is_written_without_a_puzzle() {
    let sandbox = Sandbox::new();
    sandbox.write("empty.pgn", "[Event \"none\"]\n\n*\n");
    sandbox.write("short.txt", "1. b1b3 a2c2\n");
    sandbox.refuses("puzzles empty.pgn --out a.csv", 1, &["empty.pgn: there are no moves"]);
    sandbox.refuses("puzzles short.txt --out a.csv", 1, &["no puzzle was found in 1 game"]);
    sandbox.refuses("puzzles short.txt --out a.pgn", 2, &[".csv, .parquet or .json"]);
    assert!(!sandbox.path("a.csv").exists());
}
