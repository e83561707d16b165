//! A made-up contest, through which the benchmark times scoring alone. It is not part of the public API.

use super::{Attempt, Contest, View};
use crate::contest::clock::Time;
use crate::contest::rules::{Rules, Scoring};
use crate::contest::standings::ProblemInfo;
use crate::contest::summary::{Details, Summary};
use crate::model::Verdict;

const PROBLEMS: usize = 12;
const DURATION: Time = Time::from_minutes(300);

/// The judged submissions of a contest of five hours.
pub struct Workload {
    problems: Vec<ProblemInfo>,
    contestants: usize,
    attempts: Vec<Attempt>,
}

impl Workload {
    /// Each submission passes either of two subtasks half the time.
    pub fn new(submissions: usize, contestants: usize) -> Self {
        let attempt = |index: usize| {
            let [a, b, c, problem, small, large, ..] = *blake3::hash(&index.to_le_bytes()).as_bytes();
            let subtasks = vec![f64::from(small % 2 * 30), f64::from(large % 2 * 70)];
            let score: f64 = subtasks.iter().sum();
            let verdict = if score == 100.0 { Verdict::Accepted } else { Verdict::WrongAnswer };
            let details = Details { subtasks, ..Details::default() };
            Attempt {
                contestant: u32::from_le_bytes([a, b, c, 0]) as usize % contestants,
                problem: usize::from(problem) % PROBLEMS,
                time: Time(DURATION.0 * index as i64 / submissions as i64),
                result: Some(Summary { verdict, score: Some(score), details }),
            }
        };
        let attempts = (0..submissions).map(attempt).collect();
        Self { problems: vec![ProblemInfo::default(); PROBLEMS], contestants, attempts }
    }

    /// Makes the jury's scoreboard under `icpc` and under `ioi`. Gives the tries that `ioi` counted.
    pub fn score(&self) -> usize {
        let Self { problems, contestants, attempts } = self;
        let [_, ioi] = [Scoring::Icpc, Scoring::Ioi].map(|scoring| {
            let rules = &Rules { scoring, duration: Some(DURATION), ..Rules::default() };
            let contest = Contest { rules, problems, contestants: *contestants, attempts };
            std::hint::black_box(contest.scoreboard(View::JURY))
        });
        ioi.iter().flat_map(|row| &row.cells).map(|cell| cell.tries as usize).sum()
    }
}
