//! A package's limits, from `problem.yaml` and the two unofficial files that give a time limit.

use std::path::Path;
use std::time::Duration;

use super::metadata::{Package, Version};
use super::yaml::Value;
use crate::base::text;
use crate::base::units::{self, GIB, KIB, Limits, MIB};
use crate::formats::Error;
use crate::formats::package::Contents;
use crate::model::{Problem, TaskType, TimeInference, TimeMargins};

const KEYS: [&str; 16] = [
    "time_limit",
    "time_resolution",
    "time_multipliers",
    "time_multiplier",
    "time_safety_margin",
    "memory",
    "output",
    "code",
    "compilation_time",
    "compilation_memory",
    "validation_time",
    "validation_memory",
    "validation_output",
    "validation_passes",
    // BAPCtools adds these.
    "generator_time",
    "visualizer_time",
];

const DEFAULT_MEMORY: u64 = 2 * GIB;
const DEFAULT_OUTPUT: u64 = 8 * MIB;
const DEFAULT_CODE_BYTES: u64 = 128 * KIB;
const DEFAULT_TOOL_TIME: Duration = Duration::from_secs(60);
const DEFAULT_PASSES: u32 = 2;
const LEGACY_MARGINS: TimeMargins = TimeMargins { accepted: 5.0, too_slow: 2.0 };

/// The problem's jury submissions must be loaded.
pub fn load(package: &Package, problem: &mut Problem) -> Result<(), Error> {
    let limits = package.file.section("limits");
    limits.refuse_unknown_keys(&KEYS)?;
    let domjudge =
        domjudge_time_limit(package.contents, !problem.task.checkers().is_empty() || package.is_interactive)?;
    problem.states_output_limit = limits.get("output").is_some();
    let resolution = limits.read("time_resolution", time)?.unwrap_or(Duration::from_secs(1));
    let (cpu, origin) = match limits.read("time_limit", time)? {
        Some(cpu) => (Some(cpu), "problem.yaml"),
        None if let Some(cpu) = time_limit_file(package.contents)? => (Some(cpu), ".timelimit"),
        None if domjudge.is_some() => (domjudge, "domjudge-problem.ini"),
        None if problem.authoring.jury_submissions.iter().any(|jury| jury.sets_time_limit) => {
            problem.timing.inference = Some(TimeInference { resolution });
            (None, "the times of its jury submissions")
        }
        None => (None, "the default, as no file or jury submission sets it"),
    };
    tracing::debug!("the package's time limit comes from {origin}");
    problem.limits = Limits {
        cpu: cpu.unwrap_or(Limits::default().cpu),
        memory: limits.read("memory", size)?.unwrap_or(DEFAULT_MEMORY),
        output: limits.read("output", size)?.unwrap_or(DEFAULT_OUTPUT),
    };
    problem.timing.margins = margins(limits, package.version)?;
    problem.checker_limits = tool_limits(limits, "validation")?;
    // 2025-09 exempts input validators. The legacy format does not say.
    problem.validator_limits = problem.checker_limits.filter(|_| package.version == Version::Legacy);
    problem.build_limits = tool_limits(limits, "compilation")?;
    let passes = limits.read("validation_passes", |value| {
        value.parse("a whole number from 1 to 1000", |text| {
            text.parse().ok().filter(|n| (1..=1000).contains(n))
        })
    })?;
    if package.is_multi_pass {
        let each_pass = std::mem::take(&mut problem.task).into();
        problem.task = TaskType::MultiPass { each_pass, max_passes: passes.unwrap_or(DEFAULT_PASSES) };
    }
    Ok(())
}

/// The most bytes of source that a submission may have.
pub fn code_size(package: &Package) -> Result<u64, Error> {
    let parse = |text: &str| units::parse_size(&format!("{text}k")).ok();
    let given = package.file.section("limits").read("code", |value| value.parse("a number of KiB", parse));
    Ok(given?.unwrap_or(DEFAULT_CODE_BYTES))
}

/// How long BAPCtools gives a generator or a solution to make one case.
pub fn generator_time(package: &Package) -> Result<Duration, Error> {
    Ok(package.file.section("limits").read("generator_time", time)?.unwrap_or(DEFAULT_TOOL_TIME))
}

fn time(value: Value) -> Result<Duration, Error> {
    value.parse("a number of seconds, up to 24 hours", |text| units::parse_time(text).ok())
}

fn size(value: Value) -> Result<u64, Error> {
    value.parse("a number of MiB, up to 1024 GiB", |text| units::parse_size(text).ok())
}

fn factor(value: Value) -> Result<f64, Error> {
    value.parse("a factor above 0 and at most 1000", |text| units::parse_factor(text).ok())
}

fn tool_limits(limits: Value, stage: &str) -> Result<Option<Limits>, Error> {
    let cpu = limits.read(&format!("{stage}_time"), time)?;
    let memory = limits.read(&format!("{stage}_memory"), size)?;
    let output = limits.read(&format!("{stage}_output"), size)?;
    Ok((cpu.is_some() || memory.or(output).is_some()).then(|| Limits {
        cpu: cpu.unwrap_or(DEFAULT_TOOL_TIME),
        memory: memory.unwrap_or(Limits::GENEROUS.memory),
        output: output.unwrap_or(Limits::GENEROUS.output),
    }))
}

fn margins(limits: Value, version: Version) -> Result<TimeMargins, Error> {
    let usual = if version == Version::Legacy { LEGACY_MARGINS } else { TimeMargins::default() };
    let new = limits.section("time_multipliers");
    new.refuse_unknown_keys(&["ac_to_time_limit", "time_limit_to_tle"])?;
    let accepted = new.read("ac_to_time_limit", factor)?.or(limits.read("time_multiplier", factor)?);
    let too_slow = new.read("time_limit_to_tle", factor)?.or(limits.read("time_safety_margin", factor)?);
    Ok(TimeMargins {
        accepted: accepted.unwrap_or(usual.accepted),
        too_slow: too_slow.unwrap_or(usual.too_slow),
    })
}

fn time_limit_file(contents: &Contents) -> Result<Option<Duration>, Error> {
    let Some(path) = contents.find_settings(".timelimit")? else { return Ok(None) };
    seconds(&path, &text::read_settings(&path).map_err(Error::reading(&path))?)
}

fn domjudge_time_limit(contents: &Contents, has_checker: bool) -> Result<Option<Duration>, Error> {
    let Some(path) = contents.find_settings("domjudge-problem.ini")? else { return Ok(None) };
    let text = text::read_settings(&path).map_err(Error::reading(&path))?;
    let mut limit = None;
    for (key, value) in text.lines().filter_map(|line| line.split_once('=')) {
        let value = value.split(';').next().unwrap_or_default().trim().trim_matches(['\'', '"']);
        match key.trim() {
            "timelimit" => limit = seconds(&path, value)?,
            key @ ("special_run" | "special_compare") if !value.is_empty() && !has_checker => {
                let what = format!("`{key}`, which names a program on a DOMjudge server,");
                return Err(Error::unsupported(&path, what, "put that program in output_validators"));
            }
            _ => {}
        }
    }
    Ok(limit)
}

fn seconds(path: &Path, text: &str) -> Result<Option<Duration>, Error> {
    let start = format!("{:.80}", text.trim());
    let time = (!start.is_empty()).then(|| units::parse_time(&start));
    time.transpose().map_err(|fault| Error::invalid(path, fault))
}
