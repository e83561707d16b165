//! Makes a problem's inputs, from its declaration, its plan and its generator program.

use super::Error;
use crate::base::text;
use crate::declaration::Cases;
use crate::engine::{Judge, JudgeError, Spool, Tool, Validating};
use crate::model::{CaseSettings, Problem};
use crate::sandbox::Input;

/// Whether the problem says how to make inputs.
pub fn has_inputs(problem: &Problem) -> bool {
    problem.declaration.is_some() || problem.generator.is_some() || problem.plan.spells_out_inputs()
}

/// A generator program, where there is one, takes the place of the declaration's random cases.
pub fn all(judge: &Judge, problem: &Problem) -> Result<Cases, Error> {
    let mut cases = Cases::planned(problem.declaration.as_ref(), &problem.plan)?;
    if let Some(mut generator) = Generator::start(judge, problem)? {
        for seed in problem.plan.seeds() {
            cases.add_written(&format!("seed-{seed:02}"), generator.input(seed)?)?;
        }
    } else if let Some(declaration) = &problem.declaration {
        cases.add_random(declaration, &problem.plan)?;
    }
    if cases.inputs.is_empty() || problem.validators.is_empty() {
        return Ok(cases);
    }
    validated(judge, problem, cases)
}

/// A validator says what the declaration cannot, so a drawn input that it rejects is only left out.
fn validated(judge: &Judge, problem: &Problem, mut cases: Cases) -> Result<Cases, Error> {
    let validators = judge.validators(problem)?;
    let objections = judge.each(&cases.inputs, |validating: &mut Validating, input| {
        validators.objection(validating, &CaseSettings::default(), &Spool::Memory(input.text.clone().into()))
    })?;
    for (input, objection) in std::mem::take(&mut cases.inputs).into_iter().zip(objections) {
        match objection? {
            None => cases.inputs.push(input),
            Some(objection) if input.is_drawn => {
                let reason = objection.lines().next().unwrap_or_default();
                cases.notices.push(format!("the case {} is left out: {reason}", input.name));
            }
            Some(objection) => return Err(Error::Rejected { name: input.name, objection }),
        }
    }
    Ok(cases)
}

/// A problem's generator program, in its sandbox.
pub struct Generator<'a> {
    tool: Tool,
    problem: &'a Problem,
}

impl<'a> Generator<'a> {
    pub fn start(judge: &Judge, problem: &'a Problem) -> Result<Option<Self>, JudgeError> {
        let Some(source) = &problem.generator else { return Ok(None) };
        let tool = judge.tool(&format!("the generator {}", source.name()), source, problem)?;
        Ok(Some(Self { tool, problem }))
    }

    /// What it prints for a seed, which has to fit any declaration.
    pub fn input(&mut self, seed: u64) -> Result<String, JudgeError> {
        let mut printed = Vec::new();
        (self.tool.run_ok(&[seed.to_string()], Input::Empty, &mut printed))
            .map_err(|fault| fault.during(format!("with the seed {seed}")))?;
        let input = text::read_clean(&printed[..]).map_err(JudgeError::temporary_file)?;
        let fault =
            |what| JudgeError::new(format!("with the seed {seed}: {} printed {what}", self.tool.title()));
        match self.problem.declaration.as_ref().map(|declaration| declaration.validate(&input)) {
            _ if input.is_empty() => Err(fault("nothing; it has to print one input on stdout".to_owned())),
            Some(Err(invalid)) => Err(fault(format!("an invalid input: {invalid}"))),
            _ => Ok(input),
        }
    }
}
