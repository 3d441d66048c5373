use loa_rules::{Ending, GameRecord, GameResult, Rules, Start};

use crate::samples::{BLOCKED, DOUBLE, SHORT, assert_fails, moves, parse, utf16};

#[track_caller]
fn one(name: &str, text: impl AsRef<[u8]>) -> GameRecord {
    let [game] = parse(name, text).unwrap().try_into().unwrap();
    game
}

#[test]
fn lists_read_the_same_however_they_are_typed() {
    let clean = "1. d1-b3 h5-g4\n2. b1-b4 g4xg1\n3. b4-e7 a3xc1\n4. b3-e6 h3xf1\n5. e1-e5\n";
    let forms = [
        clean.to_uppercase().into_bytes(),
        clean.replace('\n', "\r").into(),
        clean.replace('\n', "\r\n\r\n").into(),
        clean.replace(". ", ".").replace('\n', " ").into(),
        clean.replace(". ", "\t").into(),
        clean.replace(". ", ") ").replace('-', "\u{2013}").into(),
        clean.replace(". ", ";").replace(' ', ";").into(),
        format!("\u{feff}Club night (round 2), 2024-01-05\n\n{clean}1-0\nA quick one!\n").into(),
        clean.replace("g4xg1", "g4:g1?! {greedy} (2... g4-g6 (2... a2-c2))").into(),
        SHORT.replace(' ', "+\n").into(),
        utf16(clean),
    ];
    for form in forms {
        let game = one("a.txt", &form);
        assert_eq!((moves(&game), game.result), (SHORT.into(), Some(GameResult::FirstWins)), "{}", form.escape_ascii());
    }
}

#[test]
fn the_consoles_lists_are_read() {
    let game = one("saved", "\n1. 84-62 48-57 \n2. 82-52 57*87 \n");
    assert_eq!((moves(&game).as_str(), game.result, game.ending), ("d1b3 h5g4 b1b4 g4g1", None, Ending::Unfinished));
}

#[test]
fn a_new_first_move_or_a_title_starts_another_game() {
    let games = parse("a.txt", "Game 1\n1. b1-b3 a2-c2\n1. c1-c3\nGame 3\nd1-d3 h2-f2\n").unwrap();
    assert_eq!(games.iter().map(moves).collect::<Vec<_>>(), ["b1b3 a2c2", "c1c3", "d1d3 h2f2"]);
}

#[test]
fn a_mistyped_last_move_is_not_taken_for_a_remark() {
    for last in ["b9-b7", "2. oops", "e1-", "19-34", "b1\u{2013}b9"] {
        assert_fails(parse("a.txt", format!("1. b1-b3 a2-c2\n{last}\n")), &["game 1: move 3", "is not a move"]);
    }
}

#[test]
fn an_illegal_move_is_named_by_file_game_and_move() {
    let text = format!("{SHORT} 1-0\n\n1. b1b3 a2c2 2. c1c5 *\n");
    assert_fails(
        parse("club.pgn", text),
        &["club.pgn, game 2: move 3: c1c5 is illegal", "file c holds 3", "--skip-invalid"],
    );
    assert_fails(parse("a.pgn", format!("{SHORT} a2c2")), &["move 10", "the game is over"]);
    assert_fails(parse("a.pgn", format!("{SHORT} 0-1")), &["not the result it states"]);
}

#[test]
fn a_resignation_is_a_loss() {
    for (text, result) in [("1. b1-b3 resigns", 1), ("1. b1-b3\nBlack resigns.", -1), ("1. b1-b3 resigns 0-1", -1)] {
        let game = one("a.txt", text);
        assert_eq!((game.result, game.ending), (GameResult::from_sign(result), Ending::Resignation), "{text}");
    }
}

#[test]
fn a_result_may_have_a_label() {
    assert_eq!(one("a.txt", "1. b1-b3\nResult: 0-1\n").result, Some(GameResult::SecondWins));
}

#[test]
fn a_pgn_file_that_stops_inside_a_game_is_refused() {
    for end in ["", "\n1. b1b3 a2c2"] {
        assert_fails(parse("a.pgn", format!("[Result \"1-0\"]\n{end}")), &["game 1", "truncated"]);
    }
}

