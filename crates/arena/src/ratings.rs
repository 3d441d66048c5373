//! Joint maximum-likelihood ratings of many players (the Bradley–Terry model, a draw being half a win).

use std::collections::{BTreeMap, HashMap};

use nalgebra::{Cholesky, DMatrix, DVector, Dyn};
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::statistics::{ELO_PER_LOGIT, Tally, Z_95, expected_score};

/// The prior, in words. It keeps the rating of a player who won every game finite.
pub const PRIOR: &str = "half a drawn game for each player, shared among its opponents";
/// The most players that can be rated together.
pub const MAX_PLAYERS: usize = 1000;

const PRIOR_DRAWS: f64 = 0.5;
/// Newton's method overshoots where the likelihood is flat, so no step changes a lead by more than this.
const MAX_STEP_ELO: f64 = 200.0;
const MAX_STEPS: usize = 1000;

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

/// One player's lead over the anchor.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rating {
    /// The player.
    pub name: String,
    /// `None` if no chain of games connects the player to the anchor.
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

/// Everybody's ratings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ratings {
    /// The player who is rated 0.
    pub anchor: String,
    /// Strongest first, and the unconnected last.
    pub players: Vec<Rating>,
}

impl Ratings {
    /// Fits all the pairings at once. The same two players may meet in several of them.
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
        let (names, tallies) = merge(pairings);
        if names.len() > MAX_PLAYERS {
            return Err(Error::TooManyPlayers);
        }
        let Some(anchor_index) = names.iter().position(|&name| name == anchor) else {
            return Err(Error::unknown_player(anchor, names));
        };
        let model = Model::new(names.len(), anchor_index, &tallies);
        let elos = model.likeliest();
        let errors = model.standard_errors(&elos);
        let has_floor = model.reachable(|tally| tally.reversed().points() > 0.0);
        let has_ceiling = model.reachable(|tally| tally.points() > 0.0);
        let rating = |(index, name): (usize, &&str)| {
            let tallies = || model.opponents[index].iter().map(|(_, tally)| tally);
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
        Ok(Self { anchor: anchor.to_owned(), players })
    }

    /// The rating of the player with this name.
    pub fn get(&self, name: &str) -> Option<&Rating> {
        self.players.iter().find(|rating| rating.name == name)
    }
}

/// Numbers the players and adds up the games of each two who met, from the side of the lower number.
fn merge(pairings: &[Pairing]) -> (Vec<&str>, BTreeMap<[usize; 2], Tally>) {
    let (mut names, mut numbers, mut tallies) = (Vec::new(), HashMap::new(), BTreeMap::<_, Tally>::new());
    for Pairing { player, opponent, tally } in pairings {
        let [a, b] = [player, opponent].map(|name| {
            *numbers.entry(name).or_insert_with(|| {
                names.push(name.as_str());
                names.len() - 1
            })
        });
        if a != b && tally.games() > 0 {
            *tallies.entry([a.min(b), a.max(b)]).or_default() += if a < b { *tally } else { tally.reversed() };
        }
    }
    (names, tallies)
}

/// The games between two players.
struct Link {
    players: [usize; 2],
    tally: Tally,
    prior_draws: f64,
}

impl Link {
    fn expected_score(&self, elos: &DVector<f64>) -> f64 {
        expected_score(elos[self.players[0]] - elos[self.players[1]])
    }

    fn games(&self) -> f64 {
        self.tally.games() as f64 + self.prior_draws
    }

    /// The points won beyond those expected: the slope of the log-likelihood.
    fn surplus(&self, expected: f64) -> f64 {
        self.tally.points() + self.prior_draws / 2.0 - self.games() * expected
    }

    /// The variance of the surplus, as observed over pairs and single games.
    ///
    /// The prior adds the spread of a toss-up game and of an ordinary pair, so that a run of equal pairs is not
    /// taken for certainty.
    fn variance(&self, expected: f64) -> f64 {
        let squares = |counts: &[u64], mean: f64| -> f64 {
            let residual = |half_points: usize| half_points as f64 / 2.0 - mean;
            counts.iter().enumerate().map(|(kind, &count)| count as f64 * residual(kind) * residual(kind)).sum()
        };
        let prior = squares(&[1, 0, 1], expected) / 2.0 + 2.0 * expected * (1.0 - expected);
        squares(&self.tally.pairs.0, 2.0 * expected) + squares(&self.tally.singles, expected) + self.prior_draws * prior
    }
}

