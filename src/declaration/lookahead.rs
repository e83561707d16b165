//! Looks ahead from a half-drawn input, to rule out values that the rest of it could not follow.
//!
//! It never rules out a value that could work. It may let through one that cannot, so whatever is
//! drawn is validated afterwards.

use super::constraint::Constraint;
use super::expression::{Expression, Known, Operator};
use super::form::{Form, Kind, Variable};
use super::number::Number;
use super::span::Span;

pub struct Lookahead<'a> {
    form: &'a Form,
    constraints: Vec<Constraint>,
    /// For each constraint, the last variable that can change it.
    settled_by: Vec<Option<usize>>,
    /// For each variable, the limits that constraints put on it directly.
    limits: Vec<Vec<Limit>>,
    /// For each variable that something ahead depends on, the earlier variables that matter there too.
    partners: Vec<Option<Vec<usize>>>,
    /// What each variable and sum can come to, as of the last look.
    spans: Known<Span>,
}

/// A bound on one variable, from a constraint such as `l <= r`.
struct Limit {
    is_upper: bool,
    bound: Expression,
    constraint: usize,
}

/// How far a drawing has come.
pub struct Progress {
    pub known: Known,
    pub open: Vec<OpenRepeat>,
}

pub struct OpenRepeat {
    pub repeat: usize,
    /// Rounds after this one.
    pub remaining: usize,
    /// What any one round can add to each sum.
    pub per_round: Vec<Span>,
}

/// What to suppose while looking ahead.
#[derive(Clone, Default)]
pub struct Guess {
    /// The variables before this one have their values.
    pub first_open: usize,
    /// An open variable, and the values that are being considered for it.
    pub pinned: Option<(usize, Span)>,
    /// Whether each round to come adds as much to a sum as this one.
    pub rounds_alike: bool,
}

/// What cannot be met.
pub enum Obstacle {
    Constraint(usize),
    Bounds(usize),
}

impl Progress {
    pub fn start(form: &Form) -> Self {
        Self { known: form.nothing_known(), open: Vec::new() }
    }

    fn is_open(&self, repeat: usize) -> bool {
        self.open.iter().any(|open| open.repeat == repeat)
    }
}

impl<'a> Lookahead<'a> {
    pub fn new(form: &'a Form, constraints: Vec<Constraint>) -> Self {
        let named = |test: &Expression| {
            let in_sums = test.sums().into_iter().flat_map(|sum| {
                let sum = &form.sums[sum];
                let counts =
                    form.variables[sum.after].scope.iter().map(|&at| &form.repeats[at].count.expression);
                counts.chain([&sum.term]).flat_map(Expression::variables)
            });
            in_sums.chain(test.variables()).collect::<Vec<usize>>()
        };
        // Each list names variables that bear on each other.
        let mut ties: Vec<Vec<usize>> =
            constraints.iter().map(|constraint| named(&constraint.test)).collect();
        let settled_by = ties.iter().map(|tie| tie.iter().copied().max()).collect();
        let bounds = |variable: &Variable| {
            [named(&variable.low.expression), named(&variable.high.expression)].concat()
        };
        ties.extend(form.variables.iter().map(bounds));
        let partners = (0..form.variables.len()).map(|at| {
            let mut earlier: Vec<usize> =
                ties.iter().flatten().copied().filter(|&other| other < at).collect();
            earlier.sort_unstable();
            earlier.dedup();
            ties.iter().any(|tie| tie.contains(&at)).then_some(earlier)
        });
        let zeros = |count| vec![Span::at(Number::ZERO); count];
        Self {
            form,
            settled_by,
            limits: (0..form.variables.len()).map(|variable| limits(form, &constraints, variable)).collect(),
            partners: partners.collect(),
            spans: Known { variables: zeros(form.variables.len()), sums: zeros(form.sums.len()) },
            constraints,
        }
    }

    /// The earlier variables that decide which values it may take. `None` if any value within the variable's bounds will do.
    pub fn partners(&self, variable: usize) -> Option<&[usize]> {
        self.partners[variable].as_deref()
    }

    /// Why there can be no input at all, if that is plain.
    pub fn impossibility(&mut self) -> Option<String> {
        Some(match self.look(&Progress::start(self.form), &Guess::default()).err()? {
            Obstacle::Constraint(constraint) => format!("no input can {}", self.constraints[constraint].text),
            Obstacle::Bounds(variable) => {
                let variable = &self.form.variables[variable];
                format!(
                    "no value of {} lies in {}..{}",
                    variable.spelling(),
                    variable.low.text,
                    variable.high.text
                )
            }
        })
    }

