//! Planted bugs whose smallest input can be worked out by hand.

use std::collections::BTreeSet;

use super::*;

/// Finds an input that fails and shrinks it. Everything offered on the way has to be valid.
fn shrunk(notation: &str, seed: u64, fails: &dyn Fn(&str) -> bool) -> String {
    let declaration = declared(notation);
    // Past the tiny ones, so that there is something to shrink.
    let mut drawn = (70..5000).map(|number| declaration.draw(seed, number).unwrap());
    let first = drawn.find(|text| fails(text)).unwrap_or_else(|| panic!("no failure by\n{notation}"));
    let (mut smallest, mut tries) = (first.clone(), 0);
    let finished = declaration.shrink(&first, seed, |text| {
        assert_eq!(declaration.tidy(text).as_deref(), Ok(text));
        tries += 1;
        let fails = fails(text);
        if fails {
            smallest = text.to_owned();
        }
        Some(fails)
    });
    assert_eq!(finished, Ok(true));
    assert!(tries < 2000, "{tries} tries, to reach {smallest}");
    smallest.trim_end().replace('\n', " / ")
}

/// The input's lines, and on each the values that are numbers.
fn rows(text: &str) -> Vec<Vec<f64>> {
    text.lines().map(|line| line.split(' ').filter_map(|value| value.parse().ok()).collect()).collect()
}

/// `smallest` has ` / ` between lines, and may be just the start where several inputs are as small.
#[track_caller]
fn assert_text_shrinks(notation: &str, smallest: &str, fails: impl Fn(&str) -> bool) {
    let found = shrunk(notation, 1, &fails);
    let fits = smallest.strip_suffix('…').map_or(found == smallest, |start| found.starts_with(start));
    assert!(fits, "it gave {found}, not {smallest}");
}

#[track_caller]
fn assert_shrinks(notation: &str, smallest: &str, fails: impl Fn(&[Vec<f64>]) -> bool) {
    assert_text_shrinks(notation, smallest, |text| fails(&rows(text)));
}

/// How many edges lie between each two vertices, for those that are joined at all.
fn distances(edges: &[Vec<f64>]) -> Vec<usize> {
    let from = |start: f64| {
        let mut found = vec![(start, 0)];
        let mut next = 0;
        while let Some(&(vertex, steps)) = found.get(next) {
            for edge in edges.iter().filter(|edge| edge[..2].contains(&vertex)) {
                let other = edge[0] + edge[1] - vertex;
                if found.iter().all(|&(env, _)| env != other) {
                    found.push((other, steps + 1));
                }
            }
            next += 1;
        }
        found.into_iter().map(|(_, steps)| steps)
    };
    let vertices = BTreeSet::from_iter(edges.iter().flat_map(|edge| [edge[0] as u32, edge[1] as u32]));
    vertices.into_iter().flat_map(|start| from(start.into())).collect()
}

fn most_edges_at_a_vertex(edges: &[Vec<f64>]) -> usize {
    let ends = Vec::from_iter(edges.iter().flat_map(|edge| &edge[..2]));
    ends.iter().map(|end| ends.iter().filter(|other| end == *other).count()).max().unwrap_or(0)
}

#[test]
fn arrays() {
    assert_shrinks(ARRAY, "1 / -1", |rows| rows[1].iter().all(|&a| a < 0.0));
    assert_shrinks(ARRAY, "1 / 123456", |rows| rows[1].iter().any(|&a| a >= 123456.0));
    assert_shrinks(ARRAY, "2 / 1001 1001", |rows| rows[1].windows(2).any(|a| a[0] == a[1] && a[0] > 1000.0));
    assert_shrinks(ARRAY, "3 / 0 1 0", |rows| rows[1].windows(3).any(|a| a[0] < a[1] && a[1] > a[2]));
    assert_shrinks(ARRAY, "3 / 147483648 1000000000 1000000000", |rows| {
        rows[1].iter().sum::<f64>() >= 2_f64.powi(31)
    });
    assert_shrinks(ARRAY, &format!("73 /{}", " 0".repeat(73)), |rows| rows[1].len() >= 73);
    assert_shrinks(SORTED, "3 3 / 1 2 3", |rows| rows[1].len() > 2 && rows[1].last() == Some(&rows[0][1]));
}

#[test]
fn reals() {
    assert_shrinks(REALS, "1 1 / 0 0.1", |rows| rows[1..].iter().any(|row| row[1].fract() != 0.0));
    assert_shrinks(REALS, "1 1 / 0 8", |rows| rows[1..].iter().any(|row| row[1] > 7.25));
    assert_shrinks(REALS, "1 0.5 / 0 0", |rows| rows[0][1] < 1.0);
}

