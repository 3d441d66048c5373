use std::fmt;
use std::ops::ControlFlow;

use loa_rules::{Position, Start, perft};

use crate::app::App;

/// Count the lines of play from a position, to check a move generator
#[derive(clap::Args)]
#[command(after_help = "Example:\n  loa perft 5 --start scrambled")]
pub struct Args {
    /// How many plies each line has
    #[arg(value_parser = clap::value_parser!(u32).range(..=11))]
    depth: u32,
    /// The position to count from: standard, scrambled or a FEN
    #[arg(long, default_value_t)]
    start: Start,
}

#[derive(serde::Serialize)]
struct Count {
    nodes: u64,
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.nodes)
    }
}

pub fn run(args: Args, app: &App) -> anyhow::Result<()> {
    // Each thread's piece of work is at most this deep, which takes under a second, so that Ctrl-C is prompt.
    const PIECE_DEPTH: u32 = 5;
    const MAX_SPLIT: u32 = 4;
    let split = args.depth.saturating_sub(PIECE_DEPTH).clamp(args.depth.min(1), MAX_SPLIT);
    let children =
        |position: &Position| position.legal_moves().into_iter().map(|mv| position.play(mv)).collect::<Vec<_>>();
    let roots = (0..split).fold(vec![args.start.position()], |roots, _| roots.iter().flat_map(children).collect());

    let context = app.context();
    let mut nodes = 0;
    context.progress.begin("perft", "branches", 0, roots.len() as u64);
    let finish = loa_jobs::run_in_order(
        0..roots.len() as u64,
        context,
        || anyhow::Ok(()),
        |(), index| Ok(Some(perft(&roots[index as usize], args.depth - split))),
        |_, lines| {
            nodes += lines;
            context.progress.advance(1);
            Ok(ControlFlow::Continue(()))
        },
    )?;
    context.progress.end();
    anyhow::ensure!(finish == loa_jobs::Finish::Complete, "stopped before the count was complete");
    app.print(&Count { nodes })
}
