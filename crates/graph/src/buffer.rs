//! Large arrays: allocating them, and sharing them out among threads.

use crate::CHUNK_ROWS;
use bytemuck::Zeroable;
use std::ops::Range;

/// In bytes, on Linux for x86-64.
pub const HUGE_PAGE: usize = 2 << 20;

/// The pieces of `values` between consecutive `offsets`, which start at 0.
pub fn split<'a, T>(mut values: &'a mut [T], offsets: &[usize]) -> Vec<&'a mut [T]> {
    offsets.windows(2).filter_map(|piece| values.split_off_mut(..piece[1] - piece[0])).collect()
}

/// Splits the values of compressed rows into chunks of whole rows.
pub(crate) fn row_chunks<'a, T>(
    values: &'a mut [T],
    offsets: &[usize],
) -> Vec<(Range<usize>, &'a mut [T])> {
    let n = offsets.len() - 1;
    let chunks = (0..n).step_by(CHUNK_ROWS).map(|first| first..n.min(first + CHUNK_ROWS));
    let bounds: Vec<_> =
        chunks.clone().map(|rows| offsets[rows.start]).chain([offsets[n]]).collect();
    chunks.zip(split(values, &bounds)).collect()
}

/// `len` zeros. On Linux a large buffer asks for huge pages, which spare most page faults and most
/// address translations of a random access pattern.
pub fn zeroed<T: Zeroable>(len: usize) -> Vec<T> {
    let values = bytemuck::zeroed_vec::<T>(len);
    #[cfg(target_os = "linux")]
    {
        const PAGE: usize = 64 << 10;
        let (start, bytes) = (values.as_ptr().cast::<u8>(), size_of_val(&values[..]));
        if bytes >= 2 * HUGE_PAGE {
            let skip = start.addr().wrapping_neg() % PAGE;
            // SAFETY: the range lies inside the allocation, and the advice leaves its contents alone.
            unsafe {
                libc::madvise(
                    start.add(skip).cast_mut().cast(),
                    (bytes - skip) / PAGE * PAGE,
                    libc::MADV_HUGEPAGE,
                )
            };
        }
    }
    values
}

/// 0, then each partial sum.
pub fn running_totals(counts: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut total = 0;
    let sums = counts.map(|count| {
        total += count;
        total
    });
    std::iter::once(0).chain(sums).collect()
}

/// Where each of `0..n` stands in `order`; `u32::MAX` for one that it lacks.
pub fn positions(order: &[usize]) -> Vec<u32> {
    let mut positions = vec![u32::MAX; order.len()];
    order.iter().enumerate().for_each(|(position, &i)| positions[i] = position as u32);
    positions
}
