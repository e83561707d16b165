//! Walks a package's `data` folder, finding its cases, its groups and their settings.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::arguments::Arguments;
use super::group::{Group, Item};
use super::listed::{Answer, Content, Folder, Listing};
use super::metadata::{Package, Version};
use super::yaml::Document;
use super::{GROUP_SETTINGS, aggregation, grading};
use crate::formats::Error;
use crate::formats::files::{has_extension, is_companion};
use crate::formats::loose::notice;
use crate::formats::package::{Entry, is_broken_link, may_be_a_folder};
use crate::model::{Case, CaseSettings, Problem, ValidatorTest, ValidatorTestKind};

const MAX_DEPTH: usize = 32;
const LEGACY_SETTINGS: &str = GROUP_SETTINGS[0];

/// For groups and cases alike, apart from scoring.
const KEYS: [&str; 13] = [
    "args",
    "input_validator_args",
    "input_validator_flags",
    "output_validator_args",
    "output_validator_flags",
    "answer_validator_args",
    "input_visualizer_args",
    "output_visualizer_args",
    "static_validator_args",
    "static_validation_score",
    "full_feedback",
    "hint",
    "description",
];

/// The drafts had these names in the plural.
const VALIDATOR_TEST_FOLDERS: [&str; 3] = ["invalid_input", "invalid_output", "valid_output"];

pub struct Reader<'a> {
    package: &'a Package<'a>,
    listing: &'a Listing,
    problem: &'a mut Problem,
    /// The real paths of the folders being read, the outermost first.
    ancestors: Vec<PathBuf>,
}

/// The settings that a folder passes on to what is in it.
#[derive(Clone)]
struct Inherited {
    arguments: Arguments,
    settings: Arc<CaseSettings>,
}

impl<'a> Reader<'a> {
    pub fn new(package: &'a Package<'a>, listing: &'a Listing, problem: &'a mut Problem) -> Self {
        Self { package, listing, problem, ancestors: Vec::new() }
    }

    /// Adds the cases and validator tests to the problem, whose validators must be loaded.
    pub fn read(mut self) -> Result<Group, Error> {
        let contents = self.package.contents;
        let folder = contents.find("data")?.unwrap_or_else(|| contents.root.join("data"));
        self.problem.data = folder.clone();
        let settings = self.settings(&Arguments::default(), self.package.file.path)?;
        let root =
            self.group(String::new(), folder, &Inherited { arguments: Arguments::default(), settings })?;
        if root.subgroup("sample").is_some_and(|sample| sample.cases == root.cases) {
            self.notice("data/secret has no cases, so only the samples are judged");
        } else if root.cases.is_empty() {
            self.notice("a Kattis package has pairs such as 1.in and 1.ans in data/sample and data/secret");
        }
        Ok(root)
    }

    fn group(&mut self, name: String, path: PathBuf, inherited: &Inherited) -> Result<Group, Error> {
        if self.ancestors.len() > MAX_DEPTH {
            return Err(Error::invalid(&path, format!("it is past the limit of {MAX_DEPTH} nested folders")));
        }
        let mut entries = self.package.contents.list_following(&path)?;
        self.note_broken_links(&name, &entries)?;
        let listed = self.listing.folders.get(&name);
        entries.extend(listed.map(|listed| absent_entries(listed, &path, &entries)).unwrap_or_default());
        let files: Files = entries.iter().map(|entry| (entry.name.as_str(), entry)).collect();
        let settings =
            match (self.group_settings(&files)?, listed.and_then(|listed| listed.settings.as_ref())) {
                (None, Some(listed)) => Some(self.checked(
                    listed.clone(),
                    &group_keys(),
                    self.package.version == Version::Legacy,
                )?),
                (stored, _) => stored,
            };
        let inherited = self.inherit(inherited, settings.as_ref())?;
        let (mut members, first) = (Vec::new(), self.problem.cases.len());
        self.ancestors.push(path.clone());
        for (base, entry) in self.members(&name, &entries, &files) {
            let name = if name.is_empty() { base.to_owned() } else { format!("{name}/{base}") };
            if entry.is_folder {
                members.extend(self.subgroup(name, entry, &inherited)?.map(Item::Group));
            } else {
                members.extend(self.case(name, base, &files, &inherited)?.map(Item::Case));
            }
        }
        self.ancestors.pop();
        Ok(Group { name, path, settings, members, cases: first..self.problem.cases.len() })
    }

