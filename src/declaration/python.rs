//! Writes a spec as a Python function, for the reader in `export/programs/declared.py`.

use super::Declaration;
use super::expression::{Expression, Operator};
use super::pattern::Shape;
use super::spec::{CheckAt, Form, Group, Kind, Spec, Step};

impl Declaration {
    /// Defines `validate(read, subtask)`. `flag` gives the `subtask` that asks for a subtask's condition.
    pub fn to_python(&self, flag: &dyn Fn(&str) -> String) -> String {
        let spec = &self.spec;
        let mut writer = Writer { spec, flag, code: String::new(), depth: 0 };
        writer.line("def validate(read: Reader, subtask: str | None) -> None:");
        writer.depth += 1;
        // Initialises the variables in repeats: a rule may name one that a repeat of no rounds never read.
        for at in (0..spec.variables.len()).filter(|&at| !spec.variables[at].scope.is_empty()) {
            let nothing = if writer.is_word(at) { r#""""# } else { "0" };
            writer.line(format!("{} = {nothing}", writer.name(at)));
        }
        (0..spec.sums.len()).for_each(|sum| writer.line(format!("sum{sum} = 0")));
        writer.steps(&spec.steps);
        writer.rules(CheckAt::EndOfInput);
        writer.code
    }
}

struct Writer<'a> {
    spec: &'a Spec,
    flag: &'a dyn Fn(&str) -> String,
    code: String,
    depth: usize,
}

impl Writer<'_> {
    fn line(&mut self, line: impl AsRef<str>) {
        self.code.extend([&"    ".repeat(self.depth), line.as_ref(), "\n"]);
    }

    fn steps(&mut self, steps: &[Step]) {
        for step in steps {
            match step {
                Step::Values(group) => self.group(group),
                Step::Repeat(repeat) => self.repeat(*repeat),
                Step::LineEnd => self.line("read.end_line()"),
            }
        }
    }

    fn repeat(&mut self, at: usize) {
        let spec = self.spec;
        let repeat = &spec.repeats[at];
        for group in repeat.columns() {
            let names = spec.names(group);
            let words = Vec::from_iter([&*names].into_iter().chain(properties(group)).map(quote));
            self.line(format!("{} = Column({})", column(group), words.join(", ")));
        }
        let count = self.value(&repeat.count.expression);
        self.line(match repeat.form {
            Form::Counted => format!("for round{at} in rounds({count}):"),
            Form::UntilEof(variable) => format!("for _ in read.rounds_to_end({}):", self.bounds(variable)[1]),
            Form::If => format!("if {count}:"),
        });
        self.depth += 1;
        for (sum, _) in spec.sums.iter().enumerate().filter(|(_, sum)| sum.scope.last() == Some(&at)) {
            self.line(format!("sum{sum} = 0"));
        }
        if let Some(index) = repeat.index {
            self.assign(index, &format!("{} + round{at}", self.value(&spec.variables[index].low.expression)));
        }
        self.steps(&repeat.steps);
        self.rules(CheckAt::EndOfRound(at));
        self.depth -= 1;
        if let Form::UntilEof(variable) = repeat.form {
            let [low, high] = self.bounds(variable);
            self.assign(variable, &format!("read.count({}, {low}, {high})", quote(&repeat.count.text)));
        }
        for group in repeat.columns() {
            let [low, high] = self.bounds(group.variables[0]);
            self.line(match group.graph {
                Some(_) => format!("{}.check_graph({high} - {low} + 1)", column(group)),
                None => format!("{}.check_values()", column(group)),
            });
        }
    }

    fn group(&mut self, group: &Group) {
        for &at in &group.variables {
            let variable = &self.spec.variables[at];
            let (method, more) = match &variable.kind {
                Kind::Integer | Kind::Index | Kind::Count => ("integer", String::new()),
                Kind::Real { decimals } => {
                    ("real", decimals.map(|most| format!(", decimals={most}")).unwrap_or_default())
                }
                Kind::Word(pattern) => {
                    let any_case = if pattern.any_case { ", any_case=True" } else { "" };
                    ("word", format!(", {}{any_case}", quote(&regex(&pattern.shape))))
                }
            };
            let [low, high] = self.bounds(at);
            self.assign(at, &format!("read.{method}({}, {low}, {high}{more})", quote(&variable.name)));
        }
        if group.spans_rounds() {
            let names = Vec::from_iter(group.variables.iter().map(|&at| self.name(at)));
            self.line(format!("{}.add({})", column(group), names.join(", ")));
        }
    }

    fn assign(&mut self, variable: usize, value: &str) {
        self.line(format!("{} = {value}", self.name(variable)));
        for (at, sum) in self.spec.sums.iter().enumerate().filter(|(_, sum)| sum.after == variable) {
            self.line(format!("sum{at} += {}", self.value(&sum.term)));
        }
        self.rules(CheckAt::After(variable));
    }

    fn rules(&mut self, check_at: CheckAt) {
        for rule in self.spec.rules.iter().filter(|rule| rule.check_at == check_at) {
            let only_in = |subtask: usize| {
                format!("subtask != {} or ", quote(&(self.flag)(&self.spec.subtasks[subtask])))
            };
            let only_in = rule.subtask.map(only_in).unwrap_or_default();
            self.line(format!("require({only_in}{}, {})", self.value(&rule.test), quote(&rule.text)));
        }
    }

    fn bounds(&self, at: usize) -> [String; 2] {
        let variable = &self.spec.variables[at];
        [&variable.low, &variable.high].map(|bound| self.value(&bound.expression))
    }

    fn value(&self, expression: &Expression) -> String {
        match expression {
            Expression::Constant(number) if number.decimals() > 0 => {
                format!(r#"Fraction("{number}")"#)
            }
            Expression::Constant(number) => number.to_string(),
            Expression::Variable(at) if self.is_word(*at) => format!("len({})", self.name(*at)),
            Expression::Variable(at) => self.name(*at),
            Expression::Choice(at) => {
                let Kind::Word(pattern) = &self.spec.variables[*at].kind else { return self.name(*at) };
                let words = Vec::from_iter(pattern.words().iter().map(|word| quote(&pattern.fold(word))));
                format!("[{}].index({})", words.join(", "), self.name(*at))
            }
            Expression::Sum(at) => format!("sum{at}"),
            Expression::Binary(operator, left, right) => {
                let (opening, between) = spelling(*operator);
                format!("{opening}({}{between}{})", self.value(left), self.value(right))
            }
        }
    }

    fn is_word(&self, at: usize) -> bool {
        matches!(self.spec.variables[at].kind, Kind::Word(_))
    }

    /// A variable's Python name. The index avoids Python's keywords, and an earlier index of the same name.
    fn name(&self, at: usize) -> String {
        format!("{}_{at}", self.spec.variables[at].name)
    }
}

