//! How a problem's outputs are judged: by the built-in comparison, or by its own checkers.

use super::checker::{BuiltChecker, Checker, CheckerResult};
use super::{JudgeError, Spool};
use crate::base::Level;
use crate::model::{Case, CaseResult, Verdict};

/// The parts of a problem that judge a run, with its programs built.
#[derive(Clone)]
pub struct Rules {
    pub level: Level,
    pub verbatim: bool,
    pub checkers: Vec<BuiltChecker>,
    pub interactor: Option<BuiltChecker>,
    pub compares_written: bool,
    pub passes: Option<u32>,
}

impl Rules {
    /// Whether an interactor that accepts leaves the last word to a checker.
    pub fn checks_written(&self) -> bool {
        self.compares_written || !self.checkers.is_empty()
    }

    /// A case's input and answer. Only an interactor can do without an answer.
    pub fn files(&self, case: &Case) -> Result<[Spool; 2], JudgeError> {
        if let Some(fault) = &case.fault {
            return Err(JudgeError::new(fault));
        }
        let answer = match &case.answer {
            Some(path) => Spool::of_case_file(path, self.verbatim)?,
            None if self.interactor.is_some() && !self.compares_written => Spool::default(),
            None => {
                return Err(JudgeError::new(format!(
                    "{} has no answer; put one beside it, or compute it with --reference PROGRAM",
                    case.input.display()
                )));
            }
        };
        Ok([Spool::of_case_file(&case.input, self.verbatim)?, answer])
    }
}

/// Judges outputs. It keeps the problem's checkers, if there are any, ready in their sandboxes.
pub struct OutputChecker {
    checkers: Vec<Checker>,
}

impl OutputChecker {
    pub fn start(rules: &Rules) -> Result<Self, JudgeError> {
        let checkers = rules.checkers.iter().map(|built| Checker::start(built, rules.level));
        Ok(Self { checkers: checkers.collect::<Result<_, _>>()? })
    }

    /// Judges an input, answer and output under the name and settings of `case`.
    pub fn check(&mut self, case: &Case, texts: [&Spool; 3]) -> Result<CaseResult, JudgeError> {
        self.begin_case()?;
        Ok(self.check_pass(case, texts)?.0)
    }

    pub(super) fn begin_case(&self) -> Result<(), JudgeError> {
        self.checkers.iter().try_for_each(Checker::begin_case)
    }

    /// Also gives the input of the next pass, if a checker asks for one.
    pub(super) fn check_pass(
        &mut self,
        case: &Case,
        [input, answer, output]: [&Spool; 3],
    ) -> Result<(CaseResult, Option<Spool>), JudgeError> {
        if self.checkers.is_empty() {
            return Ok((compare(case, answer, output)?, None));
        }
        let mut all = CheckerResult { accepted: true, ..CheckerResult::default() };
        for checker in &mut self.checkers {
            let reply = checker.check(input, answer, output, &case.settings.checker_args)?;
            if !reply.accepted {
                return Ok(from_reply(case, "checker", reply));
            }
            all = CheckerResult {
                points: all.points.or(reply.points),
                next_input: all.next_input.or(reply.next_input),
                ..reply
            };
        }
        Ok(from_reply(case, "checker", all))
    }
}

pub(super) fn from_reply(case: &Case, role: &str, reply: CheckerResult) -> (CaseResult, Option<Spool>) {
    let silent_rejection = !reply.accepted && reply.message.is_empty();
    let message = if silent_rejection { format!("the {role} rejected the output") } else { reply.message };
    let result = CaseResult::new(&case.name, verdict(reply.accepted), message);
    (CaseResult { points: reply.points, ..result }, reply.next_input)
}

fn compare(case: &Case, answer: &Spool, output: &Spool) -> Result<CaseResult, JudgeError> {
    let (answer, output) = (answer.reader(), output.reader());
    let compared = case
        .settings
        .comparison
        .compare(answer.map_err(JudgeError::temporary_file)?, output.map_err(JudgeError::temporary_file)?)
        .map_err(|error| {
            JudgeError::new(error.to_string()).during(case.answer.as_ref().unwrap_or(&case.input).display())
        })?;
    let result = CaseResult::new(&case.name, verdict(compared.accepted), compared.message);
    Ok(CaseResult { forgiven: compared.forgiven, precision: compared.precision, ..result })
}

fn verdict(accepted: bool) -> Verdict {
    if accepted { Verdict::Accepted } else { Verdict::WrongAnswer }
}
