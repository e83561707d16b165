//! The conditions that juries write for subtasks get large cases, and a subtask without one is named.

use super::*;

const WEIGHTED: &str = "int n in 2..300\nrepeat i in 1..n-1: edge u, v in 1..n tree; int w in 1..10^9";
const NETWORK: &str = "int n in 2..300; int m in 1..600\nrepeat i in 1..m: edge u, v in 1..n connected";
const ARCS: &str = "int n in 2..300; int m in 1..600\nrepeat m: edge u, v in 1..n directed acyclic";
const ROOTED: &str = "int n in 2..300\nrepeat i in 2..n: int parent in 1..i-1";
const RANGES: &str =
    "int n, q in 1..300; int k in 1..n\nrepeat q: int op in 1..2; int l in 1..n; int r in l..n";
const POINTS: &str = "int n in 1..300\nrepeat i in 1..n: int x, y in 0..10^9 distinct";
const SHUFFLED: &str = "int n in 2..300\nrepeat i in 1..n: int p in 1..n distinct";
const FOREST: &str = "int t in 1..50\nrepeat t:\n  int n in 2..300\n  repeat n-1: edge u, v in 1..n tree\nrequire sum(n) <= 300";

/// Whether a row meets a condition, given the first line and the row's number from 1.
type Naive = fn(&[i64], i64, &[i64]) -> bool;

const CONDITIONS: [(&str, &str, Naive); 30] = [
    (WEIGHTED, "u == i and v == i+1", |_, i, row| row[..2] == [i, i + 1]),
    (WEIGHTED, "v == u+1", |_, _, row| row[1] == row[0] + 1),
    (WEIGHTED, "abs(u-v) == 1 and w == 1", |_, _, row| row[0].abs_diff(row[1]) == 1 && row[2] == 1),
    (WEIGHTED, "u == 1", |_, _, row| row[0] == 1),
    (WEIGHTED, "u == i and v == n", |top, i, row| row[..2] == [i, top[0]]),
    (WEIGHTED, "u == (n+1)/2", |top, _, row| row[0] == (top[0] + 1) / 2),
    (WEIGHTED, "u == v/2", |_, _, row| row[0] == row[1] / 2),
    (WEIGHTED, "v == 2*u or v == 2*u+1", |_, _, row| row[0] == row[1] / 2),
    (WEIGHTED, "u == i+1 and v <= i", |_, i, row| row[0] == i + 1 && row[1] <= i),
    (WEIGHTED, "u == 1 or v == 1", |_, _, row| row[..2].contains(&1)),
    (WEIGHTED, "u == 1 or v == u+1", |_, _, row| row[0] == 1 || row[1] == row[0] + 1),
    (WEIGHTED, "u % 2 != v % 2", |_, _, row| (row[0] + row[1]) % 2 == 1),
    (WEIGHTED, "n <= 10 or w == 1", |top, _, row| top[0] <= 10 || row[2] == 1),
    (NETWORK, "m == n-1", |top, _, _| top[1] == top[0] - 1),
    (NETWORK, "u == 1", |_, _, row| row[0] == 1),
    (NETWORK, "m == n and v == u%n + 1", |top, _, row| top[0] == top[1] && row[1] == row[0] % top[0] + 1),
    (NETWORK, "abs(u-v) <= 3", |_, _, row| row[0].abs_diff(row[1]) <= 3),
    (ARCS, "u == v+1", |_, _, row| row[0] == row[1] + 1),
    (ARCS, "u <= n/2 and v > n/2", |top, _, row| row[0] <= top[0] / 2 && row[1] > top[0] / 2),
    (ROOTED, "parent == i/2", |_, i, row| row[0] == (i + 1) / 2),
    (ROOTED, "parent == i-1", |_, i, row| row[0] == i),
    (RANGES, "l == r and op == 2", |_, _, row| row[1] == row[2] && row[0] == 2),
    (RANGES, "l == 1 and r == n and k == n", |top, _, row| row[1..] == [1, top[0]] && top[2] == top[0]),
    (POINTS, "y == 0", |_, _, row| row[1] == 0),
    (POINTS, "x == y and x <= 299", |_, _, row| row[0] == row[1] && row[0] <= 299),
    (POINTS, "x == i and y <= 1", |_, i, row| row[0] == i && row[1] <= 1),
    (SHUFFLED, "p == n+1-i", |top, i, row| row[0] == top[0] + 1 - i),
    (SHUFFLED, "p % 2 == i % 2", |_, i, row| row[0] % 2 == i % 2),
    (SHUFFLED, "abs(p-i) <= 2", |_, i, row| row[0].abs_diff(i) <= 2),
    (UPDATES, "op == 2 and x <= 1", |_, i, row| i == 1 || row[0] == 2 && row[2] <= 1),
];

fn with_subtask(notation: &str, condition: &str) -> Declaration {
    let mut declaration = declared(notation);
    declaration.add_subtask("s", condition).unwrap();
    declaration
}

fn warnings(declaration: &Declaration, inputs: &[&str]) -> Vec<String> {
    declaration.small_subtasks(inputs.iter().enumerate(), |_, _| true)
}

