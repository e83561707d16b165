//! Shortens the list of submitted files to hide, which every sandbox and every build goes through.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

/// A folder in which more entries than this are or hold submissions is hidden whole.
const MAX_ENTRIES: usize = 32;

/// Paths that cover all of `paths`, which are canonical. What is `exposed` is never hidden whole, nor hidden
/// from above, since it would then show the submissions in it.
pub fn cover(paths: &BTreeSet<PathBuf>, exposed: &[PathBuf]) -> BTreeSet<PathBuf> {
    let exposed = Vec::from_iter(exposed.iter().filter_map(|path| path.canonicalize().ok()));
    let (mut seen, mut entries) = (HashSet::new(), HashMap::<&Path, usize>::new());
    for path in paths {
        let new = path.ancestors().take_while(|&each| seen.insert(each));
        new.filter_map(Path::parent).for_each(|folder| *entries.entry(folder).or_default() += 1);
    }
    let may_hide = |path: &&Path| path.parent().is_some() && !exposed.iter().any(|shown| shown == path);
    let is_crowded = |folder: &&Path| entries.get(folder).is_some_and(|&count| count > MAX_ENTRIES);
    let cover =
        |path: &PathBuf| path.ancestors().take_while(may_hide).find(is_crowded).unwrap_or(path).to_owned();
    paths.iter().map(cover).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn numbered(pattern: &str, count: usize) -> BTreeSet<PathBuf> {
        (0..count).map(|number| pattern.replace('#', &number.to_string()).into()).collect()
    }

    #[test]
    fn a_folder_of_many_submissions_is_hidden_whole() {
        for pattern in ["/cup/runs/#.c", "/cup/runs/#/main.c", "/cup/runs/team #/sum/1.c"] {
            let (mut paths, few) = (numbered(pattern, 1000), numbered(pattern, MAX_ENTRIES));
            paths.insert("/cup/late.c".into());
            assert_eq!(cover(&paths, &[]), ["/cup/late.c", "/cup/runs"].map(PathBuf::from).into());
            assert_eq!(cover(&few, &[]), few);
        }
    }

    #[test]
    fn in_an_exposed_folder_each_submission_stays_hidden() {
        let folder = tempfile::tempdir().unwrap();
        let top = folder.path().canonicalize().unwrap();
        let (mut paths, shown) = (numbered(&format!("{}/#.c", top.display()), 100), top.join("shown"));
        assert_eq!(cover(&paths, std::slice::from_ref(&top)), paths);

        std::fs::create_dir(&shown).unwrap();
        paths.insert(shown.join("a.c"));
        assert_eq!(cover(&paths, std::slice::from_ref(&shown)), [top, shown.join("a.c")].into());
    }
}
