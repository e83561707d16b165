//! A communication task, as in CMS: a manager talks to copies of the submission, each in a sandbox of its own.

use std::fs::File;
use std::io;
use std::os::fd::AsFd;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::fifos::{self, Fifos, MANAGER};
use super::{Context, Execution, Executor, waited_for};
use crate::base::{folders, text};
use crate::engine::checker::{CheckerResult, result};
use crate::engine::program_sandbox::{ProgramSandbox, WorkDir};
use crate::engine::tool::Tool;
use crate::engine::verdict::Failure;
use crate::engine::{JudgeError, OutputChecker, Spool, WallLimit};
use crate::model::{Channel, ManagerProtocol, Verdict};
use crate::sandbox::{Exit, Running, Stop, Termination};

/// How often a side that is blocked on one that has ended is freed.
const POLL_INTERVAL: Timespec = Timespec { tv_sec: 0, tv_nsec: 20_000_000 };

pub struct Communication {
    pub manager: Tool,
    pub protocol: ManagerProtocol,
    /// Whether the manager prints the outcome. Otherwise what it prints is the output.
    pub manager_judges: bool,
    /// Whether that outcome may be above 1.
    pub gives_measures: bool,
    pub checker: Option<OutputChecker>,
}

/// How all the sides ended.
struct Exchange {
    manager: Exit,
    printed: Spool,
    /// Each with whether it hung up before the manager did.
    copies: Vec<(Exit, bool)>,
}

impl Executor for Communication {
    fn begin_case(&self) -> Result<(), JudgeError> {
        self.checker.iter().try_for_each(OutputChecker::begin_case)
    }

    fn run(&mut self, sandbox: &mut ProgramSandbox, context: &Context) -> Result<Execution, JudgeError> {
        let exchange = self.exchange(sandbox, context)?;
        let (exit, failure, reply) = self.blame(&exchange, context)?;
        context.conclude(exit, exchange.printed, failure, |printed| match self.manager_judges {
            true => Ok(reply.into_result(context.case, "manager")),
            false => context.check(&mut self.checker, printed),
        })
    }
}

impl Communication {
    fn exchange(&self, sandbox: &ProgramSandbox, context: &Context) -> Result<Exchange, JudgeError> {
        let copies = self.protocol.processes;
        let mut dirs = vec![WorkDir::new(None)?];
        for _ in 0..copies {
            dirs.push(WorkDir::new(context.case.settings.files.as_deref())?);
        }
        dirs[MANAGER].write("input.txt", context.input)?;
        let (input, printed) = (File::open(dirs[MANAGER].path().join("input.txt")), folders::temp_file());
        let (input, printed) = (input.map_err(broken)?, printed.map_err(JudgeError::temporary_file)?);
        let mut fifos = Fifos::new(&Vec::from_iter(dirs.iter().map(WorkDir::path))).map_err(broken)?;

        let log = self.protocol.passes_log_file.then(|| "manager.log".to_owned());
        let mut command =
            self.manager.command(&Vec::from_iter((0..copies).flat_map(fifos::names).chain(log)));
        command.wall += context.command().wall;
        let manager = self.manager.sandbox.starting_in(&dirs[MANAGER], &mut command)?;
        let mut sides = vec![(manager, command, [input, printed.try_clone().map_err(broken)?])];
        for (copy, dir) in dirs[1..].iter().enumerate() {
            let (mut command, [up, down]) = (context.command(), fifos::names(copy));
            let paths = match self.protocol.channel {
                Channel::Fifo => {
                    command.args.extend([down.into(), up.into()]);
                    ["/dev/null".into(), "/dev/null".into()]
                }
                Channel::Std => [dir.path().join(down), dir.path().join(up)],
            };
            if copies > 1 || self.protocol.always_passes_index {
                command.args.push(copy.to_string().into());
            }
            let streams = [
                File::open(&paths[0]).map_err(broken)?,
                File::options().write(true).open(&paths[1]).map_err(broken)?,
            ];
            sides.push((sandbox.starting_in(dir, &mut command)?, command, streams));
        }

        let (mut sandboxes, starts): (Vec<_>, Vec<_>) =
            sides.into_iter().map(|(sandbox, command, streams)| (sandbox, (command, streams))).unzip();
        let mut running = Vec::new();
        for (sandbox, (command, [stdin, stdout])) in sandboxes.iter_mut().zip(starts) {
            running.push(Some(sandbox.spawn(&command, stdin.as_fd(), stdout.as_fd())?));
        }
        let read_printed = || {
            let length = printed.metadata()?.len();
            io::Seek::rewind(&mut &printed)?;
            Spool::of_file(printed.try_clone()?, length)
        };
        let mut exits = vec![None; running.len()];
        while running.iter().any(Option::is_some) {
            let ended = wait(&running, &fifos).map_err(broken)?;
            fifos.update(&ended).map_err(broken)?;
            for side in ended {
                let Some(exit) = running[side].take().map(Running::wait).transpose()? else { continue };
                let is_decided = match side {
                    MANAGER => !self
                        .reply(&exit, &read_printed().map_err(broken)?)
                        .is_ok_and(|reply| gives_credit(&reply)),
                    _ => fifos.hung_up_before_manager(side) && own_failure(&exit, context).is_some(),
                };
                // A copy that has hung up may be failing at this moment, so it is left to end by itself.
                let others = running
                    .iter()
                    .enumerate()
                    .filter(|(other, _)| is_decided && !fifos.hung_up_before_manager(*other));
                others.filter_map(|(_, other)| other.as_ref()).for_each(Running::stop);
                exits[side] = Some(exit);
            }
        }
        let mut exits = exits.into_iter().flatten();
        let manager = exits.next().ok_or_else(|| broken("the manager did not start"))?;
        let copies = exits.zip(1..).map(|(exit, side)| (exit, fifos.hung_up_before_manager(side))).collect();
        Ok(Exchange { manager, printed: read_printed().map_err(broken)?, copies })
    }

