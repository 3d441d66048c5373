//! The Universal Game Interface (UGI) and its dialect UCI, without any I/O.
//!
//! A [`Session`] is the engine's side of the protocol. The messages are public too, for programs that run engines.

mod go;
mod info;
mod option;
mod position;
mod session;

pub use go::Go;
pub use info::{Info, InfoLine};
pub use option::{DeclaredOption, OptionKind};
pub use position::write_position;
pub use session::{Request, Session};

/// The option by which an engine is told the rule set.
pub const RULES_OPTION: &str = "Rules";
/// The option by which an engine is told the ply limit.
pub const PLY_LIMIT_OPTION: &str = "PlyLimit";
/// The option by which an engine is told how many lines to report.
pub const MULTI_PV_OPTION: &str = "MultiPV";
/// The option by which an engine says that it cannot keep to a clock.
pub const UNTIMED_OPTION: &str = "Untimed";

/// The two protocols, which differ in only a few words.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    /// The Universal Game Interface.
    #[default]
    Ugi,
    /// The Universal Chess Interface, in which the first player is White.
    Uci,
}

impl Dialect {
    /// Both dialects.
    pub const ALL: [Self; 2] = [Self::Ugi, Self::Uci];

    /// `ugi` or `uci`. It is also the command that opens the handshake, and the start of `ugiok` and `uginewgame`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Ugi => "ugi",
            Self::Uci => "uci",
        }
    }
}

/// Splits a line into its first word and the rest. A byte-order mark at its start is dropped.
pub fn first_word(line: &str) -> (&str, &str) {
    let line = line.strip_prefix('\u{feff}').unwrap_or(line).trim_ascii();
    let end = line.bytes().position(|byte| byte.is_ascii_whitespace()).unwrap_or(line.len());
    let (word, rest) = line.split_at(end);
    (word, rest.trim_ascii_start())
}
