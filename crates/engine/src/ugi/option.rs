//! Declaring options and setting them.

use std::fmt::{self, Display};

use loa_wording::excerpt;

use super::first_word;

/// An option that an engine says it has.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DeclaredOption {
    /// Its name, which may hold spaces.
    pub name: String,
    /// The values that it takes.
    pub kind: OptionKind,
}

/// An option's type.
#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the fields are the protocol's own words")]
pub enum OptionKind {
    /// A whole number in a range.
    Spin { default: i64, min: i64, max: i64 },
    /// One of several words.
    Combo { default: String, choices: Vec<String> },
    /// True or false.
    Check { default: bool },
    /// Text, a button, or a declaration that could not be read.
    Other,
}

impl DeclaredOption {
    /// Reads what follows the word `option`.
    pub fn read(text: &str) -> Option<Self> {
        const KEYWORDS: [&str; 5] = ["type", "default", "min", "max", "var"];
        let words: Vec<_> = text.split_whitespace().collect();
        let (name, rest) = words.split_at(words.iter().position(|word| *word == "type").unwrap_or(words.len()));
        let fields: Vec<_> = rest.chunk_by(|_, next| !KEYWORDS.contains(next)).collect();
        let all = |key| fields.iter().filter(move |field| field[0] == key).map(|field| field[1..].join(" "));
        let number = |key| all(key).next()?.parse::<i64>().ok();
        let kind = match (all("type").next().as_deref(), number("default"), number("min"), number("max")) {
            (Some("spin"), Some(default), Some(min), Some(max)) => OptionKind::Spin { default, min, max },
            (Some("combo"), ..) => {
                OptionKind::Combo { default: all("default").collect(), choices: all("var").collect() }
            }
            (Some("check"), ..) => {
                OptionKind::Check { default: all("default").any(|value| value.eq_ignore_ascii_case("true")) }
            }
            _ => OptionKind::Other,
        };
        Some(Self { name: name.strip_prefix(&["name"])?.join(" "), kind })
    }

    /// The `setoption` line that gives it this value, if the value is one that it takes.
    pub fn setoption_line(&self, value: &str) -> Result<String, String> {
        let value = self.checked(value)?;
        Ok(format!("setoption name {}{}{value}\n", self.name, if value.is_empty() { "" } else { " value " }))
    }

    /// The value as the option spells it, if it is one that it takes.
    pub(crate) fn checked(&self, value: &str) -> Result<String, String> {
        let refuse = |wanted| format!("its option {} must be {wanted}, not `{}`", excerpt(&self.name), excerpt(value));
        let one_of = |choices: &[String]| {
            let choice = choices.iter().find(|choice| choice.eq_ignore_ascii_case(value));
            choice.cloned().ok_or_else(|| refuse(excerpt(&choices.join(" or "))))
        };
        Ok(match &self.kind {
            OptionKind::Spin { min, max, .. } if !value.parse().is_ok_and(|number| (*min..=*max).contains(&number)) => {
                return Err(refuse(format!("a whole number from {min} to {max}")));
            }
            OptionKind::Combo { choices, .. } if !choices.is_empty() => one_of(choices)?,
            OptionKind::Check { .. } => one_of(&["true".into(), "false".into()])?,
            _ => value.into(),
        })
    }
}

impl Display for DeclaredOption {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "option name {} type ", self.name)?;
        match &self.kind {
            OptionKind::Spin { default, min, max } => write!(f, "spin default {default} min {min} max {max}"),
            OptionKind::Combo { default, choices } => {
                write!(f, "combo default {default} var {}", choices.join(" var "))
            }
            OptionKind::Check { default } => write!(f, "check default {default}"),
            OptionKind::Other => f.write_str("string default <empty>"),
        }
    }
}

/// Reads what follows the word `setoption`, as a name and a value.
pub(super) fn read_setoption(text: &str) -> Option<(&str, &str)> {
    let ("name", rest) = first_word(text) else { return None };
    let (name, value) = rest.split_once(" value").unwrap_or((rest, ""));
    Some((name.trim(), value.trim()))
}
