//! Situations in which the problem or the judge is at fault, or nobody is, and an honest program could be blamed.

use predicates::str::{contains, ends_with};

use crate::support::TestDir;

fn verdict(dir: &TestDir, args: &[&str]) -> String {
    dir.json(&[&["run", "p"], args].concat()).1["verdict"].as_str().unwrap().to_owned()
}

#[test]
fn a_source_that_matches_its_answer_by_hand_is_accepted_in_any_code_page() {
    let table: [(&[u8], &[u8], &[u8]); 8] = [
        (b"puts(\"Tv\xe5\")", b"", b"Tv\xe5"),
        // GBK, and Windows-1251.
        (b"puts(\"\xb4\xf0\xb0\xb8\")", b"", b"\xb4\xf0\xb0\xb8"),
        (b"printf(\"%d\", getchar() == (unsigned char)'\xc4')", b"\xc4\xe0", b"1"),
        (b"printf(\"%zu\", strlen(\"Tv\xe5\"))", b"", b"3"),
        // A UTF-8 string beside a comment that is not.
        (b"puts(\"Tv\xc3\xa5\") /* \xe4lg */", b"", "Två".as_bytes()),
        // These do not match by hand, but mean the same as the UTF-8 data.
        (b"puts(\"Tv\xe5\")", b"", "Två".as_bytes()),
        (b"puts(\"Tv\xe5\")", b"\xe4", "Två".as_bytes()),
        (b"char s[9]; scanf(\"%8s\", s); printf(\"%d\", strcmp(s, \"Tv\xe5\"))", "Två".as_bytes(), b"0"),
    ];
    for (statement, input, answer) in table {
        let dir = TestDir::new();
        dir.write(
            "a.c",
            [b"#include <stdio.h>\n#include <string.h>\nint main(void) { ", statement, b"; }\n"].concat(),
        );
        dir.write("p/1.in", input);
        dir.write("p/1.ans", answer);
        assert_eq!(verdict(&dir, &["a.c", "--checker", "exact"]), "AC", "{}", statement.escape_ascii());
    }
}

#[test]
fn a_source_in_a_code_page_agrees_with_other_programs_utf8() {
    let dir = TestDir::with(&[("p/1.in", "1\n"), ("new.sh", "echo Två")]);
    dir.write("old.sh", b"echo Tv\xe5");
    for (reference, submission) in [("old.sh", "new.sh"), ("new.sh", "old.sh"), ("old.sh", "old.sh")] {
        assert_eq!(verdict(&dir, &[submission, "--reference", reference]), "AC", "{reference} {submission}");
    }
    dir.write("p/1.ans", "");
    dir.script("jury.sh", "read said; [ \"$said\" = Två ] && exit 42; exit 43");
    for role in ["--checker", "--interactor"] {
        assert_eq!(
            verdict(&dir, &["old.sh", role, "jury.sh", "--checker-convention", "kattis"]),
            "AC",
            "{role}"
        );
    }
}

#[test]
fn a_mismatch_of_encodings_is_called_that() {
    let dir = TestDir::with(&[("p/1.in", "Två\n")]);
    dir.write("p/1.ans", b"Tv\xe5\n");
    for checker in ["tokens", "exact"] {
        let run = dir.judge(&["run", "p", "--checker", checker, "--", "cat"]).assert();
        run.code(1).stdout(contains("the encodings differ: the output is UTF-8"));
    }
}

#[test]
fn a_default_output_limit_gives_way_to_the_answer_and_a_stated_one_is_blamed() {
    let large = "1234567\n".repeat(9 << 17);
    let dir = TestDir::with(&[
        ("p/problem.yaml", ""),
        ("p/data/secret/1.in", &large),
        ("p/data/secret/1.ans", &large),
    ]);
    assert_eq!(verdict(&dir, &["--", "cat"]), "AC");
    assert_eq!(verdict(&dir, &["--", "yes", "1234567"]), "OLE");
    assert_eq!(verdict(&dir, &["--output-limit", "8", "--", "cat"]), "JE");
    dir.write("p/problem.yaml", "limits: {output: 8}");
    assert_eq!(verdict(&dir, &["--", "cat"]), "JE");
    assert_eq!(verdict(&dir, &["--", "echo", "7"]), "WA");
}

