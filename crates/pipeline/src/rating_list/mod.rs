//! The ratings of all the players of some saved games, with the tests and the runs that those games come from.

mod csv;
mod games;

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use loa_arena::{
    AnchorSettings, Duel, FirstPlayerAdvantage, MatchSummary, Rating, Scoreboard, Sprt, SprtSettings, SprtState,
};
use loa_jobs::Context;
use loa_records::Dataset;
use loa_wording::printable;
use serde::{Serialize, Serializer};
use serde_json::json;

use self::games::SavedGames;
use crate::folder::SavedRun;
use crate::{Error, report};

/// How saved games are rated.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct RatingSettings {
    /// Give a match's result from this player's side [default: whoever moved first in the first game]
    #[arg(long, value_name = "NAME")]
    pub player: Option<String>,
    /// The ratings that are given.
    #[command(flatten)]
    pub anchors: AnchorSettings,
    /// A test of the two players.
    #[command(flatten)]
    pub sprt: SprtSettings,
}

/// The kinds of file that a rating list is written as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ListFormat {
    /// One page that needs no other file.
    Html,
    /// A row for each player.
    Csv,
}

impl ListFormat {
    /// The format that a file's name asks for.
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "html" | "htm" => Some(Self::Html),
            "csv" => Some(Self::Csv),
            _ => None,
        }
    }
}

/// What some saved games show.
#[derive(Serialize)]
pub struct RatingList {
    #[serde(flatten)]
    pub(crate) summary: MatchSummary,
    pub(crate) first_player: FirstPlayerAdvantage,
    /// The matches that were played as tests.
    pub(crate) sprts: Vec<SavedTest>,
    #[serde(skip)]
    pub(crate) runs: Vec<RatedRun>,
}

/// A match that was played as a sequential test, judged by its own games alone.
pub(crate) struct SavedTest {
    pub folder: PathBuf,
    /// It has the players' names and the test.
    pub duel: Duel,
}

/// A run whose matches are among the games.
pub(crate) struct RatedRun {
    pub saved: SavedRun,
    /// What the list calls each of its candidates.
    pub labels: BTreeMap<String, String>,
}

impl RatingList {
    /// Rates the games of `dataset`, which was found under `paths`.
    pub fn of(
        dataset: Dataset,
        paths: &[PathBuf],
        settings: &RatingSettings,
        context: &Context,
    ) -> Result<Self, Error> {
        let mut scoreboard = Scoreboard::default();
        settings.player.iter().try_for_each(|name| scoreboard.enter(name).map(drop))?;
        let games = SavedGames::label(dataset, context)?;
        scoreboard.pass_over_selfplay(games.selfplay_games);

        let mut tests = BTreeMap::new();
        let mut runs = BTreeMap::new();
        for (&source, (folder, stored)) in &games.folders {
            if let Ok(sprt) = serde_json::from_value::<Sprt>(stored["sprt"].clone()) {
                tests.insert(source, (folder, sprt, Scoreboard::default()));
            }
            // One match of a run, named by itself, does not stand for the run.
            let matches = folder.parent().filter(|matches| paths.iter().any(|path| matches.starts_with(path)));
            runs.extend(matches.and_then(SavedRun::folder_of).map(|run| (source, run)));
        }
        let mut labels_by_run = BTreeMap::<&Path, BTreeMap<String, String>>::new();
        games.for_each(context, |source, names, game| {
            if let Some(run) = runs.get(&source) {
                let labels = [game.first.clone(), game.second.clone()];
                labels_by_run.entry(run).or_default().extend(names.into_iter().zip(labels));
            }
            if let Some((.., own_scoreboard)) = tests.get_mut(&source) {
                own_scoreboard.add(game)?;
            }
            scoreboard.add(game).map(drop)
        })?;

        let summary = scoreboard.summary(&settings.anchors.anchor, settings.sprt.test())?;
        let judged = |(folder, sprt, scoreboard): (&PathBuf, Sprt, Scoreboard)| {
            Some(SavedTest { folder: folder.clone(), duel: scoreboard.summary(&[], Some(sprt)).ok()?.duel? })
        };
        let mut runs = Vec::new();
        for (run, labels) in labels_by_run {
            runs.push(RatedRun { saved: SavedRun::read(run)?, labels });
        }
        runs.sort_by_key(|run| paths.iter().position(|path| run.saved.path.starts_with(path)));
        Ok(Self {
            first_player: scoreboard.first_player_advantage(&summary),
            summary,
            sprts: tests.into_values().filter_map(judged).collect(),
            runs,
        })
    }

    /// The list as a file.
    pub fn to_bytes(&self, format: ListFormat) -> Vec<u8> {
        match format {
            ListFormat::Html => report::ratings::page(self).into_bytes(),
            ListFormat::Csv => csv::bytes(self),
        }
    }

    /// The rating of one of a run's candidates.
    pub(crate) fn rating_in(&self, run: &RatedRun, name: &str) -> Option<&Rating> {
        let label = run.labels.get(name)?;
        self.summary.players.iter().map(|player| &player.rating).find(|rating| rating.name == *label)
    }
}

impl SavedTest {
    /// The player who is tested, and its opponent.
    pub fn names(&self) -> &[String; 2] {
        self.duel.names.as_ref().expect("saved games name their players")
    }

    /// The test, and where it stands.
    pub fn state(&self) -> (Sprt, SprtState) {
        self.duel.sprt.expect("it was judged by its test")
    }
}

impl Serialize for SavedTest {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let [player, opponent] = self.names();
        let (sprt, state) = self.state();
        let test = json!({
            "folder": self.folder.display().to_string(),
            "player": player,
            "opponent": opponent,
            "games": self.duel.tally.games(),
            "sprt": sprt,
            "llr": state.llr,
            "llr_limits": sprt.llr_limits(),
            "verdict": state.verdict,
        });
        test.serialize(serializer)
    }
}

impl fmt::Display for RatingList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}\n\n{}", self.summary, self.first_player)?;
        for test in &self.sprts {
            let [player, opponent] = test.names().each_ref().map(|name| printable(name));
            let (sprt, state) = test.state();
            writeln!(f, "\nSPRT in {}: {player} against {opponent}", printable(&test.folder.to_string_lossy()))?;
            writeln!(f, "  {}\n  {}", sprt.progress_text(state), sprt.verdict_text(state))?;
        }
        Ok(())
    }
}
