//! Makes a problem's inputs, from its declaration, its plan and its generator program.

use super::Error;
use crate::declaration::Cases;
use crate::engine::{Judge, JudgeError, Reuse, Spool, checked_input};
use crate::model::{Authoring, Case, Cleaning, GENERATED, InputRecipe, Problem};

/// Whether the problem says how to make inputs.
pub fn has_inputs(Problem { authoring, .. }: &Problem) -> bool {
    authoring.declaration.is_some()
        || authoring.generator.is_some()
        || authoring.plan.has_literal_inputs()
        || !authoring.script.is_empty()
}

/// The cases, with their inputs in the cache. Those that are left out add to `notices`.
///
/// A generator program, where there is one, takes the place of the declaration's random cases.
pub fn all(judge: &Judge, problem: &Problem, notices: &mut Vec<String>) -> Result<Vec<Case>, Error> {
    let Authoring { declaration, plan, generator, .. } = &problem.authoring;
    let mut planned = Cases::planned(declaration.as_ref(), plan)?;
    if let Some(generator) = generator {
        let seeded = |seed: u64| {
            (
                format!("seed-{seed:02}"),
                InputRecipe::Generated { generator: generator.clone(), args: vec![seed.to_string()] },
            )
        };
        for (seed, case) in plan.seeds().zip(materialized(judge, problem, plan.seeds().map(seeded))?) {
            let printed = case.fault.map_or_else(
                || Spool::of_case_file(&case.input, Cleaning::None),
                |fault| Err(JudgeError::new(fault)),
            );
            planned.add_written(&case.name, checked_input(problem, generator, seed, printed)?)?;
        }
    } else if let Some(declaration) = declaration {
        planned.add_random(declaration, plan)?;
    }
    notices.append(&mut planned.notices);
    let are_drawn = Vec::from_iter(planned.inputs.iter().map(|input| input.is_drawn));
    let recipes = planned.inputs.into_iter().map(|input| (input.name, InputRecipe::Text(input.text)));
    let cases = materialized(judge, problem, recipes)?;
    if let Some(fault) = cases.iter().find_map(|case| case.fault.as_ref()) {
        return Err(JudgeError::new(fault).into());
    }
    if cases.is_empty() {
        return Ok(cases);
    }

    let rejections = judge.validate(&judge.validators(problem)?, &Vec::from_iter(&cases))?;
    let mut valid = Vec::new();
    for ((case, rejection), is_drawn) in cases.into_iter().zip(rejections).zip(are_drawn) {
        match rejection? {
            None => valid.push(Case { name: format!("{GENERATED}/{}", case.name), ..case }),
            // A validator may say what the declaration cannot, so a drawn input that it rejects is only left out.
            Some(rejection) if is_drawn => {
                notices.push(format!(
                    "the case {} is left out: {}",
                    case.name,
                    rejection.lines().next().unwrap_or_default()
                ));
            }
            Some(rejection) => return Err(Error::Rejected { name: case.name, rejection }),
        }
    }
    Ok(valid)
}

pub fn materialized(
    judge: &Judge,
    problem: &Problem,
    recipes: impl Iterator<Item = (String, InputRecipe)>,
) -> Result<Vec<Case>, JudgeError> {
    let mut cases =
        Vec::from_iter(recipes.map(|(name, recipe)| Case { name, recipe: Some(recipe), ..Case::default() }));
    judge.materialize_inputs(problem, &mut cases, Reuse::Never)?;
    Ok(cases)
}
