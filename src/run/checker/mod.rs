//! Calls a problem's own checker or interactor, in the Kattis, testlib or CMS convention.

mod crash;
pub mod desk;
mod detect;
pub mod reply;

use std::ffi::OsString;
use std::sync::Arc;

pub use detect::detect_convention;
pub use reply::Reply;

use super::{Fault, Spool, Tool};
use crate::build::Program;
use crate::problem::Convention;
use crate::sandbox::{Ending, Exit, Input, Level};
use crate::units::Limits;
use desk::Desk;

/// The file in which a testlib interactor writes for the checker.
const WRITTEN: &str = "written";

/// A checker or an interactor, ready to be started.
#[derive(Clone)]
pub struct BuiltChecker {
    pub title: String,
    pub program: Arc<Program>,
    pub convention: Convention,
    pub limits: Limits,
    /// Whether its points or score count as a share of the case. A package has rules of its own for them.
    pub points_are_shares: bool,
    /// What examples must draw from it, and so is kept when its message is cut short.
    pub sought: Vec<String>,
}

/// A checker or an interactor in a sandbox of its own, which sees one case's files and no others.
pub struct Checker {
    pub tool: Tool,
    convention: Convention,
    points_are_shares: bool,
    sought: Vec<String>,
    desk: Desk,
}

impl Checker {
    pub fn start(built: &BuiltChecker, level: Level) -> Result<Self, Fault> {
        let desk = Desk::new().map_err(Fault::temporary_file)?;
        let mut view = built.program.view();
        view.readable.push(desk.files());
        view.writable.push(desk.feedback());
        let tool = Tool::start_with_view(&built.title, built.program.clone(), level, built.limits, &view)?;
        let BuiltChecker { convention, points_are_shares, .. } = *built;
        Ok(Self { tool, convention, points_are_shares, sought: built.sought.clone(), desk })
    }

    /// Forgets the last case. Between the passes of one case, the feedback stays.
    pub fn begin_case(&self) -> Result<(), Fault> {
        self.desk.clear_feedback().map_err(Fault::temporary_file)
    }

    pub fn check(
        &mut self,
        input: &Spool,
        answer: &Spool,
        output: &Spool,
        args: &[String],
    ) -> Result<Reply, Fault> {
        let (exit, stdout) = self.call(input, answer, output, args)?;
        let reply = self.reply(&exit, &stdout, output)?;
        let mut of_answer = None;
        if self.points_are_shares && reply.score().is_some() {
            self.begin_case()?;
            let (exit, stdout) = self.call(input, answer, answer, args)?;
            let reply = self.reply(&exit, &stdout, answer);
            of_answer = reply.map_err(|fault| fault.during("scoring the case's own answer"))?.score();
        }
        self.scaled(reply, of_answer)
    }

    /// An interactor's verdict, once it has ended.
    pub fn interactor_reply(&self, exit: &Exit) -> Result<Reply, Fault> {
        self.scaled(self.reply(exit, "", &Spool::default())?, None)
    }

    fn scaled(&self, reply: Reply, of_answer: Option<f64>) -> Result<Reply, Fault> {
        if self.points_are_shares && self.convention == Convention::Kattis {
            return reply.with_score_as_share(of_answer).map_err(|fault| fault.during(self.tool.title()));
        }
        Ok(reply)
    }

    /// Gives how it ended and the start of its stdout.
    fn call(
        &mut self,
        input: &Spool,
        answer: &Spool,
        output: &Spool,
        args: &[String],
    ) -> Result<(Exit, String), Fault> {
        let (input, answer) = (self.desk.lay("input", input)?, self.desk.lay("answer", answer)?);
        let (files, stdin) = match self.convention {
            Convention::Kattis => {
                ([input, answer, self.feedback_argument()], output.as_input().map_err(Fault::temporary_file)?)
            }
            Convention::Testlib => ([input, self.desk.lay("output", output)?, answer], Input::Empty),
            Convention::Cms => ([input, answer, self.desk.lay("output", output)?], Input::Empty),
        };
        let mut stdout = Spool::default();
        let exit = self.tool.run(&self.with_args(files, args), stdin, &mut stdout)?;
        Ok((exit, stdout.excerpt()))
    }

    /// Lays out a case for an interactor, and gives its arguments.
    pub fn interactor_args(
        &self,
        input: &Spool,
        answer: &Spool,
        args: &[String],
    ) -> Result<Vec<OsString>, Fault> {
        let (input, answer) = (self.desk.lay("input", input)?, self.desk.lay("answer", answer)?);
        let files = match self.convention {
            Convention::Kattis => [input, answer, self.feedback_argument()],
            Convention::Testlib => [input, self.desk.feedback().join(WRITTEN).into(), answer],
            Convention::Cms => {
                return Err(Fault::new(
                    "CMS interactors are not supported; use the kattis or testlib convention",
                ));
            }
        };
        Ok(self.with_args(files, args))
    }

    /// The endings after which the program may run on.
    pub fn accepting_endings(&self) -> &'static [Ending] {
        match self.convention {
            Convention::Kattis => &[Ending::Exited(reply::KATTIS_ACCEPTED)],
            _ => &[
                Ending::Exited(0),
                Ending::Exited(reply::KATTIS_ACCEPTED),
                Ending::Exited(reply::TESTLIB_POINTS),
            ],
        }
    }

    /// What an interactor left for a checker to judge.
    pub fn written(&self) -> Result<Spool, Fault> {
        Ok(self.desk.take(WRITTEN)?.unwrap_or_default())
    }

    /// Reads its verdict from how it ended and what it left, when it was given `output`.
    fn reply(&self, exit: &Exit, stdout: &str, output: &Spool) -> Result<Reply, Fault> {
        let reply = match self.convention {
            Convention::Kattis => reply::kattis(exit, &self.desk, &self.sought),
            Convention::Testlib if self.points_are_shares => reply::testlib(exit, output)
                .and_then(|reply| reply.map(Reply::with_points_as_share).transpose()),
            Convention::Testlib => reply::testlib(exit, output),
            Convention::Cms => reply::cms(exit, stdout),
        };
        reply.map_err(|fault| fault.during(self.tool.title()))?.ok_or_else(|| self.tool.fault(exit))
    }

    /// Validators add a file's name straight after it, so it ends in a slash.
    fn feedback_argument(&self) -> OsString {
        self.desk.feedback().join("").into()
    }

    /// A package's flags are for a Kattis validator. testlib would take one for the name of a report.
    fn with_args(&self, files: [OsString; 3], args: &[String]) -> Vec<OsString> {
        let args = args.iter().filter(|_| self.convention == Convention::Kattis);
        files.into_iter().chain(args.map(OsString::from)).collect()
    }
}
