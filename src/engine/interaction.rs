//! Joins a program to an interactor, and finds out which of them gave up first.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::AsFd;
use std::time::{Duration, Instant};

use super::JudgeError;
use super::checker::{Checker, CheckerResult};
use super::transcript::{Speaker, Transcript};
use super::verdict::Failure;
use crate::sandbox::{self, Command, Exit, Running, Sandbox, Stop, Termination};

/// How long an interactor may take over what the program said before it failed.
const TIME_TO_CATCH_UP: Duration = Duration::from_secs(3);
const GLANCE: Duration = Duration::from_millis(1);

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
    ) -> Result<(Option<Failure>, Option<CheckerResult>), JudgeError> {
        if failure.is_some() && !self.interactor_first {
            return if self.interactor_took_the_time() {
                let message =
                    format!("{} was still computing when the wall time ran out", interactor.tool.title());
                Err(JudgeError { message, stalled: true })
            } else {
                Ok((failure, None))
            };
        }
        let reply = interactor.interactor_reply(&self.interactor)?;
        Ok(if reply.accepted && failure.is_some() { (failure, None) } else { (None, Some(reply)) })
    }

    /// A program that floods the interactor does some work of its own. One that merely waits does not.
    fn interactor_took_the_time(&self) -> bool {
        let (program, interactor) = (self.program.usage, self.interactor.usage);
        self.program.termination == Termination::Stopped(Stop::Wall)
            && interactor.cpu > program.wall / 4
            && interactor.cpu > program.cpu * 20
    }
}

/// What the caller makes of an ending.
pub struct Judgement<'a> {
    pub program_failed: &'a dyn Fn(&Exit) -> bool,
    pub interactor_accepted: &'a dyn Fn(&Exit) -> bool,
}

/// One direction of the exchange. The judge holds the ends, so that neither program gets SIGPIPE, and the
/// interactor does not learn of the program's end before the judge has seen it.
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
pub fn run_interactive(
    program: Side,
    interactor: Side,
    judgement: &Judgement,
    transcript: Option<&Transcript>,
) -> Result<Exchange, JudgeError> {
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
        // An interactor may close its output to end the program's input, and still wait for an answer.
        drop(replies.write);

        if sandbox::readable([interactor.as_fd(), program.as_fd()], None).map_err(broken)?[0] {
            let interactor = interactor.wait()?;
            if !(judgement.interactor_accepted)(&interactor) {
                program.stop();
            }
            return Ok(Exchange { program: program.wait()?, interactor, interactor_first: true });
        }

        let program = program.wait()?;
        let mut interactor_first = false;
        let mut alone =
            InteractorDrain { interactor: &interactor, replies: &replies.read, has_hung_up: false };
        if (judgement.program_failed)(&program) {
            interactor_first = alone.ends_without_more(&questions)?;
            interactor.stop();
        } else {
            drop(questions.write);
            while !alone.has_ended(None)? {}
        }
        Ok(Exchange { program, interactor: interactor.wait()?, interactor_first })
    })
}

/// An interactor whose program has ended.
struct InteractorDrain<'a, 'b> {
    interactor: &'a Running<'b>,
    replies: &'a File,
    /// Whether it has closed its output, as it does when it exits.
    has_hung_up: bool,
}

impl InteractorDrain<'_, '_> {
    /// Whether it ends on what the failed program had said. Which of them exits first is a race, so let
    /// it catch up, then leave a newline in the pipe and see whether it asks for that too.
    fn ends_without_more(&mut self, questions: &Link) -> Result<bool, JudgeError> {
        let is_unread =
            || Ok::<_, JudgeError>(rustix::io::ioctl_fionread(&questions.read).map_err(broken)? > 0);
        let (started, mut offered) = (Instant::now(), false);
        while self.has_hung_up || started.elapsed() < TIME_TO_CATCH_UP {
            if !is_unread()? {
                if offered {
                    break;
                }
                (&questions.write).write_all(b"\n").map_err(broken)?;
                offered = true;
            }
            if self.has_ended(Some(GLANCE))? {
                return Ok(!offered || is_unread()?);
            }
        }
        Ok(false)
    }

    /// Meanwhile reads what the program no longer will, so that the interactor is not held up by a full pipe.
    fn has_ended(&mut self, timeout: Option<Duration>) -> Result<bool, JudgeError> {
        if self.has_hung_up {
            return Ok(sandbox::readable([self.interactor.as_fd()], timeout).map_err(broken)?[0]);
        }
        let [ended, is_readable] =
            sandbox::readable([self.interactor.as_fd(), self.replies.as_fd()], timeout).map_err(broken)?;
        self.has_hung_up = is_readable && self.replies.read(&mut [0; 1 << 16]).map_err(broken)? == 0;
        Ok(ended)
    }
}

fn broken(cause: impl std::fmt::Display) -> JudgeError {
    JudgeError::new(format!("cannot join the program to the interactor: {cause}"))
}
