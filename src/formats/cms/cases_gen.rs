//! Reads `gen/cases.gen`, which names any number of generators and validators.

use std::collections::HashMap;
use std::path::Path;

use super::Task;
use super::constraint::Constraint;
use super::listing::{Call, Listing, Test, read_lines, without_comment, words};
use crate::formats::Error;
use crate::model::VALIDATED_FILE;

struct Reader<'a> {
    task: &'a Task<'a>,
    listing: Listing,
    generators: Programs,
    validators: Programs,
    /// The name of the current subtask's generator.
    generator: Option<String>,
    /// Each with the number of subtasks that had started, which is 0 for one on the whole task.
    constraints: Vec<(usize, Constraint)>,
}

/// The generators or the validators, each with the parameters of its definition.
#[derive(Default)]
struct Programs {
    by_name: HashMap<String, Call>,
    default: Option<String>,
}

pub fn read(task: &Task, path: &Path) -> Result<Listing, Error> {
    let (generators, validators, constraints) = Default::default();
    let mut reader =
        Reader { task, listing: Listing::at(path), generators, validators, generator: None, constraints };
    read_lines(path, |line| reader.read_line(without_comment(line)))?;
    Ok(reader.listing)
}

impl Reader<'_> {
    fn read_line(&mut self, line: &str) -> Result<(), String> {
        let Some(command) = line.strip_prefix(':') else {
            return if line.is_empty() { Ok(()) } else { self.add_generated(self.generator.clone(), line) };
        };
        let (command, rest) = first_word(command);
        let (first, others) = first_word(rest);
        match command {
            "GEN" if others.is_empty() => self.generator = Some(first.to_owned()),
            "GEN" => self.generators.define(self.task, first, others)?,
            "VAL" if others.is_empty() => self.use_validator(first)?,
            "VAL" => self.validators.define(self.task, first, others)?,
            "SUBTASK" => {
                self.listing.start_group(first)?;
                if !others.is_empty() {
                    self.listing.name_group(&words(others).concat())?;
                }
                self.generator.clone_from(&self.generators.default);
                if let Some(name) = self.validators.default.clone() {
                    self.use_validator(&name)?;
                }
            }
            "STDEP" => self.listing.current_group()?.includes.extend(words(rest)),
            "COPY" => self.add(Test::Copy(self.task.folder.path(rest)))?,
            "RUN" => self.add_generated(Some(first.to_owned()), others)?,
            "CONSTRAINT" => self.constraints.push((self.listing.groups.len(), Constraint::parse(rest)?)),
            _ => {
                return Err(format!(
                    "`{command}` is not one of GEN, VAL, SUBTASK, STDEP, COPY, RUN and CONSTRAINT"
                ));
            }
        }
        Ok(())
    }

    fn add(&mut self, test: Test) -> Result<(), String> {
        self.listing.current_group()?;
        self.listing.add_test(test);
        Ok(())
    }

    fn add_generated(&mut self, generator: Option<String>, args: &str) -> Result<(), String> {
        self.listing.current_group()?;
        let name = generator.ok_or("this test has no generator; define one with `: GEN name path`")?;
        let Call { program, args: parameters } = self.generators.get(&name)?.clone();
        let args = shlex::split(args).ok_or("a quotation is not closed")?;
        for (subtask, constraint) in &self.constraints {
            if [0, self.listing.groups.len()].contains(subtask) && constraint.is_broken_by(&parameters, &args)
            {
                let (test, args, bound) = (self.listing.tests.len(), args.join(" "), &constraint.text);
                self.listing.notices.push(format!(
                    "gen/cases.gen: the arguments `{args}` of test {test:03} break the constraint `{bound}`"
                ));
            }
        }
        self.add(Test::Generated(Call { program, args }))
    }

    fn use_validator(&mut self, name: &str) -> Result<(), String> {
        let Call { program, args } = self.validators.get(name)?.clone();
        let number = self.listing.groups.len().saturating_sub(1);
        let group = self.listing.current_group()?;
        let value = |variable: &String| match (variable.trim_start_matches('$'), &group.name) {
            ("INPUT", _) => Ok(VALIDATED_FILE.to_owned()),
            ("ST_NUM", _) => Ok(number.to_string()),
            ("ST_NAME", Some(name)) => Ok(name.clone()),
            _ => Err(format!("the validator `{name}` takes `{variable}`, which has no value here")),
        };
        let variables = if args.is_empty() { words("$INPUT $ST_NUM") } else { args };
        let args = variables.iter().map(value).collect::<Result<_, _>>()?;
        group.validator = Some(Call { program, args });
        Ok(())
    }
}

impl Programs {
    fn define(&mut self, task: &Task, name: &str, definition: &str) -> Result<(), String> {
        let (path, parameters) = first_word(definition);
        let call = Call { program: task.folder.path(path), args: words(parameters) };
        if self.by_name.insert(name.to_owned(), call).is_some() {
            return Err(format!("`{name}` is defined twice; rename one"));
        }
        if self.default.is_none() || name == "default" {
            self.default = Some(name.to_owned());
        }
        Ok(())
    }

    fn get(&self, name: &str) -> Result<&Call, String> {
        self.by_name
            .get(name)
            .ok_or_else(|| format!("`{name}` is not defined; define it above, with its path"))
    }
}

fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim();
    text.split_once(char::is_whitespace).map_or((text, ""), |(first, rest)| (first, rest.trim_start()))
}
