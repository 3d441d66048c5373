//! UGI for a player that an app writes as one function, from a game to a move.

use loa_rules::Move;

use super::Game;
use crate::ugi::{DeclaredOption, OptionKind, Request, Session, UNTIMED_OPTION};

/// What an app does after a line of input.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct UgiStep {
    /// The text to write.
    pub output: String,
    /// The game to choose a move in, if one is wanted. The app then writes `bestmove MOVE` and a line break.
    pub game: Option<Game>,
    /// Whether to exit.
    pub quit: bool,
}

/// A [`Session`] for a player that has no options and ignores limits, and so declares itself untimed.
pub struct UgiAdapter {
    name: String,
    session: Session,
}

impl UgiAdapter {
    /// The handshake gives this `name`.
    pub fn new(name: String) -> Self {
        Self { name, session: Session::default() }
    }

    /// Takes in one line of input. A forced pass is answered here, and the player is not asked.
    pub fn receive(&mut self, line: &str) -> UgiStep {
        let output = match self.session.receive(line) {
            Request::Quit => return UgiStep { quit: true, ..UgiStep::default() },
            Request::Search(game, _) if game.legal_moves()[..] == [Move::PASS] => format!("bestmove {}\n", Move::PASS),
            Request::Search(game, _) => return UgiStep { game: Some(game.clone().into()), ..UgiStep::default() },
            Request::Write(text) | Request::NoSearch(text) => text,
            Request::Handshake => {
                let untimed = DeclaredOption { name: UNTIMED_OPTION.into(), kind: OptionKind::Check { default: true } };
                self.session.handshake(&self.name, None, &[untimed])
            }
            Request::SetOption(name, _) if !name.eq_ignore_ascii_case(UNTIMED_OPTION) => {
                Session::refusal("the only options are Rules, PlyLimit and Untimed")
            }
            Request::SetOption(..) | Request::NewGame | Request::Stop => String::new(),
        };
        UgiStep { output, ..UgiStep::default() }
    }
}
