use std::fs;

use loa_jobs::Sink;
use loa_records::{Dataset, DatasetWriter, Format, GAMES_PER_FILE};
use serde_json::{Value, json};

use crate::samples::{Folder, assert_fails, games};

#[test]
fn an_interrupted_dataset_has_the_bytes_of_an_uninterrupted_one() {
    let (folder, games) = (Folder::new(), games(GAMES_PER_FILE as u64 + 50, 6));
    for format in [Format::Parquet, Format::Csv] {
        let [whole, parts] = ["whole", "parts"].map(|name| format!("{name}-{}", format.extension()));
        folder.store(&whole, format, &games);
        for part in [0..1, 1..GAMES_PER_FILE, GAMES_PER_FILE..GAMES_PER_FILE + 7, GAMES_PER_FILE + 7..games.len()] {
            assert_eq!(folder.writer(&parts, format).unwrap().stored(), part.start as u64);
            folder.store(&parts, format, &games[part]);
        }
        // The manifest holds the hash of every file.
        assert_eq!(folder.bytes(&format!("{whole}/manifest.json")), folder.bytes(&format!("{parts}/manifest.json")));
        assert_eq!(folder.read(&parts).unwrap(), games);
    }
}

#[test]
fn a_kill_between_any_two_writes_leaves_the_old_games_or_the_new() {
    let (folder, games) = (Folder::new(), games(9, 10));
    let snapshot = |count| {
        let name = format!("{count}");
        folder.store(&name, Format::Parquet, &games[..count]);
        let manifest: Value = serde_json::from_slice(&folder.bytes(&format!("{name}/manifest.json"))).unwrap();
        (manifest, folder.bytes(&format!("{name}/games-000000.parquet")))
    };
    let ((mut announcing, old), (after, new)) = (snapshot(4), snapshot(6));
    announcing["pending"] = after["files"][0].clone();
    for (file, count) in [(old, 4), (new, 6)] {
        folder.write("4/manifest.json", announcing.to_string());
        folder.write("4/games-000000.parquet", file);
        folder.write("4/.games-000000.parquet.draft", "half a fi");
        assert_eq!(folder.read("4").unwrap(), games[..count]);
        folder.store("4", Format::Parquet, &games[count..]);
        assert_eq!(folder.read("4").unwrap(), games);
    }
}

#[test]
fn a_failed_write_is_reported_and_loses_nothing_stored() {
    let (folder, games) = (Folder::new(), games(6, 10));
    folder.store("set", Format::Parquet, &games[..4]);
    let mut writer = folder.writer("set", Format::Parquet).unwrap();
    fs::create_dir(folder.path("set/.games-000000.parquet.draft")).unwrap();
    writer.push(games[4].clone()).unwrap();
    assert!(writer.flush().unwrap_err().to_string().contains("games-000000.parquet"));
    assert!(writer.push(games[5].clone()).is_err());
    drop(writer);
    assert_eq!(folder.read("set").unwrap(), games[..4]);
}

#[test]
fn slow_games_reach_the_disk_without_a_flush() {
    let (folder, games) = (Folder::new(), games(1, 10));
    let mut writer = folder.writer("set", Format::Parquet).unwrap();
    writer.push(games[0].clone()).unwrap();
    let saved = (0..600).find_map(|_| {
        std::thread::sleep(std::time::Duration::from_millis(100));
        folder.read("set").ok()
    });
    assert_eq!(saved, Some(games));
}

#[test]
fn a_reader_keeps_its_games_while_the_last_file_grows() {
    let (folder, games) = (Folder::new(), games(9, 10));
    folder.store("set", Format::Parquet, &games[..4]);
    let dataset = Dataset::open(&[folder.path("set")]).unwrap();
    folder.store("set", Format::Parquet, &games[4..]);
    assert_eq!(dataset.read_all().unwrap(), games[..4]);
}

#[test]
fn other_settings_are_refused_by_name() {
    let folder = Folder::new();
    folder.store("set", Format::Parquet, &games(1, 4));
    assert_fails(DatasetWriter::open(folder.path("set"), json!({ "seed": 2 }), Format::Parquet), &["seed = 1, not 2"]);
    assert_fails(folder.writer("set", Format::Csv), &["format", "parquet"]);
}

#[test]
fn a_second_writer_is_refused_while_the_first_lives() {
    let folder = Folder::new();
    let first = folder.writer("set", Format::Parquet).unwrap();
    assert_fails(folder.writer("set", Format::Parquet), &["another loa"]);
    drop(first);
    assert_eq!(folder.writer("set", Format::Parquet).unwrap().dataset().unwrap().games(), 0);
}

#[test]
fn files_that_no_manifest_lists_are_not_overwritten() {
    let (folder, games) = (Folder::new(), games(3, 10));
    folder.store("set", Format::Parquet, &games);
    fs::remove_file(folder.path("set/manifest.json")).unwrap();
    assert_fails(folder.writer("set", Format::Parquet), &["games-000000.parquet", "overwritten"]);
    assert_eq!(folder.read("set").unwrap(), games);
}
