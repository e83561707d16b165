//! Turns the notation's text into a [`Spec`].

mod formula;
mod scanner;
mod values;
mod words;

use self::formula::{Formula, Type};
use self::scanner::{Parsed, Scanner};
pub use self::values::MAX_DECIMALS;
use super::Error;
use super::expression::{Expression, Operator, SourceExpr};
use super::spec::{Form, Kind, Repeat, Scope, Spec, Step, Variable};

const MAX_LINES: usize = 200;
const MAX_LINE_BYTES: usize = 1000;
const MAX_VARIABLES: usize = 100;
const MAX_REPEAT_DEPTH: usize = 8;

pub fn spec(text: &str) -> Result<Spec, Error> {
    let mut lines = Vec::new();
    for (text, number) in text.lines().zip(1..).filter(|(rest, _)| !Scanner { rest }.is_done()) {
        let line = Line { text, number };
        if lines.len() == MAX_LINES {
            return Err(line.error(format!("the declaration is past the limit of {MAX_LINES} lines")));
        }
        lines.push(line);
    }
    let mut parser = Parser { spec: Spec::default(), scope: Scope::new() };
    let mut rest = &lines[..];
    parser.spec.steps = parser.block(&mut rest)?;
    match rest.first() {
        Some(line) => Err(line.error("it is indented less than the first line".into())),
        None if parser.spec.variables.is_empty() => Err(Error::Empty),
        None => Ok(parser.spec),
    }
}

/// Adds the rules of a condition on the whole input, or on a subtask's.
pub fn condition(spec: &mut Spec, subtask: Option<usize>, condition: &str) -> Parsed<()> {
    whole(condition, |scanner| Formula::new(scanner, spec, &[]).condition(subtask))
}

/// An expression for the value of a variable, which may name those before it.
pub fn value_of(spec: &Spec, variable: usize, text: &str) -> Parsed<Expression> {
    let Variable { kind, scope, .. } = &spec.variables[variable];
    let wanted = if matches!(kind, Kind::Real { .. }) { Type::Real } else { Type::Integer };
    let mut earlier = Spec { variables: spec.variables[..variable].to_vec(), ..Spec::default() };
    whole(text, |scanner| Ok(Formula::new(scanner, &mut earlier, scope).bound(wanted)?.expression))
}

/// Parses all of one line.
fn whole<T>(text: &str, parse: impl FnOnce(&mut Scanner) -> Parsed<T>) -> Parsed<T> {
    if text.len() > MAX_LINE_BYTES {
        return Err(format!("it is past the limit of {MAX_LINE_BYTES} bytes for a line"));
    }
    let mut scanner = Scanner { rest: text };
    let parsed = parse(&mut scanner)?;
    if scanner.is_done() { Ok(parsed) } else { Err(scanner.expected("the end of the line")) }
}

struct Line<'a> {
    text: &'a str,
    number: usize,
}

impl Line<'_> {
    fn indent(&self) -> usize {
        self.text.len() - self.text.trim_start().len()
    }

    fn is_if(&self) -> bool {
        Scanner { rest: self.text }.take_keyword("if")
    }

    fn error(&self, cause: String) -> Error {
        Error::Line { number: self.number, cause }
    }
}

struct Parser {
    spec: Spec,
    /// The repeats that are open.
    scope: Scope,
}

impl Parser {
    /// Takes the lines that are indented as much as the first.
    fn block(&mut self, lines: &mut &[Line]) -> Result<Vec<Step>, Error> {
        let indent = lines.first().map_or(0, Line::indent);
        let mut steps = Vec::new();
        while let Some((line, rest)) = lines.split_first().filter(|(line, _)| line.indent() >= indent) {
            *lines = rest;
            if line.indent() > indent {
                return Err(line.error("it is indented, but not under a `repeat …:` of its own".into()));
            }
            self.statement(line, lines, &mut steps)?;
        }
        Ok(steps)
    }

