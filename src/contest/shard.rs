//! Divides a contest's submissions among machines, with no communication between them.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::import::Submission;

const MAX_SHARDS: usize = 100_000;

/// Shard `number` of `count`, counting from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub number: usize,
    pub count: usize,
}

impl Shard {
    /// This shard's part of the submissions, which depends on names alone.
    ///
    /// Problems differ in cost, so each is divided on its own: its contestants are sorted by the hash of
    /// their names, and the list is cut into equal parts. A late submission thus moves at most one other
    /// across each cut, and the rest keep their shard and its stored results.
    pub fn select(self, submissions: &[Submission]) -> Vec<&Submission> {
        let mut sorted: Vec<&Submission> = submissions.iter().collect();
        sorted.sort_by_cached_key(|s| (s.problem, *blake3::hash(s.contestant.as_bytes()).as_bytes()));
        let mut selected = Vec::new();
        for problem in sorted.chunk_by(|a, b| a.problem == b.problem) {
            // Rotate by the problem's index, so that the larger parts do not all go to the same shards.
            let part = (self.number - 1 + problem[0].problem) % self.count;
            let cut =
                |part: usize| part * (problem.len() / self.count) + part.min(problem.len() % self.count);
            selected.extend(&problem[cut(part)..cut(part + 1)]);
        }
        selected
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parse = |(number, count): (&str, &str)| {
            Some(Self { number: number.trim().parse().ok()?, count: count.trim().parse().ok()? })
        };
        text.split_once('/')
            .and_then(parse)
            .filter(|shard| (1..=shard.count).contains(&shard.number) && shard.count <= MAX_SHARDS)
            .ok_or_else(|| format!("write I/N with 1 ≤ I ≤ N ≤ {MAX_SHARDS}, like 2/8"))
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}/{}", self.number, self.count)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    const PROBLEMS: usize = 3;

    /// The shard of each contestant and problem.
    fn divide(contestants: usize, count: usize) -> BTreeMap<(String, usize), usize> {
        let submission = |index| Submission {
            contestant: format!("team-{}", index / PROBLEMS),
            problem: index % PROBLEMS,
            stamp: None,
            readings: Vec::new(),
        };
        let submissions: Vec<_> = (0..contestants * PROBLEMS).map(submission).collect();
        let mut shards = BTreeMap::new();
        for number in 1..=count {
            for taken in (Shard { number, count }).select(&submissions) {
                assert_eq!(shards.insert((taken.contestant.clone(), taken.problem), number), None);
            }
        }
        assert_eq!(shards.len(), submissions.len());
        shards
    }

    #[test]
    fn shards_cover_everything_once_are_even_and_barely_move() {
        for (contestants, count) in [(1, 1), (1, 4), (2, 7), (10, 3), (47, 4), (100, 8)] {
            let (before, after) = (divide(contestants, count), divide(contestants + 1, count));
            for (problem, number) in (0..PROBLEMS).flat_map(|p| (1..=count).map(move |n| (p, n))) {
                let size = before.iter().filter(|&(key, &shard)| key.1 == problem && shard == number).count();
                assert!((contestants / count..=contestants.div_ceil(count)).contains(&size));
            }
            let moved = before.iter().filter(|&(key, shard)| after[key] != *shard).count();
            assert!(moved <= PROBLEMS * (count - 1), "{moved} moved of {contestants} in {count}");
        }
    }

    #[test]
    fn shards_count_from_one() {
        assert_eq!("2/8".parse(), Ok(Shard { number: 2, count: 8 }));
        for bad in ["0/4", "5/4", "1/0", "1", "/", "-1/2", "1/2/3", "1/99999999999999999999"] {
            assert!(bad.parse::<Shard>().is_err(), "{bad}");
        }
    }
}
