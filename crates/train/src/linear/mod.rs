//! Linear weights: one logistic regression, for the built-in features of games and for a user's own table.

mod columns;
mod games;
mod newton;
mod pass;
mod redundancy;
mod rows;
mod standard_errors;
mod table;
mod table_fit;
mod table_rows;

pub(crate) use games::{fit_games, starting_weights};
pub use table::fit_table;
pub use table_fit::{FittedWeight, TableFit};

use crate::{LinearSettings, TrainError};

/// The features, and what is known of their weights before the fit.
pub(crate) struct Prior {
    names: Vec<String>,
    /// In natural logs of the odds.
    weights: Vec<f64>,
    /// The weights of `--init` as it gave them, if it gave any.
    init: Option<Vec<f64>>,
    /// Those that the fit may change. Of features that repeat each other, the first here gets the weight.
    free: Vec<usize>,
}

impl Prior {
    /// Takes the weights that `--init` gave and applies `--freeze`, whose weights are `scale` times the log-odds.
    fn new(
        names: Vec<String>,
        given: &[Option<f64>],
        mut free: Vec<usize>,
        (settings, scale): (&LinearSettings, f64),
        find: impl Fn(&str) -> Result<usize, TrainError>,
    ) -> Result<Self, TrainError> {
        let mut weights: Vec<_> = given.iter().map(|weight| weight.unwrap_or(0.0)).collect();
        let init = given.iter().any(Option::is_some).then(|| weights.clone());
        for frozen in &settings.freeze {
            let name = frozen.name.trim();
            if settings.drop.iter().any(|dropped| dropped.trim().eq_ignore_ascii_case(name)) {
                return Err(TrainError::Usage(format!("`{name}` is in both --freeze and --drop")));
            }
            let feature = find(name)?;
            weights[feature] = frozen.weight.map(|weight| weight / scale).or(given[feature]).ok_or_else(|| {
                TrainError::Usage(format!("--freeze {name} needs a weight, from --init or as in {name}=100"))
            })?;
            free.retain(|&other| other != feature);
        }
        Ok(Self { names, weights, init, free })
    }

    /// A warning if the `fitted` weights have a validation `loss` more than `tolerance` above that of `--init`.
    fn warn_if_worse<'a>(
        &'a self,
        fitted: &'a [f64],
        tolerance: f64,
        loss: impl Fn(&'a [f64]) -> Result<f64, TrainError>,
    ) -> Result<Option<String>, TrainError> {
        let Some(init) = &self.init else { return Ok(None) };
        let before = loss(init)?;
        let after = loss(fitted)?;
        Ok((after > before + tolerance).then(|| {
            format!(
                "the fit is worse than --init, with a validation loss of {after:.6} against {before:.6}: \
                 keep the weights of --init, or use more games"
            )
        }))
    }

    /// The names of these features, for a message.
    fn list(&self, features: &[usize]) -> String {
        const MOST: usize = 8;
        loa_wording::listed(features.iter().map(|&feature| format!("`{}`", self.names[feature])), MOST)
    }
}
