//! Writes a grader as `include/`, whose files Kattis adds to each submission in their language.

use crate::model::Problem;
use crate::workflows::export::grader::{self, Part};
use crate::workflows::export::{Error, Package, Target};

/// Gives the keys of its languages, which are Kattis's too.
pub fn write(package: &mut Package, problem: &Problem) -> Result<Vec<String>, Error> {
    let mut named = Vec::new();
    let languages = grader::write(package, problem, |package, part| {
        let (entry_name, entry) = match entry(&part) {
            Ok(entry) => entry,
            Err(reason) => return Ok(Err(reason)),
        };
        let folder = format!("include/{}", part.language.key);
        package.write_tree(&folder, &part.others)?;
        package.write(&format!("{folder}/{entry_name}"), entry)?;
        named.extend(submission_file(&part.language.key, part.submission_name));
        Ok(Ok(()))
    })?;
    if package.target == Target::Domjudge && problem.submissions.grader.is_some() {
        package.notices.push(
            "DOMjudge builds no submission with a grader, so every solution fails there until you add the files \
             in include/ to each language's compile script"
                .to_owned(),
        );
    } else if !languages.is_empty() {
        package.notices.push(format!(
            "the grader is in include/, which DOMjudge ignores; in Kattis allow only {}, since any other language goes without it",
            languages.join(", ")
        ));
    }
    if !named.is_empty() {
        let (system, named) = (package.target.system(), named.join(" or "));
        package.notices.push(format!(
            "{system} renames no submission for a grader, so tell contestants to submit {named}"
        ));
    }
    Ok(languages)
}

/// The name by which the grader of a language finds a submission. C and C++ link it under any name.
pub fn submission_file(language: &str, stem: &str) -> Option<String> {
    let extensions = [("python3", "py"), ("java", "java"), ("rust", "rs")];
    extensions
        .into_iter()
        .find(|(key, _)| *key == language)
        .map(|(_, extension)| format!("{stem}.{extension}"))
}

/// The name and text of the entry point. Kattis starts an included file that is named `main`.
fn entry(part: &Part) -> Result<(&'static str, String), String> {
    let (key, wanted) = (&*part.language.key, part.missing_file());
    if let Some(wanted) =
        wanted.filter(|wanted| Some(wanted) != submission_file(key, part.submission_name).as_ref())
    {
        return Err(format!("it needs the submission to be saved as {wanted}"));
    }
    if submission_file(key, "").is_some() && part.submission_name.eq_ignore_ascii_case("main") {
        return Err("Kattis names the grader `main`; give another `submission_name`".to_owned());
    }
    Ok(match key {
        // A contestant's own `main.cpp` would be replaced by one of that name.
        "c" => ("grader.c", part.entry.clone()),
        "cpp" => ("grader.cpp", part.entry.clone()),
        "python3" => ("main.py", part.entry.clone()),
        "rust" => ("main.rs", part.entry.clone()),
        "java" => ("Main.java", part.java_started_as("Main")?),
        _ => return Err("the export knows graders in C, C++, Java, Python and Rust".to_owned()),
    })
}
