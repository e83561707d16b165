//! Verifications for CI: a suite for each problem, and a test for each check and each submission.

use std::io::{self, Write};

use quick_junit::{TestCase, TestSuite};

use crate::report::junit::{status, write_suites};
use crate::text::{printable, printable_line};
use crate::verdict::Verdict;
use crate::verify::{Check, Finding, Severity, Verification};

pub fn write(verifications: &[Verification], out: &mut dyn Write) -> io::Result<()> {
    write_suites(verifications.iter().map(suite), out)
}

fn suite(verification: &Verification) -> TestSuite {
    let mut suite = TestSuite::new(printable_line(&verification.problem));
    for check in Check::ALL.into_iter().filter(|&check| check != Check::Submissions) {
        if verification.coverage(check).is_some() || verification.of(check).next().is_some() {
            suite.add_test_case(test(verification, check.name(), verification.of(check)));
        }
    }
    for name in verification.examples.iter().map(|judged| &judged.outcome.submission) {
        let findings =
            verification.of(Check::Submissions).filter(|finding| finding.subject.as_ref() == Some(name));
        suite.add_test_case(test(verification, name, findings));
    }
    suite
}

/// Warnings fail nothing, and are shown as the test's output.
fn test<'a>(
    verification: &Verification,
    name: &str,
    findings: impl Iterator<Item = &'a Finding>,
) -> TestCase {
    let findings: Vec<_> = findings.collect();
    let all: String = findings
        .iter()
        .map(|finding| format!("{}: {}\n", finding.severity.name(), finding.message))
        .collect();
    let worst = findings.iter().rev().max_by_key(|finding| finding.severity);
    let mut status = match worst {
        Some(Finding { severity: Severity::JudgeError, message, .. }) => {
            status(Verdict::JudgeError, message, &all)
        }
        Some(Finding { severity: Severity::Error, message, .. }) => {
            status(Verdict::WrongAnswer, message, &all)
        }
        _ => status(Verdict::Accepted, "", ""),
    };
    status.set_type(worst.map_or("", |finding| finding.severity.name()));
    let mut test = TestCase::new(printable_line(name), status);
    test.set_classname(printable_line(&verification.problem));
    if worst.is_some_and(|finding| finding.severity < Severity::Error) {
        test.set_system_out(&*printable(&all));
    }
    test
}
