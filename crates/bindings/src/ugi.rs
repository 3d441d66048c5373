use std::sync::{Arc, Mutex};

use loa_engine::api;

use crate::{Game, lock};

/// What to do after a line of input.
#[derive(uniffi::Record)]
pub struct UgiStep {
    /// The text to write.
    pub output: String,
    /// The game to choose a move in, if one is wanted. Then write the adapter's `answer`.
    pub game: Option<Arc<Game>>,
    /// Whether to exit.
    pub quit: bool,
}

/// Why an adapter refused a call.
#[derive(Debug, thiserror::Error, uniffi::Error)]
#[uniffi(flat_error)]
pub enum UgiError {
    /// The option cannot be declared.
    #[error(transparent)]
    InvalidOption(#[from] api::UgiOptionError),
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

    /// Gives the player an option. `kind` is what follows the word `type` in UGI.
    pub fn declare(&self, name: String, kind: String) -> Result<(), UgiError> {
        Ok(lock(&self.0).declare(&name, &kind)?)
    }

    /// The present value of each option, in the order in which they were declared.
    pub fn values(&self) -> Vec<String> {
        lock(&self.0).values().into()
    }

    /// The lines that give the player's move, and its score if it has one.
    pub fn answer(&self, best: String, score: Option<f64>) -> String {
        api::UgiAdapter::answer(&best, score)
    }

    /// Takes in one line of input.
    pub fn receive(&self, line: String) -> UgiStep {
        let api::UgiStep { output, game, quit } = lock(&self.0).receive(&line);
        UgiStep { output, game: game.map(|game| Arc::new(game.into())), quit }
    }
}
