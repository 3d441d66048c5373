//! The net evaluator: a family of small, efficiently updatable nets (NNUE), told apart by their [`Architecture`].
//!
//! The rows of a position's [inputs](InputSet) and a bias add up to an accumulator for each side's view. Each of its
//! values is clamped to 0..=1 and squared, and one weighted sum of both views, the mover's first, is the log-odds of
//! winning. A tied net does the same for the board in each of its eight symmetries, and adds up the results.

mod architecture;
mod block;
mod evaluator;
mod file;
mod fold;
mod inputs;
mod layout;
mod parts;
mod policy;

pub use architecture::{Architecture, MAX_WIDTH};
pub use evaluator::NetEvaluator;
pub use fold::{Rows, Transfer};
pub use inputs::{
    Factor, Folding, InputSet, InputSets, Inputs, LANES, MAX_REGION, Occupant, Region, RegionSet, States, Voter,
};
pub use layout::{Layout, View};
pub use parts::{NetParts, PolicyParts, TensorSpec};

use self::block::Block;
use self::policy::Policy;
use crate::{Provenance, WeightsError};

/// What stands for 1.0 in the rows and the bias.
pub const HIDDEN_SCALE: i32 = 255;
/// The largest size of an output weight. Its product with a clamped value then fits in 16 bits.
pub const MAX_OUTPUT: i16 = 128;
/// What stands for 1.0 in a move's logit.
pub const POLICY_SCALE: i32 = 256;
/// The largest size of any of a policy's numbers. The weighted sum of the widest net then fits in 32 bits.
pub const MAX_POLICY: i16 = 2047;
/// Hidden units are worked on in chunks of this many.
pub const CHUNK: usize = 16;

/// A quantised net whose arithmetic cannot overflow.
pub struct Net {
    parts: NetParts,
    inputs: &'static Inputs,
    layout: Layout,
    /// The folded rows, slot by slot.
    table: Vec<Block>,
    /// [`Layout::offsets`] for this table.
    offsets: Vec<u32>,
    /// The accumulator of the empty board.
    bias: Vec<Block>,
    /// A weight for each value of the accumulator, when the first player moves and when the second does.
    output: [Vec<Block>; 2],
    policy: Option<Policy>,
}

impl Net {
    /// Checks the shapes and the sizes of the numbers.
    pub fn new(parts: NetParts) -> Result<Self, WeightsError> {
        parts.check()?;
        let architecture = parts.architecture;
        let symmetries = architecture.symmetries();
        let layout = Layout::new(architecture.inputs(), &View::all(symmetries, false));
        let in_each_symmetry = |blocks: Vec<Block>| blocks.repeat(symmetries.len());
        Ok(Self {
            inputs: architecture.inputs(),
            table: block::table(&parts, &layout),
            offsets: layout.offsets(architecture.units() / CHUNK),
            layout,
            bias: in_each_symmetry(Block::of_views([&parts.bias, &parts.bias]).collect()),
            output: [0, 1].map(|mover| in_each_symmetry(Block::of_mover(&parts.output, mover).collect())),
            policy: architecture.policy.then(|| Policy::new(&parts)),
            parts,
        })
    }

    /// Its shape.
    pub fn architecture(&self) -> Architecture {
        self.parts.architecture
    }

    /// Its numbers.
    pub fn parts(&self) -> &NetParts {
        &self.parts
    }

    /// Where it came from.
    pub fn provenance(&self) -> &Provenance {
        &self.parts.provenance
    }
}

impl PartialEq for Net {
    fn eq(&self, other: &Self) -> bool {
        self.parts == other.parts
    }
}

impl Eq for Net {}

impl std::fmt::Debug for Net {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Net")
            .field("architecture", &self.architecture())
            .field("provenance", self.provenance())
            .finish_non_exhaustive()
    }
}
