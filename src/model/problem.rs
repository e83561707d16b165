//! A problem, whatever format it came in.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::{
    AnswerSource, Authoring, Case, CaseSettings, Files, Grader, Rounding, Scoring, Source, TaskType,
    ValidatorKind,
};
use crate::base::cache;
use crate::base::units::Limits;

#[derive(Debug, Clone, Default)]
pub struct Problem {
    /// The name of its folder.
    pub name: String,
    /// What its statement calls it.
    pub title: Option<String>,
    /// Who it is from.
    pub credit: Option<String>,
    /// The terms on which others may use it.
    pub license: Option<String>,
    /// Its own folder.
    pub root: PathBuf,
    /// The root of its test data.
    pub data: PathBuf,
    /// The real paths outside a package that it uses through links.
    pub linked: BTreeSet<PathBuf>,
    /// Set if these folders were unpacked from a zip or the binary. It keeps them from being evicted.
    pub cached_copy: Option<Arc<cache::Entry>>,
    /// Likewise for the inputs and answers that were made in the cache.
    pub leases: Vec<Arc<cache::Entry>>,

    pub task: TaskType,
    /// In the order in which they are reported.
    pub cases: Vec<Case>,
    /// What a new case would get, where the format says so apart from its cases.
    pub case_settings: CaseSettings,
    pub scoring: Scoring,
    /// For [`Scoring::Subtasks`].
    pub rounding: Option<Rounding>,
    pub policy: Policy,
    pub submissions: SubmissionRules,
    pub authoring: Authoring,

    /// For submissions.
    pub limits: Limits,
    /// Whether `limits.output` was given, and is not a default.
    pub states_output_limit: bool,
    pub timing: Timing,
    /// For checkers and the interactor, where not [`Limits::GENEROUS`].
    pub checker_limits: Option<Limits>,
    /// For input validators, likewise.
    pub validator_limits: Option<Limits>,
    /// For compiling submissions, where not the usual ones.
    pub build_limits: Option<Limits>,

    /// A file among loose cases that looks like their checker. It runs only if the user names it.
    pub unused_checker: Option<PathBuf>,
    /// Warnings about a problem that can still be judged.
    pub notices: Vec<String>,
    /// What was guessed where the problem is silent, each with the key or flag that overrides it.
    pub guesses: Vec<String>,
}

/// The points on which formats differ. The loader sets them, and the default is that of our own format.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Policy {
    pub cleaning: Cleaning,
    /// Checkers and the interactor start among the submission's files.
    pub checkers_see_submission: bool,
    /// Submissions are run even on an input that a validator rejects, as they were in its contest.
    pub trusts_inputs: bool,
    /// A checker's points mean what the scoring says. Otherwise they are a share of the case's worth.
    pub absolute_points: bool,
    /// A secret case's answer may be a hint for the checker, and not a right output.
    pub answers_may_be_hints: bool,
    /// Each folder of cases is a test group, so a case may be repeated in several.
    pub folders_are_groups: bool,
}

/// What is changed in an input or an answer as it is read. Binary data is never changed.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Cleaning {
    /// It becomes text with no BOM or UTF-16, and with LF after every line.
    #[default]
    Text = 0,
    None = 1,
    /// CRLF becomes LF, as it does for a program on Windows.
    LineEnds = 2,
}

/// How submissions are built. The fields but `languages` are those of [`Files`].
#[derive(Debug, Clone, Default)]
pub struct SubmissionRules {
    /// The only languages that are allowed. Empty allows all.
    pub languages: Vec<String>,
    pub prefer: Vec<String>,
    pub grader: Option<Grader>,
    pub defines: Vec<String>,
    pub include: Option<PathBuf>,
    pub constants: BTreeMap<String, String>,
    pub starts_with_own_files: bool,
    pub size_limit: Option<u64>,
}

#[derive(Debug, Clone, Default)]
pub struct Timing {
    /// Set while `limits.cpu` has yet to be measured from the jury submissions.
    pub inference: Option<TimeInference>,
    /// Whether nobody gave a limit, so that the default applies.
    pub is_default: bool,
    /// Why the measured limit may be too low.
    pub flaw: Option<String>,
    pub margins: TimeMargins,
    /// Scales `limits.cpu` for a language.
    pub factors: BTreeMap<String, f64>,
}

/// The limit is the slowest timed run × `TimeMargins::accepted`, rounded up.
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

impl Problem {
    pub fn add_guess(&mut self, guess: String) {
        tracing::debug!("{}: {guess}", self.name);
        self.guesses.push(guess);
    }

    /// As declared, or else as the task type implies.
    pub fn answer_source(&self) -> AnswerSource {
        match self.task.interactor() {
            None => AnswerSource::Reference,
            Some(_) if let Some(declared) = self.authoring.answers => declared,
            Some(_) if self.task.interactor_judges_alone() => AnswerSource::None,
            Some(_) => AnswerSource::Interactor,
        }
    }

    /// Otherwise an answer file is a note to the checker, and nothing that a program could print.
    pub fn answers_are_outputs(&self) -> bool {
        self.task.interactor().is_none() && self.task.max_passes().is_none()
    }

    /// Its checkers, interactor, validators, reference and generators.
    pub fn tools(&self) -> impl Iterator<Item = &Source> {
        let Authoring { validators, reference, generator, script, .. } = &self.authoring;
        let mut seen = HashSet::new();
        let validators = validators.iter().filter_map(|validator| match &validator.kind {
            ValidatorKind::Program { source, .. } | ValidatorKind::TaskMaker(source) => Some(source),
            _ => None,
        });
        self.task
            .programs()
            .map(|checker| &checker.program)
            .chain(validators)
            .chain(reference)
            .chain(generator)
            .chain(script.iter().map(|line| &line.generator))
            .filter(move |&source| seen.insert(source))
    }
}

impl SubmissionRules {
    pub fn files_at(&self, path: PathBuf) -> Files {
        let Self {
            prefer,
            grader,
            defines,
            include,
            constants,
            starts_with_own_files,
            size_limit,
            languages: _,
        } = self.clone();
        Files {
            prefer,
            grader,
            defines,
            include,
            constants,
            starts_with_own_files,
            size_limit,
            ..Files::at(path)
        }
    }
}
