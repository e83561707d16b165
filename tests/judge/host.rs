//! A fault of the host is never a score, and is never stored.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use predicates::str::contains;
use rustix::process::Signal;
use walkdir::WalkDir;

use crate::double_problem::{IN_C, assert_contains, assert_verdict, run, test_dir};
use crate::matrix::own_settings;
use crate::processes::{await_sleeper, family_of, send};
use crate::support::{JUDGE, TestDir, has, judge_in, skip};

const IN_SH: &str = "read n; echo $((2 * n))";
const THROUGH_A_FILE: &str = "read n; echo $((2 * n)) > kept; cat kept";

/// A command with the folder's own cache and temporary folder.
fn private(dir: &TestDir, mut command: Command) -> Command {
    fs::create_dir_all(dir.path("tmp")).unwrap();
    command.env("XDG_CACHE_HOME", dir.path("cache")).env("TMPDIR", dir.path("tmp"));
    command
}

fn cached(dir: &TestDir) -> Vec<PathBuf> {
    let entries = WalkDir::new(dir.path("cache/domare/builds")).contents_first(true);
    entries.into_iter().map(|entry| entry.unwrap().into_path()).collect()
}

/// Runs a script in which `$JUDGE` is the judge. Returns its stdout and stderr.
fn shell(dir: &TestDir, wrapper: &[&str], script: &str) -> String {
    let mut command = private(dir, Command::new("env"));
    command.args(wrapper).args(["sh", "-c", &format!("exec 2>&1; {script}")]).env("JUDGE", JUDGE);
    let output = command.env("XDG_CONFIG_HOME", dir.root()).current_dir(dir.root()).output().unwrap();
    String::from_utf8(output.stdout).unwrap()
}

/// The same, with a private disk of 2 MiB at `disk`, which `fill` fills and `free` frees.
fn with_small_disk(dir: &TestDir, script: &str) -> Option<String> {
    fs::create_dir_all(dir.path("disk")).unwrap();
    let flags = if rustix::process::geteuid().is_root() { "-m" } else { "-rm" };
    let prelude = "mount -t tmpfs -o size=2m,mode=1777 small disk || exit; echo mounted
        fill() { head -c 3M /dev/zero > disk/filler 2> /dev/null; }; free() { rm disk/filler; }";
    let said = shell(dir, &["unshare", flags], &format!("{prelude}\n{script}"));
    if !said.starts_with("mounted") {
        skip("a tmpfs cannot be mounted");
        return None;
    }
    Some(said)
}

#[track_caller]
fn has_in_order(text: &str, parts: &[&str]) {
    parts.iter().fold(text, |rest, part| {
        rest.split_once(part).unwrap_or_else(|| panic!("{part:?} is missing from:\n{text}")).1
    });
}

#[test]
fn whatever_is_damaged_in_the_cache_is_made_again() {
    if !has(&["cc"]) {
        return;
    }
    // The cache gets a toolchain's record, a binary, a script, and the answer that the script computes.
    let dir = test_dir(&[("sol.c", IN_C), ("double/problem.toml", "reference = \"right.sh\"")]);
    dir.write("double/right.sh", IN_SH);
    dir.write("double/2.in", "5\n");
    let damages: [fn(&PathBuf); 4] = [
        |path| _ = (path.is_file() && !path.ends_with("done")).then(|| fs::write(path, "7\n")),
        |path| _ = path.is_file().then(|| fs::write(path, b"\xff\xfe")),
        |path| _ = fs::remove_file(path).and_then(|()| fs::create_dir(path)),
        |path| _ = fs::remove_dir_all(path).and_then(|()| fs::write(path, "")),
    ];
    assert_verdict("AC", &mut private(&dir, run(&dir, &["sol.c"])));
    for damage in damages {
        cached(&dir).iter().for_each(damage);
        assert_verdict("AC", &mut private(&dir, run(&dir, &["sol.c"])));
    }
}

#[test]
fn a_damaged_copy_of_a_zip_is_unpacked_again() {
    let dir = test_dir(&[]);
    let mut zip = zip::ZipWriter::new(fs::File::create(dir.path("p.zip")).unwrap());
    for name in ["1.in", "1.ans"] {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        std::io::Write::write_all(&mut zip, b"1\n").unwrap();
    }
    zip.finish().unwrap();
    let judge = || private(&dir, judge_in(dir.root(), &["run", "p.zip", "--format", "json", "--", "cat"]));
    assert_verdict("AC", &mut judge());
    fs::write(cached(&dir).iter().find(|path| path.ends_with("1.ans")).unwrap(), "2\n").unwrap();
    assert_verdict("AC", &mut judge());
    let input = cached(&dir).into_iter().find(|path| path.ends_with("1.in")).unwrap();
    for (name, text) in [("9.in", "1\n"), ("9.ans", "2\n")] {
        fs::write(input.with_file_name(name), text).unwrap();
    }
    assert_verdict("AC", &mut judge());
}

