//! Seeded random integers that are the same on every machine and in every release.
//!
//! Generated test data depends on each step here, so none of it may change.

use foldhash::HashMap;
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
///
/// Each deal takes a card from a random place and puts the last card there. Both forms deal alike.
pub enum Deck {
    /// Quicker, where much of the deck is to be dealt.
    Whole(Vec<u32>),
    Sparse {
        left: i128,
        /// The cards that are not in their own place.
        moved: HashMap<i128, i128>,
    },
}

impl Deck {
    /// `deals` is about how many will be dealt.
    pub fn new(cards: i128, deals: usize) -> Self {
        match u32::try_from(cards) {
            Ok(cards) if cards as usize / 8 <= deals => Self::Whole((0..cards).collect()),
            _ => Self::Sparse { left: cards, moved: HashMap::default() },
        }
    }

    pub fn deal(&mut self, random: &mut Random) -> Option<i128> {
        match self {
            Self::Whole(cards) => {
                (!cards.is_empty()).then(|| cards.swap_remove(random.below(cards.len())).into())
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
    fn both_forms_of_a_deck_deal_every_card_in_the_same_order() {
        let decks = [Deck::new(500, 500), Deck::new(500, 0)];
        assert!(matches!(decks, [Deck::Whole(_), Deck::Sparse { .. }]));
        let [mut whole, sparse] = decks.map(|mut deck| {
            let mut random = Random::new(1, "deck");
            Vec::from_iter(std::iter::from_fn(|| deck.deal(&mut random)))
        });
        assert_eq!(whole, sparse);
        whole.sort_unstable();
        assert_eq!(whole, Vec::from_iter(0..500));
    }
}
