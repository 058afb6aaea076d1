//! Large zeroed allocations.

use bytemuck::Zeroable;

/// `len` zeros. On Linux a large buffer asks for huge pages, which spare most page faults and most
/// address translations of a random access pattern.
pub fn zeroed<T: Zeroable>(len: usize) -> Vec<T> {
    let values = bytemuck::zeroed_vec::<T>(len);
    #[cfg(target_os = "linux")]
    {
        const HUGE_PAGE: usize = 2 << 20;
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
