//! Searches for an input on which a submission fails, and makes it as small as it can.

mod answers;
mod keep;
mod search;
mod session;
mod shrink;

use std::path::{Path, PathBuf};
use std::time::Duration;

pub use self::keep::{folder_for_cases, save_case, save_for_replay};
use self::session::{Session, Tried};
use crate::base::text;
use crate::declaration::Declaration;
use crate::engine::{self, Judge, JudgeError, Spool};
use crate::model::{CaseResult, CaseSettings, Problem, Source, Verdict};
use crate::toolchain::build::{self, Profile};

/// What to try, and for how long.
pub struct Request {
    pub submission: Source,
    /// How the submission is built. The reference is built as always.
    pub profile: Profile,
    /// The inputs to keep to. It may be narrower than the problem's own.
    pub declaration: Option<Declaration>,
    /// How every input is judged.
    pub settings: CaseSettings,
    pub seed: u64,
    /// The search ends at whichever of these two comes first.
    pub search_time: Option<Duration>,
    /// Only different inputs that reach the submission count.
    pub max_inputs: Option<u64>,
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
    /// Whether there was no reference, so that any output passed.
    pub is_unchecked: bool,
    pub notices: Vec<String>,
    pub guesses: Vec<String>,
}

/// A `CE`, and some `JE`s, have no input.
pub struct Failure {
    pub result: CaseResult,
    pub input: String,
    pub expected: Spool,
    pub output: Spool,
    /// Whether it is a `TLE` by so little that another run might pass.
    is_marginal: bool,
    pub reference_hit_a_limit: bool,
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
    #[error(
        "nothing computes the answers that the interactor needs; give --reference PROGRAM, such as a brute force"
    )]
    NoReference,
    #[error(
        "the interactor {interactor} needs an answer file (the reference passes {case} only with it), and nothing makes one for a drawn input; give --reference PROGRAM that reads an input and prints its answer file, or have the interactor work it out from the input; --answers says how one is made"
    )]
    UnknownAnswers { interactor: String, case: String },
    #[error("no input could be tried: {0}")]
    NothingTried(String),
    #[error("{} is not a valid input: {cause}", path.display())]
    InvalidReplay { path: PathBuf, cause: String },
}

impl Failure {
    fn new(verdict: Verdict, message: String) -> Self {
        let (input, expected, output) = Default::default();
        let result = CaseResult::new(session::CASE, verdict, message);
        Self { result, input, expected, output, is_marginal: false, reference_hit_a_limit: false }
    }
}

impl From<JudgeError> for Failure {
    fn from(error: JudgeError) -> Self {
        Self::new(Verdict::JudgeError, error.message)
    }
}

/// A fault in one of the problem's own programs is no error, but a failure whose verdict is `JE`.
pub fn run(
    judge: &Judge,
    problem: &Problem,
    request: &Request,
    tell: impl Fn(Activity) + Sync,
) -> Result<Found, Error> {
    if request.declaration.is_none() && problem.authoring.generator.is_none() && request.replay.is_none() {
        return Err(Error::NoInputs);
    }
    let found = Session::new(judge, problem.clone(), request).and_then(|session| {
        let mut found = match &request.replay {
            Some(path) => replay(&session, path)?,
            None => search::run(&session, &tell)?,
        };
        if request.replay.is_none() {
            shrink::run(&session, &mut found, &tell);
        }
        found.failure.iter_mut().for_each(|failure| session.add_transcript(failure));
        found.notices.extend(session.notices());
        if let Some(generator) = problem.authoring.generator.as_ref().filter(|_| request.replay.is_none())
            && let Ok(Some(flaw)) = judge.seed_flaw(problem, generator, |step| vec![(step + 1).to_string()])
        {
            found.notices.push(format!("the generator {} {flaw}", generator.name()));
        }
        Ok(Found { guesses: session.guesses(), is_unchecked: session.is_unchecked, ..found })
    });
    let failure = match found {
        Err(Error::Build(build::Error::Compile(words))) => Failure::new(Verdict::CompileError, words),
        Err(error @ (Error::Build(_) | Error::JudgeError(_))) => {
            Failure::new(Verdict::JudgeError, error.to_string())
        }
        other => return other,
    };
    Ok(Found { failure: Some(failure), ..Found::default() })
}

fn replay(session: &Session, path: &Path) -> Result<Found, Error> {
    let invalid = |cause| Error::InvalidReplay { path: path.to_owned(), cause };
    let input =
        text::open_regular(path).and_then(text::read_clean).map_err(|cause| invalid(cause.to_string()))?;
    if let Some(declaration) = &session.request.declaration {
        declaration.validate(&input).map_err(|cause| invalid(cause.to_string()))?;
    }
    let failure = match session.worker().try_input(&input) {
        Tried::Passed => None,
        Tried::Rejected(rejection) => return Err(invalid(rejection)),
        Tried::Failed(failure) => Some(*failure),
    };
    Ok(Found { tried: 1, failure, ..Found::default() })
}
