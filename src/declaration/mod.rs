//! One declaration of a problem's input gives its validation, edge cases, random cases and shrinking.
//!
//! `parse` turns the notation into a `spec`, which every other part walks. Start with `spec`, then `read`.
//!
//! | Job | Modules |
//! |---|---|
//! | What is declared | `spec`, made of `expression`, `number` and `pattern` |
//! | Validating an input | `read` and `column`; `python` writes the same checks for an exported package |
//! | Which cases to generate | `plan` is the setter's table, and `cases` lists the cases |
//! | Drawing one input | `draw`, which asks `lookahead` whether a value leaves every `constraint` possible, by the intervals of `interval`, and finds one with `search` |
//! | Shrinking a failure | `shrink` |
//! | Finding weak test data | `unreached` for bounds, and `largest` for the sizes in each subtask |
//!
//! Four words recur. A *group* is the variables of one item, such as `int x, y in 0..9`. A *repeat* is a
//! `repeat`, a list or an `if`, and a *round* is one time through it. A *column* is a group's values in all
//! the rounds, where they depend on each other: `distinct`, `sorted` or `edge`.

mod cases;
mod column;
mod constraint;
mod draw;
mod expression;
mod interval;
mod largest;
mod lookahead;
mod number;
mod parse;
mod pattern;
mod plan;
mod python;
mod read;
mod search;
mod shrink;
mod spec;
#[cfg(test)]
mod tests;
mod unreached;

pub use self::cases::Cases;
use self::draw::{Failure, Params, Strategy};
use self::largest::Sizes;
use self::lookahead::Lookahead;
pub use self::plan::Plan;
use self::read::Event;
use self::spec::Spec;
use crate::base::key::{self, Key};

/// Each subtask is checked against a copy of all the others.
const MAX_SUBTASKS: usize = 1000;

/// The declared format of a problem's input, with its subtasks.
#[derive(Debug, Clone)]
pub struct Declaration {
    spec: Spec,
    /// A hash of all the text that it was made from.
    key: Key,
}

/// An error in the declaration itself.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("line {number} of `input`: {cause}")]
    Line { number: usize, cause: String },
    #[error("`input` declares nothing; write a line such as `int n in 1..100`")]
    Empty,
    #[error("the condition of subtask `{name}`: {cause}")]
    Subtask { name: String, cause: String },
    #[error("[generate]: {0}")]
    Plan(String),
    #[error("the bounds in `input` cannot be met: {0}")]
    Impossible(String),
    #[error(
        "cannot draw the case {name}: {cause}; move what you can from `require` into the bounds, or use a generator program"
    )]
    Draw { name: String, cause: Failure },
}

/// Where and why an input breaks the declaration.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("line {line}, column {column}: {cause}")]
pub struct Invalid {
    line: usize,
    column: usize,
    cause: String,
}

/// An input that fits the declaration.
#[derive(Debug, Clone, serde::Serialize, serde::Deserialize)]
pub struct Valid {
    /// The subtasks whose condition it breaks.
    outside: Vec<String>,
}

impl Valid {
    /// A subtask with no condition holds every input.
    pub fn is_in(&self, subtask: &str) -> bool {
        !self.outside.iter().any(|name| name == subtask)
    }
}

impl Declaration {
    pub fn parse(input: &str) -> Result<Self, Error> {
        let spec = parse::spec(input)?;
        check_possible(&spec, None).map_err(Error::Impossible)?;
        Ok(Self { spec, key: key::of("declaration", input) })
    }

    pub fn key(&self) -> Key {
        self.key
    }

    pub fn add_subtask(&mut self, name: &str, condition: &str) -> Result<(), Error> {
        if self.spec.subtasks.len() == MAX_SUBTASKS {
            let cause = format!("it is past the limit of {MAX_SUBTASKS} subtasks with a `where`");
            return Err(Error::Subtask { name: name.to_owned(), cause });
        }
        let mut spec = self.spec.clone();
        spec.subtasks.push(name.to_owned());
        let subtask = self.spec.subtasks.len();
        parse::condition(&mut spec, Some(subtask), condition)
            .and_then(|()| check_possible(&spec, Some(subtask)))
            .map_err(|cause| Error::Subtask { name: name.to_owned(), cause })?;
        *self = Self { spec, key: key::of("subtask", (self.key, name, condition)) };
        Ok(())
    }

