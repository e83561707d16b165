//! Tells a checker's convention by trying it on a case's own answer, and on nonsense.

use super::result::{self, KATTIS_ACCEPTED, KATTIS_REJECTED};
use super::{BuiltChecker, Checker, CheckerResult};
use crate::base::Level;
use crate::engine::{JudgeError, Spool};
use crate::model::{Convention, Points};
use crate::sandbox::{Exit, Termination};

/// How testlib starts its messages.
const TESTLIB_OPENINGS: [&str; 6] =
    ["ok", "wrong answer", "wrong output format", "points", "FAIL", "partially"];
const NONSENSE: &[u8] = b"-987654321 nonsense\n";

/// A checker on trial, with one case.
struct ValidatorTest<'a> {
    checker: Checker,
    input: &'a Spool,
    answer: &'a Spool,
    nonsense: &'a Spool,
    args: &'a [String],
}

/// Ignores `built.convention`. A wrong guess would misjudge every submission, so a checker that does not
/// bear the guess out is refused.
pub fn detect_convention(
    built: &BuiltChecker,
    level: Level,
    [input, answer]: [&Spool; 2],
    args: &[String],
) -> Result<Convention, JudgeError> {
    let nonsense = &Spool::Memory(NONSENSE.to_vec());
    let mut probe = ValidatorTest { checker: Checker::start(built, level)?, input, answer, nonsense, args };
    let (convention, own) = probe.guess()?;
    let refusal = |doubt: String| {
        let name = convention.name();
        JudgeError::new(format!(
            "{} seems to follow the {name} convention, but {doubt}; mend it, or insist with \
             --checker-convention {name}",
            built.title
        ))
    };
    let has_points =
        matches!(own.points, Some(Points::Absolute(some) | Points::Fraction(some)) if some > 0.0);
    if !own.accepted && (!has_points || convention == Convention::Kattis) {
        let said = own.message.lines().next().map(|line| format!(" ({line})")).unwrap_or_default();
        return Err(refusal(format!("rejects a case's own answer{said}")));
    }
    // Printing a number is a weak sign of CMS. An exit code is doubted only if it follows the answer file.
    let passes_nonsense = probe.accepts(convention, answer, nonsense) == Some(true)
        && (convention == Convention::Cms || probe.accepts(convention, nonsense, answer) == Some(false));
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

impl ValidatorTest<'_> {
    /// Also gives what the checker makes of the answer as an output. One that exits with 0 whatever it is
    /// given has no convention: taken for a testlib one, it would accept everything.
    fn guess(&mut self) -> Result<(Convention, CheckerResult), JudgeError> {
        let (answer, nonsense) = (self.answer, self.nonsense);
        let (exit, stdout) = self.call(Convention::Kattis, answer, answer)?;
        if matches!(exit.termination, Termination::Exited(KATTIS_ACCEPTED | KATTIS_REJECTED)) {
            return Ok((Convention::Kattis, self.checker.reply(&exit, &stdout, answer)?));
        }

        // With the answer as the output, the other two take the same arguments.
        let (exit, stdout) = self.call(Convention::Cms, answer, answer)?;
        let succeeded = exit.termination == Termination::Exited(0);
        if succeeded && stdout.lines().next().is_some_and(|line| result::number(line, "").is_ok()) {
            return Ok((Convention::Cms, self.checker.reply(&exit, &stdout, answer)?));
        }
        let said = result::stderr(&exit);
        let speaks_testlib = TESTLIB_OPENINGS.iter().any(|opening| said.starts_with(opening));
        if speaks_testlib
            || succeeded
                && matches!(
                    self.call(Convention::Testlib, answer, nonsense)?.0.termination,
                    Termination::Exited(1..=8)
                )
        {
            self.checker.convention = Convention::Testlib;
            return Ok((Convention::Testlib, self.checker.reply(&exit, &stdout, answer)?));
        }
        Err(self.checker.tool.fault(&exit).during(
            "the checker answers in none of the Kattis, testlib and CMS conventions; mend it, or name its \
             convention with --checker-convention. Given an answer as the output",
        ))
    }

    /// `None` if it gives no verdict, as it need not on nonsense.
    fn accepts(&mut self, convention: Convention, answer: &Spool, output: &Spool) -> Option<bool> {
        let (exit, stdout) = self.call(convention, answer, output).ok()?;
        Some(self.checker.reply(&exit, &stdout, output).ok()?.accepted)
    }

    fn call(
        &mut self,
        convention: Convention,
        answer: &Spool,
        output: &Spool,
    ) -> Result<(Exit, String), JudgeError> {
        self.checker.convention = convention;
        self.checker.begin_case()?;
        self.checker.call(self.input, answer, output, self.args)
    }
}
