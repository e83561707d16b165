//! Calls a problem's own checker or interactor, in the Kattis, testlib or CMS convention.

mod crash;
mod detect;
pub mod dirs;
mod output;
pub mod result;
mod submitted;
pub mod testlib;

use std::ffi::OsString;
use std::sync::Arc;

pub use detect::detect_convention;
pub use output::OutputChecker;
pub use result::CheckerResult;
pub use submitted::SubmittedFiles;

use super::tool::{BuiltTool, Tool};
use super::{JudgeError, Spool};
use crate::base::units::show_size;
use crate::model::{Checker, Convention};
use crate::sandbox::{Exit, Input, Termination};
use dirs::CheckerDirs;

/// The file in which a testlib interactor writes for the checker.
const WRITTEN: &str = "written";

/// A checker or an interactor, ready to be started.
#[derive(Clone)]
pub struct BuiltChecker {
    pub tool: BuiltTool,
    /// Whether its points or score count as a share of the case. A package has rules of its own for them.
    pub points_are_shares: bool,
    /// Whether its outcome is held to a threshold, and so may be above 1.
    pub gives_measures: bool,
    /// Substrings that submissions.yaml expects in its message. Truncation keeps them.
    pub expected_messages: Vec<String>,
    /// Patterns for the lines on stderr that show that it crashed.
    pub crash_reports: Vec<String>,
    /// Files that it finds in its working folder.
    pub submitted: Option<Arc<SubmittedFiles>>,
}

/// A checker or an interactor in a sandbox of its own, which sees one case's files and no others.
pub struct SandboxedChecker {
    pub tool: Tool,
    built: BuiltChecker,
    convention: Convention,
    dirs: CheckerDirs,
}

impl SandboxedChecker {
    /// A convention is unknown only if the problem has no case that can be judged.
    pub fn start(
        Checker { program: built, convention, .. }: &Checker<BuiltChecker>,
    ) -> Result<Self, JudgeError> {
        let dirs = CheckerDirs::new().map_err(JudgeError::temporary_file)?;
        let mut view = built.tool.program.view();
        view.readable.push(dirs.files());
        view.writable.push(dirs.feedback());
        let mut working_files = None;
        if let Some(submitted) = &built.submitted {
            let own = built.tool.program.command(built.tool.limits).own_files;
            submitted.write(&dirs.working(), own.as_deref()).map_err(JudgeError::temporary_file)?;
            view.readable.push(dirs.working());
            working_files = Some(dirs.working());
        }
        let mut tool = built.tool.start_with_view(view)?;
        tool.working_files = working_files;
        Ok(Self { tool, built: built.clone(), convention: convention.unwrap_or(Convention::Kattis), dirs })
    }

    /// Forgets the last case. Between the passes of one case, the feedback stays.
    pub fn begin_case(&self) -> Result<(), JudgeError> {
        self.dirs.clear_feedback().map_err(JudgeError::temporary_file)
    }

    pub fn check(
        &mut self,
        input: &Spool,
        answer: &Spool,
        output: &Spool,
        args: &[String],
    ) -> Result<CheckerResult, JudgeError> {
        let (exit, stdout) = self.call(input, answer, output, args)?;
        let reply = self.read_result(&exit, &stdout, output)?;
        // A silent exit is a rejection, unless the checker does the same to the case's own answer.
        if answer.len() > 0 && self.is_silent_rejection(&exit, &stdout) {
            let (exit, stdout) = self.call(input, answer, answer, args)?;
            if self.is_silent_rejection(&exit, &stdout) {
                return Err(self.tool.error(&exit).during("given the case's own answer as the output"));
            }
        }
        let mut of_answer = None;
        if self.built.points_are_shares && reply.score().is_some() {
            self.begin_case()?;
            let (exit, stdout) = self.call(input, answer, answer, args)?;
            let reply = self.read_result(&exit, &stdout, answer);
            of_answer = reply.map_err(|error| error.during("scoring the case's own answer"))?.score();
        }
        self.scaled(reply, of_answer)
    }

    fn is_silent_rejection(&self, exit: &Exit, stdout: &str) -> bool {
        self.convention == Convention::Testlib
            && matches!(exit.termination, Termination::Exited(1 | 2 | 4 | 8))
            && exit.stderr.trim_ascii().is_empty()
            && stdout.trim().is_empty()
    }

    /// An interactor's verdict, once it has ended.
    pub fn interactor_result(&self, exit: &Exit) -> Result<CheckerResult, JudgeError> {
        self.check_output_limit(exit, &Spool::default())?;
        self.scaled(self.read_result(exit, "", &Spool::default())?, None)
    }

