//! Games to read, and ways to read them.

use loa_notation::text::LineCounter;
use loa_notation::{Notation, Options};
use loa_rules::GameRecord;

/// The shortest game there is. The first player wins.
pub const SHORT: &str = "d1b3 h5g4 b1b4 g4g1 b4e7 a3c1 b3e6 h3f1 e1e5";
/// Its last move connects both sides.
pub const DOUBLE: &str = "f1h3 a6c8 f8h6 a3c1 b8b6 a2a6 g8c8 a6c8 d8a5 c8e8 g1d4 a4d4 a5a7 d4b4 b1b4 e8d7 a7d7 h2g2 \
    d1f3 c1e1 f3h5 g2h1 d7f5 h7f5 h3f5 h1h5 f5h5 e1c3 b4c5 c3c5 h5g4 h4h6 g4f5 h6g5 f5c5";
/// The first player can only pass.
pub const BLOCKED: &str = "6lL/6ll/8/8/8/8/ll6/Ll6 w";
/// Scrambled Eggs as Boardspace and AbstractPlay colour it.
pub const OTHER_EGGS: &str = "1LlLlLl1/l6L/L6l/l6L/L6l/l6L/L6l/1lLlLlL1 w";

/// The games of a file with this name and text, or the first fault with its line.
pub fn parse(name: &str, text: impl AsRef<[u8]>) -> Result<Vec<GameRecord>, String> {
    let text = text.as_ref();
    let notation = Notation::of(name.as_ref(), text);
    let options = Options::default();
    let games: Vec<_> = notation.games(text, 0, &options).collect();
    assert_eq!(games.len(), notation.starts(text).len());
    let line = |offset| LineCounter::new(text, 1).line_of(offset);
    games
        .into_iter()
        .map(|parsed| parsed.game.map_err(|cause| format!("line {}: {cause}", line(parsed.offset))))
        .collect()
}

#[track_caller]
pub fn one(name: &str, text: impl AsRef<[u8]>) -> GameRecord {
    let games = parse(name, &text).unwrap_or_else(|cause| panic!("{cause}, in {}", text.as_ref().escape_ascii()));
    let [game] = games.try_into().unwrap();
    game
}

pub fn moves(game: &GameRecord) -> String {
    game.moves.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
}

#[track_caller]
pub fn assert_fails<T: std::fmt::Debug>(outcome: Result<T, String>, phrases: &[&str]) {
    let message = outcome.unwrap_err();
    for phrase in phrases {
        assert!(message.contains(phrase), "`{phrase}` is not in: {message}");
    }
}
