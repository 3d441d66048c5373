//! The settings that tell one member of the family of nets from another.

use std::fmt;

use loa_rules::Symmetry;
use serde::{Deserialize, Serialize};

use super::{CHUNK, HIDDEN_SCALE, InputSets, Inputs};
use crate::WeightsError;

/// The largest width.
pub const MAX_WIDTH: usize = 1024;
/// The most values that a net's rows may hold: 32 MiB of them.
const MAX_ROW_VALUES: usize = 1 << 24;

/// The shape of a net.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Architecture {
    /// What it sees of the board.
    pub inputs: InputSets,
    /// How many hidden units each side's view has.
    pub width: usize,
    /// Whether the hidden units are eight copies of the same weights, one for each symmetry of the board.
    pub tied: bool,
    /// Whether it also rates moves.
    pub policy: bool,
}

impl Architecture {
    /// The untied net of 2×2 windows with no policy, which is the only one that version 1 of the file holds.
    pub const fn windows(width: usize) -> Self {
        Self { inputs: InputSets::WINDOWS, width, tied: false, policy: false }
    }

    /// Checks that a net can have this shape.
    pub fn check(self) -> Result<(), WeightsError> {
        let (kind, step) = if self.tied { ("a tied net", Symmetry::ALL.len() * CHUNK) } else { ("a net", 2 * CHUNK) };
        let most = (MAX_ROW_VALUES / self.inputs().count * self.symmetries().len()).min(MAX_WIDTH) / step * step;
        if self.width.is_multiple_of(step) && (step..=most).contains(&self.width) {
            return Ok(());
        }
        let Self { inputs, width, .. } = self;
        Err(WeightsError::Invalid(format!(
            "the width of {kind} of {inputs} must be a multiple of {step} up to {most}, not {width}"
        )))
    }

    /// Its inputs, numbered.
    pub fn inputs(self) -> &'static Inputs {
        self.inputs.inputs()
    }

    /// The symmetries in which it looks at the board.
    pub fn symmetries(self) -> &'static [Symmetry] {
        &Symmetry::ALL[..if self.tied { Symmetry::ALL.len() } else { 1 }]
    }

    /// How many hidden units each of those symmetries has, which is the length of a row.
    pub fn units(self) -> usize {
        self.width / self.symmetries().len()
    }

    /// The largest size of a value in the rows or the bias. The bias and a row for each region then fit in 16 bits.
    pub fn max_hidden(self) -> i16 {
        (i16::MAX / (self.inputs().regions.len() as i16 + 1)).min(640)
    }

    /// What stands for 1.0 in the output weights. A tied weight counts eight times, so it needs finer steps.
    pub fn output_scale(self) -> i32 {
        if self.tied { 128 } else { 64 }
    }

    /// What stands for 1.0 in the output bias.
    pub fn output_bias_scale(self) -> i32 {
        HIDDEN_SCALE * HIDDEN_SCALE * self.output_scale()
    }
}

impl fmt::Display for Architecture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tied = if self.tied { "tied" } else { "untied" };
        let policy = if self.policy { "with" } else { "without" };
        write!(f, "{}, width {}, {tied}, {policy} a policy", self.inputs, self.width)
    }
}
