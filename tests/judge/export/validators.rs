//! The two validators that the export writes in Python decide as the judge itself does.

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::json;

use super::export;
use crate::support::{TestDir, has};

/// Calls a program many times in one process, and prints each exit code.
const CALLER: &str = r#"
import io, json, sys
code, codes = compile(open(sys.argv[1]).read(), sys.argv[1], "exec"), []
for args, path in json.load(sys.stdin):
    sys.argv, sys.stdin = ["", *args], open(path)
    try:
        exec(code, {"__name__": "__main__"})
    except SystemExit as exit:
        codes.append(exit.code)
print(json.dumps(codes))
"#;

/// Whether each call, of arguments and a file for stdin, ended with 42 and not 43.
fn passes(dir: &TestDir, program: &str, calls: Vec<(Vec<String>, String)>) -> Vec<bool> {
    let mut python = assert_cmd::Command::new("python3");
    python.current_dir(dir.root()).args(["-c", CALLER, program]).write_stdin(json!(calls).to_string());
    let codes: Vec<i32> = serde_json::from_slice(&python.assert().success().get_output().stdout).unwrap();
    assert!(codes.len() == calls.len() && codes.iter().all(|code| [42, 43].contains(code)), "{codes:?}");
    codes.into_iter().map(|code| code == 42).collect()
}

