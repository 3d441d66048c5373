//! The text that names a player: `WHO[,key=value]...`.

use std::borrow::Cow;
use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use loa_wording::excerpt;
use serde::{Deserialize, Serialize};

use crate::PlayerError;

/// Which program plays.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Who {
    /// The classic distance-heuristic player.
    Classic,
    /// The shipped linear weights, in the modern search.
    Linear,
    /// The shipped net, in the modern search.
    Net,
    /// Uniformly random legal moves.
    Random,
    /// One of the apps' standard levels, with the shipped net.
    Level(&'static str),
    /// A weights file or an export's folder, in the modern search; or a `.player` file, which holds another spec.
    File(PathBuf),
    /// An outside engine, by its command line.
    Ugi(String),
}

impl Who {
    /// The players that need no file.
    pub(crate) const NAMED: [(&str, Who); 8] = [
        ("classic", Who::Classic),
        ("linear", Who::Linear),
        ("net", Who::Net),
        ("random", Who::Random),
        ("easy", Who::Level("easy")),
        ("medium", Who::Level("medium")),
        ("hard", Who::Level("hard")),
        ("expert", Who::Level("expert")),
    ];

    fn parse(text: &str) -> Result<Self, &'static str> {
        if let Some((_, who)) = Self::NAMED.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(text)) {
            return Ok(who);
        }
        match strip_prefix_in_any_case(text, "ugi:").map(str::trim) {
            Some("") => Err("`ugi:` must be followed by the engine's command"),
            Some(command) => Ok(Self::Ugi(command.into())),
            None if text.is_empty() => Err("it does not say who plays"),
            None => Ok(Self::File(loa_jobs::expand_home(text).into())),
        }
    }
}

impl fmt::Display for Who {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(path) => path.display().fmt(f),
            Self::Ugi(command) => write!(f, "ugi:{command}"),
            named => f.write_str(Self::NAMED.iter().find(|(_, who)| who == named).map_or("", |(name, _)| name)),
        }
    }
}

/// A player as a user writes it. Its keys are checked when it becomes an [`Entrant`](crate::Entrant).
///
/// A value, or who plays, may be put in double quotes to hold commas.
///
/// ```
/// use loa_referee::{PlayerSpec, Who};
///
/// let spec: PlayerSpec = r#"net, movetime=50, name="fast, shallow""#.parse()?;
/// assert_eq!(spec.who(), &Who::Net);
/// assert_eq!(spec.get("name"), Some("fast, shallow"));
/// # Ok::<(), loa_referee::PlayerError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct PlayerSpec {
    who: Who,
    keys: Vec<(String, String)>,
}

impl PlayerSpec {
    /// A player with no keys.
    pub fn new(who: Who) -> Self {
        Self { who, keys: Vec::new() }
    }

    /// Which program plays.
    pub fn who(&self) -> &Who {
        &self.who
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
        let mut spec = Self::new(Who::parse(&unquoted(who))?);
        while !rest.is_empty() {
            let field;
            (field, rest) = split_field(rest)?;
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
        f.write_str(&quoted(&self.who.to_string()))?;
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

fn strip_prefix_in_any_case<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (head, rest) = text.split_at_checked(prefix.len())?;
    head.eq_ignore_ascii_case(prefix).then_some(rest)
}

/// Splits at the first comma outside double quotes.
fn split_field(text: &str) -> Result<(&str, &str), &'static str> {
    let (mut in_quotes, mut escaped) = (false, false);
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
    let Some(inner) = field.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) else { return field.into() };
    inner.split(r"\\").map(|piece| piece.replace(r#"\""#, "\"")).collect::<Vec<_>>().join(r"\").into()
}

fn quoted(text: &str) -> Cow<'_, str> {
    let needs_quotes = text.contains([',', '"']) || text.trim() != text;
    if needs_quotes { format!("\"{}\"", text.replace('\\', r"\\").replace('"', r#"\""#)).into() } else { text.into() }
}
