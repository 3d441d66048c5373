//! Queries on who sits where.

use loa_rules::Side;
use rusqlite::{Result, params};

use super::Store;
use crate::game::SIDES;
use crate::secrets::{Hash, token_hash};

impl Store {
    pub fn insert_seat(&self, id: &str, side: Side, token: &str, client: &Hash) -> Result<()> {
        self.execute(
            "INSERT INTO seats VALUES (?, ?, ?, ?)",
            params![id, side.index() as u8, token_hash(token), client],
        )
    }

    /// Gives the tokens of one game the opposite sides in the next, which counts against the client on `side`.
    pub fn swap_seats(&self, id: &str, next_id: &str, side: Side, client: &Hash) -> Result<()> {
        self.execute(
            "INSERT INTO seats SELECT ?, 1 - side, token_hash, iif(side = ?, ?, NULL) FROM seats WHERE game = ?",
            params![next_id, side.index() as u8, client, id],
        )
    }

    pub fn side_of(&self, id: &str, token: &str) -> Result<Option<Side>> {
        let sql = "SELECT side FROM seats WHERE game = ? AND +token_hash = ?";
        Ok(self.first::<u8>(sql, params![id, token_hash(token)])?.map(|index| SIDES[usize::from(index)]))
    }

    /// The game for which a token was issued.
    pub fn first_game_of(&self, token: &str) -> Result<Option<String>> {
        self.first("SELECT game FROM seats WHERE token_hash = ? ORDER BY rowid", [token_hash(token)])
    }

    pub fn count_open_games_of(&self, client: &Hash) -> Result<u32> {
        self.one("SELECT count(DISTINCT game) FROM seats INDEXED BY seats_by_client WHERE client = ?", [client])
    }

    pub(super) fn forget_clients(&self, id: &str) -> Result<()> {
        self.execute("UPDATE seats SET client = NULL WHERE game = ?", [id])
    }
}
