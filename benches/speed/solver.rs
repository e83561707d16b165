//! The reference solutions, each on the slowest of its problem's cases. Those include every corner of its bounds.

use std::fs::{self, File};
use std::path::Path;

use anyhow::{Context, Result};
use walkdir::WalkDir;

use crate::timing::{Target, figure, median, ratio, time, time_warm};
use crate::workdir::{PROJECT, Workdir, expect_exit};

pub fn worst_inputs(dir: &Workdir) -> Result<()> {
    dir.cases("cases", 0, 100, "ans")?;
    let mut problems = Vec::from_iter(fs::read_dir(Path::new(PROJECT).join("testdata"))?.flatten());
    problems.sort_by_key(fs::DirEntry::file_name);
    for problem in problems {
        let name = problem.file_name().to_string_lossy().into_owned();
        let solve = |input: &Path| {
            expect_exit(0, dir.command(env!("CARGO_BIN_EXE_solver"), &[&name]).stdin(File::open(input)?))
        };
        let mut timed = Vec::new();
        for input in WalkDir::new(problem.path()).into_iter().flatten().map(walkdir::DirEntry::into_path) {
            if input.extension().is_some_and(|extension| extension == "in") {
                timed.push((time(|| solve(&input))?.min(time(|| solve(&input))?), input));
            }
        }
        let (_, worst) =
            timed.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).context("a problem has no case")?;
        let [solved, bare] =
            time_warm(11, [&|| solve(&worst), &|| dir.baseline(&["spawn", "./double", "cases", "100"])])?;
        ratio(
            &format!("`solver {name}`, slowest case / one bare spawn"),
            &solved,
            &bare.each_of(100),
            Target::None,
        );
        figure("Its time", median(solved.0) * 1e3, "ms", Target::AtMost(100.0));
    }
    Ok(())
}