    fn reply(&self, exit: &Exit, printed: &Spool) -> Result<CheckerResult, JudgeError> {
        let reply = match exit.termination {
            Termination::Exited(0) if !self.manager_judges => {
                Some(CheckerResult { accepted: true, ..CheckerResult::default() })
            }
            _ => result::cms(exit, &printed.excerpt(), self.gives_measures)
                .map_err(|error| error.during(self.manager.title()))?,
        };
        reply.ok_or_else(|| self.manager.error(exit))
    }

    /// A copy's failure counts unless the manager had hung up first and gives nothing, and so may have caused it.
    ///
    /// The exit is that of the copy to blame, or else of the first, with the CPU time of all.
    fn blame(
        &self,
        exchange: &Exchange,
        context: &Context,
    ) -> Result<(Exit, Option<Failure>, CheckerResult), JudgeError> {
        let Exchange { manager, printed, copies } = exchange;
        let reply = self.reply(manager, printed);
        let has_credit = reply.as_ref().is_ok_and(gives_credit);
        let counts = |(exit, was_first): &&(Exit, bool)| {
            exit.termination != Termination::Stopped(Stop::Asked)
                && own_failure(exit, context).is_some_and(|(verdict, _)| {
                    *was_first || has_credit || reply.is_ok() && verdict.is_over_a_limit()
                })
        };
        let blamed = copies.iter().find(counts).map(|(exit, _)| exit);
        let mut exit = blamed
            .cloned()
            .unwrap_or_else(|| Exit { termination: Termination::Exited(0), ..copies[0].0.clone() });
        exit.usage.cpu = copies.iter().map(|(copy, _)| copy.usage.cpu).sum::<Duration>();
        exit.usage.memory = copies.iter().map(|(copy, _)| copy.usage.memory).max().unwrap_or_default();
        exit.usage.wall = copies.iter().map(|(copy, _)| copy.usage.wall).max().unwrap_or_default();
        exit.starved = exchange.held_up_for() > exit.usage.wall / 4;

        // Until then, being held up earns a second run with more wall time.
        if context.wall_limit == WallLimit::Extended && waited_for(&exit, manager) {
            return Err(self.manager.took_the_wall_time());
        }
        if let Some(failure) = context.failure(&exit).filter(|_| blamed.is_some() || reply.is_ok()) {
            return Ok((exit, Some(failure), CheckerResult::default()));
        }
        if reply.is_err() && exchange.manager_lost_its_reader() {
            let message = "it stopped reading while the manager had more to send".to_owned();
            return Ok((exit, Some((Verdict::WrongAnswer, message)), CheckerResult::default()));
        }
        Ok((exit, None, reply?))
    }
}

impl Exchange {
    /// The time that is not the submission's doing. The sides take turns, so one that waits for a processor holds up all.
    fn held_up_for(&self) -> Duration {
        let of_copies = self.copies.iter().map(|(copy, _)| copy.waited).sum::<Duration>();
        self.manager.usage.cpu + self.manager.waited + of_copies
    }

    /// Python, Java and Rust ignore SIGPIPE, and report the failed write instead.
    fn manager_lost_its_reader(&self) -> bool {
        let says_so = || text::last_lines(&self.manager.stderr).to_lowercase().contains("broken pipe");
        match self.manager.termination {
            Termination::Signalled(libc::SIGPIPE) => true,
            Termination::Exited(1..) => self.copies.iter().any(|(_, was_first)| *was_first) && says_so(),
            _ => false,
        }
    }
}

/// A copy's failure, but for having ended late. Only the whole exchange shows whose doing that is.
fn own_failure(copy: &Exit, context: &Context) -> Option<Failure> {
    context.failure(&Exit { starved: true, ..copy.clone() })
}

fn gives_credit(reply: &CheckerResult) -> bool {
    reply.accepted || reply.points.is_some()
}

/// Waits for news of a FIFO or a program, and gives the sides that have ended.
fn wait(running: &[Option<Running>], fifos: &Fifos) -> io::Result<Vec<usize>> {
    let sides = Vec::from_iter(
        running.iter().enumerate().filter_map(|(side, one)| Some((side, one.as_ref()?.as_fd()))),
    );
    let sources = sides.iter().map(|(_, source)| *source).chain([fifos.as_fd()]);
    let mut polled = Vec::from_iter(sources.map(|source| PollFd::from_borrowed_fd(source, PollFlags::IN)));
    let timeout = (sides.len() < running.len()).then_some(&POLL_INTERVAL);
    rustix::io::retry_on_intr(|| poll(&mut polled, timeout))?;
    Ok(sides
        .iter()
        .zip(&polled)
        .filter(|(_, polled)| !polled.revents().is_empty())
        .map(|((side, _), _)| *side)
        .collect())
}

fn broken(cause: impl std::fmt::Display) -> JudgeError {
    JudgeError::new(format!("cannot join the submission to the manager: {cause}"))
}
