//! Finds a task's type, with its checker or manager, and its graders.

use std::path::Path;

use super::Task;
use super::folder::{MACRO, has_stem};
use crate::formats::Error;
use crate::formats::files::{file_name, has_source_extension, is_header};
use crate::formats::kattis::yaml::Value;
use crate::model::{
    Channel, Checker, Checking, Convention, Grader, ManagerProtocol, NamedFiles, Problem, TaskType,
};

const FOLDERS: [&str; 2] = ["check", "cor"];
pub const GRADERS: [&str; 2] = ["grader", "stub"];
/// The name under which the engine gives a manager the input, besides its stdin.
const INPUT_FILE: &str = "input.txt";

pub fn load(task: &Task, problem: &mut Problem) -> Result<(), Error> {
    let Task { folder, settings, .. } = task;
    if let Some(controller) = folder.all_named(&FOLDERS, &["controller"])?.first() {
        let what = "an interactive task with a controller";
        return Err(Error::unsupported(controller, what, "rewrite it as a manager"));
    }
    let find = |stems: &[&str]| -> Result<Option<Checker>, Error> {
        let Some(path) = folder.named(&FOLDERS, stems)? else { return Ok(None) };
        Ok(Some(Checker::new(folder.program(&path)?, Some(Convention::Cms))))
    };
    let (checker, manager) = (find(&["checker", "correttore"])?, find(&["manager"])?);
    let booleans = [("true", true), ("false", false), ("yes", true), ("no", false)];
    let is_output_only = settings.read("output_only", |value| value.choice(&booleans))? == Some(true);
    let files = NamedFiles {
        input: named_file(task, "infile", INPUT_FILE)?,
        output: named_file(task, "outfile", "output.txt")?,
    };
    problem.submissions.defines = vec![MACRO.to_owned()];
    problem.submissions.grader = grader(task, manager.is_some(), &problem.name)?;
    problem.task = match manager {
        Some(_) if is_output_only => {
            return Err(Error::unsupported(
                task.path(),
                "`output_only` with a manager",
                "remove one of them",
            ));
        }
        Some(_) if files.input.as_ref().is_some_and(|name| name != INPUT_FILE) => {
            let remedy = "have it read input.txt or stdin";
            return Err(Error::unsupported(task.path(), "another `infile` for a manager", remedy));
        }
        Some(manager) => {
            let unused = checker.map(|checker| checker.program.name());
            problem
                .notices
                .extend(unused.map(|name| format!("{name} is not used, since the manager judges")));
            TaskType::Communication {
                manager,
                protocol: protocol(task, problem)?,
                checking: Checking::Unspecified,
            }
        }
        None => {
            let checking = checker.map_or(Checking::BuiltIn, |checker| Checking::by([checker]));
            let batch = TaskType::Batch(checking, files);
            if is_output_only { TaskType::OutputOnly(batch.into()) } else { batch }
        }
    };
    Ok(())
}

fn named_file(task: &Task, key: &str, default: &str) -> Result<Option<String>, Error> {
    let Some(value) = task.settings.get(key) else {
        return Ok((!task.is_task_makers).then(|| default.to_owned()));
    };
    value.parse("a file name with no folder, or \"\" for the standard stream", |name| match name {
        "" => Some(None),
        _ => NamedFiles::is_plain(name).then(|| Some(name.to_owned())),
    })
}

fn protocol(task: &Task, problem: &mut Problem) -> Result<ManagerProtocol, Error> {
    let most = ManagerProtocol::MAX_PROCESSES;
    let count = |value: Value| {
        value.parse(&format!("a number from 1 to {most}"), |text| {
            text.parse().ok().filter(|count| (1..=most).contains(count))
        })
    };
    let processes = task.settings.read("num_processes", count)?.unwrap_or(1);
    let channels = [("fifo_io", Channel::Fifo), ("std_io", Channel::Std)];
    let channel = match task.settings.read("user_io", |value| value.choice(&channels))? {
        Some(channel) => channel,
        None if task.is_task_makers => Channel::Std,
        None if problem.submissions.grader.is_some() => Channel::Fifo,
        None => {
            let guess =
                "with no stub, a submission uses its standard streams, as in CMS; choose with `user_io`";
            problem.add_guess(guess.to_owned());
            Channel::Std
        }
    };
    Ok(ManagerProtocol { processes, channel, ..ManagerProtocol::default() })
}

/// The graders or stubs in `sol/`, with its headers. Those in `att/` are only samples.
fn grader(task: &Task, has_manager: bool, folder_name: &str) -> Result<Option<Grader>, Error> {
    let mut files = task.folder.files("sol")?;
    let is_entry = |file: &Path| has_stem(file, &GRADERS) && has_source_extension(file);
    files.retain(|file| is_entry(file) || is_header(file) || file_name(file).ends_with("lib.pas"));
    if !files.iter().any(|file| is_entry(file)) {
        return Ok(None);
    }
    for file in &files {
        task.folder.find(file)?;
    }
    let mut entry_names = GRADERS.map(str::to_owned).to_vec();
    if has_manager {
        entry_names.reverse();
    }
    let plain = |value: Value| {
        value.parse("a name with no folder", |name| NamedFiles::is_plain(name).then(|| name.to_owned()))
    };
    let stated =
        task.setting(["name", "nome_breve"]).filter(|_| !task.is_task_makers).map(plain).transpose()?;
    let submission_name = stated.unwrap_or_else(|| folder_name.to_owned());
    Ok(Some(Grader { files, entry_names, submission_name, is_optional: false }))
}
