use std::fmt;
use std::path::Path;

use loa_eval::{Weights, WeightsSummary};
use loa_records::{InspectSettings, Inspection};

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

#[derive(serde::Serialize)]
#[serde(tag = "kind", rename = "weights")]
struct WeightsReport {
    #[serde(flatten)]
    summary: WeightsSummary,
}

impl fmt::Display for WeightsReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.summary.fmt(f)
    }
}

pub fn run(args: Args, app: &App) -> anyhow::Result<()> {
    if args.settings.game.is_none()
        && let Some(weights) = named_weights(&args.settings.path, app)?
    {
        return app.print(&WeightsReport { summary: WeightsSummary::of(&weights) });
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

/// The weights that `path` names, unless it names games.
fn named_weights(path: &Path, app: &App) -> anyhow::Result<Option<Weights>> {
    if let Some(bytes) = shipped::named(path) {
        if path.exists() {
            let note = format!("`{0}` means the shipped weights. For the one here, write ./{0}", path.display());
            app.context().progress.note(&note);
        }
        return Ok(Some(Weights::from_bytes(bytes)?));
    }
    let is_weights = ["safetensors", "toml", "json"].contains(&loa_notation::text::extension(path).as_str());
    Ok(is_weights.then(|| Weights::load(path)).transpose()?)
}
