//! Writes an input out with a change, updating the counts, lengths and values that depend on it.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use super::input::{Cell, Input, Part};
use crate::declaration::expression::Env;
use crate::declaration::number::Number;
use crate::declaration::push_token;
use crate::declaration::spec::{Group, Kind, Spec, Value};

#[derive(Default)]
pub struct Edit {
    /// By cell.
    pub values: BTreeMap<usize, Value>,
    /// The rounds that a list keeps, in their new order.
    pub rounds: BTreeMap<usize, Vec<Range<usize>>>,
    pub cut: Option<Cut>,
}

/// The range removed when a count or a length is lowered. It is removed from everything that has that size,
/// so that parallel lists stay in step and a grid loses whole columns.
#[derive(Clone, Copy)]
pub struct Cut {
    /// The first position to remove, from 0.
    pub start: i128,
    pub length: i128,
    /// Set if values whose upper bound falls are positions, and so move down past the cut. It says
    /// how many of them come before the first round, as the root does in a list of parents.
    pub positions_from: Option<i128>,
}

impl Edit {
    /// `None` if something would have to grow. The text is not always valid.
    pub fn apply(self, spec: &Spec, input: &Input) -> Option<String> {
        let mut writer = Writer { spec, input, edit: self, env: spec.empty_env(), text: String::new() };
        writer.parts(0..input.parts.len())?;
        Some(writer.text)
    }

    /// Which of `have` items are removed, when only `keep` of them fit.
    pub fn gap(&self, have: usize, keep: usize) -> Range<usize> {
        let lost = have - keep;
        let start =
            self.cut.map_or(i128::MAX, |cut| cut.start.saturating_mul((lost as i128 / cut.length).max(1)));
        let start = start.min(keep as i128) as usize;
        start..start + lost
    }

    pub fn shortened(&self, word: &str, keep: usize) -> Value {
        let have = word.chars().count();
        let gap = self.gap(have, keep.min(have));
        Value::Word(
            word.chars().enumerate().filter(|(at, _)| !gap.contains(at)).map(|(_, letter)| letter).collect(),
        )
    }
}

struct Writer<'a> {
    spec: &'a Spec,
    input: &'a Input,
    edit: Edit,
    env: Env,
    text: String,
}

impl Writer<'_> {
    fn parts(&mut self, mut parts: Range<usize>) -> Option<()> {
        while let Some(at) = parts.next() {
            match self.input.parts[at] {
                Part::Cell(cell) => self.cell(cell)?,
                Part::LineEnd => self.text.push('\n'),
                Part::List(list) => {
                    self.list(list)?;
                    parts.start = self.input.lists[list].end;
                }
            }
        }
        Some(())
    }

    fn list(&mut self, at: usize) -> Option<()> {
        let list = &self.input.lists[at];
        let repeat = &self.spec.repeats[list.repeat];
        let mut rounds = self.edit.rounds.remove(&at).unwrap_or_else(|| list.rounds.clone());
        let count = usize::try_from(repeat.count.expression.value(&self.env)?.small()?).ok();
        rounds.drain(self.edit.gap(rounds.len(), count.filter(|&count| count <= rounds.len())?));
        for group in repeat.columns().filter(|group| group.distinct && group.variables.len() == 1) {
            self.compress(group, &rounds);
        }
        for (number, round) in rounds.into_iter().enumerate() {
            if let Some(index) = repeat.index {
                let first = self.spec.variables[index].low.expression.value(&self.env)?;
                self.env.variables[index] = first.plus(&number.into());
            }
            self.parts(round)?;
        }
        Some(())
    }

    /// Pushes distinct integers below an upper bound that fell, in their order. A permutation stays one.
    fn compress(&mut self, group: &Group, rounds: &[Range<usize>]) -> Option<()> {
        let variable = &self.spec.variables[group.variables[0]];
        let high = variable.high.expression.value(&self.env)?;
        let cells = rounds.iter().map(|round| self.input.cell_of(group.variables[0], round));
        let mut cells: Vec<usize> = cells.collect::<Option<_>>()?;
        if matches!(variable.kind, Kind::Integer) && high < self.input.cells[*cells.first()?].high {
            cells.sort_by_key(|&cell| Reverse(&self.input.cells[cell].value));
            let mut above = high.floor() + 1;
            for cell in cells {
                above = self.input.cells[cell].whole().min(above - 1);
                self.edit.values.insert(cell, Value::Number(Number::Small(above)));
            }
        }
        Some(())
    }

    fn cell(&mut self, at: usize) -> Option<()> {
        let cell = &self.input.cells[at];
        let (low, high) = self.spec.variables[cell.variable].bounds(&self.env)?;
        let value = match self.edit.values.remove(&at).unwrap_or_else(|| self.moved(cell, &high)) {
            Value::Number(number) => Value::Number(number.min(high).max(low)),
            Value::Word(word) => self.edit.shortened(&word, usize::try_from(high.floor()).ok()?),
        };
        self.spec.assign(&mut self.env, cell.variable, &value);
        if !matches!(self.spec.variables[cell.variable].kind, Kind::Count) {
            push_token(&mut self.text, value);
        }
        Some(())
    }

    /// Shifts a value that is a position down past the cut. One inside the cut becomes the position before it.
    fn moved(&self, cell: &Cell, high: &Number) -> Value {
        let start = self.edit.cut.and_then(|cut| Some(cut.start + cut.positions_from?));
        match (start, &self.spec.variables[cell.variable].kind) {
            (Some(start), Kind::Integer) if *high < cell.high && cell.excess() >= start => {
                let fall = cell.high.minus(high).floor().min(cell.excess() - start + 1);
                Value::Number(Number::Small(cell.whole() - fall))
            }
            _ => cell.value.clone(),
        }
    }
}
