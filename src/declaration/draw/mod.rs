//! Draws one valid input from its [`Params`].
//!
//! An attempt walks the spec once and never goes back: `choose` gives single values, and `columns` those
//! that depend on other rounds. The text is then validated, and a failure starts another attempt.
//!
//! Users commit what this draws, and `judge gen --check` compares it, so the same parameters have to give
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
use super::lookahead::{Lookahead, OpenRepeat, Progress};
use super::number::Number;
use super::plan::Target;
use super::spec::{Spec, Step, Value, Variable};
use super::{Invalid, push_token, read};

/// The most numbers, letters and rows in one drawn input.
pub const MAX_INPUT_ITEMS: usize = 20_000_000;
/// Attempts stop at this many, or once the failed ones have taken [`MAX_WASTED_STEPS`] steps.
const MAX_ATTEMPTS: usize = 200;
const MAX_WASTED_STEPS: usize = 5_000_000;
const ATTEMPTS_AT_FULL_SIZE: usize = 6;

/// The parameters that fully determine one input.
#[derive(Debug, Clone)]
pub struct Params {
    /// With the seed, it decides the random stream.
    pub name: String,
    pub seed: u64,
    pub subtask: Option<usize>,
    /// For each variable. One with no target is drawn at random.
    pub targets: Vec<Option<Target>>,
    /// How far above its lower bound a random count or length may be.
    pub size: i128,
    pub strategy: Strategy,
}

/// How the values with no target are spread.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Strategy {
    /// Single values are uniform, and each list has a bias.
    Even,
    /// Every variable has a bias, so that bounds and small values are common.
    Biased,
    /// Everything is near zero.
    Small,
}

/// Why no input could be drawn.
#[derive(Debug, Clone, thiserror::Error)]
pub enum Failure {
    #[error("no values were found that meet all the bounds and conditions")]
    Stuck,
    #[error("it would be past the limit of {MAX_INPUT_ITEMS} values, letters and rows")]
    TooLarge,
    #[error("{0}")]
    Impossible(String),
    #[error("every attempt was invalid, the last at {0}")]
    Invalid(Invalid),
}

type Drawn<T> = Result<T, Failure>;

impl Params {
    pub fn random(spec: &Spec, seed: u64, name: String) -> Self {
        let targets = vec![None; spec.variables.len()];
        Self { name, seed, subtask: None, targets, size: i128::MAX, strategy: Strategy::Even }
    }

    pub fn draw(&self, spec: &Spec) -> Drawn<String> {
        let mut generator = Generator::new(spec, self);
        if let Some(cause) = generator.lookahead.why_impossible() {
            return Err(Failure::Impossible(cause));
        }
        if generator.lookahead.least_items(&spec.steps) > MAX_INPUT_ITEMS as i128 {
            return Err(Failure::TooLarge);
        }
        let (mut failure, mut waste) = (Failure::Stuck, 0);
        for attempt in 0..MAX_ATTEMPTS {
            generator.restart(attempt);
            failure = match generator.steps(&spec.steps, &mut []) {
                Err(failure) => failure,
                Ok(()) => match read::read(spec, &generator.text, &mut |_| {}) {
                    Ok(subtasks) if self.subtask.is_none_or(|subtask| subtasks[subtask]) => {
                        return Ok(generator.text);
                    }
                    Ok(_) => Failure::Stuck,
                    Err(invalid) => Failure::Invalid(invalid),
                },
            };
            waste += generator.spent + generator.checks;
            if waste > MAX_WASTED_STEPS && attempt > ATTEMPTS_AT_FULL_SIZE {
                break;
            }
        }
        Err(failure)
    }

    /// The spec's constraints, and one for each target that is an exact value.
    fn constraints(&self, spec: &Spec) -> Vec<Constraint> {
        let mut constraints = constraint::all(spec, self.subtask);
        for (at, (target, variable)) in self.targets.iter().zip(&spec.variables).enumerate() {
            let value = match target {
                Some(Target::Number(expression)) => expression.clone(),
                Some(Target::Word(word)) => Expression::Constant(word.chars().count().into()),
                _ => continue,
            };
            let text = format!("have that {} in {}", variable.spelling(), variable.range());
            constraints.push(Constraint {
                test: Operator::Equal.of(Expression::Variable(at), value),
                scope: variable.scope.clone(),
                text,
            });
        }
        constraints
    }
}

