use std::fs;

use loa_records::{Dataset, Format, NumberTable};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::samples::{Folder, assert_fails, games, parse};

#[test]
fn a_flipped_bit_in_a_dataset_is_noticed_however_the_file_is_named() {
    let folder = Folder::new();
    for (format, name) in [(Format::Parquet, "p/games-000000.parquet"), (Format::Csv, "c/games-000000.csv")] {
        folder.store(&name[..1], format, &games(20, 20));
        let mut bytes = folder.bytes(name);
        bytes[300] ^= 1;
        folder.write(name, bytes);
        assert_fails(folder.read(&name[..1]), &[&name[2..], "damaged", "hash"]);
        assert_fails(folder.read(name), &[&name[2..], "damaged", "hash"]);
        assert_fails(folder.writer(&name[..1], format), &[&name[2..], "damaged"]);
    }
}

#[test]
fn no_flipped_bit_changes_the_games_of_a_lone_parquet_file() {
    let (folder, games) = (Folder::new(), games(20, 20));
    folder.store("set", Format::Parquet, &games);
    let bytes = folder.bytes("set/games-000000.parquet");
    for byte in 0..bytes.len() {
        let mut flipped = bytes.clone();
        flipped[byte] ^= 1 << (byte % 8);
        folder.write("a.parquet", flipped);
        match folder.read("a.parquet") {
            Ok(read) => assert!(read == games, "byte {byte} of {}", bytes.len()),
            Err(error) => assert!(error.to_string().contains("a.parquet"), "{error}"),
        }
    }
}

#[test]
fn missing_stray_and_newer_files_are_named() {
    let folder = Folder::new();
    folder.store("set", Format::Parquet, &games(2, 4));
    fs::rename(folder.path("set/games-000000.parquet"), folder.path("set/games-000001.parquet")).unwrap();
    let faults = Dataset::open_leniently(&[folder.path("set")]).1;
    let [stray, missing] = faults.try_into().unwrap();
    assert_fails(Err::<(), _>(stray), &["games-000001.parquet", "no manifest beside it lists it"]);
    assert_fails(Err::<(), _>(missing), &["games-000000.parquet is missing"]);
    folder.write("set/manifest.json", r#"{ "version": 99 }"#);
    assert_fails(folder.read("set"), &["manifest.json", "version 99", "upgrade"]);
}

#[test]
fn truncated_foreign_and_empty_files_are_named() {
    let folder = Folder::new();
    folder.store("set", Format::Parquet, &games(2, 4));
    let bytes = folder.bytes("set/games-000000.parquet");
    assert_fails(parse("a.parquet", &bytes[..bytes.len() / 2]), &["a.parquet", "truncated"]);
    assert_fails(parse("a.parquet", "game,moves\n"), &["a.parquet", "not a Parquet file"]);
    assert_fails(parse("a.csv", &bytes), &["a.csv", "not text"]);
    assert_fails(parse("a.csv", ""), &["a.csv", "empty"]);
    assert_fails(parse("a.pgn", "Nothing here.\n"), &["a.pgn", "no games"]);
    fs::create_dir(folder.path("none")).unwrap();
    assert_fails(folder.read("none"), &["none", "no games"]);
}

/// Whatever a file holds, reading gives legal games or an error that names it.
#[test]
fn mutated_and_arbitrary_files_never_panic() {
    let folder = Folder::new();
    folder.store("set", Format::Parquet, &games(4, 12));
    for name in ["a.parquet", "a.csv", "a.pgn", "a.sgf", "a.txt"] {
        folder.convert(&["set"], name);
        // As if another tool had written it, so that no hash shields the decoder.
        let mut original = folder.bytes(name);
        if let Some(creator) = original.windows(4).rposition(|window| window == b"\x03loa") {
            original[creator + 1] = b'x';
        }
        let byte = prop_oneof![any::<u8>(), proptest::sample::select(&b"\"\\[](){};,.\r\n 019-_"[..])];
        let edit = (any::<proptest::sample::Index>(), 0..3usize, proptest::collection::vec(byte, 0..3));
        let input = (proptest::collection::vec(edit, 1..40), 1..40usize, proptest::bool::weighted(0.9));
        let config = Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
        let outcome = TestRunner::new(config).run(&input, |(edits, most, is_mutant)| {
            let mut bytes = if is_mutant { original.clone() } else { Vec::new() };
            for (at, cut, new) in edits.into_iter().take(if is_mutant { 1 + most % 3 } else { most }) {
                let at = at.index(bytes.len() + 1);
                let cut = if name == "a.parquet" { new.len() } else { cut };
                bytes.splice(at..bytes.len().min(at + cut), new);
            }
            let _ = NumberTable::open(folder.write(name, bytes), "result", &loa_jobs::Context::silent(3));
            match folder.read(name) {
                Ok(games) => prop_assert!(games.iter().all(|game| game.replay().is_ok())),
                Err(error) => prop_assert!(error.to_string().contains(name), "{error}"),
            }
            Ok(())
        });
        outcome.unwrap();
    }
}
