//! One declaration of a problem's input gives its validation, edge cases, random cases and shrinking.
//!
//! `parse` turns the notation into a `form`, which every other part walks. Start with `form`, then `read`.
//!
//! | Job | Modules |
//! |---|---|
//! | What is declared | `form`, made of `expression`, `number` and `pattern` |
//! | Validating an input | `read` and `column`; `python` writes the same checks for an exported package |
//! | Which cases to generate | `plan` is the setter's table, and `cases` makes a recipe for each case |
//! | Drawing one input | `draw`, which asks `lookahead` whether a value leaves every `constraint` possible, by the intervals of `span` |
//! | Shrinking a failure | `shrink` |
//! | Finding untested bounds | `unreached` |
//!
//! Four words recur. A *group* is the variables of one item, such as `int x, y in 0..9`. A *repeat* is a
//! `repeat` or a list, and a *round* is one time through it. A *column* is a group's values in all the
//! rounds, where they depend on each other: `distinct`, `sorted` or `edge`.

mod cases;
mod column;
mod constraint;
mod draw;
mod expression;
mod form;
mod lookahead;
mod number;
mod parse;
mod pattern;
mod plan;
mod python;
mod read;
mod shrink;
mod span;
#[cfg(test)]
mod tests;
mod unreached;

pub use self::cases::{Cases, Generated};
use self::draw::{Failure, Recipe, Spread};
use self::form::Form;
use self::lookahead::Lookahead;
pub use self::plan::Plan;
use self::read::Event;

/// The form of a problem's input, with its subtasks.
#[derive(Debug, Clone)]
pub struct Declaration {
    form: Form,
}

/// A fault in the declaration itself.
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
#[derive(Debug, Clone)]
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
        let form = parse::form(input)?;
        check_possible(&form, None).map_err(Error::Impossible)?;
        Ok(Self { form })
    }

    pub fn add_subtask(&mut self, name: &str, condition: &str) -> Result<(), Error> {
        let mut form = self.form.clone();
        form.subtasks.push(name.to_owned());
        let subtask = self.form.subtasks.len();
        parse::condition(&mut form, Some(subtask), condition)
            .and_then(|()| check_possible(&form, Some(subtask)))
            .map_err(|cause| Error::Subtask { name: name.to_owned(), cause })?;
        self.form = form;
        Ok(())
    }

    /// The same declaration with one more `require`.
    pub fn narrowed(&self, condition: &str) -> Result<Self, String> {
        let mut form = self.form.clone();
        parse::condition(&mut form, None, condition)?;
        check_possible(&form, None).map(|()| Self { form })
    }

    /// Any whitespace separates the values.
    pub fn validate(&self, text: &str) -> Result<Valid, Invalid> {
        let inside = read::read(&self.form, text, &mut |_| {})?;
        let outside = self.form.subtasks.iter().zip(inside).filter(|(_, is_inside)| !is_inside);
        Ok(Valid { outside: outside.map(|(name, _)| name.clone()).collect() })
    }

    /// The same values on the declared lines, one space apart.
    pub fn tidy(&self, text: &str) -> Result<String, Invalid> {
        let mut tidied = String::with_capacity(text.len());
        read::read(&self.form, text, &mut |event| match event {
            Event::Value { token, .. } => push_token(&mut tidied, token),
            Event::LineEnd => tidied.push('\n'),
            _ => {}
        })?;
        Ok(tidied)
    }

    /// One of an endless stream of inputs. The first are tiny, so that a brute force can answer them.
    /// The rest favour the bounds and small sizes, and now and then are as large as they can be.
    pub fn draw(&self, seed: u64, number: u64) -> Result<String, Error> {
        const TINY: u64 = 64;
        const SIZES: [i128; 16] = [2, 4, 7, 12, 3, 5, 30, 8, 1, 4, 100, 6, 20, 3, 10, 1000];
        let (size, spread) = match number {
            ..TINY => ((number / 8 + 1).into(), Spread::Small),
            _ if number % 128 == 127 => (i128::MAX, Spread::Searching),
            _ => (SIZES[number as usize % SIZES.len()], Spread::Searching),
        };
        let recipe = Recipe { size, spread, ..Recipe::random(&self.form, seed, format!("stress-{number}")) };
        recipe.draw(&self.form).map_err(|cause| Error::Draw { name: recipe.name.clone(), cause })
    }

    /// Offers `test` ever simpler valid inputs. The last that it says fails is the smallest.
    ///
    /// `test` stops it by giving `None`. The result says whether it came to its own end.
    pub fn shrink(
        &self,
        text: &str,
        seed: u64,
        mut test: impl FnMut(&str) -> Option<bool>,
    ) -> Result<bool, Invalid> {
        shrink::shrink(&self.form, text, seed, &mut test)
    }

    /// A sentence for each declared bound that none of the valid inputs reaches.
    pub fn unreached_bounds(&self, inputs: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<String> {
        unreached::bounds(&self.form, inputs)
    }
}

fn check_possible(form: &Form, subtask: Option<usize>) -> Result<(), String> {
    Lookahead::new(form, constraint::all(form, subtask)).impossibility().map_or(Ok(()), Err)
}

/// Adds a value to the last line of an input.
fn push_token(text: &mut String, token: impl std::fmt::Display) {
    use std::fmt::Write as _;
    let gap = if text.is_empty() || text.ends_with('\n') { "" } else { " " };
    _ = write!(text, "{gap}{token}");
}
