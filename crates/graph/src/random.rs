//! Named random streams, the same on every machine.

use rand::{RngExt, SeedableRng};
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

/// Up to `most` of the indices `0..count`, ascending: one at random from each of `most` equal
/// stretches, and all if there are no more. So it is fair to items that are sorted by kind, and to
/// kinds that take turns. Two stretches that share an index may both draw it.
pub fn even_sample(count: usize, most: usize, name: &str) -> Vec<usize> {
    let (count, size, mut random) = (count as u64, count.min(most) as u64, stream(0, name));
    let draw = |stretch| ((stretch * count + random.random_range(0..count)) / size) as usize;
    let mut sample: Vec<usize> = (0..size).map(draw).collect();
    sample.dedup();
    sample
}
