use std::path::{Path, PathBuf};

use loa_jobs::Context;
use loa_records::NumberTable;
use loa_train::{Source, TrainError, TrainSettings};

use crate::app::{App, Usage};

const EXAMPLES: &str = "Examples:
  loa train games --model net --out net.safetensors
  loa train new old --mix 3,1 --init net.safetensors --samples 20M --out next.safetensors
  loa train games --model linear --out linear.toml
  loa train mine.csv --model linear --target result";

/// Fit a net or linear weights to games, or weights to the columns of your own table
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Folders and files of games, or one table with --target
    #[arg(required = true)]
    data: Vec<PathBuf>,
    /// The weights file to write; its checkpoint and metrics go beside it. A table does not need one
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Each DATA's share of the samples, such as 3,1 [default: every position counts the same]
    #[arg(long, value_name = "WEIGHT", value_delimiter = ',', conflicts_with = "target")]
    mix: Vec<f64>,
    /// Stop after this many minutes. The same command resumes
    #[arg(long, value_name = "M", value_parser = loa_jobs::parse_minutes)]
    minutes: Option<f64>,
    #[command(flatten)]
    settings: TrainSettings,
}

pub fn run(mut args: Args, app: &App) -> anyhow::Result<()> {
    args.settings.shipped_init = args.settings.init.as_deref().and_then(crate::shipped::named);
    let context = app.context().for_minutes(args.minutes);
    match (&args.data[..], &args.settings.linear.target, &args.out) {
        ([table], Some(_), out) => {
            let fit = loa_train::fit_table(table, &args.settings, out.as_deref(), &context).map_err(classify)?;
            warn(&fit.warnings, &context);
            app.print(&fit)
        }
        (_, Some(_), _) => Err(Usage("--target fits one table: join the files first".into()).into()),
        (data, None, Some(out)) => train(&args, out, app, &context).map_err(|error| as_table(data).unwrap_or(error)),
        (data, None, None) => {
            Err(as_table(data).unwrap_or_else(|| Usage("--out must name the weights file to write".into()).into()))
        }
    }
}

fn train(args: &Args, out: &Path, app: &App, context: &Context) -> anyhow::Result<()> {
    let sources = Source::mix(&args.data, &args.mix).map_err(classify)?;
    let report = loa_train::train(&sources, &args.settings, out, context).map_err(classify)?.report;
    warn(&report.warnings, context);
    if !report.finished {
        let unfinished = loa_train::unfinished_path(out);
        let note =
            format!("stopped early: the same command resumes. The best weights so far are in {}", unfinished.display());
        context.progress.note(&note);
    }
    app.print(&report)
}

/// The error for someone who gave a table as if it were games.
fn as_table(data: &[PathBuf]) -> Option<anyhow::Error> {
    let table = data.iter().find(|path| NumberTable::is_table(path))?.display();
    Some(anyhow::anyhow!(
        "{table}: it has no `moves` column, so it does not hold games\n\
         hint: to fit a table of your own features, add --model linear --target COLUMN"
    ))
}

fn warn(warnings: &[String], context: &Context) {
    warnings.iter().for_each(|warning| context.progress.note(&format!("warning: {warning}")));
}

fn classify(error: TrainError) -> anyhow::Error {
    match error {
        TrainError::Usage(cause) => Usage(cause).into(),
        other => other.into(),
    }
}
