use loa_rules::{Ending, GameResult, Score};

use crate::samples::{SHORT, assert_fails, moves, parse, utf16};

fn clean() -> String {
    format!(
        "game,pair,first,moves,opening_plies,scores,result,ending\n7,3,ann,{SHORT},1,,1,connection\n8,,bob,b1b3 a2c2,1,_ -12,-1,time\n"
    )
}

#[test]
fn games_read_the_same_however_a_spreadsheet_saved_them() {
    let (clean, expected) = (clean(), parse("a.csv", clean()).unwrap());
    assert_eq!((expected[1].scores.clone(), expected[1].ending), (vec![None, Some(Score(-12))], Ending::Time));
    let header = clean.lines().next().unwrap();
    let forms = [
        clean.replace(',', ";").replace(";-1;", ";-1,0;").into_bytes(),
        format!("sep=;\r\n{}", clean.replace(',', ";")).into(),
        utf16(&clean.replace(',', "\t").replace('\n', "\r\n")),
        format!("\u{feff}Moves\nClub games, 2024,,,\n,,,\n{}", clean.replace('\n', "\n,,,,,,,\n\n")).into(),
        clean.replace(header, &header.to_uppercase().replace('_', " ")).replace(',', ", ").into(),
        clean.replace("\n8", &format!("\n{header}\n8")).trim_end().into(),
        format!(",{}", clean.replace("\n7,3,", "\n0,7,3.0,").replace("\n8", "\n1,8")).into(),
        clean.replace("b1b3 a2c2", "\"['b1b3'\n 'a2c2']\"").replace("_ -12", "[ nan -1.2e+01]").into(),
        clean.replace("b1b3 a2c2", "\"[b1b3, a2c2]\"").replace("_ -12", "\"[NULL, -12]\"").into(),
    ];
    for form in forms {
        assert_eq!(parse("a.csv", &form).unwrap(), expected, "{}", form.escape_ascii());
    }
    assert_eq!(parse("a.txt", utf16(&clean.replace(',', "\t"))).unwrap(), expected);
}

#[test]
fn the_board_supplies_a_result_that_is_left_empty() {
    let game = parse("a.csv", format!("moves,result\n{SHORT},\n")).unwrap().remove(0);
    assert_eq!(
        (moves(&game), game.result, game.ending),
        (SHORT.into(), Some(GameResult::FirstWins), Ending::Connection)
    );
}

#[test]
fn a_total_or_a_note_below_the_games_is_not_taken_for_one() {
    for last in ["Total,,,1", "```,,,"] {
        let error = parse("a.csv", format!("first,second,moves,result\nann,bob,{SHORT},1\n{last}\n")).unwrap_err();
        assert!(error.to_string().contains("it is not a game"), "{error}");
    }
}

#[test]
fn a_bad_row_is_named_by_line_game_and_cause() {
    let cases = [
        ("a2c2", "a2a3", "move 2: a2a3 is illegal"),
        ("_ -12", "_ _ -12", "2 moves but 3 scores"),
        ("_ -12", "_ 0.5", "column `scores`"),
        (",-1,", ",01-Jan,", "`01-Jan` is not 1, 0 or -1"),
        ("time", "connection", "its moves stop short"),
        (",-1,time", ",,time", "has no result"),
        ("bob", "bob,depth=3", "9 cells but the header has 8"),
        (",-1,time\n", "", "truncated"),
    ];
    for (from, to, cause) in cases {
        let text = format!("Title\n\n{}", clean().replace(from, to)).replace('\n', "\r\n");
        assert_fails(parse("a.csv", text), &["a.csv, line 5, game 8: ", cause]);
    }
    assert_fails(parse("a.csv", b"first,moves,result\nJ\xf6rg,b1b3,1\n"), &["line 2", "CSV UTF-8"]);
}

#[test]
fn a_missing_or_repeated_column_is_named() {
    assert_fails(parse("a.csv", clean().replace("moves", "line")), &["a.csv", "no column is named `moves`", "`line`"]);
    assert_fails(parse("a.csv", clean().replace("result", "who")), &["no column is named `result`"]);
    assert_fails(parse("a.csv", clean().replace("pair", "Result")), &["two columns are named `result`"]);
}