/// The subtask's random cases, after checking that `gen` has nothing to warn of.
fn random_cases(notation: &str, condition: &str) -> Vec<String> {
    let declaration = with_subtask(notation, condition);
    let cases = cases(&declaration).unwrap();
    let texts = Vec::from_iter(cases.inputs.iter().map(|case| &*case.text));
    assert_eq!([warnings(&declaration, &texts), cases.notices].concat(), [""; 0], "{condition}");
    let own = cases.inputs.into_iter().filter(|case| case.name.starts_with("random-s-"));
    own.map(|case| case.text).collect()
}

fn numbers(text: &str) -> Vec<Vec<i64>> {
    text.lines().map(|line| line.split_whitespace().map(|it| it.parse().unwrap()).collect()).collect()
}

#[test]
fn each_usual_condition_gets_large_random_cases() {
    for (notation, condition, naive) in CONDITIONS {
        let inputs = Vec::from_iter(random_cases(notation, condition).iter().map(|text| numbers(text)));
        for rows in &inputs {
            assert!(
                rows[1..].iter().zip(1..).all(|(row, i)| naive(&rows[0], i, row)),
                "{condition}: {rows:?}"
            );
        }
        let least = if notation == UPDATES { 25 } else { 150 };
        let large = inputs.iter().filter(|rows| rows.len() >= least).count();
        assert!(inputs.len() >= 8 && large >= 2, "{condition}: {large} of {} are large", inputs.len());
    }
}

#[test]
fn a_subtask_of_several_tests_gets_one_large_test() {
    let many = "int t in 1..10^4\nrepeat t:\n  int n in 1..10^4\n  int a[n] in 0..1\nrequire sum(n) <= 10^4";
    assert!(random_cases(many, "sum(n) <= 2000").iter().any(|text| text.starts_with("1\n2000\n")));
    let stars = random_cases(FOREST, "u == 1");
    assert!(stars.iter().flat_map(|text| numbers(text)).any(|row| matches!(row[..], [1, 100..=300])));
}

#[test]
fn a_subtask_chooses_its_kinds_of_rows_and_how_many() {
    let count = |text: &String, word: &str| text.lines().filter(|line| line.starts_with(word)).count();
    let pushes = random_cases(STACK, "op == push and sum(x) <= 40");
    assert!(pushes.len() >= 5 && pushes.iter().all(|text| count(text, "push") == text.lines().count()));
    let few = random_cases(STACK, "rows <= 30 and op != 'swap' and sum(op == pop) <= 2");
    assert!(
        few.iter().all(|text| count(text, "") <= 30 && count(text, "swap") == 0 && count(text, "pop") <= 2)
    );
    assert!(few.iter().any(|text| count(text, "") >= 15 && count(text, "pop") == 2));
}

#[test]
fn stress_draws_large_inputs_under_a_condition_on_edges() {
    let declaration = declared(WEIGHTED).narrowed("u == v/2").unwrap();
    assert!((64..80).any(|number| declaration.draw(1, number).unwrap().lines().count() >= 150));
}

#[test]
fn a_subtask_without_a_large_case_is_named() {
    let list = |n: usize| format!("{n} {}", "1 ".repeat(n));
    let grid = |h: usize, w: usize| format!("{h} {w} {}", format!("{} ", ".".repeat(w)).repeat(h));
    let tests = |t: usize, n: usize| format!("{t} {}", list(n).repeat(t));
    let distinct = "int n in 1..100\nint a[n] in 1..999 distinct";
    for (notation, condition, small, large, words) in [
        (ARRAY, "a == 1", list(99), list(100), "n is at most 99 of the 200 allowed"),
        (ARRAY, "2*n <= 40", list(9), list(10), "n is at most 9 of the 20 allowed"),
        (STRING, "len(s) < 9", "abc".into(), "abcd".into(), "len(s) is at most 3 of the 8 allowed"),
        (GRID, "h*w <= 20", grid(3, 3), grid(4, 4), "h is at most 3 of the 20 allowed, and w"),
        (TESTS, "sum(n) <= 40", tests(20, 2), tests(4, 9), "n is at most 2 of the 40 allowed"),
        (TESTS, "a == 1", tests(2, 9), tests(1, 100), "n is at most 9 of the 100 allowed"),
        (distinct, "a < 7", "2 1 2".into(), "3 1 2 3".into(), "n is at most 2 of the 6 allowed"),
        (distinct, "abs(a-9) <= 2", "1 9".into(), "3 7 8 9".into(), "n is at most 1 of the 5 allowed"),
        (STACK, "op == pop", "pop ".repeat(9), "pop ".repeat(30), "rows is at most 9 of the 60 allowed"),
    ] {
        let declaration = with_subtask(notation, condition);
        let found = warnings(&declaration, &[&small, "invalid!"]);
        assert!(matches!(&found[..], [only] if only.contains(words)), "{condition}: {found:?}");
        assert_eq!(warnings(&declaration, &[&small, &large]), [""; 0], "{condition}");
    }
}

/// Users have committed these too: the digests stay as they are.
#[test]
fn the_cases_of_a_subtask_that_was_drawn_well_never_change() {
    let subtasks =
        [(ARRAY, "n <= 10 and a >= 0"), (TREE, "u < v"), (RANGES, "r - l < 5"), (TESTS, "sum(n) <= 50")];
    let digests = subtasks.map(|(notation, condition)| digest(&with_subtask(notation, condition)));
    assert_eq!(digests, ["74018a8973ab8a3d", "461f9b15b139ff85", "a0c5e3fb4b2973d6", "fea574ca42f4dae0"]);
}