struct Generator<'a> {
    spec: &'a Spec,
    params: &'a Params,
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
    /// The items drawn, which count towards [`MAX_INPUT_ITEMS`].
    spent: usize,
    /// How often it has looked ahead. With `spent`, this counts towards [`MAX_WASTED_STEPS`].
    checks: usize,
}

impl<'a> Generator<'a> {
    fn new(spec: &'a Spec, params: &'a Params) -> Self {
        Self {
            spec,
            params,
            lookahead: Lookahead::new(spec, params.constraints(spec)),
            random: Random::new(params.seed, &params.name),
            is_size: spec.sizes(),
            is_retry: false,
            size: params.size,
            biases: Vec::new(),
            narrowed: Vec::new(),
            progress: Progress::start(spec),
            text: String::new(),
            spent: 0,
            checks: 0,
        }
    }

    /// Later attempts are smaller, since a small input meets a hard condition by chance more often.
    fn restart(&mut self, attempt: usize) {
        const SMALLER: [i128; 10] = [1000, 100, 30, 10, 6, 4, 3, 2, 1, 0];
        if let Some(late) = attempt.checked_sub(ATTEMPTS_AT_FULL_SIZE) {
            self.size = self.params.size.min(SMALLER[late % SMALLER.len()]);
        }
        let has_target = self.params.targets.iter().any(Option::is_some);
        let bias = |variable: &Variable| match self.params.strategy {
            Strategy::Even if has_target || variable.scope.is_empty() => Bias::Uniform,
            Strategy::Small if attempt < ATTEMPTS_AT_FULL_SIZE => Bias::Small,
            _ => Bias::any(&mut self.random),
        };
        self.biases = self.spec.variables.iter().map(bias).collect();
        self.is_retry = attempt > 0;
        self.narrowed = vec![None; self.spec.variables.len()];
        self.progress = Progress::start(self.spec);
        self.text.clear();
        (self.spent, self.checks) = (0, 0);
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
        let repeat = &self.spec.repeats[at];
        let count = repeat.count.expression.value(&self.progress.env).ok_or(Failure::Stuck)?;
        let rounds = self.spend(count.floor())?;
        let first = self.spec.first_variable_in(at).unwrap_or_default();
        let columns = repeat.columns().map(|group| self.column(group, rounds, first).map(Vec::into_iter));
        let mut columns = columns.collect::<Drawn<Vec<_>>>()?;
        let per_round = self.lookahead.per_round(&self.progress, at);
        let (depth, spent_before) = (self.progress.open.len(), self.spent);
        self.progress.open.push(OpenRepeat { repeat: at, remaining: rounds, per_round });
        self.narrowed[first..].fill(None);
        for round in 0..rounds {
            self.progress.open[depth].remaining -= 1;
            self.spec.start_round(&mut self.progress.env, at);
            if let Some(index) = repeat.index {
                let start = self.spec.variables[index].low.expression.value(&self.progress.env);
                self.record(index, start.ok_or(Failure::Stuck)?.plus(&round.into()))?;
            }
            self.steps(&repeat.steps, &mut columns)?;
            // Fails early if the first four rounds extrapolate past the limit and no sum restrains the later ones.
            if round == 3
                && self.spec.sums.is_empty()
                && (self.spent - spent_before) / 8 * rounds > MAX_INPUT_ITEMS
            {
                return Err(Failure::TooLarge);
            }
        }
        self.progress.open.pop();
        Ok(())
    }

    fn record(&mut self, variable: usize, number: Number) -> Drawn<()> {
        self.spec.record(&mut self.progress.env, variable, number).ok_or(Failure::Stuck)
    }

    fn spend(&mut self, count: i128) -> Drawn<usize> {
        if count > (MAX_INPUT_ITEMS - self.spent) as i128 {
            return Err(Failure::TooLarge);
        }
        let count = usize::try_from(count).map_err(|_| Failure::Stuck)?;
        self.spent += count;
        Ok(count)
    }
}
