//! A test case.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::{Convention, Source};
use crate::compare::Comparison;

#[derive(Debug, Clone, Default)]
pub struct Case {
    /// The input's path below the test data's root, without the extension.
    pub name: String,
    pub input: PathBuf,
    /// Set while the input is not in a file yet. The engine makes it in the cache, and sets `input`.
    pub recipe: Option<InputRecipe>,
    pub answer: Option<PathBuf>,
    /// Whether contestants may see it.
    pub is_sample: bool,
    /// Why it cannot be judged, naming the file. Such a case is `JE` and is never run.
    pub fault: Option<String>,
    pub settings: Arc<CaseSettings>,
}

#[derive(Debug, Clone)]
pub enum InputRecipe {
    Text(String),
    /// What a generator prints with these arguments.
    Generated {
        generator: Source,
        args: Vec<String>,
    },
    Invoked(Invocation),
}

/// A run of a generator in an empty folder, which gives an input that is not empty.
#[derive(Debug, Clone)]
pub struct Invocation {
    pub generator: Source,
    pub args: Vec<String>,
    /// The first of these that it writes is the input.
    pub files: Vec<String>,
    /// Whether the input is otherwise what it prints.
    pub may_print: bool,
    /// If it writes this file, that is the answer.
    pub answer_file: Option<String>,
    /// A YAML file that would change how the case is judged. It is not read, so it may hold only notes for people.
    pub settings_file: Option<String>,
    /// Whether the case has its input already, so that the run can add only an answer.
    pub is_input_stored: bool,
    pub retries: Retries,
}

/// The further attempts of a generator that fails, each with the next seed of 31 bits.
#[derive(Debug, Clone, Default)]
pub struct Retries {
    pub count: u32,
    /// That of the first attempt.
    pub seed: u32,
    /// With [`Self::SEED`] where the seed goes.
    pub args: Vec<String>,
}

impl Invocation {
    pub fn printing(generator: Source, args: Vec<String>) -> Self {
        Self {
            generator,
            args,
            files: Vec::new(),
            may_print: true,
            answer_file: None,
            settings_file: None,
            is_input_stored: false,
            retries: Retries::default(),
        }
    }
}

impl Retries {
    pub const SEED: &str = "{seed}";

    /// The arguments after this many failures.
    pub fn args_after(&self, failures: u32) -> Vec<String> {
        let seed = (self.seed.wrapping_add(failures) & (u32::MAX >> 1)).to_string();
        self.args.iter().map(|arg| arg.replace(Self::SEED, &seed)).collect()
    }
}

/// What the cases of a group have in common.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct CaseSettings {
    pub comparison: Comparison,
    /// For checkers and the interactor.
    pub checker_args: Vec<String>,
    /// Whether `checker_args` are testlib's options, which only a checker takes. Otherwise they are Kattis flags.
    pub has_testlib_args: bool,
    /// For every validator.
    pub validator_args: Vec<String>,
    /// For the validator of that name, ahead of `validator_args`.
    pub named_validator_args: BTreeMap<String, Vec<String>>,
    /// The names of the case's subtasks, where a validator needs them.
    pub subtasks: Vec<String>,
    /// For task-maker's validators.
    pub validator_calls: Vec<ValidatorCall>,
    /// For the submission.
    pub args: Vec<String>,
    /// A folder whose files the submission finds in its working folder.
    pub files: Option<PathBuf>,
    /// Whether the submission's stderr counts toward the output limit.
    pub limits_stderr: bool,
    /// The names of the validators that are for other cases.
    pub skipped_validators: Vec<String>,
    /// Set while the input lacks it. The engine adds it in the cache, and sets the case's `input`.
    pub input_frame: Option<InputFrame>,
}

/// The files whose content goes before and after an input.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct InputFrame {
    pub header: Option<PathBuf>,
    pub footer: Option<PathBuf>,
}

/// The file in its working folder in which a [`ValidatorCall`] finds the input.
pub const VALIDATED_FILE: &str = "tm_validation_file";

/// One run of a validator, on behalf of one subtask.
#[derive(Debug, Clone, PartialEq)]
pub struct ValidatorCall {
    /// Its name.
    pub validator: String,
    pub args: Vec<String>,
    pub env: Vec<(String, String)>,
}

impl CaseSettings {
    /// A checker of another convention would misread them: testlib takes a stray word for the name of a report.
    pub fn checker_args_for(&self, convention: Convention) -> &[String] {
        let meant = if self.has_testlib_args { Convention::Testlib } else { Convention::Kattis };
        if convention == meant { &self.checker_args } else { &[] }
    }
}
