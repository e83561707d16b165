//! `--debug`, for `run` and `stress`.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use predicates::prelude::*;
use predicates::str::contains;
use serde_json::Value;

use crate::matrix::{own_settings, users};
use crate::support::{TestDir, has, judge_in, skip};

/// It prints its input, which is right, and then makes the mistake of that number.
const FAULTY: &str = r#"#include <stdio.h>
#include <stdlib.h>
int deeper(int n) { char frame[4096]; frame[0] = n; return deeper(n + 1) + frame[0]; }
int main(void) {
    int n, *leaked = malloc(8), *freed = malloc(8), pair[2] = {0};
    if (scanf("%d", &n) != 1) return 1;
    printf("%d\n", n);
    fflush(stdout);
    free(freed);
    if (n == 1) n += 2147483647;
    if (n == 2) n = freed[0];
    if (n == 3) n = pair[n];
    if (n == 4 && getenv("LOCAL")) deeper(0);
    return !leaked;
}
"#;

/// Cases in which each answer is the input.
fn echo_cases(inputs: &[u32]) -> TestDir {
    let dir = TestDir::new();
    for input in inputs {
        dir.write(&format!("cases/{input}.in"), format!("{input}\n"));
        dir.write(&format!("cases/{input}.ans"), format!("{input}\n"));
    }
    dir
}

fn has_sanitizers() -> bool {
    let dir = TestDir::with(&[("a.c", "int main(void) { return 0; }")]);
    let built =
        Command::new("cc").args(["-fsanitize=address,undefined", "a.c"]).current_dir(dir.root()).output();
    let works = built.is_ok_and(|output| output.status.success());
    if !works {
        skip("cc cannot build with sanitizers");
    }
    works
}

/// Each case's verdict, and the first line of its message.
fn findings(report: &Value) -> Vec<String> {
    let finding = |case: &Value| {
        let message = case["message"].as_str().unwrap().lines().next().unwrap_or_default();
        format!("{} {message}", case["verdict"].as_str().unwrap()).trim_end().to_owned()
    };
    report["cases"].as_array().unwrap().iter().map(finding).collect()
}

fn with_languages(dir: &TestDir, table: &str, args: &[&str]) -> assert_cmd::assert::Assert {
    dir.write("config/domare/languages.toml", table);
    dir.judge(args).env("XDG_CONFIG_HOME", dir.path("config")).assert()
}

#[test]
fn a_mistake_behind_a_right_output_is_named_with_its_line_at_every_level() {
    if !has_sanitizers() {
        return;
    }
    let dir = echo_cases(&[0, 1, 2, 3]);
    dir.write("my sol.c", FAULTY);
    let normal = ["run", "cases", "my sol.c"];
    assert_eq!(dir.json(&normal).0, 0);
    for setting in own_settings().chain([users()[0].at("off")]) {
        let found = findings(&setting.json(&dir, &["run", "cases", "my sol.c", "--debug"]));
        assert_eq!(found[0], "AC", "{setting}: a leak is no mistake");
        assert!(found[1].starts_with("RTE my sol.c:10: signed integer overflow"), "{setting}: {found:?}");
        assert_eq!(found[2], "RTE my sol.c:11: heap-use-after-free", "{setting}");
        assert!(found[3].starts_with("RTE my sol.c:12: index 3 out of bounds"), "{setting}: {found:?}");
    }
    assert_eq!(dir.json(&normal).0, 0, "the debug build is not reused");
}

#[test]
fn endless_recursion_is_named_with_its_line() {
    if !has_sanitizers() {
        return;
    }
    let dir = echo_cases(&[4]);
    dir.write("sol.c", FAULTY);
    let (code, report) = dir.json(&["run", "cases", "sol.c", "--debug", "--memory-limit", "16"]);
    assert_eq!((code, findings(&report)), (1, vec!["RTE sol.c:3: stack-overflow".to_owned()]));
    assert_eq!(
        [&report["time_limit_s"], &report["memory_limit_mib"]].map(Value::as_f64),
        [20.0, 560.0].map(Some)
    );
}

#[test]
fn an_index_past_a_vectors_size_is_found_in_a_submission_to_a_grader() {
    if !has(&["g++"]) || !has_sanitizers() {
        return;
    }
    let dir = echo_cases(&[2]);
    dir.write("cases/problem.toml", "grader = 'grader'");
    dir.write(
        "cases/grader/grader.cpp",
        "#include <cstdio>\nint f(int);\nint main() { printf(\"%d\", f(2)); }",
    );
    dir.write(
        "sol.cpp",
        "#include <vector>\nint f(int n) {\n std::vector<int> v(n); v.reserve(9);\n v[n] = 1;\n return n; }",
    );
    let (code, report) = dir.json(&["run", "cases", "sol.cpp", "--debug"]);
    assert_eq!(code, 1);
    assert!(findings(&report)[0].starts_with("RTE sol.cpp:4: attempt to subscript container"), "{report}");
}

