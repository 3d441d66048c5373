//! The WebSocket that follows one game.

use std::convert::Infallible;
use std::time::Duration;

use axum::Extension;
use axum::body::Bytes;
use axum::extract::State;
use axum::extract::ws::rejection::WebSocketUpgradeRejection;
use axum::extract::ws::{Message, Utf8Bytes, WebSocket, WebSocketUpgrade};
use axum::response::Response;
use serde::Deserialize;
use tokio::time::{Instant, MissedTickBehavior, interval_at, timeout};

use super::App;
use super::clients::Visit;
use super::extract::{GameId, MAX_BODY_BYTES, Token, parse};
use crate::hall::{Feed, Presence};
use crate::refusal::{Code, Refusal};

/// A connection that has not answered one ping by the time of the next is closed.
const PING_EVERY: Duration = Duration::from_secs(20);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Greeting {
    token: String,
}

/// Why a WebSocket ends.
enum End {
    Closed,
    Refused(Refusal),
}

struct Follower {
    app: App,
    visit: Visit,
    id: String,
    feed: Feed,
    presence: Option<Presence>,
    owes_pong: bool,
}

pub async fn open(
    State(app): State<App>,
    Extension(visit): Extension<Visit>,
    GameId(id): GameId,
    token: Option<Token>,
    upgrade: Result<WebSocketUpgrade, WebSocketUpgradeRejection>,
) -> Result<Response, Refusal> {
    let upgrade = upgrade.map_err(|_| Code::BadRequest.because("This path is a WebSocket."))?;
    let game_id = id.clone();
    let (game, feed) = app.hall.ask(move |hall| hall.follow(&game_id)).await?;
    let mut follower = Follower { app, visit, id, feed, presence: None, owes_pong: false };
    if let Some(Token(token)) = token {
        follower.attend(token).await?;
    }
    // The usual buffers of 128 KB each would take more memory than all else.
    let upgrade = upgrade.read_buffer_size(512).write_buffer_size(0);
    let upgrade = upgrade.max_frame_size(MAX_BODY_BYTES).max_message_size(MAX_BODY_BYTES);
    Ok(upgrade.on_upgrade(|socket| follower.run(socket, game)))
}

impl Follower {
    async fn run(mut self, mut socket: WebSocket, game: Utf8Bytes) {
        let Err(end) = self.relay(&mut socket, game).await;
        self.presence = None;
        let goodbye = async {
            if let End::Refused(refusal) = end {
                socket.send(serde_json::to_string(&refusal).unwrap_or_default().into()).await?;
                socket.send(Message::Close(None)).await?;
            }
            // Reading on finishes the closing handshake, whichever side began it.
            socket.recv().await.transpose()
        };
        let _ = timeout(Duration::from_secs(1), goodbye).await;
    }

    async fn relay(&mut self, socket: &mut WebSocket, game: Utf8Bytes) -> Result<Infallible, End> {
        let mut pings = interval_at(Instant::now() + PING_EVERY, PING_EVERY);
        pings.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let mut outgoing = Some(Message::Text(game));
        loop {
            if let Some(message) = outgoing {
                socket.send(message).await.map_err(|_| End::Closed)?;
            }
            outgoing = tokio::select! {
                biased;
                incoming = socket.recv() => {
                    self.receive(incoming.and_then(Result::ok).ok_or(End::Closed)?).await?;
                    None
                }
                _ = pings.tick() => Some(self.ping()?),
                changed = self.feed.changed() => {
                    changed.map_err(|_| End::Refused(Code::NotFound.because("The game has been deleted.")))?;
                    Some(Message::Text(self.feed.borrow_and_update().clone()))
                }
            };
        }
    }

    fn ping(&mut self) -> Result<Message, End> {
        if std::mem::replace(&mut self.owes_pong, true) { Err(End::Closed) } else { Ok(Message::Ping(Bytes::new())) }
    }

    async fn receive(&mut self, message: Message) -> Result<(), End> {
        match message {
            Message::Close(_) => Err(End::Closed),
            Message::Pong(_) if self.owes_pong => {
                self.owes_pong = false;
                Ok(())
            }
            message => self.answer(message).await.map_err(End::Refused),
        }
    }

    async fn answer(&mut self, message: Message) -> Result<(), Refusal> {
        self.app.gate.requests.count(self.visit.client, 1)?;
        if matches!(message, Message::Text(_) | Message::Binary(_)) {
            self.attend(parse::<Greeting>(&message.into_data())?.token).await?;
        }
        Ok(())
    }

    async fn attend(&mut self, token: String) -> Result<(), Refusal> {
        let id = self.id.clone();
        let handle = self.app.hall.clone();
        self.presence = Some(self.app.hall.ask(move |hall| hall.attend(&id, &token, handle)).await?);
        Ok(())
    }
}
