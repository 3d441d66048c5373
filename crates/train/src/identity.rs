//! What tells one training from another, and what its weights say about where they came from.

use std::path::Path;

use loa_eval::Provenance;
use loa_eval::net::InputSets;
use loa_jobs::{check_identity, fill_unset};
use serde_json::{Value, json};

use crate::job::saved_identity;
use crate::{Metrics, ModelKind, NetSettings, TrainSettings};

/// A setting that every identity has had since version 2 of the checkpoint.
const SINCE_VERSION_2: &str = "td-lambda";

/// The settings to train `out` with, and the identity of that training.
///
/// The settings are those given, unless they go on with a training of version 1, which had other defaults.
pub(crate) fn settle(
    settings: &TrainSettings,
    out: &Path,
    data: Value,
    init_hash: Option<String>,
) -> (TrainSettings, Value) {
    let identity_of = |settings: &TrainSettings| identity(settings, data.clone(), init_hash.clone());
    let version_1 = saved_identity(out).filter(|saved| saved.get(SINCE_VERSION_2).is_none()).and_then(|saved| {
        let filled = fill_unset(settings, &saved).ok()?;
        let filled = TrainSettings { init: settings.init.clone(), shipped_init: settings.shipped_init, ..filled };
        check_identity(&saved, &identity_of(&filled)).ok()?;
        Some((as_in_version_1(filled), saved))
    });
    version_1.unwrap_or_else(|| {
        let labels = TrainSettings {
            result_share: Some(settings.result_share()),
            td_lambda: Some(settings.td_lambda()),
            ..settings.clone()
        };
        (settings.clone(), identity_of(&labels))
    })
}

/// Version 1 blended in no later scores, and had one kind of net.
fn as_in_version_1(settings: TrainSettings) -> TrainSettings {
    let net = NetSettings {
        inputs: Some(InputSets::WINDOWS),
        width: settings.net.width.or(settings.init.is_none().then_some(64)),
        tied: Some(false),
        policy: Some(false),
        ..settings.net
    };
    TrainSettings { td_lambda: Some(0.0), net, ..settings }
}

/// The settings that fix the result, by their flags' names, with hashes in place of paths.
fn identity(settings: &TrainSettings, data: Value, init_hash: Option<String>) -> Value {
    let mut identity = json!(settings);
    let unused = if settings.model == ModelKind::Net { json!(settings.linear) } else { json!(settings.net) };
    if let Value::Object(identity) = &mut identity {
        identity.retain(|name, _| name != "device" && unused.get(name).is_none());
        identity.extend([("init".into(), json!(init_hash)), ("data".into(), data)]);
    }
    identity
}

/// The settings that were in force, and what they gave.
pub(crate) fn provenance(identity: &Value, best: &Metrics) -> Provenance {
    let is_set = |value: &Value| ![json!(null), json!(false), json!([])].contains(value);
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let settings = identity.as_object().into_iter().flatten().filter(|(_, value)| is_set(value));
    let facts = [
        ("source", format!("loa train {}", env!("CARGO_PKG_VERSION"))),
        ("samples", best.samples.to_string()),
        ("validation-loss", format!("{:.6}", best.validation_loss)),
    ];
    let facts = facts.map(|(name, fact)| (name.to_owned(), fact));
    settings.map(|(name, value)| (name.clone(), text(value))).chain(facts).collect()
}