#[test]
fn local_replaces_online_judge_and_all_that_an_accepted_case_wrote_is_shown() {
    if !has_sanitizers() {
        return;
    }
    let dir = echo_cases(&[7]);
    let source = "#include <stdio.h>\nint main(void) {\n\
        #if defined LOCAL && !defined ONLINE_JUDGE\n\
        for (int i = 0; i < 100; i++) fprintf(stderr, \"step %d\\n\", i);\n\
        #endif\n puts(\"7\"); }";
    dir.write("sol.c", source);
    let shown = contains("output     7").and(contains("step ").count(100));
    dir.judge(&["run", "cases", "sol.c", "--debug"]).assert().success().stdout(shown);
    dir.judge(&["run", "cases", "sol.c", "-v"]).assert().success().stdout(contains("step").not());
}

#[test]
fn rust_checks_for_overflow() {
    let dir = echo_cases(&[1]);
    dir.write(
        "sol.rs",
        "fn main() {\n println!(\"1\");\n let _ = i32::MAX + std::env::args().count() as i32;\n}",
    );
    let (code, report) = dir.json(&["run", "cases", "sol.rs", "--debug"]);
    assert_eq!((code, findings(&report)), (1, vec!["RTE sol.rs:3: attempt to add with overflow".to_owned()]));
}

#[test]
fn what_has_no_debug_flags_is_named_and_still_gets_local() {
    let dir = echo_cases(&[1]);
    dir.write("sol.sh", "echo $LOCAL$ONLINE_JUDGE; echo local=$LOCAL >&2");
    for (submission, notice) in [
        (&["sol.sh"][..], "Bash has no debug flags"),
        (&["--", "sh", "sol.sh"], "no checks to a command line"),
    ] {
        let ran = dir.judge(&[&["run", "cases", "--debug"], submission].concat()).assert();
        ran.success().stdout(contains("local=1")).stderr(contains(notice));
    }
}

#[test]
fn watching_never_takes_a_result_from_the_other_kind_of_run() {
    let dir = echo_cases(&[1]);
    dir.write("sol.sh", "echo $ONLINE_JUDGE");
    let first_verdict = |flags: &[&str]| {
        let mut command = judge_in(dir.root(), &[&["run", "cases", "sol.sh", "--watch"], flags].concat());
        let mut judge = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let lines = BufReader::new(judge.stdout.take().unwrap()).lines().map_while(Result::ok);
        let conclusion = lines.take_while(|line| !line.contains(" sandbox ")).last();
        judge.kill().and_then(|()| judge.wait()).unwrap();
        conclusion.unwrap()[..2].to_owned()
    };
    assert_eq!([&["--debug"][..], &[], &["--debug"]].map(first_verdict), ["WA", "AC", "WA"]);
}

#[test]
fn a_missing_sanitizer_is_not_the_submissions_fault() {
    let dir = echo_cases(&[0]);
    dir.write("sol.c", FAULTY);
    let args = ["run", "cases", "sol.c", "--debug"];
    let unlinked = with_languages(&dir, "[languages.c.debug]\nflags = ['-lno-such-sanitizer']", &args);
    unlinked.code(2).stderr(contains("C cannot be built here with --debug").and(contains("libasan")));

    // What the loader says of a library that was there for the linker.
    let said = "main: error while loading shared libraries: libasan.so.8: cannot open shared object file";
    dir.write(
        "sol.c",
        format!("#include <stdio.h>\nint main(void) {{ fputs(\"{said}\", stderr); return 127; }}"),
    );
    let unloaded = with_languages(&dir, "[languages.c.debug]\nflags = ['-g']", &args);
    unloaded.code(2).stderr(contains("cannot run on this host"));
}

#[test]
fn a_source_that_is_wrong_only_under_local_is_told_so() {
    if !has_sanitizers() {
        return;
    }
    let dir = echo_cases(&[0]);
    dir.write("sol.c", "#ifdef LOCAL\n#include \"absent.h\"\n#endif\nint main(void) { return 0; }");
    let ran = dir.judge(&["run", "cases", "sol.c", "--debug"]).assert();
    ran.code(1).stdout(contains("absent.h").and(contains("--debug defines LOCAL")));
}

#[test]
fn stress_shrinks_to_the_first_overflow_and_builds_the_reference_as_always() {
    if !has_sanitizers() {
        return;
    }
    let dir = TestDir::new();
    let source = "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\", n);\n n += 2147483611; }";
    dir.write("sol.c", source);
    let args = ["stress", ".", "sol.c", "--input", "int n in 0..99", "--reference", "sol.c", "--tries", "50"];
    let (code, report) = dir.json(&[&args[..], &["--debug"]].concat());
    assert_eq!((code, &report["failure"]["input"]), (1, &"37\n".into()), "{report}");
    assert!(report["failure"]["message"].as_str().unwrap().starts_with("sol.c:3: signed integer overflow"));
    assert!(report["replay"].as_str().unwrap().contains("--debug"));
}
