//! Statistics of one problem's submissions, gathered one submission at a time.

use std::collections::BTreeMap;

use crate::base::units::show_score;
use crate::contest::standings::{Cell, ProblemInfo};
use crate::model::{CaseResult, Outcome, Verdict};

/// Where each band of run times ends, in percent of the limit. Most runs are quick, so the first are narrow.
pub const TIME_BANDS: [u32; 7] = [1, 5, 10, 25, 50, 75, 100];
/// With more different scores than this, they are counted in ranges.
const MAX_SCORES: usize = 10;
const SCORE_RANGES: usize = 5;

#[derive(Default)]
pub struct Statistics<'a> {
    /// The scores that are complete.
    pub scores: Vec<f64>,
    pub verdicts: BTreeMap<Verdict, usize>,
    /// Submissions by their slowest case: a count for each of [`TIME_BANDS`], and one for over the limit.
    pub times: [usize; TIME_BANDS.len() + 1],
    /// Each subtask, and how many passed it.
    pub subtasks: Vec<(String, usize)>,
    /// One for each of the problem's cases.
    pub failures: Vec<CaseFailures<'a>>,
    /// The submissions that ran some cases and skipped others.
    pub cut_short: usize,
}

/// The submissions that failed one case.
#[derive(Clone, Default)]
pub struct CaseFailures<'a> {
    pub count: usize,
    /// How many of them failed no other case.
    pub alone: usize,
    /// How many others ran, but skipped this case.
    pub skipped: usize,
    /// The first that failed it, who is the best placed.
    pub contestant: &'a str,
}

impl<'a> Statistics<'a> {
    pub fn new(problem: &ProblemInfo) -> Self {
        Self { failures: vec![CaseFailures::default(); problem.cases.len()], ..Self::default() }
    }

    pub fn submissions(&self) -> usize {
        self.verdicts.values().sum()
    }

    pub fn add(&mut self, contestant: &'a str, cell: Cell, outcome: &Outcome) {
        self.scores.extend(cell.score);
        *self.verdicts.entry(cell.verdict).or_default() += 1;
        if let Some(band) = time_band(outcome) {
            self.times[band] += 1;
        }

        let groups = &outcome.score.groups;
        if self.subtasks.is_empty() {
            self.subtasks = groups.iter().map(|group| (group.name.clone(), 0)).collect();
        }
        for ((_, passed), group) in self.subtasks.iter_mut().zip(groups) {
            *passed += usize::from(group.verdict == Verdict::Accepted);
        }

        let is_skipped = |case: &CaseResult| case.verdict == Verdict::Skipped;
        if outcome.cases.iter().any(is_skipped) && !outcome.cases.iter().all(is_skipped) {
            self.cut_short += 1;
            for (failures, case) in self.failures.iter_mut().zip(&outcome.cases) {
                failures.skipped += usize::from(is_skipped(case));
            }
        }

        let is_caught = |verdict: Verdict| verdict.is_failure() && verdict != Verdict::JudgeError;
        let not_passed = outcome.cases.iter().filter(|case| case.verdict != Verdict::Accepted).count();
        for (failures, _) in
            self.failures.iter_mut().zip(&outcome.cases).filter(|(_, case)| is_caught(case.verdict))
        {
            if failures.count == 0 {
                failures.contestant = contestant;
            }
            failures.count += 1;
            failures.alone += usize::from(not_passed == 1);
        }
    }

    pub fn median(&self) -> Option<f64> {
        let scores = self.sorted_scores();
        Some((scores.get(scores.len() / 2)? + scores[(scores.len() - 1) / 2]) / 2.0)
    }

    /// How many got each score, or each range of scores, from lowest to highest.
    pub fn score_counts(&self) -> Vec<(String, usize)> {
        let scores = self.sorted_scores();
        let equal: Vec<_> = scores.chunk_by(|a, b| a == b).collect();
        if equal.len() <= MAX_SCORES {
            return equal.iter().map(|same| (show_score(same[0]), same.len())).collect();
        }
        // Many get nothing or everything, so the lowest and the highest score stand apart.
        let (lowest, highest) = (equal[0], equal[equal.len() - 1]);
        let between = &scores[lowest.len()..scores.len() - highest.len()];
        let edge = |index: usize| lowest[0] + (highest[0] - lowest[0]) * index as f64 / SCORE_RANGES as f64;
        let below = |index| between.partition_point(|&score| score < edge(index));
        let range = |index| {
            let label = format!("{} to <{}", show_score(edge(index)), show_score(edge(index + 1)));
            (if index == 0 { format!(">{label}") } else { label }, below(index + 1) - below(index))
        };
        let alone = |same: &[f64]| (show_score(same[0]), same.len());
        [alone(lowest)].into_iter().chain((0..SCORE_RANGES).map(range)).chain([alone(highest)]).collect()
    }

    fn sorted_scores(&self) -> Vec<f64> {
        let mut scores = self.scores.clone();
        scores.sort_by(f64::total_cmp);
        scores
    }
}

/// `None` if nothing was run. Each submission is held to its own limit, which its language may scale.
fn time_band(outcome: &Outcome) -> Option<usize> {
    let cases =
        outcome.cases.iter().filter(|case| !matches!(case.verdict, Verdict::Skipped | Verdict::JudgeError));
    let band = cases.map(|case| {
        let within =
            TIME_BANDS.iter().position(|&percent| case.usage.cpu * 100 <= outcome.limits.cpu * percent);
        within.filter(|_| case.verdict != Verdict::TimeLimit).unwrap_or(TIME_BANDS.len())
    });
    band.max()
}
