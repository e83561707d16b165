//! Reads a Polygon testset: its limits, tests, groups and points.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::element::Element;
use super::script;
use crate::base::units;
use crate::compare::Comparison;
use crate::formats::Error;
use crate::formats::package::Contents;
use crate::model::{Case, CaseSettings, Problem, Scoring, TestGroup, TestPoints};

/// What reports call the tests that are in no group.
const UNGROUPED: &str = "ungrouped";
const MAX_GROUPS: usize = 500;

pub fn name(testset: Element<'_>) -> &str {
    testset.attribute("name").unwrap_or("tests")
}

pub fn load(
    contents: &Contents,
    root: Element,
    testset: Element,
    is_percent: bool,
    problem: &mut Problem,
) -> Result<(), Error> {
    if let Some(limit) = testset.first("time-limit") {
        problem.limits.cpu = units::parse_time(&format!("{}ms", limit.text()))
            .map_err(|_| limit.invalid("must be a number of milliseconds, up to 24 hours"))?;
    }
    if let Some(limit) = testset.first("memory-limit") {
        let kibibytes = limit.text().parse::<f64>().unwrap_or(f64::NAN) / units::KIB as f64;
        problem.limits.memory = units::parse_size(&format!("{kibibytes}k"))
            .map_err(|_| limit.invalid("must be a number of bytes, from 1 KiB to 1024 GiB"))?;
    }
    let tests = testset.all("tests/test");
    let count = match testset.first("test-count") {
        Some(count) => {
            count.text().parse().ok().filter(|&count| count == tests.len() || tests.is_empty()).ok_or_else(
                || count.invalid(format!("must be the number of tests, and {} are listed", tests.len())),
            )?
        }
        None => tests.len(),
    };
    let inputs = PathPattern::read(testset.require("input-path-pattern")?)?;
    let answers = testset.first("answer-path-pattern").map(PathPattern::read).transpose()?;
    let folder = inputs.start.rsplit_once('/').map_or("", |(folder, _)| folder);
    problem.data = contents.find(folder)?.unwrap_or_else(|| contents.root.join(folder));
    for index in 0..count {
        let (test, path) = (tests.get(index), inputs.path(index));
        let stored = contents.find(&path)?.filter(|input| input.is_file());
        let input = stored.clone().unwrap_or_else(|| contents.root.join(&path));
        let recipe =
            stored.is_none().then(|| script::recipe(contents, root, &tests, index, &input)).transpose()?;
        // An input that is made here may differ from the one that Polygon validated and answered.
        problem.policy.trusts_inputs &= recipe.is_none();
        let answers = answers.as_ref().filter(|_| recipe.is_none());
        problem.cases.push(Case {
            recipe,
            name: path[folder.len()..].trim_start_matches('/').to_owned(),
            input,
            answer: answers.map(|answers| contents.find(answers.path(index))).transpose()?.flatten(),
            is_sample: test.and_then(|test| test.attribute("sample")) == Some("true"),
            fault: None,
            settings: settings(name(testset), test.and_then(|test| test.attribute("group"))),
        });
    }
    let worth =
        tests.iter().map(|test| Ok(points(*test)?.unwrap_or(0.0))).collect::<Result<Vec<_>, Error>>()?;
    let groups = groups(testset, &worth)?;
    if groups.iter().any(|group| group.points > 0.0) {
        problem.scoring =
            Scoring::TestPoints(TestPoints { worth, groups, checker_gives_percent: is_percent });
    }
    Ok(())
}

/// Passes the testset and group to validators, from which testlib picks the bounds that apply.
pub fn settings(testset: &str, group: Option<&str>) -> Arc<CaseSettings> {
    let args =
        ["--testset", testset].into_iter().chain(group.into_iter().flat_map(|group| ["--group", group]));
    Arc::new(CaseSettings {
        validator_args: args.map(str::to_owned).collect(),
        comparison: Comparison::from_kattis_flags(&["case_sensitive".to_owned()]).unwrap_or_default(),
        ..CaseSettings::default()
    })
}