    /// Adds a line to `steps`, with those below that belong to it.
    fn statement(&mut self, line: &Line, below: &mut &[Line], steps: &mut Vec<Step>) -> Result<(), Error> {
        let depth = self.scope.len();
        let is_under = |next: &Line| next.indent() > line.indent();
        let mut inner = whole(line.text, |scanner| self.line(scanner)).map_err(|cause| line.error(cause))?;
        let continues = line.is_if() && inner.is_some() && matches!(steps.last(), Some(Step::LineEnd));
        match &mut inner {
            None if below.first().is_some_and(is_under) => inner = Some(self.block(below)?),
            None => {}
            Some(inner) => {
                while let Some((next, rest)) =
                    below.split_first().filter(|(next, _)| is_under(next) && next.is_if())
                {
                    *below = rest;
                    self.statement(next, below, inner)?;
                }
            }
        }
        let opened = self.scope[depth..].last().map(|&repeat| self.spec.repeats[repeat].form);
        let mut inner = match (inner, opened) {
            (None, Some(Form::If)) => {
                return Err(
                    line.error("nothing follows the `if`; a row with no more values needs none".into())
                );
            }
            (Some(inner), None | Some(Form::If)) => inner,
            (inner, _) => inner.filter(|inner| !inner.is_empty()).ok_or_else(|| {
                line.error("nothing is repeated; put values after the colon, or indent them below".into())
            })?,
        };
        if continues && !matches!(inner.pop(), None | Some(Step::LineEnd)) {
            return Err(
                line.error("this `if` continues the line above, so it cannot hold whole lines".into())
            );
        }
        while self.scope.len() > depth {
            inner = self.close_repeat(inner).into_iter().collect();
        }
        let line_end = if continues { steps.pop() } else { None };
        steps.extend(inner.into_iter().chain(line_end));
        Ok(())
    }

    /// Opens the line's repeats and gives its steps, or `None` if they are in a block below.
    fn line(&mut self, scanner: &mut Scanner) -> Parsed<Option<Vec<Step>>> {
        while scanner.take_keyword("repeat") {
            self.open_repeat(scanner)?;
            scanner.expect(":")?;
        }
        if scanner.take_keyword("if") {
            self.open_if(scanner)?;
        }
        if scanner.is_done() {
            return Ok(None);
        }
        let mut steps = self.items(scanner)?;
        if !steps.is_empty() {
            steps.push(Step::LineEnd);
        }
        Ok(Some(steps))
    }

    /// The rest of a line. A repeat among its items takes those after it, and stays on the line.
    fn items(&mut self, scanner: &mut Scanner) -> Parsed<Vec<Step>> {
        let mut steps = Vec::new();
        loop {
            if scanner.take_keyword("require") {
                Formula::new(scanner, &mut self.spec, &self.scope).condition(None)?;
            } else if scanner.take_keyword("if") {
                self.open_if(scanner)?;
                let inner = self.items(scanner)?;
                steps.extend(self.close_repeat(inner));
            } else if scanner.take_keyword("repeat") {
                self.open_repeat(scanner)?;
                scanner.expect(":")?;
                let repeated = Some(self.items(scanner)?).filter(|repeated| !repeated.is_empty());
                steps.extend(
                    self.close_repeat(repeated.ok_or("nothing is repeated; put values after the colon")?),
                );
            } else {
                steps.extend(self.values(scanner)?);
            }
            if !scanner.take(";") || scanner.is_done() {
                return Ok(steps);
            }
        }
    }

