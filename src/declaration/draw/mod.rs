//! Draws a valid input by a recipe.
//!
//! An attempt walks the form once and never goes back: `choose` gives single values, and `columns` those
//! that depend on other rounds. The text is then validated, and a failure starts another attempt.
//!
//! Users commit what this draws, and `judge gen --check` compares it, so the same recipe has to give
//! the same bytes in every release. Nothing here uses floating point or the order of a hash table.

mod bias;
mod choose;
mod columns;
mod graph;
mod random;

use self::bias::Bias;
use self::choose::Narrowed;
use self::random::Random;
use super::constraint::{self, Constraint};
use super::expression::{Expression, Operator};
use super::form::{Form, Step, Value, Variable};
use super::lookahead::{Lookahead, OpenRepeat, Progress};
use super::number::Number;
use super::plan::Aim;
use super::{Invalid, push_token, read};

/// The most numbers, letters and rows in one drawn input.
pub const MAX_INPUT: usize = 20_000_000;
/// Attempts stop at this many, or once the failed ones have taken [`MAX_WASTE`] steps.
const MAX_ATTEMPTS: usize = 200;
const MAX_WASTE: usize = 5_000_000;
const ATTEMPTS_AT_FULL_SIZE: usize = 6;

/// All that decides one input.
#[derive(Debug, Clone)]
pub struct Recipe {
    /// With the seed, it decides the random stream.
    pub name: String,
    pub seed: u64,
    pub subtask: Option<usize>,
    /// For each variable. One with no aim is drawn at random.
    pub aims: Vec<Option<Aim>>,
    /// How far above its lower bound a random count or length may be.
    pub size: i128,
    pub spread: Spread,
}

/// How the values with no aim are spread.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Spread {
    /// Single values are uniform, and each list has a bias.
    Even,
    /// Every variable has a bias, so that bounds and small values are common.
    Searching,
    /// Everything is near zero.
    Small,
}

/// Why a recipe gave no input.
#[derive(Debug, Clone, thiserror::Error)]
pub enum Failure {
    #[error("no values were found that meet all the bounds and conditions")]
    Stuck,
    #[error("it would be past the limit of {MAX_INPUT} values, letters and rows")]
    TooLarge,
    #[error("{0}")]
    Impossible(String),
    #[error("every attempt was invalid, the last at {0}")]
    Invalid(Invalid),
}

type Drawn<T> = Result<T, Failure>;

impl Recipe {
    pub fn random(form: &Form, seed: u64, name: String) -> Self {
        let aims = vec![None; form.variables.len()];
        Self { name, seed, subtask: None, aims, size: i128::MAX, spread: Spread::Even }
    }

    pub fn draw(&self, form: &Form) -> Drawn<String> {
        let mut drawing = Drawing::new(form, self);
        if let Some(cause) = drawing.lookahead.impossibility() {
            return Err(Failure::Impossible(cause));
        }
        let (mut failure, mut waste) = (Failure::Stuck, 0);
        for attempt in 0..MAX_ATTEMPTS {
            drawing.restart(attempt);
            failure = match drawing.steps(&form.steps, &mut []) {
                Err(failure) => failure,
                Ok(()) => match read::read(form, &drawing.text, &mut |_| {}) {
                    Ok(subtasks) if self.subtask.is_none_or(|subtask| subtasks[subtask]) => {
                        return Ok(drawing.text);
                    }
                    Ok(_) => Failure::Stuck,
                    Err(invalid) => Failure::Invalid(invalid),
                },
            };
            waste += drawing.spent + drawing.looks;
            if waste > MAX_WASTE && attempt > ATTEMPTS_AT_FULL_SIZE {
                break;
            }
        }
        Err(failure)
    }

    /// The form's own, and one for each aim at an exact value.
    fn constraints(&self, form: &Form) -> Vec<Constraint> {
        let mut constraints = constraint::all(form, self.subtask);
        for (at, (aim, variable)) in self.aims.iter().zip(&form.variables).enumerate() {
            let value = match aim {
                Some(Aim::Number(expression)) => expression.clone(),
                Some(Aim::Word(word)) => Expression::Constant(word.chars().count().into()),
                _ => continue,
            };
            let text =
                format!("have that {} in {}..{}", variable.spelling(), variable.low.text, variable.high.text);
            constraints.push(Constraint {
                test: Operator::Equal.of(Expression::Variable(at), value),
                scope: variable.scope.clone(),
                text,
            });
        }
        constraints
    }
}

struct Drawing<'a> {
    form: &'a Form,
    recipe: &'a Recipe,
    lookahead: Lookahead<'a>,
    random: Random,
    /// For each variable, whether it decides how long the input is.
    is_size: Vec<bool>,
    // The rest belongs to one attempt.
    is_retry: bool,
    size: i128,
    biases: Vec<Bias>,
    narrowed: Vec<Option<Narrowed>>,
    progress: Progress,
    text: String,
    /// Towards [`MAX_INPUT`].
    spent: usize,
    /// How often it has looked ahead. With `spent`, this counts towards [`MAX_WASTE`].
    looks: usize,
}

