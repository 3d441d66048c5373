//! What a run says: a line for each generation, and its result.

use std::fmt;
use std::path::PathBuf;

use loa_arena::{Rating, signed};
use loa_train::ModelKind;
use loa_wording::counted;
use serde::Serialize;

use crate::folder::{REPORT, RunFolder};
use crate::ledger::{ANCHOR, Ledger};
use crate::{Error, Recipe};

/// Where a run stands.
#[derive(Clone, Debug, Serialize)]
pub struct RunSummary {
    /// Whether it has all the generations that were asked for.
    pub finished: bool,
    /// The finished generations.
    pub generations: usize,
    /// Their self-play games.
    pub games: u64,
    /// The searched positions of those games.
    pub positions: u64,
    /// Wall time over all invocations.
    pub seconds: f64,
    /// The nodes a move that trained players are rated at.
    pub match_nodes: u64,
    /// What the latest net was trained on.
    pub device: Option<String>,
    /// The best net.
    pub net: Option<Best>,
    /// The best linear weights.
    pub linear: Option<Best>,
    /// The report.
    pub report: PathBuf,
}

/// The best weights of one model.
#[derive(Clone, Debug, Serialize)]
pub struct Best {
    pub path: PathBuf,
    /// Its rating, fitted to all the run's matches.
    #[serde(flatten)]
    pub rating: Rating,
    /// Its share of the points in its own games against the classic player.
    pub score_against_classic: f64,
    pub games_against_classic: u64,
}

impl RunSummary {
    pub(crate) fn of(
        recipe: &Recipe,
        folder: &RunFolder,
        ledger: &Ledger,
        wanted_generations: u32,
    ) -> Result<Self, Error> {
        let ratings = ledger.ratings()?;
        let best = |model| {
            let name = ledger.best(model)?.name();
            let tally = ledger.tally(&name, ANCHOR)?;
            Some(Best {
                path: folder.best(model),
                rating: ratings.as_ref()?.get(&name)?.clone(),
                score_against_classic: tally.estimate().score?,
                games_against_classic: tally.games(),
            })
        };
        Ok(Self {
            finished: ledger.generations.len() >= wanted_generations as usize,
            generations: ledger.generations.len(),
            games: ledger.generations.iter().map(|generation| generation.games).sum(),
            positions: ledger.generations.iter().map(|generation| generation.positions).sum(),
            seconds: ledger.seconds.values().fold(0.0, |sum, seconds| sum + seconds),
            match_nodes: recipe.match_nodes,
            device: (ledger.candidates.iter().rev().filter(|candidate| candidate.model == ModelKind::Net))
                .find_map(|candidate| Some(candidate.training.as_ref()?.device.clone())),
            net: best(ModelKind::Net),
            linear: best(ModelKind::Linear),
            report: folder.file(REPORT),
        })
    }
}

impl Best {
    pub(crate) fn record_text(&self) -> String {
        format!("{:.1}% of {} games against classic", 100.0 * self.score_against_classic, self.games_against_classic)
    }
}

pub(crate) fn of_last_generation(ledger: &Ledger) -> Result<String, Error> {
    let number = ledger.generations.len();
    let ratings = ledger.ratings()?;
    let mut parts: Vec<_> =
        ledger.generations.last().iter().map(|last| format!("{} games by {}", last.games, last.player)).collect();
    for candidate in ledger.candidates.iter().filter(|candidate| candidate.generation as usize == number) {
        let name = candidate.name();
        let elo = ratings.as_ref().and_then(|ratings| ratings.get(&name)?.elo).unwrap_or_default();
        parts.push(format!(
            "{name} {} Elo, {}",
            signed(elo, 0),
            if candidate.promoted { "promoted" } else { "not promoted" }
        ));
    }
    Ok(format!("generation {number}: {}", parts.join("; ")))
}

impl fmt::Display for RunSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { generations, games, positions, seconds, match_nodes, .. } = self;
        if *generations == 0 {
            return writeln!(
                f,
                "Stopped before the first generation ended, so there are no weights yet. The same command resumes."
            );
        }
        let [generations, games, positions] =
            [(*generations as u64, "generation"), (*games, "game"), (*positions, "position")]
                .map(|(number, noun)| counted(number, noun));
        writeln!(f, "{generations}, {games} and {positions} in {seconds:.0} s")?;
        if let Some(device) = &self.device {
            writeln!(f, "nets trained on {device}")?;
        }
        writeln!(f, "Elo at {match_nodes} nodes a move, with its 95% interval, where classic is 0:")?;
        for best in [&self.net, &self.linear].into_iter().flatten() {
            writeln!(
                f,
                "  {:<11}{:<26}{}  {}",
                best.rating.name,
                best.rating.interval().to_string(),
                best.record_text(),
                best.path.display()
            )?;
        }
        writeln!(f, "Report: {}", self.report.display())?;
        if self.finished { Ok(()) } else { writeln!(f, "The same command goes on from here.") }
    }
}
