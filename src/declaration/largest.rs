//! Finds the subtasks that have no case near the largest size that their bounds allow.
//!
//! A *size* is a count, a number of vertices or the length of a word. A subtask needs each size at half of its
//! greatest value, in some case. The exceptions are for sizes that cannot, or need not, all be large.

use super::constraint::{self, Constraint};
use super::expression::{Expression, Operator};
use super::lookahead::Lookahead;
use super::number::Number;
use super::read::{self, Event};
use super::spec::{Form, Kind, Rule, Spec};

/// Under a bound on its sum that is reached, a size needs only one part in this many of its greatest value.
const PARTS_OF_A_SUM: i128 = 10;

/// How large one valid input is.
pub struct Measure {
    /// For each variable that it has, the greatest value.
    pub greatest: Vec<Option<i128>>,
    /// For each rule, whether it has a constant bound, of which the input uses half.
    half_used: Vec<bool>,
    /// For each subtask, whether the input meets its condition.
    subtasks: Vec<bool>,
}

impl Measure {
    pub fn of(spec: &Spec, text: &str) -> Option<Self> {
        let (mut greatest, mut half_used) = (vec![None; spec.variables.len()], vec![false; spec.rules.len()]);
        let is_size = spec.sizes();
        let subtasks = read::read(spec, text, &mut |event| match event {
            Event::Value { variable, value, .. } | Event::Count { variable, value, .. }
                if is_size[variable] =>
            {
                greatest[variable] = greatest[variable].max(Some(value.number().floor()));
            }
            Event::Held(rule, env) => {
                half_used[rule] |= bounded(&spec.rules[rule]).is_some_and(|(amount, bound)| {
                    amount.value(env).is_some_and(|it| it.plus(&it) >= *bound)
                });
            }
            _ => {}
        });
        Some(Self { subtasks: subtasks.ok()?, greatest, half_used })
    }
}

/// The sizes of one subtask, and how near its cases come to them.
#[derive(Clone)]
pub struct Sizes<'a> {
    spec: &'a Spec,
    subtask: usize,
    sizes: Vec<Size>,
    has_case: bool,
}

#[derive(Clone, Copy)]
pub struct Size {
    pub variable: usize,
    /// Intervals cannot rule it out, though no input may have it.
    allowed: i128,
    pub reached: Option<i128>,
    is_large: bool,
}

impl<'a> Sizes<'a> {
    pub fn new(spec: &'a Spec, subtask: usize) -> Self {
        let allowed = allowed(spec, subtask);
        let mut variables = Vec::from_iter(spec.counting_variables());
        for (at, word) in spec.variables.iter().enumerate().filter(|(_, it)| matches!(it.kind, Kind::Word(_)))
        {
            let is_exact = word.low.expression == word.high.expression;
            variables.extend(if is_exact { word.high.expression.variables() } else { vec![at] });
        }
        variables.sort_unstable();
        variables.dedup();
        // A number of tests need not be large, if the size of one test can be larger still.
        let is_outdone = |at: usize| {
            variables
                .iter()
                .any(|&inner| allowed[inner] >= allowed[at] && spec.counts_around(inner).contains(&at))
        };
        let sizes = variables.iter().filter(|&&at| !is_outdone(at)).filter_map(|&variable| {
            Some(Size { variable, allowed: allowed[variable]?, reached: None, is_large: false })
        });
        Self { spec, subtask, sizes: sizes.collect(), has_case: false }
    }

    /// Counts an input, if it meets the subtask's condition.
    pub fn add(&mut self, input: &Measure) {
        if !input.subtasks[self.subtask] {
            return;
        }
        self.has_case = true;
        let (spec, subtask) = (self.spec, self.subtask);
        for size in &mut self.sizes {
            let Some(value) = input.greatest[size.variable] else { continue };
            // Sizes that share a bound, as in `h*w <= 1000`, cannot all be large at once.
            let excuses = |(rule, is_half_used): (&Rule, &bool)| {
                let Some((amount, _)) = bounded(rule).filter(|_| *is_half_used) else { return false };
                let named = spec.named_in(amount);
                let is_summed = |&sum: &usize| spec.sums[sum].term == Expression::Variable(size.variable);
                rule.subtask.is_none_or(|own| own == subtask)
                    && named.contains(&size.variable)
                    && named.iter().any(|&other| other != size.variable && input.greatest[other].is_some())
                    && (value * PARTS_OF_A_SUM >= size.allowed || !amount.sums().iter().any(is_summed))
            };
            size.is_large |=
                value * 2 >= size.allowed || spec.rules.iter().zip(&input.half_used).any(excuses);
            size.reached = size.reached.max(Some(value));
        }
    }

