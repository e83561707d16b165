//! Monitors one run: samples it, stops it at a limit, and kills whatever it leaves running.

use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::time::Instant;

use rustix::process::Pid;

use super::serve::JudgeLink;
use crate::base::units::Usage;
use crate::sandbox::backend::signals::ChildSignal;
use crate::sandbox::backend::tree;
use crate::sandbox::command::{MAX_PROCESSES, Stop, Termination};
use crate::sandbox::measure::interval::{COST_RATIO, MAX_INTERVAL, Sample, USUAL_INTERVAL, cpu_timed};
use crate::sandbox::measure::meter::Meter;
use crate::sandbox::measure::process::{self, Reaped};
use crate::sandbox::measure::space::Space;
use crate::sandbox::protocol::{Report, Request, RunSpec};
use crate::sandbox::streams::readable;

pub struct Monitor<'a> {
    job: &'a RunSpec,
    space: &'a mut Space,
    meter: Meter<'a>,
    first: Pid,
    /// How the first process ended.
    status: Option<i32>,
    /// No child is left.
    all_reaped: bool,
    start: Instant,
    next_sample: Instant,
    next_space_check: Instant,
    stderr_length: u64,
    /// Readable once this run has been cancelled.
    cancelled: Option<OwnedFd>,
}

impl<'a> Monitor<'a> {
    pub fn new(
        job: &'a RunSpec,
        first: Pid,
        start: Instant,
        space: &'a mut Space,
        meter: Meter<'a>,
        cancelled: Option<OwnedFd>,
    ) -> Self {
        Self {
            job,
            space,
            meter,
            first,
            status: None,
            all_reaped: false,
            start,
            next_sample: start + USUAL_INTERVAL / 2,
            next_space_check: start,
            stderr_length: 0,
            cancelled,
        }
    }

    /// Returns when the run is over and cleaned up after. If it fails, the supervisor cleans up.
    pub fn wait(mut self, judge: &JudgeLink, signal: &ChildSignal, stderr: BorrowedFd) -> io::Result<Report> {
        let mut stop = self.await_end(judge, signal, stderr)?;
        let wall = self.start.elapsed();
        if !(self.all_reaped && tree::ADOPTS_ORPHANS) {
            // Takes a last sample, so that the processes that it left running count too.
            stop = stop.or_else(|| self.sample());
            tree::kill_and_reap_all(|process| self.record_exit(&process));
        }
        while let moved @ 1.. = judge.stderr.append(stderr, self.stderr_length)? {
            self.stderr_length += moved;
        }
        let overflowed = self.space.clean_up(self.job.writable_space)?;

        let status = self.status.expect("every process has been reaped");
        let own = if libc::WIFEXITED(status) {
            Termination::Exited(libc::WEXITSTATUS(status))
        } else {
            Termination::Signalled(libc::WTERMSIG(status))
        };
        let stop = stop
            .filter(|stop| *stop != Stop::Asked || own == Termination::Signalled(libc::SIGKILL))
            .or(self.passed_limit())
            .or((overflowed || own == Termination::Signalled(libc::SIGXFSZ)).then_some(Stop::Scratch));
        // A program that passed its own limit on space is at fault, however full the disk is.
        if let Some(folder) = self.space.take_full_folder().filter(|_| stop != Some(Stop::Scratch)) {
            return Ok(Report::DiskFull { folder: folder.into() });
        }
        if stop.is_none() && self.meter.cpu() + self.meter.uncounted_cpu() > self.job.cpu {
            return Ok(Report::UncountedTime);
        }
        Ok(Report::Ended {
            termination: stop.map_or(own, Termination::Stopped),
            usage: Usage { cpu: self.meter.cpu(), wall, memory: self.meter.memory() },
            starved: self.meter.starved(wall),
            waited: self.meter.waited(),
            stderr_length: self.stderr_length,
        })
    }

    /// Returns when the first process has ended, or with the reason to stop it.
    fn await_end(
        &mut self,
        judge: &JudgeLink,
        signal: &ChildSignal,
        stderr: BorrowedFd,
    ) -> io::Result<Option<Stop>> {
        loop {
            let cancelled = self.cancelled.as_ref().unwrap_or(&judge.cancel_fd).as_fd();
            let sources = [signal.as_fd(), stderr, judge.channel.as_fd(), judge.cancel_fd.as_fd(), cancelled];
            let interval = self.next_sample.saturating_duration_since(Instant::now());
            let [signalled, has_written, has_request, interrupted, is_cancelled] =
                readable(sources, Some(interval))?;
            if signalled {
                signal.clear();
                self.reap();
            }
            if self.status.is_some() {
                self.meter.add_lateness(self.next_sample.elapsed());
                return Ok(None);
            }
            if has_written {
                self.stderr_length += judge.stderr.append(stderr, self.stderr_length)?;
            }
            if has_request {
                judge.channel.receive::<Request>()?;
            }
            if has_request || interrupted || is_cancelled {
                return Ok(Some(Stop::Asked));
            }
            if Instant::now() >= self.next_sample {
                let out_of_time = (self.start.elapsed() >= self.job.wall).then_some(Stop::Wall);
                let (stop, cost) = cpu_timed(|| self.sample());
                if let Some(stop) = stop.or(out_of_time) {
                    return Ok(Some(stop));
                }
                let cpu_left = self.job.cpu.saturating_sub(self.meter.cpu());
                let sample = Sample {
                    cost,
                    steady_for: self.meter.steady_for(),
                    memory_left: self.job.memory.saturating_sub(self.meter.memory_now_at_most()),
                    time_left: self.job.wall.saturating_sub(self.start.elapsed()).min(cpu_left),
                };
                self.next_sample = Instant::now() + sample.interval();
            }
        }
    }

    fn reap(&mut self) {
        // Bounded, since a program can create orphans as fast as they are reaped.
        for _ in 0..2 * MAX_PROCESSES {
            match process::reap() {
                Ok(Some(process)) => self.record_exit(&process),
                rest => return self.all_reaped = rest.is_err(),
            }
        }
    }

    fn record_exit(&mut self, process: &Reaped) {
        self.meter.add_reaped(process);
        if process.pid == self.first {
            self.status.get_or_insert(process.status);
        }
    }

    fn sample(&mut self) -> Option<Stop> {
        let processes = tree::descendants(MAX_PROCESSES);
        if processes.iter().map(|process| process.threads).sum::<u64>() > MAX_PROCESSES {
            return Some(Stop::Processes);
        }
        self.meter.add_sample(&processes, self.job.memory);
        self.space.watch_disks();
        if Instant::now() >= self.next_space_check {
            let (overflows, cost) = cpu_timed(|| self.space.overflows(self.job.writable_space, &processes));
            if overflows {
                return Some(Stop::Scratch);
            }
            self.next_space_check =
                Instant::now() + (cost * COST_RATIO).clamp(USUAL_INTERVAL / 2, MAX_INTERVAL);
        }
        self.passed_limit()
    }

    fn passed_limit(&self) -> Option<Stop> {
        let memory = (self.meter.memory() > self.job.memory).then_some(Stop::Memory);
        memory.or((self.meter.cpu() > self.job.cpu).then_some(Stop::Cpu))
    }
}
