//! The tests and subtasks that a task lists, whichever file lists them.

use std::path::{Path, PathBuf};

use super::{Task, cases_gen, gen_file};
use crate::base::text;
use crate::formats::{Error, include_cases};
use crate::model::{FULL_MARKS, Subtask, VALIDATED_FILE};

#[derive(Default)]
pub struct Listing {
    /// The file that it was read from, or the folder of inputs.
    pub path: PathBuf,
    pub tests: Vec<Test>,
    pub groups: Vec<Group>,
    /// Otherwise it has one group, with every test.
    pub has_subtasks: bool,
    /// Faults that change no test.
    pub notices: Vec<String>,
}

/// Where an input comes from if it is not in `input/`.
pub enum Test {
    /// From nowhere else.
    Stored,
    Copy(PathBuf),
    Generated(Call),
}

/// A generator or a validator, with its arguments.
#[derive(Clone)]
pub struct Call {
    pub program: PathBuf,
    pub args: Vec<String>,
}

/// A subtask, as it is written.
#[derive(Default)]
pub struct Group {
    pub name: Option<String>,
    pub points: f64,
    pub tests: Vec<usize>,
    /// The names of the subtasks whose tests it takes too, or `*`.
    pub includes: Vec<String>,
    pub validator: Option<Call>,
}

pub fn read(task: &Task) -> Result<Listing, Error> {
    if let Some(path) = task.folder.find("gen/cases.gen")? {
        return cases_gen::read(task, &path);
    }
    let mut listing = match task.folder.find("gen/GEN")? {
        Some(path) => gen_file::read(task, &path)?,
        None => of_stored_inputs(task)?,
    };
    if !listing.has_subtasks {
        listing.groups =
            vec![Group { points: FULL_MARKS, tests: (0..listing.tests.len()).collect(), ..Group::default() }];
    }
    let validator = task.folder.named(&["gen"], &["validator", "valida"])?;
    for (group, number) in listing.groups.iter_mut().zip(1..) {
        let args = vec![VALIDATED_FILE.to_owned(), format!("{number}")];
        group.validator = validator.clone().map(|program| Call { program, args });
    }
    Ok(listing)
}

/// As many as `n_input` says, or else up to the first gap.
fn of_stored_inputs(task: &Task) -> Result<Listing, Error> {
    let stated = stated_count(task)?;
    let mut tests = Vec::new();
    while stated.is_none_or(|count| tests.len() < count) {
        let path = task.folder.path(input_name(tests.len()));
        match task.folder.find(&path)? {
            Some(_) => tests.push(Test::Stored),
            None if stated.is_none() => break,
            None => {
                return Err(Error::invalid(
                    &path,
                    "it is missing, though `n_input` counts it; add it, or lower that",
                ));
            }
        }
    }
    Ok(Listing { path: task.folder.path("input"), tests, ..Listing::default() })
}

pub fn stated_count(task: &Task) -> Result<Option<usize>, Error> {
    task.settings.read("n_input", |value| value.parse("a whole number", |text| text.parse().ok()))
}

pub fn input_name(test: usize) -> String {
    format!("input/input{test}.txt")
}

/// Gives `read_line` each line of a file, and adds the line's number to its complaint.
pub fn read_lines(path: &Path, mut read_line: impl FnMut(&str) -> Result<(), String>) -> Result<(), Error> {
    let text = text::read_settings(path).map_err(Error::reading(path))?;
    for (index, line) in text.lines().enumerate() {
        read_line(line.trim())
            .map_err(|fault| Error::invalid(path, format!("line {}: {fault}", index + 1)))?;
    }
    Ok(())
}

pub fn without_comment(line: &str) -> &str {
    line.split_once('#').map_or(line, |(before, _)| before).trim_end()
}

pub fn words(text: &str) -> Vec<String> {
    text.split_whitespace().map(str::to_owned).collect()
}

impl Listing {
    pub fn at(path: &Path) -> Self {
        Self { path: path.to_owned(), ..Self::default() }
    }

    pub fn add_test(&mut self, test: Test) {
        if let Some(group) = self.groups.last_mut() {
            group.tests.push(self.tests.len());
        }
        self.tests.push(test);
    }

    pub fn start_group(&mut self, points: &str) -> Result<(), String> {
        if self.groups.is_empty() && !self.tests.is_empty() {
            return Err("tests come before the first subtask; move them into one".to_owned());
        }
        let parsed = points.parse().ok().filter(|points: &f64| points.is_finite() && *points >= 0.0);
        let points = parsed.ok_or_else(|| format!("a subtask's points must be a number, not `{points}`"))?;
        self.groups.push(Group { points, ..Group::default() });
        self.has_subtasks = true;
        Ok(())
    }

    pub fn current_group(&mut self) -> Result<&mut Group, String> {
        self.groups.last_mut().ok_or_else(|| "this belongs in a subtask; start one before it".to_owned())
    }

    pub fn name_group(&mut self, name: &str) -> Result<(), String> {
        if self.groups.iter().any(|group| group.name.as_deref() == Some(name)) {
            return Err(format!("two subtasks are called `{name}`; rename one"));
        }
        self.current_group()?.name = Some(name.to_owned());
        Ok(())
    }

    /// One for each group, with the tests that it includes. One without a name has its number, from 1.
    pub fn subtasks(&self) -> Result<Vec<Subtask>, Error> {
        let (mut subtasks, mut included) = (Vec::new(), Vec::new());
        for (index, group) in self.groups.iter().enumerate() {
            let unnamed = || if self.has_subtasks { (index + 1).to_string() } else { "all".to_owned() };
            let name = group.name.clone().unwrap_or_else(unnamed);
            subtasks.push(Subtask {
                name,
                points: group.points,
                cases: group.tests.clone(),
                ..Subtask::default()
            });
            let mut others = Vec::new();
            for name in &group.includes {
                match self.groups.iter().position(|other| other.name.as_ref() == Some(name)) {
                    Some(other) => others.push(other),
                    None if name == "*" => others.extend(0..self.groups.len()),
                    None => {
                        return Err(Error::invalid(
                            &self.path,
                            format!("STDEP names `{name}`, but no subtask is called that"),
                        ));
                    }
                }
            }
            included.push(others);
        }
        include_cases(&mut subtasks, |index| included[index].clone());
        Ok(subtasks)
    }
}
