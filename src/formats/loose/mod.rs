//! Finds the cases in a folder that has no settings, whichever naming convention its files follow.

mod classify;
mod groups;
mod pairing;
#[cfg(test)]
mod tests;
mod walk;
mod zipped;

use std::collections::HashSet;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use self::pairing::{Candidate, Pair};
use self::walk::{FileFault, Listed};
use super::files::{file_name, has_extension, is_companion};
use super::locate::intended_settings_file;
use super::{Error, submissions, table, unread};
use crate::base::text;
use crate::base::units::show_some;
use crate::model::{Case, CaseSettings, Problem};

pub struct Found {
    pub cases: Vec<Case>,
    pub notices: Vec<String>,
    /// The files that are no part of a case, below the folder.
    pub others: Vec<PathBuf>,
}

pub fn load(folder: &Path) -> Result<Problem, Error> {
    let jury_folder = submissions::has_jury_submissions(folder).then(|| folder.join(submissions::FOLDER));
    let files = walk::list(folder, jury_folder.as_slice())?;
    refuse_unread_settings(folder, &files)?;
    let unused_checker = files.iter().map(|file| &file.path).filter(|path| is_checker(path)).min().cloned();
    let has_domjudge_ini = files.iter().any(|file| file.path == Path::new("domjudge-problem.ini"));
    let Found { cases, mut notices, others } = Files::new(folder, files).into_cases(Arc::default());
    if has_domjudge_ini {
        let notice = "domjudge-problem.ini is not read beside loose cases; use --time-limit and --checker";
        notices.push(notice.to_owned());
    }
    let mut problem = Problem {
        name: folder.file_name().unwrap_or(folder.as_os_str()).to_string_lossy().into_owned(),
        root: folder.to_owned(),
        data: folder.to_owned(),
        scoring: groups::scoring(&cases, &mut notices),
        cases,
        notices,
        unused_checker,
        ..Problem::default()
    };
    problem.timing.is_default = true;
    problem.notices.extend(unread::check(&problem, &others, &[])?);
    if jury_folder.is_some() {
        submissions::add_jury_submissions(&mut problem)?;
    }
    Ok(problem)
}

/// The cases anywhere below `folder`, except those in `skipped`.
pub fn find(folder: &Path, skipped: &[PathBuf], settings: CaseSettings) -> Result<Found, Error> {
    Ok(Files::new(folder, walk::list(folder, skipped)?).into_cases(Arc::new(settings)))
}

/// Whether the folder's name says something of the files in it, as `sample` and `in` do.
pub fn names_a_role(folder: &Path) -> bool {
    let name = file_name(folder);
    classify::is_sample(&name) || classify::role_of_word(&name).is_some()
}

/// Whether a file's name suits an input or an answer.
pub fn may_be_case_file(file: &Path) -> bool {
    classify::classify(&file_name(file)).is_some()
}

/// Whether it is named like the checker that contest archives keep beside the cases.
fn is_checker(path: &Path) -> bool {
    let stem = path.file_stem().unwrap_or_default();
    let is_in_its_folder =
        ["output_validator", "output_validators"].iter().any(|name| path.starts_with(name));
    (is_in_its_folder || ["check", "checker"].iter().any(|name| stem.eq_ignore_ascii_case(name)))
        && has_extension(path, &["c", "cc", "cpp", "java", "pas", "py"])
}

/// Refuses a misnamed or nested settings file, since ignoring it would give wrong verdicts.
fn refuse_unread_settings(folder: &Path, files: &[Listed]) -> Result<(), Error> {
    let as_settings = |file: &Listed| {
        let meant = intended_settings_file(file.path.file_name()?.to_str()?)?;
        let depth = file.path.components().count();
        // A name that other tools use too counts only at the top, and only if it is misspelt.
        let counts = meant.is_distinctive() || (depth == 1 && file.path != Path::new(meant.marker));
        (counts && table::would_read(&folder.join(&file.path), meant.marker))
            .then(|| (depth, file.path.clone(), meant.marker))
    };
    match files.iter().filter_map(as_settings).min() {
        Some((1, path, meant)) => Err(Error::MisnamedSettings { path: folder.join(path), meant }),
        Some((_, inner, _)) => Err(Error::HoldsProblems { folder: folder.to_owned(), inner }),
        None => Ok(()),
    }
}

struct Files<'a> {
    root: &'a Path,
    listed: Vec<Listed>,
    /// The paths of `listed`, as text.
    names: Vec<String>,
}

impl<'a> Files<'a> {
    fn new(root: &'a Path, listed: Vec<Listed>) -> Self {
        let names = listed.iter().map(|file| text::decode(file.path.as_os_str().as_bytes()).into_owned());
        Self { root, names: names.collect(), listed }
    }