    /// Whether the input might still be finished, if the guess holds.
    pub fn look(&mut self, progress: &Progress, guess: &Guess) -> Result<(), Obstacle> {
        self.span_variables(progress, guess)?;
        self.span_sums(progress, guess);
        let is_broken = |(constraint, settled_by): (&Constraint, &Option<usize>)| {
            let is_ahead = settled_by.is_none_or(|last| last >= guess.first_open)
                || !self.form.sums.is_empty()
                    && constraint.scope.iter().all(|&repeat| progress.is_open(repeat));
            is_ahead
                && Span::of(&constraint.test, &self.spans).high == Number::ZERO
                && self.is_certain(&constraint.scope, progress)
        };
        self.constraints
            .iter()
            .zip(&self.settled_by)
            .position(is_broken)
            .map_or(Ok(()), |at| Err(Obstacle::Constraint(at)))
    }

    /// For a repeat that is about to start: what one of its rounds can add to each sum.
    pub fn per_round(&mut self, progress: &Progress, repeat: usize) -> Vec<Span> {
        let first = self.form.first_variable_in(repeat);
        let Some(first_open) = first.filter(|_| !self.form.sums.is_empty()) else { return Vec::new() };
        // An obstacle here shows again when the round is drawn.
        _ = self.span_variables(progress, &Guess { first_open, ..Guess::default() });
        let depth = self.form.repeats[repeat].scope.len() + 1;
        (0..self.form.sums.len()).map(|sum| self.added_below(sum, depth)).collect()
    }

    fn span_variables(&mut self, progress: &Progress, guess: &Guess) -> Result<(), Obstacle> {
        for (at, variable) in self.form.variables.iter().enumerate() {
            self.spans.variables[at] = match &guess.pinned {
                _ if at < guess.first_open => Span::at(progress.known.variables[at].clone()),
                Some((pinned, span)) if *pinned == at => span.clone(),
                _ => match self.span_variable(at, variable) {
                    Ok(span) => span,
                    Err(obstacle) if self.is_certain(&variable.scope, progress) => return Err(obstacle),
                    Err(_) => Span::of(&variable.low.expression, &self.spans),
                },
            };
        }
        Ok(())
    }

    fn span_variable(&self, at: usize, variable: &Variable) -> Result<Span, Obstacle> {
        let mut low = Span::of(&variable.low.expression, &self.spans).low;
        let mut high = Span::of(&variable.high.expression, &self.spans).high;
        if matches!(variable.kind, Kind::Word(_)) {
            low = low.max(Number::ONE);
        }
        if low > high {
            return Err(Obstacle::Bounds(at));
        }
        for limit in &self.limits[at] {
            let bound = Span::of(&limit.bound, &self.spans);
            (low, high) =
                if limit.is_upper { (low, high.min(bound.high)) } else { (low.max(bound.low), high) };
            if low > high {
                return Err(Obstacle::Constraint(limit.constraint));
            }
        }
        Ok(Span { low, high })
    }

    fn span_sums(&mut self, progress: &Progress, guess: &Guess) {
        for (at, sum) in self.form.sums.iter().enumerate() {
            let has_begun = sum.scope.iter().all(|&repeat| progress.is_open(repeat));
            let around = progress.open.iter().zip(&self.form.variables[sum.after].scope);
            let depth =
                around.take_while(|(open, repeat)| open.repeat == **repeat).count().max(sum.scope.len());
            let pending = if sum.after < guess.first_open {
                Span::at(Number::ZERO)
            } else {
                self.added_below(at, depth)
            };
            let mut total = pending.clone();
            if has_begun {
                total = total.apply(Operator::Plus, &Span::at(progress.known.sums[at].clone()));
                for open in &progress.open[sum.scope.len()..depth] {
                    let round = if guess.rounds_alike { &pending } else { &open.per_round[at] };
                    total = total.apply(
                        Operator::Plus,
                        &round.apply(Operator::Times, &Span::at(open.remaining.into())),
                    );
                }
            }
            self.spans.sums[at] = total;
        }
    }

    /// What the repeats around a sum's term add to it, leaving out the `depth` outermost.
    fn added_below(&self, sum: usize, depth: usize) -> Span {
        let sum = &self.form.sums[sum];
        let repeats = self.form.variables[sum.after].scope.iter().skip(depth);
        repeats.fold(Span::of(&sum.term, &self.spans), |added, &repeat| {
            added.apply(Operator::Times, &self.count(repeat))
        })
    }

    /// Whether each of these repeats has a round, now or for certain later.
    fn is_certain(&self, scope: &[usize], progress: &Progress) -> bool {
        scope.iter().all(|&repeat| progress.is_open(repeat) || self.count(repeat).low >= Number::ONE)
    }

    fn count(&self, repeat: usize) -> Span {
        Span::of(&self.form.repeats[repeat].count.expression, &self.spans)
    }
}

/// From the constraints that compare the variable itself with earlier ones.
fn limits(form: &Form, constraints: &[Constraint], variable: usize) -> Vec<Limit> {
    let mut limits = Vec::new();
    for (at, constraint) in constraints
        .iter()
        .enumerate()
        .filter(|(_, constraint)| form.variables[variable].scope.starts_with(&constraint.scope))
    {
        let Expression::Binary(
            operator @ (Operator::AtMost | Operator::Below | Operator::Equal),
            left,
            right,
        ) = &constraint.test
        else {
            continue;
        };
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
