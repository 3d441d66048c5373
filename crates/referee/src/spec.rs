//! The text that names a player: `WHO[,key=value]...`.

use std::borrow::Cow;
use std::fmt;
use std::path::Path;
use std::str::FromStr;

use loa_engine::ugi::Dialect;
use loa_wording::excerpt;
use serde::{Deserialize, Serialize};

use crate::PlayerError;

/// The players that need no file. The last four are the apps' standard levels, played with the shipped net.
pub(crate) const BUILT_IN: [&str; 8] = ["classic", "linear", "net", "random", "easy", "medium", "hard", "expert"];

/// A player as a user writes it. Its keys are checked when it becomes an [`Entrant`](crate::Entrant).
///
/// A value, or who plays, may be put in double quotes to hold commas.
///
/// ```
/// use loa_referee::PlayerSpec;
///
/// let spec: PlayerSpec = r#"net, movetime=50, name="fast, shallow""#.parse()?;
/// assert_eq!(spec.who(), "net");
/// assert_eq!(spec.get("name"), Some("fast, shallow"));
/// # Ok::<(), loa_referee::PlayerError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct PlayerSpec {
    /// A built-in name or a protocol's prefix is in lower case here, however it was written.
    who: String,
    keys: Vec<(String, String)>,
}

impl PlayerSpec {
    /// The player of a file, with no keys.
    pub fn of_file(path: &Path) -> Self {
        Self { who: path.display().to_string(), keys: Vec::new() }
    }

    /// The same player with no keys.
    #[must_use]
    pub fn without_keys(&self) -> Self {
        Self { who: self.who.clone(), keys: Vec::new() }
    }

    /// Who plays: a built-in name, a [path](Self::path) or a [command](Self::command).
    pub fn who(&self) -> &str {
        &self.who
    }

    /// The protocol and the command line, if the player is an outside engine.
    pub fn command(&self) -> Option<(Dialect, &str)> {
        split_command(&self.who)
    }

    /// The weights file, export or `.player` file, if the player is one of those.
    pub fn path(&self) -> Option<&Path> {
        (self.command().is_none() && !BUILT_IN.contains(&self.who())).then(|| Path::new(&self.who))
    }

    /// The keys and their values, in the order given.
    pub fn keys(&self) -> impl Iterator<Item = (&str, &str)> {
        self.keys.iter().map(|(key, value)| (key.as_str(), value.as_str()))
    }

    /// The value of one key.
    pub fn get(&self, key: &str) -> Option<&str> {
        let key = usual_spelling(key);
        self.keys().find(|(known, _)| *known == key).map(|(_, value)| value)
    }

    /// Adds a key, or replaces its value.
    pub fn set(&mut self, key: &str, value: &str) {
        let key = usual_spelling(key);
        match self.keys.iter_mut().find(|(known, _)| *known == key) {
            Some((_, old)) => *old = value.into(),
            None => self.keys.push((key, value.into())),
        }
    }

    /// Reads a `.player` file: its first line that is neither blank nor a `#` comment.
    pub(crate) fn read(path: &Path) -> Result<Self, String> {
        const MAX_BYTES: u64 = 1 << 20;
        let text = loa_jobs::read_text(path, MAX_BYTES).map_err(|error| error.to_string())?;
        let mut lines = (1..).zip(text.lines().flat_map(|line| line.split('\r')).map(str::trim));
        let (number, line) = lines
            .find(|(_, line)| !line.is_empty() && !line.starts_with('#'))
            .ok_or("the file holds no player; write one, such as `net,depth=3`, on a line")?;
        Self::parse(line).map_err(|cause| format!("line {number}: {cause}"))
    }

