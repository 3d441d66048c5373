//! What all the calibrations of one export share.

use std::path::PathBuf;
use std::sync::OnceLock;

use loa_arena::{CalibrationSettings, Calibrator};
use loa_engine::Basis;
use loa_eval::Weights;
use loa_jobs::{Context, FileError};
use loa_referee::level_signature;

use crate::{Host, request};

pub struct CalibrationContext<'a> {
    weights: &'a Weights,
    pub host: &'a Host<'a>,
    journal: PathBuf,
    pub context: &'a Context,
    signature: OnceLock<String>,
}

impl<'a> CalibrationContext<'a> {
    pub fn new(weights: &'a Weights, host: &'a Host, journal: PathBuf, context: &'a Context) -> Self {
        Self { weights, host, journal, context, signature: OnceLock::new() }
    }

    pub fn calibrator(&self, settings: &'a CalibrationSettings) -> Result<Calibrator<'a>, FileError> {
        Calibrator::new(self.weights.clone(), &self.host.judge, settings, &self.journal, self.context)
    }

    /// The signature of this build's search with the export's weights.
    pub fn signature(&self) -> &str {
        self.signature.get_or_init(|| level_signature(self.weights))
    }

    /// What a level records when it is calibrated here.
    pub fn basis(&self, target: String, settings: &CalibrationSettings) -> Basis {
        request::basis(target, settings, self.signature().into())
    }
}
