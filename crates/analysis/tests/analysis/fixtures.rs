//! Players and games for the tests.

use loa_eval::Linear;
use loa_jobs::Context;
use loa_referee::{Entrant, Shipped};
use loa_rules::GameRecord;
use loa_selfplay::{SelfplaySettings, generate};

/// The modern search of the classic distance, with one limit.
pub fn searcher(limit: &str, value: u32) -> Entrant {
    let mut entrant = Entrant::from_weights("distance", Linear::classic_distance().into());
    entrant.set(limit, &value.to_string()).unwrap();
    entrant
}

pub fn named(spec: &str) -> Entrant {
    Entrant::resolve(&spec.parse().unwrap(), &Shipped::default()).unwrap()
}

pub fn settings(games: u64) -> SelfplaySettings {
    SelfplaySettings { games, ..Default::default() }
}

pub fn games_of(entrant: &Entrant, settings: &SelfplaySettings) -> Vec<GameRecord> {
    let mut games = Vec::new();
    generate(entrant, settings, &mut games, &Context::silent(2)).unwrap();
    games
}
