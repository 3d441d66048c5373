//! The load generator. It starts a server of its own on loopback, and fails if a target is missed.

mod table;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use loa_server_harness::{Client, Server};
use serde::Deserialize;
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};

use crate::table::{MOVE_EVERY, Played, Run};

const DELAY_TARGET: Duration = Duration::from_millis(50);
const MEMORY_TARGET_MB: u64 = 300;

/// Plays many games at once, each with a move every two seconds. Each player has an HTTP connection and a WebSocket.
#[derive(Parser)]
struct Options {
    /// The loa-server binary
    server: PathBuf,
    /// The folder in which to make the database, which should be on a real disk
    #[arg(long, default_value = ".")]
    disk: PathBuf,
    /// How many games are under way at any time
    #[arg(long, default_value_t = 2000, value_parser = clap::value_parser!(u32).range(1..=10_000))]
    games: u32,
    /// How long to measure for
    #[arg(long, default_value_t = 60, value_parser = clap::value_parser!(u64).range(3..=600))]
    seconds: u64,
    /// Kill the server this many times with SIGKILL, in place of measuring
    #[arg(long, conflicts_with = "seconds", value_parser = clap::value_parser!(u32).range(1..=200))]
    kills: Option<u32>,
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let options = Options::parse();
    let descriptors = 4 * u64::from(options.games) + 500;
    ensure!(rlimit::increase_nofile_limit(descriptors)? >= descriptors, "this takes `ulimit -n {descriptors}`");
    let data = tempfile::tempdir_in(&options.disk)?;
    // The generator stands as a proxy, so that each player has an address and is held to the usual limits.
    let flags = format!("--proxy 127.0.0.1 --max-games {descriptors} --max-connections {descriptors}");
    let mut server = Server::start(&[&options.server], data.path(), &flags)?;
    let run = Arc::new(Run::new(server.address));
    let mut tables: JoinSet<_> = (0..options.games).map(|number| table::play(run.clone(), number)).collect();
    let time_limit = Duration::from_secs(60 + options.kills.map_or(options.seconds, |kills| 15 * u64::from(kills)));
    let work = async {
        tokio::select! {
            done = drive(&options, &run, &mut server) => done?,
            Some(ended) = tables.join_next() => drop(ended??),
        }
        run.stop();
        let played: Vec<Vec<Played>> = tables.join_all().await.into_iter().collect::<Result<_>>()?;
        verify(&server, played.iter().flatten()).await
    };
    timeout(time_limit, work).await.context("the run took too long")??;
    if options.kills.is_none() { report(&options, run.take_delays(), &server) } else { Ok(()) }
}

async fn drive(options: &Options, run: &Run, server: &mut Server) -> Result<()> {
    run.wait_until_seated(options.games).await;
    let Some(kills) = options.kills else {
        run.take_delays();
        sleep(Duration::from_secs(options.seconds)).await;
        return Ok(());
    };
    for _ in 0..kills {
        // Each kill comes at a random moment, once the moves are flowing again.
        run.wait_for_moves(options.games as usize / 2).await;
        sleep(MOVE_EVERY.mul_f64(fastrand::f64() / 4.0)).await;
        server.restart()?;
    }
    println!("The server was killed {kills} times under the load of {} games.", options.games);
    Ok(())
}

/// Checks that the server holds exactly the moves that it acknowledged.
async fn verify(server: &Server, played: impl Iterator<Item = &Played>) -> Result<()> {
    #[derive(Deserialize)]
    struct Stored {
        moves: Vec<String>,
    }
    let played: Vec<&Played> = played.collect();
    for (number, games) in played.chunks(1000).enumerate() {
        let mut client = Client::new(server.address).with_header("x-forwarded-for", &format!("192.0.2.{number}"));
        for game in games {
            let stored: Stored = client.get(&format!("/api/games/{}", game.id)).await?.ok()?;
            ensure!(stored.moves == game.moves, "game {} holds {:?}, not {:?}", game.id, stored.moves, game.moves);
        }
    }
    let moves: usize = played.iter().map(|game| game.moves.len()).sum();
    println!("All {moves} acknowledged moves of {} games are there, each once.", played.len());
    Ok(())
}

fn report(options: &Options, mut delays: Vec<Duration>, server: &Server) -> Result<()> {
    ensure!(!delays.is_empty(), "no move reached its opponent");
    delays.sort();
    let within = |share: f64| delays[(delays.len() as f64 * share).ceil() as usize - 1];
    println!("{} games made {} moves in {} s.", options.games, delays.len(), options.seconds);
    println!(
        "From a move's due time to the opponent's WebSocket: median {:.1?}, 99% {:.1?}, 99.9% {:.1?}, slowest {:.1?}.",
        within(0.5),
        within(0.99),
        within(0.999),
        within(1.0)
    );
    let megabytes = peak_kibibytes(server.pid()).context("cannot read the server's memory")? * 1024 / 1_000_000;
    println!("The server's memory peaked at {megabytes} MB.");
    ensure!(within(0.99) <= DELAY_TARGET, "99% of moves should arrive within {DELAY_TARGET:?}");
    ensure!(megabytes < MEMORY_TARGET_MB, "the server should take under {MEMORY_TARGET_MB} MB");
    Ok(())
}

fn peak_kibibytes(pid: u32) -> Option<u64> {
    let status = std::fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.split_whitespace().next()?.parse().ok()
}
