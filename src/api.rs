//! The library's public face. All of it is a promise to users, so it is small and shows no inner type.

use std::ffi::OsString;
use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use crate::base::{Level, units};
use crate::compare::{Bound, Mode, Tolerance};
use crate::engine::{Job, Judge, Settings, Stage, Transcripts};
use crate::formats::{CheckerChoice, Overrides, given_checker};
use crate::model::{CaseResult, Outcome, Source, Verdict};
use crate::{formats, report};

/// A problem, and how to judge submissions to it. Each setting is the `judge run` flag of that name.
#[derive(Debug, Clone)]
#[must_use]
pub struct Run {
    problem: PathBuf,
    settings: Settings,
    overrides: Overrides,
    time_limit: Option<Duration>,
    memory_mib: Option<u64>,
    tolerances: [Option<f64>; 2],
}

/// What decides whether an output is right.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum Checker {
    /// Word by word, with numbers within the tolerance.
    Tokens,
    /// Only the last number counts.
    LastNumber,
    /// Only line endings and trailing whitespace are forgiven.
    Exact,
    /// A Kattis, testlib or CMS checker, as a source or an executable.
    Program(PathBuf),
    /// The answer's numbers must be the output's last.
    LastNumbers,
    /// The answer's tokens must be the output's last.
    LastTokens,
}

impl Run {
    /// Takes a folder of cases, a problem's folder, a Kattis or Polygon package, or a bundled name.
    pub fn new(problem: impl Into<PathBuf>) -> Self {
        let (settings, overrides) = Default::default();
        Self {
            problem: problem.into(),
            settings,
            overrides,
            time_limit: None,
            memory_mib: None,
            tolerances: [None; 2],
        }
    }

    /// CPU time for each case.
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.time_limit = Some(limit);
        self
    }

    /// Resident memory of all the submission's processes.
    pub fn memory_limit_mib(mut self, limit: u64) -> Self {
        self.memory_mib = Some(limit);
        self
    }

    /// Accepts a number at most this far from the answer. `1e-6` means that decimal exactly.
    pub fn abs_tol(mut self, bound: f64) -> Self {
        self.tolerances[0] = Some(bound);
        self
    }

    /// Accepts a number that is off by at most this share of the answer.
    pub fn rel_tol(mut self, bound: f64) -> Self {
        self.tolerances[1] = Some(bound);
        self
    }

    /// Replaces the problem's checker.
    pub fn checker(mut self, checker: Checker) -> Self {
        self.overrides.checker = Some(match checker {
            Checker::Tokens => CheckerChoice::BuiltIn(Mode::Tokens),
            Checker::LastNumber => CheckerChoice::BuiltIn(Mode::LastNumber),
            Checker::LastNumbers => CheckerChoice::BuiltIn(Mode::LastNumbers),
            Checker::LastTokens => CheckerChoice::BuiltIn(Mode::LastTokens),
            Checker::Exact => CheckerChoice::BuiltIn(Mode::Exact),
            Checker::Program(path) => CheckerChoice::Program(given_checker(path, None)),
        });
        self
    }

    /// A source or an executable that computes the answer of a case that has none.
    pub fn reference(mut self, program: impl Into<PathBuf>) -> Self {
        self.overrides.reference = Some(Source::at(program));
        self
    }

    /// Insists on this level. Otherwise the strongest that the host has is used.
    pub fn sandbox(mut self, level: Level) -> Self {
        self.settings.sandbox = Some(level);
        self
    }

    /// Lets programs read one more file or folder.
    pub fn expose(mut self, path: impl Into<PathBuf>) -> Self {
        self.settings.exposed.push(path.into());
        self
    }

    /// How many cases run at once.
    pub fn jobs(mut self, jobs: usize) -> Self {
        self.settings.jobs = Some(jobs);
        self
    }

    /// Judges a source file, a source folder or an executable. A failing verdict is no error.
    pub fn judge(&self, submission: impl Into<PathBuf>) -> Result<Report, Error> {
        self.judge_source(Source::at(submission)).map_err(Error)
    }

    /// Judges a command line, given as the program and then its arguments.
    pub fn judge_command(
        &self,
        words: impl IntoIterator<Item = impl Into<OsString>>,
    ) -> Result<Report, Error> {
        self.judge_source(Source::Command(words.into_iter().map(Into::into).collect())).map_err(Error)
    }

    fn judge_source(&self, source: Source) -> Result<Report, Cause> {
        let problem = formats::load(&self.problem, &self.checked_overrides()?)?;
        let mut settings = self.settings.clone();
        settings.hide(&problem);
        let judge = Judge::new(settings)?;
        let prepared = judge.prepare(problem, Stage::ALL)?;
        let job = Job { transcripts: Transcripts::FirstFailure, ..Job::new(&prepared, source) };
        Ok(Report(judge.judge_one(job, |_| {})?))
    }

    /// Holds the figures to the same bounds as the flags.
    fn checked_overrides(&self) -> Result<Overrides, Cause> {
        let [absolute, relative] =
            self.tolerances.map(|bound| bound.map(|bound| format!("{bound:e}").parse::<Bound>()).transpose());
        let (absolute, relative) = (absolute?, relative?);
        Ok(Overrides {
            time_limit: self.time_limit.map(units::check_time).transpose()?,
            memory_limit: self.memory_mib.map(units::check_mib).transpose()?,
            tolerance: (absolute.is_some() || relative.is_some()).then(|| Tolerance::new(absolute, relative)),
            host: Some(std::sync::Arc::new(self.settings.clone())),
            ..self.overrides.clone()
        })
    }
}

