//! Validates an input against its spec, stopping at the first error.

use super::Invalid;
use super::column::Column;
use super::expression::{Env, SourceExpr};
use super::number::Number;
use super::pattern::Shape;
use super::spec::{CheckAt, Form, Group, Kind, Rule, Spec, Step, Value, Variable};
use crate::base::text;

/// The most rounds that may read nothing. The file's size bounds the others.
pub const MAX_EMPTY_ROUNDS: usize = 10_000_000;

/// What the reader reports to its listener.
pub enum Event<'a> {
    Value {
        variable: usize,
        token: &'a str,
        value: &'a Value,
        low: &'a Number,
        high: &'a Number,
    },
    /// The number of rounds up to the end of the input, once they are read.
    Count {
        variable: usize,
        value: &'a Value,
        low: &'a Number,
        high: &'a Number,
    },
    LineEnd,
    RepeatStart(usize),
    RoundEnd,
    RepeatEnd,
    /// The rule of this index was tested, and held.
    Held(usize, &'a Env),
}

/// For each subtask, whether the input is in it.
pub fn read(spec: &Spec, text: &str, listener: &mut dyn FnMut(Event)) -> Result<Vec<bool>, Invalid> {
    let mut reader = Reader {
        spec,
        text,
        token_start: 0,
        position: 0,
        env: spec.empty_env(),
        subtasks: vec![true; spec.subtasks.len()],
        row: Vec::new(),
        empty_rounds: 0,
        listener,
    };
    reader.steps(&spec.steps, &mut [])?;
    reader.test(CheckAt::EndOfInput)?;
    match reader.token() {
        Some(extra) => Err(reader.invalid(format!("{} is left over after the last value", quote(extra)))),
        None => Ok(reader.subtasks),
    }
}

struct Reader<'a> {
    spec: &'a Spec,
    text: &'a str,
    /// The position that an error reports.
    token_start: usize,
    position: usize,
    env: Env,
    subtasks: Vec<bool>,
    /// The values of the group that is being read, spelled as they are compared.
    row: Vec<Value>,
    empty_rounds: usize,
    listener: &'a mut dyn FnMut(Event),
}

impl<'a> Reader<'a> {
    /// `columns` has one for each group in `steps` that spans rounds.
    fn steps(&mut self, steps: &[Step], columns: &mut [Column]) -> Result<(), Invalid> {
        let mut columns = columns.iter_mut();
        for step in steps {
            match step {
                Step::Values(group) if group.spans_rounds() => self.group(group, columns.next())?,
                Step::Values(group) => self.group(group, None)?,
                Step::Repeat(repeat) => self.repeat(*repeat)?,
                Step::LineEnd => (self.listener)(Event::LineEnd),
            }
        }
        Ok(())
    }

    fn repeat(&mut self, at: usize) -> Result<(), Invalid> {
        let repeat = &self.spec.repeats[at];
        let to_eof = if let Form::UntilEof(variable) = repeat.form { Some(variable) } else { None };
        let written = to_eof.map_or(&repeat.count, |variable| &self.spec.variables[variable].high);
        let count = self.evaluate(written)?;
        if count < Number::ZERO {
            return Err(self.invalid(format!("the count `{}` is {count}, below 0", written.text)));
        }
        // Caps the allocation, as a count may be far more than the input holds. A value takes two bytes, with
        // its space.
        let rounds = count.floor().min(((self.text.len() - self.position) / 2) as i128) as usize;
        let mut columns = Vec::from_iter(repeat.columns().map(|group| Column::new(group, rounds)));
        (self.listener)(Event::RepeatStart(at));
        let mut round = 0;
        while round < count.small().unwrap_or(i128::MAX) && !(to_eof.is_some() && self.is_at_end()) {
            let start = self.position;
            self.spec.start_round(&mut self.env, at);
            if let Some(index) = repeat.index {
                let first = self.evaluate(&self.spec.variables[index].low)?;
                self.record(index, &Value::Number(first.plus(&Number::Small(round))))?;
            }
            self.steps(&repeat.steps, &mut columns)?;
            self.test(CheckAt::EndOfRound(at))?;
            (self.listener)(Event::RoundEnd);
            round += 1;
            if to_eof.is_some() && self.position == start {
                break;
            }
            self.empty_rounds += usize::from(self.position == start);
            if self.empty_rounds > MAX_EMPTY_ROUNDS {
                return Err(
                    self.invalid(format!("the input is past the limit of {MAX_EMPTY_ROUNDS} empty rows"))
                );
            }
        }
        (self.listener)(Event::RepeatEnd);
        if let Some(variable) = to_eof {
            self.count(variable, Number::Small(round))?;
        }
        for (group, column) in repeat.columns().zip(&columns) {
            let Some(graph) = group.graph else { continue };
            let end = &self.spec.variables[group.variables[0]];
            let vertices = self.evaluate(&end.high)?.minus(&self.evaluate(&end.low)?).plus(&Number::ONE);
            column
                .finish(graph, &vertices)
                .map_err(|cause| self.invalid(format!("the edges {} {cause}", self.spec.names(group))))?;
        }
        Ok(())
    }