#[test]
fn nobody_is_too_slow_for_a_limit_that_a_crash_kept_from_being_measured() {
    let dir = TestDir::with(&[
        ("p/problem.yaml", "limits: {time_resolution: 0.2}"),
        ("p/data/secret/1.in", "1\n"),
        ("p/data/secret/1.ans", "1\n"),
        ("p/data/secret/2.in", "2\n"),
        ("p/data/secret/2.ans", "2\n"),
        ("p/submissions/accepted/crashes.sh", "read n; [ $n = 1 ] && echo 1"),
        ("slow.sh", "read n; while [ $n = 2 ]; do :; done; echo $n"),
    ]);
    assert_eq!(verdict(&dir, &["--", "cat"]), "AC");
    dir.judge(&["run", "p", "slow.sh"])
        .assert()
        .code(2)
        .stdout(contains("accepted/crashes.sh did not run to the end"));
    assert_eq!(verdict(&dir, &["slow.sh", "--time-limit", "0.2"]), "TLE");
    dir.judge(&["verify", "p"]).assert().code(1);

    dir.write("p/submissions/accepted/crashes.sh", "echo 1");
    dir.write("handins/ada/p.sh", dir.read("slow.sh"));
    let grade = ["grade", "p", "--submissions", "handins", "--out", "out"];
    dir.judge(&[&grade[..], &["--time-limit", "0.2"]].concat()).assert().code(0).stdout(contains("TLE"));
    dir.judge(&grade).assert().code(2).stdout(contains("incomplete"));
}

#[test]
fn an_interactors_points_stand_only_if_the_checker_accepts_what_it_wrote() {
    let settings = "interactor = { path = 'i.sh', convention = 'testlib' }\nchecker = { path = 'c.sh', convention = 'testlib' }\n\
        [[subtasks]]\nname = 'all'\npoints = 100";
    let dir = TestDir::with(&[("p/problem.toml", settings), ("p/1.in", "1\n"), ("p/1.ans", "right\n")]);
    dir.script(
        "p/i.sh",
        "read said; [ $said = nothing ] || echo $said > \"$2\"; echo 'points 0.5' >&2; exit 7",
    );
    dir.script("p/c.sh", "case $(cat \"$2\") in right) exit 0;; poor) echo 'points 0.25' >&2; exit 7;; esac; echo no >&2; exit 1");
    for (said, score) in [("right", 50), ("wrong", 0), ("poor", 25), ("nothing", 50)] {
        assert_eq!(dir.json(&["run", "p", "--", "echo", said]).1["score"], score, "{said}");
    }
}

#[test]
fn a_silent_rejection_counts_unless_the_answer_gets_it_too() {
    let dir = TestDir::with(&[("p/1.in", "1\n"), ("p/1.ans", "2\n")]);
    let args = ["--checker", "c.sh", "--checker-convention", "testlib", "--", "cat"];
    for (checker, expected) in
        [("cmp -s \"$2\" \"$3\"", "WA"), ("exit 1", "JE"), ("exit 2", "JE"), ("exit 8", "JE")]
    {
        dir.script("c.sh", checker);
        assert_eq!(verdict(&dir, &args), expected, "{checker}");
    }
    dir.write("p/1.ans", "");
    dir.script("c.sh", "[ \"$(cat \"$2\")\" = 2 ]");
    assert_eq!(verdict(&dir, &args), "WA");
}

#[test]
fn a_verify_that_ran_no_solution_says_so_last() {
    let dir = TestDir::with(&[("p/1.in", "1\n"), ("p/1.ans", "1\n"), ("q/1.in", "1\n"), ("q/1.ans", "1\n")]);
    dir.write("q/submissions/accepted/a.sh", "cat");
    dir.judge(&["verify", "p"]).assert().code(0).stdout(ends_with("p passed; no solution was run\n"));
    dir.judge(&["verify", "q"]).assert().code(0).stdout(ends_with("q passed\n"));
    dir.judge(&["verify", "p", "q"]).assert().code(0).stdout(ends_with("; no solution was run for p\n"));
}
