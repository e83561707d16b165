//! Work in which compiling dominates.

use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Result, ensure};
use walkdir::WalkDir;

use crate::peers;
use crate::timing::Target::{self, AtLeast};
use crate::timing::{ratio, time_cold, time_warm};
use crate::workdir::{JUDGE, Workdir, expect_exit, source};

/// Names a Kattis package to verify. Without it, an export of football is used.
const PACKAGE: &str = "DOMARE_BENCH_PACKAGE";

pub fn compile(dir: &Workdir) -> Result<()> {
    dir.cases("case", 0, 1, "ans")?;
    let (program, edits) = (fs::read_to_string(source("double.cpp"))?, Cell::new(0));
    let judge = || {
        dir.write("double.cpp", format!("{program}// Edit {}\n", edits.replace(edits.get() + 1)))?;
        dir.judge(&["run", "case", "double.cpp"])
    };
    let compile = || expect_exit(0, &mut dir.command("g++", &["-O2", "-std=gnu++20", "double.cpp"]));
    let [judged, compiled] = time_warm(7, [&judge, &compile])?;
    ratio("A new source with `bits/stdc++.h`: `g++ -O2` / `judge run`", &compiled, &judged, Target::None);
    Ok(())
}

pub fn verify(dir: &Workdir) -> Result<()> {
    let package = match env::var_os(PACKAGE) {
        Some(path) => PathBuf::from(path).canonicalize()?,
        None => {
            expect_exit(0, &mut dir.command(JUDGE, &["export", "football", "--out", "export"]))?;
            dir.path("export/football")
        }
    };
    let name = package.file_name().unwrap_or_default().to_string_lossy();
    expect_exit(0, dir.command("cp", &["-r"]).args([&package, &dir.path(&name)]))?;
    let submissions = keep_accepted_and_wrong_cpp(&dir.path(&name).join("submissions"))?;

    let again = || dir.judge(&["verify", &name]);
    let cold = || {
        _ = fs::remove_dir_all(dir.path("cache"));
        again()
    };
    let peer = || expect_exit(0, &mut peers::verifyproblem(dir, &[&name, "-p", "data", "submissions"]));
    let [verified, cold, again] = time_cold(3, [&peer, &cold, &again])?;
    let kept = format!("{submissions} C++ submission{}", if submissions == 1 { "" } else { "s" });
    let work = format!("`{name}` with {kept}: `verifyproblem` / `judge verify`, cold");
    ratio(&work, &verified, &cold, AtLeast(2.0));
    ratio("The same, again", &verified, &again, AtLeast(5.0));
    Ok(())
}

/// Removes all other submissions, and returns how many are left.
fn keep_accepted_and_wrong_cpp(submissions: &Path) -> Result<usize> {
    let mut kept = 0;
    for entry in WalkDir::new(submissions).min_depth(2).max_depth(2) {
        let path = entry?.into_path();
        let is_in = |folder| path.starts_with(submissions.join(folder));
        let is_cpp = path.extension().is_some_and(|extension| extension == "cpp" || extension == "cc");
        if is_cpp && (is_in("accepted") || is_in("wrong_answer")) {
            kept += 1;
        } else {
            fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path))?;
        }
    }
    ensure!(kept > 0, "{PACKAGE} names a package with no C++ submission");
    Ok(kept)
}
