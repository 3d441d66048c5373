//! The order in which a net's rows lie in memory.
//!
//! A net looks at each region in several *views*: in each symmetry that it is tied by, and as each side. The inputs
//! that one pattern becomes in those views are an *orbit*. They are always wanted together, so their rows lie side by
//! side, and all the patterns of the orbit share them.

use loa_rules::{BitBoard, Square, Symmetry};

use super::{Inputs, Occupant, Region};

/// One way to look at a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct View {
    /// How the board is turned or mirrored.
    pub symmetry: Symmetry,
    /// Whether own and opposing pieces change places.
    pub swaps_sides: bool,
}

impl View {
    pub(super) const OTHER_SIDE: Self = Self { symmetry: Symmetry::ALL[0], swaps_sides: true };

    /// A view for each of `symmetries` as one side and then, with `both_sides`, for each as the other.
    pub fn all(symmetries: &[Symmetry], both_sides: bool) -> Vec<Self> {
        let of_side = |swaps_sides| symmetries.iter().map(move |&symmetry| Self { symmetry, swaps_sides });
        of_side(false).chain(of_side(true).filter(|_| both_sides)).collect()
    }

    /// The digit that `occupant` has in this view.
    fn digit(self, occupant: Occupant) -> usize {
        let digit = occupant as usize;
        if self.swaps_sides { (3 - digit) % 3 } else { digit }
    }

    /// Whether this is `first` followed by `second`.
    fn is_product(self, first: Self, second: Self) -> bool {
        // No two symmetries take b1 to the same square.
        let b1 = Square::from_index(1);
        self.symmetry.of_square(b1) == second.symmetry.of_square(first.symmetry.of_square(b1))
            && self.swaps_sides == (first.swaps_sides != second.swaps_sides)
    }
}

/// What one region becomes in one view.
pub(super) struct Image {
    view: View,
    first_input: usize,
    /// What the digit of each of the original's squares is worth.
    powers: Vec<usize>,
}

impl Image {
    pub(super) fn new(inputs: &Inputs, region: &Region, view: View) -> Self {
        let set_of = |squares: &[Square]| BitBoard(squares.iter().map(|square| square.bit().0).sum());
        let squares = view.symmetry.of_squares(set_of(&region.squares));
        let is_image = |other: &&Region| other.set.name == region.set.name && set_of(&other.squares) == squares;
        let image = inputs.regions.iter().find(is_image).expect("an input set has every image of its regions");
        let power = |&square: &Square| {
            let moved = view.symmetry.of_square(square);
            3usize.pow(image.squares.iter().take_while(|&&other| other != moved).count() as u32)
        };
        Self { view, first_input: image.first_input, powers: region.squares.iter().map(power).collect() }
    }

    /// The state that the original's `state` becomes.
    pub(super) fn state(&self, region: &Region, state: usize) -> usize {
        region.pattern(state).zip(&self.powers).map(|(occupant, power)| self.view.digit(occupant) * power).sum()
    }
}

/// Gives each input a *slot*. An orbit has one slot for each view, so a symmetric pattern fills several.
#[derive(Debug)]
pub struct Layout {
    views: usize,
    slots_by_input: Vec<u32>,
    inputs_by_slot: Vec<u32>,
    /// By a place in an orbit and a view, the place that the view leads to.
    products: Vec<usize>,
}

impl Layout {
    /// Lays out `inputs` for these views, as [`View::all`] gives them.
    pub fn new(inputs: &Inputs, views: &[View]) -> Self {
        const NO_SLOT: u32 = u32::MAX;
        let mut slots_by_input = vec![NO_SLOT; inputs.count];
        let mut inputs_by_slot = Vec::new();
        for region in &inputs.regions {
            let images: Vec<_> = views.iter().map(|&view| Image::new(inputs, region, view)).collect();
            for state in 0..region.states() {
                if slots_by_input[region.first_input + state] != NO_SLOT {
                    continue;
                }
                for image in &images {
                    let input = image.first_input + image.state(region, state);
                    slots_by_input[input] = slots_by_input[input].min(inputs_by_slot.len() as u32);
                    inputs_by_slot.push(input as u32);
                }
            }
        }
        let product = |first, second| views.iter().take_while(|view| !view.is_product(first, second)).count();
        let products = views.iter().flat_map(|&first| views.iter().map(move |&second| product(first, second)));
        Self { views: views.len(), slots_by_input, inputs_by_slot, products: products.collect() }
    }

    /// How many views there are, which is a power of two and the number of slots in an orbit.
    #[inline(always)]
    pub fn views(&self) -> usize {
        self.views
    }

    /// The input that each slot holds.
    pub fn inputs(&self) -> &[u32] {
        &self.inputs_by_slot
    }

    /// The first slot that holds `input`.
    #[inline(always)]
    pub fn slot(&self, input: usize) -> usize {
        self.slots_by_input[input] as usize
    }

    /// The number of a slot's orbit, and its place in that.
    #[inline(always)]
    pub fn split(&self, slot: usize) -> (usize, usize) {
        (slot >> self.views.trailing_zeros(), slot & (self.views - 1))
    }

    /// The slot that holds what the input of `slot` becomes in a view.
    pub fn in_view(&self, slot: usize, view: usize) -> usize {
        let place = slot % self.views;
        slot - place + self.products[place * self.views + view]
    }

    /// Where a pattern's weights lie within its orbit, if each slot is cut into `chunks`.
    ///
    /// For each place that the pattern may have in its orbit, it lists every chunk of every view.
    pub fn offsets(&self, chunks: usize) -> Vec<u32> {
        self.products.iter().flat_map(|&place| (0..chunks).map(move |chunk| (place * chunks + chunk) as u32)).collect()
    }
}
