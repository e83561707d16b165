//! Checks that a problem's generators follow their seeds, and still print the cases that are stored.

use std::collections::HashSet;
use std::path::Path;

use super::{Check, Finding, Severity, Verifier};
use crate::base::text;
use crate::base::units::show_count;
use crate::engine::{Error, JudgeError, Reuse};
use crate::model::{Case, GENERATED, ScriptLine, Source};

/// Of each generator. Some arguments leave it no choice, so one line that follows its seed is enough.
const SEEDED_LINES_TRIED: usize = 4;

impl Verifier<'_> {
    pub(super) fn check_generators(&mut self) -> Result<(), Error> {
        self.found.findings.extend(self.case_without_a_line());
        let (authoring, mut seen) = (&self.problem().authoring, HashSet::new());
        let scripted = authoring.script.iter().map(|line| (&line.generator, true));
        let all = authoring.generator.iter().map(|source| (source, false)).chain(scripted);
        let all = Vec::from_iter(all.filter(|&generator| seen.insert(generator)));
        if all.is_empty() {
            return Ok(());
        }
        let flaws = self.judge.each("trying generators", &all, |(), &(generator, is_scripted)| {
            let found =
                if is_scripted { self.flaw_in_script(generator) } else { self.flaw_with_seeds(generator) };
            let predicate = found.unwrap_or_else(|error| Some(format!("could not be tried: {error}")))?;
            Some(Check::Generators.found_in(Severity::Warning, &generator.name(), predicate))
        })?;
        let mut findings = Vec::from_iter(flaws.into_iter().flatten());
        if findings.is_empty() {
            findings.extend(self.outdated_case());
        }
        self.found.covered.push((
            Check::Generators,
            format!("{}, run again and with other seeds", show_count(all.len(), "program")),
        ));
        self.found.findings.extend(findings);
        Ok(())
    }

    fn flaw_with_seeds(&self, generator: &Source) -> Result<Option<String>, JudgeError> {
        let first = self.problem().authoring.plan.seed;
        let flaw = self
            .judge
            .seed_flaw(self.problem(), generator, |step| vec![first.wrapping_add(step).to_string()])?;
        Ok(flaw.map(|flaw| flaw.to_string()))
    }

    fn flaw_in_script(&self, generator: &Source) -> Result<Option<String>, JudgeError> {
        let lines = self
            .problem()
            .authoring
            .script
            .iter()
            .filter(|line| line.generator == *generator && line.has_seed());
        let lines = Vec::from_iter(lines);
        let mut found = None;
        for line in lines.iter().step_by(lines.len().div_ceil(SEEDED_LINES_TRIED).max(1)) {
            let args = |step| line.args_with((line.seed + step) % (1 << 31));
            let Some(flaw) = self.judge.seed_flaw(self.problem(), generator, args)? else { return Ok(None) };
            found = found.or(Some(format!("in `{}` {flaw}", line.text)));
        }
        Ok(found)
    }

    /// The first stored case whose line has been removed. It no longer belongs to that line's subtask.
    fn case_without_a_line(&self) -> Option<Finding> {
        let (problem, prefix) = (self.problem(), format!("{GENERATED}/{}", ScriptLine::CASE_PREFIX));
        let lines = HashSet::<_>::from_iter(problem.authoring.script.iter().map(|line| &line.case));
        let is_left = |case: &&Case| case.name.starts_with(&prefix) && !lines.contains(&case.name);
        let case = problem.cases.iter().find(is_left).filter(|_| !lines.is_empty())?;
        let predicate = "comes from no line of a script; run `judge gen`, or rename it to keep it";
        Some(Check::Generators.found_in(Severity::Warning, &case.name, predicate))
    }

    fn are_same(&self, a: &Path, b: &Path) -> bool {
        let key = || self.key_of_file("same text", a, self.judge.memo().hash(b).ok()?);
        self.judge.memo().get_or(key, || text::are_same(a, b))
    }

    /// The first stored case that its line does not print. What `gen` printed is cached, so little is run.
    fn outdated_case(&self) -> Option<Finding> {
        let problem = self.problem();
        let stored = |line: &ScriptLine| {
            problem.cases.iter().find(|case| case.name == line.case && case.fault.is_none())
        };
        let lines =
            Vec::from_iter(problem.authoring.script.iter().filter_map(|line| Some((line, stored(line)?))));
        let mut fresh = Vec::from_iter(
            lines.iter().map(|(line, _)| Case { recipe: Some(line.recipe()), ..Case::default() }),
        );
        let failure = self
            .judge
            .materialize_inputs(problem, &mut fresh, Reuse::Allowed)
            .err()
            .map(|error| error.message);
        lines.iter().zip(fresh).find_map(|((line, stored), fresh)| {
            let predicate = match failure.clone().or(fresh.fault) {
                Some(fault) => format!("cannot be generated again: {fault}"),
                None if self.are_same(&stored.input, &fresh.input) => return None,
                None => format!("is not what `{}` prints now; run `judge gen`", line.text),
            };
            Some(Check::Generators.found_in(Severity::Warning, &stored.name, predicate))
        })
    }
}
