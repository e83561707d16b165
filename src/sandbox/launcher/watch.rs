//! Follows one run: samples it, stops it at a limit, and leaves nothing of it behind.

use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::time::Instant;

use rustix::process::Pid;

use super::serve::Judge;
use super::signals::ChildSignal;
use crate::base::units::Usage;
use crate::sandbox::command::{PROCESSES, Stop, Termination};
use crate::sandbox::measure::meter::Meter;
use crate::sandbox::measure::pace::{MAX_PAUSE, Outlook, THRIFT, USUAL_PAUSE, costed};
use crate::sandbox::measure::space::Space;
use crate::sandbox::measure::tree::{self, Reaped};
use crate::sandbox::protocol::{Job, Order, Report};
use crate::sandbox::streams::readable;

pub struct Watch<'a> {
    job: &'a Job,
    space: &'a mut Space,
    meter: Meter,
    first: Pid,
    /// How the first process ended.
    status: Option<i32>,
    /// No process is left.
    deserted: bool,
    start: Instant,
    next_sample: Instant,
    next_look_at_space: Instant,
    stderr_length: u64,
}

impl<'a> Watch<'a> {
    pub fn new(job: &'a Job, first: Pid, start: Instant, space: &'a mut Space, broker: Option<Pid>) -> Self {
        Self {
            job,
            space,
            meter: Meter::new(start, broker),
            first,
            status: None,
            deserted: false,
            start,
            next_sample: start + USUAL_PAUSE / 2,
            next_look_at_space: start,
            stderr_length: 0,
        }
    }

    /// Returns when the run is over and cleaned up after. If it fails, the keeper cleans up.
    pub fn follow(mut self, judge: &Judge, signal: &ChildSignal, stderr: BorrowedFd) -> io::Result<Report> {
        let mut stop = self.await_end(judge, signal, stderr)?;
        let wall = self.start.elapsed();
        if !self.deserted {
            // What it leaves behind counts too.
            stop = stop.or_else(|| self.sample());
            tree::end_all(|process| self.note(&process));
        }
        while let moved @ 1.. = judge.stderr.append(stderr, self.stderr_length)? {
            self.stderr_length += moved;
        }
        let overflowed = self.space.tidy(self.job.writable_space)?;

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
        Ok(Report::Ended {
            termination: stop.map_or(own, Termination::Stopped),
            usage: Usage { cpu: self.meter.cpu(), wall, memory: self.meter.memory() },
            starved: self.meter.starved(wall),
            stderr_length: self.stderr_length,
        })
    }

    /// Returns when the first process has ended, or with the reason to stop it.
    fn await_end(
        &mut self,
        judge: &Judge,
        signal: &ChildSignal,
        stderr: BorrowedFd,
    ) -> io::Result<Option<Stop>> {
        loop {
            let sources = [signal.as_fd(), stderr, judge.channel.as_fd(), judge.bell.as_fd()];
            let pause = self.next_sample.saturating_duration_since(Instant::now());
            let [signalled, has_written, has_ordered, interrupted] = readable(sources, Some(pause))?;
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
            if has_ordered {
                judge.channel.receive::<Order>()?;
            }
            if has_ordered || interrupted {
                return Ok(Some(Stop::Asked));
            }
            if Instant::now() >= self.next_sample {
                let out_of_time = (self.start.elapsed() >= self.job.wall).then_some(Stop::Wall);
                let (stop, cost) = costed(|| self.sample());
                if let Some(stop) = stop.or(out_of_time) {
                    return Ok(Some(stop));
                }
                let cpu_left = self.job.cpu.saturating_sub(self.meter.cpu());
                let outlook = Outlook {
                    cost,
                    steady_for: self.meter.steady_for(),
                    memory_left: self.job.memory.saturating_sub(self.meter.memory_now_at_most()),
                    time_left: self.job.wall.saturating_sub(self.start.elapsed()).min(cpu_left),
                };
                self.next_sample = Instant::now() + outlook.pause();
            }
        }
    }

    fn reap(&mut self) {
        // Bounded, since a program can make orphans as fast as they are reaped.
        for _ in 0..2 * PROCESSES {
            match tree::reap() {
                Ok(Some(process)) => self.note(&process),
                rest => return self.deserted = rest.is_err(),
            }
        }
    }

    fn note(&mut self, process: &Reaped) {
        self.meter.add_reaped(process);
        if process.pid == self.first {
            self.status.get_or_insert(process.status);
        }
    }

    fn sample(&mut self) -> Option<Stop> {
        let processes = tree::descendants(PROCESSES);
        if processes.iter().map(|process| process.threads).sum::<u64>() > PROCESSES {
            return Some(Stop::Processes);
        }
        self.meter.add_sample(&processes, self.job.memory);
        if Instant::now() >= self.next_look_at_space {
            let (overflows, cost) = costed(|| self.space.overflows(self.job.writable_space, &processes));
            if overflows {
                return Some(Stop::Scratch);
            }
            self.next_look_at_space = Instant::now() + (cost * THRIFT).clamp(USUAL_PAUSE / 2, MAX_PAUSE);
        }
        self.passed_limit()
    }

    fn passed_limit(&self) -> Option<Stop> {
        let memory = (self.meter.memory() > self.job.memory).then_some(Stop::Memory);
        memory.or((self.meter.cpu() > self.job.cpu).then_some(Stop::Cpu))
    }
}
