//! Draws a whole column at once, since its rounds have to be distinct or sorted, or form a graph.

use foldhash::HashSet;

use super::bias::{Bias, Choices};
use super::graph::{self, Layout};
use super::random::LazyShuffle;
use super::{Drawn, Failure, Generator, Strategy};
use crate::declaration::lookahead::Assumption;
use crate::declaration::number::Number;
use crate::declaration::pattern::{Pattern, Shape};
use crate::declaration::plan::Target;
use crate::declaration::spec::{Group, Kind, Value};

/// Enough for the last free word among thousands to turn up, yet a quick end if there is none.
const MAX_COLLISIONS: usize = 100_000;

impl Generator<'_> {
    /// The group's values in the order of the input. `first_open` is the repeat's first variable.
    pub(super) fn column(&mut self, group: &Group, rounds: usize, first_open: usize) -> Drawn<Vec<Value>> {
        let at = group.variables[0];
        if rounds == 0 {
            return Ok(Vec::new());
        }
        let mut choices = self.bounds(at)?;
        if group.graph.is_none() {
            for &variable in &group.variables {
                choices = self
                    .narrow(variable, choices, &Assumption { first_open, ..Assumption::default() })
                    .unwrap_or(choices);
            }
        }
        let mut units = match (&self.spec.variables[at].kind, group.graph) {
            (Kind::Word(pattern), _) => return self.words(group, rounds, pattern, choices),
            (_, Some(graph)) => {
                let layout = match self.params.targets[at] {
                    Some(Target::Min) => Layout::Path,
                    Some(Target::Max) => Layout::Star,
                    // A condition such as `u < v` is the likeliest reason for another attempt.
                    _ => Layout::Random { is_ordered: self.is_retry && self.random.one_in(2) },
                };
                let edges =
                    graph::draw(&mut self.random, graph, choices.high - choices.low + 1, rounds, layout);
                let ends = edges.ok_or(Failure::Stuck)?.into_iter().flatten();
                ends.map(|vertex| choices.low + i128::from(vertex)).collect()
            }
            _ if group.distinct => self.distinct(group, rounds, choices).ok_or(Failure::Stuck)?,
            _ => (0..rounds).map(|_| self.pick(at, choices)).collect(),
        };
        if group.sorted {
            units.sort_unstable();
        }
        Ok(units
            .into_iter()
            .map(|units| Value::Number(Number::from_units(units, choices.decimals)))
            .collect())
    }

    /// Samples distinct rows as distinct integers, with one digit in `base` for each variable.
    fn distinct(&mut self, group: &Group, rounds: usize, choices: Choices) -> Option<Vec<i128>> {
        let (at, width) = (group.variables[0], group.variables.len() as u32);
        let (target, bias, count) = (&self.params.targets[at], self.biases[at], rounds as i128);
        let all = choices.high - choices.low + 1;
        let is_packed = target.is_some() || matches!(bias, Bias::Small | Bias::Large);
        let base = if is_packed { all.min(count + 2) } else { all }.min(1 << (120 / width).max(1));
        let rows = base.checked_pow(width).filter(|&rows| rows >= count)?;
        let is_high = target.as_ref().map_or(bias == Bias::Large, |target| *target == Target::Max);
        let least = if is_high { choices.high - base + 1 } else { choices.low };
        let mut rows: Vec<i128> = match target {
            Some(Target::Max) => (rows - count..rows).rev().collect(),
            Some(_) => (0..count).collect(),
            None => {
                let mut shuffle = LazyShuffle::new(rows, rounds);
                (0..count).map(|_| shuffle.take(&mut self.random)).collect::<Option<_>>()?
            }
        };
        if target.is_none() && bias == Bias::Extreme {
            rows.sort_unstable();
            if self.params.strategy != Strategy::Even && self.random.one_in(2) {
                rows.reverse();
            }
        }
        let digits = |row: i128| (0..width).rev().map(move |place| least + row / base.pow(place) % base);
        Some(rows.into_iter().flat_map(digits).collect())
    }

    fn words(
        &mut self,
        group: &Group,
        rounds: usize,
        pattern: &Pattern,
        lengths: Choices,
    ) -> Drawn<Vec<Value>> {
        let at = group.variables[0];
        let (mut words, mut seen) = (Vec::new(), HashSet::default());
        for _ in 0..rounds {
            let mut rows = (0..MAX_COLLISIONS).map(|collisions| {
                let word = |_| self.word(at, pattern, lengths, collisions);
                group.variables.iter().map(word).collect::<Drawn<Vec<String>>>()
            });
            let mut is_new =
                |row: &[String]| seen.insert(row.iter().map(|word| pattern.fold(word)).collect::<Vec<_>>());
            let row = rows.find(|row| !group.distinct || row.as_deref().map_or(true, &mut is_new));
            words.extend(row.ok_or(Failure::Stuck)??);
        }
        if group.sorted {
            words.sort_by_cached_key(|word| pattern.fold(word));
        }
        Ok(words.into_iter().map(Value::Word).collect())
    }

    /// Draws one word. The more duplicates there have been, the further it may deviate from its target.
    fn word(&mut self, at: usize, pattern: &Pattern, lengths: Choices, collisions: usize) -> Drawn<String> {
        let target = self.params.targets[at].as_ref().filter(|_| collisions == 0);
        match (target, &pattern.shape) {
            (Some(Target::Word(word)), _) => Ok(word.clone()),
            (_, Shape::OneOf(words)) => Ok(self.random.pick(words).clone()),
            (_, Shape::Letters(alphabets)) => {
                let deviation = (collisions / 2) as i128;
                let wanted = self.pick(at, lengths);
                let length = self
                    .random
                    .between(lengths.low.max(wanted - deviation), lengths.high.min(wanted + deviation));
                let bias = if collisions == 0 { self.biases[at] } else { Bias::Uniform };
                self.letters(alphabets, length, target, bias)
            }
        }
    }
}
