//! `results.json`, written one submission at a time.

use std::collections::BTreeSet;
use std::io::{self, BufWriter, Write};

use serde::Serialize;

use crate::contest::grading::Counts;
use crate::contest::standings::{Decision, Fetch, Row, Standings};
use crate::report::json::{Number, Report};

#[derive(Serialize)]
struct Ranked<'a> {
    rank: usize,
    contestant: &'a str,
    total: Number,
    incomplete: bool,
}

#[derive(Serialize)]
struct Graded<'a> {
    contestant: &'a str,
    incomplete: bool,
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
    field(&mut out, "scoreboard", &Vec::from_iter(standings.rows.iter().map(ranked)))?;
    field(&mut out, "warnings", &standings.warnings)?;
    field(&mut out, "identical", &standings.identical)?;
    write!(out, ",\n\"results\":[")?;
    let mut separator = "";
    for row in &standings.rows {
        for (problem, cell) in row.cells.iter().enumerate() {
            let Some(cell) = cell else { continue };
            let outcome = fetch(row, problem)?.outcome;
            let (incomplete, report) = (cell.score.is_none(), Report::new(&outcome));
            let decided = standings.decision(&row.contestant, &outcome.problem).map(decided);
            writeln!(out, "{}", std::mem::replace(&mut separator, ","))?;
            serde_json::to_writer(
                &mut out,
                &Graded { contestant: &row.contestant, incomplete, report, decided },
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

fn ranked(row: &Row) -> Ranked<'_> {
    let (total, incomplete) = (Number(row.total), row.is_incomplete());
    Ranked { rank: row.rank, contestant: &row.contestant, total, incomplete }
}

fn decided(decision: &Decision) -> Decided<'_> {
    Decided {
        judged_score: decision.judged.map(Number),
        adjusted: decision.is_adjusted,
        late_penalty: decision.late_penalty.map(Number),
        comment: &decision.comment,
    }
}
