//! Reads a Polygon package's programs: checker, interactor, validators and tagged solutions.

use std::path::{Path, PathBuf};

use super::element::Element;
use super::source_type;
use super::testset::{self, PathPattern};
use crate::formats::Error;
use crate::formats::package::Contents;
use crate::model::Verdict::*;
use crate::model::{
    Case, Checker, Checking, Convention, Expectation, Files, Grader, JurySubmission, Problem, Rule, Scope,
    Source, TaskType, Validator, ValidatorKind, ValidatorTest, ValidatorTestKind, Verdict,
};

/// Resources that programs include or import. The rest belong to the statement.
const LIBRARIES: [&str; 5] = ["h", "hpp", "inc", "pas", "py"];

/// The problem's cases must be loaded.
pub fn load(
    contents: &Contents,
    root: Element,
    testset: Element,
    problem: &mut Problem,
) -> Result<(), Error> {
    let tool = |element| tool(contents, root, element);
    let checker = |element| Ok::<_, Error>(Checker::new(tool(element)?, Some(Convention::Testlib)));
    let interactor = root.first("assets/interactor").map(checker).transpose()?;
    let declared = root.first("assets/checker");
    if let Some(kind) =
        declared.and_then(|checker| checker.attribute("type")).filter(|&kind| kind != "testlib")
    {
        let what = format!("a checker of type `{kind}`");
        return Err(Error::unsupported(root.path, what, "use a testlib checker"));
    }
    if declared.is_none() && interactor.is_none() {
        problem.notices.push("problem.xml names no checker, so tokens are compared as text".to_owned());
    }
    problem.task = TaskType::new(interactor, Checking::by(declared.map(checker).transpose()?), None);
    for element in [root.all("assets/validators/validator"), root.all("assets/validator")].concat() {
        if is_missing(contents, element, problem)? {
            continue;
        }
        let source = tool(element)?;
        let (name, kind) = (source.name(), ValidatorKind::Program { source, passing: &[0] });
        problem.authoring.validators.push(Validator::new(name, kind));
        problem.authoring.validator_tests.extend(invalid_inputs(contents, element)?);
    }
    for solution in root.all("assets/solutions/solution") {
        add_solution(contents, solution, testset, problem)?;
    }
    let lacks_answer = problem.cases.iter().find(|case| case.answer.is_none());
    if let Some(case) =
        lacks_answer.filter(|_| problem.task.interactor().is_some() && problem.authoring.reference.is_none())
    {
        let what = "making the missing answer of an interactive test without the `main` solution";
        return Err(Error::unsupported(&case.input, what, "download the full Linux package from Polygon"));
    }
    Ok(())
}

/// A program of the jury's, with the package's libraries.
pub fn tool(contents: &Contents, root: Element, element: Element) -> Result<Source, Error> {
    let mut files = program(contents, element)?;
    files.resources.extend(resources(contents, root)?);
    Ok(files.into())
}

fn resources(contents: &Contents, root: Element) -> Result<Vec<PathBuf>, Error> {
    let listed = root.all("files/resources/file").into_iter().filter_map(|file| file.attribute("path"));
    let is_library =
        |path: &&str| Path::new(path).extension().is_some_and(|end| LIBRARIES.iter().any(|own| end == *own));
    let mut resources = Vec::new();
    for path in listed.chain(["files/testlib.h"]).filter(is_library) {
        let resource = contents.root.join(path);
        if contents.find(path)?.is_some() && !resources.contains(&resource) {
            resources.push(resource);
        }
    }
    Ok(resources)
}

/// Whether a program is missing, which gets a notice. Packages are often shared without solutions.
fn is_missing(contents: &Contents, element: Element, problem: &mut Problem) -> Result<bool, Error> {
    let path = source_path(contents, element)?;
    let is_missing = contents.find(path)?.is_none();
    problem.notices.extend(is_missing.then(|| format!("{path} is ignored: it is missing from the package")));
    Ok(is_missing)
}

/// The path of a program's source or, if that is missing, of its copy at the top of the package.
fn source_path<'a>(contents: &Contents, element: Element<'a>) -> Result<&'a str, Error> {
    let path = element.require("source")?.require_attribute("path")?;
    match element.first("copy").and_then(|copy| copy.attribute("path")) {
        Some(copy) if contents.find(path)?.is_none() && contents.find(copy)?.is_some() => Ok(copy),
        _ => Ok(path),
    }
}

