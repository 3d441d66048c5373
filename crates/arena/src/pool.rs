//! A pool of players that are waiting for their next game.

use std::sync::{Mutex, MutexGuard, PoisonError};

use loa_jobs::Context;
use loa_referee::{Entrant, Played, Player, Seats, play_game};
use loa_rules::Game;
use rand::RngExt;

use crate::{Conditions, Error};

/// The idle copies of one entrant. Engines stay alive here between games, and end when it is dropped.
pub(crate) struct PlayerPool {
    pub entrant: Entrant,
    idle: Mutex<Vec<Box<dyn Player>>>,
}

impl PlayerPool {
    /// Starts one copy at once, so that an engine that cannot play fails before any game, and one that declares
    /// itself untimed is known to be.
    pub fn new(entrant: &Entrant) -> Result<Self, Error> {
        let player = entrant.build()?;
        Ok(Self { entrant: player.entrant().clone(), idle: Mutex::new(vec![player]) })
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Box<dyn Player>>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Plays game number `index` between copies from two pools, each first passed to `prepare` with its seat.
    pub fn play(
        pools: [&Self; 2],
        prepare: impl Fn(usize, &mut Box<dyn Player>) -> Result<(), Error>,
        opening: Game,
        index: u64,
        conditions: &Conditions,
        context: &Context,
    ) -> Result<Option<Played>, Error> {
        let seat = |seat: usize| {
            let idle = pools[seat].idle().pop();
            let mut player = idle.map_or_else(|| pools[seat].entrant.build(), Ok)?;
            prepare(seat, &mut player).map(|()| player)
        };
        let (mut first, mut second) = (seat(0)?, seat(1)?);
        let seed = loa_jobs::rng(conditions.seed, "match game", index).random();
        let seats = Seats::Two(&mut *first, &mut *second);
        let mut played = play_game(opening, seats, &conditions.game, seed, &context.stop)?;
        pools[0].idle().push(first);
        pools[1].idle().push(second);
        if let Some(Played { record, .. }) = &mut played {
            record.game = index;
            record.pair = Some(index / 2);
        }
        Ok(played)
    }

    /// The context with as many workers as leave each searching thread a core.
    pub fn sharing_cores(pools: &[Self], context: &Context) -> Context {
        let keys = pools.iter().flat_map(|pool| pool.entrant.spec().keys());
        let is_threads = |key: &str| key == "threads" || key.eq_ignore_ascii_case("option.threads");
        let widest = keys.filter(|(key, _)| is_threads(key)).filter_map(|(_, value)| value.parse().ok()).max();
        Context { threads: (context.threads / widest.unwrap_or(1).max(1)).max(1), ..context.clone() }
    }
}
