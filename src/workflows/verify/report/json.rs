//! Verifications for scripts. Fields may be added, and those here keep their meaning.

use std::io::{self, Write};

use serde::Serialize;

use crate::report::json as outcome;
use crate::workflows::verify::{Check, ExpectationStatus, Finding, Judged, Severity, Verification};

#[derive(Serialize)]
struct Report<'a> {
    version: u32,
    status: &'static str,
    problems: Vec<Problem<'a>>,
}

#[derive(Serialize)]
struct Problem<'a> {
    problem: &'a str,
    status: &'static str,
    cases: usize,
    cases_run: usize,
    cases_reused: usize,
    time_limit_s: Option<f64>,
    skipped: &'a [Check],
    findings: &'a [Finding],
    submissions: Vec<Submission<'a>>,
}

#[derive(Serialize)]
struct Submission<'a> {
    status: ExpectationStatus,
    tolerance_share: Option<f64>,
    #[serde(flatten)]
    outcome: outcome::Report<'a>,
}

pub fn write(verifications: &[Verification], out: &mut dyn Write) -> io::Result<()> {
    let worst = verifications.iter().map(Verification::worst).max().unwrap_or(Severity::Note);
    let problems = verifications.iter().map(problem).collect();
    serde_json::to_writer(&mut *out, &Report { version: 1, status: status(worst), problems })?;
    writeln!(out)
}

fn problem(verification: &Verification) -> Problem<'_> {
    Problem {
        problem: &verification.problem,
        status: status(verification.worst()),
        cases: verification.cases,
        cases_run: verification.cases_run,
        cases_reused: verification.cases_reused,
        time_limit_s: verification.time_limit.map(|limit| limit.as_secs_f64()),
        skipped: &verification.skipped,
        findings: &verification.findings,
        submissions: verification.submissions.iter().map(submission).collect(),
    }
}

fn submission(judged: &Judged) -> Submission<'_> {
    Submission {
        status: judged.status,
        tolerance_share: judged.tolerance_share,
        outcome: outcome::Report::new(&judged.outcome),
    }
}

fn status(worst: Severity) -> &'static str {
    match worst {
        Severity::Note | Severity::Warning => "passed",
        Severity::Error => "failed",
        Severity::JudgeError => "judge_error",
    }
}
