//! How much memory a job may still ask for, and how much the process keeps.

use std::fs::read_to_string;
use std::path::Path;

/// Assumed where the system does not tell, that is, outside Linux.
const ASSUMED: u64 = 16 << 30;
/// Peak bytes for each vertex while a graph is assembled.
const VERTEX_BYTES: u64 = 40;
/// Peak bytes for each weighted edge while a graph is assembled.
pub(crate) const EDGE_BYTES: u64 = 64;

/// The bytes that can still be allocated: the system's available memory, or what the process's
/// control groups leave if that is less.
pub fn available() -> u64 {
    let system = entry(Path::new("/proc/meminfo"), "MemAvailable:").map_or(ASSUMED, |kb| kb << 10);
    let groups = read_to_string("/proc/self/cgroup").unwrap_or_default();
    group_room(Path::new("/sys/fs/cgroup"), &groups).map_or(system, |room| room.min(system))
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

/// The least room in any of `groups` or their ancestors. Idle file cache counts as room.
fn group_room(root: &Path, groups: &str) -> Option<u64> {
    let room = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let (mount, limit, usage, cache) = match controllers {
            "" => ("", "memory.max", "memory.current", "inactive_file "),
            "memory" => {
                ("memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file ")
            }
            _ => return None,
        };
        let levels = Path::new(group.trim_start_matches('/')).ancestors().filter_map(|level| {
            let read = |file, key| entry(&root.join(mount).join(level).join(file), key);
            let idle = read("memory.stat", cache).unwrap_or(0);
            Some(read(limit, "")?.saturating_sub(read(usage, "")?.saturating_sub(idle)))
        });
        levels.min()
    };
    groups.lines().filter_map(room).min()
}

/// The number after `key` on the first line of `file` that starts with it.
fn entry(file: &Path, key: &str) -> Option<u64> {
    let text = read_to_string(file).ok()?;
    text.lines().find_map(|line| line.strip_prefix(key))?.split_whitespace().next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::group_room;
    use std::fs;

    #[test]
    fn the_tightest_control_group_decides() {
        let root = tempfile::tempdir().unwrap();
        for (file, text) in [
            ("job/memory.max", "1000\n"),
            ("job/memory.current", "700\n"),
            ("job/memory.stat", "anon 500\ninactive_file 200\n"),
            ("job/step/memory.max", "max\n"),
            ("job/step/memory.current", "10\n"),
            ("memory/old/memory.limit_in_bytes", "400\n"),
            ("memory/old/memory.usage_in_bytes", "100\n"),
        ] {
            let path = root.path().join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        assert_eq!(group_room(root.path(), "0::/job/step\n"), Some(500));
        assert_eq!(group_room(root.path(), "3:cpu:/job\n4:memory:/old\n"), Some(300));
        assert_eq!(group_room(root.path(), "0::/\n"), None);
    }
}
