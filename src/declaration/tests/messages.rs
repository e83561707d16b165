//! The error messages for an invalid input and for an invalid declaration.

use super::*;

const WIDE: &str = "int n in 1..10^12\nint a[n] in -10^20..10^20 distinct";

#[test]
fn an_invalid_input_is_placed_by_line_and_column() {
    for (notation, input, place, words) in [
        (ARRAY, "2\n5 1000000001\n", (2, 3), "a is 1000000001, outside -10^9..10^9"),
        (ARRAY, "2\n5\n", (2, 2), "the input ends before a"),
        (ARRAY, "1\n5\n\n 6", (4, 2), "`6` is left over"),
        (ARRAY, "1\n007", (2, 1), "leading zero"),
        (ARRAY, "1\n\u{2212}7", (2, 1), "U+2212"),
        (REALS, "1 0,5\n", (1, 3), "decimal comma"),
        (REALS, "1 1\n0 0.1234", (2, 3), "more than 3 decimals"),
        (REALS, "1 100.00000000000000000001", (1, 3), "outside 0.5..100"),
        (STRING, "abcD", (1, 4), "`D` does not fit"),
        (GRID, "2 3\n.#.\n..\n", (3, 1), "of length 2"),
        (QUERIES, "3 1\n0 0 0\nsum 2 1", (3, 7), "outside l..n (here 2..3)"),
        (QUERIES, "1 1\n0\nmin 1 1", (3, 1), "not one of sum|max"),
        (PERMUTATION, "3\n1 2 1", (2, 5), "distinct"),
        (WIDE, "3\n-7 900 -7", (2, 8), "distinct"),
        (WIDE, "3\n1 10000000000000000000 10000000000000000000", (2, 24), "distinct"),
        (WIDE, "1000000000000\n1", (2, 2), "the input ends before a"),
        ("repeat 3: int x, y in 0..9 distinct", "1 2\n2 1\n1 2", (3, 1), "distinct"),
        ("repeat 3: int x, y, z in 0..9 distinct", "1 2 3\n1 0 3\n1 2 3", (3, 1), "distinct"),
        ("repeat 3: edge u, v in -9..99 directed acyclic", "1 99\n99 -9\n-9 1", (3, 4), "cycle"),
        (SORTED, "2 1\n5 5", (2, 3), "distinct"),
        (SORTED, "2 1\n5 4", (2, 3), "sorted"),
        (TREE, "4\n1 2\n2 3\n3 1\n", (4, 1), "closes a cycle"),
        (GRAPH, "2 2\n1 2\n2 1\n", (3, 1), "repeat of an earlier edge"),
        (GRAPH, "2 1\n2 2\n", (2, 1), "a loop"),
        (ROADS, "3 1\n1 2 5\n", (2, 5), "in 2 parts"),
        (DAG, "2 2\n0 1\n1 0\n", (3, 3), "cycle"),
        (CARDS, "2\nas AS", (2, 4), "distinct"),
        (UPDATES, "1 2\n0\n3\n2 1", (4, 4), "the input ends before x"),
        (UPDATES, "1 1\n0\n3 1", (3, 3), "`1` is left over"),
        (PAIRS, "5\n1 2\n", (2, 4), "the input ends when rows is 1, outside 2..40"),
        (PAIRS, "5\n1 2\n2 1\n3\n", (4, 2), "the input ends before b"),
        ("repeat k in 1..2 until eof: int a in 0..9", "1\n2\n3", (3, 1), "`3` is left over when k is 2"),
        ("int n in 0..1\nrepeat k in 0..10^30 until eof: int a[n] in 0..9", "0 5", (1, 3), "left over"),
        ("word op in a|b\nif op == a: require op != a", "a", (1, 1), "op is `a`, which breaks"),
        (BALANCED, "2\n1 0\n1 1\n", (3, 3), "sum(on) is 2 and sum(off) is 1"),
    ] {
        let invalid = declared(notation).validate(input).unwrap_err();
        assert_eq!((invalid.line, invalid.column), place, "{input:?}: {invalid}");
        assert!(invalid.cause.contains(words), "{input:?}: {invalid}");
    }
}

#[test]
fn a_wrong_declaration_says_what_to_write() {
    for (notation, words) in [
        ("", "declares nothing"),
        ("integer n in 1..5", "expected int, real, word"),
        ("int n in 1..5\nint a[m] in 0..1", "line 2 of `input`: `m` is not declared"),
        ("int n in 1..5; int n in 1..5", "declared twice"),
        ("int g[3][3] in 0..1", "rows of lists"),
        ("real x in 0..1\nint a[x] in 0..1", "has to be an integer"),
        ("int a[3] in 0..1; int b in 0..a", "no single value"),
        ("int n in 1..5\nrepeat n:\nint a in 0..1", "nothing is repeated"),
        ("int a, b in 1..5 distinct", "require x < y"),
        ("word s in [a-z]{0..5}", "at least one letter"),
        ("repeat until eof: int a in 0..9", "`repeat rows in 1..1000 until eof:`"),
        ("repeat k in 1..5 until eof: int a in 0..k", "known only at the end"),
        ("repeat k in 1..5 until eof: int a in 0..9\nint b in 0..9", "line 2 of `input`: `b` comes after"),
        ("repeat 2: int a[k in 1..5 until eof] in 0..9", "cannot stand inside"),
        ("word op in add|pop\nif op == adds: int x in 0..9", "expected one of add|pop"),
        ("word op in add|pop\nif op == pop:", "needs none"),
        ("repeat 5: int op in 1..2\n  if op == 1: int x in 0..9 distinct", "of their own"),
        ("int op in 1..2\nif op: int x in 0..9", "expected a condition"),
        ("int n in 2..10^5\nrepeat n-1: edge u, v in 0..n tree", "no input can make a tree on 0..n"),
        ("int n in 1..10^10^10", "too large"),
    ] {
        let error = Declaration::parse(notation).unwrap_err().to_string();
        assert!(error.contains(words), "{notation}: {error}");
    }
}

#[test]
fn a_declaration_with_a_typo_never_panics() {
    for (_, notation) in SHAPES {
        for at in 0..notation.len() {
            for typo in ["", "-", "å"] {
                if let Ok(declaration) =
                    Declaration::parse(&[&notation[..at], typo, &notation[at + 1..]].concat())
                {
                    assert!(declaration.validate("2 2 1 2 two").is_err());
                }
            }
        }
    }
}
