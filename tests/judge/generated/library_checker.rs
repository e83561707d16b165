//! Library Checker's `info.toml` and `hash.json`.

use super::{DOUBLE, assert_fault, assert_refused, edit, run, verdicts};
use crate::support::{TestDir, has};

const FOLDER: &str = "sample/double";
const INFO: &str = "timelimit = 10\ntests = [{name = 'example.in', number = 1}, {name = 'big.cpp', number = 1}]\n\
    solutions = [{name = 'wa.cpp', function = true, expect = 'WA'}]\n[params]\nMOST = 1_000";
/// As `sha256sum` gives them for the lines 1, 2, 1000 and 2000.
const HASHES: &str = r#"{
"example_00.in": "4355a46b19d348dc2f57c046f8ef63d4538ebb936000f3c9ee954a27460dd865",
"example_00.out": "53c234e5e8472b6ac51c1ae1cab3fe06fad053beb8ebfd8977b010655bfdd3c3",
"big_00.in": "83c02ac2d48c863dab2ccf6870455aadfc2cec073b8db269b517c879d76aa6d9",
"big_00.out": "1d8fa3c8ab49d50b30fccbbd901735d5896a5d7959a5ad7ccecb79c1c849cc66"}"#;

fn repository() -> TestDir {
    let common = "#include <stdio.h>\n#include <stdlib.h>\n\
        inline long number(FILE *file) { long n = -1; fscanf(file, \"%ld\", &n); return n; }";
    let dir = TestDir::with(&[("common/number.h", common)]);
    let program = |includes: &str, body: &str| {
        format!("#include \"number.h\"\n{includes}\nint main(int, char **args) {{ {body} }}")
    };
    for (name, content) in [
        ("info.toml", INFO.to_owned()),
        ("hash.json", HASHES.to_owned()),
        ("gen/example_00.in", "1\n".to_owned()),
        ("gen/big.cpp", program("#include \"../params.h\"", r#"printf("%lld\n", MOST - atoi(args[1]));"#)),
        ("verifier.cpp", program("#include \"params.h\"", "return number(stdin) > MOST;")),
        ("checker.cpp", program("", r#"return number(fopen(args[2], "r")) != number(fopen(args[3], "r"));"#)),
        ("sol/correct.cpp", program("", r#"printf("%ld\n", 2 * number(stdin));"#)),
        ("grader/grader.cpp", program("long solve(long);", r#"printf("%ld\n", solve(number(stdin)));"#)),
        ("sol/wa.cpp", "long solve(long n) { return n + 1; }".to_owned()),
    ] {
        dir.write(&format!("{FOLDER}/{name}"), content);
    }
    dir
}

#[test]
fn cases_are_generated_and_held_to_their_hashes() {
    if !has(&["g++"]) {
        return;
    }
    let dir = repository();
    assert_eq!(verdicts(&run(&dir, FOLDER, "echo 2000")), "example_00:WA big_00:AC");
    let (code, report) = dir.json(&["verify", FOLDER]);
    assert!(code == 0 && report.to_string().contains("sol/wa.cpp"), "{report}");
    assert!(!dir.path("sample/double/params.h").exists() && !dir.path("sample/double/in").exists());

    dir.write("sample/double/out/big_00.out", "2001\n");
    assert_fault(&run(&dir, FOLDER, DOUBLE), &["the answer of big_00", "hash.json"]);
    edit(&dir, "sample/double/info.toml", "1_000", "999");
    assert_fault(&run(&dir, FOLDER, DOUBLE), &["the input of big_00", "hash.json"]);
}

#[test]
fn what_is_missing_or_unknown_is_refused_by_name() {
    for (old, new, words) in [
        ("'big.cpp', number = 1", "'big.cpp', number = 1000000000", "it lacks big_01.in"),
        ("'big.cpp', number = 1", "'big.cpp', number = 0", "it has big_00.in"),
        ("big.cpp", "big.py", "the test `big.py` is not supported"),
        ("timelimit = 10", "timelimit = 10\ninteractor = 'a.cpp'", "interactor"),
    ] {
        let dir = repository();
        edit(&dir, "sample/double/info.toml", old, new);
        assert_refused(&dir, FOLDER, words);
    }
    let dir = repository();
    std::fs::rename(dir.path("common"), dir.path("elsewhere")).unwrap();
    std::os::unix::fs::symlink("elsewhere", dir.path("common")).unwrap();
    assert_refused(&dir, FOLDER, "its repository's folder `common`");
}
