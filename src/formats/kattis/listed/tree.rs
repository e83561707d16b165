//! Walks the tree of `generators.yaml`, numbering its cases and folders and following its includes.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use super::case::{self, Context, Inherited};
use super::{Folder, ListedCase, Listing, REMEDY};
use crate::formats::Error;
use crate::formats::kattis::GROUP_SETTINGS;
use crate::formats::kattis::generated::{is_complete, is_named};
use crate::formats::kattis::metadata::Package;
use crate::formats::kattis::yaml::Value;
use crate::model::NamedFiles;

const JUDGED: [&str; 2] = ["sample", "secret"];
const FOLDER_KEYS: [&str; 4] = ["data", "include", GROUP_SETTINGS[0], GROUP_SETTINGS[1]];
const ROOT_KEYS: [&str; 4] = ["generators", "version", "parallel", "gitignore_generated"];
/// Each time that a case is included counts.
const MAX_CASES: usize = 50_000;

/// Cases by their paths below `data` where they are listed.
type Cases = BTreeMap<String, Rc<ListedCase>>;

struct Walk<'a> {
    context: Context<'a>,
    listing: Listing,
    /// One counter serves all numbered cases, and is padded to the width of their total.
    number: usize,
    width: usize,
    cases_seen: usize,
    /// The cases of each node that has been read, by its key.
    earlier: HashMap<&'a str, Vec<Cases>>,
}

pub fn read<'a>(
    package: &'a Package<'a>,
    root: Value<'a>,
    notices: &mut Vec<String>,
) -> Result<Listing, Error> {
    let mut walk = Walk {
        context: Context { package, generators: root.section("generators") },
        listing: Listing::default(),
        number: 0,
        width: numbered_cases(root)?.to_string().len(),
        cases_seen: 0,
        earlier: HashMap::new(),
    };
    if root.section("data").is_list() {
        return Err(root.section("data").must_be("a map of `sample` and `secret` at the top of the file"));
    }
    walk.folder("", root, Inherited::default())?;
    for other in children(root)?.into_iter().filter(|child| !JUDGED.contains(&child.key) && child.is_map()) {
        notices
            .push(format!("the cases that generators.yaml lists for data/{} are not generated", other.key));
    }
    Ok(walk.listing)
}

/// In the order of a list, or else by key.
fn children(folder: Value<'_>) -> Result<Vec<Value<'_>>, Error> {
    let data = folder.section("data");
    let mut children = Vec::new();
    for item in data.items() {
        let mut entries = item.entries()?;
        if data.is_list() && entries.len() != 1 {
            return Err(data.invalid("must have one key in each item of its list"));
        }
        entries.sort_by_key(|entry| entry.key);
        children.extend(entries);
    }
    Ok(children)
}

fn numbered_cases(folder: Value) -> Result<usize, Error> {
    let count = |child| match case::is_case(child) {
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
        node.refuse_unknown_keys(&[&FOLDER_KEYS[..], &case::SHARED_KEYS, own_keys].concat())?;
        let inherited = inherited.overridden_by(node)?;
        let settings = GROUP_SETTINGS.iter().rev().find_map(|name| node.get(name));
        let settings =
            settings.map(|settings| settings.embedded(&self.context.package.constants)).transpose()?;
        let (mut folder, mut below) = (Folder { settings, ..Folder::default() }, self.included(node)?);
        for case in below.values() {
            self.add(&mut folder, case, node)?;
        }

        let mut children = children(node)?;
        children.retain(|child| !path.is_empty() || (JUDGED.contains(&child.key) && child.is_map()));
        let is_numbered = node.section("data").is_list();
        let width = children.iter().filter(|child| !case::is_case(**child)).count().to_string().len();
        let mut keys = Vec::new();
        for child in children {
            if !(NamedFiles::is_plain(child.key) || (is_numbered && child.key.is_empty())) {
                return Err(Error::invalid(
                    node.path,
                    format!("`{}` is not a plain name; rename it", child.key),
                ));
            }
            if !case::is_case(child) {
                let number = folder.subfolders.len() + 1;
                let name =
                    if is_numbered { numbered(child.key, number, width) } else { child.key.to_owned() };
                let cases = self.folder(&join(path, &name), child, inherited)?;
                below.extend(cases.clone());
                self.earlier.entry(child.key).or_default().push(cases);
                keys.push((child.key, name.clone()));
                folder.subfolders.push(name);
                continue;
            }
            for (count, suffix) in case::counts(child)? {
                self.number += usize::from(is_numbered);
                let name =
                    if is_numbered { numbered(child.key, self.number, self.width) } else { child.key.into() };
                let name = format!("{name}{suffix}");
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
