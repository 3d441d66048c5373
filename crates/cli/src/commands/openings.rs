use std::fmt;
use std::path::PathBuf;

use anyhow::Context;
use loa_jobs::{Origin, read_text};
use loa_notation::book::Style;
use loa_referee::{Entrant, GameSettings, Openings, PlayerSpec};
use loa_rules::{Rules, Start};

use super::relabel::Judging;
use crate::app::App;

/// More than the largest book that this command writes.
const MAX_BYTES: u64 = 256 << 20;

const EXAMPLES: &str = "\
Examples:
  loa openings --count 5000 --out book.txt
  loa openings --start scrambled --judge linear,depth=4 --out eggs.txt";

/// Write a book of distinct, balanced openings, which self-play never visits, for `loa arena --openings`
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The text file to write. If it ends in .epd or .fen, each line is a FEN, as cutegames needs
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// How many openings to write
    #[arg(long, value_name = "N", default_value_t = 2000, value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    count: u64,
    /// The player that judges their balance, limited by depth or nodes
    #[arg(long, value_name = "P", default_value = "net,nodes=2000")]
    judge: PlayerSpec,
    /// The seed of the random moves
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// Where the openings start: standard, scrambled or the FEN of an unfinished game
    #[arg(long, default_value_t)]
    start: Start,
    /// The rule set that the openings are judged under
    #[arg(long, default_value_t)]
    rules: Rules,
    #[command(flatten)]
    judging: Judging,
}

#[derive(serde::Serialize)]
struct WrittenBook {
    openings: u64,
    out: String,
}

impl fmt::Display for WrittenBook {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} openings in {}", self.openings, self.out)
    }
}

pub fn run(args: Args, app: &App) -> anyhow::Result<()> {
    let judge = app.entrant(&args.judge)?;
    let overwrite = app.overwrite().reading(judge.files());
    let file = overwrite.create(&args.out, || Origin::own_if(earlier_lines(&args, &judge).is_some()))?;
    loa_records::check_outside_datasets(&args.out)?;

    let settings = GameSettings { start: args.start, rules: args.rules, ..args.judging.settings() };
    let openings = Openings::generated(&settings, args.seed, Some(&judge))?;
    let lines = openings
        .to_lines(args.count, Style::of(&args.out), app.context())?
        .context("stopped, and nothing was written")?;
    // Only the openings themselves show whether the earlier book has been edited.
    let is_extended = || earlier_lines(&args, &judge).is_some_and(|earlier| lines.starts_with(&earlier));
    let other = Origin::Other("it holds openings that the new book lacks".into());
    overwrite.check(&args.out, || if is_extended() { Origin::ThisJob } else { other })?;
    file.finish(header(&args, &judge, args.count) + &lines)?;
    app.print(&WrittenBook { openings: args.count, out: args.out.display().to_string() })
}

/// The comments that record the job.
fn header(args: &Args, judge: &Entrant, count: u64) -> String {
    let Args { judge: spec, seed, start, rules, .. } = args;
    let command =
        format!("loa openings --count {count} --seed {seed} --judge '{spec}' --start '{start}' --rules {rules}");
    let weights = judge.identity()["weights"].as_str().map(|hash| format!("# The judge's weights: {hash}\n"));
    format!("# Lines of Action openings, version 1\n# {command}\n{}", weights.unwrap_or_default())
}

/// The openings of a book, if this job wrote it with the same or a smaller count.
fn earlier_lines(args: &Args, judge: &Entrant) -> Option<String> {
    let text = read_text(&args.out, MAX_BYTES).ok()?;
    let (_, from_count) = text.split_once("--count ")?;
    let count = from_count.split(' ').next()?.parse().ok().filter(|&count| count <= args.count)?;
    text.strip_prefix(&header(args, judge, count)).map(String::from)
}
