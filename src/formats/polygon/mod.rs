//! Loads a package exported from Polygon.

mod assets;
mod checker;
mod element;
mod source_type;
#[cfg(test)]
mod tests;
mod testset;

use super::Error;
use super::package::Contents;
use crate::base::text;
use crate::model::{Cleaning, Problem};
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
    testset::load(contents, testset, is_percent, problem)?;
    assets::load(contents, root, testset, problem)?;
    checker::pass_groups(problem);
    Ok(())
}

fn refuse_unsupported(root: Element, judging: Element) -> Result<(), Error> {
    for (attribute, standard) in [("input-file", "stdin"), ("output-file", "stdout")] {
        if let Some(file) = judging.attribute(attribute).filter(|file| *file != standard) {
            let remedy = "empty the attribute to judge solutions that use stdin and stdout";
            return Err(Error::unsupported(root.path, format!("`{attribute}=\"{file}\"`"), remedy));
        }
    }
    if let Some(runs) = judging.attribute("run-count").filter(|runs| *runs != "1") {
        let remedy = "convert the problem to a multi-pass Kattis package";
        return Err(Error::unsupported(root.path, format!("`run-count=\"{runs}\"`"), remedy));
    }
    let is_grader = |file: &Element| {
        file.all("assets/asset").iter().any(|asset| asset.attribute("name") == Some("solution"))
    };
    match root.all("files/resources/file").into_iter().find(is_grader) {
        Some(file) => {
            let what =
                format!("building solutions with the grader {}", file.attribute("path").unwrap_or_default());
            Err(Error::unsupported(root.path, what, "convert the problem to a Kattis package with `include`"))
        }
        None => Ok(()),
    }
}
