use loa_jobs::Context;
use loa_notation::book::Style;
use loa_referee::{GameSettings, OpeningError, Openings};
use loa_rules::{Game, Position};
use proptest::prelude::*;

use crate::fixtures::{WIN_IN_ONE, seeded};

const EGGS: &str = "1lLlLlL1/L6l/l6L/L6l/l6L/L6l/l6L/1LlLlLl1";

fn read(bytes: impl AsRef<[u8]>) -> Result<Openings, OpeningError> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    Openings::read(file.path(), &GameSettings::default(), 1, None)
}

fn games(openings: &Openings) -> Vec<Game> {
    (0..openings.count().unwrap()).map(|index| openings.get(index).unwrap()).collect()
}

#[test]
fn a_book_reads_the_same_however_it_was_saved() {
    let clean = format!("b8d6 a2c2\n{EGGS} w - - 0 1\n");
    let utf16: Vec<u8> = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let forms = [
        format!("\u{feff}B8-D6 A2-C2\r\n\r\n{EGGS} w\r\n"),
        format!("My openings, 12/03/2024\r1. b8–d6 a2–c2 *\r# Scrambled Eggs\r{EGGS} w - - 0 1 # as set up"),
        format!("id,name,opening\n1234,\"the first\",\"b8d6,a2c2\"\n,,\n1235,eggs,{EGGS} w - - 0 1\n"),
        format!("sep=;\nb8d6;a2c2;;;;\n{EGGS};w;-;-;0;1\n"),
        format!("position startpos moves b8d6 a2c2\nposition fen {EGGS} w - - 0 1\n"),
        format!("1.12-34\t71-73\n{EGGS} w - - id \"eggs\";"),
        "1234 7173\nscrambled".into(),
        "b8d6 7173\nscrambled".into(),
    ];
    let expected = games(&read(clean).unwrap());
    assert!(expected.iter().any(|game| *game.position() == Position::SCRAMBLED));
    for form in forms.map(String::into_bytes).into_iter().chain([utf16]) {
        assert_eq!(games(&read(&form).unwrap()), expected, "{}", String::from_utf8_lossy(&form));
    }
}

#[test]
fn mirrored_and_transposed_openings_count_once_and_the_book_does_not_wrap() {
    let openings = read("b1b3\ng8g6\nb1b3 a2c2 g1g3\ng1g3 a2c2 b1b3\n").unwrap();
    assert_eq!((openings.count(), openings.duplicates()), (Some(2), 2));
    assert!(matches!(openings.get(2), Err(OpeningError::Exhausted { available: 2 })));
}

#[test]
fn a_bad_line_is_named_with_its_cause() {
    for (text, phrase) in [
        ("b1b3\n\nb1b4".into(), "line 3: move 1: b1b4 is illegal"),
        ("b1b3,a2c9".into(), "line 1: move 2: `a2c9` is not a move"),
        ("z9z9\nb1b3".into(), "line 1: move 1: `z9z9` is not a move"),
        ("b1b3\nand so on".into(), "line 2: `and so on` is neither"),
        ("8/8/8/8/8 w".into(), "8 ranks"),
        (EGGS.into(), "followed by w"),
        (format!("{EGGS} w, {EGGS} b"), "is not a move"),
        (format!("{WIN_IN_ONE} e1e5"), "already over"),
        ("# nothing yet\n".into(), "holds no openings"),
    ] {
        let error = read(&text).err().unwrap().to_string();
        assert!(error.contains(phrase), "{text}: {error}");
    }
}

#[test]
fn a_written_book_reads_back_with_its_own_start() {
    let settings = GameSettings { start: "scrambled".parse().unwrap(), ..Default::default() };
    let generated = Openings::generated(&settings, 1, None).unwrap();
    let book = games(&read(generated.to_lines(10, Style::Moves, &Context::silent(2)).unwrap().unwrap()).unwrap());
    assert!(book.len() == 10 && (0..10).all(|index| book.contains(&generated.get(index).unwrap())));
}

#[test]
fn a_book_of_fens_reads_back_as_the_same_positions() {
    let generated = Openings::generated(&GameSettings::default(), 1, None).unwrap();
    let lines = generated.to_lines(5, Style::Fen, &Context::silent(2)).unwrap().unwrap();
    let positions: Vec<Position> = lines.lines().map(|line| line.parse().unwrap()).collect();
    assert!((0..5).all(|index| positions[index] == *generated.get(index as u64).unwrap().position()));
    assert!(games(&read(lines).unwrap()).iter().all(|game| positions.contains(game.position())));
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn any_text_is_refused_or_gives_unfinished_games(
        text in "(b1b3|a2c2|12-34|0000|[0-9]\\.?|startpos|1L2L3/8/8/8/8/8/8/l6l|[ ,;\n\r\t\"#/wb-]| | |\\PC){0,12}",
    ) {
        if let Ok(openings) = read(text) {
            prop_assert!(games(&openings).iter().all(|game| game.outcome().is_none()));
        }
    }
}