    /// Checks and records how many rounds there were, which stopped at the end of the input or at their bound.
    fn count(&mut self, at: usize, rounds: Number) -> Result<(), Invalid> {
        let variable = &self.spec.variables[at];
        let (low, high) = (self.evaluate(&variable.low)?, self.evaluate(&variable.high)?);
        let range = || show_range(variable, &low, &high);
        if let Some(extra) = self.token() {
            let (extra, name) = (quote(extra), &variable.name);
            return Err(self.invalid(format!("{extra} is left over when {name} is {rounds}, in {}", range())));
        }
        if rounds < low {
            self.token_start = self.position;
            let name = &variable.name;
            return Err(self.invalid(format!("the input ends when {name} is {rounds}, outside {}", range())));
        }
        let value = Value::Number(rounds);
        (self.listener)(Event::Count { variable: at, value: &value, low: &low, high: &high });
        self.record(at, &value)
    }

    fn group(&mut self, group: &Group, column: Option<&mut Column>) -> Result<(), Invalid> {
        self.row.clear();
        let mut start = None;
        for &variable in &group.variables {
            let value = self.value(variable)?;
            start.get_or_insert(self.token_start);
            self.row.push(match (&self.spec.variables[variable].kind, value) {
                (Kind::Word(pattern), Value::Word(word)) if pattern.any_case => {
                    Value::Word(pattern.fold(&word))
                }
                (_, value) => value,
            });
        }
        column.map_or(Ok(()), |column| column.add(group, &self.row)).map_err(|cause| {
            self.token_start = start.unwrap_or_default();
            let values = quote(&self.text[self.token_start..self.position]);
            self.invalid(format!("{} is {values}, {cause}", self.spec.names(group)))
        })
    }

    fn value(&mut self, at: usize) -> Result<Value, Invalid> {
        let variable = &self.spec.variables[at];
        let (low, high) = (self.evaluate(&variable.low)?, self.evaluate(&variable.high)?);
        let Some(token) = self.token() else {
            self.token_start = self.position;
            let allowed = match &variable.kind {
                Kind::Word(pattern) => pattern.text.clone(),
                _ => show_range(variable, &low, &high),
            };
            return Err(
                self.invalid(format!("the input ends before {}, which is in {allowed}", variable.name))
            );
        };
        let value = self.parsed(variable, token)?;
        let number = value.number();
        if number < low || number > high {
            let range = show_range(variable, &low, &high);
            return Err(self.invalid(match value {
                Value::Number(_) => format!("{} is {token}, outside {range}", variable.name),
                Value::Word(_) => {
                    format!("{} is {}, of length {number}, outside {range}", variable.name, quote(token))
                }
            }));
        }
        (self.listener)(Event::Value { variable: at, token, value: &value, low: &low, high: &high });
        self.record(at, &value)?;
        Ok(value)
    }

