use loa_arena::{MatchEnd, TuneSettings, Tuner};
use loa_pipeline::{play_match, recall};
use loa_records::{DatasetWriter, stored_settings};
use loa_referee::PlayerSpec;

use super::arena::{Output, classified};
use crate::app::App;
use crate::shipped::judge;

const EXAMPLES: &str = "\
Examples:
  loa tune net --out runs/search
  loa tune mine.toml --weights --nodes 2000
  loa tune ugi:./engine --param Aggression=0..100:10 --param Contempt

A player with no limit of its own gets a clock of 0.2+0.002. The same command with the same --out resumes.";

/// Tune search parameters, linear weights or an engine's options by playing (SPSA)
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The player, WHO[,key=value]..., with the values to start from
    player: PlayerSpec,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    settings: TuneSettings,
}

pub fn run(Args { player, output, mut settings }: Args, app: &App) -> anyhow::Result<()> {
    let (entrants, context) = output.prepare(&[player], &settings.conditions, app)?;
    let _book = super::arena::book_of_tables(&mut settings.conditions, &context)?;
    let mut tuner = Tuner::new(&entrants[0], Some(&judge()?), &settings).map_err(classified)?;
    let folder = output.folder("tune")?;
    let games_folder = folder.join("games");
    tuner.check_folder(&folder, stored_settings(&games_folder)?.is_some(), &context.overwrite)?;

    let mut games = DatasetWriter::open_over(&games_folder, tuner.identity(), output.format, None, &context.overwrite)?;
    recall(&games, u64::MAX, &context, |earlier| {
        tuner.recall(earlier);
        Ok(())
    })?;
    tuner.play(&mut games, &context)?;
    let mut summary = tuner.save(&folder)?;

    // Longer tuning gives other values, so each length has a match of its own.
    let match_folder = folder.join(format!("match-{}", summary.pairs));
    let play = |closing| play_match(closing, &match_folder, output.format, &context);
    summary.closing_match = tuner.closing_match()?.map(play).transpose()?;
    let is_cut_short = summary.closing_match.as_ref().is_some_and(|closing| closing.finish == Some(MatchEnd::Stopped));
    output.tell(&folder, summary.finished && !is_cut_short, &context);
    app.print(&summary)
}
