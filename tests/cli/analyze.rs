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
