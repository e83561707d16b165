//! A package's limits, from `problem.yaml` and the two unofficial files that give a time limit.

use std::path::Path;
use std::time::Duration;

use super::metadata::{Metadata, Version};
use crate::base::text;
use crate::base::units::{self, GIB, KIB, Limits, MIB};
use crate::formats::package::Error;
use crate::formats::package::contents::Contents;
use crate::formats::package::yaml::Value;
use crate::model::{Problem, TaskType, TimeInference, TimeMargins};

const KEYS: [&str; 14] = [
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
];

const MEMORY: u64 = 2 * GIB;
const OUTPUT: u64 = 8 * MIB;
const CODE: u64 = 128 * KIB;
const PASSES: u32 = 2;
const LEGACY_MARGINS: TimeMargins = TimeMargins { accepted: 5.0, too_slow: 2.0 };

/// The problem's examples must be loaded.
pub fn load(contents: &Contents, metadata: &Metadata, problem: &mut Problem) -> Result<(), Error> {
    let limits = Given(metadata.file.get("limits"));
    limits.0.map(|limits| limits.refuse_unknown_keys(&KEYS)).transpose()?;
    let domjudge =
        domjudge_time_limit(contents, !problem.task.checkers().is_empty() || metadata.is_interactive)?;
    let cpu = match limits.time("time_limit")? {
        None => time_limit_file(contents)?.or(domjudge),
        given => given,
    };
    problem.limits = Limits {
        cpu: cpu.unwrap_or(Limits::default().cpu),
        memory: limits.size("memory")?.unwrap_or(MEMORY),
        output: limits.size("output")?.unwrap_or(OUTPUT),
    };
    let resolution = limits.time("time_resolution")?.unwrap_or(Duration::from_secs(1));
    if cpu.is_none() && problem.authoring.jury_submissions.iter().any(|example| example.sets_time_limit) {
        problem.timing.inference = Some(TimeInference { resolution });
    }
    problem.timing.margins = margins(limits, metadata.version)?;
    problem.tool_limits = limits.for_tools("validation")?;
    problem.build_limits = limits.for_tools("compilation")?;
    let passes = limits.read("validation_passes", "a whole number from 1 to 1000", |text| {
        text.parse().ok().filter(|passes| (1..=1000).contains(passes))
    })?;
    if metadata.is_multi_pass {
        let each_pass = std::mem::take(&mut problem.task).into();
        problem.task = TaskType::MultiPass { each_pass, max_passes: passes.unwrap_or(PASSES) };
    }
    Ok(())
}

/// The most bytes of source that a submission may have.
pub fn code_size(metadata: &Metadata) -> Result<u64, Error> {
    let parse = |text: &str| units::parse_size(&format!("{text}k")).ok();
    Ok(Given(metadata.file.get("limits")).read("code", "a number of KiB", parse)?.unwrap_or(CODE))
}

/// A map of limits, which may be absent.
#[derive(Clone, Copy)]
struct Given<'a>(Option<Value<'a>>);

impl Given<'_> {
    fn read<T>(
        self,
        key: &str,
        expected: &str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<Option<T>, Error> {
        self.0.and_then(|limits| limits.get(key)).map(|value| value.parse(expected, parse)).transpose()
    }

    fn time(self, key: &str) -> Result<Option<Duration>, Error> {
        self.read(key, "a number of seconds, up to 24 hours", |text| units::parse_time(text).ok())
    }

    fn size(self, key: &str) -> Result<Option<u64>, Error> {
        self.read(key, "a number of MiB, up to 1024 GiB", |text| units::parse_size(text).ok())
    }

    fn factor(self, key: &str) -> Result<Option<f64>, Error> {
        self.read(key, "a factor above 0 and at most 1000", |text| units::parse_factor(text).ok())
    }

    fn for_tools(self, stage: &str) -> Result<Option<Limits>, Error> {
        let cpu = self.time(&format!("{stage}_time"))?;
        let (memory, output) =
            (self.size(&format!("{stage}_memory"))?, self.size(&format!("{stage}_output"))?);
        Ok((cpu.is_some() || memory.or(output).is_some()).then(|| Limits {
            cpu: cpu.unwrap_or(Limits::GENEROUS.cpu),
            memory: memory.unwrap_or(Limits::GENEROUS.memory),
            output: output.unwrap_or(Limits::GENEROUS.output),
        }))
    }
}

fn margins(limits: Given, version: Version) -> Result<TimeMargins, Error> {
    let usual = if version == Version::Legacy { LEGACY_MARGINS } else { TimeMargins::default() };
    let new = Given(limits.0.and_then(|limits| limits.get("time_multipliers")));
    new.0.map(|new| new.refuse_unknown_keys(&["ac_to_time_limit", "time_limit_to_tle"])).transpose()?;
    let accepted = new.factor("ac_to_time_limit")?.or(limits.factor("time_multiplier")?);
    let too_slow = new.factor("time_limit_to_tle")?.or(limits.factor("time_safety_margin")?);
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
    let start: String = text.trim().chars().take(80).collect();
    (!start.is_empty())
        .then(|| units::parse_time(&start))
        .transpose()
        .map_err(|fault| Error::invalid(path, fault))
}