/// The Python function name before the bracket, and the text between the operands.
fn spelling(operator: Operator) -> (&'static str, &'static str) {
    match operator {
        Operator::Plus => ("", " + "),
        Operator::Minus => ("", " - "),
        Operator::Times => ("", " * "),
        Operator::Divide => ("over", ", "),
        Operator::Remainder => ("remainder", ", "),
        Operator::Power => ("power", ", "),
        Operator::Min => ("min", ", "),
        Operator::Max => ("max", ", "),
        Operator::Distance => ("abs", " - "),
        Operator::Less => ("", " < "),
        Operator::AtMost => ("", " <= "),
        Operator::Equal => ("", " == "),
        Operator::Unequal => ("", " != "),
        Operator::And => ("", " and "),
        Operator::Or => ("", " or "),
    }
}

fn column(group: &Group) -> String {
    format!("column{}", group.variables[0])
}

fn properties<'a>(group: &Group) -> impl Iterator<Item = &'a str> + use<'a> {
    let graph = group.graph.unwrap_or_default();
    let all = [
        ("distinct", group.distinct),
        ("sorted", group.sorted),
        ("tree", graph.tree),
        ("connected", graph.connected),
        ("directed", graph.directed),
        ("acyclic", graph.acyclic),
        ("loops", graph.loops),
        ("parallel", graph.parallel),
    ];
    all.into_iter().filter_map(|(name, is_set)| is_set.then_some(name))
}

fn regex(shape: &Shape) -> String {
    let literal = |text: &str| regex_lite::escape(text);
    match shape {
        Shape::OneOf(words) => Vec::from_iter(words.iter().map(|word| literal(word))).join("|"),
        // The length is checked apart, so a word may end after any of its alphabets.
        Shape::Letters(alphabets) => alphabets.iter().rev().fold(String::new(), |rest, alphabet| {
            let class = format!("[{}]", literal(&String::from_iter(alphabet)));
            if rest.is_empty() { format!("{class}*") } else { format!("(?:{class}|$){rest}") }
        }),
    }
}

/// Quotes text as a Python string literal, which every JSON string is.
fn quote(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
