//! Seeded random integers that are the same on every machine and in every release.
//!
//! Generated test data depends on each step here, so none of it may change.

use foldhash::HashMap;
use rand_core::Rng;
use rand_pcg::Pcg64;

#[derive(Clone, PartialEq)]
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

/// A lazy Fisher-Yates shuffle of the integers from 0, at a cost that does not depend on how many there are.
///
/// Each step takes the value at a random index and moves the last one there. Both variants give the same order.
pub enum LazyShuffle {
    /// Quicker, where many of the values will be taken.
    Dense(Vec<u32>),
    Sparse {
        left: i128,
        /// The values that are not at their own index.
        moved: HashMap<i128, i128>,
    },
}

impl LazyShuffle {
    /// `takes` is about how many values will be taken.
    pub fn new(values: i128, takes: usize) -> Self {
        match u32::try_from(values) {
            Ok(values) if values as usize / 8 <= takes => Self::Dense((0..values).collect()),
            _ => Self::Sparse { left: values, moved: HashMap::default() },
        }
    }

    pub fn take(&mut self, random: &mut Random) -> Option<i128> {
        match self {
            Self::Dense(values) => {
                (!values.is_empty()).then(|| values.swap_remove(random.below(values.len())).into())
            }
            Self::Sparse { left, moved } => {
                *left = Some(*left - 1).filter(|&last| last >= 0)?;
                let place = random.between(0, *left);
                let last = moved.remove(left).unwrap_or(*left);
                Some(if place == *left { last } else { moved.insert(place, last).unwrap_or(place) })
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dense_and_sparse_shuffles_give_every_value_in_the_same_order() {
        let shuffles = [LazyShuffle::new(500, 500), LazyShuffle::new(500, 0)];
        assert!(matches!(shuffles, [LazyShuffle::Dense(_), LazyShuffle::Sparse { .. }]));
        let [mut whole, sparse] = shuffles.map(|mut shuffle| {
            let mut random = Random::new(1, "deck");
            Vec::from_iter(std::iter::from_fn(|| shuffle.take(&mut random)))
        });
        assert_eq!(whole, sparse);
        whole.sort_unstable();
        assert_eq!(whole, Vec::from_iter(0..500));
    }
}
