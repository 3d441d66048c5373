//! `loa analyze GAMES`.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{anyhow, ensure};
use loa_analysis::{Analysis, analyze};
use loa_jobs::Origin;
use loa_records::is_fen_list;
use loa_referee::Entrant;
use loa_wording::{counted, listed};

use super::{Args, MAX_GAMES};
use crate::app::{App, Usage};
use crate::stored_games::StoredGames;

/// A kind of file that an analysis can be written as.
struct AnalysisFormat {
    write: fn(&Analysis) -> String,
    most_games: u64,
}

impl AnalysisFormat {
    fn of(path: &Path) -> Result<Self, Usage> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("pgn") => Ok(Self { write: Analysis::to_pgn, most_games: MAX_GAMES }),
            Some("html" | "htm") => Ok(Self { write: Analysis::to_html, most_games: Analysis::MAX_PAGE_GAMES }),
            _ => {
                Err(Usage(format!("{}: the extension picks the format: end the name in .pgn or .html", path.display())))
            }
        }
    }
}

/// An analysis that went to a file. Its JSON is still the whole analysis.
#[derive(serde::Serialize)]
struct WrittenAnalysis {
    out: String,
    #[serde(flatten)]
    analysis: Analysis,
}

impl fmt::Display for WrittenAnalysis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Analysis { games, finished, .. } = &self.analysis;
        let mistakes = games.iter().map(|game| (game.first.mistakes + game.second.mistakes) as u64).sum();
        write!(
            f,
            "Wrote {} with {} to {}.",
            counted(games.len() as u64, "game"),
            counted(mistakes, "mistake"),
            self.out
        )?;
        if *finished { Ok(()) } else { write!(f, " Stopped before the last game.") }
    }
}

pub(super) fn run(args: &Args, entrant: &Entrant, app: &App) -> anyhow::Result<()> {
    let format = args.out.as_deref().map(AnalysisFormat::of).transpose()?;
    let source = open(&args.games, app)?;
    let indices =
        chosen_games(args, source.dataset.games(), format.as_ref().map_or(MAX_GAMES, |format| format.most_games))?;
    let overwrite = app.overwrite().reading(source.dataset.files()).reading(entrant.files());
    let file = args.out.as_ref().map(|out| overwrite.create(out, || Origin::Unknown)).transpose()?;

    let mut analysis = analyze(entrant, &args.settings, &source, indices.clone(), app.context())?;
    for (game, place) in analysis.games.iter_mut().zip(source.dataset.places(indices)?) {
        game.locate(place.path, place.ordinal, place.numbers);
    }
    ensure!(
        !analysis.finished || analysis.games.iter().any(|game| !game.moves.is_empty()),
        "{}: there are no moves to analyse\nhint: --fen analyses a position",
        listed(args.games.iter().map(|path| path.display()), 3)
    );

    let Some(((out, file), format)) = args.out.as_ref().zip(file).zip(format) else { return app.print(&analysis) };
    ensure!(!analysis.games.is_empty(), "stopped, and nothing was written");
    file.finish((format.write)(&analysis))?;
    app.print(&WrittenAnalysis { out: out.display().to_string(), analysis })
}

fn open(paths: &[PathBuf], app: &App) -> anyhow::Result<StoredGames> {
    StoredGames::open(paths, app.context()).map_err(|error| match paths.iter().find(|path| is_fen_list(path)) {
        Some(list) => anyhow!(
            "{}: it holds positions, not games\nhint: --fen analyses one, and `loa relabel` scores a whole list",
            list.display()
        ),
        None => error.into(),
    })
}

fn chosen_games(args: &Args, total: u64, most: u64) -> Result<Range<u64>, Usage> {
    let indices = match args.game {
        Some(game) if game < total => game..total.min(game + args.count),
        Some(game) => {
            return Err(Usage(format!("there is no game {game}: these are numbered from 0 to {}", total - 1)));
        }
        None => 0..total,
    };
    match indices.end - indices.start {
        count if count <= most => Ok(indices),
        count => {
            Err(Usage(format!("{count} games are more than the limit of {most}; pick some with --game and --count")))
        }
    }
}
