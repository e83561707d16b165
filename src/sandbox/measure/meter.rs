//! Adds up one run's CPU time and memory, from samples of its processes and the `rusage` of those that ended.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use rustix::process::Pid;

use super::interval::{COST_RATIO, MAX_INTERVAL, USUAL_INTERVAL, cpu_timed};
use super::process::{Process, Reaped};
use super::system;

/// A run that waited for less than this is never reported as starved.
const MIN_STARVATION: Duration = Duration::from_millis(20);
/// A gap between samples this long means that the whole job was suspended, not that the program stopped itself.
const SUSPENSION_GAP: Duration = MAX_INTERVAL.saturating_mul(5);

pub struct Meter<'a> {
    /// CPU time of the processes that the launcher has reaped, and of all that they waited for.
    reaped: Duration,
    /// The latest CPU time of each process in the last sample, by pid and start time.
    seen: BTreeMap<(i32, u64), Duration>,
    /// The same, summed over those that have gone since.
    vanished: Duration,
    /// For each of those, the interval in which it went: about what the samples miss of it and of unseen ones.
    unsampled: Duration,
    /// The highest total that a sample has shown.
    sampled: Duration,
    /// When a process other than the first last came or went.
    changed: Option<Instant>,
    peak: u64,
    /// The sum of the resident sizes in the last sample, with a shared page in each of them.
    resident: u64,
    /// The resident size and page faults when memory was last counted page by page.
    counted_at: (u64, u64),
    /// When that count ended, and the CPU time that it took.
    last_count: (Instant, Duration),
    #[cfg(target_os = "linux")]
    shared_on_host: Option<u64>,
    /// Whether the broker is carrying out a call for the program, which then seems to sleep.
    is_broker_awake: &'a dyn Fn() -> bool,
    busy: Duration,
    last_sample: Instant,
}

impl<'a> Meter<'a> {
    pub fn new(start: Instant, is_broker_awake: &'a dyn Fn() -> bool) -> Self {
        Self {
            reaped: Duration::ZERO,
            seen: BTreeMap::new(),
            vanished: Duration::ZERO,
            unsampled: Duration::ZERO,
            sampled: Duration::ZERO,
            changed: None,
            peak: 0,
            resident: 0,
            counted_at: (0, 0),
            last_count: (start, Duration::ZERO),
            #[cfg(target_os = "linux")]
            shared_on_host: None,
            is_broker_awake,
            busy: Duration::ZERO,
            last_sample: start,
        }
    }

    pub fn cpu(&self) -> Duration {
        self.reaped.max(self.sampled)
    }

    /// Once all is reaped: a high estimate of the CPU time that [`Self::cpu`] lacks.
    ///
    /// `rusage` is exact unless it missed a process, and then the samples have seen more than it has.
    pub fn uncounted_cpu(&self) -> Duration {
        const ROUNDING: Duration = Duration::from_micros(100);
        let by_samples = self.vanished + self.seen.values().sum();
        if by_samples > self.reaped + ROUNDING { self.unsampled * 3 / 2 } else { Duration::ZERO }
    }

    pub fn memory(&self) -> u64 {
        self.peak
    }

    pub fn memory_now_at_most(&self) -> u64 {
        self.resident
    }

    pub fn steady_for(&self) -> Option<Duration> {
        self.changed.map(|changed| changed.elapsed())
    }

    /// Whether, for a quarter of the time, it was ready to run and did not.
    pub fn starved(&self, wall: Duration) -> bool {
        self.waited() > MIN_STARVATION.max(wall / 4)
    }

    pub fn waited(&self) -> Duration {
        self.busy.saturating_sub(self.cpu())
    }

    pub fn add_reaped(&mut self, process: &Reaped) {
        self.reaped += process.cpu;
        self.peak = self.peak.max(process.resident);
    }

