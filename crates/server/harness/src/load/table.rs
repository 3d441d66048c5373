//! Two players who play one random game after another.

use std::net::{Ipv4Addr, SocketAddr};
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::Result;
use loa_rules::Game;
use loa_server_harness::{Client, Live, Seat};
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::{Value, json};
use tokio::sync::watch;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, sleep_until};

pub const MOVE_EVERY: Duration = Duration::from_secs(2);
/// The players arrive over this long.
const RAMP: Duration = Duration::from_secs(4);
const POLL_EVERY: Duration = Duration::from_millis(10);

/// What all the tables share.
pub struct Run {
    server: SocketAddr,
    seated: AtomicU32,
    is_over: AtomicBool,
    delays: Mutex<Vec<Duration>>,
}

/// The moves that the server acknowledged in one game.
pub struct Played {
    pub id: String,
    pub moves: Vec<String>,
}

struct Player {
    client: Client,
    /// How many moves the player's WebSocket has shown.
    plies_seen: watch::Receiver<Option<usize>>,
}

impl Run {
    pub fn new(server: SocketAddr) -> Self {
        Self { server, seated: AtomicU32::new(0), is_over: AtomicBool::new(false), delays: Mutex::default() }
    }

    pub fn stop(&self) {
        self.is_over.store(true, Ordering::Relaxed);
    }

    pub fn take_delays(&self) -> Vec<Duration> {
        std::mem::take(&mut self.delays.lock().unwrap())
    }

    pub async fn wait_until_seated(&self, tables: u32) {
        while self.seated.load(Ordering::Relaxed) < tables {
            sleep(POLL_EVERY).await;
        }
    }

    pub async fn wait_for_moves(&self, moves: usize) {
        self.take_delays();
        while self.delays.lock().unwrap().len() <= moves {
            sleep(POLL_EVERY).await;
        }
    }

    fn is_over(&self) -> bool {
        self.is_over.load(Ordering::Relaxed)
    }
}

pub async fn play(run: Arc<Run>, table: u32) -> Result<Vec<Played>> {
    let mut random = fastrand::Rng::with_seed(table.into());
    let clients = [0, 1].map(|side| {
        let address = Ipv4Addr::from_bits(Ipv4Addr::new(10, 0, 0, 0).to_bits() + 2 * table + side);
        Client::new(run.server).with_header("x-forwarded-for", &address.to_string())
    });
    sleep(RAMP.mul_f64(random.f64())).await;
    let mut played = Vec::new();
    while !run.is_over() {
        let mut sockets = JoinSet::new();
        let (id, players) = seat(clients.clone(), &mut sockets).await?;
        run.seated.fetch_add(played.is_empty().into(), Ordering::Relaxed);
        let moves = play_game(&run, &id, players, &mut random).await?;
        played.push(Played { id, moves });
    }
    Ok(played)
}

async fn seat([mut host, mut guest]: [Client; 2], sockets: &mut JoinSet<()>) -> Result<(String, [Player; 2])> {
    let key = || format!("{:032x}", fastrand::u128(..));
    let choices = json!({ "side": "first", "clock": "600+5", "name": "First", "key": key() });
    let first: Seat = insist(&mut host, "/api/games", &choices).await?;
    let joining = json!({ "invite": first.invite, "name": "Second", "key": key() });
    let second: Seat = insist(&mut guest, &format!("/api/games/{}/join", first.id), &joining).await?;
    let mut players = [(host, &first), (guest, &second)].map(|(client, seat)| {
        let (sender, plies_seen) = watch::channel(None);
        sockets.spawn(follow(client.clone(), seat.clone(), sender));
        Player { client: client.with_token(&seat.token), plies_seen }
    });
    for player in &mut players {
        player.plies_seen.wait_for(Option::is_some).await?;
    }
    Ok((first.id, players))
}

async fn play_game(run: &Run, id: &str, mut players: [Player; 2], random: &mut fastrand::Rng) -> Result<Vec<String>> {
    let path = format!("/api/games/{id}/moves");
    let mut game = Game::default().with_ply_limit(Game::USUAL_PLY_LIMIT);
    let mut due = Instant::now() + MOVE_EVERY.mul_f64(random.f64());
    while let Some(mv) = random.choice(game.legal_moves()) {
        sleep_until(due).await;
        if run.is_over() {
            break;
        }
        let ply = game.moves().len();
        let [mover, opponent] = &mut players;
        let body = json!({ "ply": ply, "move": mv.to_string() });
        let arrival = async {
            opponent.plies_seen.wait_for(|&plies| plies > Some(ply)).await?;
            // Timing from the due time counts a generator that falls behind against the result, not for it.
            run.delays.lock().unwrap().push(due.elapsed());
            Ok(())
        };
        tokio::try_join!(insist::<IgnoredAny>(&mut mover.client, &path, &body), arrival)?;
        game.play(mv);
        players.swap(0, 1);
        due = (due + MOVE_EVERY).max(Instant::now());
    }
    Ok(game.moves().iter().map(ToString::to_string).collect())
}

/// Repeats a request until the server answers. Any refusal is an error, as a lost move would cause one.
async fn insist<T: DeserializeOwned>(client: &mut Client, path: &str, body: &Value) -> Result<T> {
    loop {
        match client.post(path, body).await {
            Ok(reply) => return reply.ok(),
            Err(_) => back_off().await,
        }
    }
}

async fn follow(client: Client, seat: Seat, plies_seen: watch::Sender<Option<usize>>) {
    loop {
        let _ = follow_until_broken(&client, &seat, &plies_seen).await;
        back_off().await;
    }
}

async fn follow_until_broken(client: &Client, seat: &Seat, plies_seen: &watch::Sender<Option<usize>>) -> Result<()> {
    #[derive(Deserialize)]
    struct Shown {
        moves: Vec<IgnoredAny>,
    }
    let mut live = Live::open(client, &seat.id).await?;
    live.greet(&seat.token).await?;
    loop {
        plies_seen.send_replace(Some(live.next::<Shown>().await?.moves.len()));
    }
}

async fn back_off() {
    sleep(Duration::from_millis(fastrand::u64(100..1000))).await;
}
