//! Players whose ratings are given.

use loa_wording::excerpt;
use serde::{Deserialize, Serialize};

use crate::Error;

/// The furthest from 0 that a given rating may be.
const MAX_ELO: f64 = 10_000.0;

/// The flag that sets the scale of ratings.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct AnchorSettings {
    /// Fix this player's rating at ELO, or at 0. Repeat the flag for more players [default: classic, or else the last well-connected player]
    #[arg(long, value_name = "NAME[=ELO]")]
    pub anchor: Vec<String>,
}

/// A player whose rating is held fixed while the others are fitted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Anchor {
    /// The player.
    pub name: String,
    /// Its rating.
    pub elo: f64,
}

impl Anchor {
    /// The player who is rated 0.
    pub fn at_zero(name: &str) -> Self {
        Self { name: name.into(), elo: 0.0 }
    }

    /// Reads `NAME` or `NAME=ELO`. A name may itself end like `nodes=300`, so text that is a whole name is taken as one.
    pub(crate) fn read(text: &str, players: &[String]) -> Result<Self, Error> {
        let is_a_player = |name: &str| players.iter().any(|player| player == name);
        if is_a_player(text) {
            return Ok(Self::at_zero(text));
        }
        let Some((name, elo)) = text.rsplit_once('=').filter(|(name, _)| is_a_player(name.trim())) else {
            return Err(Error::unknown_player(text, players.iter().map(String::as_str)));
        };
        match elo.trim().parse::<f64>() {
            Ok(elo) if elo.abs() <= MAX_ELO => Ok(Self { name: name.trim().into(), elo }),
            _ => Err(Error::Anchor(format!("`{}` is not a rating from -{MAX_ELO} to {MAX_ELO}", excerpt(elo)))),
        }
    }
}
