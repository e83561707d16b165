//! Writes real numbers.

/// A chance or an expectation, to 12 decimals. Rounding error below zero is not shown as `-0.000…`.
pub fn decimal(value: f64) -> String {
    format!("{:.12}", if value <= 0.0 { 0.0 } else { value })
}
