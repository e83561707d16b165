//! Audits the test data: bounds and sizes that it never reaches, cases that it repeats, and wrong submissions that only one case catches.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::io;
use std::path::Path;

use super::{Check, ExpectationStatus, Finding, Judged, Severity, Verifier};
use crate::base::key;
use crate::declaration::Declaration;
use crate::engine::{Error, Job, SkipPolicy, Spool};
use crate::model::{Case, Cleaning, GENERATED, Outcome, Scoring, TaskType, Verdict};

impl Verifier<'_> {
    pub(super) fn audit_coverage(&mut self) -> Result<(), Error> {
        let caught_by_one_case = self.caught_by_one_case()?;
        let (mut findings, mut passed, mut of_subtasks) = (Vec::new(), Vec::new(), Vec::new());
        let mut add = |found: Vec<Finding>, if_none: &'static str| {
            passed.extend(found.is_empty().then_some(if_none));
            findings.extend(found);
        };
        // Contestants get an output-only problem's inputs, so its bounds promise nothing.
        let is_secret = !matches!(self.problem().task, TaskType::OutputOnly(_));
        if let Some(declaration) = self.problem().authoring.declaration.as_ref().filter(|_| is_secret) {
            let warn = |message| Check::Strength.found(Severity::Warning, message);
            let [unreached, small] = self.unreached_bounds_and_sizes(declaration);
            add(unreached.into_iter().map(warn).collect(), "every bound is reached");
            of_subtasks.extend(small.into_iter().map(warn));
        }
        of_subtasks.extend(self.equal_subtasks());
        add(self.duplicates()?, "no case is repeated");
        if !self.found.submissions.is_empty() {
            add(caught_by_one_case, "no submission fails just one case");
        }
        self.found.covered.push((Check::Strength, passed.join(", ")));
        self.found.findings.extend(of_subtasks.into_iter().chain(findings));
        Ok(())
    }

    /// A sentence for each bound that no case reaches, and for each subtask with no large case.
    fn unreached_bounds_and_sizes(&self, declaration: &Declaration) -> [Vec<String>; 2] {
        let (memo, cases, subtasks) =
            (self.judge.memo(), &self.problem().cases, self.problem().scoring.subtasks());
        let key = || {
            let inputs = Vec::from_iter(cases.iter().map(|case| memo.hash(&case.input).ok()));
            Some(key::of("unreached", (declaration.key(), inputs, &subtasks)))
        };
        memo.get_or(key, || {
            let subtasks = HashMap::<_, HashSet<&usize>>::from_iter(
                subtasks.iter().map(|(name, cases)| (*name, HashSet::from_iter(cases))),
            );
            let holds =
                |subtask: &str, index| subtasks.get(subtask).is_some_and(|cases| cases.contains(&index));
            let numbered =
                cases.iter().enumerate().rev().filter_map(|(index, case)| Some((index, text_of(case)?)));
            [
                declaration.unreached_bounds(cases.iter().filter_map(text_of)),
                declaration.small_subtasks(numbered, holds),
            ]
        })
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
            self.judge.memo().get_or(
                || self.key_of_file("cleaned", path, 0),
                || {
                    let text = Spool::of_case_file(path, problem.policy.cleaning).ok()?;
                    Some(<[u8; 32]>::from(
                        blake3::Hasher::new().update_reader(text.reader().ok()?).ok()?.finalize(),
                    ))
                },
            )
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
    fn caught_by_one_case(&mut self) -> Result<Vec<Finding>, Error> {
        let problem = self.problem();
        let (mut jobs, mut findings) = (Vec::new(), Vec::new());
        let judged = problem.authoring.jury_submissions.iter().zip(&self.found.submissions);
        for ((jury, Judged { outcome, status, .. }), relaxed) in judged.zip(&self.relaxed) {
            let Some(failed) = self.only_failure(outcome).filter(|_| *status == ExpectationStatus::Met)
            else {
                continue;
            };
            jobs.push(Job {
                cases: Some(self.untried_cases(failed, outcome, relaxed)),
                skip_policy: SkipPolicy::FailFast,
                earlier: Some(relaxed),
                ..Job::of_jury(&self.prepared, jury)
            });
            let predicate = format!("is caught by only one case, {}", problem.cases[failed].name);
            findings.push(Check::Strength.found_in(Severity::Warning, &jury.name, predicate));
        }
        let rest = self.judge.judge_each("looking for a second failure", &jobs)?;
        self.count(&rest);
        let passes = |rest: &Outcome| !rest.cases.iter().any(|case| case.verdict.is_failure());
        Ok(findings
            .into_iter()
            .zip(&rest)
            .filter(|(_, rest)| passes(rest))
            .map(|(finding, _)| finding)
            .collect())
    }

    /// The likeliest to fail go first: those that ran with extra time, and after a `TLE` the largest.
    fn untried_cases(&self, failed: usize, outcome: &Outcome, relaxed: &Outcome) -> Vec<usize> {
        let cases = &self.problem().cases;
        let is_untried = |&index: &usize| {
            outcome.cases[index].verdict == Verdict::Skipped && cases[index].input != cases[failed].input
        };
        let is_slow = outcome.cases[failed].verdict == Verdict::TimeLimit;
        let mut untried = Vec::from_iter((0..cases.len()).filter(is_untried));
        untried.sort_by_cached_key(|&index| {
            let size = is_slow.then(|| cases[index].input.metadata().map_or(0, |file| file.len()));
            (relaxed.cases[index].verdict == Verdict::Skipped, Reverse(size))
        });
        untried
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
