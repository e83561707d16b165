//! The interval between samples: long enough to leave the CPU to the program, short enough to stop it near a limit.

use std::time::Duration;

use rustix::time::{ClockId, clock_gettime};

use crate::base::units::MIB;

pub const USUAL_INTERVAL: Duration = Duration::from_millis(10);
pub const MAX_INTERVAL: Duration = Duration::from_millis(100);
const MIN_INTERVAL: Duration = Duration::from_millis(2);
/// Far from every limit, the interval is at least this many times the cost of a sample.
pub const COST_RATIO: u32 = 20;
/// The most memory that a program is expected to touch in a millisecond.
const MAX_BYTES_PER_MS: u64 = 8 * MIB;

/// What a sample found.
#[derive(Clone, Copy)]
pub struct Sample {
    /// The CPU time that the sample took.
    pub cost: Duration,
    /// Since a process last came or went, if one ever has.
    pub steady_for: Option<Duration>,
    pub memory_left: u64,
    /// Of CPU time or wall time, whichever is less.
    pub time_left: Duration,
}

impl Sample {
    pub fn interval(self) -> Duration {
        // Samples faster while processes come and go: a child that nobody reaps counts only up to its last sample.
        let wanted = self.steady_for.map_or(USUAL_INTERVAL, |steady| USUAL_INTERVAL.min(steady / 4));
        let safe = Duration::from_millis(self.memory_left / MAX_BYTES_PER_MS).min(self.time_left);
        wanted.max(self.cost * COST_RATIO).min(safe).clamp(MIN_INTERVAL, MAX_INTERVAL)
    }
}

/// Returns the result of `work` and its thread CPU time. On a busy machine the wall time says little.
pub fn cpu_timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let used = || Duration::try_from(clock_gettime(ClockId::ThreadCPUTime)).unwrap_or_default();
    let (before, result) = (used(), work());
    (result, used().saturating_sub(before))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn costly_samples_are_rare_unless_a_limit_is_near() {
        let ms = Duration::from_millis;
        let idle = Sample { cost: ms(0), steady_for: None, memory_left: 2048 * MIB, time_left: ms(9000) };
        let costly = Sample { cost: ms(3), ..idle };
        for (sample, interval) in [
            (idle, 10),
            (Sample { steady_for: Some(ms(0)), ..idle }, 2),
            (Sample { steady_for: Some(ms(900)), ..idle }, 10),
            (costly, 60),
            (Sample { steady_for: Some(ms(0)), ..costly }, 60),
            (Sample { cost: ms(900), ..idle }, 100),
            (Sample { memory_left: 40 * MIB, ..costly }, 5),
            (Sample { time_left: ms(0), ..costly }, 2),
        ] {
            assert_eq!(sample.interval(), ms(interval));
        }
    }
}
