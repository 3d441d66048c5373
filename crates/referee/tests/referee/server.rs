use std::io::{BufRead, BufReader, Write};

use loa_eval::CustomEvaluator;
use loa_referee::{Entrant, serve};
use loa_rules::{Game, Position, Score, Square};
use proptest::prelude::*;

use crate::fixtures::{WIN_IN_ONE, resolve, searcher, seeded};

fn talk_to(entrant: &Entrant, input: impl AsRef<[u8]>) -> String {
    let mut output = Vec::new();
    serve(entrant, input.as_ref(), &mut output).unwrap();
    String::from_utf8(output).unwrap()
}

fn talk(input: impl AsRef<[u8]>) -> String {
    talk_to(&searcher("depth=2"), input)
}

fn last_number(output: &str, key: &str) -> u64 {
    output.rsplit_once(&format!(" {key} ")).unwrap().1.split_whitespace().next().unwrap().parse().unwrap()
}

#[test]
fn the_handshake_lists_every_search_parameter() {
    let output = talk("\u{feff}ugi\r\n\r\n  isready \r\n");
    assert!(output.starts_with("id name loa ") && output.ends_with("ugiok\nreadyok\n"), "{output}");
    for loa_engine::Param { name, default, min, max, .. } in loa_engine::Params::of(searcher("").weights().unwrap()) {
        assert!(output.contains(&format!("option name {name} type spin default {default} min {min} max {max}\n")));
    }
    assert!(
        output.contains("option name Rules type combo default standard var standard var olympiad var playstrategy\n")
    );
}

#[test]
fn go_keeps_to_its_limits_and_a_bare_go_to_the_players() {
    assert_eq!(last_number(&talk("go\n"), "depth"), 2);
    assert_eq!(last_number(&talk("go depth 5\n"), "depth"), 5);
    assert_eq!(last_number(&talk("go nodes 777\n"), "nodes"), 777);
    assert_eq!(last_number(&talk_to(&resolve("classic").unwrap(), "go\n"), "depth"), 3);
}

#[test]
fn every_kind_of_go_ends_in_a_two_word_legal_bestmove() {
    for limits in
        ["nodes 1", "depth 0", "movetime 8", "movetime 0", "p1time 99999999 p2time 40 p1inc 0 p2inc 1", "p2time -3"]
    {
        for entrant in [searcher(""), resolve("classic").unwrap(), resolve("random").unwrap()] {
            let output = talk_to(&entrant, format!("position startpos moves b1b3\ngo {limits}\n"));
            let best = output.lines().last().unwrap().strip_prefix("bestmove ").unwrap();
            assert!(best.len() == 4 && Game::default().play_text(&format!("b1b3 {best}")).is_ok(), "{output}");
        }
    }
}

#[test]
fn a_uci_clock_takes_the_place_of_the_players_own_limits() {
    let output = talk_to(&searcher("depth=60"), "uci\nucinewgame\nposition startpos\ngo wtime 50 btime 9999999\n");
    assert!(output.contains("\nuciok\n") && !output.contains("error"), "{output}");
    assert!(last_number(&output, "depth") < 60 && output.lines().last().unwrap().starts_with("bestmove "));
}

#[test]
fn multi_pv_gives_ranked_lines_among_the_search_moves() {
    let output = talk("ugi\nsetoption name multipv value 3\ngo searchmoves b1h1 c1a3 depth 3\n");
    assert!(output.contains("option name MultiPV type spin default 1 min 1 max 96\n"), "{output}");
    let first_move = |rank| {
        let line = output.split_once(&format!("info depth 3 multipv {rank} score "))?.1;
        Some(&line.split_once(" pv ")?.1[..4])
    };
    let (best, second) = (first_move(1).unwrap(), first_move(2).unwrap());
    assert!([["b1h1", "c1a3"], ["c1a3", "b1h1"]].contains(&[best, second]) && first_move(3).is_none(), "{output}");
    assert!(output.ends_with(&format!("bestmove {best}\n")), "{output}");
    let denied = talk(format!("position startpos moves {WIN_IN_ONE}\ngo searchmoves b8b7\n"));
    assert!(denied.ends_with("bestmove b8b7\n"), "{denied}");
}

