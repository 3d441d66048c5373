//! Checking move numbers, which give away a lost line, or one game that was taken for two.

use loa_rules::Side;

/// People number turns from the first player's move, or pairs of plies from whoever began, or single plies.
const STYLES: usize = 3;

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