#[test]
fn strings_and_grids() {
    assert_text_shrinks(STRING, "aba", |text| {
        text.as_bytes().windows(3).any(|s| s[0] == s[2] && s[0] != s[1])
    });
    assert_text_shrinks(STRING, "qz", |text| text.find('q').is_some_and(|at| text[at..].contains('z')));
    assert_text_shrinks(CARDS, "2 / 2C 2D", |text| {
        text.lines()
            .nth(1)
            .is_some_and(|values| "23456789TJQKA".chars().any(|rank| values.matches(rank).count() > 1))
    });
    assert_text_shrinks(GRID, "3 2 / .. / .# / .#", |text| {
        let grid = Vec::from_iter(text.lines().skip(1).map(str::as_bytes));
        grid.windows(3).any(|rows| (1..rows[0].len()).any(|x| [0, 1, 2].map(|y| rows[y][x]) == *b".##"))
    });
    assert_shrinks(MATRIX, "2 / 0 0 / 51 0", |rows| {
        (1..rows.len()).any(|y| rows[y][..y - 1].iter().any(|&cell| cell > 50.0))
    });
}

#[test]
fn queries_keep_pointing_at_their_values() {
    assert_shrinks(QUERIES, "3 1 / 0 0 501 / sum 2 3", |rows| {
        rows[2..]
            .iter()
            .any(|query| query[0] > 1.0 && query[1] > query[0] && rows[1][query[1] as usize - 1] > 500.0)
    });
}

#[test]
fn rows_of_several_kinds_and_to_the_end_of_the_input() {
    assert_shrinks(UPDATES, "1 2 / 0 / 2 1 501 / 1 1 1", |rows| {
        let update = rows[2..].iter().position(|row| row[0] == 2.0 && row[2] > 500.0);
        update.is_some_and(|at| rows[2 + at..].iter().any(|row| row[0] == 1.0))
    });
    assert_shrinks(PAIRS, "8 / 0 0 / 8 0", |rows| rows[1..].iter().any(|row| row[0] > 7.0));
    assert_text_shrinks(STACK, "push 10 / pop", |text| {
        let lines = Vec::from_iter(text.lines());
        lines.windows(2).any(|pair| pair[0].starts_with("push") && pair[0].len() == 7 && pair[1] == "pop")
    });
}

#[test]
fn several_tests() {
    assert_shrinks(TESTS, "1 / 2 / 2 1", |rows| rows[2..].iter().step_by(2).any(|list| !list.is_sorted()));
    // What one test leaves in an array spoils a shorter one after it.
    assert_shrinks(TESTS, "2 / 2 / 1 10 / 1 / 1", |rows| {
        let lists = Vec::from_iter(rows[2..].iter().step_by(2));
        lists.windows(2).any(|pair| pair[0].get(pair[1].len()).is_some_and(|&stale| stale >= 10.0))
    });
    assert_shrinks(BALANCED, "2 / 0 6 / 6 0", |rows| rows[1..].iter().any(|row| row[0] > 5.0 + row[1]));
}

#[test]
fn permutations() {
    assert_shrinks(PERMUTATION, "4 / 2 4 1 3", |rows| {
        rows[1].windows(4).any(|p| p[2] < p[0] && p[0] < p[3] && p[3] < p[1])
    });
    assert_shrinks(PERMUTATION, "7 / 7 6 5 4 3 2 1", |rows| {
        let p = &rows[1];
        (0..p.len()).map(|at| p[..at].iter().filter(|&&earlier| earlier > p[at]).count()).sum::<usize>() > 20
    });
}

#[test]
fn trees() {
    assert_shrinks(TREE, "5 / 1 2 / 1 3 / 1 4 / 1 5", |rows| most_edges_at_a_vertex(&rows[1..]) >= 4);
    assert_shrinks(TREE, "13 /…", |rows| distances(&rows[1..]).contains(&12));
    assert_shrinks(PARENTS, "7 / 1 2 3 4 5 6", |rows| {
        let mut depths = vec![0];
        rows[1].iter().for_each(|&parent| depths.push(depths[parent as usize - 1] + 1));
        depths.contains(&6)
    });
}

#[test]
fn graphs() {
    assert_shrinks(GRAPH, "3 3 /…", |rows| rows[0][1] >= rows[0][0]);
    assert_shrinks(GRAPH, "6 5 /…", |rows| distances(&rows[1..]).contains(&5));
    assert_shrinks(ROADS, "2 1 / 1 2 1001", |rows| rows[1..].iter().any(|road| road[2] > 1000.0));
    assert_shrinks(ROADS, "6 5 /…", |rows| most_edges_at_a_vertex(&rows[1..]) >= 5);
    assert_shrinks(DAG, "4 3 /…", |rows| {
        rows[1..].iter().any(|edge| rows[1..].iter().filter(|other| other[1] == edge[1]).count() >= 3)
    });
}

#[test]
fn a_smaller_failure_that_no_edit_reaches_is_found_by_drawing() {
    let declaration = declared("int n in 1..100; int a, b in 0..3");
    let mut smallest = String::new();
    let finished = declaration.shrink("90 0 0\n", 1, |text| {
        let values = &rows(text)[0];
        let fails = values[0] >= 90.0 || values[1..] == [2.0, 3.0];
        Some(fails.then(|| smallest = text.to_owned()).is_some())
    });
    assert_eq!((finished, &*smallest), (Ok(true), "1 2 3\n"));
}

#[test]
fn every_proposed_input_is_valid() {
    for (_, notation) in SHAPES {
        shrunk(notation, 5, &|text| text.len() > 8 && blake3::hash(text.as_bytes()).as_bytes()[0] < 100);
    }
}