    fn into_cases(self, settings: Arc<CaseSettings>) -> Found {
        let pairing = pairing::pair(&self.names);
        for (layout, count) in pairing.layouts(&self.names) {
            tracing::debug!("{count} of the cases in {} are named like {layout}", self.root.display());
        }
        let mut is_used = vec![false; self.listed.len()];
        let (mut cases, mut outranked) = (Vec::with_capacity(pairing.cases.len()), Vec::new());
        for Pair { name, inputs, answers } in pairing.cases {
            inputs.iter().chain(&answers).for_each(|candidate| is_used[candidate.file] = true);
            let faults =
                [&inputs, &answers].map(|candidates| self.resolve_conflict(candidates, &mut outranked).err());
            cases.push(Case {
                recipe: None,
                is_sample: classify::is_sample(&name),
                name,
                input: self.path(inputs[0].file),
                answer: answers.first().map(|answer| self.path(answer.file)),
                fault: faults.into_iter().flatten().next(),
                settings: Arc::clone(&settings),
            });
        }

        let text_files = |files: &[usize]| {
            let is_text =
                |file: &&usize| self.listed[**file].fault.is_none() && !walk::is_compiled(&self.path(**file));
            files.iter().filter(is_text).map(|&file| self.names[file].clone()).collect()
        };
        let unused = |is_wanted: &dyn Fn(usize) -> bool| {
            let files = (0..self.listed.len()).filter(|&file| !is_used[file] && is_wanted(file));
            let mut names: Vec<_> = files.map(|file| self.names[file].clone()).collect();
            names.sort();
            names
        };
        let broken_links = unused(&|file| matches!(self.listed[file].fault, Some(FileFault::BrokenLink(_))));
        let zips = unused(&|file| zipped::has_packed_cases(&self.path(file)));
        let archives = unused(&|file| zipped::is_other_archive(&self.path(file)));
        let [orphans, ambiguous]: [Vec<String>; 2] =
            [text_files(&pairing.orphans), text_files(&pairing.ambiguous)];
        let reported = HashSet::<&String>::from_iter(
            [&orphans, &ambiguous, &broken_links, &zips, &archives].into_iter().flatten(),
        );
        let used = (0..self.names.len()).filter(|&file| is_used[file]);
        let stems = HashSet::<&str>::from_iter(used.map(|file| stem(&self.names[file])));
        let unread = unused(&|file| {
            let (name, path) = (&self.names[file], self.path(file));
            (stems.contains(stem(name)) || classify::hints_at_a_role(name))
                && !(reported.contains(name) || is_companion(&path) || walk::is_compiled(&path))
        });
        let notices = [
            notice("two files claim one case", outranked),
            notice("an answer with no input is not judged", orphans),
            notice("a link that leads nowhere is not judged", broken_links),
            notice("the cases in a zip are not judged unless it is unpacked, or named as the problem", zips),
            notice("an archive is not looked into, so unpack any cases in it", archives),
            notice("a file is not judged unless it is named as an input, like NAME.in", ambiguous),
            notice(
                "a file is not read unless it is named as an input or an answer, like NAME.in or NAME.ans",
                unread,
            ),
        ];
        let others =
            self.listed.into_iter().zip(is_used).filter(|(_, is_used)| !is_used).map(|(file, _)| file.path);
        Found { cases, notices: notices.into_iter().flatten().collect(), others: others.collect() }
    }

    /// Checks that the first candidate is readable, and that those of equal rank have the same text. `Err` is the case's fault.
    fn resolve_conflict(&self, candidates: &[Candidate], outranked: &mut Vec<String>) -> Result<(), String> {
        let Some((first, others)) = candidates.split_first() else { return Ok(()) };
        if let Some(fault) = &self.listed[first.file].fault {
            return Err(format!("{} {fault}; put the case's file there", self.path(first.file).display()));
        }
        for candidate in others {
            let (path, other) = (self.path(first.file), self.path(candidate.file));
            if candidate.rank == first.rank && !text::are_same(&path, &other) {
                let (path, other) = (path.display(), other.display());
                return Err(format!("{path} and {other} claim one case, and differ; remove or rename one"));
            }
            outranked.push(format!(
                "{} is used and {} is not",
                self.names[first.file], self.names[candidate.file]
            ));
        }
        Ok(())
    }

    fn path(&self, file: usize) -> PathBuf {
        self.root.join(&self.listed[file].path)
    }
}

/// A path without its extension.
fn stem(path: &str) -> &str {
    let (folder, file) = classify::split_folder(path);
    &path[..folder.len() + classify::split_extension(file).0.len()]
}

/// `what`, followed by the first few of `files`. `None` if there are none.
pub fn notice(what: &str, files: Vec<String>) -> Option<String> {
    (!files.is_empty()).then(|| format!("{what}: {}", show_some(&files)))
}
