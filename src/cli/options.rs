//! The flags that every command which runs programs shares.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::check::ToleranceArgs;
use super::console;
use crate::base::{Level, units};
use crate::engine::{Judge, Settings};
use crate::formats::{self, CheckerChoice, Overrides, given_checker};
use crate::model::{Convention, Problem, Source, SubtaskScoring};

const MAX_JOBS: i64 = 1024;

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
    Junit,
}

/// For a command that lists things, and so has no tests to report.
#[derive(Debug, Clone, Copy, clap::ValueEnum)]
pub enum ListFormat {
    Text,
    Json,
}

/// Flags that replace what a problem says.
#[derive(Debug, Clone, clap::Args)]
#[command(next_help_heading = "Limits and checking (the problem's own, unless given)")]
pub struct ProblemArgs {
    /// CPU seconds for each case, such as 1.5 or 500ms; the wall limit is twice that plus 1 s [default: 2]
    #[arg(long, value_name = "SECONDS", value_parser = units::parse_time, allow_negative_numbers = true)]
    time_limit: Option<Duration>,
    /// Scale the time limit for one language, as in python=3
    #[arg(long, value_name = "LANGUAGE=FACTOR", value_parser = time_factor, value_delimiter = ',')]
    time_factor: Vec<(String, f64)>,
    /// Resident MiB of all the program's processes, such as 256 or 1G [default: 512]
    #[arg(long, value_name = "MIB", value_parser = units::parse_size, allow_negative_numbers = true)]
    memory_limit: Option<u64>,
    /// MiB that the program may print [default: 64]
    #[arg(long, value_name = "MIB", value_parser = units::parse_size, allow_negative_numbers = true)]
    output_limit: Option<u64>,
    #[command(flatten)]
    tolerance: ToleranceArgs,
    /// tokens, last-number, last-numbers, last-tokens, exact, or a Kattis, testlib or CMS checker [default: tokens]
    #[arg(long, value_name = "NAME_OR_PATH")]
    checker: Option<PathBuf>,
    /// A Kattis or testlib program that converses with the submission
    #[arg(long, value_name = "PATH")]
    interactor: Option<PathBuf>,
    /// How the checker or interactor is called [default: guessed from the program]
    #[arg(long, value_name = "NAME", value_parser = one_of(&Convention::ALL, Convention::name))]
    checker_convention: Option<Convention>,
    /// How cases give a subtask's points, or the problem's: the worst, an equal share each, or the product [default: min]
    #[arg(long, value_name = "RULE", value_parser = one_of(&SubtaskScoring::NAMED, SubtaskScoring::name))]
    scoring: Option<SubtaskScoring>,
    /// A source, executable or command line that computes the answer of a case that has none
    #[arg(long, value_name = "PROGRAM")]
    reference: Option<PathBuf>,
}

/// Flags for how programs are run on this host.
#[derive(Debug, Clone, clap::Args)]
#[command(next_help_heading = "Running")]
pub struct HostArgs {
    /// Cases at once [default: the physical cores available]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MAX_JOBS))]
    jobs: Option<u16>,
    /// How strongly programs are confined; auto takes the strongest that this host has
    #[arg(long, value_name = "LEVEL", value_enum, default_value = "auto")]
    sandbox: SandboxChoice,
    /// Let programs read one more file or folder
    #[arg(long, value_name = "PATH")]
    expose: Vec<PathBuf>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum SandboxChoice {
    Auto,
    Full,
    Basic,
    Off,
}

impl ProblemArgs {
    /// Loads a problem with these flags applied.
    pub fn load(&self, name_or_path: &Path, host: &HostArgs) -> anyhow::Result<Problem> {
        Ok(formats::load(name_or_path, &self.overrides(host)?)?)
    }

    pub fn overrides(&self, host: &HostArgs) -> anyhow::Result<Overrides> {
        let program = |role: &str, path: &Path| {
            ensure!(path.exists(), "the {role} {} is not there", path.display());
            Ok(given_checker(path.to_owned(), self.checker_convention))
        };
        let checker = |path: &Path| match path.to_string_lossy().parse() {
            Ok(mode) => Ok(CheckerChoice::BuiltIn(mode)),
            Err(not_built_in) => program("checker", path).map(CheckerChoice::Program).context(not_built_in),
        };
        Ok(Overrides {
            time_limit: self.time_limit,
            time_factors: self.time_factor.clone(),
            memory_limit: self.memory_limit,
            output_limit: self.output_limit,
            tolerance: self.tolerance.tolerance(),
            checker: self.checker.as_deref().map(checker).transpose()?,
            interactor: self.interactor.as_deref().map(|path| program("interactor", path)).transpose()?,
            scoring: self.scoring,
            convention: self.checker_convention,
            reference: self.reference.as_deref().map(reference).transpose()?,
            ..host.overrides()
        })
    }
}

/// Parses one of the model's enums by name.
pub fn one_of<T: Copy + Send + Sync>(
    all: &'static [T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    let find = move |given: String| all.iter().copied().find(|&one| name(one) == given).ok_or("unknown name");
    PossibleValuesParser::new(all.iter().copied().map(name)).try_map(find)
}

pub fn reference(given: &Path) -> anyhow::Result<Source> {
    program("reference", given)
}

/// A file, or else a command line.
pub fn program(role: &str, given: &Path) -> anyhow::Result<Source> {
    if given.exists() {
        return Ok(Source::at(given));
    }
    let words = given.to_str().and_then(shlex::split).unwrap_or_default();
    ensure!(
        words.first().is_some_and(|program| which::which(program).is_ok()),
        "the {role} {} is neither a file nor a command",
        given.display()
    );
    Ok(Source::Command(words.into_iter().map(Into::into).collect()))
}

fn time_factor(text: &str) -> anyhow::Result<(String, f64)> {
    let (language, factor) = text.split_once('=').context("write it as LANGUAGE=FACTOR, such as python=3")?;
    Ok((language.trim().to_lowercase(), units::parse_factor(factor)?))
}

impl HostArgs {
    /// What these flags tell a loader.
    pub fn overrides(&self) -> Overrides {
        Overrides { host: Some(Arc::new(self.settings([]))), ..Overrides::default() }
    }

    pub fn settings<'a>(&self, problems: impl IntoIterator<Item = &'a Problem>) -> Settings {
        let sandbox = match self.sandbox {
            SandboxChoice::Auto => None,
            SandboxChoice::Full => Some(Level::Full),
            SandboxChoice::Basic => Some(Level::Basic),
            SandboxChoice::Off => Some(Level::Off),
        };
        let mut settings = Settings {
            sandbox,
            jobs: self.jobs.map(usize::from),
            exposed: self.expose.clone(),
            ..Settings::default()
        };
        problems.into_iter().for_each(|problem| settings.hide(problem));
        settings
    }

    /// A judge for these problems. It warns if the host can confine nothing.
    pub fn judge<'a>(&self, problems: impl IntoIterator<Item = &'a Problem>) -> anyhow::Result<Judge> {
        let judge = Judge::new(self.settings(problems))?;
        if self.sandbox == SandboxChoice::Auto && judge.level() == Level::Off {
            console::warning(
                "this host offers no sandbox, so programs can read the answers and your files; \
                 `judge doctor` gives the remedy",
            );
        }
        Ok(judge)
    }
}
