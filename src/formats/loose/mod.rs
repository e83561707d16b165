//! Finds the cases in a folder that has no settings, whichever custom its files are named by.

mod claim;
mod groups;
pub mod pairing;
#[cfg(test)]
mod tests;
mod walk;
mod zipped;

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use self::pairing::{Claimant, Pair};
use self::walk::{Flaw, Listed};
use super::accessory::ends_in;
use super::locate::meant_settings;
use super::{Error, submissions};
use crate::base::text;
use crate::model::{Case, CaseSettings, Problem};

/// How many files a notice names before it counts the rest.
const MAX_NAMED: usize = 5;

#[derive(Default)]
pub struct Found {
    pub cases: Vec<Case>,
    pub notices: Vec<String>,
}

pub fn load(folder: &Path) -> Result<Problem, Error> {
    let examples = submissions::has_examples(folder).then(|| folder.join(submissions::FOLDER));
    let files = walk::list(folder, examples.as_slice())?;
    refuse_unread_settings(folder, &files)?;
    let unused_checker = files.iter().map(|file| &file.path).filter(|path| is_checker(path)).min().cloned();
    let is_of_domjudge = files.iter().any(|file| file.path == Path::new("domjudge-problem.ini"));
    let Found { cases, mut notices } = Files::new(folder, files).into_cases(Arc::default());
    if is_of_domjudge {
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
    if examples.is_some() {
        submissions::add_examples(&mut problem)?;
    }
    Ok(problem)
}

/// The cases anywhere below `folder`, but for those in `skipped`.
pub fn find(folder: &Path, skipped: &[PathBuf], settings: CaseSettings) -> Result<Found, Error> {
    Ok(Files::new(folder, walk::list(folder, skipped)?).into_cases(Arc::new(settings)))
}

/// Whether the folder's name says something of the files in it, as `sample` and `in` do.
pub fn has_meaning(folder: &Path) -> bool {
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    claim::is_sample(&name) || claim::role_of_word(&name).is_some()
}

/// Whether a file's name suits an input or an answer.
pub fn may_be_of_a_case(file: &Path) -> bool {
    claim::claim(&file.file_name().unwrap_or_default().to_string_lossy()).is_some()
}

/// Archives of contests keep the checker beside the cases, under such a name.
fn is_checker(path: &Path) -> bool {
    let stem = path.file_stem().unwrap_or_default();
    ["check", "checker"].iter().any(|name| stem.eq_ignore_ascii_case(name))
        && ends_in(path, &["c", "cc", "cpp", "java", "pas", "py"])
}

/// Judging the cases without these settings would give verdicts that nobody meant.
fn refuse_unread_settings(folder: &Path, files: &[Listed]) -> Result<(), Error> {
    let as_settings = |file: &Listed| {
        let meant = meant_settings(file.path.file_name()?.to_str()?)?;
        Some((file.path.components().count(), file.path.clone(), meant))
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
        let mut is_claimed = vec![false; self.listed.len()];
        let (mut cases, mut outranked) = (Vec::with_capacity(pairing.cases.len()), Vec::new());
        for Pair { name, inputs, answers } in pairing.cases {
            inputs.iter().chain(&answers).for_each(|claimant| is_claimed[claimant.file] = true);
            let faults = [&inputs, &answers].map(|claimants| self.settle(claimants, &mut outranked).err());
            cases.push(Case {
                recipe: None,
                is_sample: claim::is_sample(&name),
                name,
                input: self.path(inputs[0].file),
                answer: answers.first().map(|answer| self.path(answer.file)),
                fault: faults.into_iter().flatten().next(),
                settings: Arc::clone(&settings),
            });
        }

        let name = |&file: &usize| self.names[file].clone();
        let is_text =
            |file: &&usize| self.listed[**file].flaw.is_none() && !walk::is_compiled(&self.path(**file));
        let is_lost = |file: &usize| matches!(self.listed[*file].flaw, Some(Flaw::BrokenLink(_)));
        let mut lost: Vec<_> = (0..self.listed.len())
            .filter(|file| is_lost(file) && !is_claimed[*file])
            .map(|file| name(&file))
            .collect();
        lost.sort();
        let unclaimed = |is_wanted: fn(&Path) -> bool| {
            let files =
                (0..self.listed.len()).filter(|&file| !is_claimed[file] && is_wanted(&self.path(file)));
            let mut names: Vec<_> = files.map(|file| name(&file)).collect();
            names.sort();
            names
        };
        let notices = [
            notice("two files claim one case", outranked),
            notice(
                "an answer with no input is not judged",
                pairing.orphans.iter().filter(is_text).map(name).collect(),
            ),
            notice("a link that leads nowhere is not judged", lost),
            notice(
                "the cases in a zip are not judged unless it is unpacked, or named as the problem",
                unclaimed(zipped::hides_cases),
            ),
            notice(
                "an archive is not looked into, so unpack any cases in it",
                unclaimed(zipped::is_other_archive),
            ),
            notice(
                "a file is not judged unless it is named as an input, like NAME.in",
                pairing.doubtful.iter().filter(is_text).map(name).collect(),
            ),
        ];
        Found { cases, notices: notices.into_iter().flatten().collect() }
    }

    /// Checks that the first claimant can stand for them all. `Err` is the case's fault.
    fn settle(&self, claimants: &[Claimant], outranked: &mut Vec<String>) -> Result<(), String> {
        let Some((first, rivals)) = claimants.split_first() else { return Ok(()) };
        if let Some(flaw) = &self.listed[first.file].flaw {
            return Err(format!("{} {flaw}; put the case's file there", self.path(first.file).display()));
        }
        for rival in rivals {
            let (path, other) = (self.path(first.file), self.path(rival.file));
            if rival.rank == first.rank && !have_same_text(&path, &other) {
                let (path, other) = (path.display(), other.display());
                return Err(format!("{path} and {other} claim one case, and differ; remove or rename one"));
            }
            outranked
                .push(format!("{} is used and {} is not", self.names[first.file], self.names[rival.file]));
        }
        Ok(())
    }

    fn path(&self, file: usize) -> PathBuf {
        self.root.join(&self.listed[file].path)
    }
}

fn have_same_text(a: &Path, b: &Path) -> bool {
    let [a, b] = [a, b].map(|path| text::open_regular(path).and_then(text::digest).ok());
    a.is_some() && a == b
}

/// `what`, followed by the first few of the files that it holds for.
pub fn notice(what: &str, files: Vec<String>) -> Option<String> {
    let named = files[..files.len().min(MAX_NAMED)].join(", ");
    match files.len() {
        0 => None,
        count if count <= MAX_NAMED => Some(format!("{what}: {named}")),
        count => Some(format!("{what}: {named}, and {} more", count - MAX_NAMED)),
    }
}