    pub fn add_sample(&mut self, processes: &[Process], memory_limit: u64) {
        let now = Instant::now();
        if self.is_busy(processes) || now - self.last_sample > SUSPENSION_GAP {
            self.busy += now - self.last_sample;
        }
        let interval = now - std::mem::replace(&mut self.last_sample, now);
        self.add_cpu(processes, interval);
        self.add_resident(processes, memory_limit);
        #[cfg(target_os = "linux")]
        self.add_shared(processes, memory_limit);
    }

    /// Counts a late notice of the exit as waiting: the program may have ended at any time since the sample was due.
    pub fn add_lateness(&mut self, lateness: Duration) {
        if lateness > MAX_INTERVAL {
            self.busy += lateness;
        }
    }

    /// Whether the program is runnable, or blocked on a disk or on the broker.
    fn is_busy(&self, processes: &[Process]) -> bool {
        let has_forked =
            |parent: Pid| processes.iter().any(|child| child.forked && child.parent == Some(parent));
        processes.iter().any(|process| process.runnable || (process.blocked && !has_forked(process.pid)))
            || (self.is_broker_awake)()
    }

    /// Takes the larger of two totals. `rusage` misses a child whose parent ignores `SIGCHLD`, and sampling
    /// misses the last moments of each process. Neither counts anything twice.
    fn add_cpu(&mut self, processes: &[Process], interval: Duration) {
        let key = |process: &Process| (process.pid.as_raw_pid(), process.started);
        let mut present: BTreeMap<_, _> =
            processes.iter().map(|process| (key(process), process.cpu)).collect();
        if present.len().max(self.seen.len()) > 1 && !present.keys().eq(self.seen.keys()) {
            self.changed = Some(self.last_sample);
        }
        for (key, earlier) in std::mem::take(&mut self.seen) {
            match present.get_mut(&key) {
                Some(cpu) => *cpu = earlier.max(*cpu),
                None if system::exists(key.0, key.1) => drop(present.insert(key, earlier)),
                None => {
                    self.vanished += earlier;
                    self.unsampled += interval;
                }
            }
        }
        self.seen = present;
        let by_samples = self.vanished + self.seen.values().sum();
        let living: Duration = processes.iter().map(|process| process.cpu + process.children_cpu).sum();
        self.sampled = self.sampled.max(by_samples).max(self.reaped + living);
    }

    fn add_resident(&mut self, processes: &[Process], limit: u64) {
        let sizes = || processes.iter().map(|process| process.resident);
        self.peak = self.peak.max(sizes().max().unwrap_or(0));
        self.resident = sizes().sum();
        let state = (self.resident, processes.iter().map(|process| process.faults).sum());
        // Rate-limits reading PSS: it is slow, blocks the program's `mmap`, and below the limit decides nothing.
        let (ended, cost) = self.last_count;
        let rest = if self.resident > limit { cost.min(2 * USUAL_INTERVAL) } else { cost * COST_RATIO };
        if self.resident <= self.peak || state == self.counted_at || ended.elapsed() < rest {
            return;
        }
        let (counted, cost) = cpu_timed(|| {
            // Reads a new peak twice: a process that exits during a reading passes its share to the others.
            let first = system::total_memory(processes);
            if first > self.peak { first.min(system::total_memory(processes)) } else { first }
        });
        self.peak = self.peak.max(counted);
        (self.counted_at, self.last_count) = (state, (Instant::now(), cost));
    }

    /// Shared pages that no process has resident show only in the host's total. That total moves with
    /// other work too, so it counts only against a program that has mapped more than its limit.
    #[cfg(target_os = "linux")]
    fn add_shared(&mut self, processes: &[Process], limit: u64) {
        let on_host = system::shared_on_host();
        let lowest = self.shared_on_host.map_or(on_host, |earlier| earlier.min(on_host));
        self.shared_on_host = Some(lowest);
        if on_host - lowest > limit {
            let hidden = system::shared_mappings(processes).min(on_host - lowest);
            if hidden > limit {
                self.peak = self.peak.max(hidden);
            }
        }
    }
}
