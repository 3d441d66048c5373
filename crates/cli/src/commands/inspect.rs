use loa_eval::Weights;
use loa_records::{InspectSettings, Inspection, WeightsSummary};

use crate::app::App;
use crate::shipped;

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
    let InspectSettings { path, game } = &args.settings;
    if let Some(bytes) = shipped::named(path).filter(|_| game.is_none()) {
        if path.exists() {
            let name = path.display();
            app.context()
                .progress
                .note(&format!("`{name}` means the shipped weights. For the one here, write ./{name}"));
        }
        return app.print(&Inspection::Weights(WeightsSummary::of(&Weights::from_bytes(bytes)?)));
    }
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
