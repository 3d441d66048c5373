use loa_records::{Dataset, Format};

use crate::samples::{Folder, SHORT, assert_fails, games};

const BOOK: &str = "# Lines of Action openings, version 1\nb1b3 a2c2\nc1c3 h2f2\n";

fn open(folder: &Folder, names: &[&str]) -> Dataset {
    Dataset::open(&names.iter().map(|name| folder.path(name)).collect::<Vec<_>>()).unwrap()
}

#[test]
fn datasets_below_a_manifest_are_read_once() {
    let folder = Folder::new();
    folder.store("set", Format::Parquet, &games(2, 10));
    folder.store("set/deep/more", Format::Csv, &games(3, 10));
    for names in [&["set"][..], &["set", "set/deep"], &["set/deep/more", "set"]] {
        let dataset = open(&folder, names);
        assert_eq!(dataset.games(), 5, "{names:?}");
        assert!(dataset.notes().is_empty(), "{names:?}");
    }
}

#[test]
fn lone_files_in_a_datasets_folder_are_named_unless_they_are_read() {
    let folder = Folder::new();
    folder.store("set", Format::Parquet, &games(2, 10));
    std::fs::create_dir(folder.path("set/site")).unwrap();
    folder.write("set/club.pgn", SHORT);
    folder.write("set/site/old.txt", SHORT);
    folder.write("set/ratings.csv", "player,elo\nnet,100\n");
    folder.write("set/book.txt", BOOK);

    let alone = open(&folder, &["set"]);
    let [note] = alone.notes() else { panic!("{:?}", alone.notes()) };
    assert_eq!(alone.games(), 2);
    assert!(note.contains("club.pgn") && note.contains("old.txt"), "{note}");
    assert!(!note.contains("ratings") && !note.contains("book"), "{note}");

    let all = open(&folder, &["set", "set/club.pgn", "set/site"]);
    assert_eq!(all.games(), 4);
    assert!(all.notes().is_empty());
}

#[test]
fn a_book_is_passed_over_in_a_folder_and_refused_by_name() {
    let folder = Folder::new();
    folder.write("club.pgn", SHORT);
    folder.write("book.txt", BOOK);
    assert_eq!(open(&folder, &[""]).games(), 1);
    assert_fails(folder.read("book.txt"), &["book.txt", "a book of openings"]);
}

#[test]
fn training_leaves_out_the_matches_of_a_run_unless_they_are_named() {
    let folder = Folder::new();
    folder.store("run/games/001", Format::Parquet, &games(2, 10));
    folder.store("run/matches/a_b", Format::Parquet, &games(3, 10));
    folder.store("club/matches", Format::Parquet, &games(4, 10));
    folder.write("run/run.json", "{}");
    assert_eq!(open(&folder, &["run"]).games(), 5);
    for (names, games, notes) in [(&["run"][..], 2, 1), (&[""], 6, 1), (&["run", "run/matches"], 5, 0)] {
        let paths: Vec<_> = names.iter().map(|name| folder.path(name)).collect();
        let dataset = Dataset::open_for_training(&paths).unwrap();
        assert_eq!(dataset.games(), games, "{names:?}");
        assert_eq!(dataset.notes().len(), notes, "{names:?}");
    }
}
