//! All the games. The database is their only copy, so rolling a transaction back undoes a request whole.

mod audience;
mod housekeeping;
mod seating;
mod uptime;
mod worker;

use std::sync::Arc;
use std::time::Duration;

use loa_rules::Side;
use serde::Serialize;

use self::audience::Audiences;
pub use self::audience::{Feed, Presence};
pub use self::seating::{Choices, Joining};
pub use self::worker::{HallThread, Handle};
use crate::game::{GameView, OnlineGame};
use crate::refusal::{Code, Refusal};
use crate::secrets::Secret;
use crate::settings::Settings;
use crate::store::Store;

pub enum Failure {
    Refused(Refusal),
    Storage(rusqlite::Error),
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

impl From<rusqlite::Error> for Failure {
    fn from(error: rusqlite::Error) -> Self {
        Self::Storage(error)
    }
}

pub type Result<T> = std::result::Result<T, Failure>;

/// A game as one of its players is shown it.
#[derive(Serialize)]
pub struct SeatView {
    #[serde(flatten)]
    game: GameView,
    side: String,
    invite: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    token: Option<String>,
}

pub struct Hall {
    store: Store,
    secret: Secret,
    pub settings: Arc<Settings>,
    /// The uptime, which stands still during a transaction.
    pub now: Duration,
    audiences: Audiences,
}

impl Hall {
    /// The game as it stands, or `None` if there is no such game.
    pub fn look(&mut self, id: &str) -> Result<Option<GameView>> {
        Ok(self.refresh(id)?.map(|game| self.view(&game)))
    }

    pub fn show(&mut self, id: &str) -> Result<GameView> {
        Ok(self.look(id)?.ok_or_else(no_such_game)?)
    }

    /// Lets the holder of `token` act on a game.
    pub fn as_player(
        &mut self,
        id: &str,
        token: &str,
        act: impl FnOnce(&mut Self, &mut OnlineGame, Side) -> Result<()>,
    ) -> Result<SeatView> {
        let side = self.authorize(id, token)?;
        let game = self.change(id, |hall, game| {
            game.hear_from(side, hall.now);
            act(hall, game, side)
        })?;
        Ok(SeatView { game: self.view(&game), side: side.to_string(), invite: game.invite, token: None })
    }

    fn authorize(&self, id: &str, token: &str) -> Result<Side> {
        let refusal = match self.store.side_of(id, token)? {
            Some(side) => return Ok(side),
            None if self.store.game(id)?.is_none() => no_such_game(),
            None => Code::WrongToken.because("This token has no seat in this game."),
        };
        Err(refusal.into())
    }

    fn view(&self, game: &OnlineGame) -> GameView {
        game.view(&self.settings.patience, self.now)
    }

    /// Brings a game up to date and acts on it. What time has done to it is kept even if the action is refused.
    fn change(&mut self, id: &str, act: impl FnOnce(&mut Self, &mut OnlineGame) -> Result<()>) -> Result<OnlineGame> {
        let before = self.store.game(id)?.ok_or_else(no_such_game)?;
        let mut game = self.brought_up_to_date(&before);
        let done = act(self, &mut game);
        if !matches!(done, Err(Failure::Storage(_))) {
            self.save(&before, &mut game)?;
        }
        done.map(|()| game)
    }

    /// Brings a game up to date, if it exists.
    fn refresh(&mut self, id: &str) -> rusqlite::Result<Option<OnlineGame>> {
        let Some(before) = self.store.game(id)? else { return Ok(None) };
        let mut game = self.brought_up_to_date(&before);
        self.save(&before, &mut game)?;
        Ok(Some(game))
    }

    fn brought_up_to_date(&self, stored: &OnlineGame) -> OnlineGame {
        let mut game = stored.clone();
        game.attend(self.audiences.connected(&game.id), self.now);
        game.expire(&self.settings.patience, self.now);
        game
    }

    fn save(&mut self, before: &OnlineGame, game: &mut OnlineGame) -> rusqlite::Result<()> {
        if game == before {
            return Ok(());
        }
        game.version += 1;
        self.store.update(game, game.deadline(&self.settings.patience))?;
        if game.status() != before.status() {
            self.store.update_status(game)?;
        }
        self.announce(game);
        Ok(())
    }
}

fn no_such_game() -> Refusal {
    Code::NotFound.because("There is no such game. It may have been deleted.")
}
