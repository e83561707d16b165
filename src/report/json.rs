//! An outcome for scripts. Fields may be added, and those here keep their meaning.

use std::io::{self, Write};
use std::time::Duration;

use serde::{Serialize, Serializer};

use crate::base::Level;
use crate::base::units::{KIB, MIB};
use crate::model::{CaseResult, Evidence, GroupResult, Outcome, Rerun, Verdict};

#[derive(Serialize)]
pub struct Report<'a> {
    version: u32,
    problem: &'a str,
    submission: &'a str,
    language: Option<&'a str>,
    sandbox: Level,
    verdict: Verdict,
    #[serde(skip_serializing_if = "Option::is_none")]
    package_verdict: Option<Verdict>,
    score: Number,
    max_score: Number,
    time_limit_s: f64,
    memory_limit_mib: Number,
    compile_message: &'a str,
    /// Why the verdict is `JE`.
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<&'a str>,
    notices: &'a [String],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    guesses: &'a [String],
    groups: Vec<Group<'a>>,
    #[serde(serialize_with = "each_case")]
    cases: &'a [CaseResult],
}

#[derive(Serialize)]
struct Group<'a> {
    name: &'a str,
    verdict: Verdict,
    score: Number,
    max_score: Number,
}

#[derive(Serialize)]
struct Case<'a> {
    name: &'a str,
    verdict: Verdict,
    cpu_s: f64,
    wall_s: f64,
    memory_kib: u64,
    message: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    rerun: Option<Rerun>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    near_limit: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    reused: bool,
    #[serde(flatten)]
    evidence: Option<&'a Evidence>,
}

/// A whole number is written with no point, and an infinite one as `null`.
pub struct Number(pub f64);

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let whole = self.0 as i64;
        if whole as f64 == self.0 {
            serializer.serialize_i64(whole)
        } else {
            serializer.serialize_f64(self.0)
        }
    }
}

impl<'a> Report<'a> {
    pub fn new(outcome: &'a Outcome) -> Self {
        let group = |group: &'a GroupResult| Group {
            name: &group.name,
            verdict: group.verdict,
            score: Number(group.score),
            max_score: Number(group.max_score),
        };
        Self {
            version: 1,
            problem: &outcome.problem,
            submission: &outcome.submission,
            language: outcome.language.as_deref(),
            sandbox: outcome.sandbox,
            verdict: outcome.verdict,
            package_verdict: outcome.score.package_verdict,
            score: Number(outcome.score.earned),
            max_score: Number(outcome.score.max),
            time_limit_s: seconds(outcome.limits.cpu),
            memory_limit_mib: Number(outcome.limits.memory as f64 / MIB as f64),
            compile_message: &outcome.compile_message,
            message: outcome.judge_error(),
            notices: &outcome.notices,
            guesses: &outcome.guesses,
            groups: outcome.score.groups.iter().map(group).collect(),
            cases: &outcome.cases,
        }
    }
}

pub fn write(outcome: &Outcome, out: &mut dyn Write) -> io::Result<()> {
    serde_json::to_writer(&mut *out, &Report::new(outcome))?;
    writeln!(out)
}

fn each_case<S: Serializer>(cases: &[CaseResult], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(cases.iter().map(|case| Case {
        name: &case.name,
        verdict: case.verdict,
        cpu_s: seconds(case.usage.cpu),
        wall_s: seconds(case.usage.wall),
        memory_kib: case.usage.memory / KIB,
        message: &case.message,
        rerun: case.rerun,
        near_limit: case.near_limit,
        reused: case.is_reused,
        evidence: case.evidence.as_deref(),
    }))
}

fn seconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1e6
}
