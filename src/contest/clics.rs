//! A contest's objects as the CLICS Contest API 2023-06 spells them, for the event feed and the server.

use chrono::SecondsFormat;
use serde::Serialize;
use serde_json::{Value, json};

use super::clock::{Moment, Time};
use super::manifest::LanguageInfo;
use super::rules::Rules;
use super::scoring::{Attempt, Row, Tally};
use super::standings::{ProblemInfo, label};
use super::summary::Summary;
use crate::model::Verdict;
use crate::report::json::Number;
use crate::report::meaning;

pub const VERSION: &str = "2023-06";
pub const CONTEST_ID: &str = "contest";
const MAX_ID_BYTES: usize = 36;
/// Stands for an executable, for outputs, and for a file in no known language.
const OTHER_LANGUAGE: &str = "other";
const VERDICTS: [Verdict; 8] = {
    use Verdict::*;
    [Accepted, WrongAnswer, TimeLimit, MemoryLimit, OutputLimit, RunTimeError, CompileError, JudgeError]
};

/// Teams, submissions and judgements are numbered from 1, and a judgement has its submission's number.
#[derive(Clone, Copy)]
pub struct Objects<'a> {
    pub rules: &'a Rules,
    pub problems: &'a [ProblemInfo],
    /// The format needs both, even where the rules give none.
    pub start: Moment,
    pub duration: Time,
}

/// When each change of state took place, if it has.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct State {
    pub started: Option<Time>,
    pub frozen: Option<Time>,
    pub ended: Option<Time>,
    pub thawed: Option<Time>,
    pub finalized: Option<Time>,
    pub end_of_updates: Option<Time>,
}

impl State {
    /// As far as the clock alone decides it.
    pub fn at(now: Time, rules: &Rules) -> Self {
        let past = |time: Option<Time>| time.filter(|&time| time <= now);
        let (started, frozen) = (past(Some(Time::START)), past(rules.freeze_start()));
        Self { started, frozen, ended: past(rules.duration), ..Self::default() }
    }
}

pub fn number(index: usize) -> String {
    (index + 1).to_string()
}

/// One line of an event feed, without its newline. `kind` is an endpoint's name, or `contest`.
pub fn event(kind: &str, data: &Value, token: &str) -> String {
    line(kind, data.get("id").filter(|_| kind != "contest"), data, token)
}

/// The line that removes an object.
pub fn deletion(kind: &str, id: String, token: &str) -> String {
    line(kind, Some(&id.into()), &Value::Null, token)
}

fn line(kind: &str, id: Option<&Value>, data: &Value, token: &str) -> String {
    #[derive(Serialize)]
    struct Event<'a> {
        r#type: &'a str,
        id: Option<&'a Value>,
        data: &'a Value,
        token: &'a str,
    }
    serde_json::to_string(&Event { r#type: kind, id, data, token }).unwrap_or_default()
}

/// The name if it is a valid id, and else one that is made from its hash.
fn id(name: &str) -> String {
    let is_valid = (1..=MAX_ID_BYTES).contains(&name.len())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte))
        && !name.starts_with(['-', '.'])
        && !name.ends_with('.');
    if is_valid { name.to_owned() } else { blake3::hash(name.as_bytes()).to_hex()[..16].to_owned() }
}

pub fn judgement_types() -> Vec<Value> {
    let describe = |verdict: Verdict| {
        let penalty = !matches!(verdict, Verdict::Accepted | Verdict::CompileError | Verdict::JudgeError);
        json!({"id": verdict, "name": meaning(verdict), "penalty": penalty, "solved": verdict == Verdict::Accepted})
    };
    VERDICTS.map(describe).into()
}

pub fn language_id(key: Option<&str>) -> String {
    id(key.unwrap_or(OTHER_LANGUAGE))
}

pub fn language(LanguageInfo { key, name, extensions }: &LanguageInfo) -> Value {
    json!({"id": id(key), "name": name, "entry_point_required": false, "extensions": extensions})
}

pub fn other_language(extensions: &[&str]) -> Value {
    json!({"id": OTHER_LANGUAGE, "name": "Other", "entry_point_required": false, "extensions": extensions})
}

pub fn team(index: usize, name: &str) -> Value {
    json!({"id": number(index), "label": number(index), "name": name})
}

