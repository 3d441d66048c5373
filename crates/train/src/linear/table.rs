//! Fits a weight to each numeric column of a user's own table.

use std::path::{Path, PathBuf};
use std::time::Instant;

use loa_jobs::{Context, hash_bytes, hash_file};
use loa_records::NumberTable;

use super::columns::Columns;
use super::pass::{largest_logit, log_loss};
use super::standard_errors::standard_errors;
use super::table_fit::DEFAULT_SCALE;
use super::table_rows::{SelectedColumns, TableRows};
use super::{FittedWeight, TableFit, newton};
use crate::identity::settle;
use crate::job::{Job, Opened};
use crate::training::on_threads;
use crate::{TrainError, TrainSettings};

/// Rounding to integers deserves a warning when it adds this much to the loss, and moves some row's logit this far.
const COARSE_LOSS: f64 = 1e-3;
const COARSE_LOGITS: f64 = 0.1;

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
    let hash_init = |path| settings.shipped_init.map_or_else(|| hash_file(path), |bytes| Ok(hash_bytes(bytes)));
    let init_hash = settings.init.as_deref().map(hash_init).transpose()?;
    let (_, identity) = settle(settings, out, NumberTable::identity(path)?.into(), init_hash);
    match Job::open(out, identity, &inputs, context)? {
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
    let table = NumberTable::open(path, target, context)?;
    let columns = Columns::choose(&table, table.find(target)?, &settings.linear)?;
    columns.check(&table).map_err(|cause| TrainError::input(&[path], cause))?;
    let start = columns.start(&table, settings, scale)?;
    let rows = TableRows::new(&table, &columns)?;

    context.progress.begin("fitting", "fits", 0, 2);
    let solution = newton::fit(&rows, &start, None)?;
    let errors = standard_errors(&rows, &solution)?;
    context.progress.advance(1);
    let trial = newton::fit(&rows.only(SelectedColumns::Training), &start, Some(&solution.weights))?;
    context.progress.end();

    let held_out = rows.only(SelectedColumns::HeldOut);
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
    // The trial fit would be no fair match for an --init that was fitted to the held-out rows too.
    warnings.extend(start.warn_if_worse(&solution.weights, COARSE_LOSS, |weights| log_loss(&held_out, weights))?);
    warnings.extend(rows.unused_split());
    let rounding: Vec<_> = rounded.iter().zip(&trial.weights).map(|(rounded, weight)| rounded - weight).collect();
    if quantised_validation_loss > validation_loss + COARSE_LOSS && largest_logit(&held_out, &rounding)? > COARSE_LOGITS
    {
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
        ignored: columns.ignored.clone(),
        validation_loss,
        quantised_validation_loss,
        positions_per_second: table.rows() as f64 / started.elapsed().as_secs_f64(),
        warnings,
    })
}
