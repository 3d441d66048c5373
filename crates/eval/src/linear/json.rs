//! Linear weights as JSON, which every app platform can read.

use std::collections::BTreeMap;

use loa_wording::FormatVersion;
use serde::Deserialize;
use serde_json::{Map, json};

use super::{FEATURE_COUNT, Linear, feature_names};
use crate::{Provenance, WeightsError};

const FORMAT: u32 = 1;

#[derive(Deserialize)]
struct JsonFile {
    divisor: i32,
    #[serde(default)]
    provenance: Provenance,
    weights: BTreeMap<String, i64>,
}

impl Linear {
    /// Reads an export's `weights.json`. A feature that it lacks weighs 0.
    pub fn from_json(json: &[u8]) -> Result<Self, WeightsError> {
        let foreign = |error: serde_json::Error| {
            let cause = loa_wording::excerpt(&error.to_string());
            WeightsError::Invalid(format!("{cause}\nhint: JSON weights are the weights.json that `loa export` writes"))
        };
        serde_json::from_slice::<FormatVersion>(json).map_err(foreign)?.check(FORMAT)?;
        let file: JsonFile = serde_json::from_slice(json).map_err(foreign)?;
        let mut linear = Self::new([0; FEATURE_COUNT], file.provenance).with_divisor(file.divisor)?;
        file.weights.iter().try_for_each(|(name, &weight)| linear.set(name, weight))?;
        Ok(linear)
    }

    /// The text of a `weights.json`, with the weights in the order of the features.
    pub fn to_json(&self) -> String {
        let named = feature_names().into_iter().zip(self.weights);
        let weights: Map<_, _> = named.map(|(name, weight)| (name.into(), weight.into())).collect();
        let file =
            json!({ "format": FORMAT, "divisor": self.divisor, "provenance": self.provenance, "weights": weights });
        format!("{file:#}\n")
    }
}
