//! Players, games and matches for the tests.

use loa_arena::{Arena, Error, MatchSummary};
use loa_fixtures::arena::{play_on, settings};
use loa_jobs::Stop;
use loa_referee::{Entrant, GameSettings, Played, Player, Seats, play_game};
use loa_rules::GameRecord;

pub const MOCK: &str = env!("CARGO_BIN_EXE_mock-engine");

/// The word `mock` at the start of a spec stands for the mock engine's command.
pub fn entrant(spec: &str) -> Entrant {
    let spec: String = spec.strip_prefix("mock ").map_or(spec.into(), |rest| format!("ugi:'{MOCK}' {rest}"));
    loa_fixtures::arena::entrant(&spec)
}

/// `rest` is the mock's arguments, and then any keys.
pub fn mock(rest: &str) -> Entrant {
    entrant(&format!("mock {rest}"))
}

pub fn play(first: &mut dyn Player, second: &mut dyn Player, settings: &GameSettings) -> Played {
    play_game(settings.new_game(), Seats::Two(first, second), settings, 1, &Stop::default()).unwrap().unwrap()
}

pub fn duel(first: &Entrant, second: &Entrant, settings: &GameSettings) -> Played {
    play(&mut *first.build().unwrap(), &mut *second.build().unwrap(), settings)
}

pub fn arena(players: &[&str], flags: &str) -> Result<Arena, Error> {
    Arena::new(&players.iter().map(|spec| entrant(spec)).collect::<Vec<_>>(), None, &settings(flags))
}

/// Plays a match on from `games`.
pub fn resume(players: &[&str], flags: &str, games: Vec<GameRecord>) -> (MatchSummary, Vec<GameRecord>) {
    play_on(arena(players, flags).unwrap(), games, 2)
}

pub fn play_match(players: &[&str], flags: &str) -> (MatchSummary, Vec<GameRecord>) {
    resume(players, flags, Vec::new())
}
