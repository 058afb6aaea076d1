//! How much memory a job may still ask for, and how much the process keeps.

use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

/// Assumed where the system does not tell.
const ASSUMED: u64 = 16 << 30;
/// Peak bytes for each vertex while a graph is assembled.
const VERTEX_BYTES: u64 = 40;
/// Peak bytes for each weighted edge while a graph is assembled.
pub(crate) const EDGE_BYTES: u64 = 64;

/// The bytes that can still be allocated: the least of the system's available memory, the room in
/// the process's control groups, and the room under its limit on address space (`ulimit -v`).
pub fn available() -> u64 {
    let mut system = System::new();
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let process = sysinfo::get_current_pid().ok().and_then(|pid| {
        let memory = ProcessRefreshKind::nothing().with_memory();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, memory);
        system.process(pid).map(|process| (process.cgroup_limits(), process.virtual_memory()))
    });
    let (group, mapped) = process.unwrap_or_default();
    let free = if system.total_memory() == 0 { ASSUMED } else { system.available_memory() };
    let in_group = group.map_or(u64::MAX, |limits| room_in(&limits));
    free.min(in_group).min(address_limit().saturating_sub(mapped))
}

/// Cached files count towards a group's usage, but the system gives them up on demand.
fn room_in(limits: &sysinfo::CGroupLimits) -> u64 {
    limits.total_memory.saturating_sub(limits.rss)
}

fn address_limit() -> u64 {
    #[cfg(all(target_os = "linux", target_pointer_width = "64"))]
    {
        let mut limit = libc::rlimit { rlim_cur: u64::MAX, rlim_max: u64::MAX };
        // SAFETY: it only writes to `limit`, and leaves it as it is on failure.
        unsafe { libc::getrlimit(libc::RLIMIT_AS, &mut limit) };
        limit.rlim_cur
    }
    #[cfg(not(all(target_os = "linux", target_pointer_width = "64")))]
    u64::MAX
}

/// About the most memory that assembling a weighted graph of this size takes.
pub fn to_assemble(vertices: u64, edges: u64) -> u64 {
    vertices.saturating_mul(VERTEX_BYTES).saturating_add(edges.saturating_mul(EDGE_BYTES))
}

/// Whether `bytes` are available. Small requests are granted without asking the system.
pub fn fits(bytes: u64) -> bool {
    bytes < 1 << 24 || bytes <= available()
}

/// Lets the process keep up to 64 MB of freed memory for each thread. Otherwise glibc hands it back
/// after each small trial, and faulting it in again takes a tenth of the time.
pub fn keep_freed() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: these only set two of the allocator's thresholds, under its own lock.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 32 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 64 << 20);
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_control_group_that_is_full_of_cached_files_has_room() {
        let full =
            sysinfo::CGroupLimits { total_memory: 1000, free_memory: 0, free_swap: 0, rss: 300 };
        assert_eq!(super::room_in(&full), 700);
    }
}
