//! `judge verify`. Each finding has a problem that earns it, and one much like it that does not.

mod answers;
mod audits;
mod checker;
mod examples;
mod expect;
mod inputs;
mod reports;
mod reuse;
mod scripts;
mod subtasks;

use serde_json::Value;

use crate::support::TestDir;

/// A problem of our own in `p`, whose answer is its input.
fn own(settings: &str, cases: &[&str]) -> TestDir {
    let dir = TestDir::with(&[("p/problem.toml", settings)]);
    add_cases(&dir, "p/testdata", cases);
    dir
}

/// The same as a Kattis package.
fn package(settings: &str, cases: &[&str]) -> TestDir {
    let dir = TestDir::with(&[("p/problem.yaml", settings)]);
    add_cases(&dir, "p/data/secret", cases);
    dir
}

fn add_cases(dir: &TestDir, folder: &str, cases: &[&str]) {
    for (text, number) in cases.iter().zip(1..) {
        for ending in ["in", "ans"] {
            dir.write(&format!("{folder}/{number}.{ending}"), format!("{text}\n"));
        }
    }
}

fn submit(dir: &TestDir, name: &str, script: &str) {
    dir.script(&format!("p/submissions/{name}"), script);
}

struct Verified {
    exit: i32,
    problem: Value,
}

fn verify(dir: &TestDir, flags: &[&str]) -> Verified {
    let (exit, report) = dir.json(&[&["verify", "p"], flags].concat());
    Verified { exit, problem: report["problems"][0].clone() }
}

impl Verified {
    /// Each as `check severity: message`.
    fn findings(&self) -> impl Iterator<Item = String> {
        self.problem["findings"].as_array().unwrap().iter().map(|finding| {
            let [check, severity, message] =
                ["check", "severity", "message"].map(|key| finding[key].as_str().unwrap());
            format!("{check} {severity}: {message}")
        })
    }

    /// Apart from notes, there is one finding for each pattern, in which `*` stands for any text.
    #[track_caller]
    fn assert(self, exit: i32, patterns: &[&str]) -> Self {
        let is_note = |finding: &String| finding.split(':').next().unwrap().ends_with("note");
        let found: Vec<_> = self.findings().filter(|finding| !is_note(finding)).collect();
        let matches = |(finding, pattern): (&String, &&str)| {
            pattern
                .split('*')
                .try_fold(finding.as_str(), |rest, part| Some(rest.split_once(part)?.1))
                .is_some()
        };
        assert!(found.len() == patterns.len() && found.iter().zip(patterns).all(matches), "{found:#?}");
        assert_eq!(self.exit, exit, "{found:#?}");
        self
    }

    #[track_caller]
    fn assert_clean(self) -> Self {
        self.assert(0, &[])
    }

    fn mentions(&self, words: &str) -> bool {
        self.findings().any(|finding| finding.contains(words))
    }

    fn submission(&self, name: &str) -> &Value {
        self.problem["submissions"].as_array().unwrap().iter().find(|it| it["submission"] == name).unwrap()
    }
}
