//! The passes that make numbers and letters simpler, and leave the input's shape as it is.

use std::collections::BTreeMap;

use super::edit::Edit;
use super::input::Input;
use super::slots::{self, Slot};
use super::{Shrinker, Simplified, Stop, scales};
use crate::declaration::spec::Kind;

/// This near to the simplest level, every level is tried.
const NEAR: i128 = 12;
/// From further away, only this many of the simplest are.
const FIRST_FEW: i128 = 4;
/// Among this many slots, every pair is tried.
const MAX_PAIRED_SLOTS: usize = 10;

impl Shrinker<'_> {
    /// Changes many slots at once, which is quick, and preserves equalities that the failure may need.
    pub(super) fn simplify_together(&mut self) -> Result<(), Stop> {
        let families = self.families();
        for family in &families {
            if self.change(family, |slot| slot.at(slot.simplest))? {
                continue;
            }
            for decimals in [0, 1, 2] {
                self.change(family, |slot| slot.shortened(decimals))?;
            }
            self.renumber(family)?;
            while self.change(family, |slot| slot.lowered(slot.distance() / 2))? {}
        }
        families.iter().try_for_each(|family| self.reset_stretches(family))
    }

    pub(super) fn simplify_singly(&mut self) -> Result<(), Stop> {
        for family in self.families() {
            self.lower(&family)?;
            let mut equals = BTreeMap::<_, Vec<usize>>::new();
            for at in family {
                equals
                    .entry((self.input.slots[at].decimals, self.input.slots[at].level))
                    .or_default()
                    .push(at);
            }
            for equal in equals.values().filter(|equal| equal.len() > 1).take(self.breadth()) {
                self.lower(equal)?;
            }
        }
        let before = self.successes;
        for at in self.reducible().into_iter().take(self.breadth()) {
            self.shorten(at)?;
            self.lower(&[at])?;
            self.change(&[at], |slot| slot.at(slot.level.abs()))?;
        }
        if self.successes == before { self.simplify_pairs() } else { Ok(()) }
    }

    /// Changes two slots at a time, for a failure that depends on their difference or sum.
    fn simplify_pairs(&mut self) -> Result<(), Stop> {
        let reducible =
            Some(self.reducible()).filter(|all| all.len() <= MAX_PAIRED_SLOTS).unwrap_or_default();
        for (count, &second) in reducible.iter().enumerate() {
            for &first in &reducible[..count] {
                self.lower(&[first, second])?;
                let (source, sink) = (self.input.slots[first], self.input.slots[second]);
                let amount = sink.room.min(source.level - source.simplest);
                self.set(vec![source.at(source.level - amount), sink.at(sink.level + amount)])?;
            }
        }
        Ok(())
    }

    /// All the slots, then those of variables that are declared alike, then those of each variable.
    fn families(&self) -> Vec<Vec<usize>> {
        let variables = &self.spec.variables;
        let alike = Vec::from_iter(variables.iter().map(|own| {
            variables.iter().position(|other| match (&own.kind, &other.kind) {
                (Kind::Word(_), Kind::Word(_)) => true,
                _ => own.high.expression == other.high.expression,
            })
        }));
        let mut families = BTreeMap::<_, Vec<usize>>::new();
        for (at, slot) in self.input.slots.iter().enumerate() {
            let variable = self.input.cells[slot.cell].variable;
            for family in [(0, None), (1, alike[variable]), (2, Some(variable))] {
                families.entry(family).or_default().push(at);
            }
        }
        let mut different = Vec::new();
        for family in families.into_values() {
            if !different.contains(&family) {
                different.push(family);
            }
        }
        different
    }

    fn reducible(&self) -> Vec<usize> {
        let slots = self.input.slots.iter().enumerate();
        slots.filter(|(_, slot)| slot.distance() > 0 || slot.decimals > 0).map(|(at, _)| at).collect()
    }

    /// Gives the values the lowest levels that keep them apart: in their order, then as they first appear.
    fn renumber(&mut self, family: &[usize]) -> Result<(), Stop> {
        let slots = || family.iter().map(|&at| self.input.slots[at]);
        let base = slots().map(|slot| slot.simplest).max().unwrap_or(0);
        let mut appearances = BTreeMap::new();
        for slot in slots() {
            let count = appearances.len() as i128;
            appearances.entry(slot.level).or_insert(count);
        }
        let negatives = appearances.range(..0).count() as i128;
        let ranks: BTreeMap<i128, i128> = appearances.keys().copied().zip(-negatives..).collect();
        let slots = Vec::from_iter(slots());
        for (numbers, extra) in [(&ranks, 1), (&ranks, 0), (&appearances, 0)] {
            let level = |slot: &Slot| base + numbers[&slot.level] + if slot.level > 0 { extra } else { 0 };
            self.set(slots.iter().map(|slot| slot.at(level(slot))).collect())?;
        }
        Ok(())
    }

    /// Sets ever shorter stretches of a family to their simplest.
    fn reset_stretches(&mut self, family: &[usize]) -> Result<(), Stop> {
        for length in scales(family.len() as i128 / 2).filter(|&length| length > 1) {
            let reducible =
                Vec::from_iter(family.iter().copied().filter(|&at| self.input.slots[at].distance() > 0));
            for stretch in reducible.chunks(length as usize).take(self.breadth()) {
                self.change(stretch, |slot| slot.at(slot.simplest))?;
            }
        }
        Ok(())
    }

    /// Looks for a real with fewer decimals: the nearest on each side, or any tenth.
    fn shorten(&mut self, at: usize) -> Result<(), Stop> {
        let slot = self.input.slots[at];
        for decimals in 0..slot.decimals {
            let short = slot.shortened(decimals);
            let whole = slot.shortened(0).level.saturating_mul(10);
            let tenths = (1..10).filter(|_| decimals == 1).map(|tenth| whole + tenth);
            for level in [short.level, short.level + 1].into_iter().chain(tenths) {
                if self.set(vec![short.at(level)])? {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    /// Moves slots in step towards their simplest, as far as the failure allows.
    fn lower(&mut self, which: &[usize]) -> Result<(), Stop> {
        let slots = Vec::from_iter(which.iter().map(|&at| self.input.slots[at]));
        let Some(most) = slots.iter().map(Slot::distance).filter(|&distance| distance > 0).min() else {
            return Ok(());
        };
        let mut lower_by = |steps| self.set(slots.iter().map(|slot| slot.lowered(steps)).collect());
        for left in 0..if most <= NEAR { most } else { FIRST_FEW } {
            if lower_by(most - left)? {
                return Ok(());
            }
        }
        // Probes a few steps before the binary search, which is slow and useless when no short step works.
        let mut gone = 0;
        for probe in [most / 2, 1, 2, 10].into_iter().filter(|_| most > NEAR) {
            if gone == 0 && lower_by(probe)? {
                gone = probe;
            }
        }
        for step in scales(if gone > 0 { most - gone } else { 0 }) {
            if gone + step <= most && lower_by(gone + step)? {
                gone += step;
            }
        }
        Ok(())
    }

    fn change(&mut self, which: &[usize], change: impl Fn(Slot) -> Slot) -> Simplified {
        self.set(which.iter().map(|&at| change(self.input.slots[at])).collect())
    }

    /// `changed` is in the order of the input.
    fn set(&mut self, changed: Vec<Slot>) -> Simplified {
        let values = changed.chunk_by(|a, b| a.cell == b.cell).filter_map(|slots| {
            let cell = &self.input.cells[slots[0].cell];
            let value = slots::changed(cell, &self.spec.variables[cell.variable].kind, slots);
            (value != cell.value).then_some((slots[0].cell, value))
        });
        let values: BTreeMap<_, _> = values.collect();
        if values.is_empty() {
            return Ok(false);
        }
        self.attempt_if(Edit { values, ..Edit::default() }, has_same_slots)
    }
}

/// Whether an edit kept the slots in place. The passes here refer to them by index.
fn has_same_slots(before: &Input, after: &Input) -> bool {
    let place = |slot: &Slot| (slot.cell, slot.place);
    before.slots.iter().map(place).eq(after.slots.iter().map(place))
}