    /// Refuses a broken link to a group, which would change the score. One to a case makes that case `JE`,
    /// and any other gets a notice.
    fn note_broken_links(&mut self, group: &str, entries: &[Entry]) -> Result<(), Error> {
        for entry in entries
            .iter()
            .filter(|entry| !has_extension(&entry.path, &["in", "ans"]) && is_broken_link(&entry.path))
        {
            let is_judged = |name: &str| matches!(name.split('/').next(), Some("sample" | "secret"));
            let may_be_a_group = entry.path.extension().is_none() && may_be_a_folder(&entry.path);
            if may_be_a_group && (is_judged(group) || is_judged(&entry.name)) {
                self.package.contents.find_unbroken(&entry.path)?;
            }
            self.ignore(entry, "it is a link that leads nowhere");
        }
        Ok(())
    }

    /// The inputs and folders by base name, which is the order that they are judged in.
    fn members<'e>(&mut self, group: &str, entries: &'e [Entry], files: &Files) -> Vec<(&'e str, &'e Entry)> {
        let has_input = |base: &str| files.contains_key(format!("{base}.in").as_str());
        let is_new = self.package.version == Version::New;
        let top = group.split('/').next().unwrap_or_default();
        let (mut members, mut unread) = (Vec::new(), Vec::new());
        for entry in entries {
            let base = match entry.name.rsplit_once('.') {
                Some((base, "files")) if entry.is_folder && has_input(base) => continue,
                _ if entry.is_folder => &entry.name,
                Some((base, "in")) => base,
                Some((base, "ans")) if !has_input(base) && !self.package.is_interactive => {
                    self.ignore(entry, "it has no input beside it");
                    continue;
                }
                _ => {
                    if let Some(reason) = misnamed_reason(&entry.name, files) {
                        self.ignore(entry, &reason);
                    } else if let Some((base, extension)) = entry.name.rsplit_once('.')
                        && has_input(base)
                        && !is_part_of_a_case(extension, is_new || validator_test_folder(top).is_some())
                        && !is_companion(&entry.path)
                    {
                        unread.push(self.package.contents.relative(&entry.path));
                    }
                    continue;
                }
            };
            let is_plain = base.chars().all(|c| c.is_ascii_alphanumeric() || "_.-".contains(c));
            let is_expected = entry.is_folder
                && (matches!(base, "sample" | "secret") || validator_test_folder(base).is_some());
            if base.starts_with('-') || (is_new && !is_plain) {
                let reason = "the format allows only letters, digits and _.- in a name, and no - first";
                self.ignore(entry, reason);
            } else if group.is_empty() && entry.is_folder && base == "bad" {
                self.ignore(entry, "it is where older BAPCtools keeps invalid cases");
            } else if is_new && group.is_empty() && !is_expected {
                self.ignore(entry, "cases belong in data/sample or data/secret");
            } else {
                members.push((base, entry));
            }
        }
        self.problem.notices.extend(notice("a file that is named after a case is not read", unread));
        members.sort_by_key(|(base, _)| *base);
        members
    }

    fn subgroup(
        &mut self,
        name: String,
        entry: &Entry,
        inherited: &Inherited,
    ) -> Result<Option<Group>, Error> {
        let Some(path) = self.package.contents.resolve(entry)? else { return Ok(None) };
        if self.ancestors.iter().any(|outer| outer.starts_with(&path)) {
            return Ok(None);
        }
        let group = self.group(name, path, inherited)?;
        if group.cases.is_empty() && group.settings.is_some() && group.name.starts_with("secret/") {
            self.ignore(entry, "it has no cases");
        }
        Ok((!group.cases.is_empty()).then_some(group))
    }

    /// Adds a case and gives its index, or adds a validator test.
    fn case(
        &mut self,
        name: String,
        base: &str,
        files: &Files,
        inherited: &Inherited,
    ) -> Result<Option<usize>, Error> {
        let beside = |extension: &str| files.get(format!("{base}.{extension}").as_str()).copied();
        let mut fault = None;
        let mut file = |extension: &str| {
            let Some(entry) = beside(extension) else { return Ok(None) };
            Ok::<_, Error>(Some(self.package.contents.case_file(entry)?.unwrap_or_else(|reason| {
                fault.get_or_insert(format!("{} {reason}", entry.path.display()));
                entry.path.clone()
            })))
        };
        let group = name.rsplit_once('/').map_or("", |(group, _)| group);
        let listed = self.listing.folders.get(group).and_then(|folder| folder.cases.get(base));
        let (input, answer) = match listed {
            Some(listed) if let Answer::Given(answer) = &listed.answer => {
                (listed.input.clone(), answer.file())
            }
            Some(listed) => (listed.input.clone(), None),
            None => (file("in")?.unwrap_or_default(), file("ans")?),
        };
        let folder = name.split('/').next().unwrap_or_default();
        let listed_output = listed.and_then(|listed| listed.output.as_ref());
        let mut output = || match listed_output {
            Some(output) => Ok(output.file().unwrap_or_else(|| input.with_extension("out"))),
            None => {
                file("out")?.ok_or_else(|| Error::invalid(&input, format!("it needs {base}.out beside it")))
            }
        };
        let test_kind = match validator_test_folder(folder) {
            Some("invalid_input") => Some(ValidatorTestKind::InvalidInput),
            Some("invalid_output") => Some(ValidatorTestKind::InvalidOutput(output()?)),
            Some(_) => Some(ValidatorTestKind::ValidOutput(output()?)),
            None => None,
        };
        let own_settings = beside("yaml").filter(|entry| !GROUP_SETTINGS.contains(&&*entry.name));
        let own_settings = own_settings.filter(|_| self.package.version == Version::New);
        let document = own_settings.map(|entry| self.document(entry, &KEYS, &BTreeMap::new())).transpose()?;
        let document = match (document, listed.and_then(|listed| listed.settings.as_ref())) {
            (None, Some(listed)) => Some(self.checked(listed.clone(), &KEYS, false)?),
            (stored, _) => stored,
        };
        if let Some(Content::Text(text)) = listed_output {
            self.problem.authoring.written_outputs.insert(name.clone(), text.clone());
        }
        if let Some(Answer::Given(Content::Text(text))) = listed.map(|listed| &listed.answer) {
            self.problem.authoring.written_answers.insert(name.clone(), text.clone());
        }
        let recipe = listed.and_then(|listed| listed.recipe.clone());
        let mut settings = self.inherit(inherited, document.as_ref())?.settings;
        if let Some(entry) = beside("files") {
            Arc::make_mut(&mut settings).files = self.package.contents.find_checked_folder(&entry.path)?;
        }
        let case = Case { recipe, is_sample: folder == "sample", name, input, answer, fault, settings };
        if let Some(kind) = test_kind {
            self.problem.authoring.validator_tests.push(ValidatorTest { case, kind });
            return Ok(None);
        }
        // A case's `.out` is what a statement shows, so it must pass too.
        let is_batch = !self.package.is_interactive && !self.package.is_multi_pass;
        if let Some(entry) =
            beside("out").filter(|_| is_batch && listed.is_none() && self.package.version == Version::New)
            && let Ok(shown) = self.package.contents.case_file(entry)?
        {
            let kind = ValidatorTestKind::ValidOutput(shown);
            self.problem.authoring.validator_tests.push(ValidatorTest { case: case.clone(), kind });
        }
        self.problem.cases.push(case);
        Ok(Some(self.problem.cases.len() - 1))
    }

    fn group_settings(&mut self, files: &Files) -> Result<Option<Document>, Error> {
        let [legacy, new] = GROUP_SETTINGS.map(|name| files.get(name));
        let entry = if self.package.version == Version::Legacy { legacy.or(new) } else { new.or(legacy) };
        if let (Some(used), Some(legacy), Some(new)) = (entry, legacy, new) {
            let unused = if used.name == legacy.name { new } else { legacy };
            self.ignore(unused, &format!("{} beside it is read instead", used.name));
        }
        let known = group_keys();
        let package = self.package;
        entry.map(|entry| self.document(entry, &known, &package.constants)).transpose()
    }

    fn document(
        &mut self,
        entry: &Entry,
        known: &[&str],
        constants: &BTreeMap<String, String>,
    ) -> Result<Document, Error> {
        let path = self.package.contents.find_settings(&entry.path)?;
        let document = Document::read(path.as_ref().unwrap_or(&entry.path), constants)?;
        // The legacy tools only warn here, so packages in use have such keys.
        self.checked(document, known, entry.name == LEGACY_SETTINGS)
    }

    fn checked(&mut self, document: Document, known: &[&str], only_warns: bool) -> Result<Document, Error> {
        let file = document.root();
        if file.get("static_validation_score").is_some() {
            let remedy = "remove the key to judge by the test data alone";
            return Err(Error::unsupported(file.path, "`static_validation_score`", remedy));
        }
        if !only_warns {
            file.refuse_unknown_keys(known)?;
        } else if let Some(unknown) = file.unknown_key(known)? {
            self.notice(format!("{}: {unknown}", self.package.contents.relative(file.path)));
        }
        Ok(document)
    }

    fn inherit(&self, inherited: &Inherited, file: Option<&Document>) -> Result<Inherited, Error> {
        let Some(file) = file.map(Document::root) else { return Ok(inherited.clone()) };
        let arguments = inherited.arguments.overridden_by(file, self.problem)?;
        Ok(Inherited { settings: self.settings(&arguments, file.path)?, arguments })
    }

    fn settings(&self, arguments: &Arguments, origin: &Path) -> Result<Arc<CaseSettings>, Error> {
        arguments.settings(self.package, self.problem, origin).map(Arc::new)
    }

    fn ignore(&mut self, entry: &Entry, reason: &str) {
        self.notice(format!("{} is ignored: {reason}", self.package.contents.relative(&entry.path)));
    }

    fn notice(&mut self, notice: impl Into<String>) {
        self.problem.notices.push(notice.into());
    }
}

