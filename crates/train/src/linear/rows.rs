//! The rows of a logistic regression: how they are stored, and how a pass visits them.

use rayon::prelude::*;

use crate::TrainError;

/// Rows in a block: few enough that its features stay in the cache.
pub(super) const BLOCK_ROWS: usize = 1024;
/// Bounds the memory of the partial sums, which are kept so as to add them in a fixed order.
const MAX_TASKS: usize = 32;
/// The size of a sample that gives nearly the weights that all the rows do.
const SAMPLE_BLOCKS: usize = 32;

/// Some rows of the problem, at least one and at most [`BLOCK_ROWS`].
pub(super) struct Block {
    features: Numbers,
    /// From 0 to 1.
    pub targets: Vec<f64>,
}

/// Most features are small whole numbers, which lose nothing in a quarter of the memory.
enum Numbers {
    Narrow(Vec<i16>),
    Wide(Vec<f64>),
}

impl Block {
    /// Takes feature after feature, each with one value for each row.
    pub fn new(features: Vec<f64>, targets: Vec<f64>) -> Self {
        let is_exact = features.iter().fold(true, |so_far, &value| so_far & (f64::from(value as i16) == value));
        let narrow = || Numbers::Narrow(features.iter().map(|&value| value as i16).collect());
        Self { features: if is_exact { narrow() } else { Numbers::Wide(features) }, targets }
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.targets[..])
            + match &self.features {
                Numbers::Narrow(values) => size_of_val(&values[..]),
                Numbers::Wide(values) => size_of_val(&values[..]),
            }
    }

    pub fn features(&self) -> Vec<f64> {
        match &self.features {
            Numbers::Narrow(values) => values.iter().copied().map(f64::from).collect(),
            Numbers::Wide(values) => values.clone(),
        }
    }
}

/// The rows to fit, in parts that can be visited on any thread.
pub(super) trait Rows: Sync {
    /// Roughly how many blocks there are.
    fn blocks(&self) -> usize;
    fn parts(&self) -> usize;
    fn visit(&self, part: usize, visit: &mut dyn FnMut(&Block)) -> Result<(), TrainError>;
}

impl Rows for Vec<Block> {
    fn blocks(&self) -> usize {
        self.len()
    }

    fn parts(&self) -> usize {
        self.len()
    }

    fn visit(&self, part: usize, visit: &mut dyn FnMut(&Block)) -> Result<(), TrainError> {
        visit(&self[part]);
        Ok(())
    }
}

/// A few blocks from all over some rows.
pub(super) struct Thinned<'a>(&'a dyn Rows);

impl<'a> Thinned<'a> {
    /// `None` if there are too few rows for it to save time.
    pub fn new(rows: &'a dyn Rows) -> Option<Self> {
        (rows.blocks() >= 3 * SAMPLE_BLOCKS).then_some(Self(rows))
    }
}

impl Rows for Thinned<'_> {
    fn blocks(&self) -> usize {
        SAMPLE_BLOCKS
    }

    fn parts(&self) -> usize {
        self.0.parts().min(SAMPLE_BLOCKS)
    }

    fn visit(&self, part: usize, visit: &mut dyn FnMut(&Block)) -> Result<(), TrainError> {
        let mut wanted = 0..SAMPLE_BLOCKS / self.parts();
        self.0.visit(part * self.0.parts() / self.parts(), &mut |block| wanted.next().map_or((), |_| visit(block)))
    }
}

/// Joins a value from each block to `zero`, with the same rounding on any number of threads.
pub(super) fn reduce<T: Clone + Send + Sync>(
    rows: &dyn Rows,
    zero: T,
    of: impl Fn(&Block) -> T + Sync,
    join: impl Fn(&T, T) -> T + Sync,
) -> Result<T, TrainError> {
    let parts: Vec<_> = (0..rows.parts()).collect();
    let task = |parts: &[usize]| {
        let mut sum = zero.clone();
        parts.iter().try_for_each(|&part| rows.visit(part, &mut |block| sum = join(&sum, of(block))))?;
        Ok(sum)
    };
    let sums: Result<Vec<T>, TrainError> = parts.par_chunks(parts.len().div_ceil(MAX_TASKS).max(1)).map(task).collect();
    Ok(sums?.into_iter().fold(zero.clone(), |sum, more| join(&sum, more)))
}
