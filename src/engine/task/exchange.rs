//! Joins a program to an interactor, and finds out which of them ended first.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::AsFd;
use std::time::{Duration, Instant};

use super::transcript::{Speaker, Transcript};
use crate::engine::JudgeError;
use crate::sandbox::{self, Command, Exit, Running, Sandbox};

/// How long an interactor may take over what the program said before it failed.
const TIME_TO_CATCH_UP: Duration = Duration::from_secs(3);
const POLL_INTERVAL: Duration = Duration::from_millis(1);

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

/// What the caller makes of each side's exit.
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
pub fn run(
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
        let mut drain =
            InteractorDrain { interactor: &interactor, replies: &replies.read, has_hung_up: false };
        if (judgement.program_failed)(&program) {
            interactor_first = drain.ends_without_more(&questions)?;
            interactor.stop();
        } else {
            drop(questions.write);
            while !drain.has_ended(None)? {}
        }
        Ok(Exchange { program, interactor: interactor.wait()?, interactor_first })
    })
}

/// Watches an interactor whose program has ended, and drains its output.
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
            if self.has_ended(Some(POLL_INTERVAL))? {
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
