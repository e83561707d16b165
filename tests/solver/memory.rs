//! Memory, against a game tree and the figures that Alfthan and Starbäck published.

use crate::card_game::{CardGame, Table};
use crate::memory_solution::positions;
use crate::{answer, assert_answers};

/// From 2 pairs up: C for gamble and F for safe, at u = 1, 2 and on.
const PUBLISHED: [&str; 18] = [
    "C",
    "CF",
    "CFC",
    "CFCF",
    "CFCFF",
    "CFCFFC",
    "CFCFFCF",
    "CFCFFFFF",
    "CFCFCFCFC",
    "CFCFCFCFCF",
    "CFCFCFFFCFC",
    "CFCFCFFFCFCF",
    "CFCFCFFFCFCFC",
    "CFCFCFFFCFCFCF",
    "CFCFCFCFCFCFCFC",
    "CFCFCFCFCFCFCFCF",
    "CFCFCFCFCFCFCFCFC",
    "CFCFCFCFCFCFCFCFCF",
];

#[test]
fn agrees_with_a_game_tree() {
    let mut game = CardGame::new(|lead| lead);
    for n in 1..=5 {
        for u in 0..=n {
            let table = Table::new(n, u, 0);
            let pairs = (f64::from(n) + game.value(table)) / 2.0;
            let choice = match (u > 0).then(|| game.choices(table, 2 * n as u32 - 1)) {
                None => "none",
                Some((gamble, Some(safe))) if safe > gamble => "safe",
                Some(_) => "gamble",
            };
            assert_answers("memory", 1e-11, &[(&format!("{n} {u}"), &format!("{pairs:.13} {choice}"))]);
        }
    }
}

#[test]
fn gives_the_published_choices() {
    for (n, row) in (2..).zip(PUBLISHED) {
        let letter = |u| match answer("memory", format!("{n} {u}")).split_whitespace().last() {
            Some("gamble") => 'C',
            Some("safe") => 'F',
            other => panic!("{n} {u}: {other:?}"),
        };
        assert_eq!((1..n).map(letter).collect::<String>(), row, "n = {n}");
    }
}

#[test]
fn choices_alternate_from_16_pairs_to_1000() {
    for (n, row) in positions(1000).iter().enumerate().skip(16) {
        for (u, position) in row.iter().enumerate().take(n).skip(1) {
            assert_eq!(position.choice, ["safe", "gamble"][u % 2], "({n}, {u})");
        }
    }
}

#[test]
fn gives_the_published_values() {
    assert_answers("memory", 1e-12, &[("5 1", "2.333333333333 gamble"), ("4 1", "2.0 gamble")]);
}

#[test]
fn the_published_positions_and_no_others_are_worth_less_than_half() {
    // For u = 1, 3 and on. The article starts u = 19 at 61, but (60, 19) is worth 29.99972 pairs.
    const FIRST_N: [usize; 16] = [5, 12, 20, 27, 34, 38, 42, 48, 54, 60, 66, 72, 78, 84, 90, 96];
    let is_published = |n: usize, u: usize| match (n, u) {
        (3, 2) | (5..=7, 4) => true,
        _ if n == u => matches!(n, 2..=5 | 7) || (n >= 10 && n.is_multiple_of(2)),
        _ => u % 2 == 1 && FIRST_N.get(u / 2).is_some_and(|&first| n >= first),
    };
    for (n, row) in positions(1000).iter().enumerate().skip(1) {
        // The published series end at u = 31; later ones start above 100 pairs.
        for (u, position) in row.iter().enumerate().filter(|&(u, _)| n <= 100 || u <= 31 || u == n) {
            assert_eq!(position.pairs < n as f64 / 2.0 - 1e-9, is_published(n, u), "({n}, {u})");
        }
    }
}

#[test]
fn agrees_with_an_independent_program() {
    let rows = [
        ("1 0", "1.000000000000 none"),
        ("1 1", "1.000000000000 gamble"),
        ("2 2", "0.666666666667 gamble"),
        ("4 1", "2.000000000000 gamble"),
        ("5 1", "2.333333333333 gamble"),
        ("9 8", "4.501611765141 safe"),
        ("10 10", "4.983610339895 gamble"),
        ("60 19", "29.999722165704 gamble"),
        ("1000 1000", "499.999874937563 gamble"),
    ];
    assert_answers("memory", 1e-11, &rows);
}
