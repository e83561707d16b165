//! Writes every report of a finished run from its database, and finds what has changed since the last.

mod feed;
mod feedback;
mod json;
mod junit;
pub mod scoreboard;

use std::collections::{BTreeSet, HashMap};
use std::io::{self, Write};
use std::time::Duration;

use super::grading::Counts;
use super::marks::Marks;
use super::out::Out;
use super::standings::{Cell, Fetch, Judged, ProblemInfo, Row, Standings, Wanted, Warning};
use super::store::{Entry, Id, Scores, Store};
use super::{Error, html, listing, ranking, timeline};
use crate::base::units::Limits;
use crate::base::{Level, folders, threads};
use crate::model::{Outcome, Score, Verdict};

pub const JSON: &str = "results.json";
pub const JUNIT: &str = "junit.xml";
pub const SCOREBOARD: &str = "scoreboard.csv";
pub const REPORT: &str = "report.html";
pub const STANDINGS: &str = "standings.html";
pub const EVENT_FEED: &str = "event-feed.ndjson";
pub const FEEDBACK: &str = "feedback";
pub const GRADES: &str = "grades.csv";
pub const MOODLE_FEEDBACK: &str = "feedback.zip";
/// Stands among the problems in the reported scores, since a rejudging may change nothing but the penalty.
const PENALTY: &str = "penalty time";
/// Reasons are truncated: a broken checker gives every submission a long one, and all stay in memory.
const MAX_REASON_BYTES: usize = 1000;

#[derive(Debug, Clone, Copy, Default)]
pub struct Options {
    /// Whether each contestant gets a page.
    pub feedback: bool,
    /// Whether those pages show the secret cases.
    pub reveal: bool,
    /// Whether the scoreboard is for a spreadsheet that writes `1,5`, and so parts fields by `;`.
    pub decimal_comma: bool,
    /// Whether the public scoreboard shows the results of the freeze.
    pub thaw: bool,
}

pub struct Published {
    pub standings: Standings,
    /// `None` the first time.
    pub changes: Option<Vec<Change>>,
    pub incomplete: Vec<IncompleteScore>,
    /// Those of the standings' warnings that were not known before the judging.
    pub late_warnings: Vec<Warning>,
    /// Whether feedback pages from an earlier run were left as they were, though results have changed.
    pub has_old_feedback: bool,
    /// The same for the roster with the marks.
    pub has_old_grades: bool,
    /// Whether the feedback was also zipped for Moodle.
    pub has_moodle_feedback: bool,
    /// The notices of the problems and their outcomes, by problem name, without duplicates.
    pub notices: BTreeSet<(String, String)>,
}

/// A score that is not what was last reported.
pub struct Change {
    pub contestant: String,
    pub problem: String,
    /// The outer `None` is no submission, and the inner one an incomplete score.
    pub scores: [Option<Option<f64>>; 2],
}

/// A score that is incomplete, and why.
pub struct IncompleteScore {
    pub contestant: String,
    pub problem: String,
    pub reason: String,
}

pub fn publish(out: &Out, counts: Counts, options: Options, marks: &Marks) -> Result<Published, Error> {
    let store = &out.store;
    let mut manifest = store.finished_manifest()?;
    let late_warnings = Vec::from_iter(manifest.late_warnings.iter().cloned());
    let participants = if options.feedback { marks.moodle_participants(&manifest) } else { Vec::new() };
    let entries = store.entries()?;
    let mut ids = HashMap::new();
    let mut standings = match manifest.timed.take() {
        Some(timed) => {
            // It adds the roster's contestants. No score of a timed contest is adjusted.
            marks.apply(&mut manifest, &mut Vec::new());
            timeline::standings(manifest, timed, entries)?
        }
        None => {
            let mut cells = Vec::new();
            for Entry { id, key, summary } in entries {
                ids.insert((key.contestant.clone(), key.problem.clone()), id);
                cells.push((
                    key.contestant,
                    key.problem,
                    Cell { verdict: summary.verdict, score: summary.score },
                ));
            }
            let decisions = marks.apply(&mut manifest, &mut cells);
            Standings { decisions, ..ranking::standings(manifest, cells) }
        }
    };
    standings.is_revealed = options.reveal;
    let (before, now) = (store.reported()?, scores(&standings));
    let fetch = |wanted: Wanted| submission(store, &standings, &ids, wanted);

    let mut notices = BTreeSet::new();
    for problem in &standings.problems {
        notices.extend(problem.notices.iter().map(|notice| (problem.name.clone(), notice.clone())));
    }
    std::thread::scope(|scope| {
        // The HTML report takes as long as all the others together, so it gets its own thread.
        let report =
            threads::start(scope, || write(out, REPORT, |file| html::write_report(&standings, &fetch, file)));
        write(out, SCOREBOARD, |file| scoreboard::write(&standings, options.decimal_comma, file))?;
        write(out, JUNIT, |file| junit::write(&standings, &fetch, file))?;
        write(out, JSON, |file| json::write(&standings, &fetch, counts, &mut notices, file))?;
        write_public_files(out, &standings, options.thaw)?;
        if marks.has_roster() {
            write(out, GRADES, |file| marks.write_grades(&standings, options.decimal_comma, file))?;
        }
        if options.feedback {
            feedback::write(out, &standings, &participants, &fetch)?;
        }
        report()
    })?;
    let has_old_feedback = !options.feedback
        && (counts.run > 0 || before != now)
        && out.folder.join(FEEDBACK).exists()
        && !store.feedback_pages()?.is_empty();
    let has_old_grades = !marks.has_roster() && before != now && out.folder.join(GRADES).exists();

    let incomplete = incomplete_scores(&standings, &fetch).map_err(Error::unwritable(&out.folder))?;
    if before != now {
        store.set_reported(&now)?;
    }
    let changes = (!before.is_empty()).then(|| changes(&before, &now));
    Ok(Published {
        standings,
        changes,
        incomplete,
        late_warnings,
        notices,
        has_old_feedback,
        has_old_grades,
        has_moodle_feedback: !participants.is_empty(),
    })
}

