//! A temporary folder with its own build cache, and the commands that run in it.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

pub const PROJECT: &str = env!("CARGO_MANIFEST_DIR");
pub const JUDGE: &str = env!("CARGO_BIN_EXE_judge");

pub struct Workdir(TempDir);

impl Workdir {
    /// It starts with `baseline` and `double` built, statically.
    pub fn new() -> Result<Self> {
        let dir = Self(tempfile::Builder::new().prefix("domare-bench-").tempdir()?);
        dir.compile("baseline", "-static")?;
        dir.compile("double", "-static")?;
        Ok(dir)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> Result<PathBuf> {
        let path = self.path(name);
        fs::create_dir_all(path.parent().context("no folder")?)?;
        fs::write(&path, content)?;
        Ok(path)
    }

    /// Writes the cases `1` to `count` of the trivial problem. No two have the same `first + number`.
    pub fn cases(&self, folder: &str, first: u32, count: u32, answer_extension: &str) -> Result<()> {
        (1..=count).try_for_each(|number| {
            self.write(&format!("{folder}/{number}.in"), format!("{}\n", first + number))?;
            self.write(
                &format!("{folder}/{number}.{answer_extension}"),
                format!("{}\n", 2 * (first + number)),
            )?;
            Ok(())
        })
    }

    pub fn compile(&self, name: &str, flag: &str) -> Result<()> {
        expect_exit(0, self.command("cc", &["-O2", "-s", flag, "-o", name]).arg(source(&format!("{name}.c"))))
    }

    pub fn command(&self, program: impl AsRef<OsStr>, args: &[&str]) -> Command {
        let mut command = Command::new(program);
        command.args(args).current_dir(self.0.path()).stdin(Stdio::null());
        command.env("XDG_CACHE_HOME", self.path("cache")).env("XDG_CONFIG_HOME", self.path("config"));
        // Cargo sets it, and every dynamically linked program would search it.
        command.env_remove("LD_LIBRARY_PATH");
        command
    }

    /// Runs a `judge` command at `--sandbox full`. It fails on a host without that level.
    pub fn judge(&self, args: &[&str]) -> Result<()> {
        expect_exit(0, self.command(JUDGE, args).args(["--sandbox", "full"]))
    }

    pub fn baseline(&self, args: &[&str]) -> Result<()> {
        expect_exit(0, &mut self.command(self.path("baseline"), args))
    }

    /// The peak resident MiB of a `judge` command.
    pub fn peak(&self, args: &[&str]) -> Result<f64> {
        let output = self.command(self.path("baseline"), &["peak", JUDGE]).args(args).output()?;
        ensure!(output.status.success(), "judge {args:?}: {}", String::from_utf8_lossy(&output.stderr));
        Ok(String::from_utf8(output.stdout)?.trim().parse::<f64>()? / 1024.0)
    }
}

pub fn source(name: &str) -> PathBuf {
    Path::new(PROJECT).join("benches/speed/programs").join(name)
}

/// Runs a command to its end. A failure, which could be quick, is never timed as a success.
pub fn expect_exit(code: i32, command: &mut Command) -> Result<()> {
    let output = command.output().with_context(|| format!("cannot start {command:?}"))?;
    let printed = || String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat()).into_owned();
    ensure!(output.status.code() == Some(code), "{command:?}: {}\n{}", output.status, printed());
    Ok(())
}

pub fn hardware() -> Result<String> {
    let processors = fs::read_to_string("/proc/cpuinfo")?;
    let model = processors.lines().find_map(|line| line.strip_prefix("model name")?.split_once(": "));
    let (cores, kernel) =
        (std::thread::available_parallelism()?, fs::read_to_string("/proc/sys/kernel/osrelease")?);
    Ok(format!(
        "{cores} cores of {}, Linux {}",
        model.map_or("an unnamed processor", |field| field.1),
        kernel.trim()
    ))
}
