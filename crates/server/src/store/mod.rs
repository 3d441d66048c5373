//! The database: opening it, its version and its transactions. `games` and `seats` hold the queries.

mod games;
mod seats;

use std::fs::{DirBuilder, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{anyhow, bail, ensure};
use loa_wording::FormatVersion;
use rusqlite::types::FromSql;
use rusqlite::{Connection, OpenFlags, OptionalExtension, Params, Result};

use crate::secrets::{self, Secret};

/// SQLite's `user_version`. A new one needs a way to open the older ones, and a sample in `tests/samples`.
const VERSION: u32 = 1;
/// SQLite's `application_id`.
const APPLICATION: i32 = i32::from_be_bytes(*b"LoAs");

pub struct Store {
    connection: Connection,
    /// The system frees this however the process ends.
    _lock: Option<File>,
}

impl Store {
    pub fn path(folder: &Path) -> PathBuf {
        folder.join("games.sqlite")
    }

    /// Opens the database for the one server that may write to it, and makes it if need be.
    pub fn open(folder: &Path) -> anyhow::Result<Self> {
        let open = || {
            let lock = lock(folder)?;
            let store = Self { connection: Connection::open(Self::path(folder))?, _lock: Some(lock) };
            let is_new = store.one::<i64>("SELECT count(*) FROM sqlite_schema", [])? == 0;
            if !is_new {
                store.check_version()?;
            }
            // With these, a commit returns only once it is on the disk, and deleted games are overwritten.
            store.connection.execute_batch(
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA foreign_keys = ON;
                 PRAGMA secure_delete = ON; PRAGMA cache_size = -16000; PRAGMA journal_size_limit = 16000000;",
            )?;
            store.connection.set_prepared_statement_cache_capacity(32);
            if is_new {
                store.create()?;
            }
            Ok(store)
        };
        open().map_err(failed_to_open(folder))
    }

    /// Opens the database beside a server that may be running.
    pub fn open_to_read(folder: &Path) -> anyhow::Result<Self> {
        let open = || {
            ensure!(Self::path(folder).is_file(), "there is no such file\nhint: give the server's own --data folder");
            let connection = Connection::open_with_flags(Self::path(folder), OpenFlags::SQLITE_OPEN_READ_ONLY)?;
            let store = Self { connection, _lock: None };
            store.check_version()?;
            Ok(store)
        };
        open().map_err(failed_to_open(folder))
    }

    fn create(&self) -> Result<()> {
        self.begin()?;
        self.connection.execute_batch(include_str!("schema.sql"))?;
        self.connection.pragma_update(None, "application_id", APPLICATION)?;
        self.connection.pragma_update(None, "user_version", VERSION)?;
        self.execute("INSERT INTO server VALUES (?, 0)", [secrets::random::<32>()])?;
        self.commit()
    }

    fn check_version(&self) -> anyhow::Result<()> {
        ensure!(
            self.one::<i32>("PRAGMA application_id", [])? == APPLICATION,
            "it is another program's database\nhint: give --data another folder"
        );
        Ok(FormatVersion { format: self.one("PRAGMA user_version", [])? }.check(VERSION)?)
    }

    pub fn secret(&self) -> Result<Secret> {
        self.one("SELECT secret FROM server", []).map(Secret)
    }

    pub fn uptime(&self) -> Result<Duration> {
        self.one("SELECT uptime_ms FROM server", []).map(|ms: i64| Duration::from_millis(ms as u64))
    }

    pub fn save_uptime(&self, uptime: Duration) -> Result<()> {
        self.execute("UPDATE server SET uptime_ms = ?", [millis(uptime)])
    }

    pub fn begin(&self) -> Result<()> {
        self.execute("BEGIN", [])
    }

    pub fn commit(&self) -> Result<()> {
        self.execute("COMMIT", [])
    }

    pub fn roll_back(&self) {
        // This fails when SQLite has rolled back by itself, as it does after some errors.
        let _ = self.execute("ROLLBACK", []);
    }

    /// A count that grows with each write.
    pub fn writes(&self) -> u64 {
        self.connection.total_changes()
    }

    fn execute(&self, sql: &str, params: impl Params) -> Result<()> {
        self.connection.prepare_cached(sql)?.execute(params).map(drop)
    }

    fn one<T: FromSql>(&self, sql: &str, params: impl Params) -> Result<T> {
        self.connection.prepare_cached(sql)?.query_row(params, |row| row.get(0))
    }

    fn first<T: FromSql>(&self, sql: &str, params: impl Params) -> Result<Option<T>> {
        self.one(sql, params).optional()
    }

    fn all<T: FromSql>(&self, sql: &str, params: impl Params) -> Result<Vec<T>> {
        self.connection.prepare_cached(sql)?.query_map(params, |row| row.get(0))?.collect()
    }
}

fn millis(time: Duration) -> i64 {
    time.as_millis() as i64
}

fn lock(folder: &Path) -> anyhow::Result<File> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)?;
    let file = File::create(folder.join(".lock"))?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => bail!("another loa-server has it\nhint: stop that, or use another --data"),
        Err(TryLockError::Error(error)) => Err(error.into()),
    }
}

fn failed_to_open(folder: &Path) -> impl Fn(anyhow::Error) -> anyhow::Error {
    move |error| anyhow!("cannot open {}: {error}", Store::path(folder).display())
}
