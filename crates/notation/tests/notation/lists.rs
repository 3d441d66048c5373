use loa_rules::{Ending, GameResult};

use crate::samples::{SHORT, assert_fails, moves, one, parse};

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
        clean.replace(' ', "\u{a0}").replace('\n', "\u{a0}\n").into(),
        SHORT.replace(' ', "+\n").into(),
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
        assert_fails(parse("a.txt", format!("1. b1-b3 a2-c2\n{last}\n")), &["line 2: move 3", "is not a move"]);
    }
}

#[test]
fn an_illegal_move_is_named_by_line_and_move() {
    let text = format!("{SHORT} 1-0\n\n1. b1b3 a2c2 2. c1c5 *\n");
    assert_fails(parse("club.pgn", text), &["line 3: move 3: c1c5 is illegal", "file c holds 3"]);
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
fn remarks_and_replies_may_stand_on_lines_of_their_own() {
    for text in [
        "1. c8-c6 a2-c2\n\nA usual opening.\n\n2. b1-b3 h4-f2\n",
        "1. c8-c6\nWhite thought for an hour.\n1... a2-c2\n2. b1-b3\n2... h4-f2\n",
        "1. c8-c6 ...\n1. ... a2-c2\n2. b1-b3\nAnd now:\n...h4-f2\n",
        "1. c8-c6\n1\u{2026} a2-c2\n2. b1-b3\nAnd now:\nh4-f2.\n",
        "12.03.2024\n3 games from the club\n1. c8-c6 a2-c2 a usual opening\n2. b1-b3 h4-f2 (or so)\n",
        "1.c8-c6 2.a2-c2 3.b1-b3 4.h4-f2",
        "1 c8-c6 a2-c2\nGame 2 of the match went the same way.\n2 b1-b3 h4-f2\n3.\n",
    ] {
        assert_eq!(moves(&one("a.txt", text)), "c8c6 a2c2 b1b3 h4f2", "{text}");
    }
}

#[test]
fn a_slip_that_would_lose_moves_or_split_or_join_games_is_named_by_its_line() {
    for (text, line, cause) in [
        ("1. c8-c6 a2-c2 *\n2. b1-b3 h4-f2", 2, "the move number is 2 where 1 is due"),
        ("1. c8-c6 a2-c2\n[Note \"x\"]\n2. b1-b3 h4-f2 *", 3, "the move number is 2 where 1 is due"),
        ("1. c8-c6 a2-c2\n2. g8-g6 h7-f7\n4. b1-b3 h4-f2", 3, "the move number is 4 where 3 is due"),
        ("1. c8-c6 a2-c2\n2. g8-g6 h7-f7\n\nb1-b3 h4-f2\n2. c1-c3", 5, "the move number is 2 where 4 is due"),
        ("c8-c6 a2-c2\nA usual opening.\nb1-b3 h4-f2", 3, "unclear whether"),
        ("1. c8-c6 a2-c2\nBlack now played \"b1\u{2013}b3\".", 2, "put the remark in { }"),
        ("1. c8-c6 a2-c2\nThen:b1-b3", 2, "is not a move"),
        ("1. c8-c6 a2-c2\nThen came Ldb3", 2, "is not a move"),
        ("1. c8-c6 a2-c2\nbl-b3", 2, "`bl-b3` is not a move"),
        ("1. c8-c6 a2-c2 # 2. b1-b3 h4-f2", 1, "turns the moves after it into a comment"),
        ("1. c8-c6 {good a2-c2\n2. b1-b3 {bad}", 1, "never closed"),
        ("1) c8-c6 (good a2-c2\n2) b1-b3", 1, "never closed"),
        ("1. 12-34 21-43\n2. 17 35\n", 2, "`17` is not a move"),
    ] {
        assert_fails(parse("a.txt", text), &[&format!("line {line}: "), cause]);
    }
    assert_fails(parse("a.pgn", "1. c8-c6 a2-c2; 2. b1-b3 h4-f2 *"), &["into a comment"]);
}

#[test]
fn prose_parts_games_without_numbers_once_the_board_has_ended_one() {
    let games = parse("a.txt", format!("{SHORT}\nThe return match\nb1b3 a2c2\n")).unwrap();
    assert_eq!(games.iter().map(moves).collect::<Vec<_>>(), [SHORT, "b1b3 a2c2"]);
}

#[test]
fn what_is_said_beside_a_result_makes_no_second_game() {
    for text in [
        "1. b1-b3 1\u{2013}0 White lost on time",
        "1. b1-b3 1-0 White resigns",
        "1. b1-b3 1-0\nResult: 1-0",
        "Result: 1-0\n1. b1-b3",
    ] {
        assert_eq!(one("a.txt", text).result, Some(GameResult::FirstWins), "{text}");
    }
    let games = parse("a.txt", "Result: 1-0\n1. b1-b3\n\nResult: 0-1\n1. c1-c3").unwrap();
    assert_eq!(games.iter().map(|game| game.result.unwrap() as i8).collect::<Vec<_>>(), [1, -1]);
}

/// Each would take minutes if a line or a game were searched again for every word.
#[test]
fn long_lines_and_many_remarks_take_linear_time() {
    const COUNT: usize = 200_000;
    assert_fails(parse("a.txt", "aa ".repeat(COUNT) + "b1b3"), &["`aa` is not a move"]);
    assert_fails(parse("a.txt", "b1b3\nA remark\n".repeat(COUNT)), &["unclear whether"]);
    assert_fails(parse("a.txt", "* aa ".repeat(COUNT / 4) + "b1b3"), &["`aa` is not a move"]);
    assert_eq!(parse("a.txt", "1. b1b3 1-0 ".repeat(COUNT / 4)).unwrap().len(), COUNT / 4);
}
