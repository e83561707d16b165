//! What this host offers a judge: its sandbox, its languages and its timing hazards.

mod hazards;

use std::io::Write;
use std::path::PathBuf;
use std::thread;

use serde::Serialize;

use hazards::Hazard;

use crate::base::units::Limits;
use crate::base::{Level, folders, text};
use crate::engine;
use crate::model::{Files, Source};
use crate::sandbox::{self, Input, Sandbox, Termination};
use crate::toolchain::build::{self, Builder};
use crate::toolchain::language::{self, Language, Languages};

#[derive(Debug, Serialize)]
pub struct Findings {
    pub version: u32,
    /// The level that `auto` chooses.
    pub sandbox: Level,
    pub missing_levels: Vec<MissingLevel>,
    pub languages: Vec<LanguageFinding>,
    pub hazards: Vec<Hazard>,
    pub settings: String,
    pub cache: String,
    pub cache_limit_mib: u32,
}

#[derive(Debug, Serialize)]
pub struct MissingLevel {
    pub level: Level,
    pub reason: String,
    pub remedy: &'static str,
}

#[derive(Debug, Serialize)]
pub struct LanguageFinding {
    pub key: String,
    pub name: String,
    #[serde(rename = "endings")]
    pub extensions: Vec<String>,
    pub status: Status,
    pub version: Option<String>,
    pub program: Option<String>,
    /// The flags that were chosen for this compiler.
    pub flags: Vec<String>,
    #[serde(rename = "remedy")]
    pub failure: Option<Failure>,
    /// How to get a language that is missing.
    pub install: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Found,
    /// Its sample was built and run in the sandbox.
    Works,
    Missing,
    Broken,
}

/// Why a language cannot be used. JSON has it as one string.
#[derive(Debug, Clone, Serialize, thiserror::Error)]
#[serde(into = "String")]
pub enum Failure {
    #[error("{cause}; {remedy}")]
    WithRemedy { cause: String, remedy: String },
    #[error("{0}")]
    Other(String),
}

impl From<Failure> for String {
    fn from(failure: Failure) -> Self {
        failure.to_string()
    }
}

pub fn examine(tries_samples: bool) -> Result<Findings, build::Error> {
    // Look for hazards first, before the judge's own work adds to the load average.
    let hazards = hazards::find();
    let level = Level::best();
    let missing = |level: Level| match level.require() {
        Err(sandbox::Error::Unavailable { level, reason, remedy }) => {
            Some(MissingLevel { level, reason, remedy })
        }
        _ => None,
    };
    let stronger = [Level::Full, Level::Basic].into_iter().take_while(|stronger| *stronger != level);
    let builder = Builder::new(Vec::new(), Vec::new())?.at(level).probing_again();
    let mut languages = thread::scope(|scope| {
        let searches: Vec<_> = builder
            .languages()
            .distinct()
            .map(|language| scope.spawn(|| look_for(&builder, language)))
            .collect();
        searches
            .into_iter()
            .map(|search| search.join().expect("looking for a language does not panic"))
            .collect::<Vec<_>>()
    });
    for (language, finding) in builder.languages().distinct().zip(&mut languages) {
        if tries_samples && finding.status == Status::Found && !language.sample.is_empty() {
            let tried = try_sample(&builder, level, language);
            finding.failure = tried.unwrap_or_else(|error| Some(Failure::Other(error.to_string())));
            finding.status = if finding.failure.is_none() { Status::Works } else { Status::Broken };
        }
    }
    if sandbox::is_interrupted() {
        return Err(build::Error::Interrupted);
    }
    let shown = |path: PathBuf| path.display().to_string();
    Ok(Findings {
        version: 1,
        sandbox: level,
        missing_levels: stronger.filter_map(missing).collect(),
        languages,
        hazards,
        settings: shown(Languages::settings_path()),
        cache: shown(folders::cache()?),
        cache_limit_mib: builder.languages().builds().cache_mib,
    })
}

fn look_for(builder: &Builder, language: &Language) -> LanguageFinding {
    let (status, toolchain, failure) = match builder.toolchain(language) {
        Ok(toolchain) => (Status::Found, toolchain, None),
        Err(error @ language::Error::Missing { .. }) => {
            (Status::Missing, None, Some(Failure::Other(error.to_string())))
        }
        Err(language::Error::Unusable { program, cause, remedy }) => {
            let cause = format!("{} does not work: {cause}", program.display());
            (Status::Broken, None, Some(Failure::WithRemedy { cause, remedy }))
        }
        Err(error) => (Status::Broken, None, Some(Failure::Other(error.to_string()))),
    };
    LanguageFinding {
        key: language.key.clone(),
        name: language.name.clone(),
        extensions: language.extensions.clone(),
        status,
        version: toolchain.as_ref().map(|toolchain| toolchain.version.clone()),
        program: toolchain.as_ref().map(|toolchain| toolchain.program().display().to_string()),
        flags: toolchain.map(|toolchain| toolchain.flags).unwrap_or_default(),
        failure,
        install: builder.languages().how_to_install(language).filter(|_| status == Status::Missing),
    }
}

/// Builds and runs the language's sample program. `None` means that it works.
fn try_sample(builder: &Builder, level: Level, language: &Language) -> Result<Option<Failure>, build::Error> {
    let mut file = tempfile::NamedTempFile::new()?;
    file.write_all(language.sample.as_bytes())?;
    let files = Files { language: Some(language.key.clone()), ..Files::at(file.path()) };
    let program = builder.build(&Source::from(files), None)?;
    let (command, mut stdout) =
        (program.command(Limits { memory: Limits::default().memory, ..Limits::GENEROUS }), Vec::new());
    let exit = Sandbox::start(level, &program.view())?.run(&command, Input::Empty, &mut stdout)?;
    if exit.termination == Termination::Exited(0) && stdout.trim_ascii() == b"ok" {
        return Ok(None);
    }
    let termination = engine::describe(exit.termination);
    let output = program.tidy(&text::last_lines(&[stdout, exit.stderr].concat()));
    Ok(Some(Failure::WithRemedy {
        cause: format!("in the sandbox its sample {termination}, and must print `ok` and exit with 0"),
        remedy: format!("repair the runtime, or add what it must read to its tool's `reads`\n{output}"),
    }))
}
