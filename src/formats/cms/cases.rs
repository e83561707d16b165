//! Makes a case of each listed test, and says how each is validated. A stored input wins over its recipe.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use super::listing::{Call, Listing, Test, input_name};
use super::{Task, generators};
use crate::compare::{Comparison, Mode, Tolerance};
use crate::formats::Error;
use crate::formats::files::file_name;
use crate::formats::loose::notice;
use crate::model::{
    Case, CaseSettings, InputRecipe, Problem, Source, Subtask, Validator, ValidatorCall, ValidatorKind,
};

/// The problem's reference must be set. `subtasks` are the listing's own.
pub fn load(
    task: &Task,
    listing: &Listing,
    subtasks: &[Subtask],
    problem: &mut Problem,
) -> Result<(), Error> {
    problem.case_settings.comparison = Comparison::new(Mode::WhiteDiff, Tolerance::default());
    problem.authoring.generator_time = Some(generators::TIME);
    let mut generators = HashMap::<&Path, Source>::new();
    for (index, test) in listing.tests.iter().enumerate() {
        let validator_calls = validator_calls(task, listing, subtasks, index);
        let mut case = Case {
            name: format!("{index:03}"),
            input: task.folder.path(input_name(index)),
            answer: task.folder.find(format!("output/output{index}.txt"))?,
            settings: Arc::new(CaseSettings { validator_calls, ..problem.case_settings.clone() }),
            ..Case::default()
        };
        let missing = |path: &Path, remedy: &str| {
            let list = task.folder.0.relative(&listing.path);
            Error::invalid(path, format!("it is missing, though {list} lists it as test {index}; {remedy}"))
        };
        match (task.folder.find(&case.input)?, test) {
            (Some(stored), _) => case.input = stored,
            (None, Test::Stored) => return Err(missing(&case.input, "add it, or a gen/generator.EXT")),
            (None, Test::Copy(path)) => {
                case.input = task.folder.find(path)?.ok_or_else(|| missing(path, "add it"))?
            }
            (None, Test::Generated(Call { program, args })) => {
                if !generators.contains_key(&**program) {
                    generators.insert(program, generators::load(task, listing, program)?);
                }
                case.recipe = Some(InputRecipe::Generated {
                    generator: generators[&**program].clone(),
                    args: args.clone(),
                });
                // Under another compiler or Python, the input need not be the one that a stored answer is for.
                case.answer = case.answer.filter(|_| problem.authoring.reference.is_none());
            }
        }
        problem.cases.push(case);
    }
    add_validators(task, listing, problem);
    problem
        .notices
        .extend(notice("an input that the task does not list is not judged", unlisted(task, listing)?));
    Ok(())
}

/// Each subtask validates every test in it, those that it includes too.
fn validator_calls(task: &Task, listing: &Listing, subtasks: &[Subtask], test: usize) -> Vec<ValidatorCall> {
    let groups = listing.groups.iter().zip(subtasks).enumerate();
    groups
        .filter(|(_, (_, subtask))| subtask.cases.binary_search(&test).is_ok())
        .filter_map(|(index, (group, _))| {
            let Call { program, args } = group.validator.clone()?;
            let env = [
                ("TM_SUBTASK", Some(index.to_string())),
                ("TM_TESTCASE", Some(test.to_string())),
                ("TM_SUBTASK_NAME", group.name.clone()),
            ];
            let env = env.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?))).collect();
            Some(ValidatorCall { validator: task.folder.0.relative(&program), args, env })
        })
        .collect()
}

/// Submissions can be judged without them, so one that is out of reach is no error.
fn add_validators(task: &Task, listing: &Listing, problem: &mut Problem) {
    let validators = &mut problem.authoring.validators;
    for Call { program, .. } in listing.groups.iter().flat_map(|group| &group.validator) {
        let name = task.folder.0.relative(program);
        if validators.iter().all(|known| known.name != name) {
            let kind = match task.folder.input_tool(program) {
                Ok(source) => ValidatorKind::TaskMaker(source),
                Err(error) => ValidatorKind::Unsupported(error.to_string()),
            };
            validators.push(Validator::new(name, kind));
        }
    }
}

fn unlisted(task: &Task, listing: &Listing) -> Result<Vec<String>, Error> {
    let number =
        |file: &Path| file_name(file).strip_prefix("input")?.strip_suffix(".txt")?.parse::<usize>().ok();
    let files = task.folder.files("input")?;
    let unlisted =
        files.iter().filter(|file| number(file).is_some_and(|number| number >= listing.tests.len()));
    Ok(unlisted.map(|file| task.folder.0.relative(file)).collect())
}
