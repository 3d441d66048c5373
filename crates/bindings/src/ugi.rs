use std::sync::{Arc, Mutex};

use loa_engine::api;

use crate::{Game, lock};

/// What to do after a line of input.
#[derive(uniffi::Record)]
pub struct UgiStep {
    /// The text to write.
    pub output: String,
    /// The game to choose a move in, if one is wanted. Answer with `bestmove MOVE` and a line break.
    pub game: Option<Arc<Game>>,
    /// Whether to exit.
    pub quit: bool,
}

/// The UGI protocol, without any I/O, for a player that is one function from a game to a move.
#[derive(uniffi::Object)]
pub struct UgiAdapter(Mutex<api::UgiAdapter>);

#[uniffi::export]
impl UgiAdapter {
    /// The handshake gives this `name`.
    #[uniffi::constructor]
    pub fn new(name: String) -> Self {
        Self(api::UgiAdapter::new(name).into())
    }

    /// Takes in one line of input.
    pub fn receive(&self, line: String) -> UgiStep {
        let api::UgiStep { output, game, quit } = lock(&self.0).receive(&line);
        UgiStep { output, game: game.map(|game| Arc::new(game.into())), quit }
    }
}
