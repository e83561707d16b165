//! Looks ahead from a half-drawn input, to rule out values with which it could not be completed.
//!
//! It never rules out a value that could work. It may let through one that cannot, so whatever is
//! drawn is validated afterwards.

use super::constraint::Constraint;
use super::expression::{Env, Expression, Operator};
use super::interval::Interval;
use super::number::Number;
use super::search;
use super::spec::{Kind, Spec, Step, Value, Variable};

pub struct Lookahead<'a> {
    spec: &'a Spec,
    constraints: Vec<Constraint>,
    /// For each constraint, the last variable that can change it.
    last_variable: Vec<Option<usize>>,
    /// For each variable, the limits that constraints put on it directly.
    limits: Vec<Vec<Limit>>,
    /// For each variable that something ahead depends on, the earlier variables that matter there too.
    dependencies: Vec<Option<Vec<usize>>>,
    /// For each variable that is compared with its listed words, the range of those that it may be.
    choices: Vec<Option<Interval>>,
    /// The interval of each variable and sum, as of the last check.
    intervals: Env<Interval>,
}

/// A bound on one variable, from a constraint such as `l <= r`.
struct Limit {
    is_upper: bool,
    bound: Expression,
    constraint: usize,
}

/// How much of an input has been drawn.
pub struct Progress {
    pub env: Env,
    pub open: Vec<OpenRepeat>,
}

pub struct OpenRepeat {
    pub repeat: usize,
    /// Rounds after this one.
    pub remaining: usize,
    /// What any one round can add to each sum.
    pub per_round: Vec<Interval>,
}

/// What to assume while looking ahead.
#[derive(Clone, Default)]
pub struct Assumption {
    /// The variables before this one have their values.
    pub first_open: usize,
    /// An open variable, and the values that are being considered for it.
    pub pinned: Option<(usize, Interval)>,
    /// Which of its listed words the pinned variable is.
    pub choice: Option<usize>,
    /// Whether each round to come adds as much to a sum as this one.
    pub rounds_alike: bool,
}

/// What cannot be met.
pub enum Conflict {
    Constraint(usize),
    Bounds(usize),
}

impl Progress {
    pub fn start(spec: &Spec) -> Self {
        Self { env: spec.empty_env(), open: Vec::new() }
    }

    fn is_open(&self, repeat: usize) -> bool {
        self.open.iter().any(|open| open.repeat == repeat)
    }
}

impl<'a> Lookahead<'a> {
    pub fn new(spec: &'a Spec, constraints: Vec<Constraint>) -> Self {
        let named = |test: &Expression| spec.named_in(test);
        // Each list names variables that constrain each other.
        let mut related: Vec<Vec<usize>> =
            constraints.iter().map(|constraint| named(&constraint.test)).collect();
        let last_variable = related.iter().map(|group| group.iter().copied().max()).collect();
        let bounds = |variable: &Variable| {
            [named(&variable.low.expression), named(&variable.high.expression)].concat()
        };
        related.extend(spec.variables.iter().map(bounds));
        let dependencies = (0..spec.variables.len()).map(|at| {
            let mut earlier: Vec<usize> =
                related.iter().flatten().copied().filter(|&other| other < at).collect();
            earlier.sort_unstable();
            earlier.dedup();
            related.iter().any(|group| group.contains(&at)).then_some(earlier)
        });
        Self {
            spec,
            last_variable,
            limits: (0..spec.variables.len()).map(|variable| limits(spec, &constraints, variable)).collect(),
            dependencies: dependencies.collect(),
            choices: (0..spec.variables.len())
                .map(|variable| choices(spec, &constraints, variable))
                .collect(),
            intervals: spec.empty_env().map(|zero| Interval::at(zero.clone())),
            constraints,
        }
    }

    /// The earlier variables that decide which values it may take. `None` if any value within its bounds will do.
    pub fn dependencies(&self, variable: usize) -> Option<&[usize]> {
        self.dependencies[variable].as_deref()
    }

    /// Whether anything depends on which of its listed words a variable is.
    pub fn compares_word(&self, variable: usize) -> bool {
        self.choices[variable].is_some()
    }

    /// How far the last check was from meeting what it broke, if that is a comparison.
    pub fn shortfall(&self, conflict: &Conflict) -> Option<Number> {
        let Conflict::Constraint(at) = conflict else { return None };
        Interval::shortfall(&self.constraints[*at].test, &self.intervals)
    }

    /// The greatest value of an integer or a length that cannot be ruled out.
    pub fn greatest(&mut self, variable: usize) -> Option<i128> {
        let start = Progress::start(self.spec);
        self.check(&start, &Assumption::default()).ok()?;
        let Interval { low, high } = &self.intervals.variables[variable];
        search::nearest((low.floor(), high.floor()), false, |(low, high)| {
            let pinned = Some((variable, Interval { low: Number::Small(low), high: Number::Small(high) }));
            self.check(&start, &Assumption { pinned, ..Assumption::default() }).is_ok()
        })
    }

