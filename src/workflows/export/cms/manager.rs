//! Writes the manager, or makes one of an interactor. Unless the contest has Java or C#, CMS allows it one process.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Map, Value};

use super::checker::SOURCES;
use crate::engine::Prepared;
use crate::model::{Channel, Convention, Files, Scoring, Source, TaskType};
use crate::workflows::export::checker::OwnChecker;
use crate::workflows::export::package::case_files;
use crate::workflows::export::program::Program;
use crate::workflows::export::recipe::{family, is_python2};
use crate::workflows::export::{Error, Package};

const IN_C: &str = include_str!("../programs/manager.c");
const IN_PYTHON: &str = include_str!("../programs/manager.py");
const PATH: &str = "check/manager";

pub struct Manager {
    pub processes: usize,
    pub channel: Channel,
    /// Whether each input has to hold its answer too.
    pub takes_answers: bool,
    pub gives_scores: bool,
}

/// How the adapters in C and Python are to call an interactor: each setting's name and value.
type Settings = [(&'static str, bool); 3];

/// `None` if the task needs none.
pub fn write(package: &mut Package, prepared: &Prepared) -> Result<Option<Manager>, Error> {
    let problem = &prepared.problem;
    match &problem.task {
        TaskType::Communication { manager, protocol, .. } => {
            write_program(package, "manager", &manager.program, None)?;
            let gives_scores = matches!(problem.scoring, Scoring::Subtasks(_));
            if !gives_scores {
                let notice = "CMS has no pass-fail tasks, so an outcome between 0 and 1 from the manager earns that share";
                package.notices.push(notice.to_owned());
            }
            Ok(Some(Manager {
                processes: protocol.processes,
                channel: protocol.channel,
                takes_answers: false,
                gives_scores,
            }))
        }
        TaskType::Interactive { .. } => {
            let Some(own) = OwnChecker::find(package, prepared)? else { return Ok(None) };
            let mut takes_answers = false;
            for case in &problem.cases {
                takes_answers = takes_answers || case_files(prepared, case)?[1].len() > 0;
            }
            let (is_testlib, gives_scores) = (own.convention == Convention::Testlib, own.gives_scores);
            let settings =
                [("is_testlib", is_testlib), ("has_answers", takes_answers), ("gives_scores", gives_scores)];
            write_program(package, "interactor", own.programs[0].1, Some(settings))?;
            Ok(Some(Manager { processes: 1, channel: Channel::Std, takes_answers, gives_scores }))
        }
        _ => Ok(None),
    }
}

/// `settings` are given for an interactor.
fn write_program(
    package: &mut Package,
    role: &str,
    source: &Source,
    settings: Option<Settings>,
) -> Result<(), Error> {
    let refusal = || Error::CannotManage(format!("the {role} {}", source.name()));
    let Source::Files(files) = source else { return Err(refusal()) };
    let program = Program::gather(package, files)?;
    let tree = program.tree()?;
    package.write_tree(SOURCES, &tree)?;
    let language =
        program.language.filter(|language| !is_python2(language)).map(|language| family(package, language));
    let content = match (language, settings) {
        (Some("python3"), _) => in_python(&program, settings)?.into_bytes(),
        _ if !files.args.is_empty() => return Err(refusal()),
        (Some(extension @ ("c" | "cpp")), Some(settings)) => {
            linked(package, &program, extension, settings)?.ok_or_else(refusal)?
        }
        (_, Some(_)) => return Err(refusal()),
        (Some("bash"), None) if program.is_one_file() => {
            let name = source.name();
            package.notices.push(format!(
                "{name} may start no other process, unless the contest in CMS allows Java or C#"
            ));
            [&b"#!/bin/bash\n"[..], &tree.into_values().next().unwrap_or_default()].concat()
        }
        (_, None) => program.executable(package)?.ok_or_else(refusal)?,
    };
    package.write(PATH, content)
}

/// Builds an interactor, whose sources are in the package, together with the adapter.
fn linked(
    package: &Package,
    program: &Program,
    extension: &str,
    settings: Settings,
) -> Result<Option<Vec<u8>>, Error> {
    let macros =
        settings.map(|(name, is_set)| format!("#define {} {}\n", name.to_uppercase(), u8::from(is_set)));
    package.write(&format!("{SOURCES}/as_manager.{extension}"), macros.concat() + IN_C)?;
    let files = Files {
        path: package.root.join(SOURCES),
        root: None,
        language: program.language.map(|language| language.key.clone()),
        entry: program.main().map(|main| main.to_string_lossy().into_owned()),
        ..program.files.clone()
    };
    let built = Program::gather(package, &files)?.executable(package)?;
    // The builder may fall back on building a folder's main file alone.
    Ok(built.filter(|built| memchr::memmem::find(built, b"DOMARE_MANAGER_FOLDER").is_some()))
}

/// One script that holds all the program's files. Their names and its arguments are quoted by way of JSON.
fn in_python(program: &Program, settings: Option<Settings>) -> Result<String, Error> {
    let packed = |(name, content): (std::path::PathBuf, Vec<u8>)| {
        (name.to_string_lossy().into_owned(), Value::from(BASE64_STANDARD.encode(content)))
    };
    let files = Value::from(Map::from_iter(program.tree()?.into_iter().map(packed)));
    let main = Value::from(program.main().map(|main| main.to_string_lossy()));
    let args = Value::from_iter(program.files.args.iter().map(|arg| arg.to_string_lossy()));
    let call = match settings {
        Some(settings) => {
            let settings =
                settings.map(|(name, is_set)| format!("{name}={}", if is_set { "True" } else { "False" }));
            format!("interact(program, {args}, {})", settings.join(", "))
        }
        None => format!("run(program, {args} + sys.argv[1:])"),
    };
    Ok(format!("{IN_PYTHON}\n\nprogram = unpack({files}, {main})\nsys.exit({call})\n"))
}
