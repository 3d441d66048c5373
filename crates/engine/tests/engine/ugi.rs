use std::time::Duration;

use loa_engine::api::UgiAdapter;
use loa_engine::ugi::{Dialect, Go, Info, Request, Session};
use loa_rules::{Score, Side};

const FINISHED: &str = "position startpos moves d1b3 h5g4 b1b4 g4g1 b4e7 a3c1 b3e6 h3f1 e1e5";

fn session_after(lines: &[&str]) -> Session {
    let mut session = Session::default();
    for line in lines {
        session.receive(line);
    }
    session
}

/// What `go` is answered with, if it starts no search.
fn answer_to_go(lines: &[&str]) -> Option<String> {
    match session_after(lines).receive("go") {
        Request::NoSearch(answer) => answer.lines().last().map(String::from),
        _ => None,
    }
}

#[test]
fn the_handshake_is_answered_in_the_dialect_that_opened_it() {
    for (command, answer) in [("ugi", "\nugiok\n"), ("uci", "\nuciok\n")] {
        assert!(session_after(&[command]).handshake("name", None, &[]).ends_with(answer));
    }
}

#[test]
fn a_finished_game_gets_a_pass_in_ugi_and_no_move_in_uci() {
    assert_eq!(answer_to_go(&["ugi", FINISHED]).unwrap(), "bestmove 0000");
    assert_eq!(answer_to_go(&["uci", FINISHED]).unwrap(), "bestmove (none)");
}

#[test]
fn a_refused_position_is_not_answered_from_the_one_before() {
    let overlong = format!("position startpos{}", " ".repeat(Session::MAX_COMMAND_BYTES));
    for refused in ["position fen b1b3 a2c2", "position startpos moves b1b2", &overlong] {
        assert_eq!(answer_to_go(&["position startpos", refused, "isready"]).unwrap(), "bestmove 0000");
        assert_eq!(answer_to_go(&[refused, "position startpos"]), None);
        assert_eq!(answer_to_go(&[refused, "uginewgame"]), None);
    }
}

#[test]
fn white_is_the_first_player() {
    let go = Go::read("btime 2000 wtime 50 winc 1 binc 2 movestogo 3").unwrap();
    let clock = |side| go.limits(side).unwrap().clock.unwrap();
    assert_eq!(clock(Side::First).remaining, Duration::from_millis(50));
    assert_eq!(clock(Side::Second).increment, Duration::from_millis(2));
    assert_eq!(clock(Side::First).moves_to_go, Some(3));
    for (dialect, expected) in [
        (Dialect::Uci, "go wtime 50 btime 2000 winc 1 binc 2 movestogo 3\n"),
        (Dialect::Ugi, "go p1time 50 p2time 2000 p1inc 1 p2inc 2 movestogo 3\n"),
    ] {
        let mut line = String::new();
        go.write(dialect, &mut line);
        assert_eq!(line, expected);
    }
}

#[test]
fn only_the_exact_score_of_the_best_line_is_kept() {
    for (line, score, nodes) in [
        ("pv b1b3 a2c2 nodes 9 score cp 30", Score(30), 9),
        ("multipv 1 score mate 2", Score::win_in(3), 5),
        ("depth 6 score cp 900 lowerbound nodes 9", Score(20), 9),
        ("score upperbound mate -3", Score(20), 5),
        ("score cp -70 pv g1g3 multipv 2 nodes 9", Score(20), 9),
        ("nodes score cp 30", Score(30), 5),
        ("score cp 30 string lowerbound nodes 9", Score(30), 5),
    ] {
        let mut info = Info::default();
        info.update("depth 5 score cp 20 nodes 5 pv b1b3");
        info.update(line);
        assert_eq!(info, Info { nodes, score: Some(score) }, "{line}");
    }
}

#[test]
fn an_apps_player_is_asked_only_when_it_has_a_choice() {
    let mut adapter = UgiAdapter::new("two\nlines".into());
    let handshake = adapter.receive("ugi").output;
    assert!(handshake.starts_with("id name two lines\n") && handshake.contains("Untimed type check default true"));
    adapter.receive("position startpos moves b1b3");
    assert_eq!(adapter.receive("go nodes 5").game.unwrap().moves(), ["b1b3"]);
    adapter.receive("position fen 6lL/6ll/8/8/8/8/ll6/Ll6 w");
    let pass = adapter.receive("go");
    assert_eq!((pass.output.as_str(), pass.game), ("bestmove 0000\n", None));
    assert!(adapter.receive("quit").quit);
}
