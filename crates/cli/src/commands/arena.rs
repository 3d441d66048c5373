use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use loa_arena::{Arena, ArenaSettings, Conditions, MatchEnd};
use loa_jobs::{Context, FileError};
use loa_pipeline::play_match;
use loa_records::{Format, Reading};
use loa_referee::{ConversationLog, Entrant, PlayerSpec};
use tempfile::TempPath;

use crate::app::{App, Usage};
use crate::shipped::judge;

const EXAMPLES: &str = "\
Examples:
  loa arena net classic --pairs 200
  loa arena new.toml old.toml --tc 0.2+0.002 --sprt 0,10 --out runs/new-weights
  loa arena net,nodes=1000 linear,nodes=1000 'uci:./engine,movetime=5' classic

Players with no limit of their own get a clock of 1+0.01, unless they are untimed. Bare classic always searches 3 plies.
The same command with the same --out resumes. If you add a player, it plays only the games that are missing.";

/// Play a match or a tournament, each opening from both sides, and rate the players
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Two or more players, each written WHO[,key=value]... A match's result is given from the first one's side
    #[arg(value_name = "PLAYER", required = true, num_args = 2..)]
    players: Vec<PlayerSpec>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    settings: ArenaSettings,
}

/// Where the games go, and for how long they are played.
#[derive(clap::Args)]
pub(super) struct Output {
    /// The folder to save in and resume from [default: a new one under runs/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// How the games are saved
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    pub format: Format,
    /// Stop after this many minutes, and print the result so far
    #[arg(long, value_name = "M", value_parser = loa_jobs::parse_minutes)]
    minutes: Option<f64>,
    /// Add the conversation with outside engines to this log
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
}

impl Output {
    /// The players, writing to the log if there is one, and the context in which their files are inputs.
    pub fn prepare(
        &self,
        players: &[PlayerSpec],
        conditions: &Conditions,
        app: &App,
    ) -> anyhow::Result<(Vec<Entrant>, Context)> {
        let context = app.context().for_minutes(self.minutes);
        let mut entrants = players.iter().map(|player| app.entrant(player)).collect::<Result<Vec<_>, _>>()?;
        let context = context.reading(entrants.iter().flat_map(Entrant::files)).reading(&conditions.openings);
        if let Some(path) = &self.log {
            if loa_records::is_named_like_a_dataset_file(path) {
                return Err(Usage(format!("--log {}: that name is kept for a dataset's files", path.display())).into());
            }
            let log = ConversationLog::open(path, &context.overwrite)?;
            entrants.iter_mut().for_each(|entrant| entrant.log_to(&log));
        }
        Ok((entrants, context.reading(&self.log)))
    }

    /// `--out`, or else the first of runs/COMMAND-1, runs/COMMAND-2... that does not exist yet.
    pub fn folder(&self, command: &str) -> Result<PathBuf, FileError> {
        if let Some(out) = &self.out {
            return Ok(out.clone());
        }
        let runs = Path::new("runs");
        std::fs::create_dir_all(runs).map_err(FileError::on("make", runs))?;
        let mut number = 1;
        loop {
            let folder = runs.join(format!("{command}-{number}"));
            match std::fs::create_dir(&folder) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
                made => return made.map_err(FileError::on("make", &folder)).map(|()| folder.clone()),
            }
        }
    }

    /// Says where the games are, and how to go on if they were cut short.
    pub fn tell(&self, folder: &Path, is_finished: bool, context: &Context) {
        let folder = folder.display();
        context.progress.note(&match (is_finished, &self.out) {
            (true, _) => format!("The games are in {folder}."),
            (false, Some(_)) => format!("Stopped. The games are in {folder}, and the same command resumes."),
            (false, None) => format!("Stopped. To resume, repeat the command with --out {folder}"),
        });
    }
}

pub fn run(mut args: Args, app: &App) -> anyhow::Result<()> {
    let (entrants, context) = args.output.prepare(&args.players, &args.settings.conditions, app)?;
    let _book = book_of_tables(&mut args.settings.conditions, &context)?;
    let arena = Arena::new(&entrants, Some(&judge()?), &args.settings).map_err(classified)?;
    if args.settings.shard.is_some() && args.output.out.is_none() {
        return Err(Usage("--shard needs --out: the folder that all the shards share".into()).into());
    }
    let folder = args.output.folder("arena")?;
    let summary = play_match(arena, &folder, args.output.format, &context)?;
    args.output.tell(&folder, summary.finish != Some(MatchEnd::Stopped), &context);
    if let Some(shard) = args.settings.shard {
        context.progress.note(&format!("This is shard {shard} alone. `loa elo` on that folder rates all of them."));
    }
    app.print(&summary)
}

/// Points `--openings` at a temporary book if it names a table or a folder of games, which the arena cannot read.
pub(super) fn book_of_tables(conditions: &mut Conditions, context: &Context) -> anyhow::Result<Option<TempPath>> {
    let Some(path) = &mut conditions.openings else { return Ok(None) };
    let reading = Reading { start: conditions.game.start, rules: conditions.game.rules, ..Reading::default() };
    let book = loa_records::temporary_book(path, conditions.book_plies, reading, context)?;
    book.iter().for_each(|book| *path = book.to_path_buf());
    Ok(book)
}

/// Marks the errors that exit with 2.
pub(super) fn classified(error: loa_arena::Error) -> anyhow::Error {
    if error.is_usage() { Usage(error.to_string()).into() } else { error.into() }
}
