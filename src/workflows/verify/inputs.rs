//! Checks that every input is valid, and that the inputs meant to be invalid are not.
//!
//! The loader has checked the cases against the declaration, so only validator programs are left to run.

use std::collections::HashSet;

use super::coverage::text_of;
use super::junk::Junk;
use super::{Check, Finding, Severity, Verifier};
use crate::base::units::show_count;
use crate::engine::{Error, Judge, JudgeError, Rejection, ValidatorSandboxes, Validators};
use crate::model::{Case, CaseSettings, Problem, ValidatorTestKind};

impl Verifier<'_> {
    pub(super) fn check_inputs(&mut self) -> Result<(), JudgeError> {
        let (judge, problem, findings) = (self.judge, &mut self.prepared.problem, &mut self.found.findings);
        findings.extend(problem.cases.iter().filter(|case| !self.unmade.contains(&case.name)).filter_map(
            |case| {
                Some(Check::Inputs.found_in(
                    Severity::Error,
                    &case.name,
                    format!("is invalid: {}", case.fault.as_ref()?),
                ))
            },
        ));
        let validators = judge.validators(problem)?;
        for (name, reason) in &validators.not_run {
            findings.push(Check::Inputs.found_in(Severity::Warning, name, format!("was not run: {reason}")));
        }
        let declaration = problem.authoring.declaration.iter().map(|_| "the declaration");
        let means = Vec::from_iter(declaration.chain(validators.names())).join(", ");
        if means.is_empty() {
            findings.push(
                Check::Inputs.found(Severity::Note, "no declaration or validator checked the inputs".into()),
            );
            return Ok(());
        }
        self.found
            .covered
            .push((Check::Inputs, format!("{}, by {means}", show_count(problem.cases.len(), "input"))));

        let of_cases = judge.validate_cases(&validators, problem)?;
        let tests = &problem.authoring.validator_tests;
        let of_tests = judge.validate(&validators, &Vec::from_iter(tests.iter().map(|test| &test.case)))?;
        let of_cases = of_cases.into_iter().map(|(index, found)| (&problem.cases[index], true, found));
        let of_tests = tests
            .iter()
            .zip(of_tests)
            .map(|(test, found)| (&test.case, test.kind != ValidatorTestKind::InvalidInput, found));
        let results = Vec::from_iter(of_cases.chain(of_tests));

        // Groups link to each other's inputs, and a broken validator fails alike on all, so each is said once.
        let (all_ran, mut said) = (validators.not_run.is_empty(), HashSet::new());
        for (case, should_pass, found) in &results {
            if let Some((severity, predicate)) = mismatch(found, *should_pass, all_ran)
                && said.insert((found.is_ok().then_some(&case.input), predicate.clone()))
            {
                findings.push(Check::Inputs.found_in(severity, &case.name, predicate));
            }
        }
        if all_ran && !results.iter().any(|(.., found)| matches!(found, Ok(Some(_)))) {
            findings.extend(lax_validators(judge, &validators, problem));
        }
        Ok(())
    }

    /// A program that reads by the line would misread an input that is not laid out as declared.
    pub(super) fn check_layout(&mut self) -> Result<(), Error> {
        let problem = self.problem();
        let Some(declaration) = &problem.authoring.declaration else { return Ok(()) };
        let findings = self.judge.each("checking the layout", &problem.cases, |(), case| {
            let key = || self.key_of_file("layout", &case.input, declaration.key());
            let first_untidy = || {
                let input = text_of(case)?;
                let tidy = declaration.tidy(&input).ok().filter(|tidy| *tidy != input)?;
                Some(tidy.lines().zip(input.lines()).take_while(|(tidy, given)| tidy == given).count() + 1)
            };
            let line = case.fault.is_none().then(|| self.judge.memo().get_or(key, first_untidy))??;
            let predicate = format!(
                "is not laid out as declared, from line {line}; put its values on the declared lines, one space apart"
            );
            Some(Check::Inputs.found_in(Severity::Warning, &case.name, predicate))
        })?;
        self.found.findings.extend(findings.into_iter().flatten());
        Ok(())
    }
}

/// Tries the problem's own validators together, and each subtask's alone, on junk made from their smallest input.
fn lax_validators(judge: &Judge, validators: &Validators, problem: &Problem) -> Vec<Finding> {
    let all = &problem.authoring.validators;
    let of_subtasks =
        all.iter().filter(|it| it.subtask.is_some()).map(|it| (it.subtask.as_ref(), vec![&it.name]));
    let own = Vec::from_iter(all.iter().filter(|it| it.subtask.is_none()).map(|it| &it.name));
    let mut sandboxes = ValidatorSandboxes::default();
    let lax = |(subtask, names): (Option<&String>, Vec<&String>)| {
        let is_checked = |case: &&Case| {
            case.fault.is_none()
                && validators.names_for(&case.settings).iter().any(|it| names.iter().any(|name| name == it))
        };
        let size = |case: &&Case| case.input.metadata().map_or(u64::MAX, |file| file.len());
        let case = problem.cases.iter().filter(is_checked).min_by_key(size)?;
        let mut settings =
            CaseSettings { subtasks: Vec::from_iter(subtask.cloned()), ..(*case.settings).clone() };
        settings
            .skipped_validators
            .extend(all.iter().map(|it| it.name.clone()).filter(|it| !names.contains(&it)));
        let (who, input) = (validators.names_for(&settings).join(", "), text_of(case)?);
        // Where a declaration or another validator checks the format, this one need not read to the end.
        let is_alone = subtask.is_none() && problem.authoring.declaration.is_none();
        let kinds =
            [Junk::Garbage, Junk::Empty, Junk::Extended].into_iter().take(if is_alone { 3 } else { 1 });
        let passed = kinds.into_iter().find(|junk| {
            let passes =
                |text| matches!(judge.validate_text(validators, &mut sandboxes, &settings, text), Ok(None));
            junk.made_from(&input).is_some_and(passes)
        })?;
        let (severity, remark) = match passed {
            Junk::Garbage => (Severity::Warning, ", so it may check nothing; have it reject junk"),
            _ => (Severity::Note, ""),
        };
        Some(
            Check::Inputs
                .found(severity, format!("validation by {who} accepts {}{remark}", passed.describe("input"))),
        )
    };
    [(None, own)].into_iter().chain(of_subtasks).filter_map(lax).collect()
}

fn mismatch(found: &Rejection, should_pass: bool, all_ran: bool) -> Option<(Severity, String)> {
    Some(match (found, should_pass) {
        (Ok(None), true) | (Ok(Some(_)), false) => return None,
        (Ok(Some(rejection)), true) => (Severity::Error, format!("is invalid: {rejection}")),
        (Ok(None), false) if all_ran => (Severity::Error, "should be invalid, but passes".to_owned()),
        (Ok(None), false) => {
            (Severity::Warning, "should be invalid, but passes the validators that ran".to_owned())
        }
        (Err(error), _) => (Severity::JudgeError, format!("could not be validated: {error}")),
    })
}
