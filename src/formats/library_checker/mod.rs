//! Loads a Library Checker problem, whose cases are generated and then held to its `hash.json`.

mod programs;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::Error;
use super::package::Contents;
use crate::base::text;
use crate::base::units::{self, GIB};
use crate::model::{
    Case, Checker, Checking, Checksums, Convention, InputRecipe, Invocation, NamedFiles, Problem, Source,
    TaskType, Validator, ValidatorKind,
};
use programs::{Programs, Solution};

pub const INFO: &str = "info.toml";
const HASHES: &str = "hash.json";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Info {
    title: Option<String>,
    timelimit: f64,
    #[serde(rename = "forum")]
    _forum: Option<IgnoredAny>,
    checker: Option<String>,
    verifier: Option<String>,
    tests: Vec<Tests>,
    #[serde(default)]
    solutions: Vec<Solution>,
    #[serde(default)]
    params: toml::Table,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Tests {
    name: String,
    number: usize,
}

pub fn load(contents: &Contents, problem: &mut Problem) -> Result<(), Error> {
    let path = settings(contents, INFO)?;
    let text = text::read_toml(&path).map_err(Error::reading(&path))?;
    let info: Info = toml::from_str(&text).map_err(|cause| {
        Error::invalid(&path, format!("it is not a Library Checker problem that the judge reads: {cause}"))
    })?;
    problem.title = info.title;
    problem.data = contents.root.clone();
    problem.policy.answers_may_be_hints = false;
    problem.limits.cpu = units::parse_time(&info.timelimit.to_string())
        .map_err(|_| Error::invalid(&path, "`timelimit` must be a number of seconds, up to 24 hours"))?;
    problem.limits.memory = GIB;
    problem.add_guess(format!("{INFO} has no memory limit, so it is 1 GiB; set another with --memory-limit"));

    let programs = Programs::new(contents, &info.params, &path)?;
    let checker = programs.at(info.checker.as_deref().unwrap_or("checker.cpp"))?;
    problem.task =
        TaskType::new(None, Checking::by([Checker::new(checker, Some(Convention::Testlib))]), None);
    let source = Source::from(programs.at(info.verifier.as_deref().unwrap_or("verifier.cpp"))?);
    let (name, kind) = (source.name(), ValidatorKind::Program { source, passing: &[0] });
    problem.authoring.validators.push(Validator::new(name, kind));
    for solution in [Solution::reference()].iter().chain(&info.solutions) {
        problem.authoring.jury_submissions.push(programs.jury_submission(solution)?);
    }
    problem.authoring.reference = problem.authoring.jury_submissions.first().map(|jury| jury.source.clone());
    add_cases(contents, &programs, &info.tests, problem)
}

fn settings(contents: &Contents, name: &str) -> Result<PathBuf, Error> {
    let fault = "a Library Checker problem needs this file, but it is missing; add it";
    contents.find_settings(name)?.ok_or_else(|| Error::invalid(&contents.root.join(name), fault))
}

fn add_cases(
    contents: &Contents,
    programs: &Programs,
    tests: &[Tests],
    problem: &mut Problem,
) -> Result<(), Error> {
    let origin = settings(contents, HASHES)?;
    let text = text::read_settings(&origin).map_err(Error::reading(&origin))?;
    let mut hashes: BTreeMap<String, String> =
        serde_json::from_str(&text).map_err(|cause| Error::invalid(&origin, cause))?;
    let mismatch = |fault| Error::invalid(&origin, format!("{fault}; update it with generate.py --dev"));
    for Tests { name: source, number } in tests {
        let parts = source.rsplit_once('.').filter(|_| NamedFiles::is_plain(source));
        let Some((stem, kind @ ("in" | "cpp"))) = parts else {
            let (what, remedy) = (format!("the test `{source}`"), "name a .cpp or .in file in gen");
            return Err(Error::unsupported(&contents.root.join(INFO), what, remedy));
        };
        for index in 0..*number {
            let name = format!("{stem}_{index:02}");
            let mut hash =
                |file: String| hashes.remove(&file).ok_or_else(|| mismatch(format!("it lacks {file}")));
            let (input, answer) = (hash(format!("{name}.in"))?, hash(format!("{name}.out"))?);
            problem
                .authoring
                .checksums
                .insert(name.clone(), Checksums { input, answer, origin: origin.clone() });

            let written = Path::new("gen").join(format!("{name}.in"));
            let (input, recipe) = match contents.find(format!("in/{name}.in"))? {
                Some(stored) => (stored, None),
                None if kind == "in" => {
                    let fault = format!("{INFO} lists this test, but it is missing");
                    let missing = || Error::invalid(&contents.root.join(&written), fault);
                    (contents.find(&written)?.ok_or_else(missing)?, None)
                }
                None => {
                    let generator = programs.at(&format!("gen/{source}"))?.into();
                    let invocation = Invocation::printing(generator, vec![index.to_string()]);
                    (contents.root.join(format!("in/{name}.in")), Some(InputRecipe::Invoked(invocation)))
                }
            };
            let answer = contents.find(format!("out/{name}.out"))?;
            let is_sample = stem == "example";
            problem.cases.push(Case { name, input, recipe, answer, is_sample, ..Case::default() });
        }
    }
    hashes.keys().next().map_or(Ok(()), |file| Err(mismatch(format!("it has {file}, which {INFO} lacks"))))
}
