//! Every shape of input, through validation and drawing.

mod messages;
mod naive;
mod numbers;
mod shrinking;
mod subtasks;

use super::{Cases, Declaration, Plan};

const ARRAY: &str = "int n in 1..200\nint a[n] in -10^9..10^9";
const REALS: &str = "int n in 1..50; real r in 0.5..100\nrepeat n: real x, y in -10..10 decimals 3";
const STRING: &str = "word s in [a-z]{1..200}";
const GRID: &str = "int h, w in 1..20\nrepeat h: word row in [.#]{w}";
const MATRIX: &str = "int n in 1..12\nrepeat n: int cell[n] in 0..99";
const QUERIES: &str =
    "int n, q in 1..50\nint a[n] in 0..1000\nrepeat q: word op in sum|max; int l in 1..n; int r in l..n";
const TESTS: &str =
    "int t in 1..20\nrepeat t:\n  int n in 1..100\n  int a[n] in 1..10^6\nrequire sum(n) <= 100";
const PERMUTATION: &str = "int n in 1..100\nint p[n] in 1..n distinct";
const SORTED: &str = "int n in 1..100; int x in 1..10^9\nint a[n] in 1..10^9 sorted distinct";
const PARENTS: &str = "int n in 2..100\nint parent[i in 2..n] in 1..i-1";
const TREE: &str = "int n in 2..100\nrepeat n-1: edge u, v in 1..n tree";
const GRAPH: &str = "int n in 1..40; int m in 0..100\nrepeat m: edge u, v in 1..n";
const ROADS: &str =
    "int n in 2..40; int m in 1..100\nrepeat m: edge u, v in 1..n connected; int w in 1..10^9";
const DAG: &str = "int n in 1..40; int m in 0..100\nrepeat m: edge u, v in 0..n-1 directed acyclic";
const CARDS: &str = "int k in 0..7\nword cards[k] in [2-9TJQKA][CDHS] distinct anycase";
const BALANCED: &str =
    "int n in 2..60; require n % 2 == 0\nrepeat n: int on, off in 0..1000\nrequire sum(on) == sum(off)";

const BAGS: &str =
    "int n in 1..9\nrepeat n: int k in 0..5; repeat k: int kind in 1..5 distinct; int pieces in 1..99";

const UPDATES: &str = "int n, q in 1..50\nint a[n] in 0..1000\nrepeat q: int op in 1..3
  if op == 1: int l in 1..n; int r in l..n
  if op == 2: int i in 1..n; int x in 0..1000";
const PAIRS: &str = "int most in 1..99\nrepeat rows in 2..40 until eof: int a, b in 0..most distinct";
const STACK: &str = "repeat rows in 0..60 until eof:
  word op in push|pop|swap
  if op == push: int x in 1..99
  if op == swap: int k in 1..3; int depth[k] in 0..9";

const SHAPES: [(&str, &str); 20] = [
    ("array", ARRAY),
    ("reals", REALS),
    ("string", STRING),
    ("grid", GRID),
    ("matrix", MATRIX),
    ("queries", QUERIES),
    ("tests", TESTS),
    ("permutation", PERMUTATION),
    ("sorted", SORTED),
    ("parents", PARENTS),
    ("tree", TREE),
    ("graph", GRAPH),
    ("roads", ROADS),
    ("dag", DAG),
    ("cards", CARDS),
    ("balanced", BALANCED),
    ("bags", BAGS),
    ("updates", UPDATES),
    ("pairs", PAIRS),
    ("stack", STACK),
];

fn declared(notation: &str) -> Declaration {
    Declaration::parse(notation).unwrap_or_else(|error| panic!("{error}, in\n{notation}"))
}

fn cases(declaration: &Declaration) -> Result<Cases, super::Error> {
    let plan = Plan::default();
    let mut cases = Cases::planned(Some(declaration), &plan)?;
    cases.add_random(declaration, &plan).map(|()| cases)
}

fn digest(declaration: &Declaration) -> String {
    let mut hasher = blake3::Hasher::new();
    for case in cases(declaration).unwrap().inputs {
        hasher.update(format!("{}\n{}", case.name, case.text).as_bytes());
    }
    hasher.finalize().to_hex()[..16].to_owned()
}

#[test]
fn the_generated_cases_are_valid_and_tidy_and_reach_every_bound() {
    for (name, notation) in SHAPES {
        let declaration = declared(notation);
        let cases = cases(&declaration).unwrap_or_else(|error| panic!("{name}: {error}"));
        assert_eq!(cases.notices, [""; 0], "{name}");
        for case in &cases.inputs {
            assert_eq!(declaration.tidy(&case.text).as_ref(), Ok(&case.text), "{name}");
        }
        assert_eq!(
            declaration.unreached_bounds(cases.inputs.iter().map(|case| &case.text)),
            [""; 0],
            "{name}"
        );
    }
}

