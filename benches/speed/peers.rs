//! The other judges, as `benches/peers.sh` installs them, on the same cases.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use anyhow::{Context, Result};

use crate::timing::{Target, ratio, time_cold};
use crate::workdir::{PROJECT, Workdir, expect_exit, source};

fn venv(package: &str) -> PathBuf {
    Path::new(PROJECT).join("target/peers").join(package)
}

/// A file of a peer's Python package.
pub fn file(package: &str, name: &str) -> Result<PathBuf> {
    let python = fs::read_dir(venv(package).join("lib")).ok().and_then(|mut found| found.next());
    let python = python.with_context(|| format!("{package} is not installed; run benches/peers.sh"))??;
    Ok(python.path().join("site-packages").join(name))
}

fn version(package: &str, library: &str) -> Result<String> {
    let prefix = format!("{}-", library.replace('-', "_"));
    let mut names = fs::read_dir(file(package, "")?)?.flatten().map(|entry| entry.file_name());
    names
        .find_map(|name| Some(name.to_str()?.strip_prefix(&prefix)?.strip_suffix(".dist-info")?.to_owned()))
        .with_context(|| format!("{library} is not installed; run benches/peers.sh"))
}

pub fn program(package: &str, name: &str) -> PathBuf {
    venv(package).join("bin").join(name)
}

pub fn thousand(dir: &Workdir) -> Result<()> {
    dir.cases("test", 0, 1000, "out")?;
    // Without this, oj looks for updates.
    let now = SystemTime::now().duration_since(UNIX_EPOCH)?.as_secs();
    let seen =
        |name| anyhow::Ok(serde_json::json!({"time": now, "version": version("online-judge-tools", name)?}));
    let (tools, client) = ("online-judge-tools", "online-judge-api-client");
    let versions = serde_json::json!({tools: seen(tools)?, client: seen(client)?});
    dir.write("cache/online-judge-tools/pypi.json", versions.to_string())?;

    let uuid = "uuid: 6f1c2d0e-5b7a-4c39-9e84-2a1d3f5b7c90\n";
    let newer = format!("problem_format_version: 2025-09\n{uuid}name: Double\nlimits:\n  time_limit: 1.0\n");
    for (package, settings, statements) in
        [("legacy", format!("{uuid}name: Double\n"), "problem_statement"), ("newer", newer, "statement")]
    {
        dir.write(&format!("{package}/problem.yaml"), settings)?;
        dir.write(&format!("{package}/{statements}/problem.en.tex"), "\\problemname{Double}\n")?;
        dir.write(&format!("{package}/submissions/accepted/double.c"), fs::read(source("double.c"))?)?;
        dir.cases(&format!("{package}/data/secret"), 0, 1000, "ans")?;
    }

    let oj = || dir.command(program(tools, "oj"), &["test", "-c", "./double", "-e", "1e-6", "-j1"]);
    let verifyproblem =
        || dir.command(program("problemtools", "verifyproblem"), &["legacy", "-p", "submissions", "-t", "1"]);
    let bt = || {
        let mut bt = dir.command(program("bapctools", "bt"), &["run", "-G", "-B", "-j1"]);
        expect_exit(0, bt.current_dir(dir.path("newer")).env("TMPDIR", dir.path("")))
    };
    let [bare, judged, oj, verified, bt] = time_cold(
        3,
        [
            &|| dir.baseline(&["spawn", "./double", "test", "1000"]),
            &|| dir.judge(&["run", "test", "double", "-j1"]),
            &|| expect_exit(0, &mut oj()),
            &|| expect_exit(0, &mut verifyproblem()),
            &bt,
        ],
    )?;
    for (name, package, times) in
        [("oj", tools, oj), ("verifyproblem", "problemtools", verified), ("BAPCtools", "bapctools", bt)]
    {
        let peer = format!("1,000 cases in {name} {}", version(package, package)?);
        ratio(&format!("{peer} / bare spawn loop"), &times, &bare, Target::None);
        ratio(&format!("{peer} / in domare"), &times, &judged, Target::None);
    }
    Ok(())
}
