//! An interactive task: the submission talks to an interactor, and the side that failed first is blamed.

use super::exchange::{self, Exchange, Judgement, Side};
use super::{Context, Execution, Executor, waited_for};
use crate::engine::checker::{CheckerResult, SandboxedChecker};
use crate::engine::program_sandbox::ProgramSandbox;
use crate::engine::verdict::Failure;
use crate::engine::{JudgeError, OutputChecker};
use crate::model::{CaseResult, Points, Verdict};
use crate::sandbox::{Exit, Stop, Termination};

const FLUSH_HINT: &str = "if it waits for a reply, flush the output after each line";

pub struct Interactive {
    pub interactor: SandboxedChecker,
    /// Checks what an interactor that accepts has written. With none, the interactor judges alone.
    pub checker: Option<OutputChecker>,
}

impl Executor for Interactive {
    fn begin_case(&self) -> Result<(), JudgeError> {
        self.checker.iter().try_for_each(OutputChecker::begin_case)?;
        self.interactor.begin_case()
    }

    fn run(&mut self, sandbox: &mut ProgramSandbox, context: &Context) -> Result<Execution, JudgeError> {
        let Context { case, input, answer, .. } = *context;
        let exchange = self.exchange(sandbox, context)?;
        let (failure, reply) = self.blame(&exchange, context.failure(&exchange.program))?;
        let exit =
            Exit { starved: exchange.program.starved || exchange.interactor.starved, ..exchange.program };
        context.conclude(exit, self.interactor.written()?, failure, |written| match &mut self.checker {
            Some(checker) if reply.accepted => checker.check_pass(case, [input, answer, written]),
            // An interactor that gives points and writes nothing has left nothing to check.
            Some(checker) if reply.points.is_some() && written.len() > 0 => {
                let (checked, _) = checker.check_pass(case, [input, answer, written])?;
                Ok((worse(reply.into_result(case, "interactor").0, checked)?, None))
            }
            _ => Ok(reply.into_result(case, "interactor")),
        })
    }
}

impl Interactive {
    fn exchange(&mut self, sandbox: &mut ProgramSandbox, context: &Context) -> Result<Exchange, JudgeError> {
        let (Context { case, input, answer, transcript, .. }, command) = (*context, context.command());
        let args = self.interactor.interactor_args(input, answer, &case.settings.checker_args)?;
        let mut of_interactor = self.interactor.tool.command(&args);
        of_interactor.wall += command.wall;
        let accepting = self.interactor.accepting_terminations();
        let judgement = Judgement {
            program_failed: &|exit| context.failure(exit).is_some(),
            interactor_accepted: &|exit| accepting.contains(&exit.termination),
        };
        sandbox.with_case_files(case.settings.files.as_deref(), command, |sandbox, command| {
            let program = Side { sandbox, command };
            self.interactor.tool.sandbox.with_case_files(None, of_interactor, |sandbox, command| {
                exchange::run(program, Side { sandbox, command }, &judgement, transcript)
            })
        })
    }

    /// The program's own `failure` counts, unless the interactor rejected it first.
    fn blame(
        &self,
        exchange: &Exchange,
        failure: Option<Failure>,
    ) -> Result<(Option<Failure>, CheckerResult), JudgeError> {
        if failure.is_none() || exchange.interactor_first {
            let reply = self.interactor.interactor_result(&exchange.interactor)?;
            return Ok((failure.filter(|_| reply.accepted), reply));
        }
        if waited_for(&exchange.program, &exchange.interactor) {
            return Err(self.interactor.tool.took_the_wall_time());
        }
        let program = &exchange.program;
        let is_idle = program.termination == Termination::Stopped(Stop::Wall) && !program.starved;
        let failure = failure.map(|(verdict, message)| match verdict {
            Verdict::TimeLimit if is_idle => (verdict, format!("{message}; {FLUSH_HINT}")),
            _ => (verdict, message),
        });
        Ok((failure, CheckerResult::default()))
    }
}

/// An interactor's points stand only as far as the checker agrees.
fn worse(of_interactor: CaseResult, of_checker: CaseResult) -> Result<CaseResult, JudgeError> {
    let checker_decides = match (of_interactor.points, of_checker.points) {
        (_, None) => of_checker.verdict != Verdict::Accepted,
        (Some(Points::Absolute(given)), Some(Points::Absolute(checked)))
        | (Some(Points::Fraction(given)), Some(Points::Fraction(checked))) => checked < given,
        _ => return Err(JudgeError::new("the interactor and the checker give points on different scales")),
    };
    Ok(if checker_decides { of_checker } else { of_interactor })
}