fn scores(standings: &Standings) -> Scores {
    let Standings { rows, problems, timeline, .. } = standings;
    let penalty = |row: &Row| {
        let scored = timeline.as_ref().filter(|_| standings.is_icpc())?.scored(row);
        Some(((row.contestant.clone(), PENALTY.to_owned()), Some(scored.penalty as f64)))
    };
    let of_row = |row: &Row| {
        let cells = row.cells.iter().zip(problems);
        Vec::from_iter(
            cells.filter_map(|(cell, it)| Some(((row.contestant.clone(), it.name.clone()), (*cell)?.score))),
        )
    };
    rows.iter().flat_map(of_row).chain(rows.iter().filter_map(penalty)).collect()
}

/// Only a whole timed contest has these.
fn write_public_files(out: &Out, standings: &Standings, thaw: bool) -> Result<(), Error> {
    let Some(timeline) = standings.timeline.as_ref().filter(|_| standings.shard.is_none()) else {
        return Ok(());
    };
    write(out, STANDINGS, |file| html::write_standings(timeline, &standings.problems, thaw, file))?;
    write(out, EVENT_FEED, |file| feed::write(timeline, &standings.problems, thaw, file))
}

/// A stored submission, with the score that the teacher's decision gives it. `ids` is by contestant and problem.
fn submission(
    store: &Store,
    standings: &Standings,
    ids: &HashMap<(String, String), Id>,
    wanted: Wanted,
) -> io::Result<Judged> {
    let stored = |id| store.judged(id).map_err(io::Error::other);
    match (wanted, &standings.timeline) {
        (Wanted::Attempt(index), Some(timeline)) => stored(timeline.ids[index]),
        (Wanted::Cell(row, problem), Some(timeline)) if let Some(index) = timeline.shown(row, problem) => {
            stored(timeline.ids[index])
        }
        (Wanted::Cell(row, problem), None) => {
            let info = &standings.problems[problem];
            let mut judged = match ids.get(&(row.contestant.clone(), info.name.clone())) {
                Some(&id) => stored(id)?,
                None => nothing_handed_in(info, standings.sandbox),
            };
            if let Some(score) = row.cells[problem].and_then(|cell| cell.score) {
                judged.outcome.score.earned = score;
            }
            Ok(judged)
        }
        _ => Err(io::Error::other("there is no such submission")),
    }
}

/// Stands for work that the teacher scored and the judge never saw.
fn nothing_handed_in(problem: &ProblemInfo, sandbox: Level) -> Judged {
    let outcome = Outcome {
        problem: problem.name.clone(),
        submission: "no file".to_owned(),
        language: None,
        sandbox,
        limits: Limits {
            cpu: Duration::from_secs_f64(problem.time_limit_s),
            memory: problem.memory_limit,
            output: 0,
        },
        verdict: Verdict::Skipped,
        score: Score { max: problem.max_score.unwrap_or(f64::INFINITY), ..Score::default() },
        compile_message: String::new(),
        fault: None,
        cases: Vec::new(),
        notices: Vec::new(),
        guesses: Vec::new(),
    };
    Judged { outcome, files: Vec::new() }
}

fn write(out: &Out, name: &str, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Error> {
    let path = out.folder.join(name);
    folders::write_atomic(&path, fill).map_err(Error::unwritable(&path))
}

fn incomplete_scores(standings: &Standings, fetch: &Fetch) -> io::Result<Vec<IncompleteScore>> {
    let mut incomplete = Vec::new();
    for row in &standings.rows {
        for (wanted, _) in standings.submissions_of(row).into_iter().filter(|(_, cell)| cell.score.is_none())
        {
            let outcome = fetch(wanted)?.outcome;
            let reason = outcome.judge_error().unwrap_or("no case was run");
            let reason = listing::cut(reason, MAX_REASON_BYTES).into_owned();
            incomplete.push(IncompleteScore {
                contestant: row.contestant.clone(),
                problem: outcome.problem,
                reason,
            });
        }
    }
    Ok(incomplete)
}

fn changes(before: &Scores, now: &Scores) -> Vec<Change> {
    let change = |key: &(String, String)| {
        let scores = [before, now].map(|scores| scores.get(key).copied());
        let has_changed = scores[0] != scores[1] && !(key.1 == PENALTY && scores.contains(&None));
        has_changed.then(|| Change { contestant: key.0.clone(), problem: key.1.clone(), scores })
    };
    BTreeSet::from_iter(before.keys().chain(now.keys())).into_iter().filter_map(change).collect()
}
