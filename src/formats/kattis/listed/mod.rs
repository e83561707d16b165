//! Reads BAPCtools' `generators.yaml`, whose tree mirrors `data`, for the cases that the package does not hold.

mod case;
mod command;
mod tree;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::generated::{lacks_answers, lacks_listed_cases};
use super::limits;
use super::metadata::Package;
use super::yaml::Document;
use crate::formats::Error;
use crate::model::{Files, InputRecipe, Problem, Source};

const LIST: &str = "generators/generators.yaml";
const REMEDY: &str = "run `bt generate` in the package";

/// It is empty for a package that holds all its cases.
#[derive(Default)]
pub struct Listing {
    /// By their paths below `data`.
    pub folders: BTreeMap<String, Folder>,
}

#[derive(Default)]
pub struct Folder {
    pub settings: Option<Document>,
    pub subfolders: Vec<String>,
    /// For the stored cases that are not listed.
    solution: Solution,
    /// By base name. Those that it holds whole are left out.
    pub cases: BTreeMap<String, Rc<ListedCase>>,
}

pub struct ListedCase {
    /// Its path below `data` where it is listed, and not where it is included.
    origin: String,
    pub input: PathBuf,
    pub recipe: Option<InputRecipe>,
    pub answer: Answer,
    /// What a validator test gives the output validator.
    pub output: Option<Content>,
    pub settings: Option<Document>,
}

pub enum Content {
    File(PathBuf),
    Text(String),
}

pub enum Answer {
    Given(Content),
    /// Unless the generator writes it.
    Computed(Solution),
}

#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Solution {
    /// From the package's root.
    At(String),
    #[default]
    Accepted,
    Off,
}

impl Content {
    pub fn file(&self) -> Option<PathBuf> {
        if let Self::File(path) = self { Some(path.clone()) } else { None }
    }
}

impl Listing {
    pub fn read(package: &Package, problem: &mut Problem) -> Result<Self, Error> {
        let root = &package.contents.root;
        let list = root.join(LIST);
        let lacks_cases = list.exists() && lacks_listed_cases(root, &list);
        let needs_answers = list.exists() && package.answers_are_outputs;
        if !(lacks_cases || (needs_answers && lacks_answers(root))) {
            return Ok(Self::default());
        }
        let read = Document::read_or_empty(package.contents, LIST)
            .and_then(|document| tree::read(package, document.root()));
        let (listing, notices) = match read {
            Err(error) if !lacks_cases => {
                (Self::default(), vec![format!("the missing answers are not generated: {error}")])
            }
            read => read?,
        };
        problem.notices.extend(notices);
        // No contest has been judged on the inputs that are made here.
        problem.policy.trusts_inputs &= !lacks_cases;
        problem.authoring.generator_time = Some(limits::generator_time(package)?);
        Ok(listing)
    }

    /// Picks the solutions that write the missing answers. The cases and the jury submissions must be loaded.
    pub fn set_references(&self, package: &Package, problem: &mut Problem) -> Result<(), Error> {
        if !package.answers_are_outputs {
            return Ok(());
        }
        let mut names = BTreeMap::<&Solution, Vec<String>>::new();
        for case in problem.cases.iter().filter(|case| case.answer.is_none()) {
            if let Some(solution) = self.solution_of(&case.name) {
                names.entry(solution).or_default().push(case.name.clone());
            }
        }
        // The one that answers the most cases is the reference, which `verify` and `stress` use too.
        let mut names = Vec::from_iter(names);
        names.sort_by_key(|(solution, names)| (**solution == Solution::Off, Reverse(names.len())));
        for (index, (solution, names)) in names.into_iter().enumerate() {
            let source = source(solution, package, problem)?;
            if index == 0 {
                problem.authoring.reference = source;
            } else {
                problem
                    .authoring
                    .case_references
                    .extend(names.into_iter().map(|name| (name, source.clone())));
            }
        }
        Ok(())
    }

    /// That of the listed case, or else of the nearest listed folder.
    fn solution_of(&self, case: &str) -> Option<&Solution> {
        let (group, base) = case.rsplit_once('/').unwrap_or(("", case));
        match self.folders.get(group).and_then(|folder| folder.cases.get(base)).map(|case| &case.answer) {
            Some(Answer::Given(_)) => None,
            Some(Answer::Computed(solution)) => Some(solution),
            None => Path::new(group)
                .ancestors()
                .find_map(|path| Some(&self.folders.get(path.to_str()?)?.solution)),
        }
    }
}

fn source(solution: &Solution, package: &Package, problem: &mut Problem) -> Result<Option<Source>, Error> {
    match solution {
        Solution::Off => Ok(None),
        Solution::At(path) => {
            let (files, constants) = (problem.submissions.files_at(path.into()), package.constants.clone());
            Ok(Some(package.contents.program_like(Files { constants, ..files })?.into()))
        }
        Solution::Accepted => {
            let mut jury = problem.authoring.jury_submissions.iter();
            let Some(accepted) = jury.find(|jury| jury.is_meant_to_be_accepted()).cloned() else {
                let notice =
                    format!("{LIST} names no `solution` to write answers, and no submission is accepted");
                problem.notices.push(notice);
                return Ok(None);
            };
            problem.add_guess(format!(
                "{} writes the missing answers; name another with `solution` in {LIST}",
                accepted.name
            ));
            Ok(Some(accepted.source))
        }
    }
}

/// Whether a path below `data` is one that submissions are judged on.
fn is_judged(path: &str) -> bool {
    matches!(path.split('/').next(), Some("sample" | "secret"))
}
