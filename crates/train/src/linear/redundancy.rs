//! Finds the features that add nothing to those before them.

use nalgebra::DMatrix;

use super::Prior;
use super::rows::{Block, Rows, reduce};
use crate::TrainError;

/// A feature is a sum of others if they leave less than this of its mean square unexplained.
const EXACT: f64 = 1e-10;
/// It nearly is if they leave less than this of its variance.
const NEAR: f64 = 1e-3;
/// Another feature counts among those that explain it if it does so by this share of the one that does most.
const NOTABLE: f64 = 0.01;

/// One feature over all the rows.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct FeatureMoments {
    rows: f64,
    nonzero: f64,
    sum: f64,
    squares: f64,
}

impl FeatureMoments {
    pub fn of_each(rows: &dyn Rows, count: usize) -> Result<Vec<Self>, TrainError> {
        let of_feature = |values: &[f64]| {
            values.iter().fold(Self::default(), |so_far, &value| {
                so_far.plus(Self { rows: 1.0, nonzero: f64::from(value != 0.0), sum: value, squares: value * value })
            })
        };
        let of = |block: &Block| block.features().chunks(block.targets.len()).map(of_feature).collect::<Vec<_>>();
        reduce(rows, vec![Self::default(); count], of, |a, b| a.iter().zip(b).map(|(a, b)| a.plus(b)).collect())
    }

    fn plus(self, other: Self) -> Self {
        Self {
            rows: self.rows + other.rows,
            nonzero: self.nonzero + other.nonzero,
            sum: self.sum + other.sum,
            squares: self.squares + other.squares,
        }
    }

    /// The sum of the squared distances from the mean.
    fn variation(self) -> f64 {
        (self.squares - self.sum * self.sum / self.rows).max(0.0)
    }

    /// The root mean square of the values that are not zero.
    pub fn size(self) -> f64 {
        (self.squares / self.nonzero.max(1.0)).sqrt()
    }

    /// A usual change in it: the standard deviation, or about 1 for a flag however rare, or 0 for a constant.
    pub fn usual_change(self) -> f64 {
        (self.variation() / self.nonzero.max(1.0)).sqrt()
    }
}

/// The free features that can be told apart, and a warning for each that cannot or barely can.
///
/// `gram` is any multiple of the features' sums of products. Sweeping it (Goodnight's operator) regresses each
/// feature on those kept before it: the diagonal holds what is left, and the column holds the coefficients.
pub(super) fn independent(gram: &DMatrix<f64>, moments: &[FeatureMoments], start: &Prior) -> (Vec<usize>, Vec<String>) {
    let sizes = gram.diagonal().map(|square| square.sqrt().max(f64::MIN_POSITIVE));
    let mut swept = gram.map_with_location(|row, column, value| value / sizes[row] / sizes[column]);
    let (mut kept, mut warnings) = (Vec::<usize>::new(), Vec::new());
    for &feature in &start.free {
        let (left, name) = (swept[(feature, feature)], &start.names[feature]);
        let variance = moments[feature].variation() / moments[feature].squares.max(f64::MIN_POSITIVE);
        let others = || {
            let strength = |&other: &usize| swept[(other, feature)].abs();
            let least = NOTABLE * kept.iter().map(strength).fold(0.0, f64::max);
            start.list(&kept.iter().copied().filter(|other| strength(other) >= least).collect::<Vec<_>>())
        };
        if left < EXACT {
            let cause =
                if variance < EXACT { "it never changes".into() } else { format!("it follows from {}", others()) };
            warnings.push(format!("`{name}` is redundant: {cause}, so its weight is not fitted"));
            continue;
        }
        if left < NEAR * variance {
            warnings.push(format!(
                "`{name}` is nearly redundant: over 99.9% of it follows from {}, so their weights mean little one by one",
                others()
            ));
        }
        let column = swept.column(feature).clone_owned();
        swept.ger(-1.0 / left, &column, &column, 1.0);
        swept.set_column(feature, &(&column / left));
        swept.set_row(feature, &(column.transpose() / left));
        kept.push(feature);
    }
    (kept, warnings)
}