#[test]
fn search_moves_that_cannot_be_kept_to_are_refused() {
    for (player, moves, cause) in [
        (searcher(""), "b1b2", "b1b2 is illegal"),
        (searcher(""), "b1b3 b1b9", "must be followed by moves"),
        (searcher(""), "depth 2", "must be followed by moves"),
        (resolve("classic").unwrap(), "b1b3", "cannot keep to"),
    ] {
        let output = talk_to(&player, format!("go searchmoves {moves}\n"));
        assert!(output.contains(cause) && output.ends_with("bestmove 0000\n"), "{output}");
    }
    assert!(talk("setoption name MultiPV value 0\n").contains("from 1 to 96"));
}

#[test]
fn a_win_is_reported_in_moves() {
    let output = talk(format!("position startpos moves {WIN_IN_ONE}\ngo\n"));
    assert!(output.contains(" score mate 1 ") && output.ends_with("bestmove e1e5\n"), "{output}");
}

#[test]
fn an_infinite_search_answers_isready_and_moves_only_when_stopped() {
    let ((input, mut tell), (hear, output)) = (std::io::pipe().unwrap(), std::io::pipe().unwrap());
    let engine = std::thread::spawn(move || serve(&searcher(""), BufReader::new(input), output).unwrap());
    let mut lines = BufReader::new(hear).lines().map(Result::unwrap);
    for moves in ["", WIN_IN_ONE] {
        writeln!(tell, "position startpos moves {moves}\ngo infinite").unwrap();
        assert!(lines.next().unwrap().starts_with("info depth 1 "));
        writeln!(tell, "isready").unwrap();
        assert_eq!(lines.find(|line| !line.starts_with("info")).unwrap(), "readyok");
        writeln!(tell, "stop").unwrap();
        assert!(lines.find(|line| !line.starts_with("info")).unwrap().starts_with("bestmove "));
    }
    writeln!(tell, "go depth 60\nquit").unwrap();
    engine.join().unwrap();
}

#[test]
fn stop_and_quit_end_every_search_before_them_whatever_waits_between() {
    for waiting in ["uginewgame", "setoption name Hash value 2", "ugi", "go depth 60", "go infinite\nuginewgame"] {
        for ending in ["stop", "quit"] {
            let input = format!("go depth 60\n{waiting}\n{ending}\n");
            assert_eq!(talk(&input).matches("bestmove ").count(), input.matches("go ").count(), "{input}");
        }
    }
}

#[test]
fn a_search_that_no_stop_follows_runs_to_its_limit() {
    let output = talk("go depth 60\nstop\ngo depth 6\nuginewgame\ngo depth 7\n");
    let depths: Vec<u64> = output.split("bestmove").skip(1).take(2).map(|info| last_number(info, "depth")).collect();
    assert_eq!(depths, [6, 7]);
    assert_eq!(last_number(&talk("go nodes 15000\nquit\n"), "nodes"), 15_000);
}

#[test]
fn bare_classic_keeps_its_depth_under_a_runners_clock_or_nodes() {
    let depth = |player, go| last_number(&talk_to(&resolve(player).unwrap(), format!("go {go}\n")), "depth");
    for go in ["nodes 100", "movetime 5000", "p1time 60000 p2time 60000"] {
        assert_eq!(depth("classic", go), 3);
    }
    assert_eq!(depth("classic", "depth 2"), 2);
    assert_eq!(depth("classic,depth=60", "nodes 100"), 1);
}

