//! Judging `probe.c` on cases that each tell it what to do.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use serde_json::Value;

use crate::matrix::{self, Setting, report_of};
use crate::support::{Desk, has};

/// The matrix, or nothing where the probe cannot be built.
pub fn settings() -> Vec<Setting> {
    if has(&["cc"]) { matrix::settings() } else { Vec::new() }
}

/// The matrix, and then `off` for each user: there a probe must succeed, or its failure proves nothing.
pub fn settings_and_off() -> Vec<Setting> {
    let off = matrix::users().into_iter().map(|user| user.at("off")).filter(|_| has(&["cc"]));
    settings().into_iter().chain(off).collect()
}

pub fn compile(source: &str) -> Vec<u8> {
    let desk = Desk::with(&[("main.c", source)]);
    let mut compiler = Command::new("cc");
    let output = compiler.args(["main.c", "-pthread", "-lrt"]).current_dir(desk.root()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    fs::read(desk.path("a.out")).unwrap()
}

pub fn install(desk: &Desk, name: &str, executable: &[u8]) -> PathBuf {
    let path = desk.write(name, executable);
    fs::set_permissions(&path, Permissions::from_mode(0o755)).unwrap();
    path
}

pub fn probe() -> &'static [u8] {
    static PROBE: LazyLock<Vec<u8>> = LazyLock::new(|| compile(include_str!("probe.c")));
    &PROBE
}

/// A desk with the probe in the folder `cases`, beside the answers.
pub struct Trial {
    pub desk: Desk,
    pub setting: Setting,
    orders: Vec<String>,
}

impl Trial {
    pub fn new(setting: Setting) -> Self {
        let desk = Desk::new();
        install(&desk, "cases/probe", probe());
        Self { desk, setting, orders: Vec::new() }
    }

    pub fn with(setting: Setting, cases: &[(&str, &str)]) -> Self {
        let mut trial = Self::new(setting);
        cases.iter().for_each(|(order, answer)| trial.case(order, answer));
        trial
    }

    pub fn is_confined(&self) -> bool {
        self.setting.level != "off"
    }

    /// A name that nothing else on the machine has, short enough for a process.
    pub fn unique_name(&self) -> String {
        self.desk.root().file_name().unwrap().to_str().unwrap().replace("domare-test-", "probe-")
    }

    /// Adds a case. They are numbered from 0.
    pub fn case(&mut self, order: &str, answer: &str) {
        self.desk.write(&format!("cases/{}.in", self.orders.len()), format!("{order}\n"));
        self.desk.write(&format!("cases/{}.ans", self.orders.len()), format!("{answer}\n"));
        self.orders.push(order.chars().take(200).collect());
    }

    /// Adds a case that is accepted if the sandbox refuses the order, or at `off` if it is carried out.
    pub fn forbid(&mut self, order: &str) {
        self.case(order, if self.is_confined() { "refused" } else { "done" });
    }

    /// The same, for an order that names a file of the desk.
    pub fn forbid_on(&mut self, mode: &str, name: &str) {
        self.forbid(&format!("{mode} {}", self.desk.path(name).display()));
    }

    /// Unless the flags say otherwise, cases run one by one, with time to spare on a busy machine.
    pub fn command(&self, flags: &[&str]) -> Command {
        let mut args = vec!["run", "cases"];
        for default in [["--format", "json"], ["--time-limit", "20"], ["-j", "1"]] {
            args.extend(default.iter().filter(|_| !flags.contains(&default[0])));
        }
        self.setting.judge(&self.desk, &[&args, flags, &["--", "cases/probe"]].concat())
    }

    /// Judges, checks that each case has the verdict and these words in its message, and returns the cases.
    pub fn expect(&self, flags: &[&str], verdict: &str, words: &str) -> Vec<Value> {
        self.expect_of(&mut self.command(flags), verdict, words)
    }

    pub fn expect_of(&self, command: &mut Command, verdict: &str, words: &str) -> Vec<Value> {
        let (report, setting) = (report_of(command), self.setting);
        let cases = report["cases"].as_array().unwrap().clone();
        assert!(
            report["sandbox"] == setting.level && cases.len() == self.orders.len(),
            "{setting}: {report}"
        );
        for (order, case) in self.orders.iter().zip(&cases) {
            let message = case["message"].as_str().unwrap();
            assert!(case["verdict"] == verdict && message.contains(words), "{setting}: {order}: {case}");
        }
        cases
    }

    pub fn expect_accepted(&self, flags: &[&str]) -> Vec<Value> {
        self.expect(flags, "AC", "")
    }
}
