//! Reads BAPCtools' `generators.yaml`, whose tree mirrors `data`, for the cases that the package does not hold.

mod case;
mod command;
mod tree;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::rc::Rc;

use super::generated::lacks_listed_cases;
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
    /// By base name. Those that it holds whole are left out.
    pub cases: BTreeMap<String, Rc<ListedCase>>,
}

pub struct ListedCase {
    /// Its path below `data` where it is listed, and not where it is included.
    origin: String,
    pub input: PathBuf,
    pub recipe: Option<InputRecipe>,
    pub answer: Answer,
    pub settings: Option<Document>,
}

pub enum Answer {
    File(PathBuf),
    Text(String),
    /// The output of the solution at this path, or else of an accepted submission.
    Solution(Option<String>),
}

impl Listing {
    pub fn read(package: &Package, problem: &mut Problem) -> Result<Self, Error> {
        let contents = package.contents;
        let list = contents.root.join(LIST);
        if !list.exists() || !lacks_listed_cases(&contents.root, &list) {
            return Ok(Self::default());
        }
        // No contest has been judged on the inputs that are made here.
        problem.policy.trusts_inputs = false;
        tree::read(package, Document::read_or_empty(contents, LIST)?.root(), &mut problem.notices)
    }

    /// Picks the solution that writes the missing answers. The jury submissions must be loaded.
    pub fn set_reference(&self, package: &Package, problem: &mut Problem) -> Result<(), Error> {
        let list = package.contents.root.join(LIST);
        let cases = self.folders.values().flat_map(|folder| folder.cases.values());
        let solutions = BTreeSet::from_iter(cases.filter_map(|case| match &case.answer {
            Answer::Solution(path) => Some(path.as_deref()),
            _ => None,
        }));
        problem.authoring.reference = match Vec::from_iter(solutions)[..] {
            [] => None,
            [Some(path)] => {
                let files = problem.submissions.files_at(path.trim_start_matches('/').into());
                let constants = package.constants.clone();
                Some(Source::from(package.contents.program_like(Files { constants, ..files })?))
            }
            [None] => {
                let accepted =
                    problem.authoring.jury_submissions.iter().find(|jury| jury.is_meant_to_be_accepted());
                let fault =
                    "it names no `solution` to write the answers, and no submission is accepted; add one";
                let accepted = accepted.cloned().ok_or_else(|| Error::invalid(&list, fault))?;
                problem.add_guess(format!(
                    "{} writes the missing answers; name another with `solution` in {LIST}",
                    accepted.name
                ));
                Some(accepted.source)
            }
            _ => {
                return Err(Error::unsupported(
                    &list,
                    "more than one `solution` for the missing answers",
                    REMEDY,
                ));
            }
        };
        Ok(())
    }
}
