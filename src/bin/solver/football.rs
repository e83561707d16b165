//! Football: the chance that team 1 is first to n goals, on a lopsided pitch.
//!
//! The teams have swapped halves once for each multiple of 5 that the higher score has reached, so the
//! score alone says who has which half. Work backwards from the final scores. O(n²) time and memory.

use crate::input::Input;
use crate::output::decimal;

const GOALS_BETWEEN_SWAPS: usize = 5;

pub fn solve(input: &mut Input) -> Result<String, String> {
    let n = input.count("n", 1..=100)?;
    let p1 = input.real("P1", 0.0..=1.0)?;
    let p2 = input.real("P2", 0.0..=1.0)?;
    Ok(decimal(chance_of_winning(n, p1, p2)))
}

fn chance_of_winning(n: usize, p1: f64, p2: f64) -> f64 {
    // wins[a][b] is team 1's chance when the score is a–b.
    let mut wins = vec![vec![0.0; n + 1]; n + 1];
    wins[n].fill(1.0);
    for a in (0..n).rev() {
        for b in (0..n).rev() {
            let swaps = a.max(b) / GOALS_BETWEEN_SWAPS;
            let p = if swaps.is_multiple_of(2) { p1 } else { p2 };
            wins[a][b] = p * wins[a + 1][b] + (1.0 - p) * wins[a][b + 1];
        }
    }
    wins[0][0]
}
