use std::fmt;
use std::path::PathBuf;

use anyhow::Context;
use loa_referee::{Entrant, GameSettings, Openings, PlayerSpec, Who};
use loa_rules::{Rules, Start};

use crate::app::{App, Usage};
use crate::shipped::WEIGHTS;

const EXAMPLES: &str = "\
Examples:
  loa openings --count 5000 --out book.txt
  loa openings --start scrambled --judge linear,depth=4 --out eggs.txt";

/// Write a book of distinct, balanced openings, which self-play never visits, for `loa arena --openings`
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The text file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// How many openings
    #[arg(long, value_name = "N", default_value_t = 2000, value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    count: u64,
    /// The player that judges their balance, limited by depth or nodes
    #[arg(long, value_name = "P", default_value = "net,nodes=2000")]
    judge: PlayerSpec,
    /// The seed of the random moves
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// standard, scrambled or the FEN of an unfinished game
    #[arg(long, default_value_t)]
    start: Start,
    /// standard or olympiad
    #[arg(long, default_value_t)]
    rules: Rules,
}

#[derive(serde::Serialize)]
struct Written {
    openings: u64,
    out: String,
}

impl fmt::Display for Written {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} openings in {}", self.openings, self.out)
    }
}

pub fn run(args: Args, app: &App) -> anyhow::Result<()> {
    let Args { out, count, judge: spec, seed, start, rules } = args;
    if matches!(spec.who(), Who::File(weights) if loa_jobs::is_same_file(weights, &out)) {
        return Err(Usage(format!("{} is the judge's own file; use another --out", out.display())).into());
    }
    let judge = Entrant::resolve(&spec, &WEIGHTS)?;
    let openings = Openings::generated(&GameSettings { start, rules, ..Default::default() }, seed, Some(&judge))?;
    let lines = openings.to_lines(count, app.context())?.context("stopped, and nothing was written")?;
    let command =
        format!("loa openings --count {count} --seed {seed} --judge '{spec}' --start '{start}' --rules {rules}");
    let weights = judge.identity()["weights"].as_str().map(|hash| format!("# The judge's weights: {hash}\n"));
    let header = format!("# Lines of Action openings, version 1\n# {command}\n{}", weights.unwrap_or_default());
    loa_jobs::write_whole(&out, header + &lines)?;
    app.print(&Written { openings: count, out: out.display().to_string() })
}
