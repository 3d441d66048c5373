use loa_notation::book::{BookReader, Style};
use loa_rules::{Game, Start};

use crate::samples::{SHORT, assert_fails};

/// Each opening as a line of moves.
fn read(name: &str, text: &str, plies: Option<usize>) -> Result<Vec<String>, String> {
    let mut lines = Vec::new();
    let keep = |game: Game| lines.push(Style::Moves.line(&game).trim_end().to_owned());
    BookReader { model: Game::default(), plies }
        .read(name.as_ref(), text.as_bytes(), keep)
        .map_err(|error| error.to_string())?;
    Ok(lines)
}

#[test]
fn a_game_on_several_lines_is_one_opening() {
    for (name, text) in [
        ("a.pgn", "1. d1b3 h4f2\n2. c8c6 a2d2 *\n\n1. b1b3 *"),
        ("a.txt", "[White \"a\"]\n[Black \"b\"]\nLdb3 h4f2\nc8c6 a2d2 1-0\n[Event \"x\"]\nb1b3"),
        ("a.txt", "1. d1b3 h4f2\r\n2. c8c6 a2d2\r\n1. b1b3\r\n"),
        ("a.sgf", "(;GM[9];B[d1-b3];W[h4-f2]\n;B[c8-c6];W[a2-d2])(;GM[9];B[b1-b3])"),
        ("a.csv", "id,line\n1.0,1. d1b3 h4f2 2. c8c6 a2d2\n2.0,b1b3\n"),
    ] {
        assert_eq!(read(name, text, None).unwrap(), ["d1b3 h4f2 c8c6 a2d2", "b1b3"], "{text}");
    }
}

#[test]
fn a_limit_cuts_games_and_lines_and_leaves_out_those_that_end_within_it() {
    for name in ["a.pgn", "a.txt"] {
        let text = format!("b1b3 *\n{SHORT} 1-0\n");
        assert_eq!(read(name, &text, Some(2)).unwrap(), ["b1b3", "d1b3 h5g4"]);
        assert_eq!(read(name, &text, Some(20)).unwrap(), ["b1b3"]);
        assert_fails(read(name, &text, None), &["line 2: the game is already over", "--book-plies"]);
    }
    assert_fails(read("a.pgn", "1. b1b3 resigns", None), &["by resignation"]);
    assert_fails(read("a.pgn", "1. b1b3 *\n\n1. b1b4 *", Some(2)), &["line 3: move 1: b1b4 is illegal"]);
}

#[test]
fn the_operations_of_epd_are_not_played() {
    let fen = Start::SCRAMBLED.position().to_string();
    let epd = fen.strip_suffix(" 0 1").unwrap();
    for operations in [
        "bm b1b3; id \"a; b1b3, #3\";",
        "am Lb3 d1d3; pv b1b3 c1c3; ce -35;",
        "c0 \"from b1b3\"; hmvc 0; fmvn 1;",
        "0 1 ;D1 32 ;D2 992",
        "noop;",
    ] {
        assert_eq!(
            read("a.epd", &format!("{epd} {operations}\n"), None).unwrap(),
            [format!("{fen} moves")],
            "{operations}"
        );
    }
    for moves in [" b1b3", " moves b1b3", ";first line;b1b3", "\tfirst\tb1b3"] {
        assert_eq!(read("a.epd", &format!("{fen}{moves}"), None).unwrap(), [format!("{fen} moves b1b3")], "{moves}");
    }
    assert_fails(read("a.epd", &format!("{fen} b1b9"), None), &["`b1b9` is not a move"]);
}
