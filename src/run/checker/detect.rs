//! Tells a checker's convention by trying it on a case's own answer.

use super::reply::{self, KATTIS_ACCEPTED, KATTIS_REJECTED};
use super::{BuiltChecker, Checker};
use crate::problem::Convention;
use crate::run::{Fault, Spool};
use crate::sandbox::{Ending, Level};

/// How testlib starts its messages.
const TESTLIB_OPENINGS: [&str; 6] =
    ["ok", "wrong answer", "wrong output format", "points", "FAIL", "partially"];

/// Ignores `built.convention`. A checker that exits with 0 whatever it is given is refused: taken for a
/// testlib one, it would accept everything.
pub fn detect_convention(
    built: &BuiltChecker,
    level: Level,
    [input, answer]: [&Spool; 2],
    args: &[String],
) -> Result<Convention, Fault> {
    let mut checker = Checker::start(built, level)?;
    let mut call = |convention, output: &Spool| {
        checker.convention = convention;
        checker.call(input, answer, output, args)
    };
    let (as_kattis, _) = call(Convention::Kattis, answer)?;
    if matches!(as_kattis.ending, Ending::Exited(KATTIS_ACCEPTED | KATTIS_REJECTED)) {
        return Ok(Convention::Kattis);
    }

    // With the answer as the output, the other two take the same arguments.
    let (exit, stdout) = call(Convention::Testlib, answer)?;
    let succeeded = exit.ending == Ending::Exited(0);
    if succeeded && stdout.lines().next().is_some_and(|line| reply::number(line, "").is_ok()) {
        return Ok(Convention::Cms);
    }
    let said = reply::stderr(&exit);
    let speaks_testlib = TESTLIB_OPENINGS.iter().any(|opening| said.starts_with(opening));
    let nonsense = Spool::Memory(b"-987654321 nonsense\n".to_vec());
    if speaks_testlib
        || (succeeded && matches!(call(Convention::Testlib, &nonsense)?.0.ending, Ending::Exited(1..=8)))
    {
        return Ok(Convention::Testlib);
    }
    Err(checker.tool.fault(&exit).during(
        "the checker answers in none of the Kattis, testlib and CMS conventions; mend it, or name its \
         convention with --checker-convention. Given an answer as the output",
    ))
}