    fn scaled(&self, reply: CheckerResult, of_answer: Option<f64>) -> Result<CheckerResult, JudgeError> {
        if self.built.points_are_shares && self.convention == Convention::Kattis {
            return reply.with_score_as_share(of_answer).map_err(|error| error.during(self.tool.title()));
        }
        Ok(reply)
    }

    /// Runs it, and gives how it ended and the start of its stdout.
    fn call(
        &mut self,
        input: &Spool,
        answer: &Spool,
        output: &Spool,
        args: &[String],
    ) -> Result<(Exit, String), JudgeError> {
        let (input, answer) =
            (self.dirs.write_file("input", input)?, self.dirs.write_file("answer", answer)?);
        let (files, stdin) = match self.convention {
            Convention::Kattis => (
                [input, answer, self.feedback_argument()],
                output.as_input().map_err(JudgeError::temporary_file)?,
            ),
            Convention::Testlib => ([input, self.dirs.write_file("output", output)?, answer], Input::Empty),
            Convention::Cms => ([input, answer, self.dirs.write_file("output", output)?], Input::Empty),
        };
        let mut stdout = Spool::default();
        let exit = self.tool.run(None, &with_args(files, args), stdin, &mut stdout)?;
        self.check_output_limit(&exit, &stdout)?;
        Ok((exit, stdout.excerpt()))
    }

    /// Writes a case's files for an interactor, and gives its arguments.
    pub fn interactor_args(
        &self,
        input: &Spool,
        answer: &Spool,
        args: &[String],
    ) -> Result<Vec<OsString>, JudgeError> {
        let (input, answer) =
            (self.dirs.write_file("input", input)?, self.dirs.write_file("answer", answer)?);
        let files = match self.convention {
            Convention::Kattis => [input, answer, self.feedback_argument()],
            Convention::Testlib => [input, self.dirs.feedback().join(WRITTEN).into(), answer],
            Convention::Cms => {
                return Err(JudgeError::new(
                    "CMS interactors are not supported; use the kattis or testlib convention",
                ));
            }
        };
        // testlib's interactors, unlike its checkers, take no options.
        Ok(with_args(files, if self.convention == Convention::Kattis { args } else { &[] }))
    }

    /// The terminations after which the program may run on.
    pub fn accepting_terminations(&self) -> &'static [Termination] {
        match self.convention {
            Convention::Kattis => &[Termination::Exited(result::KATTIS_ACCEPTED)],
            _ => &[
                Termination::Exited(0),
                Termination::Exited(result::KATTIS_ACCEPTED),
                Termination::Exited(result::TESTLIB_POINTS),
            ],
        }
    }

    /// What an interactor left for a checker to judge.
    pub fn written(&self) -> Result<Spool, JudgeError> {
        Ok(self.dirs.take(WRITTEN)?.unwrap_or_default())
    }

    /// Reads its verdict from how it ended and what it left, when it was given `output`.
    fn read_result(&self, exit: &Exit, stdout: &str, output: &Spool) -> Result<CheckerResult, JudgeError> {
        let BuiltChecker { points_are_shares, expected_messages, crash_reports, .. } = &self.built;
        let reply = match self.convention {
            Convention::Kattis => result::kattis(exit, &self.dirs, expected_messages),
            Convention::Testlib if crash::is_reported(crash_reports, exit, output) => {
                let remark =
                    "\nthat is taken for a crash, since it matches `crash_reports` in languages.toml";
                return Err(JudgeError::new(self.tool.error(exit).message + remark));
            }
            Convention::Testlib if *points_are_shares => result::testlib(exit)
                .and_then(|reply| reply.map(CheckerResult::with_points_as_share).transpose()),
            Convention::Testlib => result::testlib(exit),
            Convention::Cms => result::cms(exit, stdout, self.built.gives_measures),
        };
        reply.map_err(|error| error.during(self.tool.title()))?.ok_or_else(|| self.tool.error(exit))
    }

    /// Validators add a file's name straight after it, so it ends in a slash.
    fn feedback_argument(&self) -> OsString {
        self.dirs.feedback().join("").into()
    }

    /// Its output limit covers stdout, stderr and the feedback files together.
    fn check_output_limit(&self, exit: &Exit, stdout: &Spool) -> Result<(), JudgeError> {
        let printed = stdout.len() + exit.stderr.len() as u64;
        let limit = self.built.tool.limits.output;
        if printed + self.dirs.feedback_bytes() <= limit {
            return Ok(());
        }
        let (title, limit) = (self.tool.title(), show_size(limit));
        Err(JudgeError::new(format!("{title} printed and wrote more than its output limit of {limit}")))
    }
}

fn with_args(files: [OsString; 3], args: &[String]) -> Vec<OsString> {
    files.into_iter().chain(args.iter().map(OsString::from)).collect()
}
