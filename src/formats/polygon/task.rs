//! Reads how a Polygon package's solutions are built and run: with a grader, and on named files.

use super::element::Element;
use crate::formats::Error;
use crate::formats::files::{has_extension, is_header};
use crate::formats::package::Contents;
use crate::model::{Grader, NamedFiles};

const ENTRY_NAMES: [&str; 2] = ["grader", "main"];

pub fn named_files(root: Element, judging: Element) -> Result<NamedFiles, Error> {
    let file = |attribute, standard| match judging.attribute(attribute).filter(|file| *file != standard) {
        Some(file) if !NamedFiles::is_plain(file) => {
            Err(judging.invalid(format!("must have a plain file name in `{attribute}`, not `{file}`")))
        }
        Some(file) if root.first("assets/interactor").is_some() => Err(Error::unsupported(
            root.path,
            format!("`{attribute}=\"{file}\"` with an interactor"),
            "empty the attribute to judge solutions that use stdin and stdout",
        )),
        file => Ok(file.map(str::to_owned)),
    };
    Ok(NamedFiles { input: file("input-file", "stdin")?, output: file("output-file", "stdout")? })
}

/// The resources that are compiled with a solution. The package does not say what a grader in another language than C or
/// C++ calls the solution's module or class, so such a grader is refused.
pub fn grader(contents: &Contents, root: Element) -> Result<Option<Grader>, Error> {
    let refusal = |what: String| {
        Error::unsupported(root.path, what, "describe the problem and its `grader` in a problem.toml")
    };
    let mut files = Vec::new();
    for resource in root.all("files/resources/file") {
        if !resource.all("assets/asset").iter().any(|asset| asset.attribute("name") == Some("solution")) {
            continue;
        }
        let name = resource.require_attribute("path")?;
        if !is_header(name.as_ref()) && !has_extension(name.as_ref(), &["c", "cc", "cpp"]) {
            return Err(refusal(format!("the grader {name}, which is not in C or C++,")));
        }
        if resource.all("stages/stage").iter().any(|stage| stage.attribute("name") != Some("compile")) {
            return Err(refusal(format!("the grader {name}, which has a stage other than `compile`,")));
        }
        files.push(contents.program(name)?.path);
    }
    let Some(first) = files.first() else { return Ok(None) };
    let mut stems = files.iter().filter(|file| !is_header(file)).filter_map(|file| file.file_stem());
    if !stems.any(|stem| ENTRY_NAMES.iter().any(|name| stem.eq_ignore_ascii_case(name))) {
        let first = contents.relative(first);
        return Err(refusal(format!("the grader {first}, which has no source named `grader` or `main`,")));
    }
    Ok(Some(Grader {
        files,
        entry_names: ENTRY_NAMES.map(str::to_owned).into(),
        submission_name: "solution".to_owned(),
        is_optional: false,
    }))
}
