//! Draws an input whose columns are built to fit the rules, such as a tree in which `u == v/2`.
//!
//! An ordinary attempt draws a column without regard to the rules, and only tiny ones meet such a rule by chance.

use super::bias::{Bias, Choices};
use super::random::Random;
use super::rows::{Accept, Aim, Row, Rows};
use super::{Draft, Drawn, Failure, Generator, Params};
use crate::declaration::column::Column;
use crate::declaration::constraint::{self, Constraint};
use crate::declaration::expression::{Expression, Operator};
use crate::declaration::interval::Interval;
use crate::declaration::lookahead::Lookahead;
use crate::declaration::number::Number;
use crate::declaration::plan::Target;
use crate::declaration::spec::{Graph, Group, Kind, Spec, Value};

const MAX_ATTEMPTS: usize = 6;
/// How often a column's rules may be evaluated: for each of its rounds, and besides.
const WORK_PER_ROUND: usize = 500;
const WORK_BESIDES: usize = 100_000;

impl Params {
    /// The draft, or a fitted input if the draft failed or was reduced to a shorter one.
    pub fn mended(&self, spec: &Spec, draft: Drawn<Draft>) -> Drawn<String> {
        match draft {
            Ok(Draft { text, is_reduced: false }) => Ok(text),
            Ok(Draft { text, .. }) => {
                Ok(self.fit(spec).ok().filter(|fitted| fitted.len() > text.len()).unwrap_or(text))
            }
            Err(failure) => self.fit(spec).map_err(|_| failure),
        }
    }

    /// If a repeat runs out of rows, the next attempt has the same sizes but no more rounds than were found.
    pub fn fit(&self, spec: &Spec) -> Drawn<String> {
        let mut constraints = self.constraints(spec);
        constraints.extend(constraint::of_narrowed_columns(spec, self.subtask));
        let mut generator = Generator { is_fitting: true, ..Generator::new(spec, self) };
        for _ in 0..MAX_ATTEMPTS {
            generator.lookahead = Lookahead::new(spec, constraints.clone());
            generator.check_possible()?;
            generator.restart(0);
            if let Ok(text) = generator.attempt() {
                return Ok(text);
            }
            let Some((at, rounds)) = generator.stalled else { continue };
            let repeat = &spec.repeats[at];
            constraints.push(Constraint {
                test: Operator::AtMost.of(&repeat.count, rounds as i128),
                scope: repeat.scope.clone(),
                text: format!("have at most {rounds} rounds of `{}`", repeat.count.text),
            });
            for size in repeat.count.expression.variables().into_iter().chain(vertex_counts(spec, at)) {
                generator.kept_sizes[size] = generator.progress.env.variables[size].small();
            }
        }
        Err(Failure::Stuck)
    }
}

fn vertex_counts(spec: &Spec, repeat: usize) -> impl Iterator<Item = usize> {
    spec.repeats[repeat]
        .columns()
        .flat_map(|group| spec.variables[group.variables[0]].high.expression.variables())
}

impl<'a> Generator<'a> {
    /// A size in the upper half of its range. A number of tests that share a sum is often small instead, so
    /// that each test can be large.
    pub(super) fn fitted_size(&mut self, at: usize, choices: Choices) -> i128 {
        let (spec, Choices { low, high, .. }) = (self.spec, choices);
        if spec.sums.iter().any(|sum| self.is_size[sum.after] && spec.counts_around(sum.after).contains(&at))
        {
            return Bias::Magnitudes.pick(&mut self.random, choices, 0);
        }
        self.random.between(high - (high - low) / 2, high)
    }

    /// The group's values in the order of the input. `None` if there is no rule to fit them to.
    pub(super) fn fitted_column(
        &mut self,
        repeat: usize,
        group: &'a Group,
        rounds: usize,
    ) -> Option<Drawn<Vec<Value>>> {
        let rows = self.rows(repeat, group, rounds)?;
        let mut found = match group.graph {
            Some(graph) => edges(&rows, &mut self.random, graph, rounds),
            None => {
                let aim = match self.params.targets[group.variables[0]] {
                    Some(Target::Min) => Aim::Lowest,
                    Some(Target::Max) => Aim::Highest,
                    _ => Aim::Anywhere,
                };
                values(&rows, &mut self.random, group, rounds, aim)
            }
        };
        if found.len() < rounds {
            self.stalled = Some((repeat, found.len()));
            return Some(Err(Failure::Stuck));
        }
        if group.sorted {
            found.sort_unstable();
        } else if rows.index.is_none() {
            self.random.shuffle(&mut found);
        }
        let number = |units| Value::Number(Number::from_units(units, rows.choices.decimals));
        Some(Ok(found.into_iter().flatten().map(number).collect()))
    }

