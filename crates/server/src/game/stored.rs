//! How the rules' own types are written in the database.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A game is its start, rules and moves, and is judged afresh each time that it is read.
pub mod board {
    use loa_rules::{Game, Rules, Start};

    use super::*;

    #[derive(Serialize, Deserialize)]
    struct Stored {
        start: Start,
        rules: Rules,
        ply_limit: usize,
        moves: String,
    }

    pub fn serialize<S: Serializer>(game: &Game, serializer: S) -> Result<S::Ok, S::Error> {
        let moves = game.moves().iter().map(ToString::to_string).collect::<Vec<_>>().join(" ");
        Stored { start: game.start(), rules: game.rules(), ply_limit: game.ply_limit(), moves }.serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Game, D::Error> {
        let stored = Stored::deserialize(deserializer)?;
        let mut game = Game::new(stored.start, stored.rules).with_ply_limit(stored.ply_limit);
        game.play_text(&stored.moves).map_err(D::Error::custom)?;
        Ok(game)
    }
}

/// An outcome is its result, as 1, 0 or -1, and its ending.
pub mod outcome {
    use loa_rules::{Ending, GameResult, Outcome};

    use super::*;

    pub fn serialize<S: Serializer>(outcome: &Option<Outcome>, serializer: S) -> Result<S::Ok, S::Error> {
        outcome.map(|outcome| (outcome.result as i8, outcome.ending)).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Outcome>, D::Error> {
        let Some((sign, ending)) = Option::<(i64, Ending)>::deserialize(deserializer)? else { return Ok(None) };
        let result = GameResult::from_sign(sign).ok_or_else(|| D::Error::custom("a result is 1, 0 or -1"))?;
        Ok(Some(Outcome { result, ending }))
    }
}
