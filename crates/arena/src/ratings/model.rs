//! The likelihood of a set of ratings: its peak, and how sharp that is.

use std::collections::BTreeMap;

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
        let prior = squares(&[1, 0, 1], expected) / 2.0 + 2.0 * expected * (1.0 - expected);
        squares(&self.tally.pairs.0, 2.0 * expected) + squares(&self.tally.singles, expected) + self.prior_draws * prior
    }
}

/// The sum of the squared distances from `mean` of results that are counted by their half-points.
pub(super) fn squares(counts: &[u64], mean: f64) -> f64 {
    let residual = |half_points: usize| half_points as f64 / 2.0 - mean;
    counts.iter().enumerate().map(|(kind, &count)| count as f64 * residual(kind) * residual(kind)).sum()
}

pub(super) struct Model {
    /// Whether each player is joined to an anchor by a chain of games.
    pub connected: Vec<bool>,
    /// Whether each player's rating is fitted, which takes a connected player who is no anchor.
    is_fitted: Vec<bool>,
    /// Where the fit starts: each player has the rating of an anchor that it is joined to.
    start: DVector<f64>,
    /// The games of the connected players.
    links: Vec<Link>,
}

impl Model {
    /// The model in which the `anchors`, given by number, have these ratings.
    pub fn new(graph: &Graph, anchors: &BTreeMap<usize, f64>) -> Self {
        let players = graph.names.len();
        let mut connected = vec![false; players];
        let mut start = DVector::zeros(players);
        for (&anchor, &elo) in anchors {
            let reached = graph.reachable(&[anchor], |_| true);
            for player in (0..players).filter(|&player| reached[player]) {
                connected[player] = true;
                start[player] = *anchors.get(&player).unwrap_or(&elo);
            }
        }
        let is_fitted = (0..players).map(|player| connected[player] && !anchors.contains_key(&player)).collect();
        let mut links = Vec::new();
        let prior_share = |player: usize| PRIOR_DRAWS / graph.opponents[player].len() as f64;
        for a in (0..players).filter(|&player| connected[player]) {
            for (&b, &tally) in graph.opponents[a].range(a..) {
                links.push(Link { players: [a, b], tally, prior_draws: prior_share(a) + prior_share(b) });
            }
        }
        Self { connected, is_fitted, start, links }
    }

    /// The fitted players of a link, each with the sign by which its rating enters the first one's lead.
    fn fitted(&self, link: &Link) -> impl Iterator<Item = (usize, f64)> {
        link.players.into_iter().zip([1.0, -1.0]).filter(|&(player, _)| self.is_fitted[player])
    }

    /// The factored Fisher information of the fitted ratings. Every other player has only a 1 on the diagonal.
    fn information(&self, elos: &DVector<f64>) -> Cholesky<f64, Dyn> {
        let diagonal = DVector::from_fn(elos.len(), |player, _| f64::from(!self.is_fitted[player]));
        let mut matrix = DMatrix::from_diagonal(&diagonal);
        for link in &self.links {
            let expected = link.expected_score(elos);
            let weight = link.games() * expected * (1.0 - expected);
            for (row, row_sign) in self.fitted(link) {
                for (column, column_sign) in self.fitted(link) {
                    matrix[(row, column)] += row_sign * column_sign * weight;
                }
            }
        }
        Cholesky::new_with_substitute(matrix, 1e-9).expect("a positive substitute repairs any pivot")
    }

    /// Maximises the likelihood by Newton's method.
    pub fn likeliest(&self) -> DVector<f64> {
        let mut elos = self.start.clone();
        for _ in 0..MAX_STEPS {
            let mut slope = DVector::zeros(elos.len());
            for link in &self.links {
                let surplus = link.surplus(link.expected_score(&elos));
                self.fitted(link).for_each(|(player, sign)| slope[player] += sign * surplus);
            }
            let step = self.information(&elos).solve(&slope) * ELO_PER_LOGIT;
            let changes = self.links.iter().map(|link| (step[link.players[0]] - step[link.players[1]]).abs());
            let largest = changes.fold(0.0, f64::max);
            elos += step * (MAX_STEP_ELO / largest).min(1.0);
            if largest < 1e-5 {
                break;
            }
        }
        elos
    }

    /// The standard error of each player's rating, in Elo. An anchor's is 0.
    pub fn standard_errors(&self, elos: &DVector<f64>) -> DVector<f64> {
        let response = self.information(elos).inverse();
        let mut variances = DVector::zeros(elos.len());
        for link in &self.links {
            let variance = link.variance(link.expected_score(elos));
            let mut shifts = DVector::zeros(elos.len());
            self.fitted(link).for_each(|(player, sign)| shifts.axpy(sign, &response.column(player), 1.0));
            variances += shifts.map(|shift| variance * shift * shift);
        }
        variances.map(|variance: f64| ELO_PER_LOGIT * variance.sqrt())
    }
}
