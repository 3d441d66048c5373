//! Opening and saving a game on the page. It is a module of its own, so that playing does not wait for it to load.
#![cfg(target_arch = "wasm32")]

use std::io::Read;
use std::path::Path;

use loa_notation::text::{self, LineCounter};
use loa_notation::{Detail, Notation, Options};
use loa_rules::{Game, GameRecord};
use wasm_bindgen::prelude::*;

/// The most text that a file may hold once it is unpacked.
const MAX_BYTES: usize = 1 << 20;

/// A game as the engine's module takes it.
#[wasm_bindgen(getter_with_clone)]
pub struct Opened {
    /// The FEN of the position where the game began.
    pub start: String,
    /// The rule set.
    pub rules: String,
    /// The moves, as in `b1b3`.
    pub moves: Vec<String>,
}

/// The one game of a file of PGN, SGF or moves, which may be gzipped. It throws the reason if there is none.
#[wasm_bindgen(js_name = readGame)]
pub fn read_game(name: &str, bytes: &[u8]) -> Result<Opened, JsError> {
    let path = Path::new(name);
    let mut text = Vec::new();
    text::decoded(path, bytes).take(MAX_BYTES as u64 + 1).read_to_end(&mut text)?;
    if text.len() > MAX_BYTES {
        return Err(JsError::new("it is too large to be one game"));
    }
    text::check_is_text(&text).map_err(JsError::new)?;

    let options = Options { detail: Detail::Opening, ..Options::default() };
    let mut games = Notation::of(path, &text).games(&text, 0, &options);
    let parsed = games.next().ok_or_else(|| JsError::new("it holds no moves"))?;
    let line_of = |offset| LineCounter::new(&text, 1).line_of(offset);
    let game = parsed.game.map_err(|cause| JsError::new(&format!("line {}: {cause}", line_of(parsed.offset))))?;
    if let Some(second) = games.next() {
        let line = line_of(second.offset);
        return Err(JsError::new(&format!("it has a second game at line {line}, and the page opens one")));
    }
    Ok(Opened {
        start: game.start.position().to_string(),
        rules: game.rules.name().into(),
        moves: game.moves.iter().map(ToString::to_string).collect(),
    })
}

/// A game as the PGN that `loa convert` writes. Its moves are parted by spaces.
#[wasm_bindgen(js_name = writePgn)]
pub fn write_pgn(start: &str, rules: &str, moves: &str, first: String, second: String) -> Result<String, JsError> {
    let mut game = Game::new(start.parse()?, rules.parse()?);
    game.play_text(moves)?;
    let mut text = String::new();
    Notation::Pgn.write(&mut text, &GameRecord { first, second, ..GameRecord::of(&game) });
    Ok(text)
}
