//! Files of PGN, SGF and lists. What their text may hold is tested in `loa-notation`.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;

use crate::samples::{Folder, SHORT, assert_fails, games, moves, parse, utf16};

fn gzipped(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn an_illegal_move_is_named_by_file_game_line_and_move() {
    // The fault lies beyond the first block of the file.
    let text = format!("{SHORT} {{{}}} 1-0\r\n", " ".repeat(1000)).repeat(1500) + "1. b1b3 a2c2\r\n2. c1c5 *\r\n";
    assert_fails(
        parse("club.pgn", text),
        &["club.pgn, game 1501, line 1502: move 3: c1c5 is illegal", "--skip-invalid"],
    );
}

#[test]
fn a_list_may_be_utf16_and_a_name_latin1() {
    for (name, bytes) in [("a.txt", utf16(SHORT)), ("a.txt.gz", gzipped(utf16(SHORT)))] {
        assert_eq!(moves(&parse(name, bytes).unwrap()[0]), SHORT);
    }
    assert_eq!(parse("a.sgf.gz", gzipped(b"(;GM[9]PB[J\xf6rg])")).unwrap()[0].first, "Jörg");
}

#[test]
fn every_text_format_may_be_gzipped() {
    let folder = Folder::new();
    folder.store("games", loa_records::Format::Parquet, &games(20, 30));
    for name in ["a.csv", "a.pgn", "a.sgf", "a.txt"] {
        folder.convert(&["games"], name);
        let bytes = folder.bytes(name);
        // Tools that compress in parallel write several members.
        let members = [gzipped(&bytes[..100]), gzipped(&bytes[100..])].concat();
        std::fs::create_dir(folder.path(&format!("{name}-folder"))).unwrap();
        folder.write(&format!("{name}-folder/{name}.GZ"), members);
        assert_eq!(folder.read(&format!("{name}-folder")).unwrap(), folder.read(name).unwrap());
    }
}

#[test]
fn a_gzipped_file_that_is_misnamed_cut_short_or_a_bomb_is_refused() {
    let bytes = gzipped(SHORT);
    assert_fails(parse("a.pgn", &bytes), &["a.pgn", "must end in .gz"]);
    assert_fails(parse("a.pgn.gz", &bytes[..bytes.len() - 12]), &["a.pgn.gz", "cannot decode it"]);
    assert_fails(parse("a.pgn.gz", gzipped(vec![b' '; 1 << 20]).repeat(200)), &["over 100 times its size"]);
}

#[test]
fn a_game_that_never_ends_is_refused_at_the_limit() {
    assert_fails(parse("a.pgn", format!("1. b1b3 {{{}", " ".repeat(17 << 20))), &["over 16 MiB"]);
}
