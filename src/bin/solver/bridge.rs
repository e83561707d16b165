//! Bridge: the chance that West holds the queen once East has won with the king.
//!
//! Count the deals that fit the play, with the queen on either side. West has followed low twice, so East
//! holds at most m − 2 low cards. By Bayes' rule a deal where East could have played the queen instead
//! counts only q times. O(m) binomial coefficients.

use crate::input::Input;
use crate::output::decimal;

const HAND: usize = 13;

pub fn solve(input: &mut Input) -> Result<String, String> {
    let m = input.count("m", 2..=6)?;
    let q = input.real("q", 0.0..=1.0)?;
    let (queen_west, queen_east) = (deals(m, 1), deals(m, 2));
    Ok(format!(
        "{} {}",
        decimal(queen_west / (queen_west + q * queen_east)),
        decimal(queen_west / queen_east)
    ))
}

/// The deals that give East the king alone (1 honour) or with the queen (2), and West two low cards or more.
fn deals(m: usize, honours: usize) -> f64 {
    let other_suits = 2 * HAND - m - 2;
    (0..=m - 2).map(|low| choose(m, low) * choose(other_suits, HAND - honours - low)).sum()
}

fn choose(n: usize, k: usize) -> f64 {
    (0..k).fold(1, |ways, taken| ways * (n - taken) / (taken + 1)) as f64
}