    /// The rules on a column of numbers that name nothing else of its rounds but the index.
    fn rows(&self, repeat: usize, group: &'a Group, rounds: usize) -> Option<Rows<'a>> {
        let (spec, env, first) = (self.spec, &self.progress.env, group.variables[0]);
        if !self.is_fitting || matches!(spec.variables[first].kind, Kind::Word(_)) {
            return None;
        }
        let index = spec.repeats[repeat].index;
        let is_own = |at: &usize| group.variables.contains(at);
        let is_known =
            |at: &usize| Some(*at) == index || *at < first && !spec.variables[*at].scope.contains(&repeat);
        let tests =
            Vec::from_iter(spec.rules_in(self.params.subtask).map(|rule| rule.test.clone()).filter(|test| {
                let named = test.variables();
                test.sums().is_empty()
                    && named.iter().any(is_own)
                    && named.iter().all(|at| is_own(at) || is_known(at))
            }));
        tests.first()?;
        let index = index.filter(|index| tests.iter().any(|test| test.variables().contains(index)));
        Some(Rows {
            tests,
            variables: &group.variables,
            index: index.and_then(|index| Some((index, spec.variables[index].low.expression.value(env)?))),
            choices: self.bounds(first).ok()?,
            env: env.map(|number| Interval::at(number.clone())),
            cursor: None,
            work_left: rounds * WORK_PER_ROUND + WORK_BESIDES,
        })
    }
}

/// Accepts the rows that keep the group's property.
fn keeping(group: Group, rounds: usize) -> impl FnMut(&[i128]) -> bool {
    let mut column = Column::new(&group, rounds);
    move |row| {
        let values = Vec::from_iter(row.iter().map(|&units| Value::Number(Number::Small(units))));
        column.add(&group, &values).is_ok()
    }
}

/// Rows in no order. The first is where it aims, so that an edge case reaches its bound.
fn values(rows: &Rows, random: &mut Random, group: &Group, rounds: usize, aim: Aim) -> Vec<Row> {
    // Under a rule such as `abs(p-i) <= 2`, a permutation has to use each value before it is out of reach.
    let mut attempt = |uses_up: bool| {
        let (mut rows, mut accept) =
            (rows.clone(), keeping(Group { sorted: false, ..group.clone() }, rounds));
        let row = |round| {
            let due = if uses_up { rows.last_chance(round).filter(|row| accept(row)) } else { None };
            rows.start_round(round);
            let aimed = || rows.find_in(&rows.everywhere(), aim, random, &mut accept);
            let found = if round == 0 { due.or_else(aimed) } else { due };
            found.or_else(|| rows.find(random, &mut accept))
        };
        Vec::from_iter((0..rounds).map_while(row))
    };
    let found = attempt(false);
    if found.len() < rounds && rows.index.is_some() {
        std::cmp::max_by_key(found, attempt(true), Vec::len)
    } else {
        found
    }
}

/// As many edges as it can find. They have no directed cycle if they all go up, or all down.
fn edges(rows: &Rows, random: &mut Random, graph: Graph, rounds: usize) -> Vec<Row> {
    let [from, to] = [0, 1].map(|place| Expression::Variable(rows.variables[place]));
    let mut directions = match graph.acyclic && !graph.tree {
        true => vec![Some(Operator::Less.of(from.clone(), to.clone())), Some(Operator::Less.of(to, from))],
        false => vec![None],
    };
    random.shuffle(&mut directions);
    let ascends = !random.one_in(4);
    let mut most = Vec::new();
    for (ascends, direction) in
        [ascends, !ascends].into_iter().flat_map(|it| directions.iter().map(move |to| (it, to)))
    {
        let mut rows = rows.clone();
        rows.tests.extend(direction.clone());
        let mut accept = keeping(Group { graph: Some(graph), ..Group::default() }, rounds);
        let in_tree = (rows.choices.high - rows.choices.low).min(rounds as i128) as usize;
        let has_tree = graph.connected || random.one_in(2);
        let mut found = forest(&mut rows, random, if has_tree { in_tree } else { 0 }, ascends, &mut accept);
        if !graph.connected || found.len() == in_tree {
            found.extend((found.len()..rounds).map_while(|round| {
                rows.start_round(round);
                rows.find(random, &mut accept)
            }));
        }
        if found.len() > most.len() {
            most = found;
        }
        if most.len() == rounds {
            break;
        }
    }
    most
}

/// Joins each vertex in turn to one that came before it. Failing that it joins it to any other, or adds any edge
/// that closes no cycle.
fn forest(
    rows: &mut Rows,
    random: &mut Random,
    count: usize,
    ascends: bool,
    accept: &mut Accept,
) -> Vec<Row> {
    let tree = Graph { tree: true, ..Graph::default() };
    let mut joins = keeping(Group { graph: Some(tree), ..Group::default() }, count);
    let mut accept = |row: &[i128]| joins(row) && accept(row);
    let aim = *random.pick(&[
        Aim::Anywhere,
        Aim::Anywhere,
        Aim::NearHighest,
        Aim::NearHighest,
        Aim::Highest,
        Aim::Lowest,
    ]);
    let (low, high) = rows.choices.span();
    let edge = |round: usize| {
        rows.start_round(round);
        let vertex = if ascends { low + 1 + round as i128 } else { high - 1 - round as i128 };
        let before = if ascends { (low, vertex - 1) } else { (vertex + 1, high) };
        let own = (vertex, vertex);
        let mut places = [[before, own], [own, before], [(low, high), own], [own, (low, high)]];
        if random.one_in(2) {
            places.iter_mut().for_each(|ends| ends.reverse());
        }
        let found = places.iter().find_map(|ends| rows.find_in(ends, aim, random, &mut accept));
        found.or_else(|| rows.find(random, &mut accept))
    };
    (0..count).map_while(edge).collect()
}
