//! Makes the cases of a problem's generator scripts.

use std::collections::{HashMap, HashSet};

use super::Error;
use super::inputs::materialized;
use crate::base::text;
use crate::engine::{Judge, JudgeError};
use crate::model::{Case, Problem, ScriptLine};

/// The cases, with their inputs in the cache. One that breaks only its subtask's `where` is kept, with a notice.
pub fn cases(judge: &Judge, problem: &Problem, notices: &mut Vec<String>) -> Result<Vec<Case>, Error> {
    let (script, mut seen) = (&problem.authoring.script, HashSet::new());
    if script.is_empty() {
        return Ok(Vec::new());
    }
    let lines = Vec::from_iter(script.iter().filter(|line| seen.insert(&line.case)));
    let cases = materialized(judge, problem, lines.iter().map(|line| (line.case.clone(), line.recipe())))?;
    if let Some(fault) = cases.iter().find_map(|case| case.fault.as_ref()) {
        return Err(JudgeError::new(fault).into());
    }
    let rejected =
        |line: &ScriptLine, rejection| Error::Rejected { name: format!("from `{}`", line.text), rejection };

    if let Some(declaration) = &problem.authoring.declaration {
        let checked = judge.each("validating", &cases, |(), case| {
            let input =
                text::open_regular(&case.input).and_then(text::read_clean).map_err(|it| it.to_string())?;
            declaration.validate(&input).map_err(|invalid| invalid.to_string())
        })?;
        let checked = HashMap::<_, _>::from_iter(cases.iter().map(|case| &case.name).zip(checked));
        for line in script {
            let valid = checked[&line.case].as_ref().map_err(|why: &String| rejected(line, why.clone()))?;
            let is_outside = line.subtask.as_ref().is_some_and(|subtask| !valid.is_in(subtask));
            notices.extend(line.where_fault().filter(|_| is_outside));
        }
    }
    let rejections = judge.validate(&judge.validators(problem)?, &Vec::from_iter(&cases))?;
    for (line, rejection) in lines.into_iter().zip(rejections) {
        rejection?.map_or(Ok(()), |rejection| Err(rejected(line, rejection)))?;
    }
    Ok(cases)
}
