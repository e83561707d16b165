//! Searches for an input on which a submission fails, and makes it as small as it can.

mod answers;
mod bench;
mod keep;
mod search;
mod shrink;

use std::path::{Path, PathBuf};
use std::time::Duration;

pub use self::answers::REFERENCE_FAILED;
use self::bench::{Bench, Tried};
pub use self::keep::{folder_for_cases, save_case, save_for_replay};
use crate::base::text;
use crate::declaration::Declaration;
use crate::engine::{self, Judge, JudgeError, Spool};
use crate::model::{CaseResult, CaseSettings, Problem, Source, Verdict};
use crate::toolchain::build;

/// What to try, and for how long.
pub struct Request {
    pub submission: Source,
    /// The inputs to keep to. It may be narrower than the problem's own.
    pub declaration: Option<Declaration>,
    /// How every input is judged.
    pub settings: CaseSettings,
    pub seed: u64,
    /// The search ends at whichever of these two comes first.
    pub search_time: Option<Duration>,
    /// Only different inputs that reach the submission count.
    pub most_inputs: Option<u64>,
    pub shrink_time: Duration,
    /// An input to try in place of a search.
    pub replay: Option<PathBuf>,
}

#[derive(Default)]
pub struct Found {
    /// How many different inputs the search tried, up to the first that failed.
    pub tried: usize,
    pub failure: Option<Failure>,
    /// How many more were tried in making the failure smaller.
    pub shrink_tries: usize,
    pub notices: Vec<String>,
}

/// A `CE`, and some `JE`s, have no input.
pub struct Failure {
    pub result: CaseResult,
    pub input: String,
    pub expected: Spool,
    pub output: Spool,
    /// Whether it is a `TLE` by so little that another run might pass.
    is_marginal: bool,
}

/// What is going on, for a progress bar.
pub enum Activity {
    Searching { tried: usize },
    Shrinking { verdict: Verdict, bytes: usize },
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Judge(#[from] engine::Error),
    #[error(transparent)]
    Build(#[from] build::Error),
    #[error(transparent)]
    JudgeError(#[from] JudgeError),
    #[error(
        "nothing says what an input looks like; give --input DECLARATION or --generator PROGRAM, or put one in problem.toml"
    )]
    NoInputs,
    #[error("nothing computes the answers; give --reference PROGRAM, such as a brute force")]
    NoReference,
    #[error(
        "{interactor} needs an answer file (the reference passes {case} only with it), and nothing makes one for a drawn input; give --reference PROGRAM that reads an input and prints its answer file, or have the interactor work it out from the input"
    )]
    UnknownAnswers { interactor: String, case: String },
    #[error("no input could be tried: {0}")]
    NothingTried(String),
    #[error("{} is not a valid input: {cause}", path.display())]
    InvalidReplay { path: PathBuf, cause: String },
}

impl Failure {
    fn new(verdict: Verdict, message: String, input: &str) -> Self {
        let (result, input) = (CaseResult::new(bench::CASE, verdict, message), input.to_owned());
        Self { result, input, expected: Spool::default(), output: Spool::default(), is_marginal: false }
    }
}

/// A fault in one of the problem's own programs is no error, but a failure whose verdict is `JE`.
pub fn run(
    judge: &Judge,
    problem: &Problem,
    request: &Request,
    tell: impl Fn(Activity) + Sync,
) -> Result<Found, Error> {
    if request.declaration.is_none() && problem.generator.is_none() && request.replay.is_none() {
        return Err(Error::NoInputs);
    }
    let found = Bench::new(judge, problem, request).and_then(|bench| {
        let mut found = match &request.replay {
            Some(path) => replay(&bench, path)?,
            None => search::run(&bench, &tell)?,
        };
        if request.replay.is_none() {
            shrink::run(&bench, &mut found, &tell);
        }
        found.failure.iter_mut().for_each(|failure| bench.add_transcript(failure));
        found.notices.extend(bench.notices());
        Ok(found)
    });
    let failure = match found {
        Err(Error::Build(build::Error::Compile(words))) => Failure::new(Verdict::CompileError, words, ""),
        Err(error @ (Error::Build(_) | Error::JudgeError(_))) => {
            Failure::new(Verdict::JudgeError, error.to_string(), "")
        }
        other => return other,
    };
    Ok(Found { failure: Some(failure), ..Found::default() })
}

fn replay(bench: &Bench, path: &Path) -> Result<Found, Error> {
    let invalid = |cause| Error::InvalidReplay { path: path.to_owned(), cause };
    let input =
        text::open_regular(path).and_then(text::read_clean).map_err(|cause| invalid(cause.to_string()))?;
    if let Some(declaration) = &bench.request.declaration {
        declaration.validate(&input).map_err(|cause| invalid(cause.to_string()))?;
    }
    let failure = match bench.worker()?.try_input(&input) {
        Tried::Passed => None,
        Tried::Rejected(objection) => return Err(invalid(objection)),
        Tried::Failed(failure) => Some(*failure),
    };
    Ok(Found { tried: 1, failure, ..Found::default() })
}