    /// Reads `COUNT`, `INDEX in FIRST..LAST` or `COUNT in LEAST..MOST until eof`.
    fn open_repeat(&mut self, scanner: &mut Scanner) -> Parsed<()> {
        let mut ahead = *scanner;
        let Some(name) = ahead.name().filter(|_| ahead.take_keyword("in")) else {
            let count = Formula::new(scanner, &mut self.spec, &self.scope).bound(Type::Integer);
            return match count {
                Err(_) if ahead.take_keyword("eof") => {
                    Err("name and bound the number of rounds: `repeat rows in 1..1000 until eof:`".into())
                }
                count => self.open(Form::Counted, count?).map(drop),
            };
        };
        *scanner = ahead;
        let (low, high) = self.range(scanner, Type::Integer)?;
        if scanner.take_keyword("until") {
            if !scanner.take_keyword("eof") {
                return Err(scanner.expected("`eof`"));
            }
            if !self.scope.is_empty() {
                return Err("`until eof` cannot stand inside a `repeat` or an `if`".into());
            }
            let variable = self.declare(name, Kind::Count, low, high)?;
            let count = SourceExpr { expression: Expression::Variable(variable), text: name.to_owned() };
            return self.open(Form::UntilEof(variable), count).map(drop);
        }
        let expression = Operator::Plus.of(&high, Operator::Minus.of(1, &low));
        let text = format!("{}..{}", low.text, high.text);
        let repeat = self.open(Form::Counted, SourceExpr { expression, text })?;
        self.spec.repeats[repeat].index = Some(self.declare(name, Kind::Index, low, high)?);
        Ok(())
    }

    /// Reads `CONDITION:`.
    fn open_if(&mut self, scanner: &mut Scanner) -> Parsed<()> {
        let condition = Formula::new(scanner, &mut self.spec, &self.scope).test()?;
        self.open(Form::If, condition)?;
        scanner.expect(":")
    }

    fn open(&mut self, form: Form, count: SourceExpr) -> Parsed<usize> {
        if self.scope.len() == MAX_REPEAT_DEPTH {
            return Err(format!("repeats and lists are nested past the limit of {MAX_REPEAT_DEPTH} levels"));
        }
        let (repeat, scope) = (self.spec.repeats.len(), self.scope.clone());
        self.spec.repeats.push(Repeat { form, count, index: None, steps: Vec::new(), scope });
        self.scope.push(repeat);
        Ok(repeat)
    }

    fn close_repeat(&mut self, steps: Vec<Step>) -> Option<Step> {
        let repeat = self.scope.pop()?;
        self.spec.repeats[repeat].steps = steps;
        Some(Step::Repeat(repeat))
    }

    fn range(&mut self, scanner: &mut Scanner, kind: Type) -> Parsed<(SourceExpr, SourceExpr)> {
        let low = Formula::new(scanner, &mut self.spec, &self.scope).bound(kind)?;
        scanner.expect("..")?;
        Ok((low, Formula::new(scanner, &mut self.spec, &self.scope).bound(kind)?))
    }

    fn declare(&mut self, name: &str, kind: Kind, low: SourceExpr, high: SourceExpr) -> Parsed<usize> {
        let is_out_of_scope =
            |old: &Variable| matches!(old.kind, Kind::Index) && !self.scope.starts_with(&old.scope);
        if self.spec.find(name).is_some_and(|old| !is_out_of_scope(&self.spec.variables[old])) {
            return Err(format!("`{name}` is declared twice; give one of them another name"));
        }
        if ["and", "or", "not", "in"].contains(&name) {
            return Err(format!("`{name}` cannot be the name of a variable"));
        }
        let to_eof = self.spec.repeats.iter().position(|repeat| matches!(repeat.form, Form::UntilEof(_)));
        if to_eof.is_some_and(|repeat| !self.scope.contains(&repeat)) {
            return Err(format!("`{name}` comes after `until eof`, which has read all of the input"));
        }
        if self.spec.variables.len() == MAX_VARIABLES {
            return Err(format!("the declaration is past the limit of {MAX_VARIABLES} variables"));
        }
        self.spec.variables.push(Variable {
            name: name.to_owned(),
            kind,
            low,
            high,
            scope: self.scope.clone(),
        });
        Ok(self.spec.variables.len() - 1)
    }
}
