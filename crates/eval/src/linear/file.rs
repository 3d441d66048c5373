//! Linear weights as TOML that is meant to be read and edited.

use std::collections::BTreeMap;
use std::fmt::Write;

use loa_wording::FormatVersion;
use serde::Deserialize;
use toml::{Spanned, Value};

use super::{FEATURE_COUNT, FEATURES, Linear, feature_index};
use crate::{Provenance, WeightsError};

const FORMAT: u32 = 1;

/// A file that was written by hand may leave its version out.
#[derive(Deserialize)]
struct OptionalVersion {
    format: Option<u32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TomlFile {
    #[serde(rename = "format")]
    _format: Option<u32>,
    divisor: Option<i32>,
    #[serde(default)]
    provenance: Provenance,
    #[serde(alias = "Weights", alias = "WEIGHTS")]
    weights: BTreeMap<Spanned<String>, Value>,
}

impl Linear {
    /// Reads the text of a weights file. A feature that it lacks weighs 0.
    pub fn from_toml(text: &str) -> Result<Self, WeightsError> {
        let line_at = |offset: usize| text.as_bytes()[..offset].iter().filter(|&&byte| byte == b'\n').count() + 1;
        let unreadable = |error: toml::de::Error| WeightsError::Foreign {
            line: error.span().map_or(1, |span| line_at(span.start)),
            cause: loa_wording::excerpt(error.message()),
        };
        let format = toml::from_str::<OptionalVersion>(text).map_err(unreadable)?.format.unwrap_or(FORMAT);
        FormatVersion { format }.check(FORMAT)?;
        let file: TomlFile = toml::from_str(text).map_err(unreadable)?;

        let divisor = file.divisor.unwrap_or(Self::DIVISOR);
        let mut linear = Self::new([0; FEATURE_COUNT], file.provenance).with_divisor(divisor)?;
        let mut is_set = [false; FEATURE_COUNT];
        for (key, value) in &file.weights {
            let name = key.get_ref();
            let mut set = || {
                if std::mem::replace(&mut is_set[feature_index(name)?], true) {
                    return Err(WeightsError::Invalid(format!("{name} is set twice")));
                }
                linear.set(name, whole_number(name, value, divisor)?)
            };
            set().map_err(|cause| WeightsError::OnLine { line: line_at(key.span().start), cause: Box::new(cause) })?;
        }
        Ok(linear)
    }

    /// The text of a weights file.
    pub fn to_toml(&self) -> String {
        let mut text = format!(
            "# Linear weights for Lines of Action. The mover's score is the sum of weight x feature, over the divisor.\n\
             # A score of 400 is odds of e to 1. Weights are whole numbers; one that is left out is 0.\n\
             format = {FORMAT}\ndivisor = {}\n\n[provenance]\n{}\n[weights]\n",
            self.divisor,
            toml::to_string(&self.provenance).expect("a table of strings is valid TOML"),
        );
        for (feature, weight) in FEATURES.iter().zip(self.weights) {
            let _ = writeln!(text, "{:<31} # {}", format!("{} = {weight}", feature.name), feature.about);
        }
        text
    }
}

fn whole_number(name: &str, value: &Value, divisor: i32) -> Result<i64, WeightsError> {
    match *value {
        Value::Integer(number) => Ok(number),
        Value::Float(number) if number.fract() == 0.0 => Ok(number as i64),
        _ => Err(WeightsError::Invalid(format!(
            "{name} must be a whole number, without quotes; {divisor} is one point of score"
        ))),
    }
}
