//! Running `judge` at each confining level, as the tests' own user and, if that is root, as an ordinary one.

use std::fmt;
use std::fs::File;
use std::os::fd::AsRawFd;
use std::os::unix::fs::lchown;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::LazyLock;

use serde_json::Value;
use walkdir::WalkDir;

use crate::support::{JUDGE, TestDir, judge_in, skip};

const NOBODY: u32 = 65534;

/// A sandbox level, and who runs the judge.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Setting {
    pub level: &'static str,
    /// The id to change to, or `None` for the tests' own.
    user: Option<u32>,
}

/// `full` and `basic` for each user. A level that this host lacks is skipped aloud.
pub fn settings() -> Vec<Setting> {
    static LACKS: LazyLock<Vec<(Setting, Option<String>)>> = LazyLock::new(|| {
        let all = users().into_iter().flat_map(|user| ["full", "basic"].map(|level| user.at(level)));
        all.map(|setting| (setting, setting.lack())).collect()
    });
    let is_offered = |(setting, lack): &&(Setting, Option<String>)| {
        lack.as_ref().inspect(|reason| skip(&format!("{setting}: {reason}"))).is_none()
    };
    LACKS.iter().filter(is_offered).map(|(setting, _)| *setting).collect()
}

/// The settings, for a test that needs no confinement. The `posix` back end has only `off`.
pub fn every_setting() -> Vec<Setting> {
    if cfg!(posix_backend) { users().into_iter().map(|user| user.at("off")).collect() } else { settings() }
}

/// Those of the settings in which the tests' own user runs the judge.
pub fn own_settings() -> impl Iterator<Item = Setting> {
    settings().into_iter().filter(|setting| setting.user.is_none())
}

/// `auto` for each user.
pub fn users() -> Vec<Setting> {
    let can_change_user = cfg!(target_os = "linux") && rustix::process::geteuid().is_root();
    let ordinary = can_change_user.then_some(Some(NOBODY));
    [None].into_iter().chain(ordinary).map(|user| Setting { level: "auto", user }).collect()
}

impl Setting {
    /// The same user at another level.
    pub fn at(self, level: &'static str) -> Self {
        Self { level, ..self }
    }

    /// `judge` in the folder, with `--sandbox` added after the subcommand. All in the folder becomes the user's.
    pub fn judge(self, dir: &TestDir, args: &[&str]) -> Command {
        // The build may lie in a folder that the user cannot enter.
        static EXECUTABLE: LazyLock<File> = LazyLock::new(|| File::open(JUDGE).unwrap());
        let args = [&args[..1], &["--sandbox", self.level], &args[1..]].concat();
        let Some(user) = self.user else { return judge_in(dir.root(), &args) };
        for entry in WalkDir::new(dir.root()) {
            lchown(entry.unwrap().path(), Some(user), Some(user)).unwrap();
        }
        let home = std::env::temp_dir().join(format!("domare-test-user-{user}"));
        let mut command = self.command(&format!("/proc/self/fd/{}", EXECUTABLE.as_raw_fd()));
        command.arg0("judge").args(args).current_dir(dir.root());
        command.env("HOME", &home).env("XDG_CACHE_HOME", home.join("cache")).env_remove("XDG_CONFIG_HOME");
        command.env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
        command
    }

    /// The report of a command, with `--format json` added.
    pub fn json(self, dir: &TestDir, args: &[&str]) -> Value {
        report_of(&mut self.judge(dir, &[&args[..1], &["--format", "json"], &args[1..]].concat()))
    }

    /// Any program, run by this user.
    pub fn command(self, program: &str) -> Command {
        let mut command = Command::new(program);
        if let Some(user) = self.user {
            command.uid(user).gid(user);
        }
        command
    }

    /// Whether this user finds the program on `PATH`. If not, the setting is skipped.
    /// An ordinary user cannot reach what root keeps at home.
    pub fn reaches(self, program: &str) -> bool {
        let search = self.command("/bin/sh").args(["-c", "command -v \"$0\"", program]).output().unwrap();
        if !search.status.success() {
            skip(&format!("{self}: {program} is not on this user's PATH"));
        }
        search.status.success()
    }

    fn lack(self) -> Option<String> {
        let dir = TestDir::with(&[("1.in", "1\n"), ("1.ans", "1\n")]);
        let output = self.judge(&dir, &["run", ".", "--", "/bin/cat"]).output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        // The sentences after the first give the remedy, which is too long to repeat for each test.
        said.find("this host lacks").and_then(|start| said[start..].split(". ").next()).map(str::to_owned)
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let user = self.user.unwrap_or_else(|| rustix::process::geteuid().as_raw());
        write!(formatter, "{} as user {user}", self.level)
    }
}

/// Runs a command that prints a JSON report.
pub fn report_of(command: &mut Command) -> Value {
    let output = command.output().unwrap();
    serde_json::from_slice(&output.stdout)
        .unwrap_or_else(|error| panic!("{error}: {command:?}: {}", String::from_utf8_lossy(&output.stderr)))
}
