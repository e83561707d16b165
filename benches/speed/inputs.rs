//! Drawing and validating large inputs of each shape that a declaration can have.

use std::cell::Cell;
use std::fs;

use anyhow::{Result, ensure};
use walkdir::WalkDir;

use crate::timing::{Target, ratio, time_cold};
use crate::workdir::{JUDGE, Workdir};

/// `N` stands for the number of values.
const SHAPES: [(&str, &str); 7] = [
    ("an array", "int n in 1..N\nint a[n] in -10^9..10^9"),
    ("reals", "int n in 1..N\nreal x[n] in 0..1"),
    ("a permutation", "int n in 1..N\nint p[n] in 1..n distinct"),
    ("a grid", "int h in 1..N/1000; int w in 1..1000\nrepeat h: word row in [.#]{w}"),
    (
        "several tests",
        "int t in 1..N/100\nrepeat t:\n  int n in 1..N\n  int a[n] in 0..9\nrequire sum(n) <= N",
    ),
    ("a tree", "int n in 2..N/2\nrepeat n-1: edge u, v in 1..n tree"),
    ("a graph", "int n in 2..N/10; int m in 1..N/2\nrepeat m: edge u, v in 1..n connected"),
];

pub fn large(dir: &Workdir) -> Result<()> {
    for (shape, declaration) in SHAPES {
        // `gen` validates each input before it writes it, and warns of any that it leaves out.
        let generate = |values, kilobytes: &Cell<u32>| {
            _ = fs::remove_dir_all(dir.path("problem"));
            let input = declaration.replace('N', values);
            dir.write(
                "problem/problem.toml",
                format!("input = '''\n{input}\n'''\n[generate]\nrandom = 2\n"),
            )?;
            let output = dir.command(JUDGE, &["gen", "problem", "--reference", "true"]).output()?;
            let printed = String::from_utf8_lossy(&output.stderr);
            ensure!(output.status.success() && !printed.contains("left out"), "{shape}: {printed}");
            let files = WalkDir::new(dir.path("problem")).into_iter().flatten();
            let inputs =
                files.filter(|file| file.path().extension().is_some_and(|extension| extension == "in"));
            let bytes: u64 = inputs.flat_map(|file| file.metadata()).map(|file| file.len()).sum();
            kilobytes.set((bytes / 1000).try_into()?);
            Ok(())
        };
        // Sizes are drawn at random, so ten times the bound is not ten times the text.
        let (less, more) = (Cell::new(0), Cell::new(0));
        let [small, large] = time_cold(3, [&|| generate("100000", &less), &|| generate("1000000", &more)])?;
        let work = format!("A kilobyte of {shape}, with up to 10⁶ values / 10⁵");
        ratio(&work, &large.each_of(more.get()), &small.each_of(less.get()), Target::None);
    }
    Ok(())
}
