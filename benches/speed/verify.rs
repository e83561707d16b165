//! Whole Kattis packages in `judge verify`, `verifyproblem` and `bt run`, each on one core with an empty cache.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::Path;
use std::process::{Command, Output};
use std::time::Instant;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use walkdir::WalkDir;

use crate::peers;
use crate::timing::Target::{self, AtLeast, AtMost};
use crate::timing::{Times, ratio};
use crate::workdir::{JUDGE, Workdir, expect_exit};

/// Names legacy Kattis packages, separated by colons. Without it, an export of football is used.
const PACKAGES: &str = "DOMARE_BENCH_PACKAGE";
/// Its own command asks for JDK 21.
const JAVA_FOR_PROBLEMTOOLS: &str =
    "java:\n  compile: 'javac -encoding UTF-8 -sourcepath {path} -d {path} {files}'\n";

/// One command, and all the processes that it started.
struct Run {
    cpu: Times,
    wall: Times,
    output: Output,
}

pub fn packages(dir: &Workdir) -> Result<()> {
    let Some(paths) = env::var_os(PACKAGES) else {
        expect_exit(0, &mut dir.command(JUDGE, &["export", "football", "--out", "export"]))?;
        return package(&Workdir::new()?, &dir.path("export/football"));
    };
    env::split_paths(&paths).try_for_each(|path| package(&Workdir::new()?, &path.canonicalize()?))
}

fn package(dir: &Workdir, path: &Path) -> Result<()> {
    let name = &*path.file_name().unwrap_or_default().to_string_lossy();
    expect_exit(0, dir.command("cp", &["-a"]).args([path, &dir.path(name)]))?;
    dir.write("config/problemtools/languages.yaml", JAVA_FOR_PROBLEMTOOLS)?;

    let verifyproblem = peers::program("problemtools", "verifyproblem");
    let peer = succeed(on_one_core(dir, verifyproblem, &[name, "-p", "data", "submissions"])?)?;
    let args = ["verify", name, "-j1", "--sandbox", "full", "--format", "json", "--log", "debug"];
    let first = succeed(on_one_core(dir, JUDGE, &args)?)?;
    let again = succeed(on_one_core(dir, JUDGE, &args)?)?;
    let [report, second] = [&first, &again].map(|run| serde_json::from_slice::<Value>(&run.output.stdout));
    let (report, second) = (&report?["problems"][0], &second?["problems"][0]);
    ensure!(report["findings"] == second["findings"], "{name} has other findings in a second run");

    let floor = Times(vec![compiler_seconds(&first.output.stderr) + submission_seconds(report)]);
    ratio(&format!("`{name}`: `verifyproblem` / `judge verify`"), &peer.cpu, &first.cpu, AtLeast(2.0));
    ratio("The same in wall time", &peer.wall, &first.wall, AtLeast(2.0));
    ratio("`judge verify` / the floor", &first.cpu, &floor, Target::None);
    ratio("A second `judge verify` / the first, in wall time", &again.wall, &first.wall, AtMost(0.02));
    ratio("`bt run` / `judge verify`", &bt_run(dir, name, report)?.cpu, &first.cpu, Target::None);
    Ok(())
}

