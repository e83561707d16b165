//! The parsed declaration of an input. Everything refers to variables, repeats and sums by index.

use super::expression::{Env, Expression, SourceExpr};
use super::number::Number;
use super::pattern::Pattern;

#[derive(Debug, Clone, Default)]
pub struct Spec {
    pub steps: Vec<Step>,
    /// In the order in which they are first read.
    pub variables: Vec<Variable>,
    pub repeats: Vec<Repeat>,
    pub sums: Vec<Sum>,
    pub rules: Vec<Rule>,
    /// The names of the subtasks that have a condition.
    pub subtasks: Vec<String>,
}

/// What comes next in the input.
#[derive(Debug, Clone)]
pub enum Step {
    Values(Group),
    Repeat(usize),
    LineEnd,
}

/// The enclosing repeats, outermost first.
pub type Scope = Vec<usize>;

#[derive(Debug, Clone)]
pub struct Variable {
    pub name: String,
    pub kind: Kind,
    /// Of a word, these bound its length.
    pub low: SourceExpr,
    pub high: SourceExpr,
    pub scope: Scope,
}

#[derive(Debug, Clone)]
pub enum Kind {
    Integer,
    Real {
        decimals: Option<u32>,
    },
    Word(Pattern),
    /// Counts the rounds of a repeat, and is not in the input.
    Index,
    /// The number of rounds of a repeat that runs to the end of the input. It is not in the input either.
    Count,
}

/// Variables declared together, with what holds of them across the rounds of the innermost repeat.
#[derive(Debug, Clone, Default)]
pub struct Group {
    pub variables: Vec<usize>,
    pub distinct: bool,
    pub sorted: bool,
    /// Set when the variables are the two ends of an edge.
    pub graph: Option<Graph>,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Graph {
    /// Connected, with one edge fewer than vertices.
    pub tree: bool,
    /// Ignoring directions.
    pub connected: bool,
    pub directed: bool,
    pub acyclic: bool,
    pub loops: bool,
    pub parallel: bool,
}

/// A `repeat`, a list or an `if`.
#[derive(Debug, Clone)]
pub struct Repeat {
    pub form: Form,
    pub count: SourceExpr,
    pub index: Option<usize>,
    pub steps: Vec<Step>,
    /// The repeats around it, not itself.
    pub scope: Scope,
}

/// How a reader knows a repeat's count.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// From the values before it.
    Counted,
    /// By reading to the end of the input. The count is this variable.
    UntilEof(usize),
    /// Its count is a condition, so it has one round or none.
    If,
}

/// A running total, which starts again with each round of the innermost repeat in `scope`.
#[derive(Debug, Clone)]
pub struct Sum {
    pub term: Expression,
    /// The term is added each time that this variable is read.
    pub after: usize,
    pub scope: Scope,
    pub text: String,
}

/// One conjunct of a `require` or of a subtask's condition.
#[derive(Debug, Clone)]
pub struct Rule {
    pub test: Expression,
    /// The whole condition that it is part of.
    pub text: String,
    pub check_at: CheckAt,
    /// `None` for a `require`.
    pub subtask: Option<usize>,
}

/// When a rule is tested.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CheckAt {
    After(usize),
    EndOfRound(usize),
    EndOfInput,
}

/// The value of one token of an input.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value {
    Number(Number),
    Word(String),
}

impl Spec {
    pub fn empty_env(&self) -> Env {
        let variables = vec![Number::ZERO; self.variables.len()];
        Env { choices: variables.clone(), variables, sums: vec![Number::ZERO; self.sums.len()] }
    }

