//! How games end, and the two rule sets that disagree about it.

use std::fmt;
use std::str::FromStr;

use loa_wording::excerpt;
use serde::{Deserialize, Serialize};

use crate::Side;

/// A word that is none of those allowed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{text}` is not a known {what}: use one of {allowed}")]
pub struct UnknownName {
    what: &'static str,
    text: String,
    allowed: String,
}

impl UnknownName {
    /// Looks `text` up in any letter case, and with a space or hyphen for an underscore.
    pub fn find<T: Copy>(
        what: &'static str,
        text: &str,
        names: &[(&'static str, T)],
    ) -> Result<(&'static str, T), Self> {
        let plain = |byte: u8| if matches!(byte, b' ' | b'-') { b'_' } else { byte.to_ascii_lowercase() };
        names.iter().copied().find(|(name, _)| name.bytes().eq(text.trim().bytes().map(plain))).ok_or_else(|| {
            let allowed = names.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ");
            Self { what, text: excerpt(text), allowed }
        })
    }
}

/// Declares an enum whose variants each have one name, in text and for serde.
macro_rules! named_enum {
    ($(#[$meta:meta])* $Enum:ident, $what:literal { $($(#[$doc:meta])* $Variant:ident = $name:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub enum $Enum {
            $($(#[$doc])* #[serde(rename = $name)] $Variant,)*
        }

        impl $Enum {
            /// Every variant.
            pub const ALL: &[Self] = &[$(Self::$Variant),*];

            /// The name in files and flags.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$Variant => $name,)*
                }
            }
        }

        impl FromStr for $Enum {
            type Err = UnknownName;

            fn from_str(text: &str) -> Result<Self, UnknownName> {
                Ok(UnknownName::find($what, text, &[$(($name, Self::$Variant)),*])?.1)
            }
        }

        impl fmt::Display for $Enum {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self.name())
            }
        }
    };
}

named_enum! {
    /// What a move that connects both sides does.
    #[derive(Default)]
    Rules, "rule set" {
        /// It wins for the mover.
        #[default]
        Standard = "standard",
        /// It draws.
        Olympiad = "olympiad",
        /// It draws, and only the fifth occurrence of a position ends the game.
        PlayStrategy = "playstrategy",
    }
}

named_enum! {
    /// Why a game ended.
    Ending, "ending" {
        /// One side, or both, connected.
        Connection = "connection",
        /// A position stood for the third time with the same side to move.
        Repetition = "repetition",
        /// The game reached its ply limit.
        PlyLimit = "ply_limit",
        /// The referee stopped a game that the scores had decided.
        Adjudication = "adjudication",
        /// The loser resigned.
        Resignation = "resignation",
        /// The players agreed to a draw.
        Agreement = "agreement",
        /// The loser overran its clock.
        Time = "time",
        /// The loser never answered.
        Hang = "hang",
        /// The loser played an illegal move.
        IllegalMove = "illegal_move",
        /// The loser's process exited.
        Crash = "crash",
        /// The loser wrote far too much.
        Flood = "flood",
        /// An imported game has a result but does not say why.
        Unknown = "unknown",
        /// It has not ended.
        Unfinished = "unfinished",
    }
}

impl Ending {
    /// Whether the loser broke down or broke a rule.
    pub const fn is_fault(self) -> bool {
        matches!(self, Self::Time | Self::Hang | Self::IllegalMove | Self::Crash | Self::Flood)
    }
}

/// Who won.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum GameResult {
    /// 1 in a games file.
    FirstWins = 1,
    /// 0 in a games file.
    Draw = 0,
    /// -1 in a games file.
    SecondWins = -1,
}

impl GameResult {
    /// The result where `side` wins.
    #[inline(always)]
    pub const fn win_for(side: Side) -> Self {
        match side {
            Side::First => Self::FirstWins,
            Side::Second => Self::SecondWins,
        }
    }

    /// The result written as 1, 0 or -1 for the first player.
    pub const fn from_sign(sign: i64) -> Option<Self> {
        match sign {
            1 => Some(Self::FirstWins),
            0 => Some(Self::Draw),
            -1 => Some(Self::SecondWins),
            _ => None,
        }
    }

    /// 1, 0 or -1 as `side` won, drew or lost.
    #[inline(always)]
    pub const fn sign_for(self, side: Side) -> i8 {
        self as i8 * Self::win_for(side) as i8
    }

    /// 1, 0.5 or 0 as `side` won, drew or lost.
    #[inline]
    pub fn points_for(self, side: Side) -> f32 {
        f32::from(self.sign_for(side) + 1) / 2.0
    }
}

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// Who won.
    pub result: GameResult,
    /// Why.
    pub ending: Ending,
}
