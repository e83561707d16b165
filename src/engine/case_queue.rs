//! Which of a submission's cases to run next, and which results count.
//!
//! Results arrive in any order but are settled in one, and only settled results decide what is
//! skipped. So the outcome is the same however many workers there are.

use super::SkipPolicy;
use crate::model::{CaseResult, Problem, Verdict};
use crate::score;

enum Run {
    NotStarted,
    Started,
    Ended { result: Box<CaseResult>, reused: bool },
}

pub struct CaseQueue<'a> {
    problem: &'a Problem,
    /// For each case, the one whose run it shares.
    duplicate_of: &'a [usize],
    skip_policy: SkipPolicy,
    order: Vec<usize>,
    /// How much of `order` has been handed out or passed over.
    offered: usize,
    /// How much of `order` is settled.
    settled: usize,
    runs: Vec<Run>,
    results: Vec<Option<CaseResult>>,
    /// Whether every case that is not yet settled is to be skipped.
    abandoned: bool,
    has_failed: bool,
}

impl<'a> CaseQueue<'a> {
    pub fn new(
        problem: &'a Problem,
        duplicate_of: &'a [usize],
        skip_policy: SkipPolicy,
        order: Vec<usize>,
    ) -> Self {
        let runs = problem.cases.iter().map(|_| Run::NotStarted).collect();
        let results = vec![None; problem.cases.len()];
        Self {
            problem,
            duplicate_of,
            skip_policy,
            order,
            offered: 0,
            settled: 0,
            runs,
            results,
            abandoned: false,
            has_failed: false,
        }
    }

    /// Hands out a case to run.
    pub fn take(&mut self) -> Option<usize> {
        while let Some(&case) = self.order.get(self.offered) {
            self.offered += 1;
            if self.is_wanted(case) && matches!(self.runs[self.duplicate_of[case]], Run::NotStarted) {
                self.runs[self.duplicate_of[case]] = Run::Started;
                return Some(case);
            }
        }
        None
    }

    pub fn record(&mut self, case: usize, result: CaseResult, reused: bool) {
        self.runs[self.duplicate_of[case]] = Run::Ended { result: Box::new(result), reused };
    }

    /// Drops every result recorded so far.
    pub fn forget(&mut self) {
        self.runs.fill_with(|| Run::NotStarted);
    }

    /// Runs no more. Cases that have started still count.
    pub fn abandon(&mut self) {
        self.abandoned = true;
    }

    /// Settles all that can be, in order, telling `tell` of each result and whether it was reused.
    pub fn settle(&mut self, mut tell: impl FnMut(&CaseResult, bool)) {
        while let Some(&case) = self.order.get(self.settled) {
            let name = &self.problem.cases[case].name;
            let skipped = || (CaseResult::new(name, Verdict::Skipped, ""), false);
            let (mut result, reused) = match &self.runs[self.duplicate_of[case]] {
                _ if !self.can_count(case) => skipped(),
                Run::Ended { result, reused } => {
                    (CaseResult { name: name.clone(), ..(**result).clone() }, *reused)
                }
                Run::NotStarted if self.abandoned || self.settled < self.offered => skipped(),
                Run::NotStarted | Run::Started => return,
            };
            score::settle_case(self.problem, case, &mut result);
            tell(&result, reused);
            self.has_failed |= result.verdict.is_failure();
            self.results[case] = Some(result);
            self.settled += 1;
            self.offered = self.offered.max(self.settled);
        }
    }

    pub fn is_settled(&self) -> bool {
        self.settled == self.order.len()
    }

    /// One result for each of the problem's cases.
    pub fn take_results(&mut self) -> Vec<CaseResult> {
        let results = std::mem::take(&mut self.results).into_iter().zip(&self.problem.cases);
        results
            .map(|(result, case)| result.unwrap_or_else(|| CaseResult::new(&case.name, Verdict::Skipped, "")))
            .collect()
    }

    fn is_wanted(&self, case: usize) -> bool {
        !self.abandoned && self.can_count(case)
    }

    fn can_count(&self, case: usize) -> bool {
        match self.skip_policy {
            _ if !self.has_failed => true,
            SkipPolicy::Never => true,
            SkipPolicy::FailFast => false,
            SkipPolicy::Lazy => {
                score::can_matter(self.problem, case, &|other| Some(self.results[other].as_ref()?.verdict))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Case;
    use crate::model::Verdict::*;

    fn problem(cases: usize) -> Problem {
        let cases = (0..cases).map(|index| Case { name: index.to_string(), ..Case::default() }).collect();
        Problem { cases, ..Problem::default() }
    }

    fn end(progress: &mut CaseQueue, case: usize, verdict: Verdict) {
        progress.record(case, CaseResult::new("", verdict, ""), false);
        progress.settle(|_, _| {});
    }

    fn verdicts(mut progress: CaseQueue) -> Vec<Verdict> {
        assert!(progress.is_settled());
        progress.take_results().iter().map(|result| result.verdict).collect()
    }

    #[test]
    fn failing_fast_keeps_the_first_failure_and_not_the_quickest() {
        let problem = problem(4);
        let mut progress = CaseQueue::new(&problem, &[0, 1, 2, 3], SkipPolicy::FailFast, vec![0, 1, 2, 3]);
        assert_eq!([progress.take(), progress.take(), progress.take()], [Some(0), Some(1), Some(2)]);
        end(&mut progress, 2, WrongAnswer);
        end(&mut progress, 1, TimeLimit);
        end(&mut progress, 0, Accepted);
        assert_eq!(progress.take(), None);
        assert_eq!(verdicts(progress), [Accepted, TimeLimit, Skipped, Skipped]);
    }

    #[test]
    fn cases_with_the_same_files_share_one_run() {
        let problem = problem(3);
        let mut progress = CaseQueue::new(&problem, &[0, 1, 0], SkipPolicy::Never, vec![0, 1, 2]);
        assert_eq!([progress.take(), progress.take(), progress.take()], [Some(0), Some(1), None]);
        end(&mut progress, 1, Accepted);
        end(&mut progress, 0, WrongAnswer);
        assert_eq!(verdicts(progress), [WrongAnswer, Accepted, WrongAnswer]);
    }
}
