//! Who follows each game live.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use axum::extract::ws::Utf8Bytes;
use loa_rules::Side;
use tokio::sync::watch;

use super::{Hall, Handle, Result};
use crate::game::OnlineGame;

/// A quiet game is sent again this often, which corrects the clocks shown and proves that the connection lives.
const RESEND_AFTER: Duration = Duration::from_secs(10);
/// The most games that one round of housekeeping resends.
const RESENDS_AT_ONCE: usize = 200;

/// A game as JSON, each time that it changes. Only the latest is held, so a slow reader costs nothing.
pub type Feed = watch::Receiver<Utf8Bytes>;

/// A player is present for as long as one of these lives.
pub struct Presence {
    id: String,
    side: Side,
    handle: Handle,
}

impl Drop for Presence {
    fn drop(&mut self) {
        let id = std::mem::take(&mut self.id);
        let side = self.side;
        self.handle.tell(move |hall| {
            let audience = hall.audiences.of(&id);
            audience.connections[side.index()] -= 1;
            audience.resend_at = Instant::now();
        });
    }
}

struct Audience {
    feed: watch::Sender<Utf8Bytes>,
    connections: [u32; 2],
    resend_at: Instant,
}

#[derive(Default)]
pub struct Audiences {
    by_game: HashMap<String, Audience>,
    /// What the transaction under way has to tell, once it is committed.
    news: HashMap<String, Utf8Bytes>,
}

impl Audiences {
    fn of(&mut self, id: &str) -> &mut Audience {
        self.by_game.entry(id.into()).or_insert_with(|| Audience {
            feed: watch::Sender::default(),
            connections: [0, 0],
            resend_at: Instant::now() + RESEND_AFTER,
        })
    }

    pub fn connected(&self, id: &str) -> [bool; 2] {
        self.by_game.get(id).map_or([false, false], |audience| audience.connections.map(|count| count > 0))
    }

    pub fn publish_news(&mut self) {
        for (id, text) in std::mem::take(&mut self.news) {
            let audience = self.of(&id);
            audience.resend_at = Instant::now() + RESEND_AFTER;
            if audience.feed.send(text).is_err() && audience.connections == [0, 0] {
                self.by_game.remove(&id);
            }
        }
    }

    pub fn discard_news(&mut self) {
        self.news.clear();
    }
}

impl Hall {
    /// The game as it stands, and what follows.
    pub fn follow(&mut self, id: &str) -> Result<(Utf8Bytes, Feed)> {
        let game = self.refresh(id)?.ok_or_else(super::no_such_game)?;
        Ok((self.text(&game), self.audiences.of(id).feed.subscribe()))
    }

    pub fn attend(&mut self, id: &str, token: &str, handle: Handle) -> Result<Presence> {
        let side = self.authorize(id, token)?;
        self.audiences.of(id).connections[side.index()] += 1;
        let presence = Presence { id: id.into(), side, handle };
        self.refresh(id)?;
        Ok(presence)
    }

    pub(super) fn announce(&mut self, game: &OnlineGame) {
        if self.audiences.by_game.contains_key(&game.id) {
            self.audiences.news.insert(game.id.clone(), self.text(game));
        }
    }

    /// Sends again the games that have been quiet or that a player has left, and ends the feeds of deleted ones.
    pub(super) fn resend(&mut self) -> rusqlite::Result<()> {
        let now = Instant::now();
        let due = self.audiences.by_game.iter().filter(|(_, audience)| audience.resend_at <= now);
        for id in due.take(RESENDS_AT_ONCE).map(|(id, _)| id.clone()).collect::<Vec<_>>() {
            match self.refresh(&id)? {
                Some(game) => self.announce(&game),
                // Replacing the feed closes the players' sockets. The entry stays, as each `Presence` still counts down.
                None if self.audiences.connected(&id).contains(&true) => {
                    self.audiences.of(&id).feed = Default::default()
                }
                None => drop(self.audiences.by_game.remove(&id)),
            }
        }
        Ok(())
    }

    fn text(&self, game: &OnlineGame) -> Utf8Bytes {
        serde_json::to_string(&self.view(game)).expect("a view is plain data").into()
    }
}
