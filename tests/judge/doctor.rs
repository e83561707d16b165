//! `judge doctor`, on a host whose only tools are the test's own.

use std::io::Read;

use assert_cmd::Command;
use predicates::prelude::*;
use predicates::str::contains;
use serde_json::Value;

use crate::double_problem::{self, assert_contains};
use crate::matrix::report_of;
use crate::support::TestDir;

/// A folder with a Ruby whose programs print this.
fn with_ruby(printed: &str) -> TestDir {
    let dir = TestDir::new();
    let ruby = "case $1 in --version) printf 'ruby 9.1 \\033[2J\\n' ;; -e) echo \"$0\" ;; --disable-gems) ;;";
    dir.script("tools/bin/ruby", &format!("{ruby} *) echo {printed} ;; esac"));
    dir
}

fn doctor(dir: &TestDir, args: &[&str]) -> Command {
    let mut command = dir.judge(&[&["doctor"], args].concat());
    command.env("PATH", dir.path("tools/bin")).env("XDG_CONFIG_HOME", dir.root());
    command
}

fn findings(dir: &TestDir, args: &[&str], code: i32) -> Value {
    let run = doctor(dir, &[args, &["--format", "json"]].concat()).assert().code(code);
    serde_json::from_slice(&run.get_output().stdout).unwrap()
}

fn language<'a>(findings: &'a Value, key: &str) -> &'a Value {
    findings["languages"].as_array().unwrap().iter().find(|language| language["key"] == key).unwrap()
}

#[test]
fn it_shows_versions_as_text_and_how_to_get_what_is_missing() {
    let shown = contains("Ruby (.rb)  ruby 9.1 \\x1b[2J")
        .and(contains("install with `apt install g++`"))
        .and(contains("Timing hazards"))
        .and(contains("domare/languages.toml (optional; none yet)"))
        .and(contains("under 6144 MiB"));
    doctor(&with_ruby("ok"), &[]).assert().success().stdout(shown).stderr("");
}

#[test]
fn it_names_the_level_that_a_run_gets() {
    let run = report_of(&mut double_problem::run(&double_problem::test_dir(&[]), &["--", "/bin/echo", "42"]));
    assert_eq!(findings(&TestDir::new(), &[], 0)["sandbox"], run["sandbox"]);
}

#[test]
#[cfg(posix_backend)]
fn the_posix_back_end_is_never_taken_for_a_sandbox() {
    let dir = double_problem::test_dir(&[("in/owls.sh", "echo 42")]);
    let judge = |line: &str| dir.judge(&Vec::from_iter(line.split(' '))).assert();
    judge("run double in/owls.sh --sandbox auto")
        .success()
        .stdout(contains("sandbox off"))
        .stderr(contains("no sandbox"));
    judge("grade double --submissions in --out out --sandbox auto").code(2).stderr(contains("no sandbox"));
    for level in ["full", "basic"] {
        judge(&format!("run double in/owls.sh --sandbox {level}"))
            .code(2)
            .stderr(contains(format!("lacks the `{level}`")));
    }
}

#[test]
fn a_tool_that_cannot_start_is_told_from_one_that_is_missing() {
    let dir = TestDir::new();
    dir.script("tools/bin/ghc", "echo 9.0");
    dir.script("tools/bin/python3", "echo no version is chosen; exit 127");
    let findings = findings(&dir, &[], 0);
    assert_eq!(language(&findings, "haskell")["status"], "missing");
    assert_contains(&language(&findings, "haskell")["install"], "apt install gcc");
    assert_eq!(language(&findings, "python3")["status"], "broken");
    assert_contains(&language(&findings, "python3")["remedy"], "no version is chosen");
    doctor(&dir, &[]).assert().success().stdout(contains("  remedy: repair it"));
}

#[test]
fn trying_runs_each_sample_and_fails_if_one_does() {
    assert_eq!(language(&findings(&with_ruby("ok"), &["--try"], 0), "ruby")["status"], "works");
    assert_eq!(language(&findings(&with_ruby("oops"), &[], 0), "ruby")["status"], "found");
    let findings = findings(&with_ruby("oops"), &["--try"], 2);
    assert_eq!(language(&findings, "ruby")["status"], "broken");
    assert_contains(&language(&findings, "ruby")["remedy"], "oops");
}

#[test]
fn a_users_own_language_is_listed() {
    let dir = with_ruby("ok");
    dir.write("domare/languages.toml", "[languages.gem]\nlike = 'ruby'\nname = 'Gem'\nendings = ['gem']");
    doctor(&dir, &[]).assert().success().stdout(contains("Gem (.gem)").and(contains("none yet").not()));
}

/// Only a position-independent executable gets address randomisation for its own code.
#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "reads an ELF header")]
fn the_executable_is_position_independent() {
    // From elf(5): `e_type` follows the 16 bytes of `e_ident`. A fixed address would make it `ET_EXEC`, 2.
    const ET_DYN: u16 = 3;
    let mut header = [0; 18];
    std::fs::File::open(env!("CARGO_BIN_EXE_judge")).unwrap().read_exact(&mut header).unwrap();
    assert_eq!(&header[..4], b"\x7fELF");
    assert_eq!(u16::from_ne_bytes([header[16], header[17]]), ET_DYN);
}
