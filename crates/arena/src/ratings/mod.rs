//! Joint maximum-likelihood ratings of many players (the Bradley–Terry model, a draw being half a win).

mod anchor;
mod first_player;
mod graph;
mod model;

use std::collections::BTreeMap;

use loa_wording::excerpt;
use serde::{Deserialize, Serialize};

pub use self::anchor::{Anchor, AnchorSettings};
pub use self::first_player::FirstPlayerAdvantage;
pub(crate) use self::first_player::SeatResults;
use self::graph::Graph;
use self::model::Model;
use crate::Error;
use crate::statistics::{EloInterval, Tally, Z_95};

/// The prior, in words. It keeps the rating of a player who won every game finite.
pub const PRIOR: &str = "half a drawn game for each player, shared among its opponents";
/// The most players that can be rated together.
pub const MAX_PLAYERS: usize = 1000;

/// What `player` scored against `opponent`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pairing {
    /// The player from whose side the games are counted.
    pub player: String,
    /// The other player.
    pub opponent: String,
    /// The games.
    pub tally: Tally,
}

impl Pairing {
    /// Takes a [`Tally`] or a [`Pentanomial`](crate::Pentanomial).
    pub fn new(player: impl Into<String>, opponent: impl Into<String>, tally: impl Into<Tally>) -> Self {
        Self { player: player.into(), opponent: opponent.into(), tally: tally.into() }
    }
}

/// One player's rating, on the scale that the anchors set.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rating {
    /// The player.
    pub name: String,
    /// `None` if no chain of games connects the player to an anchor.
    pub elo: Option<f64>,
    /// The lower end of the 95% interval. `None` if only the prior sets one, as for a player who lost every game.
    pub elo_low: Option<f64>,
    /// The upper end of the 95% interval. `None` if only the prior sets one, as for a player who won every game.
    pub elo_high: Option<f64>,
    /// The games that it played.
    pub games: u64,
    /// The points that it won.
    pub points: f64,
}

impl Rating {
    /// The Elo and its interval, for showing.
    pub fn interval(&self) -> EloInterval {
        EloInterval { elo: self.elo, low: self.elo_low, high: self.elo_high }
    }
}

/// Everybody's ratings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ratings {
    /// The players whose ratings were given.
    pub anchors: Vec<Anchor>,
    /// Strongest first, and the unconnected last.
    pub players: Vec<Rating>,
}

impl Ratings {
    /// Fits all the pairings at once, with `anchor` at 0. The same two players may meet in several of them.
    ///
    /// The intervals come from the sandwich covariance with a pair as the unit, so they do not assume that the two
    /// games of an opening are independent.
    ///
    /// ```
    /// use loa_arena::{Pairing, Pentanomial, Ratings};
    ///
    /// let ladder = [
    ///     Pairing::new("first", "classic", Pentanomial([5, 0, 40, 0, 55])),
    ///     Pairing::new("second", "first", Pentanomial([5, 0, 40, 0, 55])),
    /// ];
    /// let ratings = Ratings::fit(&ladder, "classic")?;
    /// assert_eq!(ratings.get("second").and_then(|rating| rating.elo).map(f64::round), Some(380.0));
    /// # Ok::<(), loa_arena::Error>(())
    /// ```
    pub fn fit(pairings: &[Pairing], anchor: &str) -> Result<Self, Error> {
        Self::fit_to(pairings, &[Anchor::at_zero(anchor)])
    }

    /// As [`fit`](Self::fit), with each of the `anchors` held at its rating. The intervals take those to be exact.
    pub fn fit_to(pairings: &[Pairing], anchors: &[Anchor]) -> Result<Self, Error> {
        let graph = Graph::of(pairings);
        let names = &graph.names;
        if names.len() > MAX_PLAYERS {
            return Err(Error::TooManyPlayers);
        }
        let mut given = BTreeMap::new();
        for Anchor { name, elo } in anchors {
            let unknown = || Error::unknown_player(name, names.iter().copied());
            let index = names.iter().position(|known| known == name).ok_or_else(unknown)?;
            if given.insert(index, *elo).is_some() {
                return Err(Error::Anchor(format!("`{}` is named twice", excerpt(name))));
            }
        }
        let model = Model::new(&graph, &given);
        let elos = model.likeliest();
        let errors = model.standard_errors(&elos);
        let [has_floor, has_ceiling] = graph.bounded_from(&Vec::from_iter(given.into_keys()));
        let rating = |(index, name): (usize, &&str)| {
            let tallies = || graph.opponents[index].values();
            Rating {
                name: name.to_string(),
                elo: model.connected[index].then_some(elos[index]),
                elo_low: has_floor[index].then_some(elos[index] - Z_95 * errors[index]),
                elo_high: has_ceiling[index].then_some(elos[index] + Z_95 * errors[index]),
                games: tallies().map(Tally::games).sum(),
                points: tallies().fold(0.0, |points, tally| points + tally.points()),
            }
        };
        let mut players: Vec<Rating> = names.iter().enumerate().map(rating).collect();
        players.sort_by(|a, b| b.elo.unwrap_or(f64::MIN).total_cmp(&a.elo.unwrap_or(f64::MIN)));
        Ok(Self { anchors: anchors.to_vec(), players })
    }

    /// The rating of the player with this name.
    pub fn get(&self, name: &str) -> Option<&Rating> {
        self.players.iter().find(|rating| rating.name == name)
    }
}

/// The anchor that gives the most players an interval with two ends. Of equals it is the last to be named.
pub(crate) fn best_anchor(pairings: &[Pairing]) -> Option<&str> {
    let graph = Graph::of(pairings);
    let mut tried = vec![false; graph.names.len()];
    let mut best = (0, None);
    while let Some(anchor) = tried.iter().rposition(|tried| !tried) {
        let [has_floor, has_ceiling] = graph.bounded_from(&[anchor]);
        // Each of these would bound just the same players.
        let bounded: Vec<usize> = (0..tried.len()).filter(|&player| has_floor[player] && has_ceiling[player]).collect();
        bounded.iter().for_each(|&player| tried[player] = true);
        if bounded.len() > best.0 {
            best = (bounded.len(), Some(graph.names[anchor]));
        }
    }
    best.1
}
