//! An outcome for CI: a test for each case. The submission's faults are failures, and ours are errors.

use std::io::{self, Write};

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::text::details;
use crate::base::text::{printable, printable_line};
use crate::base::units::show_score;
use crate::model::{Outcome, Verdict};

pub fn write(outcome: &Outcome, out: &mut dyn Write) -> io::Result<()> {
    let name = printable_line(&format!("{}: {}", outcome.problem, outcome.submission));
    let mut suite = TestSuite::new(&name);
    suite.add_properties([
        ("verdict", outcome.verdict.code()),
        ("score", &show_score(outcome.score.earned)),
        ("max_score", &show_score(outcome.score.max)),
        ("sandbox", &outcome.sandbox.to_string()),
    ]);
    let test = |title: &str, status| {
        let mut test = TestCase::new(printable_line(title), status);
        test.set_classname(&name);
        test
    };
    if let Some(fault) = &outcome.fault {
        suite.add_test_case(test("judge", status(Verdict::JudgeError, fault, fault)));
    } else if outcome.verdict == Verdict::CompileError {
        suite.add_test_case(test(
            "compile",
            status(outcome.verdict, "it does not compile", &outcome.compile_message),
        ));
    }
    for case in &outcome.cases {
        let mut test = test(&case.name, status(case.verdict, &case.message, &details(case)));
        test.set_time(case.usage.wall);
        if let Some(remark) = super::run_remark(case) {
            test.set_system_out(remark);
        }
        suite.add_test_case(test);
    }
    write_suites([suite], out)
}

pub fn write_suites(suites: impl IntoIterator<Item = TestSuite>, out: &mut dyn Write) -> io::Result<()> {
    Report::new("judge").add_test_suites(suites).serialize(out).map_err(io::Error::other)
}

/// Only the first line of `message` is used.
pub fn status(verdict: Verdict, message: &str, description: &str) -> TestCaseStatus {
    let mut status = match verdict {
        Verdict::Accepted => return TestCaseStatus::success(),
        Verdict::Skipped => return TestCaseStatus::skipped(),
        Verdict::JudgeError => TestCaseStatus::non_success(NonSuccessKind::Error),
        _ => TestCaseStatus::non_success(NonSuccessKind::Failure),
    };
    status.set_type(verdict.code()).set_message(printable_line(message.lines().next().unwrap_or_default()));
    status.set_description(&*printable(description));
    status
}
