//! A folder to work in, the `judge` command, and saying aloud what is skipped.

use std::fs;
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use serde_json::Value;
use tempfile::TempDir;

pub const JUDGE: &str = env!("CARGO_BIN_EXE_judge");
pub const SOLVER: &str = env!("CARGO_BIN_EXE_solver");
pub const PROJECT: &str = env!("CARGO_MANIFEST_DIR");
/// The commands that take `--sandbox`.
const RUNS_PROGRAMS: [&str; 8] = ["run", "gen", "verify", "grade", "stress", "new", "statement", "export"];

/// An empty folder outside the project, removed after the test.
pub struct TestDir(TempDir);

impl Default for TestDir {
    fn default() -> Self {
        Self::new()
    }
}

impl TestDir {
    pub fn new() -> Self {
        Self(tempfile::Builder::new().prefix("domare-test-").tempdir().unwrap())
    }

    pub fn with(files: &[(&str, &str)]) -> Self {
        let dir = Self::new();
        for (name, content) in files {
            dir.write(name, content);
        }
        dir
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    /// Writes an executable `sh` script.
    pub fn script(&self, name: &str, body: &str) -> PathBuf {
        let path = self.write(name, format!("#!/bin/sh\n{body}\n"));
        fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
        path
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn judge(&self, args: &[&str]) -> Command {
        Command::from_std(judge_in(self.root(), args))
    }

    /// The exit code and the report of a command, with `--format json` added.
    pub fn json(&self, args: &[&str]) -> (i32, Value) {
        let output = self.judge(&[&args[..1], &["--format", "json"], &args[1..]].concat()).output().unwrap();
        let report = serde_json::from_slice(&output.stdout)
            .unwrap_or_else(|error| panic!("{error}: {}", String::from_utf8_lossy(&output.stderr)));
        (output.status.code().unwrap(), report)
    }
}

/// The `judge` command, sharing one build cache with the other tests and none of the user's settings.
pub fn judge_in(folder: &Path, args: &[&str]) -> std::process::Command {
    let home = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let mut command = std::process::Command::new(JUDGE);
    command.current_dir(folder);
    match args {
        // Unless it is asked for, `off` gets a warning, and `grade` refuses it.
        [name, rest @ ..]
            if cfg!(posix_backend) && RUNS_PROGRAMS.contains(name) && !rest.contains(&"--sandbox") =>
        {
            command.args([name, "--sandbox", "off"]).args(rest)
        }
        _ => command.args(args),
    };
    command.env("XDG_CACHE_HOME", home.join("cache")).env("XDG_CONFIG_HOME", home.join("config"));
    command.env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
    command
}

/// Whether every one of these programs is installed. If not, the test is skipped.
pub fn has(programs: &[&str]) -> bool {
    let missing = programs.iter().find(|program| which::which(program).is_err());
    missing.inspect(|program| skip(&format!("{program} is not installed"))).is_none()
}

/// Says that the test is skipped, past the harness's capture. Where nothing may be skipped, fails.
pub fn skip(reason: &str) {
    let thread = std::thread::current();
    let test = thread.name().unwrap_or("a test");
    assert!(std::env::var_os("DOMARE_NO_SKIPS").is_none(), "{test} may not be skipped: {reason}");
    std::io::stderr().write_all(format!("SKIPPED {test}: {reason}\n").as_bytes()).unwrap();
}
