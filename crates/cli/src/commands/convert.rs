use loa_records::ConvertSettings;

use crate::app::{App, Usage};

/// Import, export or merge games, or write their positions as a table
#[derive(clap::Args)]
#[command(after_help = "Examples:
  loa convert downloads/ --out club.parquet --skip-invalid
  loa convert games/ --positions --out positions.csv")]
pub struct Args {
    #[command(flatten)]
    settings: ConvertSettings,
}

pub fn run(args: Args, app: &App) -> anyhow::Result<()> {
    args.settings.check().map_err(|error| Usage(error.to_string()))?;
    app.print(&loa_records::convert(&args.settings, app.context())?)
}
