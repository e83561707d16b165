//! From a submission's cases to its score and verdict, through the problem's own grader if it has one.

use super::{Judge, Prepared};
use crate::engine::{JudgeError, Tool};
use crate::model::{Outcome, Source, Verdict};
use crate::sandbox::Input;
use crate::score;

impl Judge {
    /// Sets an outcome's score and verdict from its cases.
    pub fn score(&self, prepared: &Prepared, outcome: &mut Outcome) {
        let mut started: Option<Tool> = None;
        let mut grade = |source: &Source, args: &[String], stdin: &str| {
            let grader = match &mut started {
                Some(grader) => grader,
                None => started.insert(self.tool(&source.name(), source, &prepared.problem)?),
            };
            let mut stdout = Vec::new();
            grader.run_ok(args, Input::Bytes(stdin.as_bytes()), &mut stdout)?;
            Ok::<_, JudgeError>(String::from_utf8_lossy(&stdout).into_owned())
        };
        let mut grader = |source: &Source, args: &[String], stdin: &str| {
            grade(source, args, stdin).map_err(|fault| fault.message)
        };
        match score::fold(&prepared.problem, &mut outcome.cases, &mut grader) {
            Ok(score) => outcome.score = score,
            Err(error) => outcome.fault = outcome.fault.take().or(Some(error.to_string())),
        }
        let notice = score::unscaled_notice(&prepared.problem, &outcome.cases);
        outcome.notices.extend(notice.filter(|notice| !outcome.notices.contains(notice)));
        if outcome.fault.is_some() {
            outcome.verdict = Verdict::JudgeError;
        } else if outcome.verdict != Verdict::CompileError {
            outcome.verdict = Verdict::of_all(outcome.cases.iter().map(|case| case.verdict));
        }
        if matches!(outcome.verdict, Verdict::JudgeError | Verdict::CompileError) {
            outcome.score.package_verdict = outcome.score.package_verdict.map(|_| outcome.verdict);
        }
    }
}
