use std::io::Write;
use std::process::Stdio;

use crate::sandbox::Sandbox;

/// What the console answers to each line.
fn answers(sandbox: &Sandbox, flags: &str, lines: &[&str]) -> Vec<String> {
    let mut child =
        sandbox.command(&format!("play {flags}")).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all((lines.join("\r\n") + "\r\n").as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success());
    String::from_utf8(output.stdout).unwrap().split("? ").skip(1).map(String::from).collect()
}

/// Checks that the answer to each line holds its phrase.
fn converse(sandbox: &Sandbox, flags: &str, script: &[(&str, &str)]) {
    let answers = answers(sandbox, flags, &script.iter().map(|(line, _)| *line).collect::<Vec<_>>());
    assert_eq!(answers.len(), script.len() + 1);
    for ((line, phrase), answer) in script.iter().zip(answers) {
        assert!(answer.contains(phrase), "`{line}` did not give `{phrase}`:\n{answer}");
    }
}

#[test]
fn the_published_example_gives_the_original_counts() {
    let report = "Generated 1930637 moves from 53093 positions.\nEvaluated 860011 positions.\nMaximum width 47.\nO moves 38-35.\n";
    let script = [
        ("v", ""),
        ("d5", "Old search depth is 3.\nNew search depth is 5.\n"),
        ("w50", "Old search width is 25.\nNew search width is 50.\n"),
        ("m1234", report),
        ("p", "+---+---+---+---+---+---+---+---+\n|   |   | X | X | X | X | X |   | 10\n"),
        ("u", "| O |   |   | X |   |   |   | O | 30\n"),
        ("i", "+\n  1   2   3   4   5   6   7   8\n"),
        ("e", "board(X)=216 board(O)=216 value=0\n"),
    ];
    converse(&Sandbox::new(), "", &script);
}

#[test]
fn a_saved_list_plays_back_the_same_game() {
    let (sandbox, list) = (Sandbox::new(), "\n1. 84-62 48-57 \n2. 82-52 57*87 \n3. 52-25 \n");
    let moves = ["Md1b3", "M48-57", "M b1 b4", "Mg4xg1", "M5225"];
    let written = answers(&sandbox, "", &[&moves[..], &["lgame", "list", "p"]].concat());
    assert_eq!((&written[6][..], sandbox.read("game")), (list, list.into()));
    assert_eq!(answers(&sandbox, "", &["xgame", "l"])[..2], [&written[7], list]);
}

#[test]
fn a_list_replaces_only_one_of_the_same_game() {
    let sandbox = Sandbox::new();
    let saved = "The list is in game";
    converse(&sandbox, "", &[("M1234", ""), ("lgame", saved), ("u", ""), ("M8264", ""), ("lgame", saved)]);
    converse(
        &sandbox,
        "",
        &[("xgame", ""), ("M2123", ""), ("lgame", saved), ("i", ""), ("M1234", ""), ("lgame", "left alone")],
    );
    assert_eq!(sandbox.read("game"), b"\n1. 82-64 21-23 \n");
    converse(&sandbox, "--force", &[("M1234", ""), ("lgame", saved)]);
}

#[test]
fn mistakes_get_a_message_and_lose_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("bad.txt", "1. 21-43 12-15\n");
    sandbox.write("notes", "my notes");
    let script = [
        ("u", "no move to take back"),
        ("M1234", "| 10"),
        ("m1294", "from 1 to 8"),
        ("d1d9", "from 1 to 8"),
        ("m2122", "rank 7 holds 2 pieces"),
        ("xbad.txt", "No move was played"),
        ("xnowhere", "nowhere"),
        ("lnotes", "left alone"),
        ("d0", "Nothing changed"),
        ("d", "depth is 3"),
        ("!touch ran", "COHERENT"),
        ("zap", "not a command"),
        (&"x".repeat(20_000), "too long"),
        ("l", "\n1. 12-34 \n"),
    ];
    converse(&sandbox, "", &script);
    assert!(sandbox.read("notes") == b"my notes" && !sandbox.path("ran").exists());
}

#[test]
fn the_end_is_explained_and_can_be_taken_back() {
    let script = [
        ("c1c3", "O wins. X's capture connected its pieces."),
        ("m", "The game is over"),
        ("a1a2", "The game is over"),
        ("u", "| 80"),
        ("m", "X moves"),
    ];
    converse(&Sandbox::new(), "--start '7L/8/8/8/8/2l5/6ll/L1L5 w'", &script);
}

#[test]
fn a_forced_pass_is_made_and_announced() {
    let script =
        [("Mg5g7", "X has no move and passes."), ("l", "\n1... 47-27 \n2. pass \n"), ("u", ""), ("l", "no move")];
    converse(&Sandbox::new(), "--start '6lL/7l/8/6l1/8/8/ll6/Ll6 b'", &script);
}

#[test]
fn any_player_can_sit_behind_it() {
    for player in ["easy".into(), format!("ugi:'{}' ugi --player random", crate::sandbox::LOA)] {
        let script = [("w9", "Only the classic"), ("d2", "New search depth is 2."), ("v", ""), ("b1b3", "O moves")];
        converse(&Sandbox::new(), &format!("--player \"{player}\""), &script);
    }
}
