//! The rules of Lines of Action: positions, moves, games, their text and their symmetries.
//!
//! ```
//! use loa_rules::{Game, GameResult};
//!
//! let mut game = Game::default();
//! assert_eq!(game.position().legal_moves().len(), 36);
//! game.play_text("1. d1-b3 h5-g4 2. b1-b4 g4xg1 3. b4-e7 a3xc1 4. b3-e6 h3xf1 5. e1-e5")?;
//! assert_eq!(game.outcome().map(|outcome| outcome.result), Some(GameResult::FirstWins));
//! # Ok::<(), loa_rules::GameError>(())
//! ```

mod bitboard;
mod board;
mod bridges;
mod connection;
mod fen;
mod game;
mod legality;
mod lines;
mod moves;
mod outcome;
mod perft;
mod position;
mod record;
mod score;
pub mod simd;
mod square;
mod stored_as_text;
mod symmetry;

pub use bitboard::{BitBoard, Squares};
pub use board::{Board, Targets};
pub use bridges::Bridges;
pub use connection::Connected;
pub use fen::{FenError, Start};
pub use game::{Game, GameError};
pub use legality::IllegalMove;
pub use moves::{Move, MoveList, MoveTextError};
pub use outcome::{Ending, GameResult, Outcome, Rules, UnknownName};
pub use perft::perft;
pub use position::{Position, Side};
pub use record::{GameRecord, RecordError};
pub use score::Score;
pub use square::Square;
pub use symmetry::Symmetry;
