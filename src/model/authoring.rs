//! What a problem's setters made it with, and check it with.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::{AnswerSource, Case, Files, JurySubmission, Source};
use crate::declaration::{Declaration, Plan};

#[derive(Debug, Clone, Default)]
pub struct Authoring {
    /// Computes the answer of a case that has none.
    pub reference: Option<Source>,
    /// How an interactive problem's answers are made, if it says.
    pub answers: Option<AnswerSource>,
    pub declaration: Option<Declaration>,
    /// What `judge gen` writes besides the edge cases.
    pub plan: Plan,
    /// Prints one input, given a seed as its last argument.
    pub generator: Option<Source>,
    pub validators: Vec<Validator>,
    pub validator_tests: Vec<ValidatorTest>,
    pub jury_submissions: Vec<JurySubmission>,
    /// The answers that are text in its settings, by case name.
    pub written_answers: BTreeMap<String, String>,
    /// By case name.
    pub checksums: BTreeMap<String, Checksums>,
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
