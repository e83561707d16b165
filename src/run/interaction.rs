//! Joins a program to an interactor, and finds out which of them gave up first.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec};

use super::Fault;
use super::checker::{Checker, Reply};
use super::ending::Failure;
use super::transcript::{Speaker, Transcript};
use crate::sandbox::{self, Command, Ending, Exit, Running, Sandbox, Stop};

/// How long an interactor may take over what the program said before it failed.
const TIME_TO_CATCH_UP: Duration = Duration::from_secs(3);
const GLANCE: Timespec = Timespec { tv_sec: 0, tv_nsec: 1_000_000 };

pub struct Side<'a> {
    pub sandbox: &'a mut Sandbox,
    pub command: &'a Command,
}

pub struct Exchange {
    pub program: Exit,
    pub interactor: Exit,
    /// Whether the interactor ended on what the program said, and not on the program's end.
    pub interactor_first: bool,
}

impl Exchange {
    /// Decides whose ending counts: the program's own `failure`, or else the interactor's reply.
    pub fn rank(
        &self,
        failure: Option<Failure>,
        interactor: &Checker,
    ) -> Result<(Option<Failure>, Option<Reply>), Fault> {
        if failure.is_some() && !self.interactor_first {
            return if self.interactor_took_the_time() {
                let message =
                    format!("{} was still computing when the wall time ran out", interactor.tool.title());
                Err(Fault { message, stalled: true })
            } else {
                Ok((failure, None))
            };
        }
        let reply = interactor.reply(&self.interactor, "")?;
        Ok(if reply.accepted && failure.is_some() { (failure, None) } else { (None, Some(reply)) })
    }

    /// A program that floods the interactor does some work of its own. One that merely waits does not.
    fn interactor_took_the_time(&self) -> bool {
        let (program, interactor) = (self.program.usage, self.interactor.usage);
        self.program.ending == Ending::Stopped(Stop::Wall)
            && interactor.cpu > program.wall / 4
            && interactor.cpu > program.cpu * 20
    }
}

/// What the caller makes of an ending.
pub struct Judgement<'a> {
    pub program_failed: &'a dyn Fn(&Exit) -> bool,
    pub interactor_accepted: &'a dyn Fn(&Exit) -> bool,
}

/// One direction of the exchange. The judge holds both ends, so that neither program learns of the
/// other's end, by end of input or SIGPIPE, before the judge has seen it.
pub struct Link {
    pub read: File,
    pub write: File,
}

impl Link {
    pub fn new() -> io::Result<Self> {
        let (read, write) = sandbox::pipe()?;
        Ok(Self { read: read.into(), write: write.into() })
    }
}

/// The programs are joined directly, unless a `transcript` is wanted.
pub fn converse(
    program: Side,
    interactor: Side,
    judgement: &Judgement,
    transcript: Option<&Transcript>,
) -> Result<Exchange, Fault> {
    std::thread::scope(|scope| {
        let link = |speaker| match transcript {
            Some(transcript) => transcript.relay(scope, speaker),
            None => Link::new(),
        };
        let (questions, replies) =
            (link(Speaker::Program).map_err(broken)?, link(Speaker::Interactor).map_err(broken)?);
        let interactor =
            interactor.sandbox.spawn(interactor.command, questions.read.as_fd(), replies.write.as_fd())?;
        let program =
            program.sandbox.spawn(program.command, replies.read.as_fd(), questions.write.as_fd())?;

        if ready([interactor.as_fd(), program.as_fd()], None)?[0] {
            let interactor = interactor.wait()?;
            if !(judgement.interactor_accepted)(&interactor) {
                program.stop();
            }
            drop(replies.write);
            return Ok(Exchange { program: program.wait()?, interactor, interactor_first: true });
        }

        let program = program.wait()?;
        let mut interactor_first = false;
        if (judgement.program_failed)(&program) {
            interactor_first = ends_without_more(&interactor, &questions, &replies.read)?;
            interactor.stop();
        } else {
            drop(questions.write);
            while !has_ended(&interactor, &replies.read, None)? {}
        }
        Ok(Exchange { program, interactor: interactor.wait()?, interactor_first })
    })
}

/// Whether the interactor ends on what the failed program had said. Which of them exits first is a race,
/// so let the interactor catch up, then leave a newline in the pipe and see whether it asks for that too.
fn ends_without_more(interactor: &Running, questions: &Link, replies: &File) -> Result<bool, Fault> {
    let is_unread = || Ok::<_, Fault>(rustix::io::ioctl_fionread(&questions.read).map_err(broken)? > 0);
    let (started, mut offered) = (Instant::now(), false);
    while started.elapsed() < TIME_TO_CATCH_UP {
        if !is_unread()? {
            if offered {
                break;
            }
            (&questions.write).write_all(b"\n").map_err(broken)?;
            offered = true;
        }
        if has_ended(interactor, replies, Some(GLANCE))? {
            return Ok(!offered || is_unread()?);
        }
    }
    Ok(false)
}

/// Meanwhile reads what the program no longer will, so that the interactor is not held up by a full pipe.
fn has_ended(interactor: &Running, mut replies: &File, timeout: Option<Timespec>) -> Result<bool, Fault> {
    let [ended, has_written] = ready([interactor.as_fd(), replies.as_fd()], timeout)?;
    if has_written {
        _ = replies.read(&mut [0; 1 << 16]).map_err(broken)?;
    }
    Ok(ended)
}

/// Waits until one is readable, and says which are.
fn ready(descriptors: [BorrowedFd; 2], timeout: Option<Timespec>) -> Result<[bool; 2], Fault> {
    let mut polled = descriptors.each_ref().map(|descriptor| PollFd::new(descriptor, PollFlags::IN));
    rustix::io::retry_on_intr(|| rustix::event::poll(&mut polled, timeout.as_ref())).map_err(broken)?;
    Ok(polled.map(|polled| !polled.revents().is_empty()))
}

fn broken(cause: impl std::fmt::Display) -> Fault {
    Fault::new(format!("cannot join the program to the interactor: {cause}"))
}
