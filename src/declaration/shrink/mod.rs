//! Makes a failing input smaller, while it stays valid and goes on failing.
//!
//! Each pass proposes an [`Edit`]. It is written out by the spec, which updates what depends on the change,
//! and is tried only if the result is valid and simpler. So shrinking always ends.
//!
//! `input` takes the text apart. The passes of `sizes` and `graph` make it shorter, and those of `values`
//! work on its `slots`.

mod edit;
mod graph;
mod input;
mod sizes;
mod slots;
mod values;

use std::collections::HashSet;

use self::edit::Edit;
use self::input::Input;
use super::Invalid;
use super::draw::{Params, Strategy};
use super::spec::Spec;

/// The most values and letters in all the proposals together. Counting work keeps the result the
/// same on every machine.
const MAX_WORK: usize = 50_000_000;
/// About how many values and letters one pass may propose at one scale.
const WORK_PER_SWEEP: usize = 20_000;
/// How many smaller inputs have to pass before a fresh search gives up.
const FRESH_TRIES: usize = 200;
/// It also gives up after this many draws in a row that are not new and smaller.
const MAX_USELESS_DRAWS: usize = 200;

/// Whether an input fails as the first one did. `None` ends the shrinking.
pub type Test<'a> = dyn FnMut(&str) -> Option<bool> + 'a;

/// The work limit was reached, or the test asked to stop.
struct Stop;

/// Whether the input became simpler.
type Simplified = Result<bool, Stop>;

/// The last input for which `test` says that it fails is the smallest. Gives whether it was finished.
pub fn shrink<'a>(spec: &'a Spec, text: &str, seed: u64, test: &'a mut Test<'a>) -> Result<bool, Invalid> {
    let is_size = spec.sizes();
    let input = Input::read(spec, &is_size, text)?;
    let mut shrinker = Shrinker { spec, is_size, input, test, seen: HashSet::new(), work: 0, successes: 0 };
    Ok(shrinker.finish(seed).is_ok())
}

struct Shrinker<'a> {
    spec: &'a Spec,
    is_size: Vec<bool>,
    /// The simplest that is known to fail.
    input: Input,
    test: &'a mut Test<'a>,
    seen: HashSet<blake3::Hash>,
    work: usize,
    successes: usize,
}

impl Shrinker<'_> {
    fn finish(&mut self, seed: u64) -> Result<(), Stop> {
        for search in 0.. {
            loop {
                let before = self.successes;
                self.cut_sizes()?;
                self.normalise_graphs()?;
                self.simplify_together()?;
                // The passes over single values are slow, so they wait until the input is short.
                if self.successes == before {
                    self.simplify_singly()?;
                    self.reorder()?;
                }
                if self.successes == before {
                    break;
                }
            }
            if !self.search_new_inputs(seed, search)? {
                break;
            }
        }
        Ok(())
    }

    /// Draws new, smaller inputs: a smaller failure may share nothing with this one, so that no edit leads there.
    fn search_new_inputs(&mut self, seed: u64, search: usize) -> Simplified {
        let (extent, mut tries) = (self.input.extent(&self.is_size), FRESH_TRIES.min(self.breadth()));
        let (max_useless, mut last_tried) = (MAX_USELESS_DRAWS.min(10 * tries), 0);
        for number in 0.. {
            if tries == 0 || number > last_tried + max_useless {
                break;
            }
            let size = extent - extent * (number as i128 / 2 % 4) / 4;
            let strategy = if number % 2 == 0 { Strategy::Small } else { Strategy::Biased };
            let params = Params::random(self.spec, seed, format!("afresh-{search}-{number}"));
            let Ok(text) = Params { size, strategy, ..params }.draw(self.spec) else { break };
            let Some(input) = self.simpler(&text)? else { continue };
            if self.adopt_if_failing(&text, input)? {
                return Ok(true);
            }
            (tries, last_tried) = (tries - 1, number);
        }
        Ok(false)
    }

    /// How many places a pass tries at one scale. A long input gets few.
    fn breadth(&self) -> usize {
        (WORK_PER_SWEEP / self.input.weight.max(1)).max(2)
    }

    fn attempt(&mut self, edit: Edit) -> Simplified {
        self.attempt_if(edit, |_, _| true)
    }

    /// `is_wanted` sees the input before and after.
    fn attempt_if(&mut self, edit: Edit, is_wanted: fn(&Input, &Input) -> bool) -> Simplified {
        let Some(text) = edit.apply(self.spec, &self.input) else {
            return self.spend(self.input.weight).map(|()| false);
        };
        match self.simpler(&text)? {
            Some(input) if is_wanted(&self.input, &input) => self.adopt_if_failing(&text, input),
            _ => Ok(false),
        }
    }

    /// The text as an input, if it is new, valid and simpler.
    fn simpler(&mut self, text: &str) -> Result<Option<Input>, Stop> {
        self.spend(self.input.weight)?;
        if !self.seen.insert(blake3::hash(text.as_bytes())) {
            return Ok(None);
        }
        let input = Input::read(self.spec, &self.is_size, text).ok();
        Ok(input.filter(|input| input.is_simpler_than(&self.input)))
    }

    fn adopt_if_failing(&mut self, text: &str, input: Input) -> Simplified {
        let fails = (self.test)(text).ok_or(Stop)?;
        if fails {
            (self.input, self.successes) = (input, self.successes + 1);
        }
        Ok(fails)
    }

    fn spend(&mut self, work: usize) -> Result<(), Stop> {
        self.work += work;
        if self.work > MAX_WORK { Err(Stop) } else { Ok(()) }
    }
}

/// The powers of two up to `most`, the largest first.
fn scales(most: i128) -> impl Iterator<Item = i128> {
    (0..i128::BITS - most.max(0).leading_zeros()).rev().map(|bit| 1 << bit)
}
