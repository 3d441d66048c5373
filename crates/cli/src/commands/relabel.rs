use std::fmt;
use std::path::PathBuf;

use anyhow::ensure;
use loa_analysis::{Positions, RelabelSettings, label_positions, relabel, relabel_identity};
use loa_jobs::{Context, FileError, Origin, Sink, Stop};
use loa_notation::book::FenList;
use loa_notation::text::extension;
use loa_pipeline::searched_positions;
use loa_records::{ConvertSettings, DatasetWriter, is_fen_list, read_fen_list};
use loa_referee::{Entrant, GameSettings, PlayerError, PlayerSpec};
use loa_rules::{Rules, Start};
use loa_selfplay::SelfplaySummary;
use loa_wording::{counted, grouped, listed};

use super::selfplay::{Saving, tell_if_nothing_is_new};
use crate::app::{App, Usage};
use crate::stored_games::StoredGames;

const EXAMPLES: &str = "\
Examples:
  loa relabel downloads/*.pgn --out labelled
  loa relabel old-games --player best.safetensors,soft_nodes=2000 --out new-games
  loa relabel fens.txt --player net,depth=8 --out labels.csv

A player with no limit of its own gets soft_nodes=5000. The same command resumes.";

/// Give every position of some games, or of a list of FENs, a player's score and best move
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Datasets, folders or files of games in any format, or files with a FEN on each line
    #[arg(value_name = "GAMES", required = true)]
    games: Vec<PathBuf>,
    /// Who gives the scores, as WHO[,key=value]...
    #[arg(long, value_name = "P", default_value = "net")]
    player: PlayerSpec,
    /// The new dataset's folder. For FENs it may instead be a .csv or .parquet file, with a row for each
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The rules that FENs are searched under [default: those in the `rules` column, or else standard]
    #[arg(long)]
    rules: Option<Rules>,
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
    let context = context.reading(entrant.files());
    match args.games.iter().partition::<Vec<_>, _>(|path| is_fen_list(path)) {
        (lists, _) if lists.is_empty() => app.print(&relabel_games(&args, &entrant, &context)?),
        (_, games) if games.is_empty() => app.print(&relabel_lists(&args, &entrant, &context.reading(&args.games))?),
        (lists, games) => Err(Usage(format!(
            "{} is a list of positions, but {} is not\nhint: relabel positions and games in separate commands",
            lists[0].display(),
            games[0].display()
        ))
        .into()),
    }
}

fn relabel_games(args: &Args, entrant: &Entrant, context: &Context) -> anyhow::Result<SelfplaySummary> {
    // A dataset inside an input folder would be read as input on resuming.
    let out = std::path::absolute(&args.out)?;
    if let Some(input) =
        args.games.iter().find(|input| out.ancestors().any(|above| loa_jobs::is_same_file(above, input)))
    {
        return Err(
            Usage(format!("--out is, or is inside, the input {}; use a folder outside it", input.display())).into()
        );
    }
    let source = StoredGames::open(&args.games, context)?;
    if args.rules.is_some() {
        return Err(Usage("--rules is for lists of positions; `loa convert --rules` sets those of games".into()).into());
    }
    let names_a_table = matches!(extension(&args.out).as_str(), "csv" | "parquet");
    if names_a_table && !args.out.is_dir() {
        return Err(Usage(format!(
            "--out {}: games are relabelled into a folder\nhint: name one, and `loa convert` then copies it into a file",
            args.out.display()
        ))
        .into());
    }
    // A game that cannot be read is left for the job to report.
    let has_moves = source.dataset.games_from(0).any(|game| game.map_or(true, |game| !game.moves.is_empty()));
    ensure!(has_moves, "{}: there are no moves to relabel", listed(args.games.iter().map(|path| path.display()), 3));
    let identity = relabel_identity(entrant, &args.settings, &source.dataset.identity()?);
    let overwrite = context.overwrite.reading(source.dataset.files());
    let mut games = DatasetWriter::open_over(&args.out, identity, args.saving.format, None, &overwrite)?;
    let earlier = searched_positions(&games, context)?;
    let mut summary = relabel(entrant, &args.settings, &source, &mut games, context)?;
    summary.positions += earlier;
    tell_if_nothing_is_new(&summary, context);
    Ok(summary)
}

/// What came of a list of positions.
#[derive(serde::Serialize)]
struct LabelledPositions {
    out: PathBuf,
    #[serde(flatten)]
    summary: SelfplaySummary,
}

impl fmt::Display for LabelledPositions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let SelfplaySummary { positions, new_positions, seconds, positions_per_second, nodes_per_move, .. } =
            self.summary;
        let positions = counted(positions, "position");
        if self.summary.finished {
            writeln!(f, "Wrote the scores and best moves of {positions} to {}.", self.out.display())?;
        } else {
            writeln!(f, "Stopped after {positions}. The same command resumes.")?;
        }
        if new_positions > 0 {
            let pace = format!("{positions_per_second:.0} positions/s, {nodes_per_move:.0} nodes each");
            writeln!(f, "{} new in {seconds:.1} s: {pace}", grouped(new_positions))?;
        }
        Ok(())
    }
}

/// The one rule set that the lists name, if they name any.
fn stated_rules(lists: &[FenList]) -> Result<Rules, Usage> {
    let mut stated = lists.iter().flat_map(|list| list.rule_sets.iter().copied());
    let first = stated.next().unwrap_or_default();
    stated.find(|&rules| rules != first).map_or(Ok(first), |other| {
        Err(Usage(format!(
            "some positions are under the {first} rules and some under {other}\nhint: relabel them separately, or choose with --rules"
        )))
    })
}

/// Labels lists of FENs into a dataset. If `--out` names a table, that dataset is a hidden one, from which an
/// interrupted command resumes, and the table is written once it is whole.
fn relabel_lists(args: &Args, entrant: &Entrant, context: &Context) -> anyhow::Result<LabelledPositions> {
    let lists = args.games.iter().map(|path| read_fen_list(path)).collect::<Result<Vec<_>, _>>()?;
    let rules = args.rules.map_or_else(|| stated_rules(&lists), Ok)?;
    let positions = Positions { starts: lists.into_iter().flat_map(|list| list.positions).collect(), rules };
    let hidden = args.out.with_file_name(format!(".{}.labels", args.out.file_name().unwrap_or_default().display()));
    let table = ConvertSettings {
        games: vec![hidden.clone()],
        out: args.out.clone(),
        positions: true,
        legal_moves: false,
        skip_invalid: false,
        start: Start::STANDARD,
        rules: positions.rules,
    };
    let is_table = table.check().is_ok();
    if is_table {
        context.overwrite.check(&args.out, || Origin::Unknown)?;
    }

    let identity = relabel_identity(entrant, &args.settings, &positions.hash());
    let folder = if is_table { &hidden } else { &args.out };
    let mut games = DatasetWriter::open_over(folder, identity, args.saving.format, None, &context.overwrite)?;
    let labelled = label_positions(entrant, &args.settings, &positions, &mut games, context);
    let is_empty = games.stored() == 0;
    drop(games);
    let is_finished = labelled.as_ref().is_ok_and(|summary| summary.finished);
    if is_table && is_finished {
        loa_records::convert(&table, &Context { stop: Stop::default(), ..context.clone() })?;
    }
    if is_table && (is_finished || is_empty) {
        std::fs::remove_dir_all(&hidden).map_err(FileError::on("remove", &hidden))?;
    }
    let summary = labelled?;
    Ok(LabelledPositions { out: args.out.clone(), summary: SelfplaySummary { positions: summary.games, ..summary } })
}
