use rand::SeedableRng;
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// The random generator. It gives the same numbers on every platform.
pub type Rng = rand::rngs::Xoshiro256PlusPlus;

/// The generator for item `index` of a named `stream`, such as "openings". Each is independent of all the others.
pub fn rng(seed: u64, stream: &str, index: u64) -> Rng {
    Rng::seed_from_u64(xxh3_64_with_seed(&index.to_le_bytes(), xxh3_64_with_seed(stream.as_bytes(), seed)))
}
