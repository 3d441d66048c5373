//! The likelihood of a set of ratings: its peak, and how sharp that is.

use nalgebra::{Cholesky, DMatrix, DVector, Dyn};

use super::graph::Graph;
use crate::statistics::{ELO_PER_LOGIT, Tally, expected_score};

const PRIOR_DRAWS: f64 = 0.5;
/// Newton's method overshoots where the likelihood is flat, so no step changes a lead by more than this.
const MAX_STEP_ELO: f64 = 200.0;
const MAX_STEPS: usize = 1000;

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

pub(super) struct Model {
    anchor: usize,
    /// Whether each player is joined to the anchor by a chain of games.
    pub connected: Vec<bool>,
    /// The games of those who are.
    links: Vec<Link>,
}

impl Model {
    pub fn new(graph: &Graph, anchor: usize) -> Self {
        let connected = graph.reachable(anchor, |_| true);
        let mut links = Vec::new();
        let prior_share = |player: usize| PRIOR_DRAWS / graph.opponents[player].len() as f64;
        for a in (0..connected.len()).filter(|&player| connected[player]) {
            for (&b, &tally) in graph.opponents[a].range(a..) {
                links.push(Link { players: [a, b], tally, prior_draws: prior_share(a) + prior_share(b) });
            }
        }
        Self { anchor, connected, links }
    }

    /// The factored Fisher information, with a term that pins the anchor and each unconnected player in place.
    fn information(&self, elos: &DVector<f64>) -> Cholesky<f64, Dyn> {
        let pinned = |player: usize| f64::from(player == self.anchor || !self.connected[player]);
        let mut matrix = DMatrix::from_diagonal(&DVector::from_fn(elos.len(), |player, _| pinned(player)));
        for link in &self.links {
            let [a, b] = link.players;
            let expected = link.expected_score(elos);
            let weight = link.games() * expected * (1.0 - expected);
            for (cell, sign) in [((a, a), 1.0), ((b, b), 1.0), ((a, b), -1.0), ((b, a), -1.0)] {
                matrix[cell] += sign * weight;
            }
        }
        Cholesky::new_with_substitute(matrix, 1e-9).expect("a positive substitute repairs any pivot")
    }

    /// Maximises the likelihood by Newton's method.
    pub fn likeliest(&self) -> DVector<f64> {
        let mut elos = DVector::zeros(self.connected.len());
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
    pub fn standard_errors(&self, elos: &DVector<f64>) -> DVector<f64> {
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
