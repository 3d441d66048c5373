//! `loa analyze --fen`.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use loa_analysis::{Horizon, PositionAnalysis, PositionQuestion, analyze_position};
use loa_engine::api::Verdict;
use loa_referee::Entrant;
use loa_rules::Game;

use super::Args;
use crate::app::{App, Usage};
use crate::progress::say;

pub(super) fn run(args: &Args, entrant: &Entrant, app: &App) -> anyhow::Result<()> {
    let game = game(args)?;
    let solve = args.solve.map(|plies| plies.map_or(Horizon::Open, Horizon::Plies));
    let question = PositionQuestion { lines: args.lines.into(), solve };
    // A terminal shows the whole analysis and redraws it. A log gets a line for each depth.
    let screen = ProgressBar::no_length().with_style(ProgressStyle::with_template("{msg}")?);
    screen.enable_steady_tick(Duration::from_millis(100));
    let mut show = |analysis: &PositionAnalysis| {
        if screen.is_hidden() { say(&analysis.headline()) } else { screen.set_message(analysis.to_string()) }
    };
    let analysis = analyze_position(entrant, &game, question, app.context().stop.flag(), &mut show);
    screen.finish_and_clear();
    app.print(&analysis?)
}

fn game(args: &Args) -> Result<Game, Usage> {
    let mut game = Game::new(args.fen.unwrap_or_default(), args.rules);
    game.play_text(&args.moves.join(" ")).map_err(|error| Usage(format!("--moves, {error}")))?;
    let Some(Verdict { winner, reason }) = Verdict::of(&game) else { return Ok(game) };
    let result = winner.map_or("it is drawn".into(), |side| format!("the {side} player has won"));
    Err(Usage(format!(
        "the game is over after these moves: {result} ({})\nhint: leave out the last move",
        reason.name().replace('_', " ")
    )))
}