impl Objects<'_> {
    pub fn moment(&self, time: Time) -> String {
        // With `Z` for UTC, DOMjudge's client would need Python 3.11.
        time.after(self.start).to_rfc3339_opts(SecondsFormat::Millis, false)
    }

    pub fn problem_id(&self, problem: usize) -> String {
        id(&self.problems[problem].name)
    }

    pub fn contest(&self) -> Value {
        let rules = self.rules;
        let mut contest = json!({
            "id": CONTEST_ID,
            "name": rules.title(),
            "formal_name": rules.title(),
            "start_time": self.moment(Time::START),
            "duration": self.duration.to_string(),
            "scoreboard_freeze_duration": rules.freeze.map(|freeze| freeze.to_string()),
            "scoreboard_type": if rules.is_icpc() { "pass-fail" } else { "score" },
        });
        if rules.is_icpc() {
            contest["penalty_time"] = rules.penalty.into();
        }
        contest
    }

    pub fn problem(&self, index: usize) -> Value {
        let info = &self.problems[index];
        let mut problem = json!({
            "id": self.problem_id(index),
            "label": label(index),
            "name": info.title.as_ref().unwrap_or(&info.name),
            "ordinal": index,
            "time_limit": Number((info.time_limit_s * 1e3).round() / 1e3),
            "test_data_count": info.cases.len(),
        });
        if let Some(max) = info.max_score.filter(|_| !self.rules.is_icpc()) {
            problem["max_score"] = json!(Number(max));
        }
        problem
    }

    pub fn state(&self, state: State) -> Value {
        let moment = |time: Option<Time>| time.map(|time| self.moment(time));
        json!({
            "started": moment(state.started),
            "frozen": moment(state.frozen),
            "ended": moment(state.ended),
            "thawed": moment(state.thawed),
            "finalized": moment(state.finalized),
            "end_of_updates": moment(state.end_of_updates),
        })
    }

    /// Without `files` and `entry_point`, which the public must not see.
    pub fn submission(&self, index: usize, attempt: &Attempt, language: Option<&str>) -> Value {
        json!({
            "id": number(index),
            "language_id": language_id(language),
            "problem_id": self.problem_id(attempt.problem),
            "team_id": number(attempt.contestant),
            "time": self.moment(attempt.time),
            "contest_time": attempt.time.to_string(),
        })
    }

    /// Judging is said to start when the submission is made.
    pub fn judgement(&self, index: usize, made: Time, result: &Summary, judged: Time) -> Value {
        let mut judgement = json!({
            "id": number(index),
            "submission_id": number(index),
            "judgement_type_id": result.verdict,
            "start_time": self.moment(made),
            "start_contest_time": made.to_string(),
            "end_time": self.moment(judged),
            "end_contest_time": judged.to_string(),
        });
        if let Some(score) = result.score.filter(|_| !self.rules.is_icpc()) {
            // The format has no negative scores.
            judgement["score"] = json!(Number(score.max(0.0)));
        }
        judgement
    }

    pub fn scoreboard(&self, rows: &[Row], state: State, now: Time) -> Value {
        let rows = Vec::from_iter(rows.iter().map(|row| self.row(row)));
        json!({"time": self.moment(now), "contest_time": now.to_string(), "state": self.state(state), "rows": rows})
    }

    fn row(&self, row: &Row) -> Value {
        let mut score = match self.rules.is_icpc() {
            true => json!({"num_solved": row.solved, "total_time": row.penalty}),
            false => json!({"score": Number(row.total)}),
        };
        if let Some(time) = row.last_gain {
            score["time"] = time.minutes().into();
        }
        let cells = Vec::from_iter(row.cells.iter().zip(0..).map(|(cell, problem)| self.cell(cell, problem)));
        json!({"rank": row.rank, "team_id": number(row.contestant), "score": score, "problems": cells})
    }

    fn cell(&self, tally: &Tally, problem: usize) -> Value {
        let mut cell = json!({"problem_id": self.problem_id(problem), "num_judged": tally.tries, "num_pending": tally.pending});
        match self.rules.is_icpc() {
            true => cell["solved"] = tally.is_solved().into(),
            false => cell["score"] = json!(Number(tally.score.max(0.0))),
        }
        if let Some(time) = tally.scored_at.filter(|_| self.rules.is_icpc() || tally.score > 0.0) {
            cell["time"] = time.minutes().into();
        }
        cell
    }
}
