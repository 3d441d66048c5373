//! Unpenalised logistic regression by Newton's method, which needs about six passes and no learning rate.

use nalgebra::{DMatrix, DVector};

use super::Prior;
use super::pass::{Curvature, curvature, largest_logit, log_loss};
use super::redundancy::{FeatureMoments, independent};
use super::rows::{Rows, Thinned};
use crate::TrainError;

/// The last step is taken when it is this small, as a square in standard errors. The error left is about its square.
const CONVERGED: f64 = 1e-3;
/// A last step that still moves some row's logit this far is running off to infinity.
const RUNAWAY: f64 = 0.5;
const MAX_PASSES: usize = 100;
/// The prior on a separating feature: a usual change in it is worth this many logits, give or take.
const PRIOR_LOGITS: f64 = 2.5;

pub(super) struct Optimum {
    /// In natural logs of the odds.
    pub weights: Vec<f64>,
    /// The features whose weights were fitted.
    pub fitted: Vec<usize>,
    /// Those of them that needed a prior to stay finite.
    pub separating: Vec<usize>,
    /// The inverse Hessian over `fitted`.
    pub covariance: Option<DMatrix<f64>>,
    pub warnings: Vec<String>,
}

/// The loss to minimise: the rows' log loss, plus a Gaussian prior on some weights.
struct Problem<'a> {
    rows: &'a dyn Rows,
    free: &'a [usize],
    prior_means: &'a [f64],
    prior_precisions: Vec<f64>,
}

/// Where a descent ended.
struct Descent {
    weights: Vec<f64>,
    last_step: Vec<f64>,
    covariance: Option<DMatrix<f64>>,
}

/// Fits the free weights. `guess`, if it is the solution of a like problem, saves passes.
pub(super) fn fit(rows: &dyn Rows, start: &Prior, guess: Option<&[f64]>) -> Result<Optimum, TrainError> {
    let count = start.weights.len();
    let thinned = Thinned::new(rows);
    let few = thinned.as_ref().map_or(rows, |thinned| thinned);
    let survey = |rows| -> Result<_, TrainError> {
        let moments = FeatureMoments::of_each(rows, count)?;
        Ok((independent(&curvature(rows, &vec![0.0; count])?.hessian, &moments, start), moments))
    };
    // Features that can be told apart in a few of the rows can be in all of them.
    let ((free, mut warnings), moments) = match survey(few)? {
        ((_, warnings), _) if thinned.is_some() && !warnings.is_empty() => survey(rows)?,
        surveyed => surveyed,
    };
    let precision = |feature: usize| (moments[feature].usual_change() / PRIOR_LOGITS).powi(2);
    let mut problem = Problem { rows, free: &free, prior_means: &start.weights, prior_precisions: vec![0.0; count] };

    let with_free = |weight: &dyn Fn(usize) -> f64| -> Vec<f64> {
        (0..count)
            .map(|feature| if free.contains(&feature) { weight(feature) } else { start.weights[feature] })
            .collect()
    };
    let (cold, warm) = (with_free(&|_| 0.0), with_free(&|feature| guess.unwrap_or(&start.weights)[feature]));
    let mut first = if log_loss(few, &warm)? < log_loss(few, &cold)? { warm } else { cold };
    if guess.is_none() && thinned.is_some() {
        // Solving for a few rows first leaves about three passes over all of them.
        let prior_precisions = (0..count).map(precision).collect();
        first = Problem { rows: few, prior_precisions, ..problem }.descend(first)?.weights;
    }

    let mut separating = Vec::new();
    let descent = loop {
        let descent = problem.descend(first.clone())?;
        let more: Vec<_> = (problem.runaways(&descent, &moments)?.into_iter())
            .filter(|feature| !separating.contains(feature))
            .collect();
        if more.is_empty() {
            break descent;
        }
        more.iter().for_each(|&feature| problem.prior_precisions[feature] = precision(feature));
        separating.extend(more);
    };
    if !separating.is_empty() {
        warnings.push(format!(
            "separation: {} can predict some outcomes perfectly, so no finite weight is best; a weak prior keeps it finite",
            start.list(&separating)
        ));
    }
    Ok(Optimum { weights: descent.weights, fitted: free, separating, covariance: descent.covariance, warnings })
}

impl Problem<'_> {
    fn curvature(&self, weights: &[f64]) -> Result<Curvature, TrainError> {
        let mut sums = curvature(self.rows, weights)?;
        for &feature in self.free {
            let (precision, distance) = (self.prior_precisions[feature], weights[feature] - self.prior_means[feature]);
            sums.loss += precision * distance * distance / 2.0;
            sums.gradient[feature] += precision * distance;
            sums.hessian[(feature, feature)] += precision;
        }
        Ok(Curvature {
            loss: sums.loss,
            gradient: sums.gradient.select_rows(self.free),
            hessian: sums.hessian.select_rows(self.free).select_columns(self.free),
        })
    }

    /// Takes Newton steps, halving any that makes the loss worse.
    fn descend(&self, mut weights: Vec<f64>) -> Result<Descent, TrainError> {
        let (mut step, mut best_loss, mut covariance) = (vec![0.0; weights.len()], f64::INFINITY, None);
        let moved = |weights: &[f64], step: &[f64]| weights.iter().zip(step).map(|(a, b)| a + b).collect::<Vec<_>>();
        for _ in 0..MAX_PASSES {
            let candidate = moved(&weights, &step);
            let here = self.curvature(&candidate)?;
            let Some(inverse) = invert(&here.hessian).filter(|_| here.loss <= best_loss) else {
                step.iter_mut().for_each(|step| *step /= 2.0);
                continue;
            };
            let newton: DVector<f64> = -&inverse * &here.gradient;
            self.free.iter().zip(&newton).for_each(|(&feature, &change)| step[feature] = change);
            (weights, best_loss, covariance) = (candidate, here.loss, Some(inverse));
            if -newton.dot(&here.gradient) < CONVERGED {
                weights = moved(&weights, &step);
                break;
            }
        }
        Ok(Descent { weights, last_step: step, covariance })
    }

    /// The features whose weights were still growing when the loss had stopped falling.
    fn runaways(&self, descent: &Descent, moments: &[FeatureMoments]) -> Result<Vec<usize>, TrainError> {
        const NOTABLE: f64 = 0.02;
        if descent.covariance.is_none() {
            return Ok(self.free.to_vec());
        }
        if largest_logit(self.rows, &descent.last_step)? < RUNAWAY {
            return Ok(Vec::new());
        }
        let growth = |&feature: &usize| descent.last_step[feature].abs() * moments[feature].size();
        let least = NOTABLE * self.free.iter().map(growth).fold(0.0, f64::max);
        Ok(self.free.iter().copied().filter(|feature| growth(feature) >= least).collect())
    }
}

/// The inverse of a positive definite matrix, with a floor under the curvature that rounding could otherwise remove.
fn invert(hessian: &DMatrix<f64>) -> Option<DMatrix<f64>> {
    let mut floored = hessian.clone();
    floored.set_diagonal(&(hessian.diagonal() * (1.0 + 1e-14)));
    let is_finite = |matrix: &DMatrix<f64>| matrix.iter().all(|value| value.is_finite());
    Some(floored).filter(is_finite)?.cholesky().map(|factors| factors.inverse()).filter(is_finite)
}
