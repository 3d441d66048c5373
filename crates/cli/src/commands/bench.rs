use std::fmt;
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use anyhow::ensure;
use loa_engine::{Classic, Limits, SearchSettings, Searcher};
use loa_eval::{Linear, Weights};
use loa_jobs::Context;
use loa_records::Format;
use loa_referee::{Entrant, PlayerSpec};
use loa_rules::{Game, Position, perft};
use loa_selfplay::{SelfplaySettings, SelfplaySummary};
use loa_train::{Source, TrainSettings};
use serde::Serialize;

use crate::app::{App, Usage};
use crate::shipped::WEIGHTS;

/// Every fourth position of this game is searched.
const GAME: &str = "c8e6 h4f6 e1f2 h2f4 b8d6 h3f5 b1e4 h5e5 g1d4 h6e3 d1d5 h7f7";
const SIGNATURE_DEPTH: u32 = 11;
const NODES_PER_POSITION: u64 = 1_000_000;
const TIMED_GAMES: u64 = 600;
const TRAINING_GAMES: u64 = 8000;
const SAMPLES: u64 = 2_000_000;

/// Time each hot path on one thread, and print a node count that changes only when the search does
#[derive(clap::Args)]
#[command(after_help = "Example:\n  loa bench --simd avx2")]
pub struct Args {
    /// The weights to search and play with
    #[arg(long, value_name = "P", default_value = "net")]
    player: PlayerSpec,
    /// Print the node count alone
    #[arg(long)]
    signature: bool,
}

#[derive(Serialize)]
struct Figures {
    /// The nodes of fixed-depth searches. They use the classic distance, so that new weights do not change the count.
    nodes: u64,
    #[serde(flatten)]
    speeds: Option<Speeds>,
}

#[derive(Serialize)]
struct Speeds {
    simd: &'static str,
    perft_leaves_per_second: f64,
    search_nodes_per_second: f64,
    linear_nodes_per_second: f64,
    classic_nodes_per_second: f64,
    selfplay_positions_per_second: f64,
    selfplay_nodes_per_move: f64,
    reading_positions_per_second: f64,
    training_positions_per_second: f64,
}

pub fn run(args: Args, app: &App) -> anyhow::Result<()> {
    let nodes = search_all(&Linear::classic_distance().into(), &Limits::depth(SIGNATURE_DEPTH))?;
    let speeds = if args.signature { None } else { Some(measure(&app.entrant(&args.player)?, app.context())?) };
    app.print(&Figures { nodes, speeds })
}

fn measure(player: &Entrant, context: &Context) -> anyhow::Result<Speeds> {
    let context = &Context { threads: 1, ..context.clone() };
    let weights = player.weights().ok_or_else(|| Usage("--player must be net, linear or a weights file".into()))?;
    let limits = Limits { nodes: Some(NODES_PER_POSITION), ..Limits::default() };
    let folder = tempfile::tempdir()?;

    let selfplay = play(player, TIMED_GAMES, &folder.path().join("timed"), context)?;
    let shallow = Entrant::resolve(&"linear,depth=1".parse()?, &WEIGHTS)?;
    let games = folder.path().join("games");
    play(&shallow, TRAINING_GAMES, &games, context)?;
    let sources = [Source { paths: vec![games], weight: 1.0 }];
    let training = TrainSettings { samples: Some(SAMPLES), ..TrainSettings::default() };
    let trained = loa_train::train(&sources, &training, &folder.path().join("net"), context)?;
    ensure!(trained.report.finished, "stopped before the benchmark was complete");

    let classic =
        || Classic { width: 50 }.search(&Game::default(), &Limits::depth(5), &AtomicBool::new(false), &mut |_| {});
    Ok(Speeds {
        simd: loa_rules::simd::level_name(),
        perft_leaves_per_second: per_second(|| Ok(perft(&Position::STANDARD, 6)))?,
        search_nodes_per_second: per_second(|| search_all(weights, &limits))?,
        linear_nodes_per_second: per_second(|| search_all(&Weights::from_bytes(WEIGHTS.linear)?, &limits))?,
        classic_nodes_per_second: per_second(|| Ok(classic().nodes))?,
        selfplay_positions_per_second: selfplay.positions_per_second,
        selfplay_nodes_per_move: selfplay.nodes_per_move,
        reading_positions_per_second: per_second(|| Ok(loa_train::read_samples(&sources, &training, context)?))?,
        training_positions_per_second: trained.report.positions_per_second,
    })
}

fn play(player: &Entrant, games: u64, out: &Path, context: &Context) -> anyhow::Result<SelfplaySummary> {
    let settings = SelfplaySettings { games, ..Default::default() };
    let summary = loa_pipeline::play_itself(player, &settings, out, Format::Parquet, context)?;
    ensure!(summary.finished, "stopped before the benchmark was complete");
    Ok(summary)
}

fn per_second(count: impl FnOnce() -> anyhow::Result<u64>) -> anyhow::Result<f64> {
    let started = Instant::now();
    Ok(count()? as f64 / started.elapsed().as_secs_f64())
}

/// The nodes searched in all the positions.
fn search_all(weights: &Weights, limits: &Limits) -> anyhow::Result<u64> {
    let mut game = Game::default();
    let mut searcher = Searcher::new(weights.clone(), SearchSettings::default());
    let mut nodes = 0;
    for moves in GAME.split(' ').collect::<Vec<_>>().chunks(4) {
        game.play_text(&moves.join(" "))?;
        nodes += searcher.search(&game, limits, &AtomicBool::new(false), &mut |_| {}).nodes;
    }
    Ok(nodes)
}

impl fmt::Display for Figures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(speeds) = &self.speeds {
            writeln!(f, "one thread, {}", speeds.simd)?;
            let selfplay = format!("positions/s at {:.0} nodes a move", speeds.selfplay_nodes_per_move);
            for (name, rate, units) in [
                ("perft 6", speeds.perft_leaves_per_second, "leaves/s"),
                ("search", speeds.search_nodes_per_second, "nodes/s"),
                ("linear search", speeds.linear_nodes_per_second, "nodes/s"),
                ("classic search", speeds.classic_nodes_per_second, "nodes/s"),
                ("self-play", speeds.selfplay_positions_per_second, &selfplay),
                ("reading games", speeds.reading_positions_per_second, "positions/s"),
                ("net training", speeds.training_positions_per_second, "positions/s"),
            ] {
                writeln!(f, "{name:<15}{:>14} {units}", indicatif::HumanCount(rate as u64).to_string())?;
            }
        }
        writeln!(f, "{} nodes", self.nodes)
    }
}
