use loa_jobs::Context;
use loa_records::{ConvertSettings, convert};

use crate::samples::{Folder, assert_fails, parse};

const GAMES: &str = "first,second,moves,result\nann,bob,d1b3 a2c2 g8g6,1\nbob,ann,c1c3,-1\n";
const ROWS: &str = "game_id,ply,first,second,move,result
xY1,1,ann,bob,d1b3,1
xY1,2,ann,bob,a2c2,1
xY1,3,ann,bob,g8g6,1
q7Z,1,bob,ann,c1c3,-1
";

#[test]
fn rows_of_moves_are_gathered_into_games() {
    for text in [
        ROWS.into(),
        format!(
            "\u{feff}Scraped games\r\n\r\n{}",
            ROWS.replace(',', ";").replace('\n', "\r\n").replace("game_id", "Game ID")
        ),
        ROWS.replace("d1b3", "Ldb3").replace("a2c2", "Lc2"),
        // Only a game's first row names it, and only its last has the result.
        "game,first,second,move,result\n0,ann,bob,d1b3,\n,,,a2c2,\n,,,g8g6,1-0\n1,bob,ann,c1c3,0-1\n".into(),
        // Nothing names the games, and turns are counted.
        "move_number,first,second,move,result\n1,ann,bob,d1b3,1\n1,,,a2c2,\n2,,,g8g6,\n1,bob,ann,c1c3,-1\n".into(),
    ] {
        assert_eq!(parse("a.csv", &text).unwrap(), parse("a.csv", GAMES).unwrap(), "{text}");
    }
}

#[test]
fn rows_that_are_missing_misplaced_or_at_odds_are_named() {
    for (from, to, phrase) in [
        ("xY1,2,ann,bob,a2c2,1\n", "", "line 3: move 3 follows move 1"),
        ("q7Z,1", "q7Z,4", "line 5: the game starts at move 4"),
        ("a2c2,1", "a2c2,-1", "line 3: column `result` must hold one value"),
        ("g8g6", "g8g5", "line 2: move 3: g8g5 is illegal"),
        ("a2c2", "a2,c2", "line 3: it has 7 cells"),
        ("q7Z", "Total\nq7Z", "line 5: column `move` is empty"),
        ("result", "winner", "no column is named `result`"),
    ] {
        assert_fails(parse("a.csv", ROWS.replace(from, to)), &["a.csv", phrase]);
    }
}

#[test]
fn one_bad_game_can_be_skipped() {
    let folder = Folder::new();
    folder.write("a.csv", ROWS.replace("xY1,2", "xY1,9"));
    let settings = ConvertSettings { skip_invalid: true, ..folder.settings(&["a.csv"], "b.csv") };
    let converted = convert(&settings, &Context::silent(1)).unwrap();
    assert_eq!((converted.games, converted.left_out.invalid_games), (1, 1));
}

#[test]
fn a_game_may_straddle_blocks_of_the_file() {
    let padding = "x".repeat(500);
    let game = |id| ["d1b3", "a2c2", "g8g6"].map(|mv| format!("{id},{mv},{padding}\n")).concat();
    let games = parse("a.csv", format!("game,move,note\n{}", (0..1500).map(game).collect::<String>())).unwrap();
    assert!(games.len() == 1500 && games.iter().zip(0..).all(|(game, id)| game.game == id && game.moves.len() == 3));
}
