//! `judge grade` and `judge merge`, on a contest of two small problems: `double` and `negate`.

mod database;
mod finding;
mod gradescope;
mod hand_ins;
mod keys;
mod lists;
mod marks;
mod mishaps;
mod outputs;
mod resuming;
mod secrecy;
mod shards;
mod timed;

use std::io::{Cursor, Write};
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::support::{TestDir, judge_in};

const ONE_PROBLEM: &str = "grade double --submissions in --out out";
const DOUBLE: &str = "read n; echo $((n * 2))\n";
const NEGATE: &str = "read n; echo $((-n))\n";
/// Right on the first case of `double` alone.
const TWO: &str = "echo 2\n";

/// The two problems, with two cases each, and these files below `in/`.
fn contest(submissions: &[(&str, &str)]) -> TestDir {
    let dir = TestDir::new();
    for number in 1..=2 {
        add_case(&dir, "double", number, number * 2);
        add_case(&dir, "negate", number, -number);
    }
    for (name, content) in submissions {
        dir.write(&format!("in/{name}"), content);
    }
    dir
}

fn add_case(dir: &TestDir, problem: &str, input: i32, answer: i32) {
    dir.write(&format!("{problem}/{input}.in"), format!("{input}\n"));
    dir.write(&format!("{problem}/{input}.ans"), format!("{answer}\n"));
}

#[derive(Debug)]
struct Ended {
    code: Option<i32>,
    stdout: String,
    stderr: String,
}

impl From<std::process::Output> for Ended {
    fn from(output: std::process::Output) -> Self {
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { code: output.status.code(), stdout, stderr }
    }
}

impl Ended {
    #[track_caller]
    fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    fn stderr_has(self, words: &str) -> Self {
        assert!(self.stderr.contains(words), "`{words}` is not in: {}", self.stderr);
        self
    }

    #[track_caller]
    fn stdout_has(self, words: &str) -> Self {
        assert!(self.stdout.contains(words), "`{words}` is not in: {}", self.stdout);
        self
    }
}

/// Starts `judge` with these words.
fn start(dir: &TestDir, line: &str) -> Child {
    let words: Vec<_> = line.split_whitespace().collect();
    judge_in(dir.root(), &words).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn judge(dir: &TestDir, line: &str) -> Ended {
    start(dir, line).wait_with_output().unwrap().into()
}

/// Grades both problems from `in` to `out`.
fn grade(dir: &TestDir, flags: &str) -> Ended {
    judge(dir, &format!("grade double negate --submissions in --out out {flags}"))
}

/// The lines of a scoreboard below its header.
fn rows(dir: &TestDir, out: &str) -> Vec<String> {
    dir.read(&format!("{out}/scoreboard.csv")).lines().skip(1).map(str::to_owned).collect()
}

fn results(dir: &TestDir, out: &str) -> Value {
    serde_json::from_str(&dir.read(&format!("{out}/results.json"))).unwrap()
}

/// The cases that were run, and those that were reused.
fn counts(dir: &TestDir, out: &str) -> [u64; 2] {
    let results = results(dir, out);
    ["cases_run", "cases_reused"].map(|count| results[count].as_u64().unwrap())
}

fn zip(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in entries {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(content).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Waits until a running judge has stored the result of a case. This reads the journal, and so takes no lock.
fn await_a_result(dir: &TestDir, out: &str) {
    let deadline = Instant::now() + Duration::from_secs(120);
    let log = || std::fs::read(dir.path(&format!("{out}/results.sqlite-wal"))).unwrap_or_default();
    while memchr::memmem::find(&log(), br#"{"name":"2","verdict""#).is_none() {
        assert!(Instant::now() < deadline, "no result was stored");
        std::thread::sleep(Duration::from_millis(10));
    }
}
