//! Splitting a job between machines. Items are dealt out in turn, so a job can grow without moving any.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// One of the equal parts of a job, written `I/N` and counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shard {
    index: u32,
    count: u32,
}

impl Shard {
    /// The job that is not split.
    pub const WHOLE: Self = Self { index: 0, count: 1 };
    /// The most shards of one job.
    pub const MAX_COUNT: u32 = 10_000;

    /// The shards of a job that is split `count` ways, in order.
    pub fn all(count: u32) -> impl Iterator<Item = Self> {
        (0..count).map(move |index| Self { index, count })
    }

    /// Its number, from 0.
    pub fn index(self) -> u32 {
        self.index
    }

    /// How many shards the job has.
    pub fn count(self) -> u32 {
        self.count
    }

    /// What it adds to the names of its files: `-shard-3-of-8`, or nothing for the whole.
    pub fn suffix(self) -> String {
        if self == Self::WHOLE { String::new() } else { format!("-shard-{}-of-{}", self.index, self.count) }
    }

    /// The shard that has exactly this [`suffix`](Self::suffix).
    pub fn from_suffix(suffix: &str) -> Option<Self> {
        let named = suffix.strip_prefix("-shard-").and_then(|rest| rest.replace("-of-", "/").parse().ok());
        Some(named.unwrap_or(Self::WHOLE)).filter(|shard| shard.suffix() == suffix)
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = text.split_once('/').and_then(|(i, n)| Some((i.trim().parse().ok()?, n.trim().parse().ok()?)));
        match numbers.ok_or("write I/N, such as 0/8")? {
            (_, count) if !(1..=Self::MAX_COUNT).contains(&count) => {
                Err(format!("a job has from 1 to {} shards", Self::MAX_COUNT))
            }
            (index, count) if index >= count => {
                Err(format!("shards count from 0, so the last is {}/{count}", count - 1))
            }
            (index, count) => Ok(Self { index, count }),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

loa_rules::stored_as_text!(Shard);

/// The items of a job that fall to one shard.
///
/// ```
/// use loa_jobs::Share;
///
/// let share = Share { shard: "1/3".parse()?, total: 10, in_pairs: true };
/// assert_eq!((0..share.size()).map(|nth| share.item(nth)).collect::<Vec<_>>(), [2, 3, 8, 9]);
/// # Ok::<(), String>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Share {
    /// Whose they are.
    pub shard: Shard,
    /// The items of the whole job.
    pub total: u64,
    /// Whether items are dealt two at a time, as the games of a match are.
    pub in_pairs: bool,
}

impl Share {
    /// How many items it has.
    pub fn size(&self) -> u64 {
        let hands = (self.total / self.hand()).saturating_sub(self.shard.index.into());
        hands.div_ceil(self.shard.count.into()) * self.hand()
    }

    /// The index in the whole job of its item number `nth`.
    pub fn item(&self, nth: u64) -> u64 {
        (nth / self.hand() * u64::from(self.shard.count) + u64::from(self.shard.index)) * self.hand()
            + nth % self.hand()
    }

    fn hand(&self) -> u64 {
        1 + u64::from(self.in_pairs)
    }
}
