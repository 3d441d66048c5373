use std::path::{Path, PathBuf};

use loa_arena::{MatchSummary, Pentanomial};
use loa_jobs::{Origin, Receipt};
use loa_pipeline::{Error, ListFormat, RatingList, RatingSettings};
use loa_records::Dataset;

use super::arena::classified;
use crate::app::{App, Usage};

const EXAMPLES: &str = "\
Examples:
  loa elo runs/arena-1 runs/arena-2 --anchor classic
  loa elo runs --anchor classic=1000 --anchor old=1850 --out ratings.html
  loa elo runs/default runs/wide --out runs.html
  loa elo --counts 34,54,63,64,75 --sprt 0,5

Given the folders of training runs, the page also compares their Elo and their losses by CPU time.";

/// Rate the players of saved games, write a rating list, or work out a match from its five counts
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Folders or files of games, or the folders of runs
    #[arg(required_unless_present = "counts")]
    games: Vec<PathBuf>,
    /// How many pairs gave the first player 0, 0.5, 1, 1.5 and 2 points
    #[arg(long, value_name = "N0,N1,N2,N3,N4", conflicts_with_all = ["games", "player", "anchor", "out"], allow_hyphen_values = true)]
    counts: Option<Pentanomial>,
    /// Also write the rating list to this .html or .csv file, or bring it up to date
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    settings: RatingSettings,
}

pub fn run(args: Args, app: &App) -> anyhow::Result<()> {
    match (args.counts, &args.out) {
        (Some(counts), _) => app.print(&MatchSummary::of_counts(counts, args.settings.sprt.test())),
        (None, None) => app.print(&rate(Dataset::open(&args.games)?, &args, app)?),
        (None, Some(out)) => app.print(&write_list(out, &args, app)?),
    }
}

fn rate(dataset: Dataset, args: &Args, app: &App) -> anyhow::Result<RatingList> {
    dataset.tell_notes(app.context());
    RatingList::of(dataset, &args.games, &args.settings, app.context()).map_err(|error| match error {
        Error::Arena(error) => classified(error),
        other => other.into(),
    })
}

/// Writes the list, over an earlier one unless that was edited.
fn write_list(out: &Path, args: &Args, app: &App) -> anyhow::Result<RatingList> {
    let name = out.file_name().and_then(|name| name.to_str());
    let (Some(name), Some(format)) = (name, ListFormat::of(out)) else {
        return Err(Usage(format!("--out {}: end the name in .html or .csv", out.display())).into());
    };
    loa_records::check_outside_datasets(out)?;
    let receipt = Receipt::open(out.parent().unwrap_or(Path::new("")), "elo")?;
    let origin = receipt.origin(name).unwrap_or(Origin::Unknown);
    let dataset = match origin {
        Origin::ThisJob | Origin::Edited => Dataset::open_around(&args.games, out)?,
        _ => Dataset::open(&args.games)?,
    };
    app.overwrite().reading(dataset.files()).check(out, || origin)?;
    let list = rate(dataset, args, app)?;
    receipt.write(&[(name, list.to_bytes(format))])?;
    app.context().progress.note(&format!("The rating list is in {}.", out.display()));
    Ok(list)
}
