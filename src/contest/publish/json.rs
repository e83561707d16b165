//! `results.json`, written one submission at a time.

use std::collections::BTreeSet;
use std::io::{self, BufWriter, Write};

use serde::Serialize;

use crate::contest::clock::Time;
use crate::contest::grading::Counts;
use crate::contest::scoring::Tally;
use crate::contest::standings::{Decision, Fetch, ProblemInfo, Row, Standings, Wanted};
use crate::report::json::{Number, Report};

#[derive(Serialize)]
struct Ranked<'a> {
    rank: usize,
    contestant: &'a str,
    total: Number,
    incomplete: bool,
    #[serde(flatten)]
    icpc: Option<Icpc>,
    /// In a timed contest.
    #[serde(skip_serializing_if = "Option::is_none")]
    problems: Option<Vec<Scored<'a>>>,
}

#[derive(Serialize)]
struct Icpc {
    solved: usize,
    penalty: i64,
}

#[derive(Serialize)]
struct Scored<'a> {
    problem: &'a str,
    score: Number,
    solved: bool,
    tries: u32,
    minute: Option<i64>,
    first_to_solve: bool,
    incomplete: bool,
}

#[derive(Serialize)]
struct Timed {
    number: usize,
    time: String,
    counts: bool,
}

#[derive(Serialize)]
struct Graded<'a> {
    contestant: &'a str,
    incomplete: bool,
    #[serde(flatten)]
    timed: Option<Timed>,
    #[serde(flatten)]
    report: Report<'a>,
    #[serde(flatten)]
    decided: Option<Decided<'a>>,
}

#[derive(Serialize)]
struct Decided<'a> {
    judged_score: Option<Number>,
    adjusted: bool,
    late_penalty: Option<Number>,
    comment: &'a str,
}

/// Since this reads every outcome, it also gathers their `notices`.
pub fn write(
    standings: &Standings,
    fetch: &Fetch,
    counts: Counts,
    notices: &mut BTreeSet<(String, String)>,
    out: &mut dyn Write,
) -> io::Result<()> {
    // The serializer's many small writes are much quicker into a buffer whose type it knows.
    let mut out = BufWriter::with_capacity(1 << 16, out);
    write!(out, "{{\"version\":1,\"cases_run\":{},\"cases_reused\":{}", counts.run, counts.reused)?;
    if let Some(shard) = &standings.shard {
        field(&mut out, "shard", shard)?;
    }
    field(&mut out, "scoreboard", &Vec::from_iter(standings.rows.iter().map(|row| ranked(standings, row))))?;
    field(&mut out, "warnings", &standings.warnings)?;
    field(&mut out, "identical", &standings.identical)?;
    write!(out, ",\n\"results\":[")?;
    let mut separator = "";
    for row in &standings.rows {
        for (wanted, cell) in standings.submissions_of(row) {
            let outcome = fetch(wanted)?.outcome;
            let timed = match (wanted, &standings.timeline) {
                (Wanted::Attempt(index), Some(timeline)) => {
                    let time = timeline.attempts[index].time.to_string();
                    Some(Timed { number: index + 1, time, counts: timeline.counts(index) })
                }
                _ => None,
            };
            let (incomplete, report) = (cell.score.is_none(), Report::new(&outcome));
            let decided = standings.decision(&row.contestant, &outcome.problem).map(decided);
            writeln!(out, "{}", std::mem::replace(&mut separator, ","))?;
            serde_json::to_writer(
                &mut out,
                &Graded { contestant: &row.contestant, incomplete, timed, report, decided },
            )?;
            notices.extend(outcome.notices.into_iter().map(|notice| (outcome.problem.clone(), notice)));
        }
    }
    writeln!(out, "\n]}}")?;
    out.flush()
}

fn field(out: &mut impl Write, name: &str, value: &impl Serialize) -> io::Result<()> {
    write!(out, ",\n\"{name}\":")?;
    Ok(serde_json::to_writer(out, value)?)
}

fn ranked<'a>(standings: &'a Standings, row: &'a Row) -> Ranked<'a> {
    let scored = standings.timeline.as_ref().map(|timeline| timeline.scored(row));
    let cell = |(tally, problem): (&Tally, &'a ProblemInfo)| Scored {
        problem: &problem.name,
        score: Number(tally.score),
        solved: tally.is_solved(),
        tries: tally.tries,
        minute: tally.scored_at.map(Time::minutes),
        first_to_solve: tally.is_first,
        incomplete: tally.unjudged.is_some(),
    };
    Ranked {
        rank: row.rank,
        contestant: &row.contestant,
        total: Number(row.total),
        incomplete: row.is_incomplete(),
        icpc: scored
            .filter(|_| standings.is_icpc())
            .map(|row| Icpc { solved: row.solved, penalty: row.penalty }),
        problems: scored.map(|row| row.cells.iter().zip(&standings.problems).map(cell).collect()),
    }
}

fn decided(decision: &Decision) -> Decided<'_> {
    Decided {
        judged_score: decision.judged.map(Number),
        adjusted: decision.is_adjusted,
        late_penalty: decision.late_penalty.map(Number),
        comment: &decision.comment,
    }
}
