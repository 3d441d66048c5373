//! Saved games, with players of one name told apart.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use loa_jobs::Context;
use loa_records::{Dataset, GameBatch, Labels, Reading, Roster, is_named_like_a_dataset_file};
use loa_rules::GameRecord;
use loa_wording::printable;
use serde_json::Value;

use crate::Error;

pub(super) struct SavedGames {
    dataset: Dataset,
    labels: Labels,
    /// The folder and the settings of each source that is a dataset, by the source's index.
    pub folders: BTreeMap<usize, (PathBuf, Value)>,
    /// How many games were passed over unread, as self-play rates nobody.
    pub selfplay_games: u64,
}

impl SavedGames {
    /// Finds out which names stand for several players, and says where each of those plays.
    pub fn label(mut dataset: Dataset, context: &Context) -> Result<Self, Error> {
        let listed = dataset.chunks().iter().filter(|chunk| is_named_like_a_dataset_file(chunk.path()));
        let sources: HashMap<_, _> = listed.map(|chunk| (chunk.path().parent(), chunk.source())).collect();
        let with_source = |saved: &(PathBuf, Value)| Some((*sources.get(&Some(&*saved.0))?, saved.clone()));
        let folders: BTreeMap<_, _> = dataset.settings().iter().filter_map(with_source).collect();
        let selfplay = folders.iter().filter(|(_, (_, settings))| settings.get("selfplay").is_some());
        let selfplay: HashSet<usize> = selfplay.map(|(&source, _)| source).collect();
        let all_games = dataset.games();
        dataset.drop_sources(|source| selfplay.contains(&source));

        let mut roster = Roster::default();
        let mut first_games = Vec::new();
        scan(&dataset, context, |_, index, game| {
            for (name, identity) in [(game.first, game.first_identity), (game.second, game.second_identity)] {
                if roster.add(&name, &identity) {
                    first_games.push((name, identity, index));
                }
            }
            Ok(())
        })?;
        let labels = roster.labels();
        first_games.retain(|(name, ..)| labels.is_shared(name));
        first_games.sort_by(|(one, ..), (other, ..)| one.cmp(other));
        if !first_games.is_empty() {
            context.progress.note("These players share a name with another, and are rated apart:");
        }
        for (name, identity, index) in first_games {
            let label = printable(labels.of(&name, &identity));
            context.progress.note(&format!("  {label} plays in {}", file_of(&dataset, index).display()));
        }
        Ok(Self { selfplay_games: all_games - dataset.games(), dataset, labels, folders })
    }

    /// Visits the games in order, each with its source and with the names that its labels have replaced.
    pub fn for_each(
        &self,
        context: &Context,
        mut visit: impl FnMut(usize, [String; 2], &GameRecord) -> Result<(), loa_arena::Error>,
    ) -> Result<(), Error> {
        scan(&self.dataset, context, |source, index, mut game| {
            let names = [game.first.clone(), game.second.clone()];
            self.labels.rename(&mut game);
            let in_file = |cause| Error::Unratable { path: file_of(&self.dataset, index).into(), cause };
            visit(source, names, &game).map_err(in_file)
        })
    }
}

/// Visits the games in order, each with its source and its index in the dataset.
fn scan(
    dataset: &Dataset,
    context: &Context,
    mut visit: impl FnMut(usize, u64, GameRecord) -> Result<(), Error>,
) -> Result<(), Error> {
    let deliver = |batch: GameBatch| {
        let mut games = batch.sources.into_iter().zip(batch.indices).zip(batch.games);
        games.try_for_each(|((source, index), game)| visit(source, index, game))
    };
    dataset.scan(Reading { scores: false, ..Reading::default() }, context, |batch| batch, deliver)
}

/// The file that holds a dataset's game number `index`.
fn file_of(dataset: &Dataset, index: u64) -> &Path {
    let mut games = 0;
    let chunk = dataset.chunks().iter().find(|chunk| {
        games += chunk.games() as u64;
        games > index
    });
    chunk.map_or(Path::new(""), |chunk| chunk.path())
}
