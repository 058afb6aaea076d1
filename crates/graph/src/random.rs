//! Named random streams, the same on every machine.

use rand::SeedableRng;
use xxhash_rust::xxh3::xxh3_64_with_seed;

pub type Stream = rand_chacha::ChaCha8Rng;

/// The seed that `name` derives from `seed`: XXH3 of the name.
pub fn derive(seed: u64, name: &str) -> u64 {
    xxh3_64_with_seed(name.as_bytes(), seed)
}

/// The stream called `name` under `seed`. Streams of different names are independent.
pub fn stream(seed: u64, name: &str) -> Stream {
    chunk_stream(seed, name, 0)
}

/// One of a family of independent streams, for work that is split into fixed chunks.
pub fn chunk_stream(seed: u64, name: &str, chunk: usize) -> Stream {
    let mut stream = Stream::seed_from_u64(derive(seed, name));
    stream.set_stream(chunk as u64);
    stream
}
