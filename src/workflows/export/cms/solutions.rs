//! Writes the jury's solutions in `sol/`. CMS imports none of them, but its task tools run the official one.

use std::collections::HashSet;

use crate::engine::Judge;
use crate::model::{Problem, Source};
use crate::workflows::export::handouts::base_name;
use crate::workflows::export::names::new_file_name;
use crate::workflows::export::program::Program;
use crate::workflows::export::{Error, Package, grader, jury};

/// Returns how many it wrote. `order` has the case of each test, and `graded` the languages of the grader.
pub fn write(
    package: &mut Package,
    judge: &Judge,
    problem: &Problem,
    order: &[usize],
    graded: &[String],
    step: impl Fn(),
) -> Result<usize, Error> {
    let mut solutions = Vec::new();
    for submission in &problem.authoring.jury_submissions {
        if let Source::Files(files) = &submission.source {
            solutions.push((submission.name.clone(), &**files, submission.is_meant_to_be_accepted()));
        }
        step();
    }
    solutions.extend(
        jury::separate_reference(package, problem).map(|files| (base_name(&files.path), files, true)),
    );

    let (mut has_official, mut taken) = (false, HashSet::new());
    for (name, files, is_accepted) in &solutions {
        // The prefix keeps the names `grader`, `stub` and `solution` free.
        let path = format!("sol/{}", new_file_name(&format!("jury-{name}"), &mut taken));
        if let Ok(Some(outputs)) = judge.outputs(problem, &Source::Files(Box::new((*files).clone()))) {
            let folder = path.strip_suffix(".zip").unwrap_or(&path);
            for (test, &case) in order.iter().enumerate() {
                let output =
                    outputs.of_case(case, problem.limits.output).map_err(Error::file("read", &files.path))?;
                if let Some(output) = output {
                    package.write_spool(&format!("{folder}/output_{test:03}.txt"), &output)?;
                }
            }
            continue;
        }
        let program = Program::gather(package, files)?;
        let tree = program.tree()?;
        let only = tree.first_key_value().filter(|_| tree.len() == 1 && program.is_lone());
        let may_be_official =
            *is_accepted && !has_official && grader::check_language(package, &program, graded).is_ok();
        match only {
            Some((file, content)) if may_be_official && let Some(extension) = file.extension() => {
                package.write(&format!("sol/solution.{}", extension.display()), content)?;
                has_official = true;
            }
            Some((_, content)) => package.write(&path, content)?,
            None => package.write_tree(&path, &tree)?,
        }
    }
    Ok(solutions.len())
}
