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
use super::spec::{Kind, Repeat, Scope, Spec, Step, Variable};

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
            let depth = self.scope.len();
            let mut inner =
                whole(line.text, |scanner| self.line(scanner)).map_err(|cause| line.error(cause))?;
            let opens_block = inner.is_none();
            if opens_block && lines.first().is_some_and(|next| next.indent() > indent) {
                inner = Some(self.block(lines)?);
            }
            let mut inner = inner.unwrap_or_default();
            if self.scope.len() > depth && inner.is_empty() {
                return Err(line
                    .error("nothing is repeated; put values after the colon, or indent them below".into()));
            }
            while self.scope.len() > depth {
                inner = self.close_repeat(inner).into_iter().collect();
            }
            steps.extend(inner);
        }
        Ok(steps)
    }

    /// Opens the line's repeats and gives its steps, or `None` if they are in a block below.
    fn line(&mut self, scanner: &mut Scanner) -> Parsed<Option<Vec<Step>>> {
        while scanner.take_keyword("repeat") {
            self.open_repeat(scanner)?;
            scanner.expect(":")?;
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

    /// Reads `COUNT` or `INDEX in FIRST..LAST`.
    fn open_repeat(&mut self, scanner: &mut Scanner) -> Parsed<()> {
        if self.scope.len() == MAX_REPEAT_DEPTH {
            return Err(format!("repeats and lists are nested past the limit of {MAX_REPEAT_DEPTH} levels"));
        }
        let mut ahead = *scanner;
        let mut index = None;
        let count = if let Some(name) = ahead.name().filter(|_| ahead.take_keyword("in")) {
            *scanner = ahead;
            let (low, high) = self.range(scanner, Type::Integer)?;
            let expression = Operator::Plus.of(&high, Operator::Minus.of(1, &low));
            let text = format!("{}..{}", low.text, high.text);
            index = Some((name, low, high));
            SourceExpr { expression, text }
        } else {
            Formula::new(scanner, &mut self.spec, &self.scope).bound(Type::Integer)?
        };
        let (repeat, scope) = (self.spec.repeats.len(), self.scope.clone());
        self.scope.push(repeat);
        let index = index.map(|(name, low, high)| self.declare(name, Kind::Index, low, high)).transpose()?;
        self.spec.repeats.push(Repeat { count, index, steps: Vec::new(), scope });
        Ok(())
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
