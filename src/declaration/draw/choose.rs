//! Chooses one value, among those with which the rest of the input can be completed.

use bigdecimal::RoundingMode;

use super::bias::{Bias, Choices};
use super::{Drawn, Failure, Generator, Strategy};
use crate::declaration::lookahead::{Assumption, Conflict};
use crate::declaration::number::Number;
use crate::declaration::parse::MAX_DECIMALS;
use crate::declaration::pattern::{Shape, by_position};
use crate::declaration::plan::Target;
use crate::declaration::search;
use crate::declaration::spec::{Kind, Value, Variable};

/// How many decimals a real gets, unless its declaration or its bounds ask for another number.
const USUAL_DECIMALS: u32 = 6;
/// How many broken comparisons a search extrapolates past, before it bisects.
const MAX_GUESSES: usize = 3;

/// A cache of a variable's narrowed choices, valid while its bounds and dependencies are unchanged.
#[derive(Clone)]
pub struct Narrowed {
    bounds: Choices,
    dependencies: Vec<Number>,
    choices: Choices,
}

impl Generator<'_> {
    pub(super) fn value(&mut self, at: usize) -> Drawn<Value> {
        let Kind::Word(pattern) = &self.spec.variables[at].kind else {
            return self.number(at).map(Value::Number);
        };
        match (&self.params.targets[at], &pattern.shape) {
            (Some(Target::Word(word)), _) => Ok(Value::Word(word.clone())),
            (_, Shape::OneOf(words)) => Ok(Value::Word(words[self.choice(at, words)?].clone())),
            (target, Shape::Letters(alphabets)) => {
                let length = self.number(at)?.floor();
                self.letters(alphabets, length, target.as_ref(), self.biases[at]).map(Value::Word)
            }
        }
    }

    /// Which of its listed words a variable is.
    fn choice(&mut self, at: usize, words: &[String]) -> Drawn<usize> {
        let pick = |this: &mut Self, count: usize| match this.params.targets[at] {
            Some(Target::Min) => 0,
            Some(Target::Max) => count - 1,
            _ => this.random.below(count),
        };
        let allows = |this: &mut Self, choice: usize| {
            let length = words[choice].chars().count() as i128;
            let assumed = Assumption { first_open: at, choice: Some(choice), ..Assumption::default() };
            this.allows(at, Choices { low: length, high: length, decimals: 0 }, &assumed)
        };
        let wanted = pick(self, words.len());
        if !(self.is_fitting || self.lookahead.compares_word(at)) || allows(self, wanted) {
            return Ok(wanted);
        }
        let allowed = Vec::from_iter((0..words.len()).filter(|&choice| allows(self, choice)));
        if allowed.is_empty() { Err(Failure::Stuck) } else { Ok(allowed[pick(self, allowed.len())]) }
    }

    pub(super) fn letters(
        &mut self,
        alphabets: &[Vec<char>],
        length: i128,
        target: Option<&Target>,
        bias: Bias,
    ) -> Drawn<String> {
        let length = self.spend(length)?;
        let letter = |alphabet: &Vec<char>| match (target, bias) {
            (Some(Target::Min), _) => alphabet[0],
            (Some(Target::Max), _) => alphabet[alphabet.len() - 1],
            (_, Bias::Small) => *self.random.pick(&alphabet[..alphabet.len().min(2)]),
            (_, Bias::Large) if !self.random.one_in(8) => alphabet[alphabet.len() - 1],
            (_, Bias::Magnitudes) if !self.random.one_in(8) => alphabet[0],
            _ => *self.random.pick(alphabet),
        };
        Ok(by_position(alphabets).take(length).map(letter).collect())
    }

    /// A number, or the length of a word.
    fn number(&mut self, at: usize) -> Drawn<Number> {
        if let Some(Target::Number(expression)) = &self.params.targets[at] {
            return expression.value(&self.progress.env).ok_or(Failure::Stuck);
        }
        let bounds = self.bounds(at)?;
        let Some(dependencies) = self.lookahead.dependencies(at) else {
            return Ok(Number::from_units(self.pick(at, bounds), bounds.decimals));
        };
        let dependencies: Vec<Number> =
            dependencies.iter().map(|&other| self.progress.env.variables[other].clone()).collect();
        let assumed = Assumption { first_open: at, ..Assumption::default() };
        let remembered = self.narrowed[at]
            .as_ref()
            .filter(|last| last.bounds == bounds && last.dependencies == dependencies);
        if let Some(units) = remembered.map(|last| last.choices).map(|choices| self.pick(at, choices))
            && self.allows(at, bounds.only(units), &assumed)
        {
            return Ok(Number::from_units(units, bounds.decimals));
        }
        let possible = self.narrow(at, bounds, &assumed).ok_or(Failure::Stuck)?;
        let choices = self.reserve_for_later_rounds(at, possible, &assumed);
        self.narrowed[at] = Some(Narrowed { bounds, dependencies, choices });
        let wanted = self.pick(at, choices);
        let units =
            self.search(at, Choices { low: wanted, ..possible }, true, &assumed).unwrap_or(possible.high);
        Ok(Number::from_units(units, bounds.decimals))
    }

    /// What the variable's own bounds allow.
    pub(super) fn bounds(&self, at: usize) -> Drawn<Choices> {
        let variable: &Variable = &self.spec.variables[at];
        let (low, high) = variable.bounds(&self.progress.env).ok_or(Failure::Stuck)?;
        let (low, decimals) = match variable.kind {
            Kind::Real { decimals: Some(decimals) } => (low, decimals),
            Kind::Real { decimals: None } => {
                let decimals = low.decimals().max(high.decimals()).clamp(USUAL_DECIMALS, MAX_DECIMALS);
                (low, decimals)
            }
            Kind::Word(_) => (low.max(Number::ONE), 0),
            Kind::Integer | Kind::Index | Kind::Count => (low, 0),
        };
        let (low, high) =
            (low.to_units(decimals, RoundingMode::Ceiling), high.to_units(decimals, RoundingMode::Floor));
        if low <= high { Ok(Choices { low, high, decimals }) } else { Err(Failure::Stuck) }
    }

    pub(super) fn pick(&mut self, at: usize, choices: Choices) -> i128 {
        match self.params.targets[at] {
            Some(Target::Min) => choices.low,
            Some(Target::Max) => choices.high,
            _ if self.is_size[at] => {
                let high = choices.high.min(choices.low.saturating_add(self.size));
                if let Some(kept) = self.kept_sizes[at] {
                    return kept.clamp(choices.low, high);
                }
                if self.is_fitting && self.spec.variables[at].scope.is_empty() {
                    return self.fitted_size(at, Choices { high, ..choices });
                }
                let is_full = self.params.strategy != Strategy::Even && self.random.one_in(3);
                if is_full { high } else { self.random.between(choices.low, high) }
            }
            _ => self.biases[at].pick(&mut self.random, choices, self.size.min(10) + 1),
        }
    }

    /// From the least to the greatest value with which the input can be completed.
    pub(super) fn narrow(&mut self, at: usize, bounds: Choices, assumed: &Assumption) -> Option<Choices> {
        let low = self.search(at, bounds, true, assumed)?;
        let high = self.search(at, Choices { low, ..bounds }, false, assumed).unwrap_or(low);
        Some(Choices { low, high, ..bounds })
    }

    /// Keeps a random round from using up a sum that the rounds after it share.
    fn reserve_for_later_rounds(&mut self, at: usize, possible: Choices, assumed: &Assumption) -> Choices {
        let is_shared =
            !self.spec.sums.is_empty() && self.progress.open.iter().any(|open| open.remaining > 0);
        if !is_shared || self.params.targets[at].is_some() {
            return possible;
        }
        let share = self.search(at, possible, false, &Assumption { rounds_alike: true, ..assumed.clone() });
        Choices {
            high: share.map_or(possible.high, |share| possible.high.min(2 * share - possible.low)),
            ..possible
        }
    }

    /// The allowed value nearest to one end.
    fn search(&mut self, at: usize, within: Choices, upwards: bool, assumed: &Assumption) -> Option<i128> {
        let end = if upwards { within.low } else { within.high };
        let Err(conflict) = self.check(at, within.only(end), assumed) else { return Some(end) };
        let checks = self.checks;
        self.extrapolate(at, within, upwards, assumed, conflict).or_else(|| {
            // A wrong guess must not use up attempts, whose number decides some inputs.
            self.checks = checks;
            let allows = |(low, high)| self.allows(at, Choices { low, high, ..within }, assumed);
            search::bisect(within.span(), upwards, allows)
        })
    }

    /// A short cut to what bisecting would find, given the conflict at the end. It takes each comparison that is
    /// broken to be linear, and then checks that nothing nearer is allowed.
    fn extrapolate(
        &mut self,
        at: usize,
        within: Choices,
        upwards: bool,
        assumed: &Assumption,
        mut conflict: Conflict,
    ) -> Option<i128> {
        let (mut guess, step) = if upwards { (within.low, 1) } else { (within.high, -1) };
        let inside = |guess: i128| (within.low..=within.high).contains(&guess).then_some(guess);
        for _ in 0..MAX_GUESSES {
            let before = self.lookahead.shortfall(&conflict)?;
            guess = inside(guess + step)?;
            let mut checked = self.check(at, within.only(guess), assumed);
            if checked.is_err() {
                let left = self.lookahead.shortfall(&conflict)?;
                let decimals = before.decimals().max(left.decimals());
                let [before, left] = [before, left].map(|it| it.to_units(decimals, RoundingMode::Floor));
                let gain = Some(before - left).filter(|&gain| gain > 0)?;
                guess = inside(guess + step * ((left + gain - 1) / gain).max(1))?;
                checked = self.check(at, within.only(guess), assumed);
            }
            let Err(next) = checked else {
                let nearer = if upwards {
                    Choices { high: guess - 1, ..within }
                } else {
                    Choices { low: guess + 1, ..within }
                };
                return (!self.allows(at, nearer, assumed)).then_some(guess);
            };
            conflict = next;
        }
        None
    }

    fn allows(&mut self, at: usize, part: Choices, assumed: &Assumption) -> bool {
        self.check(at, part, assumed).is_ok()
    }

    fn check(&mut self, at: usize, part: Choices, assumed: &Assumption) -> Result<(), Conflict> {
        self.checks += 1;
        let pinned = Some((at, part.interval(part.span())));
        self.lookahead.check(&self.progress, &Assumption { pinned, ..*assumed })
    }
}
