//! Playing a puzzle.

use loa_engine::api::{self, PuzzleStep};
use wasm_bindgen::prelude::*;

use crate::{Game, object};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "Pick<Puzzle, \"fen\" | \"solution\"> & { rules?: string }")]
    pub type Puzzle;

    #[wasm_bindgen(method, getter, catch)]
    fn fen(this: &Puzzle) -> Result<String, JsValue>;

    #[wasm_bindgen(method, getter, catch)]
    fn solution(this: &Puzzle) -> Result<Vec<JsValue>, JsValue>;

    #[wasm_bindgen(method, getter, catch)]
    fn rules(this: &Puzzle) -> Result<Option<String>, JsValue>;
}

/// A puzzle that is being solved. It needs no weights and does no search.
#[wasm_bindgen]
pub struct PuzzleAttempt(api::PuzzleAttempt);

#[wasm_bindgen]
impl PuzzleAttempt {
    /// Takes a puzzle as `loa puzzles` writes it in JSON.
    #[wasm_bindgen(constructor)]
    pub fn new(puzzle: &Puzzle) -> Result<PuzzleAttempt, JsError> {
        let shapeless =
            |_| JsError::new("a puzzle is an object with a `fen`, and with a list of moves as its `solution`");
        let fen = puzzle.fen().map_err(shapeless)?;
        let solution = puzzle.solution().map_err(shapeless)?;
        let solution: Vec<_> = solution.iter().map(|mv| mv.as_string().unwrap_or_default()).collect();
        let rules = puzzle.rules().map_err(shapeless)?;
        Ok(Self(api::PuzzleAttempt::new(&fen, &solution, rules.as_deref().unwrap_or("standard"))?))
    }

    /// A copy of the game so far.
    #[wasm_bindgen(getter)]
    pub fn game(&self) -> Game {
        Game(self.0.game().clone())
    }

    /// The right move, until the puzzle is solved.
    #[wasm_bindgen(getter)]
    pub fn hint(&self) -> Option<String> {
        self.0.hint()
    }

    /// Whether the winning move has been played.
    #[wasm_bindgen(getter)]
    pub fn solved(&self) -> bool {
        self.0.is_solved()
    }

    /// Checks a move, and plays it and the defence if it is right. At the last turn, any move that wins is right.
    #[wasm_bindgen(unchecked_return_type = "PuzzleStep")]
    pub fn play(&mut self, #[wasm_bindgen(js_name = "move")] text: &str) -> Result<JsValue, JsError> {
        let (verdict, reply) = match self.0.play(text)? {
            PuzzleStep::Wrong => ("wrong", JsValue::NULL),
            PuzzleStep::Right(defence) => ("right", defence.to_string().into()),
            PuzzleStep::Solved => ("solved", JsValue::NULL),
        };
        Ok(object(&[("verdict", verdict.into()), ("reply", reply)]))
    }
}
