//! Which of its own files a program finds where it starts.

use crate::double_problem::{assert_verdict, run, run_as, test_dir};
use crate::matrix::{every_setting, settings};
use crate::support::TestDir;

const BY_FACTOR: &str = "read n; echo $((n * $(cat factor.txt)))";

fn package(files: &[(&str, &str)]) -> TestDir {
    let cases = [
        ("double/problem.yaml", "problem_format_version: 2025-09\nlimits: {time_limit: 30}"),
        ("double/data/secret/1.in", "21\n"),
        ("double/data/secret/1.ans", "42\n"),
        ("double/data/secret/2.in", "4\n"),
        ("double/data/secret/2.ans", "8\n"),
    ];
    TestDir::with(&[&cases, files].concat())
}

#[test]
fn each_case_gets_a_fresh_copy_of_the_included_files() {
    let spoiling = format!("{BY_FACTOR}; echo 0 > factor.txt || exit 1");
    for setting in every_setting() {
        let dir = package(&[("double/include/default/factor.txt", "2"), ("sol.sh", &spoiling)]);
        assert_verdict("AC", &mut run_as(setting, &dir, &["sol.sh", "-j1"]));
    }
}

#[test]
fn a_cases_files_win_over_a_submissions() {
    let dir = package(&[
        ("sol/main.sh", "read n; echo $((n * $(cat factor.txt) + $(cat more/nothing.txt)))"),
        ("sol/factor.txt", "2"),
        ("sol/more/nothing.txt", "0"),
        ("double/data/secret/2.files/factor.txt", "3"),
        ("double/data/secret/2.files/more/other.txt", ""),
    ]);
    dir.write("double/data/secret/2.ans", "12\n");
    for setting in every_setting() {
        assert_verdict("AC", &mut run_as(setting, &dir, &["sol"]));
    }
}

#[test]
fn validators_find_their_own_files_and_the_cases() {
    let dir = package(&[
        ("double/submissions/accepted/sol.sh", "read n; echo $((2 * n))"),
        (
            "double/output_validator/check.sh",
            r#"read x; read n < "$1"; exit $((x == n * $(cat k.txt) ? 42 : 43))"#,
        ),
        ("double/output_validator/k.txt", "2"),
        (
            "double/input_validators/v/v.sh",
            "read n; exit $((n == 4 || n == $(cat k.txt case.txt) ? 42 : 43))",
        ),
        ("double/input_validators/v/k.txt", "2"),
        ("double/data/secret/1.files/case.txt", "1"),
    ]);
    dir.judge(&["verify", "double"]).assert().success();
}

#[test]
fn a_run_script_finds_what_its_build_made() {
    let dir = test_dir(&[]);
    dir.script("sol/build", "echo 'read n; echo $((2 * n))' > made; chmod +x made");
    dir.script("sol/run", "./made");
    for setting in every_setting() {
        assert_verdict("AC", &mut run_as(setting, &dir, &["sol"]));
    }
}

#[test]
fn a_link_that_a_build_made_shows_no_answer() {
    for (build, path) in [("ln -s FOLDER/1.ans stolen", "stolen"), ("ln -s FOLDER stolen", "stolen/1.ans")] {
        let dir = test_dir(&[]);
        dir.script("sol/build", &build.replace("FOLDER", dir.path("double").to_str().unwrap()));
        dir.script("sol/run", &format!("cat {path} || true"));
        for setting in settings() {
            assert_verdict("WA", &mut run_as(setting, &dir, &["sol"]));
        }
    }
}

#[test]
fn outside_a_package_a_leftover_input_does_not_take_the_place_of_stdin() {
    let source = "[ -e input.txt ] && exec < input.txt; read n; echo $((2 * n))";
    let dir = test_dir(&[("sol/main.sh", source), ("sol/input.txt", "1")]);
    assert_verdict("AC", &mut run(&dir, &["sol"]));
}

#[test]
fn the_files_that_it_starts_among_leave_a_program_all_of_its_room() {
    let dir = package(&[("double/include/default/factor.txt", "2")]);
    let files =
        [("include/default/copied", 40), ("include/default/large", 65), ("data/secret/2.files/more", 10)];
    for (name, mebibytes) in files {
        dir.write(&format!("double/{name}"), vec![0; mebibytes << 20]);
    }
    for (mebibytes, verdict) in [(252, "AC"), (260, "RTE")] {
        let finds =
            format!("[ $(wc -c < large) = {} ] && echo >> large && echo >> copied || exit 0", 65 << 20);
        dir.write("sol.sh", format!("{finds}; head -c {mebibytes}M /dev/zero > mine; {BY_FACTOR}"));
        for setting in every_setting() {
            assert_verdict(verdict, &mut run_as(setting, &dir, &["sol.sh", "-j1"]));
        }
    }
}

#[test]
fn a_linked_input_is_validated_with_each_cases_files() {
    let dir = package(&[
        ("double/submissions/accepted/sol.sh", "read n; echo $((2 * n))"),
        ("double/input_validators/v.sh", "[ -e bad ] && exit 43; read n; case $n in 4|21) exit 42;; esac"),
        ("double/data/secret/3.ans", "42\n"),
    ]);
    std::os::unix::fs::symlink("1.in", dir.path("double/data/secret/3.in")).unwrap();
    dir.judge(&["verify", "double"]).assert().success();
    dir.write("double/data/secret/3.files/bad", "");
    dir.judge(&["verify", "double"]).assert().code(1);
}
