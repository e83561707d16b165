//! What verifying a problem found. Every report renders this.

use std::time::Duration;

use serde::Serialize;

use crate::model::{Outcome, Verdict};

#[derive(Debug, Default)]
pub struct Verification {
    pub problem: String,
    pub cases: usize,
    /// How many pairs of a jury submission and a case were judged now, and how many by an earlier run.
    pub cases_run: usize,
    pub cases_reused: usize,
    /// `None` if no submission could be judged.
    pub time_limit: Option<Duration>,
    /// The checks that were made, each with what it covered.
    pub covered: Vec<(Check, String)>,
    /// The checks that the user left out.
    pub skipped: Vec<Check>,
    pub submissions: Vec<Judged>,
    pub findings: Vec<Finding>,
    /// Whether the answers were compared with the reference's.
    pub ran_the_reference: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Check {
    #[value(skip)]
    Problem,
    Inputs,
    Generators,
    Answers,
    Checker,
    Submissions,
    #[value(skip)]
    Timing,
    Precision,
    Strength,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    Note,
    Warning,
    /// The problem is wrong.
    Error,
    /// Something could not be checked at all.
    JudgeError,
}

#[derive(Debug, Clone, Serialize)]
pub struct Finding {
    pub check: Check,
    pub severity: Severity,
    /// The case or submission that it is about, if it is about one.
    pub subject: Option<String>,
    /// Names the subject too. It may hold a program's text, unescaped.
    pub message: String,
}

/// A jury submission, under the problem's own time limit.
#[derive(Debug)]
pub struct Judged {
    pub outcome: Outcome,
    pub status: ExpectationStatus,
    /// Its largest error as a share of the tolerance, if there is one and it is or should be accepted.
    pub tolerance_share: Option<f64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ExpectationStatus {
    /// It earned what its folder names.
    Met,
    Missed,
    /// Its language is unknown, or has no working compiler or interpreter here.
    MissingLanguage,
    /// Broken test data, a checker or the host kept it from a verdict.
    NotJudged,
}

impl Verification {
    /// Of a problem that could not be loaded or prepared.
    pub fn broken(problem: String, cause: String) -> Self {
        let findings = vec![Check::Problem.found(Severity::JudgeError, cause)];
        Self { problem, findings, ..Self::default() }
    }

    pub fn wants(&self, check: Check) -> bool {
        !self.skipped.contains(&check)
    }

    pub fn worst(&self) -> Severity {
        self.findings.iter().map(|finding| finding.severity).max().unwrap_or(Severity::Note)
    }

    /// Whether a jury submission was run on any case.
    pub fn ran_a_solution(&self) -> bool {
        self.submissions
            .iter()
            .flat_map(|judged| &judged.outcome.cases)
            .any(|case| case.verdict != Verdict::Skipped)
    }

    pub fn make_warnings_errors(&mut self) {
        for finding in self.findings.iter_mut().filter(|finding| finding.severity == Severity::Warning) {
            finding.severity = Severity::Error;
        }
    }

    pub fn coverage(&self, check: Check) -> Option<&str> {
        let covered = self.covered.iter().find(|(made, _)| *made == check);
        covered.map(|(_, covered)| covered.as_str()).or((!self.wants(check)).then_some("skipped"))
    }

    pub fn of(&self, check: Check) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(move |finding| finding.check == check)
    }
}

impl Check {
    pub const ALL: [Self; 9] = [
        Self::Problem,
        Self::Inputs,
        Self::Generators,
        Self::Answers,
        Self::Checker,
        Self::Submissions,
        Self::Timing,
        Self::Precision,
        Self::Strength,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Problem => "problem",
            Self::Inputs => "inputs",
            Self::Generators => "generators",
            Self::Answers => "answers",
            Self::Checker => "checker",
            Self::Submissions => "submissions",
            Self::Timing => "timing",
            Self::Precision => "precision",
            Self::Strength => "strength",
        }
    }

    pub fn found(self, severity: Severity, message: String) -> Finding {
        Finding { check: self, severity, subject: None, message }
    }

    /// `predicate` reads on from the subject's name.
    pub fn found_in(self, severity: Severity, subject: &str, predicate: impl std::fmt::Display) -> Finding {
        Finding {
            subject: Some(subject.to_owned()),
            ..self.found(severity, format!("{subject} {predicate}"))
        }
    }
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
            Self::JudgeError => "judge error",
        }
    }
}

impl Judged {
    /// What its folder is held to: a package calls a partial score `AC`.
    pub fn verdict(&self) -> Verdict {
        self.outcome.score.package_verdict.unwrap_or(self.outcome.verdict)
    }
}