/// How a submission did. It displays as `judge run` prints it, with no colour.
#[derive(Debug, Clone)]
#[must_use]
pub struct Report(Outcome);

impl Report {
    /// `JE` if any case's verdict is, otherwise that of the first failing case.
    pub fn verdict(&self) -> Verdict {
        self.0.verdict
    }

    /// The points earned. A pass-fail problem gives 100 or 0.
    pub fn score(&self) -> f64 {
        self.0.score.earned
    }

    /// Infinite where the problem sets no bound.
    pub fn max_score(&self) -> f64 {
        self.0.score.max
    }

    /// Every case, in the problem's order.
    pub fn cases(&self) -> impl ExactSizeIterator<Item = Case<'_>> {
        self.0.cases.iter().map(Case)
    }

    /// Panics with the whole report, unless every case was accepted.
    #[track_caller]
    pub fn assert_accepted(&self) {
        assert!(self.verdict() == Verdict::Accepted, "the verdict is {}\n\n{self}", self.verdict());
    }
}

impl fmt::Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        anstream::adapter::strip_str(&report::text::whole(&self.0)).fmt(formatter)?;
        self.0
            .notices
            .iter()
            .chain(&self.0.guesses)
            .try_for_each(|notice| writeln!(formatter, "note: {}", crate::base::text::printable(notice)))
    }
}

/// How a submission did on one case.
#[derive(Debug, Clone, Copy)]
pub struct Case<'a>(&'a CaseResult);

impl<'a> Case<'a> {
    /// The input's path below the test data's root, without the extension.
    pub fn name(self) -> &'a str {
        &self.0.name
    }

    /// `SKIP` if it was not run.
    pub fn verdict(self) -> Verdict {
        self.0.verdict
    }

    /// Why it failed. It may quote the program's output, unescaped.
    pub fn message(self) -> &'a str {
        &self.0.message
    }

    /// The CPU time of all the program's threads and processes.
    pub fn cpu_time(self) -> Duration {
        self.0.usage.cpu
    }

    /// The peak resident memory of all the program's processes.
    pub fn memory_bytes(self) -> u64 {
        self.0.usage.memory
    }
}

type Cause = Box<dyn std::error::Error + Send + Sync>;

/// Why judging could not start, such as a problem that is not there. It names the cause and the remedy.
#[derive(thiserror::Error)]
#[error(transparent)]
pub struct Error(Cause);

/// A test that returns this error shows it with `Debug`, so that is the message too.
impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0, formatter)
    }
}
