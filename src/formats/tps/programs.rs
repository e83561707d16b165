//! Finds a task's grader, checker and manager, which make its task type.

use std::path::{Path, PathBuf};

use super::Layout;
use super::settings::{Kind, Settings};
use crate::base::text;
use crate::formats::Error;
use crate::formats::files::{has_match, has_source_extension, is_header};
use crate::formats::package::Contents;
use crate::model::{
    Channel, Checker, Checking, Convention, Files, Grader, ManagerProtocol, NamedFiles, Problem, TaskType,
};

const CHECKER: &str = "checker/checker.cpp";
/// The standards that a submission is tried in. A task does not say which its contest had.
const STANDARDS: [&str; 2] = ["cpp17", "cpp20"];

pub fn load(contents: &Contents, settings: &Settings, problem: &mut Problem) -> Result<(), Error> {
    refuse_build_steps(contents)?;
    let folder = if settings.layout == Layout::Source { "grader" } else { "graders" };
    problem.submissions.defines = vec!["EVAL".to_owned()];
    problem.submissions.prefer = STANDARDS.map(str::to_owned).into();
    problem.submissions.grader = grader(contents, settings, folder)?;

    let as_in_cms = |path: &str| Ok::<_, Error>(Checker::new(tool(contents, path)?, Some(Convention::Cms)));
    let (has_checker, is_present) = (has_checker(contents, settings)?, contents.find(CHECKER)?.is_some());
    if is_present && !has_checker && settings.has_checker.is_none() {
        problem.notices.push(format!("{CHECKER} is not used, since problem.json does not set `has_checker`"));
    }
    let checking = Checking::by(has_checker.then(|| as_in_cms(CHECKER)).transpose()?);
    problem.task = match settings.kind {
        Kind::Batch => TaskType::Batch(checking, settings.files.clone()),
        Kind::OutputOnly => TaskType::OutputOnly(TaskType::Batch(checking, NamedFiles::default()).into()),
        Kind::TwoSteps => TaskType::TwoStep(checking),
        Kind::Communication => {
            let has_extra_args = settings.layout == Layout::Source && !has_early_scripts(contents);
            let protocol = ManagerProtocol {
                processes: settings.processes,
                channel: settings.channel.unwrap_or_else(|| guess_channel(problem)),
                always_passes_index: has_extra_args,
                passes_log_file: has_extra_args,
            };
            TaskType::Communication {
                manager: as_in_cms(&format!("{folder}/manager.cpp"))?,
                protocol,
                checking,
            }
        }
    };
    Ok(())
}

/// One of the jury's programs, in the C++ standard that the Makefile beside it names.
pub fn tool(contents: &Contents, path: &str) -> Result<Files, Error> {
    let files = contents.program(path)?;
    // Without its own testlib.h it would not compile, so a link that is broken or leads outside is named here.
    contents.find_unbroken(files.path.with_file_name("testlib.h"))?;
    let makefile = files.path.with_file_name("Makefile");
    let standards = [("11|0x", "cpp11"), ("14|1y", "cpp14"), ("17|1z", "cpp17"), ("20|2a", "cpp20")];
    let named = standards
        .into_iter()
        .find(|(names, _)| has_match(&makefile, &format!(r"(?m)^[^#\n]*-std=(c|gnu)\+\+({names})")));
    let prefer = named.map_or(STANDARDS.to_vec(), |(_, key)| vec![key]);
    Ok(Files { prefer: prefer.into_iter().map(str::to_owned).collect(), ..files })
}

/// A task's own copy of TPS may change a solution before or after it is compiled. Older ones build the manager there.
fn refuse_build_steps(contents: &Contents) -> Result<(), Error> {
    let is_harmless = |line: &str| {
        let words = Vec::from_iter(line.split_whitespace());
        matches!(words[..], [] | ["set" | "if" | "fi", ..] | ["make", "-C", "\"${GRADER_DIR}\""])
            || words[0].starts_with('#')
            || line.contains("manager.exe")
    };
    for name in ["pre_compile.sh", "post_compile.sh"] {
        let path = contents.root.join("scripts/templates").join(name);
        let script = text::read_settings(&path).unwrap_or_default();
        if !script.lines().all(is_harmless) {
            let remedy = "if solutions can be judged without it, remove the file";
            return Err(Error::unsupported(&path, "a build step of the task's own", remedy));
        }
    }
    Ok(())
}

