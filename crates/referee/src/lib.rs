//! Who plays and how a game is run: player specs, outside engines, the game loop and openings.
//!
//! A [`PlayerSpec`] is text. It resolves to an [`Entrant`], which holds loaded weights and is shared between threads.
//! Each thread builds its own [`Player`] from that, and [`play_game`] sits one or two of them at the board.

mod adviser;
mod builtin;
mod entrant;
mod error;
mod judge;
mod limits;
mod memory;
mod openings;
mod play;
mod player;
mod settings;
mod spec;
mod stopwatch;
mod timekeeper;
mod ugi;

pub use adviser::Adviser;
pub use entrant::{Entrant, Shipped, Tunable};
pub use error::{Fault, PlayerError, TurnError};
pub use judge::Judge;
pub use limits::{PlayerLimits, TimeControl, TimeControlError};
pub use loa_engine::{level_signature, outdated_levels};
pub use openings::{OpeningError, Openings, Reserve};
pub use play::{Effort, Played, Seats, Steering, play_game, play_steered_game};
pub use player::{Player, Reply, Turn};
pub use settings::GameSettings;
pub use spec::PlayerSpec;
pub use ugi::{ConversationLog, ServeError, serve, serve_evaluator};
