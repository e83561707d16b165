//! An outcome as the `results.json` of a Gradescope autograder, which the student reads.

use std::fmt::Write as _;
use std::io::{self, Write};

use serde::Serialize;

use super::json::Number;
use super::meaning;
use super::secrecy::without_secrets;
use super::text::{details, out_of};
use crate::base::text::{printable, printable_line};
use crate::model::{CaseResult, Outcome, Problem, Verdict};

/// Any other format is rendered as markup, and the output holds a program's text.
const TEXT: &str = "text";

#[derive(Serialize)]
struct Results {
    /// Left out after a judge error, so that Gradescope reports a failed autograder and not a 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<Number>,
    output: String,
    output_format: &'static str,
    /// The judge's own messages may quote a secret case.
    stdout_visibility: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    tests: Option<Vec<Test>>,
}

#[derive(Serialize)]
struct Test {
    name: String,
    name_format: &'static str,
    status: &'static str,
    output: String,
    output_format: &'static str,
}

pub fn write(outcome: &Outcome, problem: &Problem, out: &mut dyn Write) -> io::Result<()> {
    let is_sample = |index: usize, name: &str| {
        problem.cases.get(index).is_some_and(|case| case.is_sample && case.name == name)
    };
    let outcome = without_secrets(outcome.clone(), is_sample);
    let is_complete = outcome.verdict != Verdict::JudgeError;
    let cases = outcome.cases.iter().filter(|case| case.verdict != Verdict::Skipped);
    let results = Results {
        score: is_complete.then_some(Number(outcome.score.earned)),
        output: summary(&outcome),
        output_format: TEXT,
        stdout_visibility: "hidden",
        tests: is_complete.then(|| cases.map(test).collect()),
    };
    serde_json::to_writer(&mut *out, &results)?;
    writeln!(out)
}

fn summary(outcome: &Outcome) -> String {
    if let Some(reason) = outcome.judge_error() {
        return format!("There is no score: {reason}\n");
    }
    let score = out_of(outcome.score.earned, outcome.score.max);
    let mut text =
        format!("{}: {}, score {score}\n", printable_line(&outcome.submission), meaning(outcome.verdict));
    if outcome.verdict == Verdict::CompileError {
        return text + &printable(&outcome.compile_message);
    }
    for group in &outcome.score.groups {
        let score = out_of(group.score, group.max_score);
        _ = writeln!(text, "{}: {}, {score}", printable_line(&group.name), meaning(group.verdict));
    }
    text
}

fn test(case: &CaseResult) -> Test {
    let is_passed = case.verdict == Verdict::Accepted;
    Test {
        name: printable_line(&case.name),
        name_format: TEXT,
        status: if is_passed { "passed" } else { "failed" },
        output: format!(
            "{}\n{}",
            meaning(case.verdict),
            if is_passed { String::new() } else { details(case) }
        ),
        output_format: TEXT,
    }
}