/// Judges each output, given as a case's input to `cat`, by the judge and by the exported validator.
fn assert_same_verdicts(settings: &str, pairs: &[(String, Vec<u8>)]) {
    let dir = TestDir::with(&[("p/problem.toml", settings)]);
    for (at, (answer, output)) in pairs.iter().enumerate() {
        // The output goes through `printf`, since an input would be cleaned.
        dir.write(
            &format!("p/{at}.in"),
            String::from_iter(output.iter().map(|byte| format!("\\{byte:03o}"))),
        );
        dir.write(&format!("p/{at}.ans"), format!("{answer}\n"));
        dir.write(&format!("outputs/{at}"), output);
    }
    export(&dir).success();
    let report =
        dir.json(&["run", "p", "--sandbox", "off", "--", "sh", "-c", r#"read -r text; printf "$text""#]).1;
    let metadata = dir.read("out/p/problem.yaml");
    let flags = metadata.lines().find_map(|line| line.strip_prefix("validator_flags: ")).unwrap();
    let call = |at| {
        let args = format!("- p/{at}.ans outputs/ {flags}");
        (args.split(' ').map(String::from).collect(), format!("outputs/{at}"))
    };
    let passed =
        passes(&dir, "out/p/output_validators/compare/compare.py", (0..pairs.len()).map(call).collect());
    assert!(passed.contains(&true) && passed.contains(&false));
    for (at, ((answer, output), passed)) in pairs.iter().zip(passed).enumerate() {
        let verdict = if passed { "AC" } else { "WA" };
        assert_eq!(report["cases"][at]["verdict"], verdict, "{answer:?} and \"{}\"", output.escape_ascii());
    }
}

fn crossed(answers: &[&str], outputs: &[&str]) -> Vec<(String, Vec<u8>)> {
    answers
        .iter()
        .flat_map(|&answer| outputs.iter().map(move |&output| (answer.into(), output.into())))
        .collect()
}

/// Seeded strings of these pieces.
fn jumbles(pieces: &'static [&'static [u8]], count: usize) -> Vec<Vec<u8>> {
    let (strategy, mut runner) =
        (prop::collection::vec(prop::sample::select(pieces), 0..5), TestRunner::deterministic());
    (0..count).map(|_| strategy.new_tree(&mut runner).unwrap().current().concat()).collect()
}

#[test]
fn tokens_are_compared_alike() {
    if !has(&["python3"]) {
        return;
    }
    let long = format!("0.500001{}", "0".repeat(5000));
    let halves = [
        "0.500001",
        "0.499999",
        "0.4999989",
        "5.0E-01",
        "+.5",
        "0.5000011",
        "0,5",
        "0.5 0.5",
        "",
        "nan",
        ".",
        "0.5e",
    ];
    let tiny = ["-0.000", "1e-999999999", "-1e-99999999999999999999", "0.000001", "1e999999999"];
    let pairs = [
        crossed(&["0.5"], &halves),
        crossed(&["0.5"], &[&long, &format!("{long}1"), "0_.5", "\u{feff}0.5"]),
        crossed(&["0", "0.000001", "-1e-999999999"], &tiny),
        crossed(&["9007199254740993"], &["9007199254740992", "9007199254740993.0"]),
        crossed(&["1e99999999999999999999"], &["10e99999999999999999998", "1e99999999999999999998"]),
        crossed(&["inf", "0011", "YES 2"], &["INF", "infinity", "11", "0011", "yes\r\n\x0b2.0 ", "YES 2\0"]),
    ];
    assert_same_verdicts("", &pairs.concat());
    let near =
        ["1001", "1001.0000000000000001", "-999", "-998.9999999999999999", "0.01", "0.0100000000000000001"];
    assert_same_verdicts("abs_tol = 0.01\nrel_tol = 1e-3", &crossed(&["1000", "-1e3", "0"], &near));
}

#[test]
fn last_numbers_are_found_alike() {
    if !has(&["python3"]) {
        return;
    }
    const AROUND: &[&[u8]] = &[
        b" ",
        b" ",
        b"\n",
        b".",
        b",",
        b"..",
        b"-",
        b"/",
        b"#",
        b"1",
        b"e",
        b"e0",
        b"P1",
        b"x",
        b":",
        b"NaN",
        b"^",
        b"m^-2",
        b" 055",
        b"\x1b[0m",
        b"\xe5",
        "å".as_bytes(),
        "−".as_bytes(),
        "\u{a0}".as_bytes(),
        "∞".as_bytes(),
    ];
    let numbers = ["0.55", "0,550001", ".55", "5,5E−1", "55.e-2", "55e-2", "0.5500011"];
    let (mut pairs, around) =
        (crossed(&["Svar: 0.55"], &["ca.0,55", "n ? P1 ? ", "0.55 1.#IND"]), jumbles(AROUND, 400));
    for (at, pair) in around.chunks(2).enumerate() {
        pairs.push(("0.55".into(), [&pair[0], numbers[at % numbers.len()].as_bytes(), &pair[1]].concat()));
    }
    assert_same_verdicts("checker = 'last-number'", &pairs);
    let pairs = crossed(
        &["a 1 b 0.5", "1 0.5 m^2"],
        &["? a 1 b 0.5000001", "1 0,5 m^2", "0.5", "2 b 0.5", "x 1 0.5 m^2", ""],
    );
    assert_same_verdicts("checker = 'last-numbers'", &pairs);
    assert_same_verdicts("checker = 'last-tokens'", &pairs);
}

#[test]
fn exact_texts_are_compared_alike() {
    if !has(&["python3"]) {
        return;
    }
    let gaps = jumbles(&[b" ", b"\n", b"\n", b"\r\n", b"\r", b"\t", b"\x0c"], 80);
    let mut pairs =
        crossed(&["a 1\nb", " a"], &["a 1\nb", "A 1\nb", "a  1\nb", "a 1.0\nb", " a", "a", "\n a"]);
    pairs.extend(gaps.chunks(2).map(|gaps| ("a\nb".into(), [b"a", &gaps[0][..], b"b", &gaps[1]].concat())));
    assert_same_verdicts("checker = 'exact'", &pairs);
}

/// The judge, and the validator exported with the `valid` inputs, pass those and none of the `invalid`.
fn assert_validates(input: &str, valid: &[&str], invalid: &[&str]) {
    let dir = TestDir::with(&[("p/problem.toml", &format!("input = '''\n{input}\n'''"))]);
    let write = |(at, text): (usize, &&str)| {
        dir.write(&format!("p/{at}.in"), format!("{text}\n"));
        dir.write(&format!("p/{at}.ans"), "");
    };
    valid.iter().enumerate().for_each(write);
    export(&dir).success();
    let all = [valid, invalid].concat();
    all.iter().enumerate().for_each(write);
    let calls = (0..all.len()).map(|at| (Vec::new(), format!("p/{at}.in"))).collect();
    let passed = passes(&dir, "out/p/input_validators/declared/declared.py", calls);
    let report = dir.json(&["run", "p", "--sandbox", "off", "--", "true"]).1;
    for (at, text) in all.iter().enumerate() {
        let by_both = [passed[at], report["cases"][at]["verdict"] == "AC"];
        assert_eq!(by_both, [at < valid.len(); 2], "{input:?} on {text:?}");
    }
}

#[test]
fn numbers_and_words_are_validated_alike() {
    if !has(&["python3"]) {
        return;
    }
    assert_validates(
        "int lambda in -5..10^20; real x in -0.5..lambda decimals 2; real y in 0..1",
        &["100000000000000000000 -0.50 1e-3", "+3 3. .5", "-0 0 1.000"],
        &[
            "100000000000000000001 0 0",
            "3 3.01 0",
            "3 0.125 0",
            "03 0 0",
            "3.0 0 0",
            "3 0,5 0",
            "3 0 1e-241",
            "3 0",
            "3 0 0 0",
            "1_0 0 0",
        ],
    );
    assert_validates(
        "int a, b in 0..20\nrequire a % 3 == 1 or (a / b >= 2 and not abs(a - b) > max(b, 2^2))",
        &["4 0", "6 3", "6 2"],
        &["6 0", "6 4", "9 2"],
    );
    assert_validates(
        "int k in 0..3\nword cards[k] in [2-4A][C\\]^] distinct anycase\nword s in [A-Z][a-zå]{1..k+1}; word t in a.|\"b\"",
        &["2\n2c A]\nAåb a.", "0\n\nZz \"b\""],
        &[
            "2\n2c 2C\nAa a.",
            "1\n5C\nAa a.",
            "1\n2\nAa a.",
            "0\n\nAaa a.",
            "0\n\naa a.",
            "0\n\nAa ab",
            "0\n\nAa A.",
        ],
    );
    assert_validates(
        "int t in 1..3\nrepeat t:\n  int n in 1..3\n  int a[n] in 1..9 sorted\n  require sum(a) <= 10\nrequire sum(n) <= 4",
        &["2\n2\n5 5\n2\n1 9"],
        &["1\n2\n5 4", "1\n2\n5 6", "2\n3\n1 1 1\n2\n1 1"],
    );
    assert_validates(
        "int n in 1..9\nrepeat i in 2..n: int parent in 1..i-1",
        &["1", "3\n1\n2"],
        &["3\n1\n3", "3\n1"],
    );
}

#[test]
fn kinds_of_rows_and_the_end_of_the_input_are_validated_alike() {
    if !has(&["python3"]) {
        return;
    }
    assert_validates(
        "repeat rows in 2..3 until eof: word op in add|pop anycase\n  if op == add: int x in 1..9\n\
         require sum(op == pop) < rows",
        &["ADD 1\npop", "add 9\nadd 2\nPop"],
        &["add 1", "add 1\npop\npop\npop", "pop\npop", "add 1\nadd", "add 1\npop 1", "add\n1\npop x"],
    );
    assert_validates(
        "int n in 0..2; int k in 0..9; if n == 2: require k == 0\nrepeat r in 0..10^30 until eof: int a[n] in 0..9",
        &["0 5", "2 0\n1 2\n3 4"],
        &["0 5\n1", "2 1\n1 2", "2 0\n1 2\n3"],
    );
}

#[test]
fn graphs_are_validated_alike() {
    if !has(&["python3"]) {
        return;
    }
    let graph = |options| format!("int n in 1..4; int m in 0..9\nrepeat m: edge u, v in 1..n {options}");
    let [path, triangle, twice, back, looped, apart] = [
        "3 2\n1 2\n3 2",
        "3 3\n1 2\n2 3\n3 1",
        "2 2\n1 2\n1 2",
        "2 2\n1 2\n2 1",
        "2 2\n1 2\n2 2",
        "4 3\n1 2\n2 3\n1 3",
    ];
    assert_validates(&graph("tree"), &[path, "1 0"], &[triangle, twice, looped, apart, "3 1\n1 2"]);
    assert_validates(&graph("connected"), &[path, triangle], &[twice, back, looped, apart]);
    assert_validates(&graph("directed loops"), &[back, looped, apart], &[twice]);
    assert_validates(&graph("directed acyclic parallel"), &[path, twice, apart], &[triangle, back, looped]);
}

#[test]
fn the_input_validator_checks_the_subtask_and_any_layout_that_the_cases_keep() {
    if !has(&["python3"]) {
        return;
    }
    let dir = super::double_problem(super::SUBTASKS);
    let passed = |calls: &[(&str, &str)]| {
        dir.judge(&["export", "p", "--out", "out", "--force"]).assert().success();
        let call = |(at, (flag, input)): (usize, &(&str, &str))| {
            (vec![flag.to_string()], dir.write(&format!("inputs/{at}"), input).display().to_string())
        };
        passes(
            &dir,
            "out/p/input_validators/declared/declared.py",
            calls.iter().enumerate().map(call).collect(),
        )
    };
    assert_eq!(
        passed(&[("1-sma_tal", "9\n"), ("1-sma_tal", "10\n"), ("2-all", "10\n")]),
        [true, false, true]
    );
    let untidy = [("", "9"), ("", "9 \n"), ("", "9\r\n"), ("", "9\n\n")];
    assert_eq!(passed(&untidy), [false; 4]);
    dir.write("testdata/p/2.in", " 5\n");
    assert_eq!(passed(&untidy), [true; 4]);
}