    /// Why no input can exist, if interval arithmetic proves that.
    pub fn why_impossible(&mut self) -> Option<String> {
        Some(match self.check(&Progress::start(self.spec), &Assumption::default()).err()? {
            Conflict::Constraint(constraint) => format!("no input can {}", self.constraints[constraint].text),
            Conflict::Bounds(variable) => {
                let variable = &self.spec.variables[variable];
                format!("no value of {} lies in {}", variable.spelling(), variable.range())
            }
        })
    }

    /// The fewest values, letters and rows that these steps can take, by the intervals of the last check.
    pub fn least_items(&self, steps: &[Step]) -> i128 {
        let least = |expression| Interval::of(expression, &self.intervals).low.floor().max(0);
        let of_variable = |&at: &usize| match self.spec.variables[at].kind {
            Kind::Word(_) => self.intervals.variables[at].low.floor().max(1),
            _ => 1,
        };
        let of_step = |step: &Step| match step {
            Step::Values(group) => group.variables.iter().map(of_variable).fold(0, i128::saturating_add),
            Step::Repeat(at) => {
                let repeat = &self.spec.repeats[*at];
                least(&repeat.count.expression)
                    .saturating_mul(self.least_items(&repeat.steps).saturating_add(1))
            }
            Step::LineEnd => 0,
        };
        steps.iter().map(of_step).fold(0, i128::saturating_add)
    }

    /// Whether the input might still be completed under the assumption.
    pub fn check(&mut self, progress: &Progress, assumed: &Assumption) -> Result<(), Conflict> {
        self.bound_variables(progress, assumed)?;
        self.bound_sums(progress, assumed);
        let is_broken = |(constraint, last_variable): (&Constraint, &Option<usize>)| {
            let is_ahead = last_variable.is_none_or(|last| last >= assumed.first_open)
                || !self.spec.sums.is_empty()
                    && constraint.scope.iter().all(|&repeat| progress.is_open(repeat));
            is_ahead
                && Interval::of(&constraint.test, &self.intervals).high == Number::ZERO
                && self.is_certain(&constraint.scope, progress)
        };
        self.constraints
            .iter()
            .zip(&self.last_variable)
            .position(is_broken)
            .map_or(Ok(()), |at| Err(Conflict::Constraint(at)))
    }

    /// For a repeat that is about to start: what one of its rounds can add to each sum.
    pub fn per_round(&mut self, progress: &Progress, repeat: usize) -> Vec<Interval> {
        let first = self.spec.first_variable_in(repeat);
        let Some(first_open) = first.filter(|_| !self.spec.sums.is_empty()) else { return Vec::new() };
        // Ignores a conflict, which shows again when the round is drawn.
        _ = self.bound_variables(progress, &Assumption { first_open, ..Assumption::default() });
        let depth = self.spec.repeats[repeat].scope.len() + 1;
        (0..self.spec.sums.len()).map(|sum| self.added_below(sum, depth)).collect()
    }

    fn bound_variables(&mut self, progress: &Progress, assumed: &Assumption) -> Result<(), Conflict> {
        for (at, variable) in self.spec.variables.iter().enumerate() {
            if let Some(possible) = &self.choices[at] {
                self.intervals.choices[at] = match (&assumed.pinned, assumed.choice) {
                    _ if at < assumed.first_open => Interval::at(progress.env.choices[at].clone()),
                    (Some((pinned, _)), Some(choice)) if *pinned == at => Interval::at(choice.into()),
                    _ => possible.clone(),
                };
            }
            self.intervals.variables[at] = match &assumed.pinned {
                _ if at < assumed.first_open => Interval::at(progress.env.variables[at].clone()),
                Some((pinned, interval)) if *pinned == at => interval.clone(),
                _ => match self.bound_variable(at, variable) {
                    Ok(interval) => interval,
                    Err(conflict) if self.is_certain(&variable.scope, progress) => return Err(conflict),
                    Err(_) => Interval::of(&variable.low.expression, &self.intervals),
                },
            };
        }
        Ok(())
    }

    fn bound_variable(&self, at: usize, variable: &Variable) -> Result<Interval, Conflict> {
        let mut low = Interval::of(&variable.low.expression, &self.intervals).low;
        let mut high = Interval::of(&variable.high.expression, &self.intervals).high;
        if matches!(variable.kind, Kind::Word(_)) {
            low = low.max(Number::ONE);
        }
        if low > high {
            return Err(Conflict::Bounds(at));
        }
        for limit in &self.limits[at] {
            let bound = Interval::of(&limit.bound, &self.intervals);
            (low, high) =
                if limit.is_upper { (low, high.min(bound.high)) } else { (low.max(bound.low), high) };
            if low > high {
                return Err(Conflict::Constraint(limit.constraint));
            }
        }
        Ok(Interval { low, high })
    }

