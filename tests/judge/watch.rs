//! `judge run --watch`.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use crate::support::{TestDir, judge_in};

struct Watcher {
    judge: Child,
    lines: Receiver<String>,
}

impl Watcher {
    fn start(dir: &TestDir, program: &str) -> Self {
        let mut command = judge_in(dir.root(), &["run", "cases", program, "--watch", "-j", "1"]);
        let mut judge = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let (stdout, (sender, lines)) = (BufReader::new(judge.stdout.take().unwrap()), channel());
        std::thread::spawn(move || {
            stdout.lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Self { judge, lines }
    }

    /// The verdict and name of each case of the next run, in the order shown.
    fn next_run(&self) -> Vec<String> {
        let lines = std::iter::repeat_with(|| self.lines.recv_timeout(Duration::from_secs(60)).unwrap());
        let cases = lines.take_while(|line| !line.contains(" sandbox ")).filter(|line| line.contains(" MiB"));
        let shown = |line: String| {
            let mark = line.contains("(reused)").then_some("reused");
            Vec::from_iter(line.split_whitespace().take(2).chain(mark)).join(" ")
        };
        cases.map(shown).collect()
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        _ = self.judge.kill();
        _ = self.judge.wait();
    }
}

#[test]
#[cfg_attr(posix_backend, ignore = "only a confined run is reused")]
fn each_save_runs_what_changed_with_the_last_failure_first() {
    let dir = TestDir::with(&[
        ("cases/1.in", "1"),
        ("cases/1.ans", "1"),
        ("cases/2.in", "2"),
        ("cases/2.ans", "2"),
    ]);
    let save_by_renaming = |body| fs::rename(dir.script(".program.tmp", body), dir.path("program")).unwrap();
    save_by_renaming("echo 1");
    let watcher = Watcher::start(&dir, "program");
    assert_eq!(watcher.next_run(), ["AC 1", "WA 2"]);

    save_by_renaming("echo 2");
    assert_eq!(watcher.next_run(), ["AC 2", "WA 1"]);
    save_by_renaming("cat");
    assert_eq!(watcher.next_run(), ["AC 1", "AC 2"]);

    dir.write("new/3.in", "3");
    dir.write("new/3.ans", "4");
    fs::rename(dir.path("new"), dir.path("cases/new")).unwrap();
    assert_eq!(watcher.next_run(), ["AC 1 reused", "AC 2 reused", "WA new/3"]);

    fs::rename(dir.write("answer", "3"), dir.path("cases/new/3.ans")).unwrap();
    assert_eq!(watcher.next_run(), ["AC new/3", "AC 1 reused", "AC 2 reused"]);
}

#[test]
fn an_edit_to_a_header_or_a_grader_starts_a_run() {
    let dir = TestDir::with(&[
        ("cases/problem.toml", "grader = '../common/graders'\n"),
        ("common/graders/grader.c", "#include <stdio.h>\nint f(); int main() { printf(\"%d\", f()); }\n"),
        ("cases/testdata/1.in", ""),
        ("cases/testdata/1.ans", "1"),
        ("own/a.c", "#include \"lib/value.h\"\nint f() { return VALUE; }\n"),
        ("own/lib/value.h", "#define VALUE 1\n"),
    ]);
    let save = |name, from, to| {
        fs::rename(dir.write("saved", dir.read(name).replace(from, to)), dir.path(name)).unwrap();
    };
    let watcher = Watcher::start(&dir, "own/a.c");
    assert_eq!(watcher.next_run(), ["AC 1"]);
    save("own/lib/value.h", "1", "2");
    assert_eq!(watcher.next_run(), ["WA 1"]);
    save("common/graders/grader.c", "f())", "f() - 1)");
    assert_eq!(watcher.next_run(), ["AC 1"]);
}

#[test]
fn the_first_run_reuses_nothing() {
    let dir = TestDir::with(&[("cases/1.in", "1"), ("cases/1.ans", "1")]);
    dir.script("program", "cat");
    for _ in 0..2 {
        let watcher = Watcher::start(&dir, "program");
        assert_eq!(watcher.next_run(), ["AC 1"]);
        // The first run's results are stored by the time that a second one starts.
        dir.script("program", "echo 2");
        assert_eq!(watcher.next_run().len(), 1);
        drop(watcher);
        dir.script("program", "cat");
    }
}
