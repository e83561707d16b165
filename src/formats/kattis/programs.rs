//! Finds a package's validators and its scorer, which Kattis calls a grader.

use std::path::Path;

use super::METADATA;
use super::metadata::{Package, Version};
use crate::formats::Error;
use crate::formats::files::{
    contains_header, has_extension, has_magic, has_non_source_name, is_header, is_non_source,
};
use crate::formats::package::{Contents, Entry, may_be_a_folder};
use crate::model::{
    Checker, Checking, Convention, Files, Problem, SCRIPTS, Source, TaskType, Validator, ValidatorKind,
};

/// What compiling a program leaves beside it.
const BUILD_ARTIFACTS: [&str; 8] = ["bin", "class", "exe", "hi", "jar", "o", "out", "pyc"];

pub fn load(package: &Package, problem: &mut Problem) -> Result<(), Error> {
    let contents = package.contents;
    if !contents.list("static_validator")?.is_empty() {
        let path = contents.root.join("static_validator");
        let remedy = "remove it to judge by the test data alone";
        return Err(Error::unsupported(&path, "a static validator", remedy));
    }
    let mut checkers = output_validators(package)?;
    match package.has_checker {
        Some(true) if checkers.is_empty() => {
            let folder =
                if package.version == Version::Legacy { "output_validators" } else { "output_validator" };
            let fault =
                format!("this kind of problem needs an output validator, but {folder} holds no program");
            return Err(Error::invalid(package.file.path, fault));
        }
        Some(false) if !checkers.is_empty() => {
            let notice =
                format!("the output validator is not used, as {METADATA} lacks `validation: custom`");
            problem.notices.push(notice);
            checkers.clear();
        }
        None if checkers.is_empty() => refuse_unread_validator(contents)?,
        _ => {}
    }
    if checkers.len() > 1 && (package.is_interactive || package.is_multi_pass) {
        let what = "more than one output validator in an interactive or multi-pass problem";
        return Err(Error::unsupported(&contents.root.join("output_validators"), what, "keep one"));
    }
    let mut checkers = checkers.into_iter().map(|files| Checker::new(files, Some(Convention::Kattis)));
    let interactor = if package.is_interactive { checkers.next() } else { None };
    problem.task = TaskType::new(interactor, Checking::by(checkers), None);
    if package.is_output_only {
        problem.task = TaskType::OutputOnly(std::mem::take(&mut problem.task).into());
    }
    problem.policy.checkers_see_submission =
        package.version == Version::New && problem.task.programs().next().is_some();
    for folder in ["input_format_validators", "input_validators"] {
        let programs = tools_in(package, folder)?;
        problem.authoring.validators.extend(programs.into_iter().map(input_validator));
    }
    Ok(())
}

fn output_validators(package: &Package) -> Result<Vec<Files>, Error> {
    let contents = package.contents;
    // Refuses a broken link: every validator must accept, so a missing one could pass a wrong answer.
    if package.has_checker != Some(false) {
        for entry in contents.list("output_validators")?.iter().filter(|entry| may_be_a_folder(&entry.path)) {
            contents.find_unbroken(&entry.path)?;
        }
    }
    let mut entries = contents.list_following("output_validator")?;
    let has_headers =
        entries.iter().any(|entry| !is_program(contents, entry) && contains_header(&entry.path));
    entries.retain(|entry| is_program(contents, entry) || is_script(entry));
    match &entries[..] {
        [] => tools_in(package, "output_validators"),
        // In the drafts, the folder held the program as `output_validators` does.
        [only] if only.is_folder && !has_headers => tools_in(package, "output_validator"),
        _ => Ok(vec![tool(package, "output_validator".as_ref())?]),
    }
}

/// Refuses an `output_validator` with no program in it. The default validator would reject valid answers.
fn refuse_unread_validator(contents: &Contents) -> Result<(), Error> {
    let is_meant = |entry: &Entry| !has_non_source_name(&entry.path) && !is_non_source(&entry.path);
    for entry in contents.list("")?.into_iter().filter(is_meant) {
        let stem = entry.path.file_stem().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        if matches!(&*stem, "output_validator" | "output_validators")
            && (!entry.is_folder || contents.list(&entry.path)?.iter().any(is_meant))
        {
            let fault = "no program is found here; put the validator's source in the folder output_validator, \
                or remove this to use the default validator";
            return Err(Error::invalid(&entry.path, fault));
        }
    }
    Ok(())
}

fn input_validator(files: Files) -> Validator {
    let kind = match extension(&files.path) {
        Some("ctd") if files.path.is_file() => ValidatorKind::Checktestdata(files.clone().into()),
        Some("viva") => ValidatorKind::Unsupported("VIVA scripts are not supported".to_owned()),
        _ => ValidatorKind::Program { source: Source::from(files.clone()), passing: &[42] },
    };
    Validator::new(Source::from(files).name(), kind)
}

pub fn scorer(package: &Package) -> Result<Source, Error> {
    match <[Files; 1]>::try_from(tools_in(package, "graders")?) {
        Ok([scorer]) => Ok(Source::from(scorer)),
        Err(found) => Err(Error::invalid(
            &package.contents.root.join("graders"),
            format!("`grading: custom` needs exactly one program here, and there are {}", found.len()),
        )),
    }
}

/// The programs in a folder that holds several.
fn tools_in(package: &Package, folder: &str) -> Result<Vec<Files>, Error> {
    let contents = package.contents;
    let entries = contents.list_following(folder)?;
    // People also put one program's scripts and sources straight in the folder.
    if entries.iter().any(is_script) {
        return Ok(vec![tool(package, folder.as_ref())?]);
    }
    let headers = entries.iter().filter(|entry| is_header(&entry.path));
    let headers = headers.map(|header| Ok(contents.program(&header.path)?.path));
    let resources: Vec<_> = headers.collect::<Result<_, Error>>()?;
    let program = |entry: &Entry| {
        let resources = if entry.is_folder { Vec::new() } else { resources.clone() };
        Ok(Files { resources, ..tool(package, &entry.path)? })
    };
    entries.iter().filter(|entry| is_program(contents, entry)).map(program).collect()
}

pub fn tool(package: &Package, path: &Path) -> Result<Files, Error> {
    let pythons = if package.version == Version::Legacy { &["python3", "python2"][..] } else { &[] };
    Ok(Files {
        prefer: pythons.iter().map(|&key| key.to_owned()).collect(),
        constants: package.constants.clone(),
        starts_with_own_files: true,
        ..package.contents.program(path)?
    })
}

pub fn is_program(contents: &Contents, entry: &Entry) -> bool {
    match extension(&entry.path) {
        Some("disabled" | "dSYM") => false,
        // A link out of the package is not looked into, and is refused when it is loaded.
        _ if entry.is_folder => contents.resolve(entry).is_err() || !is_non_source(&entry.path),
        _ if is_non_source(&entry.path) => false,
        Some(_) => !has_extension(&entry.path, &BUILD_ARTIFACTS),
        // Without an extension only a script counts, and not a binary left from compiling.
        None => has_magic(&entry.path, b"#!"),
    }
}

fn is_script(entry: &Entry) -> bool {
    !entry.is_folder && SCRIPTS.contains(&&*entry.name)
}

fn extension(path: &Path) -> Option<&str> {
    path.extension()?.to_str()
}
