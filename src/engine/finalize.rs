//! From a submission's cases to its score and verdict, through the package's own group scorer if it has one.

use super::{Judge, JudgeError, Prepared, started};
use crate::base::key;
use crate::model::{CaseResult, Outcome, Problem, Score, Source, Verdict};
use crate::sandbox::Input;
use crate::score;

impl Judge {
    /// An outcome with no cases yet.
    pub(super) fn blank_outcome(&self, prepared: &Prepared, submission: &str) -> Outcome {
        Outcome {
            problem: prepared.problem.name.clone(),
            submission: submission.to_owned(),
            language: None,
            sandbox: self.level,
            limits: prepared.problem.limits,
            verdict: Verdict::Skipped,
            score: Score::default(),
            compile_message: String::new(),
            fault: prepared.fault.clone(),
            cases: Vec::new(),
            notices: prepared.problem.notices.clone(),
            guesses: prepared.problem.guesses.clone(),
        }
    }

    /// The outcome of a submission that was not run at all, with the `fault` that kept it from running.
    pub fn unjudged(&self, prepared: &Prepared, submission: &str, fault: Option<String>) -> Outcome {
        let skipped =
            prepared.problem.cases.iter().map(|case| CaseResult::new(&case.name, Verdict::Skipped, ""));
        let mut outcome =
            Outcome { fault, cases: skipped.collect(), ..self.blank_outcome(prepared, submission) };
        self.finalize(&prepared.problem, &mut outcome);
        outcome
    }

    /// Sets an outcome's score and verdict from its cases.
    pub(super) fn finalize(&self, problem: &Problem, outcome: &mut Outcome) {
        let (mut built, mut scorer) = (None, None);
        let mut run_scorer = |source: &Source, args: &[String], stdin: &str| {
            let built = &*started(&mut built, || self.build_tool(&source.name(), source, problem))
                .map_err(|error| error.message)?;
            let run = || {
                let mut stdout = Vec::new();
                started(&mut scorer, || built.start())?.run_ok(
                    args,
                    Input::Bytes(stdin.as_bytes()),
                    &mut stdout,
                )?;
                Ok(String::from_utf8_lossy(&stdout).into_owned())
            };
            let key = || Some(key::of("group score", (built, args, stdin)));
            self.memo.get_or_try(key, run).map_err(|error: JudgeError| error.message)
        };
        match score::fold(problem, &mut outcome.cases, &mut run_scorer) {
            Ok(score) => outcome.score = score,
            Err(error) => outcome.fault = outcome.fault.take().or(Some(error.to_string())),
        }
        outcome.notices.extend(score::unscaled_notice(problem, &outcome.cases));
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
