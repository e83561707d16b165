//! The scoreboard of a timed contest, as a pure function of its submissions and their results.

mod tally;
#[cfg(test)]
mod tests;
pub mod workload;

pub use self::tally::Tally;
use super::clock::Time;
use super::ranking::{self, Merit};
use super::rules::Rules;
use super::standings::ProblemInfo;
use super::summary::Summary;
use crate::score::rounded;

/// One submission. The contestant and the problem are indices.
#[derive(Debug, Clone, PartialEq)]
pub struct Attempt {
    pub contestant: usize,
    pub problem: usize,
    pub time: Time,
    /// `None` until it is judged.
    pub result: Option<Summary>,
}

/// All that a scoreboard depends on.
#[derive(Clone, Copy)]
pub struct Contest<'a> {
    pub rules: &'a Rules,
    pub problems: &'a [ProblemInfo],
    /// Their number. Those who tie are listed by their indices.
    pub contestants: usize,
    /// In order of time.
    pub attempts: &'a [Attempt],
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct View {
    /// Later submissions are left out.
    pub at: Time,
    /// Whether the results of the freeze are withheld, as they are from the public until the thaw.
    pub is_frozen: bool,
}

impl View {
    pub const JURY: Self = Self { at: Time::NEVER, is_frozen: false };
    pub const FROZEN: Self = Self { at: Time::NEVER, is_frozen: true };
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Row {
    /// From 1. Ties share a rank, and the next is skipped.
    pub rank: usize,
    pub contestant: usize,
    /// One for each problem.
    pub cells: Vec<Tally>,
    pub total: f64,
    pub solved: usize,
    /// Under `icpc`, in minutes.
    pub penalty: i64,
    /// When its last point or solved problem came.
    pub last_gain: Option<Time>,
}

impl Row {
    fn sum(contestant: usize, cells: Vec<Tally>, rules: &Rules) -> Self {
        let solved = || cells.iter().filter(|cell| cell.is_solved());
        let cost = |cell: &Tally| {
            cell.scored_at.map_or(0, Time::minutes) + i64::from(cell.rejected) * i64::from(rules.penalty)
        };
        Self {
            rank: 0,
            contestant,
            total: rounded(cells.iter().map(|cell| cell.score).sum()),
            solved: solved().count(),
            penalty: if rules.is_icpc() { solved().map(cost).sum() } else { 0 },
            last_gain: cells.iter().filter_map(|cell| cell.scored_at).max(),
            cells,
        }
    }

    /// Whether a submission that has no verdict may change it.
    pub fn is_incomplete(&self) -> bool {
        self.cells.iter().any(|cell| cell.unjudged.is_some())
    }
}

impl Contest<'_> {
    /// The rows, best first.
    pub fn scoreboard(&self, view: View) -> Vec<Row> {
        let mut cells = self.blank_cells();
        for (index, attempt) in self.counted(view.at) {
            self.add(&mut cells[attempt.contestant], index, view);
        }
        if self.rules.is_icpc() {
            self.mark_first_to_solve(&mut cells);
        }
        let rows = cells.into_iter().enumerate().map(|(index, cells)| Row::sum(index, cells, self.rules));
        let mut rows = Vec::from_iter(rows);
        if self.rules.is_icpc() {
            let key =
                |row: &Row| (std::cmp::Reverse(row.solved), row.penalty, row.last_gain.map(Time::minutes));
            ranking::rank(&mut rows, |a, b| key(a).cmp(&key(b)), |row| &mut row.rank);
        } else {
            let merit = |row: &Row| Merit { solved: row.solved, total: row.total };
            let order = ranking::by_score(self.problems);
            ranking::rank(&mut rows, |a, b| order(merit(a), merit(b)), |row| &mut row.rank);
        }
        rows
    }

    /// Each moment at which a contestant's figure changed, and the new figure: problems solved, or the total.
    pub fn progress(&self, contestant: usize, view: View) -> Vec<(Time, f64)> {
        let (mut cells, mut steps) = (vec![Tally::default(); self.problems.len()], vec![(Time::START, 0.0)]);
        for (index, attempt) in self.counted(view.at).filter(|(_, attempt)| attempt.contestant == contestant)
        {
            self.add(&mut cells, index, view);
            let worth =
                |cell: &Tally| if self.rules.is_icpc() { cell.is_solved().into() } else { cell.score };
            let figure = rounded(cells.iter().map(worth).sum());
            if steps.last().is_some_and(|&(_, last)| last != figure) {
                steps.push((attempt.time, figure));
            }
        }
        steps
    }

    /// For each attempt that raised the score of its cell, the new score. Under `ioi` it may exceed its own.
    pub fn gains(&self) -> Vec<Option<f64>> {
        let (mut cells, mut gains) = (self.blank_cells(), vec![None; self.attempts.len()]);
        for (index, attempt) in self.counted(Time::NEVER) {
            let row = &mut cells[attempt.contestant];
            let before = row[attempt.problem].score;
            self.add(row, index, View::JURY);
            gains[index] = Some(row[attempt.problem].score).filter(|&now| now > before);
        }
        gains
    }

    fn blank_cells(&self) -> Vec<Vec<Tally>> {
        vec![vec![Tally::default(); self.problems.len()]; self.contestants]
    }

    fn counted(&self, until: Time) -> impl Iterator<Item = (usize, &Attempt)> {
        let all = self.attempts.iter().enumerate();
        all.filter(move |(_, attempt)| attempt.time <= until && self.rules.is_running_at(attempt.time))
    }

    fn add(&self, cells: &mut [Tally], index: usize, view: View) {
        let Attempt { problem, time, result, .. } = &self.attempts[index];
        // A withheld result is not even looked at, so it can have no effect.
        if view.is_frozen && self.rules.is_frozen_at(*time) {
            cells[*problem].withhold(self.rules.scoring);
        } else {
            cells[*problem].add(self.rules.scoring, &self.problems[*problem], index, *time, result.as_ref());
        }
    }

    /// Nobody is first while an earlier submission has no verdict.
    fn mark_first_to_solve(&self, cells: &mut [Vec<Tally>]) {
        let mut firsts = vec![Time::NEVER; self.problems.len()];
        for (cell, problem) in cells.iter().flat_map(|row| row.iter().zip(0usize..)) {
            let unjudged = cell.unjudged.map(|index| self.attempts[index].time);
            firsts[problem] = cell.scored_at.into_iter().chain(unjudged).fold(firsts[problem], Time::min);
        }
        for (cell, &first) in cells.iter_mut().flat_map(|row| row.iter_mut().zip(&firsts)) {
            cell.is_first = cell.scored_at == Some(first);
        }
    }
}
