//! Audits the test data: bounds and sizes that it never reaches, cases that it repeats, and wrong submissions that only one case catches.

use std::collections::{HashMap, HashSet};
use std::io;
use std::path::Path;

use super::{Check, ExpectationStatus, Finding, Judged, Severity, Verifier};
use crate::engine::{Error, Job, SkipPolicy, Spool};
use crate::model::{Case, Cleaning, GENERATED, JurySubmission, Outcome, Scoring, TaskType, Verdict};

impl Verifier<'_> {
    pub(super) fn audit_coverage(&mut self) -> Result<(), Error> {
        let (mut findings, mut passed, mut of_subtasks) = (Vec::new(), Vec::new(), Vec::new());
        let mut add = |found: Vec<Finding>, if_none: &'static str| {
            passed.extend(found.is_empty().then_some(if_none));
            findings.extend(found);
        };
        // Contestants get an output-only problem's inputs, so its bounds promise nothing.
        let is_secret = !matches!(self.problem().task, TaskType::OutputOnly(_));
        if let Some(declaration) = self.problem().authoring.declaration.as_ref().filter(|_| is_secret) {
            let inputs = self.problem().cases.iter().filter_map(text_of);
            let unreached = declaration.unreached_bounds(inputs).into_iter();
            add(
                unreached.map(|bound| Check::Strength.found(Severity::Warning, bound)).collect(),
                "every bound is reached",
            );
            let subtasks = HashMap::<_, HashSet<usize>>::from_iter(
                self.problem()
                    .scoring
                    .subtasks()
                    .into_iter()
                    .map(|(name, cases)| (name, HashSet::from_iter(cases))),
            );
            let cases = self.problem().cases.iter().enumerate().rev();
            let inputs = cases.filter_map(|(index, case)| Some((index, text_of(case)?)));
            let holds =
                |subtask: &str, index| subtasks.get(subtask).is_some_and(|cases| cases.contains(&index));
            let small = declaration.small_subtasks(inputs, holds).into_iter();
            of_subtasks.extend(small.map(|it| Check::Strength.found(Severity::Warning, it)));
        }
        of_subtasks.extend(self.equal_subtasks());
        add(self.duplicates()?, "no case is repeated");
        if !self.found.submissions.is_empty() {
            add(self.caught_by_one_case()?, "no submission fails just one case");
        }
        self.found.covered.push((Check::Strength, passed.join(", ")));
        self.found.findings.extend(of_subtasks.into_iter().chain(findings));
        Ok(())
    }

    /// One of them has most likely lost its `where`, though they may differ in scoring alone.
    fn equal_subtasks(&self) -> Vec<Finding> {
        let Scoring::Subtasks(subtasks) = &self.problem().scoring else { return Vec::new() };
        let (mut last_with, mut findings) = (HashMap::new(), Vec::new());
        for subtask in subtasks.iter().filter(|subtask| !subtask.cases.is_empty()) {
            if let Some(other) = last_with.insert(&subtask.cases, &subtask.name) {
                let message = format!("the subtasks {other} and {} have the same cases", subtask.name);
                findings.push(Check::Strength.found(Severity::Note, message));
            }
        }
        findings
    }

    fn duplicates(&self) -> Result<Vec<Finding>, Error> {
        let problem = self.problem();
        let digest = |path: &Path| {
            let text = Spool::of_case_file(path, problem.policy.cleaning).ok()?;
            Some(blake3::Hasher::new().update_reader(text.reader().ok()?).ok()?.finalize())
        };
        let inputs: HashSet<&Path> = problem.cases.iter().map(|case| case.input.as_path()).collect();
        let digests = self
            .judge
            .each("hashing", &Vec::from_iter(inputs), |(), &input| Some((input, digest(input)?)))?;
        let digests: HashMap<_, _> = digests.into_iter().flatten().collect();

        let mut first_with = HashMap::new();
        let duplicate = |index: usize| {
            let case = &problem.cases[index];
            // A package repeats a case on purpose in each group that it belongs to.
            let group = case
                .name
                .rsplit_once('/')
                .filter(|_| problem.policy.folders_are_groups)
                .map(|(group, _)| group.to_owned());
            // An interactor may keep the secret in the answer.
            let secret = case.answer.as_deref().filter(|_| problem.task.interactor().is_some()).map(digest);
            let settings = &case.settings;
            let key = (
                *digests.get(case.input.as_path())?,
                group,
                secret,
                settings.args.clone(),
                settings.checker_args.clone(),
                settings.files.clone(),
            );
            let first = &problem.cases[*first_with.entry(key).or_insert(index)];
            (first.name != case.name).then(|| {
                // A sample is often the smallest input, and the jury cannot leave out one drawn case.
                let is_chance = (case.is_sample && is_drawn(first)) || (first.is_sample && is_drawn(case));
                let severity = if is_chance { Severity::Note } else { Severity::Warning };
                Check::Strength.found_in(severity, &case.name, format!("is a duplicate of {}", first.name))
            })
        };
        Ok((0..problem.cases.len()).filter_map(duplicate).collect())
    }

    /// Judging stopped at the first failure that decided the score. Here it goes on, to the second.
    fn caught_by_one_case(&self) -> Result<Vec<Finding>, Error> {
        let problem = self.problem();
        let caught_once: Vec<(&JurySubmission, &Outcome, usize)> =
            (problem.authoring.jury_submissions.iter().zip(&self.found.submissions))
                .filter(|(_, judged)| judged.status == ExpectationStatus::Met)
                .filter_map(|(jury, Judged { outcome, .. })| {
                    Some((jury, outcome, self.only_failure(outcome)?))
                })
                .collect();
        let job = |&(jury, outcome, failed_case): &(&JurySubmission, &Outcome, usize)| {
            let is_untried = |&index: &usize| {
                outcome.cases[index].verdict == Verdict::Skipped
                    && problem.cases[index].input != problem.cases[failed_case].input
            };
            Job {
                cases: Some((0..problem.cases.len()).filter(is_untried).collect()),
                skip_policy: SkipPolicy::FailFast,
                ..Job::of_jury(&self.prepared, jury)
            }
        };
        let rest = self
            .judge
            .judge_each("looking for a second failure", &Vec::from_iter(caught_once.iter().map(job)))?;
        let narrow = caught_once
            .iter()
            .zip(rest)
            .filter(|(_, rest)| !rest.cases.iter().any(|case| case.verdict.is_failure()));
        let finding = |((jury, _, failed_case), _): (&(&JurySubmission, &Outcome, usize), _)| {
            let predicate = format!("is caught by only one case, {}", problem.cases[*failed_case].name);
            Check::Strength.found_in(Severity::Warning, &jury.name, predicate)
        };
        Ok(narrow.map(finding).collect())
    }

    /// The one input that it has failed on so far.
    fn only_failure(&self, outcome: &Outcome) -> Option<usize> {
        let cases = &self.problem().cases;
        let mut failed = (0..cases.len()).filter(|&index| outcome.cases[index].verdict.is_failure());
        let first = failed.next()?;
        (cases.len() > 1 && failed.all(|other| cases[other].input == cases[first].input)).then_some(first)
    }
}

/// Whether it is named as `gen` names the declaration's cases.
fn is_drawn(case: &Case) -> bool {
    ["edge", "random"].iter().any(|kind| case.name.starts_with(&format!("{GENERATED}/{kind}-")))
}

/// An input that cannot be read has been reported already.
pub(super) fn text_of(case: &Case) -> Option<String> {
    io::read_to_string(Spool::of_case_file(&case.input, Cleaning::Text).ok()?.reader().ok()?).ok()
}
