//! Judging `probe.c` on cases that each tell it what to do.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use serde_json::Value;

use crate::matrix::{self, Setting, report_of};
use crate::support::{TestDir, has};

/// The matrix, or nothing where the probe cannot be built.
pub fn settings() -> Vec<Setting> {
    if has(&["cc"]) { matrix::settings() } else { Vec::new() }
}

/// The same, for a test of limits and not of confinement.
pub fn every_setting() -> Vec<Setting> {
    if has(&["cc"]) { matrix::every_setting() } else { Vec::new() }
}

/// The matrix, and then `off` for each user: there a probe must succeed, or its failure proves nothing.
pub fn settings_and_off() -> Vec<Setting> {
    let off = matrix::users().into_iter().map(|user| user.at("off")).filter(|_| has(&["cc"]));
    settings().into_iter().chain(off).collect()
}

pub fn compile(source: &str) -> Vec<u8> {
    let dir = TestDir::with(&[("main.c", source)]);
    let mut compiler = Command::new("cc");
    let output = compiler.args(["main.c", "-pthread", "-lrt"]).current_dir(dir.root()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    fs::read(dir.path("a.out")).unwrap()
}

pub fn install(dir: &TestDir, name: &str, executable: &[u8]) -> PathBuf {
    let path = dir.write(name, executable);
    fs::set_permissions(&path, Permissions::from_mode(0o755)).unwrap();
    path
}

pub fn probe() -> &'static [u8] {
    static PROBE: LazyLock<Vec<u8>> = LazyLock::new(|| compile(include_str!("probe.c")));
    &PROBE
}

/// A folder with the probe in the folder `cases`, beside the answers.
pub struct ProbeRun {
    pub dir: TestDir,
    pub setting: Setting,
    actions: Vec<String>,
}

impl ProbeRun {
    pub fn new(setting: Setting) -> Self {
        let dir = TestDir::new();
        install(&dir, "cases/probe", probe());
        Self { dir, setting, actions: Vec::new() }
    }

    pub fn with(setting: Setting, cases: &[(&str, &str)]) -> Self {
        let mut probe_run = Self::new(setting);
        cases.iter().for_each(|(action, answer)| probe_run.case(action, answer));
        probe_run
    }

    pub fn is_confined(&self) -> bool {
        self.setting.level != "off"
    }

    /// A name that nothing else on the machine has, short enough for a process.
    pub fn unique_name(&self) -> String {
        self.dir.root().file_name().unwrap().to_str().unwrap().replace("domare-test-", "probe-")
    }

    /// Adds a case. They are numbered from 0.
    pub fn case(&mut self, action: &str, answer: &str) {
        self.dir.write(&format!("cases/{}.in", self.actions.len()), format!("{action}\n"));
        self.dir.write(&format!("cases/{}.ans", self.actions.len()), format!("{answer}\n"));
        self.actions.push(action.chars().take(200).collect());
    }

    /// Adds a case that is accepted if the sandbox refuses the action, or at `off` if it is carried out.
    pub fn forbid(&mut self, action: &str) {
        self.case(action, if self.is_confined() { "refused" } else { "done" });
    }

    /// The same, for an action that names a file of the folder.
    pub fn forbid_on(&mut self, mode: &str, name: &str) {
        self.forbid(&format!("{mode} {}", self.dir.path(name).display()));
    }

    /// Unless the flags say otherwise, cases run one by one, with time to spare on a busy machine.
    pub fn command(&self, flags: &[&str]) -> Command {
        let mut args = vec!["run", "cases"];
        for default in [["--format", "json"], ["--time-limit", "20"], ["-j", "1"]] {
            args.extend(default.iter().filter(|_| !flags.contains(&default[0])));
        }
        self.setting.judge(&self.dir, &[&args, flags, &["--", "cases/probe"]].concat())
    }

    /// Judges, checks that each case has the verdict and these words in its message, and returns the cases.
    pub fn expect(&self, flags: &[&str], verdict: &str, words: &str) -> Vec<Value> {
        self.expect_of(&mut self.command(flags), verdict, words)
    }

    pub fn expect_of(&self, command: &mut Command, verdict: &str, words: &str) -> Vec<Value> {
        let (report, setting) = (report_of(command), self.setting);
        let cases = report["cases"].as_array().unwrap().clone();
        assert!(
            report["sandbox"] == setting.level && cases.len() == self.actions.len(),
            "{setting}: {report}"
        );
        for (action, case) in self.actions.iter().zip(&cases) {
            let message = case["message"].as_str().unwrap();
            assert!(case["verdict"] == verdict && message.contains(words), "{setting}: {action}: {case}");
        }
        cases
    }

    pub fn expect_accepted(&self, flags: &[&str]) -> Vec<Value> {
        self.expect(flags, "AC", "")
    }
}
