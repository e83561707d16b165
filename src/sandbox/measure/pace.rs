//! How long to wait between samples: seldom enough to leave the processor to the program, and often
//! enough to stop it near a limit.

use std::time::Duration;

use rustix::time::{ClockId, clock_gettime};

use crate::base::units::MIB;

pub const USUAL_PAUSE: Duration = Duration::from_millis(10);
pub const MAX_PAUSE: Duration = Duration::from_millis(100);
const MIN_PAUSE: Duration = Duration::from_millis(2);
/// Far from every limit, a measurement is followed by a pause this many times its own cost.
pub const THRIFT: u32 = 20;
/// The most memory that a program is expected to touch in a millisecond.
const FASTEST_GROWTH: u64 = 8 * MIB;

/// What a sample found.
#[derive(Clone, Copy)]
pub struct Outlook {
    /// The CPU time that the sample took.
    pub cost: Duration,
    /// Since a process last came or went, if one ever has.
    pub steady_for: Option<Duration>,
    pub memory_left: u64,
    /// Of CPU time or wall time, whichever is less.
    pub time_left: Duration,
}

impl Outlook {
    pub fn pause(self) -> Duration {
        // A child that nobody waits for is counted only as far as its last sample.
        let wanted = self.steady_for.map_or(USUAL_PAUSE, |steady| USUAL_PAUSE.min(steady / 4));
        let safe = Duration::from_millis(self.memory_left / FASTEST_GROWTH).min(self.time_left);
        wanted.max(self.cost * THRIFT).min(safe).clamp(MIN_PAUSE, MAX_PAUSE)
    }
}

/// Does the work, and gives the CPU time that it took. On a busy machine the wall time says little.
pub fn costed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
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
        let calm = Outlook { cost: ms(0), steady_for: None, memory_left: 2048 * MIB, time_left: ms(9000) };
        let costly = Outlook { cost: ms(3), ..calm };
        for (outlook, pause) in [
            (calm, 10),
            (Outlook { steady_for: Some(ms(0)), ..calm }, 2),
            (Outlook { steady_for: Some(ms(900)), ..calm }, 10),
            (costly, 60),
            (Outlook { steady_for: Some(ms(0)), ..costly }, 60),
            (Outlook { cost: ms(900), ..calm }, 100),
            (Outlook { memory_left: 40 * MIB, ..costly }, 5),
            (Outlook { time_left: ms(0), ..costly }, 2),
        ] {
            assert_eq!(outlook.pause(), ms(pause));
        }
    }
}
