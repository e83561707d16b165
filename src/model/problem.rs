//! A problem, whatever format it came in.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::{JurySubmission, Scoring};
use crate::base::cache;
use crate::base::units::Limits;
use crate::compare::Comparison;
use crate::declaration::{Declaration, Plan};
use crate::model::{Files, Source};

#[derive(Debug, Clone, Default)]
pub struct Problem {
    /// The name of its folder.
    pub name: String,
    /// What its statement calls it.
    pub title: Option<String>,
    /// Who it is from.
    pub credit: Option<String>,
    /// Its own folder.
    pub root: PathBuf,
    /// The root of its test data.
    pub data: PathBuf,
    /// Set if these folders were unpacked from a zip or the binary. It keeps them from being evicted.
    pub cached_copy: Option<Arc<cache::Entry>>,
    /// Whether another judge's rules hold for it. Its cases are then used byte for byte and taken as valid,
    /// its checkers' points mean what its scoring says, and its answers may be mere hints.
    pub is_package: bool,
    /// In the order in which they are reported.
    pub cases: Vec<Case>,
    /// What a new case would get, where the format says so apart from its cases.
    pub case_settings: CaseSettings,
    pub scoring: Scoring,

    /// For submissions.
    pub limits: Limits,
    /// Set when `limits.cpu` is not given and has to be measured from the examples.
    pub time_inference: Option<TimeInference>,
    pub time_margins: TimeMargins,
    /// Scales `limits.cpu` for a language.
    pub time_factors: BTreeMap<String, f64>,
    /// For checkers, validators, generators and the reference, where not [`Limits::GENEROUS`].
    pub tool_limits: Option<Limits>,
    /// For compilers, where not the usual ones.
    pub build_limits: Option<Limits>,
    /// What every submission is built with. Its `path` is not used.
    pub submission_defaults: Files,
    /// The only languages that a submission may be in. Empty allows all.
    pub languages: Vec<String>,

    /// Every one must accept. With none, and no interactor, each case's `comparison` decides.
    pub checkers: Vec<Checker>,
    /// A file among loose cases that looks like their checker. It runs only if the user names it.
    pub unused_checker: Option<PathBuf>,
    /// A Kattis interactor gives the verdict itself. What a testlib one writes goes on to `checkers`.
    pub interactor: Option<Checker>,
    /// Whether a built-in checker was asked for, and is not just the default.
    pub names_comparison: bool,
    /// The most runs that a checker may ask for on one case. `None` unless the problem is multi-pass.
    pub passes: Option<u32>,

    /// Computes the answer of a case that has none.
    pub reference: Option<Source>,
    pub declaration: Option<Declaration>,
    /// What `judge gen` writes besides the edge cases.
    pub plan: Plan,
    pub validators: Vec<Validator>,
    /// Prints one input, given a seed as its last argument.
    pub generator: Option<Source>,
    pub examples: Vec<JurySubmission>,
    pub probes: Vec<ValidatorTest>,
    /// What the user should hear of the problem, though it can be judged.
    pub notices: Vec<String>,
}

impl Problem {
    /// Whether what a testlib interactor writes goes on to each case's `comparison`.
    pub fn compares_written(&self) -> bool {
        self.names_comparison && self.has_testlib_interactor()
    }

    pub fn has_testlib_interactor(&self) -> bool {
        self.interactor.as_ref().is_some_and(|it| it.convention_as_interactor() == Convention::Testlib)
    }

    /// Whether an interactor gives the verdict, and nothing checks what it writes.
    pub fn interactor_judges_alone(&self) -> bool {
        self.interactor.is_some() && self.checkers.is_empty() && !self.compares_written()
    }

    /// Whether each case's `comparison` has a say.
    pub fn compares(&self) -> bool {
        self.checkers.is_empty() && !self.interactor_judges_alone()
    }
}

#[derive(Debug, Clone, Default)]
pub struct Case {
    /// The input's path below the test data's root, without the ending.
    pub name: String,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
    /// Whether contestants may see it.
    pub is_sample: bool,
    /// Why it cannot be judged, naming the file. Such a case is `JE` and is never run.
    pub fault: Option<String>,
    pub settings: Arc<CaseSettings>,
}

/// What the cases of a group have in common.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct CaseSettings {
    pub comparison: Comparison,
    /// For checkers and the interactor.
    pub checker_args: Vec<String>,
    /// For every validator.
    pub validator_args: Vec<String>,
    /// For the validator of that name, ahead of `validator_args`.
    pub named_validator_args: BTreeMap<String, Vec<String>>,
    /// For the submission.
    pub args: Vec<String>,
    /// A folder whose files the submission finds in its working folder.
    pub files: Option<PathBuf>,
}

/// A case that tests the problem's own programs. No submission is run on it.
#[derive(Debug, Clone)]
pub struct ValidatorTest {
    pub case: Case,
    pub kind: ValidatorTestKind,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ValidatorTestKind {
    /// Some validator must reject the input.
    InvalidInput,
    /// The input is valid, and this output must be rejected.
    InvalidOutput(PathBuf),
    /// The input is valid, and this output must be accepted.
    ValidOutput(PathBuf),
}

/// A checker or an interactor.
#[derive(Debug, Clone)]
pub struct Checker {
    pub source: Source,
    /// `None` leaves it to be told from the program.
    pub convention: Option<Convention>,
}

impl Checker {
    /// An interactor cannot be tried alone, so this looks for testlib's header, or one of its messages.
    pub fn convention_as_interactor(&self) -> Convention {
        const SIGNS: [&[u8]; 2] = [b"testlib.h", b"<input-file> <output-file>"];
        let has_sign = |bytes: Vec<u8>| SIGNS.iter().any(|sign| memchr::memmem::find(&bytes, sign).is_some());
        self.convention.unwrap_or_else(|| match &self.source {
            Source::Files(files) if std::fs::read(&files.path).is_ok_and(has_sign) => Convention::Testlib,
            _ => Convention::Kattis,
        })
    }
}

/// How a checker takes its files and gives its verdict.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Convention {
    /// `INPUT ANSWER FEEDBACK/ < OUTPUT`, exiting 42 or 43
    Kattis,
    /// `INPUT OUTPUT ANSWER`, exiting 0 or 1
    Testlib,
    /// `INPUT ANSWER OUTPUT`, printing a fraction
    Cms,
}

impl Convention {
    pub fn name(self) -> &'static str {
        match self {
            Self::Kattis => "kattis",
            Self::Testlib => "testlib",
            Self::Cms => "cms",
        }
    }
}

/// A program that reads an input on stdin and says whether it is valid.
#[derive(Debug, Clone)]
pub struct Validator {
    pub name: String,
    pub kind: ValidatorKind,
}

#[derive(Debug, Clone)]
pub enum ValidatorKind {
    /// Passes an input by exiting with one of these codes.
    Program { source: Source, passing: &'static [i32] },
    /// A script for the `checktestdata` program.
    Checktestdata(Files),
    /// One that the judge cannot run, and why.
    Unsupported(String),
}

/// The limit is the slowest case of the timing examples × `TimeMargins::accepted`, rounded up.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct TimeInference {
    /// The limit is a multiple of this.
    pub resolution: Duration,
}

/// The room that a sound time limit leaves on each side.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct TimeMargins {
    /// The limit is at least this many times the slowest accepted run.
    pub accepted: f64,
    /// A submission meant to be too slow takes at least this many times the limit.
    pub too_slow: f64,
}

impl Default for TimeMargins {
    fn default() -> Self {
        Self { accepted: 2.0, too_slow: 1.5 }
    }
}
