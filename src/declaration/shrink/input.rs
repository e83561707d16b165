//! An input parsed into values and lists, and the order in which one input is simpler than another.

use std::ops::Range;

use super::slots::{self, Slot};
use crate::declaration::Invalid;
use crate::declaration::number::Number;
use crate::declaration::pattern::Shape;
use crate::declaration::read::{self, Event};
use crate::declaration::spec::{Form, Kind, Spec, Value};

#[derive(Default)]
pub struct Input {
    /// In the order of the text.
    pub parts: Vec<Part>,
    pub cells: Vec<Cell>,
    pub lists: Vec<List>,
    pub slots: Vec<Slot>,
    /// How many values and letters it has.
    pub weight: usize,
}

#[derive(Clone, Copy)]
pub enum Part {
    Cell(usize),
    /// The parts of its rounds follow.
    List(usize),
    LineEnd,
}

/// One value, with the bounds that it was read under.
pub struct Cell {
    pub variable: usize,
    pub value: Value,
    pub low: Number,
    pub high: Number,
    /// Its share of `Input::slots`.
    slots: Range<usize>,
}

/// One pass through a repeat.
pub struct List {
    pub repeat: usize,
    /// How many cells come before it.
    pub cells_before: usize,
    /// Ranges of `Input::parts`.
    pub rounds: Vec<Range<usize>>,
    /// The part that follows it.
    pub end: usize,
}

impl Input {
    pub fn read(spec: &Spec, is_size: &[bool], text: &str) -> Result<Self, Invalid> {
        let (mut input, mut open) = (Self::default(), Vec::new());
        read::read(spec, text, &mut |event| match event {
            Event::Value { variable, value, low, high, .. } => {
                let cell = Cell {
                    variable,
                    value: value.clone(),
                    low: low.clone(),
                    high: high.clone(),
                    slots: 0..0,
                };
                input.push(spec, cell, is_size[variable]);
            }
            Event::Count { variable, value, low, high } => {
                if let Some(cell) = input.cells.iter_mut().find(|cell| cell.variable == variable) {
                    (cell.value, cell.low, cell.high) = (value.clone(), low.clone(), high.clone());
                }
            }
            Event::LineEnd => input.parts.push(Part::LineEnd),
            Event::RepeatStart(repeat) => {
                // A count that is not written gets a cell where it would stand, so that it is cut like any other.
                if let Form::UntilEof(variable) = spec.repeats[repeat].form {
                    let (value, low, high) = (Value::Number(Number::ZERO), Number::ZERO, Number::ZERO);
                    input.push(spec, Cell { variable, value, low, high, slots: 0..0 }, true);
                }
                open.push(input.lists.len());
                input.parts.push(Part::List(input.lists.len()));
                let (cells_before, end) = (input.cells.len(), input.parts.len());
                input.lists.push(List { repeat, cells_before, rounds: Vec::new(), end });
            }
            Event::RoundEnd => {
                if let Some(list) = open.last().map(|&list| &mut input.lists[list]) {
                    list.rounds.push(list.end..input.parts.len());
                    list.end = input.parts.len();
                }
            }
            Event::RepeatEnd => _ = open.pop(),
            Event::Held(..) => {}
        })?;
        Ok(input)
    }

    fn push(&mut self, spec: &Spec, mut cell: Cell, is_size: bool) {
        let (kind, first) = (&spec.variables[cell.variable].kind, self.slots.len());
        if !is_size || matches!(kind, Kind::Word(_)) {
            slots::add(&mut self.slots, self.cells.len(), &cell, kind);
        }
        cell.slots = first..self.slots.len();
        self.weight += cell.slots.len().max(1);
        self.parts.push(Part::Cell(self.cells.len()));
        self.cells.push(cell);
    }

    /// The shorter is simpler. Of two as long, the first difference decides.
    pub fn is_simpler_than(&self, other: &Self) -> bool {
        let mut pairs = self.cells.iter().zip(&other.cells).filter(|(own, others)| own.value != others.value);
        let by_difference = || {
            let order = pairs.find_map(|(own, others)| {
                Some(self.complexity(own).cmp(&other.complexity(others))).filter(|order| order.is_ne())
            });
            order.unwrap_or(self.cells.len().cmp(&other.cells.len()))
        };
        self.weight.cmp(&other.weight).then_with(by_difference).is_lt()
    }

    /// Few decimals or letters count first, then being near zero or early in the alphabet.
    fn complexity(&self, cell: &Cell) -> (usize, Number, Vec<i128>) {
        match &cell.value {
            Value::Number(number) => {
                let size = Number::ZERO.minus(number).max(number.clone());
                (number.decimals() as usize, size, vec![(*number < Number::ZERO).into()])
            }
            Value::Word(_) => {
                let letters = &self.slots[cell.slots.clone()];
                (letters.len(), Number::ZERO, letters.iter().map(|slot| slot.level).collect())
            }
        }
    }

    /// The most that a count or a length is above its lower bound.
    pub fn extent(&self, is_size: &[bool]) -> i128 {
        let sizes = self.cells.iter().filter(|cell| is_size[cell.variable]);
        sizes.map(Cell::excess).max().unwrap_or(0).max(3)
    }

    /// The first cell of a variable among these parts.
    pub fn cell_of(&self, variable: usize, parts: &Range<usize>) -> Option<usize> {
        self.parts[parts.clone()].iter().find_map(|part| match part {
            Part::Cell(cell) if self.cells[*cell].variable == variable => Some(*cell),
            _ => None,
        })
    }
}

impl Cell {
    /// Its value as an integer; of a word, its length.
    pub fn whole(&self) -> i128 {
        self.value.number().floor()
    }

    /// How far it is above its lower bound.
    pub fn excess(&self) -> i128 {
        self.whole() - self.low.floor()
    }

    /// Whether lowering it makes the input shorter.
    pub fn can_be_cut(&self, spec: &Spec, is_size: &[bool]) -> bool {
        match &spec.variables[self.variable].kind {
            Kind::Word(pattern) => matches!(pattern.shape, Shape::Letters(_)),
            _ => is_size[self.variable],
        }
    }
}
