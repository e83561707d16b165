//! The judge's end of one launcher: starting it, talking to it and letting it go.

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

/// Keepers that were let go while the kernel still took their namespaces down, to be reaped later.
static LEAVING: Mutex<Vec<Child>> = Mutex::new(Vec::new());

pub struct Connection {
    channel: Channel,
    pub stderr: StderrStore,
    level: Level,
    keeper: Option<Child>,
}

impl Connection {
    /// Starts a launcher, which goes on to do all that a host may refuse.
    pub fn start(setup: &Setup) -> io::Result<Self> {
        let (ours, theirs) = UnixStream::pair()?;
        let stderr = StderrStore::new()?;
        let keeper = launcher::command()?
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            // Out of the way of a terminal's Ctrl-C and Ctrl-Z.
            .process_group(0)
            .spawn()
            .step("start a launcher from /proc/self/exe")?;
        let connection = Self { channel: Channel(ours), stderr, level: setup.level, keeper: Some(keeper) };
        connection.send(setup, &[interrupt::bell()?, connection.stderr.as_fd()])?;
        Ok(connection)
    }

    /// Waits until the host has allowed all that. The launcher then waits for [`Self::confine`].
    pub fn allowed(self) -> io::Result<Self> {
        self.reply::<()>().map(|()| self)
    }

    /// Finishes the set-up. Returns the scratch folder's path, as programs see it.
    pub fn confine(&self, layout: &Layout) -> io::Result<OsString> {
        self.send(layout, &[])?;
        self.reply()
    }

    pub fn send(&self, message: &impl Serialize, descriptors: &[BorrowedFd]) -> io::Result<()> {
        self.channel.send(message, descriptors).map_err(explain_loss)
    }

    pub fn reply<T: DeserializeOwned>(&self) -> io::Result<T> {
        let (reply, _) = self.channel.receive::<Reply<T>>().map_err(explain_loss)?;
        reply.map_err(io::Error::other)
    }
}

fn explain_loss(error: io::Error) -> io::Error {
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
        let Some(mut keeper) = self.keeper.take() else { return };
        if self.level == Level::Full {
            let mut leaving = LEAVING.lock();
            leaving.retain_mut(|keeper| matches!(keeper.try_wait(), Ok(None)));
            leaving.push(keeper);
        } else {
            // It has a scratch folder on the host to remove, and no namespace to wait for.
            let _ = keeper.wait();
        }
    }
}
