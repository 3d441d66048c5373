use std::path::PathBuf;

use loa_analysis::{GameSource, RelabelSettings, relabel, relabel_identity};
use loa_jobs::{Context, SinkError};
use loa_pipeline::searched_positions;
use loa_records::{Dataset, DatasetWriter};
use loa_referee::{Entrant, GameSettings, PlayerError, PlayerSpec};
use loa_rules::GameRecord;

use super::selfplay::{Saving, tell_if_nothing_is_new};
use crate::app::{App, Usage};

const EXAMPLES: &str = "\
Examples:
  loa relabel downloads/*.pgn --out labelled
  loa relabel old-games --player best.safetensors,soft_nodes=2000 --out new-games

A player with no limit of its own gets soft_nodes=5000. The same command resumes.";

/// Copy games into a new dataset, with a player's score and best move for every position
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Datasets, folders or files of games, in any format
    #[arg(value_name = "GAMES", required = true)]
    games: Vec<PathBuf>,
    /// Who gives the scores, as WHO[,key=value]...
    #[arg(long, value_name = "P", default_value = "net")]
    player: PlayerSpec,
    /// The new dataset's folder
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    saving: Saving,
    #[command(flatten)]
    settings: RelabelSettings,
    #[command(flatten)]
    judging: Judging,
}

/// The flags of the commands in which a player only scores positions.
#[derive(clap::Args)]
pub(super) struct Judging {
    /// How many seconds an outside engine has to start, and to answer after its own time limit
    #[arg(long, value_name = "SECONDS", default_value_t = GameSettings::USUAL_TIMEOUT.as_secs_f64(),
          value_parser = GameSettings::parse_timeout)]
    timeout: f64,
}

impl Judging {
    pub fn entrant(&self, spec: &PlayerSpec, app: &App) -> Result<Entrant, PlayerError> {
        Ok(app.entrant(spec)?.with_timeout(&self.settings()))
    }

    /// The usual settings, with this timeout.
    pub fn settings(&self) -> GameSettings {
        GameSettings { timeout: self.timeout, ..Default::default() }
    }
}

pub fn run(args: Args, app: &App) -> anyhow::Result<()> {
    let context = app.context().for_minutes(args.saving.minutes);
    let entrant = args.judging.entrant(&args.player, app)?;
    // A dataset inside an input folder would be read as input on resuming.
    let out = std::path::absolute(&args.out)?;
    if let Some(input) =
        args.games.iter().find(|input| out.ancestors().any(|above| loa_jobs::is_same_file(above, input)))
    {
        return Err(
            Usage(format!("--out is, or is inside, the input {}; use a folder outside it", input.display())).into()
        );
    }
    let source = Stored::open(&args.games, &context)?;
    let identity = relabel_identity(&entrant, &args.settings, &source.0.identity()?);
    let overwrite = context.overwrite.reading(entrant.files()).reading(source.0.files());
    let mut games = DatasetWriter::open_over(&args.out, identity, args.saving.format, None, &overwrite)?;
    let earlier = searched_positions(&games, &context)?;
    let mut summary = relabel(&entrant, &args.settings, &source, &mut games, &context)?;
    summary.positions += earlier;
    tell_if_nothing_is_new(&summary, &context);
    app.print(&summary)
}

/// The games on the disk, read a chunk at a time.
pub(super) struct Stored(pub Dataset);

impl Stored {
    pub fn open(paths: &[PathBuf], context: &Context) -> loa_records::Result<Self> {
        let dataset = Dataset::open(paths)?;
        dataset.tell_notes(context);
        Ok(Self(dataset))
    }
}

impl GameSource for Stored {
    fn count(&self) -> u64 {
        self.0.games()
    }

    fn games_from(&self, index: u64) -> Box<dyn Iterator<Item = Result<GameRecord, SinkError>> + '_> {
        let chunks = self.0.chunks();
        // Pairs are numbered within one match, so those of several would be confused in one dataset.
        let keeps_pairs = chunks.iter().all(|chunk| chunk.source() == chunks[0].source());
        Box::new(self.0.games_from(index).map(move |game| {
            let game = game?;
            Ok(GameRecord { pair: game.pair.filter(|_| keeps_pairs), ..game })
        }))
    }
}
