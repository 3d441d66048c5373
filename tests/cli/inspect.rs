use serde_json::json;

use crate::sandbox::Sandbox;

const GAMES: &str = "first,second,moves,scores,result,ending
ann,bob,d1b3 h5g4 b1b4 g4g1 b4e7 a3c1 b3e6 h3f1 e1e5,,1,connection
ann,bob,b1b3 a2c2,400 400,-1,time
bob,ann,b1b3 a2c2,,0,agreement
ann,bob,g1g3 h2f2 c1c3,,,
";

#[test]
fn a_dataset_is_counted() {
    let sandbox = Sandbox::new();
    sandbox.write("a.csv", GAMES);
    let summary = sandbox.json("inspect a.csv");
    assert_eq!([&summary["games"], &summary["positions"], &summary["scored_positions"]], [4, 16, 2]);
    assert_eq!(summary["results"], json!({ "first_wins": 1, "draws": 1, "second_wins": 1, "unfinished": 1 }));
    assert_eq!(summary["endings"], json!({ "connection": 1, "agreement": 1, "time": 1, "unfinished": 1 }));
    assert_eq!([&summary["plies"]["min"], &summary["plies"]["max"]], [2, 9]);
    assert_eq!(summary["players"][0], json!({ "name": "ann", "wins": 1, "draws": 1, "losses": 1, "unfinished": 1 }));
    // The start three times more, and the position after b1b3 once more and once mirrored.
    assert_eq!([&summary["duplicate_games"]["count"], &summary["duplicate_positions"]["count"]], [1, 5]);
    // A score of 400 expects 73.1%. It was given once by the winner and once by the loser.
    let calibration = &summary["calibration"];
    assert!((calibration["log_loss"].as_f64().unwrap() - 0.8133).abs() < 1e-4);
    assert_eq!([&calibration["favours_winner"], &calibration["bands"][0]["actual"]], [0.5, 0.5]);
    assert!(sandbox.run("inspect a.csv").starts_with("4 games with 16 positions, 2 of them scored."));
}

#[test]
fn damaged_files_are_named_beside_the_figures_for_the_rest() {
    let sandbox = Sandbox::new();
    sandbox.write("set/a.csv", GAMES);
    sandbox.write("set/b.parquet", "PAR1 and no more");
    let (report, error) = sandbox.finish("inspect set", 1);
    assert!(report.starts_with("4 games") && report.contains("b.parquet is damaged") && error.contains("b.parquet"));
}

#[test]
fn one_game_is_shown_as_boards() {
    let sandbox = Sandbox::new();
    sandbox.write("a.csv", GAMES);
    let boards = sandbox.run("inspect a.csv --game 1");
    for phrase in [
        "ann (X) against bob (O)",
        "2. O a2-c2\n",
        "+400 for O",
        "2 . . O . . . . O",
        "Won by bob (O) after 2 plies: time.",
    ] {
        assert!(boards.contains(phrase), "{boards}");
    }
    sandbox.refuses("inspect a.csv --game 4", 1, &["a.csv", "none of its 4 games"]);
}

#[test]
fn weights_are_put_in_words() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.toml", "[weights]\nedge_us = -250\n");
    let words = sandbox.run("inspect mine.toml");
    assert!(
        words.contains("-2.50  the mover's pieces on an edge") && words.contains("scores the start -30"),
        "{words}"
    );
    assert_eq!(sandbox.json("inspect mine.toml")["kind"], "weights");
    assert_eq!(sandbox.json("inspect net")["inputs"], 131_202);
    sandbox.write("cut.safetensors", [9, 0, 0, 0, 0, 0, 0, 0, b'{']);
    sandbox.refuses("inspect cut.safetensors", 1, &["cut.safetensors", "damaged"]);
}

/// The sample was written once, so this fails if the stored format drifts.
#[test]
fn the_committed_sample_still_opens() {
    let sample = shlex::try_quote(concat!(env!("CARGO_MANIFEST_DIR"), "/data/sample-games")).unwrap();
    let summary = Sandbox::new().json(&format!("inspect {sample}"));
    assert_eq!([&summary["games"], &summary["skipped"]], [1000, 0]);
}
