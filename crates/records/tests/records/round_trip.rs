use std::collections::HashSet;
use std::fs::File;

use loa_jobs::Context;
use loa_records::{
    ConvertSettings, Dataset, Format, NumberTable, convert, fingerprint, games_data_frame, is_validation,
    positions_data_frame,
};
use loa_rules::GameRecord;
use polars::prelude::{DataFrame, DataType, ParquetReader, ParquetWriter, SerReader};

use crate::samples::{Folder, SHORT, assert_fails, games, utf16};

#[test]
fn every_field_survives_each_format() {
    let (folder, games) = (Folder::new(), games(200, 120));
    folder.store("set", Format::Parquet, &games);
    for name in ["a.parquet", "a.csv", "a.pgn", "a.sgf"] {
        folder.convert(&["set"], name);
        assert_eq!(folder.read(name).unwrap(), games, "{name}");
    }
}

#[test]
fn a_list_keeps_the_start_the_rules_the_moves_and_the_result() {
    let (folder, games) = (Folder::new(), games(200, 60));
    folder.store("set", Format::Parquet, &games);
    folder.convert(&["set"], "a.txt");
    let kept = |game: &GameRecord| (game.start, game.rules, game.moves.clone(), game.result);
    assert!(folder.read("a.txt").unwrap().iter().map(kept).eq(games.iter().map(kept)));
}

#[test]
fn large_text_files_are_read_in_chunks_without_losing_a_game() {
    let (folder, games) = (Folder::new(), games(7000, 40));
    folder.store("set", Format::Parquet, &games);
    for name in ["a.csv", "a.pgn", "a.sgf"] {
        folder.convert(&["set"], name);
        let windows = String::from_utf8(folder.bytes(name)).unwrap().replace('\n', "\r\n");
        let dataset = Dataset::open(&[folder.write(name, utf16(&windows))]).unwrap();
        assert!(dataset.chunks().len() > 1 && dataset.games() == 7000, "{name}");
        let mut chunks: Vec<_> = dataset.chunks().iter().rev().map(|chunk| chunk.read().unwrap()).collect();
        chunks.reverse();
        assert!(chunks.concat() == games, "{name}");
    }
}

#[test]
fn a_spreadsheet_would_run_no_name() {
    let folder = Folder::new();
    folder.store("set", Format::Csv, &games(50, 4));
    let text = String::from_utf8(folder.bytes("set/games-000000.csv")).unwrap();
    assert!(text.contains(",'=1+1,") && text.contains(",''=A1,") && text.contains(",'-5,"));
    assert!(!text.contains(",=") && !text.contains(",\"="));
}

#[test]
fn a_polars_frame_has_the_documented_types_and_can_be_saved_again() {
    let (folder, games) = (Folder::new(), games(40, 30));
    folder.store("set", Format::Parquet, &games);
    let file = File::open(folder.path("set/games-000000.parquet")).unwrap();
    let mut frame: DataFrame = ParquetReader::new(file).finish().unwrap();
    let dtype = |name| frame.column(name).unwrap().dtype().clone();
    assert_eq!(dtype("moves"), DataType::List(DataType::String.into()));
    assert_eq!(dtype("best_moves"), DataType::List(DataType::String.into()));
    assert_eq!(dtype("scores"), DataType::List(DataType::Int16.into()));
    assert_eq!([dtype("game"), dtype("first"), dtype("result")], [DataType::UInt64, DataType::String, DataType::Int8]);
    ParquetWriter::new(File::create(folder.path("again.parquet")).unwrap()).finish(&mut frame).unwrap();
    assert_eq!(folder.read("again.parquet").unwrap(), games);
}

#[test]
fn a_huge_row_group_is_read_in_chunks() {
    let (folder, games) = (Folder::new(), games(17_000, 5));
    folder.store("set", Format::Parquet, &games);
    folder.convert(&["set"], "ours.parquet");
    let mut frame = ParquetReader::new(File::open(folder.path("ours.parquet")).unwrap()).finish().unwrap();
    let writer = ParquetWriter::new(File::create(folder.path("theirs.parquet")).unwrap());
    writer
        .with_row_group_size(Some(games.len()))
        .with_data_page_size(Some(20_000))
        .finish(frame.rechunk_mut())
        .unwrap();
    let dataset = Dataset::open(&[folder.path("theirs.parquet")]).unwrap();
    assert_eq!(dataset.chunks().iter().map(|chunk| chunk.games()).collect::<Vec<_>>(), [16_384, 616]);
    assert!(dataset.read_all().unwrap() == games);
}

