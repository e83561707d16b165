//! The submission, the reference and the checker, built and ready to be tried on any input.

use std::sync::Arc;

use super::answers::{self, Answers, REFERENCE_FAILED};
use super::{Error, Failure, Request};
use crate::base::folders;
use crate::base::units::Limits;
use crate::engine::{
    Judge, JudgeError, Prepared, RerunHistory, Runner, Spool, Validating, Validators, WallLimit,
};
use crate::model::{Case, Problem, Rerun, Source, Verdict};
use crate::toolchain::build::Program;
use crate::workflows::generate::Generator;

/// What messages call an input that is in no file.
pub const CASE: &str = "the input";

type StartRunner = Box<dyn Fn() -> Result<Runner, JudgeError> + Sync>;

pub struct Bench<'a> {
    pub judge: &'a Judge,
    pub problem: &'a Problem,
    pub request: &'a Request,
    prepared: Prepared,
    program: Arc<Program>,
    limits: Limits,
    /// Where an interactor judges alone, there may be none.
    reference: Option<StartRunner>,
    answers: Answers,
    validators: Validators,
    case: Case,
}

/// One thread's sandboxes.
pub struct Worker<'a> {
    bench: &'a Bench<'a>,
    submission: Runner,
    reference: Option<Runner>,
    generator: Option<Generator<'a>>,
    validating: Validating,
}

pub enum Tried {
    Passed,
    /// By a validator, so the submission never saw it.
    Rejected(String),
    Failed(Box<Failure>),
}

impl<'a> Bench<'a> {
    pub fn new(judge: &'a Judge, problem: &'a Problem, request: &'a Request) -> Result<Self, Error> {
        let reference = problem.reference.clone().or_else(|| accepted_example(problem));
        if reference.is_none() && answers::need_a_reference(problem) {
            return Err(Error::NoReference);
        }
        let case = Case {
            name: CASE.into(),
            input: CASE.into(),
            settings: request.settings.clone().into(),
            ..Case::default()
        };
        let mut prepared = prepare(judge, problem, request, &case, &reference)?;
        prepared.problem.reference = reference;
        let submission = prepared.submitted(request.submission.clone());
        let program = Arc::new(judge.builder().build(&submission, problem.build_limits)?);
        let factor = judge.time_factor(problem, program.identity.language.as_deref());
        let limits = Limits { cpu: prepared.problem.limits.cpu.mul_f64(factor), ..prepared.problem.limits };
        let answers = Answers::find(judge, &prepared.problem, &prepared.rules)?;
        let reference = judge
            .reference(&prepared.problem, &answers.rules(&prepared.rules))?
            .map(|start| Box::new(start) as StartRunner);
        let validators = judge.validators(problem)?;
        Ok(Self { judge, problem, request, prepared, program, limits, reference, answers, validators, case })
    }

    pub fn worker(&self) -> Result<Worker<'_>, JudgeError> {
        Ok(Worker {
            bench: self,
            submission: Runner::start(&self.prepared.rules, self.program.clone(), self.limits)?,
            reference: self.reference.as_ref().map(|start| start()).transpose()?,
            generator: Generator::start(self.judge, self.problem)?,
            validating: Validating::default(),
        })
    }

    /// Replays an interactive failure through a relay.
    pub fn add_transcript(&self, failure: &mut Failure) {
        if let Some(evidence) = &mut failure.result.evidence
            && self.problem.interactor.is_some()
            && let Ok(mut runner) = Runner::start(&self.prepared.rules, self.program.clone(), self.limits)
        {
            let input = Spool::Memory(failure.input.clone().into());
            evidence.transcript = runner.transcript_on(&self.case, &input, &failure.expected);
        }
    }

    pub fn notices(&self) -> impl Iterator<Item = String> {
        let not_run = self.validators.not_run.iter();
        not_run.map(|(name, reason)| format!("the validator {name} was not run: {reason}"))
    }
}

