use serde_json::Value;

/// A setting that differs from the one that the stored work was made with.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("it was started with {setting} = {saved}, not {wanted}; go back to that setting, or use another --out")]
pub struct Changed {
    /// Its name, with dots between the levels of nested settings.
    pub setting: String,
    /// The stored value.
    pub saved: String,
    /// The value asked for now.
    pub wanted: String,
}

/// Checks that stored work may be resumed, naming the first setting that differs. Absent is the same as null.
pub fn check_identity(saved: &Value, wanted: &Value) -> Result<(), Changed> {
    compare("", saved, wanted)
}

fn compare(setting: &str, saved: &Value, wanted: &Value) -> Result<(), Changed> {
    let inner = |name: &str| if setting.is_empty() { name.to_owned() } else { format!("{setting}.{name}") };
    let shown = |value: &Value| if value.is_null() { "nothing".to_owned() } else { value.to_string() };
    match (saved, wanted) {
        (Value::Object(a), Value::Object(b)) => {
            a.keys().chain(b.keys()).try_for_each(|key| compare(&inner(key), &saved[key], &wanted[key]))
        }
        (Value::Array(a), Value::Array(b)) if a.len() == b.len() => {
            (0..a.len()).try_for_each(|index| compare(&inner(&(index + 1).to_string()), &a[index], &b[index]))
        }
        _ if saved == wanted => Ok(()),
        _ => Err(Changed { setting: setting.to_owned(), saved: shown(saved), wanted: shown(wanted) }),
    }
}

/// A command's settings as they are when no flag is given.
///
/// # Panics
/// If one of them has no default.
pub fn defaults<T: clap::Args>() -> T {
    let matches = T::augment_args(clap::Command::new("defaults")).try_get_matches_from(["defaults"]);
    matches.and_then(|matches| T::from_arg_matches(&matches)).expect("every setting has a default")
}
