//! Memory as a match, against a game tree and the table that Starbäck published.

use crate::card_game::{CardGame, Table};
use crate::memory_match_solution::Game;
use crate::{assert_answers, assert_near, numbers};

/// From 2 pairs up: C for gamble and F for safe at level scores, for c = 0, 1 and on. A bracket holds the
/// margins at which the other choice is better; `(6-)` is 6 and up, while the game is undecided.
const PUBLISHED: [&str; 18] = [
    "C",
    "CF",
    "CFC(3-)",
    "CFCF",
    "CFCFF(5-)",
    "CFCFF(6-)C(5-)",
    "CFCFF(7-)C(5-)F(6-)",
    "CFCFF(8-)C(3-)F(6-)C(5-)",
    "CFCFC(4-7)FF(6-)FF(4-)",
    "CFCFC(8)FF(5-)FF(3-)C(1-)",
    "CFCFCFF(6-)FF(4-)FF(2-)",
    "CFCFCFF(7-)FF(4-)FF(2-)F",
    "CFCFCFF(8-)FF(4-)FF(2-)FC",
    "CFCFCFF(8-)FF(4-)FCFCF",
    "CFCFCFF(8-)FF(3-)FCFCFC",
    "CFCFCFCFCFCFCFCF",
    "CFCFCFCFCFCFCFCFC",
    "CFCFCFCFCFCFCFCFCF",
];

#[test]
fn agrees_with_a_game_tree() {
    let mut game = CardGame::new(i32::signum);
    for n in 2..=5 {
        for c in 0..=n - 2 {
            for d in -n - 1..=n + 1 {
                let (gamble, safe) = game.choices(Table::new(n, c + 1, d), 2 * n as u32 - 1);
                let input = format!("{n} {c} {d}");
                let [after_gamble, after_safe] = numbers("memory-match", &input);
                assert_near(after_gamble, (1.0 + gamble) / 2.0, 1e-12, &input);
                assert_near(after_safe, (1.0 + safe.unwrap()) / 2.0, 1e-12, &input);
            }
        }
    }
}

/// One cell in the table's notation, from the leads 0, `sign`, 2·`sign` and on.
fn cell(game: &mut Game, n: i32, c: i32, sign: i32) -> String {
    let mut gain = |margin: i32| game.gamble(n, c, sign * margin) - game.safe(n, c, sign * margin);
    let choices: Vec<(i32, bool)> = (0..=n)
        .map(|margin| (margin, gain(margin)))
        .filter(|(_, gain)| gain.abs() > 1e-13)
        .map(|(margin, gain)| (margin, gain > 0.0))
        .collect();
    let (0, gambles) = choices[0] else { panic!("({n}, {c}) has no best choice at level scores") };
    let others: Vec<i32> =
        choices.iter().filter(|choice| choice.1 != gambles).map(|choice| choice.0).collect();
    assert!(others.windows(2).all(|pair| pair[1] == pair[0] + 1), "({n}, {c}): {others:?}");
    let bracket = match others[..] {
        [] => String::new(),
        [first, ..] if others.last() == choices.last().map(|choice| &choice.0) => format!("({first}-)"),
        [only] => format!("({only})"),
        [first, .., last] => format!("({first}-{last})"),
    };
    format!("{}{bracket}", if gambles { 'C' } else { 'F' })
}

#[test]
fn gives_the_published_table_when_leading_and_when_trailing() {
    let mut game = Game::new(19);
    for sign in [1, -1] {
        for (n, row) in (2..).zip(PUBLISHED) {
            let cells: String = (0..=n - 2).map(|c| cell(&mut game, n, c, sign)).collect();
            assert_eq!(cells, row, "n = {n}, leads of sign {sign}");
        }
    }
}

#[test]
fn a_lead_beyond_the_table_decides() {
    let rows =
        [("50 48 51", "1.0 1.0"), ("50 48 -51", "0.0 0.0"), ("2 0 100", "1.0 1.0"), ("50 0 -100", "0.0 0.0")];
    assert_answers("memory-match", 0.0, &rows);
}

#[test]
fn agrees_with_an_independent_program() {
    let rows = [
        ("2 0 0", "0.500000000000 0.000000000000"),
        ("4 2 3", "0.677777777778 0.688888888889"),
        ("10 6 0", "0.486749692107 0.496102178245"),
        ("10 6 5", "0.724496918425 0.725699591414"),
        ("10 6 6", "0.780805186877 0.778986859701"),
        ("10 6 -6", "0.195669713884 0.193851386709"),
        ("19 17 0", "0.497656437571 0.499618680519"),
    ];
    assert_answers("memory-match", 2e-12, &rows);
}