    /// Parses a token as the variable's type.
    fn parsed(&mut self, variable: &Variable, token: &str) -> Result<Value, Invalid> {
        let cause = match &variable.kind {
            Kind::Word(pattern) => match (pattern.mismatch(token), &pattern.shape) {
                (None, _) => return Ok(Value::Word(token.to_owned())),
                (Some(_), Shape::OneOf(_)) => format!("not one of {}", pattern.text),
                (Some(place), Shape::Letters(_)) => {
                    let (offset, letter) = token.char_indices().nth(place).unwrap_or_default();
                    self.token_start += offset;
                    format!("whose {} does not fit {}", quote(&letter.to_string()), pattern.text)
                }
            },
            Kind::Real { decimals } => match (Number::parse_real(token), *decimals) {
                (Ok(number), Some(most)) if number.decimals() > most => {
                    format!("with more than {most} decimals")
                }
                (Ok(number), _) => return Ok(Value::Number(number)),
                (Err(error), _) => error.to_string(),
            },
            Kind::Integer | Kind::Index | Kind::Count => match Number::parse_integer(token) {
                Ok(number) => return Ok(Value::Number(number)),
                Err(error) => error.to_string(),
            },
        };
        // Names any non-ASCII symbol: a no-break space or a typographic minus looks right on the screen.
        let symbol = token.chars().find(|c| !c.is_ascii() && !c.is_alphabetic());
        let note = symbol.map(|c| format!(" (it holds U+{:04X})", c as u32)).unwrap_or_default();
        let range = match variable.kind {
            Kind::Word(_) => String::new(),
            _ => format!(" (allowed: {})", variable.range()),
        };
        Err(self.invalid(format!("{} is {}{note}, {cause}{range}", variable.name, quote(token))))
    }

    fn record(&mut self, variable: usize, value: &Value) -> Result<(), Invalid> {
        (self.spec.record(&mut self.env, variable, value))
            .ok_or_else(|| self.invalid("the term of a sum has no value here".into()))?;
        self.test(CheckAt::After(variable))
    }

    fn test(&mut self, check_at: CheckAt) -> Result<(), Invalid> {
        for (at, rule) in self.spec.rules.iter().enumerate().filter(|(_, rule)| rule.check_at == check_at) {
            match (rule.test.holds(&self.env), rule.subtask) {
                (true, _) => (self.listener)(Event::Held(at, &self.env)),
                (false, Some(subtask)) => self.subtasks[subtask] = false,
                (false, None) => return Err(self.invalid(self.show_broken(rule))),
            }
        }
        Ok(())
    }

    fn show_broken(&self, rule: &Rule) -> String {
        let mut facts = Vec::new();
        let variables = rule.test.variables().into_iter().map(|at| {
            let variable = &self.spec.variables[at];
            match variable.words().get(self.env.choices[at].floor() as usize) {
                Some(word) if rule.test.compares_word(at) => format!("{} is {}", variable.name, quote(word)),
                _ => format!("{} is {}", variable.spelling(), self.env.variables[at]),
            }
        });
        let sums = (rule.test.sums().into_iter())
            .map(|at| format!("{} is {}", self.spec.sums[at].text, self.env.sums[at]));
        for fact in variables.chain(sums) {
            if !facts.contains(&fact) {
                facts.push(fact);
            }
        }
        format!("{}, which breaks `{}`", facts.join(" and "), rule.text)
    }

    fn evaluate(&self, written: &SourceExpr) -> Result<Number, Invalid> {
        written.expression.value(&self.env).ok_or_else(|| {
            self.invalid(format!(
                "`{}` has no value here: a divisor or an exponent is out of range",
                written.text
            ))
        })
    }

    fn is_at_end(&self) -> bool {
        self.text.as_bytes()[self.position..].iter().all(is_space)
    }

    /// The next run of characters between whitespace.
    fn token(&mut self) -> Option<&'a str> {
        let bytes = self.text.as_bytes();
        self.token_start = self.position + bytes[self.position..].iter().position(|byte| !is_space(byte))?;
        let length = bytes[self.token_start..].iter().position(is_space);
        self.position = length.map_or(bytes.len(), |length| self.token_start + length);
        Some(&self.text[self.token_start..self.position])
    }

    fn invalid(&self, cause: String) -> Invalid {
        let before = &self.text[..self.token_start];
        let line_start = before.rfind('\n').map_or(0, |at| at + 1);
        Invalid {
            line: before.matches('\n').count() + 1,
            column: before[line_start..].chars().count() + 1,
            cause,
        }
    }
}

/// What C calls whitespace.
fn is_space(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

/// `1..100`, or `0..n (here 0..5)`.
fn show_range(variable: &Variable, low: &Number, high: &Number) -> String {
    let is_constant = variable.low.expression.constant().and(variable.high.expression.constant()).is_some();
    if is_constant { variable.range() } else { format!("{} (here {low}..{high})", variable.range()) }
}

fn quote(token: &str) -> String {
    const MAX_CHARS: usize = 40;
    match token.char_indices().nth(MAX_CHARS) {
        Some((end, _)) => format!("`{}…`", text::printable_line(&token[..end])),
        None => format!("`{}`", text::printable_line(token)),
    }
}