fn program(contents: &Contents, element: Element) -> Result<Files, Error> {
    let kind = element.require("source")?.attribute("type").unwrap_or_default();
    Ok(source_type::apply(kind, contents.program(source_path(contents, element)?)?))
}

fn invalid_inputs(contents: &Contents, validator: Element) -> Result<Vec<ValidatorTest>, Error> {
    let Some(pattern) = validator.first("testset/input-path-pattern") else { return Ok(Vec::new()) };
    let pattern = PathPattern::read(pattern)?;
    let mut tests = Vec::new();
    for (index, test) in validator.all("testset/tests/test").into_iter().enumerate() {
        let name = pattern.path(index);
        if let Some(input) = contents.find(&name)?.filter(|_| test.attribute("verdict") == Some("invalid")) {
            let settings =
                testset::settings(test.attribute("testset").unwrap_or("tests"), test.attribute("group"));
            let case = Case { name, input, settings, ..Case::default() };
            tests.push(ValidatorTest { case, kind: ValidatorTestKind::InvalidInput });
        }
    }
    Ok(tests)
}

fn add_solution(
    contents: &Contents,
    solution: Element,
    testset: Element,
    problem: &mut Problem,
) -> Result<(), Error> {
    let tag = solution.require_attribute("tag")?;
    let Some(rule) = rule(tag) else {
        if tag != "do-not-run" {
            let path = solution.require("source")?.require_attribute("path")?;
            let notice = format!("{path} is ignored: the tag `{tag}` does not state an expected verdict");
            problem.notices.push(notice);
        }
        return Ok(());
    };
    if is_missing(contents, solution, problem)? {
        return Ok(());
    }
    // Polygon builds a solution alone if its language has no grader.
    let grader = problem.submissions.grader.clone().map(|grader| Grader { is_optional: true, ..grader });
    let source = Source::from(Files { grader, ..program(contents, solution)? });
    // What an interactor writes may depend on the run, so stored answers are not compared with the main solution's.
    let lacks_answers = || problem.cases.iter().any(|case| case.answer.is_none());
    if tag == "main" && (problem.task.interactor().is_none() || lacks_answers()) {
        problem.authoring.reference = Some(source.clone());
    }
    let extra =
        solution.all("extra-tags/extra-tag").into_iter().filter_map(|extra| extra_rule(extra, testset));
    problem.authoring.jury_submissions.push(JurySubmission {
        name: format!("{tag}/{}", source.name()),
        source,
        sets_time_limit: rule.is_in_time,
        expectation: Expectation::Rules([rule].into_iter().chain(extra).collect()),
    });
    Ok(())
}

/// A tag that holds for one group, or for one testset.
fn extra_rule(extra: Element, testset: Element) -> Option<Rule> {
    if extra.attribute("testset").is_some_and(|name| name != testset::name(testset)) {
        return None;
    }
    let scope = extra.attribute("group").map(|group| {
        let tests = testset.all("tests/test").into_iter().enumerate();
        let cases =
            tests.filter(|(_, test)| test.attribute("group") == Some(group)).map(|(case, _)| case).collect();
        Scope { name: format!("group {group}"), cases, groups: Vec::new() }
    });
    Some(Rule { scope, is_in_time: false, ..rule(extra.attribute("tag")?)? })
}

fn rule(tag: &str) -> Option<Rule> {
    let failures: &[Verdict] = match tag {
        "main" | "accepted" => &[],
        "wrong-answer" | "presentation-error" => &[WrongAnswer],
        "time-limit-exceeded" | "time-limit-exceeded-or-accepted" => &[TimeLimit],
        "time-limit-exceeded-or-memory-limit-exceeded" => &[TimeLimit, MemoryLimit],
        "memory-limit-exceeded" => &[MemoryLimit],
        "runtime-error" => &[RunTimeError],
        "rejected" => &[WrongAnswer, TimeLimit, MemoryLimit, OutputLimit, RunTimeError],
        _ => return None,
    };
    Some(Rule {
        origin: format!("the tag {tag}"),
        permitted: Some([&[Accepted], failures].concat()),
        required: (!tag.ends_with("accepted") && !failures.is_empty()).then(|| failures.to_vec()),
        is_in_time: failures.is_empty(),
        is_too_slow: tag == "time-limit-exceeded",
        ..Rule::default()
    })
}