impl Worker<'_> {
    /// The input with this number in the seed's stream. A declaration and a generator take turns.
    pub fn input(&mut self, number: u64) -> Result<Result<String, String>, JudgeError> {
        input(self.bench.request, self.generator.as_mut(), number)
    }

    pub fn try_input(&mut self, text: &str) -> Tried {
        self.play(text).unwrap_or_else(|fault| {
            Tried::Failed(Failure::new(Verdict::JudgeError, fault.message, text).into())
        })
    }

    fn play(&mut self, text: &str) -> Result<Tried, JudgeError> {
        let (Bench { judge, case, validators, answers, .. }, input) =
            (self.bench, Spool::Memory(text.into()));
        if let Some(objection) = validators.objection(&mut self.validating, &case.settings, &input)? {
            return Ok(Tried::Rejected(objection));
        }
        let expected = answers.make(case, &input, self.reference.as_mut())?;
        let trial = judge.run_with_reruns(&RerunHistory::default(), |wall_limit| {
            self.submission.run_on(case, &input, &expected, wall_limit)
        });
        if trial.result.verdict == Verdict::Accepted {
            return Ok(Tried::Passed);
        }
        if let Some(reference) = self.reference.as_mut().filter(|_| !answers.come_from_the_reference()) {
            let played = reference.run_on(case, &input, &expected, WallLimit::Extended).result;
            if played.verdict != Verdict::Accepted {
                let guess = match answers {
                    Answers::Empty => {
                        ", perhaps since the interactor needs an answer file; give the problem a case with one"
                    }
                    _ => "",
                };
                return Err(JudgeError::new(format!("{REFERENCE_FAILED} too{guess}: {}", played.message)));
            }
        }
        let is_marginal = trial.doubt.is_some_and(Rerun::is_about_time);
        let (result, output) = (trial.result, trial.output);
        Ok(Tried::Failed(Failure { result, input: text.to_owned(), expected, output, is_marginal }.into()))
    }
}

/// The inner error says why this number has no input. Another may.
fn input(
    request: &Request,
    generator: Option<&mut Generator>,
    number: u64,
) -> Result<Result<String, String>, JudgeError> {
    // Neighbouring seeds are not to give the same inputs, and the seed has to fit any program's `int`.
    const STRIDE: u64 = 1_000_003;
    let generate = |generator: &mut Generator, number: u64| {
        generator
            .input(request.seed.wrapping_sub(1).wrapping_mul(STRIDE).wrapping_add(number + 1) % (1 << 31))
    };
    Ok(match (&request.declaration, generator) {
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

/// A brute force is kept from the problem's own cases. But a checker's convention is told by trying it
/// on a case with an answer, so a problem that has none is lent one.
fn prepare(
    judge: &Judge,
    problem: &Problem,
    request: &Request,
    case: &Case,
    reference: &Option<Source>,
) -> Result<Prepared, Error> {
    let mut bare = Problem { reference: None, validators: Vec::new(), ..problem.clone() };
    let folder = folders::temporary("stress").map_err(JudgeError::temporary_file)?;
    let has_answer = problem.cases.iter().any(|case| case.answer.is_some() && case.fault.is_none());
    if !has_answer && problem.checkers.iter().any(|checker| checker.convention.is_none()) {
        let lent = request.replay.clone().unwrap_or_else(|| folder.path().join("first.in"));
        if request.replay.is_none() {
            let first = input(request, Generator::start(judge, problem)?.as_mut(), 0)?;
            std::fs::write(&lent, first.map_err(Error::NothingTried)?).map_err(JudgeError::temporary_file)?;
        }
        (bare.cases, bare.reference) = (vec![Case { input: lent, ..case.clone() }], reference.clone());
    }
    let prepared = judge.prepare(bare)?;
    let lent_fault = || prepared.problem.cases.first().filter(|case| case.name == CASE)?.fault.clone();
    match prepared.fault.clone().or_else(lent_fault) {
        Some(fault) => Err(JudgeError::new(fault).into()),
        None => Ok(prepared),
    }
}

/// Stands in where a package names no reference.
fn accepted_example(problem: &Problem) -> Option<Source> {
    let example = problem.examples.iter().find(|example| example.is_meant_to_be_accepted());
    example.map(|example| example.source.clone())
}
