//! When a search stops.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use web_time::Instant;

/// The mover's clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clock {
    /// The time left.
    pub remaining: Duration,
    /// What each move adds.
    pub increment: Duration,
    /// How many moves must be made before the clock is refilled, if it ever is.
    pub moves_to_go: Option<u32>,
}

impl Clock {
    /// A clock that has to last for the rest of the game.
    pub const fn new(remaining: Duration, increment: Duration) -> Self {
        Self { remaining, increment, moves_to_go: None }
    }

    /// The soft bound, after which no iteration starts, and the hard bound, at which one is abandoned.
    pub(crate) fn time_bounds(self) -> (Duration, Duration) {
        /// This much is never spent, since the system may pause the process for so long.
        const RESERVE: Duration = Duration::from_millis(25);
        /// Games are short, and their last moves are forced and quick.
        const MOST_MOVES_TO_GO: u32 = 12;
        let usable = self.remaining.saturating_sub(RESERVE).max(self.remaining / 8);
        let moves_to_go = self.moves_to_go.unwrap_or(MOST_MOVES_TO_GO).clamp(1, MOST_MOVES_TO_GO);
        let share = (usable / moves_to_go).saturating_add(self.increment);
        let most = share.saturating_mul(3).min(usable / 2);
        ((share / 8 * 5).min(most), most)
    }
}

/// What ends a search: whichever limit comes first. With none, it runs until it is stopped or has solved the game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    /// Plies.
    pub depth: Option<u32>,
    /// Nodes, never exceeded.
    pub nodes: Option<u64>,
    /// Nodes after which no new iteration starts.
    pub soft_nodes: Option<u64>,
    /// Time for this move.
    pub movetime: Option<Duration>,
    /// Time for the game, of which the search picks a share.
    pub clock: Option<Clock>,
}

impl Limits {
    /// The deepest search.
    pub const MAX_DEPTH: u32 = 60;

    /// A depth limit alone.
    pub fn depth(plies: u32) -> Self {
        Self { depth: Some(plies), ..Self::default() }
    }

    pub(crate) fn last_depth(&self) -> u32 {
        self.depth.unwrap_or(Self::MAX_DEPTH).clamp(1, Self::MAX_DEPTH)
    }

    /// A generous estimate of the nodes that the search will visit.
    pub(crate) fn node_ceiling(&self) -> u64 {
        const NODES_PER_MICROSECOND: u64 = 8;
        let by_time =
            |time: Duration| u64::try_from(time.as_micros()).unwrap_or(u64::MAX).saturating_mul(NODES_PER_MICROSECOND);
        let ceilings = [
            self.depth.map(|depth| 3u64.saturating_pow(depth).saturating_mul(64)),
            self.nodes,
            self.soft_nodes.map(|nodes| nodes.saturating_mul(4)),
            self.movetime.map(by_time),
            self.clock.map(|clock| by_time(clock.time_bounds().1)),
        ];
        ceilings.into_iter().flatten().min().unwrap_or(u64::MAX)
    }
}

/// One thread's count of its nodes and time against the limits.
pub(crate) struct Budget<'a> {
    pub nodes: u64,
    next_check: u64,
    max_nodes: u64,
    soft_nodes: u64,
    started: Instant,
    soft_time: Duration,
    max_time: Duration,
    stop: &'a AtomicBool,
    spent: bool,
}

impl<'a> Budget<'a> {
    /// The budget of one thread, when `threads` of them share the limits.
    pub fn new(limits: &Limits, threads: usize, stop: &'a AtomicBool) -> Self {
        let share = |nodes: Option<u64>| nodes.map_or(u64::MAX, |nodes| nodes / threads as u64);
        let (soft_time, max_time) = limits.clock.map_or((Duration::MAX, Duration::MAX), Clock::time_bounds);
        Self {
            nodes: 0,
            next_check: 0,
            max_nodes: share(limits.nodes),
            soft_nodes: share(limits.soft_nodes),
            started: Instant::now(),
            soft_time,
            max_time: max_time.min(limits.movetime.unwrap_or(Duration::MAX)),
            stop,
            spent: false,
        }
    }

    /// Counts a node, or gives false if there is no room for it.
    #[inline(always)]
    pub fn take_node(&mut self) -> bool {
        if self.nodes >= self.next_check && !self.check() {
            return false;
        }
        self.nodes += 1;
        true
    }

    #[cold]
    fn check(&mut self) -> bool {
        /// This is more than any position has moves, so that only a node limit can cut the first ply short.
        const NODES_BETWEEN_CHECKS: u64 = 256;
        let is_late = || self.max_time != Duration::MAX && self.elapsed() >= self.max_time;
        self.spent |=
            self.nodes >= self.max_nodes || self.nodes > 0 && (self.stop.load(Ordering::Relaxed) || is_late());
        if !self.spent {
            self.next_check = self.max_nodes.min(self.nodes + NODES_BETWEEN_CHECKS);
        }
        !self.spent
    }

    /// Whether a node has been refused, so that the values now being returned mean nothing.
    #[inline(always)]
    pub fn is_spent(&self) -> bool {
        self.spent
    }

    /// Whether another node would be allowed.
    pub fn has_room(&mut self) -> bool {
        self.check()
    }

    /// The nodes and the time that remain, for a search that is part of a larger task.
    pub fn left(&self) -> Limits {
        let nodes = (self.max_nodes != u64::MAX).then(|| self.max_nodes.saturating_sub(self.nodes));
        let movetime = (self.max_time != Duration::MAX).then(|| self.max_time.saturating_sub(self.elapsed()));
        Limits { nodes, movetime, ..Limits::default() }
    }

    pub fn stop(&self) -> &'a AtomicBool {
        self.stop
    }

    pub fn allows_iteration(&self) -> bool {
        !self.spent
            && self.nodes < self.soft_nodes
            && (self.soft_time == Duration::MAX || self.elapsed() < self.soft_time)
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }
}

#[test]
fn a_clock_that_is_soon_refilled_is_spent_faster_but_never_used_up() {
    let whole_game = Clock::new(Duration::from_secs(10), Duration::ZERO);
    let bounds = |moves| Clock { moves_to_go: Some(moves), ..whole_game }.time_bounds();
    assert_eq!(bounds(40), whole_game.time_bounds());
    assert!(bounds(2).0 > 5 * bounds(40).0 && bounds(1).1 < whole_game.remaining);
}
