//! Memory: the mover's expected pairs under best play, and whether to gamble.
//!
//! With perfect recall a position is two numbers: n pairs on the table, u of them unseen. Every move
//! lowers one of them, and the pairs that one player does not get go to the other, so one table of the
//! mover's expectations can be filled from the small positions up. O(n²) time and memory.

use crate::input::Input;
use crate::output::decimal;

pub fn solve(input: &mut Input) -> Result<String, String> {
    let n = input.count("n", 1..=1000)?;
    let u = input.count("u", 0..=n)?;
    let Position { pairs, choice } = positions(n)[n][u];
    Ok(format!("{} {choice}", decimal(pairs)))
}

/// What a position is worth to the mover.
#[derive(Clone, Copy)]
pub struct Position {
    /// The pairs to expect.
    pub pairs: f64,
    /// What to do if the first card shows a new picture.
    pub choice: &'static str,
}

/// Every position with at most this many pairs, indexed by n and then u.
pub fn positions(most_pairs: usize) -> Vec<Vec<Position>> {
    let mut table: Vec<Vec<Position>> = Vec::new();
    for n in 0..=most_pairs {
        let all = n as f64;
        // With every picture known, each card turned completes a pair.
        let mut row = vec![Position { pairs: all, choice: "none" }];
        for u in 1..=n {
            // The cards that nobody has seen: twins of known cards, and new pictures.
            let (twins, new) = ((n - u) as f64, (2 * u) as f64);

            let rest = table[n - 1][u - 1].pairs;
            let after_two_new = if u > 1 { all - row[u - 2].pairs } else { 0.0 };
            // The second card is the first one's twin, a gift to the opponent, or new as well.
            let gamble =
                (1.0 + rest + twins * (all - 1.0 - rest) + (new - 2.0) * after_two_new) / (twins + new - 1.0);
            let safe = all - row[u - 1].pairs;
            let (after_new, choice) =
                if u < n && safe > gamble { (safe, "safe") } else { (gamble, "gamble") };

            let after_twin = if u < n { 1.0 + table[n - 1][u].pairs } else { 0.0 };
            row.push(Position { pairs: (twins * after_twin + new * after_new) / (twins + new), choice });
        }
        table.push(row);
    }
    table
}
