//! Telling games apart by their contents.

use loa_rules::GameRecord;
use xxhash_rust::xxh3::xxh3_64;

/// One game in this many is held out.
const VALIDATION_SHARE: u64 = 20;

/// A hash of the start and the moves, equal for a game and its repeat. It is the same on every platform.
pub fn fingerprint(game: &GameRecord) -> u64 {
    let start = game.start.position();
    let mut bytes = Vec::with_capacity(17 + 2 * game.moves.len());
    bytes.extend(start.us().0.to_le_bytes());
    bytes.extend(start.them().0.to_le_bytes());
    bytes.push(start.side().index() as u8);
    bytes.extend(game.moves.iter().flat_map(|mv| (mv.index() as u16).to_le_bytes()));
    xxh3_64(&bytes)
}

/// Whether a game is held out of training, as one in twenty is.
///
/// It goes by the [`fingerprint`], so a game and its repeats stay on one side through any renumbering or conversion.
pub fn is_validation(game: &GameRecord) -> bool {
    fingerprint(game).is_multiple_of(VALIDATION_SHARE)
}
