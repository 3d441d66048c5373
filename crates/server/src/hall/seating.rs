//! The ways into a game: creating, joining, a quick match and a rematch.

use loa_clock::TimeControl;
use loa_rules::{Rules, Side, Start};
use serde::{Deserialize, Deserializer};

use super::{Hall, Result, SeatView};
use crate::game::{Action, GameView, Name, OnlineGame, SIDES, Terms};
use crate::refusal::Code;
use crate::secrets::{self, Hash, Key};

const QUICK_MATCH_CLOCK: &str = "600+5";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Choices {
    #[serde(default)]
    name: Name,
    key: Option<Key>,
    side: Option<SideChoice>,
    start: Option<Start>,
    rules: Option<Rules>,
    /// A null asks for no clock, which in a quick match is not the same as asking for nothing.
    #[serde(default, deserialize_with = "stated")]
    clock: Option<Option<TimeControl>>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum SideChoice {
    First,
    Second,
    Random,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Joining {
    #[serde(default)]
    invite: String,
    #[serde(default)]
    name: Name,
    key: Option<Key>,
}

fn stated<'de, D: Deserializer<'de>, T: Deserialize<'de>>(deserializer: D) -> std::result::Result<Option<T>, D::Error> {
    T::deserialize(deserializer).map(Some)
}

impl Choices {
    fn side(&self) -> Option<Side> {
        match self.side? {
            SideChoice::First => Some(Side::First),
            SideChoice::Second => Some(Side::Second),
            SideChoice::Random => None,
        }
    }

    fn terms(&self, usual_clock: Option<TimeControl>) -> Terms {
        let clock = self.clock.unwrap_or(usual_clock);
        Terms { start: self.start.unwrap_or_default(), rules: self.rules.unwrap_or_default(), clock }
    }

    fn allow(&self, game: &OnlineGame) -> bool {
        let terms = game.terms();
        self.start.is_none_or(|start| start == terms.start)
            && self.rules.is_none_or(|rules| rules == terms.rules)
            && self.clock.is_none_or(|clock| clock == terms.clock)
            && self.side().is_none_or(|side| game.free_side().is_ok_and(|free| free == side))
    }
}

impl Hall {
    pub fn create(&mut self, choices: &Choices, client: &str) -> Result<SeatView> {
        self.seat_once(choices.key.as_ref(), |hall, token| {
            let mut invite = secrets::new_invite();
            while hall.store.invited_to(&invite)?.is_some() {
                invite = secrets::new_invite();
            }
            let game = OnlineGame::new(secrets::new_id(), Some(invite), choices.terms(None));
            hall.wait_in(game, choices, token, client)
        })
    }

    pub fn quick_match(&mut self, choices: &Choices, client: &str) -> Result<SeatView> {
        if choices.start.is_some_and(|start| ![Start::STANDARD, Start::SCRAMBLED].contains(&start)) {
            return Err(Code::BadRequest.because("A quick match has the standard or the scrambled start.").into());
        }
        self.seat_once(choices.key.as_ref(), |hall, token| {
            for waiting in hall.store.quick_matches()? {
                if choices.allow(&waiting) && hall.brought_up_to_date(&waiting).is_open() {
                    return hall.take_free_seat(&waiting.id, &choices.name, token, client);
                }
            }
            let game = OnlineGame::new(secrets::new_id(), None, choices.terms(QUICK_MATCH_CLOCK.parse().ok()));
            hall.wait_in(game, choices, token, client)
        })
    }

    pub fn find_invite(&mut self, invite: &str) -> Result<GameView> {
        let id = self.store.invited_to(&secrets::plain_invite(invite))?;
        self.show(&id.ok_or_else(|| Code::NotFound.because("No game has this invite. Check the code."))?)
    }

    pub fn join(&mut self, id: &str, joining: &Joining, client: &str) -> Result<SeatView> {
        let game = self.store.game(id)?.ok_or_else(super::no_such_game)?;
        if game.invite != Some(secrets::plain_invite(&joining.invite)) {
            return Err(Code::WrongInvite.because("Joining takes this game's invite.").into());
        }
        let key = joining.key.as_ref();
        if self.store.first_game_of(&self.secret.token(key))?.is_some_and(|other| other != id) {
            return Err(Code::BadRequest.because("This key has a seat in another game. Make a new one.").into());
        }
        self.seat_once(key, |hall, token| hall.take_free_seat(id, &joining.name, token, client))
    }

    pub fn rematch(&mut self, id: &str, token: &str, action: Action, client: &str) -> Result<SeatView> {
        self.as_player(id, token, |hall, game, side| {
            if !game.ask_rematch(side, action)? {
                return Ok(());
            }
            let client = hall.admit(client)?;
            let mut next = OnlineGame::new(secrets::new_id(), None, game.terms());
            for side in SIDES {
                next.sit(side, game.name(!side), hall.now);
            }
            hall.insert(&next)?;
            hall.store.swap_seats(id, &next.id, side, &client)?;
            game.rematch = Some(next.id);
            Ok(())
        })
    }

    /// Calls `seat` to find a game for a new token. If this key has a seat already, it gives that seat again instead.
    fn seat_once(
        &mut self,
        key: Option<&Key>,
        seat: impl FnOnce(&mut Self, &str) -> Result<String>,
    ) -> Result<SeatView> {
        let token = self.secret.token(key);
        let id = match self.store.first_game_of(&token)? {
            Some(id) => id,
            None => seat(self, &token)?,
        };
        let view = self.as_player(&id, &token, |_, _, _| Ok(()))?;
        Ok(SeatView { token: Some(token), ..view })
    }

    fn wait_in(&mut self, mut game: OnlineGame, choices: &Choices, token: &str, client: &str) -> Result<String> {
        let client = self.admit(client)?;
        let side = choices.side().unwrap_or_else(|| SIDES[usize::from(secrets::random::<1>()[0] % 2)]);
        game.sit(side, &choices.name.0, self.now);
        self.insert(&game)?;
        self.store.insert_seat(&game.id, side, token, &client)?;
        Ok(game.id)
    }

    fn take_free_seat(&mut self, id: &str, name: &Name, token: &str, client: &str) -> Result<String> {
        let game = self.change(id, |hall, game| {
            let side = game.free_side()?;
            hall.store.insert_seat(id, side, token, &hall.admit(client)?)?;
            game.sit(side, &name.0, hall.now);
            Ok(())
        })?;
        Ok(game.id)
    }

    /// Checks that a client may have one more open game, and gives the hash that stands for its address.
    fn admit(&self, client: &str) -> Result<Hash> {
        let pseudonym = self.secret.pseudonym(client);
        let most = self.settings.limits.games_per_client;
        if self.store.count_open_games_of(&pseudonym)? >= most {
            let message = format!("One address may have {most} open games. Finish or cancel one first.");
            return Err(Code::TooManyGames.because(message).retry_after(60).into());
        }
        Ok(pseudonym)
    }

    fn insert(&self, game: &OnlineGame) -> Result<()> {
        let most = self.settings.limits.max_games;
        if self.store.count_open_games()? >= most {
            let message = format!("The server is full, with {most} open games. Try again later.");
            return Err(Code::Unavailable.because(message).retry_after(60).into());
        }
        Ok(self.store.insert(game, game.deadline(&self.settings.patience))?)
    }
}
