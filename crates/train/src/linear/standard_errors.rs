//! How far a table's fitted weights can be trusted.

use std::collections::HashMap;

use nalgebra::DMatrix;

use super::newton::Optimum;
use super::pass::residuals;
use super::table_rows::TableRows;
use crate::TrainError;
use crate::samples::scramble;

/// Bounds the games' sums to 32 MB. Games beyond that share sums, which is as valid as longer games would be.
const MAX_SUMS: usize = 1 << 22;

/// One for each feature, or `None` where the weight was not freely fitted.
///
/// The rows of one game share its result, so they are worth far less than as many independent rows. With a game
/// column these are therefore Liang and Zeger's cluster-robust errors; otherwise, those of the inverse Hessian.
pub(super) fn standard_errors(rows: &TableRows, solution: &Optimum) -> Result<Vec<Option<f64>>, TrainError> {
    let mut errors = vec![None; solution.weights.len()];
    let Some(inverse) = &solution.covariance else { return Ok(errors) };
    let covariance = match rows.game {
        Some(_) => inverse * scatter_of_games(rows, solution)? * inverse,
        None => inverse.clone(),
    };
    for (&feature, variance) in solution.fitted.iter().zip(&covariance.diagonal()) {
        let has_error = !solution.separating.contains(&feature);
        errors[feature] = has_error.then(|| variance.max(0.0).sqrt());
    }
    Ok(errors)
}

/// The sum over games of each one's gradient times its transpose, corrected for their number.
fn scatter_of_games(rows: &TableRows, solution: &Optimum) -> Result<DMatrix<f64>, TrainError> {
    let count = solution.fitted.len();
    let most_games = MAX_SUMS / count.max(1);
    let (mut slots, mut sums) = (HashMap::new(), Vec::new());
    for index in 0..rows.table.block_count() {
        let part = rows.part(index)?;
        let mut games = part.games.iter();
        for block in &part.blocks {
            let (features, height) = (block.features(), block.targets.len());
            for (row, (residual, &game)) in residuals(block, &solution.weights).into_iter().zip(&mut games).enumerate()
            {
                let next = slots.len();
                let slot = match slots.get(&game) {
                    Some(&slot) => slot,
                    None if next < most_games => *slots.entry(game).or_insert(next),
                    None => (scramble(game) % most_games as u64) as usize,
                };
                sums.resize(slots.len() * count, 0.0);
                for (sum, feature) in sums[slot * count..].iter_mut().zip(&solution.fitted) {
                    *sum += residual * features[feature * height + row];
                }
            }
        }
    }
    let (games, sums) = (slots.len() as f64, DMatrix::from_vec(count, slots.len(), sums));
    Ok(&sums * sums.transpose() * (games / (games - 1.0)))
}