/// Users commit generated cases and check them with `judge gen --check`. If this fails, fix the code:
/// the digests stay as they are.
#[test]
fn the_generated_cases_never_change() {
    let digests = SHAPES.map(|(name, notation)| format!("{name} {}\n", digest(&declared(notation))));
    assert_eq!(digests.concat(), include_str!("digests.txt"));
}

#[test]
fn a_repeat_after_another_item_stays_on_its_line() {
    assert_eq!(declared(BAGS).tidy("2 2 1 10 2 20 0").unwrap(), "2\n2 1 10 2 20\n0\n");
}

#[test]
fn an_if_continues_the_line_above_unless_it_has_a_block() {
    assert_eq!(declared(STACK).tidy("pop push 5 swap 2 0 9").unwrap(), "pop\npush 5\nswap 2 0 9\n");
    let nested = "int op in 1..2\n  if op == 1: word sign in +|++ \n    if sign == ++: int x in 0..9\nif op == 1: int y in 0..9";
    assert_eq!(declared(nested).tidy("1 ++ 3 4").unwrap(), "1 ++ 3 4\n");
    assert_eq!(declared(nested).tidy("1 + 4").unwrap(), "1 + 4\n");
    let block = "int k in 0..1\nif k == 1:\n  int x in 0..9\nint y[n in 1..3 until eof] in 0..9";
    assert_eq!(declared(block).tidy("1 2 3 4").unwrap(), "1\n2\n3 4\n");
    assert_eq!(declared(block).tidy("0 2 3 4").unwrap(), "0\n2 3 4\n");
}

#[test]
fn variables_may_be_named_like_the_notations_words() {
    let notation = "int if, until, eof in 1..2\nrepeat until: int a in if..eof\nrepeat i in 1..eof: int b in 0..until\nrequire if == 1";
    assert_eq!(declared(notation).tidy("1 1 2 2 0 1").unwrap(), "1 1 2\n2\n0\n1\n");
}

#[test]
fn a_kind_or_a_number_of_rows_that_no_input_has_is_named() {
    assert_eq!(
        declared(STACK).unreached_bounds(["", "push 1 push 99 swap 1 0 swap 3 9 9 9"]),
        [
            "no case has rows at its upper bound 60",
            "no case has len(op) at its lower bound 3",
            "no case has `op == pop`"
        ]
    );
}

#[test]
fn a_cross_sets_the_kind_and_the_number_of_rows() {
    let plan: Plan = toml::from_str("[[cross]]\nrows = [2]\nop = ['push']\nx = [7]").unwrap();
    let cases = Cases::planned(Some(&declared(STACK)), &plan).unwrap();
    let crossed = cases.inputs.iter().find(|case| case.name == "cross-rows_2-op_push-x_7").unwrap();
    assert_eq!(crossed.text, "push 7\npush 7\n");
}

#[test]
fn a_bound_that_no_input_reaches_is_named() {
    let mut declaration = declared("int n in 1..9\nint a[n] in 0..n\nrequire sum(a) <= 20");
    declaration.add_subtask("small", "n <= 4").unwrap();
    assert_eq!(
        declaration.unreached_bounds(["1 0", "2 2 1", "9 invalid"]),
        [
            "no case has n at its upper bound 9",
            "no case reaches a bound in `sum(a) <= 20`",
            "no case of subtask small reaches a bound in `n <= 4`"
        ]
    );
}

#[test]
fn bounds_that_cannot_be_met_are_an_error() {
    for notation in [
        "int n in 5..4",
        "int n in 1..3; int k in n+5..4",
        "int n in 1..10; require n > 10",
        "int n in 11..20\nint a[n] in 1..10 distinct",
        "int n in 5..9\nint a[n] in 3..9\nrequire sum(a) <= 14",
        "int n in 2..4; int m in 7..9\nrepeat m: edge u, v in 1..n",
        "int n in 5..9; int m in 1..3\nrepeat m: edge u, v in 1..n connected",
        "int n in 2..10^5\nrepeat n-1: edge u, v in 0..n tree",
        "int n in 3..9\nrepeat n+20: edge u, v in 1..n tree",
        "word w[5] in [ab]{2} distinct",
        "real x in 0.11..0.19 decimals 1",
        "int a, b in 1..1000; require a < b and b < a",
        "int a, b in 1..10^9; require 2*a == 2*b + 1",
        "int a[10^12] in 0..9",
    ] {
        let generated = Declaration::parse(notation).and_then(|declaration| cases(&declaration));
        assert!(generated.is_err(), "{notation}");
    }
}

#[test]
fn the_declarations_in_the_manual_parse() {
    let pages =
        [include_str!("../../../docs/declaration.md"), include_str!("../../../docs/declared-problems.md")];
    let blocks = pages.iter().flat_map(|page| page.split("input = \"\"\"\n").skip(1));
    let notations = Vec::from_iter(blocks.map(|block| block.split_once("\"\"\"").unwrap().0));
    assert!(notations.len() > 10);
    for notation in notations {
        declared(notation).draw(1, 0).unwrap_or_else(|error| panic!("{error}, in\n{notation}"));
    }
}