#[test]
fn query_knows_connection_repetition_and_the_ply_limit() {
    let ask =
        |setup: &str| talk(format!("{setup}\nquery p1turn\nquery gameover\nquery result\n")).replace("response ", "");
    let shuffle = "b1b3 a2c2 b3b1 c2a2";
    assert_eq!(ask("position startpos"), "true\nfalse\nnone\n");
    assert_eq!(ask(&format!("position startpos moves {WIN_IN_ONE} e1e5")), "false\ntrue\np1win\n");
    assert_eq!(ask(&format!("position startpos moves {shuffle}")), "true\nfalse\nnone\n");
    assert_eq!(ask(&format!("position startpos moves {shuffle} {shuffle}")), "true\ntrue\ndraw\n");
    assert_eq!(ask("setoption name PlyLimit value 2\nposition startpos moves b1b3 a2c2"), "true\ntrue\ndraw\n");

    let both_connected = "position fen LL6/8/8/8/8/8/8/ll6 w - - 0 1";
    assert_eq!(ask(both_connected), "true\ntrue\np2win\n");
    assert_eq!(ask(&format!("{both_connected}\nsetoption name rules value Olympiad")), "true\ntrue\ndraw\n");
}

#[test]
fn go_in_a_finished_game_still_answers() {
    assert!(talk(format!("position startpos moves {WIN_IN_ONE} e1e5\ngo\n")).ends_with("bestmove 0000\n"));
}

#[test]
fn an_evaluator_of_ones_own_chooses_the_move() {
    let g3 = Square::new(6, 2).unwrap();
    let score = move |position: &Position| match (position.us().has(g3), position.them().has(g3)) {
        (true, _) => Score(i16::MAX),
        (_, true) => Score(i16::MIN),
        _ => Score(0),
    };
    let likes_g3 = CustomEvaluator::new(score);
    let mut output = Vec::new();
    loa_referee::serve_evaluator("mine", likes_g3, &b"go depth 1\n"[..], &mut output).unwrap();
    let output = String::from_utf8(output).unwrap();
    assert!(output.contains("score cp 10000") && output.ends_with("g3\n"), "{output}");
}

#[test]
fn an_option_changes_the_search() {
    let nodes = |setup: &str| last_number(&talk(format!("{setup}go depth 5\n")), "nodes");
    let param = loa_engine::Params::of(searcher("").weights().unwrap())
        .find(|param| param.name.starts_with("reduction"))
        .unwrap();
    assert_ne!(nodes(""), nodes(&format!("setoption name {} value {}\n", param.name, param.max)));
}

#[test]
fn a_bad_command_is_named_and_changes_nothing() {
    let overlong = "x".repeat(3 << 20);
    for (command, phrase) in [
        ("position startpos moves b1b3 a2a3", "move 2: a2a3 is illegal"),
        ("position fen 8/8 w", "8 ranks"),
        ("position", "position startpos"),
        ("setoption name Hsh value 1", "the nearest is `hash`"),
        ("setoption name Hash value 0", "from 1 to"),
        ("query mood", "p1turn"),
        ("dance", "not a UGI command"),
        (&overlong, "longer than"),
    ] {
        let output = talk(format!("position startpos moves b1b3\n{command}\nquery p1turn\n"));
        let lines: Vec<_> = output.lines().collect();
        assert!(lines[0].starts_with("info string error: ") && lines[0].contains(phrase), "{output}");
        assert_eq!(lines[1..], ["response false"]);
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn the_engine_is_still_ready_after_any_input(
        commands in "((position|position startpos|position fen|setoption name|query|uginewgame|stop|go nodes 9 ;)\
                     ( (moves|b1b3|a2c2|0000|value|Rules|PlyLimit|depth|result|infinite|p1time|-?[0-9]{1,22}|\\PC)){0,5}\n){1,8}",
        bytes in prop::collection::vec(any::<u8>(), 0..40),
    ) {
        let output = talk([commands.as_bytes(), &bytes, b"\nstop\nisready\n"].concat());
        prop_assert!(output.ends_with("readyok\n"));
        prop_assert_eq!(output.matches("\nbestmove").count(), commands.matches("go nodes").count());
    }
}
