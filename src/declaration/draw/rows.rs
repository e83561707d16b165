//! Finds the rows of a column that meet its rules, one round at a time.

use super::bias::Choices;
use super::random::Random;
use crate::declaration::expression::{Env, Expression};
use crate::declaration::interval::Interval;
use crate::declaration::number::Number;
use crate::declaration::search::{self, Span};

/// After this many random rows in a row that are not accepted, the rest are taken in order.
const MAX_MISSES: usize = 30;

/// A value for each of a group's variables, in steps of the column's decimals.
pub type Row = Vec<i128>;
/// Takes a row into the column, unless it clashes with the rows before.
pub type Accept<'a> = dyn FnMut(&[i128]) -> bool + 'a;

/// Where in its allowed range a random value lies.
#[derive(Clone, Copy)]
pub enum Aim {
    Anywhere,
    Lowest,
    Highest,
    NearHighest,
}

#[derive(Clone)]
pub struct Rows<'a> {
    pub tests: Vec<Expression>,
    pub variables: &'a [usize],
    /// The repeat's index and its first value, if a test names it.
    pub index: Option<(usize, Number)>,
    pub choices: Choices,
    pub env: Env<Interval>,
    /// The last row that was taken in order.
    pub cursor: Option<Row>,
    /// How many more times the tests may be evaluated.
    pub work_left: usize,
}

impl Rows<'_> {
    pub fn start_round(&mut self, round: usize) {
        if let Some((index, first)) = &self.index {
            self.env.variables[*index] = Interval::at(first.plus(&round.into()));
        }
    }

    /// Each variable's whole range.
    pub fn everywhere(&self) -> Vec<Span> {
        vec![self.choices.span(); self.variables.len()]
    }

    /// The first row that this round allows, if the next round allows only later ones.
    pub fn last_chance(&mut self, round: usize) -> Option<Row> {
        let spans = self.everywhere();
        let [now, next] = [round, round + 1].map(|round| {
            self.start_round(round);
            self.first_from(&spans, first_in(&spans))
        });
        if next > now { now } else { None }
    }

    /// Any row that is accepted: a random one while those are easy to find, and then the next in order.
    pub fn find(&mut self, random: &mut Random, accept: &mut Accept) -> Option<Row> {
        let spans = self.everywhere();
        let tries = if self.cursor.is_some() { 1 } else { MAX_MISSES };
        if let Some(row) =
            (0..tries).filter_map(|_| self.random(&spans, Aim::Anywhere, random)).find(|row| accept(row))
        {
            return Some(row);
        }
        let mut starts = self.cursor.take().into_iter().chain([first_in(&spans)]);
        self.cursor = starts.find_map(|start| self.scan(&spans, start, usize::MAX, accept));
        self.cursor.clone()
    }

    /// As [`Self::find`], but within `spans` and giving up soon.
    pub fn find_in(
        &mut self,
        spans: &[Span],
        aim: Aim,
        random: &mut Random,
        accept: &mut Accept,
    ) -> Option<Row> {
        for aim in [aim, Aim::Anywhere, Aim::Anywhere, Aim::Anywhere] {
            let row = self.random(spans, aim, random)?;
            if accept(&row) {
                return Some(row);
            }
        }
        self.scan(spans, first_in(spans), MAX_MISSES, accept)
    }

    fn random(&mut self, spans: &[Span], aim: Aim, random: &mut Random) -> Option<Row> {
        self.set_all(spans);
        let value = |(place, &span): (usize, &Span)| {
            let low = self.nearest(place, span, true)?;
            let high = if low == span.1 { low } else { self.nearest(place, (low, span.1), false)? };
            let wanted = match aim {
                Aim::Anywhere => random.between(low, high),
                Aim::Lowest => low,
                Aim::Highest => high,
                Aim::NearHighest => random.between(low.max(high - 2), high),
            };
            let value = if wanted == low || wanted == high {
                wanted
            } else if random.one_in(2) {
                self.nearest(place, (wanted, high), true)?
            } else {
                self.nearest(place, (low, wanted), false)?
            };
            self.set(place, (value, value));
            Some(value)
        };
        spans.iter().enumerate().map(value).collect()
    }

    /// Offers at most `most` allowed rows, in order from `start`.
    fn scan(&mut self, spans: &[Span], mut start: Row, most: usize, accept: &mut Accept) -> Option<Row> {
        for _ in 0..most {
            start = self.first_from(spans, start)?;
            if accept(&start) {
                return Some(start);
            }
            *start.last_mut()? += 1;
        }
        None
    }

    /// The first allowed row that is not before this one.
    fn first_from(&mut self, spans: &[Span], mut row: Row) -> Option<Row> {
        self.set_all(spans);
        let mut place = 0;
        while place < row.len() {
            let found = self.nearest(place, (row[place], spans[place].1), true);
            let value = match found {
                Some(value) => value,
                None => {
                    self.set(place, spans[place]);
                    place = place.checked_sub(1)?;
                    row[place] + 1
                }
            };
            if value > row[place] {
                row.splice(place.., [value].into_iter().chain(first_in(&spans[place + 1..])));
            }
            if found.is_some() {
                self.set(place, (value, value));
                place += 1;
            }
        }
        Some(row)
    }

    /// The value nearest to one end of `span` that the tests allow, with the other variables as they are set.
    fn nearest(&mut self, place: usize, (low, high): Span, upwards: bool) -> Option<i128> {
        self.set(place, (low, high));
        let solutions =
            self.tests.iter().filter_map(|test| Interval::solving(test, self.variables[place], &self.env));
        let within = Choices { low, high, ..self.choices }.inside(solutions);
        search::nearest(within, upwards, |part| {
            self.set(place, part);
            self.work_left = self.work_left.saturating_sub(1);
            self.work_left > 0
                && self.tests.iter().all(|test| Interval::of(test, &self.env).high != Number::ZERO)
        })
    }

    fn set(&mut self, place: usize, span: Span) {
        self.env.variables[self.variables[place]] = self.choices.interval(span);
    }

    fn set_all(&mut self, spans: &[Span]) {
        spans.iter().enumerate().for_each(|(place, &span)| self.set(place, span));
    }
}

fn first_in(spans: &[Span]) -> Row {
    spans.iter().map(|span| span.0).collect()
}
