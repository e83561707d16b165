//! Draws one valid input from its [`Params`].
//!
//! An attempt walks the spec once and never goes back: `choose` gives single values, and `columns` those
//! that depend on other rounds. The text is then validated, and a failure starts another attempt. Where
//! that gives only tiny inputs or none, `fit` draws the columns to fit the rules, with `rows`.
//!
//! Users commit what this draws, and `judge gen --check` compares it, so the same parameters have to give
//! the same bytes in every release. Nothing here uses floating point or the order of a hash table.

mod bias;
mod choose;
mod columns;
mod fit;
mod graph;
mod random;
mod rows;

use self::bias::Bias;
use self::choose::Narrowed;
use self::random::Random;
use super::constraint::{self, Constraint};
use super::expression::{Expression, Operator};
use super::lookahead::{Lookahead, OpenRepeat, Progress};
use super::plan::Target;
use super::spec::{Form, Scope, Spec, Step, Value, Variable};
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
    /// The repeats that have to have a round. For an `if`, that is in every row.
    pub entered: Scope,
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

/// A drawn input.
pub struct Draft {
    pub text: String,
    /// Whether every attempt at the full size failed.
    pub is_reduced: bool,
}

impl Params {
    pub fn random(spec: &Spec, seed: u64, name: String) -> Self {
        let targets = vec![None; spec.variables.len()];
        Self {
            name,
            seed,
            subtask: None,
            targets,
            entered: Scope::new(),
            size: i128::MAX,
            strategy: Strategy::Even,
        }
    }

    pub fn draw(&self, spec: &Spec) -> Drawn<String> {
        self.draft(spec).map(|draft| draft.text)
    }

    pub fn draft(&self, spec: &Spec) -> Drawn<Draft> {
        let mut generator = Generator::new(spec, self);
        generator.check_possible()?;
        let (mut failure, mut waste) = (Failure::Stuck, 0);
        for attempt in 0..MAX_ATTEMPTS {
            let stream = generator.random.clone();
            generator.restart(attempt);
            failure = match generator.attempt() {
                Ok(text) => return Ok(Draft { text, is_reduced: attempt >= ATTEMPTS_AT_FULL_SIZE }),
                Err(failure) => failure,
            };
            waste += generator.spent + generator.checks;
            // An attempt that left nothing to chance would only be repeated.
            if waste > MAX_WASTED_STEPS && attempt > ATTEMPTS_AT_FULL_SIZE || generator.random == stream {
                break;
            }
        }
        Err(failure)
    }

    /// The spec's constraints, and one for each target that is an exact value.
    fn constraints(&self, spec: &Spec) -> Vec<Constraint> {
        let mut constraints = constraint::all(spec, self.subtask);
        constraints.extend(constraint::of_entering(spec, &self.entered));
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
    is_fitting: bool,
    /// For each variable, the size to come back to when an attempt at fitting had too many rounds.
    kept_sizes: Vec<Option<i128>>,
    // The rest belongs to one attempt.
    /// The innermost repeat that could not go on, and how many rounds it had.
    stalled: Option<(usize, usize)>,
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
            is_fitting: false,
            kept_sizes: vec![None; spec.variables.len()],
            stalled: None,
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
        (self.is_retry, self.stalled) = (attempt > 0, None);
        self.narrowed = vec![None; self.spec.variables.len()];
        self.progress = Progress::start(self.spec);
        self.text.clear();
        (self.spent, self.checks) = (0, 0);
    }

    /// Fails if intervals show that no attempt can succeed.
    fn check_possible(&mut self) -> Drawn<()> {
        if let Some(cause) = self.lookahead.why_impossible() {
            return Err(Failure::Impossible(cause));
        }
        if self.lookahead.least_items(&self.spec.steps) > MAX_INPUT_ITEMS as i128 {
            return Err(Failure::TooLarge);
        }
        Ok(())
    }

    fn attempt(&mut self) -> Drawn<String> {
        self.steps(&self.spec.steps, &mut [])?;
        let subtasks = read::read(self.spec, &self.text, &mut |_| {}).map_err(Failure::Invalid)?;
        let is_inside = self.params.subtask.is_none_or(|subtask| subtasks[subtask]);
        if is_inside { Ok(std::mem::take(&mut self.text)) } else { Err(Failure::Stuck) }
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
                        self.record(variable, &value)?;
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
        if let Form::UntilEof(variable) = repeat.form {
            let count = self.value(variable)?;
            self.record(variable, &count)?;
        }
        let count = repeat.count.expression.value(&self.progress.env).ok_or(Failure::Stuck)?;
        let rounds = self.spend(count.floor())?;
        let first = self.spec.first_variable_in(at).unwrap_or_default();
        let columns = repeat.columns().map(|group| {
            let fitted = self.fitted_column(at, group, rounds);
            fitted.unwrap_or_else(|| self.column(group, rounds, first)).map(Vec::into_iter)
        });
        let mut columns = columns.collect::<Drawn<Vec<_>>>()?;
        let per_round = self.lookahead.per_round(&self.progress, at);
        let (depth, spent_before) = (self.progress.open.len(), self.spent);
        self.progress.open.push(OpenRepeat { repeat: at, remaining: rounds, per_round });
        if repeat.form != Form::If {
            self.narrowed[first..].fill(None);
        }
        for round in 0..rounds {
            self.progress.open[depth].remaining -= 1;
            self.spec.start_round(&mut self.progress.env, at);
            if let Some(index) = repeat.index {
                let start = self.spec.variables[index].low.expression.value(&self.progress.env);
                self.record(index, &Value::Number(start.ok_or(Failure::Stuck)?.plus(&round.into())))?;
            }
            self.steps(&repeat.steps, &mut columns)
                .inspect_err(|_| self.stalled = self.stalled.or((round > 0).then_some((at, round))))?;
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

    fn record(&mut self, variable: usize, value: &Value) -> Drawn<()> {
        self.spec.record(&mut self.progress.env, variable, value).ok_or(Failure::Stuck)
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
