//! Tournaments that take in new players.

use std::collections::HashSet;

use loa_arena::{Arena, MatchSummary};
use loa_fixtures::arena::play_on;
use loa_rules::GameRecord;
use serde_json::Value;

use crate::{arena, play};

const FOUNDERS: [&str; 3] = ["linear,depth=1", "classic,depth=1", "random"];
/// The newcomer is named first, and the others in another order.
const GROWN: [&str; 4] = ["linear,nodes=30", "random", "linear,depth=1", "classic,depth=1"];

fn grown(saved: &Value, flags: &str) -> Arena {
    let mut arena = arena(&GROWN, flags).unwrap();
    arena.join(saved).unwrap();
    arena
}

fn games_of_each_meeting(summary: &MatchSummary) -> Vec<u64> {
    summary.pairings.iter().map(|met| met.tally.games()).collect()
}

#[test]
fn a_newcomer_plays_only_the_missing_games_wherever_the_others_had_stopped() {
    let saved = arena(&FOUNDERS, "").unwrap().identity();
    let games = play(&FOUNDERS, "--pairs 2").1;
    for kept in [5, 6, 12] {
        let (summary, all) = play_on(grown(&saved, "--pairs 2"), games[..kept].to_vec(), 2);
        assert_eq!((games_of_each_meeting(&summary), all.len()), (vec![4; 6], 24));
        assert_eq!(all[..kept], games[..kept]);
        assert!(all.iter().zip(0..).all(|(game, index)| (game.game, game.pair) == (index, Some(index / 2))));
    }
}

#[test]
fn a_grown_tournament_resumes_and_extends_without_repeating_an_opening() {
    let book = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&book, "b1b3\nc1c3\nd1d3\nb1d3\n").unwrap();
    let flags = |pairs: u64| format!("--openings {} --pairs {pairs}", book.path().display());
    let saved = arena(&FOUNDERS, &flags(2)).unwrap().identity();
    let amended = grown(&saved, &flags(4)).identity();
    let whole = play_on(grown(&saved, &flags(4)), play(&FOUNDERS, &flags(2)).1, 2).1;
    let meeting = |game: &GameRecord| (game.first.clone(), game.second.clone(), game.moves[0]);
    assert_eq!((whole.len(), whole.iter().map(meeting).collect::<HashSet<_>>().len()), (48, 48));
    for kept in [13, 24, 31] {
        let resumed = grown(&amended, &flags(4));
        assert_eq!(resumed.identity(), amended);
        assert_eq!(play_on(resumed, whole[..kept].to_vec(), 1).1, whole);
    }
}

#[test]
fn nobody_joins_if_a_saved_player_or_setting_has_changed() {
    let saved = arena(&["linear", "random"], "--nodes 20").unwrap().identity();
    let join = |flags| arena(&["linear", "random", "classic"], flags).unwrap().join(&saved);
    assert_eq!(join("--nodes 20").unwrap(), ["classic"]);
    assert_eq!(join("--nodes 30").unwrap_err().setting, "players.1.nodes");
    assert_eq!(join("--nodes 20 --seed 2").unwrap_err().setting, "seed");
}
