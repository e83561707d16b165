//! `judge statement`. What is on a page is tested in src/statement.

use predicates::str::{contains, is_empty};

use crate::support::{PROJECT, TestDir};

#[test]
fn every_bundled_statement_is_written_with_no_warning() {
    let dir = TestDir::new();
    for entry in std::fs::read_dir(format!("{PROJECT}/problems")).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        let written = dir.judge(&["statement", &name, "--out", "a/b"]).assert().success();
        written.stdout(format!("a/b/{name}.html\n")).stderr(is_empty());
        let html = dir.read(&format!("a/b/{name}.html"));
        assert!(html.contains("<math>") && html.contains("Sample output 3") && !html.contains('$'), "{name}");
    }
}

#[test]
fn each_language_gets_a_page_with_the_computed_sample_answers() {
    let dir = TestDir::with(&[
        ("p/problem.toml", "reference = 'twice.sh'"),
        ("p/statement.md", "Twice $\\nope$."),
        ("p/statement.sv.md", "Dubbla."),
        ("p/testdata/sample/1.in", "617\n"),
        ("p/testdata/secret/1.in", "4321\n"),
    ]);
    dir.script("p/twice.sh", "read n; echo $((2 * n))");
    let written = dir.judge(&["statement", "p", "--out", "."]).assert().success();
    written
        .stdout("./p.html\n./p.sv.html\n")
        .stderr(contains("statement.md, line 1: a formula does not parse"));
    for page in ["p.html", "p.sv.html"].map(|name| dir.read(name)) {
        assert!(page.contains(">617\n<") && page.contains(">1234\n<") && !page.contains("4321"), "{page}");
    }
    assert!(!dir.path("p/testdata/sample/1.ans").exists());
}

#[test]
fn nothing_is_written_without_a_statement_or_a_samples_answer() {
    let dir = TestDir::with(&[("p/problem.toml", ""), ("p/sample/1.in", "1\n")]);
    let run = || dir.judge(&["statement", "p", "--out", "out"]).assert().code(2);
    run().stderr(contains("p has no statement"));
    dir.write("p/statement.md", "Text");
    run().stderr(contains("cannot show the sample sample/1"));
    assert!(!dir.path("out").exists());
}
