//! Memory as a match: the chance of winning after a gamble, and after a safe move.
//!
//! A position is n pairs on the table, u of them unseen, and the mover's lead. Passing the move negates
//! the lead and turns a chance w into 1 − w. A lead beyond ±n decides the game, which leaves O(n³)
//! positions, each worked out once.

use crate::input::Input;
use crate::output::decimal;

pub fn solve(input: &mut Input) -> Result<String, String> {
    let n = input.integer("n", 2..=50)?;
    let c = input.integer("c", 0..=n - 2)?;
    let d = input.integer("d", -100..=100)?;
    let mut game = Game::new(n);
    Ok(format!("{} {}", decimal(game.gamble(n, c, d)), decimal(game.safe(n, c, d))))
}

/// The mover's chances in the positions met so far, indexed by n, u and n + lead.
pub struct Game(Vec<Vec<Vec<Option<f64>>>>);

impl Game {
    /// A game with at most this many pairs.
    pub fn new(most_pairs: i32) -> Self {
        Self((0..=most_pairs as usize).map(|n| vec![vec![None; 2 * n + 1]; n + 1]).collect())
    }

    /// The chance of one who has turned a new picture, leaving c pairs unseen, and turns an unseen card.
    pub fn gamble(&mut self, n: i32, c: i32, lead: i32) -> f64 {
        let (gifts, new) = (f64::from(n - c - 1), f64::from(2 * c));
        let after_twin = self.chance(n - 1, c, lead + 1);
        let after_gift = 1.0 - self.chance(n - 1, c, 1 - lead);
        let after_new = if c > 0 { 1.0 - self.chance(n, c - 1, -lead) } else { 0.0 };
        (after_twin + gifts * after_gift + new * after_new) / (1.0 + gifts + new)
    }

    /// The chance of one who turns a known card instead.
    pub fn safe(&mut self, n: i32, c: i32, lead: i32) -> f64 {
        1.0 - self.chance(n, c, -lead)
    }

    /// The mover's chance before the first card.
    fn chance(&mut self, n: i32, u: i32, lead: i32) -> f64 {
        // With every picture known the mover takes the rest, and past ±n it does not matter who does.
        if u == 0 || lead.abs() > n {
            return f64::from((lead + n).signum() + 1) / 2.0;
        }
        if let Some(chance) = *self.remembered(n, u, lead) {
            return chance;
        }
        let mut after_new = self.gamble(n, u - 1, lead);
        let mut after_twin = 0.0;
        if u < n {
            after_new = after_new.max(self.safe(n, u - 1, lead));
            after_twin = self.chance(n - 1, u, lead + 1);
        }
        let (twins, new) = (f64::from(n - u), f64::from(2 * u));
        let chance = (twins * after_twin + new * after_new) / (twins + new);
        *self.remembered(n, u, lead) = Some(chance);
        chance
    }

    fn remembered(&mut self, n: i32, u: i32, lead: i32) -> &mut Option<f64> {
        &mut self.0[n as usize][u as usize][(n + lead) as usize]
    }
}
