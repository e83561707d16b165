//! Parses `gen/data`, which lists the command that makes each test, and the tests of each subtask.

use std::collections::{BTreeMap, BTreeSet};

pub const PATH: &str = "gen/data";

#[derive(Default)]
pub struct GenData {
    pub tests: Vec<Test>,
    /// Every subtask and testset by name, with indices into `tests`.
    pub sets: BTreeMap<String, BTreeSet<usize>>,
    /// The names of the sets that are subtasks.
    pub subtasks: Vec<String>,
}

pub struct Test {
    pub name: String,
    pub line: usize,
    pub command: String,
    pub args: Vec<String>,
}

/// The set whose lines are being read.
struct OpenSet {
    name: String,
    /// What its tests' names start with.
    prefix: String,
    own_tests: usize,
}

/// `is_numbered` names the tests `01`, `02` and so on, as in an output-only task.
pub fn parse(text: &str, is_numbered: bool) -> Result<GenData, String> {
    let (mut data, mut open) = (GenData::default(), None);
    for (line, number) in text.lines().map(str::trim).zip(1..) {
        if !line.is_empty() && !line.starts_with('#') {
            data.read(line, number, &mut open, is_numbered)
                .map_err(|fault| format!("line {number}: {fault}"))?;
        }
    }
    Ok(data)
}

impl GenData {
    fn read(
        &mut self,
        text: &str,
        line: usize,
        open: &mut Option<OpenSet>,
        is_numbered: bool,
    ) -> Result<(), String> {
        let words = Vec::from_iter(text.split_whitespace());
        if let [kind @ ("@subtask" | "@testset"), name, ..] = words[..] {
            if self.sets.insert(name.to_owned(), BTreeSet::new()).is_some() {
                return Err(format!("`{name}` is defined twice; rename one"));
            }
            let mut prefix = name.to_owned();
            if kind == "@subtask" {
                prefix = self.subtasks.len().to_string();
                self.subtasks.push(name.to_owned());
            }
            *open = Some(OpenSet { name: name.to_owned(), prefix, own_tests: 0 });
            return Ok(());
        }
        let open = open.as_mut().ok_or("`@subtask NAME` or `@testset NAME` must come first")?;
        let mut added = BTreeSet::new();
        if let ["@include", names @ ..] = &words[..] {
            for &name in names {
                added.extend(self.sets.get(name).ok_or_else(|| format!("no earlier set is named `{name}`"))?);
            }
        } else if text.starts_with('@') {
            return Err(format!("`{text}` is not `@subtask NAME`, `@testset NAME` or `@include NAMES`"));
        } else {
            let (command, args) = split(text).ok_or("a quote is not closed")?;
            open.own_tests += 1;
            let name = match is_numbered {
                true => format!("{:02}", self.tests.len() + 1),
                false => format!("{}-{:02}", open.prefix, open.own_tests),
            };
            added.insert(self.tests.len());
            self.tests.push(Test { name, line, command, args });
        }
        self.sets.entry(open.name.clone()).or_default().extend(added);
        Ok(())
    }
}

/// Splits a command from its arguments by the shell's quoting rules, except that `#` starts no comment.
pub fn split(line: &str) -> Option<(String, Vec<String>)> {
    let words = shlex::split(&line.replace('#', "\0"))?;
    let mut words = words.iter().map(|word| word.replace('\0', "#"));
    Some((words.next()?, words.collect()))
}