/// BAPCtools reads neither the legacy format nor scoring problems, so it gets a pass-fail copy in the newer format.
fn bt_run(dir: &Workdir, name: &str, report: &Value) -> Result<Run> {
    let (bt, package) = (peers::program("bapctools", "bt"), dir.path(name));
    dir.command(&bt, &["upgrade"]).current_dir(&package).env("TMPDIR", dir.path("")).output()?;
    keep_lines(&package.join("problem.yaml"), |line| !line.starts_with("type: scoring"))?;
    for entry in WalkDir::new(package.join("data")) {
        let path = entry?.into_path();
        if path.ends_with("test_group.yaml") {
            keep_lines(&path, |line| line.starts_with("output_validator_args"))?;
        }
    }
    _ = fs::rename(package.join("submissions/partially_accepted"), package.join("submissions/rejected"));

    let limit = report["time_limit_s"].to_string();
    // With `-j1` it keeps a core for itself, and has none left to run on.
    let mut command = on_one_core(dir, bt, &["run", "-G", "-B", "-j0", "-t", &limit])?;
    command.current_dir(&package).env("TMPDIR", dir.path(""));
    let run = measure(command)?;
    // A warning about the statement sets its exit code too, so its verdicts show that it worked.
    let printed = run.printed();
    for submission in items(&report["submissions"]).filter_map(|it| it["submission"].as_str()) {
        let start = format!("{}:", submission.replace("partially_accepted/", "rejected/"));
        let has_verdict = printed.lines().any(|line| line.contains(&start) && line.contains("s @ "));
        ensure!(has_verdict, "bt run gave {submission} no verdict:\n{printed}");
    }
    Ok(run)
}

/// Removes the file if no line is left, since BAPCtools refuses an empty one.
fn keep_lines(path: &Path, is_kept: impl Fn(&str) -> bool) -> Result<()> {
    let text = fs::read_to_string(path)?;
    let kept = String::from_iter(text.split_inclusive('\n').filter(|line| is_kept(line)));
    Ok(if kept.is_empty() { fs::remove_file(path) } else { fs::write(path, kept) }?)
}

fn compiler_seconds(log: &[u8]) -> f64 {
    let seconds =
        |line: &str| line.split_once("the compiler used ")?.1.split(' ').next()?.parse::<f64>().ok();
    String::from_utf8_lossy(log).lines().filter_map(seconds).sum()
}

/// Cases that shared a run have the same times, and count once.
fn submission_seconds(report: &Value) -> f64 {
    let mut seen = HashSet::new();
    let cases = items(&report["submissions"]).flat_map(|submission| items(&submission["cases"]));
    let runs = cases.filter(|case| seen.insert([&case["cpu_s"], &case["wall_s"]].map(Value::to_string)));
    runs.filter_map(|case| case["cpu_s"].as_f64()).sum()
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn on_one_core(dir: &Workdir, program: impl AsRef<OsStr>, args: &[&str]) -> Result<Command> {
    let status = fs::read_to_string("/proc/self/status")?;
    let allowed = status.lines().find_map(|line| line.strip_prefix("Cpus_allowed_list:"));
    let core =
        allowed.and_then(|list| list.trim().rsplit([',', '-']).next()).context("no core is allowed")?;
    let mut command = dir.command("taskset", &["-c", core]);
    command.arg(program).args(args);
    Ok(command)
}

fn succeed(command: Command) -> Result<Run> {
    let shown = format!("{command:?}");
    let run = measure(command)?;
    ensure!(run.output.status.success(), "{shown}: {}\n{}", run.output.status, run.printed());
    Ok(run)
}

fn measure(mut command: Command) -> Result<Run> {
    let (before, start) = (children_seconds()?, Instant::now());
    let output = command.output().with_context(|| format!("cannot start {command:?}"))?;
    let wall = Times(vec![start.elapsed().as_secs_f64()]);
    Ok(Run { cpu: Times(vec![children_seconds()? - before]), wall, output })
}

/// The user and system time of all descendants that have ended: `cutime` and `cstime` in proc(5).
fn children_seconds() -> Result<f64> {
    let stat = fs::read_to_string("/proc/self/stat")?;
    let fields = stat.rsplit_once(") ").context("/proc/self/stat has no name")?.1.split(' ');
    let ticks = fields.skip(13).take(2).map(str::parse::<f64>).sum::<Result<f64, _>>()?;
    Ok(ticks / rustix::param::clock_ticks_per_second() as f64)
}

impl Run {
    fn printed(&self) -> String {
        String::from_utf8_lossy(&[&self.output.stdout[..], &self.output.stderr].concat()).into_owned()
    }
}
