//! The `position` command.

use loa_rules::{Game, Position, Rules, Start};

use super::first_word;

/// Appends the `position` line of a game.
pub fn write_position(game: &Game, text: &mut String) {
    match game.start() {
        Start::STANDARD => text.push_str("position startpos"),
        start => text.push_str(&format!("position fen {}", start.position())),
    }
    if !game.moves().is_empty() {
        text.push_str(" moves");
    }
    for mv in game.moves() {
        text.push(' ');
        text.extend(mv.text().map(char::from));
    }
    text.push('\n');
}

/// What a `position` line describes.
pub(super) enum Setup {
    Game(Game),
    /// A FEN in which a side is connected. No game starts there, but a runner may still ask who won.
    Finished(Position),
}

/// Reads what follows the word `position`.
pub(super) fn read_position(text: &str, rules: Rules, ply_limit: usize) -> Result<Setup, String> {
    let (start, moves) = text.split_once("moves").unwrap_or((text, ""));
    let position = match first_word(start) {
        ("startpos", "") => Position::STANDARD,
        ("fen", fen) => fen.parse::<Position>().map_err(|error| error.to_string())?,
        _ => return Err("write `position startpos` or `position fen FEN`, then `moves` and any moves".into()),
    };
    match Start::try_from(position) {
        Ok(start) => {
            let mut game = Game::new(start, rules).with_ply_limit(ply_limit);
            game.play_text(moves).map_err(|error| error.to_string())?;
            Ok(Setup::Game(game))
        }
        Err(_) if moves.trim().is_empty() => Ok(Setup::Finished(position)),
        Err(error) => Err(error.to_string()),
    }
}
