//! Decides from their paths which files make a case together. It reads no file.

use std::cell::LazyCell;
use std::collections::{BTreeMap, HashMap, HashSet};

use super::claim::{self, Claim, Role};

/// Every number here is an index into the paths.
#[derive(Debug, Default, PartialEq)]
pub struct Pairing {
    /// In natural order, each with a name of its own.
    pub cases: Vec<Pair>,
    /// Answers with no input.
    pub orphans: Vec<usize>,
    /// Files that may be meant as inputs, but are not named so.
    pub doubtful: Vec<usize>,
}

/// The files that claim one case, the strongest claim first.
#[derive(Debug, PartialEq)]
pub struct Pair {
    pub name: String,
    /// Never empty.
    pub inputs: Vec<Claimant>,
    pub answers: Vec<Claimant>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Claimant {
    pub file: usize,
    /// See [`Claim::rank`].
    pub rank: u8,
}

/// Files with one key.
type Group = Vec<(usize, Claim)>;

/// The result does not depend on the order of `paths`.
pub fn pair(paths: &[String]) -> Pairing {
    let (mut groups, lone, unclaimed) = group(paths);
    let lone =
        pair_up(lone, &mut groups, |claim| Some((claim.role, claim::loosen(&claim.key))), |_, _| false);
    let lone = pair_up(lone, &mut groups, claim::by_any_word, claim::may_be_a_run);

    let customs: HashSet<_> =
        groups.iter().flatten().map(|(file, claim)| custom(&paths[*file], claim)).collect();
    let (mut pairing, mut lone_inputs) = (Pairing::default(), Vec::new());
    for group in lone {
        let is_meant = |(file, claim): &(usize, Claim)| {
            let is_numbered = claim::split_folder(&claim.name).1.contains(|c: char| c.is_ascii_digit());
            claim.is_sure || (is_numbered && customs.contains(&custom(&paths[*file], claim)))
        };
        match (group[0].1.role, group.iter().any(is_meant)) {
            (Role::Input, true) => lone_inputs.push(group),
            (Role::Input, false) => pairing.doubtful.extend(group.iter().map(|(file, _)| file)),
            (Role::Answer, true) => pairing.orphans.extend(group.iter().map(|(file, _)| file)),
            (Role::Answer, false) => {}
        }
    }
    pairing.doubtful.extend(passed_over_inputs(paths, unclaimed));
    pairing.cases = groups.into_iter().chain(lone_inputs).map(|group| to_pair(group, paths)).collect();
    name_apart(&mut pairing.cases, paths);

    let natural = |a: &str, b: &str| natord::compare(a, b).then_with(|| a.cmp(b));
    pairing.cases.sort_unstable_by(|a, b| natural(&a.name, &b.name));
    pairing.orphans.sort_unstable_by(|&a, &b| natural(&paths[a], &paths[b]));
    pairing.doubtful.sort_unstable_by(|&a, &b| natural(&paths[a], &paths[b]));
    pairing
}

/// The groups that have both roles, those that have one, and the files that are in none.
fn group(paths: &[String]) -> (Vec<Group>, Vec<Group>, Vec<usize>) {
    let mut unclaimed = Vec::new();
    let mut groups = HashMap::<String, Group>::with_capacity(paths.len() / 2);
    for (file, path) in paths.iter().enumerate() {
        if let Some(claim) = claim::claim(path) {
            groups.entry(claim.key.clone()).or_insert_with(|| Vec::with_capacity(2)).push((file, claim));
        } else {
            unclaimed.push(file);
        }
    }
    // The folders decide between `in/1.in` and `out/1.in`.
    for group in groups.values_mut().filter(|group| !has_both(group)) {
        if group.iter().any(|(_, claim)| claim.side != group[0].1.side) {
            group.iter_mut().for_each(|(_, claim)| claim.role = claim.side.unwrap_or(claim.role));
        }
    }
    let (paired, mut lone): (Vec<_>, Vec<_>) = groups.into_values().partition(has_both);
    // A group is read by its first file, which must not depend on the order of the paths.
    lone.iter_mut().for_each(|group| group.sort_unstable_by_key(|(file, _)| &paths[*file]));
    (paired, lone, unclaimed)
}

/// Joins one lone input to one lone answer where `read` gives them one key and there is no `doubt` of the
/// two. Gives those still alone.
fn pair_up(
    lone: Vec<Group>,
    paired: &mut Vec<Group>,
    read: fn(&Claim) -> Option<(Role, String)>,
    doubt: fn(&Claim, &Claim) -> bool,
) -> Vec<Group> {
    let (mut alike, mut still_lone) = (BTreeMap::<String, Vec<(Role, Group)>>::new(), Vec::new());
    for group in lone {
        match read(&group[0].1) {
            Some((role, key)) => alike.entry(key).or_default().push((role, group)),
            None => still_lone.push(group),
        }
    }
    for groups in alike.into_values() {
        if let [(Role::Input, input), (Role::Answer, answer)] | [(Role::Answer, answer), (Role::Input, input)] =
            &groups[..]
            && !doubt(&input[0].1, &answer[0].1)
        {
            let cast = |(role, group): (Role, Group)| {
                group.into_iter().map(move |(file, claim)| (file, Claim { role, ..claim }))
            };
            paired.push(groups.into_iter().flat_map(cast).collect());
        } else {
            still_lone.extend(groups.into_iter().map(|(_, group)| group));
        }
    }
    still_lone
}

/// Those like `in/notes.txt`, and like `1.in.gz` unless `1.in` is there too.
fn passed_over_inputs(paths: &[String], mut unclaimed: Vec<usize>) -> Vec<usize> {
    let present = LazyCell::new(|| HashSet::<&str>::from_iter(paths.iter().map(String::as_str)));
    let is_wrapped = |path| claim::wrapped_input(path).is_some_and(|inner| !present.contains(inner));
    unclaimed.retain(|&file| is_wrapped(&paths[file]) || claim::may_be_an_input(&paths[file]));
    unclaimed
}

fn has_both(group: &Group) -> bool {
    group.iter().any(|(_, claim)| claim.role != group[0].1.role)
}

/// Files share a custom if they have one folder and one ending.
fn custom<'a>(path: &'a str, claim: &'a Claim) -> (&'a str, &'a str) {
    (claim::split_folder(path).0, &claim.ending)
}

fn to_pair(mut group: Group, paths: &[String]) -> Pair {
    group.sort_unstable_by_key(|(file, claim)| (claim.role == Role::Answer, claim.rank, &paths[*file]));
    let of_role = |role| {
        let claims = group.iter().filter(|(_, claim)| claim.role == role);
        claims.map(|(file, claim)| Claimant { file: *file, rank: claim.rank }).collect()
    };
    Pair { inputs: of_role(Role::Input), answers: of_role(Role::Answer), name: group.swap_remove(0).1.name }
}

/// Cases that would share a name, as `input1.txt` and `input1.in` would, keep their endings.
fn name_apart(cases: &mut [Pair], paths: &[String]) {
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