#[test]
fn a_full_tmpdir_leaves_the_score_incomplete_until_there_is_room() {
    let dir = test_dir(&[("handins/ada/double.sh", THROUGH_A_FILE)]);
    let script = r#"grade() { TMPDIR=$PWD/disk "$JUDGE" grade double --submissions handins --out $1 --sandbox off; }
        fill; grade cold; echo "exit $?"; free; grade cold; fill; grade warm; echo "exit $?"; free; grade warm"#;
    let Some(said) = with_small_disk(&dir, script) else { return };
    let round = ["incomplete", "TMPDIR", "exit 2", "100 AC"];
    has_in_order(&said, &[round, round].concat());
    assert!(!said.contains("apt install"), "{said}");
}

#[test]
fn a_disk_that_was_full_only_during_the_run_is_noticed() {
    let wrong_without_room = "head -c 3M /dev/zero > big 2> /dev/null && echo 42; rm big";
    let dir = test_dir(&[("sol.sh", wrong_without_room)]);
    let script = r#"TMPDIR=$PWD/disk "$JUDGE" run double sol.sh --sandbox off; echo "exit $?""#;
    let Some(said) = with_small_disk(&dir, script) else { return };
    has_in_order(&said, &["JE", "is full", "exit 2"]);
}

#[test]
fn a_checker_without_room_for_its_feedback_rejects_nothing() {
    let dir = test_dir(&[("sol.sh", IN_SH)]);
    dir.script("check", r#"head -c 3M /dev/zero > "$3/notes" 2> /dev/null && exit 42; exit 43"#);
    let script =
        r#"TMPDIR=$PWD/disk "$JUDGE" run double sol.sh --checker ./check --checker-convention kattis"#;
    let Some(said) = with_small_disk(&dir, script) else { return };
    has_in_order(&said, &["JE", "is full"]);
}

#[test]
#[cfg_attr(posix_backend, ignore = "grades in a sandbox")]
fn a_full_cache_is_no_compile_error() {
    let dir = test_dir(&[]);
    dir.script("handins/ada/double/build", "head -c 3M /dev/zero > big; made=$?; rm big; exit $made");
    dir.script("handins/ada/double/run", IN_SH);
    let script = r#"grade() { "$JUDGE" grade double --submissions handins --out out; echo "exit $?"; }
        (export XDG_CACHE_HOME=$PWD/disk; grade); grade"#;
    let Some(said) = with_small_disk(&dir, script) else { return };
    has_in_order(&said, &["incomplete", "XDG_CACHE_HOME", "exit 2", "100 AC", "exit 0"]);
}

#[test]
fn too_few_open_files_are_not_the_programs_fault() {
    if !has(&["bash"]) {
        return;
    }
    let dir = test_dir(&[("sol.sh", "for i in {1..200}; do exec {fd}< /dev/null || exit 1; done; echo 42")]);
    let script = r#"try() { "$JUDGE" run double -- bash sol.sh; echo "exit $?"; }; try; ulimit -n 100; try"#;
    has_in_order(&shell(&dir, &[], script), &["exit 0", "only 100 open files", "exit 2"]);
}

#[test]
fn a_program_cannot_blame_the_host_by_what_it_prints() {
    let claims = "No space left on device, Too many open files, Resource temporarily unavailable, bad_alloc";
    let dir = test_dir(&[("sol.sh", &format!("echo {claims} >&2; echo 0"))]);
    assert_verdict("WA", &mut run(&dir, &["sol.sh", "--sandbox", "off"]));
}

#[test]
fn a_missing_tmpdir_is_named() {
    let dir = test_dir(&[("sol.sh", IN_SH)]);
    let mut judge = private(&dir, run(&dir, &["sol.sh", "--sandbox", "off"]));
    let output = judge.env("TMPDIR", dir.path("gone")).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    has_in_order(&String::from_utf8_lossy(&output.stderr), &["gone", "TMPDIR"]);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "reads /proc")]
fn the_next_run_removes_the_folders_of_a_killed_judge_and_not_of_a_living_one() {
    let dir = test_dir(&[("slow.sh", "sleep 100"), ("sol.sh", IN_SH)]);
    dir.script("check", "exit 42");
    let flags = ["slow.sh", "--sandbox", "off", "--checker", "./check", "--checker-convention", "kattis"];
    let mut judge = private(&dir, run(&dir, &flags)).stdout(Stdio::null()).spawn().unwrap();
    await_sleeper(&judge, None);
    let left_after_a_run = || {
        assert_verdict("AC", &mut private(&dir, run(&dir, &["sol.sh"])));
        fs::read_dir(dir.path("tmp")).unwrap().count()
    };
    let in_use = fs::read_dir(dir.path("tmp")).unwrap().count();
    assert!(in_use > 0 && left_after_a_run() >= in_use);
    // All are stopped first, so that none cleans up after another.
    let family = family_of(judge.id());
    for signal in [Signal::STOP, Signal::KILL] {
        family.iter().rev().for_each(|process| send(signal, process.id.0));
    }
    judge.kill().and_then(|()| judge.wait()).unwrap();
    // A process keeps its locks for a moment after it is killed.
    assert!((0..20).any(|_| left_after_a_run() == 0));
}

