//! Decides from their paths which files make a case together. It reads no file.

use std::cell::LazyCell;
use std::collections::{BTreeMap, HashMap, HashSet};

use super::classify::{self, Classified, Role, classify};

/// Every number here is an index into the paths.
#[derive(Debug, Default, PartialEq)]
pub struct Pairing {
    /// In natural order, each with a name of its own.
    pub cases: Vec<Pair>,
    /// Answers with no input.
    pub orphans: Vec<usize>,
    /// Files that may be meant as inputs, but are not named so.
    pub ambiguous: Vec<usize>,
}

/// The candidate files of one case, the best rank first.
#[derive(Debug, PartialEq)]
pub struct Pair {
    pub name: String,
    /// Never empty.
    pub inputs: Vec<Candidate>,
    pub answers: Vec<Candidate>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Candidate {
    pub file: usize,
    /// See [`Classified::rank`].
    pub rank: u8,
}

impl Pairing {
    /// For the log: the first case with each pair of extensions, and how many cases have that pair.
    pub fn layouts(&self, paths: &[String]) -> Vec<(String, usize)> {
        let mut layouts = BTreeMap::new();
        for case in self.cases.iter().take_while(|_| tracing::enabled!(tracing::Level::DEBUG)) {
            let answer = case.answers.first().map_or("no answer", |answer| &paths[answer.file]);
            let files = [&paths[case.inputs[0].file], answer];
            let extensions = files.map(|path| classify::split_extension(classify::split_folder(path).1).1);
            layouts.entry(extensions).or_insert_with(|| (files.join(" with "), 0)).1 += 1;
        }
        layouts.into_values().collect()
    }
}

/// Files with one key.
type Group = Vec<(usize, Classified)>;

/// The result does not depend on the order of `paths`.
pub fn pair(paths: &[String]) -> Pairing {
    let (mut groups, unpaired, unclassified) = group(paths);
    let by_key = |class: &Classified| Some((class.role, classify::normalize_key(&class.key)));
    let unpaired = pair_up(unpaired, &mut groups, by_key, |_, _| false);
    let unpaired = pair_up(unpaired, &mut groups, classify::by_any_word, classify::may_be_program_output);

    let conventions: HashSet<_> =
        groups.iter().flatten().map(|(file, class)| convention(&paths[*file], class)).collect();
    let (mut pairing, mut unpaired_inputs) = (Pairing::default(), Vec::new());
    for group in unpaired {
        let is_meant = |(file, class): &(usize, Classified)| {
            let is_numbered = classify::split_folder(&class.name).1.contains(|c: char| c.is_ascii_digit());
            class.is_certain || (is_numbered && conventions.contains(&convention(&paths[*file], class)))
        };
        match (group[0].1.role, group.iter().any(is_meant)) {
            (Role::Input, true) => unpaired_inputs.push(group),
            (Role::Input, false) => pairing.ambiguous.extend(group.iter().map(|(file, _)| file)),
            (Role::Answer, true) => pairing.orphans.extend(group.iter().map(|(file, _)| file)),
            (Role::Answer, false) => {}
        }
    }
    pairing.ambiguous.extend(possible_inputs(paths, unclassified));
    pairing.cases = groups.into_iter().chain(unpaired_inputs).map(|group| to_pair(group, paths)).collect();
    disambiguate_names(&mut pairing.cases, paths);

    let natural = |a: &str, b: &str| natord::compare(a, b).then_with(|| a.cmp(b));
    pairing.cases.sort_unstable_by(|a, b| natural(&a.name, &b.name));
    pairing.orphans.sort_unstable_by(|&a, &b| natural(&paths[a], &paths[b]));
    pairing.ambiguous.sort_unstable_by(|&a, &b| natural(&paths[a], &paths[b]));
    pairing
}

/// The groups that have both roles, those that have one, and the files that are in none.
fn group(paths: &[String]) -> (Vec<Group>, Vec<Group>, Vec<usize>) {
    let mut unclassified = Vec::new();
    let mut groups = HashMap::<String, Group>::with_capacity(paths.len() / 2);
    for (file, path) in paths.iter().enumerate() {
        if let Some(class) = classify(path) {
            groups.entry(class.key.clone()).or_insert_with(|| Vec::with_capacity(2)).push((file, class));
        } else {
            unclassified.push(file);
        }
    }
    // The folders decide between `in/1.in` and `out/1.in`.
    for group in groups.values_mut().filter(|group| !has_both(group)) {
        if group.iter().any(|(_, class)| class.folder_role != group[0].1.folder_role) {
            group.iter_mut().for_each(|(_, class)| class.role = class.folder_role.unwrap_or(class.role));
        }
    }
    let (paired, mut unpaired): (Vec<_>, Vec<_>) = groups.into_values().partition(has_both);
    // A group is classified by its first file, which must not depend on the order of the paths.
    unpaired.iter_mut().for_each(|group| group.sort_unstable_by_key(|(file, _)| &paths[*file]));
    (paired, unpaired, unclassified)
}

/// Joins one unpaired input to one unpaired answer where `read` gives them one key and `is_vetoed` does not
/// object. Returns the groups that are still unpaired.
fn pair_up(
    unpaired: Vec<Group>,
    paired: &mut Vec<Group>,
    read: fn(&Classified) -> Option<(Role, String)>,
    is_vetoed: fn(&Classified, &Classified) -> bool,
) -> Vec<Group> {
    let (mut alike, mut still_unpaired) = (BTreeMap::<String, Vec<(Role, Group)>>::new(), Vec::new());
    for group in unpaired {
        match read(&group[0].1) {
            Some((role, key)) => alike.entry(key).or_default().push((role, group)),
            None => still_unpaired.push(group),
        }
    }
    for groups in alike.into_values() {
        if let [(Role::Input, input), (Role::Answer, answer)] | [(Role::Answer, answer), (Role::Input, input)] =
            &groups[..]
            && !is_vetoed(&input[0].1, &answer[0].1)
        {
            let with_role = |(role, group): (Role, Group)| {
                group.into_iter().map(move |(file, class)| (file, Classified { role, ..class }))
            };
            paired.push(groups.into_iter().flat_map(with_role).collect());
        } else {
            still_unpaired.extend(groups.into_iter().map(|(_, group)| group));
        }
    }
    still_unpaired
}

/// Unclassified files that may be inputs: `in/notes.txt`, or `1.in.gz` unless `1.in` is there too.
fn possible_inputs(paths: &[String], mut unclassified: Vec<usize>) -> Vec<usize> {
    let present = LazyCell::new(|| HashSet::<&str>::from_iter(paths.iter().map(String::as_str)));
    let is_wrapped =
        |path| classify::strip_extra_extension(path).is_some_and(|inner| !present.contains(inner));
    unclassified.retain(|&file| is_wrapped(&paths[file]) || classify::may_be_an_input(&paths[file]));
    unclassified
}

fn has_both(group: &Group) -> bool {
    group.iter().any(|(_, class)| class.role != group[0].1.role)
}

/// Files share a naming convention if they have one folder and one extension.
fn convention<'a>(path: &'a str, class: &'a Classified) -> (&'a str, &'a str) {
    (classify::split_folder(path).0, &class.extension)
}

fn to_pair(mut group: Group, paths: &[String]) -> Pair {
    group.sort_unstable_by_key(|(file, class)| (class.role == Role::Answer, class.rank, &paths[*file]));
    let of_role = |role| {
        let files = group.iter().filter(|(_, class)| class.role == role);
        files.map(|(file, class)| Candidate { file: *file, rank: class.rank }).collect()
    };
    Pair { inputs: of_role(Role::Input), answers: of_role(Role::Answer), name: group.swap_remove(0).1.name }
}

/// Cases that would share a name, as `input1.txt` and `input1.in` would, keep their extensions.
fn disambiguate_names(cases: &mut [Pair], paths: &[String]) {
    loop {
        let mut seen = HashSet::with_capacity(cases.len());
        let shared: HashSet<_> =
            cases.iter().filter(|case| !seen.insert(&case.name)).map(|case| case.name.clone()).collect();
        let mut changed = false;
        for case in cases.iter_mut().filter(|case| shared.contains(&case.name)) {
            let path = &paths[case.inputs[0].file];
            changed |= case.name != *path;
            case.name.clone_from(path);
        }
        if !changed {
            return;
        }
    }
}
