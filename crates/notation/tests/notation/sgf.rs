use loa_notation::Notation;
use loa_rules::{Ending, GameResult, Side, Start};

use crate::samples::{OTHER_EGGS, assert_fails, moves, one, parse};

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
}

#[test]
fn boardspace_follows_the_variant_with_a_key_and_a_revision() {
    let start = |setup| one("a.sgf", format!("(;\nGM[9]VV[1]\nSU[{setup}]; B[0 Start])")).start;
    assert_eq!([start("Loa -1 100"), start("LOA 2147483 100"), start("Lines of Action")], [Start::STANDARD; 3]);
    assert_eq!(start("Reversed 5 100").position().pieces(Side::First), Start::STANDARD.position().them());
    for (setup, cause) in
        [("Loa-12 5 100", "different game"), ("LOAP", "different game"), ("LoaRandom 5 100", "random")]
    {
        assert_fails(parse("a.sgf", format!("(;GM[9]SU[{setup}])")), &[cause]);
    }
}

#[test]
fn a_colour_map_swaps_the_names_and_not_the_moves() {
    for (map, first, second) in [("CM[0,1]", "ann", "bob"), ("CM[1,0]", "bob", "ann")] {
        let text =
            format!("(;GM[9]P0[id \"ann\"]P1[id \"bob\"]{map}RE[Game won by {first}];B[1 C1-C3 ]\n;P0[time 0:01:02 ])");
        let game = one("a.sgf", text);
        assert_eq!(
            (game.first.as_str(), game.second.as_str(), game.result),
            (first, second, Some(GameResult::FirstWins))
        );
    }
    assert_fails(parse("a.sgf", "(;GM[9]CM[1,1])"), &["colour map `1,1`"]);
}

#[test]
fn entries_that_are_not_moves_end_the_game_or_change_nothing() {
    for (entries, result, ending) in [
        ("W[3 Forfeit]", Some(1), Ending::Resignation),
        ("W[3 winontime]", Some(-1), Ending::Time),
        ("W[3 Resigns];W[4 Undo]", None, Ending::Unfinished),
        ("W[Select A2];W[Undo];W[Select A3];W[Select null];W[5 Edit];P1[ranking 1500]", None, Ending::Unfinished),
        ("W[3 A2-C2 ];B[reset]", None, Ending::Unfinished),
    ] {
        let game =
            one("a.sgf", format!("(;GM[9]PB[ann];B[0 Start Black];B[1 C1-C3  ]TM[1200];{entries};PB[time 0:01:00])"));
        assert_eq!((moves(&game).as_str(), game.first.as_str()), ("c1c3", "ann"), "{entries}");
        assert_eq!((game.result.map(|result| result as i8), game.ending), (result, ending), "{entries}");
    }
    assert_fails(parse("a.sgf", "(;GM[9];B[1 Dance])"), &["`Dance` is not a move"]);
}

#[test]
fn a_name_that_both_players_have_does_not_say_who_won() {
    let text = "(;GM[9]P0[id \"guest\"]P1[id \"guest\"]RE[Game won by guest];B[1 Resigns])";
    assert_eq!(one("a.sgf", text).result, Some(GameResult::SecondWins));
}

#[test]
fn either_colouring_of_scrambled_eggs_is_read_and_is_written_as_pieces() {
    let other: Start = OTHER_EGGS.parse().unwrap();
    for (rest, start) in
        [(";B[C1-C3]", other), ("", other), (";B[b1-b3]", Start::SCRAMBLED), ("XE[unfinished]", Start::SCRAMBLED)]
    {
        let game = one("a.sgf", format!("(;GM[9]SU[Scrambled-Eggs]{rest})"));
        let mut text = String::new();
        Notation::Sgf.write(&mut text, &game);
        assert!(game.start == start && text.contains("SU[Custom]AB["), "{text}");
        assert_eq!(one("a.sgf", text), game);
    }
}
