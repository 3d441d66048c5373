use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};
use loa_server_harness::{Client, Live, Reply, Seat, Server};
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::time::{sleep, timeout};

pub const BINARY: &str = env!("CARGO_BIN_EXE_loa-server");
/// The first player wins with the last of these.
pub const SHORTEST_GAME: [&str; 9] = ["d1b3", "h5g4", "b1b4", "g4g1", "b4e7", "a3c1", "b3e6", "h3f1", "e1e5"];
/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(30);

/// A server with a folder of its own.
pub struct Sandbox {
    pub server: Server,
    pub folder: TempDir,
}

impl Sandbox {
    pub fn new(flags: &str) -> Result<Self> {
        Self::in_folder(tempfile::tempdir()?, flags)
    }

    pub fn in_folder(folder: TempDir, flags: &str) -> Result<Self> {
        Ok(Self { server: Server::start(&[BINARY], folder.path(), flags)?, folder })
    }

    /// A server that a shell starts after running `setup`.
    pub fn after_shell(setup: &str) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let script = format!("{setup}; exec \"$0\" \"$@\"");
        Ok(Self { server: Server::start(&["bash", "-c", &script, BINARY], folder.path(), "")?, folder })
    }

    pub fn client(&self) -> Client {
        Client::new(self.server.address)
    }

    pub async fn post(&self, path: &str, body: Value) -> Result<Reply> {
        self.client().post(&format!("/api/{path}"), &body).await
    }

    pub async fn create(&self, choices: Value) -> Result<Seat> {
        self.post("games", choices).await?.ok()
    }

    /// The first and the second player of a new game.
    pub async fn pair(&self, mut choices: Value) -> Result<[Seat; 2]> {
        choices["side"] = "first".into();
        let first = self.create(choices).await?;
        let joining = json!({ "invite": first.invite, "name": "Guest" });
        let second = self.post(&format!("games/{}/join", first.id), joining).await?.ok()?;
        Ok([first, second])
    }

    /// A new game after the first `plies` of the shortest one.
    pub async fn played(&self, choices: Value, plies: usize) -> Result<[Seat; 2]> {
        let seats = self.pair(choices).await?;
        for (ply, mv) in SHORTEST_GAME[..plies].iter().enumerate() {
            self.play(&seats[ply % 2], ply, mv).await?.ok::<Value>()?;
        }
        Ok(seats)
    }

    pub async fn act(&self, seat: &Seat, action: &str, body: Value) -> Result<Reply> {
        self.client().with_token(&seat.token).post(&format!("/api/games/{}/{action}", seat.id), &body).await
    }

    /// The game after an action that must succeed.
    pub async fn done(&self, seat: &Seat, action: &str, body: Value) -> Result<Value> {
        self.act(seat, action, body).await?.ok()
    }

    pub async fn play(&self, seat: &Seat, ply: usize, mv: &str) -> Result<Reply> {
        self.act(seat, "moves", json!({ "ply": ply, "move": mv })).await
    }

    pub async fn game(&self, id: &str) -> Result<Value> {
        self.client().get(&format!("/api/games/{id}")).await?.ok()
    }

    pub async fn watch(&self, id: &str) -> Result<Live> {
        Live::open(&self.client(), id).await
    }

    /// A WebSocket on which the server has seen the player.
    pub async fn attend(&self, seat: &Seat) -> Result<Live> {
        Live::open(&self.client().with_token(&seat.token), &seat.id).await
    }
}

/// The first message that passes `test`.
pub async fn until(live: &mut Live, test: impl Fn(&Value) -> bool) -> Result<Value> {
    loop {
        let message = timeout(PATIENCE, live.next()).await.context("the message never came")??;
        if test(&message) {
            return Ok(message);
        }
    }
}

pub async fn eventually(mut test: impl AsyncFnMut() -> Result<bool>) -> Result<()> {
    let poll = async {
        while !test().await? {
            sleep(Duration::from_millis(50)).await;
        }
        Ok(())
    };
    timeout(PATIENCE, poll).await.context("it never came true")?
}

/// The result and the ending.
pub fn outcome(game: &Value) -> Value {
    json!([game["result"], game["ending"]])
}

/// Whether a command that is run in `folder` succeeds, and all that it prints.
pub fn run(folder: &Path, words: &str) -> Result<(bool, String)> {
    let output = Command::new(BINARY).args(words.split(' ')).current_dir(folder).output()?;
    Ok((output.status.success(), String::from_utf8([output.stdout, output.stderr].concat())?))
}

/// Checks that a command fails, and says `why`.
pub fn assert_fails(folder: &Path, words: &str, why: &str) -> Result<()> {
    let (succeeded, output) = run(folder, words)?;
    assert!(!succeeded && output.contains(why), "{words}: {output}");
    Ok(())
}
