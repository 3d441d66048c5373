//! Who meets whom in each pair of games, and on which opening.

use std::collections::BTreeMap;

/// The fractional part of the golden ratio. Its multiples stay far apart however many there are.
const GOLDEN_STEP: f64 = 0.618_033_988_749_895;

/// Two players, by number, the lower first.
pub(crate) type Meeting = [usize; 2];

/// One pair of games.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Fixture {
    pub meeting: Meeting,
    /// How many pairs those two players have played before it.
    pub round: u64,
}

/// Rounds that each have one pair for the same meetings.
struct Stretch {
    first_pair: u64,
    first_round: u64,
    meetings: Vec<Meeting>,
}

/// The order of the pairs. Each round has one for every meeting that has not yet played that round, so a player who
/// joins a tournament catches up with the others before they play on.
pub(crate) struct Schedule {
    players: usize,
    is_gauntlet: bool,
    /// How many players the tournament began with.
    founders: usize,
    /// How many pairs each meeting has begun in the saved games. They are counted only once a player has joined.
    begun: BTreeMap<Meeting, u64>,
    /// The last of those pairs, whose second game may be missing.
    latest: Option<Fixture>,
    stretches: Vec<Stretch>,
}

impl Schedule {
    pub fn new(players: usize, founders: usize, is_gauntlet: bool) -> Self {
        let mut schedule =
            Self { players, is_gauntlet, founders, begun: BTreeMap::new(), latest: None, stretches: Vec::new() };
        schedule.plan();
        schedule
    }

    /// How many players it began with, if others have joined since.
    pub fn founders(&self) -> Option<usize> {
        (self.founders < self.players).then_some(self.founders)
    }

    /// How many meetings the first `players` have among themselves.
    fn meetings_of(&self, players: usize) -> usize {
        if self.is_gauntlet { players - 1 } else { players * (players - 1) / 2 }
    }

    pub fn meeting_count(&self) -> u64 {
        self.meetings_of(self.players) as u64
    }

    fn meetings(&self) -> impl Iterator<Item = Meeting> {
        let hosts = if self.is_gauntlet { 1 } else { self.players };
        (0..hosts).flat_map(|a| (a + 1..self.players).map(move |b| [a, b]))
    }

    fn begun(&self, meeting: Meeting) -> u64 {
        self.begun.get(&meeting).copied().unwrap_or_default()
    }

    /// Takes the meetings of the next saved pairs. If nobody has joined, they follow the first plan and are not needed.
    pub fn recall(&mut self, meetings: impl IntoIterator<Item = Meeting>) {
        if self.founders().is_none() {
            return;
        }
        for meeting in meetings {
            let begun = self.begun.entry(meeting).or_default();
            self.latest = Some(Fixture { meeting, round: *begun });
            *begun += 1;
        }
        self.plan();
    }

    fn plan(&mut self) {
        let mut rounds: Vec<u64> = self.meetings().map(|meeting| self.begun(meeting)).collect();
        rounds.sort_unstable();
        rounds.dedup();
        let mut stretches: Vec<Stretch> = Vec::new();
        for first_round in rounds {
            let first_pair = match stretches.last() {
                Some(last) => last.first_pair + (first_round - last.first_round) * last.meetings.len() as u64,
                None => self.begun.values().sum(),
            };
            let meetings = self.meetings().filter(|&meeting| self.begun(meeting) <= first_round).collect();
            stretches.push(Stretch { first_pair, first_round, meetings });
        }
        self.stretches = stretches;
    }

    /// How many pairs there are once every meeting has played at least `rounds`.
    pub fn pairs(&self, rounds: u64) -> u64 {
        self.meetings().map(|meeting| self.begun(meeting).max(rounds)).sum()
    }

    /// The pair with this number, which must not come before the last pair that was recalled.
    pub fn fixture(&self, pair: u64) -> Fixture {
        let Some(stretch) = self.stretches.iter().rfind(|stretch| stretch.first_pair <= pair) else {
            return self.latest.expect("only recalled pairs come before the first stretch");
        };
        let place = pair - stretch.first_pair;
        let meetings = stretch.meetings.len() as u64;
        Fixture {
            meeting: stretch.meetings[(place % meetings) as usize],
            round: stretch.first_round + place / meetings,
        }
    }

    /// Where a meeting starts in a book of `count` openings. Each has its own place, since their results are taken to
    /// be independent, and keeps it when players join, so that it sees the whole book before any opening again.
    pub fn place_in_book(&self, [a, b]: Meeting, count: u64) -> u64 {
        if b >= self.founders {
            let number = self.meetings_of(b) + a;
            return ((number as f64 * GOLDEN_STEP).fract() * count as f64) as u64;
        }
        let earlier_hosts: usize = (0..a).map(|host| self.founders - 1 - host).sum();
        let spacing = (count / self.meetings_of(self.founders) as u64).max(1);
        (earlier_hosts + b - a - 1) as u64 * spacing
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_newcomer_catches_up_and_then_all_play_on() {
        let mut schedule = Schedule::new(3, 2, false);
        schedule.recall([[0, 1]; 2]);
        let fixtures: Vec<_> = (1..9).map(|pair| schedule.fixture(pair)).map(|it| (it.meeting, it.round)).collect();
        let catching_up = [([0, 2], 0), ([1, 2], 0), ([0, 2], 1), ([1, 2], 1)];
        assert_eq!(fixtures, [&[([0, 1], 1)][..], &catching_up, &[([0, 1], 2), ([0, 2], 2), ([1, 2], 2)]].concat());
        assert_eq!([1, 2, 3].map(|rounds| schedule.pairs(rounds)), [4, 6, 9]);
    }

    #[test]
    fn founders_are_spaced_evenly_in_a_book_and_stay_where_they_are() {
        let places = |players| {
            let schedule = Schedule::new(players, 4, false);
            schedule.meetings().filter(|[_, b]| *b < 4).map(|meeting| schedule.place_in_book(meeting, 600)).collect()
        };
        let expected = vec![0, 100, 200, 300, 400, 500];
        assert_eq!([places(4), places(6)] as [Vec<u64>; 2], [expected.clone(), expected]);
    }
}