    /// The latest variable of that name. Only an index's name can be used twice.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.variables.iter().rposition(|variable| variable.name == name)
    }

    pub fn first_variable_in(&self, repeat: usize) -> Option<usize> {
        self.variables.iter().position(|variable| variable.scope.contains(&repeat))
    }

    /// The names of a group's variables, such as `u v`.
    pub fn names(&self, group: &Group) -> String {
        Vec::from_iter(group.variables.iter().map(|&at| self.variables[at].name.as_str())).join(" ")
    }

    /// The columns of every repeat.
    pub fn columns(&self) -> impl Iterator<Item = &Group> {
        self.repeats.iter().flat_map(Repeat::columns)
    }

    /// The rules that hold for any input, or for one in a subtask.
    pub fn rules_in(&self, subtask: Option<usize>) -> impl Iterator<Item = &Rule> {
        self.rules.iter().filter(move |rule| rule.subtask.is_none() || rule.subtask == subtask)
    }

    /// The variables that can change an expression, also through the terms and counts of its sums.
    pub fn named_in(&self, expression: &Expression) -> Vec<usize> {
        let in_sums = expression.sums().into_iter().flat_map(|sum| {
            let sum = &self.sums[sum];
            let counts = self.variables[sum.after].scope.iter().map(|&at| &self.repeats[at].count.expression);
            counts.chain([&sum.term]).flat_map(Expression::variables)
        });
        in_sums.chain(expression.variables()).collect()
    }

    /// Gives a variable its value, and leaves the sums as they are.
    pub fn assign(&self, env: &mut Env, variable: usize, value: &Value) {
        env.variables[variable] = value.number();
        if let (Kind::Word(pattern), Value::Word(word)) = (&self.variables[variable].kind, value) {
            env.choices[variable] = pattern.choice(word).unwrap_or(0).into();
        }
    }

    /// Records a variable's value and adds to the sums over it. `None` if a term is undefined.
    pub fn record(&self, env: &mut Env, variable: usize, value: &Value) -> Option<()> {
        self.assign(env, variable, value);
        for (at, sum) in self.sums.iter().enumerate().filter(|(_, sum)| sum.after == variable) {
            env.sums[at] = env.sums[at].plus(&sum.term.value(env)?);
        }
        Some(())
    }

    /// For each variable, whether it decides how long an input is. Those are the lengths of words,
    /// the variables in counts and in the ranges of vertices, and those that bound them.
    pub fn sizes(&self) -> Vec<bool> {
        let mut is_size: Vec<bool> =
            self.variables.iter().map(|variable| matches!(variable.kind, Kind::Word(_))).collect();
        for variable in self.counting_variables() {
            is_size[variable] = true;
        }
        for (at, variable) in self.variables.iter().enumerate().rev() {
            for bounding in
                [&variable.low, &variable.high].iter().flat_map(|bound| bound.expression.variables())
            {
                is_size[bounding] |= is_size[at];
            }
        }
        is_size
    }

    /// The variables in counts and in the ranges of vertices.
    pub fn counting_variables(&self) -> impl Iterator<Item = usize> {
        self.repeats.iter().filter(|repeat| repeat.form != Form::If).flat_map(|repeat| {
            let graphs = repeat.columns().filter(|group| group.graph.is_some());
            let ranges = graphs.map(|group| &self.variables[group.variables[0]].high);
            ranges.chain([&repeat.count]).flat_map(|written| written.expression.variables())
        })
    }

    /// The variables in the counts of the repeats around a variable.
    pub fn counts_around(&self, variable: usize) -> Vec<usize> {
        let repeats = self.variables[variable].scope.iter().map(|&at| &self.repeats[at]);
        repeats
            .filter(|repeat| repeat.form != Form::If)
            .flat_map(|repeat| repeat.count.expression.variables())
            .collect()
    }

    /// Clears the sums that are taken over one round of this repeat.
    pub fn start_round(&self, env: &mut Env, repeat: usize) {
        for (total, sum) in env.sums.iter_mut().zip(&self.sums) {
            if sum.scope.last() == Some(&repeat) {
                *total = Number::ZERO;
            }
        }
    }
}

impl Variable {
    pub fn bounds(&self, env: &Env) -> Option<(Number, Number)> {
        self.low.expression.value(env).zip(self.high.expression.value(env))
    }

    /// The words that it is one of, if they are listed.
    pub fn words(&self) -> &[String] {
        if let Kind::Word(pattern) = &self.kind { pattern.words() } else { &[] }
    }

    /// Its bounds as they were written, such as `1..n`.
    pub fn range(&self) -> String {
        format!("{}..{}", self.low.text, self.high.text)
    }

    /// How an expression names it.
    pub fn spelling(&self) -> String {
        if matches!(self.kind, Kind::Word(_)) { format!("len({})", self.name) } else { self.name.clone() }
    }
}

impl Group {
    /// Whether a round's values depend on the other rounds'.
    pub fn spans_rounds(&self) -> bool {
        self.distinct || self.sorted || self.graph.is_some()
    }
}

impl Repeat {
    /// The groups directly in it that span its rounds.
    pub fn columns(&self) -> impl Iterator<Item = &Group> {
        self.steps.iter().filter_map(|step| match step {
            Step::Values(group) if group.spans_rounds() => Some(group),
            _ => None,
        })
    }
}

impl Value {
    /// Its value in an expression: the number, or the word's length.
    pub fn number(&self) -> Number {
        match self {
            Self::Number(number) => number.clone(),
            Self::Word(word) => word.chars().count().into(),
        }
    }
}

impl std::fmt::Display for Value {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Number(number) => number.fmt(formatter),
            Self::Word(word) => word.fmt(formatter),
        }
    }
}
