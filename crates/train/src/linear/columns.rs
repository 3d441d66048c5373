//! Which columns of a user's table are features, and what is known of their weights.

use loa_records::NumberTable;

use super::Prior;
use super::table_fit::read_weights;
use crate::{LinearSettings, TrainError, TrainSettings};

/// One game in this many is held out, or one stretch of rows.
pub(super) const HELD_OUT_EVERY: u64 = 10;
const INTERCEPT: &str = "intercept";
/// A pass takes time as the square of this.
const MAX_FEATURES: usize = 1000;
/// The columns of `loa convert --positions` that are not features. Several give the outcome away.
const POSITION_COLUMNS: [&str; 13] =
    ["game", "ply", "side", "fen", "us", "them", "move", "opening", "best_move", "score", "win_in", "outcome", "split"];
/// What tables call the column that says which game a row is from, in letters alone and best first.
const GAME_NAMES: [&str; 10] =
    ["game", "gameid", "gameindex", "gameidx", "gamenumber", "gamenum", "gameno", "gamenr", "gid", "matchid"];
/// The same for columns that only number the rows.
const ROW_NAMES: [&str; 8] = ["id", "index", "idx", "row", "rowid", "rownumber", "positionid", "posid"];

/// What each column of a table is for.
pub(super) struct Columns {
    /// The features, then the outcome.
    pub read: Vec<usize>,
    pub has_intercept: bool,
    pub game: Option<usize>,
    pub split: Option<usize>,
    pub ignored: Vec<String>,
}

impl Columns {
    pub fn choose(table: &NumberTable, target: usize, settings: &LinearSettings) -> Result<Self, TrainError> {
        let is_ours = ["fen", "us", "them", "win_in"].iter().all(|name| table.find(name).is_ok());
        // Our own table has a constant among its features.
        let mut has_intercept = !is_ours && table.find(INTERCEPT).is_err();
        let mut dropped = vec![target];
        for name in &settings.drop {
            match table.find(name) {
                Err(_) if name.trim().eq_ignore_ascii_case(INTERCEPT) => has_intercept = false,
                column => dropped.push(column?),
            }
        }
        let reserved = if is_ours { &POSITION_COLUMNS[..] } else { &[] };
        let reserved: Vec<_> = reserved.iter().filter_map(|name| table.find(name).ok()).collect();
        let kept = || (0..table.names().len()).filter(|column| !dropped.contains(column));
        let (ignored, mut read): (Vec<_>, Vec<_>) = kept().partition(|&column| {
            table.is_text(column) || reserved.contains(&column) || is_identifier(&table.names()[column])
        });
        read.push(target);
        let ignored = ignored.into_iter().map(|column| table.names()[column].clone()).collect();
        let named = |name: &str| kept().find(|&column| letters(&table.names()[column]) == name);
        let game = GAME_NAMES.into_iter().find_map(named);
        let split = named("split");
        Ok(Self { read, has_intercept, game, split, ignored })
    }

    pub fn target(&self) -> usize {
        self.read[self.read.len() - 1]
    }

    fn features(&self) -> &[usize] {
        &self.read[..self.read.len() - 1]
    }

    pub fn check(&self, table: &NumberTable) -> Result<(), String> {
        let (rows, features) = (table.rows(), self.features().len());
        match features {
            0 => Err("it has no column of numbers to fit besides the outcome".into()),
            _ if features > MAX_FEATURES => {
                Err(format!("it has {features} features, and the limit is {MAX_FEATURES}; --drop some"))
            }
            _ if rows < HELD_OUT_EVERY as usize || rows <= features + 1 => Err(format!(
                "{rows} rows are too few: a fit needs at least {HELD_OUT_EVERY}, and more rows than weights"
            )),
            _ => Ok(()),
        }
    }

    pub fn start(&self, table: &NumberTable, settings: &TrainSettings, scale: f64) -> Result<Prior, TrainError> {
        let mut names: Vec<_> = self.features().iter().map(|&column| table.names()[column].clone()).collect();
        let mut free: Vec<_> = (0..names.len()).collect();
        if self.has_intercept {
            // It goes first, so that a column that never changes is the redundant one.
            free.insert(0, names.len());
            names.push(INTERCEPT.into());
        }
        let position = |name: &str| names.iter().position(|known| known.to_lowercase() == name.trim().to_lowercase());
        let mut given = vec![None; names.len()];
        let init = settings
            .init
            .as_deref()
            .map(|path| read_weights(path, settings.shipped_init, scale))
            .transpose()?
            .unwrap_or_default();
        for (feature, weight) in init.iter().filter_map(|(name, weight)| Some((position(name)?, *weight))) {
            given[feature] = Some(weight);
        }
        Prior::new(names.clone(), &given, free, (&settings.linear, scale), |name| {
            position(name).ok_or_else(|| {
                let nearest = loa_wording::nearest_name(name, &names);
                let hint = nearest.map(|nearest| format!("; the nearest is `{nearest}`")).unwrap_or_default();
                TrainError::Usage(format!("--freeze: `{name}` is not a feature of the table{hint}"))
            })
        })
    }
}

/// Whether a column's name says that its numbers only identify something, as `game_id` and `PlayerID` do.
fn is_identifier(name: &str) -> bool {
    let ends_in_id = name.ends_with("Id")
        || name.strip_suffix("ID").is_some_and(|rest| rest.ends_with(char::is_lowercase))
        || name.to_lowercase().strip_suffix("id").is_some_and(|rest| rest.ends_with(['_', '-', ' ', '.']));
    ends_in_id || GAME_NAMES.iter().chain(&ROW_NAMES).any(|known| *known == letters(name))
}

/// `Game #` is `game`, and `Game-ID` is `gameid`.
fn letters(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