fn points(element: Element) -> Result<Option<f64>, Error> {
    let parse = |text: &str| text.parse().ok().filter(|points| (0.0..1e9).contains(points));
    let points = element.attribute("points").map(|text| parse(text).ok_or(text));
    points
        .transpose()
        .map_err(|text| element.invalid(format!("has `{text}` for points, which must be from 0 up")))
}

/// In the order of their first tests. A group without tests is left out.
fn groups(testset: Element, worth: &[f64]) -> Result<Vec<TestGroup>, Error> {
    let mut groups: Vec<TestGroup> = Vec::new();
    for (case, test) in testset.all("tests/test").into_iter().enumerate() {
        let name = test.attribute("group").unwrap_or(UNGROUPED);
        let index = groups.iter().position(|group| group.name == name).unwrap_or(groups.len());
        if index == MAX_GROUPS {
            return Err(testset.invalid(format!("has more than the limit of {MAX_GROUPS} groups")));
        } else if index == groups.len() {
            groups.push(TestGroup { name: name.to_owned(), ..TestGroup::default() });
        }
        groups[index].cases.push(case);
        groups[index].points += worth[case];
    }
    let declared = testset.all("groups/group");
    let mut dependencies = vec![BTreeSet::new(); groups.len()];
    for element in &declared {
        let index_of = |name| groups.iter().position(|group| group.name == name);
        let Some(index) = index_of(element.require_attribute("name")?) else { continue };
        for dependency in element.all("dependencies/dependency") {
            let name = dependency.require_attribute("group")?;
            match index_of(name) {
                Some(other) => _ = dependencies[index].insert(other),
                None if declared.iter().any(|group| group.attribute("name") == Some(name)) => {}
                None => return Err(dependency.invalid(format!("names `{name}`, which is not a group"))),
            }
        }
        let group = &mut groups[index];
        match element.attribute("points-policy").unwrap_or("each-test") {
            "each-test" => {}
            "complete-group" => {
                (group.is_indivisible, group.points) = (true, points(*element)?.unwrap_or(group.points))
            }
            other => {
                let fault = format!("has the policy `{other}`, not each-test or complete-group");
                return Err(element.invalid(fault));
            }
        }
    }
    for (index, group) in groups.iter_mut().enumerate() {
        group.requires = reachable(index, &dependencies);
    }
    Ok(groups)
}

/// A group's transitive dependencies. A group whose dependency failed is not run, so it fails too.
fn reachable(group: usize, dependencies: &[BTreeSet<usize>]) -> Vec<usize> {
    let (mut is_reached, mut pending) = (vec![false; dependencies.len()], vec![group]);
    while let Some(next) = pending.pop() {
        pending.extend(
            dependencies[next].iter().filter(|&&other| !std::mem::replace(&mut is_reached[other], true)),
        );
    }
    (0..dependencies.len()).filter(|&other| is_reached[other] && other != group).collect()
}

/// A path with a place for the test's number, such as `tests/%02d.a`.
pub struct PathPattern<'a> {
    start: &'a str,
    width: u8,
    end: &'a str,
}

impl<'a> PathPattern<'a> {
    pub fn read(element: Element<'a>) -> Result<Self, Error> {
        let read = || {
            let (start, rest) = element.text().split_once('%')?;
            let (width, end) = rest.split_once('d')?;
            let width = if width.is_empty() { 0 } else { width.strip_prefix('0')?.parse().ok()? };
            Some(Self { start, width, end })
        };
        read().ok_or_else(|| element.invalid("must have a place for the test's number, as in tests/%02d"))
    }

    /// Tests are numbered from 1.
    pub fn path(&self, index: usize) -> String {
        format!("{}{:0width$}{}", self.start, index + 1, self.end, width = usize::from(self.width))
    }
}
