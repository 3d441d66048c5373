use crate::sandbox::Sandbox;

const GOOD: &str = "1. d1-b3 h5-g4 2. b1-b4 g4xg1 3. b4-e7 a3xc1 4. b3-e6 h3xf1 5. e1-e5 1-0\n";
const ILLEGAL: &str = "1. b1-b3 a2-c2 2. c1-c5 *\n";

#[test]
fn an_illegal_game_stops_it_and_leaves_the_old_output() {
    let sandbox = Sandbox::new();
    sandbox.write("club.pgn", [GOOD, ILLEGAL].concat());
    sandbox.write("out.csv", "earlier");
    sandbox.refuses(
        "convert club.pgn --out out.csv --force",
        1,
        &["club.pgn, game 2", "move 3", "c1c5", "--skip-invalid"],
    );
    assert_eq!(sandbox.read("out.csv"), b"earlier");
}

#[test]
fn skip_invalid_keeps_the_rest_and_counts_what_it_dropped() {
    let sandbox = Sandbox::new();
    sandbox.write("site/club.pgn", [GOOD, ILLEGAL, GOOD].concat());
    sandbox.write("site/old/cut.parquet", "PAR1 and no more");
    sandbox.write("site/README.txt", "Downloaded on Monday.");
    let summary = sandbox.json("convert site --out out.parquet --skip-invalid");
    assert_eq!([&summary["games"], &summary["positions"], &summary["skipped"]], [2, 18, 1]);
    assert!(summary["invalid"][0].as_str().unwrap().contains("game 2"));
    assert!(summary["damaged"][0].as_str().unwrap().contains("cut.parquet") && summary["damaged"][1].is_null());
    assert_eq!(sandbox.json("inspect out.parquet")["games"], 2);
}

#[test]
fn skip_invalid_hides_neither_a_wrong_path_nor_a_total_loss() {
    let sandbox = Sandbox::new();
    sandbox.write("good.pgn", GOOD);
    sandbox.write("bad.pgn", ILLEGAL);
    sandbox.refuses("convert good.pgn typo.pgn --out out.csv --skip-invalid", 1, &["typo.pgn"]);
    sandbox.refuses("convert bad.pgn --out out.csv --skip-invalid", 1, &["no game is valid", "bad.pgn, game 1"]);
    assert!(!sandbox.path("out.csv").exists());
}

#[test]
fn it_never_overwrites_an_input() {
    let sandbox = Sandbox::new();
    sandbox.write("site/a.pgn", GOOD);
    sandbox.write("site/bad.csv", "not,games");
    for line in
        ["site/a.pgn --out site/a.pgn", "site --out ./site/../site/a.pgn", "site --out site/bad.csv --skip-invalid"]
    {
        sandbox.refuses(&format!("convert {line}"), 1, &["it is an input"]);
    }
    assert_eq!(sandbox.read("site/a.pgn"), GOOD.as_bytes());
}

#[test]
fn the_extension_must_name_a_format_that_fits() {
    let sandbox = Sandbox::new();
    sandbox.write("a.pgn", GOOD);
    sandbox.refuses("convert a.pgn --out a.xlsx", 2, &["a.xlsx", ".parquet, .csv, .pgn, .sgf or .txt"]);
    sandbox.refuses("convert a.pgn --out b.pgn --positions", 2, &["--positions", ".parquet or .csv"]);
}

#[test]
fn start_and_rules_apply_to_files_that_give_none() {
    let sandbox = Sandbox::new();
    sandbox.write("a.txt", "1. a3-c3");
    sandbox.refuses("convert a.txt --out a.csv", 1, &["a3c3 is illegal"]);
    sandbox.run("convert a.txt --out a.sgf --start scrambled --rules olympiad");
    let game = sandbox.json("inspect a.sgf");
    assert_eq!([&game["start"], &game["rules"]], ["1lLlLlL1/L6l/l6L/L6l/l6L/L6l/l6L/1LlLlLl1 w - - 0 1", "olympiad"]);
}

#[test]
fn every_reader_names_the_games_beside_a_manifest() {
    let sandbox = Sandbox::new();
    sandbox.run("arena random classic,depth=1 --pairs 1 --out games");
    sandbox.write("games/club.pgn", GOOD);
    for line in [
        "convert games --out all.csv",
        "inspect games",
        "inspect games --game 0",
        "elo games",
        "analyze games --player linear,depth=1",
        "relabel games --player linear,depth=1 --out new",
    ] {
        sandbox.refuses(line, 0, &["club.pgn"]);
    }
}

#[test]
fn a_book_that_loa_wrote_does_not_break_its_folder() {
    let sandbox = Sandbox::new();
    sandbox.write("site/a.pgn", GOOD);
    sandbox.run("openings --count 3 --judge linear,depth=1 --out site/book.txt");
    assert_eq!(sandbox.json("convert site --out all.csv")["games"], 1);
}

#[cfg(target_os = "linux")]
#[test]
fn json_reports_work_under_a_path_that_is_not_utf8() {
    use std::os::unix::ffi::OsStrExt;

    let sandbox = Sandbox::new();
    sandbox.write("a.pgn", GOOD);
    let out = std::ffi::OsStr::from_bytes(b"caf\xe9.csv");
    for line in ["convert a.pgn --json --out", "inspect --json", "analyze --player linear,depth=1 --json"] {
        let output = sandbox.command(line).arg(out).output().unwrap();
        assert!(output.status.success(), "{line}: {output:?}");
        assert!(serde_json::from_slice::<serde_json::Value>(&output.stdout).unwrap().is_object());
    }
}

#[test]
fn any_games_serve_as_a_book_once_they_are_cut() {
    let sandbox = Sandbox::new();
    sandbox.write("site/a.pgn", GOOD);
    sandbox.run("convert site --out a.parquet");
    sandbox.run("convert site --out a.sgf");
    for (index, book) in ["site", "site/a.pgn", "a.parquet", "a.sgf"].into_iter().enumerate() {
        let arena = format!("arena random classic,depth=1 --pairs 1 --openings {book} --out match-{index}");
        sandbox.refuses(&arena, 1, &[book, "--book-plies"]);
        sandbox.run(&format!("{arena} --book-plies 3"));
        let game = sandbox.json(&format!("inspect match-{index} --game 1"));
        assert_eq!(game["opening_plies"], 3);
        assert_eq!(game["moves"].as_array().unwrap()[..3], ["d1b3", "h5g4", "b1b4"]);
    }
}

#[test]
fn a_book_named_epd_has_a_fen_on_each_line() {
    let sandbox = Sandbox::new();
    sandbox.run("openings --count 3 --judge linear,depth=1 --out book.epd");
    let book = String::from_utf8(sandbox.read("book.epd")).unwrap();
    let lines = book.lines().filter(|line| !line.starts_with('#'));
    assert_eq!(lines.map(|line| line.parse::<loa_rules::Start>().is_ok()).collect::<Vec<_>>(), [true; 3]);
}
