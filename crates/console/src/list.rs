//! The game as the original's numbered list, written and read.

use std::path::Path;

use loa_jobs::{Context, Origin, Overwrite, read_text};
use loa_records::{Dataset, Reading};
use loa_rules::{Game, GameRecord, Start};

use crate::text::digits;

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

/// Saves lists. The job is one game, so a list replaces an earlier one of that game and no other file.
pub struct Saver {
    overwrite: Overwrite,
    /// The lists saved of this game, which may hold moves that were taken back since.
    saved: Vec<String>,
}

impl Saver {
    pub fn new(overwrite: Overwrite) -> Self {
        Self { overwrite, saved: Vec::new() }
    }

    pub fn next_game(&mut self) {
        self.saved.clear();
    }

    pub fn save(&mut self, game: &Game, path: &Path) -> Result<(), String> {
        const MAX_BYTES: u64 = 1 << 20;
        let list = of(game);
        let is_of_this_game = |earlier: String| self.saved.contains(&earlier) || list.starts_with(earlier.trim_end());
        let origin = || {
            if read_text(path, MAX_BYTES).is_ok_and(is_of_this_game) {
                Origin::ThisJob
            } else {
                Origin::Other("it is not a list of this game".into())
            }
        };
        let written = self.overwrite.create(path, origin).and_then(|file| file.finish(&list));
        written.map_err(|error| {
            let cause = error.cause.to_string();
            let cause = cause.lines().next().unwrap_or_default();
            format!("{} was left alone: {cause}. Choose another name.", path.display())
        })?;
        self.saved.push(list);
        Ok(())
    }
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
