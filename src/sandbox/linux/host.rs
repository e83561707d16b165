//! Which sandbox levels this kernel offers, found by probing each once.

use std::io;
use std::sync::{LazyLock, OnceLock};

use parking_lot::Mutex;

use super::confine::{filter, rules};
use crate::base::Level;
use crate::sandbox::connection::Connection;
use crate::sandbox::error::explain_exhaustion;
use crate::sandbox::layout::Layout;
use crate::sandbox::protocol::Setup;

const REMEDY_FOR_FULL: &str = "Use `--sandbox basic`, or allow user namespaces: on Ubuntu with \
    `sysctl kernel.apparmor_restrict_unprivileged_userns=0`, in Docker with `--security-opt seccomp=unconfined \
    --security-opt apparmor=unconfined --security-opt systempaths=unconfined`, elsewhere by raising \
    `sysctl user.max_user_namespaces`. It needs Linux 5.14 or later";
const REMEDY_FOR_BASIC: &str = "It needs Linux 5.13 or later with `landlock` in the kernel's `lsm=` list, and \
    in a container Docker 23 or later. Use `--sandbox full`, or `--sandbox off` for programs that you trust";

/// The launcher that the probe of `full` started. The first sandbox reuses it, which saves starting another.
static PROBE_LAUNCHER: Mutex<Option<Connection>> = Mutex::new(None);

pub fn remedy(level: Level) -> &'static str {
    if level == Level::Full { REMEDY_FOR_FULL } else { REMEDY_FOR_BASIC }
}

pub fn why_unavailable(level: Level) -> Option<&'static str> {
    static FULL: OnceLock<Option<String>> = OnceLock::new();
    static BASIC: OnceLock<Option<String>> = OnceLock::new();
    let (cached, probe): (_, fn() -> io::Result<()>) = match level {
        Level::Full => (&FULL, probe_full),
        Level::Basic => (&BASIC, probe_basic),
        Level::Off => return None,
    };
    let log = |reason: &String| tracing::debug!("the `{level}` sandbox is not available: {reason}");
    // Running out of processes or files is no reason to confine programs less. Starting one will report it.
    let is_lasting = |reason: &String| explain_exhaustion(reason).is_none();
    cached
        .get_or_init(|| probe().err().map(|reason| reason.to_string()).filter(is_lasting).inspect(log))
        .as_deref()
}

fn probe_full() -> io::Result<()> {
    let system = rustix::system::uname();
    let release = system.release().to_string_lossy();
    if !counts_processes_by_namespace(&release) {
        return Err(io::Error::other(format!("its kernel is Linux {release}")));
    }
    let connection = Connection::start(&setup(Level::Full))?;
    // Resolves the system's paths while the launcher sets up its namespaces.
    Layout::preload_system();
    *PROBE_LAUNCHER.lock() = Some(connection.wait_until_ready()?);
    Ok(())
}

/// Whether it is Linux 5.14 or later. Older ones pass the probe, but count all the user's threads in `RLIMIT_NPROC`.
fn counts_processes_by_namespace(release: &str) -> bool {
    release.split(|c: char| !c.is_ascii_digit()).map_while(|number| number.parse::<u32>().ok()).ge([5, 14])
}

fn probe_basic() -> io::Result<()> {
    rules::version()?;
    filter::probe_listener()
}

pub fn setup(level: Level) -> Setup {
    static LANDLOCK: LazyLock<i32> = LazyLock::new(|| rules::version().unwrap_or(0));
    Setup { level, landlock: *LANDLOCK, temporary: crate::base::folders::temp_dir().into() }
}

pub fn connect(setup: &Setup) -> io::Result<Connection> {
    let probed = PROBE_LAUNCHER.lock().take_if(|_| setup.level == Level::Full);
    probed.map_or_else(|| Connection::start(setup)?.wait_until_ready(), Ok)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn full_needs_linux_5_14() {
        for release in ["4.18.0-553.el8", "5.4.0", "5.13.0-52-generic"] {
            assert!(!counts_processes_by_namespace(release), "{release}");
        }
        for release in ["5.14.0-427.el9", "5.15.167.4-microsoft-standard-WSL2", "6.1-rc1", "10.0"] {
            assert!(counts_processes_by_namespace(release), "{release}");
        }
    }
}
