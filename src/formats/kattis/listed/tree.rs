//! Walks the tree of `generators.yaml`, numbering its cases and folders and following its includes.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use super::case::{self, Context, Inherited};
use super::{Answer, Folder, ListedCase, Listing, REMEDY, command, is_judged};
use crate::formats::Error;
use crate::formats::kattis::GROUP_SETTINGS;
use crate::formats::kattis::generated::{is_complete, is_named};
use crate::formats::kattis::metadata::Package;
use crate::formats::kattis::yaml::Value;
use crate::model::NamedFiles;

/// The folders that test validators, in the order in which BAPCtools numbers them. Older files have the plurals.
const VALIDATOR_TESTS: [&str; 4] = ["invalid_output", "invalid_answer", "invalid_input", "valid_output"];
const FOLDER_KEYS: [&str; 4] = ["data", "include", GROUP_SETTINGS[0], GROUP_SETTINGS[1]];
const ROOT_KEYS: [&str; 4] = ["generators", "version", "parallel", "gitignore_generated"];
/// Each time that a case is included counts.
const MAX_CASES: usize = 50_000;

/// Cases by their paths below `data` where they are listed.
type Cases = BTreeMap<String, Rc<ListedCase>>;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Numbering {
    /// One counter serves all cases, and each folder has one for its subfolders.
    AcrossTheFile,
    /// As before mid-2023: a node has the number of its item in the list, and an item may have several keys.
    ByItem,
}

struct Walk<'a> {
    context: Context<'a>,
    listing: Listing,
    numbering: Numbering,
    /// The counter of the numbered cases, which is padded to the width of their total.
    number: usize,
    width: usize,
    cases_seen: usize,
    /// The cases of each node that has been read, by its key.
    earlier: HashMap<&'a str, Vec<Cases>>,
}

/// Gives notices too. A file has no mark of its numbering, so the older one is taken if only that fits.
pub fn read<'a>(package: &'a Package<'a>, root: Value<'a>) -> Result<(Listing, Vec<String>), Error> {
    if root.section("data").is_list() {
        return Err(root.section("data").must_be("a map of `sample` and `secret` at the top of the file"));
    }
    let walk = |numbering| {
        let mut walk = Walk {
            context: Context {
                package,
                generators: root.section("generators"),
                has_quoting: command::has_quoting(root),
            },
            listing: Listing::default(),
            numbering,
            number: 0,
            width: numbered_cases(root)?.to_string().len(),
            cases_seen: 0,
            earlier: HashMap::new(),
        };
        walk.folder("", root, Inherited::default())?;
        let notices = walk.validator_tests(root)?;
        Ok::<_, Error>((walk.listing, notices))
    };
    if has_shared_item(root) {
        return walk(Numbering::ByItem);
    }
    walk(Numbering::AcrossTheFile).or_else(|error| walk(Numbering::ByItem).map_err(|_| error))
}

/// In the order of a list, or else by key. Each comes with the number of its item.
fn children(folder: Value<'_>) -> Result<Vec<(usize, Value<'_>)>, Error> {
    let mut children = Vec::new();
    for (index, item) in folder.section("data").items().into_iter().enumerate() {
        let mut entries = item.entries()?;
        entries.sort_by_key(|entry| entry.key);
        children.extend(entries.into_iter().map(|entry| (index + 1, entry)));
    }
    Ok(children)
}

fn has_shared_item(folder: Value) -> bool {
    let children = children(folder).unwrap_or_default();
    (folder.section("data").is_list() && children.windows(2).any(|pair| pair[0].0 == pair[1].0))
        || children.into_iter().any(|(_, child)| has_shared_item(child))
}

fn numbered_cases(folder: Value) -> Result<usize, Error> {
    let count = |(_, child)| match case::is_case(child) {
        true if folder.section("data").is_list() => Ok(case::counts(child)?.len()),
        true => Ok(0),
        false => numbered_cases(child),
    };
    children(folder)?.into_iter().map(count).sum()
}

fn numbered(key: &str, number: usize, width: usize) -> String {
    if key.is_empty() { format!("{number:0width$}") } else { format!("{number:0width$}-{key}") }
}

fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") }
}

impl<'a> Walk<'a> {
    /// Gives what an include of the folder would bring.
    fn folder(&mut self, path: &str, node: Value<'a>, inherited: Inherited<'a>) -> Result<Cases, Error> {
        let own_keys = if path.is_empty() { &ROOT_KEYS[..] } else { &[] };
        case::refuse_unknown_keys(node, &[&FOLDER_KEYS[..], own_keys].concat())?;
        let inherited = inherited.overridden_by(node)?;
        let settings = GROUP_SETTINGS.iter().rev().find_map(|name| node.get(name));
        let settings =
            settings.map(|settings| settings.embedded(&self.context.package.constants)).transpose()?;
        let mut folder = Folder { settings, solution: inherited.solution()?, ..Folder::default() };
        let mut below = self.included(node)?;
        for case in below.values() {
            self.add(&mut folder, case, node)?;
        }

        let mut children = children(node)?;
        children.retain(|(_, child)| !path.is_empty() || (is_judged(child.key) && child.is_map()));
        let is_numbered = node.section("data").is_list();
        let is_by_item = self.numbering == Numbering::ByItem;
        let item_width = node.section("data").items().len().to_string().len();
        let width = children.iter().filter(|(_, child)| !case::is_case(*child)).count().to_string().len();
        let mut keys = Vec::new();
        for (item, child) in children {
            let name = |number, width| match is_numbered {
                true if is_by_item => numbered(child.key, item, item_width),
                true => numbered(child.key, number, width),
                false => child.key.to_owned(),
            };
            if !(NamedFiles::is_plain(child.key) || (is_numbered && child.key.is_empty())) {
                return Err(Error::invalid(
                    node.path,
                    format!("`{}` is not a plain name; rename it", child.key),
                ));
            }
            if !case::is_case(child) {
                let name = name(folder.subfolders.len() + 1, width);
                let cases = self.folder(&join(path, &name), child, inherited)?;
                below.extend(cases.clone());
                self.earlier.entry(child.key).or_default().push(cases);
                keys.push((child.key, name.clone()));
                folder.subfolders.push(name);
                continue;
            }
            for (count, suffix) in case::counts(child)? {
                self.number += usize::from(is_numbered);
                let name = format!("{}{suffix}", name(self.number, self.width));
                let Some(case) = self.context.case(join(path, &name), child, count, inherited)? else {
                    continue;
                };
                let case = Rc::new(case);
                self.add(&mut folder, &case, node)?;
                below.insert(case.origin.clone(), case.clone());
                self.earlier.entry(child.key).or_default().push(Cases::from([(case.origin.clone(), case)]));
                keys.push((child.key, name));
            }
        }
        self.leave_out_stored(path, node, &keys, &mut folder)?;
        self.listing.folders.insert(path.to_owned(), folder);
        Ok(below)
    }