    /// A subtask's `where`, as it was written.
    pub fn condition_of(&self, subtask: &str) -> Option<&str> {
        let subtask = self.spec.subtasks.iter().position(|name| name == subtask)?;
        self.spec.rules.iter().find(|rule| rule.subtask == Some(subtask)).map(|rule| &*rule.text)
    }

    /// The same declaration with one more `require`.
    pub fn narrowed(&self, condition: &str) -> Result<Self, String> {
        let mut spec = self.spec.clone();
        parse::condition(&mut spec, None, condition)?;
        check_possible(&spec, None).map(|()| Self { spec, key: key::of("narrowed", (self.key, condition)) })
    }

    /// Any whitespace separates the values.
    pub fn validate(&self, text: &str) -> Result<Valid, Invalid> {
        let inside = read::read(&self.spec, text, &mut |_| {})?;
        let outside = self.spec.subtasks.iter().zip(inside).filter(|(_, is_inside)| !is_inside);
        Ok(Valid { outside: outside.map(|(name, _)| name.clone()).collect() })
    }

    /// Reformats an input: the same values on the declared lines, one space apart.
    pub fn tidy(&self, text: &str) -> Result<String, Invalid> {
        let mut normalised = String::with_capacity(text.len());
        read::read(&self.spec, text, &mut |event| match event {
            Event::Value { token, .. } => push_token(&mut normalised, token),
            Event::LineEnd => normalised.push('\n'),
            _ => {}
        })?;
        Ok(normalised)
    }

    /// One of an endless stream of inputs. The first are tiny, so that a brute force can answer them.
    /// The rest favour the bounds and small sizes, and now and then are as large as they can be.
    pub fn draw(&self, seed: u64, number: u64) -> Result<String, Error> {
        const TINY: u64 = 64;
        const SIZES: [i128; 16] = [2, 4, 7, 12, 3, 5, 30, 8, 1, 4, 100, 6, 20, 3, 10, 1000];
        let (size, strategy) = match number {
            ..TINY => ((number / 8 + 1).into(), Strategy::Small),
            _ if number % 128 == 127 => (i128::MAX, Strategy::Biased),
            _ => (SIZES[number as usize % SIZES.len()], Strategy::Biased),
        };
        let params =
            Params { size, strategy, ..Params::random(&self.spec, seed, format!("stress-{number}")) };
        params
            .mended(&self.spec, params.draft(&self.spec))
            .map_err(|cause| Error::Draw { name: params.name.clone(), cause })
    }

    /// Calls `test` on ever simpler valid inputs. The last for which it returns true (fails) is the smallest.
    ///
    /// `test` stops the search by returning `None`. The result is false if the search was stopped early.
    pub fn shrink(
        &self,
        text: &str,
        seed: u64,
        mut test: impl FnMut(&str) -> Option<bool>,
    ) -> Result<bool, Invalid> {
        shrink::shrink(&self.spec, text, seed, &mut test)
    }

    /// A sentence for each declared bound that none of the valid inputs reaches.
    pub fn unreached_bounds(&self, inputs: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<String> {
        unreached::bounds(&self.spec, inputs)
    }

    /// A sentence for each subtask with a condition that has no case near the largest size that it allows.
    ///
    /// The inputs are numbered. Each counts in the subtasks whose condition it meets, if `holds` says so too.
    pub fn small_subtasks(
        &self,
        inputs: impl Iterator<Item = (usize, impl AsRef<str>)>,
        holds: impl Fn(&str, usize) -> bool,
    ) -> Vec<String> {
        let mut subtasks = Vec::from_iter((0..self.spec.subtasks.len()).map(|at| Sizes::new(&self.spec, at)));
        largest::measure(&self.spec, &mut subtasks, inputs, holds);
        subtasks.iter().filter_map(Sizes::warning).collect()
    }
}

fn check_possible(spec: &Spec, subtask: Option<usize>) -> Result<(), String> {
    Lookahead::new(spec, constraint::all(spec, subtask)).why_impossible().map_or(Ok(()), Err)
}

/// Adds a value to the last line of an input.
fn push_token(text: &mut String, token: impl std::fmt::Display) {
    use std::fmt::Write as _;
    let gap = if text.is_empty() || text.ends_with('\n') { "" } else { " " };
    _ = write!(text, "{gap}{token}");
}
