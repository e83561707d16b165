//! The submission, the reference and the checker, built and ready to be tried on any input.

use super::{Error, Failure, Request, answers};
use crate::engine::{
    Generator, Judge, JudgeError, Prepared, Reference, RerunHistory, Runner, Spool, Stage, Submission,
    ValidatorSandboxes, Validators, WallLimit, checked_input, started,
};
use crate::model::{AnswerSource, Case, Cleaning, Problem, Rerun, Source, Verdict};

/// What messages call an input that is in no file.
pub const CASE: &str = "the input";
const UNCHECKED_NOTICE: &str = "there is no reference, so this compared nothing, and looked only for crashes and \
    exceeded limits; to find wrong answers, give --reference PROGRAM, such as a brute force";

pub struct Session<'a> {
    pub judge: &'a Judge,
    pub request: &'a Request,
    /// Whether there is no reference, so that only a crash or a limit fails an input.
    pub is_unchecked: bool,
    prepared: Prepared,
    submission: Submission,
    reference: Reference,
    validators: Validators,
    case: Case,
}

/// One thread's sandboxes, each started when it is first needed.
pub struct Worker<'a> {
    session: &'a Session<'a>,
    submission: Option<Runner>,
    reference: Option<Runner>,
    generator: Option<Generator>,
    validators: ValidatorSandboxes,
}

pub enum Tried {
    Passed,
    /// By a validator, so the submission never saw it.
    Rejected(String),
    Failed(Box<Failure>),
}

impl<'a> Session<'a> {
    pub fn new(judge: &'a Judge, problem: Problem, request: &'a Request) -> Result<Self, Error> {
        let program = reference_program(&problem);
        let is_unchecked = program.is_none() && answers::need_a_reference(&problem);
        // An interactor that lacks its answer could reject a right program.
        if is_unchecked && problem.task.interactor().is_some() {
            return Err(Error::NoReference);
        }
        // The problem's own cases get no answers computed, since the reference may be a brute force.
        let mut prepared = judge.prepare(problem, &[Stage::Inputs, Stage::Conventions, Stage::TimeLimit])?;
        prepared.fault.take().map_or(Ok(()), |fault| Err(JudgeError::new(fault)))?;
        let submission = judge.compile_in(request.profile, &prepared.problem, &request.submission, None)?;
        let source = answers::source(judge, &mut prepared, program.as_ref())?;
        let reference = judge.reference(&prepared.problem, program.as_ref(), source)?;
        let validators = judge.validators(&prepared.problem)?;
        let settings = request.settings.clone().into();
        let case = Case { name: CASE.into(), input: CASE.into(), settings, ..Case::default() };
        let mut session =
            Self { judge, request, is_unchecked, prepared, submission, reference, validators, case };

        // Detecting a checker's convention needs a case with an answer, so make one if the problem has none.
        if !is_unchecked && session.prepared.lacks_a_convention() {
            let mut worker = session.worker();
            let input = match &request.replay {
                Some(path) => Spool::of_case_file(path, Cleaning::Text)?,
                None => Spool::Memory(worker.input(0)?.map_err(Error::NothingTried)?.into()),
            };
            let answer = worker.answer(&input)?;
            drop(worker);
            judge.detect_conventions(&mut session.prepared, Some((&session.case, [input, answer])))?;
        }
        Ok(session)
    }

    pub fn worker(&self) -> Worker<'_> {
        let (submission, reference, generator, validators) = Default::default();
        Worker { session: self, submission, reference, generator, validators }
    }

    /// Replays an interactive failure through a relay.
    pub fn add_transcript(&self, failure: &mut Failure) {
        if let Some(evidence) = &mut failure.result.evidence
            && self.prepared.task.has_transcript()
            && let Ok(mut runner) = Runner::start(&self.prepared, &self.submission)
        {
            let input = Spool::Memory(failure.input.clone().into());
            evidence.transcript = runner.transcript(&self.case, &input, &failure.expected);
        }
    }

    pub fn notices(&self) -> impl Iterator<Item = String> {
        let not_run = self.validators.not_run.iter();
        let not_run = not_run.map(|(name, reason)| format!("the validator {name} was not run: {reason}"));
        let debug = self.submission.program.debug.as_ref().map(|debug| debug.notice.clone());
        not_run.chain(debug).chain(self.is_unchecked.then(|| UNCHECKED_NOTICE.to_owned()))
    }

    pub fn guesses(&self) -> Vec<String> {
        [&self.prepared.problem.guesses[..], &self.submission.program.guesses].concat()
    }
}

