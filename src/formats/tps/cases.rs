//! Makes a case of each test that some subtask has, from its stored files or from its line in `gen/data`.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use super::gen_data::{self, Test};
use super::{generator, read_text};
use crate::compare::{Comparison, Mode, Tolerance};
use crate::formats::Error;
use crate::formats::package::Contents;
use crate::model::{
    Case, CaseSettings, Files, InputFrame, InputRecipe, NamedFiles, Problem, Source, TaskType,
};

pub const FOLDER: &str = "tests";
/// Prints `gen/data`, where that is not stored.
const LISTER: &str = "gen/data.py";
const MAPPING: &str = "tests/mapping";

/// A subtask's name and the name of one of its tests.
pub type Membership = (String, String);
/// The cases of each subtask, as indices into `Problem::cases`.
pub type Members = BTreeMap<String, BTreeSet<usize>>;

/// A task that is wholly built is taken as it is. Otherwise each test that is not stored is generated.
pub fn of_source(contents: &Contents, problem: &mut Problem) -> Result<Members, Error> {
    let (mapping, list) = (mapping(contents)?, read_text(contents, gen_data::PATH)?);
    let is_stored = |(_, test): &Membership| contents.root.join(input_path(test)).is_file();
    match (mapping, list) {
        (Some(mapping), _) if mapping.iter().all(is_stored) => stored(contents, mapping, problem),
        (_, Some(list)) => generated(contents, &list, problem),
        (_, None) if contents.find(LISTER)?.is_some() => {
            generated(contents, &printed_list(contents, problem)?, problem)
        }
        (Some(mapping), None) => stored(contents, mapping, problem),
        (None, None) => {
            let fault = format!("this TPS task has no tests; add {} or {MAPPING}", gen_data::PATH);
            Err(Error::invalid(&contents.root, fault))
        }
    }
}

fn printed_list(contents: &Contents, problem: &Problem) -> Result<String, Error> {
    let lister = Files { language: Some("python3".to_owned()), ..contents.program(LISTER)? };
    contents.output_of(&lister.into(), problem).map_err(|fault| {
        let fault =
            format!("cannot list the tests; fix it, or store what it prints as {}: {fault}", gen_data::PATH);
        Error::invalid(&contents.root.join(LISTER), fault)
    })
}

pub fn stored(contents: &Contents, listed: Vec<Membership>, problem: &mut Problem) -> Result<Members, Error> {
    let (mut members, mut indices) = (Members::new(), HashMap::new());
    for (subtask, test) in listed {
        let index = *indices.entry(test.clone()).or_insert(problem.cases.len());
        if index == problem.cases.len() {
            let path = contents.root.join(input_path(&test));
            let missing =
                || Error::invalid(&path, format!("the subtask `{subtask}` has this test, but it is missing"));
            problem.cases.push(stored_case(contents, &test)?.ok_or_else(missing)?);
        }
        members.entry(subtask).or_default().insert(index);
    }
    Ok(members)
}

/// With no checker, outputs are compared as CMS would.
pub fn settings() -> CaseSettings {
    CaseSettings {
        comparison: Comparison::new(Mode::WhiteDiff, Tolerance::default()),
        ..CaseSettings::default()
    }
}

fn input_path(test: &str) -> String {
    format!("{FOLDER}/{test}.in")
}

fn mapping(contents: &Contents) -> Result<Option<Vec<Membership>>, Error> {
    let Some(text) = read_text(contents, MAPPING)? else { return Ok(None) };
    let mut mapping = Vec::new();
    for (line, number) in text.lines().zip(1..) {
        match Vec::from_iter(line.split_whitespace())[..] {
            [] => {}
            [subtask, test] => mapping.push((subtask.to_owned(), test.to_owned())),
            _ => {
                let fault = format!("line {number} must have a subtask's name and a test's name");
                return Err(Error::invalid(&contents.root.join(MAPPING), fault));
            }
        }
    }
    Ok(Some(mapping))
}

fn stored_case(contents: &Contents, name: &str) -> Result<Option<Case>, Error> {
    if !NamedFiles::is_plain(name) {
        return Err(Error::invalid(
            &contents.root,
            format!("the test's name `{name}` is not a plain file name"),
        ));
    }
    let Some(input) = contents.find_unbroken(input_path(name))? else { return Ok(None) };
    let answer = contents.find_unbroken(format!("{FOLDER}/{name}.out"))?;
    Ok(Some(Case { name: name.to_owned(), input, answer, settings: settings().into(), ..Case::default() }))
}

fn generated(contents: &Contents, list: &str, problem: &mut Problem) -> Result<Members, Error> {
    let path = contents.root.join(gen_data::PATH);
    let is_numbered = matches!(problem.task, TaskType::OutputOnly(_));
    let data = gen_data::parse(list, is_numbered).map_err(|fault| Error::invalid(&path, fault))?;
    let frame = InputFrame {
        header: contents.find_unbroken("gen/input.header")?,
        footer: contents.find_unbroken("gen/input.footer")?,
    };
    let input_frame = (frame != InputFrame::default()).then_some(frame);
    let settings = Arc::new(CaseSettings { input_frame, ..settings() });

    let scored = BTreeSet::from_iter(data.subtasks.iter().flat_map(|name| &data.sets[name]).copied());
    let (mut names, mut generators) = (BTreeSet::new(), HashMap::new());
    for test in scored.iter().map(|&test| &data.tests[test]) {
        if !names.insert(&test.name) {
            let fault =
                format!("line {}: a second test is named {}; rename its testset", test.line, test.name);
            return Err(Error::invalid(&path, fault));
        }
        problem.cases.push(match stored_case(contents, &test.name)? {
            Some(case) => case,
            None => Case {
                name: test.name.clone(),
                settings: settings.clone(),
                ..unbuilt_case(contents, test, &data.tests, &mut generators)?
            },
        });
    }
    let case_of: HashMap<usize, usize> = scored.into_iter().zip(0..).collect();
    let members = |name: &String| (name.clone(), data.sets[name].iter().map(|test| case_of[test]).collect());
    Ok(data.subtasks.iter().map(members).collect())
}

/// `generators` has those that have been found, by command.
fn unbuilt_case(
    contents: &Contents,
    test: &Test,
    tests: &[Test],
    generators: &mut HashMap<String, Source>,
) -> Result<Case, Error> {
    let Test { name, line, command, args } = test;
    let path = contents.root.join(gen_data::PATH);
    let invalid = |fault: String| Error::invalid(&path, format!("line {line}: {fault}"));
    if let "manual" | "copy" = &**command {
        let [file] = &args[..] else { return Err(invalid(format!("`{command}` takes one file"))) };
        let file = if command == "manual" { format!("gen/manual/{file}") } else { format!("gen/{file}") };
        let input = contents.find_unbroken(&file)?.ok_or_else(|| invalid(format!("{file} is missing")))?;
        return Ok(Case { input, ..Case::default() });
    }
    if !generators.contains_key(command) {
        generators.insert(command.clone(), generator::find(contents, test, tests)?);
    }
    Ok(Case {
        input: contents.root.join(input_path(name)),
        recipe: Some(InputRecipe::Generated { generator: generators[command].clone(), args: args.clone() }),
        ..Case::default()
    })
}
