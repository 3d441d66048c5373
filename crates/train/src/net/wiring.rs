//! Which of the trainer's rows each input uses.

use std::collections::HashMap;
use std::sync::Mutex;

use loa_eval::Architecture;
use loa_eval::net::{Inputs, Layout, View};

/// The fixed connections of a net. Its rows are numbered by the slots of its layout.
#[derive(Debug)]
pub(super) struct Wiring {
    pub architecture: Architecture,
    pub inputs: &'static Inputs,
    /// For the mover's views and then the other side's.
    pub layout: Layout,
    /// How many different factors the patterns have.
    pub factor_count: usize,
    /// The factors of each slot in turn, and where each slot's begin.
    factors: Vec<u32>,
    factor_starts: Vec<u32>,
}

impl Wiring {
    /// The wiring of lines takes a while to work out, and a run trains the same net many times.
    pub fn of(architecture: Architecture) -> &'static Self {
        static KNOWN: Mutex<Vec<&Wiring>> = Mutex::new(Vec::new());
        let mut known = KNOWN.lock().expect("no holder panics");
        known.iter().copied().find(|wiring| wiring.architecture == architecture).unwrap_or_else(|| {
            let wiring = Box::leak(Box::new(Self::new(architecture)));
            known.push(wiring);
            wiring
        })
    }

    fn new(architecture: Architecture) -> Self {
        let inputs = architecture.inputs();
        let layout = Layout::new(inputs, &View::all(architecture.symmetries(), true));
        let mut numbers = HashMap::new();
        let mut factors = Vec::new();
        let mut factor_starts = vec![0];
        for &input in layout.inputs() {
            let (region, state) = inputs.locate(input as usize);
            for factor in region.factors(state) {
                let next = numbers.len() as u32;
                factors.push(*numbers.entry((region.set.name, factor)).or_insert(next));
            }
            factor_starts.push(factors.len() as u32);
        }
        Self { architecture, inputs, layout, factor_count: numbers.len(), factors, factor_starts }
    }

    pub fn slots(&self) -> usize {
        self.layout.inputs().len()
    }

    /// The slot whose row `slot` uses. It is another only for a symmetric pattern, which fills several.
    #[inline(always)]
    pub fn owner(&self, slot: usize) -> usize {
        self.layout.slot(self.layout.inputs()[slot] as usize)
    }

    /// The factors whose rows are added to that of `slot`.
    #[inline(always)]
    pub fn factors(&self, slot: usize) -> &[u32] {
        &self.factors[self.factor_starts[slot] as usize..self.factor_starts[slot + 1] as usize]
    }
}