struct Model {
    anchor: usize,
    /// For each player, whom it met and what it scored.
    opponents: Vec<Vec<(usize, Tally)>>,
    connected: Vec<bool>,
    /// The games of the players who are connected to the anchor.
    links: Vec<Link>,
}

impl Model {
    fn new(players: usize, anchor: usize, tallies: &BTreeMap<[usize; 2], Tally>) -> Self {
        let mut model = Self { anchor, opponents: vec![Vec::new(); players], connected: Vec::new(), links: Vec::new() };
        for (&[a, b], &tally) in tallies {
            model.opponents[a].push((b, tally));
            model.opponents[b].push((a, tally.reversed()));
        }
        model.connected = model.reachable(|_| true);
        for (&players, &tally) in tallies.iter().filter(|(players, _)| model.connected[players[0]]) {
            let prior_draws = players.iter().map(|&player| PRIOR_DRAWS / model.opponents[player].len() as f64).sum();
            model.links.push(Link { players, tally, prior_draws });
        }
        model
    }

    /// Who can be reached from the anchor, stepping from a player to an opponent wherever their tally `leads_on`.
    fn reachable(&self, leads_on: impl Fn(&Tally) -> bool) -> Vec<bool> {
        let mut reached = vec![false; self.opponents.len()];
        let mut waiting = vec![self.anchor];
        while let Some(player) = waiting.pop() {
            if !std::mem::replace(&mut reached[player], true) {
                let onward = self.opponents[player].iter().filter(|(_, tally)| leads_on(tally));
                waiting.extend(onward.map(|&(opponent, _)| opponent));
            }
        }
        reached
    }

    /// The factored Fisher information, with a term that pins the anchor and each unconnected player in place.
    fn information(&self, elos: &DVector<f64>) -> Cholesky<f64, Dyn> {
        let pinned = |player: usize| f64::from(player == self.anchor || !self.connected[player]);
        let mut matrix = DMatrix::from_diagonal(&DVector::from_fn(elos.len(), |player, _| pinned(player)));
        for link in &self.links {
            let ([a, b], expected) = (link.players, link.expected_score(elos));
            let weight = link.games() * expected * (1.0 - expected);
            for (cell, sign) in [((a, a), 1.0), ((b, b), 1.0), ((a, b), -1.0), ((b, a), -1.0)] {
                matrix[cell] += sign * weight;
            }
        }
        Cholesky::new_with_substitute(matrix, 1e-9).expect("a positive substitute repairs any pivot")
    }

    /// Maximises the likelihood by Newton's method.
    fn likeliest(&self) -> DVector<f64> {
        let mut elos = DVector::zeros(self.opponents.len());
        for _ in 0..MAX_STEPS {
            let mut slope = DVector::zeros(elos.len());
            for link in &self.links {
                let surplus = link.surplus(link.expected_score(&elos));
                slope[link.players[0]] += surplus;
                slope[link.players[1]] -= surplus;
            }
            let step = self.information(&elos).solve(&slope) * ELO_PER_LOGIT;
            let changes = self.links.iter().map(|link| (step[link.players[0]] - step[link.players[1]]).abs());
            let largest = changes.fold(0.0, f64::max);
            elos += step * (MAX_STEP_ELO / largest).min(1.0);
            if largest < 1e-5 {
                break;
            }
        }
        elos.add_scalar(-elos[self.anchor])
    }

    /// The standard error of each player's lead over the anchor, in Elo.
    fn standard_errors(&self, elos: &DVector<f64>) -> DVector<f64> {
        let response = self.information(elos).inverse();
        let mut variances = DVector::zeros(elos.len());
        for link in &self.links {
            let variance = link.variance(link.expected_score(elos));
            let shifts = response.column(link.players[0]) - response.column(link.players[1]);
            variances += shifts.add_scalar(-shifts[self.anchor]).map(|shift| variance * shift * shift);
        }
        variances.map(|variance: f64| ELO_PER_LOGIT * variance.sqrt())
    }
}
