//! Players waiting for their next game, and the one way that the arena seats them.

use std::sync::{Mutex, MutexGuard, PoisonError};

use loa_jobs::{Context, Progress};
use loa_referee::{Entrant, Played, Player, Seats, play_game};
use loa_rules::{Game, printable};
use rand::RngExt;

use crate::{Conditions, Error};

/// After this many faults, the rest are only counted.
const FAULTS_TOLD: u64 = 10;

/// The idle copies of one entrant. Engines stay alive here between games, and end when it is dropped.
pub(crate) struct Bench {
    pub entrant: Entrant,
    idle: Mutex<Vec<Box<dyn Player>>>,
}

impl Bench {
    /// Starts one copy at once, so that an engine that cannot play fails before any game.
    pub fn new(entrant: Entrant) -> Result<Self, Error> {
        Ok(Self { idle: Mutex::new(vec![entrant.build()?]), entrant })
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Box<dyn Player>>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Plays game number `index` between copies from two benches, each first passed to `prepare` with its seat.
    pub fn play(
        benches: [&Self; 2],
        prepare: impl Fn(usize, &mut Box<dyn Player>) -> Result<(), Error>,
        opening: Game,
        index: u64,
        conditions: &Conditions,
        context: &Context,
    ) -> Result<Option<Played>, Error> {
        let seat = |seat: usize| {
            let idle = benches[seat].idle().pop();
            let mut player = idle.map_or_else(|| benches[seat].entrant.build(), Ok)?;
            prepare(seat, &mut player).map(|()| player)
        };
        let (mut first, mut second) = (seat(0)?, seat(1)?);
        let seed = loa_jobs::rng(conditions.seed, "match game", index).random();
        let seats = Seats::Two(&mut *first, &mut *second);
        let mut played = play_game(opening, seats, &conditions.game, seed, &context.stop)?;
        benches[0].idle().push(first);
        benches[1].idle().push(second);
        if let Some(Played { record, .. }) = &mut played {
            (record.game, record.pair) = (index, Some(index / 2));
        }
        Ok(played)
    }

    /// The context with as many workers as leave each searching thread a core.
    pub fn sharing_cores(benches: &[Self], context: &Context) -> Context {
        let keys = benches.iter().flat_map(|bench| bench.entrant.spec().keys());
        let is_threads = |key: &str| key == "threads" || key.eq_ignore_ascii_case("option.threads");
        let widest = keys.filter(|(key, _)| is_threads(key)).filter_map(|(_, value)| value.parse().ok()).max();
        Context { threads: (context.threads / widest.unwrap_or(1).max(1)).max(1), ..context.clone() }
    }
}

/// Tells the user of the first few faults as they happen.
#[derive(Default)]
pub(crate) struct FaultNotes {
    faults: u64,
}

impl FaultNotes {
    pub fn tell(&mut self, played: &Played, progress: &dyn Progress) {
        let Some((side, fault)) = &played.fault else { return };
        let record = &played.record;
        self.faults += 1;
        if self.faults <= FAULTS_TOLD {
            let loser = printable([&record.first, &record.second][*side as usize]);
            let more = if self.faults == FAULTS_TOLD { " (further faults are only counted)" } else { "" };
            progress
                .note(&format!("game {}: `{loser}` loses by {}: {}{more}", record.game, fault.ending, fault.detail));
        }
    }
}
