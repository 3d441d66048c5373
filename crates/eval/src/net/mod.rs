//! The net evaluator.
//!
//! The rows of the active [inputs](active_inputs) and a bias add up to `width` values for each side's view. Each value
//! is clamped to 0..=1 and squared, and one weighted sum of both views, the mover's first, is the log-odds of winning.

mod block;
mod evaluator;
mod file;
mod fold;
mod inputs;

pub use evaluator::NetEvaluator;
pub use fold::{Rows, live_windows};
pub use inputs::{INPUTS, STATES, WINDOWS, active_inputs, inputs_of};

use self::block::Block;
use crate::{Provenance, WeightsError};

/// What stands for 1.0 in the rows and the bias.
pub const HIDDEN_SCALE: i32 = 255;
/// What stands for 1.0 in the output weights.
pub const OUTPUT_SCALE: i32 = 64;
/// What stands for 1.0 in the output bias.
pub const OUTPUT_BIAS_SCALE: i32 = HIDDEN_SCALE * HIDDEN_SCALE * OUTPUT_SCALE;
/// The largest size of a value in the rows or the bias. The bias and 49 rows then fit in 16 bits.
pub const MAX_HIDDEN: i16 = 640;
/// The largest size of an output weight. Its product with a clamped value then fits in 16 bits.
pub const MAX_OUTPUT: i16 = 128;
/// Every width is a multiple of this.
pub const WIDTH_STEP: usize = 32;
/// The largest width.
pub const MAX_WIDTH: usize = 1024;

/// A quantised net's numbers, not yet checked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NetParts {
    /// How many values each view has.
    pub width: usize,
    /// `INPUTS` rows of `width`. Each window's first row, for the empty state, is zero.
    pub rows: Vec<i16>,
    /// `width` values, the same for both views.
    pub bias: Vec<i16>,
    /// `width` weights for the mover's view, then `width` for the other.
    pub output: Vec<i16>,
    /// Added to the weighted sum, in units of 1 / [`OUTPUT_BIAS_SCALE`].
    pub output_bias: i32,
    /// Where the net came from.
    pub provenance: Provenance,
}

/// A quantised net whose arithmetic cannot overflow.
#[derive(Clone, PartialEq, Eq)]
pub struct Net {
    rows: Vec<Block>,
    /// What is evaluated; `rows` is what is stored.
    folded: Vec<Block>,
    bias: Vec<Block>,
    output: Vec<Block>,
    output_bias: i32,
    /// Where the net came from.
    pub provenance: Provenance,
}

impl Net {
    /// Checks that `width` is one that a net can have.
    pub fn check_width(width: usize) -> Result<(), WeightsError> {
        if width.is_multiple_of(WIDTH_STEP) && (WIDTH_STEP..=MAX_WIDTH).contains(&width) {
            return Ok(());
        }
        Err(WeightsError::Invalid(format!(
            "the width must be a multiple of {WIDTH_STEP} up to {MAX_WIDTH}, not {width}"
        )))
    }

    /// Checks the shapes and the sizes of the numbers.
    pub fn new(parts: NetParts) -> Result<Self, WeightsError> {
        let width = parts.width;
        Self::check_width(width)?;
        let blocks = |name: &str, values: &[i16], length: usize, limit: i16| {
            if values.len() != length {
                return Err(WeightsError::Invalid(format!("`{name}` has {} values, not {length}", values.len())));
            }
            if values.iter().map(|value| value.unsigned_abs()).max() > Some(limit as u16) {
                return Err(WeightsError::Invalid(format!("`{name}` has a value beyond ±{limit}")));
            }
            Ok(values.as_chunks().0.iter().map(|&block| Block(block)).collect())
        };
        let rows: Vec<_> = blocks("rows", &parts.rows, INPUTS * width, MAX_HIDDEN)?;
        let net = Self {
            folded: block::folded(&rows),
            rows,
            bias: blocks("bias", &parts.bias, width, MAX_HIDDEN)?,
            output: blocks("output", &parts.output, 2 * width, MAX_OUTPUT)?,
            output_bias: parts.output_bias,
            provenance: parts.provenance,
        };
        if parts.rows.chunks(STATES * width).any(|window| window[..width].iter().any(|&value| value != 0)) {
            return Err(WeightsError::Invalid("the row of an empty window is not zero".into()));
        }
        Ok(net)
    }

    /// How many values each view has.
    pub fn width(&self) -> usize {
        self.bias.len() * WIDTH_STEP
    }

    /// A copy of the numbers.
    pub fn parts(&self) -> NetParts {
        let values = |blocks: &[Block]| bytemuck::cast_slice(blocks).to_vec();
        NetParts {
            width: self.width(),
            rows: values(&self.rows),
            bias: values(&self.bias),
            output: values(&self.output),
            output_bias: self.output_bias,
            provenance: self.provenance.clone(),
        }
    }
}

impl std::fmt::Debug for Net {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Net")
            .field("width", &self.width())
            .field("provenance", &self.provenance)
            .finish_non_exhaustive()
    }
}
