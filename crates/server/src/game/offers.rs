//! Offers of a draw or a rematch.

use std::time::Duration;

use loa_rules::{Ending, GameResult, Outcome, Side};
use serde::Deserialize;

use super::{OnlineGame, Status};
use crate::refusal::{Code, Refusal};

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    /// If the opponent has already made the same offer, this accepts it.
    #[default]
    Offer,
    Accept,
    Decline,
}

impl OnlineGame {
    /// With a `ply`, a request that arrives late cannot touch a later position.
    pub fn draw(&mut self, side: Side, action: Action, ply: Option<usize>, now: Duration) -> Result<(), Refusal> {
        const AGREED: Outcome = Outcome { result: GameResult::Draw, ending: Ending::Agreement };
        if self.outcome == Some(AGREED) && action != Action::Decline {
            return Ok(());
        }
        self.require(Status::Playing)?;
        let ply = ply.unwrap_or(self.ply());
        if action == Action::Offer && self.seat(side).draw_offered_at == Some(ply) && !self.seat(!side).offers_draw {
            return Ok(());
        }
        self.require_ply(ply)?;
        match action {
            Action::Decline => self.seat_mut(!side).offers_draw = false,
            _ if self.seat(!side).offers_draw => self.finish(AGREED, now),
            Action::Accept => return Err(Code::NoOffer.because("Your opponent is not offering a draw.")),
            Action::Offer => {
                let seat = self.seat_mut(side);
                seat.offers_draw = true;
                seat.draw_offered_at = Some(ply);
            }
        }
        Ok(())
    }

    /// Gives true if both now want a rematch, which the caller then makes.
    pub fn ask_rematch(&mut self, side: Side, action: Action) -> Result<bool, Refusal> {
        self.require(Status::Finished)?;
        match action {
            _ if self.rematch.is_some() => {}
            Action::Decline => self.seats.iter_mut().flatten().for_each(|seat| seat.offers_rematch = false),
            _ if self.seat(!side).offers_rematch => return Ok(true),
            Action::Accept => return Err(Code::NoOffer.because("Your opponent is not offering a rematch.")),
            Action::Offer => self.seat_mut(side).offers_rematch = true,
        }
        Ok(false)
    }
}