#[test]
fn merged_matches_keep_their_pairs_apart() {
    let (folder, games) = (Folder::new(), games(6, 10));
    folder.store("a", Format::Parquet, &games);
    folder.store("b", Format::Csv, &games);
    folder.convert(&["a", "b", "a"], "all.parquet");
    let merged = folder.read("all.parquet").unwrap();
    assert!(merged.iter().map(|game| (game.game, game.pair)).eq((0..12).map(|index| (index, Some(index / 2)))));
}

#[test]
fn a_folder_of_datasets_may_hold_other_tables() {
    let folder = Folder::new();
    folder.store("run/one", Format::Parquet, &games(3, 10));
    folder.write("run/ratings.csv", "player,elo\nnet,100\n");
    assert_eq!(folder.read("run").unwrap().len(), 3);
    assert_fails(folder.read("run/ratings.csv"), &["ratings.csv", "`moves`"]);
}

#[test]
fn positions_are_from_the_movers_side() {
    let folder = Folder::new();
    folder.write("a.csv", format!("moves,opening_plies,scores,best_moves,result\n{SHORT},1,_ -20 35 _ _ _ 29997 -29998 29999,_ a2c2 _ _ _ _ _ _ e1e5,1\n"));
    let write =
        |out| convert(&ConvertSettings { positions: true, ..folder.settings(&["a.csv"], out) }, &Context::silent(1));
    write("p.csv").unwrap();
    let text = String::from_utf8(folder.bytes("p.csv")).unwrap();
    let rows: Vec<Vec<_>> = text.lines().map(|line| line.split(',').collect()).collect();
    assert_eq!(rows[0][..13].join(" "), "game ply side fen us them move opening best_move score win_in outcome split");
    assert_eq!(rows[0][13..], loa_eval::linear::feature_names());
    let fen = "1LLLLLL1/l6l/l6l/l6l/l6l/lL5l/l6l/1LL1LLL1 b - - 0 1";
    assert_eq!(
        rows[2][..12],
        ["0", "1", "second", fen, "0x0081818181818100", "0x7e00000000020076", "h5g4", "false", "a2c2", "-20", "", "0"]
    );
    assert_eq!(rows[1][6..9], ["d1b3", "true", ""]);
    assert_eq!(rows[8][9..12], ["", "-2", "0"]);
    assert_eq!(rows[9][9..12], ["", "1", "1"]);

    write("p.parquet").unwrap();
    let frame = ParquetReader::new(File::open(folder.path("p.parquet")).unwrap()).finish().unwrap();
    assert_eq!(frame.column("opening").unwrap().bool().unwrap().sum(), Some(1));
    assert_eq!(frame.column("best_move").unwrap().null_count(), 7);
    let table = NumberTable::open(folder.path("p.parquet"), "outcome", &loa_jobs::Context::silent(3)).unwrap();
    let pieces = ["pieces_us", "pieces_them"].map(|name| table.find(name).unwrap());
    let block = table.read_block(0, &pieces, None).unwrap();
    assert_eq!((block.rows(), block.columns[0][8], block.columns[1][8]), (9, 9.0, 12.0));
}

#[test]
fn the_split_follows_the_moves_and_holds_out_a_twentieth() {
    let games: Vec<_> = games(4000, 40).into_iter().filter(|game| game.moves.len() > 8).collect();
    let held_out = games.iter().filter(|game| is_validation(game)).count() as f64 / games.len() as f64;
    assert!((0.035..0.065).contains(&held_out), "{held_out}");
    assert_eq!(games.iter().map(fingerprint).collect::<HashSet<_>>().len(), games.len());
    let renamed = GameRecord { game: 99, first: "other".into(), ..games[0].clone() };
    assert_eq!(fingerprint(&renamed), fingerprint(&games[0]));
}

#[test]
fn data_frames_have_the_columns_of_the_files() {
    let games = crate::samples::games(12, 30);
    let frame = games_data_frame(&games).unwrap();
    assert_eq!(frame.shape(), (12, 14));
    assert_eq!(frame.column("first").unwrap().str().unwrap().get(3), Some(games[3].first.as_str()));
    let positions = positions_data_frame(&games).unwrap();
    let movers: Vec<_> = games.iter().flat_map(|game| game.positions()).map(|position| Some(position.us().0)).collect();
    assert_eq!(positions.column("us").unwrap().u64().unwrap().iter().collect::<Vec<_>>(), movers);
}

#[test]
fn games_are_read_from_any_index() {
    let folder = Folder::new();
    let games = crate::samples::games(9, 6);
    folder.store("a", Format::Parquet, &games[..4]);
    folder.store("b", Format::Csv, &games[4..]);
    let dataset = Dataset::open(&[folder.path("a"), folder.path("b")]).unwrap();
    for index in 0..=games.len() {
        assert_eq!(dataset.games_from(index as u64).map(Result::unwrap).collect::<Vec<_>>(), games[index..]);
    }
}
