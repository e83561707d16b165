//! Reads the resources that Polygon compiles with a solution.

use std::path::{Path, PathBuf};

use super::element::Element;
use crate::formats::Error;
use crate::formats::files::{has_extension, has_match, is_header};
use crate::formats::package::Contents;
use crate::model::{Grader, Problem};

const ENTRY_NAMES: [&str; 2] = ["grader", "main"];
const USUAL_NAME: &str = "solution";

/// A grader in C or C++ is linked to the solution. One in Java or Python calls it by a name that the package does not
/// state, so it is used only if that name is found in it.
pub fn load(contents: &Contents, root: Element, problem: &mut Problem) -> Result<(), Error> {
    let refusal = |file: &Path, why: &str| {
        let what = format!("the grader {}, {why},", contents.relative(file));
        Error::unsupported(root.path, what, "describe the problem and its `grader` in a problem.toml")
    };
    let mut files = Vec::new();
    for resource in root.all("files/resources/file") {
        if !resource.all("assets/asset").iter().any(|asset| asset.attribute("name") == Some("solution")) {
            continue;
        }
        let file = contents.program(resource.require_attribute("path")?)?.path;
        if resource.all("stages/stage").iter().any(|stage| stage.attribute("name") != Some("compile")) {
            return Err(refusal(&file, "which has a stage other than `compile`"));
        }
        files.push(file);
    }
    let Some(first) = files.first().cloned() else { return Ok(()) };
    if !files.iter().any(|file| is_entry(file)) {
        return Err(refusal(&first, "which has no source named `grader` or `main`"));
    }

    let callers = |name: &&str| files.iter().filter(|file| is_entry(file) && calls(file, name)).count();
    // The last of equals wins.
    let name =
        possible_names(root, &files).into_iter().rev().max_by_key(callers).unwrap_or(USUAL_NAME).to_owned();
    let is_usable =
        |file: &PathBuf| !is_entry(file) || has_extension(file, &["c", "cc", "cpp"]) || calls(file, &name);
    let (files, unusable): (Vec<_>, Vec<_>) = files.into_iter().partition(is_usable);
    let why = "which does not show what it calls a solution";
    if !files.iter().any(|file| is_entry(file)) {
        return Err(refusal(&unusable[0], why));
    }
    for file in &unusable {
        let file = contents.relative(file);
        problem
            .notices
            .push(format!("the grader {file}, {why}, is not used, so its language is not accepted"));
    }
    let entry_names = ENTRY_NAMES.map(str::to_owned).into();
    problem.submissions.grader =
        Some(Grader { files, entry_names, submission_name: name, is_optional: false });
    Ok(())
}

fn is_entry(file: &Path) -> bool {
    let is_named = |stem: &std::ffi::OsStr| ENTRY_NAMES.iter().any(|name| stem.eq_ignore_ascii_case(name));
    !is_header(file) && file.file_stem().is_some_and(is_named)
}

/// The usual name, and the stems of the headers and of the jury's solutions, but not of the grader's other sources.
fn possible_names<'a>(root: Element<'a>, files: &'a [PathBuf]) -> Vec<&'a str> {
    let solutions = root.all("assets/solutions/solution/source");
    let solutions = solutions.into_iter().filter_map(|source| source.attribute("path")).map(Path::new);
    let headers = files.iter().map(PathBuf::as_path).filter(|file| is_header(file));
    let stems = headers.chain(solutions).filter_map(|file| file.file_stem()?.to_str());
    let is_taken =
        |stem: &str| files.iter().any(|file| !is_header(file) && file.file_stem() == Some(stem.as_ref()));
    [USUAL_NAME].into_iter().chain(stems).filter(|stem| !is_taken(stem)).collect()
}

/// Whether a grader imports a module, uses a class or includes a source of this name.
fn calls(grader: &Path, name: &str) -> bool {
    let name = regex_lite::escape(name);
    let pattern = match grader.extension().and_then(|extension| extension.to_str()) {
        Some("py") => format!(r"(?m)^\s*(from|import)\s+([\w, ]*,\s*)?{name}\b"),
        Some("java") => format!(r"\bnew\s+{name}\s*\(|\b{name}\s*\.\s*\w+\s*\("),
        _ => format!(r#"#\s*include\s*"{name}\.c(c|pp)?""#),
    };
    has_match(grader, &pattern)
}
