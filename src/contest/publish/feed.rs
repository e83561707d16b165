//! `event-feed.ndjson`: the jury's view of a finished contest, as the ICPC resolver reads it.

use std::collections::BTreeSet;
use std::io::{self, Write};

use chrono::DateTime;
use serde_json::{Value, json};

use crate::contest::clics::{self, Objects, State};
use crate::contest::clock::Time;
use crate::contest::scoring::Attempt;
use crate::contest::standings::ProblemInfo;
use crate::contest::summary::Summary;
use crate::contest::timeline::Timeline;
use crate::model::Verdict;

/// The start of a contest that states none: 1 January 2000.
const SOME_START_MS: i64 = 946_684_800_000;

/// The same results give the same file, so a judgement has the time of its submission.
pub fn write(
    timeline: &Timeline,
    problems: &[ProblemInfo],
    is_thawed: bool,
    out: &mut dyn Write,
) -> io::Result<()> {
    let rules = &timeline.rules;
    // A reader would count a submission from outside the contest, so those are left out.
    let attempts = || timeline.attempts.iter().enumerate().filter(|&(index, _)| timeline.counts(index));
    let last_minute = attempts().next_back().map_or(0, |(_, last)| last.time.minutes());
    let duration = rules.duration.unwrap_or(Time::from_minutes(last_minute + 1));
    let some_start = || DateTime::from_timestamp_millis(SOME_START_MS).unwrap_or_default().fixed_offset();
    let objects = Objects { rules, problems, start: rules.start.unwrap_or_else(some_start), duration };

    let mut tokens = 1..;
    let mut put = |kind: &str, data: Value| {
        writeln!(out, "{}", clics::event(kind, &data, &tokens.next().unwrap_or(0).to_string()))
    };
    put("contest", objects.contest())?;
    clics::judgement_types().into_iter().try_for_each(|kind| put("judgement-types", kind))?;
    let mut used = BTreeSet::from_iter(attempts().map(|(_, attempt)| language(attempt)));
    for known in timeline.languages.iter().filter(|known| used.remove(&Some(&*known.key))) {
        put("languages", clics::language(known))?;
    }
    if !used.is_empty() {
        put("languages", clics::other_language(&[]))?;
    }
    (0..problems.len()).try_for_each(|problem| put("problems", objects.problem(problem)))?;
    (0..).zip(&timeline.contestants).try_for_each(|(index, name)| put("teams", clics::team(index, name)))?;

    let (mut state, gains) = (State::default(), timeline.contest(problems).gains());
    for (index, attempt) in attempts() {
        if state != State::at(attempt.time, rules) {
            state = State::at(attempt.time, rules);
            put("state", objects.state(state))?;
        }
        let mut submission =
            objects.submission(index, attempt, language(attempt).filter(|key| !used.contains(&Some(key))));
        // The schema requires both, and the feed holds no sources.
        (submission["files"], submission["entry_point"]) = (json!([]), Value::Null);
        put("submissions", submission)?;
        if let Some(result) = attempt.result.as_ref().filter(|result| result.score.is_some()) {
            // The format has no subtasks, and a reader takes the best score. So one that raised the cell gives its sum.
            let score = gains[index].or(result.score);
            // The resolver counts a score only if its judgement is of a type that is `solved`.
            let has_points = !rules.is_icpc() && score > Some(0.0);
            let verdict = if has_points { Verdict::Accepted } else { result.verdict };
            let result = Summary { verdict, score, ..result.clone() };
            put("judgements", objects.judgement(index, attempt.time, &result, attempt.time))?;
        }
    }

    let is_all_judged = attempts().all(|(index, _)| timeline.cell(index).score.is_some());
    let at_end = |has_happened: bool| has_happened.then_some(duration);
    let state = State {
        ended: Some(duration),
        thawed: at_end(is_thawed && rules.freeze.is_some()),
        finalized: at_end(is_all_judged),
        end_of_updates: at_end(is_all_judged && (is_thawed || rules.freeze.is_none())),
        ..State::at(duration, rules)
    };
    put("state", objects.state(state))
}

fn language(attempt: &Attempt) -> Option<&str> {
    attempt.result.as_ref()?.details.language.as_deref()
}
