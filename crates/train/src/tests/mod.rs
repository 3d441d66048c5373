//! Trainings on small datasets of quickly played games.

#[cfg(feature = "gpu")]
mod gpu;
mod linear;
mod net;
mod stream;

use std::path::{Path, PathBuf};

use loa_eval::classic_distance;
use loa_jobs::Sink;
use loa_records::{DatasetWriter, Format};
use loa_rules::{Game, GameRecord, Move, Score};
use rand::seq::IndexedRandom;

use crate::{Source, TrainSettings};

/// Games where each side plays the best of three random moves by the classic distance, which also gives the scores.
fn games(seed: u64, count: u64) -> Vec<GameRecord> {
    let play = |index| {
        let (mut rng, mut game, mut scores) =
            (loa_jobs::rng(seed, "games", index), Game::default().with_ply_limit(80), Vec::new());
        while game.outcome().is_none() {
            let lead = |&mv: &Move| {
                let after = game.position().play(mv);
                classic_distance(after.us()) - classic_distance(after.them())
            };
            let moves = game.legal_moves();
            let best = (0..3).map(|_| *moves.choose(&mut rng).unwrap()).max_by_key(lead).unwrap();
            scores.push(Some(Score(8 * lead(&best) as i16)));
            game.play(best);
        }
        GameRecord { game: index, scores, ..GameRecord::of(&game) }
    };
    (0..count).map(play).collect()
}

/// Saves the games as datasets of `chunk` games each.
fn source(folder: &Path, games: &[GameRecord], chunk: usize) -> Source {
    let save = |(index, games): (usize, &[GameRecord])| -> PathBuf {
        let path = folder.join(format!("games{index}"));
        let mut writer = DatasetWriter::open(&path, index.into(), Format::Csv).unwrap();
        games.iter().for_each(|game| writer.push(game.clone()).unwrap());
        writer.flush().unwrap();
        path
    };
    Source { paths: games.chunks(chunk).enumerate().map(save).collect(), weight: 1.0 }
}

/// The settings that these flags give.
fn settings(flags: &str) -> TrainSettings {
    use clap::{Args, FromArgMatches};
    let command = TrainSettings::augment_args(clap::Command::new("train").no_binary_name(true));
    TrainSettings::from_arg_matches(&command.try_get_matches_from(flags.split_whitespace()).unwrap()).unwrap()
}
