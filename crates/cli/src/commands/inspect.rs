use loa_records::{InspectSettings, Inspection};

use crate::app::App;

/// Describe a dataset, a game or a weights file
#[derive(clap::Args)]
#[command(after_help = "Examples:
  loa inspect games/
  loa inspect games/ --game 7
  loa inspect best.safetensors")]
pub struct Args {
    #[command(flatten)]
    settings: InspectSettings,
}

pub fn run(args: Args, app: &App) -> anyhow::Result<()> {
    let inspection = loa_records::inspect(&args.settings, app.context())?;
    app.print(&inspection)?;
    if let Inspection::Dataset(dataset) = inspection
        && let Some(fault) = dataset.losses.damaged.iter().chain(&dataset.losses.invalid).next()
    {
        anyhow::bail!(
            "{fault}\nhint: the report leaves out what it lists; `loa convert --skip-invalid` keeps the rest"
        );
    }
    Ok(())
}