#[test]
fn children_that_hide_their_time_do_not_pass() {
    if !has(&["cc"]) {
        return;
    }
    let source = "#include <signal.h>\n#include <stdio.h>\n#include <sys/wait.h>\n#include <time.h>\n#include <unistd.h>
        int main(void) {
            struct sigaction action = {HOW};
            sigaction(SIGCHLD, &action, 0);
            for (int i = 0; i < CHILDREN; i++, wait(0))
                if (!fork()) { while (clock() < 1000) {} _exit(0); }
            puts(\"42\");
        }";
    for how in [".sa_handler = SIG_IGN", ".sa_flags = SA_NOCLDWAIT"] {
        let with = |children| source.replace("HOW", how).replace("CHILDREN", children);
        let dir = test_dir(&[("few.c", &with("3")), ("many.c", &with("300"))]);
        for setting in own_settings() {
            assert_eq!(setting.json(&dir, &["run", "double", "few.c"])["verdict"], "AC", "{setting}");
            let report = setting.json(&dir, &["run", "double", "many.c", "--time-limit", "0.2"]);
            if report["verdict"] != "TLE" {
                assert_contains(&report["cases"][0]["message"], "SIGCHLD");
            }
        }
    }
}

#[test]
fn a_closed_pipe_changes_neither_the_exit_code_nor_stderr() {
    let dir = test_dir(&[]);
    let runs =
        ["text", "json", "junit"].map(|format| (vec!["run", "double", "--format", format, "--", "cat"], 1));
    for (args, code) in runs.into_iter().chain([(vec!["list"], 0), (vec!["man"], 0)]) {
        let (_, writer) = std::io::pipe().unwrap();
        let output = judge_in(dir.root(), &args).stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), &output.stderr[..]), (Some(code), &b""[..]), "{args:?}");
    }
}

#[test]
fn settings_that_would_take_too_much_are_refused() {
    let values = format!("title = [{}]", "1,".repeat(100_000));
    let nested =
        "input = \"\"\"\nint n in 10^5..10^6\nrepeat n:\n  repeat n: int x in 0..1\n\"\"\"".to_owned();
    let digits = "[0, 1, 2, 3, 4, 5, 6, 7, 8, 9]";
    let table = format!("[[generate.cross]]\na = {digits}\nb = {digits}\nc = {digits}\n");
    let crossed = format!("input = \"int a, b, c in 0..9\"\n{}", table.repeat(21));
    for (settings, limit) in
        [(&values, "200000 keys"), (&nested, "20000000 values"), (&crossed, "20000 cases")]
    {
        let dir = TestDir::with(&[("p/problem.toml", settings)]);
        dir.judge(&["gen", "p"]).assert().code(2).stderr(contains(limit));
    }
    let dir = test_dir(&[("domare/languages.toml", &values)]);
    let output = run(&dir, &["--", "cat"]).output().unwrap();
    has_in_order(&String::from_utf8_lossy(&output.stderr), &["languages.toml", "200000 keys"]);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "sets Linux's limits on memory")]
fn a_hard_ulimit_that_ends_a_right_program_is_named() {
    if !has(&["gcc"]) {
        return;
    }
    for (ulimit, work, named) in [
        ("-s 8192", "deep(100000)", "of stack"),
        ("-v 800000", "*(volatile char *)malloc(900 << 20) = 1", "ulimit -v"),
        ("-d 800000", "*(volatile char *)malloc(900 << 20) = 1", "ulimit -d"),
        ("-t 1", "while (clock() < 1.3 * CLOCKS_PER_SEC) {}", "1 s of CPU time"),
    ] {
        let source = format!(
            "#include <stdio.h>\n#include <stdlib.h>\n#include <time.h>\n\
            int deep(int n) {{ volatile char frame[200]; frame[0] = n ? deep(n - 1) : 0; return frame[0]; }}\n\
            int main(void) {{ {work}; puts(\"42\"); }}"
        );
        let dir = test_dir(&[("sol.c", &source)]);
        let script = format!(
            r#"try() {{ "$JUDGE" run double sol.c --memory-limit 1G --time-limit 30; echo "exit $?"; }}
            try; ulimit {ulimit}; try"#
        );
        has_in_order(&shell(&dir, &[], &script), &["exit 0", named, "exit 2"]);
    }
}

#[test]
fn a_nearly_full_disk_is_blamed_whatever_the_program_says() {
    let dir = test_dir(&[("sol.sh", "echo cannot commit >&2; exit 1")]);
    let script = r#"TMPDIR=$PWD/disk "$JUDGE" run double sol.sh --sandbox off; echo "exit $?""#;
    let Some(said) = with_small_disk(&dir, script) else { return };
    has_in_order(&said, &["JE", "is full", "exit 2"]);
}
