//! The apps' API for JavaScript. The comments here become those of the npm package's types.
#![cfg(target_arch = "wasm32")]

mod advice;
mod puzzle;

use std::sync::atomic::AtomicBool;

use js_sys::{Object, Reflect, Uint8Array};
use loa_engine::api;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = include_str!("types.d.ts");

fn object(fields: &[(&str, JsValue)]) -> JsValue {
    let object = Object::new();
    for (name, value) in fields {
        Reflect::set(&object, &JsValue::from_str(name), value).unwrap_throw();
    }
    object.into()
}

/// A game: its start, its rules and the moves so far.
#[wasm_bindgen]
#[derive(Clone)]
pub struct Game(api::Game);

#[wasm_bindgen]
impl Game {
    /// `start` is `standard` (the default), `scrambled` or a FEN. `rules` is `standard` (the default) or `olympiad`.
    #[wasm_bindgen(constructor)]
    pub fn new(start: Option<String>, rules: Option<String>) -> Result<Game, JsError> {
        Ok(Self(api::Game::new(start.as_deref().unwrap_or("standard"), rules.as_deref().unwrap_or("standard"))?))
    }

    /// The FEN of the position where the game began.
    #[wasm_bindgen(getter)]
    pub fn start(&self) -> String {
        self.0.start()
    }

    /// The rule set.
    #[wasm_bindgen(getter, unchecked_return_type = "Rules")]
    pub fn rules(&self) -> String {
        self.0.rules().into()
    }

    /// The FEN of the present position.
    #[wasm_bindgen(getter)]
    pub fn fen(&self) -> String {
        self.0.fen()
    }

    /// The side to move.
    #[wasm_bindgen(getter, unchecked_return_type = "Side")]
    pub fn side(&self) -> String {
        self.0.side().to_string()
    }

    /// 64 characters for a1, b1 and so on to h8: `X` for the first player, `O` for the second and `.` for nobody.
    #[wasm_bindgen(getter)]
    pub fn board(&self) -> String {
        self.0.board()
    }

    /// The mover's pieces, with a1 as bit 0 and h8 as bit 63.
    #[wasm_bindgen(getter)]
    pub fn us(&self) -> u64 {
        self.0.as_ref().position().us().0
    }

    /// The other side's pieces.
    #[wasm_bindgen(getter)]
    pub fn them(&self) -> u64 {
        self.0.as_ref().position().them().0
    }

    /// The moves so far, as in `b1b3`.
    #[wasm_bindgen(getter)]
    pub fn moves(&self) -> Vec<String> {
        self.0.moves()
    }

    /// The moves so far as people write them: `b1-b3`, `c1xa3` or `pass`.
    #[wasm_bindgen(getter)]
    pub fn notation(&self) -> Vec<String> {
        let game = self.0.as_ref();
        let moves = game.moves().iter().zip(game.positions());
        moves.map(|(&mv, position)| mv.notation(position.is_capture(mv))).collect()
    }

    /// Who won and why, once the game has ended.
    #[wasm_bindgen(getter, unchecked_return_type = "Verdict | null")]
    pub fn result(&self) -> JsValue {
        self.0.result().map_or(JsValue::NULL, |verdict| {
            let winner = verdict.winner.map_or(JsValue::NULL, |side| side.to_string().into());
            object(&[("winner", winner), ("reason", verdict.reason.name().into())])
        })
    }

    /// The legal moves, sorted: `["0000"]` for a side that must pass, and none once the game has ended.
    #[wasm_bindgen(js_name = legalMoves)]
    pub fn legal_moves(&self) -> Vec<String> {
        self.0.legal_moves()
    }

    /// Plays a move in any spelling, or throws the reason why it is illegal and changes nothing.
    pub fn play(&mut self, #[wasm_bindgen(js_name = "move")] text: &str) -> Result<(), JsError> {
        Ok(self.0.play(text)?)
    }

    /// A copy of this game with one more move.
    pub fn after(&self, #[wasm_bindgen(js_name = "move")] text: &str) -> Result<Game, JsError> {
        let mut next = self.clone();
        next.play(text)?;
        Ok(next)
    }

    /// Takes back the last move and returns it, if there is one.
    pub fn undo(&mut self) -> Option<String> {
        self.0.undo()
    }
}

/// Weights and levels. It searches on the calling thread: in a page, use `EngineWorker`.
#[wasm_bindgen]
pub struct Engine(api::Engine);

#[wasm_bindgen]
impl Engine {
    /// Takes the bytes of an export's weights and the text of its `levels.json`, or else has the standard levels.
    #[wasm_bindgen(constructor)]
    pub fn new(
        #[wasm_bindgen(unchecked_param_type = "Uint8Array | ArrayBuffer")] weights: &JsValue,
        levels: Option<String>,
    ) -> Result<Engine, JsError> {
        Ok(Self(api::Engine::load(&Uint8Array::new(weights).to_vec(), levels.as_deref())?))
    }

    /// The names of the levels, in the order for a menu.
    #[wasm_bindgen(getter)]
    pub fn levels(&self) -> Vec<String> {
        self.0.levels().iter().map(|level| level.name.clone()).collect()
    }

    /// The mover's score in a position, with no search: 400 times the natural log-odds of winning.
    pub fn evaluate(&self, fen: &str) -> Result<i32, JsError> {
        Ok(self.0.evaluate(fen)?)
    }

    /// A level's move. Unless the level is timed, the same game and 32-bit seed always give the same one.
    #[wasm_bindgen(js_name = bestMove, unchecked_return_type = "SearchResult")]
    pub fn best_move(&mut self, game: &Game, level: &str, seed: u32) -> Result<JsValue, JsError> {
        let result = self.0.best_move(&game.0, level, seed.into(), &AtomicBool::new(false))?;
        Ok(object(&[
            ("move", result.best.to_string().into()),
            ("score", result.score.map_or(JsValue::NULL, |score| score.0.into())),
            ("depth", result.depth.into()),
            ("nodes", (result.nodes as f64).into()),
        ]))
    }

    /// The names of the levels that were calibrated with other weights or another search.
    #[wasm_bindgen(js_name = outdatedLevels)]
    pub fn outdated_levels(&self) -> Vec<String> {
        self.0.outdated_levels()
    }
}
