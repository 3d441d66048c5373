//! Fits a weight to each numeric column of a user's own table.

use std::path::{Path, PathBuf};
use std::time::Instant;

use loa_jobs::{Context, hash_file};
use loa_records::Table;
use loa_rules::Score;

use super::pass::log_loss;
use super::standard_errors::standard_errors;
use super::table_fit::read_weights;
use super::table_rows::{HELD_OUT_EVERY, Selection, TableRows};
use super::{FittedWeight, Start, TableFit, newton};
use crate::job::{Job, Opened};
use crate::training::{identity, on_threads};
use crate::{LinearSettings, TrainError, TrainSettings};

pub(super) const DEFAULT_SCALE: f64 = Score::PER_LOGIT as f64;
const INTERCEPT: &str = "intercept";
/// A pass takes time as the square of this.
const MAX_FEATURES: usize = 1000;
/// The columns of `loa convert --positions` that are not features. Several give the outcome away.
const POSITION_COLUMNS: [&str; 11] =
    ["game", "ply", "side", "fen", "us", "them", "move", "score", "win_in", "outcome", "split"];
/// Rounding to integers deserves a warning when it adds this much to the loss.
const COARSE_ROUNDING: f64 = 1e-3;

/// Fits the table at `path` to the column `settings.linear.target`, and writes the weights to `out` if there is one.
pub fn fit_table(
    path: &Path,
    settings: &TrainSettings,
    out: Option<&Path>,
    context: &Context,
) -> Result<TableFit, TrainError> {
    settings.check()?;
    let Some(out) = out else { return on_threads(context, || fit(path, settings, context)) };
    let inputs: Vec<PathBuf> = [path.to_owned()].into_iter().chain(settings.init.clone()).collect();
    let identity = identity(settings, hash_file(path)?.into(), settings.init.as_deref().map(hash_file).transpose()?);
    match Job::open(out, identity, &inputs)? {
        Opened::Finished(fit) => Ok(fit),
        Opened::ToDo(job, _) => {
            let fit = on_threads(context, || fit(path, settings, context))?;
            job.finish(fit.to_toml().as_bytes(), &fit)?;
            Ok(fit)
        }
    }
}

fn fit(path: &Path, settings: &TrainSettings, context: &Context) -> Result<TableFit, TrainError> {
    let started = Instant::now();
    let Some(target) = &settings.linear.target else {
        return Err(TrainError::Usage("a table needs --target, to name the column of outcomes".into()));
    };
    let scale = settings.linear.scale.unwrap_or(DEFAULT_SCALE);
    let table = Table::open(path, target)?;
    let columns = Columns::choose(&table, table.find(target)?, &settings.linear)?;
    columns.check(&table).map_err(|cause| TrainError::input(&[path], cause))?;
    let start = columns.start(&table, settings, scale)?;
    let rows = TableRows::new(&table, &columns.read, columns.has_intercept, columns.game)?;

    context.progress.begin("fitting", "fits", 0, 2);
    let solution = newton::fit(&rows, &start, None)?;
    let errors = standard_errors(&rows, &solution)?;
    context.progress.advance(1);
    let trial = newton::fit(&rows.only(Selection::Training), &start, Some(&solution.weights))?;
    context.progress.end();

    let held_out = rows.only(Selection::HeldOut);
    let rounded: Vec<_> = trial.weights.iter().map(|weight| (weight * scale).round() / scale).collect();
    let (validation_loss, quantised_validation_loss) =
        (log_loss(&held_out, &trial.weights)?, log_loss(&held_out, &rounded)?);
    if solution.covariance.is_none() || !validation_loss.is_finite() {
        return Err(TrainError::input(
            &[path],
            "its numbers are too large to fit; divide the largest columns by a constant",
        ));
    }
    let mut warnings = solution.warnings;
    if quantised_validation_loss > validation_loss + COARSE_ROUNDING {
        warnings.push(format!("integers at a scale of {scale} are too coarse for these columns; raise --scale"));
    }
    let weights = start.names.into_iter().zip(solution.weights).zip(errors).map(|((name, weight), standard_error)| {
        FittedWeight { name, weight, standard_error, integer: (weight * scale).round() as i64 }
    });
    Ok(TableFit {
        weights: weights.collect(),
        scale,
        rows: table.rows() as u64,
        signed_outcomes: rows.is_signed,
        by_game: rows.game.is_some(),
        ignored: columns.ignored,
        validation_loss,
        quantised_validation_loss,
        positions_per_second: table.rows() as f64 / started.elapsed().as_secs_f64(),
        warnings,
    })
}

/// What each column of a table is for.
struct Columns {
    /// The features, then the outcome.
    read: Vec<usize>,
    has_intercept: bool,
    game: Option<usize>,
    ignored: Vec<String>,
}

impl Columns {
    fn choose(table: &Table, target: usize, settings: &LinearSettings) -> Result<Self, TrainError> {
        let mut has_intercept = table.find(INTERCEPT).is_err();
        let mut dropped = vec![target];
        for name in &settings.drop {
            match table.find(name) {
                Err(_) if name.trim().eq_ignore_ascii_case(INTERCEPT) => has_intercept = false,
                column => dropped.push(column?),
            }
        }
        let is_ours = ["fen", "us", "them", "win_in"].iter().all(|name| table.find(name).is_ok());
        let reserved = if is_ours { &POSITION_COLUMNS[..] } else { &POSITION_COLUMNS[..1] };
        let reserved: Vec<_> = reserved.iter().filter_map(|name| table.find(name).ok()).collect();
        let (ignored, mut read): (Vec<_>, Vec<_>) = (0..table.names().len())
            .filter(|column| !dropped.contains(column))
            .partition(|column| table.is_text(*column) || reserved.contains(column));
        read.push(target);
        let ignored = ignored.into_iter().map(|column| table.names()[column].clone()).collect();
        let game = table.find("game").ok().filter(|column| !dropped.contains(column));
        Ok(Self { read, has_intercept, game, ignored })
    }

    fn features(&self) -> &[usize] {
        &self.read[..self.read.len() - 1]
    }

    fn check(&self, table: &Table) -> Result<(), String> {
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

    fn start(&self, table: &Table, settings: &TrainSettings, scale: f64) -> Result<Start, TrainError> {
        let mut names: Vec<_> = self.features().iter().map(|&column| table.names()[column].clone()).collect();
        let mut free: Vec<_> = (0..names.len()).collect();
        if self.has_intercept {
            // It goes first, so that a column that never changes is the redundant one.
            free.insert(0, names.len());
            names.push(INTERCEPT.into());
        }
        let position = |name: &str| names.iter().position(|known| known.to_lowercase() == name.trim().to_lowercase());
        let mut given = vec![None; names.len()];
        let init = settings.init.as_deref().map(|path| read_weights(path, scale)).transpose()?.unwrap_or_default();
        for (feature, weight) in init.iter().filter_map(|(name, weight)| Some((position(name)?, *weight))) {
            given[feature] = Some(weight);
        }
        Start::new(names.clone(), &given, free, (&settings.linear, scale), |name| {
            position(name).ok_or_else(|| {
                let nearest = loa_rules::nearest_name(name, &names).map_or("", String::as_str);
                TrainError::Usage(format!(
                    "--freeze: `{name}` is not a feature of the table; the nearest is `{nearest}`"
                ))
            })
        })
    }
}