    fn bound_sums(&mut self, progress: &Progress, assumed: &Assumption) {
        for (at, sum) in self.spec.sums.iter().enumerate() {
            let has_begun = sum.scope.iter().all(|&repeat| progress.is_open(repeat));
            let around = progress.open.iter().zip(&self.spec.variables[sum.after].scope);
            let depth =
                around.take_while(|(open, repeat)| open.repeat == **repeat).count().max(sum.scope.len());
            let pending = if sum.after < assumed.first_open {
                Interval::at(Number::ZERO)
            } else {
                self.added_below(at, depth)
            };
            let mut total = pending.clone();
            if has_begun {
                total = total.apply(Operator::Plus, &Interval::at(progress.env.sums[at].clone()));
                for open in &progress.open[sum.scope.len()..depth] {
                    let round = if assumed.rounds_alike { &pending } else { &open.per_round[at] };
                    let rest = round.apply(Operator::Times, &Interval::at(open.remaining.into()));
                    total = total.apply(Operator::Plus, &rest);
                }
            }
            self.intervals.sums[at] = total;
        }
    }

    /// What the repeats around a sum's term add to it, leaving out the `depth` outermost.
    fn added_below(&self, sum: usize, depth: usize) -> Interval {
        let sum = &self.spec.sums[sum];
        let repeats = self.spec.variables[sum.after].scope.iter().skip(depth);
        repeats.fold(Interval::of(&sum.term, &self.intervals), |added, &repeat| {
            added.apply(Operator::Times, &self.count(repeat))
        })
    }

    /// Whether each of these repeats has a round, now or for certain later.
    fn is_certain(&self, scope: &[usize], progress: &Progress) -> bool {
        scope.iter().all(|&repeat| progress.is_open(repeat) || self.count(repeat).low >= Number::ONE)
    }

    fn count(&self, repeat: usize) -> Interval {
        Interval::of(&self.spec.repeats[repeat].count.expression, &self.intervals)
    }
}

/// From the first to the last of a variable's words that the constraints on it alone allow. `None` if no
/// constraint compares it with a word.
fn choices(spec: &Spec, constraints: &[Constraint], at: usize) -> Option<Interval> {
    let variable = &spec.variables[at];
    let last = variable.words().len().checked_sub(1)?;
    let compares = |test: &Expression| {
        test.compares_word(at) || test.sums().iter().any(|&sum| spec.sums[sum].term.compares_word(at))
    };
    constraints.iter().find(|constraint| compares(&constraint.test))?;
    let own = Vec::from_iter(constraints.iter().filter(|Constraint { test, scope, .. }| {
        variable.scope.starts_with(scope)
            && test.sums().is_empty()
            && test.variables().iter().all(|&other| other == at)
    }));
    let mut env = spec.empty_env();
    let mut is_allowed = |word: &String| {
        spec.assign(&mut env, at, &Value::Word(word.clone()));
        own.iter().all(|constraint| constraint.test.holds(&env))
    };
    let low = variable.words().iter().position(&mut is_allowed).unwrap_or(0);
    let high = variable.words().iter().rposition(is_allowed).unwrap_or(last);
    Some(Interval { low: low.into(), high: high.into() })
}

/// The bounds on a variable from the constraints that compare it directly with earlier ones.
fn limits(spec: &Spec, constraints: &[Constraint], variable: usize) -> Vec<Limit> {
    let mut limits = Vec::new();
    let scope = &spec.variables[variable].scope;
    for (at, constraint) in
        constraints.iter().enumerate().filter(|(_, other)| scope.starts_with(&other.scope))
    {
        let Expression::Binary(operator, left, right) = &constraint.test else { continue };
        if !matches!(operator, Operator::AtMost | Operator::Less | Operator::Equal) {
            continue;
        }
        for (own, bound, is_left) in [(left, right, true), (right, left, false)] {
            let is_earlier =
                bound.sums().is_empty() && bound.variables().iter().all(|&other| other < variable);
            if **own == Expression::Variable(variable) && is_earlier {
                let sides = [true, false]
                    .into_iter()
                    .filter(|&upper| upper == is_left || *operator == Operator::Equal);
                limits.extend(sides.map(|is_upper| Limit {
                    is_upper,
                    bound: (**bound).clone(),
                    constraint: at,
                }));
            }
        }
    }
    limits
}
