//! Tells a checker's convention by trying it on a case's own answer, and on nonsense.

use super::result::{self, KATTIS_ACCEPTED, KATTIS_REJECTED};
use super::{BuiltChecker, CheckerResult, SandboxedChecker, testlib};
use crate::engine::{JudgeError, Spool};
use crate::model::{CaseSettings, Checker, Convention, Points};
use crate::sandbox::{Exit, Termination};

const NONSENSE: &[u8] = b"-987654321 nonsense\n";

/// A checker, and the case that it is tried on.
struct TrialRuns<'a> {
    checker: SandboxedChecker,
    input: &'a Spool,
    answer: &'a Spool,
    nonsense: &'a Spool,
    settings: &'a CaseSettings,
}

/// A wrong guess would misjudge every submission, so a checker that contradicts the guess is refused.
pub fn detect_convention(
    built: &Checker<BuiltChecker>,
    [input, answer]: [&Spool; 2],
    settings: &CaseSettings,
) -> Result<Convention, JudgeError> {
    let nonsense = &Spool::Memory(NONSENSE.to_vec());
    let mut trials =
        TrialRuns { checker: SandboxedChecker::start(built)?, input, answer, nonsense, settings };
    let (convention, own) = trials.guess()?;
    let refusal = |flaw: String| {
        let name = convention.name();
        JudgeError::new(format!(
            "{} seems to follow the {name} convention, but {flaw}; fix it, or insist with \
             --checker-convention {name}",
            built.program.tool.title
        ))
    };
    let has_points =
        matches!(own.points, Some(Points::Absolute(some) | Points::Fraction(some)) if some > 0.0);
    if !own.accepted && (!has_points || convention == Convention::Kattis) {
        let said = own.message.lines().next().map(|line| format!(" ({line})")).unwrap_or_default();
        return Err(refusal(format!("rejects a case's own answer{said}")));
    }
    // Printing a number is a weak sign of CMS. An exit code is distrusted only if the answer file decides it.
    let passes_nonsense = trials.accepts(convention, answer, nonsense) == Some(true)
        && (convention == Convention::Cms || trials.accepts(convention, nonsense, answer) == Some(false));
    if passes_nonsense {
        let order = match convention {
            Convention::Kattis => "INPUT ANSWER FEEDBACK/ < OUTPUT",
            Convention::Testlib => "INPUT OUTPUT ANSWER",
            Convention::Cms => "INPUT ANSWER OUTPUT",
        };
        return Err(refusal(format!("accepts nonsense as the output when it is called with {order}")));
    }
    Ok(convention)
}

impl TrialRuns<'_> {
    /// Also gives what the checker makes of the answer as an output. One that exits with 0 whatever it is
    /// given has no convention: taken for a testlib one, it would accept everything.
    fn guess(&mut self) -> Result<(Convention, CheckerResult), JudgeError> {
        let (answer, nonsense) = (self.answer, self.nonsense);
        let (exit, stdout) = self.call(Convention::Kattis, answer, answer)?;
        if matches!(exit.termination, Termination::Exited(KATTIS_ACCEPTED | KATTIS_REJECTED)) {
            return Ok((Convention::Kattis, self.checker.read_result(&exit, &stdout, answer)?));
        }

        // With the answer as the output, the other two take the same arguments.
        let (exit, stdout) = self.call(Convention::Cms, answer, answer)?;
        let succeeded = exit.termination == Termination::Exited(0);
        if succeeded && stdout.lines().next().is_some_and(|line| result::number(line, "").is_ok()) {
            return Ok((Convention::Cms, self.checker.read_result(&exit, &stdout, answer)?));
        }
        if testlib::has_verdict(&exit.stderr)
            || succeeded
                && matches!(
                    self.call(Convention::Testlib, answer, nonsense)?.0.termination,
                    Termination::Exited(1..=8)
                )
        {
            self.checker.convention = Convention::Testlib;
            return Ok((Convention::Testlib, self.checker.read_result(&exit, &stdout, answer)?));
        }
        Err(self.checker.tool.error(&exit).during(
            "the checker answers in none of the Kattis, testlib and CMS conventions; fix it, or name its \
             convention with --checker-convention. Given an answer as the output",
        ))
    }

    /// `None` if it gives no verdict, as it need not on nonsense.
    fn accepts(&mut self, convention: Convention, answer: &Spool, output: &Spool) -> Option<bool> {
        let (exit, stdout) = self.call(convention, answer, output).ok()?;
        Some(self.checker.read_result(&exit, &stdout, output).ok()?.accepted)
    }

    fn call(
        &mut self,
        convention: Convention,
        answer: &Spool,
        output: &Spool,
    ) -> Result<(Exit, String), JudgeError> {
        self.checker.convention = convention;
        self.checker.begin_case()?;
        self.checker.call(self.input, answer, output, self.settings.checker_args_for(convention))
    }
}