fn has_checker(contents: &Contents, settings: &Settings) -> Result<bool, Error> {
    Ok(match (settings.has_checker, settings.layout) {
        (Some(declared), _) => declared,
        (None, Layout::Export) => contents.find_unbroken("checker")?.is_some(),
        (None, Layout::Source) => settings.kind != Kind::Communication || has_early_scripts(contents),
    })
}

/// Whether the task's own copy of TPS is from before `has_checker`. That one checks every manager's output, and passes
/// no arguments but the two FIFOs.
fn has_early_scripts(contents: &Contents) -> bool {
    let script = contents.root.join("scripts/internal/problem_data.sh");
    script.is_file() && !has_match(&script, "HAS_CHECKER")
}

fn grader(contents: &Contents, settings: &Settings, folder: &str) -> Result<Option<Grader>, Error> {
    if settings.has_grader == Some(false) {
        return Ok(None);
    }
    let entry_names = match (&settings.grader_name, settings.layout) {
        (Some(name), _) => vec![name.clone()],
        (None, Layout::Source) => vec!["grader".to_owned()],
        (None, Layout::Export) => vec!["grader".to_owned(), "stub".to_owned()],
    };
    let mut entries = contents.list(folder)?;
    if settings.layout == Layout::Source {
        let languages =
            entries.iter().filter(|entry| entry.is_folder).map(|entry| contents.list(&entry.path));
        entries = languages.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect();
    }
    // Pascal's grader may have a unit of its own, as `graderlib.pas`.
    let is_named = |path: &Path, suffix: &str| {
        let stem = path.file_stem().unwrap_or_default();
        has_source_extension(path) && entry_names.iter().any(|name| stem == &*format!("{name}{suffix}"))
    };
    let paths = entries.into_iter().filter(|entry| !entry.is_folder).map(|entry| entry.path);
    let files: Vec<PathBuf> =
        paths.filter(|path| is_header(path) || is_named(path, "") || is_named(path, "lib")).collect();
    for file in &files {
        contents.find_unbroken(file)?;
    }

    let has_entry = files.iter().any(|file| is_named(file, ""));
    let is_wanted = settings.has_grader.unwrap_or(match settings.layout {
        Layout::Source => settings.kind != Kind::OutputOnly,
        Layout::Export => {
            has_entry
                || settings.kind == Kind::Batch
                || !contents
                    .list(folder)?
                    .iter()
                    .all(|entry| entry.name == "manager.cpp" || !has_source_extension(&entry.path))
        }
    });
    if is_wanted && !has_entry {
        let fault = format!(
            "it has no source named `{}`; add it, or set `grader_name` or `\"has_grader\": false` in problem.json",
            entry_names.join("` or `")
        );
        return Err(Error::invalid(&contents.root.join(folder), fault));
    }
    let submission_name = settings.name.clone();
    Ok(is_wanted.then_some(Grader { files, entry_names, submission_name, is_optional: false }))
}

/// Only a stub that is given two FIFOs has a second argument to read.
fn guess_channel(problem: &mut Problem) -> Channel {
    let mut files = problem.submissions.grader.iter().flat_map(|grader| &grader.files);
    let second_argument = r"(?i)argv\s*\[\s*2\s*\]|args\s*\[\s*1\s*\]|paramstr\s*\(\s*2\s*\)";
    let (channel, guess) = if files.any(|file| has_source_extension(file) && has_match(file, second_argument))
    {
        (Channel::Fifo, "FIFOs, since the grader reads a second argument")
    } else {
        (Channel::Std, "its standard streams, since no grader reads a second argument")
    };
    problem.add_guess(format!(
        "a submission reaches the manager through {guess}; `user_io` in problem.json overrides that"
    ));
    channel
}
