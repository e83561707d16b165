//! `judge grade` on 6 problems of 30 cases, where every submission is a different prebuilt program.

use std::cell::Cell;
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use anyhow::Result;

use crate::timing::Target::{self, AtMost};
use crate::timing::{Times, figure, ratio, time_cold};
use crate::workdir::Workdir;

const PROBLEMS: [&str; 6] = ["a", "b", "c", "d", "e", "f"];
const CASES: u32 = 30;

pub fn grade(dir: &Workdir) -> Result<()> {
    // Linked dynamically, 18,000 programs fit in 300 MB.
    dir.compile("double", "-pie")?;
    for (problem, first) in PROBLEMS.iter().zip((0..).step_by(CASES as usize)) {
        dir.cases(problem, first, CASES, "ans")?;
    }
    let small = grade_twice(dir, 300)?;
    let large = grade_twice(dir, 3000)?;
    ratio("A contestant among 3,000 / among 300", &large.each_of(3000), &small.each_of(300), AtMost(1.2));
    Ok(())
}

/// Grades the same contest twice, and returns the time of the first run.
fn grade_twice(dir: &Workdir, contestants: u32) -> Result<Times> {
    let (submissions, out) = (format!("submissions-{contestants}"), format!("out-{contestants}"));
    let program = fs::read(dir.path("double"))?;
    for contestant in 0..contestants {
        for problem in PROBLEMS {
            let name = format!("{submissions}/team {contestant}/{problem}");
            let path = dir.write(&name, [&program, name.as_bytes()].concat())?;
            fs::set_permissions(path, Permissions::from_mode(0o755))?;
        }
    }
    let args = [&["grade"], &PROBLEMS[..], &["--submissions", &submissions, "--out", &out]].concat();
    let peak = Cell::new(0.0);
    let grade = || dir.peak(&args).map(|used| peak.set(used.max(peak.get())));
    let [first, again] = time_cold(1, [&grade, &grade])?;

    let results: serde_json::Value = serde_json::from_slice(&fs::read(dir.path(&out).join("results.json"))?)?;
    let accepted =
        results["results"].as_array().into_iter().flatten().filter(|result| result["verdict"] == "AC");
    anyhow::ensure!(accepted.count() == contestants as usize * PROBLEMS.len(), "not all were accepted");

    ratio(
        &format!("Grading {contestants} × 6 × {CASES}: a rerun / the first run"),
        &again,
        &first,
        AtMost(0.05),
    );
    figure("Its peak memory", peak.get(), "MiB", AtMost(200.0));
    let report = fs::metadata(dir.path(&out).join("report.html"))?.len();
    figure("Its `report.html`", report as f64 / 1e6, "MB", Target::None);
    Ok(first)
}