    /// Whether more cases could change nothing.
    fn is_settled(&self) -> bool {
        self.sizes.iter().all(|size| size.is_large)
    }

    /// The sizes that are large in no case. One under an `if` counts only if a case has it, since the subtask may
    /// have no such rows.
    pub fn lacking(&self) -> impl Iterator<Item = Size> {
        self.sizes.iter().copied().filter(|size| {
            let mut around = self.spec.variables[size.variable].scope.iter();
            !size.is_large
                && (size.reached.is_some() || around.all(|&at| self.spec.repeats[at].form != Form::If))
        })
    }

    /// What to tell the setter. A subtask with no case at all has a warning of its own.
    pub fn warning(&self) -> Option<String> {
        let facts = Vec::from_iter(self.lacking().map(|Size { variable, allowed, reached, .. }| {
            let name = self.spec.variables[variable].spelling();
            format!("{name} is at most {} of the {allowed} allowed", reached.unwrap_or(0))
        }));
        (self.has_case && !facts.is_empty()).then(|| {
            format!(
                "subtask {} has no large case: {}; add one by hand or with a script, or bound the size in its `where`",
                self.spec.subtasks[self.subtask],
                facts.join(", and ")
            )
        })
    }
}

/// Counts each numbered input in the subtasks that hold it, and reads no more inputs than it takes.
pub fn measure(
    spec: &Spec,
    subtasks: &mut [Sizes],
    mut inputs: impl Iterator<Item = (usize, impl AsRef<str>)>,
    holds: impl Fn(&str, usize) -> bool,
) {
    while !subtasks.iter().all(Sizes::is_settled)
        && let Some((number, text)) = inputs.next()
    {
        let Some(input) = Measure::of(spec, text.as_ref()) else { continue };
        for sizes in subtasks.iter_mut().filter(|sizes| holds(&spec.subtasks[sizes.subtask], number)) {
            sizes.add(&input);
        }
    }
}

/// For each size, the greatest value that it can have in the subtask, as far as intervals show.
fn allowed(spec: &Spec, subtask: usize) -> Vec<Option<i128>> {
    let mut constraints = constraint::all(spec, Some(subtask));
    constraints.extend(constraint::of_narrowed_columns(spec, Some(subtask)));
    let mut allowed = vec![None; spec.variables.len()];
    for (at, (variable, is_size)) in spec.variables.iter().zip(spec.sizes()).enumerate() {
        if is_size && !matches!(variable.kind, Kind::Index) && variable.words().is_empty() {
            let entering = constraint::of_entering(spec, &variable.scope);
            allowed[at] = Lookahead::new(spec, [&constraints[..], &entering].concat()).greatest(at);
            constraints.extend(allowed[at].map(|most| Constraint {
                test: Operator::AtMost.of(Expression::Variable(at), most),
                scope: variable.scope.clone(),
                text: format!("have {} above {most}", variable.spelling()),
            }));
        }
    }
    // A condition on the edges, such as `u == 1`, may leave no more of them than there are vertices.
    let own_rules = spec.rules.iter().filter(|rule| rule.subtask == Some(subtask));
    let named = Vec::from_iter(own_rules.flat_map(|rule| rule.test.variables()));
    for repeat in &spec.repeats {
        let is_ruled = |ends: &[usize]| ends.iter().any(|end| named.contains(end));
        for group in repeat.columns().filter(|group| group.graph.is_some() && is_ruled(&group.variables)) {
            let [vertices] = spec.variables[group.variables[0]].high.expression.variables()[..] else {
                continue;
            };
            for count in repeat.count.expression.variables() {
                allowed[count] = allowed[count].min(allowed[vertices]);
            }
        }
    }
    allowed
}

/// The two sides of a rule that keeps an amount below a constant.
fn bounded(rule: &Rule) -> Option<(&Expression, &Number)> {
    match &rule.test {
        Expression::Binary(Operator::AtMost | Operator::Less, amount, bound) => {
            Some((amount, bound.constant()?))
        }
        _ => None,
    }
}
