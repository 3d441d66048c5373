//! Saying what a dataset or a game holds.

mod boards;
mod calibration;
mod continuations;
mod summary;
mod tally;

use std::fmt;
use std::path::{Path, PathBuf};

use loa_jobs::Context;
use loa_rules::{Game, GameRecord, Position, Rules, Start};
use serde::{Deserialize, Serialize};

pub use boards::Boards;
pub use continuations::Continuations;
pub use summary::DatasetSummary;

use crate::{Dataset, Error, GameBatch, LeftOut, Reading, Result};

/// What to inspect.
#[derive(Clone, Debug, clap::Args, Serialize, Deserialize)]
pub struct InspectSettings {
    /// Datasets, folders or files of games; or one weights file (.safetensors, .toml or .json), or net or linear for the shipped weights
    #[arg(id = "path", value_name = "PATH", required = true)]
    pub paths: Vec<PathBuf>,
    /// Show the boards of the game with this number; the first is 0
    #[arg(long, value_name = "N")]
    pub game: Option<u64>,
    /// List what was played after these moves, by any order of moves and in any symmetry. Give "" for the first move
    #[arg(long, value_name = "MOVES", conflicts_with = "game")]
    pub moves: Option<String>,
    /// The position that --moves start from: standard, scrambled or a FEN [default: standard]
    #[arg(long, alias = "start", value_name = "FEN", conflicts_with = "game")]
    pub fen: Option<Start>,
}

impl InspectSettings {
    /// The position whose continuations are asked for, if any are.
    pub fn position(&self) -> Result<Option<Position>> {
        if self.moves.is_none() && self.fen.is_none() {
            return Ok(None);
        }
        let mut game = Game::new(self.fen.unwrap_or_default(), Rules::Standard);
        game.play_text(self.moves.as_deref().unwrap_or_default()).map_err(|error| Error::Moves(error.to_string()))?;
        if game.position().is_finished() {
            return Err(Error::Moves("they end the game by a connection, so nothing can be played next".into()));
        }
        Ok(Some(*game.position()))
    }
}

/// What was found.
#[derive(Debug, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Inspection {
    /// Several games.
    Dataset(Box<DatasetSummary>),
    /// One game.
    Game(Box<Boards>),
    /// What was played in one position.
    Position(Box<Continuations>),
}

impl Inspection {
    /// What could not be read, and is in none of the figures.
    pub fn left_out(&self) -> Option<&LeftOut> {
        match self {
            Inspection::Dataset(dataset) => Some(&dataset.left_out),
            Inspection::Game(_) => None,
            Inspection::Position(continuations) => Some(&continuations.left_out),
        }
    }
}

impl fmt::Display for Inspection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Inspection::Dataset(dataset) => dataset.fmt(f),
            Inspection::Game(game) => game.fmt(f),
            Inspection::Position(continuations) => continuations.fmt(f),
        }
    }
}

/// Describes what some paths hold. A lone file of one game is shown move by move.
pub fn inspect(settings: &InspectSettings, context: &Context) -> Result<Inspection> {
    let paths = &settings.paths[..];
    let position = settings.position()?;
    if let Some(number) = settings.game {
        return Ok(Inspection::Game(Boards::of(&find_game(paths, number, context)?).into()));
    }
    let (dataset, mut faults) = Dataset::open_leniently(paths);
    dataset.tell_notes(context);
    if dataset.games() == 0 && faults.len() <= 1 {
        return Err(faults.pop().unwrap_or_else(|| Error::no_games(first(paths))));
    }
    if let Some(position) = position {
        return Ok(Inspection::Position(Continuations::of(position, &dataset, faults, context)?.into()));
    }
    if dataset.games() == 1 && matches!(paths, [path] if path.is_file()) {
        return Ok(Inspection::Game(Boards::of(&find_game(paths, None, context)?).into()));
    }
    Ok(Inspection::Dataset(Box::new(DatasetSummary::of(&dataset, faults, context)?)))
}

fn first(paths: &[PathBuf]) -> &Path {
    paths.first().map_or(Path::new(""), PathBuf::as_path)
}

/// The first game with this number, or the first of all. Faults are passed over if they are in other games.
fn find_game(paths: &[PathBuf], number: impl Into<Option<u64>>, context: &Context) -> Result<GameRecord> {
    enum End {
        Found(Box<GameRecord>),
        Failed(Error),
    }
    impl From<Error> for End {
        fn from(error: Error) -> End {
            End::Failed(error)
        }
    }

    let number = number.into();
    let dataset = Dataset::open(paths)?;
    dataset.tell_notes(context);
    let search = |batch: GameBatch| {
        let game = batch.games.into_iter().find(|game| number.is_none_or(|number| game.game == number));
        (game, batch.skipped.into_iter().next())
    };
    let mut fault = None;
    let end = dataset.scan(Reading { skip_invalid: true, ..Reading::default() }, context, search, |(game, skipped)| {
        fault = fault.take().or(skipped);
        game.map_or(Ok(()), |game| Err(End::Found(Box::new(game))))
    });
    match (end, fault) {
        (Err(End::Found(game)), _) => Ok(*game),
        (Err(End::Failed(error)), _) | (Ok(()), Some((error, _))) => Err(error),
        (Ok(()), None) => {
            let games = loa_wording::counted(dataset.games(), "game");
            Err(Error::file(
                first(paths),
                format!("none of its {games} has the number {}; the first is 0", number.unwrap_or(0)),
            ))
        }
    }
}
