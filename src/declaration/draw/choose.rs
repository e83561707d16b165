//! Chooses one value, among those that the rest of the input can follow.

use bigdecimal::RoundingMode;

use super::bias::{Bias, Choices};
use super::{Drawing, Drawn, Failure, Spread};
use crate::declaration::form::{Kind, Value, Variable};
use crate::declaration::lookahead::Guess;
use crate::declaration::number::Number;
use crate::declaration::parse::MAX_DECIMALS;
use crate::declaration::pattern::{Shape, by_position};
use crate::declaration::plan::Aim;
use crate::declaration::span::Span;

/// How many decimals a real gets, unless its declaration or its bounds ask for another number.
const USUAL_DECIMALS: u32 = 6;
/// The most intervals that one search looks at.
const MAX_SEARCH: usize = 2000;

/// A variable's choices as they were last narrowed, which serve while nothing around them changes.
#[derive(Clone)]
pub struct Narrowed {
    bounds: Choices,
    partners: Vec<Number>,
    choices: Choices,
}

impl Drawing<'_> {
    pub(super) fn value(&mut self, at: usize) -> Drawn<Value> {
        let Kind::Word(pattern) = &self.form.variables[at].kind else {
            return self.number(at).map(Value::Number);
        };
        match (&self.recipe.aims[at], &pattern.shape) {
            (Some(Aim::Word(word)), _) => Ok(Value::Word(word.clone())),
            (Some(Aim::Least), Shape::OneOf(words)) => Ok(Value::Word(words[0].clone())),
            (Some(Aim::Most), Shape::OneOf(words)) => Ok(Value::Word(words[words.len() - 1].clone())),
            (_, Shape::OneOf(words)) => Ok(Value::Word(self.random.pick(words).clone())),
            (aim, Shape::Letters(alphabets)) => {
                let length = self.number(at)?.floor();
                self.letters(alphabets, length, aim.as_ref(), self.biases[at]).map(Value::Word)
            }
        }
    }

    pub(super) fn letters(
        &mut self,
        alphabets: &[Vec<char>],
        length: i128,
        aim: Option<&Aim>,
        bias: Bias,
    ) -> Drawn<String> {
        let length = self.spend(length)?;
        let letter = |alphabet: &Vec<char>| match (aim, bias) {
            (Some(Aim::Least), _) => alphabet[0],
            (Some(Aim::Most), _) => alphabet[alphabet.len() - 1],
            (_, Bias::Small) => *self.random.pick(&alphabet[..alphabet.len().min(2)]),
            (_, Bias::Large) if !self.random.one_in(8) => alphabet[alphabet.len() - 1],
            (_, Bias::Magnitudes) if !self.random.one_in(8) => alphabet[0],
            _ => *self.random.pick(alphabet),
        };
        Ok(by_position(alphabets).take(length).map(letter).collect())
    }

    /// A number, or the length of a word.
    fn number(&mut self, at: usize) -> Drawn<Number> {
        if let Some(Aim::Number(expression)) = &self.recipe.aims[at] {
            return expression.value(&self.progress.known).ok_or(Failure::Stuck);
        }
        let bounds = self.bounds(at)?;
        let Some(partners) = self.lookahead.partners(at) else {
            return Ok(Number::from_units(self.pick(at, bounds), bounds.decimals));
        };
        let partners: Vec<Number> =
            partners.iter().map(|&other| self.progress.known.variables[other].clone()).collect();
        let guess = Guess { first_open: at, ..Guess::default() };
        let remembered =
            self.narrowed[at].as_ref().filter(|last| last.bounds == bounds && last.partners == partners);
        if let Some(units) = remembered.map(|last| last.choices).map(|choices| self.pick(at, choices))
            && self.allows(at, Choices { low: units, high: units, ..bounds }, &guess)
        {
            return Ok(Number::from_units(units, bounds.decimals));
        }
        let possible = self.narrow(at, bounds, &guess).ok_or(Failure::Stuck)?;
        let choices = self.leave_room(at, possible, &guess);
        self.narrowed[at] = Some(Narrowed { bounds, partners, choices });
        let wanted = self.pick(at, choices);
        let units =
            self.search(at, Choices { low: wanted, ..possible }, true, &guess).unwrap_or(possible.high);
        Ok(Number::from_units(units, bounds.decimals))
    }

    /// What the variable's own bounds allow.
    pub(super) fn bounds(&self, at: usize) -> Drawn<Choices> {
        let variable: &Variable = &self.form.variables[at];
        let (low, high) = variable.bounds(&self.progress.known).ok_or(Failure::Stuck)?;
        let (low, decimals) = match variable.kind {
            Kind::Real { decimals: Some(decimals) } => (low, decimals),
            Kind::Real { decimals: None } => {
                let decimals = low.decimals().max(high.decimals()).clamp(USUAL_DECIMALS, MAX_DECIMALS);
                (low, decimals)
            }
            Kind::Word(_) => (low.max(Number::ONE), 0),
            Kind::Integer | Kind::Index => (low, 0),
        };
        let (low, high) =
            (low.to_units(decimals, RoundingMode::Ceiling), high.to_units(decimals, RoundingMode::Floor));
        if low <= high { Ok(Choices { low, high, decimals }) } else { Err(Failure::Stuck) }
    }

    pub(super) fn pick(&mut self, at: usize, choices: Choices) -> i128 {
        match self.recipe.aims[at] {
            Some(Aim::Least) => choices.low,
            Some(Aim::Most) => choices.high,
            _ if self.is_size[at] => {
                let high = choices.high.min(choices.low.saturating_add(self.size));
                let is_full = self.recipe.spread != Spread::Even && self.random.one_in(3);
                if is_full { high } else { self.random.between(choices.low, high) }
            }
            _ => self.biases[at].pick(&mut self.random, choices, self.size.min(10) + 1),
        }
    }

    /// From the least to the greatest value that the rest of the input can follow.
    pub(super) fn narrow(&mut self, at: usize, bounds: Choices, guess: &Guess) -> Option<Choices> {
        let low = self.search(at, bounds, true, guess)?;
        let high = self.search(at, Choices { low, ..bounds }, false, guess).unwrap_or(low);
        Some(Choices { low, high, ..bounds })
    }

    /// Keeps a random round from using up a sum that the rounds after it share.
    fn leave_room(&mut self, at: usize, possible: Choices, guess: &Guess) -> Choices {
        let is_shared =
            !self.form.sums.is_empty() && self.progress.open.iter().any(|open| open.remaining > 0);
        if !is_shared || self.recipe.aims[at].is_some() {
            return possible;
        }
        let share = self.search(at, possible, false, &Guess { rounds_alike: true, ..guess.clone() });
        Choices {
            high: share.map_or(possible.high, |share| possible.high.min(2 * share - possible.low)),
            ..possible
        }
    }

    /// The allowed value nearest to one end, found by halving what cannot be ruled out whole.
    fn search(&mut self, at: usize, within: Choices, upwards: bool, guess: &Guess) -> Option<i128> {
        let end = if upwards { within.low } else { within.high };
        if self.allows(at, Choices { low: end, high: end, ..within }, guess) {
            return Some(end);
        }
        let mut pending = vec![within];
        for _ in 0..MAX_SEARCH {
            let part = pending.pop()?;
            if !self.allows(at, part, guess) {
                continue;
            }
            if part.low == part.high {
                return Some(part.low);
            }
            let middle = part.low + (part.high - part.low) / 2;
            let (lower, upper) = (Choices { high: middle, ..part }, Choices { low: middle + 1, ..part });
            pending.extend(if upwards { [upper, lower] } else { [lower, upper] });
        }
        None
    }

    fn allows(&mut self, at: usize, part: Choices, guess: &Guess) -> bool {
        self.looks += 1;
        let [low, high] = [part.low, part.high].map(|units| Number::from_units(units, part.decimals));
        self.lookahead
            .look(&self.progress, &Guess { pinned: Some((at, Span { low, high })), ..*guess })
            .is_ok()
    }
}
