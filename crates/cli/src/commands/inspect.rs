use std::fmt;
use std::path::Path;

use loa_eval::{Weights, WeightsSummary};
use loa_records::InspectSettings;

use crate::app::{App, Usage};
use crate::shipped;

/// Describe a dataset, a game or a weights file, or list what was played in a position
#[derive(clap::Args)]
#[command(after_help = "Examples:
  loa inspect games/
  loa inspect games/ --game 7
  loa inspect games/ --moves 'b1b3 a2c2'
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
    let position = args.settings.position().map_err(|error| Usage(error.to_string()))?;
    if args.settings.game.is_none()
        && position.is_none()
        && let [path] = &args.settings.paths[..]
        && let Some(weights) = named_weights(path, app)?
    {
        return app.print(&WeightsReport { summary: WeightsSummary::of(&weights) });
    }
    let inspection = loa_records::inspect(&args.settings, app.context())?;
    app.print(&inspection)?;
    if let Some(left_out) = inspection.left_out()
        && let Some(fault) = left_out.damaged.iter().chain(&left_out.invalid).next()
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
