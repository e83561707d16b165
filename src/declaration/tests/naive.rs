//! Checks the declarations against naive validators written by hand.

use super::*;

type Validator = fn(&[i64]) -> bool;

fn within(values: &[i64], low: i64, high: i64) -> bool {
    values.iter().all(|value| (low..=high).contains(value))
}

fn has_duplicates<T: PartialEq>(items: &[T]) -> bool {
    (0..items.len()).any(|at| items[..at].contains(&items[at]))
}

fn edges(rows: &[i64], width: usize) -> Vec<(i64, i64)> {
    rows.chunks(width).map(|row| (row[0], row[1])).collect()
}

/// What can be reached from `start` in one step or more.
fn reached(edges: &[(i64, i64)], start: i64) -> Vec<i64> {
    let mut found = Vec::new();
    while let Some((_, to)) =
        edges.iter().find(|(from, to)| (*from == start || found.contains(from)) && !found.contains(to))
    {
        found.push(*to);
    }
    found
}

fn both_ways(edges: &[(i64, i64)]) -> Vec<(i64, i64)> {
    edges.iter().flat_map(|&(from, to)| [(from, to), (to, from)]).collect()
}

/// A loop shows as a duplicate once the edges are reversed.
fn is_simple(edges: &[(i64, i64)], vertices: i64) -> bool {
    !has_duplicates(&both_ways(edges)) && edges.iter().all(|&(from, to)| within(&[from, to], 1, vertices))
}

fn is_connected(edges: &[(i64, i64)], vertices: i64) -> bool {
    reached(&both_ways(edges), 1).len() as i64 == vertices
}

fn several_tests(values: &[i64]) -> bool {
    let [count @ 1..=20, rest @ ..] = values else { return false };
    let (mut rest, mut total) = (rest, 0);
    for _ in 0..*count {
        let [n @ 1..=100, after @ ..] = rest else { return false };
        match after.split_at_checked(*n as usize) {
            Some((list, after)) if within(list, 1, 1_000_000) => (rest, total) = (after, total + n),
            _ => return false,
        }
    }
    rest.is_empty() && total <= 100
}

fn updates(values: &[i64]) -> bool {
    let [n @ 1..=50, q @ 1..=50, rest @ ..] = values else { return false };
    let Some((list, mut rest)) = rest.split_at_checked(*n as usize) else { return false };
    for _ in 0..*q {
        rest = match rest {
            [1, l, r, after @ ..] if 1 <= *l && l <= r && r <= n => after,
            [2, i, 0..=1000, after @ ..] if 1 <= *i && i <= n => after,
            [3, after @ ..] => after,
            _ => return false,
        };
    }
    rest.is_empty() && within(list, 0, 1000)
}

const VALIDATORS: [(&str, Validator); 12] = [
    (UPDATES, updates),
    (PAIRS, |values| {
        let [most @ 1..=99, rows @ ..] = values else { return false };
        rows.len() % 2 == 0
            && (2..=40).contains(&(rows.len() / 2))
            && within(rows, 0, *most)
            && !has_duplicates(&edges(rows, 2))
    }),
    (TESTS, several_tests),
    (
        MATRIX,
        |values| matches!(values, [n @ 1..=12, cells @ ..] if cells.len() as i64 == n * n && within(cells, 0, 99)),
    ),
    (
        PERMUTATION,
        |values| matches!(values, [n @ 1..=100, p @ ..] if p.len() as i64 == *n && (1..=*n).all(|value| p.contains(&value))),
    ),
    (SORTED, |values| {
        let [n @ 1..=100, rest @ ..] = values else { return false };
        rest.len() as i64 == n + 1 && within(rest, 1, 1_000_000_000) && rest[1..].is_sorted_by(|a, b| a < b)
    }),
    (PARENTS, |values| {
        let [n @ 2..=100, parents @ ..] = values else { return false };
        parents.len() as i64 == n - 1
            && parents.iter().zip(2..).all(|(parent, child)| (1..child).contains(parent))
    }),
    (TREE, |values| {
        let [n @ 2..=100, rows @ ..] = values else { return false };
        rows.len() as i64 == 2 * (n - 1) && within(rows, 1, *n) && is_connected(&edges(rows, 2), *n)
    }),
    (GRAPH, |values| {
        let [n @ 1..=40, m @ 0..=100, rows @ ..] = values else { return false };
        rows.len() as i64 == 2 * m && is_simple(&edges(rows, 2), *n)
    }),
    (ROADS, |values| {
        let [n @ 2..=40, m @ 1..=100, rows @ ..] = values else { return false };
        rows.len() as i64 == 3 * m
            && within(rows, 1, 1_000_000_000)
            && is_simple(&edges(rows, 3), *n)
            && is_connected(&edges(rows, 3), *n)
    }),
    (DAG, |values| {
        let [n @ 1..=40, m @ 0..=100, rows @ ..] = values else { return false };
        rows.len() as i64 == 2 * m
            && within(rows, 0, n - 1)
            && !has_duplicates(&edges(rows, 2))
            && (0..*n).all(|vertex| !reached(&edges(rows, 2), vertex).contains(&vertex))
    }),
    (BALANCED, |values| {
        let [n @ 2..=60, rows @ ..] = values else { return false };
        n % 2 == 0
            && rows.len() as i64 == 2 * n
            && within(rows, 0, 1000)
            && rows.chunks(2).map(|row| row[0] - row[1]).sum::<i64>() == 0
    }),
];

#[test]
fn drawn_and_mutated_inputs_get_the_naive_validators_verdict() {
    for (notation, naive) in VALIDATORS {
        let (declaration, mut verdicts) = (declared(notation), [0, 0]);
        for number in 40..110 {
            let drawn = declaration.draw(7, number).unwrap();
            let values = Vec::from_iter(drawn.split_whitespace().map(|value| value.parse::<i64>().unwrap()));
            assert!(naive(&values), "{drawn}");
            for at in (0..values.len()).step_by(values.len().div_ceil(4)) {
                let other = values[(at * 7 + number as usize) % values.len()];
                for change in [&[][..], &[values[at] - 1], &[values[at] + 1], &[other], &[other, other]] {
                    let changed = [&values[..at], change, &values[at + 1..]].concat();
                    let text: String = changed.iter().map(|value| format!("{value} ")).collect();
                    let is_valid = declaration.validate(&text).is_ok();
                    assert_eq!(is_valid, naive(&changed), "{text}, by\n{notation}");
                    verdicts[usize::from(is_valid)] += 1;
                }
            }
        }
        assert!(verdicts.iter().all(|&count| count > 20), "{verdicts:?} by\n{notation}");
    }
}
