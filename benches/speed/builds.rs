//! Work in which compiling dominates.

use std::cell::Cell;
use std::fs;

use anyhow::Result;

use crate::timing::{Target, ratio, time_warm};
use crate::workdir::{Workdir, expect_exit, source};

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
