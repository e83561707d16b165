//! Notices when the kernel kills a process for want of memory, on the machine or in a container or job.

/// The kernel's count names no victim, so a rise only casts doubt on a failure.
pub struct Shortage {
    kills: Option<u64>,
}

impl Shortage {
    pub fn watch() -> Self {
        Self { kills: kills() }
    }

    /// Whether there has been a kill since this was made or last asked. The count rises before the victim dies.
    pub fn has_struck(&mut self) -> bool {
        let before = std::mem::replace(&mut self.kills, kills());
        before.is_some() && self.kills > before
    }
}

fn kills() -> Option<u64> {
    let statistics = std::fs::read_to_string("/proc/vmstat").ok()?;
    statistics.lines().find_map(|line| line.strip_prefix("oom_kill ")?.parse().ok())
}
