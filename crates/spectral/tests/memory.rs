//! `memory_needed` against the bytes that the allocator hands out. It counts a whole process, so this
//! test has a program of its own.

use spectral::*;
use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

static HELD: AtomicUsize = AtomicUsize::new(0);
static PEAK: AtomicUsize = AtomicUsize::new(0);

struct Counting;

// SAFETY: both calls go to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        PEAK.fetch_max(HELD.fetch_add(layout.size(), Relaxed) + layout.size(), Relaxed);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, place: *mut u8, layout: Layout) {
        HELD.fetch_sub(layout.size(), Relaxed);
        unsafe { System.dealloc(place, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn the_estimate_is_above_the_peak_and_within_three_times_it() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    // The first solve only lets the matrix products allocate the buffers that they keep.
    for (round, (k, size)) in [(300, 3), (3, 10_000), (100, 60), (300, 3)].into_iter().enumerate() {
        let (n, p_in) = (k * size, (20.0 / size as f64).min(1.0));
        let model = graph::models::BlockModel::planted(vec![size; k], p_in, 3.0 / n as f64);
        let graph = model.draw(0).unwrap().graph;
        let laplacian = Laplacian::normalized(&graph).unwrap();
        let before = HELD.load(Relaxed);
        PEAK.store(before, Relaxed);
        pool.install(|| {
            let pairs = lowest_eigenpairs(&laplacian, k, &EigenSettings::for_theory(), 0).unwrap();
            assert!(next_eigenvalue(&laplacian, &pairs, 0).unwrap().converged);
        });
        let (peak, estimate) = ((PEAK.load(Relaxed) - before) as u64, memory_needed(n, k));
        assert!(round == 0 || (peak..3 * peak).contains(&estimate), "{k}: {peak} {estimate}");
    }
    assert!(memory_needed(100_000, 2000) > 6 << 30);
    assert_eq!(memory_needed(usize::MAX, usize::MAX), u64::MAX);
}
