//! Which of a submission's cases to run next, and which results count.
//!
//! Results arrive in any order but are committed in one, and only committed results decide what is
//! skipped. So the outcome is the same however many workers there are.

use super::SkipPolicy;
use crate::model::{CaseResult, Problem, Scoring, Verdict};
use crate::score;

enum Status {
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
    /// How much of `order` is committed.
    committed: usize,
    statuses: Vec<Status>,
    results: Vec<Option<CaseResult>>,
    /// Whether every case that is not yet committed is to be skipped.
    abandoned: bool,
    has_failed: bool,
    has_timed_out: bool,
}

impl<'a> CaseQueue<'a> {
    pub fn new(
        problem: &'a Problem,
        duplicate_of: &'a [usize],
        skip_policy: SkipPolicy,
        order: Vec<usize>,
    ) -> Self {
        let statuses = problem.cases.iter().map(|_| Status::NotStarted).collect();
        let results = vec![None; problem.cases.len()];
        Self {
            problem,
            duplicate_of,
            skip_policy,
            order,
            offered: 0,
            committed: 0,
            statuses,
            results,
            abandoned: false,
            has_failed: false,
            has_timed_out: false,
        }
    }

    /// Hands out a case to run.
    pub fn take(&mut self) -> Option<usize> {
        while let Some(&case) = self.order.get(self.offered) {
            self.offered += 1;
            if self.is_wanted(case) && matches!(self.statuses[self.duplicate_of[case]], Status::NotStarted) {
                self.statuses[self.duplicate_of[case]] = Status::Started;
                return Some(case);
            }
        }
        None
    }

    pub fn record(&mut self, case: usize, result: CaseResult, reused: bool) {
        self.statuses[self.duplicate_of[case]] = Status::Ended { result: Box::new(result), reused };
    }

    /// Drops every result recorded so far.
    pub fn forget(&mut self) {
        self.statuses.fill_with(|| Status::NotStarted);
    }

    /// Runs no more. Cases that have started still count.
    pub fn abandon(&mut self) {
        self.abandoned = true;
    }

    /// Commits all that can be, in order, telling `emit` of each result and whether it was reused.
    pub fn commit(&mut self, mut emit: impl FnMut(&CaseResult, bool)) {
        while let Some(&case) = self.order.get(self.committed) {
            let name = &self.problem.cases[case].name;
            let skipped = || (CaseResult::new(name, Verdict::Skipped, ""), false);
            let (mut result, reused) = match &self.statuses[self.duplicate_of[case]] {
                _ if !self.can_count(case) => skipped(),
                Status::Ended { result, reused } => {
                    (CaseResult { name: name.clone(), ..(**result).clone() }, *reused)
                }
                Status::NotStarted if self.abandoned || self.committed < self.offered => skipped(),
                Status::NotStarted | Status::Started => return,
            };
            score::apply_points(self.problem, case, &mut result);
            emit(&result, reused);
            self.has_failed |= result.verdict.is_failure();
            self.has_timed_out |= result.verdict == Verdict::TimeLimit;
            self.results[case] = Some(result);
            self.committed += 1;
            self.offered = self.offered.max(self.committed);
        }
    }

    pub fn is_finished(&self) -> bool {
        self.committed == self.order.len()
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

    fn is_in_subtask_in_time(&self, case: usize) -> bool {
        let Scoring::Subtasks(subtasks) = &self.problem.scoring else { return false };
        let timed_out =
            |&case: &usize| self.results[case].as_ref().is_some_and(|it| it.verdict == Verdict::TimeLimit);
        subtasks.iter().any(|subtask| subtask.cases.contains(&case) && !subtask.cases.iter().any(timed_out))
    }

    fn can_count(&self, case: usize) -> bool {
        match self.skip_policy {
            _ if !self.has_failed => true,
            SkipPolicy::Never => true,
            SkipPolicy::FailFast => false,
            SkipPolicy::AfterTimeLimit => !self.has_timed_out,
            SkipPolicy::AfterTimeLimitInSubtask => !self.has_timed_out || self.is_in_subtask_in_time(case),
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

    fn end(queue: &mut CaseQueue, case: usize, verdict: Verdict) {
        queue.record(case, CaseResult::new("", verdict, ""), false);
        queue.commit(|_, _| {});
    }

    fn verdicts(mut queue: CaseQueue) -> Vec<Verdict> {
        assert!(queue.is_finished());
        queue.take_results().iter().map(|result| result.verdict).collect()
    }

    #[test]
    fn failing_fast_keeps_the_first_failure_and_not_the_quickest() {
        let problem = problem(4);
        let mut queue = CaseQueue::new(&problem, &[0, 1, 2, 3], SkipPolicy::FailFast, vec![0, 1, 2, 3]);
        assert_eq!([queue.take(), queue.take(), queue.take()], [Some(0), Some(1), Some(2)]);
        end(&mut queue, 2, WrongAnswer);
        end(&mut queue, 1, TimeLimit);
        end(&mut queue, 0, Accepted);
        assert_eq!(queue.take(), None);
        assert_eq!(verdicts(queue), [Accepted, TimeLimit, Skipped, Skipped]);
    }

    #[test]
    fn cases_with_the_same_files_share_one_run() {
        let problem = problem(3);
        let mut queue = CaseQueue::new(&problem, &[0, 1, 0], SkipPolicy::Never, vec![0, 1, 2]);
        assert_eq!([queue.take(), queue.take(), queue.take()], [Some(0), Some(1), None]);
        end(&mut queue, 1, Accepted);
        end(&mut queue, 0, WrongAnswer);
        assert_eq!(verdicts(queue), [WrongAnswer, Accepted, WrongAnswer]);
    }
}
