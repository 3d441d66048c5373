use loa_notation::Notation;
use loa_rules::{Ending, GameRecord, GameResult, Rules, Start};

use crate::samples::{BLOCKED, DOUBLE, OTHER_EGGS, SHORT, assert_fails, moves, one, parse};

#[test]
fn a_pgn_file_that_stops_inside_a_game_is_refused() {
    for end in ["", "\n1. b1b3 a2c2"] {
        assert_fails(parse("a.pgn", format!("[Result \"1-0\"]\n{end}")), &["truncated"]);
    }
}

#[test]
fn a_double_connection_draws_on_playstrategy_and_wins_elsewhere() {
    let tags = "[Event \"Rated\"]\n[P1 \"ann\"]\n[P2 \"bob\"]\n[Variant \"Lines Of Action\"]\n[Termination \"Normal\"]";
    let game = one("a.pgn", format!("{tags}\n\n{DOUBLE} 1/2-1/2"));
    assert_eq!(
        (game.rules, game.result, game.ending),
        (Rules::PlayStrategy, Some(GameResult::Draw), Ending::Connection)
    );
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

/// A PlayStrategy game, which must also come back unchanged from each notation.
#[track_caller]
fn playstrategy(fen: &str, movetext: &str) -> GameRecord {
    let game = one("a.pgn", format!("[P1 \"a\"]\n[P2 \"b\"]\n[Termination \"Normal\"]\n[FEN \"{fen}\"]\n\n{movetext}"));
    for (name, notation) in [("a.pgn", Notation::Pgn), ("a.sgf", Notation::Sgf)] {
        let mut text = String::new();
        notation.write(&mut text, &game);
        assert_eq!(one(name, text), game);
    }
    game
}

#[test]
fn chess_style_moves_are_resolved_and_mix_with_squares() {
    let game = playstrategy(
        "standard",
        "1. Ldb3 { [%clk 0:03:00] } 1... h5g4 2. L1b4 Lxg1 3. Lb4e7 Lxc1 4. LBE6!? h3f1 5. L1e5# 1-0",
    );
    assert_eq!((moves(&game).as_str(), game.ending), (SHORT, Ending::Connection));
    assert_fails(parse("a.pgn", "1. Lb3"), &["move 1: `Lb3` is ambiguous: write one of b1b3, d1b3"]);
    assert_fails(parse("a.pgn", "1. b1b3\nLe5"), &["line 2: move 2: `Le5` is illegal", "second player"]);
}

#[test]
fn dots_may_stand_before_a_first_move_by_the_second_player() {
    for movetext in ["1... L2c2 2. Lbb3 *", "1. .. L2c2 2. Lbb3 *", "7. .. L2c2 8. Lbb3 *", "1. L2c2 Lbb3 *"] {
        assert_eq!(moves(&playstrategy("1LLLLLL1/l6l/l6l/l6l/l6l/l6l/l6l/1LLLLLL1 b", movetext)), "a2c2 b1b3");
    }
}

#[test]
fn on_playstrategy_a_third_repetition_may_be_claimed_and_the_fifth_ends_the_game() {
    let cycles = |count| "b1b3 h5f5 b3b1 f5h5 ".repeat(count);
    for (movetext, result, ending) in [
        (cycles(2) + "1/2-1/2", Some(GameResult::Draw), Ending::Repetition),
        (cycles(2) + "0-1", Some(GameResult::SecondWins), Ending::Unknown),
        (cycles(3) + "*", None, Ending::Unfinished),
        (cycles(3) + SHORT + " 1-0", Some(GameResult::FirstWins), Ending::Connection),
        (cycles(4) + "*", Some(GameResult::Draw), Ending::Repetition),
    ] {
        let game = playstrategy("standard", &movetext);
        assert_eq!((game.result, game.ending), (result, ending), "{movetext}");
    }
    assert_fails(parse("a.pgn", cycles(3)), &["move 9", "the game is over"]);
}

#[test]
fn a_playstrategy_game_that_ends_with_a_blocked_side_keeps_its_result() {
    let game = playstrategy("6lL/6ll/8/8/8/8/l2l4/Ll6 b", "1... Ldb2 1/2-1/2");
    assert_eq!((moves(&game).as_str(), game.result), ("d2b2", Some(GameResult::Draw)));
    assert_eq!(*game.replay().unwrap().position(), BLOCKED.parse().unwrap());
}

#[test]
fn cutegames_names_the_first_player_first_under_any_tag() {
    for [first, second] in [["white", "black"], ["Black", "White"], ["P1", "P2"], ["Crosses", "Noughts"]] {
        let tags = format!(
            "[Event \"*\"]\n[Site \"CuteGames\"]\n[Date \"??\"]\n[Round \"1\"]\n[{first} \"a\"]\n[{second} \"b\"]\n\
             [Result \"0-1\"]\n[FEN \"startpos\"]\n[Adjudicated \"Out of time\"]\n[Winner \"b\"]\n[Loser \"a\"]\n"
        );
        let game = one("a.pgn", format!("{tags}\n1. c1c3 a2c2 0-1\n\n\n"));
        assert_eq!((game.first.as_str(), game.second.as_str(), game.start), ("a", "b", Start::STANDARD));
        assert_eq!(
            (game.result, game.ending, game.rules),
            (Some(GameResult::SecondWins), Ending::Time, Rules::Standard)
        );
    }
}

#[test]
fn the_first_move_shows_the_colouring_of_scrambled_eggs() {
    let start = |first_move| one("a.pgn", format!("[Variant \"Scrambled Eggs\"]\n1. {first_move} *")).start;
    assert_eq!([start("b1b3"), start("c1c3")], [Start::SCRAMBLED, OTHER_EGGS.parse().unwrap()]);
}