    fn parse(text: &str) -> Result<Self, String> {
        if text.contains(char::is_control) {
            return Err("it holds a line break or another control character".into());
        }
        let (who, mut rest) = split_field(text)?;
        let mut spec = Self { who: read_who(&unquoted(who))?, keys: Vec::new() };
        while !rest.is_empty() {
            let (field, after) = split_field(rest)?;
            rest = after;
            match field.split_once('=') {
                Some((key, value)) if !key.contains('"') => spec.set(key.trim(), &unquoted(value.trim())),
                _ if field.is_empty() => {}
                _ if field.eq_ignore_ascii_case(UNTIMED_KEY) => spec.set(UNTIMED_KEY, "true"),
                _ => return Err(format!("`{}` is not key=value; put commas inside double quotes", excerpt(field))),
            }
        }
        Ok(spec)
    }
}

impl FromStr for PlayerSpec {
    type Err = PlayerError;

    fn from_str(text: &str) -> Result<Self, PlayerError> {
        Self::parse(text).map_err(|cause| PlayerError::new(text, cause))
    }
}

impl fmt::Display for PlayerSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&quoted(&self.who))?;
        self.keys().try_for_each(|(key, value)| write!(f, ",{key}={}", quoted(value)))
    }
}

loa_rules::stored_as_text!(PlayerSpec);

/// The key that keeps a player off a command's clock. Alone it stands for `untimed=true`.
pub(crate) const UNTIMED_KEY: &str = "untimed";
/// The start of a key that is passed on to an outside engine.
pub(crate) const OPTION_PREFIX: &str = "option.";

/// Keys are read in any case and with `-` for `_`. The name of an engine's option is left alone.
pub(crate) fn usual_spelling(key: &str) -> String {
    match strip_prefix_in_any_case(key, OPTION_PREFIX) {
        Some(name) => format!("{OPTION_PREFIX}{name}"),
        None => key.to_ascii_lowercase().replace('-', "_"),
    }
}

fn read_who(text: &str) -> Result<String, String> {
    if let Some(name) = BUILT_IN.into_iter().find(|name| name.eq_ignore_ascii_case(text)) {
        return Ok(name.into());
    }
    match split_command(text) {
        Some((dialect, "")) => Err(format!("`{}:` must be followed by the engine's command", dialect.name())),
        Some((dialect, command)) => Ok(format!("{}:{command}", dialect.name())),
        None if text.is_empty() => Err("it does not say who plays".into()),
        None => Ok(loa_jobs::expand_home(text)),
    }
}

fn split_command(who: &str) -> Option<(Dialect, &str)> {
    let (prefix, command) = who.split_once(':')?;
    let dialect = Dialect::ALL.into_iter().find(|dialect| dialect.name().eq_ignore_ascii_case(prefix))?;
    Some((dialect, command.trim()))
}

fn strip_prefix_in_any_case<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (head, rest) = text.split_at_checked(prefix.len())?;
    head.eq_ignore_ascii_case(prefix).then_some(rest)
}

/// Splits at the first comma outside double quotes.
fn split_field(text: &str) -> Result<(&str, &str), &'static str> {
    let mut in_quotes = false;
    let mut escaped = false;
    for (at, letter) in text.char_indices() {
        match letter {
            _ if escaped => escaped = false,
            '\\' if in_quotes => escaped = true,
            '"' => in_quotes = !in_quotes,
            ',' if !in_quotes => return Ok((text[..at].trim(), &text[at + 1..])),
            _ => {}
        }
    }
    if in_quotes { Err("a double quote is never closed") } else { Ok((text.trim(), "")) }
}

/// Only `\"` and `\\` are escapes, so that most Windows paths need none.
fn unquoted(field: &str) -> Cow<'_, str> {
    let Some(inner) = field.strip_circumfix('"', '"') else { return field.into() };
    inner.split(r"\\").map(|piece| piece.replace(r#"\""#, "\"")).collect::<Vec<_>>().join(r"\").into()
}

fn quoted(text: &str) -> Cow<'_, str> {
    let needs_quotes = text.contains([',', '"']) || text.trim() != text;
    if needs_quotes { format!("\"{}\"", text.replace('\\', r"\\").replace('"', r#"\""#)).into() } else { text.into() }
}
