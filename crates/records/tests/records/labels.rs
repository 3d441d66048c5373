use loa_records::{Dataset, Format};
use loa_rules::{Move, Score};

use crate::samples::{Folder, assert_fails, parse};

#[test]
fn every_format_reads_a_best_move_beside_its_score() {
    for (name, text) in [
        ("a.csv", "moves,scores,best_moves,result\nb1b3 a2c2,_ 35,_ h2f2,\n"),
        ("a.csv", "moves,scores,Best Moves,result\nb1b3 a2c2,\"[nan, 35]\",\"[None, 'h2f2']\",\n"),
        ("a.pgn", "1. b1b3 a2c2 {[%best h2-f2] slow [%score\n35]} *\n"),
        ("a.sgf", "(;GM[9];B[b1-b3];W[a2-c2]XS[35]XB[h2-f2])"),
    ] {
        let game = parse(name, text).unwrap().remove(0);
        assert_eq!(game.scores, [None, Some(Score(35))], "{text}");
        assert_eq!(game.best_moves, [None, Some("h2f2".parse::<Move>().unwrap())], "{text}");
    }
}

#[test]
fn best_moves_must_be_legal_and_line_up_with_the_moves() {
    for (cell, cause) in [
        ("_ b1b3", "move 2: its best move b1b3 is illegal"),
        ("b1b3", "2 moves but 1 best moves"),
        ("_ soon", "the best move `soon` is not a move"),
    ] {
        assert_fails(parse("a.csv", format!("moves,best_moves,result\nb1b3 a2c2,{cell},\n")), &["line 2", cause]);
    }
}

#[test]
fn pgn_and_sgf_say_that_labels_belong_to_the_position() {
    let folder = Folder::new();
    folder.write("a.csv", "moves,scores,best_moves,result\nb1b3,35,c1c3,\n");
    for (name, labels) in [("b.pgn", "b1b3 {[%score 35] [%best c1c3]}"), ("b.sgf", "B[b1-b3]XS[35]XB[c1-c3]")] {
        folder.convert(&["a.csv"], name);
        let text = String::from_utf8(folder.bytes(name)).unwrap();
        assert!(text.contains(labels) && text.contains("the position before its move"), "{text}");
    }
}

#[test]
fn a_thousand_searched_games_take_under_four_bytes_a_ply() {
    let sample = concat!(env!("CARGO_MANIFEST_DIR"), "/../../data/sample-games");
    let mut games = Dataset::open(&[sample]).unwrap().read_all().unwrap();
    for game in &mut games {
        game.best_moves = game.scores.iter().zip(&game.moves).map(|(score, &mv)| score.and(Some(mv))).collect();
    }
    let folder = Folder::new();
    folder.store("set", Format::Parquet, &games);
    let plies: usize = games.iter().map(|game| game.moves.len()).sum();
    let bytes = folder.bytes("set/games-000000.parquet").len();
    assert!(games.len() == 1000 && bytes < 4 * plies, "{bytes} bytes for {plies} plies");
}