impl Worker<'_> {
    /// The input with this number in the seed's stream. A declaration and a generator take turns.
    ///
    /// The inner error says why this number has no input. Another may have one.
    pub fn input(&mut self, number: u64) -> Result<Result<String, String>, JudgeError> {
        // Neighbouring seeds must not give the same inputs, and the seed has to fit any program's `int`.
        const STRIDE: u64 = 1_000_003;
        let Session { judge, request, prepared: Prepared { problem, .. }, .. } = self.session;
        let mut generate = |source: &Source, number: u64| {
            let seed = request.seed.wrapping_sub(1).wrapping_mul(STRIDE).wrapping_add(number + 1) % (1 << 31);
            let generator = started(&mut self.generator, || judge.generator(source, problem))?;
            checked_input(problem, source, seed, generator.run(&[seed.to_string()]))
        };
        Ok(match (&request.declaration, &problem.authoring.generator) {
            (Some(declaration), Some(generator)) if number % 2 == 1 => {
                let text = generate(generator, number / 2)?;
                declaration.validate(&text).map(|_| text).map_err(|invalid| invalid.to_string())
            }
            (Some(declaration), generator) => {
                let number = if generator.is_some() { number / 2 } else { number };
                declaration.draw(request.seed, number).map_err(|error| error.to_string())
            }
            (None, Some(generator)) => Ok(generate(generator, number)?),
            (None, None) => Err(Error::NoInputs.to_string()),
        })
    }

    pub fn try_input(&mut self, text: &str) -> Tried {
        let (Session { case, validators, .. }, input) = (self.session, Spool::Memory(text.into()));
        let failure = match validators.rejection(&mut self.validators, &case.settings, &input) {
            Ok(Some(rejection)) => return Tried::Rejected(rejection),
            Ok(None) => match self.answer(&input) {
                Ok(expected) => self.judge(&input, expected).unwrap_or_else(|error| Some(error.into())),
                Err(error) => {
                    Some(Failure { reference_hit_a_limit: error.exceeded.is_some(), ..error.into() })
                }
            },
            Err(error) => Some(error.into()),
        };
        failure.map_or(Tried::Passed, |failure| {
            Tried::Failed(Failure { input: text.to_owned(), ..failure }.into())
        })
    }

    fn answer(&mut self, input: &Spool) -> Result<Spool, JudgeError> {
        let Session { reference, case, is_unchecked, .. } = self.session;
        if *is_unchecked {
            return Ok(Spool::default());
        }
        reference
            .answer(&mut self.reference, case, input)
            .map_err(|error| error.during("the reference failed"))
    }

    fn judge(&mut self, input: &Spool, expected: Spool) -> Result<Option<Failure>, JudgeError> {
        let Session { judge, prepared, submission, reference, case, is_unchecked, .. } = self.session;
        let start = if *is_unchecked { Runner::unchecked } else { Runner::start };
        let runner = started(&mut self.submission, || start(prepared, submission))?;
        let run =
            judge.run_with_reruns(&RerunHistory::default(), |wall| runner.run(case, input, &expected, wall));
        if run.result.verdict == Verdict::Accepted {
            return Ok(None);
        }
        // The answer did not come from the reference, so run it now: a failure counts only if it passes.
        if reference.has_program() && !reference.answers.runs_reference() {
            let own = reference
                .runner(&mut self.reference)?
                .run(case, input, &expected, WallLimit::Extended)
                .result;
            if own.verdict != Verdict::Accepted {
                let hint =
                    ", perhaps since the interactor needs an answer file; give the problem a case with one";
                let hint = if reference.answers == AnswerSource::None { hint } else { "" };
                let error = JudgeError::new(format!("the reference failed too{hint}: {}", own.message));
                return Ok(Some(Failure {
                    reference_hit_a_limit: own.verdict.is_over_a_limit(),
                    ..error.into()
                }));
            }
        }
        Ok(Some(Failure {
            is_marginal: run.rerun_reason.is_some_and(Rerun::is_about_time),
            result: run.result,
            expected,
            output: run.output,
            ..Failure::new(Verdict::JudgeError, String::new())
        }))
    }
}

/// A package that names no reference has an accepted jury submission stand in.
fn reference_program(Problem { authoring, .. }: &Problem) -> Option<Source> {
    let accepted = || authoring.jury_submissions.iter().find(|jury| jury.is_meant_to_be_accepted());
    authoring.reference.clone().or_else(|| Some(accepted()?.source.clone()))
}
