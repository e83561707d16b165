//! Takes a problem's grader apart by language, for a target to lay out in its own way.

use std::path::{Path, PathBuf};

use super::package::{self, Tree};
use super::program::Program;
use super::recipe::family;
use super::{Error, Package};
use crate::base::text;
use crate::engine::JudgeError;
use crate::model::{Grader, Problem};
use crate::toolchain::language::Language;

/// The grader in one language.
pub struct Part<'a> {
    pub language: &'a Language,
    /// The stem that it expects of the submission's file.
    pub submission_name: &'a str,
    pub entry_name: PathBuf,
    pub entry: String,
    /// Its headers and its other sources.
    pub others: Tree,
}

/// Calls `write` for each language of the problem's grader, and gives the keys of those that were written. The inner
/// error says why the target cannot have that language.
pub fn write(
    package: &mut Package,
    problem: &Problem,
    mut write: impl FnMut(&Package, Part) -> Result<Result<(), String>, Error>,
) -> Result<Vec<String>, Error> {
    let Some(grader) = &problem.submissions.grader else { return Ok(Vec::new()) };
    let (mut written, mut reasons) = (Vec::new(), Vec::new());
    for language in package.builder.languages().all().filter(|language| language.like.is_empty()) {
        let Some(part) = Part::of(package, grader, language)? else { continue };
        match write(package, part)? {
            Ok(()) => written.push(language.key.clone()),
            Err(reason) => reasons.push(format!("{}: {reason}", language.name)),
        }
    }
    if written.is_empty() {
        let what = format!("a grader ({})", reasons.join("; "));
        return Err(Error::Inexpressible { problem: problem.name.clone(), what, target: package.target });
    }
    package.notices.extend(reasons.iter().map(|reason| format!("the grader is left out in {reason}")));
    Ok(written)
}

/// Whether a jury submission can be built with what [`write`] wrote. `languages` is empty if there is no grader.
pub fn check_language(package: &Package, program: &Program, languages: &[String]) -> Result<(), String> {
    let has_grader =
        program.language.is_some_and(|language| languages.iter().any(|key| key == family(package, language)));
    if languages.is_empty() || has_grader {
        Ok(())
    } else {
        Err("the package has no grader in its language".to_owned())
    }
}

impl<'a> Part<'a> {
    fn of(package: &Package, grader: &'a Grader, language: &'a Language) -> Result<Option<Self>, Error> {
        let found = package.builder.grader_in(grader, language);
        let found = found.map_err(|cause| JudgeError::new(cause.to_string()).during("the grader"))?;
        let Some((entry_name, mut others)) = found else { return Ok(None) };
        let entry = text::decode(&others.remove(&entry_name).unwrap_or_default()).into_owned();
        let languages = package.builder.languages();
        let is_among = |name: &Path, extensions| languages.extension_among(name, extensions).is_some();
        // A source that is named like the submission is a template, which the submission replaces.
        let is_template = |name: &Path| {
            name.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(&grader.submission_name))
        };
        others.retain(|name, _| {
            if is_among(name, &language.extensions) {
                !is_template(name)
            } else {
                is_among(name, &language.headers)
            }
        });
        for (name, content) in &mut others {
            *content = package::portable(std::mem::take(content)).map_err(Error::file("read", name))?;
        }
        Ok(Some(Self { language, submission_name: &grader.submission_name, entry_name, entry, others }))
    }

    /// The file that it expects the submission to be, where the judge would rename the submission to suit it.
    pub fn missing_file(&self) -> Option<String> {
        let (pattern, extension) = match &*self.language.key {
            "c" | "cpp" => (r#"(?m)^\s*#\s*include\s*"([^"]+)""#, ""),
            "rust" => (r"(?m)^\s*(?:pub\s+)?mod\s+(\w+)\s*;", ".rs"),
            _ => return None,
        };
        let pattern = regex_lite::Regex::new(pattern).ok()?;
        let mut named = pattern.captures_iter(&self.entry).map(|found| format!("{}{extension}", &found[1]));
        named.find(|name| {
            let is_submission = Path::new(name)
                .file_stem()
                .is_some_and(|stem| stem.eq_ignore_ascii_case(self.submission_name));
            (is_submission || !extension.is_empty()) && !self.others.contains_key(Path::new(name))
        })
    }

    /// The entry's source, such that it can be saved as `CLASS.java` and started as that class.
    pub fn java_started_as(&self, class: &str) -> Result<String, String> {
        let own = self.entry_name.file_stem().unwrap_or_default().to_string_lossy();
        let matcher = |pattern: &str| regex_lite::Regex::new(pattern).map_err(|cause| cause.to_string());
        if matcher(r"(?m)^\s*package\s+[\w.]+\s*;")?.is_match(&self.entry) {
            return Err(
                "it is in a package, which a submission would have to name; remove its `package` line"
                    .to_owned(),
            );
        }
        let own = crate::toolchain::build::class_with_main(&self.entry).unwrap_or(&own);
        if own == class {
            return Ok(self.entry.clone());
        }
        // A public class must be in a file of its own name.
        let public = matcher(&format!(r"\bpublic\s+((?:final\s+)?class\s+{}\b)", regex_lite::escape(own)))?;
        Ok(format!(
            "{}\nclass {class} {{\n    public static void main(String[] args) throws Throwable {{\n        {own}.main(args);\n    }}\n}}\n",
            public.replace(&self.entry, "$1")
        ))
    }
}
