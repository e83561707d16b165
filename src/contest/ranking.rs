//! Adds up scores and ranks the contestants.

use std::cmp::Ordering;
use std::collections::HashMap;

use super::manifest::Manifest;
use super::standings::{Cell, Decisions, ProblemInfo, Row, Standings};
use crate::score::rounded;

/// `cells` has each submission's contestant, problem and result.
pub fn standings(manifest: Manifest, cells: Vec<(String, String, Cell)>) -> Standings {
    let Manifest {
        problems, contestants, mut warnings, late_warnings, sandbox, shard_info, identical, ..
    } = manifest;
    warnings.extend(late_warnings);
    let mut by_contestant: HashMap<String, Vec<Option<Cell>>> = HashMap::new();
    for (contestant, problem, cell) in cells {
        if let Some(index) = problems.iter().position(|info| info.name == problem) {
            by_contestant.entry(contestant).or_insert_with(|| vec![None; problems.len()])[index] = Some(cell);
        }
    }
    let row = |contestant: String| {
        // A shard has rows only for the contestants that it judged.
        let blank = || shard_info.is_none().then(|| vec![None; problems.len()]);
        let cells = by_contestant.remove(&contestant).or_else(blank)?;
        let total = rounded(cells.iter().flatten().filter_map(|cell| cell.score).sum());
        Some(Row { rank: 0, contestant, cells, total })
    };
    let mut rows: Vec<Row> = contestants.into_iter().filter_map(row).collect();
    let solved = |row: &Row| row.cells.iter().flatten().filter(|cell| !cell.verdict.is_failure()).count();
    let (order, merit) = (by_score(&problems), |row: &Row| Merit { solved: solved(row), total: row.total });
    rank(&mut rows, |a, b| order(merit(a), merit(b)), |row| &mut row.rank);
    Standings {
        problems,
        rows,
        warnings,
        sandbox,
        shard: shard_info.map(|shard_info| shard_info.shard.to_string()),
        decisions: Decisions::new(),
        identical,
        is_revealed: false,
        timeline: None,
    }
}

/// What a row is ranked by, unless the contest has ICPC's rules.
#[derive(Clone, Copy)]
pub struct Merit {
    pub solved: usize,
    pub total: f64,
}

/// The order of rows by their scores, the better first.
pub fn by_score(problems: &[ProblemInfo]) -> impl Fn(Merit, Merit) -> Ordering + use<> {
    let lowest_is_best = problems.iter().all(|problem| problem.lowest_is_best);
    move |a, b| {
        // When the lowest score wins, rank by problems solved first, so that handing in nothing does not win.
        if lowest_is_best {
            b.solved.cmp(&a.solved).then(a.total.total_cmp(&b.total))
        } else {
            b.total.total_cmp(&a.total)
        }
    }
}

/// Sorts the rows and numbers them from 1. Ties keep their order and share a rank, and the next is skipped.
pub fn rank<T>(rows: &mut [T], order: impl Fn(&T, &T) -> Ordering, rank_of: impl Fn(&mut T) -> &mut usize) {
    rows.sort_by(&order);
    let mut ahead = 0;
    for tie in rows.chunk_by_mut(|a, b| order(a, b).is_eq()) {
        tie.iter_mut().for_each(|row| *rank_of(row) = ahead + 1);
        ahead += tie.len();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Level;
    use crate::model::Verdict;

    /// Contestants `a` to `e` on problems `x` and `y`.
    fn ranks(lowest_is_best: bool, scores: &[(&str, &str, f64)]) -> String {
        let problems = ["x", "y"].map(|name| ProblemInfo {
            name: name.into(),
            lowest_is_best,
            ..ProblemInfo::default()
        });
        let contestants = ["a", "b", "c", "d", "e"].map(String::from).into();
        let manifest = Manifest {
            problems: problems.into(),
            contestants,
            origins: [].into(),
            identical: vec![],
            warnings: vec![],
            late_warnings: [].into(),
            sandbox: Level::Full,
            shard_info: None,
            timed: None,
        };
        let cells = scores.iter().map(|&(contestant, problem, score)| {
            (contestant.into(), problem.into(), Cell { verdict: Verdict::Accepted, score: Some(score) })
        });
        let rows = standings(manifest, cells.collect()).rows;
        Vec::from_iter(rows.iter().map(|row| format!("{}{}", row.rank, row.contestant))).join(" ")
    }

    #[test]
    fn equal_totals_tie_however_they_were_summed() {
        let scores = [("b", "x", 0.3), ("c", "x", 0.1), ("c", "y", 0.2), ("d", "y", 7.0), ("e", "x", 0.0)];
        assert_eq!(ranks(false, &scores), "1d 2b 2c 4a 4e");
    }

    #[test]
    fn where_less_is_better_solving_more_comes_first() {
        let scores = [("b", "x", 1.0), ("c", "x", 9.0), ("c", "y", 9.0), ("d", "x", 2.0), ("d", "y", 3.0)];
        assert_eq!(ranks(true, &scores), "1d 2c 3b 4a 4e");
    }
}
