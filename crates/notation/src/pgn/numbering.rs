//! Move numbers. Checking them gives away a lost line, or one game that was taken for two.

use loa_rules::Side;

/// People number turns from the first player's move, or pairs of plies from whoever began, or single plies.
const STYLES: usize = 3;

/// How one game's moves are numbered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MoveNumbers {
    first: usize,
    /// The plies of the first number that lie before the game's start.
    skipped: usize,
    plies_per_number: usize,
}

impl MoveNumbers {
    /// From 1, with a new number at each move of the first player.
    pub fn usual(first_mover: Side) -> Self {
        Self { first: 1, skipped: first_mover.index(), plies_per_number: 2 }
    }

    fn styles(first_mover: Side) -> [Self; STYLES] {
        let by_pairs = Self::usual(Side::First);
        [Self::usual(first_mover), by_pairs, Self { plies_per_number: 1, ..by_pairs }]
    }

    /// The number of the move at `ply`, counting plies from 0.
    pub fn number(self, ply: usize) -> usize {
        self.first + (ply + self.skipped) / self.plies_per_number
    }

    /// Whether the move at `ply` is the first with its number.
    pub fn begins_number(self, ply: usize) -> bool {
        (ply + self.skipped).is_multiple_of(self.plies_per_number)
    }

    /// `12.`, or `12...` for the second move with that number.
    pub fn label(self, ply: usize) -> String {
        [itoa::Buffer::new().format(self.number(ply)), if self.begins_number(ply) { "." } else { "..." }].concat()
    }
}

pub(super) struct Numbering {
    first_mover: Side,
    /// For each style that still fits, the number of the game's first move. It is `None` until that is known.
    first_numbers: Option<[Option<isize>; STYLES]>,
}

impl Numbering {
    /// A game from a set-up position may start at any number, and the others start at 1.
    pub fn new(first_mover: Side, is_set_up: bool) -> Self {
        Numbering { first_mover, first_numbers: (!is_set_up).then_some([Some(1); STYLES]) }
    }

    /// The commonest style that fits the numbers so far.
    pub fn numbers(&self) -> Option<MoveNumbers> {
        let mut styles = MoveNumbers::styles(self.first_mover).into_iter().zip(self.first_numbers?);
        styles.find_map(|(style, first)| Some(MoveNumbers { first: first?.try_into().ok()?, ..style }))
    }

    /// Accepts any number next. A list that leaves out a forced pass may or may not count it.
    pub fn forget(&mut self) {
        self.first_numbers = None;
    }

    /// Checks the number that stands before `ply`.
    #[inline(always)]
    pub fn check(&mut self, number: u16, ply: usize) -> Result<(), String> {
        let steps = [(ply + self.first_mover.index()) / 2, ply / 2, ply].map(|step| step as isize);
        let implied = steps.map(|step| Some(number as isize - step));
        let earlier = self.first_numbers.unwrap_or(implied);
        let fitting = std::array::from_fn(|style| earlier[style].filter(|_| earlier[style] == implied[style]));
        if fitting == [None; STYLES] {
            let expected = earlier.iter().zip(steps).find_map(|(first, step)| Some((*first)? + step));
            return Err(out_of_sequence(number, expected.unwrap_or(1)));
        }
        self.first_numbers = Some(fitting);
        Ok(())
    }
}

#[cold]
fn out_of_sequence(number: u16, expected: isize) -> String {
    format!("the move number is {number} where {expected} is due: look for missing moves, or a stray result or tag")
}
