//! What a problem's setters made it with, and check it with.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use super::{AnswerSource, Case, ExpectedResult, Files, InputRecipe, Invocation, JurySubmission, Source};
use crate::declaration::{Declaration, Plan};

#[derive(Debug, Clone, Default)]
pub struct Authoring {
    /// Computes the answer of a case that has none.
    pub reference: Option<Source>,
    /// By name, the cases that another program answers, or that none may answer.
    pub case_references: BTreeMap<String, Option<Source>>,
    /// How long a generator or the reference may take on one case, if the problem says.
    pub generator_time: Option<Duration>,
    /// How an interactive problem's answers are made, if it says.
    pub answers: Option<AnswerSource>,
    pub declaration: Option<Declaration>,
    /// What `judge gen` writes besides the edge cases.
    pub plan: Plan,
    /// Prints one input, given a seed as its last argument.
    pub generator: Option<Source>,
    /// The lines of the problem's generator script, and then of each subtask's.
    pub script: Vec<ScriptLine>,
    pub validators: Vec<Validator>,
    pub validator_tests: Vec<ValidatorTest>,
    pub jury_submissions: Vec<JurySubmission>,
    /// What jury submissions must earn besides their folder's verdict, by name.
    pub expected: BTreeMap<String, ExpectedResult>,
    /// The answers that are text in its settings, by case name.
    pub written_answers: BTreeMap<String, String>,
    /// The same for the outputs of validator tests.
    pub written_outputs: BTreeMap<String, String>,
    /// By case name.
    pub checksums: BTreeMap<String, Checksums>,
    /// Set by a format that has its own place for statements.
    pub statements: Option<PackageStatements>,
}

#[derive(Debug, Clone, Default)]
pub struct PackageStatements {
    /// Those in Markdown, by language.
    pub files: BTreeMap<String, PathBuf>,
    /// Those in TeX whose language has no other, as Markdown or PDF.
    pub only_in_tex: Vec<PathBuf>,
    /// By language.
    pub titles: BTreeMap<String, String>,
    /// What each `{{name}}` in them stands for.
    pub constants: BTreeMap<String, String>,
}

/// The folder in the test data that `judge gen` writes cases to.
pub const GENERATED: &str = "generated";

/// A command whose output is a case's input.
#[derive(Debug, Clone)]
pub struct ScriptLine {
    /// The name of its case, which no other line changes.
    pub case: String,
    /// As it was written.
    pub text: String,
    pub generator: Source,
    /// They may hold [`ScriptLine::SEED`].
    pub args: Vec<String>,
    pub seed: u64,
    /// `None` in the problem's own script.
    pub subtask: Option<String>,
}

impl ScriptLine {
    /// How the file name of its case starts.
    pub const CASE_PREFIX: &str = "script-";
    pub const SEED: &str = "{seed}";

    pub fn has_seed(&self) -> bool {
        self.args.iter().any(|arg| arg.contains(Self::SEED))
    }

    /// What to say if its case is outside its subtask's condition. `None` if it is in no subtask's script.
    pub fn where_fault(&self) -> Option<String> {
        let subtask = self.subtask.as_ref()?;
        Some(format!(
            "`{}` in the script of subtask {subtask} prints an input that breaks its `where`",
            self.text
        ))
    }

    pub fn recipe(&self) -> InputRecipe {
        InputRecipe::Invoked(Invocation::printing(self.generator.clone(), self.args_with(self.seed)))
    }

    pub fn args_with(&self, seed: u64) -> Vec<String> {
        self.args.iter().map(|arg| arg.replace(Self::SEED, &seed.to_string())).collect()
    }
}

/// The SHA-256, in hex, that a case's input and answer must have.
#[derive(Debug, Clone)]
pub struct Checksums {
    pub input: String,
    pub answer: String,
    /// The file that says so.
    pub origin: PathBuf,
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

/// A program that reads an input on stdin and says whether it is valid.
#[derive(Debug, Clone)]
pub struct Validator {
    pub name: String,
    pub kind: ValidatorKind,
    /// The only subtask whose cases it checks.
    pub subtask: Option<String>,
    /// Whether it runs once for each of a case's subtasks, with testlib's `--group NAME`.
    pub takes_group: bool,
}

impl Validator {
    pub fn new(name: String, kind: ValidatorKind) -> Self {
        Self { name, kind, subtask: None, takes_group: false }
    }
}

#[derive(Debug, Clone)]
pub enum ValidatorKind {
    /// Passes an input by exiting with one of these codes.
    Program { source: Source, passing: &'static [i32] },
    /// Runs once for each of a case's `validator_calls` that names it, and passes the input by exiting with 0.
    TaskMaker(Source),
    /// A script for the `checktestdata` program.
    Checktestdata(Box<Files>),
    /// One that the judge cannot run, and why.
    Unsupported(String),
}
