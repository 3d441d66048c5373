//! A player's identity as the short text that each of its games carries.

use std::collections::{BTreeMap, HashMap};

use loa_jobs::check_identity;
use loa_rules::GameRecord;
use loa_wording::printable;
use serde_json::{Value, json};

/// The key that only a player with our own search has.
pub(super) const WEIGHTS: &str = "weights";

/// What the text of an identity with weights leaves unsaid. This is part of the file format, so it stays as it is
/// when the search's defaults change.
const IMPLIED: &str = "hash=16,threads=1,aspiration_depth=5,aspiration_window=30,futility_depth=5,\
    futility_base=33,futility_margin=73,futility_improving=30,null_depth=5,null_reduction=3,null_margin=53,\
    unhashed_depth=4,late_base=8,late_growth=10,late_improving=3,hopeless_base=99,hopeless_margin=119,\
    reduction_base=42,reduction_growth=68,reduction_pv=90,reduction_cut=30,reduction_capture=38,reduction_history=68,\
    reduction_improving=61,reduction_deficit=56,surprise_margin=176,razor_margin=244,history_bonus=333,\
    history_malus=240,gain_weight=49,gain_rate=44,capture_bonus=5082,killer_bonus=6557,threat_extension=1,\
    threat_plies=4,capture_plies=1,correction_weight=33";

/// Each key of an identity with its value.
pub(super) type Keys<'a> = BTreeMap<&'a str, &'a str>;

/// The keys of an identity's text, with those that it implies.
pub(super) fn keys(identity: &str) -> Keys<'_> {
    let stated = stated_keys(identity);
    let mut keys = if stated.contains_key(WEIGHTS) { stated_keys(IMPLIED) } else { Keys::new() };
    keys.extend(stated);
    keys
}

/// Whether `earlier` lacks only keys that were not yet recorded, such as the search's signature, and agrees with
/// `later` as a resumed match would have to.
pub(super) fn may_be(earlier: &Keys, later: &Keys) -> bool {
    earlier.len() < later.len() && check_identity(&nested(earlier), &nested(later)).is_ok()
}

/// The keys as JSON, with a group for each word that stands before a first dot.
fn nested(keys: &Keys) -> Value {
    let mut identity = json!({});
    for (key, &value) in keys {
        let (group, name) = key.split_once('.').unwrap_or((key, ""));
        match &mut identity[group] {
            slot if name.is_empty() => *slot = value.into(),
            slot if slot.is_string() => {}
            slot => slot[name] = value.into(),
        }
    }
    identity
}

fn stated_keys(identity: &str) -> Keys<'_> {
    identity.split(',').filter(|pair| !pair.is_empty()).map(|pair| pair.split_once('=').unwrap_or((pair, ""))).collect()
}

/// The identities of a match's players, by name.
#[derive(Debug, Default)]
pub(crate) struct Identities(HashMap<String, String>);

impl Identities {
    /// Those that a dataset's settings list. Only a match's do.
    pub fn of(settings: &Value) -> Identities {
        let players = settings["players"].as_array().into_iter().flatten();
        Identities(players.filter_map(|player| Some((player["name"].as_str()?.into(), text(player)))).collect())
    }

    /// Gives a game the identities that it lacks.
    pub fn fill_in(&self, game: &mut GameRecord) {
        for (name, identity) in [(&game.first, &mut game.first_identity), (&game.second, &mut game.second_identity)] {
            if let Some(known) = self.0.get(name).filter(|_| identity.is_empty()) {
                identity.clone_from(known);
            }
        }
    }
}

/// Every key but the name and the implied ones, in the order of the alphabet.
fn text(player: &Value) -> String {
    let mut keys = BTreeMap::new();
    flatten("", player, &mut keys);
    keys.remove("name");
    if keys.contains_key(WEIGHTS) {
        let implied = stated_keys(IMPLIED);
        keys.retain(|key, value| implied.get(key.as_str()) != Some(&value.as_str()));
    }
    keys.iter().map(|(key, value)| format!("{key}={value}")).collect::<Vec<_>>().join(",")
}

/// Joins the keys of nested objects with dots, as in `option.Depth`.
fn flatten(key: &str, value: &Value, keys: &mut BTreeMap<String, String>) {
    match value {
        Value::Null => {}
        Value::Object(fields) => {
            for (name, value) in fields {
                let inner = if key.is_empty() { name.clone() } else { format!("{key}.{name}") };
                flatten(&inner, value, keys);
            }
        }
        value => {
            keys.insert(encoded(key).replace('=', "%3D"), encoded(&words(value)));
        }
    }
}

fn words(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(words).collect::<Vec<_>>().join(" "),
        other => other.to_string(),
    }
}

/// Text that holds no comma, and that every format stores unchanged.
fn encoded(text: &str) -> String {
    printable(text).trim().replace('%', "%25").replace(',', "%2C")
}
