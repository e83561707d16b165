//! One contestant's result on one problem, gathered one submission at a time.

use crate::contest::clock::Time;
use crate::contest::rules::Scoring;
use crate::contest::standings::ProblemInfo;
use crate::contest::summary::Summary;
use crate::model::Verdict;
use crate::score::{rounded, to_decimals};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Tally {
    pub score: f64,
    /// When the score was reached, or under `icpc` the problem solved. `None` while nothing is earned.
    pub scored_at: Option<Time>,
    /// The submissions that have a verdict. Under `icpc`, those up to the first accepted that compiled.
    pub tries: u32,
    /// Under `icpc`, the tries that cost a penalty if the problem is solved.
    pub rejected: u32,
    /// The submissions with no verdict, or whose verdict is withheld.
    pub pending: u32,
    pub is_first: bool,
    /// The index and verdict of the submission that stands for the rest: the accepted, the best or the last.
    pub deciding: Option<(usize, Verdict)>,
    /// The index of a submission that has no verdict, and may change the result.
    pub unjudged: Option<usize>,
    /// The score of the deciding submission.
    best: f64,
    /// Under `ioi`, the best of each.
    subtasks: Vec<f64>,
}

impl Tally {
    pub fn is_solved(&self) -> bool {
        self.deciding.is_some_and(|(_, verdict)| verdict == Verdict::Accepted)
    }

    pub fn is_empty(&self) -> bool {
        self.deciding.is_none() && self.pending == 0
    }

    /// Under `icpc`, what follows an accepted submission is ignored.
    fn is_closed(&self, scoring: Scoring) -> bool {
        scoring == Scoring::Icpc && self.is_solved()
    }

    pub(super) fn withhold(&mut self, scoring: Scoring) {
        self.pending += u32::from(!self.is_closed(scoring));
    }

    pub(super) fn add(
        &mut self,
        scoring: Scoring,
        problem: &ProblemInfo,
        index: usize,
        time: Time,
        result: Option<&Summary>,
    ) {
        if self.is_closed(scoring) {
            return;
        }
        let Some(&Summary { verdict, score: Some(score), ref details }) = result else {
            self.pending += 1;
            self.unjudged.get_or_insert(index);
            return;
        };
        let is_accepted = verdict == Verdict::Accepted;
        if scoring == Scoring::Icpc {
            let has_compiled = verdict != Verdict::CompileError;
            self.tries += u32::from(has_compiled);
            self.rejected += u32::from(has_compiled && !is_accepted);
            self.deciding = Some((index, verdict));
            if is_accepted {
                (self.score, self.scored_at) = (score, Some(time));
            }
            return;
        }

        self.tries += 1;
        let before = self.score;
        if scoring == Scoring::Last {
            (self.unjudged, self.pending) = (None, 0);
        }
        if scoring == Scoring::Last || self.is_beaten_by(problem, score, is_accepted) {
            (self.deciding, self.best) = (Some((index, verdict)), score);
        }
        self.score = self.best;
        if scoring == Scoring::Ioi
            && let Some(sum) = self.combine(&details.subtasks)
        {
            self.score = problem.decimals.map_or(sum, |decimals| to_decimals(sum, decimals)).max(self.best);
        }
        if self.score != before {
            self.scored_at = (self.score != 0.0).then_some(time);
        }
    }

    /// Of equal scores, the first accepted submission stands, or else the last.
    fn is_beaten_by(&self, problem: &ProblemInfo, score: f64, is_accepted: bool) -> bool {
        match self.deciding {
            None => true,
            // A failure's score is low too, and must not win.
            _ if problem.lowest_is_best => !self.is_solved() || (is_accepted && score < self.best),
            _ => score > self.best || (score == self.best && !self.is_solved()),
        }
    }

    /// The sum of each subtask's best, if the problem has subtasks that add up.
    fn combine(&mut self, subtasks: &[f64]) -> Option<f64> {
        self.subtasks.iter_mut().zip(subtasks).for_each(|(best, &score)| *best = best.max(score));
        self.subtasks.extend(subtasks.iter().skip(self.subtasks.len()));
        (!self.subtasks.is_empty()).then(|| rounded(self.subtasks.iter().sum()))
    }
}
