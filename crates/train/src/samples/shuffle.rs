//! A random order that is computed, not stored, so that any part of it can be had at once and on any thread.

/// A permutation of `0..len`, chosen by a key.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shuffle {
    len: u64,
    bits: u32,
    keys: [u64; 3],
}

impl Shuffle {
    pub fn new(len: usize, key: u64) -> Self {
        let bits = len.next_power_of_two().trailing_zeros();
        Self { len: len as u64, bits, keys: [1, 2, 3].map(|round| scramble(scramble(key).wrapping_add(round))) }
    }

    /// Permutes the enclosing power of two, and walks the cycle until it is back in range.
    #[inline(always)]
    pub fn at(&self, index: u64) -> usize {
        let mask = (1 << self.bits) - 1;
        let mut value = index;
        loop {
            for key in self.keys {
                value = value.wrapping_mul(key | 1).wrapping_add(key >> 32) & mask;
                value ^= value >> (self.bits / 2 + 1);
            }
            if value < self.len {
                return value as usize;
            }
        }
    }
}

/// SplitMix64's output function: each bit of the result depends on every bit of the value.
#[inline(always)]
pub(crate) fn scramble(value: u64) -> u64 {
    let value = (value ^ value >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ value >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ value >> 31
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_index_comes_once() {
        for len in [1, 2, 3, 64, 65, 1000] {
            let mut order: Vec<_> = (0..len as u64).map(|index| Shuffle::new(len, 7).at(index)).collect();
            order.sort_unstable();
            assert_eq!(order, (0..len).collect::<Vec<_>>());
        }
    }

    #[test]
    fn a_batch_rarely_holds_two_positions_of_one_game() {
        for key in 0..20 {
            let shuffle = Shuffle::new(3_000_000, key);
            let games: std::collections::BTreeSet<_> = (0..4096).map(|index| shuffle.at(index) / 30).collect();
            // Independent draws from 100,000 games would give 4,013, give or take 9.
            assert!(games.len() > 3970, "key {key} gives {} games", games.len());
        }
    }
}
