//! The rating list as a table.

use loa_arena::{PlayerSummary, SprtVerdict};
use loa_records::{guarded, rows_to_csv};
use serde::Serialize;

use super::{RatingList, SavedTest};
use crate::tables::tenths;

#[derive(Serialize)]
struct RatingRow {
    player: String,
    elo: Option<f64>,
    elo_low: Option<f64>,
    elo_high: Option<f64>,
    games: u64,
    points: f64,
    anchor: bool,
    /// The state of each test of this player.
    sprts: String,
    /// This is the same in every row.
    first_player_elo: Option<f64>,
}

pub(super) fn bytes(list: &RatingList) -> Vec<u8> {
    let row = |PlayerSummary { rating, .. }: &PlayerSummary| {
        let tests = list.sprts.iter().filter(|test| test.names()[0] == rating.name);
        RatingRow {
            player: guarded(&rating.name),
            elo: tenths(rating.elo),
            elo_low: tenths(rating.elo_low),
            elo_high: tenths(rating.elo_high),
            games: rating.games,
            points: rating.points,
            anchor: list.summary.is_anchor(&rating.name),
            sprts: tests.map(state_text).collect::<Vec<_>>().join("; "),
            first_player_elo: tenths(list.first_player.elo),
        }
    };
    rows_to_csv(&list.summary.players.iter().map(row).collect::<Vec<_>>())
}

fn state_text(test: &SavedTest) -> String {
    let (_, state) = test.state();
    let verdict = match state.verdict {
        Some(SprtVerdict::H0) => "H0",
        Some(SprtVerdict::H1) => "H1",
        None => "undecided",
    };
    format!("{verdict} against {} (LLR {:.2})", test.names()[1], state.llr)
}
