//! Checks an output: by the built-in comparison, or by the problem's own checkers.

use super::{BuiltChecker, CheckerResult, SandboxedChecker};
use crate::engine::{JudgeError, Spool};
use crate::model::{Case, CaseResult, TaskType, Verdict};

/// Keeps the problem's checkers, if there are any, ready in their sandboxes.
pub struct OutputChecker {
    checkers: Vec<SandboxedChecker>,
}

impl OutputChecker {
    pub fn start(task: &TaskType<BuiltChecker>) -> Result<Self, JudgeError> {
        Ok(Self { checkers: task.checkers().iter().map(SandboxedChecker::start).collect::<Result<_, _>>()? })
    }

    /// Judges an input, answer and output under the name and settings of `case`.
    pub fn check(&mut self, case: &Case, texts: [&Spool; 3]) -> Result<CaseResult, JudgeError> {
        self.begin_case()?;
        Ok(self.check_pass(case, texts)?.0)
    }

    pub(in crate::engine) fn begin_case(&self) -> Result<(), JudgeError> {
        self.checkers.iter().try_for_each(SandboxedChecker::begin_case)
    }

    /// Also gives the input of the next pass, if a checker asks for one.
    pub(in crate::engine) fn check_pass(
        &mut self,
        case: &Case,
        [input, answer, output]: [&Spool; 3],
    ) -> Result<(CaseResult, Option<Spool>), JudgeError> {
        if self.checkers.is_empty() {
            return Ok((compare(case, answer, output)?, None));
        }
        let mut all = CheckerResult::default();
        for checker in &mut self.checkers {
            let args = case.settings.checker_args_for(checker.convention);
            let one = checker.check(input, answer, output, args)?;
            if !one.accepted {
                return Ok(one.into_result(case, "checker"));
            }
            all = CheckerResult {
                points: all.points.or(one.points),
                next_input: all.next_input.or(one.next_input),
                ..one
            };
        }
        Ok(all.into_result(case, "checker"))
    }
}

impl CheckerResult {
    /// The case's result, and the input of the next pass if there is one.
    pub fn into_result(self, case: &Case, role: &str) -> (CaseResult, Option<Spool>) {
        let is_silent = !self.accepted && self.message.is_empty();
        let message = if is_silent { format!("the {role} rejected the output") } else { self.message };
        let result = CaseResult::new(&case.name, verdict(self.accepted), message);
        (CaseResult { points: self.points, ..result }, self.next_input)
    }
}

fn compare(case: &Case, answer: &Spool, output: &Spool) -> Result<CaseResult, JudgeError> {
    let [answer, output] = [answer, output].map(|text| text.reader().map_err(JudgeError::temporary_file));
    let compared = case.settings.comparison.compare(answer?, output?).map_err(|error| {
        JudgeError::new(error.to_string()).during(case.answer.as_ref().unwrap_or(&case.input).display())
    })?;
    let result = CaseResult::new(&case.name, verdict(compared.accepted), compared.message);
    Ok(CaseResult {
        forgiven: compared.forgiven,
        precision: compared.precision,
        difference: compared.difference,
        ..result
    })
}

fn verdict(accepted: bool) -> Verdict {
    if accepted { Verdict::Accepted } else { Verdict::WrongAnswer }
}
