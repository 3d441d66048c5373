//! The protocol behind `loa-engine/ugi`. Only Node needs it, so it is kept out of the wasm that browsers download.
#![cfg(target_arch = "wasm32")]

use loa_engine::api;
use wasm_bindgen::prelude::*;

/// What to do after a line of input.
#[wasm_bindgen(getter_with_clone)]
pub struct UgiStep {
    /// The text to write.
    pub output: String,
    /// The game to choose a move in, if one is wanted.
    pub game: Option<GameRecord>,
    /// Whether to exit.
    pub quit: bool,
}

/// All that defines a game.
#[wasm_bindgen(getter_with_clone)]
#[derive(Clone)]
pub struct GameRecord {
    /// The FEN of the position where it began.
    pub start: String,
    /// The name of the rule set.
    pub rules: String,
    /// The moves so far.
    pub moves: Vec<String>,
}

/// A UGI session without any I/O.
#[wasm_bindgen]
pub struct UgiAdapter(api::UgiAdapter);

#[wasm_bindgen]
impl UgiAdapter {
    /// The handshake gives this `name`.
    #[wasm_bindgen(constructor)]
    pub fn new(name: String) -> Self {
        Self(api::UgiAdapter::new(name))
    }

    /// Gives the player an option. `kind` is what follows the word `type` in UGI.
    pub fn declare(&mut self, name: &str, kind: &str) -> Result<(), JsError> {
        Ok(self.0.declare(name, kind)?)
    }

    /// The present value of each option, in the order in which they were declared.
    pub fn values(&self) -> Vec<String> {
        self.0.values().into()
    }

    /// The lines that give the player's move, and its score if it has one.
    pub fn answer(&self, best: &str, score: Option<f64>) -> String {
        api::UgiAdapter::answer(best, score)
    }

    /// Takes in one line of input.
    pub fn receive(&mut self, line: &str) -> UgiStep {
        let api::UgiStep { output, game, quit } = self.0.receive(line);
        let game = game.map(|game| GameRecord { start: game.start(), rules: game.rules().into(), moves: game.moves() });
        UgiStep { output, game, quit }
    }
}
