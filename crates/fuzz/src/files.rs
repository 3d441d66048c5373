//! What users save in files.

use std::io::Read;
use std::path::{Path, PathBuf};

use loa_engine::Levels;
use loa_eval::Weights;
use loa_notation::book::BookReader;
use loa_notation::table::Table;
use loa_notation::text::decoded;
use loa_notation::{Notation, Options};
use loa_records::{Dataset, NumberTable, is_fen_list, read_fen_list};
use loa_referee::{GameSettings, Openings};
use loa_rules::{Game, GameRecord, Position};

thread_local! {
    static SCRATCH: tempfile::TempDir = tempfile::tempdir().unwrap();
}

pub fn scratch_path(name: &str) -> PathBuf {
    SCRATCH.with(|folder| folder.path().join(name))
}

pub fn saved_as(name: &str, bytes: &[u8]) -> PathBuf {
    let path = scratch_path(name);
    std::fs::write(&path, bytes).unwrap();
    path
}

/// Every game that is read is legal, and so are its best moves.
fn read_games(path: &Path) -> Option<Vec<GameRecord>> {
    let games = Dataset::open(&[path]).and_then(|dataset| dataset.read_all()).ok()?;
    for game in &games {
        game.replay().unwrap();
    }
    Some(games)
}

/// Games are counted as they are read, are legal, and read back the same from what is written of them.
pub fn pgn_and_sgf(bytes: &[u8]) {
    let options = Options::default();
    for notation in [Notation::Pgn, Notation::Sgf, Notation::List] {
        let games: Vec<_> = notation.games(bytes, 0, &options).collect();
        assert_eq!(games.len(), notation.starts(bytes).len());
        for game in games.into_iter().filter_map(|parsed| parsed.game.ok()) {
            game.replay().unwrap();
            let mut text = String::new();
            notation.write(&mut text, &game);
            let again = notation.games(text.as_bytes(), 0, &options).next().unwrap().game.unwrap();
            assert_eq!((again.start, again.moves, again.result), (game.start, game.moves, game.result));
        }
    }
}

/// A book gives only unfinished games, within its limit of plies, and a list of FENs only unfinished positions.
pub fn books(bytes: &[u8]) {
    for (name, plies) in [("book.txt", None), ("book.epd", Some(3)), ("book.pgn", Some(3))] {
        let check = |game: Game| assert!(game.outcome().is_none() && game.moves().len() <= plies.unwrap_or(usize::MAX));
        let _ = BookReader { model: Game::default(), plies }.read(name.as_ref(), bytes, check);
    }
    let path = saved_as("positions.txt", bytes);
    if is_fen_list(&path) {
        assert!(
            read_fen_list(&path).iter().flat_map(|list| &list.positions).all(|start| !start.position().is_finished())
        );
    }
}

/// Tables with a row for each game or each move, plain or gzipped, give the same games from memory as from a file.
pub fn tables(bytes: &[u8]) {
    const MAX_TEXT_BYTES: u64 = 1 << 28;
    let path = saved_as(if bytes.starts_with(&[0x1f, 0x8b]) { "games.csv.gz" } else { "games.csv" }, bytes);
    let mut text = Vec::new();
    let is_decoded = decoded(&path, bytes).take(MAX_TEXT_BYTES).read_to_end(&mut text).is_ok();
    let table = Table::of_csv(&text, Vec::new()).ok().filter(|_| is_decoded);
    let from_memory = table.map(|table| table.first_games(&text, usize::MAX, Options::default()));
    if let Some(from_file) = read_games(&path) {
        assert_eq!(from_memory.unwrap().into_iter().map(Result::unwrap).collect::<Vec<_>>(), from_file);
    }
}

/// Lists of moves, of games, of openings and of numbers.
pub fn lists(bytes: &[u8]) {
    let path = saved_as("list.txt", bytes);
    read_games(&path);
    if let Ok(book) = Openings::read(&path, &GameSettings::default(), 1, None) {
        assert!(book.get(0).unwrap().outcome().is_none());
    }
    if let Ok(table) = NumberTable::open(saved_as("table.csv", bytes), "result", &loa_jobs::Context::silent(1))
        && let Ok(result) = table.find("result")
    {
        let blocks = (0..table.block_count()).filter_map(|index| table.read_block(index, &[result], None).ok());
        assert!(blocks.flat_map(|block| block.columns).flatten().all(f64::is_finite));
    }
}

/// Weights that load evaluate without overflow, and are written as they were read.
pub fn weights(bytes: &[u8]) {
    if let Ok(weights) = Weights::from_bytes(bytes) {
        let again = Weights::from_bytes(&weights.to_bytes()).unwrap();
        let position = Position::STANDARD.play("b8d6".parse().unwrap());
        assert_eq!(again.evaluate(&position), weights.evaluate(&position));
        assert_eq!(again.provenance(), weights.provenance());
    }
    if let Ok(levels) = Levels::from_json(&String::from_utf8_lossy(bytes)) {
        assert!(levels.iter().all(|level| levels.get(&level.name).is_ok()));
    }
}
