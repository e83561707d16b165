//! A finished timed contest, as its reports need it.

use std::collections::HashMap;

use super::Error;
use super::manifest::{LanguageInfo, Manifest, Timed};
use super::rules::Rules;
use super::scoring::{self, Attempt, Contest, Tally, View};
use super::standings::{Cell, ProblemInfo, Row, Standings};
use super::store::{Entry, Id};
use super::{ranking, summary::Summary};
use crate::model::Verdict;

#[derive(Debug, Clone)]
pub struct Timeline {
    pub rules: Rules,
    pub languages: Vec<LanguageInfo>,
    /// In natural order.
    pub contestants: Vec<String>,
    /// In order of time. A submission's number is its index plus 1.
    pub attempts: Vec<Attempt>,
    /// Where each attempt is in the database.
    pub ids: Vec<Id>,
    /// The jury's scoreboard, in the order of the standings' rows.
    pub board: Vec<scoring::Row>,
    /// By a contestant's name: the index of the row, and those of the attempts.
    by_name: HashMap<String, (usize, Vec<usize>)>,
}

impl Timeline {
    pub fn contest<'a>(&'a self, problems: &'a [ProblemInfo]) -> Contest<'a> {
        Contest {
            rules: &self.rules,
            problems,
            contestants: self.contestants.len(),
            attempts: &self.attempts,
        }
    }

    pub fn scored(&self, row: &Row) -> &scoring::Row {
        &self.board[self.by_name[&row.contestant].0]
    }

    /// The indices of a row's attempts, in order of time.
    pub fn attempts_of(&self, row: &Row) -> &[usize] {
        &self.by_name[&row.contestant].1
    }

    /// The index of the attempt that a cell shows: what keeps it incomplete, or else what decides it.
    pub fn shown(&self, row: &Row, problem: usize) -> Option<usize> {
        shown(&self.scored(row).cells[problem])
    }

    pub fn counts(&self, attempt: usize) -> bool {
        self.rules.is_running_at(self.attempts[attempt].time)
    }

    pub fn cell(&self, attempt: usize) -> Cell {
        match self.attempts[attempt].result {
            Some(Summary { verdict, score, .. }) => Cell { verdict, score },
            None => Cell { verdict: Verdict::Skipped, score: None },
        }
    }
}

fn shown(tally: &Tally) -> Option<usize> {
    tally.unjudged.or(tally.deciding.map(|(index, _)| index))
}

/// The standings of a contest whose manifest had `timed`.
pub fn standings(manifest: Manifest, timed: Timed, mut entries: Vec<Entry>) -> Result<Standings, Error> {
    let (contestants, is_shard) = (manifest.contestants.clone(), manifest.shard_info.is_some());
    let blank = ranking::standings(manifest, Vec::new());
    entries.sort_by(|a, b| a.key.cmp(&b.key));
    let indices: HashMap<&str, usize> = contestants.iter().map(String::as_str).zip(0..).collect();
    let attempt = |Entry { id, key, summary }| {
        let attempt = Attempt {
            contestant: *indices.get(&*key.contestant)?,
            problem: blank.problems.iter().position(|problem| problem.name == key.problem)?,
            time: key.stamp?.time,
            result: Some(summary),
        };
        Some((id, attempt))
    };
    let (ids, attempts): (Vec<_>, Vec<_>) =
        entries.into_iter().map(attempt).collect::<Option<_>>().ok_or(Error::StrayResults)?;

    let mut own = vec![Vec::new(); contestants.len()];
    attempts.iter().zip(0..).for_each(|(attempt, index)| own[attempt.contestant].push(index));
    let Timed { rules, languages } = timed;
    let (board, by_name) = Default::default();
    let mut timeline = Timeline { rules, languages, contestants, attempts, ids, board, by_name };
    let mut board = timeline.contest(&blank.problems).scoreboard(View::JURY);
    // A shard has rows only for the contestants that it judged.
    board.retain(|row| !is_shard || !own[row.contestant].is_empty());

    let cell = |tally: &Tally| {
        let score = tally.unjudged.is_none().then_some(tally.score);
        Some(Cell { score, ..timeline.cell(shown(tally)?) })
    };
    let row = |row: &scoring::Row| Row {
        rank: row.rank,
        contestant: timeline.contestants[row.contestant].clone(),
        cells: row.cells.iter().map(cell).collect(),
        total: row.total,
    };
    let rows = Vec::from_iter(board.iter().map(row));
    for (index, (row, scored)) in rows.iter().zip(&board).enumerate() {
        timeline.by_name.insert(row.contestant.clone(), (index, std::mem::take(&mut own[scored.contestant])));
    }
    Ok(Standings { rows, timeline: Some(Timeline { board, ..timeline }), ..blank })
}
