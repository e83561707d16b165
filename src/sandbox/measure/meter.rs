//! Adds up what one run uses, from samples of its processes and from the kernel's account of those that ended.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use rustix::process::Pid;

use super::memory;
use super::pace::{MAX_PAUSE, THRIFT, USUAL_PAUSE, costed};
use super::tree::{self, Process, Reaped};

/// Less waiting than this says nothing about the machine.
const NOTABLE_WAIT: Duration = Duration::from_millis(20);
/// With no sample for this long, the whole job was suspended, though its program may seem to have stopped itself.
const SUSPENSION: Duration = MAX_PAUSE.saturating_mul(5);

pub struct Meter {
    /// CPU time of the processes that the launcher has reaped, and of all that they waited for.
    reaped: Duration,
    /// The latest CPU time of each process in the last sample, by pid and start time.
    seen: BTreeMap<(i32, u64), Duration>,
    /// The same, summed over those that have gone since.
    vanished: Duration,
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
    shared_on_host: Option<u64>,
    /// The process that carries out some of the program's calls, while the program seems to sleep.
    broker: Option<Pid>,
    busy: Duration,
    last_sample: Instant,
}

impl Meter {
    pub fn new(start: Instant, broker: Option<Pid>) -> Self {
        Self {
            reaped: Duration::ZERO,
            seen: BTreeMap::new(),
            vanished: Duration::ZERO,
            sampled: Duration::ZERO,
            changed: None,
            peak: 0,
            resident: 0,
            counted_at: (0, 0),
            last_count: (start, Duration::ZERO),
            shared_on_host: None,
            broker,
            busy: Duration::ZERO,
            last_sample: start,
        }
    }

    pub fn cpu(&self) -> Duration {
        self.reaped.max(self.sampled)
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
        self.busy.saturating_sub(self.cpu()) > NOTABLE_WAIT.max(wall / 4)
    }

    pub fn add_reaped(&mut self, process: &Reaped) {
        self.reaped += process.cpu;
        self.peak = self.peak.max(process.resident);
    }

    pub fn add_sample(&mut self, processes: &[Process], memory_limit: u64) {
        let now = Instant::now();
        if self.is_busy(processes) || now - self.last_sample > SUSPENSION {
            self.busy += now - self.last_sample;
        }
        self.last_sample = now;
        self.add_cpu(processes);
        self.add_resident(processes, memory_limit);
        self.add_shared(processes, memory_limit);
    }

    /// The launcher saw the end this long after a sample was due. The program may have ended at any time since.
    pub fn add_lateness(&mut self, lateness: Duration) {
        if lateness > MAX_PAUSE {
            self.busy += lateness;
        }
    }

    /// Whether the program runs, or waits for something that is not its own doing.
    fn is_busy(&self, processes: &[Process]) -> bool {
        let has_forked = |parent: Pid| processes.iter().any(|child| child.forked && child.parent == parent);
        processes.iter().any(|process| process.ready || (process.held && !has_forked(process.pid)))
            || self.broker.is_some_and(tree::is_awake)
    }

    /// The kernel's account misses a child whose parent ignores `SIGCHLD`, and sampling misses the last
    /// moments of each process. Neither counts anything twice, so the larger is nearer the truth.
    fn add_cpu(&mut self, processes: &[Process]) {
        let key = |process: &Process| (process.pid.as_raw_pid(), process.started);
        let mut present: BTreeMap<_, _> =
            processes.iter().map(|process| (key(process), process.cpu)).collect();
        if present.len().max(self.seen.len()) > 1 && !present.keys().eq(self.seen.keys()) {
            self.changed = Some(self.last_sample);
        }
        for (key, earlier) in std::mem::take(&mut self.seen) {
            match present.get_mut(&key) {
                Some(cpu) => *cpu = earlier.max(*cpu),
                None if tree::exists(key.0, key.1) => drop(present.insert(key, earlier)),
                None => self.vanished += earlier,
            }
        }
        self.seen = present;
        let by_samples = self.vanished + self.seen.values().sum();
        let living: Duration = processes.iter().map(|process| process.cpu + process.cpu_of_children).sum();
        self.sampled = self.sampled.max(by_samples).max(self.reaped + living);
    }

    fn add_resident(&mut self, processes: &[Process], limit: u64) {
        let sizes = || processes.iter().map(|process| process.resident);
        self.peak = self.peak.max(sizes().max().unwrap_or(0));
        self.resident = sizes().sum();
        let state = (self.resident, processes.iter().map(|process| process.faults).sum());
        // Counting is slow, and holds up the program's own `mmap` calls. Below the limit no verdict hangs on it.
        let (ended, cost) = self.last_count;
        let rest = if self.resident > limit { cost.min(2 * USUAL_PAUSE) } else { cost * THRIFT };
        if self.resident <= self.peak || state == self.counted_at || ended.elapsed() < rest {
            return;
        }
        let (counted, cost) = costed(|| {
            // A process that ends during a count hands its share to one not yet counted. That does not happen twice.
            let first = memory::together(processes);
            if first > self.peak { first.min(memory::together(processes)) } else { first }
        });
        self.peak = self.peak.max(counted);
        (self.counted_at, self.last_count) = (state, (Instant::now(), cost));
    }

    /// Shared pages that no process has resident show only in the host's total. That total moves with
    /// other work too, so it counts only against a program that has mapped more than its limit.
    fn add_shared(&mut self, processes: &[Process], limit: u64) {
        let on_host = memory::shared_on_host();
        let lowest = self.shared_on_host.map_or(on_host, |earlier| earlier.min(on_host));
        self.shared_on_host = Some(lowest);
        if on_host - lowest > limit {
            let hidden = memory::shared_mappings(processes).min(on_host - lowest);
            if hidden > limit {
                self.peak = self.peak.max(hidden);
            }
        }
    }
}
