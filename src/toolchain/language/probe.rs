//! Runs one of the user's tools to find its real path, its version, and the flags that it accepts.
//!
//! This is unconfined, since a shim needs the user's environment. It never involves a submission.

use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use super::format::Tool;
use super::{Installation, Toolchain, environment};
use crate::base::text;
use crate::base::units::{self, MIB};
use crate::sandbox;

const TIMEOUT: Duration = Duration::from_secs(120);

/// `folder` is where a shim looks for its version file. The error says why the tool is unusable.
pub fn probe(
    tool: &Tool,
    found: &Path,
    uses: &[Toolchain],
    folder: &Path,
    scratch: &Path,
) -> Result<Toolchain, String> {
    let mut installation = locate(tool, found, folder)?;
    installation.add_matching(&tool.reads);
    let mut toolchain = Toolchain::unprobed(installation);
    let run = |toolchain: &Toolchain, args: &[String], input: &str| {
        let mut command = Command::new(toolchain.program());
        command.args(args).current_dir(scratch).env_clear();
        command.envs(environment(&[std::slice::from_ref(toolchain), uses].concat()));
        command.env("LC_ALL", "C.UTF-8").env("HOME", scratch).env("TMPDIR", scratch);
        output_of(&mut command, input)
    };

    let version_args =
        if tool.version.is_empty() { vec!["--version".to_owned()] } else { tool.version.clone() };
    let mut version = run(&toolchain, &version_args, "");
    // Retry with `LD_LIBRARY_PATH`, which tools from a cluster's environment modules often need.
    if let (Err(_), Ok(folders)) = (&version, std::env::var("LD_LIBRARY_PATH")) {
        for folder in std::env::split_paths(&folders).filter(|folder| folder.is_absolute()) {
            toolchain.installation.add(&folder);
        }
        toolchain.libraries = Some(folders);
        version = run(&toolchain, &version_args, "");
    }
    toolchain.version = match version {
        // The default `--version` may fail in a working tool: `sh`, `lua` and `awk` reject it.
        Err(failure) if failure.has_run && tool.version.is_empty() => version_in(""),
        output => version_in(&output.map_err(|failure| failure.cause)?),
    };

    let try_flags = |flags: &[String]| {
        run(&toolchain, &[flags, &tool.trial].concat(), &tool.trial_input).map_err(|failure| failure.cause)
    };
    toolchain.flags = choose_flags(&tool.flags, try_flags)?;
    Ok(toolchain)
}

fn locate(tool: &Tool, found: &Path, folder: &Path) -> Result<Installation, String> {
    if tool.locate.is_empty() {
        return Ok(Installation::of_tool(found));
    }
    let output = output_of(Command::new(found).args(&tool.locate).current_dir(folder), "")
        .map_err(|failure| failure.cause)?;
    let paths = output.lines().filter_map(|line| line.trim().strip_prefix(&tool.locate_prefix));
    let paths = paths.map(|path| Path::new(path.trim())).filter(|path| path.is_absolute() && path.exists());
    let (homes, programs): (Vec<_>, Vec<_>) = paths.partition(|path| path.is_dir());
    let in_home = || Some(homes.first()?.join("bin").join(found.file_name()?)).filter(|path| path.is_file());
    let real = programs.first().map(PathBuf::from).or_else(in_home);
    let mut installation = Installation::of_tool(real.as_deref().unwrap_or(found));
    homes.iter().for_each(|home| installation.add_home(home, true));
    Ok(installation)
}

/// The first line with a number, and the next if that goes on to name the implementation, as PyPy's does.
fn version_in(output: &str) -> String {
    let is_version = |line: &str| line.contains(|c: char| c.is_ascii_digit()) && !line.contains("warning:");
    let mut lines = output.lines().map(str::trim).skip_while(|line| !is_version(line));
    let first = lines.next().unwrap_or("unknown version");
    match lines.next().filter(|line| line.starts_with('[')) {
        Some(second) => format!("{first} {second}"),
        None => first.to_owned(),
    }
}

fn choose_flags(
    groups: &[Vec<String>],
    try_flags: impl Fn(&[String]) -> Result<String, String>,
) -> Result<Vec<String>, String> {
    let best: Vec<_> = groups.iter().filter_map(|group| group.first().cloned()).collect();
    if best.is_empty() || try_flags(&best).is_ok() {
        return Ok(best);
    }
    // Fail if it does not work without flags either, so that a broken tool is not cached as taking none.
    try_flags(&[])?;
    let mut chosen: Vec<String> = Vec::new();
    for group in groups {
        let passes = |flag: &&String| try_flags(&[chosen.clone(), vec![flag.to_string()]].concat()).is_ok();
        chosen.extend(group.iter().find(passes).cloned());
    }
    Ok(chosen)
}

struct Failure {
    cause: String,
    /// Whether the program started. Shells, shims and the loader exit with 126 or 127 if it did not.
    has_run: bool,
}

/// What a command wrote to stdout and stderr, if it succeeded.
fn output_of(command: &mut Command, input: &str) -> Result<String, Failure> {
    let mut run = || -> io::Result<_> {
        let unnamed = || sandbox::unnamed_file(c"probe");
        let (mut stdin, mut output) = (unnamed()?, unnamed()?);
        stdin.write_all(input.as_bytes())?;
        stdin.rewind()?;
        let mut child =
            command.stdin(stdin).stdout(output.try_clone()?).stderr(output.try_clone()?).spawn()?;
        let started = Instant::now();
        while child.try_wait()?.is_none() {
            if started.elapsed() > TIMEOUT {
                child.kill()?;
                child.wait()?;
                return Err(io::Error::other(format!("it did not finish in {}", units::show_time(TIMEOUT))));
            }
            std::thread::sleep(Duration::from_millis(2));
        }
        let mut bytes = Vec::new();
        output.rewind()?;
        output.take(MIB).read_to_end(&mut bytes)?;
        Ok((child.wait()?, String::from_utf8_lossy(&bytes).into_owned()))
    };
    let (status, output) = run().map_err(|cause| Failure { cause: cause.to_string(), has_run: false })?;
    if status.success() {
        return Ok(output);
    }
    let cause = match output.lines().find(|line| !line.trim().is_empty()) {
        Some(line) => format!("it says \"{}\"", text::printable_line(line.trim())),
        None => format!("it ended with {status}"),
    };
    Err(Failure { cause, has_run: status.code().is_some_and(|code| !matches!(code, 126 | 127)) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_warning_is_not_a_version() {
        let output = "OpenJDK 64-Bit Server VM warning: Options were deprecated\ninfo: kotlinc-jvm 1.3\n";
        assert_eq!(version_in(output), "info: kotlinc-jvm 1.3");
    }

    #[test]
    fn the_first_flag_of_each_group_that_passes_is_chosen() {
        let groups = [vec!["-23", "-20", "-17"], vec!["-static"]]
            .map(|group| group.into_iter().map(String::from).collect());
        let taking = |taken: &[&str]| {
            choose_flags(&groups, |flags| {
                flags.iter().all(|flag| taken.contains(&flag.as_str())).then(String::new).ok_or(String::new())
            })
        };
        assert_eq!(taking(&["-23", "-20", "-static"]).unwrap(), ["-23", "-static"]);
        assert_eq!(taking(&["-20", "-17"]).unwrap(), ["-20"]);
        assert_eq!(choose_flags(&groups, |_| Err("disk full".into())).unwrap_err(), "disk full");
    }
}
