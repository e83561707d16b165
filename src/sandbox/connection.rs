//! The judge's end of one launcher: starting it, exchanging messages with it and shutting it down.

use std::ffi::OsString;
use std::io;
use std::net::Shutdown;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Stdio};

use parking_lot::Mutex;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::error::Step;
use super::layout::Layout;
use super::protocol::{Channel, Reply, Setup};
use super::stderr::StderrStore;
use super::{interrupt, launcher};
use crate::base::Level;

/// Supervisors to reap later. Waiting for one would mean waiting for the kernel to destroy its namespaces.
static UNREAPED: Mutex<Vec<Child>> = Mutex::new(Vec::new());

pub struct Connection {
    channel: Channel,
    pub stderr: StderrStore,
    level: Level,
    supervisor: Option<Child>,
}

impl Connection {
    /// Starts a launcher, which then performs every set-up step that a host may refuse.
    pub fn start(setup: &Setup) -> io::Result<Self> {
        let (ours, theirs) = UnixStream::pair()?;
        let stderr = StderrStore::new()?;
        let supervisor = launcher::command()?
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            // A process group of its own, so that a terminal's Ctrl-C and Ctrl-Z do not reach it.
            .process_group(0)
            .spawn()
            .step("start a launcher from the judge's executable")?;
        let connection =
            Self { channel: Channel(ours), stderr, level: setup.level, supervisor: Some(supervisor) };
        connection.send(setup, &[interrupt::cancel_fd()?, connection.stderr.as_fd()])?;
        Ok(connection)
    }

    /// Waits until those steps have succeeded. The launcher then waits for [`Self::confine`].
    pub fn wait_until_ready(self) -> io::Result<Self> {
        self.reply::<()>().map(|()| self)
    }

    /// Finishes the set-up. Returns the scratch folder's path, as programs see it.
    pub fn confine(&self, layout: &Layout) -> io::Result<OsString> {
        self.send(layout, &[])?;
        self.reply()
    }

    pub fn send(&self, message: &impl Serialize, descriptors: &[BorrowedFd]) -> io::Result<()> {
        self.channel.send(message, descriptors).map_err(explain_disconnect)
    }

    pub fn reply<T: DeserializeOwned>(&self) -> io::Result<T> {
        let (reply, _) = self.channel.receive::<Reply<T>>().map_err(explain_disconnect)?;
        reply.map_err(io::Error::other)
    }
}

fn explain_disconnect(error: io::Error) -> io::Error {
    use io::ErrorKind::{BrokenPipe, ConnectionReset, UnexpectedEof};
    match error.kind() {
        BrokenPipe | ConnectionReset | UnexpectedEof => io::Error::other("its launcher was killed"),
        _ => error,
    }
}

impl AsFd for Connection {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.channel.as_fd()
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        let _ = self.channel.0.shutdown(Shutdown::Both);
        let Some(mut supervisor) = self.supervisor.take() else { return };
        if self.level == Level::Full {
            let mut unreaped = UNREAPED.lock();
            unreaped.retain_mut(|supervisor| matches!(supervisor.try_wait(), Ok(None)));
            unreaped.push(supervisor);
        } else {
            // Waits for it to remove its scratch folder, which is quick without namespaces.
            let _ = supervisor.wait();
        }
    }
}
