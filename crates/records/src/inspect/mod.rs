//! Saying what a dataset or a game holds.

mod boards;
mod calibration;
mod summary;
mod tally;

use std::fmt;
use std::path::{Path, PathBuf};

use loa_jobs::Context;
use loa_rules::GameRecord;
use serde::{Deserialize, Serialize};

pub use boards::Boards;
pub use summary::DatasetSummary;

use crate::{Batch, Dataset, Error, Reading, Result};

/// What to inspect.
#[derive(Clone, Debug, clap::Args, Serialize, Deserialize)]
pub struct InspectSettings {
    /// A dataset, a folder or file of games, a weights file (.safetensors, .toml or .json), or net or linear for the shipped weights
    pub path: PathBuf,
    /// Show the boards of the game with this number; the first is 0
    #[arg(long, value_name = "N")]
    pub game: Option<u64>,
}

/// What was found.
#[derive(Debug, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Inspection {
    /// Several games.
    Dataset(Box<DatasetSummary>),
    /// One game.
    Game(Box<Boards>),
}

impl fmt::Display for Inspection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Inspection::Dataset(dataset) => dataset.fmt(f),
            Inspection::Game(game) => game.fmt(f),
        }
    }
}

/// Describes what a path holds. A lone file of one game is shown move by move.
pub fn inspect(settings: &InspectSettings, context: &Context) -> Result<Inspection> {
    let path = settings.path.as_path();
    if let Some(number) = settings.game {
        return Ok(Inspection::Game(Boards::of(&find_game(path, number, context)?).into()));
    }
    let (dataset, mut faults) = Dataset::open_leniently(&[path]);
    dataset.tell_notes(context);
    if dataset.games() == 0 && faults.len() <= 1 {
        return Err(faults.pop().unwrap_or_else(|| Error::no_games(path)));
    }
    if dataset.games() == 1 && path.is_file() {
        return Ok(Inspection::Game(Boards::of(&find_game(path, None, context)?).into()));
    }
    Ok(Inspection::Dataset(Box::new(DatasetSummary::of(&dataset, faults, context)?)))
}

/// The first game with this number, or the first of all. Faults are passed over if they are in other games.
fn find_game(path: &Path, number: impl Into<Option<u64>>, context: &Context) -> Result<GameRecord> {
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
    let dataset = Dataset::open(&[path])?;
    dataset.tell_notes(context);
    let search = |batch: Batch| {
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
                path,
                format!("none of its {games} has the number {}; the first is 0", number.unwrap_or(0)),
            ))
        }
    }
}
