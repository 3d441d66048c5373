use std::path::PathBuf;

use crate::app::App;

/// Run one task of a job array that `loa run` submitted
#[derive(clap::Args)]
#[command(hide = true, after_help = "Examples:\n  loa run-task runs/cluster/slurm/games-003 5")]
pub struct Args {
    /// The array's folder, under the run's slurm/
    folder: PathBuf,
    /// The task's number
    task: u32,
}

pub fn run(args: Args, app: &App) -> anyhow::Result<()> {
    let finished = loa_pipeline::run_task(&args.folder, args.task, app.context())?;
    anyhow::ensure!(finished, "the task was cancelled, pre-empted or out of time");
    Ok(())
}
