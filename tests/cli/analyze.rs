use crate::selfplay::{games, with_weights};

#[test]
fn a_missed_win_is_shown_in_words_and_in_json() {
    let sandbox = with_weights();
    sandbox.write("game.txt", "1. d1-b3 h5-g4\n2. b1-b4 g4xg1\n3. b4-e7 a3xc1\n4. b3-e6 h3xf1\n5. b8-b7\n");
    let command = "analyze game.txt --player distance.toml,depth=3";
    let text = sandbox.run(command);
    assert!(text.contains("g4xg1") && text.contains("missed a win in 1 with e1e5"), "{text}");
    let last = &sandbox.json(command)["games"][0]["moves"][8];
    assert_eq!((&last["best"], &last["missed_win"], &last["side"]), (&"e1e5".into(), &1.into(), &"first".into()));
}

#[test]
fn some_games_of_a_dataset_can_be_picked() {
    let sandbox = with_weights();
    sandbox.run("selfplay --player classic,depth=1 --games 5 --out games");
    let analysis = sandbox.json("analyze games --player distance.toml,depth=1 --game 3 --count 9");
    assert_eq!((analysis["games"].as_array().unwrap().len(), &analysis["games"][0]["game"]), (2, &3.into()));
    assert_eq!(analysis["games"][0]["moves"][0]["move"], games(&sandbox, "games")[3].moves[0].to_string());
    sandbox.refuses("analyze games --player distance.toml --game 5", 2, &["from 0 to 4"]);
}

const WIN_IN_THREE: &str = "'3l4/8/l1L4L/2L2l2/2lLLl2/2lL4/2ll3l/2l1l3 w'";

#[test]
fn a_position_gets_its_board_its_best_lines_and_the_solvers_answer() {
    let sandbox = with_weights();
    let command = format!("analyze --player distance.toml --depth 4 --fen {WIN_IN_THREE}");
    let (text, live) = sandbox.finish(&command, 0);
    assert!(text.contains("6 O . X . . . . X\n") && text.contains(" 1    win in 3    100%  h6-e6 "), "{text}");
    assert!(
        text.contains("a forced win in 3 plies, and there is no faster one") && live.contains("depth  2"),
        "{live}"
    );

    let analysis = sandbox.json(&format!("{command} --lines 2 --solve 2"));
    let [best, _] = &analysis["lines"].as_array().unwrap()[..] else { panic!("{analysis}") };
    assert_eq!((&best["move"], &best["score"], &best["pv"][0]), (&"h6e6".into(), &29997.into(), &"h6e6".into()));
    assert_eq!(analysis["forced_win"]["answer"], "no_win");
    let answer = |solve| sandbox.json(&format!("analyze --moves b1b3 a2c2 --player distance.toml --nodes 500 {solve}"));
    assert_eq!(answer("--solve 15")["forced_win"]["answer"], "unknown");
    assert_eq!(answer("--solve")["forced_win"]["answer"], "no_win");
}

#[test]
fn what_cannot_be_analysed_is_refused_with_its_cause() {
    let sandbox = with_weights();
    sandbox.write("empty.pgn", "[Event \"none\"]\n\n*\n");
    sandbox.write("fens.txt", format!("{}\n", loa_rules::Game::default().position()));
    for (arguments, code, cause) in [
        ("--fen '8/8 w'", 2, "8 ranks"),
        ("--fen '8/8/8/8/8/8/l6l/LL6 w'", 2, "already connected"),
        ("--moves 'b1b3 b1b3'", 2, "move 2: b1b3 is illegal"),
        ("--moves 'd1b3 h5g4 b1b4 g4g1 b4e7 a3c1 b3e6 h3f1 e1e5'", 2, "the first player has won"),
        ("--fen standard --depth 0", 2, "--depth must be"),
        ("empty.pgn --lines 2", 2, "cannot be used with"),
        ("empty.pgn", 1, "empty.pgn: there are no moves"),
        ("fens.txt", 1, "fens.txt: it holds positions, not games"),
        ("empty.pgn --out a.csv", 2, ".pgn or .html"),
        ("empty.pgn --out empty.pgn --force", 1, "it is an input"),
    ] {
        sandbox.refuses(&format!("analyze --player distance.toml {arguments}"), code, &[cause]);
    }
}

#[test]
fn games_keep_their_files_names_and_move_numbers_in_every_form() {
    let sandbox = with_weights();
    sandbox.write("turns.txt", "1. d1-b3 h5-g4\n2. b1-b4 g4xg1\n3. b4-e7 a3xc1\n4. b3-e6 h3xf1\n5. b8-b7\n");
    sandbox.write("plies.txt", "1. d1-b3\n2. h5-g4\n3. b1-b4\n");
    let set_up = "[P1 \"<b>\"]\n[FEN \"3l4/8/l1L1L3/2L2l2/2lLLl2/2lL4/2ll3l/2l1l3 b\"]\n\n23... c1a1 24. e6h6 *\n\n";
    sandbox.write("set-up.pgn", set_up.repeat(2));
    let command = "analyze turns.txt plies.txt set-up.pgn --player distance.toml,depth=3";

    let games = &sandbox.json(&format!("{command} --out notes.pgn"))["games"];
    let numbers = |game: usize| Vec::from_iter(games[game]["moves"].as_array().unwrap().iter().map(|mv| &mv["number"]));
    assert!(numbers(0)[..3] == [1, 1, 2] && numbers(1) == [1, 2, 3] && numbers(3) == [23, 24], "{games}");
    let text = sandbox.run(command);
    assert!(text.contains("from set-up.pgn, game 2\n") && text.contains("  23... second  c1-a1"), "{text}");

    let pgn = String::from_utf8(sandbox.read("notes.pgn")).unwrap().replace('\n', " ");
    assert!(
        ["[Source \"plies.txt\"]", "4... h3f1? {loss in 2", "(5. e1e5)", "23... c1a1"]
            .iter()
            .all(|part| pgn.contains(part)),
        "{pgn}"
    );
    sandbox.run("convert notes.pgn --out again.txt");
    sandbox.run("convert turns.txt plies.txt set-up.pgn --out before.txt");
    assert_eq!(sandbox.read("again.txt"), sandbox.read("before.txt"));
    sandbox.refuses(&format!("{command} --out notes.pgn"), 1, &["--force"]);

    sandbox.run(&format!("{command} --out notes.html"));
    let page = String::from_utf8(sandbox.read("notes.html")).unwrap();
    assert_eq!(page.matches("<section").count(), 4);
    assert!(page.contains("<h2>plies.txt</h2>") && page.contains("&lt;b&gt;") && page.contains("4... h3xf1?"));
}