/// A folder's entries by name.
type Files<'a> = BTreeMap<&'a str, &'a Entry>;

fn group_keys() -> Vec<&'static str> {
    [&KEYS[..], &grading::KEYS, &aggregation::KEYS].concat()
}

/// The inputs and subfolders that a folder would have besides, once its listed cases were generated.
fn absent_entries(listed: &Folder, folder: &Path, stored: &[Entry]) -> Vec<Entry> {
    let inputs = listed.cases.keys().map(|base| (format!("{base}.in"), false));
    let all = inputs.chain(listed.subfolders.iter().map(|name| (name.clone(), true)));
    all.filter(|(name, _)| stored.iter().all(|entry| entry.name != *name))
        .map(|(name, is_folder)| Entry { path: folder.join(&name), name, is_link: false, is_folder })
        .collect()
}

/// Why a file is not read, if it looks meant as an input or as a group's settings.
fn misnamed_reason(name: &str, files: &Files) -> Option<String> {
    let lower = name.to_ascii_lowercase();
    let is_settings = |known: &&str| lower.replace(".yml", ".yaml").starts_with(known);
    let meant = match format!("{lower}.").rfind(".in.") {
        _ if lower.ends_with(".statement") || lower.ends_with(".download") => return None,
        Some(end) => format!("{}.in", &name[..end]),
        None => GROUP_SETTINGS.into_iter().find(is_settings)?.to_owned(),
    };
    (!files.contains_key(meant.as_str())).then(|| format!("the format reads only a plain file named {meant}"))
}

fn is_part_of_a_case(extension: &str, is_new: bool) -> bool {
    matches!(extension, "ans" | "files" | "interaction") || (is_new && matches!(extension, "out" | "yaml"))
}

fn validator_test_folder(name: &str) -> Option<&'static str> {
    VALIDATOR_TEST_FOLDERS.into_iter().find(|folder| name.strip_suffix('s').unwrap_or(name) == *folder)
}
