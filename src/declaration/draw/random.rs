//! Seeded random integers that are the same on every machine and in every release.
//!
//! Generated test data depends on each step here, so none of it may change.

use std::collections::HashMap;

use rand_core::Rng;
use rand_pcg::Pcg64;

pub struct Random(Pcg64);

impl Random {
    /// Each name has a stream of its own, so that adding a case leaves the others as they were.
    pub fn new(seed: u64, name: &str) -> Self {
        let mut state = [0; 16];
        blake3::Hasher::new()
            .update(&seed.to_le_bytes())
            .update(name.as_bytes())
            .finalize_xof()
            .fill(&mut state);
        Self(Pcg64::new(u128::from_le_bytes(state), 0))
    }

    /// Uniform, with both ends included.
    pub fn between(&mut self, low: i128, high: i128) -> i128 {
        let width = high.abs_diff(low);
        let mask = u128::MAX.checked_shr(width.leading_zeros()).unwrap_or(0);
        loop {
            let mut bits = u128::from(self.0.next_u64());
            if mask > u64::MAX.into() {
                bits = bits << 64 | u128::from(self.0.next_u64());
            }
            if bits & mask <= width {
                return low.wrapping_add_unsigned(bits & mask);
            }
        }
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.between(0, count as i128 - 1) as usize
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.below(items.len())]
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}

/// Deals the integers from 0 in random order, at a cost that does not depend on how many there are.
pub struct Deck {
    left: i128,
    /// The cards that are not in their own place.
    moved: HashMap<i128, i128>,
}

impl Deck {
    pub fn new(cards: i128) -> Self {
        Self { left: cards, moved: HashMap::new() }
    }

    pub fn deal(&mut self, random: &mut Random) -> Option<i128> {
        self.left = Some(self.left - 1).filter(|&last| last >= 0)?;
        let place = random.between(0, self.left);
        let last = self.moved.remove(&self.left).unwrap_or(self.left);
        Some(if place == self.left { last } else { self.moved.insert(place, last).unwrap_or(place) })
    }
}
