use std::path::Path;

use loa_notation::text::extension;
use loa_records::ConvertSettings;

use crate::app::{App, Usage};

/// Import, export or merge games, write their positions as a table, or import a net that was trained elsewhere
#[derive(clap::Args)]
#[command(after_help = "Examples:
  loa convert downloads/ --out club.parquet --skip-invalid
  loa convert games/ --positions --legal-moves --out positions.csv
  loa convert floats.safetensors --out mine.safetensors")]
pub struct Args {
    #[command(flatten)]
    settings: ConvertSettings,
}

pub fn run(Args { settings }: Args, app: &App) -> anyhow::Result<()> {
    let is_net = |path: &Path| extension(path) == "safetensors";
    match &settings.games[..] {
        [floats] if is_net(floats) && is_net(&settings.out) && !settings.positions => {
            app.print(&loa_train::import_net(floats, &settings.out, app.overwrite())?)
        }
        inputs if inputs.iter().any(|input| is_net(input)) => {
            let message = "a net is imported by itself, as in `loa convert floats.safetensors --out mine.safetensors`";
            Err(Usage(message.into()).into())
        }
        _ => {
            settings.check().map_err(|error| Usage(error.to_string()))?;
            app.print(&loa_records::convert(&settings, app.context())?)
        }
    }
}
