//! The game as the original's numbered list, written and read.

use std::path::Path;

use loa_jobs::Context;
use loa_records::{Dataset, Reading};
use loa_rules::{Game, GameRecord, Start};

use super::text::digits;

/// Each round on a line, after an empty one, with a space after every move.
pub fn of(game: &Game) -> String {
    let mut text = String::new();
    let turns = game.start().position().side().index()..;
    for (turn, (position, &mv)) in turns.zip(game.positions().iter().zip(game.moves())) {
        if turn.is_multiple_of(2) || text.is_empty() {
            text += &format!("\n{}{} ", turn / 2 + 1, if turn.is_multiple_of(2) { "." } else { "..." });
        }
        text += &(digits(position, mv) + " ");
    }
    text + "\n"
}

/// Replaces an earlier list of one game, and no other file.
pub fn save(game: &Game, path: &Path) -> Result<(), String> {
    const MAX_BYTES: u64 = 1 << 20;
    let is_list = |text: String| {
        let is_all_moves = text.replace("pass", "").chars().all(|c| c.is_ascii_digit() || ".-* \r\n".contains(c));
        is_all_moves && matches!(text.split_whitespace().next(), None | Some("1." | "1..."))
    };
    if path.exists() && !(path.is_file() && loa_jobs::read_text(path, MAX_BYTES).is_ok_and(is_list)) {
        return Err(format!("{} exists and is not a list, so it was left alone. Choose another name.", path.display()));
    }
    loa_jobs::write_whole(path, of(game)).map_err(|error| error.to_string())
}

/// `game` with all the moves of a file played on, or else why they cannot be.
pub fn played_on(game: &Game, path: &Path) -> Result<Game, String> {
    let here = Start::try_from(*game.position()).map_err(|error| error.to_string())?;
    let record = only_game(path, Reading { start: here, rules: game.rules(), ..Reading::default() })?;
    if record.start != here {
        return Err(format!("{} starts elsewhere: open it with `loa play --start '{}'`", path.display(), record.start));
    }
    let mut longer = game.clone();
    longer.play_all(&record.moves).map_err(|error| format!("{}: {error}", path.display()))?;
    Ok(longer)
}

fn only_game(path: &Path, reading: Reading) -> Result<GameRecord, String> {
    let dataset = Dataset::open(&[path]).map_err(|error| error.summary())?;
    if dataset.games() > 1 {
        return Err(format!("{} holds {} games, and x plays one", path.display(), dataset.games()));
    }
    let mut games = Vec::new();
    let keep = |batch| {
        games.extend(batch);
        Ok::<_, loa_records::Error>(())
    };
    dataset.scan(reading, &Context::silent(1), |batch| batch.games, keep).map_err(|error| error.summary())?;
    games.pop().ok_or_else(|| format!("{} holds no game", path.display()))
}
