//! Verifications for CI: a suite for each problem, and a test for each check and each submission.

use std::io::{self, Write};

use quick_junit::{TestCase, TestSuite};

use crate::base::text::{printable, printable_line};
use crate::model::Verdict;
use crate::report::junit::{status, write_suites};
use crate::workflows::verify::{Check, ExpectationStatus, Finding, Judged, Severity, Verification};

pub fn write(verifications: &[Verification], out: &mut dyn Write) -> io::Result<()> {
    write_suites(verifications.iter().map(suite), out)
}

fn suite(verification: &Verification) -> TestSuite {
    let mut suite = TestSuite::new(printable_line(&verification.problem));
    for check in Check::ALL {
        let is_by_submission = check == Check::Submissions && !verification.submissions.is_empty();
        let has_news = verification.coverage(check).is_some() || verification.of(check).next().is_some();
        if has_news && !is_by_submission {
            let was_made = verification.wants(check) && verification.coverage(check).is_some();
            suite.add_test_case(test(verification, check.name(), was_made, verification.of(check)));
        }
    }
    for Judged { outcome, status, .. } in &verification.submissions {
        let name = &outcome.submission;
        let findings =
            verification.of(Check::Submissions).filter(|judged| judged.subject.as_ref() == Some(name));
        suite.add_test_case(test(verification, name, *status != ExpectationStatus::NotJudged, findings));
    }
    suite
}

/// Warnings fail nothing, and are shown as the test's output.
fn test<'a>(
    verification: &Verification,
    name: &str,
    was_made: bool,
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
        _ => status(if was_made { Verdict::Accepted } else { Verdict::Skipped }, "", ""),
    };
    status.set_type(worst.map_or("", |finding| finding.severity.name()));
    let mut test = TestCase::new(printable_line(name), status);
    test.set_classname(printable_line(&verification.problem));
    if worst.is_some_and(|finding| finding.severity < Severity::Error) {
        test.set_system_out(&*printable(&all));
    }
    test
}