#[test]
fn a_double_connection_draws_on_playstrategy_and_wins_elsewhere() {
    let tags = "[Event \"Rated\"]\n[P1 \"ann\"]\n[P2 \"bob\"]\n[Variant \"Lines Of Action\"]\n[Termination \"Normal\"]";
    let game = one("a.pgn", format!("{tags}\n\n{DOUBLE} 1/2-1/2"));
    assert_eq!((game.rules, game.result, game.ending), (Rules::Olympiad, Some(GameResult::Draw), Ending::Connection));
    assert_eq!((game.first.as_str(), game.second.as_str()), ("ann", "bob"));
    assert_eq!(one("a.pgn", DOUBLE).result, Some(GameResult::FirstWins));
}

#[test]
fn pgn_tags_give_the_start_and_the_ending() {
    let game =
        one("a.pgn", "[Variant \"Scrambled Eggs\"][Result \"0-1\"][Termination \"Time forfeit\"] ; 1. note\n0-1");
    assert_eq!((game.start, game.result, game.ending), (Start::SCRAMBLED, Some(GameResult::SecondWins), Ending::Time));
}

#[test]
fn a_forced_pass_may_be_left_out() {
    assert_eq!(moves(&one("a.pgn", format!("[FEN \"{BLOCKED}\"]\n1... a2c2 *"))), "0000 a2c2");
}

#[test]
fn colour_tags_are_settled_by_the_board_or_refused() {
    let tags = "[White \"w\"]\n[Black \"b\"]\n";
    for (stated, first) in [("1-0", "w"), ("0-1", "b")] {
        let game = one("a.pgn", format!("{tags}{SHORT} {stated}"));
        assert_eq!((game.first.as_str(), game.result), (first, Some(GameResult::FirstWins)));
    }
    assert_fails(parse("a.pgn", format!("{tags}b1b3 1-0")), &["P1 and P2"]);
}

#[test]
fn other_games_are_refused_by_name() {
    for name in ["Parachute", "Gemma", "Black Hole"] {
        assert_fails(parse("a.pgn", format!("[Variant \"{name}\"]\n1. b1b3 *")), &[name, "different game"]);
        assert_fails(parse("a.sgf", format!("(;GM[9]SU[{name}];B[b1-b3])")), &[name, "different game"]);
    }
    assert_fails(parse("a.sgf", "(;GM[9]SZ[10];B[b1-b3])"), &["board size `10`"]);
    assert_fails(parse("a.sgf", "(;GM[1];B[pd])"), &["GM `1`"]);
}

#[test]
fn sgf_follows_its_main_line_in_any_case() {
    let game = one("a.sgf", b"(;GM[9]PB[J\xf6rg]PlayerWhite[b]C[a \\] (b];B[e1-e3](;W[A2:C2++];B[resign])(;W[h2-f2]))");
    assert_eq!((moves(&game).as_str(), game.first.as_str(), game.second.as_str()), ("e1e3 a2c2", "Jörg", "b"));
    assert_eq!((game.result, game.ending), (Some(GameResult::SecondWins), Ending::Resignation));
}

#[test]
fn boardspace_entries_are_obeyed() {
    let text = "(;GM[9]P0[id \"ann\"]P1[id \"bob\"]RE[Game won by ann]\n; B[0 Start P0]\n; B[1 B1-B3 ]\n\
        ; W[2 A2-C2 ]\n; W[3 Undo ]\n; W[4 H2-F2 ]\n; B[5 C1-C3 ]\n; W[6 Resigns ])";
    let game = one("a.sgf", text);
    assert_eq!((moves(&game).as_str(), game.first.as_str()), ("b1b3 h2f2 c1c3", "ann"));
    assert_eq!((game.result, game.ending), (Some(GameResult::FirstWins), Ending::Resignation));
}

#[test]
fn deep_nesting_is_read_and_unclosed_nesting_refused() {
    let (open, close) = ("(;".repeat(200_000), ")".repeat(200_000));
    assert_eq!(moves(&one("a.sgf", format!("(;GM[9];B[b1-b3]{open}{close})"))), "b1b3");
    assert_fails(parse("a.sgf", format!("(;GM[9];B[b1-b3]{open}")), &["truncated"]);
    assert_fails(parse("a.pgn", format!("1. b1b3 {open}")), &["never closed"]);
    assert_fails(parse("a.pgn", format!("1. b1b3 {{{}", " ".repeat(17 << 20))), &["over 16 MiB"]);
}