impl<'a> Drawing<'a> {
    fn new(form: &'a Form, recipe: &'a Recipe) -> Self {
        Self {
            form,
            recipe,
            lookahead: Lookahead::new(form, recipe.constraints(form)),
            random: Random::new(recipe.seed, &recipe.name),
            is_size: form.sizes(),
            is_retry: false,
            size: recipe.size,
            biases: Vec::new(),
            narrowed: Vec::new(),
            progress: Progress::start(form),
            text: String::new(),
            spent: 0,
            looks: 0,
        }
    }

    /// Later attempts are smaller, since a small input meets a hard condition by chance more often.
    fn restart(&mut self, attempt: usize) {
        const SMALLER: [i128; 10] = [1000, 100, 30, 10, 6, 4, 3, 2, 1, 0];
        if let Some(late) = attempt.checked_sub(ATTEMPTS_AT_FULL_SIZE) {
            self.size = self.recipe.size.min(SMALLER[late % SMALLER.len()]);
        }
        let has_aim = self.recipe.aims.iter().any(Option::is_some);
        let bias = |variable: &Variable| match self.recipe.spread {
            Spread::Even if has_aim || variable.scope.is_empty() => Bias::Uniform,
            Spread::Small if attempt < ATTEMPTS_AT_FULL_SIZE => Bias::Small,
            _ => Bias::any(&mut self.random),
        };
        self.biases = self.form.variables.iter().map(bias).collect();
        self.is_retry = attempt > 0;
        self.narrowed = vec![None; self.form.variables.len()];
        self.progress = Progress::start(self.form);
        self.text.clear();
        (self.spent, self.looks) = (0, 0);
    }

    /// `columns` has the values of each group in `steps` that spans rounds.
    fn steps(&mut self, steps: &[Step], columns: &mut [std::vec::IntoIter<Value>]) -> Drawn<()> {
        let mut columns = columns.iter_mut();
        for step in steps {
            match step {
                Step::Values(group) => {
                    let mut column = if group.spans_rounds() { columns.next() } else { None };
                    for &variable in &group.variables {
                        let value = column
                            .as_mut()
                            .and_then(Iterator::next)
                            .map_or_else(|| self.value(variable), Ok)?;
                        self.spend(1)?;
                        self.record(variable, value.number())?;
                        push_token(&mut self.text, value);
                    }
                }
                Step::Repeat(repeat) => self.repeat(*repeat)?,
                Step::LineEnd => self.text.push('\n'),
            }
        }
        Ok(())
    }

    fn repeat(&mut self, at: usize) -> Drawn<()> {
        let repeat = &self.form.repeats[at];
        let count = repeat.count.expression.value(&self.progress.known).ok_or(Failure::Stuck)?;
        let rounds = self.spend(count.floor())?;
        let first = self.form.first_variable_in(at).unwrap_or_default();
        let columns = repeat.columns().map(|group| self.column(group, rounds, first).map(Vec::into_iter));
        let mut columns = columns.collect::<Drawn<Vec<_>>>()?;
        let per_round = self.lookahead.per_round(&self.progress, at);
        let (depth, spent_before) = (self.progress.open.len(), self.spent);
        self.progress.open.push(OpenRepeat { repeat: at, remaining: rounds, per_round });
        self.narrowed[first..].fill(None);
        for round in 0..rounds {
            self.progress.open[depth].remaining -= 1;
            self.form.start_round(&mut self.progress.known, at);
            if let Some(index) = repeat.index {
                let start = self.form.variables[index].low.expression.value(&self.progress.known);
                self.record(index, start.ok_or(Failure::Stuck)?.plus(&round.into()))?;
            }
            self.steps(&repeat.steps, &mut columns)?;
            // With no sum to hold the later rounds back, the first few show where this is heading.
            if round == 3 && self.form.sums.is_empty() && (self.spent - spent_before) / 8 * rounds > MAX_INPUT
            {
                return Err(Failure::TooLarge);
            }
        }
        self.progress.open.pop();
        Ok(())
    }

    fn record(&mut self, variable: usize, number: Number) -> Drawn<()> {
        self.form.record(&mut self.progress.known, variable, number).ok_or(Failure::Stuck)
    }

    fn spend(&mut self, count: i128) -> Drawn<usize> {
        if count > (MAX_INPUT - self.spent) as i128 {
            return Err(Failure::TooLarge);
        }
        let count = usize::try_from(count).map_err(|_| Failure::Stuck)?;
        self.spent += count;
        Ok(count)
    }
}
