//! The net's inputs.
//!
//! An *input set* cuts the board into *regions*, such as lines. The *pattern* of pieces in each region is one input.
//! To add a set, describe it in a file of its own and list it in [`ALL`]: the search, the trainer and the weights
//! file work from that description.

mod lines;
mod numbering;
mod windows;

use std::fmt;
use std::str::FromStr;
use std::sync::OnceLock;

use loa_rules::{BitBoard, Square, UnknownName};
use serde::{Deserialize, Serialize};

pub use numbering::{Inputs, LANES, MAX_REGION, Region, RegionSet, States, Voter};

use super::fold::Transfer;

/// Every input set. A net numbers its inputs in this order.
pub const ALL: [&InputSet; 2] = [&windows::WINDOWS, &lines::LINES];

/// One way to cut the board into regions. Turning or mirroring a region must give another region of the set.
#[derive(Debug)]
pub struct InputSet {
    /// Its name in flags and in weights files.
    pub name: &'static str,
    /// The squares of the region in each of the first 63 lanes: at most [`MAX_REGION`], and none in an unused lane.
    pub squares: fn(lane: usize) -> Vec<Square>,
    /// The facts that a pattern has in common with other patterns. The trainer gives each fact a row of weights, and
    /// adds that to the row of every pattern that has it. Rare patterns then learn from common ones.
    pub factors: fn(squares: &[Square], pattern: &[Occupant]) -> Vec<Factor>,
    /// Where regions overlap, a way to sum fewer rows.
    pub folding: Option<Folding>,
}

/// What stands on a square, as one side sees it. Its number is a digit of the pattern's state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Occupant {
    /// No piece.
    Empty,
    /// A piece of the side that looks.
    Own,
    /// A piece of the other side.
    Opposing,
}

/// A fact that many patterns share.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Factor {
    /// What kind of fact it is.
    pub kind: &'static str,
    /// Which one of that kind.
    pub key: [usize; 3],
}

/// See [`Rows::fold`](super::Rows::fold).
#[derive(Debug)]
pub struct Folding {
    /// The lanes whose folded row may differ from zero.
    pub live_lanes: fn(occupied: BitBoard) -> u64,
    /// The steps of the folding, with the set's inputs numbered from 0.
    pub transfers: fn() -> Vec<Transfer>,
}

/// A choice of one or more input sets, written as their names with commas between.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct InputSets(u8);

impl InputSets {
    /// The 2×2 windows alone.
    pub const WINDOWS: Self = Self(1);
    /// The lines alone.
    pub const LINES: Self = Self(2);

    /// Every choice that there is.
    pub fn choices() -> impl Iterator<Item = Self> {
        (1..1 << ALL.len()).map(Self)
    }

    /// The chosen sets.
    pub fn iter(self) -> impl Iterator<Item = &'static InputSet> {
        ALL.into_iter().enumerate().filter(move |(index, _)| self.0 >> index & 1 == 1).map(|(_, set)| set)
    }

    /// Their inputs, numbered.
    pub fn inputs(self) -> &'static Inputs {
        static NUMBERED: [OnceLock<Inputs>; 1 << ALL.len()] = [const { OnceLock::new() }; 1 << ALL.len()];
        NUMBERED[usize::from(self.0)].get_or_init(|| Inputs::new(self))
    }
}

impl FromStr for InputSets {
    type Err = UnknownName;

    fn from_str(text: &str) -> Result<Self, UnknownName> {
        let known: Vec<_> = ALL.iter().enumerate().map(|(index, set)| (set.name, 1 << index)).collect();
        let add = |sets: u8, name: &str| Ok(sets | UnknownName::find("input set", name.trim(), &known)?.1);
        text.split(',').try_fold(0, add).map(Self)
    }
}

impl fmt::Display for InputSets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.iter().map(|set| set.name).collect::<Vec<_>>().join(","))
    }
}

impl fmt::Debug for InputSets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

loa_rules::stored_as_text!(InputSets);
