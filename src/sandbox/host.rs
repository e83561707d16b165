//! Which sandbox levels this host offers, found by probing each once.

use std::io;
use std::sync::{LazyLock, OnceLock};

use parking_lot::Mutex;
use rustix::process::{Resource, getrlimit};

use super::connection::Connection;
use super::error::{Error, explain_exhaustion};
use super::interrupt::is_interrupted;
use super::layout::Layout;
use super::linux::confine::{filter, rules};
use super::protocol::Setup;
use crate::base::Level;

const REMEDY_FOR_FULL: &str = "Use `--sandbox basic`, or allow user namespaces: on Ubuntu with \
    `sysctl kernel.apparmor_restrict_unprivileged_userns=0`, in Docker with `--security-opt seccomp=unconfined \
    --security-opt apparmor=unconfined --security-opt systempaths=unconfined`, elsewhere by raising \
    `sysctl user.max_user_namespaces`. It needs Linux 5.14 or later";
const REMEDY_FOR_BASIC: &str = "It needs Linux 5.13 or later with `landlock` in the kernel's `lsm=` list, and \
    in a container Docker 23 or later. Use `--sandbox full`, or `--sandbox off` for programs that you trust";

/// The launcher that the probe of `full` started. The first sandbox reuses it, which saves starting another.
static PROBE_LAUNCHER: Mutex<Option<Connection>> = Mutex::new(None);

impl Level {
    /// The strongest level that this host offers.
    pub fn best() -> Self {
        let best = [Self::Full, Self::Basic]
            .into_iter()
            .find(|level| level.why_unavailable().is_none())
            .unwrap_or(Self::Off);
        tracing::debug!("the strongest sandbox level on this host is `{best}`");
        best
    }

    /// This level, or why the host lacks it and what to do about that.
    pub fn require(self) -> Result<Self, Error> {
        let Some(reason) = self.why_unavailable() else { return Ok(self) };
        if is_interrupted() {
            return Err(Error::Interrupted);
        }
        let remedy = if self == Self::Full { REMEDY_FOR_FULL } else { REMEDY_FOR_BASIC };
        Err(Error::Unavailable { level: self, reason: reason.to_owned(), remedy })
    }

    fn why_unavailable(self) -> Option<&'static str> {
        static FULL: OnceLock<Option<String>> = OnceLock::new();
        static BASIC: OnceLock<Option<String>> = OnceLock::new();
        let (cached, probe): (_, fn() -> io::Result<()>) = match self {
            Self::Full => (&FULL, probe_full),
            Self::Basic => (&BASIC, probe_basic),
            Self::Off => return None,
        };
        let log = |reason: &String| tracing::debug!("the `{self}` sandbox is not available: {reason}");
        // Running out of processes or files is no reason to confine programs less. Starting one will report it.
        let is_lasting = |reason: &String| explain_exhaustion(reason).is_none();
        cached
            .get_or_init(|| probe().err().map(|reason| reason.to_string()).filter(is_lasting).inspect(log))
            .as_deref()
    }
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

pub(super) fn setup(level: Level) -> Setup {
    static LANDLOCK: LazyLock<i32> = LazyLock::new(|| rules::version().unwrap_or(0));
    Setup { level, landlock: *LANDLOCK, temporary: crate::base::folders::temp_dir().into() }
}

pub(super) fn connect(setup: &Setup) -> io::Result<Connection> {
    let probed = PROBE_LAUNCHER.lock().take_if(|_| setup.level == Level::Full);
    probed.map_or_else(|| Connection::start(setup)?.wait_until_ready(), Ok)
}

/// The most stack that a program can get, if the judge was started under a hard limit (`ulimit -Hs`).
pub fn stack_ceiling() -> Option<u64> {
    getrlimit(Resource::Stack).maximum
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
