use crate::selfplay::{games, with_weights};

#[test]
fn imported_games_get_scores_and_keep_their_moves_and_result() {
    let sandbox = with_weights();
    sandbox.write("short.pgn", "[P1 \"ann\"]\n\n1. d1b3 h5g4 2. b1b4 g4g1 3. b4e7 a3c1 4. b3e6 h3f1 5. e1e5 1-0\n");
    sandbox.run("selfplay --player classic,depth=1 --games 3 --out old");
    let command = "relabel short.pgn old --player distance.toml,depth=2 --out new";
    let summary = sandbox.json(command);
    let (old, new) = (games(&sandbox, "old"), games(&sandbox, "new"));
    assert_eq!((new[0].first.as_str(), new[0].scores[8]), ("ann", Some(loa_rules::Score::win_in(1))));
    assert!(old.iter().zip(&new[1..]).all(|(a, b)| (a.game + 1, &a.moves, a.result) == (b.game, &b.moves, b.result)));
    assert_eq!(summary["positions"], new.iter().flat_map(|game| &game.scores).flatten().count());

    let again = sandbox.json(command);
    assert_eq!([&again["games"], &again["new_games"]], [4, 0]);
    sandbox.refuses("relabel old --player distance.toml,depth=2 --out new", 1, &["input"]);
}

#[test]
fn the_output_may_not_be_the_input_or_inside_it() {
    let sandbox = with_weights();
    sandbox.run("selfplay --player classic,depth=1 --games 1 --out old");
    for out in ["old", "./old/new"] {
        sandbox.refuses(&format!("relabel old --player distance.toml --out {out}"), 2, &["the input old"]);
    }
}

#[test]
fn games_need_moves_and_go_into_a_folder() {
    let sandbox = with_weights();
    sandbox.write("result.pgn", "[Result \"1-0\"]\n\n1-0\n");
    sandbox.write("opening.pgn", "1. b1b3 *\n");
    sandbox.refuses("relabel result.pgn --player distance.toml --out new", 1, &["result.pgn: there are no moves"]);
    sandbox.refuses("relabel opening.pgn --player distance.toml --out new.csv", 2, &["into a folder", "loa convert"]);
    assert!(!sandbox.path("new").exists() && !sandbox.path("new.csv").exists());
    assert_eq!(sandbox.json("relabel result.pgn opening.pgn --player distance.toml,depth=1 --out new")["games"], 2);
}

#[test]
fn a_missed_win_keeps_the_positions_score_and_names_the_winning_move() {
    let sandbox = with_weights();
    sandbox.write("missed.pgn", "1. d1b3 h5g4 2. b1b4 g4g1 3. b4e7 a3c1 4. b3e6 h3f1 5. b8b7 *\n");
    sandbox.run("relabel missed.pgn --player distance.toml,depth=2 --out new");
    let game = sandbox.json("inspect new --game 0");
    assert_eq!(game["scores"][8], 29_999);
    assert_eq!([&game["moves"][8], &game["best_moves"][8]], ["b8b7", "e1e5"]);
    let boards = sandbox.run("inspect new --game 0");
    assert!(boards.contains("win in 1 for X") && boards.contains("best is e1-e5"), "{boards}");
}

#[test]
fn fens_are_searched_under_the_rules_of_their_file() {
    let sandbox = with_weights();
    let start = loa_rules::Position::STANDARD;
    sandbox.write("one.csv", format!("fen,rules\n{start},olympiad\n"));
    sandbox.write("other.csv", format!("fen,rules\n{start},standard\n"));
    sandbox.run("relabel one.csv --player distance.toml,depth=1 --out labels");
    assert_eq!(games(&sandbox, "labels")[0].rules, loa_rules::Rules::Olympiad);
    sandbox.refuses("relabel one.csv other.csv --out mixed", 2, &["olympiad", "standard", "--rules"]);
}

#[test]
fn a_list_of_fens_becomes_a_table_or_a_dataset() {
    let sandbox = with_weights();
    let mut game = loa_rules::Game::default();
    game.play_text("d1b3 h5g4 b1b4 g4g1 b4e7 a3c1 b3e6 h3f1").unwrap();
    sandbox.write("fens.txt", format!("{}\n{}\n", game.positions()[1], game.position()));
    let command = "relabel fens.txt --player distance.toml,depth=2 --out";
    assert_eq!(sandbox.json(&format!("{command} labels.csv"))["positions"], 2);
    let table = String::from_utf8(sandbox.read("labels.csv")).unwrap();
    let rows: Vec<_> = table.lines().collect();
    assert!(rows.len() == 3 && rows[1].starts_with(&format!("0,0,second,{}", game.positions()[1])), "{table}");
    assert!(rows[2].contains(",e1e5,,1,") && !sandbox.path(".labels.csv.labels").exists(), "{table}");
    sandbox.refuses(&format!("{command} labels.csv"), 1, &["--force"]);

    sandbox.run(&format!("{command} labels"));
    assert_eq!(games(&sandbox, "labels")[1].scores, [Some(loa_rules::Score::win_in(1))]);
    sandbox.refuses("relabel fens.txt labels --out mixed", 2, &["separate commands"]);
    sandbox.refuses("relabel fens.txt --player classic --out own.csv", 1, &["give --scale"]);
}
