//! Queries on games.

use std::time::Duration;

use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ValueRef};
use rusqlite::{Result, params};

use super::{Store, millis};
use crate::game::{OnlineGame, Status};

/// The most rows that one round of housekeeping takes on, so that moves never wait long for it.
const ROWS_AT_ONCE: i64 = 100;

impl FromSql for OnlineGame {
    fn column_result(value: ValueRef) -> FromSqlResult<Self> {
        serde_json::from_str(value.as_str()?).map_err(FromSqlError::other)
    }
}

fn state(game: &OnlineGame) -> String {
    serde_json::to_string(game).expect("a game is plain data")
}

fn status_name(status: Status) -> &'static str {
    match status {
        Status::Waiting => "waiting",
        Status::Playing => "playing",
        Status::Finished => "finished",
        Status::Dropped => "dropped",
    }
}

impl Store {
    pub fn insert(&self, game: &OnlineGame, deadline: Option<Duration>) -> Result<()> {
        self.execute(
            "INSERT INTO games (id, invite, status, deadline_ms, state) VALUES (?, ?, ?, ?, ?)",
            params![game.id, game.invite, status_name(game.status()), deadline.map(millis), state(game)],
        )
    }

    pub fn update(&self, game: &OnlineGame, deadline: Option<Duration>) -> Result<()> {
        self.execute("UPDATE games SET state = ? WHERE id = ?", params![state(game), game.id])?;
        // A deadline that moves later is left as it is, which saves writing the index after most moves.
        // The game is then looked at too soon, and `set_deadline` corrects it.
        self.execute(
            "UPDATE games SET deadline_ms = ?1
             WHERE id = ?2 AND (deadline_ms > ?1 OR (deadline_ms IS NULL) != (?1 IS NULL))",
            params![deadline.map(millis), game.id],
        )
    }

    pub fn set_deadline(&self, id: &str, deadline: Option<Duration>) -> Result<()> {
        self.execute("UPDATE games SET deadline_ms = ? WHERE id = ?", params![deadline.map(millis), id])
    }

    pub fn update_status(&self, game: &OnlineGame) -> Result<()> {
        self.execute(
            "UPDATE games SET status = ?, ended_at = iif(?, NULL, unixepoch()) WHERE id = ?",
            params![status_name(game.status()), game.is_open(), game.id],
        )?;
        if game.is_open() { Ok(()) } else { self.forget_clients(&game.id) }
    }

    pub fn game(&self, id: &str) -> Result<Option<OnlineGame>> {
        self.first("SELECT state FROM games WHERE id = ?", [id])
    }

    pub fn invited_to(&self, invite: &str) -> Result<Option<String>> {
        self.first("SELECT id FROM games WHERE invite = ?", [invite])
    }

    pub fn open_games(&self) -> Result<Vec<String>> {
        self.all("SELECT id FROM games WHERE status IN ('waiting', 'playing')", [])
    }

    pub fn count_open_games(&self) -> Result<u32> {
        self.one("SELECT count(*) FROM games WHERE status IN ('waiting', 'playing')", [])
    }

    /// The games that wait for a quick match, oldest first.
    pub fn quick_matches(&self) -> Result<Vec<OnlineGame>> {
        let sql = "SELECT state FROM games INDEXED BY quick_matches WHERE status = 'waiting' AND invite IS NULL
                   ORDER BY number LIMIT 1000";
        self.all(sql, [])
    }

    /// Some of the games whose deadlines may come before `time`.
    pub fn due_before(&self, time: Duration) -> Result<Vec<String>> {
        self.all("SELECT id FROM games WHERE deadline_ms < ? LIMIT ?", [millis(time), ROWS_AT_ONCE])
    }

    /// Deletes some of the games that came to `status` more than `age` ago.
    pub fn delete_older(&self, status: Status, age: Duration) -> Result<()> {
        self.execute(
            "DELETE FROM games WHERE number IN
             (SELECT number FROM games WHERE status = ? AND ended_at < unixepoch() - ? LIMIT ?)",
            params![status_name(status), age.as_secs() as i64, ROWS_AT_ONCE],
        )
    }

    /// Visits each finished game and its number, as they all stood at one moment.
    pub fn each_finished(&self, mut visit: impl FnMut(u64, OnlineGame) -> anyhow::Result<()>) -> anyhow::Result<()> {
        let mut query = self
            .connection
            .prepare("SELECT number, state FROM games NOT INDEXED WHERE status = 'finished' ORDER BY number")?;
        let mut rows = query.query([])?;
        while let Some(row) = rows.next()? {
            visit(row.get::<_, i64>(0)? as u64, row.get(1)?)?;
        }
        Ok(())
    }
}
