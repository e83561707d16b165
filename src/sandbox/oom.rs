//! Detects kills by the kernel's OOM killer.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// The fallback counter. It covers the whole host, so other people's jobs raise it too.
const ON_HOST: &str = "/proc/vmstat";

/// Watches the `oom_kill` counter. It names no victim, so a rise only means that a failure may not be the program's.
pub struct OomWatcher {
    kills: Option<u64>,
}

impl OomWatcher {
    pub const MESSAGE: &str = "the machine ran out of memory meanwhile; give the judge more, or try again when less else is running";

    pub fn start() -> Self {
        Self { kills: kills() }
    }

    /// Whether there has been a kill since this was made or last asked. The count rises before the victim dies.
    pub fn saw_kill(&mut self) -> bool {
        let before = std::mem::replace(&mut self.kills, kills());
        before.is_some() && self.kills > before
    }
}

fn kills() -> Option<u64> {
    static COUNTER: LazyLock<PathBuf> = LazyLock::new(|| {
        let cgroups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
        let own = cgroups.lines().filter_map(counter_of).find(|counter| kills_in(counter).is_some());
        own.unwrap_or_else(|| ON_HOST.into())
    });
    kills_in(&COUNTER)
}

/// The file that counts the kills in one of the judge's cgroups, of version 2 or 1.
fn counter_of(cgroup: &str) -> Option<PathBuf> {
    match cgroup.split_once(':')?.1.split_once(':')? {
        ("", path) => Some(format!("/sys/fs/cgroup{path}/memory.events").into()),
        ("memory", path) => Some(format!("/sys/fs/cgroup/memory{path}/memory.oom_control").into()),
        _ => None,
    }
}

fn kills_in(counter: &Path) -> Option<u64> {
    fs::read_to_string(counter).ok()?.lines().find_map(|line| line.strip_prefix("oom_kill ")?.parse().ok())
}
