//! A net's numbers as its file holds them.

use super::{Architecture, MAX_OUTPUT, MAX_POLICY, MAX_REGION};
use crate::{Provenance, WeightsError};

/// A quantised net's numbers, not yet checked. docs/weights.md defines them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NetParts {
    /// Its shape.
    pub architecture: Architecture,
    /// A row of units for each input. The row of an empty region is zero.
    pub rows: Vec<i16>,
    /// One for each unit, the same in every view.
    pub bias: Vec<i16>,
    /// One for each unit in the mover's view, then one for each in the other side's.
    pub output: Vec<i16>,
    /// Added to the weighted sum.
    pub output_bias: i32,
    /// All empty if the net has no policy.
    pub policy: PolicyParts,
    /// Where the net came from.
    pub provenance: Provenance,
}

/// The numbers of a policy. A move's logit is its own bias plus the scores of its two squares.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PolicyParts {
    /// For each square and what stands on it, weights for the hidden units, laid out as the output weights are.
    pub squares: Vec<i16>,
    /// For each pattern of a region, what it adds to the score of each of the region's squares.
    pub votes: Vec<i16>,
    /// A bias for each move.
    pub moves: Vec<i16>,
}

/// The name, the shape and the range of one of a net's 16-bit tensors.
pub struct TensorSpec {
    /// Its name in the file.
    pub name: &'static str,
    /// Its dimensions.
    pub shape: Vec<usize>,
    /// The largest size of a value.
    pub limit: i16,
}

impl TensorSpec {
    /// Those that a net of this shape has, in the order of [`NetParts::tensors`].
    pub fn all(architecture: Architecture) -> Vec<Self> {
        let spec = |name, shape: &[usize], limit| Self { name, shape: shape.to_vec(), limit };
        let inputs = architecture.inputs();
        let units = architecture.units();
        let mut specs = vec![
            spec("rows", &[inputs.count, units], architecture.max_hidden()),
            spec("bias", &[units], architecture.max_hidden()),
            spec("output", &[2, units], MAX_OUTPUT),
        ];
        if architecture.policy {
            specs.push(spec("policy_squares", &[64, 3, 2, units], MAX_POLICY));
            specs.push(spec("policy_votes", &[inputs.vote_rows, MAX_REGION], MAX_POLICY));
            specs.push(spec("policy_moves", &[64, 64], MAX_POLICY));
        }
        specs
    }

    fn length(&self) -> usize {
        self.shape.iter().product()
    }
}

impl NetParts {
    /// A net of this shape whose numbers are all zero.
    pub fn zeros(architecture: Architecture) -> Self {
        Self::from_tensors(architecture, TensorSpec::all(architecture).iter().map(|spec| vec![0; spec.length()]))
    }

    pub(super) fn from_tensors(architecture: Architecture, tensors: impl IntoIterator<Item = Vec<i16>>) -> Self {
        let mut tensors = tensors.into_iter();
        let [rows, bias, output, squares, votes, moves] = std::array::from_fn(|_| tensors.next().unwrap_or_default());
        let policy = PolicyParts { squares, votes, moves };
        Self { architecture, rows, bias, output, output_bias: 0, policy, provenance: Provenance::new() }
    }

    /// The values of each 16-bit tensor. Those that the net lacks come last, and are empty.
    pub fn tensors(&self) -> [&[i16]; 6] {
        [&self.rows, &self.bias, &self.output, &self.policy.squares, &self.policy.votes, &self.policy.moves]
    }

    /// Checks the shapes and the sizes of the numbers.
    pub(super) fn check(&self) -> Result<(), WeightsError> {
        self.architecture.check()?;
        let invalid = |cause: String| Err(WeightsError::Invalid(cause));
        for (spec, values) in TensorSpec::all(self.architecture).iter().zip(self.tensors()) {
            let TensorSpec { name, limit, .. } = *spec;
            if values.len() != spec.length() {
                return invalid(format!("`{name}` has {} values, not {}", values.len(), spec.length()));
            }
            if values.iter().map(|value| value.unsigned_abs()).max() > Some(limit as u16) {
                return invalid(format!("`{name}` has a value beyond ±{limit}"));
            }
        }
        if !self.architecture.policy && self.policy != PolicyParts::default() {
            return invalid("it has the weights of a policy, but its architecture has none".into());
        }
        let units = self.architecture.units();
        let regions = &self.architecture.inputs().regions;
        if regions.iter().flat_map(|region| &self.rows[region.first_input * units..][..units]).any(|&value| value != 0)
        {
            return invalid("the row of an empty region is not zero".into());
        }
        Ok(())
    }
}
