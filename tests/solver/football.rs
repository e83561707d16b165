//! Football, against the contest's samples and a twin in exact fractions.

use std::collections::BTreeMap;

use num_rational::BigRational;
use num_traits::{One, ToPrimitive, Zero};

use crate::{assert_answers, assert_near, numbers};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Pitch {
    goals: [u32; 2],
    half: usize,
    next_swap: u32,
}

/// Plays every match goal by goal, as a referee would: watching for the next multiple of 5.
fn twin(n: u32, hundredths: [u32; 2]) -> f64 {
    let mut won = BigRational::zero();
    let mut playing = BTreeMap::from([(Pitch { goals: [0, 0], half: 0, next_swap: 5 }, BigRational::one())]);
    // A goal leads to a later key, so every way into the first one has been added up.
    while let Some((pitch, chance)) = playing.pop_first() {
        for (scorer, share) in [hundredths[pitch.half], 100 - hundredths[pitch.half]].into_iter().enumerate()
        {
            let chance = &chance * BigRational::new(share.into(), 100.into());
            let mut next = pitch;
            next.goals[scorer] += 1;
            if next.goals[scorer] == next.next_swap {
                next.half = 1 - next.half;
                next.next_swap += 5;
            }
            if next.goals[scorer] < n {
                *playing.entry(next).or_default() += chance;
            } else if scorer == 0 {
                won += chance;
            }
        }
    }
    won.to_f64().unwrap()
}

#[test]
fn agrees_with_exact_fractions() {
    for n in 1..=17 {
        for [p1, p2] in [[75, 30], [1, 98], [0, 100], [100, 40], [51, 0]] {
            let input = format!("{n} {} {}", f64::from(p1) / 100.0, f64::from(p2) / 100.0);
            let [chance] = numbers("football", &input);
            assert_near(chance, twin(n, [p1, p2]), 1e-12, &input);
        }
    }
}

#[test]
fn even_teams_have_even_chances() {
    for n in 1..=100 {
        assert_answers("football", 0.0, &[(&format!("{n} 0.5 0.5"), "0.5")]);
    }
}

#[test]
fn gives_the_contests_sample_answers() {
    assert_answers(
        "football",
        5e-8,
        &[("1 0.55 1.0", "0.55"), ("6 0.55 1.0", "1.0"), ("17 0.75 0.3", "0.5819179")],
    );
}

#[test]
fn agrees_with_an_independent_program() {
    let rows = [
        ("1 0.55 1.0", "0.550000000000"),
        ("6 0.55 1.0", "1.000000000000"),
        ("17 0.75 0.3", "0.581917856218"),
        ("100 0 0", "0.000000000000"),
        ("100 1 1", "1.000000000000"),
        ("100 0 1", "1.000000000000"),
        ("100 1 0", "0.000000000000"),
        ("5 0 1", "0.000000000000"),
        ("6 1 0", "0.000000000000"),
        ("11 1 0", "1.000000000000"),
        ("100 0.5 0.5", "0.500000000000"),
        ("100 0.6 0.4", "0.448145223015"),
    ];
    assert_answers("football", 2e-12, &rows);
}
