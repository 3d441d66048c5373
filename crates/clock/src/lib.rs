//! Time controls and game clocks, for matches and online play alike. The caller measures the time.
//!
//! ```
//! use std::time::Duration;
//!
//! let mut clock = loa_clock::GameClock::new("60+2".parse()?, Duration::ZERO);
//! assert!(clock.charge(Duration::from_secs(10)).is_ok());
//! assert_eq!(clock.remaining(), Duration::from_secs(52));
//! assert!(clock.charge(Duration::from_secs(53)).is_err());
//! # Ok::<(), loa_clock::TimeControlError>(())
//! ```

mod game_clock;
mod time_control;

pub use game_clock::{GameClock, Overrun};
pub use time_control::{MAX_SECONDS, TimeControl, TimeControlError, parse_duration};
