//! What a contestant may see of an outcome.

mod diagnostics;
#[cfg(test)]
mod tests;

use crate::model::{CaseResult, Cause, HIDDEN_FILE_HINT, Outcome, Problem, TaskType, Verdict};

/// Shown in place of a judge error's message, which may quote a secret file.
const JUDGE_ERROR: &str = "this could not be judged in full. Ask whoever graded it.";

/// What a contestant sees during a live contest. The outcome may be older than the problem's list of cases.
///
/// A grader may hold secrets, which the compiler and the program can read. So unless the jury `shows_grader_output`,
/// no text of theirs is left, not even on a sample.
pub fn for_contestant(outcome: Outcome, problem: &Problem, shows_grader_output: bool) -> Outcome {
    let is_sample = |name: &str| {
        let mut namesakes = problem.cases.iter().filter(|case| case.name == name).peekable();
        namesakes.peek().is_some() && namesakes.all(|case| case.is_sample)
    };
    // Contestants have an output-only task's inputs by name, and must know which of their outputs failed.
    let has_inputs = matches!(problem.task, TaskType::OutputOnly(_));
    let names = Vec::from_iter(outcome.cases.iter().filter(|_| has_inputs).map(|case| case.name.clone()));
    let (mut outcome, rules) = (without_secrets(outcome, |_, name| is_sample(name)), &problem.submissions);
    outcome.cases.iter_mut().zip(names).for_each(|(case, name)| case.name = name);
    if shows_grader_output || (rules.grader.is_none() && rules.include.is_none()) {
        outcome.compile_message = without_advice_on_flags(&outcome.compile_message);
        return outcome;
    }
    outcome.compile_message = match outcome.verdict {
        Verdict::CompileError => diagnostics::retell(&outcome.compile_message, &outcome.submission, rules),
        _ => String::new(),
    };
    for case in &mut outcome.cases {
        if is_sample(&case.name) {
            *case = only_verdict(&case.name, case);
        }
    }
    outcome
}

/// Removes all that reveals a case which is not open, by its index and name.
/// Every field is named, so a new one must be reviewed here.
pub fn without_secrets(outcome: Outcome, is_open: impl Fn(usize, &str) -> bool) -> Outcome {
    let fault = outcome.judge_error().map(|_| JUDGE_ERROR.to_owned());
    let mut secrets = 0;
    let case = |(index, case): (usize, CaseResult)| {
        if !is_open(index, &case.name) {
            // A name can describe the input.
            secrets += 1;
            only_verdict(&format!("secret case {secrets}"), &case)
        } else if case.verdict == Verdict::JudgeError {
            CaseResult { evidence: case.evidence, ..CaseResult::new(&case.name, case.verdict, "") }
        } else {
            CaseResult { message: case.message.replacen(HIDDEN_FILE_HINT, "", 1), ..case }
        }
    };
    Outcome {
        problem: outcome.problem,
        submission: outcome.submission,
        language: outcome.language,
        sandbox: outcome.sandbox,
        limits: outcome.limits,
        verdict: outcome.verdict,
        score: outcome.score,
        compile_message: outcome.compile_message,
        fault,
        cases: outcome.cases.into_iter().enumerate().map(case).collect(),
        guesses: Vec::new(),
        notices: Vec::new(),
    }
}

/// Keeps the verdict and the cause's fixed sentence. A program can leak what it reads even through its usage.
fn only_verdict(name: &str, case: &CaseResult) -> CaseResult {
    let cause = case.evidence.as_ref().and_then(|evidence| evidence.cause);
    CaseResult::new(name, case.verdict, cause.map_or("", Cause::sentence))
}

/// The builder's notes on its guesses name flags, which only whoever grades can give.
pub fn without_advice_on_flags(message: &str) -> String {
    let lines = message.lines().filter(|line| !line.starts_with("note: guessed that "));
    let lines = lines.map(|line| line.split("; choose with --").next().unwrap_or(line));
    Vec::from_iter(lines.map(|line| line.split(", or choose with --").next().unwrap_or(line))).join("\n")
}
