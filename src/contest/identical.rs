//! Finds the submissions whose sources are equal but for whitespace.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::import::{Submission, by_name_order};
use super::listing::LIBRARIES;
use super::standings::Identical;
use crate::base::text;
use crate::toolchain::build;
use crate::toolchain::language::Languages;

/// A hash of each source. File names do not count.
type Digests = BTreeSet<[u8; 32]>;
type Group<'a> = Vec<(&'a Submission, &'a Path)>;

/// The groups by problem, and then in the order of the submissions.
pub fn find(submissions: &[Submission], problems: &[String], languages: &Languages) -> Vec<Identical> {
    let judged = submissions.iter().filter_map(|each| Some((each, each.path()?)));
    let mut found = groups(judged.collect(), |path| sources(path, languages));
    // Scanning for imports is slow, so it is left until the sources themselves are known to be equal.
    let with_imports = |path: &Path| {
        let mut files = sources(path, languages);
        if path.is_file() {
            files.extend(build::import_paths(languages, path));
        }
        files
    };
    found = found.into_iter().flat_map(|group| groups(group, with_imports)).collect();
    found.sort_by_key(|group| (group[0].0.problem, &group[0].0.contestant));
    let describe = |group: Group| {
        let mut contestants =
            Vec::from_iter(group.iter().map(|(submission, _)| submission.contestant.clone()));
        // In a timed contest, one contestant may send the same source again.
        contestants.sort_by(|a, b| by_name_order(a, b));
        contestants.dedup();
        Identical { problem: problems[group[0].0.problem].clone(), contestants }
    };
    found.into_iter().map(describe).filter(|group| group.contestants.len() > 1).collect()
}

fn groups(submissions: Group<'_>, files: impl Fn(&Path) -> Vec<PathBuf>) -> Vec<Group<'_>> {
    let mut by_content: BTreeMap<(usize, Digests), Group> = BTreeMap::new();
    for (submission, path) in submissions {
        let digests: Digests = files(path).iter().filter_map(|file| digest(file)).collect();
        if !digests.is_empty() {
            by_content.entry((submission.problem, digests)).or_default().push((submission, path));
        }
    }
    by_content.into_values().filter(|group| group.len() > 1).collect()
}

/// The file itself, or the sources and headers of a folder.
fn sources(submission: &Path, languages: &Languages) -> Vec<PathBuf> {
    let is_own = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !(name == LIBRARIES || text::is_junk(&name))
    };
    let entries = WalkDir::new(submission).into_iter().filter_entry(is_own).flatten();
    let files = entries.filter(|entry| entry.file_type().is_file());
    let sources = files.filter(|file| file.depth() == 0 || languages.is_text(file.path()));
    sources.map(walkdir::DirEntry::into_path).collect()
}

/// `None` for a file that is blank or cannot be read.
fn digest(file: &Path) -> Option<[u8; 32]> {
    let mut source = text::read_settings(file).ok()?;
    source.retain(|c| !c.is_whitespace());
    (!source.is_empty()).then(|| blake3::hash(source.as_bytes()).into())
}
