//! The naive twin of both Memory problems: a game tree over the actual cards.

use std::collections::BTreeMap;

/// Sets of cards, as bits. Cards 2i and 2i + 1 show the same picture.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Table {
    left: u32,
    seen: u32,
    /// The mover's pairs less the opponent's.
    lead: i32,
}

impl Table {
    /// The last `unseen` pairs are unseen, and one card is known of each of the others.
    pub fn new(pairs: i32, unseen: i32, lead: i32) -> Self {
        Self {
            left: (1 << (2 * pairs)) - 1,
            seen: (0..pairs - unseen).map(|pair| 1 << (2 * pair)).sum(),
            lead,
        }
    }

    fn unseen(self) -> Vec<u32> {
        (0..32 - self.left.leading_zeros()).filter(|card| (self.left & !self.seen) >> card & 1 == 1).collect()
    }

    fn turn(self, card: u32) -> Self {
        Self { seen: self.seen | 1 << card, ..self }
    }

    fn knows_pair_of(self, card: u32) -> bool {
        self.seen >> (card & !1) & 3 == 3
    }

    fn collect_pair_of(self, card: u32) -> Self {
        let others = !(3 << (card & !1));
        Self { left: self.left & others, seen: self.seen & others, lead: self.lead + 1 }
    }

    fn pass(self) -> Self {
        Self { lead: -self.lead, ..self }
    }
}

/// A game in which what one player gains the other loses.
pub struct CardGame {
    payoff: fn(i32) -> i32,
    values: BTreeMap<Table, f64>,
}

impl CardGame {
    /// `payoff` says what a final lead is worth.
    pub fn new(payoff: fn(i32) -> i32) -> Self {
        Self { payoff, values: BTreeMap::new() }
    }

    /// The mover's expected payoff.
    pub fn value(&mut self, table: Table) -> f64 {
        if table.left == 0 {
            return f64::from((self.payoff)(table.lead));
        }
        if let Some(&value) = self.values.get(&table) {
            return value;
        }
        let value = mean(table.unseen(), |first| {
            if table.turn(first).knows_pair_of(first) {
                return self.value(table.collect_pair_of(first));
            }
            let (gamble, safe) = self.choices(table, first);
            gamble.max(safe.unwrap_or(gamble))
        });
        self.values.insert(table, value);
        value
    }

    /// The payoffs of a gamble and, if allowed, a safe move, once `first` has shown a new picture.
    pub fn choices(&mut self, before: Table, first: u32) -> (f64, Option<f64>) {
        let table = before.turn(first);
        let gamble = mean(table.unseen(), |second| match table.turn(second) {
            table if table.knows_pair_of(first) => self.value(table.collect_pair_of(first)),
            table if table.knows_pair_of(second) => -self.value(table.pass().collect_pair_of(second)),
            table => -self.value(table.pass()),
        });
        (gamble, (before.seen != 0).then(|| -self.value(table.pass())))
    }
}

fn mean(cards: Vec<u32>, value: impl FnMut(u32) -> f64) -> f64 {
    cards.iter().copied().map(value).sum::<f64>() / cards.len() as f64
}
