//! Counting distinct hashes in fixed memory.

/// Counts exactly while the hashes fit. Then it keeps only those below a bound, halving the bound whenever they
/// stop fitting, and scales the count: adaptive sampling (Wegman). With over a million kept, the error is about 0.1%.
#[derive(Debug)]
pub struct Distinct {
    kept: Vec<u64>,
    capacity: usize,
    /// How many times the bound has been halved.
    halvings: u32,
}

impl Default for Distinct {
    /// Room for 32 MiB of hashes, which counts three million exactly.
    fn default() -> Distinct {
        Distinct::with_capacity(1 << 22)
    }
}

impl Distinct {
    fn with_capacity(capacity: usize) -> Distinct {
        Distinct { kept: Vec::new(), capacity, halvings: 0 }
    }

    /// Takes more hashes.
    pub fn extend(&mut self, hashes: &[u64]) {
        for &hash in hashes {
            if hash.leading_zeros() >= self.halvings {
                self.kept.push(hash);
                if self.kept.len() == self.capacity {
                    self.compact();
                }
            }
        }
    }

    fn compact(&mut self) {
        self.kept.sort_unstable();
        self.kept.dedup();
        while self.kept.len() > self.capacity / 4 * 3 {
            self.halvings += 1;
            self.kept.retain(|hash| hash.leading_zeros() >= self.halvings);
        }
    }

    /// The count, and whether it is exact.
    pub fn count(mut self) -> (u64, bool) {
        self.kept.sort_unstable();
        self.kept.dedup();
        ((self.kept.len() as u64) << self.halvings, self.halvings == 0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn count_twice(distinct: u64) -> (u64, bool) {
        let hashes: Vec<_> = (0..distinct).map(|index| xxhash_rust::xxh3::xxh3_64(&index.to_le_bytes())).collect();
        let mut counter = Distinct::with_capacity(1 << 14);
        counter.extend(&hashes);
        counter.extend(&hashes);
        assert!(counter.kept.capacity() <= 1 << 14);
        counter.count()
    }

    #[test]
    fn counts_exactly_while_the_hashes_fit() {
        assert_eq!(count_twice(12_000), (12_000, true));
    }

    #[test]
    fn estimates_closely_once_they_do_not() {
        let (count, is_exact) = count_twice(500_000);
        assert!(!is_exact && count.abs_diff(500_000) < 15_000, "{count}");
    }
}
