//! Writes a form as a Python function, for the reader in `export/programs/declared.py`.

use super::Declaration;
use super::expression::{Expression, Operator};
use super::form::{Form, Group, Kind, Moment, Step};
use super::pattern::Shape;

impl Declaration {
    /// Defines `validate(read, subtask)`. `flag` gives the `subtask` that asks for a subtask's condition.
    pub fn to_python(&self, flag: &dyn Fn(&str) -> String) -> String {
        let form = &self.form;
        let mut writer = Writer { form, flag, code: String::new(), depth: 0 };
        writer.line("def validate(read: Reader, subtask: str | None) -> None:");
        writer.depth += 1;
        // A rule may name what a repeat of no rounds never read.
        for at in (0..form.variables.len()).filter(|&at| !form.variables[at].scope.is_empty()) {
            let nothing = if writer.is_word(at) { r#""""# } else { "0" };
            writer.line(format!("{} = {nothing}", writer.name(at)));
        }
        (0..form.sums.len()).for_each(|sum| writer.line(format!("sum{sum} = 0")));
        writer.steps(&form.steps);
        writer.rules(Moment::EndOfInput);
        writer.code
    }
}

struct Writer<'a> {
    form: &'a Form,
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
        let form = self.form;
        let repeat = &form.repeats[at];
        for group in repeat.columns() {
            let names = Vec::from_iter(group.variables.iter().map(|&at| form.variables[at].name.as_str()));
            let words = Vec::from_iter([&*names.join(" ")].into_iter().chain(promises(group)).map(quote));
            self.line(format!("{} = Column({})", column(group), words.join(", ")));
        }
        self.line(format!("for round{at} in rounds({}):", self.value(&repeat.count.expression)));
        self.depth += 1;
        for (sum, _) in form.sums.iter().enumerate().filter(|(_, sum)| sum.scope.last() == Some(&at)) {
            self.line(format!("sum{sum} = 0"));
        }
        if let Some(index) = repeat.index {
            self.assign(index, &format!("{} + round{at}", self.value(&form.variables[index].low.expression)));
        }
        self.steps(&repeat.steps);
        self.rules(Moment::EndOfRound(at));
        self.depth -= 1;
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
            let variable = &self.form.variables[at];
            let (method, more) = match &variable.kind {
                Kind::Integer | Kind::Index => ("integer", String::new()),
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
        for (at, sum) in self.form.sums.iter().enumerate().filter(|(_, sum)| sum.after == variable) {
            self.line(format!("sum{at} += {}", self.value(&sum.term)));
        }
        self.rules(Moment::After(variable));
    }

    fn rules(&mut self, moment: Moment) {
        for rule in self.form.rules.iter().filter(|rule| rule.moment == moment) {
            let only_in = |subtask: usize| {
                format!("subtask != {} or ", quote(&(self.flag)(&self.form.subtasks[subtask])))
            };
            let only_in = rule.subtask.map(only_in).unwrap_or_default();
            self.line(format!("require({only_in}{}, {})", self.value(&rule.test), quote(&rule.text)));
        }
    }

    fn bounds(&self, at: usize) -> [String; 2] {
        let variable = &self.form.variables[at];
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
            Expression::Sum(at) => format!("sum{at}"),
            Expression::Binary(operator, left, right) => {
                let (opening, between) = spelling(*operator);
                format!("{opening}({}{between}{})", self.value(left), self.value(right))
            }
        }
    }

    fn is_word(&self, at: usize) -> bool {
        matches!(self.form.variables[at].kind, Kind::Word(_))
    }

    /// The index keeps it apart from Python's own words, and from an earlier index of the same name.
    fn name(&self, at: usize) -> String {
        format!("{}_{at}", self.form.variables[at].name)
    }
}

/// What stands before the bracket, and between the operands.
fn spelling(operator: Operator) -> (&'static str, &'static str) {
    match operator {
        Operator::Plus => ("", " + "),
        Operator::Minus => ("", " - "),
        Operator::Times => ("", " * "),
        Operator::Over => ("over", ", "),
        Operator::Remainder => ("remainder", ", "),
        Operator::Power => ("power", ", "),
        Operator::Min => ("min", ", "),
        Operator::Max => ("max", ", "),
        Operator::Distance => ("abs", " - "),
        Operator::Below => ("", " < "),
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

fn promises<'a>(group: &Group) -> impl Iterator<Item = &'a str> + use<'a> {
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
    all.into_iter().filter_map(|(name, is_promised)| is_promised.then_some(name))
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

/// A JSON string is a Python one too.
fn quote(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
