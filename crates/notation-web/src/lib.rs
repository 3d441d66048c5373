//! Opening and saving games on the page. It is a module of its own, so that playing does not wait for it to load.
#![cfg(target_arch = "wasm32")]

use std::io::Read;
use std::path::Path;

use loa_notation::table::Table;
use loa_notation::text::{self, LineCounter};
use loa_notation::{Detail, GameFault, Notation, Options, Parsed};
use loa_rules::{Game, GameRecord, GameResult};
use wasm_bindgen::prelude::*;

/// The most bytes that a file may hold, packed or unpacked.
const MAX_BYTES: usize = 16 << 20;
/// How many of a file's games are read.
const MAX_GAMES: usize = 500;

/// One game of a file.
#[wasm_bindgen(getter_with_clone)]
#[derive(Clone)]
pub struct Entry {
    /// The FEN of the position where the game began.
    pub start: String,
    /// The rule set.
    pub rules: String,
    /// The moves, as in `b1b3`.
    pub moves: Vec<String>,
    /// The first player's name, or nothing.
    pub first: String,
    /// The second player's name, or nothing.
    pub second: String,
    /// 1, 0 or -1 for the first player, if the game is finished.
    pub result: Option<i8>,
    /// Why it ended.
    pub ending: String,
}

impl From<GameRecord> for Entry {
    fn from(game: GameRecord) -> Self {
        Entry {
            start: game.start.position().to_string(),
            rules: game.rules.name().into(),
            moves: game.moves.iter().map(ToString::to_string).collect(),
            first: game.first,
            second: game.second,
            result: game.result.map(|result| result as i8),
            ending: game.ending.name().into(),
        }
    }
}

/// What a file holds.
#[wasm_bindgen(getter_with_clone)]
#[derive(Default)]
pub struct Contents {
    /// The games that can be read.
    pub games: Vec<Entry>,
    /// What is wrong with each of the others.
    pub faults: Vec<String>,
    /// Whether the file has more games than were read.
    #[wasm_bindgen(js_name = hasMore)]
    pub has_more: bool,
}

/// The size of the largest file that can be read.
#[wasm_bindgen(js_name = maxBytes)]
pub fn max_bytes() -> usize {
    MAX_BYTES
}

/// The first games of a file of PGN, SGF, CSV or moves, which may be gzipped.
#[wasm_bindgen(js_name = readGames)]
pub fn read_games(name: &str, bytes: &[u8]) -> Result<Contents, JsError> {
    let path = Path::new(name);
    let text = text_of(path, bytes)?;
    let options = Options { detail: Detail::WithoutLabels, ..Options::default() };
    let games = match Table::of(path, &text, Vec::new())? {
        Some(table) => table.first_games(&text, MAX_GAMES + 1, options),
        None => first_games(Notation::of(path, &text), &text, MAX_GAMES + 1, options),
    };

    let mut contents = Contents { has_more: games.len() > MAX_GAMES, ..Contents::default() };
    for game in games.into_iter().take(MAX_GAMES) {
        match game {
            Ok(game) => contents.games.push(game.into()),
            Err(fault) => contents.faults.push(fault.to_string()),
        }
    }
    Ok(contents)
}

fn first_games(notation: Notation, text: &[u8], count: usize, strict: Options) -> Vec<Result<GameRecord, GameFault>> {
    let lenient = Options { detail: Detail::Opening, ..strict };
    let readings = notation.games(text, 0, &strict).zip(notation.games(text, 0, &lenient));
    let mut lines = LineCounter::new(text, 1);
    let games = readings.take(count).map(|(strict, lenient)| {
        let Parsed { offset, game, .. } = finished_or_not(strict, lenient);
        game.map_err(|cause| GameFault { place: format!("line {}", lines.line_of(offset)), cause })
    });
    games.collect()
}

fn text_of(path: &Path, bytes: &[u8]) -> Result<Vec<u8>, JsError> {
    let too_large = || JsError::new(&format!("it is too large: the page opens up to {} MiB", MAX_BYTES >> 20));
    if ["parquet", "pq"].contains(&text::extension(path).as_str()) {
        return Err(JsError::new(
            "the page does not open Parquet\nhint: `loa convert FILE --out games.pgn` makes it PGN",
        ));
    }
    if bytes.len() > MAX_BYTES {
        return Err(too_large());
    }
    let mut text = Vec::new();
    text::decoded(path, bytes).take(MAX_BYTES as u64 + 1).read_to_end(&mut text)?;
    if text.len() > MAX_BYTES {
        return Err(too_large());
    }
    text::check_is_text(&text).map_err(JsError::new)?;
    Ok(text)
}

/// A game that is still under way needs no closing `*`. One with a result must also be clear about who won.
fn finished_or_not(strict: Parsed, lenient: Parsed) -> Parsed {
    let is_under_way = lenient.game.as_ref().is_ok_and(|game| game.result.is_none());
    if is_under_way { lenient } else { strict }
}

/// A game as the PGN that `loa convert` writes. Its moves are parted by spaces.
#[wasm_bindgen(js_name = writePgn)]
pub fn write_pgn(
    start: &str,
    rules: &str,
    moves: &str,
    first: String,
    second: String,
    result: Option<i8>,
    ending: Option<String>,
) -> Result<String, JsError> {
    let mut game = Game::new(start.parse()?, rules.parse()?);
    game.play_text(moves)?;
    let mut record = GameRecord { first, second, ..GameRecord::of(&game) };
    if let Some((result, ending)) = result.zip(ending) {
        record.result = GameResult::from_sign(result.into());
        record.ending = ending.parse()?;
    }
    let mut text = String::new();
    Notation::Pgn.write(&mut text, &record);
    Ok(text)
}
