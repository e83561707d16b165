//! Results as the JSON that the database holds. This is part of the schema: a new field needs a default.

use std::borrow::Cow;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::base::Level;
use crate::base::units::{Limits, Usage};
use crate::model::{CaseResult, Evidence, GroupResult, Outcome, Points, Rerun, Score, Verdict};

#[derive(Serialize, Deserialize)]
struct StoredOutcome<'a> {
    problem: Cow<'a, str>,
    submission: Cow<'a, str>,
    language: Option<Cow<'a, str>>,
    sandbox: Level,
    cpu_limit_ns: u64,
    memory_limit: u64,
    output_limit: u64,
    verdict: Verdict,
    package_verdict: Option<Verdict>,
    score: f64,
    max_score: Option<f64>,
    compile_message: Cow<'a, str>,
    fault: Option<Cow<'a, str>>,
    notices: Cow<'a, [String]>,
    groups: Vec<StoredGroup<'a>>,
    cases: Vec<StoredCase<'a>>,
}

#[derive(Serialize, Deserialize)]
struct StoredGroup<'a> {
    name: Cow<'a, str>,
    verdict: Verdict,
    score: f64,
    max_score: Option<f64>,
    cases: Cow<'a, [usize]>,
}

#[derive(Serialize, Deserialize)]
struct StoredCase<'a> {
    name: Cow<'a, str>,
    verdict: Verdict,
    cpu_ns: u64,
    wall_ns: u64,
    memory: u64,
    #[serde(default, skip_serializing_if = "str::is_empty")]
    message: Cow<'a, str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    points: Option<Points>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rerun: Option<Rerun>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    near_limit: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    forgiven: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    evidence: Option<Cow<'a, Evidence>>,
}

pub fn write_case(result: &CaseResult) -> serde_json::Result<String> {
    serde_json::to_string(&StoredCase::from(result))
}

pub fn read_case(text: &str) -> serde_json::Result<CaseResult> {
    serde_json::from_str::<StoredCase>(text).map(CaseResult::from)
}

pub fn write_outcome(outcome: &Outcome) -> serde_json::Result<String> {
    let groups = outcome.score.groups.iter().map(|group| StoredGroup {
        name: (&group.name).into(),
        verdict: group.verdict,
        score: group.score,
        max_score: bound(group.max_score),
        cases: (&group.cases).into(),
    });
    serde_json::to_string(&StoredOutcome {
        problem: (&outcome.problem).into(),
        submission: (&outcome.submission).into(),
        language: outcome.language.as_ref().map(Cow::from),
        sandbox: outcome.sandbox,
        cpu_limit_ns: nanoseconds(outcome.limits.cpu),
        memory_limit: outcome.limits.memory,
        output_limit: outcome.limits.output,
        verdict: outcome.verdict,
        package_verdict: outcome.score.package_verdict,
        score: outcome.score.earned,
        max_score: bound(outcome.score.max),
        compile_message: (&outcome.compile_message).into(),
        fault: outcome.fault.as_ref().map(Cow::from),
        notices: (&outcome.notices).into(),
        groups: groups.collect(),
        cases: outcome.cases.iter().map(StoredCase::from).collect(),
    })
}

pub fn read_outcome(text: &str) -> serde_json::Result<Outcome> {
    let stored: StoredOutcome = serde_json::from_str(text)?;
    let groups = stored.groups.into_iter().map(|group| GroupResult {
        name: group.name.into(),
        verdict: group.verdict,
        score: group.score,
        max_score: group.max_score.unwrap_or(f64::INFINITY),
        cases: group.cases.into(),
    });
    Ok(Outcome {
        problem: stored.problem.into(),
        submission: stored.submission.into(),
        language: stored.language.map(String::from),
        sandbox: stored.sandbox,
        limits: Limits {
            cpu: Duration::from_nanos(stored.cpu_limit_ns),
            memory: stored.memory_limit,
            output: stored.output_limit,
        },
        verdict: stored.verdict,
        score: Score {
            earned: stored.score,
            max: stored.max_score.unwrap_or(f64::INFINITY),
            package_verdict: stored.package_verdict,
            groups: groups.collect(),
        },
        compile_message: stored.compile_message.into(),
        fault: stored.fault.map(String::from),
        cases: stored.cases.into_iter().map(CaseResult::from).collect(),
        notices: stored.notices.into(),
        guesses: Vec::new(),
    })
}

impl<'a> From<&'a CaseResult> for StoredCase<'a> {
    fn from(result: &'a CaseResult) -> Self {
        Self {
            name: (&result.name).into(),
            verdict: result.verdict,
            cpu_ns: nanoseconds(result.usage.cpu),
            wall_ns: nanoseconds(result.usage.wall),
            memory: result.usage.memory,
            message: (&result.message).into(),
            points: result.points,
            rerun: result.rerun,
            near_limit: result.near_limit,
            forgiven: result.forgiven,
            evidence: result.evidence.as_deref().map(Cow::Borrowed),
        }
    }
}

impl From<StoredCase<'_>> for CaseResult {
    fn from(stored: StoredCase) -> Self {
        let [cpu, wall] = [stored.cpu_ns, stored.wall_ns].map(Duration::from_nanos);
        Self {
            name: stored.name.into(),
            usage: Usage { cpu, wall, memory: stored.memory },
            points: stored.points,
            rerun: stored.rerun,
            near_limit: stored.near_limit,
            forgiven: stored.forgiven,
            evidence: stored.evidence.map(|evidence| Box::new(evidence.into_owned())),
            ..Self::new("", stored.verdict, stored.message)
        }
    }
}

/// Stores an infinite maximum as `null`, since JSON has no infinity.
fn bound(max_score: f64) -> Option<f64> {
    max_score.is_finite().then_some(max_score)
}

fn nanoseconds(time: Duration) -> u64 {
    time.as_nanos().try_into().unwrap_or(u64::MAX)
}
