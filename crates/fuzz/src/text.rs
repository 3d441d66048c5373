//! What users write on a command line.

use loa_engine::{Limits, SearchSettings, Searcher};
use loa_eval::Linear;
use loa_referee::{Entrant, PlayerSpec, Shipped};
use loa_rules::{Game, Move, Position, Rules, Start};

/// Small weights, since they are read again for every input.
pub const SHIPPED: Shipped = Shipped { linear: WEIGHTS, net: WEIGHTS, net_levels: None };
const WEIGHTS: &[u8] = b"format = 1\n[weights]\ndistance_us = -400\ndistance_them = 400\n";

pub fn entrant(spec: &str) -> Entrant {
    Entrant::resolve(&spec.parse().unwrap(), &SHIPPED).unwrap()
}

/// A position is written as it was read, and a start can be searched.
pub fn fen(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    match text.parse::<Position>() {
        Ok(position) => assert_eq!(position.to_string().parse::<Position>().unwrap(), position),
        Err(error) => assert!(!error.to_string().is_empty()),
    }
    if let Ok(start) = text.parse::<Start>() {
        let mut game = Game::new(start, Rules::Standard);
        let mut searcher = Searcher::new(Linear::classic_distance().into(), SearchSettings::default());
        let limits = Limits { nodes: Some(20), ..Limits::default() };
        game.try_play(searcher.search(&game, &limits, &false.into(), &mut |_| {}).best).unwrap();
    }
}

/// The moves that were played can be written and played again.
pub fn moves(bytes: &[u8]) {
    if let Some(mv) = Move::from_text(bytes) {
        assert_eq!(mv.to_string().parse::<Move>().unwrap(), mv);
    }
    let (mut game, mut again) = (Game::default(), Game::default());
    if let Err(error) = game.play_text(&String::from_utf8_lossy(bytes)) {
        assert!(!error.to_string().is_empty());
    }
    again.play_text(&game.moves().iter().map(|mv| format!("{mv} ")).collect::<String>()).unwrap();
    assert_eq!(again.positions(), game.positions());
}

/// A spec is written as it was read. Files and programs are never looked for.
pub fn players(bytes: &[u8]) {
    let Ok(spec) = String::from_utf8_lossy(bytes).parse::<PlayerSpec>() else { return };
    assert_eq!(spec.to_string().parse::<PlayerSpec>().unwrap(), spec);
    if spec.path().is_none()
        && spec.command().is_none()
        && let Ok(entrant) = Entrant::resolve(&spec, &SHIPPED)
    {
        assert_eq!(entrant.identity()["name"], entrant.name());
        let _ = entrant.limits().for_search(None);
    }
}
