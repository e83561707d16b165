//! Numbers, letters and choices of words as integers, so that one set of passes simplifies them all.

use bigdecimal::RoundingMode;

use super::input::Cell;
use crate::declaration::number::Number;
use crate::declaration::parse::MAX_DECIMALS;
use crate::declaration::pattern::{Shape, by_position};
use crate::declaration::spec::{Kind, Value};

/// A number, one letter of a word, or a word from a list.
#[derive(Clone, Copy)]
pub struct Slot {
    pub cell: usize,
    /// Which of a word's letters it is.
    pub place: usize,
    /// A number in steps of 10^-`decimals`, or a position in the alphabet or the list.
    pub level: i128,
    pub decimals: u32,
    /// The allowed level that is nearest to zero.
    pub simplest: i128,
    /// How far a number is below its upper bound.
    pub room: i128,
}

/// Adds the slots of the cell with the index `at`.
pub fn add(slots: &mut Vec<Slot>, at: usize, cell: &Cell, kind: &Kind) {
    let choice = |place, position: Option<usize>| Slot {
        cell: at,
        place,
        level: position.unwrap_or(0) as i128,
        decimals: 0,
        simplest: 0,
        room: 0,
    };
    match (&cell.value, kind) {
        (Value::Word(word), Kind::Word(pattern)) => match &pattern.shape {
            Shape::OneOf(_) => slots.push(choice(0, pattern.choice(word))),
            Shape::Letters(alphabets) => {
                for (place, (letter, alphabet)) in word.chars().zip(by_position(alphabets)).enumerate() {
                    let in_any_case =
                        || alphabet.iter().position(|other| other.eq_ignore_ascii_case(&letter));
                    let exact = alphabet.iter().position(|&other| other == letter);
                    slots.push(choice(place, exact.or_else(in_any_case)));
                }
            }
        },
        (value, _) => {
            let number = value.number();
            let decimals = number.decimals().min(MAX_DECIMALS);
            let low = cell.low.to_units(decimals, RoundingMode::Ceiling);
            let high = cell.high.to_units(decimals, RoundingMode::Floor);
            let level = number.to_units(decimals, RoundingMode::Down);
            slots.push(Slot {
                cell: at,
                place: 0,
                level,
                decimals,
                simplest: high.min(0).max(low),
                room: high - level,
            });
        }
    }
}

/// The cell's value with some of its slots changed.
pub fn changed(cell: &Cell, kind: &Kind, slots: &[Slot]) -> Value {
    fn nearest<T: Clone>(choices: &[T], slot: &Slot) -> T {
        choices[slot.level.clamp(0, choices.len() as i128 - 1) as usize].clone()
    }
    let (Value::Word(word), Kind::Word(pattern)) = (&cell.value, kind) else {
        return Value::Number(Number::from_units(slots[0].level, slots[0].decimals));
    };
    Value::Word(match &pattern.shape {
        Shape::OneOf(words) => nearest(words, &slots[0]),
        Shape::Letters(alphabets) => {
            let mut letters: Vec<char> = word.chars().collect();
            for slot in slots {
                letters[slot.place] = nearest(&alphabets[slot.place.min(alphabets.len() - 1)], slot);
            }
            letters.into_iter().collect()
        }
    })
}

impl Slot {
    pub fn distance(&self) -> i128 {
        (self.level - self.simplest).abs()
    }

    pub fn at(self, level: i128) -> Self {
        Self { level, ..self }
    }

    /// Moved towards the simplest level, but not past it.
    pub fn lowered(self, steps: i128) -> Self {
        self.at(self.level - (self.level - self.simplest).signum() * steps.min(self.distance()))
    }

    /// Rounded down, if it has more decimals.
    pub fn shortened(self, decimals: u32) -> Self {
        let dropped = self.decimals.saturating_sub(decimals);
        Self { level: self.level.div_euclid(10_i128.pow(dropped)), decimals: self.decimals - dropped, ..self }
    }
}
