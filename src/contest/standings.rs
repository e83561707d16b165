//! The data that a contest's reports are written from.
//!
//! [`Standings`] is small and stays in memory. The cases and sources of a large contest do not fit
//! there, so a report fetches one [`Judged`] submission at a time.

use std::collections::BTreeMap;
use std::{fmt, io};

use serde::{Deserialize, Serialize};

use super::listing::Listing;
use super::timeline::Timeline;
use crate::base::Level;
use crate::engine::{Judge, Prepared};
use crate::model::{Outcome, Verdict};

#[derive(Debug, Clone)]
pub struct Standings {
    /// In the order of the command line.
    pub problems: Vec<ProblemInfo>,
    /// Best first, and by name within a tie.
    pub rows: Vec<Row>,
    pub warnings: Vec<Warning>,
    pub sandbox: Level,
    /// Such as `2/8`, if these are the results of one shard and so not the whole contest's.
    pub shard: Option<String>,
    /// The cells and totals have the scores that these give.
    pub decisions: Decisions,
    pub identical: Vec<Identical>,
    /// Whether contestants may see the secret cases.
    pub is_revealed: bool,
    /// Set for a contest of timed submissions. Each cell then stands for several.
    pub timeline: Option<Timeline>,
}

impl Standings {
    pub fn is_icpc(&self) -> bool {
        self.timeline.as_ref().is_some_and(|timeline| timeline.rules.is_icpc())
    }

    /// Each of a row's submissions with its own result: in order of time, or else by problem.
    pub fn submissions_of<'a>(&self, row: &'a Row) -> Vec<(Wanted<'a>, Cell)> {
        let Some(timeline) = &self.timeline else {
            let cells = row.cells.iter().zip(0..);
            return cells
                .filter_map(|(cell, problem)| Some((Wanted::Cell(row, problem), (*cell)?)))
                .collect();
        };
        timeline
            .attempts_of(row)
            .iter()
            .map(|&index| (Wanted::Attempt(index), timeline.cell(index)))
            .collect()
    }

    pub fn count_submissions(&self) -> usize {
        let cells = || self.rows.iter().flat_map(|row| row.cells.iter().flatten()).count();
        let unseen = self.decisions.values().filter(|decision| !decision.was_handed_in).count();
        self.timeline.as_ref().map_or_else(|| cells() - unseen, |timeline| timeline.attempts.len())
    }

    pub fn decision(&self, contestant: &str, problem: &str) -> Option<&Decision> {
        self.decisions.get(&(contestant.to_owned(), problem.to_owned()))
    }
}

/// By contestant and problem.
pub type Decisions = BTreeMap<(String, String), Decision>;

/// What the teacher made of a judged score.
#[derive(Debug, Clone)]
pub struct Decision {
    /// `None` while it is incomplete.
    pub judged: Option<f64>,
    pub was_handed_in: bool,
    /// Whether the teacher replaced the score.
    pub is_adjusted: bool,
    /// The percentage that was taken off.
    pub late_penalty: Option<f64>,
    pub comment: String,
}

/// Contestants whose sources for a problem are equal but for whitespace.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Identical {
    pub problem: String,
    pub contestants: Vec<String>,
}

/// A problem, as far as reports need it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct ProblemInfo {
    pub name: String,
    pub title: Option<String>,
    /// `None` where the problem sets no bound.
    pub max_score: Option<f64>,
    pub lowest_is_best: bool,
    /// To how many decimals the problem rounds its scores.
    #[serde(default)]
    pub decimals: Option<u8>,
    /// Before any factor for a language. Each outcome has the limit that it was held to.
    pub time_limit_s: f64,
    pub memory_limit: u64,
    /// In the order of every outcome's cases.
    pub cases: Vec<CaseInfo>,
    pub notices: Vec<String>,
}

impl ProblemInfo {
    /// `all` is the contest's problems, with this one.
    pub fn new<'a>(judge: &Judge, prepared: &Prepared, mut all: impl Iterator<Item = &'a Prepared>) -> Self {
        let (problem, blank) = (&prepared.problem, judge.unjudged(prepared, "", None));
        let (lowest_is_best, mut notices) = (problem.scoring.is_minimised(), problem.notices.clone());
        if lowest_is_best && !all.all(|other| other.problem.scoring.is_minimised()) {
            let name = &problem.name;
            notices.push(format!(
                "the lowest score is the best in {name}, but the total adds it; grade it apart"
            ));
        }
        let cases =
            problem.cases.iter().map(|case| CaseInfo { name: case.name.clone(), is_sample: case.is_sample });
        Self {
            name: problem.name.clone(),
            title: problem.title.clone(),
            max_score: Some(blank.score.max).filter(|max| max.is_finite() && blank.fault.is_none()),
            lowest_is_best,
            decimals: problem.rounding.map(|rounding| rounding.decimals),
            time_limit_s: problem.limits.cpu.as_secs_f64(),
            memory_limit: problem.limits.memory,
            cases: cases.collect(),
            notices,
        }
    }
}

/// `A` to `Z` for the problem of this index, and then `AA`.
pub fn label(problem: usize) -> String {
    let last = char::from(b'A' + (problem % 26) as u8);
    if problem < 26 { last.into() } else { format!("{}{last}", label(problem / 26 - 1)) }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CaseInfo {
    pub name: String,
    /// Whether contestants may see it.
    pub is_sample: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Row {
    /// From 1, by `total`. Ties share a rank, and the next one is skipped.
    pub rank: usize,
    pub contestant: String,
    /// One for each problem, and `None` where nothing was handed in.
    pub cells: Vec<Option<Cell>>,
    /// The sum of the scores that are complete.
    pub total: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Cell {
    pub verdict: Verdict,
    /// `None` while it is incomplete, for the reason that [`Outcome::judge_error`] gives.
    pub score: Option<f64>,
}

impl Row {
    pub fn is_incomplete(&self) -> bool {
        self.cells.iter().flatten().any(|cell| cell.score.is_none())
    }
}

/// A submitted file that is not judged, or is judged on a guess.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Warning {
    pub contestant: Option<String>,
    pub path: String,
    /// Continues a sentence that starts with the path.
    pub message: String,
}

impl fmt::Display for Warning {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} {}", self.path, self.message)
    }
}

/// One submission in full. All its text is unescaped.
#[derive(Debug, Clone)]
pub struct Judged {
    pub outcome: Outcome,
    pub files: Vec<Listing>,
}

#[derive(Clone, Copy)]
pub enum Wanted<'a> {
    /// The submission behind a row's cell for the problem of this index. The cell must not be `None`.
    Cell(&'a Row, usize),
    /// An index into the timeline's attempts.
    Attempt(usize),
}

pub type Fetch<'a> = dyn Fn(Wanted) -> io::Result<Judged> + Sync + 'a;
