use std::fmt;

use loa_wording::{excerpt, listed};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

/// The key of a player's identity that holds the signature of its search.
pub const SEARCH_KEY: &str = "search";
/// The key of an outside engine's identity that holds the hashes of the files that its script imports.
pub const IMPORTS_KEY: &str = "imports";
/// How a signature starts when the search is that of version 0.1, which stored none.
const RELEASED_SEARCH: &str = "0.1-";

/// A setting that differs from the one that the stored work was made with.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct Changed {
    /// Its name, with dots between the levels of nested settings.
    pub setting: String,
    /// The stored value, in brief.
    pub saved: String,
    /// The value asked for now, in brief.
    pub wanted: String,
}

impl fmt::Display for Changed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { setting, saved, wanted } = self;
        if let Some((player, file)) = setting.split_once(&format!(".{IMPORTS_KEY}.")) {
            write!(
                f,
                "it was started with another version of {file}, which {player} imports; go back to that version"
            )?;
        } else if setting.ends_with(&format!(".{SEARCH_KEY}")) {
            write!(f, "it was started by a build that searches differently ({setting} = {saved}, not {wanted})")?;
            f.write_str("; go back to that build")?;
        } else {
            write!(f, "it was started with {setting} = {saved}, not {wanted}; go back to that setting")?;
        }
        f.write_str(", or use another --out")
    }
}

/// Checks that stored work may be resumed, naming the first setting that differs. Absent is the same as null.
///
/// Version 0.1 stored neither signatures nor imports. A player with no signature has that version's search, and an
/// engine with no list of imports may have had any.
pub fn check_identity(saved: &Value, wanted: &Value) -> Result<(), Changed> {
    compare("", saved, wanted)
}

fn compare(setting: &str, saved: &Value, wanted: &Value) -> Result<(), Changed> {
    let inner = |name: &str| if setting.is_empty() { name.to_owned() } else { format!("{setting}.{name}") };
    match (saved, wanted) {
        (Value::Object(a), Value::Object(b)) => {
            let keys = a.keys().chain(b.keys().filter(|key| !a.contains_key(*key)));
            let mut recorded = keys.filter(|key| !agrees_unrecorded(key, &saved[key], &wanted[key]));
            recorded.try_for_each(|key| compare(&inner(key), &saved[key], &wanted[key]))
        }
        (Value::Array(a), Value::Array(b)) if a.len() == b.len() => {
            (0..a.len()).try_for_each(|index| compare(&inner(&(index + 1).to_string()), &a[index], &b[index]))
        }
        _ if saved == wanted => Ok(()),
        _ => Err(Changed { setting: excerpt(setting), saved: in_brief(saved), wanted: in_brief(wanted) }),
    }
}

/// Whether one side was stored before `key` existed, and the other's value is one that it could have had.
fn agrees_unrecorded(key: &str, saved: &Value, wanted: &Value) -> bool {
    let ((Value::Null, known) | (known, Value::Null)) = (saved, wanted) else { return false };
    match key {
        SEARCH_KEY => known.as_str().is_some_and(|signature| signature.starts_with(RELEASED_SEARCH)),
        IMPORTS_KEY => true,
        _ => false,
    }
}

/// A value in a few words. Players and whatever else has a name go by it.
fn in_brief(value: &Value) -> String {
    const MOST_LISTED: usize = 6;
    match value {
        Value::Null => "nothing".into(),
        Value::Array(items) => format!("[{}]", listed(items.iter().map(in_brief), MOST_LISTED)),
        _ => excerpt(&value.get("name").unwrap_or(value).to_string()),
    }
}

/// `settings`, with each one that is unset taken from a `saved` identity. It is how work goes on that was started
/// under other defaults.
pub fn fill_unset<T: Serialize + DeserializeOwned>(settings: &T, saved: &Value) -> serde_json::Result<T> {
    let mut filled = serde_json::to_value(settings)?;
    for (name, value) in filled.as_object_mut().into_iter().flatten().filter(|(_, value)| value.is_null()) {
        value.clone_from(&saved[name]);
    }
    serde_json::from_value(filled)
}
