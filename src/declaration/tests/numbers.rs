//! Checks the `i128` representations of a number against `BigDecimal`, on both sides of their limits.

use bigdecimal::{BigDecimal, RoundingMode, ToPrimitive};

use crate::declaration::number::Number;

fn samples() -> Vec<(Number, BigDecimal)> {
    let (largest, past) = (i128::MAX.to_string(), (i128::MAX as u128 + 1).to_string());
    let digits = ["0", "1", "25", "1500", &"9".repeat(38), &largest, &past];
    let spellings = digits.into_iter().flat_map(|digits| {
        ["", "e2", "e-1", "e-3", "e-38", "e-39"]
            .into_iter()
            .flat_map(move |exponent| ["", "-"].map(|sign| format!("{sign}{digits}{exponent}")))
    });
    let spellings = spellings.chain(["0.10", "-0.0", "+2.50", "0.000001", "1.5e3"].map(String::from));
    spellings.map(|text| (Number::parse_real(&text).unwrap(), text.parse().unwrap())).collect()
}

#[test]
fn a_number_is_written_and_rounded_as_a_big_one_is() {
    const LIMIT: i128 = 10_i128.pow(36);
    for (number, big) in samples() {
        assert_eq!(number.to_string(), big.normalized().to_plain_string());
        for decimals in [0, 2, 18] {
            for rounding in [RoundingMode::Floor, RoundingMode::Ceiling, RoundingMode::Down] {
                let units = big.with_scale_round(decimals.into(), rounding).into_bigint_and_scale().0;
                let held = units.clamp((-LIMIT).into(), LIMIT.into()).to_i128();
                assert_eq!(Some(number.to_units(decimals, rounding)), held, "{big} to {decimals}");
            }
        }
    }
}

/// Equality is derived, so this also shows that each value has one representation however it was reached.
#[test]
fn arithmetic_and_order_are_exact() {
    let samples = samples();
    for (left, big_left) in &samples {
        for (right, big_right) in &samples {
            assert_eq!(left.cmp(right), big_left.cmp(big_right), "{left} and {right}");
            assert_eq!(left == right, big_left == big_right, "{left} and {right}");
            assert_eq!(left.plus(right), (big_left + big_right).into(), "{left} + {right}");
            assert_eq!(left.minus(right), (big_left - big_right).into(), "{left} - {right}");
            assert_eq!(left.times(right), (big_left * big_right).into(), "{left} * {right}");
        }
    }
}
