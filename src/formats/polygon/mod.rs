//! Loads a package exported from Polygon.

mod assets;
mod checker;
mod element;
mod grader;
mod named_files;
mod script;
mod source_type;
#[cfg(test)]
mod tests;
mod testset;

use super::Error;
use super::package::Contents;
use crate::base::text;
use crate::model::{Cleaning, Problem, TaskType};
use element::Element;

pub const DESCRIPTOR: &str = "problem.xml";

pub fn load(contents: &Contents, problem: &mut Problem) -> Result<(), Error> {
    let path = contents.root.join(DESCRIPTOR);
    let text = text::read_settings(&path).map_err(Error::reading(&path))?;
    let document = element::parse(&path, &text)?;
    let root = Element::root(&path, &document);
    let judging = root.require("judging")?;
    refuse_unsupported(root, judging)?;

    // Polygon judges on Windows, and its packages keep that system's line ends.
    problem.policy.cleaning = Cleaning::LineEnds;

    let names = root.all("names/name");
    let english = names.iter().find(|name| name.attribute("language") == Some("english"));
    problem.title = english.or(names.first()).and_then(|name| name.attribute("value")).map(str::to_owned);

    let testsets = judging.all("testset");
    let chosen = testsets.iter().position(|testset| testset.attribute("name") == Some("tests")).unwrap_or(0);
    let testset = *testsets.get(chosen).ok_or_else(|| judging.invalid("has no <testset>"))?;
    for (_, other) in testsets.iter().enumerate().filter(|(index, _)| *index != chosen) {
        let [other, chosen] = [*other, testset].map(testset::name);
        problem.notices.push(format!("the testset `{other}` is ignored: only `{chosen}` is judged"));
    }
    tracing::debug!("the testset `{}` gives the tests and the limits", testset::name(testset));
    let is_percent = judging.attribute("treat-points-from-checker-as-percent") == Some("true");
    let files = named_files::read(root, judging)?;
    grader::load(contents, root, problem)?;
    testset::load(contents, root, testset, is_percent, problem)?;
    assets::load(contents, root, testset, problem)?;
    if let TaskType::Batch(_, named) = &mut problem.task {
        *named = files;
    }
    checker::pass_groups(problem);
    Ok(())
}

fn refuse_unsupported(root: Element, judging: Element) -> Result<(), Error> {
    if let Some(runs) = judging.attribute("run-count").filter(|runs| *runs != "1") {
        let remedy = "convert the problem to a multi-pass Kattis package";
        return Err(Error::unsupported(root.path, format!("`run-count=\"{runs}\"`"), remedy));
    }
    Ok(())
}
