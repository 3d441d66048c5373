//! One continuous scale of strength, from random moves to a deep search, and the level that each point on it stands for.

use loa_engine::{Handicap, Level};

/// The narrowest breadth that a level is given. It leaves about three moves, so that games differ.
const KEEN_BREADTH: f64 = 80.0;

/// A point on that scale. One unit is worth about as much Elo anywhere.
///
/// From 1 up it is the mean depth in plies: at 2.25, three moves in four are searched to 2 plies and the rest to 3. Below 1,
/// more and more moves are played by instinct, which means without a search. Once all are, the breadth grows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Skill(pub f64);

impl Skill {
    /// Every move is played by instinct, at the narrowest breadth.
    const INSTINCT: Self = Self(-1.0);
    /// Every sensible move is as likely as any other.
    pub const LOWEST: Self = Self(-5.0);

    pub fn of_depth(depth: u8) -> Self {
        Self(depth.into())
    }

    /// The skill that lies `share` of the way to `other`, or beyond either of them.
    pub fn towards(self, other: Self, share: f64) -> Self {
        Self((self.0 + share * (other.0 - self.0)).max(Self::LOWEST.0))
    }

    /// The depth of its deeper searches.
    pub fn depth(self) -> u8 {
        self.0.ceil().max(1.0) as u8
    }

    /// The share of the way from `start` to `end` at which it lies, or else 0 or 1.
    fn share_between(self, start: Self, end: Self) -> f64 {
        ((self.0 - start.0) / (end.0 - start.0)).clamp(0.0, 1.0)
    }

    pub fn level(self) -> Level {
        let whole = f64::from(Handicap::WHOLE);
        let depth = self.depth();
        let shallower = if depth == 1 { Self::INSTINCT } else { Self::of_depth(depth - 1) };
        let haste = (whole * self.share_between(Self::of_depth(depth), shallower)).round() as u16;
        // Strength falls about evenly with the logarithm of the breadth.
        let broadening = libm::pow(whole / KEEN_BREADTH, self.share_between(Self::INSTINCT, Self::LOWEST));
        let breadth = if depth == 1 && haste > 0 { (KEEN_BREADTH * broadening).round() as u16 } else { 0 };
        Level { haste, breadth, ..Level::at_depth("level", depth, Level::SLIGHT_NOISE) }
    }
}
