use std::fmt;
use std::ops::Neg;

/// What a search thinks of a position, for the mover: 400 times the natural log-odds of winning.
/// A win in *n* plies is 30000 − *n*, and a loss is its negative.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Score(pub i16);

impl Score {
    /// The score of one natural log of the odds.
    pub const PER_LOGIT: i32 = 400;
    /// The score of a game that is already won.
    pub const WIN: i32 = 30_000;
    /// Scores of at least this size are proven wins and losses.
    pub const PROVEN: i32 = 29_000;
    /// No evaluator gives a score larger than this.
    pub const MAX_ESTIMATE: i32 = 10_000;

    /// The score of a win in `plies`.
    pub const fn win_in(plies: u8) -> Self {
        Self(Self::WIN as i16 - plies as i16)
    }

    /// The plies to the end of a proven game: positive if the mover wins, negative if it loses.
    #[inline]
    pub const fn plies_to_win(self) -> Option<i16> {
        let size = (self.0 as i32).abs();
        if size >= Self::PROVEN { Some((Self::WIN - size) as i16 * self.0.signum()) } else { None }
    }

    /// The points that the mover can expect, from 0 to 1.
    #[inline]
    pub fn expected_points(self) -> f32 {
        1.0 / (1.0 + (-f32::from(self.0) / Self::PER_LOGIT as f32).exp())
    }
}

impl Neg for Score {
    type Output = Self;

    fn neg(self) -> Self {
        Self(self.0.saturating_neg())
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match self.plies_to_win() {
            Some(plies) if self.0 > 0 => format!("win in {plies}"),
            Some(plies) => format!("loss in {}", -plies),
            None => format!("{:+}", self.0),
        })
    }
}