    /// Adds the folders that test validators, after the judged ones. A fault in one is only a notice, since no
    /// submission is judged on it.
    fn validator_tests(&mut self, root: Value<'a>) -> Result<Vec<String>, Error> {
        let (inherited, mut notices) = (Inherited::default().overridden_by(root)?, Vec::new());
        let kind = |key: &str| {
            VALIDATOR_TESTS.into_iter().position(|kind| key.strip_suffix('s').unwrap_or(key) == kind)
        };
        let mut folders = children(root)?;
        folders.retain(|(_, folder)| !is_judged(folder.key) && folder.is_map());
        folders.sort_by_key(|(_, folder)| kind(folder.key));
        for (_, node) in folders {
            let read =
                kind(node.key).map(|kind| (VALIDATOR_TESTS[kind], self.folder(node.key, node, inherited)));
            let reason = match read {
                // The latter is read only since the others may include its cases.
                None | Some(("invalid_answer", _)) => "the judge has no use for them".to_owned(),
                Some((_, Err(error))) => error.to_string(),
                Some((kind, Ok(cases))) => {
                    let lacks_output = |case: &&Rc<ListedCase>| {
                        case.output.is_none() || matches!(case.answer, Answer::Computed(_))
                    };
                    let Some(case) = cases.values().find(lacks_output).filter(|_| kind != "invalid_input")
                    else {
                        self.listing
                            .folders
                            .entry(String::new())
                            .or_default()
                            .subfolders
                            .push(node.key.to_owned());
                        continue;
                    };
                    format!("{} needs `ans` and `out`", case.origin)
                }
            };
            self.listing.folders.retain(|path, _| path.split('/').next() != Some(node.key));
            notices.push(format!(
                "the cases that generators.yaml lists for data/{} are not generated: {reason}",
                node.key
            ));
        }
        Ok(notices)
    }

    fn included(&self, node: Value) -> Result<Cases, Error> {
        let mut cases = Cases::new();
        for include in node.get("include").map(Value::items).unwrap_or_default() {
            let key = include.text()?;
            let Some([found]) = self.earlier.get(key).map(Vec::as_slice) else {
                return Err(include
                    .invalid(format!("has `{key}`, which must be the key of one earlier case or folder")));
            };
            cases.extend(found.clone());
        }
        Ok(cases)
    }

    fn add(&mut self, folder: &mut Folder, case: &Rc<ListedCase>, node: Value) -> Result<(), Error> {
        self.cases_seen += 1;
        if self.cases_seen > MAX_CASES {
            return Err(Error::invalid(
                node.path,
                format!("it lists more than the limit of {MAX_CASES} cases"),
            ));
        }
        let name = case.origin.rsplit('/').next().unwrap_or_default();
        match folder.cases.insert(name.to_owned(), case.clone()) {
            Some(_) => Err(node.invalid(format!("has two cases named `{name}`; rename one"))),
            None => Ok(()),
        }
    }

    /// `keys` has the key and the name of each child. Older versions of BAPCtools gave other numbers, and a case that is
    /// stored under such a name must not be made a second time.
    fn leave_out_stored(
        &self,
        path: &str,
        node: Value,
        keys: &[(&str, String)],
        folder: &mut Folder,
    ) -> Result<(), Error> {
        let contents = self.context.package.contents;
        let place = contents.root.join("data").join(path);
        let entries = contents.list_following(&place)?;
        let stored = Vec::from_iter(entries.iter().filter_map(|entry| match entry.is_folder {
            true => Some(&*entry.name),
            false => entry.name.strip_suffix(".in"),
        }));
        let absent = Vec::from_iter(keys.iter().filter(|(_, name)| !stored.contains(&&**name)));
        let renumbered = stored.iter().find(|name| {
            !folder.cases.contains_key(**name)
                && !folder.subfolders.iter().any(|listed| listed == **name)
                && absent.iter().any(|(key, _)| is_named(name, key))
        });
        match renumbered {
            Some(_) if is_complete(node, &place) => (folder.cases, folder.subfolders) = Default::default(),
            Some(name) => {
                let what = "completing a folder that is numbered otherwise than generators.yaml says";
                return Err(Error::unsupported(&place.join(name), what, REMEDY));
            }
            None => folder
                .cases
                .retain(|name, _| !stored.contains(&&**name) || !place.join(format!("{name}.ans")).exists()),
        }
        Ok(())
    }
}
