//! Hints, reviews and the solver.

use std::sync::atomic::{AtomicBool, Ordering};

use js_sys::{Array, Function};
use loa_engine::analysis::{Line, MoveAnalysis};
use loa_engine::api;
use wasm_bindgen::prelude::*;

use crate::{Engine, Game, object};

/// An app's `onProgress`, which cancels the search by throwing.
#[derive(Default)]
struct Listener {
    callback: Option<Function>,
    thrown: Option<JsValue>,
}

impl Listener {
    fn tell(&mut self, cancel: &AtomicBool, arguments: &[JsValue]) {
        if let Some(callback) = &self.callback
            && let Err(thrown) = callback.apply(&JsValue::UNDEFINED, &arguments.iter().collect())
        {
            *self = Self { callback: None, thrown: Some(thrown) };
            cancel.store(true, Ordering::Relaxed);
        }
    }

    fn finish<T>(self, answer: Result<T, api::Error>) -> Result<T, JsValue> {
        answer.map_err(|error| self.thrown.unwrap_or_else(|| JsError::from(error).into()))
    }
}

fn texts(moves: &[impl ToString]) -> JsValue {
    moves.iter().map(|mv| JsValue::from(mv.to_string())).collect::<Array>().into()
}

fn nullable(plies: Option<i16>) -> JsValue {
    plies.map_or(JsValue::NULL, JsValue::from)
}

fn lines(lines: &[Line]) -> JsValue {
    let line = |line: &Line| {
        object(&[
            ("move", line.first.to_string().into()),
            ("score", line.score.0.into()),
            ("chance", line.chance.into()),
            ("winIn", nullable(line.win_in)),
            ("depth", line.depth.into()),
            ("pv", texts(&line.pv)),
        ])
    };
    lines.iter().map(line).collect::<Array>().into()
}

fn verdict(analysis: &MoveAnalysis) -> JsValue {
    object(&[
        ("move", analysis.played.to_string().into()),
        ("score", analysis.score.0.into()),
        ("chance", analysis.score.expected_points().into()),
        ("best", analysis.best.to_string().into()),
        ("bestScore", analysis.best_score.0.into()),
        ("line", texts(&analysis.line)),
        ("loss", analysis.loss.into()),
        ("mistake", analysis.mistake.into()),
        ("blunder", analysis.blunder.into()),
        ("missedWin", nullable(analysis.missed_win)),
        ("forcedLoss", nullable(analysis.forced_loss)),
        ("helpedOpponent", analysis.helpful_capture.is_some().into()),
    ])
}

#[wasm_bindgen]
impl Engine {
    /// The best `count` moves, best first, from a search of `nodes`. `onProgress` may throw to cancel it.
    #[wasm_bindgen(unchecked_return_type = "Line[]")]
    pub fn hints(
        &self,
        game: &Game,
        count: u32,
        nodes: u32,
        #[wasm_bindgen(js_name = onProgress, unchecked_optional_param_type = "HintsProgress")] callback: Option<
            Function,
        >,
    ) -> Result<JsValue, JsValue> {
        let cancel = AtomicBool::new(false);
        let mut listener = Listener { callback, ..Listener::default() };
        let hints =
            self.0.hints(&game.0, count, nodes, &cancel, &mut |so_far| listener.tell(&cancel, &[lines(&so_far)]));
        Ok(lines(&listener.finish(hints)?))
    }

    /// Reviews a game, finished or not, with searches of `nodes` for each move. `onProgress` may throw to cancel it.
    #[wasm_bindgen(unchecked_return_type = "MoveAnalysis[]")]
    pub fn analyze(
        &self,
        game: &Game,
        nodes: u32,
        #[wasm_bindgen(js_name = onProgress, unchecked_optional_param_type = "ReviewProgress")] callback: Option<
            Function,
        >,
    ) -> Result<Array, JsValue> {
        let cancel = AtomicBool::new(false);
        let mut listener = Listener { callback, ..Listener::default() };
        let total = game.0.as_ref().moves().len();
        let moves = self.0.analyze(&game.0, nodes, &cancel, &mut |analysis| {
            listener.tell(&cancel, &[(total - analysis.ply).into(), total.into(), verdict(analysis)]);
        });
        Ok(listener.finish(moves)?.iter().map(verdict).collect())
    }

    /// Whether the mover can force a win within `plies`, at most 59, as far as `nodes` can prove.
    #[wasm_bindgen(unchecked_return_type = "Solution")]
    pub fn solve(&self, game: &Game, plies: u32, nodes: u32) -> Result<JsValue, JsError> {
        let solution = self.0.solve(&game.0, plies, nodes, &AtomicBool::new(false))?;
        Ok(object(&[
            ("answer", solution.answer().into()),
            ("plies", solution.plies().into()),
            ("shortest", solution.is_shortest().into()),
            ("line", texts(solution.line())),
        ]))
    }
}
