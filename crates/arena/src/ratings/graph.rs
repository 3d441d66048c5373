//! Who met whom.

use std::collections::{BTreeMap, HashMap};

use super::Pairing;
use crate::Tally;

/// The players, numbered as they are first named, with the games of each two added up.
pub(super) struct Graph<'a> {
    pub names: Vec<&'a str>,
    /// For each player, whom it met and what it scored.
    pub opponents: Vec<BTreeMap<usize, Tally>>,
}

impl<'a> Graph<'a> {
    pub fn of(pairings: &'a [Pairing]) -> Self {
        let mut graph = Self { names: Vec::new(), opponents: Vec::new() };
        let mut numbers = HashMap::new();
        for Pairing { player, opponent, tally } in pairings {
            let [a, b] = [player, opponent].map(|name| {
                *numbers.entry(name).or_insert_with(|| {
                    graph.names.push(name);
                    graph.opponents.push(BTreeMap::new());
                    graph.names.len() - 1
                })
            });
            if a != b && tally.games() > 0 {
                *graph.opponents[a].entry(b).or_default() += *tally;
                *graph.opponents[b].entry(a).or_default() += tally.reversed();
            }
        }
        graph
    }

    /// Whose lead over the `anchors` the games limit from below, and whose from above.
    pub fn bounded_from(&self, anchors: &[usize]) -> [Vec<bool>; 2] {
        [
            self.reachable(anchors, |tally| tally.reversed().points() > 0.0),
            self.reachable(anchors, |tally| tally.points() > 0.0),
        ]
    }

    /// Who can be reached from any of `starts`, stepping from a player to an opponent wherever their tally `leads_on`.
    pub fn reachable(&self, starts: &[usize], leads_on: impl Fn(&Tally) -> bool) -> Vec<bool> {
        let mut reached = vec![false; self.names.len()];
        let mut waiting = starts.to_vec();
        while let Some(player) = waiting.pop() {
            if !std::mem::replace(&mut reached[player], true) {
                let onward = self.opponents[player].iter().filter(|(_, tally)| leads_on(tally));
                waiting.extend(onward.map(|(&opponent, _)| opponent));
            }
        }
        reached
    }
}
